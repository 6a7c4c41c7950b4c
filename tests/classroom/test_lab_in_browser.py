"""`tensorlab lab` as a learner meets it: open the printed link, run, save, and come back."""

import re
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.support import lab as harness

pytestmark = pytest.mark.browser

FIRST, LATER = "00-start-here.ipynb", "07-第七 课.ipynb"
WALK = "import tensorlab as torch\nfrom tensorlab_widgets import walk\nwalk(torch.arange(12))"
IS_ON_TOP = "name => window.jupyterapp?.shell.currentWidget?.context?.path === name"
OPEN_NOTEBOOK = """async () => {
  window.panel = jupyterapp.shell.currentWidget;
  await panel.context.ready;
  await panel.sessionContext.ready;
}"""


@contextmanager
def tensorlab_lab(folder, home):
    """Run the command, and yield the link that it prints."""
    command = [sys.executable, "-m", "tensorlab", "lab", folder, *harness.SERVER_FLAGS, "--port=0"]
    home.mkdir(exist_ok=True)
    log = home / "server.log"
    with log.open("w") as sink:
        streams = {"stdin": subprocess.DEVNULL, "stdout": sink, "stderr": sink}
        server = subprocess.Popen(command, env=harness._private_environment(home), **streams)
    try:
        harness._wait_until_serving(server, log)
        assert str(folder) in log.read_text()
        yield re.search(r"http://127\.0\.0\.1:\d+/\S+\?token=\w+", log.read_text())[0]
    finally:
        server.terminate()
        server.wait(harness.PATIENCE_S)


@contextmanager
def visit(browser, link, name):
    """Follow the link, and yield the notebook `name`, which must come out on top."""
    page = browser.new_page()
    page.set_default_timeout(harness.PATIENCE_S * 1000)
    page.goto(link)
    page.wait_for_function(IS_ON_TOP, arg=name)
    page.evaluate(OPEN_NOTEBOOK)
    page.wait_for_function(harness.IDLE)
    yield harness.Notebook(page)
    page.close()


def test_a_lesson_that_is_run_saved_and_reopened_shows_its_pictures(browser, tmp_path):
    folder, home = tmp_path / "我的 lessons", tmp_path / "home"
    with tensorlab_lab(folder, home) as link, visit(browser, link, FIRST) as lesson:
        without_token = link.partition("/lab")[0] + "/api/contents"
        stranger = browser.new_page()
        assert stranger.goto(without_token).status == 403
        stranger.close()

        lesson.run_cell(1, WALK)
        lesson.wait_for(1, "of 12")
        lesson.page.evaluate("panel.context.save()")
        lesson.cell(1).get_by_label("element", exact=True).fill("5")
        lesson.wait_for(1, "element 5 of 12")  # saving has left the widget alive

    # JupyterLab also restores the tab of lesson 00, and that must not come out on top.
    (folder / FIRST).rename(folder / LATER)
    with tensorlab_lab(folder, home) as link, visit(browser, link, LATER) as lesson:
        still = lesson.page.locator(".jp-Notebook:visible .jp-RenderedImage img")
        assert still.evaluate("image => image.naturalWidth") > 200
        assert lesson.problems() == []

"""`tensorlab lab` as a learner meets it: open the printed link, run, save, and come back."""

import re
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.support import lab as harness

pytestmark = pytest.mark.browser

WALK = "import tensorlab as torch\nfrom tensorlab_widgets import walk\nwalk(torch.arange(12))"
OPEN_NOTEBOOK = """async () => {
  await jupyterapp.restored;
  window.panel = jupyterapp.shell.currentWidget;
  await panel.context.ready;
  await panel.sessionContext.ready;
  return panel.context.path;
}"""


@contextmanager
def tensorlab_lab(folder, home):
    """Run the command, and yield the link that it prints."""
    command = [sys.executable, "-m", "tensorlab", "lab", folder, *harness.SERVER_FLAGS, "--port=0"]
    home.mkdir()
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
def visit(browser, link):
    """Yield the notebook that the link opens, and its path."""
    page = browser.new_page()
    page.set_default_timeout(harness.PATIENCE_S * 1000)
    page.goto(link)
    page.locator(".jp-Notebook .jp-Cell").first.wait_for()
    path = page.evaluate(OPEN_NOTEBOOK)
    page.wait_for_function(harness.IDLE)
    yield harness.Notebook(page), path
    page.close()


def test_a_lesson_that_is_run_saved_and_reopened_shows_its_pictures(browser, tmp_path):
    folder = tmp_path / "我的 lessons"
    with tensorlab_lab(folder, tmp_path / "monday") as link, visit(browser, link) as (lesson, path):
        assert path == "00-start-here.ipynb"
        without_token = link.partition("/lab")[0] + "/api/contents"
        stranger = browser.new_page()
        assert stranger.goto(without_token).status == 403
        stranger.close()

        lesson.run_cell(1, WALK)
        lesson.wait_for(1, "of 12")
        lesson.page.evaluate("panel.context.save()")
        lesson.cell(1).get_by_label("element", exact=True).fill("5")
        lesson.wait_for(1, "element 5 of 12")  # saving has left the widget alive

    (folder / path).rename(folder / "07-第七 课.ipynb")
    with tensorlab_lab(folder, tmp_path / "friday") as link, visit(browser, link) as (lesson, path):
        assert path == "07-第七 课.ipynb"
        still = lesson.cell(1).locator(".jp-RenderedImage img")
        assert still.evaluate("image => image.naturalWidth") > 200
        assert lesson.problems() == []

"""A notebook in real JupyterLab, for the tests that move controls."""

import pytest

SETUP = """\
import tensorlab as torch
from tensorlab_widgets import *
x = torch.arange(10, 22).view(3, 4)"""


@pytest.fixture(scope="module")
def notebook(lab):
    notebook = lab.run([SETUP, "", "", ""])
    yield notebook
    notebook.close()


@pytest.fixture
def display(notebook):
    """Run some code in cell 1, and give its output."""

    def run(source):
        notebook.run_cell(1, source)
        notebook.cell(1).locator(".tensorlab svg").first.wait_for()
        return notebook.cell(1)

    yield run
    assert notebook.problems() == []

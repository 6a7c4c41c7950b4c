"""`%%explain` in real JupyterLab."""

import pytest

pytestmark = pytest.mark.browser

CELLS = [
    "import tensorlab as torch\nimport tensorlab_widgets\nx = torch.arange(10, 22).view(3, 4)",
    "%%explain\nrow = x[1]\nrow += 100",
    "%%explain\nlabel = '<b>{row}</b>'\nx.T.view(2, 6)",
    "print('afterwards:', row.tolist(), label)",
    "%%explain quiz=True\nx.T.reshape(-1)",
    "def attend(x):\n    B, T, C = x.shape\n    h = x.view(B, T, 2, -1).transpose(1, 2)\n"
    "    return ((h @ h.mT).softmax(-1) @ h).reshape(B, T, C)",
    "%%explain\nout = attend(torch.ones(4, 5, 6))",
]


@pytest.fixture(scope="module")
def notebook(lab):
    notebook = lab.run(CELLS)
    yield notebook
    notebook.close()


def test_a_cell_is_explained_and_has_run_once(notebook):
    notebook.wait_for(1, "It also changed x.")
    notebook.wait_for(3, "afterwards: [114, 115, 116, 117] <b>{row}</b>")


def test_a_quiz_keeps_its_answer(notebook):
    notebook.wait_for(4, "Which steps are views")
    assert "96 bytes" not in notebook.cell(4).inner_text()


def test_a_function_of_an_earlier_cell_is_followed_and_its_cells_come_on_demand(notebook):
    notebook.wait_for(6, "line 4, in attend")
    notebook.cell(6).get_by_role("button", name="show this step's cells").click()
    notebook.wait_for(6, "storage")


def test_a_failure_is_a_picture_and_not_a_traceback(notebook):
    notebook.wait_for(2, "−7")
    notebook.wait_for(2, "x.T.reshape(2, 6)")
    assert notebook.problems() == []


def test_pointing_at_an_element_lights_its_slot_in_every_step(notebook):
    cell = notebook.cell(2)
    cell.locator('g.cell[data-name="x[0, 1]"]').hover()
    lit = cell.locator("g.cell[data-lit]")
    lit.first.wait_for()
    names = {element.get_attribute("data-name") for element in lit.all()}
    assert {"x[0, 1]", "x.T[1, 0]", "slot 1 of storage A"} <= names

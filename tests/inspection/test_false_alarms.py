"""Correct programs get no finding, and a worked lesson gets one only for a bug that it teaches."""

import re
from pathlib import Path
from unittest.mock import MagicMock

import pytest

import tensorlab_widgets
from tensorlab.course.copies import course_notebooks, read_notebook, with_solutions
from tensorlab.inspection.observing.tracing import trace_program

TESTS = Path(__file__).parents[1]
FOLDERS = ("oracle/cases/tutorials", "oracle/cases/gradients", "nn/cases")
PROGRAMS = [path for folder in FOLDERS for path in sorted((TESTS / folder).glob("*.py"))]
LESSONS = [path for path in course_notebooks() if path.stem != "demo"]
TAUGHT = {
    "02": ["truncation"],
    "07": ["shared write"],
    "08": ["mixed dimensions"],
    "10": ["all pairs", "shared write"],
    "12": ["misaligned"],
    "15": ["shared write"],
    "21": ["lost write"],
    "26": ["all pairs"],
}

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def kinds_found(code):
    trace = trace_program(code, steps=False)
    assert (trace.error, trace.lapses, trace.left_out) == (None, [], 0)
    return [finding.kind for finding in trace.findings]


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_a_correct_program_is_quiet(path):
    assert kinds_found(path.read_text("utf-8")) == []


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_worked_lesson_has_only_the_bugs_that_it_teaches(path, monkeypatch):
    for name in set(tensorlab_widgets.__all__) - {"read_image"}:  # to draw would take minutes
        monkeypatch.setattr(tensorlab_widgets, name, MagicMock())
    cells = [c.source for c in with_solutions(read_notebook(path)).cells if c.cell_type == "code"]
    code = "\n".join(cell for cell in cells if not cell.startswith("%%"))
    assert kinds_found(re.sub(r"(?m)^[%!].*", "", code)) == TAUGHT.get(path.stem[:2], [])


def test_to_ask_whether_two_names_are_one_tensor_is_no_use_of_it(torch):
    code = "x = torch.ones(3)\ny = x.to('cpu')\ny[0] = 5\nprint(y.cpu() is y, x.cpu() is x)"
    assert trace_program(code, namespace={"torch": torch}).findings == []


@pytest.mark.parametrize(("stop", "findings"), [(0, 0), (1, 1)])
def test_a_write_to_an_expanded_tensor_matters_only_if_it_has_elements(torch, stop, findings):
    code = f"x = torch.zeros(1, 4).expand(3, 4)\nx[0, :{stop}] = 5\nprint(x.sum())"
    assert len(trace_program(code, namespace={"torch": torch}).findings) == findings

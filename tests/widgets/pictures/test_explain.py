"""`explain`: where its names come from, what it prints, and what it draws."""

import linecache

import numpy as np
import pytest

import tensorlab
from tensorlab_widgets import explain
from tests.support.scenes import assert_tidy, assert_truthful, words

PICTURES = {
    "x.T.view(2, 6)": "−7",
    "x + torch.ones(3)": "clash",
    "x @ x": "inner sizes differ",
    "torch.ones(2, 3, 4) @ torch.ones(5, 4, 6)": "clash matrix matrix",
    "torch.cat([x, x[:, :2]])": "joined must match",
    "torch.stack([x, x[:2]])": "must match equal",
    "torch.cat([x, x[0]])": "equally many dimensions",
    "torch.vstack([x, torch.ones(6)])": "joined must match",
    "first, second, third = x": "second storage A",
    "x[0].add_(x.clone())": "no room",
    "x.view(5, -1)": "does not divide 12",
    "x.reshape(4, 3)": "trade places",
    "x[:0].T.sum()": "no elements",
    "x.view(-1).split(1)": "It made 12 tensors",
    "for row in x:\n    row.zero_()": "ran 3 times",
    "torch.zeros(4, 64, 768).view(4, 64, 12, 64).transpose(1, 2).view(4, 64, -1)": "+705",
    "x.view(": "SyntaxError",
    "x.numel()": "The value is 12.",
    "": "no step",
    "x = x + 1\n" * 50: "of 50.",
    "x" + ".contiguous()" * 12 + " + torch.ones(3)": "try",
}


@pytest.fixture
def x(torch):
    return torch.arange(12.0).view(3, 4)


@pytest.mark.parametrize("code", PICTURES, ids=lambda code: code[:40])
def test_pictures_are_tidy_and_say_what_happened(code, x, torch):
    scene = explain(code).scene
    assert_tidy(scene)
    assert scene.width <= 920
    assert PICTURES[code] in words(scene)


def test_cells_show_the_tensors_own_values(torch):
    big = torch.arange(4 * 30 * 50).view(4, 30, 50)
    picture = explain("y = big.permute(2, 0, 1)[1:]")
    picture.set("step", 1)
    picture.set("cells")
    assert_truthful(picture.scene, {"big": big})
    picture.set("step", 2)
    assert_truthful(picture.scene, {"y": big.permute(2, 0, 1)[1:]})


def test_a_write_is_drawn_with_the_old_values_in_every_variable_that_changed(x):
    picture = explain("x[1, 2] = 99", row=x[1])
    marked = {(cell.name, cell.old, cell.text) for cell in picture.scene.cells() if cell.old}
    assert {("x[1, 2]", "6.", "99."), ("row[2]", "6.", "99.")} < marked
    assert "later write" not in repr(picture)


def test_a_picture_is_a_record_that_later_writes_leave_alone(x):
    picture = explain("x.T")
    x.zero_()
    repr(picture)
    assert "11." in {cell.text for cell in picture.scene.cells()}


def test_outside_a_notebook_it_prints(x, capsys):
    picture = explain("x.T.view(-1)")
    assert capsys.readouterr().out == f"{picture!r}\n"
    assert "Try: x.T.reshape(-1)" in repr(picture)


def test_a_comprehension_sees_the_callers_local_variables():
    a, rows = np.ones((3, 2)), 2
    (step,) = explain("[a[i] for i in range(rows)]").steps
    assert (step.effect, step.passes) == ("view", rows)
    assert step.before[0].tensor.shape == a.shape


def test_at_the_top_level_assignments_stay():
    script = {"explain": explain, "a": np.ones((3, 2))}
    exec("explain('b = a.T')", script)
    assert script["b"].base is script["a"]


def test_with_keywords_assignments_stay_but_the_keywords_do_not():
    script = {"explain": explain, "a": np.ones((3, 2)), "old": 1}
    exec("explain('b = w.T; del old', w=a)", script)
    assert script["b"].base is script["a"]
    assert not {"w", "old"} & set(script)


def test_inside_a_function_assignments_stay_too():
    script = {"explain": explain, "np": np}
    function = "def f(a):\n    explain('a = a.T; b = a[0]')\n    return a.shape, b.shape"
    exec(function, script)
    assert script["f"](np.ones((3, 2))) == ((2, 3), (3,))
    assert script["f"](np.ones((4, 2))) == ((2, 4), (4,))
    script["b"] = mine = np.ones(7)
    script["f"](np.ones((3, 2)))
    assert script["b"] is mine


@pytest.mark.parametrize("code", ["y = np.ones(2)", "y, z = 1, 2", "del y", "for y in [1]: pass"])
def test_inside_a_function_a_learners_global_is_left_alone_and_that_is_said(code):
    script = {"explain": explain, "np": np, "y": "mine"}
    exec("def f(code):\n    return explain(code)", script)
    picture = script["f"](code)
    assert script["y"] == "mine"
    assert "y already exists" in repr(picture)
    assert "y already exists" in words(picture.scene)


def test_inside_a_function_no_builtin_is_hidden_from_the_rest_of_the_program():
    script = {"explain": explain}
    exec("def f():\n    explain('sum = 3')\nf()\ntotal = sum([1, 1])", script)
    assert script["total"] == 2


@pytest.mark.parametrize(
    "body", ["explain('global y; y = 2')", "global y; y = 1; explain('y = 2')"]
)
def test_a_global_is_replaced_if_the_code_asks_for_that(body):
    script = {"explain": explain, "y": 0}
    exec(f"def f():\n    {body}\nf()", script)
    assert script["y"] == 2


def test_a_chain_over_several_lines_has_a_title_on_one(x):
    assert explain("(x\n  .T\n  .sum(0))").steps[-1].title == "x.T.sum(0)"


def test_a_quiz_keeps_the_verdicts_until_revealed(x):
    picture = explain("x.T.reshape(-1)", quiz=True)
    assert "48 bytes" not in repr(picture) + words(picture.scene)
    picture.set("Reveal")
    assert "48 bytes" in repr(picture)


@pytest.mark.parametrize("code", ["x.T.reshape(-1)", "x.T.view(-1)", "x[1] = x[0] * 2"])
def test_the_text_is_the_same_for_our_tensors_and_pytorchs(code, pytorch):
    ours, theirs = (explain(code, x=lib.arange(12).view(3, 4)) for lib in (tensorlab, pytorch))
    assert repr(ours) == repr(theirs)


def test_another_dtype_on_the_same_bytes_is_not_drawn_as_a_write():
    picture = explain("a.view(np.uint8)", a=np.arange(3, dtype=np.int32))
    assert picture.steps[0].effect == "view"
    assert not any(cell.old for cell in picture.scene.cells())


def test_the_last_exception_is_explained_and_nothing_runs_again(torch, tmp_path):
    calls = []
    linecache.getlines(__file__)
    for number in range(300):  # as after a long day's cells
        (newer := tmp_path / f"{number}.py").write_text("layer = nn.Linear(width, classes)")
        linecache.getlines(str(newer))

    class Net(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.head = torch.nn.Linear(41, 2)

        def features(self, x):
            calls.append(x)
            return x.flatten(1)

        def forward(self, x):
            return self.head(self.features(x))

    try:
        Net()(torch.ones(3, 4, 5))
    except RuntimeError:
        (finding,) = explain().findings
    assert finding.notes[0].site.line_text == "self.head = torch.nn.Linear(41, 2)"
    assert (list(finding.remedies), len(calls)) == (["torch.nn.Linear(20, 2)"], 1)


def test_attention_fits_one_screen_and_opens_at_the_finding(torch):
    def attend(x):
        B, T, C = x.shape
        q = k = v = x.view(B, T, 4, -1).transpose(1, 2)
        scores = q @ k.transpose(-2, -1) / 8
        weights = scores.masked_fill(torch.ones(T, T).tril() == 0, float("-inf")).softmax(-1)
        return (weights @ v).reshape(B, T, C)

    code = attend.__code__
    picture = explain("attend(torch.ones(2, 16, 32))")
    assert attend.__code__ is code
    assert picture.steps[picture.chosen - 1].source == "(weights @ v).reshape(B, T, C)"
    assert picture.scene.height < 560
    assert_tidy(picture.scene)
    assert not picture.scene.cells()
    picture.set("cells")
    assert picture.scene.cells()


@pytest.mark.parametrize(
    ("fail", "operands"),
    [
        (lambda torch, a: torch.cat([a, a.T], 1), ["(2, 3)", "(3, 2)"]),
        (lambda torch, a: torch.stack((a, a[:, 1:])), ["(2, 3)", "(2, 2)"]),
        (lambda torch, a: a[:, None, ::2] + a[1:], ["(2, 1, 2)", "(1, 3)"]),
    ],
)
def test_the_last_exceptions_lists_and_slices_are_worked_out(torch, fail, operands):
    try:
        fail(torch, torch.ones(2, 3))
    except RuntimeError:
        (finding,) = explain().findings
    assert [str(exhibit.trail) for exhibit in finding.exhibits] == operands


def test_the_last_exception_of_an_assignment_has_its_reason(torch):
    table, row = torch.zeros(2, 3), torch.ones(5)
    try:
        table[0, :2] = row
    except RuntimeError:
        (finding,) = explain().findings
    assert "Shape (5,) cannot stretch to (2,)" in finding.notes[0].text

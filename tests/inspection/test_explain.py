"""`explain`: where its names come from, what it prints, and what it draws."""

import numpy as np
import pytest

import tensorlab
from tensorlab_widgets import explain
from tests.support.scenes import assert_tidy, assert_truthful, words

PICTURES = {
    "x.T.view(2, 6)": "−7 (uneven)",
    "x + torch.ones(3)": "clash",
    "x @ x": "inner sizes differ",
    "torch.ones(2, 3, 4) @ torch.ones(5, 4, 6)": "clash matrix matrix",
    "torch.cat([x, x[:, :2]])": "joined must match",
    "torch.stack([x, x[:2]])": "must match equal",
    "torch.cat([x, x[0]])": "equally many dimensions",
    "torch.vstack([x, torch.ones(6)])": "joined must match",
    "first, second, third = x": "second storage A",
    "x[0].add_(x.clone())": "no room",
    "x.view(5, -1)": "not a multiple of 5",
    "x.reshape(4, 3)": "Did you mean to move dimensions?",
    "x[:0].T.sum()": "no elements",
    "x.view(-1).split(1)": "It made 12 tensors",
    "for row in x:\n    row.zero_()": "ran as a whole",
    "torch.zeros(4, 64, 768).view(4, 64, 12, 64).transpose(1, 2).view(4, 64, -1)": "+705",
    "x.view(": "SyntaxError",
    "x.numel()": "The value is 12.",
    "": "no step",
    "x = x + 1\n" * 50: "Not drawn: 10 more steps",
    "x" + ".contiguous()" * 12 + " + torch.ones(3)": "try",
}


@pytest.mark.parametrize("code", PICTURES, ids=lambda code: code[:40])
def test_pictures_are_tidy_and_say_what_happened(code, x, torch):
    scene = explain(code).scene
    assert_tidy(scene)
    assert scene.width <= 920
    assert PICTURES[code] in words(scene)


def test_cells_show_the_tensors_own_values(torch):
    big = torch.arange(4 * 30 * 50).view(4, 30, 50)
    picture = explain("y = big.permute(2, 0, 1)[1:]")
    assert_truthful(picture.scene, {"big": big, "y": big.permute(2, 0, 1)[1:]})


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
    assert "Try x.T.reshape(-1)" in repr(picture)


def test_a_comprehension_sees_the_callers_local_variables():
    a, rows = np.ones((3, 2)), 2
    (step,) = explain("[a[i] for i in range(rows)]").steps
    assert (step.effect, step.results) == ("view", rows)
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


def test_inside_a_function_it_says_which_assignments_are_lost(x):
    assert repr(explain("y = x.T; x += 1")).endswith("cannot keep what was assigned to y.")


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

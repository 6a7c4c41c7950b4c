"""What the cards say and draw."""

from collections import Counter

import PIL.Image
import pytest

import tensorlab as torch
from tensorlab.course import exercises, load
from tensorlab_widgets import check, hint, progress, solution
from tensorlab_widgets.cards import feedback
from tests.support.scenes import assert_tidy, words


@pytest.fixture(autouse=True)
def _no_hints_taken(monkeypatch):
    monkeypatch.setattr(feedback, "_hints_taken", Counter())


def exercise_called(name):
    return next(exercise for exercise in exercises() if exercise.name == name)


def test_not_attempted_is_small_and_has_no_picture():
    card = check(last_column=...)
    assert card.status == "not attempted"
    assert card.picture is None
    assert len(card.html()) < 1500


def test_a_copy_is_drawn_in_other_colours_than_the_view_that_was_expected():
    scene = check(last_column=lambda x: x[:, -1].clone()).picture.scene
    fills = {(cell.owner, cell.at): cell.fill for cell in scene.cells()}
    assert fills["expected", (1,)] == fills["x", (1, 2)] != fills["yours", (1,)]
    assert "copy" in words(scene)


def test_a_view_of_another_tensor_is_not_called_a_copy():
    elsewhere = torch.zeros(3, 4)

    def last_column(x):
        return elsewhere[:, -1]

    said = words(check(last_column).picture.scene)
    assert "yours" in said
    assert "copy" not in said


def test_only_the_wrong_elements_are_ringed():
    scene = check(zero_first_row=lambda x: x[0, 0].zero_()).picture.scene
    assert [(c.owner, c.at) for c in scene.cells() if c.ring] == [
        ("yours", (0, 1)),
        ("yours", (0, 2)),
    ]


WEEK = """
from tensorlab.course.authoring import Lesson

lesson = Lesson(103, "Week 3")


@lesson.exercise(inputs=["x = {given}"], tolerance={tolerance})
def kept(x):
    return x


@lesson.exercise(inputs=["yours = torch.tensor([1, 2]); expected = torch.tensor([5, 9])"])
def errors(yours, expected):
    return yours - expected
"""


@pytest.mark.parametrize(
    ("given", "tolerance", "added"),
    [
        ("torch.tensor([0.0, 2.0, 4.0, 4.0])", 1e-4, [1e-6, 0, 1, 0]),
        ("torch.tensor([1.0, 2.0, 4.0, 5.0])", 0.1, [0.25, 0, 1, 0]),
        ("torch.tensor([1, 2, 400_000, 400_000])", 1e-4, [0, 0, 1, 0]),
        ("torch.tensor([1.0, 2.0, 4.0, 5.0])", 1e-6, [0, 0, 1e-4, 0]),
    ],
    ids=["rounding beside a zero", "a loose tolerance", "large integers", "a tight tolerance"],
)
def test_words_and_rings_point_at_just_what_the_checker_refuses(tmp_path, given, tolerance, added):
    (tmp_path / "week.py").write_text(WEEK.format(given=given, tolerance=tolerance))
    load(tmp_path / "week.py")
    card = check(kept=lambda x: x + torch.tensor(added))
    assert "in 1 of 4 places, first at [2]" in card.message
    assert [cell.at for cell in card.picture.scene.cells() if cell.ring] == [(2,)]


def test_an_input_is_drawn_though_it_has_the_name_of_a_side(tmp_path):
    (tmp_path / "week.py").write_text(WEEK.format(given="1", tolerance=0))
    load(tmp_path / "week.py")
    drawn = check(errors=lambda yours, expected: yours + expected).result.tensors
    assert {name: values.tolist() for name, values in drawn.items()} == {
        "(yours)": [1, 2],
        "(expected)": [5, 9],
        "yours": [6, 11],
        "expected": [-4, -7],
    }


@pytest.mark.parametrize("lesson", range(22), ids="lesson{:02}".format)
def test_every_known_mistake_has_a_tidy_card(lesson):
    for exercise in exercises(lesson):
        for mistake in exercise.mistakes:
            card = check(**{exercise.name: mistake})
            assert "Not yet." in card.html()
            if card.picture:
                assert_tidy(card.picture.scene)


def test_a_wrong_answer_can_be_saved(tmp_path):
    check(last_column=lambda x: x[7]).savefig(tmp_path / "wrong.png")
    assert PIL.Image.open(tmp_path / "wrong.png").width > 400
    with pytest.raises(ValueError, match="no picture"):
        check(last_column=...).savefig(tmp_path / "blank.png")


def test_what_a_learner_prints_or_raises_stays_text():
    def last_column(x):
        print("<script>1</script>")
        raise ValueError("<img src=x>")

    html = check(last_column).html()
    assert "&lt;script&gt;" in html
    assert "<script" not in html
    assert "<img" not in html


def test_hints_come_one_at_a_time():
    hints = exercise_called("address").hints
    for taken in (1, 2, 3, 3):
        text = repr(hint("address"))
        assert [each for each in hints if each in text] == hints[:taken]
    assert 'solution("address")' in text


def test_a_solution_comes_with_its_reason():
    text = repr(solution("last_column"))
    assert text.startswith("def last_column(x):")
    assert text.endswith(exercise_called("last_column").why)


@pytest.mark.parametrize("card", [hint, solution])
def test_a_mistyped_name_gets_a_suggestion(card):
    assert "Did you mean `address`?" in repr(card("adress"))


def test_progress_lists_a_lesson():
    check(add_ten=lambda x: x + 10)
    check(offset_of_row_two=8)
    check(tensor_times_two=[1])
    assert repr(progress(0)).splitlines() == [
        "Lesson 00: 1 of 2 correct.",
        "✗ tensor_times_two: incorrect",
        "✓ add_ten: correct",
    ]
    assert "There is no lesson 77" in repr(progress(77))


@pytest.mark.browser
def test_in_jupyterlab_the_picture_shows_and_hints_unfold_one_by_one(lab):
    notebook = lab.run(["from tensorlab_widgets import check", "check(flat=lambda x: x.view(-1))"])
    notebook.wait_for(1, "Not yet.")
    card = notebook.cell(1)
    assert card.locator("g.cell").first.is_visible()
    assert not card.get_by_text("Hint 2 of").is_visible()
    card.get_by_text("Hint 1 of").click()
    assert card.get_by_text("What must happen then?").is_visible()
    assert card.get_by_text("Hint 2 of").is_visible()
    assert not card.get_by_text("a copy when it must").is_visible()
    assert notebook.problems() == []
    notebook.close()


@pytest.mark.browser
def test_a_cards_panels_wrap_in_a_narrow_window(lab):
    wrong = "check(every_other_column=lambda x: x[:, ::2] if x.shape[1] < 7 else x[:, 1::2])"
    notebook = lab.run(["from tensorlab_widgets import check", wrong], width=1024)
    notebook.page.evaluate("jupyterapp.shell.expandLeft()")
    notebook.wait_for(1, "Not yet.")
    card = notebook.cell(1).locator(".tensorlab-card").bounding_box()
    panels = [panel.bounding_box() for panel in notebook.cell(1).locator(".panels svg").all()]
    assert len(panels) == 3
    assert all(box["x"] + box["width"] <= card["x"] + card["width"] <= 1024 for box in panels)
    notebook.close()

"""Every exercise of the course, under both libraries. Choose a lesson with `-k lesson04`."""

import functools
import importlib
import inspect
import re
from collections import Counter

import pytest

from tensorlab.course import check, exercises
from tensorlab.course.diagnosis.misconceptions import GENERAL
from tensorlab.course.trials.recording import miswritings
from tensorlab.course.trials.trial import cases_of

FIXED_NAMES = {
    "halves_like": (2, ["x"]),
    "address": (3, ["index", "strides", "offset"]),
    "contiguous_strides": (3, ["shape"]),
    "last_column": (4, ["x"]),
    "every_other_column": (4, ["x"]),
    "zero_first_row": (4, ["x"]),
    "flat": (5, ["x"]),
    "windows": (6, ["x", "size"]),
    "independent_copy": (7, ["x"]),
    "share_with_numpy": (7, ["array"]),
    "hwc_to_chw": (8, ["image"]),
    "side_by_side": (9, ["a", "b"]),
    "repeat_rows": (10, ["v", "n"]),
    "center_rows": (12, ["x"]),
}

every_exercise = pytest.mark.parametrize(
    "exercise", exercises(), ids=lambda exercise: f"lesson{exercise.lesson:02}-{exercise.name}"
)


@functools.cache
def declared_with(library_name, lesson):
    """A lesson's exercises by name, from its file with `torch` standing for this library."""
    module = importlib.import_module(f"tensorlab.course.lessons.lesson_{lesson:02}")
    source = inspect.getsource(module)
    source = source.replace("import tensorlab as torch", f"import {library_name} as torch")
    names = {}
    exec(compile(source, module.__file__, "exec"), names)
    return {exercise.name: exercise for exercise in names["lesson"].exercises}


@every_exercise
def test_the_solution_is_correct(exercise, library):
    solution = declared_with(library.__name__, exercise.lesson)[exercise.name].solution
    result = check(**{exercise.name: solution})
    assert result.status == "correct", result.message


@every_exercise
def test_each_known_mistake_is_named(exercise, library):
    mistakes = declared_with(library.__name__, exercise.lesson)[exercise.name].known_mistakes
    results = [check(**{exercise.name: mistake.answer}) for mistake in mistakes]
    assert [(result.status, result.misconception) for result in results] == [
        ("incorrect", mistake.misconception) for mistake in mistakes
    ]


@every_exercise
def test_it_has_hints_a_reason_and_mistakes(exercise):
    assert len(exercise.hints) >= 2
    assert exercise.why
    assert exercise.mistakes
    assert exercise.is_prediction or len(exercise.inputs) >= 2
    for mistake in exercise.known_mistakes:
        assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", mistake.misconception)
        ruled = [rule.misconception for rule in exercise.rules]
        assert mistake.message or mistake.misconception in [*GENERAL, *ruled]


@pytest.mark.parametrize(
    "exercise", [e for e in exercises() if e.result == "view"], ids=lambda e: e.name
)
def test_a_view_is_asked_of_an_input_with_an_offset(exercise):
    """Otherwise `as_strided(shape, strides, 0)` would pass."""
    given = [t for case in cases_of(exercise) for t in case.tensors if t.library != "numpy"]
    assert not given or any(tensor.offset for tensor in given)


def test_every_solution_can_be_miswritten_and_each_slip_has_a_general_name():
    functions = [exercise for exercise in exercises() if not exercise.is_prediction]
    names = {slip.misconception for exercise in functions for slip in miswritings(exercise)}
    assert {"wrong-dimension", "wrong-operator", "keepdim-missing"} <= names <= {*GENERAL}


def test_the_course_is_complete():
    counts = Counter(exercise.lesson for exercise in exercises())
    assert counts.total() >= 120
    assert [lesson for lesson in range(1, 22) if counts[lesson] < 4] == []


def test_no_two_exercises_share_a_name():
    counts = Counter(exercise.name for exercise in exercises())
    assert [name for name, count in counts.items() if count > 1] == []


def test_the_fixed_names_keep_their_lessons_and_signatures():
    found = {e.name: (e.lesson, e.parameters) for e in exercises() if e.name in FIXED_NAMES}
    assert found == FIXED_NAMES

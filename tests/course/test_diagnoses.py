"""Answers that no exercise lists: right ones spelled oddly, and wrong ones that need a name."""

import copy
import itertools
import math
import random
import re
from pathlib import Path

import numpy as np
import pytest

from tensorlab import libtorch, torch7
from tensorlab.course import check, exercises

_, *SECTIONS = Path(__file__).with_name("answers.txt").read_text("utf-8").split("\n== ")
DIALECTS = {17: libtorch, 18: torch7, 19: torch7}
LESSONS = {exercise.name: exercise.lesson for exercise in exercises()}
MODULES = {"copy": copy, "itertools": itertools, "math": math, "np": np, "random": random}


def name_in(heading):
    return re.match(r"\w+", heading)[0]


def define(heading, body, library):
    name = name_in(heading)
    names = {**MODULES, "torch": DIALECTS.get(LESSONS[name], library), "Slice": libtorch.Slice}
    exec(f"{name} = {body}" if name == heading else f"def {heading}:\n  {body}", names)
    return names[name]


def labels_that_fit(result):
    if result.status == "incorrect":
        return ["wrong", result.misconception or "unknown"]
    return ["right"] if result.status == "correct" else []


@pytest.mark.parametrize("section", SECTIONS, ids=name_in)
def test_each_answer_gets_its_label(section, library):
    heading, *answers = re.split(r"\n(?=\S)", section.strip())
    misjudged = []
    for label, body in (answer.split(" | ", 1) for answer in answers):
        result = check(**{name_in(heading): define(heading, body, library)})
        if label not in labels_that_fit(result):
            misjudged.append((body, label, result.status, result.misconception))
    assert misjudged == []


def test_one_and_zero_will_do_for_yes_and_no_but_true_is_not_a_count():
    assert check(which_draws_match=(0, 1)).status == "correct"
    assert check(which_draws_match=(0, 2)).status == "incorrect"
    assert check(dimensions_of_three_fives=(False, True, 2)).status == "incorrect"


def test_the_failing_input_can_be_pasted_and_shows_what_was_reported(library):
    answer = define("last_column(x)", "return x[-1]", library)
    result = check(answer)

    def pasted(function):
        return eval(result.example, {"torch": library, "last_column": function})

    assert pasted(lambda x: x.shape) == (2, 3)
    assert pasted(answer).tolist() == result.yours.values.tolist()
    assert pasted(lambda x: x[:, -1]).tolist() == result.expected.values.tolist()
    assert result.example in result.message


def test_a_step_that_copies_only_sometimes_is_pointed_out():
    sometimes = check(repeat_rows=lambda v, n: v.contiguous().expand(n, -1))
    always = check(repeat_rows=lambda v, n: v.clone().expand(n, -1))
    assert sometimes.misconception == always.misconception == "copy-not-view"
    assert "only when it must" in sometimes.message
    assert "only when it must" not in always.message


def test_the_wrong_field_of_a_named_tuple_is_pointed_out():
    result = check(mini_expand=lambda t, shape: t._replace(shape=shape, strides=(0,) * len(shape)))
    assert result.misconception is None
    assert result.explanation == "Look at its `strides`. The rest is right."


def test_a_chance_likeness_gets_no_name():
    assert check(repeat_rows=lambda v, n: v.expand(n, n)).misconception != "accidental-broadcast"
    assert check(trim_border=lambda x: x[..., 1:3, 1:3]).misconception != "off-by-one"


def test_torch7_is_not_told_to_count_from_zero():
    result = check(inside_of=lambda x: x.sub(0, -2, 0, -2))
    assert result.misconception == "index-out-of-range"
    assert "starts at 0" not in result.message


def test_the_first_lessons_hear_no_word_that_they_have_not_been_taught():
    for exercise in (exercise for lesson in range(3) for exercise in exercises(lesson)):
        messages = [check(**{exercise.name: wrong}).message for wrong in exercise.mistakes]
        said = " ".join([*messages, *exercise.hints, exercise.why]).lower()
        assert [w for w in ("stride", "storage", "view", "contiguous", "slot") if w in said] == []

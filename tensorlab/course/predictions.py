"""Judge a prediction: by what it says, however it is written, and without giving the answer."""

from __future__ import annotations

import ast
from contextlib import suppress
from typing import Any

from tensorlab.course import patterns
from tensorlab.course.exercise import Exercise
from tensorlab.course.recording import expected_outcomes, known_lookalikes
from tensorlab.course.values import Array, Opaque, leaves, numbers, same

AS_PRINTED = 1e-3  # a learner works a fraction out to three or four digits
WORDS = {"yes": True, "true": True, "no": False, "false": False}
BRACKETS = "The numbers are right, but the brackets are not. How many dimensions does it have?"
NEAR_MISSES = [
    ("dimension-kept", patterns.dimension_kept, BRACKETS),
    ("dimension-lost", patterns.dimension_lost, BRACKETS),
    ("transposed", patterns.transposed, "Rows and columns have changed places."),
    ("wrong-shape", patterns.wrong_shape, "The numbers are right, but they are grouped wrongly."),
    ("reversed", patterns.backwards, "Those are the right numbers. Think again about their order."),
    ("wrong-order", patterns.same_elements, "Those are the right numbers, in other places."),
]


def meaning(value: Any) -> Any:
    """What a snapshot says: a list, a tuple and a tensor are alike, and so are "Yes" and True.

    >>> meaning(("Yes", "torch.float32", "(2, 3)"))
    [True, 'float32', [2, 3]]
    """
    if isinstance(value, Array):
        return meaning(value.values.tolist())
    if isinstance(value, list | tuple):
        return [meaning(item) for item in value]
    if isinstance(value, str):
        with suppress(ValueError, SyntaxError, TypeError):
            return meaning(ast.literal_eval(value))
        word = value.strip().lower().removeprefix("torch.")
        return WORDS.get(word, word)
    return value


def agree(yours: Any, expected: Any) -> bool:
    """Whole numbers must be exact; 2 and 2.0 are the same number, but 1 is not True."""
    if isinstance(yours, list) and isinstance(expected, list):
        return len(yours) == len(expected) and all(map(agree, yours, expected))
    if type(yours) is float and type(expected) is int:
        return yours == expected
    return same(yours, expected, AS_PRINTED)


def judge_prediction(exercise: Exercise, prediction: Any) -> tuple[str | None, str] | None:
    """None if the snapshot `prediction` is right; otherwise a misconception and a message."""
    yours, expected = meaning(prediction), meaning(expected_outcomes(exercise)[0].value)
    if _is_yes_or_no(expected_outcomes(exercise)[0].value):
        yours = _as_truth(yours)
    if agree(yours, expected):
        return None
    for known in known_lookalikes(exercise):
        if agree(yours, meaning(known.outcomes[0].value)):
            return known.misconception, known.message
    if isinstance(expected, list) and agree([yours], expected):
        return "dimension-lost", "Nearly. A tuple of one item needs its comma, as in `(7,)`."
    if isinstance(yours, Opaque) or _form(yours) != _form(expected):
        return "wrong-type", f"The answer here is {_form(expected)}."
    mine, right = numbers(yours), numbers(expected)
    if mine is not None and right is not None and right.dtype.kind != "b":
        if patterns.equal(mine, right):
            return "wrong-type", "Look again at the dtype: are these numbers, or True and False?"
        for name, fits, message in NEAR_MISSES:
            if fits(mine, right):
                return name, message
    return None, "That is not what happens. Work through it a step at a time, or take a hint."


def _is_yes_or_no(value: Any) -> bool:
    """Not so a tensor of bools: there, to predict 1 and 0 is to mistake its dtype."""
    return all(type(leaf) is bool for leaf in leaves(value))


def _as_truth(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_truth(item) for item in value]
    return bool(value) if type(value) is int and value in (0, 1) else value


def _form(value: Any) -> str:
    if isinstance(value, bool):
        return "True or False"
    if isinstance(value, int | float):
        return "a single number"
    if isinstance(value, list):
        return "a tuple or a list"
    return "a name or a word" if isinstance(value, str) else f"of type {type(value).__name__}"

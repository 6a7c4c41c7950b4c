"""Judge a prediction: by what it says, however it is written, and without giving the answer."""

from __future__ import annotations

import ast
from contextlib import suppress
from types import UnionType
from typing import Any

from tensorlab.course.diagnosis import patterns
from tensorlab.course.exercise import Exercise
from tensorlab.course.trials.recording import known_lookalikes
from tensorlab.course.trials.trial import cases_of
from tensorlab.course.trials.values import (
    Elements,
    Opaque,
    as_code,
    leaves,
    numbers,
    same,
    snapshot,
)
from tensorlab.language import phrase, say, say_count

AS_PRINTED = 1e-3  # a learner works a fraction out to three or four digits
WORDS = {"yes": True, "true": True, "no": False, "false": False}
BRACKETS = phrase(
    "The numbers are right, but the brackets are not. How many dimensions does it have?"
)
GROUPED = phrase("The numbers are right, but they are grouped wrongly.")
BACKWARDS = phrase("Those are the right numbers. Think again about their order.")
SHUFFLED = phrase("Those are the right numbers, in other places.")
NEAR_MISSES = [
    ("dimension-kept", patterns.dimension_kept, BRACKETS),
    ("dimension-lost", patterns.dimension_lost, BRACKETS),
    ("transposed", patterns.transposed, phrase("Rows and columns have changed places.")),
    ("wrong-shape", patterns.wrong_shape, GROUPED),
    ("reversed", patterns.backwards, BACKWARDS),
    ("wrong-order", patterns.same_elements, SHUFFLED),
]
FORMS: dict[type | UnionType, str] = {
    bool: phrase("The answer here is True or False."),
    int | float: phrase("The answer here is a single number."),
    list: phrase("The answer here is a tuple or a list."),
    str: phrase("The answer here is a name or a word."),
    object: phrase("The answer here is another kind of thing."),
}


def meaning(value: Any) -> Any:
    """What a snapshot says: a list, a tuple and a tensor are alike, and so are "Yes" and True.

    >>> meaning(("Yes", "torch.float32", "(2, 3)"))
    [True, 'float32', [2, 3]]
    """
    if isinstance(value, Elements):
        return meaning(value.values.tolist())
    if isinstance(value, list | tuple):
        return [meaning(item) for item in value]
    if isinstance(value, str):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return meaning(snapshot(ast.literal_eval(value)))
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
    truth = cases_of(exercise)[0].expected.value
    yours, expected = meaning(prediction), meaning(truth)
    if _is_yes_or_no(truth):
        yours = _as_truth(yours)
    if agree(yours, expected):
        return None
    for known in known_lookalikes(exercise):
        if agree(yours, meaning(known.outcomes[0].value)):
            return known.misconception, say(known.message)
    if isinstance(expected, list) and agree([yours], expected):
        return "dimension-lost", say("Nearly. A tuple of one item needs its comma, as in `(7,)`.")
    if isinstance(yours, Opaque) or _form(yours) != _form(expected):
        advice = say(FORMS[_form(expected)])
        if isinstance(yours, str) and yours.endswith("error"):
            return "error-expected", f"{say('It runs without an error.')} {advice}"
        return "wrong-type", advice
    mine, right = numbers(yours), numbers(expected)
    if mine is not None and right is not None and right.dtype.kind != "b":
        if patterns.equal(mine, right):
            advice = say("Look again at the dtype: are these numbers, or True and False?")
            return "wrong-type", advice
        for name, fits, message in NEAR_MISSES:
            if fits(mine, right):
                return name, say(message)
    if type(yours) is type(expected) is int and abs(yours - expected) == 1:
        return "off-by-one", say("That is close. Count again: where does it start, and stop?")
    if isinstance(yours, list) and not _is_yes_or_no(expected) and agree(yours[::-1], expected):
        return "reversed", say(BACKWARDS)
    form = as_code(_hidden(truth)).replace('"', "")
    advice = say("Write your answer in this form: `{form}`.", form=form)
    if agree(list(leaves(yours)), list(leaves(expected))):
        return "wrong-shape", f"{say(GROUPED)} {advice}"
    if right is None and _is_nested(expected) and not _is_nested(yours):
        return "wrong-shape", advice
    if isinstance(expected, list) and (account := _part_by_part(yours, expected)):
        return account
    return None, say("That is not what happens. Work through it a step at a time, or take a hint.")


def _part_by_part(yours: list[Any], expected: list[Any]) -> tuple[str, str] | None:
    if len(yours) > len(expected):
        return "wrong-length", say("It has too many items. First work out how many there are.")
    if len(yours) < len(expected):
        return "wrong-length", say("It has too few items. First work out how many there are.")
    wrong = [n for n, pair in enumerate(zip(yours, expected, strict=True), 1) if not agree(*pair)]
    if len(wrong) == len(expected):
        return None
    if len(wrong) == 1 and not _is_yes_or_no(expected[wrong[0] - 1]):  # that would give it away
        advice = phrase("Look again at item {number}, counting from 1. The rest is right.")
        return "partly-right", say(advice, number=wrong[0])
    return "partly-right", say_count(
        "{count} of the {total} items is wrong. Work through each on its own.",
        "{count} of the {total} items are wrong. Work through each on its own.",
        len(wrong),
        total=len(expected),
    )


def _is_nested(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, list) for item in value)


def _hidden(value: Any) -> Any:
    """A snapshot's brackets, with a question mark for each value."""
    value = value.values.tolist() if isinstance(value, Elements) else value
    if not isinstance(value, list | tuple):
        return "?"
    return list(map(_hidden, value)) if isinstance(value, list) else tuple(map(_hidden, value))


def _is_yes_or_no(value: Any) -> bool:
    """Not so a tensor of bools: there, to predict 1 and 0 is to mistake its dtype."""
    return all(type(leaf) is bool for leaf in leaves(value))


def _as_truth(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_truth(item) for item in value]
    return bool(value) if type(value) is int and value in (0, 1) else value


def _form(value: Any) -> type | UnionType:
    return next(kind for kind in FORMS if isinstance(value, kind))

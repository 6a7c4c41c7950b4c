"""Name what is wrong with an answer, by examining what it did on every input.

A diagnosis must account for all the trials that failed in its way. One that fits only some of
them would be a guess, and then it is better to show the difference and say no more.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from tensorlab.course import patterns
from tensorlab.course.assumptions import hidden_assumption, layout_assumption
from tensorlab.course.exercise import Failure, Function, Lookalike
from tensorlab.course.misconceptions import GENERAL
from tensorlab.course.recording import known_lookalikes, slips
from tensorlab.course.trials import Fault, Trial, smallest
from tensorlab.course.values import Array, Opaque, dtypes, leaves, noun, numbers, same_kind

Test = Callable[[Trial], bool]

# An exception's name is that of the first pattern found in "Kind: text".
EXCEPTIONS = {
    "endless-recursion": r"^RecursionError",
    "undefined-name": r"^(NameError|UnboundLocalError)",
    "unknown-attribute": r"^AttributeError",
    "impossible-view": r"view size is not compatible",
    "wrong-dtype": r"can't be cast|could not infer output dtype|only support floating",
    "shape-mismatch": r"must match|broadcast|is invalid for input|cannot be multiplied|equal size",
    "index-out-of-range": r"^IndexError|out of (range|bounds)",
    "wrong-arguments": r"^TypeError",
}


class Diagnosis(NamedTuple):
    misconception: str | None
    message: str
    trial: Trial


def diagnose(answer: Function, trials: Sequence[Trial]) -> Diagnosis:
    """The best account of some trials, of which at least one has a fault."""
    worst = min(trial.fault for trial in trials if trial.fault)
    failed = [trial for trial in trials if trial.fault is worst]
    for known in known_lookalikes(trials[0].exercise):
        if _behaves_like(known, trials):
            return Diagnosis(known.misconception, known.message, _first_to_fail(trials))
    if worst not in (Fault.VALUES, Fault.RAISED):
        return _despite_right_values(smallest(failed))
    name = (
        _first_that_fits(_kinds_of_result(), failed)
        or layout_assumption(answer, trials)
        or _first_that_fits(_near_misses(), failed)
        or _slip(trials)
        or _first_that_fits(_far_misses(), failed)
    )
    if name:
        return _general(name, smallest(failed))
    trial = _first_to_fail(trials)
    if name := hidden_assumption(answer, trials):
        return _general(name, trial)
    if trial.outcome.failure:
        return _of_exception(trial.outcome.failure, trial)
    return Diagnosis(None, _difference(trial), trial)


def _first_to_fail(trials: Sequence[Trial]) -> Trial:
    wrong = [trial for trial in trials if not trial.has_right_values]
    return smallest(wrong or [trial for trial in trials if trial.fault])


def _general(name: str, trial: Trial) -> Diagnosis:
    summary, advice, _ = GENERAL[name]
    if name == "wrong-type":
        yours, expected = _first_unlike(trial.yours, trial.expected) or (None, None)
        summary = f"It gave {noun(yours)} where {noun(expected)} was asked for."
    elif name == "nothing-returned" and trial.outcome.printed:
        advice = f"`print` only shows a value. {advice}"
    elif name == "wrong-dtype":
        yours, expected = (", ".join(dtypes(side)) for side in (trial.yours, trial.expected))
        advice = f"Yours is {yours}, and the task needs {expected}."
    return Diagnosis(name, f"{summary} {advice}".strip(), trial)


def _behaves_like(known: Lookalike, trials: Sequence[Trial]) -> bool:
    twins = [t.with_outcome(outcome) for t, outcome in zip(trials, known.outcomes, strict=True)]
    return all(_fail_alike(trial, twin) for trial, twin in zip(trials, twins, strict=True))


def _fail_alike(trial: Trial, twin: Trial) -> bool:
    if trial.outcome.failure and twin.outcome.failure:
        return _opening(trial.outcome.failure) == _opening(twin.outcome.failure)
    if trial.fault is twin.fault is Fault.VALUES:
        return trial.same(trial.yours, twin.yours)
    if trial.fault is twin.fault is Fault.RULE:
        return trial.outcome.broken_rule == twin.outcome.broken_rule
    return trial.fault is twin.fault


def _opening(failure: Failure) -> list[str]:
    """An error's first words, which are the same in tensorlab and in PyTorch."""
    return [failure.kind, *re.findall(r"[A-Za-z]+", failure.text)[:4]]


def _despite_right_values(trial: Trial) -> Diagnosis:
    if trial.fault is Fault.RULE and (rule := trial.outcome.broken_rule):
        return Diagnosis(rule.misconception, rule.message, trial)
    if trial.fault is Fault.SHARING:
        wants_view = trial.exercise.result == "view"
        return _general("copy-not-view" if wants_view else "view-not-copy", trial)
    return _general("wrong-dtype" if trial.fault is Fault.DTYPE else "input-changed", trial)


def _first_that_fits(tests: Iterator[tuple[str, Test]], failed: Sequence[Trial]) -> str | None:
    if failed[0].fault is Fault.RAISED:
        return None
    return next((name for name, fits in tests if all(map(fits, failed))), None)


def _kinds_of_result() -> Iterator[tuple[str, Test]]:
    yield "input-unchanged", _left_unchanged
    yield "nothing-returned", lambda t: t.yours is None
    yield "method-returned", lambda t: isinstance(t.yours, Opaque) and t.yours.is_callable
    yield "list-returned", lambda t: isinstance(t.expected, Array) and isinstance(t.yours, list)
    yield "tensor-returned", lambda t: noun(t.yours) == "a tensor" and not dtypes(t.expected)
    yield "wrong-type", lambda t: _first_unlike(t.yours, t.expected) is not None


def _left_unchanged(trial: Trial) -> bool:
    return trial.written is not None and trial.same(trial.yours, trial.case.before[trial.written])


def _first_unlike(yours: Any, expected: Any) -> tuple[Any, Any] | None:
    if not same_kind(yours, expected):
        return yours, expected
    if isinstance(expected, list | tuple):
        return next(filter(None, map(_first_unlike, yours, expected)), None)
    return None


def _near_misses() -> Iterator[tuple[str, Test]]:
    yield "input-returned", lambda t: any(t.same(t.yours, given) for given in t.case.before)
    yield "dimension-kept", _numerically(patterns.dimension_kept)
    yield "dimension-lost", _numerically(patterns.dimension_lost)
    yield "transposed", _numerically(patterns.transposed)
    yield "dimensions-out-of-order", _numerically(patterns.dimensions_out_of_order)
    yield "wrong-shape", _numerically(patterns.wrong_shape)
    yield "column-major", _read_down_the_columns
    yield "scrambled", _reshaped_not_permuted
    yield "reversed", _numerically(patterns.backwards)
    yield "truncated", _truncated
    yield "wrong-sign", _numerically(patterns.wrong_sign)


def _far_misses() -> Iterator[tuple[str, Test]]:
    yield "off-by-one", _numerically(patterns.off_by_one)
    yield "accidental-broadcast", _numerically(patterns.accidental_broadcast)


def _numerically(pattern: Callable[[Any, Any], bool]) -> Test:
    return lambda trial: (pair := trial.as_numbers) is not None and pattern(*pair)


def _input_blocks(trial: Trial) -> list[Any]:
    return [leaf.values for leaf in leaves(trial.case.before) if isinstance(leaf, Array)]


def _read_down_the_columns(trial: Trial) -> bool:
    if (pair := trial.as_numbers) is None:
        return False
    yours, expected = pair
    return any(
        patterns.wrong_shape(given, expected) and patterns.wrong_shape(given.T, yours)
        for given in _input_blocks(trial)
    )


def _reshaped_not_permuted(trial: Trial) -> bool:
    """One of the two keeps the input's reading order, and the other moves its elements."""
    if (pair := trial.as_numbers) is None or not patterns.same_elements(*pair):
        return False
    yours, expected = pair
    return expected.ndim > 1 and any(
        patterns.wrong_shape(given, yours) and not patterns.backwards(yours, expected)
        for given in _input_blocks(trial)
    )


def _truncated(trial: Trial) -> bool:
    blocks = [numbers(trial.yours), *_input_blocks(trial)]
    integers_involved = any(block is not None and block.dtype.kind in "iu" for block in blocks)
    return integers_involved and _numerically(patterns.truncated)(trial)


def _slip(trials: Sequence[Trial]) -> str | None:
    """Does the answer do what the solution would, if it were aimed wrongly?"""
    if not any(trial.fault is Fault.VALUES for trial in trials):
        return None
    for slip in slips(trials[0].exercise):
        pairs = zip(trials, slip.outcomes, strict=True)
        returned = [(trial, outcome) for trial, outcome in pairs if not trial.outcome.failure]
        if all(_gives(trial, trial.judged(outcome), slip) for trial, outcome in returned):
            return slip.misconception
    return None


def _gives(trial: Trial, value: Any, slip: Lookalike) -> bool:
    if trial.expected is None:  # the trial passed, in an exercise that only writes
        return True
    yours, theirs = numbers(trial.yours), numbers(value)
    if yours is None or theirs is None:
        return trial.same(trial.yours, value)
    if slip.misconception == "off-by-one":  # a start that is one late may also lose the last item
        return patterns.nearly_covers(yours, theirs)
    return patterns.equal(yours.squeeze(), theirs.squeeze())


def _of_exception(failure: Failure, trial: Trial) -> Diagnosis:
    text = f"{failure.kind}: {failure.text}"
    name = next((name for name, mark in EXCEPTIONS.items() if re.search(mark, text)), "exception")
    if name == "wrong-dtype":
        return Diagnosis(name, "One of its steps cannot work with this dtype.", trial)
    return _general(name, trial)


def _difference(trial: Trial) -> str:
    if (pair := trial.as_numbers) is None or pair[1].ndim == 0:
        return "That is not the expected result."
    yours, expected = pair
    if yours.shape != expected.shape:
        if not isinstance(trial.expected, Array):
            return "It has a different number of items from the expected result."
        return f"Its shape is {yours.shape}, and should be {expected.shape}."
    differs = ~np.isclose(yours, expected, trial.exercise.tolerance, 0, equal_nan=True)
    if not differs.any():
        return "That is not the expected result."
    first = np.argwhere(differs)[0].tolist()
    return f"The values differ in {differs.sum()} of {differs.size} places, first at {first}."

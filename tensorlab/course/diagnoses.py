"""Name what is wrong with an answer, by examining what it did on every input.

A diagnosis must account for all the trials that failed in its way. One that fits only some of
them would be a guess, and then it is better to show the difference and say no more.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from tensorlab.course import patterns, symptoms
from tensorlab.course.assumptions import hidden_assumption, layout_assumption, stops_at_a_fixed_size
from tensorlab.course.exercise import Exercise, Failure, Function, Lookalike
from tensorlab.course.isolation import function_of, library_of
from tensorlab.course.misconceptions import GENERAL
from tensorlab.course.recording import known_lookalikes, lookalikes_in_pytorch, miswritings, slips
from tensorlab.course.trials import Fault, Trial, smallest
from tensorlab.course.values import Array, dtypes, noun, numbers

# An exception's name is that of the first pattern found in "Kind: text".
EXCEPTIONS = {
    "endless-recursion": r"^RecursionError",
    "undefined-name": r"^(NameError|UnboundLocalError)",
    "unknown-attribute": r"^AttributeError",
    "not-recorded": r"does not require grad",
    "write-to-leaf": r"leaf Variable that requires grad",
    "caret-for-power": r"bitwise_xor|operand type\(s\) for \^",
    "mask-as-condition": r"Boolean value of Tensor with",
    "one-number-needed": r"only one element tensors|converted to Scalar|only for scalar outputs",
    "impossible-view": r"view size is not compatible",
    "negative-step": r"step must be greater than zero",
    "outside-storage": r"out of bounds for storage",
    "wrong-dtype": r"can't be cast|could not infer output dtype|only support floating"
    r"|same dtype|expected scalar type",
    "shape-mismatch": r"must match|broadcast|is invalid for input|cannot be multiplied|equal size",
    "index-out-of-range": r"^IndexError|out of (range|bounds)",
    "wrong-arguments": r"^TypeError",
}
COPIES_SOMETIMES = "It passes on other inputs, so look for a step that copies only when it must."


class Diagnosis(NamedTuple):
    misconception: str | None
    message: str
    trial: Trial


def diagnose(answer: Function, trials: Sequence[Trial]) -> Diagnosis:
    """The best account of some trials, of which at least one has a fault."""
    worst = min(trial.fault for trial in trials if trial.fault)
    failed = [trial for trial in trials if trial.fault is worst]
    raised = [trial for trial in trials if trial.outcome.failure]
    if raised and all(t.outcome.failure or t.case.is_trivial for t in trials):
        worst, failed = Fault.RAISED, raised  # only a size of 1 let it through, by broadcasting
    for known in _known_mistakes(answer, trials[0].exercise):
        if _behaves_like(known, trials):
            return Diagnosis(known.misconception, known.message, _first_to_fail(trials))
    if worst not in (Fault.VALUES, Fault.RAISED):
        return _despite_right_values(smallest(failed), trials)
    return _of_wrong_values(answer, trials, failed)


def _known_mistakes(answer: Function, exercise: Exercise) -> Iterator[Lookalike]:
    yield from known_lookalikes(exercise)
    if (library := library_of(answer)).__name__ == "torch":
        yield from lookalikes_in_pytorch(exercise, library)


def _of_wrong_values(
    answer: Function, trials: Sequence[Trial], failed: Sequence[Trial]
) -> Diagnosis:
    """From the most telling account to the least, and last of all the bare difference."""
    name = (
        layout_assumption(answer, trials)
        or _first_that_fits(symptoms.kinds_of_result(), failed)
        or _first_that_fits(symptoms.near_misses(), failed)
        or (_slip(trials) if failed[0].fault is Fault.VALUES else None)
        or ("fixed-size" if stops_at_a_fixed_size(trials) else None)
    )
    if name:
        return _general(name, smallest(failed))
    trial = _first_to_fail(trials)
    assumption = hidden_assumption(answer, trials)
    # One failure among successes may be one out by chance.
    is_alone = len(failed) == 1 and sum(each.has_right_values for each in trials) > 1
    far_miss = None if is_alone else _first_that_fits(symptoms.far_misses(), failed)
    miswriting = _miswriting(trials)
    if miswriting == "boundary-wrong":  # one item more or fewer is then only its effect
        return _general(miswriting, smallest(failed))
    # An answer that also raises on some inputs is not merely a little way off.
    if far_miss and not (assumption and any(each.outcome.failure for each in trials)):
        return _general(far_miss, smallest(failed))
    if miswriting:
        return _general(miswriting, smallest(failed))
    if assumption:
        return _general(assumption, trial)
    if name := _first_that_fits(symptoms.vague_misses(), failed):
        name = "scrambled" if name == "wrong-order" and _reshapes(answer) else name
        return _general(name, smallest(failed))
    if trial.outcome.failure:
        return _of_exception(trial.outcome.failure, trial)
    return Diagnosis(None, _difference(trial), trial)


def _reshapes(answer: Function) -> bool:
    function = function_of(answer)
    return function is not None and bool({"view", "reshape"} & {*function.__code__.co_names})


def _first_to_fail(trials: Sequence[Trial]) -> Trial:
    wrong = [trial for trial in trials if not trial.has_right_values]
    return smallest(wrong or [trial for trial in trials if trial.fault])


def _general(name: str, trial: Trial) -> Diagnosis:
    summary, advice, _ = GENERAL[name]
    if trial.case.first_index:  # the advice is in PyTorch's words, and counts from 0
        advice = ""
    if name == "wrong-type":
        yours, expected = symptoms.first_unlike(trial.yours, trial.expected) or (None, None)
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


def _despite_right_values(trial: Trial, trials: Sequence[Trial]) -> Diagnosis:
    if trial.fault is Fault.RULE and (rule := trial.outcome.broken_rule):
        return Diagnosis(rule.misconception, rule.message, trial)
    if trial.fault is Fault.SHARING:
        wants_view = trial.exercise.result == "view"
        diagnosis = _general("copy-not-view" if wants_view else "view-not-copy", trial)
        if any(not each.fault and not each.case.is_trivial for each in trials):
            return diagnosis._replace(message=f"{diagnosis.message} {COPIES_SOMETIMES}")
        return diagnosis
    return _general("wrong-dtype" if trial.fault is Fault.DTYPE else "input-changed", trial)


def _first_that_fits(tests: symptoms.Symptoms, failed: Sequence[Trial]) -> str | None:
    if failed[0].fault is Fault.RAISED:
        return None
    return next((name for name, fits in tests if all(map(fits, failed))), None)


def _slip(trials: Sequence[Trial]) -> str | None:
    """Does the answer do what the solution would, if it were aimed wrongly?"""
    for slip in slips(trials[0].exercise):
        pairs = list(zip(trials, slip.outcomes, strict=True))
        if all(trial.with_outcome(outcome).has_right_values for trial, outcome in pairs):
            continue  # this way of aiming makes no difference here
        returned = [(trial, outcome) for trial, outcome in pairs if not trial.outcome.failure]
        if all(_gives(trial, trial.judged(outcome), slip) for trial, outcome in returned):
            return slip.misconception
    return None


def _miswriting(trials: Sequence[Trial]) -> str | None:
    """Does the answer do just what the solution would, with one thing in its code changed?"""
    if not any(trial.fault is Fault.VALUES for trial in trials):
        return None  # an error alone says too little: many slips end in the same one
    candidates = miswritings(trials[0].exercise)
    names = {each.misconception for each in candidates if _behaves_like(each, trials)}
    return names.pop() if len(names) == 1 else None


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
    if fields := _wrong_fields(trial):
        return f"Look at its {' and '.join(f'`{field}`' for field in fields)}. The rest is right."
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
    first = (np.argwhere(differs)[0] + trial.case.first_index).tolist()
    return f"The values differ in {differs.sum()} of {differs.size} places, first at {first}."


def _wrong_fields(trial: Trial) -> list[str]:
    """Where a named tuple is expected and some of its fields are right, the others."""
    result = next(iter(trial.outcome.originals), None)
    fields = getattr(result, "_fields", ())
    sides = (trial.yours, trial.expected)
    if not all(isinstance(side, tuple) and len(side) == len(fields) for side in sides):
        return []
    wrong = [field for field, *pair in zip(fields, *sides, strict=True) if not trial.same(*pair)]
    return wrong if len(wrong) < len(fields) else []

"""The evidence for a diagnosis: a line to paste, and what came of it beside what should have."""

from __future__ import annotations

from typing import Any

import numpy as np

from tensorlab.course.exercise import Outcome
from tensorlab.course.trials.inputs import independent_assignments
from tensorlab.course.trials.trial import Fault, Trial
from tensorlab.course.trials.values import LONGEST_TEXT, Elements, as_code, as_text, numbers
from tensorlab.language import say

SPARE_NAME = "sample"
SIDES = ["yours", "expected"]  # a parameter of such a name is drawn with it in brackets


class CountedFromOne(np.ndarray[Any, Any]):
    """Drawn as Torch7's tensors are."""

    _first_index = 1


def evidence_of(trial: Trial) -> dict[str, Any]:
    """The fields of a `Result` that one failed trial fills in."""
    outcome, parameters = trial.outcome, trial.exercise.parameters
    if outcome.is_endless:  # nobody should be asked to paste this
        return {"error": _error(outcome), "printed": outcome.printed}
    position = trial.changed[0] if trial.fault is Fault.INPUT_CHANGED else trial.written
    if position is None:
        watched, yours, expected = None, trial.yours, trial.expected
    else:
        watched = parameters[position]
        yours, expected = outcome.arguments[position], trial.case.expected.arguments[position]
    return {
        "example": example(trial.exercise.name, list(parameters), trial.case.line, watched),
        "watched": watched,
        "yours": yours,
        "expected": expected,
        "contrast": _contrast(trial, yours, expected),
        "error": _error(outcome),
        "printed": outcome.printed,
        "tensors": _tensors(trial, yours, expected),
    }


def _error(outcome: Outcome) -> str:
    if (failure := outcome.failure) is None:
        return ""
    what = "" if outcome.is_endless else f"{failure.kind}: {failure.text}"
    where = say("in the line: {line}", line=failure.line) if failure.line else ""
    return "\n".join(filter(None, [what, where]))


def _contrast(trial: Trial, yours: Any, expected: Any) -> tuple[str, str]:
    """A line for each side. They differ in what is wrong, and in nothing else."""
    if trial.fault is Fault.RULE:  # its message says what differs
        return "", ""
    if trial.fault is Fault.SHARING:
        values = as_text(expected)
        view = say("a view of the input: {values}", values=values)
        copy = say("a copy, in a storage of its own: {values}", values=values)
        return (copy, view) if trial.exercise.result == "view" else (view, copy)
    expected = _in_the_brackets_of(yours, expected)
    mine, right = ("" if side is None else as_text(side) for side in (yours, expected))
    if yours is None and expected is not None and not trial.outcome.failure:
        return "None", right
    is_hidden = mine == right or as_code(yours)[:LONGEST_TEXT] == as_code(expected)[:LONGEST_TEXT]
    if trial.fault is not Fault.DTYPE and is_hidden and right:
        return _first_difference(trial, yours, expected, "") or (mine, right)
    return mine, right


def _in_the_brackets_of(yours: Any, expected: Any) -> Any:
    """A tuple and a list count alike, so they must not look like the difference."""
    if not (isinstance(yours, list | tuple) and isinstance(expected, list | tuple)):
        return expected
    items = [*map(_in_the_brackets_of, yours, expected), *expected[len(yours) :]]
    return items if isinstance(yours, list) else tuple(items)


def _first_difference(trial: Trial, yours: Any, expected: Any, path: str) -> Any:
    """For values too long to write out, or too close to tell: the first place that differs."""
    if isinstance(yours, list | tuple) and isinstance(expected, list | tuple):
        if len(yours) != len(expected):
            return tuple(f"len(…{path}) = {len(side)}" for side in (yours, expected))
        for i, pair in enumerate(zip(yours, expected, strict=True)):
            if not trial.same(*pair):
                return _first_difference(trial, pair[0], pair[1], f"{path}[{i}]")
    if places := trial.differing_places(yours, expected):
        at = [i + trial.first_index for i in places[0]] or ""
        values = (np.asarray(numbers(side))[places[0]] for side in (yours, expected))
        return tuple(f"…{path}{at} = {value}" for value in values)
    return tuple(f"…{path} = {as_text(side)}" for side in (yours, expected)) if path else None


def example(function: str, parameters: list[str], line: str, watched: str | None) -> str:
    """Code that makes the call and shows its result, or else the `watched` argument.

    Where it can, it assigns to none of the parameters: the lesson may be using those names.

    >>> example("f", ["x", "n"], "x = [1]; n = 2", None)
    'f([1], 2)'
    >>> example("f", ["x", "n"], "x = [1]; n = 2", "x")
    'sample = [1]; f(sample, 2); sample'
    >>> example("f", ["x", "n"], "x = [1]; n = len(x)", None)
    'x = [1]; n = len(x); f(x, n)'
    """
    arguments = independent_assignments(line)
    if arguments is None or set(arguments) != set(parameters):
        setup, arguments, shown = line, {name: name for name in parameters}, watched
    elif watched:
        setup, shown = f"{SPARE_NAME} = {arguments[watched]}", SPARE_NAME
        arguments[watched] = SPARE_NAME
    else:
        setup, shown = "", None
    call = f"{function}({', '.join(arguments[name] for name in parameters)})"
    return ("\n" if "\n" in line else "; ").join(filter(None, [setup, call, shown]))


def _tensors(trial: Trial, yours: Any, expected: Any) -> dict[str, Any]:
    """The arguments as they ended show who shares a storage, so long as nothing was written."""
    before, after = trial.case.before, trial.outcome.arguments
    inputs = after if trial.same(after, before) and trial.written is None else before
    names = [f"({name})" if name in SIDES else name for name in trial.exercise.parameters]
    kind = CountedFromOne if trial.first_index else np.ndarray
    items = dict(zip([*names, *SIDES], [*inputs, yours, expected], strict=True))
    arrays = {name: item.values for name, item in items.items() if isinstance(item, Elements)}
    apart = SIDES if inputs is before else ["expected"]
    return {name: (x.copy() if name in apart else x).view(kind) for name, x in arrays.items()}

"""The evidence for a diagnosis: a line to paste, and what came of it beside what should have."""

from __future__ import annotations

import ast
from typing import Any

from tensorlab.course.trials import Fault, Trial
from tensorlab.course.values import Array

SPARE_NAME = "sample"


def evidence_of(trial: Trial) -> dict[str, Any]:
    """The fields of a `Result` that one failed trial fills in."""
    outcome, parameters = trial.outcome, trial.exercise.parameters
    position = trial.changed[0] if trial.fault is Fault.INPUT_CHANGED else trial.written
    if position is None:
        watched, yours, expected = None, trial.yours, trial.expected
    else:
        watched = parameters[position]
        yours, expected = outcome.arguments[position], trial.case.expected.arguments[position]
    error = ""
    if failure := outcome.failure:
        where = f"\nin the line: {failure.line}" if failure.line else ""
        error = f"{failure.kind}: {failure.text}{where}"
    return {
        "example": example(trial.exercise.name, list(parameters), trial.case.line, watched),
        "subject": f"{watched} afterwards" if watched else "result",
        "yours": yours,
        "expected": expected,
        "error": error,
        "printed": outcome.printed,
        "tensors": _tensors(trial, yours, expected),
    }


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


def independent_assignments(line: str) -> dict[str, str] | None:
    """Each name's expression, if the line only assigns names and none is used by another."""
    expressions: dict[str, str] = {}
    for statement in ast.parse(line).body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                if any(isinstance(n, ast.Name) and n.id in expressions for n in ast.walk(value)):
                    return None
                expressions[name] = ast.unparse(value)
            case _:
                return None
    return expressions


def _tensors(trial: Trial, yours: Any, expected: Any) -> dict[str, Any]:
    """The originals show who shares a storage, but after a write only the snapshots are true."""
    names = [*trial.exercise.parameters, "yours", "expected"]
    snapshots = dict(zip(names, [*trial.case.before, yours, expected], strict=True))
    tensors = {name: item.values for name, item in snapshots.items() if isinstance(item, Array)}
    if trial.same(trial.outcome.arguments, trial.case.before) and trial.written is None:
        result, *arguments = trial.outcome.originals
        originals = zip(names, [*arguments, result], strict=False)
        tensors |= {name: original for name, original in originals if name in tensors}
    return tensors

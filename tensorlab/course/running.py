"""Run an answer on one of an exercise's inputs, and record what it did."""

from __future__ import annotations

import dis
import traceback
from collections.abc import Callable
from typing import Any

import numpy as np

from tensorlab.course.exercise import Exercise, Failure, Function, Outcome
from tensorlab.course.isolation import LIBRARIES, function_of, isolated, library_of
from tensorlab.course.values import leaves, shorten, snapshot
from tensorlab.inspection import relation
from tensorlab.inspection.description import describe
from tensorlab.inspection.libraries import is_tensor

Change = Callable[[list[Any]], list[Any]]

EMPTY_BODY = {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE"}


def is_blank(answer: Any) -> bool:
    """Is this `...`, or a function that does nothing? Its source may be gone; its code is not."""
    function = function_of(answer)
    if function is None:
        return answer is ...
    return all(
        step.opname in EMPTY_BODY
        and ("CONST" not in step.opname or step.argval is None or step.argval is ...)
        for step in dis.get_instructions(function)
    )


def arguments_for(exercise: Exercise, line: str, library: Any) -> list[Any]:
    """Run one line of the exercise's inputs, with `library` as its `torch`."""
    names = {"np": np, "torch": library, **getattr(exercise.source, "__globals__", {})}
    if names["torch"].__name__ in LIBRARIES:  # a dialect's own `torch` stays
        names["torch"] = library
    exec(line, names)
    if missing := [parameter for parameter in exercise.parameters if parameter not in names]:
        raise ValueError(f"an input of {exercise.name} does not assign {missing[0]}: {line}")
    return [names[parameter] for parameter in exercise.parameters]


def run(exercise: Exercise, answer: Function, line: str, change: Change = list) -> Outcome:
    """Call `answer` on the arguments that `line` makes, after any `change` to them."""
    library = library_of(answer)
    with isolated(library) as printed:
        arguments = arguments_for(exercise, line, library)
        try:
            arguments = change(arguments)
            result = answer(*arguments)
            seen = exercise.observe(result, *arguments) if exercise.observe else result
            return Outcome(
                value=snapshot(seen),
                arguments=snapshot(arguments),
                shares_memory=_shares_memory(exercise, result, arguments),
                broken_rule=_broken_rule(exercise, result, arguments),
                printed=shorten(printed.getvalue()),
                originals=(seen, *arguments),
            )
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # exit() too must not end the learner's kernel
            return Outcome(
                arguments=snapshot(arguments),
                failure=_failure(error, answer),
                printed=shorten(printed.getvalue()),
                originals=(None, *arguments),
            )


def _shares_memory(exercise: Exercise, result: Any, arguments: list[Any]) -> bool | None:
    """A view must share in every part, and a copy in none."""
    if exercise.result is None:
        return None
    sources = [leaf for leaf in leaves(arguments) if is_tensor(leaf)]
    parts = [leaf for leaf in leaves(result) if is_tensor(leaf) and describe(leaf).numel]
    shared = [any(relation(part, source) != "separate" for source in sources) for part in parts]
    if not shared:
        return None
    return all(shared) if exercise.result == "view" else any(shared)


def _broken_rule(exercise: Exercise, result: Any, arguments: list[Any]) -> Any:
    for rule in exercise.rules:
        try:
            holds = rule.holds(result, *arguments)
        except Exception:  # a result of the wrong kind, which is diagnosed before any rule
            holds = False
        if not holds:
            return rule
    return None


def _failure(error: BaseException, answer: Function) -> Failure:
    function = function_of(answer)
    file = function.__code__.co_filename if function else None
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    builtin = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
    return Failure(builtin.__name__, str(error)[:1000], (own[-1].line or "") if own else "")

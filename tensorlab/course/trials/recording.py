"""What wrong answers of known kinds would do on each input.

Most slips need not be listed for any exercise. Taking the last row in place of the last column is
what the solution itself does to a transposed input; taking the first column is what it does to a
mirrored one. So we move the inputs, run the solution, and have a wrong answer to compare with.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from tensorlab.course.exercise import Behaviour, Exercise, Function, Lookalike, Outcome
from tensorlab.course.trials.responding import Change, without_signs
from tensorlab.course.trials.rewriting import rewritten
from tensorlab.course.trials.running import run
from tensorlab.course.trials.trial import cases_of
from tensorlab.course.trials.values import Elements, same, snapshot


class Rearrangement(NamedTuple):
    """A rearrangement of a tensor with at least `rank` dimensions, and how numpy undoes it."""

    misconception: str
    rank: int
    do: Function
    undo: Function


def behaviour_of(exercise: Exercise) -> Behaviour:
    """All that this file finds out, to be handed out in the solution's place."""
    return Behaviour(
        exercise.parameters,
        [case.expected for case in cases_of(exercise)],
        [*known_lookalikes(exercise), *mirrored_lookalikes(exercise)],
        slips(exercise),
        miswritings(exercise),
        outcomes_on_positives(exercise),
    )


@cache
def known_lookalikes(exercise: Exercise, pytorch: ModuleType | None = None) -> Sequence[Lookalike]:
    """The mistakes that have words of their own. `pytorch` words some errors otherwise than we."""
    if isinstance(exercise.source, Behaviour):
        return exercise.source.known
    return [
        Lookalike(name, message, _outcomes(exercise, _using(pytorch, answer)), answer)
        for answer, name, message in exercise.known_mistakes
        if message
    ]


@cache
def mirrored_lookalikes(exercise: Exercise) -> Sequence[Lookalike]:
    """Where a task's writes treat both ends alike, a known mistake can be made from either end."""
    expected = [case.expected for case in cases_of(exercise)]
    if isinstance(exercise.source, Behaviour) or any(each.value is not None for each in expected):
        return []
    found = []
    for move in (move for move in _moves(exercise) if move.misconception == "wrong-end"):
        _, moved_back = _moved(exercise, exercise.source, move)
        pairs = zip(moved_back, expected, strict=True)
        if all(same(a.arguments, b.arguments, exercise.tolerance) for a, b in pairs):
            for known in known_lookalikes(exercise):
                _, moved_back = _moved(exercise, known.answer, move)
                found.append(replace(known, outcomes=moved_back))
    return found


@cache
def slips(exercise: Exercise) -> Sequence[Lookalike]:
    """The solution, aimed at the wrong dimension, end, position or argument."""
    if isinstance(exercise.source, Behaviour):
        return exercise.source.slips
    found = []
    if len(exercise.parameters) >= 2:
        swapped = _outcomes(exercise, exercise.source, lambda xs: [xs[1], xs[0], *xs[2:]])
        found.append(Lookalike("arguments-swapped", "", swapped))
    for move in _moves(exercise):
        for outcomes in _moved(exercise, exercise.source, move):
            found.append(Lookalike(move.misconception, "", outcomes))
    return found


@cache
def miswritings(exercise: Exercise) -> Sequence[Lookalike]:
    """The solution, with one small thing in its code changed."""
    if isinstance(exercise.source, Behaviour):
        return exercise.source.miswritings
    return [Lookalike(name, "", _outcomes(exercise, wrong)) for name, wrong in rewritten(exercise)]


@cache
def outcomes_on_positives(exercise: Exercise) -> Sequence[Outcome]:
    """What the solution does once the minus signs are taken from its inputs."""
    if isinstance(exercise.source, Behaviour):
        return exercise.source.on_positives
    return [run(exercise, exercise.source, line, without_signs) for line in exercise.inputs]


def _using(library: ModuleType | None, answer: Any) -> Any:
    if library is None or not isinstance(answer, FunctionType):
        return answer
    names = answer.__globals__ | {"torch": library}
    return FunctionType(answer.__code__, names, None, answer.__defaults__, answer.__closure__)


def _outcomes(exercise: Exercise, answer: Any, change: Change = list) -> list[Outcome]:
    if exercise.is_prediction:
        return [Outcome(snapshot(answer))]
    return [run(exercise, answer, line, change) for line in exercise.inputs]


def _calling(method: str, *args: int) -> Function:
    return lambda x: getattr(x, method)(*args)


def _moves(exercise: Exercise) -> Iterator[Rearrangement]:
    arguments = [item for case in cases_of(exercise) for item in case.expected.arguments]
    dims = range(max((x.values.ndim for x in arguments if isinstance(x, Elements)), default=0))
    for a, b in itertools.combinations(dims, 2):
        swap_back = partial(np.swapaxes, axis1=a, axis2=b)
        yield Rearrangement("wrong-dimension", b + 1, _calling("transpose", a, b), swap_back)
    for dim in dims:
        yield Rearrangement("wrong-end", dim + 1, _calling("flip", dim), partial(np.flip, axis=dim))
    for dim, step in itertools.product(dims, (1, -1)):
        roll_back = partial(np.roll, shift=-step, axis=dim)
        yield Rearrangement("off-by-one", dim + 1, _calling("roll", step, dim), roll_back)


def _moved(
    exercise: Exercise, answer: Function, move: Rearrangement
) -> tuple[list[Outcome], list[Outcome]]:
    """On moved inputs: with each result as it comes, and with each result moved back."""

    def do(arguments: list[Any]) -> list[Any]:
        return [move.do(x) if getattr(x, "ndim", 0) >= move.rank else x for x in arguments]

    def undo(item: Any) -> Any:
        if isinstance(item, list | tuple):
            return [undo(part) for part in item]
        movable = isinstance(item, Elements) and item.values.ndim >= move.rank
        return replace(item, values=move.undo(item.values)) if movable else item

    outcomes = [replace(o, arguments=undo(o.arguments)) for o in _outcomes(exercise, answer, do)]
    return outcomes, [replace(o, value=undo(o.value)) for o in outcomes]

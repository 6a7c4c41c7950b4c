"""A trial sets what an answer did on one input beside what the solution did."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from functools import cache, cached_property
from typing import Any

import numpy as np

import tensorlab
from tensorlab.course.exercise import Behaviour, Exercise, Function, Outcome
from tensorlab.course.trials.isolation import isolated
from tensorlab.course.trials.responding import call
from tensorlab.course.trials.running import outcome_of, own_names, run, setup_of
from tensorlab.course.trials.values import (
    Block,
    Elements,
    differing,
    dtypes,
    leaves,
    numbers,
    same,
    snapshot,
)
from tensorlab.inspection.memory.description import Description, describe
from tensorlab.inspection.memory.libraries import is_tensor


class Fault(IntEnum):
    """What can be wrong with one call, worst first."""

    VALUES = auto()
    RAISED = auto()
    INPUT_CHANGED = auto()
    DTYPE = auto()
    SHARING = auto()
    RULE = auto()


@dataclass(frozen=True)
class Case:
    """One input: its line, its arguments before any call, and what the solution made of them."""

    line: str
    given: Mapping[str, Any]  # by parameter. They are only looked at: each call makes its own
    before: Sequence[Any]  # their snapshots
    tensors: Sequence[Description]
    expected: Outcome

    @property
    def blocks(self) -> list[Block]:
        """The values of each of its tensors."""
        return [x.values for x in leaves(self.before) if isinstance(x, Elements)]

    @property
    def size(self) -> int:
        return sum(x.values.size if isinstance(x, Elements) else 1 for x in leaves(self.before))

    @property
    def is_contiguous(self) -> bool:
        return all(tensor.is_contiguous() for tensor in self.tensors)

    @property
    def has_offset(self) -> bool:
        return any(tensor.offset for tensor in self.tensors)

    @property
    def has_negatives(self) -> bool:
        return any((block < 0).any() for block in self.blocks)

    @property
    def is_trivial(self) -> bool:
        """With a single row or column, many mistakes look alike and none is easy to see."""
        return any(1 in tensor.shape for tensor in self.tensors)


@cache
def cases_of(exercise: Exercise) -> list[Case]:
    found, source, lines = [], exercise.source, exercise.inputs
    if isinstance(source, Behaviour):
        outcomes = source.expected
    else:
        outcomes = [run(exercise, source, line) for line in lines]
    for line, expected in zip(lines, outcomes, strict=True):
        if failure := expected.failure:
            raise ValueError(
                f"the solution of {exercise.name} fails on `{line}`: {failure.kind}: {failure.text}"
            )
        with isolated(tensorlab):
            arguments = setup_of(exercise, line).arguments(tensorlab)
        given = dict(zip(exercise.parameters, arguments, strict=True))
        tensors = [describe(leaf) for leaf in leaves(arguments) if is_tensor(leaf)]
        found.append(Case(line, given, snapshot(arguments), tensors, expected))
    return found


@dataclass(frozen=True)
class Trial:
    exercise: Exercise
    case: Case
    outcome: Outcome

    def same(self, yours: Any, expected: Any) -> bool:
        return same(yours, expected, self.exercise.tolerance)

    def differing_places(self, yours: Any, expected: Any) -> list[tuple[int, ...]]:
        """Where two snapshots are not the `same`, if they are blocks of numbers of one shape."""
        mine, right = numbers(yours), numbers(expected)
        if mine is None or right is None or mine.shape != right.shape:
            return []
        if isinstance(yours, list | tuple) and isinstance(expected, list | tuple):
            items = enumerate(map(self.differing_places, yours, expected))  # each has its own scale
            return [(i, *place) for i, places in items for place in places]
        wrong = np.argwhere(differing(mine, right, self.exercise.tolerance))
        return list(map(tuple, wrong.tolist()))

    @property
    def dialect(self) -> str:
        """The module that the exercise's file calls `torch`, if that is a dialect."""
        return getattr(own_names(self.exercise).get("torch"), "__name__", "")

    @property
    def first_index(self) -> int:
        """1 in an exercise on Torch7's tensors, and otherwise 0."""
        return int(self.dialect == "tensorlab.torch7")

    def with_outcome(self, outcome: Outcome) -> Trial:
        return replace(self, outcome=outcome)

    @cached_property
    def written(self) -> int | None:
        """The argument to judge in place of the result, where the solution writes to one."""
        expected = self.case.expected
        result_is_right = expected.value is None or self.same(self.outcome.value, expected.value)
        if self.outcome.failure or not result_is_right:
            return None
        targets = self._unequal(expected.arguments, self.case.before)
        wrong = self._unequal(self.outcome.arguments, expected.arguments)
        return next((position for position in targets if position in wrong), None)

    def _unequal(self, these: Sequence[Any], those: Sequence[Any]) -> list[int]:
        pairs = enumerate(zip(these, those, strict=True))
        return [position for position, (a, b) in pairs if not self.same(a, b)]

    @property
    def changed(self) -> list[int]:
        """The arguments that end up otherwise than the solution leaves them."""
        return self._unequal(self.outcome.arguments, self.case.expected.arguments)

    def judged(self, outcome: Outcome) -> Any:
        """The part of an outcome that this trial is about."""
        if outcome.failure:
            return None
        return outcome.value if self.written is None else outcome.arguments[self.written]

    @property
    def yours(self) -> Any:
        return self.judged(self.outcome)

    @property
    def expected(self) -> Any:
        return self.judged(self.case.expected)

    @property
    def as_numbers(self) -> tuple[Any, Any] | None:
        """Yours and the expected as numpy arrays, if both are made of numbers."""
        yours, expected = numbers(self.yours), numbers(self.expected)
        return None if yours is None or expected is None else (yours, expected)

    @cached_property
    def fault(self) -> Fault | None:
        exercise, outcome = self.exercise, self.outcome
        if outcome.failure:
            return Fault.RAISED
        if self.expected is not None and not self.same(self.yours, self.expected):
            return Fault.VALUES
        if self.changed:
            return Fault.INPUT_CHANGED
        dtype_matters = self.expected is not None and not exercise.any_dtype
        if dtype_matters and dtypes(self.yours) != dtypes(self.expected):
            return Fault.DTYPE
        if outcome.shares_memory not in (None, exercise.result == "view"):
            return Fault.SHARING
        return Fault.RULE if outcome.broken_rule else None

    @property
    def has_right_values(self) -> bool:
        return self.fault not in (Fault.VALUES, Fault.RAISED)


def try_briefly(exercise: Exercise, case: Case, answer: Function) -> Trial:
    """Try code that we made up, and that might go on for very long."""
    report = call(answer, replace(setup_of(exercise, case.line), seconds=0.1))
    return Trial(exercise, case, outcome_of(exercise, report))


def smallest(trials: Sequence[Trial]) -> Trial:
    """The trial to show: the one with the least to read, of those that show anything."""
    return min(trials, key=lambda trial: (trial.case.is_trivial, trial.case.size))

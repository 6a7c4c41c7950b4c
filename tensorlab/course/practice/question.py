"""A generated prediction. Its answer is never worked out by a rule of ours: the code is run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

import tensorlab
from tensorlab.course.exercise import Mistake
from tensorlab.course.trials.isolation import isolated

ERROR = "error"


class Slip(NamedTuple):
    """What a learner with some misconception would answer, as code that follows the question's."""

    expression: str
    misconception: str
    message: str


@dataclass(frozen=True)
class Draft:
    """A question before it has been run. `picture` is a call of a widget that shows why."""

    lines: Sequence[str]
    why: str
    picture: str
    slips: Sequence[Slip] = ()


Form = Callable[[Random], Draft | None]  # None if the numbers that it drew make a poor question


class Topic(NamedTuple):
    """`asks` says what an answer looks like. `lesson` is the one that teaches it."""

    name: str
    lesson: int
    title: str
    asks: str
    forms: Sequence[Form]
    outcomes: Sequence[object] = ()  # True, False, ERROR or None for any other; drawn evenly


@dataclass(frozen=True)
class Question:
    """What does the last line of `code` give? `answer` is plain data, or "error" if it raises."""

    topic: str
    code: str
    answer: Any
    draft: Draft = field(repr=False, compare=False)

    @property
    def mistakes(self) -> list[Mistake]:
        """The wrong answers that misconceptions lead to. A slip that gives None does not apply."""
        setup = self.draft.lines[:-1]
        wrong = ((answer_of([*setup, slip.expression]), slip) for slip in self.draft.slips)
        return [
            Mistake(answer, slip.misconception, slip.message)
            for answer, slip in wrong
            if answer is not None and answer != self.answer
        ]


def names_after(lines: Sequence[str]) -> dict[str, Any]:
    """The names that these lines make, whatever settings the learner has changed."""
    names: dict[str, Any] = {"torch": tensorlab}
    with isolated(tensorlab):
        exec("\n".join(lines), names)
    return names


def answer_of(lines: Sequence[str]) -> Any:
    """What the last line gives.

    >>> answer_of(["x = torch.ones(2, 3)", "x.T.shape"]), answer_of(["torch.ones(2)[2]"])
    ((3, 2), 'error')
    """
    try:
        value = names_after([*lines[:-1], f"answer = {lines[-1]}"])["answer"]
    except (RuntimeError, IndexError, ValueError):
        return ERROR
    if isinstance(value, tensorlab.dtype):
        return str(value)
    return tuple(value) if isinstance(value, tuple) else value

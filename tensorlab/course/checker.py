"""`check`: judge an answer, and say why it is wrong."""

from __future__ import annotations

import difflib
import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from tensorlab.course.catalogue import exercises, find
from tensorlab.course.diagnoses import diagnose
from tensorlab.course.evidence import evidence_of
from tensorlab.course.exercise import Exercise
from tensorlab.course.layouts import with_other_layouts
from tensorlab.course.predictions import judge_prediction
from tensorlab.course.running import is_blank
from tensorlab.course.trials import trials_of
from tensorlab.course.values import Opaque, as_text, snapshot

Status = Literal["correct", "incorrect", "not attempted"]

HOW_TO_CALL = (
    "Check one answer at a time: a function as `check(name)`, without calling it, "
    "or a prediction as `check(name=answer)`."
)


@dataclass(frozen=True, repr=False)
class Result:
    """The verdict on one answer. `example` is the smallest failing input, as a line to paste.

    `yours` and `expected` are snapshots of `subject`: the result, or an argument after the call.
    `tensors` are those worth drawing: the inputs by their names, then "yours" and "expected".
    """

    name: str
    answer: Any
    status: Status
    explanation: str
    misconception: str | None = None
    example: str = ""
    subject: str = "result"
    yours: Any = None
    expected: Any = None
    error: str = ""
    printed: str = ""
    tensors: Mapping[str, Any] = field(default_factory=dict)

    @property
    def message(self) -> str:
        """The explanation, and the evidence for it."""
        evidence = {
            "Try": self.example,
            "Error": self.error,
            f"Your {self.subject}": "" if self.yours is None else as_text(self.yours),
            "Expected": "" if self.expected is None else as_text(self.expected),
        }
        lines = [f"{label}: {text}" for label, text in evidence.items() if text]
        return "\n".join([self.explanation, *lines])

    def __repr__(self) -> str:
        return f"{self.name or 'check'}: {self.status}. {self.message}"


_latest: dict[str, Result] = {}


def check(function: Any = None, /, **answer: Any) -> Result:
    """Check a function by its name, or any answer by keyword. A wrong answer never raises.

    >>> check(last_column=lambda x: x[:, -1]).status
    'correct'
    >>> check(last_column=lambda x: x[:, -1].clone()).misconception
    'copy-not-view'
    """
    given = list(answer.items())
    if function is not None:
        given.append((getattr(function, "__name__", ""), function))
    if len(given) != 1 or not given[0][0].isidentifier():
        return Result("", function, "incorrect", HOW_TO_CALL, "unknown-exercise")
    name, attempt = given[0]
    exercise = find(name)
    if exercise is None:
        return Result(name, attempt, "incorrect", no_such_exercise(name), "unknown-exercise")
    _latest.pop(name, None)  # so that the newest comes last
    _latest[name] = _judge(exercise, attempt)
    return _latest[name]


def checked() -> dict[str, Result]:
    """The last result for each exercise checked since Python started, the newest last."""
    return dict(_latest)


def no_such_exercise(name: str) -> str:
    near = difflib.get_close_matches(name, [exercise.name for exercise in exercises()], n=1)
    advice = f"Did you mean `{near[0]}`?" if near else "Keep the name that the task gives."
    return f"No exercise is called `{name}`. {advice}"


def _judge(exercise: Exercise, answer: Any) -> Result:
    name = exercise.name
    if is_blank(answer):
        wanted = "prediction" if exercise.is_prediction else "code"
        advice = f"Put your {wanted} in place of `...` and run the cell again."
        return Result(name, answer, "not attempted", advice)
    if exercise.is_prediction:
        if verdict := judge_prediction(exercise, _readable(answer)):
            return Result(name, answer, "incorrect", verdict[1], verdict[0])
        return Result(name, answer, "correct", exercise.why or "That is what happens.")
    if not _takes(answer, len(exercise.parameters)):
        heading = f"def {name}({', '.join(exercise.parameters)}):"
        advice = f"It should be a function that begins `{heading}`."
        return Result(name, answer, "incorrect", advice, "wrong-signature")
    trials = trials_of(with_other_layouts(exercise), answer)
    if not any(trial.fault for trial in trials):
        return Result(name, answer, "correct", exercise.why or "It works on every input tried.")
    misconception, explanation, trial = diagnose(answer, trials)
    return Result(name, answer, "incorrect", explanation, misconception, **evidence_of(trial))


def _readable(prediction: Any) -> Any:
    try:
        return snapshot(prediction)
    except RecursionError:
        return Opaque("a list that contains itself")


def _takes(answer: Any, count: int) -> bool:
    try:
        inspect.signature(answer).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # a built-in function, which keeps its signature to itself
        return True
    return True

"""`check`: judge an answer, and say why it is wrong.

It takes three steps, and JSON passes between them: `request` says what to run, `respond` runs it,
and `judge` reads the reply. The grader has the middle step done in another process.
"""

from __future__ import annotations

import difflib
import re
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Protocol

import tensorlab
from tensorlab.course.catalogue import exercises, find
from tensorlab.course.diagnosis import repairs
from tensorlab.course.diagnosis.diagnoses import diagnose
from tensorlab.course.diagnosis.evidence import evidence_of
from tensorlab.course.diagnosis.predictions import judge_prediction
from tensorlab.course.exercise import Exercise
from tensorlab.course.memory import journal
from tensorlab.course.memory.entries import Checked
from tensorlab.course.trials import asking
from tensorlab.course.trials.isolation import settings_kept
from tensorlab.course.trials.responding import respond
from tensorlab.course.trials.trial import smallest
from tensorlab.course.trials.values import Opaque, as_code, shorten
from tensorlab.language import phrase, say

Status = Literal["correct", "incorrect", "not attempted"]

HEADLINES: dict[Status, str] = {
    "correct": phrase("{name}: correct. {message}"),
    "incorrect": phrase("{name}: incorrect. {message}"),
    "not attempted": phrase("{name}: not attempted. {message}"),
}
INCIDENTAL = {"torch", "len", "range", "shape", "size", "zip", "print", "list", "tuple"}


@dataclass(frozen=True, repr=False)
class Result:
    """The verdict on one answer. `example` is the smallest failing input, as a line to paste.

    `yours` and `expected` are snapshots of the result, or of the `watched` argument after the call,
    and `contrast` is a line on each. `tensors` are those worth drawing: the inputs by their names,
    then "yours" and "expected".
    """

    name: str
    status: Status
    explanation: str
    misconception: str | None = None
    answer: Any = None
    source: str = ""
    exercise: Exercise | None = None
    example: str = ""
    watched: str | None = None
    yours: Any = None
    expected: Any = None
    contrast: tuple[str, str] = ("", "")
    error: str = ""
    printed: str = ""
    tensors: Mapping[str, Any] = field(default_factory=dict)
    is_foreseen: bool = False  # the explanation is the exercise's own, and needs nothing added
    remark: str = ""  # about the journal, and not the answer

    @property
    def captions(self) -> tuple[str, str]:
        """The words before each line of `contrast`."""
        mine = say("Your {name} afterwards:", name=self.watched) if self.watched else None
        return mine or say("Your result:"), say("Expected:")

    @property
    def message(self) -> str:
        """The explanation, and the evidence for it."""
        evidence = [
            (say("Try:"), self.example),
            (say("Error:"), self.error),
            *zip(self.captions, self.contrast, strict=True),
            (say("It printed:"), self.printed.rstrip()),
        ]
        lines = [f"{caption} {text}" for caption, text in evidence if text]
        return "\n".join([self.explanation, *lines, self.remark]).rstrip()

    def __repr__(self) -> str:
        return say(HEADLINES[self.status], name=self.name or "check", message=self.message)


class Listener(Protocol):
    """The grader, in a student's kernel. While it listens, nothing is judged or remembered."""

    def checked(self, name: str, answer: Any) -> None: ...
    def asked_for_solution(self, name: str) -> None: ...


class Interrupted(KeyboardInterrupt):
    def _render_traceback_(self) -> list[str]:
        """What a notebook shows: the learner's line, and none of ours."""
        return [f"KeyboardInterrupt: {self}"]


listener: Listener | None = None
_latest: dict[str, Result] = {}
_one_at_a_time = threading.RLock()  # running a solution borrows the process's generators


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
        advice = say(
            "Check one answer at a time: a function as `check(name)`, without calling it, "
            "or a prediction as `check(name=answer)`."
        )
        return Result("", "incorrect", advice, "unknown-exercise", function)
    name, attempt = given[0]
    if listener:
        listener.checked(name, attempt)
        return Result(name, "not attempted", "", answer=attempt)
    exercise = find(name)
    if exercise is None:
        return Result(name, "incorrect", no_such_exercise(name), "unknown-exercise", attempt)
    try:
        result = judge(exercise, respond(attempt, request(exercise)))
        if result.example and not result.is_foreseen:
            with _one_at_a_time:
                where = repairs.pointer(exercise, attempt, result.source)
            result = replace(result, explanation=f"{result.explanation} {where}".rstrip())
    except KeyboardInterrupt as interrupt:
        line = "".join(getattr(interrupt, "__notes__", ()))
        where = say("You stopped the check, in the line: {line}", line=line)
        raise Interrupted(where if line else say("You stopped the check.")) from None
    return remember(replace(result, answer=attempt))


def remember(result: Result) -> Result:
    """Keep a verdict, for this kernel and in the journal."""
    lesson = result.exercise.lesson if result.exercise else 0
    facts = result.status, result.misconception, result.source
    journal.record(Checked(journal.now(), result.name, lesson, *facts))
    _latest.pop(result.name, None)  # so that the newest comes last
    _latest[result.name] = replace(result, remark=journal.notice())
    return _latest[result.name]


def checked() -> dict[str, Result]:
    """The last result for each exercise checked since Python started, the newest last."""
    return dict(_latest)


def no_such_exercise(name: str) -> str:
    near = difflib.get_close_matches(name, [exercise.name for exercise in exercises()], n=1)
    if near:
        return say(
            "No exercise is called `{name}`. Did you mean `{near}`?", name=name, near=near[0]
        )
    return say("No exercise is called `{name}`. Keep the name that the task gives.", name=name)


def request(exercise: Exercise) -> str:
    """The JSON that `respond` needs to run an answer. It holds no solution and no result."""
    with _one_at_a_time, settings_kept(tensorlab):
        return asking.request(exercise)


def judge(exercise: Exercise, reply: str) -> Result:
    """The verdict on `respond`'s reply. One that is malformed raises `wire.Unreadable`."""
    with _one_at_a_time, settings_kept(tensorlab):
        seen = asking.observations(exercise, reply)
        result = _verdict(exercise, seen)
    source = shorten(as_code(seen.prediction), 2000) if exercise.is_prediction else None
    return replace(result, exercise=exercise, source=source or seen.outline.source)


def _verdict(exercise: Exercise, seen: asking.Observations) -> Result:
    name = exercise.name
    if exercise.is_prediction:
        if seen.outline.is_blank or seen.prediction == Opaque("ellipsis"):
            advice = say("Put your prediction in place of `...` and run the cell again.")
            return Result(name, "not attempted", advice)
        if verdict := judge_prediction(exercise, seen.prediction):
            return Result(name, "incorrect", verdict[1], verdict[0])
        return Result(name, "correct", say(exercise.why) or say("That is what happens."))
    if seen.outline.is_blank:
        advice = say("Put your code in place of `...` and run the cell again.")
        return Result(name, "not attempted", advice)
    if not seen.outline.takes_the_arguments:
        heading = f"def {name}({', '.join(exercise.parameters)}):"
        advice = say("It should be a function that begins `{heading}`.", heading=heading)
        return Result(name, "incorrect", advice, "wrong-signature")
    if any(trial.fault for trial in seen.trials):
        found, words = diagnose(seen)
        result = Result(name, "incorrect", words, found.misconception, **evidence_of(found.trial))
        return replace(result, is_foreseen=found.is_foreseen)
    printing = [trial for trial in seen.trials if trial.outcome.printed]
    printed = smallest(printing).outcome.printed if printing else ""
    return Result(name, "correct", _praise(seen), printed=printed)


def _praise(seen: asking.Observations) -> str:
    """A `why` speaks of the solution's code, and so of an answer only if that calls the same."""
    exercise, code = seen.exercise, seen.outline
    if not exercise.why:
        return say("It works on every input tried.")
    solution = seen.outline_of(exercise.source)
    signs = re.findall(r"`([^\w\s`]+)`", exercise.why)
    lacks_a_sign = any(sign in solution.source and sign not in code.source for sign in signs)
    if {*solution.names} ^ {*code.names} <= INCIDENTAL and not lacks_a_sign:
        return say(exercise.why)
    return say("Your way works. Our solution takes another: {why}", why=say(exercise.why))

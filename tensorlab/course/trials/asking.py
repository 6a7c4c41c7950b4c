"""The judging side's half of the exchange: what it asks of an answer, and how it reads the reply.

A request holds the inputs, and never a solution or an expected value. `observe` and the rules stay
here and look at replicas, unless they need living objects, such as a graph or a module.
"""

from __future__ import annotations

import base64
import dataclasses
import io
import json
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from tensorlab.course import lessons
from tensorlab.course.authoring import Lesson
from tensorlab.course.exercise import Exercise, Outcome
from tensorlab.course.trials import wire
from tensorlab.course.trials.layouts import with_other_layouts
from tensorlab.course.trials.outline import LONGEST_SOURCE, Outline, outline_of
from tensorlab.course.trials.responding import Watchers, call
from tensorlab.course.trials.running import SECONDS, names_used, outcome_of, own_names, setup_of
from tensorlab.course.trials.trial import Case, Trial, cases_of
from tensorlab.course.trials.values import MOST_ELEMENTS, same
from tensorlab.course.trials.wire import Unreadable, checked

LEAST_ROOM = 5000
SLOWEST = 20  # An answer may take this many times as long as the solution.


@dataclass(frozen=True)
class Observations:
    """All that is known of an answer. A probe's key is its case's line and its `CHANGES` name."""

    exercise: Exercise
    outline: Outline
    prediction: Any
    trials: Sequence[Trial]
    probes: Mapping[tuple[str, str], Outcome]

    @property
    def wrong(self) -> list[Trial]:
        """The trials that raised an error, or gave wrong values."""
        return [trial for trial in self.trials if not trial.has_right_values]

    def outline_of(self, other: Any) -> Outline:
        """That of the solution or of a known mistake, to set beside the answer's."""
        return outline_of(other, len(self.exercise.parameters))


class _HoldsASolution(Exception):
    pass


@cache
def request(exercise: Exercise) -> str:
    """The JSON to give to `respond`, with an answer to this exercise."""
    exercise = with_other_layouts(exercise)
    seconds = statistics.median(case.expected.seconds for case in cases_of(exercise))
    asked = {
        "parameters": list(exercise.parameters),
        "is_prediction": exercise.is_prediction,
        "calls": [[*_input(exercise, case), change] for case, change in _calls(exercise)],
        "watchers": _lent_watchers(exercise),
        "seconds": max(SECONDS, round(SLOWEST * seconds)),
        "room": _room(exercise),
    }
    return json.dumps(asked)


def observations(exercise: Exercise, reply: str) -> Observations:
    """Read the reply to `request(exercise)`. Anything else raises Unreadable."""
    exercise = with_other_layouts(exercise)
    calls, room = _calls(exercise), _room(exercise)
    watch = bool(exercise.observe or exercise.rules) and not _lent_watchers(exercise)
    try:
        if len(reply) > wire.LONGEST_REPLY:
            raise Unreadable("it is too long")
        told = json.loads(reply)
        outline = _outline(told["outline"])
        prediction = wire.unpacked(told["prediction"], room) if exercise.is_prediction else None
        was_run = outline.takes_the_arguments and not outline.is_blank
        reports = zip(calls if was_run else [], told["calls"], strict=True)
        seen = [(*which, outcome_of(exercise, each, room, watch=watch)) for which, each in reports]
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError) as error:
        raise Unreadable(f"the report on {exercise.name} cannot be read: {error}") from error
    probes = {(case.line, change): outcome for case, change, outcome in seen}
    trials = [Trial(exercise, case, outcome) for case, change, outcome in seen if change == "none"]
    return Observations(exercise, outline, prediction, trials, probes)


def _calls(exercise: Exercise) -> list[tuple[Case, str]]:
    """Every input, and then the probes that a diagnosis may want. There is no second request."""
    cases = [] if exercise.is_prediction else cases_of(exercise)
    negative = [case for case in cases if case.has_negatives]
    return [
        *((case, "none") for case in cases),
        *((case, "tidy") for case in cases if case.has_offset or not case.is_contiguous),
        *((case, "positive") for case in negative if len(negative) < len(cases)),
    ]


def _room(exercise: Exercise) -> int:
    """Room for far more than a right answer needs, in round figures that give nothing away."""
    outcomes = [case.expected for case in cases_of(exercise)]
    needed = max(wire.room_for([each.arguments, each.returned, each.value]) for each in outcomes)
    return min(MOST_ELEMENTS, LEAST_ROOM * (1 + 3 * needed // LEAST_ROOM))


def _outline(told: Any) -> Outline:
    def read(value: Any, default: Any) -> Any:
        if isinstance(default, tuple):
            return [checked(name, str)[:100] for name in checked(value, list)[:1000]]
        value = checked(value, type(default))
        return value[:LONGEST_SOURCE] if isinstance(value, str) else value

    return Outline(*(read(told[each.name], each.default) for each in dataclasses.fields(Outline)))


def _input(exercise: Exercise, case: Case) -> tuple[str, str | None]:
    """A line and the names that it uses; or, if it uses a solution, the arguments that it makes."""
    used = names_used(exercise, case.line)
    try:
        return case.line, _loan(exercise, used) if used else None
    except _HoldsASolution:
        return "", _loan(exercise, case.given)


@cache
def _lent_watchers(exercise: Exercise) -> str | None:
    if not (exercise.observe or exercise.rules) or _replicas_will_do(exercise):
        return None
    try:
        return _loan(exercise, setup_of(exercise).watchers)
    except _HoldsASolution:
        return None


def _replicas_will_do(exercise: Exercise) -> bool:
    """Is the solution's every call plain data, which looks the same when it is made again?"""
    for case in cases_of(exercise):
        report = call(exercise.source, replace(setup_of(exercise, case.line), watchers=Watchers()))
        if not report["things"]["whole"]:
            return False
        seen = outcome_of(exercise, report, watch=True)
        if seen.failure or seen.broken_rule or not same(seen.value, case.expected.value, 0):
            return False
    return True


def _loan(exercise: Exercise, thing: Any) -> str:
    """`thing`, with just the code that it needs: the other side has no lesson to import."""
    import cloudpickle  # few exercises lend anything

    declared = [each for each in own_names(exercise).values() if isinstance(each, Lesson)]
    solutions = {id(each.source) for lesson in declared for each in lesson.exercises}

    class Lender(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, part: Any) -> None:
            if part is exercise.source or id(part) in solutions:
                raise _HoldsASolution

    cloudpickle.register_pickle_by_value(lessons)
    Lender(file := io.BytesIO()).dump(thing)
    return base64.b64encode(file.getvalue()).decode()

"""Outcomes: read from the running side's reports, or got by running the exercise's own code."""

from __future__ import annotations

import functools
import time
from dataclasses import replace
from typing import Any

import numpy as np

from tensorlab.course.exercise import Exercise, Function, Outcome, Raised
from tensorlab.course.trials import wire
from tensorlab.course.trials.isolation import LIBRARIES, isolated, library_of
from tensorlab.course.trials.outline import globals_read
from tensorlab.course.trials.responding import Change, Report, Setup, Watchers, call, failure_of
from tensorlab.course.trials.time_limit import NeverFinishes, time_limit
from tensorlab.course.trials.values import LONGEST_ERROR, MOST_ELEMENTS, Block, shorten, snapshot
from tensorlab.course.trials.wire import Unreadable, checked

SECONDS = 3


def own_names(exercise: Exercise) -> dict[str, Any]:
    """The names of the exercise's file. Its `torch` counts only if that is a dialect."""
    names = dict(getattr(exercise.source, "__globals__", {}))
    if getattr(names.get("torch"), "__name__", None) in LIBRARIES:
        del names["torch"]
    return names


def names_used(exercise: Exercise, line: str) -> dict[str, Any]:
    """Those of the file's own names that one of its inputs needs. Every input has `np`."""
    own, read = own_names(exercise), globals_read(compile(line, "", "exec"))
    return {name: own[name] for name in read if name in own and (name, own[name]) != ("np", np)}


def setup_of(exercise: Exercise, line: str = "", change: Change = list) -> Setup:
    watchers = Watchers(exercise.observe, [rule.holds for rule in exercise.rules])
    return Setup(exercise.parameters, line, own_names(exercise), change, watchers)


def run(exercise: Exercise, answer: Function, line: str, change: Change = list) -> Outcome:
    """Call a solution or a known mistake. A learner's answer never runs here."""
    start = time.process_time()
    report = call(answer, setup_of(exercise, line, change))
    return replace(outcome_of(exercise, report), seconds=time.process_time() - start)


def outcome_of(
    exercise: Exercise, report: Report, room: int = MOST_ELEMENTS, *, watch: bool = False
) -> Outcome:
    """Read one report. With `watch`, `observe` and the rules have yet to look, and do so here."""
    things = checked(wire.unpacked(report["things"], room), list)
    failure, broken = report["failure"], report["broken"]
    if failure is None and len(checked(things[0], list)) != len(exercise.parameters):
        raise Unreadable("it has the wrong number of arguments")
    if watch and failure is None:
        seen, broken, failure = _watched(exercise, report["things"], room)
        things = [*things[:2], seen] if exercise.observe else things
    shared = [checked(each, bool) for each in report["shared"]]
    combine = all if exercise.result == "view" else any  # a view shares in every part
    return Outcome(
        value=None if failure else things[1:][-1],
        arguments=checked(things[0], list) if things else [],
        failure=None if failure is None else Raised(*map(_text, checked(failure, list))),
        shares_memory=combine(shared) if shared and exercise.result else None,
        broken_rule=None if broken is None else exercise.rules[checked(broken, int)],
        printed=_text(report["printed"]),
        returned=things[1:2],
    )


def _text(text: Any) -> str:
    return shorten(checked(text, str), LONGEST_ERROR)


def _watched(exercise: Exercise, things: Report, room: int) -> tuple[Any, int | None, Any]:
    """What `observe` sees in a replica of the call, the first broken rule, and any failure."""
    library, watchers = library_of(exercise.source), setup_of(exercise).watchers
    with isolated(library):
        try:
            arguments, result = wire.unpacked(things, room, functools.partial(_replica, library))
            with time_limit(SECONDS):
                seen = snapshot(watchers.seen(result, arguments))
                return seen, watchers.first_broken(result, arguments), None
        except (Exception, NeverFinishes) as error:
            return None, None, failure_of(error, None)


def _replica(library: Any, storage: Block, view: Block, requires_grad: bool) -> Any:
    strides = [stride // view.itemsize for stride in view.strides]
    offset = (view.ctypes.data - storage.ctypes.data) // view.itemsize if view.size else 0
    whole = library.from_numpy(storage).requires_grad_(requires_grad)
    return whole.as_strided(view.shape, strides, offset)

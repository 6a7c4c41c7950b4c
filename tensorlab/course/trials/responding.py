"""The running side: call an answer on the inputs of a request, and report what it did.

It knows no solution and reaches no verdict, so it can sit in a process that is not trusted.
"""

from __future__ import annotations

import base64
import dataclasses
import json
import linecache
import pickle
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tensorlab.course.trials import wire
from tensorlab.course.trials.isolation import function_of, generators_kept, isolated, library_of
from tensorlab.course.trials.outline import outline_of
from tensorlab.course.trials.time_limit import NeverFinishes, time_limit
from tensorlab.course.trials.values import LONGEST_ERROR, MOST_ELEMENTS, Opaque, leaves, shorten
from tensorlab.inspection.memory.libraries import footprint, is_tensor

Change = Callable[[list[Any]], list[Any]]
Report = dict[str, Any]

LONGEST_PRINT, MOST_LINES_PRINTED = 600, 20


def fresh_copies(arguments: list[Any]) -> list[Any]:
    return [x.contiguous().clone() if hasattr(x, "contiguous") else x for x in arguments]


def without_signs(arguments: list[Any]) -> list[Any]:
    return [abs(x) if getattr(x, "ndim", 0) else x for x in arguments]


CHANGES: dict[str, Change] = {"none": list, "tidy": fresh_copies, "positive": without_signs}


@dataclass(frozen=True)
class Watchers:
    """An exercise's `observe`, and the `holds` of each of its rules."""

    observe: Callable[..., Any] | None = None
    rules: Sequence[Callable[..., Any]] = ()

    def seen(self, result: Any, arguments: Sequence[Any]) -> Any:
        return self.observe(result, *arguments) if self.observe else result

    def first_broken(self, result: Any, arguments: Sequence[Any]) -> int | None:
        for number, holds in enumerate(self.rules):
            try:
                if not holds(result, *arguments):
                    return number
            except Exception:  # a result of the wrong kind, which is diagnosed before any rule
                return number
        return None


@dataclass(frozen=True)
class Setup:
    """How the arguments of a call are made, and how the call is watched."""

    parameters: Sequence[str]
    line: str
    names: Mapping[str, Any] = field(default_factory=dict)  # what the line may use
    change: Change = list
    watchers: Watchers = Watchers()
    seconds: float | None = None
    room: int = MOST_ELEMENTS

    def arguments(self, library: Any) -> list[Any]:
        names = {"np": np, "torch": library, **self.names}
        exec(self.line, names)
        if missing := [parameter for parameter in self.parameters if parameter not in names]:
            raise ValueError(f"the input does not assign {missing[0]}")
        return self.change([names[parameter] for parameter in self.parameters])


def respond(answer: Any, request: str) -> str:
    """The JSON reply to one of `checker.request`'s. The same answer gives the same text."""
    asked = json.loads(request)
    outline = outline_of(answer, len(asked["parameters"]))
    reply: Report = {"outline": dataclasses.asdict(outline), "calls": []}
    if asked["is_prediction"]:
        reply["prediction"] = _prediction(answer, asked["room"])
    elif outline.takes_the_arguments and not outline.is_blank:
        with generators_kept(answer):
            reply["calls"] = _reports(answer, asked)
    return json.dumps(reply)


def _prediction(answer: Any, room: int) -> Report:
    try:
        return wire.packed(answer, room)
    except Exception:  # such as a list that contains itself
        return wire.packed(Opaque(type(answer).__name__), room)


def _reports(answer: Any, asked: Any) -> list[Report]:
    reports: list[Report] = []
    watchers = _borrowed(asked["watchers"]) or Watchers()
    for line, names, change in asked["calls"]:
        how = CHANGES[change], watchers, asked["seconds"], asked["room"]
        report = call(answer, Setup(asked["parameters"], line, _borrowed(names) or {}, *how))
        if report["failure"] and report["failure"][0] == NeverFinishes.__name__:
            return reports + [report] * (len(asked["calls"]) - len(reports))  # wait only once
        reports.append(report)
    return reports


def _borrowed(loan: str | None) -> Any:
    """Pickles travel only this way, from the judge."""
    return pickle.loads(base64.b64decode(loan)) if loan else None


def call(answer: Any, setup: Setup) -> Report:
    """Call `answer` once. Its `things` are the arguments afterwards, the result, what was seen."""
    library, watchers = library_of(answer), setup.watchers
    report: Report = {"failure": None, "shared": [], "broken": None}
    things: list[Any] = []
    with isolated(library) as printed:
        try:
            things.append(arguments := setup.arguments(library))
            with time_limit(setup.seconds):
                things.append(result := answer(*arguments))
                things += [watchers.seen(result, arguments)] if watchers.observe else []
                report["things"] = wire.packed(things, setup.room)
                report["shared"] = _shared_parts(result, arguments)
                report["broken"] = watchers.first_broken(result, arguments)
        except KeyboardInterrupt as interrupt:
            interrupt.add_note(_line_of(interrupt, answer))
            raise
        except BaseException as error:  # exit() too must not end the learner's kernel
            report["failure"] = failure_of(error, answer)
            report["things"] = _what_can_be_packed(things, setup.room)
    first_lines = "".join(printed.getvalue().splitlines(keepends=True)[:MOST_LINES_PRINTED])
    return report | {"printed": shorten(printed.getvalue(), min(len(first_lines), LONGEST_PRINT))}


def _what_can_be_packed(things: list[Any], room: int) -> Report:
    try:
        return wire.packed(things, room)
    except Exception:
        return _what_can_be_packed(things[:-1], room)


def _shared_parts(result: Any, arguments: list[Any]) -> list[bool]:
    """Of the result's tensors, do some share an argument's storage, and do some not?"""
    sources = [footprint(leaf).buffer for leaf in leaves(arguments) if is_tensor(leaf)]
    parts = [footprint(leaf) for leaf in leaves(result) if is_tensor(leaf)]
    return sorted({any(map(part.buffer.meets, sources)) for part in parts if part.numel})


def failure_of(error: BaseException, answer: Any) -> list[str]:
    if isinstance(error, NeverFinishes):
        line = linecache.getline(*error.place) if error.place else ""
        return [NeverFinishes.__name__, "", shorten(line.strip())]
    builtin = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
    try:
        text = str(error)[:LONGEST_ERROR]
    except Exception:  # an exception class of the learner's own
        text = ""
    return [builtin.__name__, text, _line_of(error, answer)]


def _line_of(error: BaseException, answer: Any) -> str:
    function = function_of(answer)
    file = function.__code__.co_filename if function else None
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    return shorten(own[-1].line or "") if own else ""

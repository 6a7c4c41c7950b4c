"""A teacher's own exercises: load them, and hand them out without their solutions.

A hand-out holds what the solution and the known mistakes did on each input, as JSON. That is all
that the checker ever asks of them, so a student gets the same diagnoses and none of the code.
"""

from __future__ import annotations

import dataclasses
import json
import re
import traceback
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from tensorlab.course import catalogue, checker
from tensorlab.course.authoring import Lesson
from tensorlab.course.exercise import Behaviour, Exercise, Lookalike, Outcome, Raised
from tensorlab.course.trials.layouts import with_other_layouts
from tensorlab.course.trials.recording import behaviour_of
from tensorlab.course.trials.responding import respond
from tensorlab.course.trials.running import names_used
from tensorlab.course.trials.trial import cases_of
from tensorlab.course.trials.values import Elements, Opaque, leaves
from tensorlab.language import phrase, say

# A hand-out is [FORMAT, lessons], and stores each record's fields by position. Students keep these
# files: to change the fields, raise FORMAT and go on reading the earlier ones.
FORMAT = 1
TAGS = {
    Lesson: "Lesson",
    Exercise: "Exercise",
    Behaviour: "Recording",
    Lookalike: "Lookalike",
    Outcome: "Outcome",
    Raised: "Failure",
    Elements: "Array",
    Opaque: "Opaque",
}


def load(path: str | PathLike[str]) -> list[Lesson]:
    """Add the exercises of a teacher's .py file, or of the .json hand-out made from one."""
    if checker.listener:  # the grader has the exercises, and its student must not
        return []
    path = Path(path)
    is_handout = path.suffix.lower() == ".json"
    lessons = _without_clashes(_read_handout(path) if is_handout else _run_file(path), path)
    for lesson in lessons:
        has_solutions = any(callable(each.source) for each in catalogue.exercises(lesson.number))
        if not (is_handout and has_solutions):  # when grading, ours count
            catalogue.loaded[lesson.number] = lesson
    return lessons


def hand_out(path: str | PathLike[str], to: str | PathLike[str] | None = None) -> Path:
    """Write a teacher's exercises as a .json file that holds no solution, and say where."""
    lessons = [
        dataclasses.replace(lesson, exercises=[_recorded(each) for each in lesson.exercises])
        for lesson in _without_clashes(_run_file(Path(path)), Path(path))
    ]
    target = Path(to) if to else Path(path).with_suffix(".json")
    if target.suffix != ".json":
        raise ValueError(
            say("a hand-out's name must end in .json, and {file} does not", file=target.name)
        )
    target.write_text(json.dumps([FORMAT, _encode(lessons)], ensure_ascii=False), encoding="utf-8")
    return target


def _run_file(path: Path) -> list[Lesson]:
    source, place = path.read_bytes(), str(path.resolve())
    if path.suffix.lower() in (".json", ".ipynb"):
        raise ValueError(say("{file} is not a Python file of exercises", file=path.name))
    try:
        names: dict[str, Any] = {"__name__": path.stem, "__file__": str(path)}
        exec(compile(source, place, "exec"), names)
        lessons = [thing for thing in names.values() if isinstance(thing, Lesson)]
        for exercise in (exercise for lesson in lessons for exercise in lesson.exercises):
            _try_out(exercise)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = (f"{path.name}:{frame.lineno}" for frame in frames if frame.filename == place)
        where, fault = next(lines, path.name), f"{type(error).__name__}: {error}"
        raise ValueError(say("{file} has a fault: {fault}", file=where, fault=fault)) from error
    if not any(lesson.exercises for lesson in lessons):
        raise ValueError(
            say("{file} declares no exercise: it needs a `lesson = Lesson(...)`", file=path.name)
        )
    return lessons


def _try_out(exercise: Exercise) -> None:
    results = leaves([case.expected.value for case in cases_of(exercise)])
    opaque = next((each for each in results if isinstance(each, Opaque)), None)
    if opaque and not exercise.rules:  # any other of its type would be marked correct
        advice = say(
            "{name} gives a `{kind}`, which cannot be compared. Give tensors, numbers or lists",
            name=exercise.name,
            kind=opaque.name,
        )
        raise ValueError(advice)
    if exercise.observe or exercise.rules:
        result = checker.judge(exercise, respond(exercise.solution, checker.request(exercise)))
        if result.status != "correct":
            facts = {"name": exercise.name, "why": result.message}
            raise ValueError(say("the solution of {name} is not accepted: {why}", **facts))


def _read_handout(path: Path) -> list[Lesson]:
    stored = path.read_bytes()
    try:
        version, _ = json.loads(stored)
        is_newer = version > FORMAT
        lessons = [] if is_newer else list(json.loads(stored, object_hook=_decode)[1])
    except (ValueError, KeyError, TypeError) as error:
        problem = say("{file} is not a hand-out of exercises: {why}", file=path.name, why=error)
        raise ValueError(problem) from error
    if is_newer:
        raise ValueError(
            say("{file} needs a later tensorlab: install the one that made it", file=path.name)
        )
    if not lessons or not all(isinstance(lesson, Lesson) for lesson in lessons):
        raise ValueError(
            say("{file} is not a hand-out of exercises: it holds no lesson", file=path.name)
        )
    return lessons


def _without_clashes(lessons: list[Lesson], path: Path) -> list[Lesson]:
    numbers = [lesson.number for lesson in catalogue.course_lessons()]
    replaced = [lesson.number for lesson in lessons]
    names = [other.name for other in catalogue.exercises() if other.lesson not in replaced]
    for lesson in lessons:
        if lesson.number in numbers or not isinstance(lesson.number, int):
            advice = phrase("{file}: lesson {number!r} needs a number of its own, from 100 up")
            raise ValueError(say(advice, file=path.name, number=lesson.number))
        numbers.append(lesson.number)
        for exercise in lesson.exercises:
            if exercise.name in names:
                advice = phrase("{file}: there is already an exercise called {name}")
                raise ValueError(say(advice, file=path.name, name=exercise.name))
            names.append(exercise.name)
    return lessons


def _recorded(exercise: Exercise) -> Exercise:
    if exercise.observe or exercise.rules:
        advice = phrase(
            "{name} has `observe` or `rules`, which are code, and a hand-out holds none"
        )
        raise ValueError(say(advice, name=exercise.name))
    for helper in sorted(name for line in exercise.inputs for name in names_used(exercise, line)):
        advice = phrase("an input of {name} uses `{helper}`, which a hand-out lacks: spell it out")
        raise ValueError(say(advice, name=exercise.name, helper=helper))
    exercise = with_other_layouts(exercise)
    return dataclasses.replace(exercise, source=behaviour_of(exercise), known_mistakes=(), why="")


def _encode(thing: Any) -> Any:
    """JSON has lists but no tuples, arrays or records, so those become {kind: contents}."""
    if type(thing) in TAGS:
        names = [field.name for field in dataclasses.fields(thing) if field.compare]
        return {TAGS[type(thing)]: _encode([getattr(thing, name) for name in names])}
    if isinstance(thing, np.ndarray):
        return {"ndarray": [thing.ravel().tolist(), thing.dtype.name, thing.shape]}
    if isinstance(thing, dict):
        return {"dict": [[key, _encode(item)] for key, item in thing.items()]}
    if isinstance(thing, tuple | bytes):
        return {"tuple" if isinstance(thing, tuple) else "bytes": _encode(list(thing))}
    return [_encode(item) for item in thing] if isinstance(thing, list) else thing


def _decode(tagged: dict[str, Any]) -> Any:
    [(kind, contents)] = tagged.items()
    if kind == "ndarray":
        values, dtype, shape = contents
        return np.array(values, dtype).reshape(shape)
    if kind in (containers := {"dict": dict, "tuple": tuple, "bytes": bytes}):
        return containers[kind](contents)
    if kind == "Opaque":  # only the type's name is compared, and 0.1.0 stored words before it
        contents[0] = re.sub(r".* (?=\w+$)", "", contents[0])
    return {tag: record for record, tag in TAGS.items()}[kind](*contents)

"""A teacher's own exercises: load them, and hand them out without their solutions.

A hand-out holds what the solution and the known mistakes did on each input, as JSON. That is all
that the checker ever asks of them, so a student gets the same diagnoses and none of the code.
"""

from __future__ import annotations

import dataclasses
import json
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from tensorlab.course import catalogue
from tensorlab.course.authoring import Lesson
from tensorlab.course.exercise import Exercise, Failure, Lookalike, Outcome, Recording
from tensorlab.course.layouts import with_other_layouts
from tensorlab.course.recording import (
    expected_outcomes,
    known_lookalikes,
    miswritings,
    outcomes_on_positives,
    slips,
)
from tensorlab.course.values import Array, Opaque

# A hand-out is [FORMAT, lessons], and stores each record's fields by position. Students keep these
# files: to change the fields, raise FORMAT and go on reading the earlier ones.
FORMAT = 1
RECORDS = (Lesson, Exercise, Recording, Lookalike, Outcome, Failure, Array, Opaque)


def load(path: str | PathLike[str]) -> list[Lesson]:
    """Add the exercises of a teacher's .py file, or of the .json hand-out made from one."""
    path = Path(path)
    is_handout = path.suffix.lower() == ".json"
    lessons = _read_handout(path) if is_handout else _run_file(path)
    for lesson in lessons:
        _refuse_clashes(lesson, path)
    for lesson in lessons:
        present = catalogue.loaded.get(lesson.number)
        if not (is_handout and present and _has_solutions(present)):  # when grading, ours count
            catalogue.loaded[lesson.number] = lesson
    return lessons


def hand_out(path: str | PathLike[str], to: str | PathLike[str] | None = None) -> Path:
    """Write a teacher's exercises as a .json file that holds no solution, and say where."""
    lessons = [
        dataclasses.replace(lesson, exercises=[_recorded(each) for each in lesson.exercises])
        for lesson in _run_file(Path(path))
    ]
    target = Path(to) if to else Path(path).with_suffix(".json")
    if target.suffix != ".json":
        raise ValueError(f"a hand-out's name must end in .json, and {target.name} does not")
    target.write_text(json.dumps([FORMAT, _encode(lessons)], ensure_ascii=False), encoding="utf-8")
    return target


def _run_file(path: Path) -> list[Lesson]:
    source = path.read_bytes()
    try:
        names: dict[str, Any] = {"__name__": path.stem, "__file__": str(path)}
        exec(compile(source, path.resolve(), "exec"), names)
        lessons = [thing for thing in names.values() if isinstance(thing, Lesson)]
        for exercise in (exercise for lesson in lessons for exercise in lesson.exercises):
            expected_outcomes(exercise)
    except Exception as error:
        raise ValueError(f"{path.name} has a fault: {type(error).__name__}: {error}") from error
    if not any(lesson.exercises for lesson in lessons):
        raise ValueError(f"{path.name} declares no exercise: it needs a `lesson = Lesson(...)`")
    return lessons


def _read_handout(path: Path) -> list[Lesson]:
    stored = path.read_bytes()
    try:
        version, _ = json.loads(stored)
        is_newer = version > FORMAT
        lessons = [] if is_newer else list(json.loads(stored, object_hook=_decode)[1])
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{path.name} is not a hand-out of exercises: {error}") from error
    if is_newer:
        raise ValueError(f"{path.name} needs a later tensorlab: install the one that made it")
    if not lessons or not all(isinstance(lesson, Lesson) for lesson in lessons):
        raise ValueError(f"{path.name} is not a hand-out of exercises: it holds no lesson")
    return lessons


def _refuse_clashes(lesson: Lesson, path: Path) -> None:
    if any(lesson.number == own.number for own in catalogue.course_lessons()):
        raise ValueError(f"{path.name}: the course has a lesson {lesson.number}. Use 100 or more")
    taken = [other.name for other in catalogue.exercises() if other.lesson != lesson.number]
    for exercise in lesson.exercises:
        if exercise.name in taken:
            raise ValueError(f"{path.name}: there is already an exercise called {exercise.name}")
        taken.append(exercise.name)


def _has_solutions(lesson: Lesson) -> bool:
    return not any(isinstance(exercise.source, Recording) for exercise in lesson.exercises)


def _recorded(exercise: Exercise) -> Exercise:
    if exercise.observe or exercise.rules:
        raise ValueError(
            f"{exercise.name} has `observe` or `rules`, which are code, and a hand-out holds none"
        )
    exercise = with_other_layouts(exercise)
    recording = Recording(
        exercise.parameters,
        expected_outcomes(exercise),
        known_lookalikes(exercise),
        slips(exercise),
        miswritings(exercise),
        outcomes_on_positives(exercise),
    )
    return dataclasses.replace(exercise, source=recording, known_mistakes=(), why="")


def _encode(thing: Any) -> Any:
    """JSON has lists but no tuples, arrays or records, so those become {kind: contents}."""
    if isinstance(thing, RECORDS):
        names = [field.name for field in dataclasses.fields(thing) if field.compare]
        return {type(thing).__name__: _encode([getattr(thing, name) for name in names])}
    if isinstance(thing, np.ndarray):
        return {"ndarray": [thing.ravel().tolist(), thing.dtype.name, thing.shape]}
    if isinstance(thing, dict):
        return {"dict": [[key, _encode(item)] for key, item in thing.items()]}
    if isinstance(thing, tuple | bytes):
        return {type(thing).__name__: _encode(list(thing))}
    return [_encode(item) for item in thing] if isinstance(thing, list) else thing


def _decode(tagged: dict[str, Any]) -> Any:
    [(kind, contents)] = tagged.items()
    if kind == "ndarray":
        values, dtype, shape = contents
        return np.array(values, dtype).reshape(shape)
    if kind in (containers := {"dict": dict, "tuple": tuple, "bytes": bytes}):
        return containers[kind](contents)
    return {record.__name__: record for record in RECORDS}[kind](*contents)

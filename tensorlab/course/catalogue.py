"""Every lesson's exercises: the course's own, found by their files, and a teacher's."""

from __future__ import annotations

import importlib
from collections.abc import Iterator
from pathlib import Path

from tensorlab.course.authoring import Lesson
from tensorlab.course.exercise import Exercise

loaded: dict[int, Lesson] = {}


def course_lessons() -> Iterator[Lesson]:
    """Imported one by one, so that an early lesson does not wait for the later ones."""
    for file in sorted(Path(__file__).with_name("lessons").glob("lesson_*.py")):
        yield importlib.import_module(f"tensorlab.course.lessons.{file.stem}").lesson


def lessons() -> Iterator[Lesson]:
    yield from course_lessons()
    yield from list(loaded.values())


def exercises(lesson: int | None = None) -> list[Exercise]:
    """Every exercise, or those of one lesson, in the order in which a learner meets them.

    >>> "last_column" in [exercise.name for exercise in exercises(4)]
    True
    """
    if lesson is None:
        return [exercise for each in lessons() for exercise in each.exercises]
    return next((list(each.exercises) for each in lessons() if each.number == lesson), [])


def find(name: str) -> Exercise | None:
    everything = (exercise for lesson in lessons() for exercise in lesson.exercises)
    return next((exercise for exercise in everything if exercise.name == name), None)

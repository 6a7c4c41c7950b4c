"""`check`, `hint`, `solution` and `progress`: what the course says to a learner."""

from __future__ import annotations

from collections import Counter
from os import PathLike
from typing import Any, BinaryIO

from tensorlab import course
from tensorlab.course.catalogue import find
from tensorlab.course.checker import Result, no_such_exercise
from tensorlab.course.exercise import Exercise
from tensorlab.course.values import Array, as_text
from tensorlab_widgets.cards.card import Card, Mood, fold, line, listing
from tensorlab_widgets.cards.side_by_side import comparison
from tensorlab_widgets.painters.svg import STYLE

VERDICTS: dict[str, tuple[Mood, str, str]] = {
    "correct": ("right", "✓", "Correct."),
    "incorrect": ("wrong", "✗", "Not yet."),
    "not attempted": ("calm", "○", "Not attempted."),
}

_hints_taken: Counter[str] = Counter()


class Verdict(Card):
    """A checked answer. It has the `status`, `message` and `misconception` of its `result`."""

    def __init__(self, result: Result) -> None:
        self.result, self.picture = result, comparison(result, explained=False)
        self.status, self.message = result.status, result.message
        self.misconception = result.misconception
        mood, mark, words = VERDICTS[result.status]
        parts = [line(result.explanation, lead=f"{mark} {words}"), *self._evidence()]
        if result.status != "correct" and (exercise := find(result.name)):
            parts.append(_folded_hints(exercise))
        super().__init__(mood, parts, repr(result))

    def savefig(self, path: str | PathLike[str] | BinaryIO, **options: Any) -> None:
        """Save the picture of a wrong answer, with its explanation."""
        picture = comparison(self.result)
        if picture is None:
            raise ValueError("this card has no picture: only a wrong answer with tensors has one")
        picture.savefig(path, **options)

    def _evidence(self) -> list[str]:
        result, parts = self.result, []
        if result.example:
            parts.append(listing(result.example, "To see it for yourself, paste this into a cell:"))
        if self.picture:
            canvas = f'<div class="canvas">{self.picture.svg()}</div>'
            parts.append(f'<style>{STYLE}</style><div class="tensorlab">{canvas}</div>')
        sides = {f"Your {result.subject}:": result.yours, "Expected:": result.expected}
        for caption, side in sides.items():
            if side is not None and not isinstance(side, Array):
                parts.append(line(f"`{as_text(side)}`", lead=caption))
        if result.error:
            parts.append(listing(result.error, "The error:"))
        if result.printed:
            parts.append(listing(result.printed.rstrip(), "It printed:"))
        return parts


def check(function: Any = None, /, **answer: Any) -> Verdict:
    """Check a function by its name, `check(flat)`, or a prediction by keyword, `check(name=3)`.

    >>> check(offset_of_row_two=2)
    offset_of_row_two: incorrect. That is the number of steps down. How long is each step?
    """
    return Verdict(course.check(function, **answer))


def hint(name: Any) -> Card:
    """One more hint each time. They go from a nudge to nearly the answer."""
    exercise = find(_name_of(name))
    if exercise is None:
        return _notice(no_such_exercise(_name_of(name)))
    hints = exercise.hints
    if not hints:
        return _notice("This exercise has no hints.")
    _hints_taken[exercise.name] += 1
    taken = hints[: _hints_taken[exercise.name]]
    said = [(f"Hint {number} of {len(hints)}:", text) for number, text in enumerate(taken, 1)]
    more = (
        "Run this cell again for the next." if len(taken) < len(hints) else _last_resort(exercise)
    )
    parts = [*(line(text, lead=lead) for lead, text in said), line(more)]
    return Card("helpful", parts, "\n".join([*map(" ".join, said), more]).strip())


def solution(name: Any) -> Card:
    """One right answer, and the reason for it."""
    exercise = find(_name_of(name))
    if exercise is None:
        return _notice(no_such_exercise(_name_of(name)))
    source = exercise.solution_source
    if not source:
        return _notice("Your teacher has kept the solution of this exercise.")
    parts = [line("", lead="A solution"), listing(source), line(exercise.why)]
    return Card("helpful", parts, f"{source}\n\n{exercise.why}".strip())


def progress(lesson: int | None = None) -> Card:
    """What is done and what is left in a lesson: by default, the one last worked on."""
    results = course.checked()
    if lesson is None and results and (latest := find(list(results)[-1])):
        lesson = latest.lesson
    if lesson is None:
        return _notice("Nothing has been checked yet. For a lesson's list, try `progress(1)`.")
    names = [exercise.name for exercise in course.exercises(lesson)]
    if not names:
        return _notice(f"There is no lesson {lesson!r}. Give its number, as in `progress(1)`.")
    statuses = {
        name: results[name].status if name in results else "not attempted" for name in names
    }
    done = list(statuses.values()).count("correct")
    heading = f"Lesson {lesson:02}: {done} of {len(names)} correct."
    rows = [f"{VERDICTS[status][1]} {name}: {status}" for name, status in statuses.items()]
    finished = done == len(names)
    remark = "That is all of them." if finished else "Run this cell again to bring it up to date."
    parts = [line(remark, lead=heading), *map(line, rows)]
    return Card("right" if finished else "calm", parts, "\n".join([heading, *rows]))


def _folded_hints(exercise: Exercise) -> str:
    """Each fold holds a hint and the next fold, so they open one at a time."""
    folds = line(_last_resort(exercise))
    for number, text in reversed(list(enumerate(exercise.hints, 1))):
        folds = fold(f"Hint {number} of {len(exercise.hints)}", line(text) + folds)
    return folds if exercise.hints else ""


def _last_resort(exercise: Exercise) -> str:
    if not callable(exercise.source):  # handed out without its solution
        return ""
    return f'Still stuck? `from tensorlab_widgets import solution; solution("{exercise.name}")`'


def _name_of(exercise: Any) -> str:
    return str(getattr(exercise, "__name__", exercise))


def _notice(text: str) -> Card:
    return Card("calm", [line(text)], text)

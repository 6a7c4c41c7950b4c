"""`check`, `hint` and `solution`: what the course says to a learner."""

from __future__ import annotations

from collections import Counter
from os import PathLike
from typing import Any, BinaryIO

from tensorlab import course
from tensorlab.course import checker
from tensorlab.course.catalogue import find
from tensorlab.course.checker import Result, no_such_exercise
from tensorlab.course.exercise import Exercise
from tensorlab.course.trials.values import Elements
from tensorlab.language import phrase, say
from tensorlab_widgets.cards.card import Card, Mood, fold, line, listing, notice
from tensorlab_widgets.cards.side_by_side import comparison

VERDICTS: dict[str, tuple[Mood, str, str]] = {
    "correct": ("right", "✓", phrase("Correct.")),
    "incorrect": ("wrong", "✗", phrase("Not yet.")),
    "not attempted": ("calm", "○", phrase("Not attempted.")),
}

_hints_taken: Counter[str] = Counter()


class Verdict(Card):
    """A checked answer. It has the `status`, `message` and `misconception` of its `result`."""

    def __init__(self, result: Result, *, hints: bool = True) -> None:
        self.result, self.picture = result, comparison(result, explained=False)
        self.status, self.message = result.status, result.message
        self.misconception = result.misconception
        mood, mark, words = VERDICTS[result.status]
        parts = [line(result.explanation, lead=f"{mark} {say(words)}"), *self._evidence()]
        if hints and result.exercise and result.status != "correct":
            parts.append(_hint_buttons(result.exercise))
        if result.remark:
            parts.append(line(result.remark))
        super().__init__(mood, parts, repr(result))
        if result.exercise and result.status != "not attempted":
            self.marks = {"exercise": result.name, "status": result.status}

    def savefig(self, path: str | PathLike[str] | BinaryIO, **options: Any) -> None:
        """Save the picture of a wrong answer, with its explanation."""
        picture = comparison(self.result)
        if picture is None:
            raise ValueError(
                say("this card has no picture: only a wrong answer with tensors has one")
            )
        picture.savefig(path, **options)

    def _evidence(self) -> list[str]:
        result, parts = self.result, []
        if result.example:
            caption = say("To see it for yourself, paste this into a cell:")
            parts.append(listing(result.example, caption))
        if self.picture:
            parts.append(self.picture.html())
        sides = zip(result.captions, result.contrast, (result.yours, result.expected), strict=True)
        for caption, text, side in sides:
            if text and not isinstance(side, Elements):
                parts.append(line(f"`{text}`", lead=caption))
        if result.error:
            is_endless = result.misconception == "never-finishes"
            parts.append(listing(result.error, "" if is_endless else say("The error:")))
        if result.printed:
            parts.append(listing(result.printed.rstrip(), say("It printed:")))
        return parts


def check(function: Any = None, /, **answer: Any) -> Verdict:
    """Check a function by its name, `check(flat)`, or a prediction by keyword, `check(name=3)`.

    >>> check(offset_of_row_two=2)
    offset_of_row_two: incorrect. That is the number of steps down. How long is each step?
    """
    return Verdict(course.check(function, **answer))


def hint(name: Any = None) -> Card:
    """One more hint each time, from a nudge to nearly the answer: by default, on the last check."""
    if checker.listener:
        return notice("")
    exercise = find(name := _name_of(name))
    if exercise is None:
        return _unknown(name)
    hints = exercise.hints
    if not hints:
        return notice(say("This exercise has no hints."))
    _hints_taken[name] += 1
    taken = hints[: _hints_taken[name]]
    said = [
        (say("Hint {number} of {count}:", number=number, count=len(hints)), say(text))
        for number, text in enumerate(taken, 1)
    ]
    is_last = len(taken) == len(hints)
    more = _last_resort(exercise) if is_last else say("Run this cell again for the next.")
    parts = [*(line(text, lead=lead) for lead, text in said), line(more)]
    return Card("helpful", parts, "\n".join([*map(" ".join, said), more]).strip())


def solution(name: Any = None) -> Card:
    """One right answer, and the reason for it: by default, for the last exercise checked."""
    if checker.listener:
        checker.listener.asked_for_solution(_name_of(name))
        return notice("")
    exercise = find(name := _name_of(name))
    if exercise is None:
        return _unknown(name)
    source, why = exercise.solution_source, say(exercise.why)
    if not source:
        return notice(say("Your teacher has kept the solution of this exercise."))
    parts = [line("", lead=say("A solution")), listing(source), line(why)]
    return Card("helpful", parts, f"{source}\n\n{why}".strip())


def _hint_buttons(exercise: Exercise) -> str:
    """Each fold holds a hint and the next fold, so they open one at a time."""
    folds = line(_last_resort(exercise))
    for number, text in reversed(list(enumerate(exercise.hints, 1))):
        label = say("Hint {number} of {count}", number=number, count=len(exercise.hints))
        folds = fold(label, line(say(text)) + folds, button=True)
    return folds if exercise.hints else ""


def _last_resort(exercise: Exercise) -> str:
    if not callable(exercise.source):  # handed out without its solution
        return ""
    code = f'from tensorlab_widgets import solution; solution("{exercise.name}")'
    return say("Still stuck? `{code}`", code=code)


def _name_of(exercise: Any) -> str:
    if exercise is None:
        return next(reversed(course.checked()), "")
    return str(getattr(exercise, "__name__", exercise))


def _unknown(name: str) -> Card:
    how = say('Give the name of the exercise in quotes, as in `hint("last_column")`.')
    return notice(no_such_exercise(name) if name.isidentifier() else how)

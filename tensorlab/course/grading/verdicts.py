"""Judge what a sitting recorded. This is in the grader's process, out of the student's reach."""

import hashlib
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from tensorlab import language
from tensorlab.course.checker import Result, judge
from tensorlab.course.exercise import Exercise
from tensorlab.course.grading.containing.process import GARBLED, TIMED_OUT
from tensorlab.course.grading.containing.sitting import Observation, Sitting
from tensorlab.course.grading.results import (
    CORRECT,
    INCORRECT,
    NOT_ATTEMPTED,
    Answer,
    Grade,
    Notice,
    Remarks,
    notice,
)
from tensorlab.course.grading.store import Store
from tensorlab.course.trials import wire
from tensorlab.language import phrase, say

Painter = Callable[..., Any]  # draws a wrong answer; the course itself cannot draw

LONGEST_TEXT = 2000
REMEMBERED = 1000
STATUS_WORDS = {
    CORRECT: phrase("correct"),
    INCORRECT: phrase("incorrect"),
    NOT_ATTEMPTED: phrase("not attempted"),
}
# The examiner reports what is really called or imported. This does not take its word for it.
SEEKS_SOLUTIONS = re.compile(
    r"^[^#\n]{0,500}?(course\.lessons|\.solution_source|exercises\(.{0,100}\.solution)", re.M
)
# Right values cannot be made up, but a changed examiner could call a copy a view, or a rule kept.
REACHES_THE_EXAMINER = re.compile(
    r"^[^#\n]{0,500}?(course(\.| import .{0,100}?)(trials|grading|checker)\b|__globals__)", re.M
)


@dataclass
class Judge:
    painter: Painter
    store: Store
    # A class repeats itself, and drawing is slow.
    seen: dict[object, Answer] = field(default_factory=dict)

    def grade(self, sitting: Sitting, exercises: Sequence[Exercise]) -> Grade:
        grade = Grade(problems=list(sitting.problems))
        code = "\n".join(cell.source for cell in sitting.paper.cells)
        if sitting.wanted_solutions or SEEKS_SOLUTIONS.search(code):
            grade.flags.append(notice("it calls solution(), or imports the course's solutions"))
        if REACHES_THE_EXAMINER.search(code):
            grade.flags.append(notice("it reaches into the checker's own code"))
        languages = tuple(sorted({language.current(), sitting.paper.language}))
        for exercise in exercises:
            name = exercise.name
            try:
                answer, doubt = self._counted(exercise, sitting, languages)
            except wire.Unreadable:  # not what an honest examiner sends
                answer, doubt = self._answer(exercise, GARBLED, languages), None
                grade.flags.append(notice("checking {name}: {what}", name=name, what=GARBLED))
            grade.answers.append(answer)
            grade.problems[:0] = [doubt] if doubt else []
        return grade

    def _counted(
        self, exercise: Exercise, sitting: Sitting, languages: tuple[str, ...]
    ) -> tuple[Answer, Notice | None]:
        """The verdict that counts, and any sign that the student may have seen another."""
        name = exercise.name
        checked, last = sitting.as_checked.get(name), sitting.at_the_end.get(name)
        answer = self._answer(exercise, checked or last, languages)
        end = answer if checked in (None, last) else self._answer(exercise, last, languages=())
        if answer.misconception == "undefined-name" and end.status == CORRECT:
            return end, None  # its helper or import lies further down, and was run first
        if name in sitting.at_the_end and end.status != answer.status:
            return answer, _differs(name, answer.status, end.status)
        if answer.status == NOT_ATTEMPTED and name in sitting.written_in:
            gone = phrase("{name} is written in cell {cell}, never checked, and gone by the end")
            return answer, notice(gone, name=name, cell=sitting.written_in[name])
        if answer.status != CORRECT and checked is not None:
            cell, first = sitting.first_checked[name]
            if first != checked and self._answer(exercise, first, languages=()).status == CORRECT:
                undone = phrase("{name} is correct in cell {cell}, but a later check counts")
                return answer, notice(undone, name=name, cell=cell)
        return answer, None

    def _answer(
        self, exercise: Exercise, observed: Observation | None, languages: tuple[str, ...]
    ) -> Answer:
        blank = Answer(exercise.name, exercise.lesson)
        if observed is None:
            return blank
        if isinstance(observed, Notice):
            return _accident(blank, observed, languages)
        key = (exercise, hashlib.sha256(observed.encode(errors="replace")).digest(), languages)
        if key not in self.seen:
            if len(self.seen) >= REMEMBERED:
                self.seen.clear()
            self.seen[key] = self._judged(exercise, observed, languages)
        return self.seen[key]

    def _judged(self, exercise: Exercise, observed: str, languages: tuple[str, ...]) -> Answer:
        diagnoses = {}
        for code in languages or [language.current()]:
            with language.using(code):
                result = judge(exercise, observed)
                if result.status != INCORRECT:
                    return Answer(exercise.name, exercise.lesson, result.status)
                if languages:
                    evidence = replace(result, explanation="").message.strip()
                    texts = result.explanation[:LONGEST_TEXT], evidence[:LONGEST_TEXT]
                    diagnoses[code] = Remarks(*texts, self._draw(result))
        source = result.source[:LONGEST_TEXT]
        return Answer(
            exercise.name, exercise.lesson, INCORRECT, result.misconception, source, diagnoses
        )

    def _draw(self, result: Result) -> str:
        png = io.BytesIO()
        try:
            if (picture := self.painter(result, explained=False)) is None:
                return ""
            picture.savefig(png, format="png")
        except Exception:  # the tensors are the student's, and the verdict stands without them
            return ""
        return self.store.keep_picture(png.getvalue())


def _accident(blank: Answer, cause: Notice, languages: tuple[str, ...]) -> Answer:
    diagnoses = {}
    for code in languages:
        with language.using(code):
            diagnoses[code] = Remarks(say("Your answer could not be tried: {what}.", what=cause))
    misconception = "never-finishes" if cause == TIMED_OUT else "crashes"
    return replace(blank, status=INCORRECT, misconception=misconception, diagnoses=diagnoses)


def _differs(name: str, checked: str, end: str) -> Notice:
    differs = phrase("{name} counts as last checked (then: {checked}, at the end: {end})")
    return notice(
        differs, name=name, checked=notice(STATUS_WORDS[checked]), end=notice(STATUS_WORDS[end])
    )

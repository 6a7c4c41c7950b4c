"""Which exercises a submission is marked on."""

import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

from tensorlab.course import exercises, load
from tensorlab.course.exercise import Exercise
from tensorlab.course.grading.collecting.students import Student
from tensorlab.course.grading.collecting.submission import Submission
from tensorlab.course.grading.results import notice
from tensorlab.course.practice.quiz import VARIANT_LINE, Variant, read_key
from tensorlab.language import phrase

NEEDS_A_FILE = re.compile(r"^from tensorlab\.course import .{0,100}\b(load|note_answer)\b", re.M)


@dataclass
class Assignment:
    """The course's lessons, and those of the teacher's `--exercises` file."""

    file: Path | None = None
    own: list[Exercise] = field(default_factory=list)
    variants: list[Variant] = field(default_factory=list)  # if the file is a quiz's key
    _claims: dict[str, Student] = field(default_factory=dict)

    @classmethod
    def read(cls, file: Path | None) -> "Assignment":
        if variants := file and read_key(file):
            return cls(file, variants[0].exercises(), variants)
        lessons = load(file) if file else []
        return cls(file, [exercise for lesson in lessons for exercise in lesson.exercises])

    @property
    def files(self) -> list[Path]:
        """The teacher's file, and any module beside it that it has imported."""
        if self.file is None:
            return []
        modules = (getattr(module, "__file__", None) for module in list(sys.modules.values()))
        beside = {Path(file) for file in modules if file and Path(file).parent == self.file.parent}
        return sorted({self.file, *beside})

    def lesson_of(self) -> dict[str, int]:
        """The lesson of every exercise that a notebook may hold, by name."""
        return {exercise.name: exercise.lesson for exercise in [*exercises(), *self.own]}

    def exercises_for(self, submission: Submission, student: Student) -> list[Exercise]:
        """The notebook's own lesson, then each of the teacher's lessons that was added to it."""
        if self.file is None and any(NEEDS_A_FILE.search(cell.source) for cell in submission.cells):
            student.notes.append(notice("it has a teacher's own exercises: add --exercises"))
        theirs = {exercise.name: exercise.lesson for exercise in self.own}
        course = {name: n for name, n in self.lesson_of().items() if name not in theirs}
        added = sorted({theirs[name] for name in submission.names if name in theirs})
        # A teacher may have built on a copy of a lesson, which then still states its number.
        is_lesson = bool(submission.lessons_checked(course)) or not added
        lesson = submission.lesson(course) if is_lesson else None
        if self.variants and added:
            return self._variant_of(submission, student)
        if lesson is None and not added:
            lesson = submission.lesson(theirs)
        numbers = added if lesson is None else [lesson, *added]
        return [exercise for number in numbers for exercise in exercises(number)]

    def _variant_of(self, submission: Submission, student: Student) -> list[Exercise]:
        """The questions that the notebook names. The teacher hears if they were another's."""
        stated = [code for cell in submission.cells for code in VARIANT_LINE.findall(cell.source)]
        given = next((each for each in self.variants if each.student_id == student.id), None)
        named = next((each for each in self.variants if [each.code] == stated[-1:]), None)
        variant = named if stated else given  # an unknown variant is of some other quiz
        if variant is None:
            student.notes.append(notice("the notebook names no variant of this quiz"))
            return []
        first = self._claims.setdefault(variant.code, student)
        if variant.student_id and student.member and variant is not given:
            others = phrase("marked on the variant that was made for {name}")
            student.notes.append(notice(others, name=variant.student))
        elif first is not student:
            same = phrase("the same variant was handed in by {name}")
            student.notes.append(notice(same, name=first.name))
            first.notes.append(notice(same, name=student.name))
        return variant.exercises()

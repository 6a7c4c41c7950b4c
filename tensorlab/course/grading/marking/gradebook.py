"""Work out each student's mark: which attempt counts, for which lessons, and what needs a look."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from tensorlab.course import exercises
from tensorlab.course.grading.collecting.students import HandIn, Student
from tensorlab.course.grading.marking.points import TOTAL, Overrides
from tensorlab.course.grading.results import CORRECT, Answer, Notice, notice
from tensorlab.language import phrase


@dataclass(frozen=True)
class MarkedAnswer:
    answer: Answer
    points: float
    out_of: float
    is_overridden: bool


@dataclass
class Row:
    student: Student
    latest: dict[int, HandIn]  # the notebook that counts, for each lesson that they worked on
    counted: list[HandIn] = field(default_factory=list)
    marks: list[MarkedAnswer] = field(default_factory=list)
    points: float | None = None
    out_of: float = 0
    late: bool | None = None
    is_set_work: bool = True
    problems: list[Notice] = field(default_factory=list)  # the student is shown these too
    flags: list[Notice] = field(default_factory=list)

    @property
    def look(self) -> list[Notice]:
        return [*self.flags, *self.problems]

    @property
    def when(self) -> datetime | None:
        hand_ins = self.counted or self.student.hand_ins
        return max((each.when for each in hand_ins if each.when), default=None)

    def answers(self, lesson: int) -> list[Answer]:
        return self.latest[lesson].grade.of(lesson).answers


class Gradebook:
    def __init__(
        self,
        students: list[Student],
        *,
        worth: Mapping[str, float],
        overrides: Overrides,
        lessons: Collection[int] = (),
        teachers_lessons: Collection[int] = (),
        due: datetime | None = None,
    ) -> None:
        self.worth = defaultdict(lambda: 1.0, worth)
        self.rows = [Row(student, _latest(student)) for student in students]
        self.lessons = sorted(set(lessons)) or _set_lessons(self.rows, teachers_lessons)
        for row in self.rows:
            own = sorted(row.latest)
            row.is_set_work = bool(lessons or not own or set(own) & set(self.lessons))
            self._mark(
                row, self.lessons if row.is_set_work else own, overrides.get(row.student, {})
            )
            row.late = _is_late(row, due)
            if own and not lessons:
                _note_other_lessons(row, self.lessons)
            _note_files(row)

    def blank(self, lesson: int) -> list[Answer]:
        """A lesson's exercises, for a student who has not handed it in."""
        handed_in = (row.answers(lesson) for row in self.rows if lesson in row.latest)
        names = [each.exercise for each in next(handed_in, [])]
        return [Answer(name, lesson) for name in names or (each.name for each in exercises(lesson))]

    @property
    def exercises(self) -> list[str]:
        return [answer.exercise for lesson in self.lessons for answer in self.blank(lesson)]

    @property
    def out_of(self) -> float:
        return sum(self.worth[name] for name in self.exercises)

    def _mark(self, row: Row, lessons: list[int], overrides: Mapping[str, float]) -> None:
        for lesson in lessons:
            if lesson in row.latest and row.latest[lesson] not in row.counted:
                row.counted.append(row.latest[lesson])
            elif row.latest and lesson not in row.latest:
                row.problems.append(notice("no work on lesson {lesson:02}", lesson=lesson))
            for answer in row.answers(lesson) if lesson in row.latest else self.blank(lesson):
                name = answer.exercise
                worth = self.worth[name]
                points = overrides.get(name, worth if answer.status == CORRECT else 0)
                row.marks.append(MarkedAnswer(answer, points, worth, name in overrides))
        row.out_of = sum(mark.out_of for mark in row.marks)
        if row.counted or overrides:
            row.points = overrides.get(TOTAL, sum(mark.points for mark in row.marks))
        if TOTAL in overrides:
            row.problems.append(notice("the total was set by the teacher"))
        counted = {mark.answer.exercise for mark in row.marks}
        for name in sorted(overrides.keys() - {TOTAL}):
            used = phrase("{name} is overridden")
            unused = phrase("the override of {name} was not used: that exercise is not counted")
            row.flags.append(notice(used if name in counted else unused, name=name))


def _is_late(row: Row, due: datetime | None) -> bool | None:
    student = row.student
    if due and row.when:
        return row.when.replace(second=0) > due
    labels = [each.label for each in row.counted or student.hand_ins if each.label]
    if stated := [label.late for label in labels if label.late is not None]:
        return any(stated)
    return student.member.is_late if student.member else None


def _attempts(student: Student) -> dict[int, list[HandIn]]:
    """Each lesson's notebooks, the latest last.

    Of two that came together the fuller is later, or else the copy, whose name is longer.
    """
    worked = [each for each in student.notebooks if not student.is_untouched(each)]
    attempts = {}
    for lesson in sorted({answer.lesson for each in worked for answer in each.grade.answers}):
        holders = [each for each in worked if each.grade.of(lesson).answers]
        attempts[lesson] = sorted(
            holders, key=lambda h: (h.order, h.grade.of(lesson).attempted, len(h.file.name))
        )
    return attempts


def _latest(student: Student) -> dict[int, HandIn]:
    return {lesson: attempts[-1] for lesson, attempts in _attempts(student).items()}


def _set_lessons(rows: list[Row], teachers_lessons: Collection[int]) -> list[int]:
    """What was evidently set: the teacher's own lessons, and any that half the class handed in."""
    counts = Counter(lesson for row in rows for lesson in row.latest)
    half = sum(bool(row.latest) for row in rows) / 2
    return sorted(n for n, count in counts.items() if count >= half or n in teachers_lessons)


def _note_other_lessons(row: Row, lessons: list[int]) -> None:
    if others := ", ".join(f"{lesson:02}" for lesson in row.latest if lesson not in lessons):
        extra = phrase("not counted, as most of the class did not hand it in: lesson {lessons}")
        instead = phrase("marked on lesson {lessons}, which most of the class did not hand in")
        row.flags.append(notice(extra if row.is_set_work else instead, lessons=others))


def _note_files(row: Row) -> None:
    student = row.student
    row.flags += student.notes
    for hand_in in row.counted:
        row.flags += hand_in.grade.flags
        row.problems += [_about(hand_in, each, row) for each in hand_in.grade.problems]
    for lesson, (*earlier, last) in _attempts(student).items():
        for rival in earlier if last in row.counted else []:
            if rival.grade.of(lesson).correct > last.grade.of(lesson).correct:
                better = phrase("{counted} counts, though {other} has more answers correct")
                row.flags.append(notice(better, counted=last.file.name, other=rival.file.name))

    # A scratch notebook or a PDF beside the work is no problem, but in place of the work it is.
    for hand_in in student.hand_ins:
        is_instead = not row.latest or bool(hand_in.when and row.when and hand_in.when > row.when)
        is_instead = is_instead and not any(
            each.when == hand_in.when and each.grade.answers for each in student.notebooks
        )
        if hand_in.is_notebook and not hand_in.grade.answers:
            if is_instead or not hand_in.is_readable or hand_in.lesson is not None:
                row.problems += [_about(hand_in, each, row) for each in hand_in.grade.problems]
        elif is_instead and not hand_in.is_notebook:
            wrong_form = phrase("{file} has no mark: only a notebook (.ipynb), or a zip, is graded")
            row.problems.append(notice(wrong_form, file=hand_in.short_name))
    if not student.hand_ins:
        row.problems.append(notice("nothing was handed in"))
    elif not row.latest and any(map(student.is_untouched, student.notebooks)):
        row.problems.append(notice("no exercise is answered in any of the notebooks"))


def _about(hand_in: HandIn, problem: Notice, row: Row) -> Notice:
    if len(row.student.notebooks) == 1:
        return problem
    return notice("{file}: {problem}", file=hand_in.short_name, problem=problem)

"""One run of `tensorlab grade`, from the download to the gradebook."""

import itertools
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from tensorlab.course.grading.assignment import Assignment
from tensorlab.course.grading.collecting.folder import Pile
from tensorlab.course.grading.collecting.roster import read_roster
from tensorlab.course.grading.collecting.students import find_students
from tensorlab.course.grading.containing.canary import prove
from tensorlab.course.grading.containing.sandbox import Sandbox, system_sandbox
from tensorlab.course.grading.grader import Grader
from tensorlab.course.grading.marking import spreadsheets
from tensorlab.course.grading.marking.feedback import write_feedback
from tensorlab.course.grading.marking.gradebook import Gradebook
from tensorlab.course.grading.marking.points import OVERRIDES_COLUMNS, POINTS_COLUMNS, Tables
from tensorlab.course.grading.marking.report import report
from tensorlab.course.grading.marking.upload import find_column, upload, usual_name
from tensorlab.course.grading.store import FOLDER, Store, digest_of, replace_file
from tensorlab.course.grading.verdicts import Judge, Painter
from tensorlab.language import say

REPLACED = ["report.html", "gradebook.csv", "grades.csv", "answers.csv", "upload.csv"]
POINTS, OVERRIDES, FEEDBACK = "points.csv", "overrides.csv", "feedback"


@dataclass(frozen=True)
class BatchOptions:
    """docs/teachers.md explains each."""

    handed_in: Path
    out: Path
    timeout: float = 30
    jobs: int = 1
    exercises: Path | None = None
    lessons: Sequence[int] = ()
    roster: Path | None = None
    column: str | None = None
    points: Path | None = None
    overrides: Path | None = None
    due: datetime | None = None
    zip_encoding: str = "utf-8"
    csv_encoding: str | None = None
    uncontained: bool = False


class Batch:
    def __init__(self, options: BatchOptions, scratch: Path) -> None:
        """Read all that was given, and prove the sandbox, before anything is written."""
        self.options, self.scratch, self.store = options, scratch, Store(options.out)
        self.assignment = Assignment.read(options.exercises)
        lesson_of = self.assignment.lesson_of()
        for lesson in set(options.lessons) - set(lesson_of.values()):
            raise ValueError(say("there is no lesson {lesson}", lesson=lesson))
        if options.column and not options.roster:
            raise ValueError(say("--column names a column of the roster, so it needs --roster"))
        self.roster = read_roster(options.roster, options.csv_encoding) if options.roster else None
        if self.roster and (options.column or options.lessons):  # else the marks give it its name
            find_column(self.roster, options.column or usual_name(options.lessons))

        teachers_own = self._teachers_own()
        self.pile = Pile(scratch, options.zip_encoding, teachers_own)
        self.pile.add(options.handed_in)
        top = options.handed_in.resolve().name
        self.students = find_students(self.pile, top, lesson_of, self.roster)
        if not any(student.hand_ins for student in self.students):
            raise ValueError(say("there is no notebook in {folder}", folder=options.handed_in))

        tables = Tables(lesson_of, options.csv_encoding)
        self.worth = tables.points(options.points or options.out / POINTS)
        self.overrides = tables.overrides(
            options.overrides or options.out / OVERRIDES, self.students
        )

        self.sandbox = Sandbox()
        if not options.uncontained:
            self.sandbox = system_sandbox([options.handed_in, scratch, *teachers_own])
            prove(self.sandbox)
        for folder in (options.out / FEEDBACK, self.store.folder):
            folder.mkdir(parents=True, exist_ok=True)
        for path in filter(Path.exists, (options.out / name for name in REPLACED)):
            path.open("a").close()  # fail now, and not after grading, if Excel has it open

    def _teachers_own(self) -> set[Path]:
        options = self.options
        results = [options.out / name for name in (*REPLACED, POINTS, OVERRIDES, FEEDBACK, FOLDER)]
        hand_out = options.exercises and options.exercises.with_suffix(".json")
        given = [options.out, options.roster, options.points, options.overrides, hand_out]
        return {path.resolve() for path in (*results, *given, *self.assignment.files) if path}

    def grade(self, painter: Painter, on_graded: Callable[[], None]) -> list[str]:
        """Grade, write everything out, and return what the teacher should be told."""
        options = self.options
        judge = Judge(painter, self.store)
        grader = Grader(
            self.assignment,
            self.sandbox,
            options.timeout,
            judge,
            self.store,
            self.scratch,
            on_graded,
        )
        grader.grade(self.students, options.jobs)
        book = Gradebook(
            self.students,
            worth=self.worth,
            overrides=self.overrides,
            lessons=options.lessons,
            teachers_lessons={exercise.lesson for exercise in self.assignment.own},
            due=options.due,
        )
        counts = say(
            "Notebooks: {notebooks}, unchanged since the last run: {recalled}. "
            "Students: {students}, needing a look: {look}.",
            notebooks=len(self.pile.files),
            recalled=grader.recalled,
            students=len(book.rows),
            look=sum(bool(row.look) for row in book.rows),
        )
        return [counts, *self._write(book)]

    def _write(self, book: Gradebook) -> list[str]:
        out, told = self.options.out, []
        if book.lessons and not self.options.lessons:
            numbers = ", ".join(f"{lesson:02}" for lesson in book.lessons)
            told.append(
                say("Lessons counted: {lessons}. To choose, add --lesson.", lessons=numbers)
            )
        others = self._other_files()
        files = {
            "report.html": report(book, self.store, others),
            "grades.csv": spreadsheets.grades(book),
            "answers.csv": spreadsheets.answers(book),
            "gradebook.csv": spreadsheets.gradebook(book),
        }
        if self.roster is not None:
            files["upload.csv"], of_the_column = upload(book, self.roster, self.options.column)
            told.append(of_the_column)
        if kept := self._keep_edited_gradebook():
            advice = say(
                "You had edited gradebook.csv, so it is kept as {name}. "
                "Marks in overrides.csv survive a regrade.",
                name=kept.name,
            )
            told.append(advice)
        for name, content in files.items():
            replace_file(out / name, content)
        if self.roster is None:  # an earlier run's would import marks that are out of date
            (out / "upload.csv").unlink(missing_ok=True)
        replace_file(self.store.folder / "gradebook", digest_of(out / "gradebook.csv").encode())
        write_feedback(book, self.store, out / FEEDBACK)

        worth = ((name, book.worth[name]) for name in book.exercises)
        for name, content in (
            (POINTS, spreadsheets.as_csv(POINTS_COLUMNS, worth)),
            (OVERRIDES, spreadsheets.as_csv(OVERRIDES_COLUMNS, [])),
        ):
            if not (out / name).exists():
                replace_file(out / name, content)
        if others:
            listed = say(
                "Not notebooks, so not graded: {count}. The report lists them.", count=len(others)
            )
            told.append(listed)
        last = say(
            "Open {report}. Beside it are gradebook.csv and feedback/.", report=out / "report.html"
        )
        return [*told, last]

    def _other_files(self) -> list[str]:
        """Those that are no notebook, and did not come with one."""
        with_work = (student.hand_ins for student in self.students if student.notebooks)
        beside = {each.file for hand_ins in with_work for each in hand_ins}
        return [file.name for file in self.pile.others if file not in beside]

    def _keep_edited_gradebook(self) -> Path | None:
        present, written = self.options.out / "gradebook.csv", self.store.folder / "gradebook"
        if not present.exists() or (written.exists() and written.read_text() == digest_of(present)):
            return None
        names = (present.with_stem(f"gradebook-edited-{n}") for n in itertools.count(1))
        return Path(shutil.copy(present, next(name for name in names if not name.exists())))

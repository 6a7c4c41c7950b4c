"""Grade every notebook that a class handed in, several at a time.

Threads wait on the sandboxes. All else, the judging included, is done in the caller's thread.
"""

import shutil
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from threading import Event

from tensorlab import language
from tensorlab.course.checker import request
from tensorlab.course.copies import find_lesson
from tensorlab.course.exercise import Exercise
from tensorlab.course.grading.assignment import Assignment
from tensorlab.course.grading.collecting.students import HandIn, Student
from tensorlab.course.grading.collecting.submission import (
    Submission,
    UnreadableNotebook,
    read_submission,
)
from tensorlab.course.grading.containing.sandbox import Sandbox
from tensorlab.course.grading.containing.sitting import ExamPaper, Sitting
from tensorlab.course.grading.results import Answer, Grade, notice
from tensorlab.course.grading.store import Store, digest_of
from tensorlab.course.grading.verdicts import Judge
from tensorlab.language import phrase

MAX_OWN_BYTES = 100 * 2**20
MAX_OWN_FILES = 2000


@dataclass
class Job:
    hand_in: HandIn
    exercises: Sequence[Exercise]
    own_files: dict[PurePosixPath, Path]
    sitting: Sitting
    key: str


@dataclass
class Grader:
    assignment: Assignment
    sandbox: Sandbox
    timeout: float
    judge: Judge
    store: Store
    scratch: Path
    on_graded: Callable[[], None]
    recalled: int = 0  # how many results were kept from an earlier run
    stop: Event = field(default_factory=Event)

    def grade(self, students: Sequence[Student], at_once: int) -> None:
        """Fill in the grade of each notebook."""
        running: dict[Future[None], Job] = {}

        def finish_until_running(at_most: int) -> None:
            while len(running) > at_most:
                for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
                    self._finish(running.pop(future), future)

        with ThreadPoolExecutor(at_once) as threads:
            try:
                for job in self._jobs(students):
                    running[threads.submit(self._sit, job)] = job
                    finish_until_running(at_most=at_once)  # one waits, so that no core does
                finish_until_running(at_most=0)
            finally:
                self.stop.set()
                threads.shutdown(cancel_futures=True)

    def _jobs(self, students: Sequence[Student]) -> Iterator[Job]:
        for student in students:
            for hand_in in student.notebooks:
                if job := self._prepare(hand_in, student):
                    yield job
                else:
                    self.on_graded()

    def _prepare(self, hand_in: HandIn, student: Student) -> Job | None:
        """Grade what can be graded without running the notebook, and say what is left to do."""
        file, grade = hand_in.file, hand_in.grade
        grade.problems += [file.problem] if file.problem else []
        if file.path is None:
            return None
        try:
            submission = read_submission(file.path)
        except UnreadableNotebook as reason:
            grade.problems.append(reason.args[0])
            return None
        grade.problems += submission.problems
        exercises = self.assignment.exercises_for(submission, student)
        if not exercises:
            unknown = phrase("no known exercise is in this notebook, so it was not run")
            grade.problems.append(notice(unknown))
            return None
        grade.answers = [Answer(each.name, each.lesson) for each in exercises]
        held = submission.lessons_checked(self.assignment.lesson_of())
        for other in sorted(held - {each.lesson for each in exercises}):
            also = phrase("it also holds lesson {lesson:02}, which was not graded")
            grade.problems.append(notice(also, lesson=other))
        # A learner's whole folder is mostly lessons that were never opened.
        names = {each.name for each in exercises}
        if student.has_others_with(hand_in) and not submission.has_answers(names):
            return None

        own_files = self._own_files(hand_in, student)
        paper = _paper(submission, exercises, hand_in.place)
        key = self._key(paper, own_files, student)
        if (kept := self.store.recall(key)) is not None:
            _add(kept, to=grade)
            self.recalled += 1
            return None
        sitting = Sitting(paper, self.sandbox, self.timeout, self.stop)
        return Job(hand_in, exercises, own_files, sitting, key)

    @cached_property
    def _teachers_files(self) -> dict[Path, str]:
        return {file: digest_of(file) for file in self.assignment.files}

    def _own_files(self, notebook: HandIn, student: Student) -> dict[PurePosixPath, Path]:
        """What came with a notebook, smallest first. Never a copy of the teacher's files."""
        hand_outs = {f"{file.stem}.json" for file in self._teachers_files}
        sizes = {
            (each.place, path): path.stat().st_size
            for each in student.files_with(notebook)
            if _is_inside(each.place) and each.place.name not in hand_outs
            if (path := each.file.path) and path.is_file()
        }
        found: dict[PurePosixPath, Path] = {}
        room = MAX_OWN_BYTES
        for (place, path), size in sorted(sizes.items(), key=lambda item: item[1]):
            room -= size
            if room < 0 or len(found) == MAX_OWN_FILES:
                left_out = phrase("its own files are too many or too large, and some were left out")
                notebook.grade.problems.append(notice(left_out))
                break
            with suppress(OSError):  # the statement that needs it will say so
                if digest_of(path) not in self._teachers_files.values():
                    found[place] = path
        return found

    def _key(self, paper: ExamPaper, own_files: dict[PurePosixPath, Path], student: Student) -> str:
        files = [(str(place), digest_of(path)) for place, path in sorted(own_files.items())]
        teachers = list(self._teachers_files.values())
        rules = [self.timeout, type(self.sandbox).__name__, language.current()]
        notebook = [paper.cells, list(paper.requests), paper.language, paper.folder]
        return self.store.key([notebook, files, teachers, rules, student.id if teachers else ""])

    def _sit(self, job: Job) -> None:
        with TemporaryDirectory(dir=self.scratch) as scratch:
            own_files = Path(scratch, "own")
            (own_files / job.sitting.paper.folder).mkdir(parents=True)
            for place, path in job.own_files.items():
                with suppress(OSError):  # a name that this system cannot have
                    (own_files / place).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(path, own_files / place)
            job.sitting.sit(own_files)

    def _finish(self, job: Job, sat: Future[None]) -> None:
        try:
            sat.result()  # raises whatever the sitting did
            grade = self.judge.grade(job.sitting, job.exercises)
        except Exception as failure:  # whatever one notebook has brought about, others are graded
            unfinished = phrase("grading could not finish: {error}")
            reason = f"{type(failure).__name__}: {failure}"
            grade = Grade(problems=[notice(unfinished, error=reason)])
        else:
            self.store.keep(job.key, grade)
        _add(grade, to=job.hand_in.grade)
        self.on_graded()


def _add(grade: Grade, to: Grade) -> None:
    to.answers, to.flags = grade.answers, grade.flags
    to.problems += grade.problems


def _is_inside(place: PurePosixPath) -> bool:
    return bool(place.name) and not any(part == ".." or ":" in part for part in place.parts)


def _paper(
    submission: Submission, exercises: Sequence[Exercise], place: PurePosixPath
) -> ExamPaper:
    return ExamPaper(
        cells=submission.cells,
        requests={each.name: request(each) for each in exercises},
        predictions=frozenset(each.name for each in exercises if each.is_prediction),
        imports=_opening_imports(exercises[0].lesson),
        language=submission.language,
        folder=str(place.parent) if _is_inside(place) else ".",
    )


@cache
def _opening_imports(lesson: int) -> str:
    """The lesson's own cell of imports, which a student may have run and then deleted."""
    original = find_lesson(lesson)
    cells = read_submission(original).cells if original else []
    imports = (cell.source for cell in cells if cell.source.startswith(("import ", "from ")))
    return next(imports, "import tensorlab as torch\nfrom tensorlab_widgets import check")

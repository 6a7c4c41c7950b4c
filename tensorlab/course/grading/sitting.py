"""Run one submission, and have its answers checked.

A step that hangs or kills the kernel is struck out, and the sitting starts again in a new kernel
without it. So one rule copes with every such accident, even a loop that ignores interrupts.
"""

import json
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from tensorlab.course import exercises, hand_out
from tensorlab.course.copies import find_lesson
from tensorlab.course.grading import examiner
from tensorlab.course.grading.kernel import CodeFailed, Kernel, KernelLost, TimedOut, fresh_kernel
from tensorlab.course.grading.results import INCORRECT, Answer, Specimen
from tensorlab.course.grading.statements import salvage, split_cell
from tensorlab.course.grading.submission import Cell, read_submission

OWN_CODE_SECONDS = 120  # to start a kernel or to draw: not charged to the student's timeout


@dataclass(frozen=True)
class Rules:
    """What is the same for every submission."""

    timeout: float  # seconds for each cell, and for checking each answer
    painter: str  # "module:function" that draws a wrong answer; the course itself cannot draw
    exercises_file: Path | None = None


class StartAgain(Exception):
    """A step lost the kernel, and has been struck out."""


@dataclass
class Sitting:
    cells: list[Cell]
    lesson: int
    rules: Rules
    specimens: dict[Answer, Specimen]  # the whole class's: each kind of mistake is drawn once
    answers: dict[str, Answer] = field(default_factory=dict)
    problems: dict[str, None] = field(default_factory=dict)  # an ordered set
    struck_out: set[tuple[int, int]] = field(default_factory=set)  # (cell, statement)

    @property
    def names(self) -> list[str]:
        return [exercise.name for exercise in exercises(self.lesson)]

    async def sit(self) -> None:
        """Fill in `answers` and `problems`."""
        while len(self.answers) < len(self.names):
            with suppress(StartAgain), TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
                await self._attempt(Path(scratch))

    async def _attempt(self, scratch: Path) -> None:
        folder = scratch / "work"
        folder.mkdir()
        if (file := self.rules.exercises_file) is not None:
            _lay_out_exercises(file, folder)
        async with fresh_kernel(folder, private=scratch) as kernel:
            await self._prepare(kernel)
            for cell in self.cells:
                await self._run_cell(kernel, cell)
            for name in self.names:
                if name not in self.answers:
                    await self._examine(kernel, name, scratch)

    async def _prepare(self, kernel: Kernel) -> None:
        await kernel.run(_call("prepare", self.rules.exercises_file or ""), OWN_CODE_SECONDS)
        await kernel.run(_opening_imports(self.lesson), OWN_CODE_SECONDS)

    async def _run_cell(self, kernel: Kernel, cell: Cell) -> None:
        try:
            statements = split_cell(cell.source, self.names)
        except SyntaxError as error:
            self._note(f"cell {cell.number}: {type(error).__name__}: {error.msg}")
            statements = salvage(cell.source, self.names)
        deadline = time.monotonic() + self.rules.timeout
        for position, statement in enumerate(statements):
            if (cell.number, position) in self.struck_out:
                continue
            try:
                await kernel.run(statement, deadline - time.monotonic())
            except CodeFailed as error:
                self._note(f"cell {cell.number}: {error}")
            except KernelLost as accident:
                self._note(f"cell {cell.number} {accident}")
                self.struck_out.add((cell.number, position))
                raise StartAgain from accident

    async def _examine(self, kernel: Kernel, name: str, scratch: Path) -> None:
        verdict = scratch / f"{name}.json"
        try:
            await kernel.run(_call("write_verdict", name, verdict), self.rules.timeout)
        except (CodeFailed, KernelLost) as accident:
            self._note(f"checking {name}: {accident}")
            cause = "never-finishes" if isinstance(accident, TimedOut) else "crashes"
            self.answers[name] = Answer(name, INCORRECT, cause)
            raise StartAgain from accident
        status, misconception, message = json.loads(verdict.read_bytes())
        self.answers[name] = answer = Answer(name, status, misconception)
        if status == INCORRECT and answer not in self.specimens:
            self.specimens[answer] = Specimen(message, await self._draw(kernel, name, scratch))

    async def _draw(self, kernel: Kernel, name: str, scratch: Path) -> bytes | None:
        png = scratch / f"{name}.png"
        drawing = _call("write_picture", name, self.rules.painter, png)
        try:
            await kernel.run(drawing, OWN_CODE_SECONDS)
        except CodeFailed:
            return None
        except KernelLost as accident:
            raise StartAgain from accident
        return png.read_bytes() if png.exists() else None

    def _note(self, problem: str) -> None:
        self.problems[problem] = None


def _call(function: str, *arguments: str | Path) -> str:
    """A call of the examiner that needs no name of the notebook's, since any may be rebound."""
    module = f"__import__('importlib').import_module({examiner.__name__!r})"
    return f"{module}.{function}(*{[str(argument) for argument in arguments]!r})"


def _lay_out_exercises(file: Path, folder: Path) -> None:
    """Give the student's `load(...)` line the teacher's exercises, in either form."""
    shutil.copy(file, folder)
    with suppress(ValueError):  # some exercises have no hand-out, and then no student has one
        hand_out(file, folder / f"{file.stem}.json")


def _opening_imports(lesson: int) -> str:
    """The lesson's own cell of imports, which a student may have run and then deleted."""
    original = find_lesson(lesson)
    cells: Sequence[Cell] = read_submission(original).cells if original else []
    imports = (cell.source for cell in cells if cell.source.startswith(("import ", "from ")))
    return next(imports, "import tensorlab as torch")

"""Run one notebook in the sandbox, and record what its answers did. Nothing is judged here.

A step that hangs or kills the process is struck out, and the sitting starts again in a new process
without it. So one rule copes with every such accident, even a loop that ignores interrupts.
"""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

from tensorlab.course.grading.collecting.submission import SourceCell
from tensorlab.course.grading.containing.process import (
    DIED,
    GARBLED,
    STARTING_SECONDS,
    TIMED_OUT,
    Process,
    ProcessLost,
    fresh_process,
    out_of_memory,
)
from tensorlab.course.grading.containing.sandbox import Sandbox
from tensorlab.course.grading.results import Notice, notice
from tensorlab.language import phrase

TIMEOUTS_FOR_A_NOTEBOOK = 20
MAX_PROBLEMS = 50
THE_END = 0  # in place of a cell's number
WHOLE_CELL = -1  # in place of a statement's

Observation = str | Notice  # what an answer did, as JSON, or else how it lost the process


@dataclass(frozen=True)
class ExamPaper:
    """All that enters the sandbox."""

    cells: Sequence[SourceCell]
    requests: Mapping[str, str]  # each exercise's inputs, by its name
    predictions: frozenset[str]
    imports: str
    language: str
    folder: str  # where the notebook lay among the student's own files


@dataclass
class Sitting:
    paper: ExamPaper
    sandbox: Sandbox
    timeout: float  # seconds for each cell, and for trying each answer
    stop: Event

    as_checked: dict[str, Observation] = field(default_factory=dict)
    first_checked: dict[str, tuple[int, Observation]] = field(default_factory=dict)  # and where
    at_the_end: dict[str, Observation | None] = field(default_factory=dict)
    written_in: dict[str, int] = field(default_factory=dict)  # where each answer first appeared
    problems: list[Notice] = field(default_factory=list)
    wanted_solutions: bool = False

    _struck_out: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    _fatal_checks: dict[tuple[int, int, str], Notice] = field(default_factory=dict)
    _closing_time: float = 0
    _pauses: bool = False  # after each statement, to be weighed

    def sit(self, own_files: Path) -> None:
        seconds = STARTING_SECONDS + TIMEOUTS_FOR_A_NOTEBOOK * self.timeout
        self._closing_time = time.monotonic() + seconds
        while time.monotonic() < self._closing_time:
            with suppress(ProcessLost):
                return self._attempt(own_files)
        too_long = phrase(
            "it was stopped after {seconds} seconds in all, so answers may be missing"
        )
        self.problems.insert(0, notice(too_long, seconds=round(seconds)))
        return None

    def _attempt(self, own_files: Path) -> None:
        paper = self.paper
        with fresh_process(
            self.sandbox, own_files, self.stop, folder=paper.folder, language=paper.language
        ) as process:
            process.send("prepare", list(paper.requests), paper.imports)
            try:
                process.receive()
            except ProcessLost as accident:  # starting again would not help
                raise RuntimeError(paper.imports) from accident
            for cell in paper.cells:
                if WHOLE_CELL not in (skipped := self._struck_out[cell.number]):
                    self._step(process, cell.number, "run", cell.source, skipped, self._pauses)
            for name in paper.requests:
                is_prediction = name in paper.predictions
                if name not in self.at_the_end and not (is_prediction and name in self.as_checked):
                    self.at_the_end[name] = None
                    self._step(process, THE_END, "finish", name, is_prediction)

    def _step(self, process: Process, cell: int, *order: object) -> None:
        """Give one order, and follow what comes of it until it is done."""
        self._allow(process, self.timeout)
        process.send(*order)
        position, trying = WHOLE_CELL, None
        try:
            while (message := process.receive()) != ["done"]:
                match message:
                    case ["statement", int(position)]:
                        pass
                    case ["failed", str(kind), str(text)]:
                        self._note(self._failure(cell, kind, text))
                    case ["written", list(names)]:
                        for name in self.paper.requests:
                            if name in names:
                                self.written_in.setdefault(name, cell)
                    case ["solution"]:
                        self.wanted_solutions = True
                    case ["paused"]:
                        process.weigh()
                        process.send()
                    case ["check", str(name)] if name in self.paper.requests:
                        trying = name
                        self._try(process, cell, position, name)
                        trying = None
                    case _:
                        raise ProcessLost(GARBLED)
        except ProcessLost as accident:
            if accident.cause not in (TIMED_OUT, DIED, GARBLED) and not self._pauses:
                self._pauses = True  # a sample comes late, and would blame an innocent statement
            elif trying is not None:
                self._fatal_checks[cell, position, trying] = accident.cause
                self._record(cell, trying, accident.cause)
                self._note(notice("checking {name}: {what}", name=trying, what=accident.cause))
            elif cell != THE_END:
                self._struck_out[cell].append(position)
                self._note(notice("cell {cell}: {what}", cell=cell, what=accident.cause))
            else:
                self._note(notice("after the last cell: {what}", what=accident.cause))
            raise

    def _try(self, process: Process, cell: int, position: int, name: str) -> None:
        """Have an answer run on its inputs, in time of its own."""
        if cause := self._fatal_checks.get((cell, position, name)):
            process.send(None)
            self._record(cell, name, cause)
            return
        left_for_the_cell = process.deadline - time.monotonic()
        self._allow(process, self.timeout)
        process.send(self.paper.requests[name])
        while (message := process.receive()) == ["solution"]:
            self.wanted_solutions = True
        match message:
            case ["observed", str(observation)]:
                self._record(cell, name, observation)
            case _:
                raise ProcessLost(GARBLED)
        self._allow(process, left_for_the_cell)

    def _record(self, cell: int, name: str, observation: Observation) -> None:
        if cell == THE_END:
            self.at_the_end[name] = observation
        else:
            self.as_checked[name] = observation
            self.first_checked.setdefault(name, (cell, observation))

    def _allow(self, process: Process, seconds: float) -> None:
        process.deadline = min(time.monotonic() + seconds, self._closing_time)

    def _failure(self, cell: int, kind: str, text: str) -> Notice:
        match kind:
            case "input":
                waits = phrase("cell {cell}: it waits for input(), and nobody is there to type")
                return notice(waits, cell=cell)
            case "restart":
                return notice("cell {cell} restarts the kernel, which was skipped", cell=cell)
            case "MemoryError":
                return notice("cell {cell}: {what}", cell=cell, what=out_of_memory(self.sandbox))
        error = f"{kind[:50]}: {text[:100]}".partition("\n")[0].removesuffix(": ")
        return notice("cell {cell}: {what}", cell=cell, what=error)

    def _note(self, problem: Notice) -> None:
        if problem not in self.problems and len(self.problems) < MAX_PROBLEMS:
            self.problems.append(problem)

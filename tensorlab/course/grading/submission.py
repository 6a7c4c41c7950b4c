"""Read a handed-in notebook without running it: its code, its student and its lesson."""

import ast
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

MAX_NOTEBOOK_BYTES = 100 * 2**20
NOTEBOOK_KEY = re.compile(r'\s*\{\s*"(cells|metadata|nbformat|nbformat_minor)"\s*:')
START_OF_CELLS = re.compile(r'"cells"\s*:\s*\[\s*')
BETWEEN_CELLS = re.compile(r"\s*,?\s*")
NAME_LINE = re.compile(r"^[^\S\n]*student[^\S\n]*=(?!=)(.*)", re.MULTILINE)
DEFINED = re.compile(r"\bdef\s+(\w+)")
CHECKED = re.compile(r"\bcheck\(\s*(\w+)")
TITLE = re.compile(r"# (\d\d) · ")


class Unreadable(ValueError):
    """A file from which no cell can be had."""


@dataclass(frozen=True)
class Cell:
    number: int  # from 1, Markdown cells included
    source: str
    is_name_cell: bool = False


@dataclass
class Submission:
    """What grading needs of a notebook. Its saved outputs are not among those things."""

    cells: list[Cell]
    stated_lesson: int | None = None
    problems: list[str] = field(default_factory=list)

    @property
    def student(self) -> str:
        """The last name given in the name cell, or anywhere if that cell has lost its tag."""
        cells = [cell for cell in self.cells if cell.is_name_cell] or self.cells
        names = [_as_name(text) for cell in cells for text in NAME_LINE.findall(cell.source)]
        return next(filter(None, reversed(names)), "")

    def lesson(self, lesson_of: Mapping[str, int]) -> int | None:
        """Which lesson this is, given each exercise's lesson.

        The exercises outrank what the notebook says of itself: editors drop metadata, and students
        paste one lesson into a copy of another.
        """
        names = self._found(DEFINED) | self._found(CHECKED)
        votes = Counter(lesson_of[name] for name in sorted(names) if name in lesson_of)
        if not votes:
            return self.stated_lesson if self.stated_lesson in lesson_of.values() else None
        return max(votes, key=lambda lesson: (votes[lesson], lesson == self.stated_lesson))

    def lessons_checked(self, lesson_of: Mapping[str, int]) -> set[int]:
        """Every lesson of which an exercise is checked here."""
        return {lesson_of[name] for name in self._found(CHECKED) if name in lesson_of}

    def _found(self, pattern: re.Pattern[str]) -> set[str]:
        return {name for cell in self.cells for name in pattern.findall(cell.source)}


def looks_like_notebook(path: Path) -> bool:
    """Whether a file opens as a notebook does, whatever it has been renamed to."""
    try:
        return bool(NOTEBOOK_KEY.match(_read_text(path, limit=256)))
    except Unreadable:
        return False


def read_submission(path: Path) -> Submission:
    """Read as much of a notebook as is whole."""
    if path.is_file() and path.stat().st_size > MAX_NOTEBOOK_BYTES:
        raise Unreadable(f"the file is too large: over {MAX_NOTEBOOK_BYTES >> 20} MiB")
    text = _read_text(path, limit=MAX_NOTEBOOK_BYTES)
    problems = []
    try:
        notebook = json.loads(text)
    except (ValueError, RecursionError):
        notebook = {"cells": list(_cells_before_damage(text))}
        problems.append(f"the file is cut short or damaged after cell {len(notebook['cells'])}")

    match notebook:
        case {"cells": [_, *_] as cells}:
            code = list(_code_cells(cells))
            if any("\N{REPLACEMENT CHARACTER}" in cell.source for cell in code):
                problems.append("some of its text is not UTF-8, and is garbled")
            return Submission(code, _stated_lesson(notebook), problems)
    if not text.strip():
        raise Unreadable("the file is empty")
    raise Unreadable("the file is not a notebook, or has no whole cell")


def _read_text(path: Path, limit: int) -> str:
    if not path.is_file():
        raise Unreadable("this is a broken link, or not an ordinary file")
    try:
        with path.open("rb") as file:
            content = file.read(limit)
    except OSError as error:
        raise Unreadable(f"the file cannot be read: {error.strerror}") from error
    return content.decode(json.detect_encoding(content), errors="replace")


def _cells_before_damage(text: str) -> Iterator[Any]:
    gap = START_OF_CELLS.search(text)
    while gap:
        try:
            cell, end = json.JSONDecoder().raw_decode(text, gap.end())
        except (ValueError, RecursionError):
            return
        yield cell
        gap = BETWEEN_CELLS.match(text, end)


def _code_cells(cells: list[Any]) -> Iterator[Cell]:
    for number, cell in enumerate(cells, start=1):
        match cell:
            case {"cell_type": "code", "metadata": {"tags": list(tags)}}:
                yield Cell(number, _source(cell), is_name_cell="name" in tags)
            case {"cell_type": "code"}:
                yield Cell(number, _source(cell))


def _source(cell: Any) -> str:
    match cell:
        case {"source": str(lines) | list(lines)}:
            return "".join(map(str, lines))
    return ""


def _stated_lesson(notebook: dict[str, Any]) -> int | None:
    match notebook:
        case {"metadata": {"tensorlab": {"lesson": int(lesson)}}}:
            return lesson
    title = TITLE.match(_source(notebook["cells"][0]))
    return int(title[1]) if title else None


def _as_name(text: str) -> str:
    """The name in the text after `student =`, even when it is not good Python.

    >>> [_as_name(text) for text in ('"Ada"  # your name', "Ada Byron", "“李雷”", "input()")]
    ['Ada', 'Ada Byron', '李雷', '']
    """
    try:
        name = ast.literal_eval(text.strip())
        return "" if name in (None, ...) else str(name).strip()
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        typed = text.partition("#")[0].strip()
        return "" if typed.startswith("input(") else typed.strip("\"'“”‘’ ")

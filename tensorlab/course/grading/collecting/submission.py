"""Read a handed-in notebook without running it: its code, its student and its lesson."""

import ast
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tensorlab.course.grading.results import Notice, notice
from tensorlab.language import ENGLISH, named, phrase

MAX_NOTEBOOK_BYTES = 100 * 2**20
NOTEBOOK_KEY = re.compile(r'\s*\{\s*"(cells|metadata|nbformat|nbformat_minor)"\s*:')
START_OF_CELL = re.compile(r'\{\s*"(attachments|cell_type|id|metadata|source)"\s*:')
MAX_DAMAGED_CELLS = 50
MAX_NAME_LENGTH = 200
CONFLICT_MARKER = re.compile(r"([<|=>])\1{6}( |\s*$)")
NAME_LINE = re.compile(r"^[^\S\n]*student[^\S\n]*=(?!=)(.*)", re.MULTILINE)
DEFINED = re.compile(r"\bdef\s+(\w+)")
CHECKED = re.compile(r"\bcheck\(\s*(\w+)")
# What a lesson itself says of an exercise: its starter, and a check or a hint with no answer in it.
BLANK = re.compile(
    r'^def \w+\([^)]{0,500}\):\s*+(?>"""(?s:.{0,5000}?)""")?\s*+\.\.\.$(?!\s*\n[ \t]+\S)'
    r'|^(check|hint)\("?\w+"?(=\.\.\.)?\)',
    re.MULTILINE,
)
TITLE = re.compile(r"# (\d\d) · ")


class UnreadableNotebook(ValueError):
    """A file from which no cell can be had. Its argument is the `Notice` that says why."""


@dataclass(frozen=True)
class SourceCell:
    number: int  # from 1, Markdown cells included
    source: str
    is_name_cell: bool = False


@dataclass
class Submission:
    """What grading needs of a notebook. Its saved outputs are not among those things."""

    cells: list[SourceCell]
    stated_lesson: int | None = None
    problems: list[Notice] = field(default_factory=list)
    language: str = ENGLISH  # that of the lesson's copy

    @property
    def student(self) -> str:
        """The last name given in the name cell, or anywhere if that cell has lost its tag."""
        cells = [cell for cell in self.cells if cell.is_name_cell] or self.cells
        names = [_as_name(text[:1000]) for cell in cells for text in NAME_LINE.findall(cell.source)]
        return next(filter(None, reversed(names)), "")[:MAX_NAME_LENGTH]

    @property
    def names(self) -> set[str]:
        """Every name that is defined as a function, or checked."""
        return self._found(DEFINED) | self._found(CHECKED)

    def lesson(self, lesson_of: Mapping[str, int]) -> int | None:
        """Which lesson this is, given each exercise's lesson.

        The exercises outrank what the notebook says of itself: editors drop metadata, and students
        paste one lesson into a copy of another.
        """
        votes = Counter(lesson_of[name] for name in sorted(self.names) if name in lesson_of)
        if not votes:
            return self.stated_lesson if self.stated_lesson in lesson_of.values() else None
        return max(votes, key=lambda lesson: (votes[lesson], lesson == self.stated_lesson))

    def lessons_checked(self, lesson_of: Mapping[str, int]) -> set[int]:
        """Every lesson of which an exercise is checked here."""
        return {lesson_of[name] for name in self._found(CHECKED) if name in lesson_of}

    def has_answers(self, names: set[str]) -> bool:
        """False only if these exercises are plainly as the lesson left them."""
        mention = re.compile(rf"\b({'|'.join(map(re.escape, names))})\b|import\s*\*")
        return any(mention.search(BLANK.sub("", cell.source)) for cell in self.cells)

    def _found(self, pattern: re.Pattern[str]) -> set[str]:
        return {name for cell in self.cells for name in pattern.findall(cell.source)}


def looks_like_notebook(path: Path) -> bool:
    """Whether a file opens as a notebook does, whatever it has been renamed to."""
    try:
        return bool(NOTEBOOK_KEY.match(_read_text(path, limit=256)))
    except UnreadableNotebook:
        return False


def read_submission(path: Path) -> Submission:
    """Read as much of a notebook as is whole."""
    if path.is_file() and path.stat().st_size > MAX_NOTEBOOK_BYTES:
        too_large = phrase("the file is too large: over {size} MiB")
        raise UnreadableNotebook(notice(too_large, size=MAX_NOTEBOOK_BYTES >> 20))
    text = _read_text(path, limit=MAX_NOTEBOOK_BYTES)
    if not text.strip():
        raise UnreadableNotebook(notice("the file is empty"))

    # git puts its markers between the lines of the file, and nbdime between those of a cell.
    *theirs, submission = map(_parse, _sides(text))
    ours = {cell.source for cell in submission.cells}
    cells = [cell for side in theirs for cell in side.cells if cell.source not in ours]
    cells = sorted(cells + submission.cells, key=lambda cell: cell.number)
    submission.cells = [replace(c, source=source) for c in cells for source in _sides(c.source)]
    if theirs or len(submission.cells) > len(cells):
        conflict = phrase("it holds a git conflict: both sides were run, the upper one last")
        submission.problems.append(notice(conflict))
    if any("\N{REPLACEMENT CHARACTER}" in cell.source for cell in cells):
        submission.problems.append(notice("some of its text is not UTF-8, and is garbled"))
    return submission


def _read_text(path: Path, limit: int) -> str:
    if not path.is_file():
        raise UnreadableNotebook(notice("this is a broken link, or not an ordinary file"))
    try:
        with path.open("rb") as file:
            content = file.read(limit)
    except OSError as error:
        reason = notice("the file cannot be read: {reason}", reason=str(error.strerror))
        raise UnreadableNotebook(reason) from error
    return content.decode(json.detect_encoding(content), errors="replace")


def _sides(text: str) -> list[str]:
    """A text as it is, or else the lower and the upper side of the git conflicts in it.

    >>> _sides("a\\n<<<<<<< HEAD\\nb\\n=======\\nc\\n>>>>>>> main\\nd")
    ['a\\nc\\nd', 'a\\nb\\nd']
    """
    if "\n<<<<<<<" not in f"\n{text}":
        return [text]
    lower, upper, within = [], [], ">"
    for line in text.split("\n"):
        if marker := CONFLICT_MARKER.match(line):
            within = marker[1]
            continue
        if within in "=>":
            lower.append(line)
        if within in "<>":
            upper.append(line)
    return ["\n".join(lower), "\n".join(upper)]


def _parse(text: str) -> Submission:
    problems = []
    try:
        notebook = json.loads(text)
    except (ValueError, RecursionError):
        notebook = {"cells": list(_whole_cells(text))}
        damaged = phrase("the file is cut short or damaged; whole cells found: {count}")
        problems.append(notice(damaged, count=len(notebook["cells"])))
    match notebook:
        case {"cells": [_, *_] as cells}:
            code = list(_code_cells(cells, problems))
            return Submission(code, _stated_lesson(notebook), problems, _language(notebook))
    raise UnreadableNotebook(notice("the file is not a notebook, or has no whole cell"))


def _whole_cells(text: str) -> Iterator[Any]:
    """The cells on both sides of any damage. Inside a string, their quotes would be escaped."""
    position = damaged = 0
    while damaged < MAX_DAMAGED_CELLS and (start := START_OF_CELL.search(text, position)):
        try:
            found, position = json.JSONDecoder().raw_decode(text, start.start())
        except (ValueError, RecursionError):
            position, damaged = start.end(), damaged + 1
        else:
            if "cell_type" in found:
                yield found


def _code_cells(cells: list[Any], problems: list[Notice]) -> Iterator[SourceCell]:
    for number, cell in enumerate(cells, start=1):
        match cell:
            case {"cell_type": "code", "metadata": {"tags": list(tags)}}:
                yield SourceCell(number, _source(cell), is_name_cell="name" in tags)
            case {"cell_type": "code"}:
                yield SourceCell(number, _source(cell))
            case {"metadata": {"tags": list(tags)}} if "exercise" in tags:  # one key does this
                changed = phrase("cell {cell} is no longer a code cell, so it was not run")
                problems.append(notice(changed, cell=number))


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


def _language(notebook: dict[str, Any]) -> str:
    """One that does not say is English."""
    with suppress(KeyError, TypeError, ValueError):
        return named(str(notebook["metadata"]["tensorlab"]["language"]))
    return ENGLISH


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

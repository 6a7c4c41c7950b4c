"""The results as CSV files that a spreadsheet opens correctly."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from tensorlab.course.grading.results import Grade

FORMULA_STARTS = tuple("=+-@＝＋－＠")
Value = str | int | None


def write_grades(grades: list[Grade], path: Path) -> None:
    """One row for each file."""
    rows = (
        [grade.file, grade.student, grade.lesson, grade.correct, grade.total, grade.problem]
        for grade in grades
    )
    _write(path, ["file", "student", "lesson", "correct", "total", "problem"], rows)


def write_answers(grades: list[Grade], path: Path) -> None:
    """One row for each file and exercise."""
    rows = (
        [grade.file, grade.student, answer.exercise, answer.status, answer.misconception]
        for grade in grades
        for answer in grade.answers
    )
    _write(path, ["file", "student", "exercise", "status", "misconception"], rows)


def _write(path: Path, header: list[str], rows: Iterable[Sequence[Value]]) -> None:
    # Without the byte order mark that utf-8-sig writes, Excel garbles every name outside ASCII.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows(map(_as_text, row) for row in rows)


def _as_text(value: Value) -> Value:
    """Put an apostrophe before text that a spreadsheet would run as a formula.

    >>> _as_text("=1+1"), _as_text("Ada")
    ("'=1+1", 'Ada')
    """
    if isinstance(value, str) and value.lstrip().startswith(FORMULA_STARTS):
        return f"'{value}"
    return value

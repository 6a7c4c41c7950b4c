"""The two tables that a teacher fills in: what each exercise is worth, and marks set by hand."""

import difflib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from tensorlab.course.grading.collecting.students import Student
from tensorlab.course.grading.collecting.tables import CsvLine, number, plain_id, read_table
from tensorlab.language import say

TOTAL = "(total)"  # in place of an exercise's name, which may itself be `total`
POINTS_COLUMNS = ["exercise", "points"]
OVERRIDES_COLUMNS = ["id", "exercise", "points", "note"]

Overrides = dict[Student, dict[str, float]]


@dataclass(frozen=True)
class Tables:
    """Reads them, given the names of all exercises. A table that is not there is empty."""

    exercises: Collection[str]
    encoding: str | None = None

    def points(self, path: Path) -> dict[str, float]:
        worth: dict[str, float] = {}
        for line in self._read(path, POINTS_COLUMNS):
            is_known = line.cell("exercise") in self.exercises
            if is_known or line.cell("points") != "1":  # or else left from another assignment
                _enter(line, worth, self._exercise(line))
        return worth

    def overrides(self, path: Path, students: list[Student]) -> Overrides:
        overrides: Overrides = {}
        for line in self._read(path, OVERRIDES_COLUMNS[:3]):
            is_total = line.cell("exercise").lower() in {"", "total"} - {*self.exercises}
            name = TOTAL if is_total else self._exercise(line)
            _enter(line, overrides.setdefault(_student(line, students), {}), name)
        return overrides

    def _read(self, path: Path, columns: list[str]) -> list[CsvLine]:
        if not path.exists():
            return []
        wanted = say("the columns {columns}", columns=", ".join(columns))
        return read_table(path, set(columns).issubset, wanted, self.encoding).lines

    def _exercise(self, line: CsvLine) -> str:
        typed = line.cell("exercise")
        for name in (typed, typed.lower()):  # a spreadsheet may have added a capital
            if name in self.exercises:
                return name
        if near := difflib.get_close_matches(typed, self.exercises, n=1):
            raise line.error(
                say("no exercise is called `{name}`. Is it `{near}`?", name=typed, near=near[0])
            )
        raise line.error(say("no exercise is called `{name}`", name=typed))


def _enter(line: CsvLine, entries: dict[str, float], name: str) -> None:
    text = line.cell("points")
    if line.table.delimiter == "," and "".join(line.cells[len(line.table.header) :]).strip():
        raise line.error(say("it has more cells than the header. Write 1.5, and not 1,5"))
    if (points := number(text)) is None:
        raise line.error(say("`{text}` is not a number of points, such as 1.5", text=text))
    if entries.setdefault(name, points) != points:
        raise line.error(say("an earlier line gives other points for `{name}`", name=name))


def _student(line: CsvLine, students: list[Student]) -> Student:
    def plain(id: str) -> str:
        return plain_id(id).casefold().lstrip("0")  # a spreadsheet drops the zeros of 0042

    typed = line.cell("id")
    for found in (
        [each for each in students if each.id == typed],
        [each for each in students if plain(each.id) == plain(typed)],
        [each for each in students if each.member and typed in each.member.other_ids],
    ):
        if len(found) == 1 and typed:
            return found[0]
    raise line.error(say("no student has the id `{id}`: see gradebook.csv", id=typed))

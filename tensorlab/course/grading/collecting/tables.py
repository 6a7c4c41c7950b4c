"""Read a table as a learning platform or a spreadsheet saves it."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from tensorlab.language import say

MAX_TABLE_BYTES = 20 * 2**20
LINES_ABOVE_THE_HEADER = 20


@dataclass
class CsvTable:
    path: Path
    header: list[str]
    delimiter: str
    lines: list["CsvLine"] = field(default_factory=list)  # those below the header, but no empty one

    def column(self, *titles: str) -> int | None:
        """The position of the first of these columns that is there, however it is capitalised."""
        keys = [key(title) for title in self.header]
        return next((keys.index(key(title)) for title in titles if key(title) in keys), None)


@dataclass(eq=False)
class CsvLine:
    table: CsvTable
    number: int
    cells: list[str]  # no fewer than the header has

    def cell(self, *titles: str) -> str:
        column = self.table.column(*titles)
        return "" if column is None else " ".join(self.cells[column].split())

    def error(self, reason: str) -> ValueError:
        where = {"file": self.table.path.name, "line": self.number}
        return ValueError(say("{file}, line {line}: {reason}", reason=reason, **where))


def key(title: str) -> str:
    """A column's title, without what differs from one export to the next.

    >>> key(" Org Defined ID") == key("OrgDefinedId")
    True
    """
    return re.sub(r"[\W_]", "", title).casefold()


def plain_id(text: str) -> str:
    """An id without what Brightspace or a spreadsheet adds to it.

    >>> plain_id("#0042"), plain_id("'0042"), plain_id("42.0"), plain_id("ada.0")
    ('0042', '0042', '42', 'ada.0')
    """
    return re.sub(r"^(\d+)\.0$", r"\1", unicodedata.normalize("NFKC", text).lstrip("#'"))


def read_table(
    path: Path, is_header: Callable[[set[str]], bool], wanted: str, encoding: str | None = None
) -> CsvTable:
    """The table under the first line whose keys satisfy `is_header`, which `wanted` describes."""
    if path.stat().st_size > MAX_TABLE_BYTES:
        size = MAX_TABLE_BYTES >> 20
        raise ValueError(say("{file} is too large: over {size} MiB", file=path.name, size=size))
    content = path.read_bytes()
    try:
        text = content.decode(encoding or json.detect_encoding(content))
    except (UnicodeDecodeError, LookupError) as error:
        advice = say(
            "{file} cannot be read as text ({reason}). Save it as CSV UTF-8, or name its encoding, "
            "as in --csv-encoding gbk or --csv-encoding cp1252",
            file=path.name,
            reason=error,
        )
        raise ValueError(advice) from error
    for delimiter in ",;\t|":
        try:
            reader = csv.reader(io.StringIO(text, ""), delimiter=delimiter, skipinitialspace=True)
            rows = [(reader.line_num, row) for row in reader if "".join(row).strip()]
        except csv.Error:
            continue
        for position, (_, header) in enumerate(rows[:LINES_ABOVE_THE_HEADER]):
            if is_header({key(title) for title in header}):
                table = CsvTable(path, header, delimiter)
                for line, row in rows[position + 1 :]:
                    if row != header:
                        padding = [""] * (len(header) - len(row))
                        table.lines.append(CsvLine(table, line, row + padding))
                return table
    raise ValueError(say("{file} has no header with {wanted}", file=path.name, wanted=wanted))


def number(text: str) -> float | None:
    """A number that is not negative, with a decimal point or comma.

    >>> number("1.5"), number("1,5"), number("1,500"), number("-1"), number("two")
    (1.5, 1.5, None, None, None)
    """
    text = unicodedata.normalize("NFKC", text).strip()  # a Chinese keyboard types ０．５
    is_number = re.fullmatch(r"\d+(\.\d*|,\d\d?)?(E[+-]0\d)?|\.\d+", text)
    return float(text.replace(",", ".")) if is_number else None

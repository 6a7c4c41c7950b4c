"""The roster, with the marks in it, in the form that its platform imports.

Other assignments' columns are left out, so that an old export cannot undo newer marks.
"""

import re
from collections.abc import Iterable

from tensorlab.course.grading.collecting.platforms import Platform
from tensorlab.course.grading.collecting.roster import Roster
from tensorlab.course.grading.collecting.tables import key, number
from tensorlab.course.grading.marking.gradebook import Gradebook
from tensorlab.course.grading.marking.spreadsheets import Value, as_csv, as_text
from tensorlab.language import phrase, say

KEPT = {
    Platform.CANVAS: ["Student", "ID", "SIS User ID", "SIS Login ID", "Integration ID", "Section"],
    Platform.BLACKBOARD: ["Last Name", "First Name", "Username", "Student ID"],
    Platform.BRIGHTSPACE: ["OrgDefinedId", "Username"],
}
# What Canvas, Blackboard and Brightspace put after an assignment's name.
DECORATION = re.compile(r" \(\d+\)$|( ?\[.*\])? ?\|\d+$| Points Grade( <.*>)?$")
MAXIMUM = re.compile(r"(?:Total Pts|MaxPoints): ?([\d.,]+)")


def upload(book: Gradebook, roster: Roster, name: str | None) -> tuple[bytes, str]:
    """The file, and what to say of it. The column `name` is made if the export has none."""
    table, platform = roster.table, roster.platform
    name = name or usual_name(book.lessons)
    column = find_column(roster, name)
    title = f"{name} Points Grade" if platform is Platform.BRIGHTSPACE else name
    title = title if column is None else table.header[column]
    out_of = _maximum(roster, column) or book.out_of

    kept = list(range(len(table.header)))
    if platform in KEPT:
        kept = [
            at for at in kept if key(table.header[at]) in map(key, KEPT[platform]) or at == column
        ]

    def line(cells: list[str], mark: Value, last: str = "#") -> list[Value]:
        found: list[Value] = [mark if at == column else cells[at] for at in kept]
        return found + [mark] * (column is None) + [last] * (platform is Platform.BRIGHTSPACE)

    lines = []
    if platform is Platform.CANVAS:
        lines.append(line(["    Points Possible", *[""] * len(table.header)], out_of))
    for row in book.rows:
        if member := row.student.member:
            mark: Value = None if column is None else member.line.cells[column]  # such as "excused"
            if row.points is not None and row.is_set_work:
                mark = row.points * out_of / row.out_of if row.out_of else row.points
            lines.append(line(member.line.cells, mark))
    header = [str(cell) for cell in line(table.header, title, "End-of-Line Indicator")]
    told = (
        phrase("upload.csv adds the column “{column}”, out of {out_of}.")
        if column is None
        else phrase("upload.csv fills in the column “{column}”, out of {out_of}.")
    )
    return as_csv(header, lines), say(told, column=title, out_of=as_text(out_of))


def usual_name(lessons: Iterable[int]) -> str:
    return "tensorlab " + " ".join(f"{lesson:02}" for lesson in sorted(set(lessons)))


def find_column(roster: Roster, name: str) -> int | None:
    """Where the export has the assignment. A name that could mean two columns is refused."""
    if roster.platform is Platform.MOODLE:
        return roster.table.column("Grade", "成绩")
    header = roster.table.header
    found = [at for at, title in enumerate(header) if title == name] or [
        at for at, title in enumerate(header) if key(DECORATION.sub("", title)) == key(name)
    ]
    if len(found) > 1:
        titles = ", ".join(header[at] for at in found)
        raise ValueError(say("--column could mean any of these: {titles}", titles=titles))
    return found[0] if found else None


def _maximum(roster: Roster, column: int | None) -> float | None:
    """What the platform marks the assignment out of."""
    table = roster.table
    if column is None:
        return None
    if roster.platform is Platform.MOODLE:
        return number(roster.members[0].line.cell("Maximum Grade", "最高成绩"))
    if roster.platform is Platform.CANVAS:
        rows = (line.cells for line in table.lines if key(line.cells[0]) == "pointspossible")
        return next((number(row[column]) for row in rows), None)
    stated = MAXIMUM.search(table.header[column])
    return number(stated[1]) if stated else None

"""The list of a class, as a learning platform exports it or a teacher types it."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from tensorlab.course.grading.collecting.platforms import Platform
from tensorlab.course.grading.collecting.tables import CsvLine, CsvTable, key, plain_id, read_table
from tensorlab.language import say

# The columns by which each platform's export is known. The first holds the id of its downloads.
SIGNS = [
    (Platform.CANVAS, ["ID", "Student", "Section"]),
    (Platform.GITHUB, ["github_username", "identifier"]),
    (Platform.MOODLE, ["Identifier", "Grade"]),
    (Platform.MOODLE, ["标识符", "成绩"]),
    (Platform.BRIGHTSPACE, ["OrgDefinedId", "End-of-Line Indicator"]),
    (Platform.BRIGHTSPACE, ["Username", "End-of-Line Indicator"]),
    (Platform.BLACKBOARD, ["Username", "Last Name", "First Name"]),
]
IDS = [
    *("ID", "Student ID", "Student number", "ID number", "学号", "SIS User ID", "OrgDefinedId"),
    *("Username", "用户名", "SIS Login ID", "github_username", "Identifier"),
    *("Email", "Email address"),
]
NAMES = ["Full name", "Name", "Student", "Student name", "姓名", "全名"]
FIRST_NAMES, LAST_NAMES = ["First name", "名字"], ["Last name", "Surname", "姓氏"]
CANVAS_TEST_STUDENT = ("Student, Test", "Test Student")


@dataclass(frozen=True, eq=False)
class Member:
    """One student of a roster."""

    id: str
    name: str
    other_ids: tuple[str, ...]  # a login, a student number, an email address
    line: CsvLine
    is_late: bool | None = None


@dataclass
class Roster:
    platform: Platform | None
    table: CsvTable
    members: list[Member]


def read_roster(path: Path, encoding: str | None = None) -> Roster:
    known = {key(title) for title in [*IDS, *NAMES, *LAST_NAMES, "标识符"]}
    wanted = say("a column such as `id`, `username` or `name`")
    table = read_table(path, lambda keys: not keys.isdisjoint(known), wanted, encoding)
    platform, signs = next(
        (each for each in SIGNS if all(table.column(title) is not None for title in each[1])),
        (None, []),
    )
    members: dict[str, Member] = {}
    for line in table.lines:
        member = _member(line, platform, [*signs[:1], *IDS])
        if member is None:
            continue
        if members.setdefault(member.id.casefold(), member).name != member.name:
            raise line.error(say("two students have the id {id}", id=member.id))
        if members[member.id.casefold()] is not member and not member.other_ids:
            twins = say("two students are called {name}: add an `id` column", name=member.name)
            raise line.error(twins)
    if not members:
        raise ValueError(say("{file} lists no student", file=path.name))
    return Roster(platform, table, list(members.values()))


def _member(line: CsvLine, platform: Platform | None, id_titles: list[str]) -> Member | None:
    ids = [plain_id(line.cell(title)) for title in id_titles]
    parts = line.cell(*FIRST_NAMES), line.cell(*LAST_NAMES)
    name = line.cell(*NAMES) or " ".join(parts).strip()
    is_late = None
    match platform:
        case Platform.CANVAS if not ids[0] or name in CANVAS_TEST_STUDENT:
            return None  # such as the row "Points Possible"
        case Platform.MOODLE:
            ids[0] = re.sub(r"^\D+", "", ids[0])  # "Participant 123"
            # Its file names do not say, but its worksheet does: "Submitted - 2 hours late".
            if (status := line.cell("Status")).startswith("Submitted"):
                is_late = bool(re.search(r"\blate\b", status))
        case Platform.GITHUB:
            name = name or line.cell("identifier")
    given = tuple(filter(None, ids))
    return (
        Member(given[0] if given else name, name, given, line, is_late) if given or name else None
    )


def spellings(name: str) -> set[str]:
    """The ways to write a name without its spaces and accents, starting from any of its words.

    >>> sorted(spellings("Zoë Li")), spellings("Li, Zoe") == spellings("Zoë Li")
    (['lizoe', 'zoeli'], True)
    """
    parts = words(name)
    return {"".join(parts[start:] + parts[:start]) for start in range(len(parts))}


def words(name: str) -> list[str]:
    letters = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", "".join(letters).casefold())

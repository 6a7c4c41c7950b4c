"""Read who a file is from, and when, out of the name that a learning platform gave it."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto
from pathlib import PurePosixPath


class Platform(Enum):
    CANVAS = auto()
    MOODLE = auto()
    BLACKBOARD = auto()
    BRIGHTSPACE = auto()
    GITHUB = auto()


@dataclass(frozen=True)
class PlatformLabel:
    """What a platform says in the name of one file or folder of its download."""

    platform: Platform
    id: str
    name: str = ""
    file: str = ""  # what the student called it; empty for a folder of the platform's making
    late: bool | None = None
    when: datetime | None = None
    serial: int = 0  # Canvas numbers its uploads


CANVAS = re.compile(
    r"(?P<name>\S*?)_(?P<late>LATE_|late_)?(?P<id>[1-9]\d*)_"
    r"(?:(?P<serial>[1-9]\d*)_|(?=(?:text|link)\.html$))(?P<file>.+)"
)
MOODLE = re.compile(r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
BLACKBOARD = re.compile(
    r"(?P<head>.+?_.+?)_attempt_(?P<when>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|.*)"
)
BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- "
    r"(?P<day>\w+\.? \d+, \d{4}|\d+ \w+\.?,? \d{4}),? (?P<hour>\d\d?)\D?(?P<minute>\d\d)"
    r"(?:\s?(?P<half>[AP]M))?(?: - (?P<file>.+)| ?\(\d+\))?"
)
MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"


def labels(places: Iterable[PurePosixPath], top: str) -> dict[PurePosixPath, PlatformLabel]:
    """The files and folders that a platform named, among these and the folders around them.

    `top` is the name of the folder or zip that holds them all.
    """
    folders: dict[PurePosixPath, set[str]] = defaultdict(set)
    for place in places:
        for entry in (place, *place.parents[:-1]):
            folders[entry.parent].add(entry.name)
    found: dict[PurePosixPath, PlatformLabel] = {}
    for folder in sorted(folders):  # outermost first: below a label, the student chose the names
        if found.keys().isdisjoint([folder, *folder.parents]):
            names = sorted(folders[folder])
            for name, label in (
                *_canvas(names, is_download=not folder.name or "submissions" in folder.name),
                *_github(names, folder.name or top),
                *_moodle(names),
                *_blackboard(names),
                *_brightspace(names),
            ):
                found[folder / name] = label
    return found


def _matching(pattern: re.Pattern[str], names: list[str]) -> list[re.Match[str]]:
    return [match for name in names if (match := pattern.fullmatch(name))]


def _canvas(names: list[str], *, is_download: bool) -> Iterator[tuple[str, PlatformLabel]]:
    """People also write `ada_2026_10_final.ipynb`, so an id must belong to one name alone."""
    matches = _matching(CANVAS, names)
    owners = defaultdict(set)
    for match in matches:
        owners[match["id"]].add(match["name"])
    for m in matches:
        if len(owners[m["id"]]) == 1 and (is_download or len(owners) > 1):
            serial, late = int(m["serial"] or 0), bool(m["late"])
            yield (
                m[0],
                PlatformLabel(Platform.CANVAS, m["id"], m["name"], m["file"], late, serial=serial),
            )


def _moodle(names: list[str]) -> Iterator[tuple[str, PlatformLabel]]:
    for match in _matching(MOODLE, names):
        yield match[0], PlatformLabel(Platform.MOODLE, match["id"], match["name"], match["file"])


def _blackboard(names: list[str]) -> Iterator[tuple[str, PlatformLabel]]:
    """Both the title and the user may hold underscores. The title is what all files share."""
    matches = _matching(BLACKBOARD, names)
    heads = [match["head"].split("_") for match in matches]
    columns = zip(*(head[:-1] for head in heads), strict=False)
    title = len(list(itertools.takewhile(lambda words: len(set(words)) == 1, columns)))
    for match, head in zip(matches, heads, strict=True):
        user, file = "_".join(head[title or -1 :]), match["file"] or ""
        with suppress(ValueError):  # no such date
            when = datetime.strptime(match["when"], "%Y-%m-%d-%H-%M-%S")
            yield match[0], PlatformLabel(Platform.BLACKBOARD, user, file=file, when=when)


def _brightspace(names: list[str]) -> Iterator[tuple[str, PlatformLabel]]:
    for m in _matching(BRIGHTSPACE, names):
        yield (
            m[0],
            PlatformLabel(Platform.BRIGHTSPACE, m["id"], m["name"], m["file"] or "", when=_time(m)),
        )


def _time(match: re.Match[str]) -> datetime | None:
    day, year = map(int, re.findall(r"\d+", match["day"])[:2])
    month = re.sub(r"[\d\W]", "", match["day"])[:3].lower()
    hour = int(match["hour"])
    if match["half"]:
        hour = hour % 12 + (12 if match["half"] == "PM" else 0)
    try:
        return datetime(year, MONTHS.split().index(month) + 1, day, hour, int(match["minute"]))
    except ValueError:
        return None


def _github(names: list[str], folder: str) -> Iterator[tuple[str, PlatformLabel]]:
    """`gh classroom clone student-repos` makes ASSIGNMENT-submissions/ASSIGNMENT-USER."""
    assignment, _, ending = folder.removesuffix(".zip").rpartition("-")
    if ending == "submissions":
        for match in _matching(re.compile(rf"{re.escape(assignment)}-([\w-]+)"), names):
            yield match[0], PlatformLabel(Platform.GITHUB, match[1])

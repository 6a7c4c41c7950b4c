"""Keep each result as it comes, so that a second run grades only what has changed.

A result is filed under a digest of all that it depends on, tensorlab's own source included. So none
is ever out of date, and one that cannot be read is simply worked out again.
"""

import functools
import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from tensorlab.course.grading.containing.sandbox import own_packages
from tensorlab.course.grading.results import Answer, Grade, Notice, Remarks
from tensorlab.drafts import replacing

FOLDER = ".graded"
FORMAT = 1


def replace_file(path: Path, content: bytes) -> None:
    """Whenever the run is stopped, the file is whole: the old one, or the new."""
    if path.is_symlink():  # results may lie among hand-ins, whose links are never followed
        path.unlink()
    with replacing(path) as file:
        file.write(content)


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@functools.cache
def _this_release() -> list[str]:
    files = (file for package in own_packages() for file in sorted(package.rglob("*.p[yo]")))
    return [digest_of(file) for file in files]


class Store:
    def __init__(self, out: Path) -> None:
        self.folder = out / FOLDER

    def key(self, causes: Iterable[object]) -> str:
        return hashlib.sha256(ascii([FORMAT, _this_release(), *causes]).encode()).hexdigest()

    def keep(self, key: str, grade: Grade) -> None:
        stored = {"format": FORMAT, **asdict(grade)}
        replace_file(self.folder / f"{key}.json", json.dumps(stored).encode())

    def recall(self, key: str) -> Grade | None:
        try:
            stored = json.loads((self.folder / f"{key}.json").read_bytes())
            notes = ([_note(each) for each in stored[kind]] for kind in ("problems", "flags"))
            return Grade([self._answer(each) for each in stored["answers"]], *notes)
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def keep_picture(self, png: bytes) -> str:
        """Pictures wait on the disk, since a whole year's would not fit in memory."""
        name = f"{hashlib.sha256(png).hexdigest()}.png"
        replace_file(self.folder / name, png)
        return name

    def picture(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def _answer(self, stored: dict[str, Any]) -> Answer:
        diagnoses = {code: Remarks(**each) for code, each in stored["diagnoses"].items()}
        for diagnosis in diagnoses.values():
            (self.folder / diagnosis.picture).stat()  # it may have been deleted
        return replace(Answer(**stored), diagnoses=diagnoses)


def _note(stored: dict[str, Any]) -> Notice:
    values = stored["values"].items()
    return Notice(stored["message"], {k: _note(v) if isinstance(v, dict) else v for k, v in values})

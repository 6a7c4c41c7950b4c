"""What a saved notebook shows of a learner: whether it has been edited, and its verdicts."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from tensorlab.course.catalogue import find
from tensorlab.course.memory.entries import Checked

NOT_A_NOTEBOOK = OSError, ValueError, TypeError, LookupError, AttributeError, RecursionError
# A card's mark, in any language. Cards saved before there was one began their text in one way.
CARD_MARK = re.compile(r'<div class="tensorlab-card" data-exercise="(\w+)" data-status="(\w+)"')
UNMARKED_CARD = re.compile(r"(\w+): (correct|incorrect)\. ")

# The fingerprints of the copies that were written before a copy carried its own.
UNSTAMPED = {
    "00": "b357f28af90a8390",
    "01": "bb8a8d9a4abe4047",
    "02": "34f9789b16d7edbd",
    "03": "e0c84aa1be6945f2",
    "04": "77dcd8b909d6d9b2",
    "05": "2f90882370a62ad9",
    "06": "3fc5c92b81384065",
    "07": "274e3623177b2a06",
    "08": "c009a2399345d730",
    "09": "e64b3103b9aaa382",
    "10": "ddac77b91d3ac74c",
    "11": "52082137a4585be0",
    "12": "6c6b9785a6824c6a",
    "13": "ce1c03e014da9078",
    "14": "d4d8de45208d2533",
    "15": "5e70e206d3fcd7cb",
    "16": "d1fd74ba69e921d5",
    "17": "73380208cc458b37",
    "18": "2a98f2ec9d7e7a31",
    "19": "54a38fb259386529",
    "20": "38cc3faa6e2df4ab",
    "21": "6dd3a13269e470c1",
    "demo.ipynb": "21afb1ebe39af2a6",
}


@dataclass(frozen=True)
class SavedNotebook:
    fingerprint: str
    when_copied: str | None  # its fingerprint then
    has_solutions: bool
    has_been_run: bool

    @property
    def is_edited(self) -> bool:
        return self.fingerprint != self.when_copied


def fingerprint(notebook: Any) -> str:
    """Of its cells' text. Opening and running a lesson leave it as it is, and any typing does not.

    Shift+Enter on the last cell adds an empty one, so those do not count.
    """
    cells = [[cell["cell_type"], "".join(cell["source"])] for cell in notebook["cells"]]
    written = json.dumps([cell for cell in cells if cell[1]])
    return hashlib.sha256(written.encode()).hexdigest()[:16]


def look_at(path: Path) -> SavedNotebook:
    """Whatever cannot be read as a notebook counts as edited, and so is left alone."""
    try:
        notebook = json.loads(path.read_bytes())
        stamp = notebook["metadata"].get("tensorlab", {})
        return SavedNotebook(
            fingerprint(notebook),
            stamp.get("fingerprint") or UNSTAMPED.get(path.name.partition("-")[0]),
            bool(stamp.get("solutions")),
            any(cell.get("execution_count") for cell in notebook["cells"]),
        )
    except NOT_A_NOTEBOOK:
        return SavedNotebook("", None, False, False)


def saved_checks(folder: Path) -> list[Checked]:
    """The last verdict on each exercise in the outputs of a folder's notebooks."""
    found: list[Checked] = []
    for path in folder.glob("*.ipynb"):
        with suppress(*NOT_A_NOTEBOOK):
            found += _checks_in(path)
    return list({each.exercise: each for each in sorted(found, key=lambda c: c.time)}.values())


def _checks_in(path: Path) -> Iterator[Checked]:
    time = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    for cell in json.loads(path.read_bytes())["cells"]:
        for output in cell.get("outputs", []):
            forms = output.get("data", {})
            html, text = ("".join(forms.get(kind, "")) for kind in ("text/html", "text/plain"))
            verdict = CARD_MARK.match(html) or UNMARKED_CARD.match(text)
            if verdict and (exercise := find(verdict[1])):
                source = "".join(cell["source"])
                yield Checked(time, exercise.name, exercise.lesson, verdict[2], None, source)

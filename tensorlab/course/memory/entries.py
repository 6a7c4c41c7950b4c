"""The journal's format: a line of JSON for each entry. docs/learners.md describes it."""

from __future__ import annotations

import dataclasses
import json
from dataclasses import dataclass
from datetime import UTC, datetime

FORMAT = 1  # Learners keep these lines: to change them, raise this and go on reading earlier ones.


@dataclass(frozen=True)
class Checked:
    time: datetime
    exercise: str
    lesson: int
    status: str
    misconception: str | None
    source: str

    @property
    def is_attempt(self) -> bool:
        return self.status in ("correct", "incorrect")


@dataclass(frozen=True)
class Practised:
    time: datetime
    topic: str
    right: bool
    misconception: str | None


Entry = Checked | Practised

KINDS: dict[type[Entry], str] = {Checked: "check", Practised: "practice"}


def as_line(entry: Entry) -> bytes:
    fields = dataclasses.asdict(entry) | {"time": entry.time.isoformat()}
    text = json.dumps({"format": FORMAT, "kind": KINDS[type(entry)], **fields}, ensure_ascii=False)
    return f"{text}\n".encode(errors="replace")


def from_line(line: bytes) -> Entry | None:
    """None for a line that was cut short or spoiled, or that only a later release can read."""
    try:
        fields = json.loads(line)
        time = datetime.fromisoformat(fields["time"]).astimezone(UTC)
        version, misconception = fields["format"], fields["misconception"]
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
        return None
    if version != 1 or not isinstance(misconception, str | None):
        return None
    match fields:
        case {"exercise": str(name), "lesson": int(lesson), "status": str(status), "source": str()}:
            return Checked(time, name, lesson, status, misconception, fields["source"])
        case {"topic": str(topic), "right": bool(right)}:
            return Practised(time, topic, right, misconception)
    return None

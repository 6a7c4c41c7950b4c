"""A finding, the rules that make them, and how they read as text."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

from tensorlab.inspection.code.source import Site
from tensorlab.inspection.dimensions.identity import Trail
from tensorlab.inspection.observing.events import Event, Operand
from tensorlab.inspection.words import aligned, shortened, wrapped
from tensorlab.language import say

if TYPE_CHECKING:
    from tensorlab.inspection.observing.recorder import Recorder

MOST_LINES = 4
_WIDTH = 96


class Note(NamedTuple):
    """Something to say about one line."""

    site: Site
    text: str


class Exhibit(NamedTuple):
    """A tensor that a finding is about, and its dimensions that are at fault."""

    name: str
    trail: Trail
    marked: tuple[int, ...] = ()


def notes_at(text: str, *sites: Site | None) -> list[Note]:
    """The same words on each of these lines. A line that is not known gets no note."""
    return [Note(site, text) for site in sites if site]


def exhibit(operand: Operand, *marked: int) -> Exhibit:
    return Exhibit(operand.source, operand.trail, marked)


@dataclass(eq=False)
class Finding:
    """The first note is the cause, at the likeliest line. A remedy is code that has been tried."""

    kind: str
    notes: list[Note]
    noticed_at: Site
    _: KW_ONLY
    exhibits: Sequence[Exhibit] = ()
    remedies: Sequence[str] = ()
    is_a_question: bool = False  # too unsure for a whole program, but worth asking of one line

    @property
    def place(self) -> str:
        return str(self.notes[0].site)

    def repeats(self, other: Finding) -> bool:
        return (self.kind, self.place) == (other.kind, other.place)

    def __str__(self) -> str:
        (site, cause), *others = self.notes
        lines = _noted(site, cause)
        rows = []
        for name, trail, _ in self.exhibits:
            device = "" if trail.device == "cpu" else f" {trail.device}"
            rows.append([shortened(name, 36), f"{trail}  {trail.dtype}{device}"])
        lines += [f"    {line}" for line in aligned(rows)]
        lines += ["    " + say("Try: {code}", code=remedy) for remedy in self.remedies]
        for site, text in others:
            lines += _noted(site, say("note: {text}", text=text))
        return "\n".join(lines)


class SilentRule:
    """Watches a run for one kind of silent mistake.

    It sees the first passes of each line, and fewer and fewer of the later ones, unless it puts
    itself among an event's `watchers`.
    """

    kind: str  # of its findings

    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        # Findings that are to wait until the use of a result bears them out.
        self.doubts: WeakKeyDictionary[Trail, Finding] = WeakKeyDictionary()
        self.start()

    def start(self) -> None:
        """The program is about to run."""

    def before(self, event: Event) -> None:
        """The event is about to run."""

    def after(self, event: Event) -> None:
        """The event has its result."""

    def finish(self) -> None:
        """The program has ended."""

    def watch(self, event: Event) -> None:
        if self not in event.watchers:
            event.watchers.append(self)

    def finding(self, site: Site, cause: str, *notes: Note, **fields: Any) -> Finding:
        """Unless `fields` say otherwise, it is of the rule's kind, and noticed at its cause."""
        kind, noticed_at = fields.pop("kind", self.kind), fields.pop("noticed_at", site)
        return Finding(kind, [Note(site, cause), *notes], noticed_at, **fields)

    def report(self, site: Site, cause: str, *notes: Note, **fields: Any) -> None:
        self.recorder.report(self.finding(site, cause, *notes, **fields))

    def confirm(self, event: Event, through: Callable[[Trail], bool]) -> None:
        """Report the doubts about whatever went into this event, by steps that `through` allows."""
        for operand in event.operands if self.doubts else ():
            for trail in operand.trail.history(through):
                if doubt := self.doubts.pop(trail, None):
                    doubt.is_a_question = False
                    self.recorder.report(doubt)


def within_limit(findings: Sequence[Finding]) -> list[Finding]:
    """Keep notes on four lines in all: first the causes, and then what bears on them."""
    first = [note for finding in findings[:1] for note in finding.notes[:2]]
    causes = [finding.notes[0] for finding in findings]
    ranked = [*first, *causes, *(note for finding in findings for note in finding.notes)]
    named = list(dict.fromkeys(str(note.site) for note in ranked))[:MOST_LINES]
    for finding in findings:
        once: dict[str, Note] = {}
        for note in finding.notes:
            once.setdefault(str(note.site), note)
        finding.notes = [note for place, note in once.items() if place in (*named, finding.place)]
    return [finding for finding in findings if finding.place in named]


def _noted(site: Site, text: str) -> list[str]:
    first, *rest = wrapped(f"{site}: {text}", _WIDTH)
    code = shortened(site.line_text, 2 * _WIDTH)
    return [first, *(f"  {line}" for line in rest), f"    | {code}"]

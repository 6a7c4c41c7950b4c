"""Shapes as rows of named, coloured dimensions: a row for each step, and a card for a finding."""

from collections.abc import Sequence

from tensorlab.inspection.advice.findings import Exhibit, Finding, Note
from tensorlab.inspection.dimensions.identity import Axis, Dim, Trail
from tensorlab.inspection.observing.steps import Step
from tensorlab.inspection.words import shortened
from tensorlab.language import phrase, say
from tensorlab_widgets.scene.layout import Scene, column, flow, pad, room, row, within
from tensorlab_widgets.scene.marks import Box, Span
from tensorlab_widgets.scene.palette import DIMENSION_ROLES
from tensorlab_widgets.scene.words import Tone, badge, code, label, sentence, table

TONES: dict[str, Tone] = {"view": "view", "copy": "copy", "in place": "plain", "error": "error"}
WORDS = {
    "view": phrase("view"),
    "copy": phrase("copy"),
    "in place": phrase("in place"),
    "error": phrase("error"),
}
CHARACTER = 7.9  # the width of one, in code
PROSE_WIDTH = 800


class Colours:
    """A dimension keeps its colour from step to step, and no two of one tensor share one."""

    def __init__(self) -> None:
        self._known: dict[Dim, str] = {}

    def learn(self, trail: Trail) -> None:
        dims = [dim for axis in trail.axes for dim in axis]
        for dim in (dim for dim in dims if dim not in self._known):
            taken, used = {self._known.get(other) for other in dims}, list(self._known.values())
            free = [colour for colour in DIMENSION_ROLES if colour not in taken] or DIMENSION_ROLES
            inherited = self._known.get(dim.parent, "") if dim.parent else ""
            self._known[dim] = inherited if inherited in free else min(free, key=used.count)

    def of(self, axis: Axis) -> str:
        return self._known.get(axis[0], "ink")

    def tiles(self, trail: Trail, marked: Sequence[int] = ()) -> Scene:
        self.learn(trail)
        tiles = [self._tile(axis, at in marked) for at, axis in enumerate(trail.axes)]
        return flow(*tiles, gap=3) if tiles else label(say("one number"), colour="muted", size=12)

    def _tile(self, axis: Axis, is_marked: bool) -> Scene:
        spans: list[Span] = []
        for dim in axis:
            spans += Span(" × ", "muted"), Span(f"{dim.label} {dim.size}".strip(), self._known[dim])
        words = pad(label(*spans[1:], size=13, bold=True), 7, 2)
        fill, ring = ("error-tint", "error") if is_marked else ("blank", None)
        line = Box(2, words.height - 2, words.width - 4, 2, self.of(axis), radius=1)
        backing = Box(0, 0, words.width, words.height, fill, ring)
        return Scene().add(backing).add(line).place(words, 0, 0)


def step_rows(steps: Sequence[tuple[int, Step]], chosen: int, colours: Colours) -> Scene:
    """Each step on one line: its code, the dimensions of its result, and its verdict."""
    rows = [_step_row(step, number == chosen, colours) for number, step in steps]
    return table(rows, gap=8, leading=3) if rows else Scene()


def _step_row(step: Step, is_chosen: bool, colours: Colours) -> list[Scene]:
    is_assigned = step.after and step.effect != "in place" and step.results == 1
    name = step.after[0].name if is_assigned else ""
    text = f"{name} = {step.title}" if name else step.title
    with within(room().width * 0.58 - 190):
        tiles = [colours.tiles(s.trail) for s in (step.after or step.before)[:1] if s.trail]
    where = say("line {line}", line=step.site.line) if step.site else ""
    word = say("new") if step.effect == "copy" and not step.before else say(WORDS[step.effect])
    repeats = label(f"×{step.passes:,}", colour="muted", size=12) if step.passes > 1 else Scene()
    return [
        label("▸" if is_chosen else " ", size=12),
        label(where, colour="muted", size=12),
        label(shortened(text, int(room().width * 0.42 / CHARACTER)), mono=True, bold=is_chosen),
        row(*tiles),
        row(badge(word, TONES[step.effect]), repeats, gap=4, align="centre"),
    ]


def card(finding: Finding, colours: Colours, under: Step | None = None) -> Scene:
    """A failed step says itself what was raised and why, so a card `under` it need not."""
    first, *others = finding.notes
    with within(min(room().width, PROSE_WIDTH + 24) - 24):
        exhibits = [_exhibited(exhibit, colours) for exhibit in finding.exhibits]
        is_said = under and under.reason and first.site == under.site
        parts = [] if is_said else [_noted(first, "ink"), flow(*exhibits, gap=20)]
        for text in finding.remedies:
            parts.append(row(badge(say("try"), "view"), _code(text, 60), gap=8, align="centre"))
        inside = pad(column(*parts, *(_noted(note, "muted") for note in others), gap=6), 12, 2)
    if inside.height <= 4:
        return Scene()
    return Scene().add(Box(0, 0, 4, inside.height, "error", radius=2)).place(inside, 0, 0)


def _exhibited(exhibit: Exhibit, colours: Colours) -> Scene:
    name, tiles = code(shortened(exhibit.name, 28)), colours.tiles(exhibit.trail, exhibit.marked)
    dtype = label(exhibit.trail.dtype, colour="muted", size=12)
    return row(name, tiles, dtype, gap=8, align="centre")


def _noted(note: Note, colour: str) -> Scene:
    place = label(str(note.site), colour="error" if colour == "ink" else colour, bold=True)
    line = row(place, _code(note.site.line_text, place.width + 12), gap=10)
    return column(line, sentence(note.text, PROSE_WIDTH, colour=colour), gap=2)


def _code(text: str, taken: float) -> Scene:
    longest = max(int((room().width - taken) / CHARACTER), 20)
    return column(*(code(text[at : at + longest]) for at in range(0, len(text), longest)), gap=2)

"""Text as scenes: labels, sentences, badges and tables."""

import textwrap
from collections.abc import Sequence
from typing import Literal

from tensorlab_widgets.scene.fonts import text_width
from tensorlab_widgets.scene.layout import Scene, column, pad, row
from tensorlab_widgets.scene.marks import Box, Label, Span

Tone = Literal["view", "copy", "error", "plain"]

CONTROL_CODES = dict.fromkeys(range(32), " ")  # No font draws them, and SVG forbids most.


def label(
    *parts: str | Span,
    colour: str = "ink",
    size: float = 13,
    mono: bool = False,
    bold: bool = False,
) -> Scene:
    """One line of text. A `Span` among its parts keeps its own colour."""
    given = (part if isinstance(part, Span) else Span(part, colour) for part in parts)
    spans = tuple(Span(span.text.translate(CONTROL_CODES), span.colour) for span in given)
    return Scene().add(Label(0, 0, spans, size, mono, bold))


def code(*parts: str | Span, colour: str = "ink", size: float = 13) -> Scene:
    """One line in a fixed-width font."""
    return label(*parts, colour=colour, size=size, mono=True)


def title(text: str, *badges: Scene, longest: int = 48) -> Scene:
    """A tensor's name or a step's code, with any badges after it."""
    name = label(shorten(text, longest), size=15, mono=True, bold=True)
    return row(Scene(height=24).place(name, 0, 1.5), *badges, gap=10, align="centre")


def badge(text: str, tone: Tone = "plain") -> Scene:
    """A verdict in a few words, such as "view" or "copy"."""
    words = pad(label(text, colour=tone, size=12), 9, 3)
    backing = Box(0, 0, words.width, words.height, f"{tone}-tint", radius=6)
    return Scene().add(backing).place(words, 0, 0)


def sentence(text: str, width: float = 620, *, colour: str = "muted", size: float = 13) -> Scene:
    """Prose, wrapped to a width."""
    lines = [line for part in text.splitlines() for line in _wrap(part, width, size)]
    return column(*(label(line, colour=colour, size=size) for line in lines), gap=2)


def table(rows: Sequence[Sequence[Scene]], *, gap: float = 8, leading: float = 2) -> Scene:
    """Scenes in aligned columns. Every row has the same number."""
    widths = [max(entry.width for entry in entries) for entries in zip(*rows, strict=True)]
    lines = []
    for entries in rows:
        boxed = [Scene(w).place(entry, 0, 0) for w, entry in zip(widths, entries, strict=True)]
        lines.append(row(*boxed, gap=gap, align="centre"))
    return column(*lines, gap=leading)


def arrow() -> Scene:
    """The "becomes" between two tensors."""
    return label("→", colour="muted", size=20)


def shorten(text: str, longest: int) -> str:
    """Text on one line, cut short with an ellipsis if it is long.

    >>> shorten("a_very_long_name", 8)
    'a_very_…'
    """
    line = " ".join(text.split())
    return line if len(line) <= longest else line[: longest - 1] + "…"


def listed(words: Sequence[str]) -> str:
    """
    >>> listed(["x", "y", "z"])
    'x, y and z'
    """
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} and {words[-1]}"


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "slot"), counted(12000, "slot")
    ('1 slot', '12,000 slots')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def signed(number: int) -> str:
    """
    >>> signed(4), signed(-7)
    ('+4', '−7')
    """
    return f"{number:+}".replace("-", "−")


def _wrap(text: str, width: float, size: float) -> list[str]:
    """The longest lines that fit, found by narrowing a count of characters."""
    for characters in range(int(width / size * 2.2), 1, -2):
        lines = textwrap.wrap(text, characters, break_on_hyphens=False)
        if all(text_width(line, size) <= width for line in lines):
            return lines
    return list(text)

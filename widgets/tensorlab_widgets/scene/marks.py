"""The six things that a painter can draw. Units are pixels, from the top left corner."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tensorlab.core.geometry import Index
from tensorlab.language import say
from tensorlab_widgets.scene.fonts import text_width
from tensorlab_widgets.scene.palette import CELL_INK, ROLES, resolve

Point = tuple[float, float]

LINE_HEIGHT = 1.4  # of the font size
CELL_FONT_SIZE = 13
OLD_FONT_SIZE = 10
LINE_WEIGHT, DASHES = 2.5, (8, 5)  # of a polyline


class Span(NamedTuple):
    """A run of text in one colour."""

    text: str
    colour: str


class Label(NamedTuple):
    """One line of text."""

    x: float
    y: float
    spans: tuple[Span, ...]
    size: float = 13
    mono: bool = False
    bold: bool = False

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)

    @property
    def width(self) -> float:
        return text_width(self.text, self.size, mono=self.mono, bold=self.bold)

    @property
    def height(self) -> float:
        return self.size * LINE_HEIGHT

    @property
    def baseline(self) -> float:
        return self.y + self.height / 2 + self.size * 0.36


class Box(NamedTuple):
    """A rounded rectangle."""

    x: float
    y: float
    width: float
    height: float
    fill: str | None
    ring: str | None = None
    radius: float = 4


class Arc(NamedTuple):
    """A curve from (x, y) to `reach` further on, pulled towards `bend`. Both are relative."""

    x: float
    y: float
    reach: Point
    bend: Point
    colour: str
    faint: bool = False
    arrow: bool = True
    weight: float = 1.7

    @property
    def opacity(self) -> float:
        return 0.35 if self.faint else 1.0

    def points(self) -> tuple[Point, Point, Point]:
        """The start, control point and end of a quadratic Bézier curve."""
        control = (self.x + self.bend[0], self.y + self.bend[1])
        return (self.x, self.y), control, (self.x + self.reach[0], self.y + self.reach[1])

    def samples(self, count: int = 64) -> list[Point]:
        """Points along the curve."""
        (x, y), (bend_x, bend_y) = self.reach, self.bend
        weights = ((2 * n * (count - n) / count**2, (n / count) ** 2) for n in range(count + 1))
        return [(self.x + b * bend_x + r * x, self.y + b * bend_y + r * y) for b, r in weights]

    def arrowhead(self) -> list[Point]:
        """The corners of the triangle at its end."""
        _, (from_x, from_y), (x, y) = self.points()
        back = math.atan2(from_y - y, from_x - x)
        barbs = [(x + 8 * math.cos(a), y + 8 * math.sin(a)) for a in (back - 0.4, back + 0.4)]
        return [(x, y), *barbs]


class Polyline(NamedTuple):
    """Straight lines through points, which are relative to the corner of its frame."""

    x: float
    y: float
    width: float
    height: float
    points: NDArray[np.float64]
    colour: str
    dashed: bool = False

    @classmethod
    def through(cls, points: NDArray[np.float64], colour: str, dashed: bool) -> "Polyline":
        (x, y), (width, height) = points.min(axis=0).tolist(), np.ptp(points, axis=0).tolist()
        return cls(x, y, width, height, points - (x, y), colour, dashed)


class Image(NamedTuple):
    """Pixels, as height × width × RGB bytes. A click sends (row, column) to the `action`."""

    x: float
    y: float
    width: float
    height: float
    pixels: NDArray[np.uint8]
    action: str = ""


class Cell(NamedTuple):
    """An element of a tensor, or a slot of a storage."""

    x: float
    y: float
    width: float
    height: float
    text: str
    fill: str
    owner: str = ""  # the name of its tensor; none in a storage strip
    at: Index = ()  # its index in that tensor, from 0
    name: str = ""  # what to call it: "x[1, 2]"
    storage: str = ""  # with `slot`: pointing at a cell lights every cell that has the same two
    slot: int = 0
    lights: tuple[str, ...] = ()  # the keys of other slots that light up with it
    ring: str | None = None
    old: str | None = None  # its text before the last write
    action: str = ""  # a click or a drag sends the first and last cell's `at` to this control
    slide: Point | None = None  # where it moves in from, relative to where it is

    @property
    def key(self) -> str:
        return slot_key(self.storage, self.slot) if self.storage else ""

    def parts(self) -> list[Box | Label]:
        """The box and the text that a painter draws for it."""
        ink = {"blank": "faded", "error-tint": "error"}.get(self.fill, CELL_INK)
        if self.old is None:
            return [*self._boxes(self.ring), self._centred(self.text, ink, CELL_FONT_SIZE, 0.5)]
        was = self._centred(_was(self.old), ink, OLD_FONT_SIZE, 0.27)
        now = self._centred(self.text, ink, CELL_FONT_SIZE, 0.72)
        return [*self._boxes(self.ring or "error"), was, now]

    def _boxes(self, ring: str | None) -> list[Box]:
        box = Box(self.x, self.y, self.width, self.height, self.fill, ring)
        if ring is None or self.fill in ROLES:
            return [box]
        # On a dark page a ring is as pale as the cell, so a dark line has to part the two.
        halo = Box(self.x - 1, self.y - 1, self.width + 2, self.height + 2, None, ring, radius=5)
        return [halo, box._replace(ring=resolve(ring, "light"))]

    def _centred(self, text: str, ink: str, size: float, level: float) -> Label:
        em_width = text_width(text, 1, mono=True)
        if em_width * size > self.width - 4:
            size = (self.width - 4) / em_width
        x = self.x + (self.width - em_width * size) / 2
        y = self.y + self.height * level - size * LINE_HEIGHT / 2
        return Label(x, y, (Span(text, ink),), size, mono=True)

    def faded(self) -> "Cell":
        """The same cell in grey, for one that plays no part."""
        return self._replace(fill="blank")

    def masked(self) -> "Cell":
        """A question mark that gives nothing away, for a quiz."""
        return Cell(self.x, self.y, self.width, self.height, "?", "blank", self.owner, self.at)


Mark = Label | Box | Arc | Polyline | Image | Cell


def width_for_old(text: str) -> float:
    """How wide a cell has to be to say that it once held this."""
    return text_width(_was(text), OLD_FONT_SIZE, mono=True) + 6


def _was(text: str) -> str:
    return say("was {value}", value=text)


def slot_key(storage: str, slot: int) -> str:
    """What the cells that show one slot have in common."""
    return f"{storage}:{slot}"

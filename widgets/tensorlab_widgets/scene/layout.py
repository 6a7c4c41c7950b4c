"""A scene is marks in a frame. Small scenes are put in rows and columns to make a picture."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal, NamedTuple

from tensorlab_widgets.scene.marks import Arc, Cell, Label, Mark

PAGE_WIDTH = 880  # What a notebook cell has room for on a laptop.

Align = Literal["start", "centre", "end"]
_SHARE_BEFORE = {"start": 0.0, "centre": 0.5, "end": 1.0}


class Room(NamedTuple):
    """The space that a scene should keep to, in the scene's own pixels."""

    width: float = PAGE_WIDTH
    height: float = math.inf
    least_cell_width: float = 0  # After a write, cells are wide enough for their old values.


_room: ContextVar[Room] = ContextVar("room", default=Room())  # noqa: B039


def room() -> Room:
    """The room for what is being drawn now. Rows, grids, strips and prose wrap to its width."""
    return _room.get()


@contextmanager
def within(width: float, height: float = math.inf, least_cell_width: float = 0) -> Iterator[None]:
    """Draw for this much room.

    >>> with within(400):
    ...     room().width
    400
    """
    token = _room.set(Room(width, height, least_cell_width or room().least_cell_width))
    try:
        yield
    finally:
        _room.reset(token)


class Placed(NamedTuple):
    """A scene inside another."""

    scene: Scene
    x: float
    y: float


class Scene:
    """Placed marks, in painting order. The frame grows to hold whatever is added.

    >>> from tensorlab_widgets.scene.marks import Box
    >>> inner = Scene().add(Box(0, 0, 30, 10, "blank"))
    >>> outer = Scene().place(inner, 5, 5)
    >>> outer.width, outer.height, outer.marks()[0].x
    (35, 15, 5)
    """

    def __init__(self, width: float = 0, height: float = 0) -> None:
        self.width = width
        self.height = height
        self._parts: list[Mark | Placed] = []

    def add(self, mark: Mark) -> Scene:
        """Add a mark where it says that it is."""
        self._parts.append(mark)
        if isinstance(mark, Arc):
            self._grow(mark.x + max(mark.reach[0], 0), mark.y + max(mark.reach[1], 0))
        else:
            self._grow(mark.x + mark.width, mark.y + mark.height)
        return self

    def place(self, scene: Scene, x: float, y: float) -> Scene:
        """Add a finished scene, with its top left corner at (x, y)."""
        self._parts.append(Placed(scene, x, y))
        self._grow(x + scene.width, y + scene.height)
        return self

    def marks(self) -> list[Mark]:
        """Every mark, in this scene's coordinates."""
        return list(self._shifted(0, 0))

    def cells(self) -> list[Cell]:
        return [mark for mark in self.marks() if isinstance(mark, Cell)]

    def labels(self) -> list[Label]:
        return [mark for mark in self.marks() if isinstance(mark, Label)]

    def with_cells(self, change: Callable[[Cell], Cell]) -> Scene:
        """The same scene, with each cell passed through `change`."""
        changed = Scene(self.width, self.height)
        changed._parts = [change(m) if isinstance(m, Cell) else m for m in self.marks()]
        return changed

    def _grow(self, right: float, bottom: float) -> None:
        self.width = max(self.width, right)
        self.height = max(self.height, bottom)

    def _shifted(self, x: float, y: float) -> Iterator[Mark]:
        for part in self._parts:
            if isinstance(part, Placed):
                yield from part.scene._shifted(x + part.x, y + part.y)
            else:
                yield part._replace(x=part.x + x, y=part.y + y) if x or y else part


def row(*scenes: Scene, gap: float = 12, align: Align = "start") -> Scene:
    """Scenes side by side. An empty `Scene()` takes no room and no gap."""
    whole = Scene(height=max((scene.height for scene in scenes), default=0))
    x = 0.0
    for scene in _not_empty(scenes):
        whole.place(scene, x, (whole.height - scene.height) * _SHARE_BEFORE[align])
        x += scene.width + gap
    return whole


def column(*scenes: Scene, gap: float = 8, align: Align = "start") -> Scene:
    """Scenes one above another. An empty `Scene()` takes no room and no gap."""
    whole = Scene(width=max((scene.width for scene in scenes), default=0))
    y = 0.0
    for scene in _not_empty(scenes):
        whole.place(scene, (whole.width - scene.width) * _SHARE_BEFORE[align], y)
        y += scene.height + gap
    return whole


def flow(*scenes: Scene, gap: float = 36, width: float = math.inf) -> Scene:
    """Scenes side by side, starting a new row when one fills `width` or the room."""
    width = min(width, room().width)
    rows: list[list[Scene]] = []
    used = 0.0
    for scene in _not_empty(scenes):
        if not rows or used + scene.width > width:
            rows.append([])
            used = 0
        rows[-1].append(scene)
        used += scene.width + gap
    return column(*(row(*members, gap=gap) for members in rows), gap=min(gap, 20))


def tall_or_low(arrange: Callable[[bool], Scene]) -> Scene:
    """`arrange(False)`, unless the room is too low for that and `arrange(True)` shrinks less."""
    tall, (width, height, _) = arrange(False), room()
    if tall.height <= height:
        return tall
    return min(tall, arrange(True), key=lambda s: max(s.width / width, s.height / height))


def pad(scene: Scene, x: float, y: float) -> Scene:
    """A scene with a margin all round."""
    return Scene(scene.width + 2 * x, scene.height + 2 * y).place(scene, x, y)


def _not_empty(scenes: tuple[Scene, ...]) -> list[Scene]:
    return [scene for scene in scenes if scene.width or scene.height]

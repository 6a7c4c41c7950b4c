"""What charts have in common: their numbers, names and colours, and panels side by side."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Unpack

import numpy as np

from tensorlab.language import say
from tensorlab_widgets.picture import Options, Picture
from tensorlab_widgets.scene.layout import Scene, flow
from tensorlab_widgets.scene.panel import question
from tensorlab_widgets.scene.plot import Numbers
from tensorlab_widgets.scene.words import label, shorten

COLOURS = ("dim1", "dim0", "dim2", "dim3", "dim4")  # The next five are dashed, or square.
MOST_PANELS = 64


def as_numbers(given: Any) -> Numbers:
    return as_array(given).astype(np.float64)


def as_array(given: Any) -> np.ndarray[Any, Any]:
    """Through lists, which every library's tensors give, with or without a gradient."""

    def plain(part: Any) -> Any:
        if isinstance(part, list | tuple | range):
            return list(map(plain, part))
        return part.tolist() if hasattr(part, "tolist") else part

    array = np.array(plain(given))
    if array.dtype.kind not in "biuf":
        raise TypeError(
            say(
                "Only real numbers can be drawn, and this {kind} holds something else.",
                kind=type(given).__name__,
            )
        )
    return array


class Panel(NamedTuple):
    """One tensor of a chart: what it shows in words, and how to draw it for the room."""

    facts: str
    draw: Callable[[], Scene]


class Panels(Picture):
    """Named panels side by side. In a quiz, each is a question."""

    def __init__(self, panels: dict[str, Panel], gap: float, **options: Unpack[Options]) -> None:
        super().__init__({}, **options)
        self._panels, self._gap = panels, gap
        self.live = False  # It has a copy of its numbers.
        self.redraw()

    def draw(self) -> Scene:
        named = self._panels.items()
        scenes = (question(name, "?") if self.hidden else panel.draw() for name, panel in named)
        return flow(*scenes, gap=self._gap)

    def describe(self) -> str:
        named = self._panels.items()
        return "\n".join(f"{name}: ?" if self.hidden else panel.facts for name, panel in named)


def by_name(names: Sequence[str], tensors: Sequence[Any], named: dict[str, Any]) -> dict[str, Any]:
    """What is to be drawn. A dict names its own tensors, as keywords do."""
    given: dict[str, Any] = {}
    for name, tensor in zip(names, tensors, strict=True):
        members = tensor if isinstance(tensor, Mapping) else {name: tensor}
        given |= {str(key): member for key, member in members.items()}
    return dict(limited(list((given | named).items())))


def limited(things: list[Any]) -> list[Any]:
    if not things:
        raise TypeError(say("There is nothing to draw: give some numbers."))
    if len(things) > MOST_PANELS:
        raise ValueError(say("At most {most} can be drawn together.", most=MOST_PANELS))
    return things


def styles() -> Iterator[tuple[str, bool]]:
    return itertools.cycle((colour, is_second) for is_second in (False, True) for colour in COLOURS)


def heading(name: str) -> Scene:
    return label(shorten(name, 28), bold=True, mono=True)


def not_drawn(count: int, *, log: bool = False) -> str:
    if not count:
        return ""
    if log:
        return say("Not drawn, being NaN, infinite or not above 0: {count:,}.", count=count)
    return say("Not drawn, being NaN or infinite: {count:,}.", count=count)

"""A tensor drawn as the picture that it holds. A large one is sampled, never read whole."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tensorlab_widgets.images import Pixels, as_bytes
from tensorlab_widgets.scene.layout import Scene, column, row
from tensorlab_widgets.scene.marks import Box, Image, Index, Span
from tensorlab_widgets.scene.shown import ShownTensor
from tensorlab_widgets.scene.words import label

MOST_SAMPLES = 128  # along a side
RING_SIZE = 9

CHANNELS = {
    "R": ("red", (1, 0, 0)),
    "G": ("green", (0, 1, 0)),
    "B": ("blue", (0, 0, 1)),
    "A": ("alpha", (1, 1, 1)),
    "L": ("grey", (1, 1, 1)),
}


@dataclass(frozen=True)
class Photo:
    """A 3-d tensor, and which of its dimensions is which: "HWC" or "CHW".

    With `refilled_from`, its elements are that tensor's in reading order, as after `reshape`.
    """

    tensor: ShownTensor
    layout: str
    refilled_from: ShownTensor | None = None

    def size(self, letter: str) -> int:
        return self.tensor.shape[self.layout.index(letter)]

    @property
    def channels(self) -> str:
        return {1: "L", 3: "RGB", 4: "RGBA"}[self.size("C")]

    @property
    def step(self) -> int:
        """How many pixels lie between one sample and the next."""
        return math.ceil(max(self.size("H"), self.size("W")) / MOST_SAMPLES)

    def index(self, row: int, column: int, channel: int) -> Index:
        return tuple({"H": row, "W": column, "C": channel}[letter] for letter in self.layout)

    def indices(self, pixel: tuple[int, int]) -> list[Index]:
        return [self.index(*pixel, channel) for channel in range(self.size("C"))]

    @cached_property
    def samples(self) -> Pixels:
        """Evenly spaced pixels, as rows × columns × channels."""
        spaced = (np.arange(0, self.size(letter), self.step) for letter in "HW")
        mesh = dict(zip("HWC", np.ix_(*spaced, np.arange(self.size("C"))), strict=True))
        index = tuple(mesh[letter] for letter in self.layout)
        source = self.refilled_from or self.tensor
        if self.refilled_from:
            index = np.unravel_index(np.ravel_multi_index(index, self.tensor.shape), source.shape)
        hops = (i * stride for i, stride in zip(index, source.strides, strict=True))
        slots = np.asarray(sum(hops, source.offset))
        values = np.array(source.storage.values(slots.ravel().tolist()), dtype=np.complex128).real
        return as_bytes(values.reshape(slots.shape), source.dtype)

    def whole(self, side: float, rings: Sequence[Index], order: str = "RGB") -> Scene:
        """All channels at once, taken to be in the given order."""
        samples = self.samples
        if self.channels == "L":
            return self._framed(samples.repeat(3, axis=2), side, rings)
        colours = samples[..., [order.index(letter) for letter in "RGB"]]
        if self.channels == "RGBA":
            opacity = samples[..., 3:] / 255
            colours = (colours * opacity + 255 * (1 - opacity)).astype(np.uint8)
        return self._framed(colours, side, rings)

    def planes(self, side: float, rings: Sequence[Index]) -> Scene:
        """Each channel alone, in its own colour, and then all of them together."""
        parts = []
        for channel, letter in enumerate(self.channels):
            word, tint = CHANNELS[letter]
            plane = self.samples[..., channel, None] * np.array(tint, dtype=np.uint8)
            own = [index for index in rings if index[self.layout.index("C")] == channel]
            colour = self.tensor.colours[self.layout.index("C")]
            number = Span(f"[{channel + self.tensor.first_index}] ", colour)
            caption = label(number, word, colour="muted", size=12)
            parts.append(column(self._framed(plane, side, own), caption, gap=2))
        together = column(self.whole(side, []), label("together", colour="muted", size=12), gap=2)
        return row(row(*parts, gap=6), together, gap=16)

    def _framed(self, pixels: Pixels, side: float, rings: Sequence[Index]) -> Scene:
        scale = side / max(self.size("H"), self.size("W"))
        width, height = (max(self.size(letter) * scale, RING_SIZE + 4) for letter in "WH")
        scene = Scene().add(Image(0, 0, width, height, np.ascontiguousarray(pixels), "pixel"))
        for index in rings:
            x, y = (
                (index[self.layout.index(letter)] + 0.5) / self.size(letter) * length
                for letter, length in (("W", width), ("H", height))
            )
            for size, colour in ((RING_SIZE + 4, "#000000"), (RING_SIZE, "#ffffff")):
                reach = (RING_SIZE + 4) / 2
                x, y = min(max(x, reach), width - reach), min(max(y, reach), height - reach)
                scene.add(Box(x - size / 2, y - size / 2, size, size, None, colour, radius=3))
        return scene

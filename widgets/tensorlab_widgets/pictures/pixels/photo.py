"""A tensor drawn as the picture that it holds, shrunk as a viewer would: by averaging."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tensorlab.core.dtypes import Array
from tensorlab.core.geometry import Index
from tensorlab.language import phrase, say
from tensorlab_widgets.images import Pixels
from tensorlab_widgets.scene.layout import Scene, column, flow
from tensorlab_widgets.scene.marks import Box, Image, Span
from tensorlab_widgets.scene.shown import ShownTensor
from tensorlab_widgets.scene.words import label

MOST_SAMPLES = 128  # along a side
RING_SIZE = 9

CHANNELS = {
    "R": (phrase("red"), (1, 0, 0)),
    "G": (phrase("green"), (0, 1, 0)),
    "B": (phrase("blue"), (0, 0, 1)),
    "A": (phrase("alpha"), (1, 1, 1)),
    "L": (phrase("grey"), (1, 1, 1)),
}


def block_side(rows: int, columns: int) -> int:
    """How many pixels, along each side, are averaged into one sample."""
    return math.ceil(max(rows, columns) / MOST_SAMPLES)


def shrunk(values: Array, layout: str) -> Array:
    """The mean of each block of pixels, as rows × columns × channels.

    Taking every nth pixel would lie: after a reshape, every third one is of the same channel.
    """
    image = values.real.transpose([layout.index(letter) for letter in "HWC"])
    rows, columns, _ = image.shape
    side = block_side(rows, columns)
    starts = np.arange(0, columns, side)
    with np.errstate(all="ignore"):
        bands = [image[top : top + side].mean(0, np.float64) for top in range(0, rows, side)]
        sums = np.add.reduceat(np.array(bands), starts, axis=1)
    return np.asarray(sums / np.diff(starts, append=columns)[:, None])


@dataclass(frozen=True)
class Photo:
    """A 3-d tensor, which of its dimensions is which ("HWC" or "CHW"), and what it looks like."""

    tensor: ShownTensor
    layout: str
    samples: Pixels

    def size(self, letter: str) -> int:
        return self.tensor.shape[self.layout.index(letter)]

    @property
    def channels(self) -> str:
        return {1: "L", 3: "RGB", 4: "RGBA"}[self.size("C")]

    def indices(self, pixel: tuple[int, int]) -> list[Index]:
        """The index of each of a pixel's channels."""
        is_last = self.layout == "HWC"
        return [(*pixel, c) if is_last else (c, *pixel) for c in range(self.size("C"))]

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
            caption = label(number, say(word), colour="muted", size=12)
            parts.append(column(self._framed(plane, side, own), caption, gap=2))
        together = column(
            self.whole(side, []), label(say("together"), colour="muted", size=12), gap=2
        )
        return flow(flow(*parts, gap=6), together, gap=16)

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

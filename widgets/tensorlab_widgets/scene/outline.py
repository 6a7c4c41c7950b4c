"""A large tensor as a deck of sheets. Its corners alone would look the same after a permute."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tensorlab.core.geometry import Index
from tensorlab.language import say
from tensorlab_widgets.scene.layout import Scene, column, pad, row
from tensorlab_widgets.scene.marks import Arc, Box, Image, Point
from tensorlab_widgets.scene.palette import resolve, slot_colour
from tensorlab_widgets.scene.shown import ShownTensor
from tensorlab_widgets.scene.words import code, label

LONGEST_SIDE, SHORTEST_SIDE = 96, 8
SLANT = 0.5  # how far right and up the deck goes, for each pixel of its depth
SHEET_GAP, GRAIN_GAP = 4, 10
DOT = 8
SHADES = 12  # along each side of the front sheet


def outline(tensor: ShownTensor, dots: Sequence[Index] = ()) -> Scene:
    """The last three dimensions, each an edge in its colour, after a count of such decks.

    Thin lines run along the dimension whose neighbours are closest in storage.
    """
    times = [
        code(f"{size} ×", colour=colour, size=15)
        for size, colour in zip(tensor.shape[:-3], tensor.colours, strict=False)
    ]
    rows = pad(code(str(tensor.shape[-2]), colour=tensor.colours[-2]), 0, 20)
    deck = row(*times, rows, _deck(tensor, dots), gap=6, align="end")
    grain = _grain(tensor)
    if grain is None:
        return deck
    words = label(say("storage runs along the lines"), colour=tensor.colours[grain], size=12)
    return column(deck, words, gap=2)


def _grain(tensor: ShownTensor) -> int | None:
    """The dimension with the shortest hop, counted from the end, if it is one of the deck's."""
    dims = [dim for dim in range(-tensor.ndim, 0) if tensor.shape[dim] > 1 and tensor.strides[dim]]
    shortest = min(dims, key=lambda dim: abs(tensor.strides[dim]), default=None)
    return shortest if shortest in (-3, -2, -1) else None


def _deck(tensor: ShownTensor, dots: Sequence[Index]) -> Scene:
    shape, colours = (1, *tensor.shape)[-3:], tensor.colours
    # By the square root, or a side of 3 would vanish beside one of 224.
    sides = (max(LONGEST_SIDE * math.sqrt(size / max(shape)), SHORTEST_SIDE) for size in shape)
    length, height, width = sides
    sheets = min(shape[0], max(int(length * SLANT / SHEET_GAP), 3))
    depth = max(length * SLANT, SHEET_GAP * (sheets - 1)) if sheets > 1 else 0
    top = depth + 2

    def line(start: Point, reach: Point, colour: str, weight: float) -> None:
        half = reach[0] / 2, reach[1] / 2
        deck.add(Arc(start[0] + 2, start[1], reach, half, colour, arrow=False, weight=weight))

    deck = Scene()
    for sheet in reversed(range(sheets)):
        share = sheet / max(sheets - 1, 1)
        slot = tensor.offset + round(share * (shape[0] - 1)) * (0, *tensor.strides)[-3]
        x, y = 2 + share * depth, top - share * depth
        deck.add(Box(x - 1, y - 1, width + 2, height + 2, "muted", radius=1))
        deck.add(Box(x, y, width, height, _colour(tensor, slot), radius=0))
    deck.add(Image(2, top, width, height, _front(tensor)))
    if (grain := _grain(tensor)) is not None:
        ink = resolve(colours[grain], "light")  # Sheets are pale in both themes.
        for x in _spaced(width) if grain != -1 else ():
            line((x, top), (0, height) if grain == -2 else (depth, -depth), ink, 1)
        for y in _spaced(height) if grain != -2 else ():
            start, reach = (0, (width, 0)) if grain == -1 else (width, (depth, -depth))
            line((start, top + y), reach, ink, 1)
    line((0, top), (0, height), colours[-2], 3)
    line((0, top + height), (width, 0), colours[-1], 3)
    columns = code(str(shape[2]), colour=colours[-1])
    deck.place(columns, max(2 + (width - columns.width) / 2, 0), top + height + 2)
    if tensor.ndim > 2:
        line((width, top + height), (depth, -depth), colours[-3], 3)
        count = code(str(shape[0]), colour=colours[-3])
        deck.place(count, width + depth / 2 + 16, max(top + height - depth / 2 - 12, 0))
    for index in dots:
        back, down, across = (i / size for i, size in zip((0, *index)[-3:], shape, strict=True))
        x, y = back * depth + across * width, top - back * depth + down * height
        deck.add(Box(max(x - 2, 0), max(y - 4, 0), DOT, DOT, resolve("error", "light"), "paper"))
    return deck


def _front(tensor: ShownTensor) -> NDArray[np.uint8]:
    """The first matrix, in the colours of its slots."""
    down, across = (
        np.linspace(0, size - 1, SHADES).round() * stride
        for size, stride in zip(tensor.shape[-2:], tensor.strides[-2:], strict=True)
    )
    colours = (_colour(tensor, int(slot)) for slot in (tensor.offset + down[:, None] + across).flat)
    rgb = bytes.fromhex("".join(colour[1:] for colour in colours))
    return np.frombuffer(rgb, np.uint8).reshape(SHADES, SHADES, 3)


def _colour(tensor: ShownTensor, slot: int) -> str:
    storage = tensor.storage  # A hand-made geometry may run off it.
    return slot_colour(storage.number, max(min(slot, storage.size - 1), 0), storage.size)


def _spaced(length: float) -> list[float]:
    count = max(int(length // GRAIN_GAP), 1)
    return [(place + 0.5) * length / count for place in range(count)]

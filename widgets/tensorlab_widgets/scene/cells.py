"""What grids and strips have in common: a slot as a cell, and a line of cells."""

import math
from collections.abc import Iterable

from tensorlab.inspection.memory.libraries import Value
from tensorlab_widgets.scene.folding import Line
from tensorlab_widgets.scene.fonts import MONO_ADVANCE, text_width
from tensorlab_widgets.scene.layout import room
from tensorlab_widgets.scene.marks import CELL_FONT_SIZE, LINE_HEIGHT, Cell, Label, Span
from tensorlab_widgets.scene.palette import slot_colour
from tensorlab_widgets.scene.shown import ShownStorage

CELL_SIZE = 32
CELL_GAP = 3
FOLD_SIZE = 18  # The room taken by the dots that stand for what is left out.
INDEX_FONT_SIZE = 11
LARGEST_EXACT = 10**8


def value_text(value: Value) -> str:
    """A value in a few characters. As in PyTorch, a float always shows that it is one.

    >>> [value_text(v) for v in (7, 7.0, 1 / 3, -1234.56, 2e-9, 2**62, float("nan"), True)]
    ['7', '7.', '0.333', '-1235.', '2e-9', '4.61e18', 'nan', 'True']
    """
    if value is None:
        return "?"
    if isinstance(value, complex):
        return f"{value:.2g}"
    if not math.isfinite(value) or (isinstance(value, int) and abs(value) < LARGEST_EXACT):
        return str(value)
    if abs(value) >= LARGEST_EXACT or 0 < abs(value) < 0.001:
        digits, exponent = f"{value:.2e}".split("e")
        return f"{digits.rstrip('0').rstrip('.')}e{int(exponent)}"
    if abs(value) >= 1000:
        return f"{value:.0f}."
    text = f"{value:.4g}" if abs(value) >= 1 else f"{value:.3g}"
    return text if "." in text else f"{text}."


def slot_texts(storage: ShownStorage, slots: Iterable[int]) -> dict[int, str]:
    """What each of these slots holds, read in one go."""
    distinct = list(set(slots))
    return dict(zip(distinct, map(value_text, storage.values(distinct)), strict=True))


def cell_width(texts: Iterable[str], largest_index: int) -> float:
    """Wide enough for every value, and for the index that is written beside it."""
    value = max(map(len, texts), default=0) * MONO_ADVANCE * CELL_FONT_SIZE + 8
    index = text_width(str(largest_index), INDEX_FONT_SIZE, mono=True) + 6
    return math.ceil(max(CELL_SIZE, value, index, room().least_cell_width))


def slot_cell(
    storage: ShownStorage, slot: int, text: str, x: float, y: float, width: float
) -> Cell:
    """The cell for one slot, in that slot's colour."""
    if not 0 <= slot < storage.size:
        return Cell(x, y, width, CELL_SIZE, "×", "error-tint", storage=storage.letter, slot=slot)
    fill = slot_colour(storage.number, slot, storage.size)
    return Cell(x, y, width, CELL_SIZE, text, fill, storage=storage.letter, slot=slot)


def positions(line: Line, size: float, start: float = 0) -> list[float]:
    """Where each cell or gap of a line begins."""
    starts = []
    for index in line:
        starts.append(start)
        start += (FOLD_SIZE if index is None else size) + CELL_GAP
    return starts


def centred(text: str, x: float, y: float, colour: str, size: float = INDEX_FONT_SIZE) -> Label:
    """A short label whose middle is at (x, y)."""
    left = x - text_width(text, size, mono=True) / 2
    return Label(left, y - size * LINE_HEIGHT / 2, (Span(text, colour),), size, mono=True)

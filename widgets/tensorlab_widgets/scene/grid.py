"""A tensor of any rank as cells: the last two dimensions make a block, the others repeat it."""

import itertools
import math
from collections.abc import Sequence

from tensorlab.core.geometry import Index
from tensorlab.language import say
from tensorlab_widgets.scene.cells import (
    CELL_GAP,
    CELL_SIZE,
    FOLD_SIZE,
    INDEX_FONT_SIZE,
    cell_width,
    centred,
    positions,
    slot_cell,
    slot_texts,
)
from tensorlab_widgets.scene.folding import MOST_CELLS, Line, drawn, fold_shape
from tensorlab_widgets.scene.fonts import text_width
from tensorlab_widgets.scene.layout import Scene, column, flow, pad, room
from tensorlab_widgets.scene.marks import Box, Cell, Label, Span
from tensorlab_widgets.scene.non_finite import pointed_out, sightings
from tensorlab_widgets.scene.outline import outline
from tensorlab_widgets.scene.shown import LONGEST_SURVEY, ShownTensor
from tensorlab_widgets.scene.words import code, label

HEADER_HEIGHT = 18


def grid(
    tensor: ShownTensor,
    *,
    keep: Sequence[Index] = (),
    width: float = math.inf,
    budget: int = MOST_CELLS,
    outlined: bool = True,
) -> Scene:
    """The elements, labelled with their true indices. Folding spares those in `keep`.

    A large tensor is `outlined`: its whole shape is sketched, above the corners of one matrix.
    """
    if tensor.numel == 0:
        return _nothing()
    width = min(width, room().width)
    outlined = outlined and tensor.ndim > 1 and tensor.numel > LONGEST_SURVEY

    def folded(keep: Sequence[Index]) -> _Grid:
        columns = max(int(width // (CELL_SIZE + CELL_GAP)), 2)
        while True:  # How wide a cell is depends on the values that are drawn.
            lines = fold_shape(tensor.shape, columns, keep, budget, one_matrix=outlined)
            attempt, columns = _Grid(tensor, lines), len(drawn(lines[-1])) if lines else 1
            if columns <= 2 or attempt.width <= width:
                return attempt
            columns = min(int(columns * width / attempt.width), columns - 1) or 1

    cells = folded(keep)
    found = sightings(tensor) if len(cells.slots) < tensor.numel else []
    places = [sighting.at for sighting in found or ()]
    cells = folded([*keep, *places]) if places else cells
    sketch = outline(tensor, places) if outlined else Scene()
    return column(sketch, pointed_out(cells.blocks((), width), tensor, found, width))


def _nothing() -> Scene:
    words = pad(label(say("no elements"), colour="muted"), 12, 7)
    frame = Box(0, 0, words.width, words.height, None, ring="rule")
    return Scene().place(Scene().add(frame).place(words, 0, 0), 0, HEADER_HEIGHT)


class _Grid:
    """The indices chosen for drawing, and the measures that all blocks share."""

    def __init__(self, tensor: ShownTensor, lines: list[Line]) -> None:
        self.tensor, self.lines = tensor, lines
        indices = itertools.product(*map(drawn, lines))
        self.slots = {index: tensor.slot(index) for index in indices}
        self.texts = slot_texts(tensor.storage, self.slots.values())
        last = [size - 1 + tensor.first_index for size in tensor.shape]
        self.cell_width = cell_width(self.texts.values(), last[-1] if last else 0)
        self.left = 0.0
        if tensor.ndim > 1:
            self.left = text_width(str(last[-2]), INDEX_FONT_SIZE, mono=True) + 7

    @property
    def width(self) -> float:
        """Of one block."""
        return positions([*self.lines[-1], 0], self.cell_width, self.left)[-1] - CELL_GAP

    def blocks(self, leading: Index, width: float) -> Scene:
        """Everything whose index starts with `leading`. Dimensions go across and down in turn."""
        dim = len(leading)
        if dim >= self.tensor.ndim - 2:
            return column(self._block_title(leading), self._block(leading), gap=0)
        across = (self.tensor.ndim - dim) % 2 == 1
        parts = [
            self._dots(dim, across) if index is None else self.blocks((*leading, index), width)
            for index in self.lines[dim]
        ]
        gap = 8 * (self.tensor.ndim - dim - 1)  # The outer the dimension, the wider its gaps.
        return flow(*parts, gap=gap, width=width) if across else column(*parts, gap=gap / 2)

    def _dots(self, dim: int, across: bool) -> Scene:
        dots = code("⋯" if across else "⋮", colour=self.tensor.colours[dim], size=15)
        return pad(dots, 0, 2 * HEADER_HEIGHT) if across else pad(dots, self.left, 0)

    def _block_title(self, leading: Index) -> Scene:
        if not leading:
            return Scene()
        parts: list[str | Span] = ["["]
        for index, colour in zip(leading, self.tensor.colours, strict=False):
            parts += [Span(str(index + self.tensor.first_index), colour), ", "]
        words = code(*parts, ":, :]", colour="muted", size=12)
        return Scene().place(words, self.left, 0)

    def _block(self, leading: Index) -> Scene:
        # A vector is drawn as one row, and a 0-d tensor as one row of one column.
        single: Line = [0]
        rows, columns = [single, single, *self.lines][-2:]
        xs = positions(columns, self.cell_width, self.left)
        ys = positions(rows, CELL_SIZE, HEADER_HEIGHT)
        tensor, block = self.tensor, Scene()
        for j, x in zip(columns, xs, strict=True):
            if j is not None and tensor.ndim > 0:
                block.add(self._index_label(-1, j, x + self.cell_width / 2, 8))
        for i, y in zip(rows, ys, strict=True):
            if i is not None and tensor.ndim > 1:
                block.add(self._index_label(-2, i, (self.left - 7) / 2, y + CELL_SIZE / 2))
        for i, y in zip(rows, ys, strict=True):
            for j, x in zip(columns, xs, strict=True):
                if i is None or j is None:
                    block.add(self._gap(i, j, x, y))
                else:
                    block.add(self._cell((*leading, i, j), x, y))
        return block

    def _index_label(self, dim: int, index: int, x: float, y: float) -> Label:
        return centred(str(index + self.tensor.first_index), x, y, self.tensor.colours[dim])

    def _cell(self, place: Index, x: float, y: float) -> Cell:
        tensor, index = self.tensor, place[len(place) - self.tensor.ndim :]
        slot = self.slots[index]
        cell = slot_cell(tensor.storage, slot, self.texts[slot], x, y, self.cell_width)
        return cell._replace(owner=tensor.name, at=index, name=tensor.element_name(index))

    def _gap(self, i: int | None, j: int | None, x: float, y: float) -> Label:
        dots = "⋯" if i is not None else "⋮" if j is not None else "⋱"
        width = FOLD_SIZE if j is None else self.cell_width
        height = FOLD_SIZE if i is None else CELL_SIZE
        return centred(dots, x + width / 2, y + height / 2, "muted", size=12)

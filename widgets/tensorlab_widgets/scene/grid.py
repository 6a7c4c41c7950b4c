"""A tensor of any rank as cells: the last two dimensions make a block, the others repeat it."""

import itertools
from collections.abc import Sequence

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
from tensorlab_widgets.scene.layout import PAGE_WIDTH, Scene, column, flow, pad
from tensorlab_widgets.scene.marks import Box, Index, Span
from tensorlab_widgets.scene.shown import ShownTensor
from tensorlab_widgets.scene.words import code, label

HEADER_HEIGHT = 18


def grid(
    tensor: ShownTensor,
    *,
    keep: Sequence[Index] = (),
    width: float = PAGE_WIDTH,
    budget: int = MOST_CELLS,
) -> Scene:
    """The elements, labelled with their true indices. Folding spares those in `keep`."""
    if tensor.numel == 0:
        return _nothing()
    columns = int(width // (CELL_SIZE + CELL_GAP))
    attempt = _Grid(tensor, fold_shape(tensor.shape, columns, keep, budget))
    fitting = max(int((width - attempt.left) // (attempt.cell_width + CELL_GAP)), 4)
    if tensor.ndim and fitting < len(drawn(attempt.lines[-1])):
        attempt = _Grid(tensor, fold_shape(tensor.shape, fitting - 1, keep, budget))
    return attempt.blocks((), width)


def _nothing() -> Scene:
    words = pad(label("no elements", colour="muted"), 12, 7)
    outline = Box(0, 0, words.width, words.height, None, ring="rule")
    return Scene().place(Scene().add(outline).place(words, 0, 0), 0, HEADER_HEIGHT)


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
        block = Scene()
        self._label_columns(block, columns, xs)
        self._label_rows(block, rows, ys)
        for (i, y), (j, x) in itertools.product(
            zip(rows, ys, strict=True), zip(columns, xs, strict=True)
        ):
            if i is None or j is None:
                self._mark_gap(block, i, j, x, y)
            else:
                index = (*leading, i, j)
                self._add_cell(block, index[len(index) - self.tensor.ndim :], x, y)
        return block

    def _add_cell(self, block: Scene, index: Index, x: float, y: float) -> None:
        tensor, slot = self.tensor, self.slots[index]
        cell = slot_cell(tensor.storage, slot, self.texts[slot], x, y, self.cell_width)
        block.add(cell._replace(owner=tensor.name, at=index, name=tensor.element_name(index)))

    def _mark_gap(self, block: Scene, i: int | None, j: int | None, x: float, y: float) -> None:
        dots = "⋯" if i is not None else "⋮" if j is not None else "⋱"
        width = FOLD_SIZE if j is None else self.cell_width
        height = FOLD_SIZE if i is None else CELL_SIZE
        block.add(centred(dots, x + width / 2, y + height / 2, "muted", size=12))

    def _label_columns(self, block: Scene, columns: Line, xs: list[float]) -> None:
        for j, x in zip(columns, xs, strict=True):
            if j is not None and self.tensor.ndim > 0:
                text = str(j + self.tensor.first_index)
                block.add(centred(text, x + self.cell_width / 2, 8, self.tensor.colours[-1]))

    def _label_rows(self, block: Scene, rows: Line, ys: list[float]) -> None:
        for i, y in zip(rows, ys, strict=True):
            if i is not None and self.tensor.ndim > 1:
                text, x = str(i + self.tensor.first_index), (self.left - 7) / 2
                block.add(centred(text, x, y + CELL_SIZE / 2, self.tensor.colours[-2]))

"""A wrong answer as a picture: the input, what came of it, and what should have."""

from __future__ import annotations

from collections.abc import Callable, Hashable

import numpy as np

from tensorlab.course.catalogue import find
from tensorlab.course.checker import Result
from tensorlab.course.values import Array
from tensorlab_widgets.picture import Picture
from tensorlab_widgets.scene.grid import grid
from tensorlab_widgets.scene.layout import Scene, column, flow
from tensorlab_widgets.scene.marks import Cell
from tensorlab_widgets.scene.panel import geometry, shape_and_dtype
from tensorlab_widgets.scene.shown import ShownTensor
from tensorlab_widgets.scene.words import badge, code, sentence, title

SIDES = ("yours", "expected")
WIDEST_GRID = 390
WIDEST_ROW = 820  # what a card has room for


def comparison(result: Result, *, explained: bool = True) -> Picture | None:
    """The picture of a result, with its explanation below. None if it has no tensor to draw."""
    return Comparison(result, explained) if result.tensors else None


class Comparison(Picture):
    def __init__(self, result: Result, explained: bool) -> None:
        super().__init__(result.tensors, live=False)
        self.result, self.explained = result, explained
        exercise = find(result.name)
        self.wanted = exercise.result if exercise and result.subject == "result" else None
        self.inputs = [tensor for name, tensor in self.tensors.items() if name not in SIDES]
        self.written_to = self.tensors.get(result.subject.removesuffix(" afterwards"))
        self.redraw()

    def draw(self) -> Scene:
        sides = [self._panel(self.tensors[name]) for name in SIDES if name in self.tensors]
        pair = flow(*sides, gap=40, width=WIDEST_ROW)  # they change rows together
        panels = flow(*map(self._panel, self.inputs), pair, gap=40, width=WIDEST_ROW)
        words = self.result.explanation.replace("`", "") if self.explained else ""
        return column(panels, sentence(words, max(panels.width, 480)), gap=12)

    def describe(self) -> str:
        return self.result.message

    def _panel(self, tensor: ShownTensor) -> Scene:
        cells = grid(tensor, width=WIDEST_GRID)
        if tensor.name in SIDES and self.written_to:
            cells = cells.with_cells(_coloured_like([self.written_to], lambda cell: cell.at))
        elif tensor.name == "expected" and self.wanted == "view":
            cells = cells.with_cells(_coloured_like(self.inputs, lambda cell: cell.text))
        if tensor.name == "yours":
            cells = cells.with_cells(self._ringed_if_wrong)
        return column(self._title(tensor), cells, self._facts(tensor))

    def _title(self, tensor: ShownTensor) -> Scene:
        if tensor.name not in SIDES:
            return title(tensor.name, badge("input"))
        if self.result.subject != "result":
            return title(tensor.name, badge(self.result.subject))
        if self.wanted is None:
            return title(tensor.name)
        kind = self.wanted
        if tensor.name == "yours":
            meets = (tensor.storage.buffer.meets(given.storage.buffer) for given in self.inputs)
            kind = "view" if any(meets) else "copy"
        return title(tensor.name, badge(kind, kind))

    def _facts(self, tensor: ShownTensor) -> Scene:
        """Strides only for an input with unusual ones: the early lessons have not met them."""
        if tensor.name not in SIDES and (tensor.offset or not tensor.is_contiguous()):
            return column(geometry(tensor), code(f"dtype  {tensor.dtype}", colour="muted"), gap=1)
        return shape_and_dtype(tensor)

    def _ringed_if_wrong(self, cell: Cell) -> Cell:
        yours, expected = self.result.yours, self.result.expected
        if not isinstance(expected, Array) or yours.values.shape != expected.values.shape:
            return cell
        right = np.isclose(yours.values[cell.at], expected.values[cell.at], 1e-4, equal_nan=True)
        return cell if right else cell._replace(ring="error")


def _coloured_like(
    inputs: list[ShownTensor], key: Callable[[Cell], Hashable]
) -> Callable[[Cell], Cell]:
    """A snapshot has lost its storage, so each cell takes the colour of the input's that it is."""
    fills = {key(cell): cell.fill for tensor in inputs for cell in grid(tensor).cells()}
    return lambda cell: cell._replace(fill=fills.get(key(cell), cell.fill))

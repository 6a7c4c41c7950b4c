"""A wrong answer as a picture: the input, what came of it, and what should have."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from html import escape

from tensorlab.course.checker import Result
from tensorlab.course.trials.values import Elements, differing
from tensorlab.language import phrase, say
from tensorlab_widgets.painters.svg import STYLE, to_svg
from tensorlab_widgets.picture import Picture
from tensorlab_widgets.scene.grid import grid
from tensorlab_widgets.scene.layout import Scene, column, flow, pad
from tensorlab_widgets.scene.marks import Cell
from tensorlab_widgets.scene.panel import fact, geometry, shape_and_dtype
from tensorlab_widgets.scene.shown import ShownTensor
from tensorlab_widgets.scene.words import badge, sentence, title

SIDES = {"yours": phrase("yours"), "expected": phrase("expected")}
KINDS = {"view": phrase("view"), "copy": phrase("copy")}
NOT_FROM_THE_INPUT = ("argument-unused", "outside-variable")  # it may be a view of something else
SHRINK = ".tensorlab .panels svg { max-width: 100%; height: auto }"
WIDEST_GRID = 390
GAP = 40


def comparison(result: Result, *, explained: bool = True) -> Comparison | None:
    """The picture of a result, with its explanation below. None if it has no tensor to draw."""
    return Comparison(result, explained) if result.tensors else None


class Comparison(Picture):
    def __init__(self, result: Result, explained: bool) -> None:
        super().__init__(result.tensors, live=False)
        self.result, self.explained = result, explained
        self.wanted = result.exercise.result if result.exercise and not result.watched else None
        self.inputs = [tensor for name, tensor in self.tensors.items() if name not in SIDES]
        self.written_to = self.tensors.get(result.watched or "")
        self.redraw()

    def draw(self) -> Scene:
        inputs, sides = self.panels()
        panels = flow(*inputs, flow(*sides, gap=GAP), gap=GAP)  # the sides change rows together
        words = self.result.explanation.replace("`", "") if self.explained else ""
        return column(panels, sentence(words, max(panels.width, 480)), gap=12)

    def panels(self) -> tuple[list[Scene], list[Scene]]:
        """Those of the inputs, and those of the two sides."""
        sides = [self.tensors[name] for name in SIDES if name in self.tensors]
        return list(map(self._panel, self.inputs)), list(map(self._panel, sides))

    def html(self) -> str:
        """Each panel is an image of its own, so that the browser wraps them to any width."""
        inputs, sides = self.panels()
        drawn = [to_svg(pad(panel, 4, 4), "") for panel in (*inputs, *sides)]
        panels = _wrapping([*drawn[: len(inputs)], _wrapping(drawn[len(inputs) :])])
        label = f'role="img" aria-label="{escape(self.describe())}"'
        canvas = f'<div class="canvas panels" {label}>{panels}</div>'
        return f'<style>{STYLE}{SHRINK}</style><div class="tensorlab">{canvas}</div>'

    def describe(self) -> str:
        return self.result.message

    def _panel(self, tensor: ShownTensor) -> Scene:
        cells = grid(tensor, width=WIDEST_GRID)
        if tensor.name in SIDES and self.written_to:
            cells = cells.with_cells(_coloured_like([self.written_to], lambda cell: cell.at))
        elif tensor.name == "expected" and self.wanted == "view":
            cells = cells.with_cells(_coloured_like(self.inputs, lambda cell: cell.text))
        if tensor.name == "yours":
            cells = self._ringed_where_wrong(cells)
        return column(self._title(tensor), cells, self._facts(tensor))

    def _title(self, tensor: ShownTensor) -> Scene:
        if tensor.name not in SIDES:
            return title(tensor.name, badge(say("input")))
        side = say(SIDES[tensor.name])
        if self.result.watched:
            return title(side, badge(say("{name} afterwards", name=self.result.watched)))
        if self.wanted is None:
            return title(side)
        kind = self.wanted
        if tensor.name == "yours":
            meets = (tensor.storage.buffer.meets(given.storage.buffer) for given in self.inputs)
            kind = "view" if any(meets) else "copy"
            if kind == "copy" and self.result.misconception in NOT_FROM_THE_INPUT:
                return title(side)
        return title(side, badge(say(KINDS[kind]), kind))

    def _facts(self, tensor: ShownTensor) -> Scene:
        """Strides only for an input with unusual ones: the early lessons have not met them."""
        if tensor.name not in SIDES and (tensor.offset or not tensor.is_contiguous()):
            return column(geometry(tensor), fact("dtype", tensor.dtype), gap=1)
        return shape_and_dtype(tensor)

    def _ringed_where_wrong(self, cells: Scene) -> Scene:
        yours, expected, exercise = self.result.yours, self.result.expected, self.result.exercise
        is_alike = isinstance(expected, Elements) and yours.values.shape == expected.values.shape
        if not (exercise and is_alike):
            return cells
        wrong = differing(yours.values, expected.values, exercise.tolerance)
        return cells.with_cells(lambda c: c._replace(ring="error") if wrong[c.at] else c)


def _wrapping(parts: list[str]) -> str:
    style = f"display:flex;flex-wrap:wrap;align-items:flex-start;gap:8px {GAP - 8}px;min-width:0"
    return f'<div style="{style}">{"".join(parts)}</div>'


def _coloured_like(
    inputs: list[ShownTensor], key: Callable[[Cell], Hashable]
) -> Callable[[Cell], Cell]:
    """A snapshot has lost its storage, so each cell takes the colour of the input's that it is."""
    fills = {key(cell): cell.fill for tensor in inputs for cell in grid(tensor).cells()}
    return lambda cell: cell._replace(fill=fills.get(key(cell), cell.fill))

"""One step of an explanation: its code and verdict, the tensors before and after, and remarks."""

import math
import textwrap
from dataclasses import replace
from typing import Any

import numpy as np

from tensorlab.inspection.snapshots import Snapshot
from tensorlab.inspection.steps import Step
from tensorlab.inspection.words import shortened
from tensorlab_widgets.pictures.explain_reasons import evidence, marked
from tensorlab_widgets.scene.cells import value_text
from tensorlab_widgets.scene.grid import grid
from tensorlab_widgets.scene.layout import Scene, column, flow, pad, row
from tensorlab_widgets.scene.marks import Box, Cell, Span
from tensorlab_widgets.scene.palette import dimension_colour
from tensorlab_widgets.scene.panel import geometry
from tensorlab_widgets.scene.shown import ShownStorage, ShownTensor
from tensorlab_widgets.scene.strip import strip
from tensorlab_widgets.scene.words import Tone, arrow, badge, code, label, sentence

TONES: dict[str, Tone] = {"view": "view", "copy": "copy", "in place": "plain", "error": "error"}
CELLS_UNFOLDED = 64
CELLS_WHEN_FOLDED = 16
LONGEST_STRIP = 24  # slots
GRID_WIDTH = 390  # so that two fit side by side
PROSE_WIDTH = 760


def heading(number: int, step: Step, *, hidden: bool = False) -> Scene:
    source = label(Span(f"{number}. ", "muted"), step.title, size=15, mono=True, bold=True)
    return source if hidden else flow(source, badge(step.verdict, TONES[step.effect]), gap=12)


class StepPainter:
    """Paints the steps of one trace in order, so that a dimension keeps its colour throughout."""

    def __init__(self) -> None:
        self._colours: dict[object, tuple[str, ...]] = {}

    def paint(self, number: int, step: Step, *, cells: bool) -> Scene:
        before = [self._shown(snapshot, []) for snapshot in step.before]
        after = [self._shown(snapshot, before) for snapshot in step.after]
        panels = _panels(step, before, after, cells)
        if step.reason:
            parts = [flow(*panels, evidence(step.reason, before), gap=32), _key(panels)]
        else:
            parts = [flow(*panels, gap=24), column(*_strips(step, before, after) if cells else [])]
        return column(heading(number, step), *parts, _prose(step), gap=10)

    def _shown(self, snapshot: Snapshot, sources: list[ShownTensor]) -> ShownTensor:
        described = snapshot.tensor
        storage = ShownStorage(
            **vars(described.storage),
            number=snapshot.storage_number,
            first_index=described.first_index,
            read=described.storage.values,
        )
        colours = tuple(map(dimension_colour, range(described.ndim)))
        fields: dict[str, Any] = vars(described) | {"storage": storage}
        tensor = ShownTensor(**fields, name=snapshot.name, colours=colours)
        colours = self._colours.setdefault(described, _inherited_colours(tensor, sources))
        return replace(tensor, colours=colours)


def _inherited_colours(tensor: ShownTensor, sources: list[ShownTensor]) -> tuple[str, ...]:
    for source in sources:
        if source.storage.number == tensor.storage.number:
            return source.viewed("", tensor.shape, tensor.strides, tensor.offset).colours
    return next((s.colours for s in sources if s.shape == tensor.shape), tensor.colours)


def _panels(
    step: Step, before: list[ShownTensor], after: list[ShownTensor], cells: bool
) -> list[Scene]:
    inputs = [_panel(t, marked(_grid(t, cells), t, step.reason)) for t in before]
    outputs = [_panel(t, _with_old_values(_grid(t, cells), t.storage, before)) for t in after]
    if inputs and outputs:
        outputs[0] = row(pad(arrow(), 0, 40 if cells else 20), outputs[0], gap=24)
    return inputs + outputs


def _grid(tensor: ShownTensor, cells: bool) -> Scene:
    """A large tensor is shown by its first matrix, folded, so that a step fits on a screen."""
    if not cells:
        return Scene()
    if tensor.numel <= CELLS_UNFOLDED:
        return grid(tensor, width=GRID_WIDTH)
    leading, matrix = tensor.shape[:-2], tensor.shape[-2:]
    first = replace(tensor, shape=(1,) * len(leading) + matrix)
    others = math.prod(leading) - 1
    note = label(f"and {others:,} more like it", colour="muted", size=12) if others else Scene()
    return column(grid(first, width=GRID_WIDTH, budget=CELLS_WHEN_FOLDED), note, gap=2)


def _key(panels: list[Scene]) -> Scene:
    if not any(cell.ring == "error" for panel in panels for cell in panel.cells()):
        return Scene()
    return sentence("The ringed elements have nothing to go with in the other tensor.")


def _panel(tensor: ShownTensor, cells: Scene) -> Scene:
    name = shortened(tensor.name, 26)
    where = label(f"storage {tensor.storage.letter}", colour="muted", size=12)
    title = row(label(name, mono=True, bold=True), where, align="centre")
    return column(title, cells, geometry(tensor), gap=4)


def _with_old_values(scene: Scene, storage: ShownStorage, before: list[ShownTensor]) -> Scene:
    """Mark each slot that held something else before the step."""
    earlier = next((tensor.storage for tensor in before if tensor.storage == storage), storage)

    def mark(cell: Cell) -> Cell:
        [old] = earlier.values([cell.slot])
        is_known_to_differ = old is not None and cell.text not in (value_text(old), "?")
        return cell._replace(old=value_text(old)) if is_known_to_differ else cell

    return scene.with_cells(mark)


def _strips(step: Step, before: list[ShownTensor], after: list[ShownTensor]) -> list[Scene]:
    """The storages that the step's results read, and for a plain copy the one that it came from."""
    readers = before + after if step.effect == "copy" and len(before) == 1 else after
    strips = []
    for storage in dict.fromkeys(tensor.storage for tensor in readers):
        tensors = [tensor for tensor in readers if tensor.storage == storage]
        if storage.size <= LONGEST_STRIP and all(t.numel <= CELLS_UNFOLDED for t in tensors):
            strips.append(_with_old_values(_strip(storage, tensors), storage, before))
    return strips if step.results <= len(after) else []


def _strip(storage: ShownStorage, tensors: list[ShownTensor]) -> Scene:
    read = {tensor.slot(index) for tensor in tensors for index in np.ndindex(tensor.shape)}
    return strip(storage).with_cells(lambda cell: cell if cell.slot in read else cell.faded())


def _prose(step: Step) -> Scene:
    remarks = [
        sentence(text, PROSE_WIDTH, colour="error" if text == step.error else "ink")
        for text in step.remarks
    ]
    remedies = [
        flow(
            badge("try", "view"),
            _code_lines(remedy.source),
            sentence(f"which {remedy.note}"),
            gap=8,
        )
        for remedy in step.remedies
    ]
    return column(*remarks, *remedies, *map(_question, step.questions), gap=6)


def _code_lines(source: str) -> Scene:
    return column(*(code(line) for line in textwrap.wrap(source, 100)), gap=2)


def _question(text: str) -> Scene:
    words = pad(sentence(text, PROSE_WIDTH, colour="copy"), 10, 7)
    return (
        Scene().add(Box(0, 0, words.width, words.height, "copy-tint", radius=6)).place(words, 0, 0)
    )

"""One step of an explanation: its code and verdict, the tensors before and after, and remarks."""

import math
from dataclasses import replace
from typing import Any

from tensorlab.inspection.memory.snapshots import Snapshot
from tensorlab.inspection.observing.steps import Step
from tensorlab.inspection.words import shortened
from tensorlab.language import say
from tensorlab_widgets.pictures.explain.rows import PROSE_WIDTH, TONES, Colours
from tensorlab_widgets.scene.cells import value_text
from tensorlab_widgets.scene.grid import grid
from tensorlab_widgets.scene.layout import Scene, column, flow, pad, room, row
from tensorlab_widgets.scene.marks import Cell, Span
from tensorlab_widgets.scene.palette import dimension_colour
from tensorlab_widgets.scene.panel import geometry
from tensorlab_widgets.scene.reasons import evidence, marked
from tensorlab_widgets.scene.shown import LONGEST_SURVEY, ShownStorage, ShownTensor
from tensorlab_widgets.scene.strip import only, strip
from tensorlab_widgets.scene.words import arrow, badge, label, sentence

CELLS_UNFOLDED = 64
CELLS_WHEN_FOLDED = 16
LONGEST_STRIP = 24  # slots
GRID_WIDTH = 390  # so that two fit side by side


def heading(number: int, step: Step, *, hidden: bool = False) -> Scene:
    title = shortened(step.title, int(room().width / 9.1) - 5)
    source = label(Span(f"{number}. ", "muted"), title, size=15, mono=True, bold=True)
    return source if hidden else flow(source, badge(step.verdict, TONES[step.effect]), gap=12)


def painted(number: int, step: Step, colours: Colours) -> Scene:
    before = [_shown(snapshot, colours) for snapshot in step.before]
    after = [_shown(snapshot, colours) for snapshot in step.after]
    panels = _panels(step, before, after)
    if step.reason:
        parts = [flow(*panels, evidence(step.reason, before), gap=32), _key(panels)]
    else:
        parts = [flow(*panels, gap=24), column(*_strips(step, before, after))]
    remarks = [
        sentence(text, PROSE_WIDTH, colour="error" if text == step.error else "ink")
        for text in step.remarks
    ]
    return column(heading(number, step), *parts, column(*remarks, gap=6), gap=10)


def why_it_failed(step: Step, colours: Colours) -> Scene:
    if not step.reason:
        return Scene()
    return evidence(step.reason, [_shown(snapshot, colours) for snapshot in step.before])


def _shown(snapshot: Snapshot, colours: Colours) -> ShownTensor:
    described, trail = snapshot.tensor, snapshot.trail
    storage = ShownStorage(
        **vars(described.storage),
        number=snapshot.storage_number,
        first_index=described.first_index,
        read=described.storage.values,
    )
    axes = trail.axes if trail and trail.shape == described.shape else None
    own = map(colours.of, axes) if axes else map(dimension_colour, range(described.ndim))
    fields: dict[str, Any] = vars(described) | {"storage": storage}
    return ShownTensor(**fields, name=snapshot.name or say("result"), colours=tuple(own))


def _panels(step: Step, before: list[ShownTensor], after: list[ShownTensor]) -> list[Scene]:
    inputs = [_panel(t, marked(_grid(t), t, step.reason, before)) for t in before]
    outputs = [_panel(t, _with_old_values(_grid(t), t.storage, before)) for t in after]
    if inputs and outputs:
        outputs[0] = row(pad(arrow(), 0, 40), outputs[0], gap=24)
    return inputs + outputs


def _grid(tensor: ShownTensor) -> Scene:
    """Of a large tensor a step remembers only the corners, so it is shown by its first matrix."""
    if tensor.numel <= CELLS_UNFOLDED or (tensor.numel > LONGEST_SURVEY and tensor.ndim > 1):
        return grid(tensor, width=GRID_WIDTH)
    leading, matrix = tensor.shape[:-2], tensor.shape[-2:]
    first = replace(tensor, shape=(1,) * len(leading) + matrix)
    others = math.prod(leading) - 1
    more = label(say("and {count:,} more like it", count=others), colour="muted", size=12)
    cells = grid(first, width=GRID_WIDTH, budget=CELLS_WHEN_FOLDED, outlined=False)
    return column(cells, more if others else Scene(), gap=2)


def _key(panels: list[Scene]) -> Scene:
    if not any(cell.ring == "error" for panel in panels for cell in panel.cells()):
        return Scene()
    return sentence(say("The ringed elements have nothing to go with in the other tensor."))


def _panel(tensor: ShownTensor, cells: Scene) -> Scene:
    name = shortened(tensor.name, 26)
    where = label(tensor.storage.title, colour="muted", size=12)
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
            read = {slot for tensor in tensors for slot in tensor.geometry.slots()}
            strips.append(_with_old_values(only(strip(storage), read), storage, before))
    return strips if step.results <= len(after) else []

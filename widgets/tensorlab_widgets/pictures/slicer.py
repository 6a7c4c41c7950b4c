"""`slicer`: what an index selects in the grid and in storage, and the new geometry."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Unpack

from tensorlab_widgets.controls import Control, InputError, Pointer, Range, Slider, TextBox
from tensorlab_widgets.naming import caller_names
from tensorlab_widgets.parsing import parse_index
from tensorlab_widgets.picture import Options, Picture
from tensorlab_widgets.scene.grid import grid
from tensorlab_widgets.scene.layout import Scene, column, flow, pad, row
from tensorlab_widgets.scene.marks import Cell, Index
from tensorlab_widgets.scene.panel import (
    after_arrow,
    counting_note,
    geometry,
    geometry_values,
    question,
)
from tensorlab_widgets.scene.shown import ShownTensor
from tensorlab_widgets.scene.strip import Hop, only, strip
from tensorlab_widgets.scene.words import badge, code, counted, sentence, signed, table, title
from tensorlab_widgets.selecting import Parts, is_basic, select, spelled_out

LONGEST_STEP_SLIDER = 12


def slicer(x: object, index: str = "", **options: Unpack[Options]) -> Picture:
    """Draw `x[index]`. Type the index, drag over the grid, or move a dimension's sliders.

    >>> x = np.arange(12).reshape(3, 4)
    >>> slicer(x, "1:, ::2")
    x: shape (3, 4), stride (4, 1), offset 0, int64, storage A
    x[1:, ::2]: shape (2, 2), stride (4, 2), offset 4, int64, storage A
    A view of 4 elements: a start moves the offset, and a step multiplies the stride.
    """
    [name] = caller_names([x])
    return Slicer(name, x, index, **options)


class Slicer(Picture):
    def __init__(self, name: str, x: object, index: str, **options: Unpack[Options]) -> None:
        super().__init__({name: x}, **options)
        self._name = name
        self._parts: Parts = (slice(None),) * self.tensor.ndim
        self._typed = _written(self._parts)
        self.redraw()
        if index != "":
            self.operate("index", index)

    @property
    def tensor(self) -> ShownTensor:
        return self.tensors[self._name]

    def controls(self) -> list[list[Control]]:
        box = TextBox("index", self._type, self._typed, before=f"{self._name}[", after="]")
        ranges = enumerate(self._ranges() or map(range, self.tensor.shape))
        return [[box, Pointer("drag", self._drag)], *(self._sliders(*pair) for pair in ranges)]

    def draw(self) -> Scene:
        return column(counting_note(self.tensor), self._selection_scene())

    def describe(self) -> str:
        result = self._select(self._parts, self._typed)
        facts = [self.tensor.facts()] if self.hidden else [self.tensor.facts(), result.facts()]
        return "\n".join([*facts, self._notice(result)])

    # The text, the sliders and the drag all end in `_type`, which keeps them in step.

    def _type(self, text: str) -> None:
        if text.startswith(f"{self._name}[") and text.endswith("]"):  # pasted whole
            text = text[len(self._name) + 1 : -1]
        parts = parse_index(text, self._name)
        self._select(parts, text)
        self._parts, self._typed, self.hidden = parts, text, self.quiz

    def _move_range(self, dim: int, ends: Sequence[int]) -> None:
        start, stop = ends
        self._set_range(dim, range(start, stop, abs(self._range(dim).step)))

    def _move_step(self, dim: int, step: int) -> None:
        self._set_range(dim, range(*_ends(self._range(dim)), step))

    def _set_range(self, dim: int, chosen: range) -> None:
        parts = spelled_out(self._parts if self._ranges() else (), self.tensor.ndim)
        places = [place for place, part in enumerate(parts) if part is not None]
        parts[places[dim]] = _shortest_slice(chosen, self.tensor.shape[dim])
        self._type(_written(parts))

    def _drag(self, corners: Sequence[Index]) -> None:
        spans = (range(min(pair), max(pair) + 1) for pair in zip(*corners, strict=True))
        self._type(_written(list(map(_shortest_slice, spans, self.tensor.shape))))

    def _select(self, parts: Parts, text: str) -> ShownTensor:
        try:
            return select(self.tensor, parts, f"{self._name}[{text.strip() or '...'}]", number=1)
        except (IndexError, RuntimeError, ValueError) as error:
            raise InputError(str(error)) from None

    def _ranges(self) -> list[range]:
        """The indices taken from each dimension. Lists and masks have no ranges."""
        parts = [part for part in spelled_out(self._parts, self.tensor.ndim) if part is not None]
        if len(parts) > self.tensor.ndim or not all(map(is_basic, parts)):
            return []
        slices = (slice(p, p + 1 or None) if isinstance(p, int) else p for p in parts)
        return [range(size)[part] for size, part in zip(self.tensor.shape, slices, strict=True)]

    def _range(self, dim: int) -> range:
        ranges = self._ranges()
        return ranges[dim] if ranges else range(self.tensor.shape[dim])

    def _sliders(self, dim: int, chosen: range) -> list[Control]:
        name, size, colour = f"dim {dim}", self.tensor.shape[dim], self.tensor.colours[dim]
        step = abs(chosen.step)
        longest = max(min(size, LONGEST_STEP_SLIDER), step, 2)
        move_range, move_step = partial(self._move_range, dim), partial(self._move_step, dim)
        caption = f"step {chosen.step}"
        return [
            Range(name, move_range, _ends(chosen), 0, size, before=name, colour=colour),
            Slider(f"{name} step", move_step, step, 1, longest, after=caption, colour=colour),
        ]

    def _selection_scene(self) -> Scene:
        tensor, result = self.tensor, self._select(self._parts, self._typed)
        if self.hidden:
            source = column(title(tensor.name), grid(tensor).with_cells(_draggable))
            top = flow(source, question(result.name, "view or copy?"), gap=16)
            return column(top, strip(tensor.storage), sentence(self._notice(result)), gap=14)
        is_copy = result.storage is not tensor.storage
        verdict = badge("copy", "copy") if is_copy else badge("view: nothing copied", "view")
        selected = after_arrow(column(title(result.name, verdict), grid(result, width=830)))
        facts = geometry(result) if is_copy else _changes(tensor, result, self._ranges())
        top = flow(self._source(result), column(selected, pad(facts, 30, 0), gap=12), gap=16)
        return column(top, self._storages(result), sentence(self._notice(result), 760), gap=12)

    def _source(self, result: ShownTensor) -> Scene:
        """The whole tensor, grey but for what is selected."""
        ranges = self._ranges()
        copied = result.source_slots() if result.storage is not self.tensor.storage else None
        corners = [tuple(r[end] for r in ranges) for end in (0, -1) if ranges and all(ranges)]

        def selection(cell: Cell) -> Cell:
            if copied is None:
                chosen = all(i in taken for i, taken in zip(cell.at, ranges, strict=True))
            else:
                chosen = cell.slot in copied
            return _draggable(cell if chosen else cell.faded())

        cells = grid(self.tensor, keep=corners).with_cells(selection)
        return column(title(self.tensor.name), cells)

    def _storages(self, result: ShownTensor) -> Scene:
        storage = self.tensor.storage
        if result.storage is not storage:
            copied = result.source_slots()
            return column(only(strip(storage, keep=copied), copied), strip(result.storage))
        hops = [
            Hop(result.offset, result.offset + stride, colour, signed(stride))
            for size, stride, colour in zip(
                result.shape, result.strides, result.colours, strict=True
            )
            if size > 1 and result.numel
        ]
        read = result.slots_read()
        return only(strip(storage, keep=read or [result.offset], hops=hops), read)

    def _notice(self, result: ShownTensor) -> str:
        elements = counted(result.numel, "element")
        if self.hidden:
            return f"Which elements does {result.name} select, and is it a view or a copy?"
        if result.storage is not self.tensor.storage:
            return f"A copy of {elements}: a list or a mask can pick what no strides could reach."
        if result.numel == 0:
            return "The selection is empty, which is not an error."
        if any(type(part) is int for part in self._parts):
            return f"A view of {elements}: an integer moves the offset and removes its dimension."
        if result.numel == self.tensor.numel and result.offset == self.tensor.offset:
            return "A view of everything. Drag over the grid, move a slider or type an index."
        return f"A view of {elements}: a start moves the offset, and a step multiplies the stride."


def _changes(tensor: ShownTensor, view: ShownTensor, ranges: list[range]) -> Scene:
    """The geometry before and after, with the arithmetic that leads from one to the other."""
    steps, starts = [], []
    for taken, stride, colour in zip(ranges, tensor.strides, tensor.colours, strict=True):
        if taken.step != 1:
            steps.append(code(f"step {taken.step} × {stride}", colour=colour))
        if taken.start and view.numel:
            starts.append(code(f"+ start {taken.start} × {stride}", colour=colour))
    old, new = geometry_values(tensor), geometry_values(view)
    reasons = [Scene(), row(*steps), row(*starts, gap=8)]
    lines = zip(("shape", "stride", "offset"), old, new, reasons, strict=True)
    becomes = code("→", colour="muted")
    return table(
        [
            [code(name, colour="muted"), code(*before), becomes, code(*after), pad(why, 8, 0)]
            for name, before, after, why in lines
        ]
    )


def _draggable(cell: Cell) -> Cell:
    return cell._replace(action="drag")


def _ends(chosen: range) -> tuple[int, int]:
    """Where a range's two handles stand."""
    if chosen.step < 0:
        return min(chosen.stop, chosen.start) + 1, chosen.start + 1
    return chosen.start, max(chosen.start, chosen.stop)


def _shortest_slice(chosen: range, size: int) -> slice:
    stop, step = chosen.stop, chosen.step
    return slice(chosen.start or None, None if stop >= size else stop, None if step == 1 else step)


def _written(parts: Sequence[Any]) -> str:
    """An index as a person would type it.

    >>> _written([slice(1, None), None, slice(None, None, 2), 0])
    '1:, None, ::2, 0'
    """
    texts = []
    for part in parts:
        if isinstance(part, slice):
            bounds = (
                (part.start, part.stop) if part.step is None else (part.start, part.stop, part.step)
            )
            texts.append(":".join("" if bound is None else str(bound) for bound in bounds))
        else:
            texts.append(str(part))
    return ", ".join(texts)

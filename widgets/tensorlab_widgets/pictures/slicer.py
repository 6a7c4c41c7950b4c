"""`slicer`: what an index selects in the grid and in storage, and the new geometry."""

from collections.abc import Sequence
from functools import partial
from typing import Unpack

from tensorlab.core.geometry import Index
from tensorlab.core.reasons import reason_of
from tensorlab.inspection.words import typed_index
from tensorlab.language import phrase, say, say_count
from tensorlab_widgets.controls import Control, InputError, Pointer, Range, Slider, TextBox
from tensorlab_widgets.naming import caller_names
from tensorlab_widgets.picture import Options, Picture
from tensorlab_widgets.scene.grid import grid
from tensorlab_widgets.scene.layout import Scene, column, flow, pad, room, tall_or_low
from tensorlab_widgets.scene.marks import Cell
from tensorlab_widgets.scene.panel import (
    ATTRIBUTES,
    after_arrow,
    attribute_values,
    counting_note,
    geometry,
    past_arrow,
    question,
    titled,
)
from tensorlab_widgets.scene.reasons import evidence, refusal
from tensorlab_widgets.scene.shown import ShownTensor
from tensorlab_widgets.scene.strip import first_hops, only, strip
from tensorlab_widgets.scene.words import badge, code, sentence, table, title
from tensorlab_widgets.what_if.parsing import parse_index
from tensorlab_widgets.what_if.selecting import Parts, is_basic, select, spelled_out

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
        self._parts: Parts = (slice(None),) * self.tensor.ndim
        self._typed = typed_index(self._parts)
        self.redraw()
        if index != "":
            self.operate("index", index)

    def controls(self) -> list[list[Control]]:
        words = {"label": say("index"), "before": f"{self.tensor.name}[", "after": "]"}
        box = TextBox("index", self._type, self._typed, length=24, **words)
        return [[box, Pointer("drag", self._drag)], *map(self._sliders, range(self.tensor.ndim))]

    def draw(self) -> Scene:
        return column(counting_note(self.tensor), tall_or_low(self._scene))

    def describe(self) -> str:
        if self.hidden:
            return f"{self.tensor.facts()}\n{self._question()}"
        result = self._select(self._parts, self._typed)
        if isinstance(result, Exception):
            return f"{self.tensor.facts()}\n{result}"
        return "\n".join([self.tensor.facts(), result.facts(), self._notice(result)])

    # The text, the sliders and the drag all end in `_type`, which keeps them in step.

    def _type(self, text: str) -> None:
        name = self.tensor.name
        if text.startswith(f"{name}[") and text.endswith("]"):  # pasted whole
            text = text[len(name) + 1 : -1]
        parts = parse_index(text, name)
        self._select(parts, text)
        self._parts, self._typed = parts, text

    def _move_range(self, dim: int, ends: Sequence[int]) -> None:
        start, stop = ends
        self._set_range(dim, range(start, stop, abs(self._range(dim).step)))

    def _move_step(self, dim: int, step: int) -> None:
        self._set_range(dim, range(*_ends(self._range(dim)), step))

    def _set_range(self, dim: int, chosen: range) -> None:
        parts = spelled_out(self._parts if self._ranges() else (), self.tensor.ndim)
        places = [place for place, part in enumerate(parts) if part is not None]
        parts[places[dim]] = _shortest_slice(chosen, self.tensor.shape[dim])
        self._type(typed_index(parts))

    def _drag(self, corners: Sequence[Index]) -> None:
        spans = (range(min(pair), max(pair) + 1) for pair in zip(*corners, strict=True))
        self._type(typed_index(list(map(_shortest_slice, spans, self.tensor.shape))))

    def _call(self, text: str) -> str:
        return f"{self.tensor.name}[{text.strip() or '...'}]"

    def _select(self, parts: Parts, text: str) -> ShownTensor | Exception:
        """An error with a reason to draw is an outcome. Any other is taken for a typo."""
        try:
            return select(self.tensor, parts, self._call(text), number=1)
        except (IndexError, RuntimeError, ValueError) as error:
            if reason_of(error):
                return error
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

    def _sliders(self, dim: int) -> list[Control]:
        name, size, colour = f"dim {dim}", self.tensor.shape[dim], self.tensor.colours[dim]
        chosen = self._range(dim)
        step = abs(chosen.step)
        longest = max(min(size, LONGEST_STEP_SLIDER), step, 2)
        move_range, move_step = partial(self._move_range, dim), partial(self._move_step, dim)
        label, caption = say("dim {dim}", dim=dim), say("step {step}", step=chosen.step)
        steps = {"label": say("dim {dim} step", dim=dim), "after": caption, "colour": colour}
        return [
            Range(
                name, move_range, _ends(chosen), 0, size, label=label, before=label, colour=colour
            ),
            Slider(f"{name} step", move_step, step, 1, longest, **steps),
        ]

    def _scene(self, low: bool) -> Scene:
        tensor, result = self.tensor, self._select(self._parts, self._typed)
        name = self._call(self._typed)
        if self.hidden:
            top = flow(_source(tensor, grid(tensor)), question(name, say("view or copy?")), gap=16)
            return column(top, strip(tensor.storage), sentence(self._question()), gap=10)
        if isinstance(result, Exception):
            refused = after_arrow(refusal(name, str(result)))
            top = flow(_source(tensor, grid(tensor)), refused, gap=16)
            return column(top, evidence(reason_of(result), [tensor]), gap=10)
        is_copy, gap = result.storage is not tensor.storage, 6 if low else 12
        verdict = (
            badge(say("copy"), "copy") if is_copy else badge(say("view: nothing copied"), "view")
        )
        with past_arrow():
            facts = geometry(result) if is_copy else _changes(tensor, result, self._ranges())
            selected = titled(title(name, verdict), grid(result), facts, low=low)
        top = flow(_source(tensor, self._selection(result), low), after_arrow(selected), gap=16)
        return column(
            top, self._storages(result, low), sentence(self._notice(result), 760), gap=gap
        )

    def _selection(self, result: ShownTensor) -> Scene:
        """The whole tensor, grey but for what is selected."""
        ranges = self._ranges()
        copied = result.source_slots() if result.storage is not self.tensor.storage else None
        corners = [tuple(r[end] for r in ranges) for end in (0, -1) if ranges and all(ranges)]

        def selection(cell: Cell) -> Cell:
            if copied is None:
                chosen = all(i in taken for i, taken in zip(cell.at, ranges, strict=True))
            else:
                chosen = cell.slot in copied
            return cell if chosen else cell.faded()

        return grid(self.tensor, keep=corners).with_cells(selection)

    def _storages(self, result: ShownTensor, low: bool) -> Scene:
        storage = self.tensor.storage
        if result.storage is not storage:
            copied = result.source_slots()
            strips = only(strip(storage, keep=copied), copied), strip(result.storage)
            return flow(*strips, gap=16) if low else column(*strips)
        read = result.slots_read()
        return only(strip(storage, keep=read or [result.offset], hops=first_hops(result)), read)

    def _question(self) -> str:
        asked = phrase("Which elements does {name} select, and is it a view or a copy?")
        return say(asked, name=self._call(self._typed))

    def _notice(self, result: ShownTensor) -> str:
        if result.storage is not self.tensor.storage:
            return say_count(
                "A copy of {count:,} element: a list or a mask can pick what no strides could "
                "reach.",
                "A copy of {count:,} elements: a list or a mask can pick what no strides could "
                "reach.",
                result.numel,
            )
        if result.numel == 0:
            return say("The selection is empty, which is not an error.")
        if any(type(part) is int for part in self._parts):
            return say_count(
                "A view of {count:,} element: an integer moves the offset and removes its "
                "dimension.",
                "A view of {count:,} elements: an integer moves the offset and removes its "
                "dimension.",
                result.numel,
            )
        if result.numel == self.tensor.numel and result.offset == self.tensor.offset:
            return say("A view of everything. Drag over the grid, move a slider or type an index.")
        return say_count(
            "A view of {count:,} element: a start moves the offset, and a step multiplies the "
            "stride.",
            "A view of {count:,} elements: a start moves the offset, and a step multiplies the "
            "stride.",
            result.numel,
        )


def _changes(tensor: ShownTensor, view: ShownTensor, ranges: list[range]) -> Scene:
    """The geometry before and after, with the arithmetic that leads from one to the other."""
    steps, starts = [], []
    for taken, stride, colour in zip(ranges, tensor.strides, tensor.colours, strict=True):
        if taken.step != 1:
            term = say("step {step} × {stride}", step=taken.step, stride=stride)
            steps.append(code(term, colour=colour))
        if taken.start and view.numel:
            term = say("+ start {start} × {stride}", start=taken.start, stride=stride)
            starts.append(code(term, colour=colour))
    old, new = attribute_values(tensor), attribute_values(view)
    becomes = code("→", colour="muted")
    changes = [
        [code(say(ATTRIBUTES[name]), colour="muted"), code(*old[name]), becomes, code(*new[name])]
        for name in ("shape", "stride", "offset")
    ]
    sums = [Scene(), flow(*steps, gap=12), flow(*starts, gap=8)]
    wide = table([[*line, pad(why, 4, 0)] for line, why in zip(changes, sums, strict=True)])
    return wide if wide.width <= room().width else column(table(changes), *sums, gap=2)


def _source(tensor: ShownTensor, cells: Scene, low: bool = False) -> Scene:
    draggable = cells.with_cells(lambda cell: cell._replace(action="drag"))
    return column(title(tensor.name), draggable, gap=2 if low else 8)


def _ends(chosen: range) -> tuple[int, int]:
    """Where a range's two handles stand."""
    if chosen.step < 0:
        return min(chosen.stop, chosen.start) + 1, chosen.start + 1
    return chosen.start, max(chosen.start, chosen.stop)


def _shortest_slice(chosen: range, size: int) -> slice:
    stop, step = chosen.stop, chosen.step
    return slice(chosen.start or None, None if stop >= size else stop, None if step == 1 else step)

"""`strider`: any shape, strides and offset over one storage."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Unpack

from tensorlab.core.arguments import as_shape, integers
from tensorlab.core.geometry import Geometry
from tensorlab.language import say, say_count
from tensorlab_widgets.controls import Button, Control, Slider
from tensorlab_widgets.naming import caller_names
from tensorlab_widgets.picture import Options, Picture
from tensorlab_widgets.scene.grid import grid
from tensorlab_widgets.scene.layout import Scene, column, flow, pad
from tensorlab_widgets.scene.marks import Cell, Span
from tensorlab_widgets.scene.palette import dimension_colours
from tensorlab_widgets.scene.panel import call_title, counting_note, geometry
from tensorlab_widgets.scene.shown import LONGEST_SURVEY, ShownTensor, shown
from tensorlab_widgets.scene.strip import first_hops, only, strip
from tensorlab_widgets.scene.words import Tone, badge, sentence

MOST_ADDED_DIMS = 5
MOST_SLOTS_OUTSIDE = 4  # drawn beyond each end of the storage
SHORTEST_SLIDER, LONGEST_SLIDER = 6, 32


def strider(
    x: object,
    shape: int | Sequence[int] | None = None,
    strides: int | Sequence[int] | None = None,
    offset: int | None = None,
    **options: Unpack[Options],
) -> Picture:
    """Read the storage of `x` through a geometry of your own, as `as_strided` does.

    What is left out is that of `x`, except that a new shape gets contiguous strides.

    >>> x = np.arange(6)
    >>> strider(x, shape=(4, 3), strides=(1, 1))
    view: shape (4, 3), stride (1, 1), offset 0, int64, storage A
    12 elements read only 6 slots: a write to one element can change another.
    """
    [name] = caller_names([x])
    return Strider(name, x, _geometry(shown({name: x})[name], shape, strides, offset), **options)


class Strider(Picture):
    def __init__(self, name: str, x: object, first: Geometry, **options: Unpack[Options]) -> None:
        super().__init__({name: x}, **options)
        self.geometry = self._first = first
        self.redraw()

    @property
    def view(self) -> ShownTensor:
        colours = dimension_colours(len(self.geometry.shape))
        return self.tensor.viewed("view", self.geometry, colours)

    def controls(self) -> list[list[Control]]:
        view, start = self.view, self._first.offset
        first = view.storage.first_index
        low, high = min(start, 0) + first, max(view.storage.size, start) + first
        offset = _slider("offset", say("offset"), self._move, view.offset + first, low, high, "ink")
        add = Button("add a dimension", self._add_dimension, label=say("add a dimension"))
        remove = Button("remove one", self._remove_dimension, label=say("remove one"))
        last_line: list[Control] = [offset]
        if view.ndim < MOST_ADDED_DIMS:
            last_line.append(add)
        if view.ndim:
            last_line.append(remove)
        return [*(self._sliders(view, dim) for dim in range(view.ndim)), last_line]

    def draw(self) -> Scene:
        view = self.view
        cells = grid(view, width=700)
        verdict, tone, notice = _verdict(view)
        call = f"{self.tensor.name}.as_strided({view.shape}, {view.strides}, {view.offset})"
        if self.hidden:
            heading, cells = call_title(call), cells.with_cells(Cell.masked)
            slots = strip(view.storage, budget=100)
        else:
            heading = call_title(call, badge(verdict, tone))
            slots = _storage(view, cells.cells())
        top = flow(cells, pad(geometry(view), 0, 18), gap=40)
        ending = sentence(self._said(notice), 760)
        return column(counting_note(view), heading, top, slots, ending, gap=12)

    def describe(self) -> str:
        return f"{self.view.facts()}\n{self._said(_verdict(self.view)[2])}"

    def _said(self, notice: str) -> str:
        return say("Which values will this view hold?") if self.hidden else notice

    def _sliders(self, view: ShownTensor, dim: int) -> list[Control]:
        """Each reaches a little past what is sensible, and never changes its length in a drag."""
        reach = min(max(view.storage.size, SHORTEST_SLIDER), LONGEST_SLIDER)
        longest = max([reach, *self._first.shape])
        widest = max([reach, *map(abs, self._first.strides)])
        backwards = view.library == "numpy" or min(self._first.strides, default=0) < 0
        number, colour = dim + view.first_index, view.colours[dim]
        resize, restride = partial(self._set, "shape", dim), partial(self._set, "strides", dim)
        size, stride = say("size {dim}", dim=number), say("stride {dim}", dim=number)
        least = -widest if backwards else 0
        return [
            _slider(f"size {number}", size, resize, view.shape[dim], 0, longest, colour),
            _slider(f"stride {number}", stride, restride, view.strides[dim], least, widest, colour),
        ]

    def _set(self, field: str, dim: int, number: int) -> None:
        parts = {"shape": list(self.geometry.shape), "strides": list(self.geometry.strides)}
        parts[field][dim] = number
        self._change(parts["shape"], parts["strides"])

    def _move(self, offset: int) -> None:
        self.geometry = self.geometry._replace(offset=offset - self.view.storage.first_index)

    def _add_dimension(self, _: None) -> None:
        self._change((*self.geometry.shape, 1), (*self.geometry.strides, 1))

    def _remove_dimension(self, _: None) -> None:
        self._change(self.geometry.shape[:-1], self.geometry.strides[:-1])

    def _change(self, shape: Sequence[int], strides: Sequence[int]) -> None:
        self.geometry = Geometry(tuple(shape), tuple(strides), self.geometry.offset)


def _geometry(x: ShownTensor, shape: object, strides: object, offset: int | None) -> Geometry:
    layout = x.geometry if shape is None else Geometry.contiguous(as_shape(shape))
    hops = layout.strides if strides is None else integers(strides)
    if len(hops) != len(layout.shape):
        raise ValueError(
            say_count(
                "shape {shape} needs {count} stride, one a dimension, but got {strides}",
                "shape {shape} needs {count} strides, one a dimension, but got {strides}",
                len(layout.shape),
                shape=layout.shape,
                strides=hops,
            )
        )
    start = x.offset if offset is None else integers([offset])[0] - x.storage.first_index
    return Geometry(layout.shape, hops, start)


def _slider(
    name: str, label: str, move: Callable[[int], None], value: int, low: int, high: int, colour: str
) -> Slider:
    caption = f"{value:<{len(str(high)) + 1}}"
    return Slider(
        name, move, value, low, high, label=label, before=label, after=caption, colour=colour
    )


def _verdict(view: ShownTensor) -> tuple[str, Tone, str]:
    """A badge's words and tone, and a sentence."""
    route = replace(view, name=say("this view")).how_it_reads().capitalize()
    if view.numel == 0:
        return say("empty view"), "view", route
    lowest, highest = view.ends
    if lowest < 0 or highest >= view.storage.size:
        overrun = say_count(
            "This needs slot {slot}, but the storage has {count:,} slot, so PyTorch refuses it.",
            "This needs slot {slot}, but the storage has {count:,} slots, so PyTorch refuses it.",
            view.storage.size,
            slot=(lowest if lowest < 0 else highest) + view.storage.first_index,
        )
        return say("runs off the storage"), "error", overrun
    if min(view.strides, default=0) < 0 and view.library != "numpy":
        backwards = say("numpy can hop backwards, but PyTorch refuses to.")
        return say("negative stride"), "error", backwards
    if overlap := _overlap(view):
        return say("view, with overlap"), "copy", overlap
    return say("view"), "view", route


def _overlap(view: ShownTensor) -> str:
    """A sentence if some slot is read twice, or if a huge view's strides leave that open."""
    slots = view.slots_read()
    if slots is not None and len(slots) == view.numel:
        return ""
    if slots is not None:
        return say_count(
            "{elements:,} elements read only {count:,} slot: a write to one element can change "
            "another.",
            "{elements:,} elements read only {count:,} slots: a write to one element can change "
            "another.",
            len(slots),
            elements=view.numel,
        )
    reach = 0
    for stride, size in sorted(zip(map(abs, view.strides), view.shape, strict=True)):
        if size > 1 and stride <= reach:
            return say(
                "A stride of {stride} lands among slots that may be read already: a write to one "
                "element can change another.",
                stride=stride,
            )
        reach += (size - 1) * stride
    return ""


def _storage(view: ShownTensor, cells: list[Cell]) -> Scene:
    """The strip, with a hop for each dimension, a count under shared slots, and any overrun."""
    reads = Counter(view.geometry.slots() if view.numel <= LONGEST_SURVEY else ())
    drawn = sorted({cell.slot for cell in cells})
    before = [slot for slot in drawn if slot < 0][:MOST_SLOTS_OUTSIDE]
    after = [slot for slot in drawn if slot >= view.storage.size][-MOST_SLOTS_OUTSIDE:]
    slots = strip(
        view.storage,
        keep=drawn,
        hops=first_hops(view),
        lanes=min(view.ndim, 2),
        budget=100,
        notes={slot: Span(f"×{count}", "copy") for slot, count in reads.items() if count > 1},
        outside=[*before, *after],
    )
    return only(slots, view.slots_read())

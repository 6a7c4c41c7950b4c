"""A tensor as a picture shows it: its description, with a name and colours."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from tensorlab.core.dtypes import Array
from tensorlab.core.geometry import Geometry, Index
from tensorlab.inspection.memory.description import (
    Description,
    StorageDescription,
    describe_together,
)
from tensorlab.inspection.memory.libraries import Buffer, Reader, Value
from tensorlab.inspection.words import storage_letter
from tensorlab.language import phrase, say
from tensorlab_widgets.scene.palette import DIMENSION_ROLES, dimension_colour, dimension_colours

Colours = tuple[str, ...]  # one for each dimension

LARGEST_SNAPSHOT = 16_384  # slots
LONGEST_SURVEY = 4096  # Of a tensor with more elements than this, only those drawn are visited.
MOST_SEARCHED = 200_000_000  # slots, for nan and inf
MOST_WORKED_OUT = 5_000_000  # The same, for a storage that has to be filled first.


@dataclass(frozen=True)
class ShownStorage(StorageDescription):
    """A storage with a number, which gives it its letter and its ramp of colours."""

    number: int
    first_index: int
    read: Reader = field(repr=False, compare=False)
    # All the slots at once, if they can be had.
    array: Callable[[], Array | None] = field(default=lambda: None, repr=False, compare=False)
    most_searched: int = field(default=MOST_SEARCHED, repr=False, compare=False)
    # Of a `copied` tensor: its source's storage, and the slot there from which each is filled.
    source: ShownStorage | None = field(default=None, repr=False, compare=False)
    source_slot: Callable[[Any], Any] = field(default=int, repr=False, compare=False)

    @property
    def letter(self) -> str:
        return storage_letter(self.number)

    @property
    def place(self) -> str:
        """Its device in words, unless that is the CPU."""
        if self.device == "meta":
            return say("meta: no values")
        if self.is_simulated:
            return say("{device}, a simulated GPU", device=self.device)
        return "" if self.device == "cpu" else self.device

    @property
    def title(self) -> str:
        if self.place:
            return say("storage {letter} ({device})", letter=self.letter, device=self.place)
        return say("storage {letter}", letter=self.letter)

    @cached_property
    def is_finite(self) -> bool | None:
        """Whether it is sure to hold no nan or inf. None if it is too large to search."""
        has_floats = "float" in self.dtype or "complex" in self.dtype
        if not has_floats or self.device == "meta" or (self.source and self.source.is_finite):
            return True
        if self.size > self.most_searched:
            return None
        with np.errstate(all="ignore"):  # One pass, and no memory. An overflow is a false alarm.
            return (slots := self.array()) is None or bool(np.isfinite(slots.sum()))

    @cached_property
    def searches(self) -> dict[Geometry, Any]:
        """What was found through each geometry. A picture is laid out many times for one look."""
        return {}

    def values(self, slots: Iterable[int]) -> list[Value]:
        return self.read(list(map(int, slots)))  # A reader takes no integers of numpy's.


@dataclass(frozen=True)
class ShownTensor(Description):
    """A tensor with a name, and a colour for each dimension."""

    storage: ShownStorage
    name: str
    colours: Colours

    @property
    def geometry(self) -> Geometry:
        return Geometry(self.shape, self.strides, self.offset)

    def slots_read(self) -> set[int] | None:
        """Every slot that it reads, or None if it is too large to ask."""
        return set(self.geometry.slots()) if self.numel <= LONGEST_SURVEY else None

    def window(self) -> Array | None:
        """All its elements, uncopied. None if they cannot be had, or run off the storage."""
        slots = self.storage.array()
        if slots is None or self.numel == 0 or not 0 <= self.ends[0] <= self.ends[1] < len(slots):
            return None
        strides = [stride * slots.itemsize for stride in self.strides]
        return np.ndarray(self.shape, slots.dtype, slots, self.offset * slots.itemsize, strides)

    @property
    def ends(self) -> tuple[int, int]:
        """The lowest slot that it reads, and the highest."""
        reaches = [(size - 1) * hop for size, hop in zip(self.shape, self.strides, strict=True)]
        backwards, forwards = sum(r for r in reaches if r < 0), sum(r for r in reaches if r > 0)
        return self.offset + backwards, self.offset + forwards

    def source_slots(self) -> set[int]:
        """Of a `copied` tensor: the slots that it is filled from."""
        return set(map(self.storage.source_slot, range(self.storage.size)))

    def element_name(self, index: Index) -> str:
        """How a learner would write one element: `x[1, 2]`."""
        inside = ", ".join(str(i + self.first_index) for i in index)
        return f"{self.name}[{inside}]" if index else self.name

    def facts(self) -> str:
        """Its geometry on one line, the same for every library."""
        return say(
            "{name}: shape {shape}, stride {strides}, offset {offset}, {dtype}, {storage}",
            name=self.name,
            shape=self.shape,
            strides=self.strides,
            offset=self.offset + self.storage.first_index,
            dtype=self.dtype,
            storage=self.storage.title,
        )

    def shape_fact(self) -> str:
        return say("{name}: shape {shape}", name=self.name, shape=self.shape)

    def how_it_reads(self) -> str:
        """A sentence on the route that it takes through its storage."""
        dims = enumerate(zip(self.shape, self.strides, strict=True), self.first_index)
        repeating = next((dim for dim, (size, stride) in dims if size > 1 and not stride), None)
        if self.numel == 0:
            route = phrase("{name} has no elements, so it reads no slot.")
        elif self.ndim == 0:
            route = phrase("{name} has no dimensions: it is the one value in slot {slot}.")
        elif self.is_contiguous():
            route = phrase(
                "{name} reads one slot after another, from slot {slot}: it is contiguous."
            )
        elif repeating is not None:
            route = phrase("Dimension {dim} has stride 0, so {name} reads the same slots again.")
        else:
            route = phrase(
                "Read in order, {name} jumps around in its storage: it is not contiguous."
            )
        return say(
            route, name=self.name, slot=self.offset + self.storage.first_index, dim=repeating
        )

    def viewed(self, name: str, geometry: Geometry, colours: Colours | None = None) -> ShownTensor:
        """Another geometry on the same storage. By default, colours follow their dimensions."""
        shape, strides, offset = geometry
        view = replace(self, name=name, shape=shape, strides=strides, offset=offset)
        return replace(view, colours=_inherited_colours(view, self) if colours is None else colours)

    def copied(
        self, name: str, number: int, layout: Geometry, origin: Callable[[Index], int]
    ) -> ShownTensor:
        """A copy that is never made: each element that is drawn is read from its `origin` slot."""

        def source_slot(slot: Any) -> Any:  # one slot, or an array of them
            dims = zip(layout.shape, layout.strides, strict=True)
            return origin(tuple(slot // stride % size if size > 1 else 0 for size, stride in dims))

        def array() -> Array | None:
            old = self.storage.array()
            return None if old is None else old[np.ravel(source_slot(np.arange(storage.size)))]

        storage = replace(
            self.storage,
            buffer=Buffer(object(), 0, layout.numel * self.storage.itemsize),
            number=number,
            read=lambda slots: self.storage.values(map(source_slot, slots)),
            array=array,
            most_searched=MOST_WORKED_OUT,
            source=self.storage,
            source_slot=source_slot,
        )
        ndim = len(layout.shape)
        colours = self.colours if ndim == self.ndim else dimension_colours(ndim)
        return replace(self, storage=storage).viewed(name, layout, colours)


def shown(tensors: Mapping[str, object], *, frozen: bool = False) -> dict[str, ShownTensor]:
    """Prepare named tensors of any library for one picture. `frozen` ignores later writes.

    >>> x = np.arange(6).reshape(2, 3)
    >>> shown({"x": x, "t": x.T})["t"].facts()
    't: shape (3, 2), stride (1, 3), offset 0, int64, storage A'
    """
    descriptions = describe_together(tensors.values())
    storages: dict[StorageDescription, ShownStorage] = {}
    for number, own in enumerate(dict.fromkeys(d.storage for d in descriptions)):
        first_index = min(d.first_index for d in descriptions if d.storage == own)
        read, array = _frozen(own) if frozen else (own.values, own.whole)
        storages[own] = ShownStorage(
            **vars(own), number=number, first_index=first_index, read=read, array=array
        )
    ready: dict[str, ShownTensor] = {}
    for name, description in zip(tensors, descriptions, strict=True):
        storage = storages[description.storage]
        colours = _colours_among(description, storage, list(ready.values()))
        fields: dict[str, Any] = vars(description) | {"storage": storage}
        ready[name] = ShownTensor(**fields, name=name, colours=colours)
    return ready


def unravel(position: int, shape: Sequence[int]) -> Index:
    """The index of the element that comes at `position` in reading order.

    >>> unravel(7, (3, 4))
    (1, 3)
    """
    strides = Geometry.contiguous(tuple(shape)).strides
    return tuple(position // stride % size for size, stride in zip(shape, strides, strict=True))


def ravel(index: Sequence[int], shape: Sequence[int]) -> int:
    """Where an element comes in reading order: the opposite of `unravel`."""
    return Geometry.contiguous(tuple(shape)).slot(index)


def _frozen(storage: StorageDescription) -> tuple[Reader, Callable[[], Array | None]]:
    """A small storage is remembered whole; a large one, slot by slot as each is first drawn."""
    remembered: dict[int, Value] = {}

    def read(slots: Sequence[int]) -> list[Value]:
        new = [slot for slot in slots if slot not in remembered]
        remembered.update(zip(new, storage.values(new), strict=True))
        return [remembered[slot] for slot in slots]

    if storage.size > LARGEST_SNAPSHOT:
        return read, storage.whole
    read(range(storage.size))
    return read, storage.whole if (slots := storage.whole()) is None else slots.copy().view


def _colours_among(
    tensor: Description, storage: ShownStorage, earlier: list[ShownTensor]
) -> Colours:
    """Take colours from a tensor on the same storage, or else from one of the same shape."""
    for other in earlier:
        if other.storage is storage:
            return _inherited_colours(tensor, other)
    for other in earlier:
        if other.shape == tensor.shape:
            return other.colours
    return dimension_colours(tensor.ndim)


def _inherited_colours(view: Description, source: ShownTensor) -> Colours:
    """A dimension is known by its size and stride, by its stride, or as a slice with a step."""
    colours: dict[int, str] = {}
    old_dims = zip(source.shape, source.strides, source.colours, strict=True)
    unclaimed = sorted(old_dims, key=lambda old: -abs(old[1]))
    for test in (_is_same, _has_same_stride, _is_stepped):
        for dim, new in enumerate(zip(view.shape, view.strides, strict=True)):
            alike = [old for old in unclaimed if test(*new, *old[:2])]
            if alike and dim not in colours:
                unclaimed.remove(alike[0])
                colours[dim] = alike[0][2]
    spare = iter(colour for colour in DIMENSION_ROLES if colour not in colours.values())
    return tuple(colours.get(dim) or next(spare, dimension_colour(dim)) for dim in range(view.ndim))


def _is_same(size: int, stride: int, old_size: int, old_stride: int) -> bool:
    return (size, stride) == (old_size, old_stride)


def _has_same_stride(size: int, stride: int, old_size: int, old_stride: int) -> bool:
    return size > 1 and stride == old_stride


def _is_stepped(size: int, stride: int, old_size: int, old_stride: int) -> bool:
    step, rest = divmod(stride, old_stride or 1)
    return rest == 0 and 0 < (size - 1) * abs(step) < old_size

"""A tensor as a picture shows it: its description, with a name and colours."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from tensorlab.inspection.description import Description, StorageDescription, describe_together
from tensorlab.inspection.libraries import Buffer, Reader, Value
from tensorlab_widgets.scene.marks import Index
from tensorlab_widgets.scene.palette import DIMENSION_ROLES, dimension_colour

LARGEST_SNAPSHOT = 16_384  # slots


@dataclass(frozen=True)
class ShownStorage(StorageDescription):
    """A storage with a number, which gives it its letter and its ramp of colours."""

    number: int
    first_index: int
    read: Reader = field(repr=False, compare=False)

    @property
    def letter(self) -> str:
        rounds, place = divmod(self.number, 26)
        return chr(ord("A") + place) + (str(rounds + 1) if rounds else "")

    def values(self, slots: Iterable[int]) -> list[Value]:
        return self.read(list(slots))


@dataclass(frozen=True)
class ShownTensor(Description):
    """A tensor with a name, and a colour for each dimension."""

    storage: ShownStorage
    name: str
    colours: tuple[str, ...]

    def element_name(self, index: Index) -> str:
        """How a learner would write one element: `x[1, 2]`."""
        inside = ", ".join(str(i + self.first_index) for i in index)
        return f"{self.name}[{inside}]" if index else self.name

    def facts(self) -> str:
        """Its geometry on one line, the same for every library."""
        offset = self.offset + self.storage.first_index
        return (
            f"{self.name}: shape {self.shape}, stride {self.strides}, offset {offset}, "
            f"{self.dtype}, storage {self.storage.letter}"
        )

    def viewed(
        self, name: str, shape: Sequence[int], strides: Sequence[int], offset: int
    ) -> ShownTensor:
        """Another geometry on the same storage. Colours follow the dimensions that survive."""
        view = replace(self, name=name, shape=tuple(shape), strides=tuple(strides), offset=offset)
        return replace(view, colours=_inherited_colours(view, self))

    def copied(self, name: str, number: int) -> ShownTensor:
        """What a contiguous copy would be. Nothing is copied: each slot is looked up when drawn."""

        def read(slots: Sequence[int]) -> list[Value]:
            return self.values(unravel(slot, self.shape) for slot in slots)

        buffer = Buffer(object(), 0, self.nbytes)
        storage = replace(self.storage, buffer=buffer, users=(), number=number, read=read)
        strides = contiguous_strides(self.shape)
        return replace(self, name=name, strides=strides, offset=0, storage=storage)


def shown(tensors: Mapping[str, object], *, frozen: bool = False) -> dict[str, ShownTensor]:
    """Prepare named tensors of any library for one picture. `frozen` ignores later writes.

    >>> x = np.arange(6).reshape(2, 3)
    >>> shown({"x": x, "t": x.T})["t"].facts()
    't: shape (3, 2), stride (1, 3), offset 0, int64, storage A'
    """
    descriptions = describe_together(tensors.values())
    storages = _numbered_storages(descriptions, frozen)
    ready: dict[str, ShownTensor] = {}
    for name, description in zip(tensors, descriptions, strict=True):
        storage = storages[description.storage]
        colours = _colours_among(description, storage, list(ready.values()))
        fields = vars(description) | {"storage": storage, "name": name, "colours": colours}
        ready[name] = ShownTensor(**fields)
    return ready


def unravel(position: int, shape: Sequence[int]) -> Index:
    """The index of the element that comes at `position` in reading order.

    >>> unravel(7, (3, 4))
    (1, 3)
    """
    strides = contiguous_strides(shape)
    return tuple(position // stride % size for size, stride in zip(shape, strides, strict=True))


def contiguous_strides(shape: Sequence[int]) -> tuple[int, ...]:
    sizes = [max(size, 1) for size in shape]
    return tuple(math.prod(sizes[dim + 1 :]) for dim in range(len(sizes)))


def _numbered_storages(
    descriptions: list[Description], frozen: bool
) -> dict[StorageDescription, ShownStorage]:
    storages = {}
    for number, storage in enumerate(dict.fromkeys(d.storage for d in descriptions)):
        first_index = min(d.first_index for d in descriptions if d.storage == storage)
        read = _frozen_reader(storage) if frozen else storage.values
        storages[storage] = ShownStorage(
            **vars(storage), number=number, first_index=first_index, read=read
        )
    return storages


def _frozen_reader(storage: StorageDescription) -> Reader:
    """A small storage is remembered whole; a large one, slot by slot as each is first drawn."""
    remembered: dict[int, Value] = {}

    def read(slots: Sequence[int]) -> list[Value]:
        new = [slot for slot in slots if slot not in remembered]
        remembered.update(zip(new, storage.values(new), strict=True))
        return [remembered[slot] for slot in slots]

    if storage.size <= LARGEST_SNAPSHOT:
        read(range(storage.size))
    return read


def _colours_among(
    tensor: Description, storage: ShownStorage, earlier: list[ShownTensor]
) -> tuple[str, ...]:
    """Take colours from a tensor on the same storage, or else from one of the same shape."""
    for other in earlier:
        if other.storage is storage:
            return _inherited_colours(tensor, other)
    for other in earlier:
        if other.shape == tensor.shape:
            return other.colours
    return tuple(dimension_colour(dim) for dim in range(tensor.ndim))


def _inherited_colours(view: Description, source: ShownTensor) -> tuple[str, ...]:
    """A dimension is known by its size and stride, or failing that by its stride alone."""
    colours: dict[int, str] = {}
    unclaimed = list(zip(source.shape, source.strides, source.colours, strict=True))
    for exactly in (True, False):
        for dim, (size, stride) in enumerate(zip(view.shape, view.strides, strict=True)):
            alike = [old for old in unclaimed if old[1] == stride]
            alike = [old for old in alike if (old[0] == size if exactly else size > 1)]
            if alike and dim not in colours:
                unclaimed.remove(alike[0])
                colours[dim] = alike[0][2]
    spare = iter(colour for colour in DIMENSION_ROLES if colour not in colours.values())
    return tuple(colours.get(dim) or next(spare, dimension_colour(dim)) for dim in range(view.ndim))

"""One description for a tensor of any library: a storage, a shape, strides and an offset."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from tensorlab.core.dtypes import Array
from tensorlab.core.geometry import Geometry
from tensorlab.inspection.memory.libraries import Buffer, Flips, Footprint, Value, footprint
from tensorlab.language import say


@dataclass(frozen=True)
class StorageDescription:
    """A row of slots of one dtype. Two are equal when they are the same bytes, read alike."""

    buffer: Buffer
    dtype: str
    itemsize: int
    users: tuple[Footprint, ...] = field(repr=False, compare=False)
    device: str = field(default="cpu", kw_only=True)
    flips: Flips = field(default=(False, False), kw_only=True)

    @property
    def size(self) -> int:
        """How many slots it has."""
        return self.buffer.nbytes // self.itemsize

    @property
    def nbytes(self) -> int:
        return self.size * self.itemsize

    @property
    def is_simulated(self) -> bool:
        """Is it on tensorlab's pretend GPU?"""
        is_ours = any(user.library == "tensorlab" for user in self.users)
        return is_ours and self.device.startswith("cuda")

    def whole(self) -> Array | None:
        """Every slot as one flat array, to be read at once and not kept. None if there is none."""
        return next((user.whole() for user in self.users if user.buffer == self.buffer), None)

    def values(self, slots: Iterable[int]) -> list[Value]:
        """What these slots hold now. No other slot is read; one outside the storage gives None."""
        slots = list(slots)
        found: dict[int, Value] = {}
        for user in self.users:
            first = (user.buffer.start - self.buffer.start) // self.itemsize
            stop = (user.buffer.stop - self.buffer.start) // self.itemsize
            wanted = [slot for slot in slots if first <= slot < stop and slot not in found]
            if wanted:
                values = user.read([slot - first for slot in wanted])
                found.update(zip(wanted, values, strict=True))
        return [found.get(slot) for slot in slots]


@dataclass(frozen=True)
class Description:
    """A tensor's geometry at the moment it was described, in slots of `storage`."""

    shape: tuple[int, ...]
    strides: tuple[int, ...]
    offset: int
    storage: StorageDescription
    library: str
    first_index: int

    @property
    def dtype(self) -> str:
        return self.storage.dtype

    @property
    def device(self) -> str:
        return self.storage.device

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def numel(self) -> int:
        return math.prod(self.shape)

    def is_contiguous(self) -> bool:
        """Does reading it row by row visit one slot after another?"""
        return Geometry(self.shape, self.strides, self.offset).is_contiguous()

    def slot(self, index: Sequence[int]) -> int:
        """The slot of the element at `index`, which counts from 0 in every dialect."""
        return self.offset + sum(i * stride for i, stride in zip(index, self.strides, strict=True))

    def values(self, indices: Iterable[Sequence[int]]) -> list[Value]:
        """What the elements at these indices hold now."""
        return self.storage.values(self.slot(index) for index in indices)


def describe(tensor: object) -> Description:
    """Describe a tensor of ours, of PyTorch or of numpy. Nothing is copied.

    >>> backwards = describe(np.arange(12).reshape(3, 4)[::-1, 1:])
    >>> backwards.shape, backwards.strides, backwards.offset, backwards.storage.size
    ((3, 3), (-4, 1), 9, 12)
    """
    return describe_together([tensor])[0]


def describe_together(tensors: Iterable[object]) -> list[Description]:
    """Describe several tensors, so that those on the same bytes get one storage and its slots.

    >>> x = np.arange(6)
    >>> even, odd = describe_together([x[::2], x[1::2]])
    >>> even.storage is odd.storage, even.offset, odd.offset
    (True, 0, 1)
    """
    tensors = list(tensors)
    places = [footprint(tensor) for tensor in tensors]
    storages = {id(user): storage for storage in _storages(places) for user in storage.users}
    return [
        _in_slots(place, storages[id(place)], getattr(tensor, "_first_index", 0))
        for tensor, place in zip(tensors, places, strict=True)
    ]


def _storages(places: list[Footprint]) -> list[StorageDescription]:
    """Join the buffers that meet. Each library may see only a part of the whole."""
    groups: list[list[Footprint]] = []
    for place in places:
        met = [group for group in groups if any(_share_slots(place, other) for other in group)]
        groups = [group for group in groups if group not in met]
        groups.append([place, *(other for group in met for other in group)])
    return [_spanning(group) for group in groups]


def _share_slots(a: Footprint, b: Footprint) -> bool:
    in_step = (a.buffer.start - b.buffer.start) % a.itemsize == 0
    return (a.dtype, a.flips) == (b.dtype, b.flips) and in_step and a.buffer.meets(b.buffer)


def _spanning(users: list[Footprint]) -> StorageDescription:
    first = users[0]
    start = min(user.buffer.start for user in users)
    stop = max(user.buffer.stop for user in users)
    buffer = Buffer(first.buffer.space, start, stop)
    return StorageDescription(
        buffer, first.dtype, first.itemsize, tuple(users), device=first.device, flips=first.flips
    )


def _in_slots(place: Footprint, storage: StorageDescription, first_index: int) -> Description:
    if not place.is_in_slots():
        raise ValueError(
            say(
                "this array's strides of {strides} bytes are not whole elements of "
                "{size} bytes, so it has no slots: use a .copy() of it",
                strides=place.byte_strides,
                size=place.itemsize,
            )
        )
    strides = tuple(stride // place.itemsize for stride in place.byte_strides)
    offset = (place.address - storage.buffer.start) // place.itemsize
    return Description(place.shape, strides, offset, storage, place.library, first_index)

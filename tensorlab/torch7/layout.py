"""Reading sizes, strides and an offset in each of the ways that Torch7 lets you spell them."""

from collections.abc import Sequence
from typing import Any

from tensorlab.core.geometry import Geometry
from tensorlab.torch7.scalars import whole
from tensorlab.torch7.storage import LongStorage

COMPUTED = -1  # any negative stride asks for the stride to be worked out


def sizes_in(arguments: Sequence[Any]) -> tuple[int, ...]:
    """Sizes given as numbers, or as one LongStorage."""
    if len(arguments) == 1 and isinstance(arguments[0], LongStorage):
        arguments = arguments[0].totable()
    return tuple(whole(size, "a size") for size in arguments)


def from_sizes(arguments: Sequence[Any], offset: int = 0) -> Geometry:
    """The geometry for `n1, n2, ...`, or for `sizes[, strides]` as LongStorages."""
    if len(arguments) == 2 and all(isinstance(each, LongStorage) for each in arguments):
        sizes, strides = sizes_in(arguments[:1]), sizes_in(arguments[1:])
        if len(sizes) != len(strides):
            raise ValueError(f"got {len(sizes)} sizes but {len(strides)} strides")
        return laid_out(sizes, strides, offset)
    return laid_out(sizes_in(arguments), (), offset)


def over_storage(offset: Any, arguments: Sequence[Any]) -> Geometry:
    """The geometry for what follows a storage and its offset, where numbers come in pairs."""
    start = whole(offset, "the offset, which follows the storage,") - 1
    if start < 0:
        raise IndexError(f"offset {start + 1} is out of range: the first slot is 1")
    if arguments and isinstance(arguments[0], LongStorage):
        return from_sizes(arguments, start)
    return laid_out(sizes_in(arguments[::2]), sizes_in(arguments[1::2]), start)


def laid_out(sizes: Sequence[int], strides: Sequence[int], offset: int) -> Geometry:
    """End the sizes at the first that is not positive, and fill in the strides not given.

    >>> laid_out((2, 3, 4), (-1, 10), 0)
    Geometry(shape=(2, 3, 4), strides=(30, 10, 1), offset=0)
    """
    rank = next((dim for dim, size in enumerate(sizes) if size <= 0), len(sizes))
    geometry = Geometry((), (), offset)
    for dim in reversed(range(rank)):
        stride = strides[dim] if dim < len(strides) else COMPUTED
        if stride < 0:
            stride = geometry.unsqueeze(0).strides[0]  # one hop over all that follows
        geometry = Geometry((sizes[dim], *geometry.shape), (stride, *geometry.strides), offset)
    return geometry


def times(sizes: Sequence[int]) -> str:
    """Sizes as Torch7 writes them: 2x3."""
    return "x".join(map(str, sizes)) or "nothing"

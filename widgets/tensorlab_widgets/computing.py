"""Arithmetic for a picture. Only the elements that are drawn are ever worked out."""

import itertools
import sys
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

import tensorlab
from tensorlab.core.geometry import Geometry, Shape
from tensorlab.inspection.libraries import Buffer, Value
from tensorlab_widgets.scene.marks import Index
from tensorlab_widgets.scene.palette import dimension_colour
from tensorlab_widgets.scene.shown import ShownStorage, ShownTensor, unravel

REFUSALS = (RuntimeError, IndexError, TypeError, ValueError, OverflowError)  # of a tensor library
INT64_MAX = 2**63 - 1  # A uint64 can hold more, but is worked with as an int64.
WIDER = {"uint16": "int32", "uint32": "int64", "uint64": "int64", "float128": "float64"}


class Calculator:
    """Computes with tensorlab, or with PyTorch when one of its tensors has a dtype that we lack."""

    def __init__(self, tensors: Iterable[ShownTensor]) -> None:
        foreign = any(t.library == "torch" and not hasattr(tensorlab, t.dtype) for t in tensors)
        self.library: Any = sys.modules["torch"] if foreign else tensorlab

    def call(self, name: str, *args: Any, **kwargs: Any) -> Any:
        with warnings.catch_warnings(action="ignore"):  # They would come once for every cell.
            return getattr(self.library, name)(*args, **kwargs)

    def dtype(self, name: str) -> Any:
        if not hasattr(self.library, WIDER.get(name, name)):
            raise TypeError(f"tensorlab does not compute with {name}.")
        return getattr(self.library, WIDER.get(name, name))

    def rounded(self, number: float, dtype: str) -> float:
        """The nearest number that a dtype can hold."""
        exact = self.library.tensor(number, dtype=self.library.float64)
        return float(exact.to(self.dtype(dtype)))

    def stand_in(self, tensor: ShownTensor, shape: Shape) -> Any:
        """Zeros of a tensor's dtype, on which to try a call."""
        return self.library.zeros(shape, dtype=self.dtype(tensor.dtype))

    def block(self, tensor: ShownTensor, ranges: Sequence[range]) -> Any:
        """A small copy of the elements in these ranges, or None if they cannot be read."""
        values = tensor.values(itertools.product(*ranges))
        if any(value is None or (isinstance(value, int) and value > INT64_MAX) for value in values):
            return None
        flat = self.library.tensor(values, dtype=self.dtype(tensor.dtype))
        return flat.view(tuple(map(len, ranges)))


def computed(
    name: str,
    shape: Shape,
    value_at: Callable[[Index], Value],
    *,
    number: int,
    dtype: str,
    colours: Sequence[str] | None = None,
    like: Iterable[ShownTensor] = (),
) -> ShownTensor:
    """A tensor on storage `number`, each of whose values is worked out when it is first drawn.

    It is labelled from 1 if any tensor that it is `like` is.

    >>> table = computed("table", (10**6, 10**6), sum, number=0, dtype="int64")
    >>> table.values([(2, 3)])
    [5]
    """
    layout = Geometry.contiguous(shape)
    first_index = max((tensor.first_index for tensor in like), default=0)
    in_slot = cache(lambda slot: value_at(unravel(slot, shape)))
    storage = ShownStorage(
        buffer=Buffer(object(), 0, layout.numel),
        dtype=dtype,
        itemsize=1,
        users=(),
        number=number,
        first_index=first_index,
        read=lambda slots: [in_slot(slot) for slot in slots],
    )
    if colours is None:
        colours = [dimension_colour(dim) for dim in range(len(shape))]
    return ShownTensor(*layout, storage, "tensorlab", first_index, name, tuple(colours))


def next_number(tensors: Iterable[ShownTensor]) -> int:
    """The first storage number that none of these has."""
    return 1 + max((tensor.storage.number for tensor in tensors), default=-1)


def dtype_name(tensor: Any) -> str:
    return str(tensor.dtype).removeprefix("torch.")


def single(index: Index) -> tuple[range, ...]:
    """The ranges that hold one element."""
    return tuple(range(i, i + 1) for i in index)


def unstretched(index: Index, shape: Shape) -> Index:
    """The element of a tensor of this shape that broadcasting puts at `index`.

    >>> unstretched((5, 2, 3), (4, 1))
    (2, 0)
    """
    aligned = index[len(index) - len(shape) :]
    return tuple(0 if size == 1 else i for i, size in zip(aligned, shape, strict=True))

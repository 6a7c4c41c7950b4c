"""Arithmetic for a picture. Only the elements that are drawn are ever worked out."""

import itertools
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np

import tensorlab
from tensorlab.core import results
from tensorlab.core.dtypes import Array
from tensorlab.core.geometry import Geometry, Index, Shape
from tensorlab.core.tensor import Tensor
from tensorlab.inspection.memory.libraries import Buffer, Value
from tensorlab.language import say
from tensorlab_widgets.scene.palette import dimension_colours
from tensorlab_widgets.scene.shown import MOST_WORKED_OUT, ShownStorage, ShownTensor, unravel

REFUSALS = (RuntimeError, IndexError, TypeError, ValueError, OverflowError)  # of a tensor library
INT64_MAX = 2**63 - 1  # A uint64 can hold more, but is worked with as an int64.
WIDER = {"uint16": "int32", "uint32": "int64", "uint64": "int64", "float128": "float64"}
LAYERS = ("conv1d", "conv2d", "max_pool1d", "max_pool2d", "avg_pool1d", "avg_pool2d", "embedding")


class Calculator:
    """Computes with tensorlab, or with PyTorch for a dtype or a real device that we lack."""

    def __init__(self, tensors: Iterable[ShownTensor]) -> None:
        foreign = any(
            not hasattr(tensorlab, t.dtype) or t.storage.device not in ("cpu", "meta")
            for t in tensors
            if t.library == "torch"
        )
        self.library: Any = sys.modules["torch"] if foreign else tensorlab

    def function(self, name: str) -> Any:
        """A layer's operation, such as conv2d, is in `nn.functional`."""
        return getattr(self.library.nn.functional if name in LAYERS else self.library, name)

    def dtype(self, name: str) -> Any:
        if not hasattr(self.library, WIDER.get(name, name)):
            raise TypeError(say("tensorlab does not compute with {dtype}.", dtype=name))
        return getattr(self.library, WIDER.get(name, name))

    def rounded(self, number: float, dtype: str) -> float:
        """The nearest number that a dtype can hold."""
        exact = self.library.tensor(number, dtype=self.library.float64)
        return float(exact.to(self.dtype(dtype)))

    def zeros(self, tensor: ShownTensor, shape: Shape) -> Any:
        """Zeros of a tensor's dtype and device, on which to try a call."""
        return self.library.zeros(
            shape, dtype=self.dtype(tensor.dtype), device=tensor.storage.device
        )

    def whole(self, tensor: ShownTensor) -> Any:
        """A copy of all its elements, or None if they cannot be read or are too many."""
        window = tensor.window() if tensor.numel <= MOST_WORKED_OUT else None
        if window is None:
            return None
        wide = {"b": np.bool_, "i": np.int64, "c": np.complex128}.get(window.dtype.kind, np.float64)
        return self.library.from_numpy(window.astype(wide)).to(self.dtype(tensor.dtype))

    def block(self, tensor: ShownTensor, ranges: Sequence[range]) -> Any:
        """A small copy of the elements in these ranges, or None if they cannot be read."""
        values = tensor.values(itertools.product(*ranges))
        if any(value is None or (isinstance(value, int) and value > INT64_MAX) for value in values):
            return None
        flat = self.library.tensor(values, dtype=self.dtype(tensor.dtype))
        return flat.view(tuple(map(len, ranges)))


def stand_in(tensor: ShownTensor) -> Tensor:
    """A meta tensor of the same geometry, on which a real call costs nothing at any size."""
    dtype = getattr(tensorlab, WIDER.get(tensor.dtype, tensor.dtype), tensorlab.float32)
    return results.stand_in(tensor.geometry, dtype)


def computed(
    name: str,
    shape: Shape,
    value_at: Callable[[Index], Value],
    *,
    number: int,
    dtype: str,
    colours: Sequence[str] | None = None,
    like: Sequence[ShownTensor] = (),
    whole: Callable[[], Any] = lambda: None,
) -> ShownTensor:
    """A tensor on storage `number`, each of whose values is worked out when it is first drawn.

    It is labelled from 1 if any tensor that it is `like` is, and it is on their device.
    `whole` gives all of it as a tensor, and is called only to search it for nan and inf.

    >>> table = computed("table", (10**6, 10**6), sum, number=0, dtype="int64")
    >>> table.values([(2, 3)])
    [5]
    """
    layout = Geometry.contiguous(shape)
    first_index = max((tensor.first_index for tensor in like), default=0)
    in_slot = cache(lambda slot: value_at(unravel(slot, shape)))

    @cache
    def array() -> Array | None:
        return None if (made := whole()) is None else np.ravel(made.double().numpy())

    elsewhere = next((tensor.storage for tensor in like if tensor.storage.place), None)
    storage = ShownStorage(
        buffer=Buffer(object(), 0, layout.numel),
        dtype=dtype,
        itemsize=1,
        users=elsewhere.users if elsewhere else (),
        device=elsewhere.device if elsewhere else "cpu",
        number=number,
        first_index=first_index,
        read=lambda slots: [in_slot(slot) for slot in slots],
        array=array,
        most_searched=MOST_WORKED_OUT,
    )
    colours = dimension_colours(len(shape)) if colours is None else colours
    return ShownTensor(*layout, storage, "tensorlab", first_index, name, tuple(colours))


def next_number(tensors: Iterable[ShownTensor]) -> int:
    """The first storage number that none of these has."""
    return 1 + max((tensor.storage.number for tensor in tensors), default=-1)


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

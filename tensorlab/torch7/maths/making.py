"""New tensors: from nothing, in the default type, or from the elements of others."""

import math
from typing import Any

import numpy as np

from tensorlab.core import dtypes
from tensorlab.core.storage import refuse_absurd_size
from tensorlab.torch7.base import BaseTensor
from tensorlab.torch7.layout import from_sizes, sizes_in, times
from tensorlab.torch7.maths.forms import EVERY_TYPE, FLOATS, operation
from tensorlab.torch7.scalars import Array, Number


def shape_for(*sizes: Any) -> tuple[int, ...]:
    """The array shape for these sizes, of which none at all means no elements."""
    shape = from_sizes(sizes).shape or (0,)
    refuse_absurd_size(math.prod(shape), dtypes.float64)
    return shape


@operation("sizes", converts=True)
def zeros(*sizes: Any) -> Array:
    """A tensor of zeros."""
    return np.zeros(shape_for(*sizes))


@operation("sizes", converts=True)
def ones(*sizes: Any) -> Array:
    """A tensor of ones."""
    return np.ones(shape_for(*sizes))


@operation("number [number]", converts=True)
def eye(rows: Number, columns: Number = 0) -> Array:
    """Ones on the diagonal. The matrix is square unless `columns` is given."""
    if rows < 1:
        raise ValueError(f"eye needs at least one row, not {rows}")
    height, width = shape_for(rows, columns if columns >= 1 else rows)
    return np.eye(height, width)


@operation("number number [number]", converts=True)
def range(first: Number, last: Number, step: Number = 1) -> Array:
    """From `first` to `last`, both included."""
    if step == 0 or (last - first) * step < 0:
        raise ValueError(f"steps of {step} never lead from {first} to {last}")
    (count,) = shape_for((last - first) / step + 1)
    return first + np.arange(count) * step


@operation("number number [number]", types=FLOATS, converts=True)
def linspace(first: Number, last: Number, count: Number = 100) -> Array:
    """`count` evenly spaced numbers from `first` to `last`."""
    (count,) = shape_for(count)
    if count < (1 if first == last else 2):
        raise ValueError(f"{count} points cannot reach from {first} to {last}")
    return first + np.arange(count) * float(last - first) / max(count - 1, 1)


@operation("tensor sizes")
def reshape(x: BaseTensor, *sizes: Any) -> Array:
    """A copy with other sizes. Unlike PyTorch's, it is never a view."""
    shape = shape_for(*sizes)
    if math.prod(shape) != x.nElement():
        raise ValueError(f"cannot reshape {x.nElement()} elements to {times(sizes_in(sizes))}")
    return x._values().reshape(shape)


@operation("tensor sizes", types=EVERY_TYPE)
def repeatTensor(x: BaseTensor, *counts: Any) -> Array:
    """Copies of x laid side by side, so many along each dimension."""
    repeats = sizes_in(counts)
    if len(repeats) < x.dim() or min(repeats, default=0) < 1:
        raise ValueError(f"repeatTensor needs {x.dim()} or more positive counts, not {repeats}")
    return np.tile(x._values(), repeats)


@operation("tensor tensor [number]", "list [number]")
def cat(*arguments: Any) -> Array:
    """Join two tensors, or a list of them, along a dimension: the last by default."""
    if isinstance(arguments[0], BaseTensor):
        tensors, rest = arguments[:2], arguments[2:]
    else:
        tensors, rest = arguments[0], arguments[1:]
    if not tensors or not all(isinstance(each, BaseTensor) for each in tensors):
        raise TypeError("cat needs a list of tensors")
    for tensor in tensors:
        tensors[0]._require_type_of(tensor)
    pieces = [tensor._values() for tensor in tensors if tensor.dim()] or [tensors[0]._values()]
    rank = max(piece.ndim for piece in pieces)
    return _joined(pieces, int(rest[0]) if rest else rank, rank)


def _joined(pieces: list[Array], dimension: int, rank: int) -> Array:
    if dimension < 1:
        raise IndexError(f"dimension {dimension} is out of range: the first is 1")
    # A missing dimension counts as size 1, so two vectors can become the columns of a matrix.
    rank = max(rank, dimension)
    padded = [piece.reshape(piece.shape + (1,) * (rank - piece.ndim)) for piece in pieces]
    if len({piece.shape[: dimension - 1] + piece.shape[dimension:] for piece in padded}) > 1:
        sizes = " and ".join(times(piece.shape) for piece in pieces)
        raise ValueError(f"cannot join {sizes} along dimension {dimension}: the others must agree")
    return np.concatenate(padded, dimension - 1)


@operation("tensor number tensor", types=EVERY_TYPE)
def index(x: BaseTensor, dimension: Number, indices: BaseTensor) -> Array:
    """A copy of the slices that a LongTensor lists."""
    dim = x._dimension(dimension)
    if indices._dtype != np.int64 or indices.dim() != 1:
        raise TypeError(f"the indices must be a LongTensor vector, not {indices._last_line()}")
    positions, size = indices._values(), x.size(dimension)
    if (outside := positions[(positions < 1) | (positions > size)]).size:
        raise IndexError(
            f"index {outside[0]} is out of range: dimension {dim + 1} runs from 1 to {size}"
        )
    return x._values().take(positions - 1, dim)

"""What all reductions share: which dimensions vanish, and how a gradient finds its way back."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from tensorlab.core.arguments import Dims, wrap_dim, wrap_dims
from tensorlab.core.dtypes import Array, DType
from tensorlab.core.geometry import Geometry, Shape
from tensorlab.core.results import Out, deliver
from tensorlab.core.rules.promotion import working
from tensorlab.core.tensor import Tensor
from tensorlab.language import say
from tensorlab.ops.elementwise import as_array
from tensorlab.ops.linalg.returning import Named, Outs, named_class


def axes(dim: Dims | None, ndim: int) -> tuple[int, ...]:
    """The dimensions to reduce. Naming none means all."""
    named = () if dim is None else wrap_dims(dim, ndim)
    return named if named and ndim else tuple(range(ndim))


def count(shape: Shape, dim: Dims | None) -> int:
    """How many elements go into each result."""
    return math.prod(shape[axis] for axis in axes(dim, len(shape)))


def reduce(
    formula: Callable[..., Any],
    input: Tensor,
    dim: Dims | None,
    keepdim: bool,
    dtype: DType,
    out: Out,
) -> Tensor:
    """Convert to `dtype`, and apply a numpy reduction."""
    values = as_array(input, dtype)
    if working(dtype) is not dtype:
        values = values.astype(working(dtype).numpy)
    result = formula(values, axis=axes(dim, values.ndim), keepdims=keepdim)
    return deliver(result if result.dtype == dtype.numpy else result.astype(dtype.numpy), out)


def chosen_dtype(dtype: DType | None, out: Out, otherwise: DType) -> DType:
    return dtype or (otherwise if out is None else out.dtype)


def spread(reduced: Array, shape: Shape, dim: Dims | None) -> Array:
    """Undo a reduction's change of shape: give each element the result that it went into."""
    gone = axes(dim, len(shape))
    kept = [1 if axis in gone else size for axis, size in enumerate(shape)]
    return np.broadcast_to(reduced.reshape(kept), shape)


def among_winners(grad: Array, input: Array, result: Array, dim: Dims | None) -> Array:
    """Share the gradient equally among the elements that equal the result."""
    best = spread(result, input.shape, dim)
    wins = (input == best) | (np.isnan(input) & np.isnan(best))
    shares: Array = spread(grad, input.shape, dim) / wins.sum(axes(dim, input.ndim), keepdims=True)
    return np.where(wins, shares, 0)


def to_chosen(grad: Array, indices: Array, input_shape: Shape, dim: int) -> Array:
    """Send the gradient back to the elements that `indices` chose along `dim`."""
    result = np.zeros(input_shape or (1,), grad.dtype)
    if indices.ndim < result.ndim:
        grad, indices = np.expand_dims(grad, dim), np.expand_dims(indices, dim)
    np.put_along_axis(result, indices, grad, dim)
    return result.reshape(input_shape)


def refuse_empty(operation: str, input: Tensor, dim: Dims | None) -> None:
    """A sum of nothing is 0, but the largest of nothing does not exist."""
    if count(input._geometry.shape, dim):
        return
    reason = say(
        "A tensor of shape {shape} has nothing there to choose from.", shape=tuple(input.shape)
    )
    if dim is None or dim == () or dim == []:
        raise RuntimeError(
            f"{operation}(): Expected reduction dim to be specified for input.numel() == 0. "
            f"{reason}"
        )
    raise IndexError(f"{operation}(): Expected reduction dim {dim} to have non-zero size. {reason}")


class Pair(Named):
    """Values, and the indices at which they were found."""

    __slots__ = ()
    values: Tensor
    indices: Tensor


def pair_class(name: str) -> Callable[[Tensor, Tensor], Pair]:
    return named_class(name, "values", "indices", kind=Pair)


def _pair(name: str, values: Tensor, indices: Tensor) -> Pair:
    """Old pickles call this by name; see `tensorlab.pickles`."""
    return pair_class(name)(values, indices)


def choose(
    name: str,
    input: Tensor,
    dim: int,
    find: Callable[[Array], Any],
    out: Outs,
    keepdim: bool = True,
    geometry: Geometry | None = None,
) -> Pair:
    """Choose elements along `dim`. `find` gets them as rows, and gives the chosen indices."""
    dim = wrap_dim(dim, input.ndim)
    rows = np.moveaxis(np.atleast_1d(input._window()), dim, -1)
    found = find(rows).astype(np.int64)
    results = [
        np.moveaxis(array, -1, dim) for array in (np.take_along_axis(rows, found, -1), found)
    ]
    if not (keepdim and input.ndim):
        results = [array.squeeze(dim) for array in results]
    if out is not None and not (isinstance(out, (tuple, list)) and len(out) == 2):
        raise TypeError(
            say(
                "{name}(): out must be a pair of tensors, for the values and the indices.",
                name=name,
            )
        )
    return _pair(name, *map(deliver, results, out or (None, None), (geometry, geometry)))

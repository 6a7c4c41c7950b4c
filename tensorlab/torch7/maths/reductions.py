"""Maths along a dimension. Over everything the result is a number; along `d` it keeps `d`."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from tensorlab.torch7.base import BaseTensor
from tensorlab.torch7.maths.forms import FLOATS, operation
from tensorlab.torch7.scalars import Array, Number, cast

_WHOLE_OR_ALONG = ("tensor -> number", "tensor number")


def widened(values: Array) -> Array:
    """Totals are kept in a double or a long, whatever the type of the tensor."""
    return values.astype(np.float64 if values.dtype.kind == "f" else np.int64)


def _reduce(x: BaseTensor, dimension: Number | None, reduce: Callable[[Array, int], Any]) -> Any:
    values = widened(x._values())
    if dimension is None:
        return reduce(values.ravel(), 0).item()
    dim = x._dimension(dimension)
    return cast(np.expand_dims(reduce(values, dim), dim), x._dtype)


def _total(values: Array, dim: int) -> Any:
    """Add from first to last, so that rounding falls as it does in Torch7. numpy adds in pairs."""
    return np.cumsum(values, dim).take(-1, dim) if values.size else values.sum()


def _mean(values: Array, dim: int) -> Any:
    return _total(values, dim) / values.shape[dim]


def _variance(values: Array, dim: int) -> Any:
    deviations = values - np.expand_dims(_mean(values, dim), dim)
    return _total(deviations**2, dim) / (values.shape[dim] - 1)


def _not_empty(x: BaseTensor) -> BaseTensor:
    if not x.dim():
        raise ValueError("the tensor is empty, and this needs at least one element")
    return x


@operation(*_WHOLE_OR_ALONG)
def sum(x: BaseTensor, dimension: Number | None = None) -> Any:
    """The total."""
    return _reduce(x, dimension, _total)


@operation(*_WHOLE_OR_ALONG)
def prod(x: BaseTensor, dimension: Number | None = None) -> Any:
    """The product."""
    return _reduce(x, dimension, np.prod)


@operation(*_WHOLE_OR_ALONG, types=FLOATS)
def mean(x: BaseTensor, dimension: Number | None = None) -> Any:
    """The average."""
    return _reduce(_not_empty(x), dimension, _mean)


@operation(*_WHOLE_OR_ALONG, types=FLOATS)
def var(x: BaseTensor, dimension: Number | None = None) -> Any:
    """The variance, divided by n - 1."""
    return _reduce(_not_empty(x), dimension, _variance)


@operation(*_WHOLE_OR_ALONG, types=FLOATS)
def std(x: BaseTensor, dimension: Number | None = None) -> Any:
    """The standard deviation: the square root of `var`."""
    return _reduce(_not_empty(x), dimension, lambda values, dim: np.sqrt(_variance(values, dim)))


@operation("tensor [number] -> number", "tensor number number", types=FLOATS)
def norm(x: BaseTensor, p: Number = 2, dimension: Number | None = None) -> Any:
    """The p-norm. The 0-norm counts the elements that are not zero."""

    def reduce(values: Array, dim: int) -> Any:
        if p == 0:
            return np.sum(values != 0, dim, np.float64)
        if p == math.inf:
            return np.abs(values).max(dim, initial=0)
        return _total(np.abs(values) ** p, dim) ** (1 / p)

    return _reduce(x, dimension, reduce)


def _picked(values: Array, positions: Array, dim: int) -> tuple[Array, Array]:
    return np.take_along_axis(values, positions, dim), positions.astype(np.int64) + 1


def _extreme(x: BaseTensor, dimension: Number | None, find: Callable[..., Any]) -> Any:
    values = _not_empty(x)._values()
    if dimension is None:
        return values.item(find(values))
    dim = x._dimension(dimension)
    return _picked(values, find(values, dim, keepdims=True), dim)


@operation(*_WHOLE_OR_ALONG, results=2)
def min(x: BaseTensor, dimension: Number | None = None) -> Any:
    """The smallest element; along a dimension, the values and their positions."""
    return _extreme(x, dimension, np.argmin)


@operation(*_WHOLE_OR_ALONG, results=2)
def max(x: BaseTensor, dimension: Number | None = None) -> Any:
    """The largest element; along a dimension, the values and their positions."""
    return _extreme(x, dimension, np.argmax)


@operation("tensor [number]")
def cumsum(x: BaseTensor, dimension: Number = 1) -> Array:
    """Running totals along a dimension, the first by default."""
    return cast(np.cumsum(widened(x._values()), x._dimension(dimension)), x._dtype)


@operation("tensor [number] [boolean]", results=2)
def sort(x: BaseTensor, *options: Any) -> tuple[Array, Array]:
    """The sorted values and their positions, along the last dimension by default. True descends."""
    descending = any(option is True for option in options)
    dimension = next((option for option in options if not isinstance(option, bool)), x.dim())
    dim, values = x._dimension(dimension), x._values()
    keys = values
    if descending:
        keys = -values if values.dtype.kind == "f" else ~values  # ~ cannot overflow
    return _picked(values, np.argsort(keys, dim, kind="stable"), dim)

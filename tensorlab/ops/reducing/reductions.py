"""Many elements into one: all of them, or those along `dim`, which `keepdim` keeps with size 1."""

from __future__ import annotations

from typing import Any

import numpy as np

from tensorlab.core import dtypes
from tensorlab.core.arguments import Dims, integers
from tensorlab.core.dtypes import Array, DType
from tensorlab.core.reasons import Needs, WrongDtype
from tensorlab.core.results import Out, deliver, fresh
from tensorlab.core.rules.promotion import floating, widened
from tensorlab.core.tensor import Tensor
from tensorlab.language import say
from tensorlab.ops import refusals
from tensorlab.ops.defining import composite, operation
from tensorlab.ops.reducing import axes, chosen_dtype, count, reduce, spread


@operation(input=lambda grad, input_shape, dim: spread(grad, input_shape, dim))
def sum(
    input: Tensor,
    dim: Dims | None = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
    out: Out = None,
) -> Tensor:
    """Add the elements up. Integers and bools give int64. Gives a copy.

    >>> torch.sum(torch.tensor([[1, 2], [3, 4]]), dim=0)
    tensor([4, 6])
    """
    if dim is None and out is not None and not keepdim:
        raise _out_needs_dim("sum")
    dtype = chosen_dtype(dtype, out, widened(input._storage.dtype))
    return reduce(np.add.reduce, input, dim, keepdim, dtype, out)


@operation(input=lambda grad, input, dim: spread(grad, input.shape, dim) * ~np.isnan(input))
def nansum(
    input: Tensor,
    dim: Dims | None = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
    out: Out = None,
) -> Tensor:
    """Add the elements up, leaving out any nan. Gives a copy.

    >>> torch.nansum(torch.tensor([1.0, torch.nan, 3.0]))
    tensor(4.)
    """
    dtype = chosen_dtype(dtype, out, widened(input.dtype))
    return reduce(np.nansum, input, dim, keepdim, dtype, out)


def _product_of_the_others(values: Array, dim: int | None) -> Array:
    """Dividing the whole product by an element would fail at 0, so multiply from both ends."""
    if dim is None or not values.ndim:
        return _product_of_the_others(values.reshape(-1), 0).reshape(values.shape)
    rows = np.moveaxis(values, dim, -1)
    before, after = np.ones_like(rows), np.ones_like(rows)
    before[..., 1:] = np.cumprod(rows[..., :-1], -1)
    after[..., :-1] = np.cumprod(rows[..., :0:-1], -1)[..., ::-1]
    return np.moveaxis(before * after, -1, dim)


@operation(
    input=lambda grad, input, result, dim: (
        spread(grad, input.shape, dim) * _product_of_the_others(input, dim)
    )
)
def prod(
    input: Tensor,
    dim: int | None = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
    out: Out = None,
) -> Tensor:
    """Multiply the elements together. Gives a copy.

    >>> torch.prod(torch.tensor([2, 3, 4]))
    tensor(24)
    """
    if dim is None and out is not None:
        raise _out_needs_dim("prod")
    dtype = chosen_dtype(dtype, out, widened(input.dtype))
    return reduce(np.multiply.reduce, input, dim, keepdim, dtype, out)


def _out_needs_dim(name: str) -> TypeError:
    return TypeError(say("{name}() takes out= only together with a dim.", name=name))


@operation(
    input=lambda grad, input_shape, dim: spread(grad, input_shape, dim) / count(input_shape, dim)
)
def mean(
    input: Tensor,
    dim: Dims | None = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
    out: Out = None,
) -> Tensor:
    """The average. It needs a floating dtype. Gives a copy.

    >>> torch.mean(torch.tensor([[1.0, 2.0], [3.0, 4.0]]), dim=1, keepdim=True)
    tensor([[1.5000],
            [3.5000]])
    """
    given = dtype or input.dtype
    if not given.is_floating_point:
        raise WrongDtype(given, Needs.FLOATS).error(
            RuntimeError,
            "mean(): could not infer output dtype. Input dtype must be either a floating point or "
            f"complex dtype. Got: {given.c_name}.",
        )

    def average(values: Array, **where: Any) -> Any:
        return np.add.reduce(values, **where) / count(values.shape, dim)

    return reduce(average, input, dim, keepdim, chosen_dtype(dtype, out, given), out)


@composite
def nanmean(input: Tensor, dim: Dims | None = None, keepdim: bool = False) -> Tensor:
    """The average of the elements that are not nan. Gives a copy.

    >>> torch.nanmean(torch.tensor([1.0, torch.nan, 3.0]))
    tensor(2.)
    """
    refusals.require_floating("nanmean", input.dtype)
    return nansum(input, dim, keepdim) / sum(~input.isnan(), dim, keepdim)


def log_of_summed_exps(values: Array, axis: tuple[int, ...], keepdims: bool) -> Any:
    """Take the largest element out first, so that no exp overflows."""
    largest = np.max(values, axis, keepdims=True, initial=-np.inf)
    largest = np.where(np.isfinite(largest), largest, 0)
    total = np.log(np.exp(values - largest).sum(axis, keepdims=True)) + largest
    return total if keepdims else total.squeeze(axis)


@operation(
    input=lambda grad, input, result, dim: (
        spread(grad, input.shape, dim) * np.exp(input - spread(result, input.shape, dim))
    )
)
def logsumexp(input: Tensor, dim: Dims, keepdim: bool = False, *, out: Out = None) -> Tensor:
    """`log(sum(exp(input)))`, without overflowing on the way. Gives a copy.

    >>> torch.logsumexp(torch.tensor([100.0, 100.0]), 0)
    tensor(100.6931)
    """
    return reduce(log_of_summed_exps, input, dim, keepdim, floating(input.dtype), out)


@operation()
def all(
    input: Tensor, dim: Dims | None = None, keepdim: bool = False, *, out: Out = None
) -> Tensor:
    """Whether every element is non-zero. Gives a copy.

    >>> torch.all(torch.tensor([[1, 0], [1, 1]]), dim=1)
    tensor([False,  True])
    """
    return _truth(np.all, input, dim, keepdim, out)


@operation()
def any(
    input: Tensor, dim: Dims | None = None, keepdim: bool = False, *, out: Out = None
) -> Tensor:
    """Whether some element is non-zero. Gives a copy.

    >>> torch.any(torch.tensor([[0, 0], [0, 1]]), dim=1)
    tensor([False,  True])
    """
    return _truth(np.any, input, dim, keepdim, out)


def _truth(formula: Any, input: Tensor, dim: Dims | None, keepdim: bool, out: Out) -> Tensor:
    # Here alone an empty list of dims reduces nothing; and uint8, the masks of old, stays uint8.
    axis = axes(dim, input.ndim) if dim is None or integers(dim) else ()
    dtype = dtypes.uint8 if input.dtype is dtypes.uint8 else dtypes.bool_
    return deliver(np.asarray(formula(input._window(), axis, keepdims=keepdim), dtype.numpy), out)


@operation()
def count_nonzero(input: Tensor, dim: Dims | None = None) -> Tensor:
    """How many elements are not zero. Gives a copy.

    >>> torch.count_nonzero(torch.tensor([0, 5, 7]))
    tensor(2)
    """
    return fresh(np.sum(input._window() != 0, axes(dim, input.ndim), dtype=np.int64))

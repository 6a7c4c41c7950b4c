"""Operations that work along one dimension, and give a value for each element."""

from __future__ import annotations

from typing import Any

import numpy as np

from tensorlab.core.arguments import wrap_dim
from tensorlab.core.dtypes import Array, DType
from tensorlab.core.results import Out, deliver
from tensorlab.core.rules.promotion import widened
from tensorlab.core.tensor import Tensor
from tensorlab.ops import refusals
from tensorlab.ops.defining import composite, into, operation
from tensorlab.ops.elementwise import as_array
from tensorlab.ops.moving.joining import cat
from tensorlab.ops.reducing import axes, chosen_dtype


def _along(formula: Any, input: Tensor, dim: int, dtype: DType, out: Out) -> Tensor:
    values = np.atleast_1d(as_array(input, dtype))
    precise = values.astype(np.float64) if dtype.is_floating_point else values
    result = formula(precise, wrap_dim(dim, input.ndim))
    return deliver(result.astype(dtype.numpy).reshape(input.shape), out)


def _from_the_end(grad: Array, dim: int) -> Array:
    return np.flip(np.flip(grad, dim).cumsum(dim), dim) if grad.ndim else grad


@operation(input=_from_the_end)
def cumsum(input: Tensor, dim: int, *, dtype: DType | None = None, out: Out = None) -> Tensor:
    """The running total along `dim`. Gives a copy.

    >>> torch.cumsum(torch.tensor([1, 2, 3]), 0)
    tensor([1, 3, 6])
    """
    dtype = chosen_dtype(dtype, out, widened(input.dtype))
    refusals.refuse_bool("cumsum", input.new_empty(1, dtype=dtype))
    return _along(np.cumsum, input, dim, dtype, out)


def _cumprod_gradient(grad: Array, input: Array, result: Array, dim: int) -> Array:
    """An element is a factor of every later result. Work backwards, and never divide by it."""
    if not input.ndim:
        return grad
    values, shares = np.moveaxis(input, dim, 0), np.moveaxis(grad, dim, 0).copy()
    for i in reversed(range(len(values) - 1)):
        shares[i] += values[i + 1] * shares[i + 1]
    shares[1:] *= np.moveaxis(result, dim, 0)[:-1]
    return np.moveaxis(shares, 0, dim)


@operation(input=_cumprod_gradient)
def cumprod(input: Tensor, dim: int, *, dtype: DType | None = None, out: Out = None) -> Tensor:
    """The running product along `dim`. Gives a copy.

    >>> torch.cumprod(torch.tensor([2, 3, 4]), 0)
    tensor([ 2,  6, 24])
    """
    dtype = chosen_dtype(dtype, out, widened(input.dtype))
    refusals.refuse_bool("cumprod", input.new_empty(1, dtype=dtype))
    return _along(np.cumprod, input, dim, dtype, out)


@composite
def diff(
    input: Tensor,
    n: int = 1,
    dim: int = -1,
    prepend: Tensor | None = None,
    append: Tensor | None = None,
    *,
    out: Out = None,
) -> Tensor:
    """Each element less the one before it along `dim`, `n` times over. Gives a copy.

    `prepend` and `append` are joined on first.

    >>> torch.diff(torch.tensor([1, 4, 9]))
    tensor([3, 5])
    """
    if not input.ndim or n < 0:
        raise RuntimeError("diff expects input to be at least one-dimensional, and n >= 0.")
    pieces = [piece for piece in (prepend, input, append) if piece is not None]
    result = cat(pieces, dim) if n and len(pieces) > 1 else input.clone()
    for _ in range(min(n, result.size(dim))):
        length = result.size(dim) - 1
        later, earlier = result.narrow(dim, 1, length), result.narrow(dim, 0, length)
        result = later ^ earlier if result.dtype.name == "bool" else later - earlier
    return into(out, result, "diff")


def _total(values: Array, dim: int) -> Any:
    return values.sum(axes(dim, values.ndim), keepdims=True)


def _log_shares(values: Array, dim: int) -> Any:
    """Take the largest element out first, so that no exp overflows."""
    shifted = values - values.max(dim, keepdims=True, initial=-np.inf)
    return shifted - np.log(_total(np.exp(shifted), dim))


@operation(input=lambda grad, result, dim: result * (grad - _total(grad * result, dim)))
def softmax(input: Tensor, dim: int, dtype: DType | None = None, *, out: Out = None) -> Tensor:
    """Turn the scores along `dim` into probabilities that add up to 1. Gives a copy.

    >>> torch.softmax(torch.tensor([0.0, 1.0]), 0)
    tensor([0.2689, 0.7311])
    """
    dtype = dtype or input.dtype
    refusals.require_floating("softmax", dtype, NotImplementedError)
    return _along(lambda values, dim: np.exp(_log_shares(values, dim)), input, dim, dtype, out)


@operation(input=lambda grad, result, dim: grad - np.exp(result) * _total(grad, dim))
def log_softmax(input: Tensor, dim: int, dtype: DType | None = None, *, out: Out = None) -> Tensor:
    """The logarithm of `softmax`, without rounding small probabilities to 0. Gives a copy.

    >>> torch.log_softmax(torch.tensor([0.0, 200.0]), 0)
    tensor([-200.,    0.])
    """
    dtype = dtype or input.dtype
    refusals.require_floating("log_softmax", dtype, NotImplementedError)
    return _along(_log_shares, input, dim, dtype, out)

"""Lengths and distances."""

from __future__ import annotations

from typing import Any

import numpy as np

from tensorlab.core.arguments import Dims
from tensorlab.core.dtypes import Array, DType
from tensorlab.core.results import Out
from tensorlab.core.tensor import Tensor
from tensorlab.language import say
from tensorlab.ops import refusals
from tensorlab.ops.defining import composite, into, operation
from tensorlab.ops.reducing import among_winners, axes, count, reduce, spread


def _norm_gradient(grad: Array, input: Array, result: Array, ord: float, dim: Dims | None) -> Any:
    if np.isinf(ord):
        return np.sign(input) * among_winners(grad, np.abs(input), result, dim)
    slope = np.sign(input) * (np.abs(input) / spread(result, input.shape, dim)) ** (ord - 1)
    flat = (input == 0) | (spread(result, input.shape, dim) == 0) | (ord == 0)
    return spread(grad, input.shape, dim) * np.where(flat, 0, slope)


@operation(x=lambda grad, x, result, ord, dim: _norm_gradient(grad, x, result, ord, dim))
def vector_norm(
    x: Tensor,
    ord: float = 2,
    dim: Dims | None = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
    out: Out = None,
) -> Tensor:
    """`sum(abs(x) ** ord) ** (1 / ord)`: for `ord=2`, the length. Gives a copy.

    >>> torch.linalg.vector_norm(torch.tensor([3.0, 4.0]))
    tensor(5.)
    """
    refusals.require_floating("norm", x.dtype)
    if not count(x.shape, dim) and (ord < 0 or ord == np.inf):
        raise RuntimeError(
            say("the norm of order {ord} of an empty tensor does not exist.", ord=ord)
        )

    def length(values: Array, **where: Any) -> Any:
        sizes = np.abs(values, dtype=np.float64)
        if np.isinf(ord):
            return sizes.max(**where) if ord > 0 else sizes.min(**where)
        return np.sum(sizes != 0, **where) if ord == 0 else np.sum(sizes**ord, **where) ** (1 / ord)

    return reduce(length, x, dim, keepdim, dtype or x.dtype, out)


@composite
def norm(
    input: Tensor,
    p: float | str | None = "fro",
    dim: Dims | None = None,
    keepdim: bool = False,
    out: Out = None,
    dtype: DType | None = None,
) -> Tensor:
    """The `p`-norm of the elements; by default the root of their summed squares. Gives a copy.

    >>> torch.norm(torch.tensor([3.0, -4.0])), torch.norm(torch.tensor([3.0, -4.0]), p=1)
    (tensor(5.), tensor(7.))
    """
    if p == "nuc":
        return into(out, _nuclear_norm(input, (0, 1) if dim is None else dim, keepdim), "norm")
    if isinstance(p, str) and p != "fro":
        raise RuntimeError(f"only valid string values are 'fro' and 'nuc', found {p}")
    order = 2 if p is None or isinstance(p, str) else p
    return vector_norm(input, order, dim, keepdim, dtype=dtype, out=out)


def _nuclear_norm(input: Tensor, dim: Dims, keepdim: bool) -> Tensor:
    """The sum of a matrix's singular values."""
    from tensorlab.ops.linalg.decompositions import svdvals  # on first use, for a quick import

    refusals.require_floating("norm", input.dtype)
    if len(dims := axes(dim, input.ndim)) != 2:
        raise RuntimeError(say("the nuclear norm needs two dimensions, but got {dim}.", dim=dim))
    total = svdvals(input.movedim(dims, (-2, -1))).sum(-1)
    return total[..., None, None].movedim((-2, -1), dims) if keepdim else total


@operation(
    input=lambda grad, input, other, result, p: _norm_gradient(
        grad, input - other, result, p, None
    ),
    other=lambda grad, input, other, result, p: _norm_gradient(
        grad, other - input, result, p, None
    ),
)
def dist(input: Tensor, other: Tensor, p: float = 2) -> Tensor:
    """The `p`-norm of `input - other`. Gives a copy.

    >>> torch.dist(torch.zeros(2), torch.tensor([3.0, 4.0]))
    tensor(5.)
    """
    return vector_norm(input - other, p)

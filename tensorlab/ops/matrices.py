"""The little linear algebra that first tutorials reach for."""

from __future__ import annotations

from typing import Any

import numpy as np

from tensorlab.core.dtypes import Array
from tensorlab.core.results import Out, deliver, fresh
from tensorlab.core.tensor import Tensor
from tensorlab.ops import refusals
from tensorlab.ops.defining import operation


def _square(name: str, input: Tensor) -> Array:
    refusals.require_floating(name, input.dtype)
    if input.ndim < 2 or input.size(-1) != input.size(-2):
        raise RuntimeError(f"{name} needs square matrices, but the shape is {tuple(input.shape)}.")
    return input._window()


def _inverted(matrices: Array) -> Array:
    try:
        return np.linalg.inv(matrices)
    except np.linalg.LinAlgError:
        raise RuntimeError(
            "the inversion could not be completed because the matrix is singular."
        ) from None


@operation(input=lambda grad, result: -result.mT @ grad @ result.mT)
def inverse(input: Tensor, *, out: Out = None) -> Tensor:
    """The matrix that undoes this one. Gives a copy.

    >>> torch.inverse(torch.tensor([[2.0, 0.0], [0.0, 4.0]]))
    tensor([[0.5000, 0.0000],
            [0.0000, 0.2500]])
    """
    return deliver(_inverted(_square("inverse", input)), out)


@operation(input=lambda grad, input, result: (grad * result)[..., None, None] * _inverted(input).mT)
def det(input: Tensor) -> Tensor:
    """The determinant. Gives a copy.

    >>> torch.det(torch.tensor([[2.0, 0.0], [0.0, 4.0]]))
    tensor(8.)
    """
    return fresh(np.linalg.det(_square("det", input)))


def _crossed(a: Array, b: Array, dim: int | None) -> Any:
    return np.cross(a, b, axis=a.shape.index(3) if dim is None else dim)


@operation(
    input=lambda grad, other, dim: _crossed(other, grad, dim),
    other=lambda grad, input, dim: _crossed(grad, input, dim),
)
def cross(input: Tensor, other: Tensor, dim: int | None = None, *, out: Out = None) -> Tensor:
    """The cross product along `dim`, by default the first of size 3. Gives a copy.

    >>> torch.cross(torch.tensor([1, 0, 0]), torch.tensor([0, 1, 0]), dim=0)
    tensor([0, 0, 1])
    """
    refusals.require_same_dtype("cross", input, other)
    if input.shape != other.shape or 3 not in (input.shape if dim is None else [input.size(dim)]):
        raise RuntimeError("cross needs two tensors of one shape, with a dimension of size 3.")
    return deliver(_crossed(input._window(), other._window(), dim), out)

"""The little linear algebra that first tutorials reach for."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from tensorlab.core import layouts
from tensorlab.core.dtypes import Array
from tensorlab.core.results import Out, allocate, deliver, fresh
from tensorlab.core.rules.meta import Hollow
from tensorlab.core.tensor import Tensor
from tensorlab.language import say
from tensorlab.ops import refusals
from tensorlab.ops.defining import composite, operation
from tensorlab.ops.linalg.returning import Outs, named

_NEED_AN_INVERSE: dict[object, str] = {
    np.linalg.solve: "The solver failed",
    np.linalg.inv: "The inversion could not be completed",
}


class _LinAlgError(RuntimeError):
    """The matrix has no answer to this question: `torch.linalg.LinAlgError`."""


def matrices_in(name: str, A: Tensor, square: bool = False) -> Array:
    """The matrices in the last two dimensions, if LAPACK can work on them."""
    if A.ndim < 2:
        raise RuntimeError(f"{name}: The input tensor A must have at least 2 dimensions.")
    if square and A.size(-1) != A.size(-2):
        raise RuntimeError(
            f"{name}: A must be batches of square matrices, but they are {A.size(-2)} by "
            f"{A.size(-1)} matrices"
        )
    refusals.require_floating(name, A.dtype)
    if A.element_size() < 4:
        raise RuntimeError(
            f"{name}: Low precision dtypes not supported. " + say("Convert with .float() first.")
        )
    return A._window()


def lapack(name: str, routine: Callable[..., Any], A: Array, *more: Any) -> Any:
    """Call one of numpy's routines, and fail as PyTorch does."""
    if isinstance(A, Hollow):  # a meta tensor reads as zeros, which have no inverse
        A = np.broadcast_to(np.eye(*A.shape[-2:], dtype=A.dtype), A.shape)
    try:
        return routine(A, *more)
    except np.linalg.LinAlgError:
        if routine not in _NEED_AN_INVERSE:
            raise _LinAlgError(
                f"{name}: The algorithm failed to converge. "
                + say("Look for nan or inf in the matrix, with .isfinite().all().")
            ) from None
        raise _LinAlgError(
            f"{name}: {_NEED_AN_INVERSE[routine]} because the input matrix is singular. "
            + say("One of its rows is a mix of the others. linalg.lstsq finds a nearest answer.")
        ) from None


def by_columns(values: Array, like: Tensor) -> Tensor:
    """A result as LAPACK leaves it, and so PyTorch: each matrix column after column."""
    order = list(reversed(range(values.ndim)))
    if values.ndim >= like.ndim:
        order[:2] = order[1::-1]
    result = allocate(layouts.packed(values.shape, order), like.dtype, like.device)
    result._window()[...] = values
    return result


@operation(input=lambda grad, result: -result.mT @ grad @ result.mT)
def inverse(input: Tensor, *, out: Out = None) -> Tensor:
    """The matrix that undoes this one. Gives a copy.

    >>> torch.inverse(torch.tensor([[2.0, 0.0], [0.0, 4.0]]))
    tensor([[0.5000, 0.0000],
            [0.0000, 0.2500]])
    """
    matrices = matrices_in("linalg.inv", input, square=True)
    return deliver(lapack("linalg.inv", np.linalg.inv, matrices), out)


def _det_derivative(grad: Array, input: Array, result: Array) -> Any:
    """As in PyTorch, a matrix with no inverse gets zeros, unless it is a single number."""
    size, determinant = input.shape[-1], result[..., None, None]
    regular = np.where(determinant == 0, np.eye(size, dtype=input.dtype), input)
    undone = lapack("linalg.inv", np.linalg.inv, regular)
    return grad[..., None, None] * (1 if size == 1 else determinant * undone.mT)


@operation(input=_det_derivative)
def det(input: Tensor) -> Tensor:
    """The determinant. Gives a copy.

    >>> torch.det(torch.tensor([[2.0, 0.0], [0.0, 4.0]]))
    tensor(8.)
    """
    return fresh(np.linalg.det(matrices_in("linalg.det", input, square=True)))


@composite
def svd(input: Tensor, some: bool = True, compute_uv: bool = True, *, out: Outs = None) -> Any:
    """The older `linalg.svd`: it gives `V`, not `Vh`, and by default thin factors. Gives copies.

    >>> torch.svd(torch.ones(3, 2)).U.shape
    torch.Size([3, 2])
    """
    from tensorlab.ops.linalg.decompositions import linalg_svd  # on first use, for a quick import

    u, s, vh = linalg_svd(input, full_matrices=not (some and compute_uv))
    if not compute_uv:
        u, vh = u.new_zeros(u.shape), vh.new_zeros(vh.shape)
    return named("svd", out, U=u, S=s, V=vh.mT)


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
        raise RuntimeError(say("cross needs two tensors of one shape, with a dimension of size 3."))
    return deliver(_crossed(input._window(), other._window(), dim), out)

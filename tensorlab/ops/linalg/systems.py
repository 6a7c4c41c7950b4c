"""Solving `A @ X = B`: exactly if `A` has an inverse, and otherwise as nearly as can be."""

from __future__ import annotations

from typing import Any

import numpy as np

from tensorlab.autograd.joint import one_node
from tensorlab.core import dtypes
from tensorlab.core.broadcasting import broadcast
from tensorlab.core.dtypes import Array
from tensorlab.core.limits import finfo
from tensorlab.core.results import Out
from tensorlab.core.tensor import Tensor
from tensorlab.language import say
from tensorlab.ops import refusals
from tensorlab.ops.defining import composite, into, operation
from tensorlab.ops.linalg.decompositions import eigvalsh, linalg_svd, svdvals
from tensorlab.ops.linalg.matrices import by_columns, lapack, matrices_in
from tensorlab.ops.linalg.returning import Outs, named
from tensorlab.ops.signatures import Operand, Tensors


def _is_vector(A: Tensor, B: Tensor) -> bool:
    return B.ndim == 1 or B.shape == A.shape[:-1]


def _check_rows(name: str, A: Tensor, B: Tensor) -> None:
    refusals.require_same_dtype(name, A, B)
    if B.ndim < 2 or A.size(-2) != B.size(-2):
        sizes = " and ".join("x".join(map(str, it.shape[-2:])) for it in (A, B))
        raise RuntimeError(
            f"{name}: Incompatible shapes of A and B for the equation AX = B ({sizes}). "
            + say("Each row is one equation, so both need the same number of rows.")
        )
    broadcast(A.shape[:-2], B.shape[:-2])


@operation(
    A=lambda grad, A, result: -lapack("linalg.solve", np.linalg.solve, A.mT, grad) @ result.mT,
    B=lambda grad, A: lapack("linalg.solve", np.linalg.solve, A.mT, grad),
)
def _solution(A: Tensor, B: Tensor) -> Tensor:
    _check_rows("linalg.solve", A, B)
    return by_columns(lapack("torch.linalg.solve", np.linalg.solve, A._window(), B._window()), A)


@one_node("LinalgSolveExBackward0", saves="A")
@composite
def solve(A: Tensor, B: Tensor, *, left: bool = True, out: Out = None) -> Tensor:
    """The `X` for which `A @ X` is `B`; or if not `left`, `X @ A`. Gives a copy.

    >>> torch.linalg.solve(torch.tensor([[2.0, 0.0], [0.0, 4.0]]), torch.tensor([2.0, 2.0]))
    tensor([1.0000, 0.5000])
    """
    matrices_in("linalg.solve", A, square=True)
    if not left:
        return into(out, _solution(A.mT, B.mT).transpose(-2, -1), "solve")
    X = _solution(A, B[..., None])[..., 0] if _is_vector(A, B) else _solution(A, B)
    return into(out, X, "solve")


def _cutoff(A: Tensor, values: Tensor, atol: Operand | None, rtol: Operand | None) -> Any:
    """The size up to which a singular value is taken for a rounding error."""
    absolute = values.new_tensor(0 if atol is None else atol, dtype=dtypes.float64)
    if rtol is None:
        rtol = (absolute <= 0).double() * finfo(A.dtype).eps * max(A.shape[-2:])
    largest = values.amax(-1) if values.size(-1) else values.sum(-1)
    return (largest * rtol).double().maximum(absolute)[..., None]


@composite
def matrix_rank(
    A: Tensor,
    tol: Operand | None = None,
    hermitian: bool = False,
    *,
    atol: Operand | None = None,
    rtol: Operand | None = None,
    out: Out = None,
) -> Tensor:
    """How many independent rows there are: the singular values that are not nearly 0. Gives a copy.

    >>> torch.linalg.matrix_rank(torch.tensor([[1.0, 2.0], [2.0, 4.0]]))
    tensor(1)
    """
    values = eigvalsh(A.detach()).abs() if hermitian else svdvals(A.detach())
    cutoff = _cutoff(A, values, atol, rtol) if tol is None else _cutoff(A, values, tol, 0)
    return into(out, values.gt(cutoff).sum(-1), "matrix_rank")


def _pinv_derivative(grad: Array, A: Array, result: Array) -> Array:
    p, g = result.mT, grad.mT
    outside_columns, outside_rows = g - A @ (result @ g), g - (g @ result) @ A
    return np.asarray(-p @ grad @ p + outside_columns @ (result @ p) + (p @ result) @ outside_rows)


@operation(A=_pinv_derivative)
def _undone(A: Tensor, factors: Tensors, kept: Tensor) -> Tensor:
    """Given the `svd` of `A`, undo both turns, and those stretches that are `kept`."""
    u, s, vh = factors
    result: Tensor = (vh.mT * s.reciprocal().where(kept, 0)[..., None, :]) @ u.mT
    return result


@operation(A=_pinv_derivative)
def linalg_pinv(
    A: Tensor,
    rcond: Operand | None = None,
    hermitian: bool = False,
    *,
    atol: Operand | None = None,
    rtol: Operand | None = None,
    out: Out = None,
) -> Tensor:
    """The inverse, as far as there is one, of a matrix of any shape. Gives a copy.

    >>> torch.linalg.pinv(torch.tensor([[2.0, 0.0]]))
    tensor([[0.5000],
            [0.0000]])
    """
    factors = linalg_svd(A.tril() + A.tril(-1).mT if hermitian else A, full_matrices=False)
    kept = factors.S.gt(_cutoff(A, factors.S, atol, rtol if rcond is None else rcond))
    return into(out, _undone(A, factors, kept), "linalg_pinv")


@one_node("LinalgLstsqBackward0", saves="A B")
def _nearest(A: Tensor, B: Tensor, factors: Tensors, kept: Tensor) -> Tensor:
    vector = _is_vector(A, B)
    columns = B[..., None] if vector else B
    _check_rows("linalg.lstsq", A, columns)
    solution = (_undone(A.double(), factors, kept) @ columns.double()).to(A.dtype)
    return solution[..., 0] if vector else solution.mT.contiguous().mT


@composite
def lstsq(
    A: Tensor, B: Tensor, rcond: float | None = None, *, driver: str | None = None, out: Outs = None
) -> Any:
    """The `solution` that brings `A @ solution` nearest to `B`, by least squares. Gives copies.

    As in PyTorch, the other results are empty unless the chosen `driver` finds them on its way.

    >>> torch.linalg.lstsq(torch.ones(3, 1), torch.tensor([1.0, 2.0, 6.0])).solution
    tensor([3.])
    """
    if driver not in (None, "gels", "gelsy", "gelsd", "gelss"):
        raise RuntimeError(
            "torch.linalg.lstsq: parameter `driver` should be one of (gels, gelsy, gelsd, gelss)"
        )
    rows, columns = matrices_in("linalg.lstsq", A).shape[-2:]
    factors = linalg_svd(A.detach().double(), full_matrices=False)
    kept = factors.S.gt(_cutoff(A, factors.S, None, rcond))
    solution, rank = _nearest(A, B, factors, kept), kept.sum(-1)
    residuals = values = A.new_empty(0)
    if driver in ("gels", "gelsd", "gelss") and rows > columns and (rank == columns).all():
        x, b = (it[..., None] if _is_vector(A, B) else it for it in (solution, B))
        residuals = (A @ x - b).square().sum(-2)
    if driver in ("gelsd", "gelss"):
        values = factors.S.to(A.dtype)
    rank = rank.new_empty(0) if driver == "gels" else rank
    results = {"solution": solution, "residuals": residuals, "rank": rank}
    return named("linalg_lstsq", out, **results, singular_values=values)

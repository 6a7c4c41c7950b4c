"""Writing a matrix as a product of simpler ones. LAPACK, through numpy, finds the factors.

Each factor's gradient is a formula in all the factors, so they share one derivative.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tensorlab.autograd.graph import Saved
from tensorlab.autograd.joint import Shares, is_needed, record
from tensorlab.core.dtypes import Array
from tensorlab.core.results import Out
from tensorlab.core.tensor import Tensor
from tensorlab.ops.defining import composite, into
from tensorlab.ops.linalg.matrices import by_columns, lapack, matrices_in
from tensorlab.ops.linalg.returning import Outs, named


def _factors(
    name: str, A: Tensor, found: Sequence[Array], derivative: Callable[..., Array]
) -> list[Tensor]:
    """`derivative` gets the factors, and then their gradients."""
    factors = [by_columns(it, A) for it in found]
    if is_needed([A]):
        saved = [Saved("result", factor) for factor in factors]

        def derive(*grads: Array | None) -> Shares:
            return [derivative(*(it.tensor._window() for it in saved), *grads)]

        record(f"Linalg{name}Backward0", [A], factors, derive, saved)
    return factors


def _diagonal(values: Array) -> Array:
    return np.where(np.eye(values.shape[-1], dtype=bool), values[..., None], 0)


def _turning(vectors: Array, grad: Array, values: Array) -> Array:
    """How readily each vector turns towards each other: the closer their values, the more."""
    overlaps = vectors.mT @ grad
    gaps = values[..., None, :] - values[..., None] + np.eye(values.shape[-1])
    return np.asarray((overlaps - overlaps.mT) / gaps)


def _svd_derivative(
    u: Array, s: Array, vh: Array, du: Array | None, ds: Array | None, dvh: Array | None
) -> Array:
    k, row = s.shape[-1], s[..., None, :]
    u, v = u[..., :k], vh[..., :k, :].mT
    total = u @ _diagonal(np.zeros_like(s) if ds is None else ds) @ v.mT

    def through(side: Array, grad: Array, other: Array) -> Array:
        moved = side @ (_turning(side, grad, s * s) * row)
        if side.shape[-2] > k:  # these vectors can also leave the space that they span
            moved += (grad - side @ (side.mT @ grad)) / row
        return np.asarray(moved @ other.mT)

    if du is not None:
        total += through(u, du[..., :k], v)
    if dvh is not None:
        total += through(v, dvh[..., :k, :].mT, u).mT
    return np.asarray(total)


@composite
def linalg_svd(A: Tensor, full_matrices: bool = True, *, out: Outs = None) -> Any:
    """`A = U @ diag(S) @ Vh`: a turn, a stretch by the singular values, and a turn. Gives copies.

    >>> torch.linalg.svd(torch.tensor([[0.0, 2.0], [3.0, 0.0]])).S
    tensor([3., 2.])
    """
    found = lapack("linalg.svd", np.linalg.svd, matrices_in("linalg.svd", A), full_matrices)
    u, s, vh = _factors("Svd", A, found, _svd_derivative)
    return named("linalg_svd", out, U=u, S=s, Vh=vh)


@composite
def svdvals(A: Tensor, *, out: Out = None) -> Tensor:
    """The singular values, the largest first. Gives a copy.

    >>> torch.linalg.svdvals(torch.tensor([[0.0, 2.0], [3.0, 0.0]]))
    tensor([3., 2.])
    """
    return into(out, linalg_svd(A, full_matrices=False).S, "svdvals")


def _eigh_derivative(values: Array, v: Array, dvalues: Array | None, dv: Array | None) -> Array:
    inner = _diagonal(np.zeros_like(values) if dvalues is None else dvalues)
    if dv is not None:
        inner = inner + _turning(v, dv, values) / 2
    return np.asarray(v @ inner @ v.mT)


@composite
def eigh(A: Tensor, UPLO: str = "L", *, out: Outs = None) -> Any:
    """A symmetric matrix's eigenvalues, smallest first, and its eigenvectors as columns. Copies.

    Only the lower triangle is read, or with `UPLO="U"` the upper one.

    >>> torch.linalg.eigh(torch.tensor([[2.0, 1.0], [1.0, 2.0]])).eigenvalues
    tensor([1., 3.])
    """
    if UPLO.upper() not in ("L", "U"):
        raise RuntimeError(f"Expected UPLO argument to be 'L' or 'U', but got {UPLO}")
    found = lapack("linalg.eigh", np.linalg.eigh, matrices_in("linalg.eigh", A, square=True), UPLO)
    values, vectors = _factors("Eigh", A, found, _eigh_derivative)
    return named("linalg_eigh", out, eigenvalues=values, eigenvectors=vectors)


@composite
def eigvalsh(A: Tensor, UPLO: str = "L", *, out: Out = None) -> Tensor:
    """A symmetric matrix's eigenvalues, the smallest first. Gives a copy.

    >>> torch.linalg.eigvalsh(torch.tensor([[2.0, 1.0], [1.0, 2.0]]))
    tensor([1., 3.])
    """
    return into(out, eigh(A, UPLO).eigenvalues, "eigvalsh")


def _qr_derivative(q: Array, r: Array, dq: Array | None, dr: Array | None) -> Array:
    (rows, k), columns = q.shape[-2:], r.shape[-1]
    if k > columns:
        raise RuntimeError(
            "The QR decomposition is not differentiable when mode='complete' and nrows > ncols."
        )
    dq, dr = (np.zeros_like(it) if grad is None else grad for it, grad in ((q, dq), (r, dr)))
    overlaps = q.mT @ dq - dr @ r.mT
    moved = q @ np.tril(overlaps - overlaps.mT)
    if rows > k:
        moved += dq - q @ (q.mT @ dq)
    total = q @ dr
    total[..., :k] += lapack("linalg.qr", np.linalg.solve, r[..., :k], moved.mT).mT
    return np.asarray(total)


@composite
def qr(A: Tensor, mode: str = "reduced", *, out: Outs = None) -> Any:
    """`A = Q @ R`, with perpendicular unit columns in `Q`, and `R` upper triangular. Gives copies.

    >>> torch.linalg.qr(torch.tensor([[3.0], [4.0]])).R
    tensor([[-5.]])
    """
    if mode not in ("reduced", "complete", "r"):
        raise RuntimeError(
            f"qr received unrecognized mode '{mode}' but expected one of 'reduced' (default), 'r', "
            "or 'complete'"
        )
    matrices = matrices_in("linalg.qr", A)
    found = np.linalg.qr(matrices, "complete" if mode == "complete" else "reduced")
    q, r = _factors("Qr", A, found, _qr_derivative)
    return named("linalg_qr", out, Q=A.new_empty(0) if mode == "r" else q, R=r)

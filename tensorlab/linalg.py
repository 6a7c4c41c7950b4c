"""`torch.linalg`: the linear algebra of a first course. Matrices are the last two dimensions."""

from __future__ import annotations

from typing import Any

from tensorlab.core.arguments import Dims, integers, wrap_dims
from tensorlab.core.dtypes import DType
from tensorlab.core.results import Out
from tensorlab.core.tensor import Tensor
from tensorlab.missing import explain_missing
from tensorlab.ops.defining import composite, into
from tensorlab.ops.linalg import matrices
from tensorlab.ops.linalg.decompositions import eigh, eigvalsh, qr, svdvals
from tensorlab.ops.linalg.decompositions import linalg_svd as svd
from tensorlab.ops.linalg.matrices import _LinAlgError as LinAlgError
from tensorlab.ops.linalg.matrices import det
from tensorlab.ops.linalg.matrices import inverse as inv
from tensorlab.ops.linalg.products import matmul
from tensorlab.ops.linalg.systems import linalg_pinv as pinv
from tensorlab.ops.linalg.systems import lstsq, matrix_rank, solve
from tensorlab.ops.reducing.norms import vector_norm

__getattr__ = explain_missing(__name__)
__all__ = [
    "LinAlgError", "cross", "det", "eigh", "eigvalsh", "inv", "lstsq", "matmul", "matrix_norm",
    "matrix_rank", "norm", "pinv", "qr", "solve", "svd", "svdvals", "vector_norm",
]  # fmt: skip


@composite
def cross(input: Tensor, other: Tensor, *, dim: int = -1, out: Out = None) -> Tensor:
    """The cross product along `dim`. Gives a copy.

    >>> torch.linalg.cross(torch.tensor([1, 0, 0]), torch.tensor([0, 1, 0]))
    tensor([0, 0, 1])
    """
    return matrices.cross(input, other, dim, out=out)


@composite
def matrix_norm(
    A: Tensor,
    ord: Any = "fro",
    dim: Dims = (-2, -1),
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
    out: Out = None,
) -> Tensor:
    """The size of a matrix. For `ord=2`, the most that it stretches a vector. Gives a copy.

    >>> torch.linalg.matrix_norm(torch.tensor([[0.0, 2.0], [3.0, 0.0]]), 2)
    tensor(3.)
    """
    A, dims = A.to(dtype or A.dtype), wrap_dims(dim, A.ndim)
    if len(dims) != 2:
        raise RuntimeError(f"linalg.matrix_norm: dim must be a 2-tuple. Got {dim}")
    if isinstance(ord, str):
        return into(out, A.norm(ord, dims, keepdim), "matrix_norm")
    moved = A.movedim(dims, (-2, -1))
    if abs(ord) == 2:
        sizes = svdvals(moved)
    elif abs(ord) in (1, float("inf")):
        sizes = vector_norm(moved, 1, -2 if abs(ord) == 1 else -1)
    else:
        raise RuntimeError(f"linalg.matrix_norm: Order {ord} not supported.")
    largest = sizes.amax if sizes.size(-1) else sizes.sum
    result = largest(-1) if ord > 0 else sizes.amin(-1)
    result = result[..., None, None].movedim((-2, -1), dims) if keepdim else result
    return into(out, result, "matrix_norm")


@composite
def norm(
    A: Tensor,
    ord: Any = None,
    dim: Dims | None = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
    out: Out = None,
) -> Tensor:
    """`vector_norm` along one dimension, and `matrix_norm` along two. Gives a copy.

    >>> torch.linalg.norm(torch.tensor([3.0, 4.0]))
    tensor(5.)
    """
    dims = tuple(range(A.ndim)) if dim is None else integers(dim)
    if ord is None or (len(dims) == 1 and not isinstance(ord, str)):
        return into(out, A.norm(ord, dim, keepdim, dtype=dtype), "norm")
    return matrix_norm(A, ord, dims, keepdim, dtype=dtype, out=out)

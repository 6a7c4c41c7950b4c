"""Matrix products: multiply along a shared dimension, and add up."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from tensorlab.core import dtypes, reasons
from tensorlab.core.arguments import wrap_dims
from tensorlab.core.broadcasting import broadcast
from tensorlab.core.geometry import Shape
from tensorlab.core.results import Out, deliver
from tensorlab.core.rules.promotion import working
from tensorlab.core.storage import refuse_absurd_size
from tensorlab.core.tensor import Tensor
from tensorlab.language import say
from tensorlab.ops import refusals
from tensorlab.ops.defining import composite, into, operation
from tensorlab.ops.elementwise import elementwise
from tensorlab.ops.views.reshaping import reshaped_copy


def _product(name: str, a: Tensor, b: Tensor, ranks: tuple[int, int], out: Out) -> Tensor:
    left, right, dtype = a._geometry.shape, b._geometry.shape, a._storage.dtype
    if (len(left), len(right)) != ranks:
        raise RuntimeError(
            say(
                "{name}() needs tensors of {first} and {second} dimensions, but the shapes are "
                "{left} and {right}. The @ operator takes any.",
                name=name,
                first=ranks[0],
                second=ranks[1],
                left=left,
                right=right,
            )
        )
    inner, columns = right[-2:] if len(right) > 1 else (right[0], 1)
    if left[-1] != inner or left[:-2] != right[:-2]:
        raise _cannot_multiply(left, right)
    if dtype is not b._storage.dtype or dtype is dtypes.bool_:
        refusals.require_same_dtype(name, a, b)
        refusals.refuse_bool(name, a)
    refuse_absurd_size(math.prod(left[:-1]) * columns, dtype)
    if working(dtype) is not dtype:  # numpy is quick only from 32 bits up
        return deliver(_product(name, a.float(), b.float(), ranks, None).to(dtype)._window(), out)
    return deliver(a._window() @ b._window(), out)


def _cannot_multiply(left: Shape, right: Shape) -> Exception:
    inner = reasons.InnerSizes((left, right), (len(left) - 1, max(len(right) - 2, 0)))
    ranks = len(left), len(right)
    if min(ranks) > 2:
        opening = "Expected size for first two dimensions of batch2 tensor to match"
    else:
        openings = {(1, 1): "inconsistent tensor size", (2, 1): "size mismatch"}
        opening = openings.get(ranks, "mat1 and mat2 shapes cannot be multiplied")
    if ranks[1] == 2:  # PyTorch has folded the first into a matrix by now
        left = (math.prod(left[:-1]), left[-1])
    sizes = " and ".join("x".join(map(str, shape)) for shape in (left, right))
    reason = inner if len(set(inner.sizes)) > 1 else reasons.PairedSizes(inner.shapes, (0, 0))
    return reason.error(RuntimeError, f"{opening} ({sizes}).")


@operation(input=lambda grad, tensor: grad * tensor, tensor=lambda grad, input: grad * input)
def dot(input: Tensor, tensor: Tensor, *, out: Out = None) -> Tensor:
    """The sum of the products of two vectors' elements. Gives a copy.

    >>> torch.dot(torch.tensor([1, 2]), torch.tensor([10, 100]))
    tensor(210)
    """
    return _product("dot", input, tensor, (1, 1), out)


@operation(input=lambda grad, vec: np.outer(grad, vec), vec=lambda grad, input: input.T @ grad)
def mv(input: Tensor, vec: Tensor, *, out: Out = None) -> Tensor:
    """A matrix times a vector: the `dot` of each row with it. Gives a copy.

    >>> torch.mv(torch.tensor([[1, 2], [3, 4]]), torch.tensor([10, 100]))
    tensor([210, 430])
    """
    return _product("mv", input, vec, (2, 1), out)


@operation(input=lambda grad, mat2: grad @ mat2.T, mat2=lambda grad, input: input.T @ grad)
def mm(input: Tensor, mat2: Tensor, *, out: Out = None) -> Tensor:
    """A matrix times a matrix: (n, k) and (k, m) give (n, m). Gives a copy.

    >>> torch.mm(torch.ones(1, 3), torch.ones(3, 2))
    tensor([[3., 3.]])
    """
    return _product("mm", input, mat2, (2, 2), out)


@operation(input=lambda grad, mat2: grad @ mat2.mT, mat2=lambda grad, input: input.mT @ grad)
def bmm(input: Tensor, mat2: Tensor, *, out: Out = None) -> Tensor:
    """`mm` for each pair of a batch: (b, n, k) and (b, k, m) give (b, n, m). Gives a copy.

    >>> torch.bmm(torch.ones(5, 1, 3), torch.ones(5, 3, 2)).shape
    torch.Size([5, 1, 2])
    """
    return _product("bmm", input, mat2, (3, 3), out)


@composite
def matmul(input: Tensor, other: Tensor, *, out: Out = None) -> Tensor:
    """`input @ other`. The last two dimensions multiply, and the others broadcast. Gives a copy.

    >>> (torch.ones(5, 1, 3) @ torch.ones(3, 2)).shape
    torch.Size([5, 1, 2])
    """
    ranks = len(input._geometry.shape), len(other._geometry.shape)
    if ranks in _BY_RANKS:
        product = _BY_RANKS[ranks]
        return product(input, other) if out is None else product(input, other, out=out)
    if 0 in ranks:
        raise RuntimeError(
            f"both arguments to matmul need to be at least 1D, but they are {ranks[0]}D and "
            f"{ranks[1]}D. " + say("To multiply by a number, use *.")
        )
    if input.size(-1) != other.size(-min(2, other.ndim)):
        raise _cannot_multiply(input._geometry.shape, other._geometry.shape)
    if ranks == (1, 2):
        return into(out, mm(input.unsqueeze(0), other).squeeze_(0), "matmul")
    return into(out, _batched_product(input, other), "matmul")


_BY_RANKS = {(1, 1): dot, (2, 1): mv, (2, 2): mm}


def _batched_product(a: Tensor, b: Tensor) -> Tensor:
    """Let a vector stand in as one row or one column, and fold all batch dimensions into one."""
    batch = broadcast(a._geometry.shape, b._geometry.shape, matrix_dims=2)
    shape = (*batch, *a.shape[-2:-1], *(b.shape[-1:] if b.ndim > 1 else ()))
    a, b = a if a.ndim > 1 else a[None], b if b.ndim > 1 else b[:, None]
    if b.ndim == 2:
        return reshaped_copy(mm(a.flatten(0, -2), b), shape)
    a, b = (x.expand(*batch, -1, -1).flatten(0, -3) for x in (a, b))
    return reshaped_copy(bmm(a, b), shape)


@operation(
    input=lambda grad, beta: grad * beta,
    mat1=lambda grad, mat2, alpha: alpha * grad @ mat2.T,
    mat2=lambda grad, mat1, alpha: alpha * mat1.T @ grad,
)
def addmm(
    input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: float = 1, alpha: float = 1, out: Out = None
) -> Tensor:
    """`beta * input + alpha * (mat1 @ mat2)`, which is a linear layer. Gives a copy.

    >>> torch.addmm(torch.tensor([10.0, 20.0]), torch.ones(1, 3), torch.ones(3, 2))
    tensor([[13., 23.]])
    """
    is_half = working(mat1.dtype) is not mat1.dtype and mat1.dtype is mat2.dtype  # round only once
    product = mm(mat1.float(), mat2.float()) if is_half else mm(mat1, mat2)
    refusals.require_same_dtype("addmm", input, mat1)
    input._geometry.expand(product.shape)

    def formula(x: Any, p: Any, b: Any, a: Any) -> Any:
        return a * p + (b * x if b else 0)  # with beta 0, even a nan in the input is ignored

    rows = input.contiguous() if input.ndim == 2 else input  # it has no say in the strides
    return elementwise(formula, rows, product, beta, alpha, out=out, dtype=lambda _: input.dtype)


@composite
def outer(input: Tensor, vec2: Tensor, *, out: Out = None) -> Tensor:
    """The product of each element of one vector with each of another. Gives a copy.

    >>> torch.outer(torch.tensor([1, 2]), torch.tensor([10, 100]))
    tensor([[ 10, 100],
            [ 20, 200]])
    """
    if (input.ndim, vec2.ndim) != (1, 1):
        raise RuntimeError(
            f"outer: Expected 1-D arguments, but got {input.ndim}-D and {vec2.ndim}-D"
        )
    return into(out, input[:, None] * vec2, "outer")


@operation(input=lambda grad, input_shape: grad * np.eye(*input_shape))
def trace(input: Tensor) -> Tensor:
    """The sum of a matrix's diagonal. Gives a copy.

    >>> torch.trace(torch.eye(3))
    tensor(3.)
    """
    if input.ndim != 2:
        raise RuntimeError(f"trace: expected a matrix, but got tensor with dim {input.ndim}")
    refusals.refuse_bool("trace", input)
    return input.diagonal().sum()


@composite
def tensordot(a: Tensor, b: Tensor, dims: Any = 2, out: Out = None) -> Tensor:
    """Pair up the last `dims` dimensions of `a` with the first of `b`, and sum. Gives a copy.

    `dims` may also be two lists, of the dimensions to pair.

    >>> torch.tensordot(torch.ones(2, 3, 4), torch.ones(3, 4, 5)).shape
    torch.Size([2, 5])
    """
    summed_a, summed_b = paired_dims(dims.tolist() if isinstance(dims, Tensor) else dims, a, b)
    for dim_a, dim_b in zip(summed_a, summed_b, strict=True):
        if 1 in (a.size(dim_a), b.size(dim_b)):  # a size of 1 broadcasts
            a, b = a.sum(dim_a, True, dtype=a.dtype), b.sum(dim_b, True, dtype=b.dtype)
        elif a.size(dim_a) != b.size(dim_b):
            shapes = a._geometry.shape, b._geometry.shape
            raise reasons.PairedSizes(shapes, (dim_a, dim_b)).error(
                RuntimeError,
                f"contracted dimensions need to match, but first has size {a.size(dim_a)} in dim "
                f"{dim_a} and second has size {b.size(dim_b)} in dim {dim_b}.",
            )
    kept_a = [dim for dim in range(a.ndim) if dim not in summed_a]
    kept_b = [dim for dim in range(b.ndim) if dim not in summed_b]
    product = mm(grouped(a, kept_a, summed_a), grouped(b, summed_b, kept_b))
    return into(out, product.view([*map(a.size, kept_a), *map(b.size, kept_b)]), "tensordot")


def paired_dims(dims: Any, a: Tensor, b: Tensor) -> tuple[Sequence[int], Sequence[int]]:
    if isinstance(dims, Sequence) and len(dims) == 1:
        dims = dims[0]
    if not isinstance(dims, Sequence):
        if not 0 <= dims <= min(a.ndim, b.ndim):
            raise RuntimeError(
                f"tensordot expects 0 <= dims <= {min(a.ndim, b.ndim)}, but got {dims}."
            )
        return range(a.ndim - dims, a.ndim), range(dims)
    of_a, of_b = wrap_dims(dims[0], a.ndim), wrap_dims(dims[1], b.ndim)
    if len(of_a) != len(of_b):
        raise RuntimeError("both dimension lists should have same length")
    return of_a, of_b


def grouped(tensor: Tensor, *groups: Sequence[int]) -> Tensor:
    """Reorder the dimensions as the groups list them, and merge each group into one."""
    sizes = [math.prod(map(tensor.size, group)) for group in groups]
    return tensor.permute([dim for group in groups for dim in group]).reshape(sizes)

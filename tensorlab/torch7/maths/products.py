"""Products of vectors and matrices."""

from typing import Any

import numpy as np

from tensorlab.torch7.base import BaseTensor
from tensorlab.torch7.layout import times
from tensorlab.torch7.maths.forms import operation
from tensorlab.torch7.maths.pointwise import beside
from tensorlab.torch7.maths.reductions import widened
from tensorlab.torch7.scalars import Array

_NAMES = {1: "a vector", 2: "a matrix"}


def _factors(a: BaseTensor, b: BaseTensor, ranks: tuple[int, int]) -> tuple[Array, Array]:
    a._require_type_of(b)
    if (a.dim(), b.dim()) != ranks:
        raise ValueError(
            f"expected {_NAMES[ranks[0]]} and {_NAMES[ranks[1]]}, "
            f"but they have {a.dim()} and {b.dim()} dimensions"
        )
    return a._values(), b._values()


def _matrix_product(a: BaseTensor, b: BaseTensor, ranks: tuple[int, int]) -> Any:
    left, right = _factors(a, b, ranks)
    if left.shape[1] != right.shape[0]:
        raise ValueError(
            f"size mismatch: cannot multiply {times(left.shape)} by {times(right.shape)}, "
            f"since rows of {left.shape[1]} meet columns of {right.shape[0]}"
        )
    return left @ right


@operation("tensor tensor -> number")
def dot(x: BaseTensor, y: BaseTensor) -> Any:
    """The sum of the products of two tensors with equally many elements."""
    return np.vdot(widened(x._values()), widened(beside(x, y))).item()


@operation("tensor tensor")
def mv(matrix: BaseTensor, vector: BaseTensor) -> Any:
    """A matrix times a vector."""
    return _matrix_product(matrix, vector, (2, 1))


@operation("tensor tensor")
def mm(a: BaseTensor, b: BaseTensor) -> Any:
    """A matrix times a matrix."""
    return _matrix_product(a, b, (2, 2))


@operation("tensor tensor")
def ger(a: BaseTensor, b: BaseTensor) -> Array:
    """The outer product of two vectors."""
    return np.outer(*_factors(a, b, (1, 1)))


@operation("tensor tensor tensor", in_place=True)
def addmm(m: BaseTensor, a: BaseTensor, b: BaseTensor) -> Any:
    """m + ab."""
    m._require_type_of(a)
    values, product = m._values(), _matrix_product(a, b, (2, 2))
    if values.shape != product.shape:
        raise ValueError(f"cannot add a {times(product.shape)} product to {times(values.shape)}")
    return values + product

"""Torch7's eight tensor types, with their maths as methods and operators."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np

from tensorlab.core.geometry import Geometry
from tensorlab.core.tensor import Tensor as CoreTensor
from tensorlab.torch7.base import TENSOR_TYPES, BaseTensor, tensor_type
from tensorlab.torch7.indexing import Indexing
from tensorlab.torch7.maths import making, pointwise, products, reductions, sampling
from tensorlab.torch7.scalars import Number


def _conversion(name: str) -> Callable[["Tensor"], Any]:
    def convert(self: "Tensor") -> Any:
        return self.type(f"torch.{name}Tensor")

    convert.__name__, convert.__qualname__ = name.lower(), f"Tensor.{name.lower()}"
    convert.__doc__ = f"This tensor if it is a {name}Tensor, and otherwise a converted copy."
    return convert


class Tensor(Indexing):
    """A Torch7 tensor. Everything counts from 1.

    Tensor()                                    no dimension and no storage
    Tensor(2, 3), Tensor([[1, 2], [3, 4]])      new, from sizes or from a nested list
    Tensor(sizes[, strides])                    new, from LongStorages
    Tensor(tensor), Tensor(storage)             a view of all of it
    Tensor(storage, offset, sizes[, strides])   a view, from LongStorages
    Tensor(storage, offset, n1[, st1, n2...])   a view, from sizes and strides in turn
    """

    __array_ufunc__ = None  # so that `np.float64(2) * x` comes to our operators

    add, csub, mul, div = pointwise.add, pointwise.csub, pointwise.mul, pointwise.div
    cmul, cdiv, clamp = pointwise.cmul, pointwise.cdiv, pointwise.clamp
    fmod, remainder, abs = pointwise.fmod, pointwise.remainder, pointwise.abs
    sqrt, pow, exp, log = pointwise.sqrt, pointwise.pow, pointwise.exp, pointwise.log
    sin, cos, tanh, sigmoid = pointwise.sin, pointwise.cos, pointwise.tanh, pointwise.sigmoid
    floor, ceil, round = pointwise.floor, pointwise.ceil, pointwise.round
    lt, le, gt, ge = pointwise.lt, pointwise.le, pointwise.gt, pointwise.ge
    eq, ne, equal = pointwise.eq, pointwise.ne, pointwise.equal

    sum, prod, min, max = reductions.sum, reductions.prod, reductions.min, reductions.max
    mean, var, std, norm = reductions.mean, reductions.var, reductions.std, reductions.norm
    cumsum, sort = reductions.cumsum, reductions.sort

    dot, mv, mm, ger, addmm = products.dot, products.mv, products.mm, products.ger, products.addmm

    zeros, ones, eye, range = making.zeros, making.ones, making.eye, making.range
    linspace, cat, index = making.linspace, making.cat, making.index
    reshape, repeatTensor = making.reshape, making.repeatTensor

    random, uniform, normal = sampling.random, sampling.uniform, sampling.normal
    bernoulli, rand, randn = sampling.bernoulli, sampling.rand, sampling.randn
    randperm = sampling.randperm

    def zero(self) -> Self:
        """Write 0 to every element."""
        if self._dtype == np.float16:
            raise TypeError("torch.HalfTensor has no arithmetic, not even zero; use fill(0)")
        return self.fill(0)

    def __add__(self, other: "Tensor | Number") -> Any:
        return pointwise.add(self, other)

    __radd__ = __add__

    def __sub__(self, other: "Tensor | Number") -> Any:
        return pointwise.csub(self, other)

    def __rsub__(self, other: Number) -> Any:
        return self.clone().fill(other).csub(self)

    def __neg__(self) -> Any:
        return pointwise.mul(self, -1)

    def __mul__(self, other: Any) -> Any:
        """Scale by a number. Between tensors this is a matrix product; `cmul` is elementwise."""
        if not isinstance(other, Tensor):
            return pointwise.mul(self, other)
        match self.dim(), other.dim():
            case 1, 1:
                return products.dot(self, other)
            case 2, 1:
                return products.mv(self, other)
            case 2, 2:
                return products.mm(self, other)
        raise ValueError(
            f"* is a matrix product, which tensors of {self.dim()} and {other.dim()} dimensions "
            "do not have; cmul multiplies element by element"
        )

    __rmul__ = __mul__

    def __truediv__(self, divisor: Number) -> Any:
        return pointwise.div(self, divisor)

    def __mod__(self, divisor: Number) -> Any:
        return pointwise.remainder(self, divisor)

    def type(self, name: str | None = None) -> Any:
        """The name of the type; or, given one, this tensor if it has it and otherwise a copy."""
        if name is None:
            return self._typename
        kind = tensor_type(name)
        return self if kind._dtype == self._dtype else kind._holding(self._values())

    def typeAs(self, other: "Tensor") -> Any:
        """Convert to the type of another tensor."""
        return self.type(other.type())

    byte = _conversion("Byte")
    char = _conversion("Char")
    short = _conversion("Short")
    int = _conversion("Int")
    long = _conversion("Long")
    half = _conversion("Half")
    float = _conversion("Float")
    double = _conversion("Double")


class ByteTensor(Tensor):
    _dtype = np.dtype(np.uint8)


class CharTensor(Tensor):
    _dtype = np.dtype(np.int8)


class ShortTensor(Tensor):
    _dtype = np.dtype(np.int16)


class IntTensor(Tensor):
    _dtype = np.dtype(np.int32)


class LongTensor(Tensor):
    _dtype = np.dtype(np.int64)


class HalfTensor(Tensor):
    _dtype = np.dtype(np.float16)


class FloatTensor(Tensor):
    _dtype = np.dtype(np.float32)


class DoubleTensor(Tensor):
    _dtype = np.dtype(np.float64)


BaseTensor._default = DoubleTensor


def fromTensorlab(tensor: Any) -> Any:
    """A Torch7 view of our tensor, or libtorch's. Nothing is copied, and no gradient is recorded.

    Torch7 has neither scalars nor sizes of 0, so a 0-d tensor becomes a vector of one element,
    and an empty one has no dimension.
    """
    tensor = tensor._as_core() if hasattr(tensor, "_as_core") else tensor
    if not isinstance(tensor, CoreTensor):
        raise TypeError(f"expected a tensorlab.Tensor, not {type(tensor).__name__}")
    kind = TENSOR_TYPES.get(tensor.dtype.numpy)
    if kind is None:
        raise TypeError(f"Torch7 has no type for {tensor.dtype}; its masks are uint8")
    geometry = tensor._geometry
    if geometry.numel == 0:
        geometry = Geometry((), (), geometry.offset)
    elif not geometry.shape:
        geometry = geometry.unsqueeze(0)
    return kind()._point_at(tensor._storage, geometry)

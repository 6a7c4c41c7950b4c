"""`torch::Tensor`: one of our tensors, under its C++ spellings."""

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tensorlab.core.arguments import wrap_dim
from tensorlab.core.dtypes import ALL, Array, DType
from tensorlab.core.tensor import Tensor as CoreTensor
from tensorlab.libtorch import printing
from tensorlab.libtorch.indexing import Slice, as_key
from tensorlab.libtorch.options import TensorOptions, split_options

_PYTHON_ONLY = {
    "shape": "sizes()",
    "T": "t() or permute([...])",
    "numpy": "to_tensorlab().numpy() here",
    "tolist": "to_tensorlab().tolist() here",
    **{dtype.c_name.lower(): f"toType(k{dtype.c_name})" for dtype in ALL},
}
_MOST_ECHOED = 10_000


def translated(function: Callable[..., Any]) -> Callable[..., Any]:
    """One of our functions, taking and giving C++ tensors, with any options last."""

    @functools.wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        arguments, options = split_options(arguments)
        options |= {name: _unwrapped(value) for name, value in keywords.items()}
        return _wrapped(function(*_unwrapped(arguments), **options))

    return call


def _unwrapped(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_unwrapped, value))
    return value._core if isinstance(value, Tensor) else value


def _wrapped(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_wrapped, value))
    return Tensor(value) if isinstance(value, CoreTensor) else value


def _operator(function: Callable[..., Any], *, reflected: bool = False) -> Callable[..., Any]:
    def method(*operands: Any) -> Any:
        return _wrapped(function(*_unwrapped(operands[::-1] if reflected else operands)))

    return method


class Tensor:
    """Wraps a tensor without a copy. Its `str` is what `std::cout` prints.

    Only what C++ spells differently is written here. Any other method is the wrapped tensor's.

    >>> print(Tensor(torch.eye(2)).toType(torch.int32))
     1  0
     0  1
    [ CPUIntType{2,2} ]
    """

    _first_index = 0
    __array_ufunc__ = None  # so that `np.float64(2) * x` comes to our operators

    def __init__(self, tensor: Any) -> None:
        core = tensor._as_core() if hasattr(tensor, "_as_core") else tensor
        if not isinstance(core, CoreTensor):
            raise TypeError(
                f"Tensor wraps a tensorlab tensor, not a {type(tensor).__name__}. "
                "To make one, use tensor([...]), zeros([...]) or from_blob"
            )
        self._core = core

    def _as_core(self) -> CoreTensor:
        return self._core

    def to_tensorlab(self) -> CoreTensor:
        """The tensor that this one wraps."""
        return self._core

    def sizes(self) -> list[int]:
        """Python's `shape`."""
        return list(self._core.shape)

    def strides(self) -> list[int]:
        """Python's `stride()`."""
        return list(self._core.stride())

    def scalar_type(self) -> DType:
        """Python's `dtype`."""
        return self._core.dtype

    def options(self) -> TensorOptions:
        """Options for making another tensor like this one."""
        return TensorOptions(self._core.dtype)

    def toType(self, dtype: DType) -> "Tensor":
        """The same memory if the dtype matches, otherwise a converted copy."""
        return Tensor(self._core.to(dtype))

    def index(self, indices: Sequence[Any]) -> "Tensor":
        """Python's `x[...]`: `x.index([Slice(), 0])` is `x[:, 0]`."""
        return Tensor(self._core[_unwrapped(as_key(indices))])

    def index_put_(self, indices: Sequence[Any], value: Any) -> "Tensor":
        """Python's `x[...] = value`."""
        self._core[_unwrapped(as_key(indices))] = _unwrapped(value)
        return self

    def slice(
        self, dim: int = 0, start: int | None = None, end: int | None = None, step: int = 1
    ) -> "Tensor":
        """`start:end:step` along one dimension."""
        leading = [Slice()] * wrap_dim(dim, self._core.ndim)
        return self.index([*leading, Slice(start, end, step)])

    def toString(self) -> str:
        """The device and dtype, as in "CPUFloatType"."""
        return f"CPU{self._core.dtype.c_name}Type"

    def print(self) -> None:
        """Print the type and the sizes, but not the values: for those, print the tensor."""
        print(f"[{self.toString()} {self.sizes()}]")

    def _last_line(self) -> str:
        return f"[ {self.toString()}{{{','.join(map(str, self.sizes()))}}} ]"

    def __str__(self) -> str:
        return "\n".join([*printing.lines(self._core._window()), self._last_line()])

    def __repr__(self) -> str:
        return self._last_line() if self._core.numel() > _MOST_ECHOED else str(self)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self._core._window(), dtype, copy=copy)

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name in _PYTHON_ONLY:
            raise AttributeError(f"{name} is Python's spelling; write {_PYTHON_ONLY[name]}")
        if name.startswith("_"):
            raise AttributeError(name)
        member = getattr(self._core, name)
        # C++ has no properties: `x.grad` is `x.grad()`.
        return translated(member if callable(member) else lambda: member)

    def __getitem__(self, index: Any) -> "Tensor":
        return self.index(_one_index(index))

    def __setitem__(self, index: Any, value: Any) -> None:
        self.index_put_(_one_index(index), value)

    def __hash__(self) -> int:
        return id(self)

    def __bool__(self) -> bool:
        return bool(self._core)

    __add__, __radd__ = _operator(operator.add), _operator(operator.add, reflected=True)
    __sub__, __rsub__ = _operator(operator.sub), _operator(operator.sub, reflected=True)
    __mul__, __rmul__ = _operator(operator.mul), _operator(operator.mul, reflected=True)
    __mod__, __rmod__ = _operator(operator.mod), _operator(operator.mod, reflected=True)
    __truediv__ = _operator(operator.truediv)
    __rtruediv__ = _operator(operator.truediv, reflected=True)
    __iadd__, __isub__ = _operator(operator.iadd), _operator(operator.isub)
    __imul__, __itruediv__ = _operator(operator.imul), _operator(operator.itruediv)
    __and__, __or__, __xor__ = map(_operator, (operator.and_, operator.or_, operator.xor))
    __lt__, __le__, __eq__ = map(_operator, (operator.lt, operator.le, operator.eq))
    __gt__, __ge__, __ne__ = map(_operator, (operator.gt, operator.ge, operator.ne))
    __neg__, __invert__ = _operator(operator.neg), _operator(operator.invert)


def _one_index(index: Any) -> list[Any]:
    if isinstance(index, tuple | slice | list) or index is None or index is ...:
        raise TypeError(
            "C++ brackets hold one integer. For more, use index or index_put_: "
            "x[:, 0] is x.index([Slice(), 0])"
        )
    return [index]

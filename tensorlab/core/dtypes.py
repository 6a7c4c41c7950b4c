"""The nine dtypes: what kind of number a slot holds, and in how many bytes."""

from __future__ import annotations

from enum import IntEnum
from typing import Any

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]


class Category(IntEnum):
    """Each category can express the values of those before it."""

    BOOL = 0
    INTEGER = 1
    FLOATING = 2


class DType:
    """A type of element. There is one object for each, so compare them with `is` or `==`."""

    is_complex = False

    def __init__(self, name: str, c_name: str, category: Category) -> None:
        self.name = name
        self.c_name = c_name  # as in `FloatTensor`, and in PyTorch's error messages
        self.category = category
        self.numpy: np.dtype[Any] = np.dtype(name)
        self.itemsize: int = self.numpy.itemsize
        self.is_floating_point = category is Category.FLOATING
        self.is_signed = self.numpy.kind in "if"

    def __repr__(self) -> str:
        return f"torch.{self.name}"

    def __reduce__(self) -> tuple[Any, ...]:
        return from_numpy, (self.numpy,)


bool_ = DType("bool", "Bool", Category.BOOL)
uint8 = DType("uint8", "Byte", Category.INTEGER)
int8 = DType("int8", "Char", Category.INTEGER)
int16 = DType("int16", "Short", Category.INTEGER)
int32 = DType("int32", "Int", Category.INTEGER)
int64 = DType("int64", "Long", Category.INTEGER)
float16 = DType("float16", "Half", Category.FLOATING)
float32 = DType("float32", "Float", Category.FLOATING)
float64 = DType("float64", "Double", Category.FLOATING)

ALL = (bool_, uint8, int8, int16, int32, int64, float16, float32, float64)
_BY_NUMPY = {dtype.numpy: dtype for dtype in ALL}
_BY_PYTHON: dict[object, DType] = {bool: bool_, int: int64, float: float64}
_default = float32


def from_numpy(numpy_dtype: np.dtype[Any]) -> DType:
    """Our dtype for one of numpy's."""
    try:
        return _BY_NUMPY[numpy_dtype]
    except KeyError:
        raise TypeError(
            f"can't convert np.ndarray of type {numpy_dtype}. tensorlab has these dtypes: "
            f"{', '.join(dtype.name for dtype in ALL)}. Convert the array with .astype() first."
        ) from None


def as_dtype(value: object) -> DType:
    """Read a `dtype=` argument, where Python's `bool`, `int` and `float` are allowed too."""
    if isinstance(value, DType):
        return value
    if isinstance(value, type) and value in _BY_PYTHON:
        return _BY_PYTHON[value]
    raise TypeError(
        f"argument 'dtype' must be torch.dtype, not {type(value).__name__}. "
        f"Pass one of tensorlab's own dtypes, such as torch.float32, in place of {value!r}."
    )


def get_default_dtype() -> DType:
    """The dtype that Python's floats become.

    >>> torch.get_default_dtype()
    torch.float32
    """
    return _default


def set_default_dtype(d: DType) -> None:
    """Choose the dtype that Python's floats become.

    >>> torch.set_default_dtype(torch.float64)
    >>> torch.tensor(0.5).dtype
    torch.float64
    >>> torch.set_default_dtype(torch.float32)
    """
    global _default
    if not as_dtype(d).is_floating_point:
        raise TypeError(f"only floating-point types are supported as the default type, not {d}.")
    _default = as_dtype(d)

"""The ten dtypes: what kind of number a slot holds, and in how many bytes."""

from __future__ import annotations

from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np

from tensorlab.language import say

Array = np.ndarray[Any, np.dtype[Any]]


class Category(IntEnum):
    """Each category can express the values of those before it."""

    BOOL = 0
    INTEGER = 1
    FLOATING = 2


class DType:
    """A type of element. There is one object for each, so compare them with `is` or `==`."""

    is_complex = False

    def __init__(self, name: str, c_name: str, category: Category, itemsize: int) -> None:
        self.name = name
        self.c_name = c_name  # as in `FloatTensor`, and in PyTorch's error messages
        self.category = category
        self.itemsize = itemsize
        self.is_floating_point = category is Category.FLOATING
        self.is_signed = name not in ("bool", "uint8")
        if name != "bfloat16":
            self.numpy: np.dtype[Any] = np.dtype(name)

    def __repr__(self) -> str:
        return f"torch.{self.name}"


class _BrainFloat(DType):
    """float32's range in 16 bits. numpy lacks it, so it is borrowed when it is first used."""

    @cached_property
    def numpy(self) -> np.dtype[Any]:  # type: ignore[override]
        try:
            import ml_dtypes
        except ImportError:
            raise NotImplementedError(
                say("bfloat16 needs the package ml_dtypes, which is not here. Use float32.")
            ) from None

        borrowed: np.dtype[Any] = np.dtype(ml_dtypes.bfloat16)
        _BY_NUMPY[borrowed] = self
        return borrowed


bool_ = DType("bool", "Bool", Category.BOOL, 1)
uint8 = DType("uint8", "Byte", Category.INTEGER, 1)
int8 = DType("int8", "Char", Category.INTEGER, 1)
int16 = DType("int16", "Short", Category.INTEGER, 2)
int32 = DType("int32", "Int", Category.INTEGER, 4)
int64 = DType("int64", "Long", Category.INTEGER, 8)
float16 = DType("float16", "Half", Category.FLOATING, 2)
float32 = DType("float32", "Float", Category.FLOATING, 4)
float64 = DType("float64", "Double", Category.FLOATING, 8)
bfloat16 = _BrainFloat("bfloat16", "BFloat16", Category.FLOATING, 2)

ALL = (bool_, uint8, int8, int16, int32, int64, float16, float32, float64)  # that numpy has
WITH_BFLOAT16 = (*ALL, bfloat16)
_BY_NUMPY = {dtype.numpy: dtype for dtype in ALL}
_BY_PYTHON: dict[object, DType] = {bool: bool_, int: int64, float: float64}
_default = float32


def from_numpy(numpy_dtype: np.dtype[Any]) -> DType:
    """Our dtype for one of numpy's."""
    try:
        return _BY_NUMPY[numpy_dtype]
    except KeyError:
        raise TypeError(
            f"can't convert np.ndarray of type {numpy_dtype}. "
            + say(
                "tensorlab has these dtypes: {dtypes}. Convert the array with .astype() first.",
                dtypes=", ".join(dtype.name for dtype in ALL),
            )
        ) from None


def for_sums(floats: Array) -> Array:
    """Floats of 16 bits are widened first, or a sum would stall: in bfloat16, 256 + 1 is 256."""
    return floats.astype(np.float32) if floats.itemsize == 2 else floats


def as_dtype(value: object) -> DType:
    """Read a `dtype=` argument, where Python's `bool`, `int` and `float` are allowed too."""
    if isinstance(value, DType):
        return value
    if isinstance(value, type) and value in _BY_PYTHON:
        return _BY_PYTHON[value]
    raise TypeError(
        f"argument 'dtype' must be torch.dtype, not {type(value).__name__}. "
        + say(
            "Pass one of tensorlab's own dtypes, such as torch.float32, in place of {value!r}.",
            value=value,
        )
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

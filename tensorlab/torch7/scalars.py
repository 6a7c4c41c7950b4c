"""Lua's numbers and strings, and how a number becomes an element of each type."""

from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
DType: TypeAlias = np.dtype[Any]
Number: TypeAlias = int | float


def is_number(value: object) -> bool:
    """Python counts True as a number; Lua does not."""
    return isinstance(value, Real) and not isinstance(value, bool)


def whole(value: Any, role: str) -> int:
    """Read a size or an index. Every Lua number is a double, so 2.0 is as good as 2."""
    if not is_number(value):
        raise TypeError(f"{role} must be a number, not {type(value).__name__}")
    return int(value)


def cast(values: Any, dtype: DType) -> Array:
    """Convert as C does: to integers by cutting toward zero and wrapping, to Half through Float.

    >>> cast([300.7, -1.9], np.dtype(np.uint8)).tolist()
    [44, 255]
    """
    array = np.asarray(values)
    with np.errstate(all="ignore"):
        if dtype.kind != "f" and array.dtype.kind == "f":
            array = array.astype(np.int64)
        elif dtype == np.float16 and array.dtype != dtype:
            array = array.astype(np.float32)
        return array.astype(dtype, copy=False)


def element(value: Any, dtype: DType) -> Array:
    """One number, as a tensor of this type would store it."""
    if not is_number(value):
        raise TypeError(f"expected a number, not {type(value).__name__}")
    fits_a_long = isinstance(value, Integral) and int(value).bit_length() <= 64
    return cast(value if fits_a_long else float(value), dtype)


def elements(table: Any, dtype: DType) -> Array:
    """A new array of the numbers in a nested list."""
    try:
        values = np.array(table)
    except ValueError:
        raise ValueError("the list is ragged: the rows of a tensor have one length") from None
    if values.dtype == object and all(map(is_number, values.flat)):
        values = values.astype(np.float64)  # integers too large for a long
    if values.dtype.kind not in "iuf":
        raise TypeError("the list must hold numbers only")
    return cast(values, dtype)


def to_bytes(string: str | bytes) -> bytes:
    """A Lua string is bytes, and text is its UTF-8."""
    if not isinstance(string, str | bytes | bytearray):
        raise TypeError(f"expected a string or bytes, not {type(string).__name__}")
    return string.encode() if isinstance(string, str) else bytes(string)


def to_text(data: bytes) -> str | bytes:
    """Text where the bytes are UTF-8, and the bytes themselves where they are not."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data

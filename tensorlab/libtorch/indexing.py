"""`torch::indexing`. C++ has no colon in brackets, so `1::2` is spelled `Slice(1, None, 2)`."""

import builtins
from collections.abc import Sequence
from typing import Any

Ellipsis = builtins.Ellipsis  # and Python's own None is C++'s


def Slice(start: int | None = None, stop: int | None = None, step: int | None = None) -> slice:
    """`start:stop:step`. A lone argument is the start, where Python's `slice` takes the stop.

    >>> Slice(1)
    slice(1, None, None)
    """
    return slice(start, stop, step)


def as_key(indices: Sequence[Any]) -> tuple[Any, ...]:
    """What would stand between Python's brackets for C++'s braced list."""
    if not isinstance(indices, list | tuple):
        raise TypeError("the indices go in a list, as C++'s go in braces: x.index([0, Slice()])")
    if not indices:
        raise ValueError("Passing an empty index list is not valid syntax; use [Ellipsis] for all")
    return tuple(... if isinstance(index, str) and index == "..." else index for index in indices)

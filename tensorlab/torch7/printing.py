"""What `print` shows for a Torch7 tensor or storage. libtorch inherited most of it."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from tensorlab.torch7.scalars import Array

LINE_WIDTH = 80
_MOST_ECHOED = 10_000
WHOLE, FIXED, SCIENTIFIC = ".0f", ".4f", ".4e"


class Notation(NamedTuple):
    """A format, the width of a column, and the common factor that is printed in front."""

    style: str
    width: int
    scale: float = 1.0

    def write(self, value: float) -> str:
        return format(value / self.scale, self.style).rjust(self.width)

    def scale_lines(self) -> list[str]:
        return [] if self.scale == 1 else [f"{self.scale:g} *"]

    def rows(self, matrix: Array) -> list[str]:
        return [" ".join(map(self.write, row)) for row in matrix.tolist()]

    def strips(self, matrix: Array, indent: str) -> dict[str, Array]:
        """A matrix cut into as many columns as fit on a line, each part under its heading."""
        count, fit = matrix.shape[1], (LINE_WIDTH - len(indent)) // (self.width + 1)
        return {
            f"Columns {first + 1} to {min(first + fit, count)}": matrix[:, first : first + fit]
            for first in range(0, count, fit)
        }


def choose(values: Array) -> Notation:
    """Pick the notation from the smallest and the largest magnitude. No value may be NaN.

    >>> choose(np.array([0.002, 0.0035]))
    Notation(style='.4f', width=7, scale=0.001)
    """
    magnitudes = np.abs(values) if values.size else np.zeros(1)
    low, high = _digits(magnitudes.min()), _digits(magnitudes.max())
    if np.array_equal(values, np.ceil(values)):
        return Notation(SCIENTIFIC, 11) if high > 9 else Notation(WHOLE, int(high) + 1)
    if high - low > 4:
        return Notation(SCIENTIFIC, 12 if max(abs(low), abs(high)) > 99 else 11)
    if high > 5 or high < 0:
        return Notation(FIXED, 7, max(10.0 ** (high - 1), math.ulp(0)))
    return Notation(FIXED, max(int(high), 1) + 6)


def _digits(magnitude: float) -> float:
    """Digits before the point: 3 for 120, and -2 for 0.002."""
    return float(np.floor(math.log10(magnitude))) + 1 if magnitude else 1


_WITH_NAN = Notation("f", width=0)


def printed(values: Array, last_line: str) -> str:
    """The values, then a line that gives their type and size."""
    values = values.astype(np.float64)
    notation = _WITH_NAN if np.isnan(values).any() else choose(values)
    if notation.style == WHOLE:
        values += 0.0  # a whole negative zero is printed as 0
    return "\n".join([*arranged(values, lambda _: notation, _matrix), last_line]) + "\n"


def echoed(thing: Any, count: int) -> str:
    """What a notebook shows for a bare name: the printed form, unless it would run for pages."""
    return str(thing._last_line() if count > _MOST_ECHOED else thing).rstrip()


def arranged(
    values: Array,
    notation_of: Callable[[Array], Notation],
    lines_of: Callable[[Array, Notation, str], list[str]],
) -> list[str]:
    """A vector as a column, the `lines_of` a matrix, or those of each matrix of a block."""
    if values.ndim == 1:
        notation = notation_of(values)
        return notation.scale_lines() + [notation.write(value) for value in values.tolist()]
    if values.ndim == 2:
        return lines_of(values, notation_of(values), "")
    lines = []
    for backwards in np.ndindex(values.shape[-3::-1]):  # the first index runs fastest
        index = backwards[::-1]
        heading = f"({','.join(str(i + 1) for i in index)},.,.) = "
        lines += ["", heading, *lines_of(values[index], notation_of(values[index]), " ")]
    return lines[1:]


def _matrix(values: Array, notation: Notation, indent: str) -> list[str]:
    strips = notation.strips(values, indent)
    if len(strips) == 1 or notation is _WITH_NAN:
        return _rows(values, notation, indent)
    lines: list[str] = []
    for heading, strip in strips.items():
        lines += ["", heading] if lines else [indent + heading]
        lines += _rows(strip, notation, indent)
    return lines


def _rows(values: Array, notation: Notation, indent: str) -> list[str]:
    scale = notation.scale_lines()
    margin = " " if scale else ""
    return [indent + line for line in scale + [margin + row for row in notation.rows(values)]]

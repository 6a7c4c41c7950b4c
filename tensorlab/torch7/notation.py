"""The choice of one number format for many values. libtorch inherited this rule from Torch7."""

import math
from typing import NamedTuple

import numpy as np

from tensorlab.torch7.scalars import Array

LINE_WIDTH = 80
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

    def columns(self, indent: int) -> int:
        """How many columns fit on a line."""
        return (LINE_WIDTH - indent) // (self.width + 1)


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


def matrices(values: Array) -> list[tuple[str, Array]]:
    """Each matrix of a block under its heading, with the first index running fastest."""
    indices = [index[::-1] for index in np.ndindex(values.shape[-3::-1])]
    return [(f"({','.join(str(i + 1) for i in index)},.,.) = ", values[index]) for index in indices]

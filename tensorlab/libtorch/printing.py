"""What `std::cout << x` prints, quirks included: Torch7's format, a port and a rewrite later."""

import math

import numpy as np

from tensorlab.core.dtypes import Array
from tensorlab.torch7.printing import WHOLE, Notation, arranged, choose


class _CppNotation(Notation):
    """Torch7's notation, as C++'s formatting spells it."""

    def write(self, value: float) -> str:
        if math.isnan(value):
            return _shortest(value).rjust(self.width)
        return super().write(value)

    def scale_lines(self) -> list[str]:
        return [] if self.scale == 1 else [f"{_shortest(self.scale)} *"]


def _shortest(value: float) -> str:
    is_negative_nan = math.isnan(value) and np.signbit(value)
    return "-nan" if is_negative_nan else repr(value).removesuffix(".0")


def lines(values: Array) -> list[str]:
    """The values, without the last line that names their type."""
    values = values.astype(np.float64)
    if values.size == 0:
        return []
    if values.ndim == 0:
        return [_shortest(values.item())]
    return arranged(values, _notation, _matrix)  # each matrix has a notation of its own


def _notation(values: Array) -> Notation:
    style, width, scale = choose(values[np.isfinite(values)])
    return _CppNotation("g" if style == WHOLE else style, width, scale)


def _matrix(values: Array, notation: Notation, indent: str) -> list[str]:
    strips = notation.strips(values, indent)
    if len(strips) == 1:
        return _rows(values, notation, indent)
    result = []
    for heading, strip in strips.items():
        top, *rest = _rows(strip, notation, indent)
        result += ["", heading + indent + top, *rest]  # no newline follows the heading
    return result[1:]


def _rows(values: Array, notation: Notation, indent: str) -> list[str]:
    """The first row misses the indent that the others get, and so stands out to the left."""
    scale = notation.scale_lines()
    top, *rest = notation.rows(values)
    if scale:
        return [*scale, indent + top, *(f"{indent} {row}" for row in rest)]
    return [top, *(indent + row for row in rest)]

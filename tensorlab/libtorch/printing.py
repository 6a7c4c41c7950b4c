"""What `std::cout << x` prints, quirks included: Torch7's format, a port and a rewrite later."""

import math

import numpy as np

from tensorlab.core.dtypes import Array
from tensorlab.torch7.notation import WHOLE, Notation, choose, matrices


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
    if values.ndim == 1:
        notation = _notation(values)
        return notation.scale_lines() + [notation.write(value) for value in values.tolist()]
    if values.ndim == 2:
        return _matrix(values, indent="")
    result = []
    for heading, matrix in matrices(values):
        result += ["", heading, *_matrix(matrix, indent=" ")]
    return result[1:]


def _notation(values: Array) -> Notation:
    style, width, scale = choose(values[np.isfinite(values)])
    return _CppNotation("g" if style == WHOLE else style, width, scale)


def _matrix(values: Array, indent: str) -> list[str]:
    notation = _notation(values)  # of this matrix alone, where Torch7 has one for the whole tensor
    count, per_line = values.shape[1], notation.columns(len(indent))
    if count <= per_line:
        return _rows(values, notation, indent)
    result = []
    for first in range(0, count, per_line):
        top, *rest = _rows(values[:, first : first + per_line], notation, indent)
        # No newline follows the heading.
        result += ["", f"Columns {first + 1} to {min(first + per_line, count)}{indent}{top}", *rest]
    return result[1:]


def _rows(values: Array, notation: Notation, indent: str) -> list[str]:
    """The first row misses the indent that the others get, and so stands out to the left."""
    scale = notation.scale_lines()
    top, *rest = (" ".join(map(notation.write, row)) for row in values.tolist())
    if scale:
        return [*scale, indent + top, *(f"{indent} {row}" for row in rest)]
    return [top, *(indent + row for row in rest)]

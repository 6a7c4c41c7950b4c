"""What `print` shows for a Torch7 tensor or storage."""

from typing import Any

import numpy as np

from tensorlab.torch7.notation import WHOLE, Notation, choose, matrices
from tensorlab.torch7.scalars import Array

_WITH_NAN = Notation("f", width=0)
_MOST_ECHOED = 10_000


def printed(values: Array, last_line: str) -> str:
    """The values, then a line that gives their type and size."""
    return "\n".join([*_lines(values), last_line]) + "\n"


def echoed(thing: Any, count: int) -> str:
    """What a notebook shows for a bare name: the printed form, unless it would run for pages."""
    return str(thing._last_line() if count > _MOST_ECHOED else thing).rstrip()


def _lines(values: Array) -> list[str]:
    values = values.astype(np.float64)
    notation = _WITH_NAN if np.isnan(values).any() else choose(values)
    if notation.style == WHOLE:
        values += 0.0  # a whole negative zero is printed as 0
    if values.ndim == 1:
        return notation.scale_lines() + [notation.write(value) for value in values.tolist()]
    if values.ndim == 2:
        return _matrix(values, notation, indent="")
    lines = []
    for heading, matrix in matrices(values):
        lines += ["", heading, *_matrix(matrix, notation, indent=" ")]
    return lines[1:]


def _matrix(values: Array, notation: Notation, indent: str) -> list[str]:
    count = values.shape[1]
    per_line = notation.columns(len(indent))
    if count <= per_line or notation is _WITH_NAN:
        return _rows(values, notation, indent)
    lines = []
    for first in range(0, count, per_line):
        heading = f"Columns {first + 1} to {min(first + per_line, count)}"
        lines += ["", heading] if first else [indent + heading]
        lines += _rows(values[:, first : first + per_line], notation, indent)
    return lines


def _rows(values: Array, notation: Notation, indent: str) -> list[str]:
    scale = notation.scale_lines()
    margin = " " if scale else ""
    rows = [margin + " ".join(map(notation.write, row)) for row in values.tolist()]
    return [indent + line for line in scale + rows]

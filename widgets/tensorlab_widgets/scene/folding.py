"""Which indices to draw when there are too many, and where the gaps go."""

import math
from collections.abc import Iterable, Sequence

from tensorlab.core.geometry import Index

Line = list[int | None]  # Indices in order. None stands for those left out.

MOST_CELLS = 256
MOST_ROWS = 16
MOST_WHEN_FOLDED = 8  # Once a tensor is over the budget, more of it would tell nothing more.
MOST_IN_A_STACK = 4  # rows and columns of each matrix, when a folded tensor has several


def fold(size: int, room: int, keep: Iterable[int] = ()) -> Line:
    """At most `room` indices: those to `keep` first, then the rest from both ends.

    >>> fold(100, 4), fold(100, 4, keep=[50])
    ([0, 1, None, 98, 99], [0, 1, None, 50, None, 99])
    """
    if size <= room:
        return list(range(size))
    ends = (index for step in range(room) for index in (step, size - 1 - step))
    wanted = dict.fromkeys([*(index for index in keep if 0 <= index < size), *ends])
    # Gaps are found between neighbours, so each end is lent one.
    return with_gaps([-1, *list(wanted)[:room], size])[1:-1]


def with_gaps(indices: Iterable[int]) -> Line:
    """The indices in order, with None wherever some are skipped."""
    line: Line = []
    for index in sorted(indices):
        line += [index] if not line or line[-1] == index - 1 else [None, index]
    return line


def fold_shape(
    shape: Sequence[int],
    columns: int,
    keep: Sequence[Index] = (),
    budget: int = MOST_CELLS,
    *,
    one_matrix: bool = False,
) -> list[Line]:
    """A line for each dimension, with `budget` cells at most, and `columns` in the last.

    >>> fold_shape((1000, 3), columns=20, budget=12)
    [[0, 1, None, 998, 999], [0, 1, 2]]
    >>> fold_shape((12, 512, 64), columns=20)
    [[0, None, 11], [0, 1, None, 510, 511], [0, 1, None, 62, 63]]
    """
    limits = [*[MOST_ROWS] * len(shape), columns][1:]
    rooms = [min(size, limit) for size, limit in zip(shape, limits, strict=True)]
    if len(shape) > 1 and math.prod(shape) > budget:
        matrices = [1 if one_matrix else size if size <= 3 else 2 for size in shape[:-2]]
        side = MOST_WHEN_FOLDED if math.prod(matrices) == 1 and not one_matrix else MOST_IN_A_STACK
        rooms = [*matrices, *(min(room, side) for room in rooms[-2:])]
    while math.prod(rooms) > budget:
        rooms[rooms.index(max(rooms))] -= 1
    return [
        fold(size, room, (index[dim] for index in keep))
        for dim, (size, room) in enumerate(zip(shape, rooms, strict=True))
    ]


def drawn(line: Line) -> list[int]:
    """A line without its gaps."""
    return [index for index in line if index is not None]

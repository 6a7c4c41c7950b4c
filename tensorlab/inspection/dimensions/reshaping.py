"""What a reshape does with dimensions: it keeps their order, and cuts it in new places.

A dimension's *span* is the product of the sizes before it, and that product with its own size.
In (2, 3, 4) the spans are 1 to 2, 2 to 6 and 6 to 24. A reshape never changes a span.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import accumulate, pairwise
from operator import mul

from tensorlab.core.geometry import Shape
from tensorlab.inspection.dimensions.identity import Axes, Axis, Birth, Dim, size_of
from tensorlab.inspection.dimensions.sizes import Meaning, christen
from tensorlab.inspection.observing.events import Event

Span = tuple[int, int]


def spans(sizes: Iterable[int]) -> list[Span]:
    """
    >>> spans((2, 3, 4))
    [(1, 2), (2, 6), (6, 24)]
    """
    return list(pairwise(accumulate(sizes, mul, initial=1)))


def spread_out(axes: Axes) -> list[tuple[Dim, Span]]:
    dims = [dim for axis in axes for dim in axis]
    return list(zip(dims, spans(dim.size for dim in dims), strict=True))


def reshaped(event: Event, shape: Shape) -> Axes | None:
    before = event.operands[0].axes
    if 0 in shape or event.kwargs.get("order", "C") != "C":
        return None
    if event.name in ("unsqueeze", "expand_dims") and len(shape) == len(before) + 1:
        at = event.along_in(len(shape))[0]
        return (*before[:at], event.born(at, 1, Birth.ADDED), *before[at:])
    if event.name == "squeeze":
        dropped = [at for at in event.along if size_of(before[at]) == 1]
        return tuple(axis for at, axis in enumerate(before) if at not in dropped)
    old, axes = spread_out(before), []
    ones = [(dim, span) for dim, span in old if dim.size == 1]
    meanings = event.recorder.sizes.given_to(event, len(shape))
    for at, span in enumerate(spans(shape)):
        if shape[at] > 1:
            axes.append(_cut(event, at, old, span, meanings[at]))
        elif same := [one for one in ones if one[1] == span]:
            ones.remove(same[0])
            axes.append((same[0][0],))
        else:
            axes.append(event.born(at, 1, Birth.ADDED))
    return tuple(axes)


def _cut(event: Event, at: int, old: list[tuple[Dim, Span]], span: Span, meaning: Meaning) -> Axis:
    """The dimensions, whole or in part, that lie within a span."""
    size, pieces = span[1] // span[0], []
    for dim, (start, stop) in old:
        low, high = max(start, span[0]), min(stop, span[1])
        if (low, high) == (start, stop) and low < high:
            pieces.append(dim)
        elif low < high and not (low % start or high % low or stop % high):
            pieces += event.born((at, low), high // low, Birth.SPLIT, dim)
    axis = tuple(pieces) if size_of(tuple(pieces)) == size else event.born(at, size, Birth.SPLIT)
    whole = axis[0].parent
    is_one_dims_pieces = all(dim.birth is Birth.SPLIT and dim.parent is whole for dim in axis)
    if whole and whole.size == size and is_one_dims_pieces:
        return (whole,)
    if whole and len(axis) == 1 == len(meaning) and axis[0].site == event.site:
        if isinstance(meant := meaning[0], str):
            christen(axis[0], meant)
        elif meant.size == size and all(meant is not dim for dim, _ in old):
            return (meant,)
    return axis

"""Why a step failed, worked out from geometry alone, so that it holds for every library."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from tensorlab.core import errors
from tensorlab.core.geometry import Geometry, Shape
from tensorlab.inspection.description import Description


@dataclass(frozen=True)
class UnevenHops:
    """A view would need a dimension whose neighbours are not all equally far apart."""

    shape: Shape
    witness: errors.UnevenHops

    def __str__(self) -> str:
        *even, odd = (f"{hop:+}" for hop in self.witness.hops)
        if self.witness.in_one_row:
            route = f"read slots {', '.join(map(str, self.witness.slots))}"
        else:
            route = "go from slot {} to {}, and later from {} to {}".format(*self.witness.slots)
        return (
            f"In shape {self.shape}, dimension {self.witness.dim} would have to {route}: hops of "
            f"{', '.join(even)}, then {odd}. A dimension has one stride, so its hops must be equal."
        )


@dataclass(frozen=True)
class WrongCount:
    """The new shape has room for more or fewer elements than there are."""

    shape: Shape
    wanted: Shape

    def __str__(self) -> str:
        have = f"Shape {self.shape} holds {math.prod(self.shape):,} elements"
        room = abs(math.prod(self.wanted))
        if -1 in self.wanted:
            return f"{have}, which is not a multiple of {room:,}, so no size fits in place of -1."
        return f"{have}, and shape {self.wanted} holds {room:,}. Reshaping keeps every element."


@dataclass(frozen=True)
class ShapeClash:
    """Two shapes, and the dimension of each at which they should have agreed."""

    names: tuple[str, str]
    shapes: tuple[Shape, Shape]
    dims: tuple[int, int]

    @property
    def sizes(self) -> tuple[int, int]:
        return self.shapes[0][self.dims[0]], self.shapes[1][self.dims[1]]


@dataclass(frozen=True)
class BroadcastClash(ShapeClash):
    """Lined up from the right, two sizes differ and neither is 1."""

    matrix_dims: int = 0  # in a product, the last two take no part in broadcasting

    def __str__(self) -> str:
        return (
            f"Shapes line up from the right, so the {self.sizes[0]} of {self.shapes[0]} meets the "
            f"{self.sizes[1]} of {self.shapes[1]}. Two sizes that meet must be equal, "
            "unless one of them is 1."
        )


class InnerSizes(ShapeClash):
    """A product pairs the elements of a row with those of a column, and their lengths differ."""

    def __str__(self) -> str:
        return (
            f"A product pairs each row on the left with each column on the right. The rows of "
            f"{self.shapes[0]} have {self.sizes[0]} elements, but the columns of {self.shapes[1]} "
            f"have {self.sizes[1]}: these inner sizes must be equal."
        )


@dataclass(frozen=True)
class OddDimension(ShapeClash):
    """Tensors to be joined differ in a dimension that they are not joined along."""

    along: int | None  # None for `stack`, which lets no size differ

    def __str__(self) -> str:
        rule = f"Joining along dimension {self.along} lets only that size differ."
        if self.along is None:
            rule = "Stacking needs tensors of exactly one shape."
        return (
            f"{rule} But in dimension {self.dims[0]}, {self.shapes[0]} has {self.sizes[0]} and "
            f"{self.shapes[1]} has {self.sizes[1]}."
        )


@dataclass(frozen=True)
class OddRank:
    """Tensors to be joined have different numbers of dimensions."""

    shapes: tuple[Shape, Shape]

    def __str__(self) -> str:
        first, second = self.shapes
        return (
            f"Tensors that are joined need equally many dimensions, but {first} has {len(first)} "
            f"and {second} has {len(second)}."
        )


@dataclass(frozen=True)
class CannotGrow:
    """The shapes broadcast, but to something larger than the tensor that is written to."""

    shape: Shape
    needed: Shape

    def __str__(self) -> str:
        return (
            f"The shapes broadcast to {self.needed}, but a write goes into the slots that are "
            f"there already, and they have shape {self.shape}."
        )


Reason = UnevenHops | WrongCount | ShapeClash | OddRank | CannotGrow
NamedShape = tuple[str, Shape]


def why_no_reshape(shape: Shape, wanted: Shape) -> WrongCount | None:
    """Check the number of elements. One size of `wanted` may be -1."""
    if wanted.count(-1) > 1 or any(size < -1 for size in wanted):
        return None
    numel, room = math.prod(shape), abs(math.prod(wanted))
    fits = room == 0 or numel % room == 0 if -1 in wanted else numel == room
    return None if fits else WrongCount(shape, wanted)


def why_no_view(tensor: Description, wanted: Shape) -> UnevenHops | None:
    """Check the strides, for a shape that has the right number of elements."""
    room = abs(math.prod(wanted))
    shape = tuple(tensor.numel // max(room, 1) if size == -1 else size for size in wanted)
    geometry = Geometry(tensor.shape, tensor.strides, tensor.offset)
    if min(shape, default=0) < 0 or math.prod(shape) != tensor.numel or geometry.try_view(shape):
        return None
    return UnevenHops(shape, errors.uneven_hops(geometry, shape))


def why_no_broadcast(operands: Sequence[NamedShape]) -> BroadcastClash | None:
    """Find two sizes that meet and disagree.

    >>> why_no_broadcast([("a", (3, 2)), ("b", (3,))]).sizes
    (2, 3)
    """
    for (left_name, left), (right_name, right) in combinations(operands, 2):
        for back in range(1, min(len(left), len(right)) + 1):
            if left[-back] != right[-back] and 1 not in (left[-back], right[-back]):
                dims = len(left) - back, len(right) - back
                return BroadcastClash((left_name, right_name), (left, right), dims)
    return None


def why_no_product(left: NamedShape, right: NamedShape) -> ShapeClash | None:
    """Check the inner sizes, and then the batch dimensions in front of the matrices."""
    names, shapes = (left[0], right[0]), (left[1], right[1])
    if not all(shapes):
        return None
    inner = InnerSizes(names, shapes, (len(left[1]) - 1, max(len(right[1]) - 2, 0)))
    if inner.sizes[0] != inner.sizes[1]:
        return inner
    batches = why_no_broadcast([(name, shape[:-2]) for name, shape in (left, right)])
    return BroadcastClash(names, shapes, batches.dims, matrix_dims=2) if batches else None


def why_no_join(pieces: Sequence[NamedShape], along: int | None) -> OddDimension | OddRank | None:
    """Compare each piece with the first. `along` is None for a stack."""
    (first_name, first), *others = pieces
    if along is not None:
        if not -len(first) <= along < len(first):
            return None
        along %= len(first)
    for name, shape in others:
        if len(shape) != len(first):
            return OddRank((first, shape))
        for dim in range(len(first)):
            if dim != along and shape[dim] != first[dim]:
                return OddDimension((first_name, name), (first, shape), (dim, dim), along)
    return None

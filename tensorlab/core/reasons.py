"""Why an operation was refused, as data. Each reason is worded here, and nowhere else.

The error itself is of the class that PyTorch raises, and opens with PyTorch's words.

>>> try:
...     torch.ones(3, 2) + torch.ones(3)
... except RuntimeError as error:
...     reason_of(error)
BroadcastClash(shapes=((3, 2), (3,)), dims=(1, 0), matrix_dims=0)
"""

from __future__ import annotations

import inspect
import itertools
import math
from collections.abc import Iterable
from enum import Enum
from typing import TYPE_CHECKING, Any, dataclass_transform

from tensorlab.language import phrase, say

if TYPE_CHECKING:
    from tensorlab.core.devices import Device
    from tensorlab.core.dtypes import DType
    from tensorlab.core.geometry import Shape


@dataclass_transform(frozen_default=True)
class Reason:
    """`str(reason)` says why, in the caller's numbers, and `advice` what people usually do.

    A reason lists its fields. They, or its `facts`, fill in its sentences `why` and `remedy`.
    """

    why = remedy = ""

    def __init__(self, *values: Any, **named: Any) -> None:
        """As a dataclass would; but twenty of those would slow `import tensorlab` by a third."""
        kinds = reversed(type(self).__mro__)
        fields = [name for kind in kinds for name in inspect.get_annotations(kind)]
        given = dict(zip(fields, values, strict=False)) | named
        vars(self).update(
            {name: given[name] if name in given else getattr(self, name) for name in fields}
        )

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(repr(self))

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({fields})"

    def facts(self) -> dict[str, object]:
        return vars(self)

    def __str__(self) -> str:
        return say(self.why, **self.facts())

    @property
    def advice(self) -> str:
        return say(self.remedy, **self.facts())

    def error(self, kind: type[Exception], opening: str) -> Exception:
        """An exception that carries this reason, and PyTorch's first clause as its `opening`."""
        error = kind(f"{opening}\n{self} {self.advice}".strip())
        vars(error).update(reason=self, opening=opening)
        return error


def reason_of(error: BaseException) -> Reason | None:
    reason = getattr(error, "reason", None)
    return reason if isinstance(reason, Reason) else None


def _listed(items: Any) -> str:
    return ", ".join(map(str, items))


def _pair(both: Iterable[object], suffix: str = "") -> dict[str, object]:
    return dict(zip((f"first{suffix}", f"second{suffix}"), both, strict=True))


# A new shape


class UnevenHops(Reason):
    """A view as `shape` would take steps of different lengths along its dimension `dim`."""

    shape: Shape
    dim: int
    steps: list[tuple[int, int]]  # (from slot, to slot); the last is the odd one

    @property
    def slots(self) -> list[int]:
        if self.in_one_row:
            return [self.steps[0][0], *(to for _, to in self.steps)]
        return [slot for step in self.steps for slot in step]

    @property
    def hops(self) -> list[int]:
        return [to - start for start, to in self.steps]

    @property
    def in_one_row(self) -> bool:
        """Whether each step starts where the one before it ended."""
        return all(one[1] == two[0] for one, two in itertools.pairwise(self.steps))

    def __str__(self) -> str:
        if not self.in_one_row:
            route = phrase(
                "Dimension {dim} would go from slot {a} to {b} in one place and from {c} to {d} in "
                "another: hops of {even}, then {odd}, but a dimension has only one stride."
            )
        elif self.dim == len(self.shape) - 1:
            route = phrase(
                "A row of {size} would read storage slots {slots}, ...: hops of {even}, then "
                "{odd}, but a dimension has only one stride."
            )
        else:
            route = phrase(
                "Dimension {dim} would read storage slots {slots}, ...: hops of {even}, then "
                "{odd}, but a dimension has only one stride."
            )
        *even, odd = (f"{hop:+}" for hop in self.hops)
        facts = {"dim": self.dim, "size": self.shape[self.dim], "slots": _listed(self.slots)}
        ends = dict(zip("abcd", self.slots, strict=False))
        return say(route, even=_listed(even), odd=odd, **facts, **ends)

    @property
    def advice(self) -> str:
        return say("Use .reshape({sizes}), which copies when it must.", sizes=_listed(self.shape))


class WrongCount(Reason):
    """The shape `wanted`, which may hold a -1, has room for more or fewer elements than exist."""

    numel: int
    wanted: Shape

    def __str__(self) -> str:
        room = abs(math.prod(self.wanted))
        if -1 in self.wanted:
            why = phrase("The other sizes multiply to {room}, which does not divide {numel}.")
        else:
            why = phrase(
                "Shape {wanted} holds {room} elements, not {numel}, and a new shape can neither "
                "add nor drop any."
            )
        return say(why, room=room, numel=self.numel, wanted=self.wanted)


# Two shapes that do not fit


class ShapeClash(Reason):
    """Two shapes, and the dimension of each at which they should have agreed."""

    shapes: tuple[Shape, Shape]
    dims: tuple[int, int]

    @property
    def sizes(self) -> tuple[int, int]:
        return self.shapes[0][self.dims[0]], self.shapes[1][self.dims[1]]

    def facts(self) -> dict[str, object]:
        shapes = _pair(map(tuple, self.shapes))
        return vars(self) | shapes | _pair(self.dims, "_dim") | _pair(self.sizes, "_size")


class BroadcastClash(ShapeClash):
    matrix_dims: int = 0  # in a product, the last two take no part in broadcasting

    why = phrase(
        "Shapes {first} and {second} are lined up from the right, and there {first_size} meets "
        "{second_size}: sizes must be equal, or one of them 1."
    )
    remedy = phrase("To line them up differently, add a size of 1 with unsqueeze or keepdim.")


class CannotStretch(ShapeClash):
    why = phrase(
        "Shape {first} cannot stretch to {second}: lined up from the right, only a size of 1 can "
        "stretch."
    )


class CannotShrink(Reason):
    shape: Shape
    wanted: Shape

    why = phrase("Shape {shape} cannot shrink to {wanted}: broadcasting only ever adds dimensions.")


class CannotGrow(Reason):
    shape: Shape
    needed: Shape

    why = phrase(
        "The shapes broadcast to {needed}, but a write in place cannot make a tensor of shape "
        "{shape} grow."
    )
    remedy = phrase("Make a new tensor instead: x = x + y rather than x += y.")


class InnerSizes(ShapeClash):
    why = phrase(
        "Each row of {first}, with {first_size} elements, must pair up with each column of "
        "{second}, with {second_size}: these inner sizes must be equal."
    )

    @property
    def advice(self) -> str:
        fits = len(self.shapes[1]) > 1 and self.shapes[1][-1] == self.sizes[0]
        return say("They would fit with the second transposed: a @ b.mT.") if fits else ""


class PairedSizes(ShapeClash):
    """Two dimensions that a product walks along together, such as its batches, differ."""

    why = phrase(
        "Dimension {first_dim} of {first} is paired with dimension {second_dim} of {second}, so "
        "their sizes, {first_size} and {second_size}, must be equal."
    )


class OddDimension(ShapeClash):
    """Piece number `position` differs from the first where they are not being joined."""

    along: int | None  # None for `stack`, which lets no size differ
    position: int

    def __str__(self) -> str:
        if self.along is None:
            why = phrase(
                "Stacking needs tensors of exactly one shape, but in dimension {first_dim}, "
                "{first} has {first_size} and {second} has {second_size}."
            )
        else:
            why = phrase(
                "Joining along dimension {along} lets only that size differ, but in dimension "
                "{first_dim}, {first} has {first_size} and {second} has {second_size}."
            )
        return say(why, **self.facts())

    @property
    def advice(self) -> str:
        if self.along is None:
            return say("Only torch.cat joins pieces of different lengths.")
        if sum(a != b for a, b in zip(*self.shapes, strict=True)) > 1:
            return ""
        return say("If that is the dimension to join along, write dim={dim}.", dim=self.dims[0])


class OddRank(Reason):
    """Piece number `position` has another number of dimensions than the first."""

    shapes: tuple[Shape, Shape]
    position: int

    why = phrase(
        "Tensors that are joined need equally many dimensions, but {first} has {first_count} and "
        "{second} has {second_count}."
    )
    remedy = phrase(".unsqueeze() adds a dimension.")

    def facts(self) -> dict[str, object]:
        return _pair(self.shapes) | _pair(map(len, self.shapes), "_count")


# An index, or a dimension, that is not there


class OutOfBounds(Reason):
    index: int
    dim: int
    size: int

    def __str__(self) -> str:
        if not self.size:
            return say("Dimension {dim} is empty.", dim=self.dim)
        why = phrase("Dimension {dim} has size {size}, so its indices run from 0 to {last}.")
        return say(why, last=self.size - 1, **self.facts())


class NoSuchDimension(Reason):
    dim: int
    ndim: int

    def __str__(self) -> str:
        if not self.ndim:
            return say("The tensor is a single number, with no dimensions.")
        why = phrase(
            "Dimensions are counted from 0, so the last of {count} is {last}, also called -1."
        )
        return say(why, count=self.ndim, last=self.ndim - 1)


class TooManyIndices(Reason):
    shape: Shape
    count: int

    def __str__(self) -> str:
        if not self.shape:
            return say("It is a single number: read it with .item().")
        why = phrase("Shape {shape} takes at most {most}, but the index has {count}.")
        return say(why, most=len(self.shape), **self.facts())


class MaskMisfit(ShapeClash):
    """The first shape is a mask's, and the second that of the tensor that it indexes."""

    why = phrase(
        "A mask needs one True or False for each element of the dimensions that it covers, but it "
        "has {first_size} where dimension {second_dim} of {second} has {second_size}."
    )


class UnpairedIndices(Reason):
    shapes: tuple[Shape, ...]

    why = phrase(
        "Several lists of positions are paired up, element by element, and shapes {shapes} do not "
        "pair up."
    )
    remedy = phrase("To get a block, index twice: x[rows][:, columns].")

    def facts(self) -> dict[str, object]:
        return {"shapes": _listed(self.shapes)}


# The wrong dtype, or device


class Needs(Enum):
    """What an operation can work on: how to say that it got something else, and what to do."""

    FLOATS = (
        phrase("The result is seldom whole, so it needs a floating dtype, not {dtype}."),
        phrase("Convert with .float() first."),
    )
    NUMBERS = (
        phrase("It needs numbers, not the True and False of {dtype}."),
        phrase("Turn them into 1 and 0 with .long() or .float(). To invert a mask, use ~mask."),
    )
    BITS = (
        phrase("It needs masks or integers, not {dtype}."),
        phrase("Note that &, | and ~ bind tighter than < and >, so write (x > 0) & (x < 1)."),
    )
    POSITIONS = (
        phrase("Positions must be int64 or int32, not {dtype}."),
        phrase("Convert them with .long()."),
    )
    MASK = (
        phrase("A mask holds True and False, not {dtype}."),
        phrase("Make one with a comparison, or with .bool()."),
    )


class WrongDtype(Reason):
    dtype: DType
    needs: Needs

    def __str__(self) -> str:
        return say(self.needs.value[0], dtype=self.dtype)

    @property
    def advice(self) -> str:
        return say(self.needs.value[1])


class MixedDtypes(Reason):
    dtypes: tuple[DType, DType]

    why = phrase(
        "One is {first} and the other {second}, and unlike + and *, this does not convert."
    )
    remedy = phrase("Use b.to(a.dtype), or .float() on both.")

    def facts(self) -> dict[str, object]:
        return _pair(self.dtypes)


class CannotCast(Reason):
    result: DType
    target: DType

    why = phrase(
        "The result is {result}, and a write in place cannot change a storage of {target}."
    )
    remedy = phrase("Make a new tensor instead: x = x / 2 rather than x /= 2.")


class MixedDevices(Reason):
    devices: tuple[Device, Device]

    why = phrase(
        "One tensor is on {first} and another on {second}, and a device can compute only with its "
        "own memory."
    )
    remedy = phrase("Move one, and keep the result: b = b.to(a.device).")

    def facts(self) -> dict[str, object]:
        return _pair(self.devices)


class NotOnCpu(Reason):
    device: Device

    why = phrase("numpy can read only the CPU's memory, not that of {device}.")

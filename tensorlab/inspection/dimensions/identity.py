"""A dimension as something with a past, and a tensor as the dimensions that it has."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from tensorlab.core.geometry import Shape
from tensorlab.inspection.code.source import Site
from tensorlab.inspection.dimensions.families import Family

_LONGEST_HISTORY = 60


class Birth(Enum):
    FOUND = auto()  # it came from code that is not watched
    MADE = auto()
    LAYER = auto()  # a layer was built to give this size
    SPLIT = auto()
    RESIZED = auto()
    ADDED = auto()  # a size of 1, put in on purpose
    KEPT = auto()  # a size of 1, left by keepdim


class Role(Enum):
    """What a dimension is for, as the way that it is used shows."""

    BATCH = auto()
    TIME = auto()
    SPACE = auto()
    FEATURES = auto()


@dataclass(eq=False)
class Dim:
    """Two dimensions of one size are not the same: they are only if they are this one object."""

    size: int
    birth: Birth
    site: Site
    parent: Dim | None = None
    name: str = ""  # the learner's own
    title: str = ""  # a layer's word for it, such as "channels"
    role: Role | None = None
    is_guessed: bool = False  # about the role
    built: Site | None = None  # of the layer that resized it

    @property
    def label(self) -> str:
        return self.name or self.title

    def ancestors(self) -> list[Dim]:
        """Itself, and what it was split or resized from, the nearest first."""
        line = [self]
        while line[-1].parent and len(line) < _LONGEST_HISTORY:
            line.append(line[-1].parent)
        return line


Axis = tuple[Dim, ...]
"""One place in a shape. It has several dimensions if they have been merged, the slowest first."""

Axes = tuple[Axis, ...]


@dataclass(eq=False)
class Trail:
    """What is known of how a tensor came about. It holds no values, so it keeps nothing alive.

    Each pass of a loop gets the same trails again, so their number does not grow.
    """

    axes: Axes
    dtype: str
    device: str
    library: str
    site: Site
    name: str = ""  # of the operation that made it
    family: Family = Family.OTHER
    inputs: tuple[Trail, ...] = ()
    along: tuple[int, ...] = ()  # the dimensions of its first input that were reduced or picked
    is_view: bool = False
    shape: Shape = field(init=False)

    def __post_init__(self) -> None:
        self.shape = tuple(map(size_of, self.axes))

    def history(self, through: Callable[[Trail], bool] = lambda _: True) -> Iterator[Trail]:
        """Itself, and what went into it, looking only through the steps that `through` allows."""
        found = [self]
        for trail in found:
            yield trail
            if len(found) < _LONGEST_HISTORY and through(trail):
                found += [earlier for earlier in trail.inputs if earlier not in found]

    def since(self, same: Callable[[Trail], object]) -> Trail:
        """The step that gave it the shape, dtype or whatever else `same` picks out."""
        trail = self
        for _ in range(_LONGEST_HISTORY):
            alike = [earlier for earlier in trail.inputs if same(earlier) == same(self)]
            if not alike:
                break
            trail = alike[0]
        return trail

    @property
    def shaped(self) -> Trail:
        return self.since(lambda trail: trail.axes)

    @property
    def stored(self) -> Trail:
        """The step that made its storage."""
        trail = self
        while trail.is_view and trail.inputs:
            trail = trail.inputs[0]
        return trail

    @property
    def keeps_shape(self) -> bool:
        """Was it worked out element by element?"""
        is_free = self.family in (Family.OTHER, Family.PAIRWISE, Family.CAST)
        return is_free and any(earlier.shape == self.shape for earlier in self.inputs)

    def __str__(self) -> str:
        """As a shape is printed, with the names that are known: `(B=8, H×D=64)`."""
        parts = [named(axis) for axis in self.axes]
        return f"({parts[0]},)" if len(parts) == 1 else f"({', '.join(parts)})"


def size_of(axis: Axis) -> int:
    return math.prod(dim.size for dim in axis)


def named(axis: Axis) -> str:
    """`T=5`, or just `5`."""
    if not any(dim.label for dim in axis):
        return str(size_of(axis))
    return f"{'×'.join(dim.label or str(dim.size) for dim in axis)}={size_of(axis)}"


def factors(axis: Axis) -> str:
    """`H=4 × D=8`."""
    return " × ".join(named((dim,)) for dim in axis)


def is_batch(axis: Axis) -> bool:
    return len(axis) == 1 and axis[0].role is Role.BATCH

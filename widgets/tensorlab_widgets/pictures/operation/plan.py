"""The words in which every operation says where its result comes from."""

import itertools
import math
import warnings
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tensorlab.core.geometry import Index, Shape
from tensorlab.inspection.memory.libraries import dtype_name
from tensorlab.language import say_count
from tensorlab_widgets.controls import InputError
from tensorlab_widgets.scene.shown import ShownTensor, unravel
from tensorlab_widgets.scene.words import listed
from tensorlab_widgets.what_if.computing import Calculator, single, stand_in

MOST_READS = 65_536  # elements, for one result
MOST_PRODUCTS = 200_000_000  # for an operation that is run whole
LARGEST_REHEARSAL = 2**18  # the operands' counts of elements, multiplied


class Region(NamedTuple):
    """A block of one operand: a range of indices in each dimension."""

    operand: str
    ranges: tuple[range, ...]
    order: Sequence[int] = ()  # The dimensions along which terms are paired, if not reading order.

    @property
    def size(self) -> int:
        return math.prod(map(len, self.ranges))

    @property
    def corners(self) -> list[Index]:
        return [self.element(0), self.element(self.size - 1)] if self.size else []

    def element(self, position: int) -> Index:
        dims = self.order or range(len(self.ranges))
        steps = dict(zip(dims, unravel(position, [len(self.ranges[d]) for d in dims]), strict=True))
        return tuple(indices[steps.get(dim, 0)] for dim, indices in enumerate(self.ranges))

    def among(self, drawn: Collection[Index]) -> Iterable[Index]:
        """Those of its elements that are drawn, found by going through whichever are fewer."""
        if self.size <= len(drawn):
            return (index for index in itertools.product(*self.ranges) if index in drawn)
        return (index for index in drawn if all(map(range.__contains__, self.ranges, index)))


def one(operand: str, index: Iterable[int]) -> Region:
    return Region(operand, single(tuple(index)))


class Recipe(NamedTuple):
    """How one element of a result is made."""

    sources: list[Region]
    chosen_by: Region | None = None  # the element of a mask or an index that picked the source
    company: Hashable = None  # Elements that move together, such as a row, have the same.
    plus: Region | None = None  # one more term, such as a bias
    divisor: int | None = None

    @property
    def regions(self) -> list[Region]:
        """Everything that it reads."""
        return [*self.sources, *filter(None, [self.chosen_by, self.plus])]


class Formula(NamedTuple):
    """How to write the terms that make an element: `max(a, b)` or `a + b`."""

    start: str
    between: str
    end: str


ADDED = Formula("", " + ", "")


@dataclass(frozen=True)
class Plan:
    """What comes out: a new tensor of this `shape` for each of the `dtypes`, or else `pieces`."""

    recipe: Callable[[int, Index], Recipe]  # takes a result's number, and an index there
    notice: str
    dtypes: Sequence[Any] = ()
    shape: Shape = ()
    colours: Sequence[str] | None = None
    formula: Formula | None = None  # Without one, elements only move.
    reads_each: int = 1
    window_dims: int = 0  # If any, the first source is a window that slides along the last ones.
    pieces: Mapping[int, ShownTensor] = field(default_factory=dict)  # views, by number


@dataclass(frozen=True)
class Call:
    """An operation with its arguments. A list's members are the operands "tensors0" and so on."""

    name: str
    operands: dict[str, ShownTensor]
    settings: dict[str, Any]

    @property
    def first(self) -> tuple[str, ShownTensor]:
        return next(iter(self.operands.items()))

    @property
    def calculator(self) -> Calculator:
        return Calculator(self.operands.values())

    def run(self, tensors: Sequence[Any], calculator: Calculator | None = None) -> list[Any]:
        """The real operation's results, with these tensors in place of the operands."""
        calculator, settings = calculator or self.calculator, dict(self.settings)
        if "dtype" in settings:
            settings["dtype"] = calculator.dtype(dtype_name(settings["dtype"]))
        named = dict(zip(self.operands, tensors, strict=True))
        arguments = {"tensors": list(tensors)} if "tensors0" in named else named
        with warnings.catch_warnings(action="ignore"):  # They would come once for every cell.
            results = calculator.function(self.name)(**(arguments | settings))
        return list(results) if isinstance(results, tuple) else [results]

    def on_stand_ins(self) -> list[Any]:
        """Try it on meta tensors of full size, so that the core judges the shapes."""
        return self.run(list(map(stand_in, self.operands.values())), Calculator([]))

    def result_shape(self) -> Shape:
        return tuple(self.on_stand_ins()[0].shape)

    def rehearse(self) -> list[Any]:
        """Try it on zeros, cut down if large, so that the library judges keywords and dtypes."""
        tensors, calculator = self.operands.values(), self.calculator
        is_small = math.prod(max(size, 1) for t in tensors for size in t.shape) <= LARGEST_REHEARSAL
        shapes = (t.shape if is_small else tuple(min(n, 1) for n in t.shape) for t in tensors)
        results = self.run(list(map(calculator.zeros, tensors, shapes)))
        return [result.dtype for result in results]


class Unknowable(InputError):
    """The call may well work, but drawing its result would mean reading too much."""


def replaced(items: Sequence[Any], dim: int, item: Any) -> tuple[Any, ...]:
    """A 0-d tensor accepts dimension 0, though it has no entry to replace."""
    return tuple(item if place == dim else old for place, old in enumerate(items))


def dims_named(dims: Sequence[int]) -> str:
    """
    >>> dims_named([1]), dims_named([0, 2])
    ('dimension 1', 'dimensions 0 and 2')
    """
    return say_count(
        "dimension {dims}", "dimensions {dims}", len(dims), dims=listed([*map(str, dims)])
    )

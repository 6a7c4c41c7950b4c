"""The words in which every operation says where its result comes from."""

import itertools
import math
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tensorlab.core.geometry import Geometry, Shape
from tensorlab.inspection.reasons import Reason
from tensorlab_widgets.computing import Calculator, single
from tensorlab_widgets.scene.marks import Index
from tensorlab_widgets.scene.shown import ShownTensor, unravel
from tensorlab_widgets.scene.words import listed

MOST_READS = 65_536  # elements, for one result
LARGEST_REHEARSAL = 2**18  # the operands' counts of elements, multiplied


class Region(NamedTuple):
    """A block of one operand: a range of indices in each dimension."""

    operand: str
    ranges: tuple[range, ...]
    order: Sequence[int] = ()  # The dimensions along which terms are paired, if not reading order.

    @property
    def size(self) -> int:
        return math.prod(map(len, self.ranges))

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


class Result(NamedTuple):
    """One of the tensors that come out. A view has a geometry on the first operand's storage."""

    name: str
    shape: Shape
    colours: Sequence[str] | None = None
    view: Geometry | None = None


class Formula(NamedTuple):
    """How to write the terms that make an element: `max(a, b)` or `a + b`."""

    start: str
    between: str
    end: str


@dataclass(frozen=True)
class Plan:
    """`recipe` takes a result's number and an index. With no `formula`, elements only move."""

    results: dict[int, Result]
    recipe: Callable[[int, Index], Recipe]
    notice: str
    dtypes: Sequence[Any] = ()
    formula: Formula | None = None
    reads_each: int = 1


class Impossible(ValueError):
    """The shapes rule the call out, for a reason that can be drawn."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(str(reason))
        self.reason = reason


def require(objection: Reason | None) -> None:
    if objection:
        raise Impossible(objection)


@dataclass(frozen=True)
class Call:
    """An operation with its arguments. A list's members are the operands "tensors 0" and so on."""

    name: str
    operands: dict[str, ShownTensor]
    settings: dict[str, Any]

    @property
    def first(self) -> tuple[str, ShownTensor]:
        return next(iter(self.operands.items()))

    @property
    def calculator(self) -> Calculator:
        return Calculator(self.operands.values())

    def run(self, blocks: Sequence[Any]) -> list[Any]:
        """The real operation's results, with these small tensors in place of the operands."""
        calculator, settings = self.calculator, dict(self.settings)
        if "dtype" in settings:
            settings["dtype"] = calculator.dtype(str(settings["dtype"]).removeprefix("torch."))
        tensors = dict(zip(self.operands, blocks, strict=True))
        arguments = {"tensors": list(blocks)} if "tensors 0" in tensors else tensors
        results = calculator.call(self.name, **(arguments | settings))
        return list(results) if isinstance(results, tuple) else [results]

    def rehearse(self) -> list[Any]:
        """Try it on zeros, so that the library itself judges the keywords, and gives the dtypes.

        Large operands are cut down to sizes of 1, so a plan has to check the sizes itself.
        """
        tensors, calculator = self.operands.values(), self.calculator
        is_small = math.prod(max(size, 1) for t in tensors for size in t.shape) <= LARGEST_REHEARSAL
        shapes = (t.shape if is_small else tuple(min(n, 1) for n in t.shape) for t in tensors)
        results = self.run(list(map(calculator.stand_in, tensors, shapes)))
        return [result.dtype for result in results]


def replaced(items: Sequence[Any], dim: int, item: Any) -> tuple[Any, ...]:
    """A 0-d tensor accepts dimension 0, though it has no entry to replace."""
    return tuple(item if place == dim else old for place, old in enumerate(items))


def dims_named(dims: Sequence[int]) -> str:
    """
    >>> dims_named([1]), dims_named([0, 2])
    ('dimension 1', 'dimensions 0 and 2')
    """
    return f"dimension{'s' * (len(dims) > 1)} {listed([str(dim) for dim in dims])}"

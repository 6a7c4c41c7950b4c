"""Edits that might mend a failed step. Each is tried on stand-ins before it is offered."""

from __future__ import annotations

import ast
import copy
import math
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, islice
from typing import Any

import numpy as np

from tensorlab.core.geometry import Shape
from tensorlab.inspection.libraries import footprint, is_tensor
from tensorlab.inspection.operation import PRODUCTS, Operand, Operation

_MOST_OFFERED = 2
_MOST_TRIED = 40
_LARGEST_TRIAL = 1_000_000  # elements


@dataclass(frozen=True)
class Remedy:
    """Code that worked on stand-ins, and what it does differently."""

    source: str
    note: str

    def __str__(self) -> str:
        return f"Try {self.source}, which {self.note}."


@dataclass(frozen=True)
class Edit:
    """One change to an operation: a suffix on an operand, another method, or another dimension."""

    note: str
    operand: Operand | None = None
    suffix: str = ""
    method: str | None = None
    dim: int | None = None


def remedies(operation: Operation, edits: Iterable[Edit]) -> list[Remedy]:
    """The first few of `edits` that are seen to work."""
    tried = (_try(operation, edit) for edit in islice(edits, _MOST_TRIED))
    return list(islice(filter(None, tried), _MOST_OFFERED))


def new_dimensions(operand: Operand, other: Shape) -> Iterator[Edit]:
    """Ways to insert sizes of 1, so that each size stands under its equal in `other`."""
    shape = footprint(operand.value).shape
    for places in combinations(range(len(other)), len(shape)):
        if places and all(size in (1, other[at]) for size, at in zip(shape, places, strict=True)):
            yield _spread(operand, places, len(other))


def one_more_dimension(operand: Operand) -> Iterator[Edit]:
    rank = len(footprint(operand.value).shape) + 1
    for places in reversed(list(combinations(range(rank), rank - 1))):
        yield _spread(operand, places, rank)


def transposition(operand: Operand) -> Iterator[Edit]:
    shape = footprint(operand.value).shape
    if len(shape) >= 2:
        note = f"turns {shape} into {(*shape[:-2], shape[-1], shape[-2])}"
        yield Edit(note, operand, ".T" if len(shape) == 2 else ".mT")


def _spread(operand: Operand, places: Shape, rank: int) -> Edit:
    shape = footprint(operand.value).shape
    spread = tuple(shape[places.index(dim)] if dim in places else 1 for dim in range(rank))
    index = ", ".join(":" if dim in places else "None" for dim in range(rank))
    return Edit(f"turns {shape} into {spread}", operand, f"[{index}]")


def _source(operation: Operation, edit: Edit) -> str:
    replacements: dict[int, Any] = {}
    if edit.operand:
        replacements[id(edit.operand.node)] = _with_suffix(edit.operand.node, edit.suffix)
    node = copy.deepcopy(operation.node, replacements)  # told that this one is copied already
    if isinstance(node, ast.Call):
        if edit.method and isinstance(node.func, ast.Attribute):
            node.func.attr = edit.method
        if edit.dim is not None:
            others = [keyword for keyword in node.keywords if keyword.arg not in ("dim", "axis")]
            node.args = node.args[:1]
            node.keywords = [ast.keyword(_dim_keyword(operation), ast.Constant(edit.dim)), *others]
    return ast.unparse(node)


def _with_suffix(node: ast.AST, suffix: str) -> ast.expr:
    if isinstance(node, ast.Attribute) and f".{node.attr}" == suffix:
        return node.value  # two transposes cancel
    return ast.parse(f"({ast.unparse(node)}){suffix}", mode="eval").body


def _dim_keyword(operation: Operation) -> str:
    is_numpy = isinstance(operation.inputs()[0][1], np.ndarray)
    return "axis" if is_numpy or operation.name == "concatenate" else "dim"


def _try(operation: Operation, edit: Edit) -> Remedy | None:
    stand_ins = _StandIns(operation, edit)
    try:
        with warnings.catch_warnings(action="ignore"):
            result = operation.repeat(edit.method or operation.name, *stand_ins.arguments())
    except Exception:  # whatever went wrong, this is no remedy
        return None
    note = edit.note
    if operation.name in PRODUCTS:  # transposing either side may work: the shape tells them apart
        note += f", and gives {stand_ins.true_shape(result.shape)}"
    return Remedy(_source(operation, edit), note)


class _StandIns:
    """The operation's arguments, with tensors of ones in place of the user's, and one edit made.

    Whether shapes fit together depends only on which sizes are equal and which are 1. So sizes
    such as 768, 512, 768 become 3, 2, 3, and a trial is small however large the model.
    """

    def __init__(self, operation: Operation, edit: Edit) -> None:
        self.operation, self.edit = operation, edit
        shapes = [footprint(tensor).shape for _, tensor in operation.inputs()]
        sizes = sorted({size for shape in shapes for size in shape if size > 1})
        self.smaller = {size: position + 2 for position, size in enumerate(sizes)}
        # The same tensor may be given twice, as in `x @ x`, and only one of them is edited.
        twins = [
            o for o in operation.tensor_operands if edit.operand and o.value is edit.operand.value
        ]
        self.to_edit = iter([twin is edit.operand for twin in twins])

    def arguments(self) -> tuple[list[Any], dict[str, Any]]:
        positional = [self.stand_in(value) for value in self.operation.positional]
        keywords = {key: self.stand_in(value) for key, value in self.operation.keywords.items()}
        if self.edit.dim is not None:
            keywords = {key: value for key, value in keywords.items() if key not in ("dim", "axis")}
            return positional[:1], {_dim_keyword(self.operation): self.edit.dim, **keywords}
        return positional, keywords

    def true_shape(self, shape: Shape) -> Shape:
        larger = {small: size for size, small in self.smaller.items()}
        return tuple(larger.get(size, size) for size in shape)

    def stand_in(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [self.stand_in(item) for item in value]
        if not is_tensor(value):
            if not isinstance(value, int | float | str | np.generic | None):
                raise TypeError("an object of the user's must not be used a second time")
            return value
        if self.edit.method:  # a reshape needs the true sizes, so one slot is stretched to them
            return _ones_like(value, ()).expand(value.shape)
        ones = _ones_like(value, tuple(self.smaller.get(size, size) for size in value.shape))
        if self.edit.operand and value is self.edit.operand.value and next(self.to_edit):
            return eval(f"ones{self.edit.suffix}", {"ones": ones})
        return ones


def _ones_like(tensor: Any, shape: Shape) -> Any:
    """Of the same library, dtype and device, and as ready to refuse a write."""
    if math.prod(shape) > _LARGEST_TRIAL:
        raise MemoryError("too large to try")
    if isinstance(tensor, np.ndarray):
        ones = np.ones(shape, tensor.dtype)
        ones.flags.writeable = tensor.flags.writeable
        return ones
    return tensor.new_ones(shape).requires_grad_(tensor.requires_grad and tensor.is_leaf)

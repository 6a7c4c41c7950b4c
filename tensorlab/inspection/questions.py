"""Bugs that raise nothing. We cannot know what was meant, so each is put as a question."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import permutations
from typing import Any

from tensorlab.core.geometry import Shape
from tensorlab.inspection.context import (
    Context,
    adds_a_dimension,
    computes_its_sizes,
    keeps_a_dimension,
)
from tensorlab.inspection.libraries import Buffer, footprint, is_tensor
from tensorlab.inspection.operation import RESHAPES, Operand, Operation
from tensorlab.inspection.reordering import reshape_for_permute
from tensorlab.inspection.search import tensor_variables, tensors_in
from tensorlab.inspection.steps import Step
from tensorlab.inspection.words import amount

_LARGE_STORAGE = 1_000_000  # bytes
_SMALL_SHARE = 1 / 1000  # of a storage that nothing else holds
_TINY_SHARE = 1 / 10_000  # of one that is still in use: a batch of a data set is more than this
_TINY_SLICE = 100  # elements

_COPY_UNANNOUNCED = (
    "getitem", "index_select", "masked_select", "gather", "take", "reshape", "reshape_as",
    "flatten", "ravel", "flip", "contiguous", "to", "cpu", "cuda", "type", "astype", "float",
    "double", "half", "long", "int", "bool",
)  # fmt: skip
_WANT_NO_BATCH = ("item", "tolist", "imshow", "imsave", "matshow", "plot", "print")


@dataclass(frozen=True)
class _SmallSlice:
    step: Step
    buffer: Buffer
    address: int
    nbytes: int
    ask_even_if_in_use: bool
    base_may_be_hidden: bool  # in a model, say, where we cannot see who holds it
    copier: str


class Questioner:
    """Looks at each step that succeeded, knowing the code around it."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._small_slices: list[_SmallSlice] = []
        self._made_a_batch_of_one: set[ast.AST] = set()

    def consider(self, step: Step, operation: Operation, value: Any) -> None:
        asked = [self._accidental_matrix(operation)]
        if operation.is_library and step.before:
            asked.append(self._lost_write(step, operation))
            if is_tensor(value):
                before, after = step.before[0].tensor.shape, footprint(value).shape
                asked.append(self._dropped_batch(operation, before))
                asked.append(_moved_sizes(operation, after))
                self._note_batch_of_one(operation, before, after)
                self._note_small_slice(step, operation, value)
        step.questions += [question for question in asked if question]

    def conclude(self, namespace: Mapping[str, Any], value: object) -> None:
        """Whether a slice keeps a storage alive shows only at the end, in who still holds it."""
        held = tensor_variables(namespace) + tensors_in([("result", value)])
        places = [footprint(tensor) for _, tensor in held]
        for small in self._small_slices:
            holders = [
                (p.address, p.numel * p.itemsize) for p in places if p.buffer == small.buffer
            ]
            whole = small.buffer.stop - small.buffer.start
            in_use = small.base_may_be_hidden or any(n > whole * _SMALL_SHARE for _, n in holders)
            is_kept = (small.address, small.nbytes) in holders
            if is_kept and (small.ask_even_if_in_use or not in_use):
                small.step.questions.append(
                    f"Will you keep this slice for long? It needs {amount(small.nbytes)}, but as a "
                    f"view it keeps all {amount(whole)} of its storage alive. A {small.copier} of "
                    "it would let the rest be freed."
                )

    def _note_small_slice(self, step: Step, operation: Operation, value: object) -> None:
        if step.effect != "view" or not operation.tensor_operands:
            return
        base, place = operation.tensor_operands[0], footprint(value)
        whole, nbytes = place.buffer.stop - place.buffer.start, place.numel * place.itemsize
        is_slice = place.numel < footprint(base.value).numel
        if not (is_slice and whole >= _LARGE_STORAGE and nbytes <= whole * _SMALL_SHARE):
            return
        # An index with variables in it, as in `data[i : i + n]`, is a walk through a data set.
        index = [part for operand in operation.operands[1:] for part in ast.walk(operand.node)]
        is_fixed = not any(isinstance(part, ast.Name) for part in index)
        is_tiny = place.numel <= _TINY_SLICE and nbytes <= whole * _TINY_SHARE
        self._small_slices.append(
            _SmallSlice(
                step,
                place.buffer,
                place.address,
                nbytes,
                ask_even_if_in_use=is_fixed and is_tiny and place.shape != (),
                base_may_be_hidden=not (base.made_by or isinstance(base.node, ast.Name | ast.Call)),
                copier=".copy()" if place.library == "numpy" else ".clone()",
            )
        )

    def _lost_write(self, step: Step, operation: Operation) -> str | None:
        target = _written_to(operation) if step.effect == "in place" else None
        if target is None or (copy := target.made_by) is None:
            return None
        if isinstance(operation.node, ast.Call):
            is_thrown_away = isinstance(self._context.parents[operation.node], ast.Expr)
            if not (is_thrown_away and Operation(copy).name in _COPY_UNANNOUNCED):
                return None
        return (
            f"Did you mean to change the original? {ast.unparse(copy)} is a copy that no variable "
            "holds, so this write went into it and was lost. A single assignment, as in "
            "x[index] = value, writes to x itself with any kind of index."
        )

    def _accidental_matrix(self, operation: Operation) -> str | None:
        if not (operation.is_elementwise or operation.is_loss):
            return None
        for vector, column in permutations(operation.tensor_operands, 2):
            match footprint(vector.value).shape, footprint(column.value).shape:
                case (n,), (rows, 1) if n == rows > 1 and not self._wants_all_pairs(
                    operation, column
                ):
                    return (
                        f"Did you want a {n}×{n} matrix? Shapes {(n,)} and {(n, 1)} broadcast to "
                        f"{(n, n)}, pairing every element with every other. To pair them one to "
                        "one, use .squeeze(1) on the column."
                    )
        return None

    def _wants_all_pairs(self, operation: Operation, column: Operand) -> bool:
        # Tables of distances add kept sums and multiply kept norms. But to subtract or compare
        # one, as in `scores.argmax(1, keepdim=True) == labels`, is the usual slip.
        keepdim = operation.name in ("add", "mul", "multiply")
        is_on_purpose = self._context.is_made_a_column(column.node, keepdim=keepdim)
        return is_on_purpose and not operation.is_loss

    def _note_batch_of_one(self, operation: Operation, before: Shape, after: Shape) -> None:
        """After `model(image[None])` the batch is always one, so `squeeze()` holds no surprise."""
        node = operation.node
        if (adds_a_dimension(node) or keeps_a_dimension(node)) and after[:1] == (1,) != before[:1]:
            self._made_a_batch_of_one.add(node)

    def _dropped_batch(self, operation: Operation, before: Shape) -> str | None:
        is_bare = len(operation.positional) + len(operation.keywords) == 1
        is_squeeze = operation.name in ("squeeze", "squeeze_")
        if not (is_squeeze and is_bare and len(before) > 1 and before[0] == 1):
            return None
        if any(name in _WANT_NO_BATCH for name in self._context.later_calls(operation.node)):
            return None
        if self._made_a_batch_of_one & self._context.ingredients(operation.node):
            return None
        return (
            f"Is dimension 0 of {before} a batch of one? squeeze() drops every size of 1, so here "
            "it drops the batch, which it would keep if there were two. Naming the dimension to "
            "drop, as in squeeze(-1) or squeeze(0), works alike for every batch size."
        )


def _moved_sizes(operation: Operation, after: Shape) -> str | None:
    if operation.name not in RESHAPES or operation.keywords.get("order", "C") != "C":
        return None
    _, tensor = operation.inputs()[0]
    if computes_its_sizes(operation.node) and sorted(footprint(tensor).shape) == sorted(after):
        return None  # it regroups, and the sizes trade places only by chance
    return reshape_for_permute(tensor, after)


def _written_to(operation: Operation) -> Operand | None:
    """The operand that an in-place step wrote to."""
    if not isinstance(operation.node, ast.Call):
        return operation.operands[0]
    tensors, out = operation.tensor_operands, operation.keywords.get("out")
    return next((operand for operand in tensors if out is None or operand.value is out), None)

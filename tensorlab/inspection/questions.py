"""Bugs that raise nothing. We cannot know what was meant, so each is put as a question."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import permutations
from typing import Any

from tensorlab.core.geometry import Shape
from tensorlab.inspection.libraries import Buffer, footprint, is_tensor
from tensorlab.inspection.operation import Operation
from tensorlab.inspection.reordering import reshape_for_permute
from tensorlab.inspection.search import tensor_variables, tensors_in
from tensorlab.inspection.steps import Step
from tensorlab.inspection.words import amount

_LARGE_STORAGE = 1_000_000  # bytes
_SMALL_SHARE = 1 / 1000  # of a storage that nothing else holds
_TINY_SHARE = 1 / 10_000  # of one that is still in use: a batch of a data set is more than this
_TINY_SLICE = 100  # elements

_COPY_UNANNOUNCED = ("getitem", "reshape", "flatten", "ravel", "contiguous", "to", "float")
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

    def __init__(self, tree: ast.Module) -> None:
        self.parents = {kid: node for node in ast.walk(tree) for kid in ast.iter_child_nodes(node)}
        self._assignments = [node for node in ast.walk(tree) if isinstance(node, ast.Assign)]
        self._small_slices: list[_SmallSlice] = []

    def consider(self, step: Step, operation: Operation, value: Any) -> None:
        if not operation.is_library or not operation.inputs():
            return
        asked = [self._lost_write(step, operation), self._accidental_matrix(operation)]
        if is_tensor(value):
            _, tensor = operation.inputs()[0]
            asked.append(self._dropped_batch(operation, footprint(tensor).shape))
            if operation.name in ("view", "reshape"):
                asked.append(reshape_for_permute(tensor, footprint(value).shape))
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
        if step.effect != "in place" or "out" in operation.keywords:
            return None
        copy = operation.operands[0].made_by
        if copy is None:
            return None
        if isinstance(operation.node, ast.Call):
            is_thrown_away = isinstance(self.parents[operation.node], ast.Expr)
            if not (is_thrown_away and Operation(copy).name in _COPY_UNANNOUNCED):
                return None
        return (
            f"Did you mean to change the original? {ast.unparse(copy)} is a copy that no variable "
            "holds, so this write went into it and was lost. A single assignment, as in "
            "x[index] = value, writes to x itself with any kind of index."
        )

    def _accidental_matrix(self, operation: Operation) -> str | None:
        if not operation.is_elementwise:
            return None
        for vector, column in permutations(operation.tensor_operands, 2):
            match footprint(vector.value).shape, footprint(column.value).shape:
                case (n,), (rows, 1) if n == rows > 1 and not self._is_made_a_column(column.node):
                    return (
                        f"Did you want a {n}×{n} matrix? Shapes {(n,)} and {(n, 1)} broadcast to "
                        f"{(n, n)}, pairing every element with every other. To pair them one to "
                        "one, use .squeeze(1) on the column."
                    )
        return None

    def _is_made_a_column(self, node: ast.AST, *, on_the_spot: bool = True) -> bool:
        """Whoever writes `a[:, None] - b` is asking for all pairs."""
        match node:
            case ast.Subscript(slice=ast.Tuple(parts)):
                return any(ast.unparse(part).endswith(("None", "newaxis")) for part in parts)
            case ast.Call(keywords=keywords) if any("keepdim" in str(k.arg) for k in keywords):
                return True
            case ast.Call(ast.Attribute(attr="unsqueeze" | "expand_dims")):
                return True
            case ast.Call(ast.Attribute(attr="view" | "reshape")):
                return on_the_spot
            case ast.Call(ast.Attribute(value=inner)) | ast.UnaryOp(operand=inner):
                return self._is_made_a_column(inner, on_the_spot=on_the_spot)
            case ast.BinOp(left, symbol, right) if not isinstance(symbol, ast.MatMult):
                return any(
                    self._is_made_a_column(n, on_the_spot=on_the_spot) for n in (left, right)
                )
            case ast.Name() if definition := self._definition(node):
                return self._is_made_a_column(definition, on_the_spot=False)
        return False

    def _definition(self, name: ast.Name) -> ast.expr | None:
        """What was last assigned to this name, higher up in the code."""
        found = None
        for assignment in sorted(self._assignments, key=_end):
            if _end(assignment) > (name.lineno, name.col_offset):
                break
            target, value = assignment.targets[0], assignment.value
            pairs = [(target, value)]
            if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
                pairs = list(zip(target.elts, value.elts, strict=False))
            found = next((v for t, v in pairs if ast.unparse(t) == name.id), found)
        return found

    def _dropped_batch(self, operation: Operation, before: Shape) -> str | None:
        is_bare = len(operation.positional) == 1 and not operation.keywords
        if not (operation.name == "squeeze" and is_bare and len(before) > 1 and before[0] == 1):
            return None
        user = self.parents.get(operation.node)
        while isinstance(user, ast.Call | ast.Attribute):
            if Operation(user).name in _WANT_NO_BATCH:
                return None
            user = self.parents.get(user)
        return (
            f"Is dimension 0 of {before} a batch of one? squeeze() drops every size of 1, so here "
            "it drops the batch, which it would keep if there were two. Naming the dimension to "
            "drop, as in squeeze(-1) or squeeze(0), works alike for every batch size."
        )


def _end(node: ast.stmt) -> tuple[int, int]:
    return node.end_lineno or 0, node.end_col_offset or 0

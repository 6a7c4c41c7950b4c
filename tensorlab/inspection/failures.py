"""Turn an exception into a step: what was raised, why, and what would work instead."""

from __future__ import annotations

import ast
import linecache
import re
import traceback
from collections.abc import Iterator

import numpy as np

from tensorlab.inspection import reasons
from tensorlab.inspection.description import describe
from tensorlab.inspection.instrument import LOOPS
from tensorlab.inspection.libraries import footprint, is_tensor
from tensorlab.inspection.operation import LIBRARIES, PRODUCTS, RESHAPES, Operation
from tensorlab.inspection.reasons import NamedShape, Reason
from tensorlab.inspection.remedies import (
    Edit,
    new_dimensions,
    one_more_dimension,
    remedies,
    transposition,
)
from tensorlab.inspection.reordering import reshape_for_permute
from tensorlab.inspection.sharing import relation
from tensorlab.inspection.snapshots import Album
from tensorlab.inspection.steps import Step
from tensorlab.inspection.writes import selection

_JOINS = ("cat", "concat", "concatenate", "stack", "hstack", "vstack", "append")


def failed_step(source: str, operation: Operation, error: Exception, album: Album) -> Step:
    step = Step(source, "error", error=f"{type(error).__name__}: {error}".strip())
    is_about_shapes = re.search("size|shap|dimension", str(error), re.IGNORECASE)
    if operation.started and is_about_shapes and isinstance(error, RuntimeError | ValueError):
        step.reason = _reason(operation)
    if step.reason:
        # The reason takes over from the library's own words, but for those that people search for.
        step.error = re.split(r"\.(?:\s|$)|\n| \(at least", step.error)[0].strip() + "."
        step.remedies = remedies(operation, _edits(operation, step.reason))
    elif not operation.is_library and (line := _line_inside(operation, error)):
        step.error += f"\nIt was raised inside, at: {line}"
    route: list[int] = []
    if isinstance(step.reason, reasons.UnevenHops):
        route = step.reason.witness.slots
        # `reshape` would make the error go away, and might hide a mistake that it was a sign of.
        question = reshape_for_permute(operation.inputs()[0][1], step.reason.shape)
        step.questions = [question] if question else []
    step.before = album.take(operation.shown_inputs(), route)
    return step


def _reason(operation: Operation) -> Reason | None:
    if not operation.is_library:
        return _of_layer(operation)
    if any(getattr(tensor, "_first_index", 0) for _, tensor in operation.inputs()):
        return None  # Torch7 has other rules: it never broadcasts, and views only if contiguous
    if operation.name in RESHAPES:
        return _of_reshape(operation)
    if operation.name in _JOINS:
        return _of_join(operation)
    if operation.name == "setitem":
        return _of_assignment(operation)
    shapes = _shapes(operation)
    if operation.name == "linear" and len(shapes) > 1:
        return _of_linear(shapes[0], shapes[1])
    if operation.name in PRODUCTS and len(shapes) == 2:
        return reasons.why_no_product(*shapes)
    if operation.is_elementwise and "out" in operation.keywords:
        given = [value for value in operation.positional if is_tensor(value)]
        return reasons.why_no_broadcast(shapes[: len(given)])  # `out` may be resized to fit
    if operation.is_elementwise:
        return _of_write(shapes) if _writes(operation) else reasons.why_no_broadcast(shapes)
    return None


def _shapes(operation: Operation) -> list[NamedShape]:
    if isinstance(operation.node, ast.AugAssign):
        return [(operand.source, _shape(operand.value)) for operand in operation.tensor_operands]
    return [(name, _shape(tensor)) for name, tensor in operation.inputs()]


def _of_reshape(operation: Operation) -> Reason | None:
    keywords = operation.keywords
    named = [keywords[key] for key in ("input", "size", "shape", "other") if key in keywords]
    tensor, *sizes = [*operation.positional, *named] or [None]
    if len(sizes) == 1 and operation.name.endswith("_as") and is_tensor(sizes[0]):
        sizes = list(_shape(sizes[0]))
    elif len(sizes) == 1 and isinstance(sizes[0], list | tuple):
        sizes = list(sizes[0])
    if not (is_tensor(tensor) and sizes and all(isinstance(n, int | np.integer) for n in sizes)):
        return None
    wanted = tuple(map(int, sizes))
    if miscount := reasons.why_no_reshape(_shape(tensor), wanted):
        return miscount
    is_view = operation.name.startswith("view")
    if isinstance(tensor, np.ndarray):
        is_view = keywords.get("copy") is False and "order" not in keywords
    return reasons.why_no_view(describe(tensor), wanted) if is_view else None


def _of_join(operation: Operation) -> Reason | None:
    name, keywords, arguments = operation.name, operation.keywords, operation.positional
    if name == "append":  # with no axis, numpy flattens both
        arguments = [arguments[:2], *arguments[2:], keywords.get("axis")]
    elif "tensors" in keywords:
        arguments = [keywords["tensors"]]
    given, along, *_ = *arguments, keywords.get("dim", keywords.get("axis", 0)), None
    if not (isinstance(given, list | tuple) and given and all(map(is_tensor, given))):
        return None
    if not isinstance(along, int):
        return None
    pieces = _shapes(operation)[: len(given)]
    if name == "vstack":  # it takes a vector as a row
        pieces = [(source, (1,) * (2 - len(shape)) + shape) for source, shape in pieces]
    elif name == "hstack":
        along = int(len(pieces[0][1]) > 1)
    return reasons.why_no_join(pieces, None if name == "stack" else along)


def _of_assignment(operation: Operation) -> Reason | None:
    container, index, value = operation.operands
    if not (is_tensor(container.value) and is_tensor(value.value)):
        return None
    if (selected := selection(container.value, index.value)) is None:
        return None
    target = ast.unparse(operation.node)
    return _of_write([(target, selected.shape), (value.source, _shape(value.value))])


def _of_write(shapes: list[NamedShape]) -> Reason | None:
    """The first of `shapes` is written to, so only the others may stretch."""
    if clash := reasons.why_no_broadcast(shapes):
        return clash
    needed = np.broadcast_shapes(*(shape for _, shape in shapes))
    return reasons.CannotGrow(shapes[0][1], needed) if needed != shapes[0][1] else None


def _of_layer(operation: Operation) -> Reason | None:
    """Layers are where most people meet a failed product or broadcast."""
    given = [(operand.source, _shape(operand.value)) for operand in operation.tensor_operands]
    if operation.is_loss:
        return reasons.why_no_broadcast(given)
    if operation.layer_kind == "Linear" and given and isinstance(operation.node, ast.Call):
        weight = f"{ast.unparse(operation.node.func)}.weight", _shape(operation.layer.weight)
        return _of_linear(given[0], weight)
    return None


def _of_linear(given: NamedShape, weight: NamedShape) -> Reason | None:
    """A linear layer computes `x @ weight.T`."""
    name, shape = weight
    return reasons.why_no_product(given, (f"{name}.T", shape[::-1]))


def _edits(operation: Operation, reason: Reason) -> Iterator[Edit]:
    if not operation.is_library or operation.name == "setitem" or _may_refuse(operation):
        return
    operands = operation.tensor_operands[1 if _writes(operation) else 0 :][::-1]
    match reason:
        case reasons.UnevenHops() if operation.name.startswith("view"):
            yield Edit("copies when it must", method=operation.name.replace("view", "reshape"))
        case reasons.BroadcastClash(shapes=shapes):
            for operand in operands:
                yield from new_dimensions(operand, max(shapes, key=len))
        case reasons.OddDimension(dims=(dim, _), along=int()) if not _spreads(operation.node):
            yield Edit(f"joins along dimension {dim} instead", dim=dim)
        case reasons.OddRank(shapes=shapes):
            for operand in operands:
                if _shape(operand.value) == min(shapes, key=len):
                    yield from one_more_dimension(operand)
    if isinstance(reason, reasons.ShapeClash) and (
        operation.name in PRODUCTS or len(reason.shapes[0]) == len(reason.shapes[1])
    ):
        for operand in operands:
            yield from transposition(operand)


def _may_refuse(operation: Operation) -> bool:
    """PyTorch refuses some writes for sharing memory, and stand-ins share none to show it."""
    target = operation.positional[0] if _writes(operation) else operation.keywords.get("out")
    if not is_tensor(target) or isinstance(target, np.ndarray):
        return False
    place = footprint(target)
    dims = zip(place.shape, place.byte_strides, strict=True)
    others = [o.value for o in operation.tensor_operands if o.value is not target]
    return any(size > 1 and stride == 0 for size, stride in dims) or any(
        relation(target, other) == "overlapping" for other in others
    )


def _spreads(node: ast.AST) -> bool:
    """A `dim` that comes in `*args` or `**options` cannot be replaced in the text."""
    return isinstance(node, ast.Call) and (
        any(isinstance(argument, ast.Starred) for argument in node.args)
        or any(keyword.arg is None for keyword in node.keywords)
    )


def _writes(operation: Operation) -> bool:
    if not (isinstance(operation.node, ast.AugAssign) or operation.name.endswith("_")):
        return False
    return any(map(is_tensor, operation.positional[:1]))


def _shape(tensor: object) -> tuple[int, ...]:
    return footprint(tensor).shape


def _line_inside(operation: Operation, error: Exception) -> str | None:
    """The user's own line at which a loop or a function of theirs failed."""
    own = [
        (frame.f_code.co_filename, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] not in LIBRARIES
    ]
    is_inside = len(own) > 1 or isinstance(operation.node, LOOPS)
    return linecache.getline(*own[-1]).strip() if is_inside else None

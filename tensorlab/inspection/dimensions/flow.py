"""Where each dimension of an operation's inputs is to be found in its result."""

from __future__ import annotations

import numpy as np

from tensorlab.core.geometry import Shape
from tensorlab.inspection.dimensions.families import Family
from tensorlab.inspection.dimensions.identity import Axes, Axis, Birth, Dim, Role, size_of
from tensorlab.inspection.dimensions.layers import give_role, give_roles, through_layer
from tensorlab.inspection.dimensions.reshaping import reshaped
from tensorlab.inspection.dimensions.sizes import christen
from tensorlab.inspection.memory.numbers import ones_like
from tensorlab.inspection.observing.events import Event, spelt_out


def axes_of(event: Event, shape: Shape, number: int) -> Axes:
    """The axes of result `number`. A rule that does not arrive at the true shape is not trusted."""
    rule = _RULES.get(event.family) or _BY_NAME.get(event.name)
    axes: Axes | None = None
    if event.is_of_a_dialect:
        return _alike(event, shape)
    if event.family is Family.MAKE:
        axes = _made(event, shape)
    elif event.operands and rule:
        axes = rule(event, shape)
    elif event.operands and (event.layer is not None or event.family is Family.LAYER):
        give_roles(event)
        axes = through_layer(event, _alike(event, shape), number)
    if axes is None or tuple(map(size_of, axes)) != shape:
        return _alike(event, shape)
    return axes


def _alike(event: Event, shape: Shape) -> Axes:
    """With no better rule, a dimension that keeps its place and its size is the same one."""
    given = [operand.axes for operand in event.operands]
    if not given or (event.name in _REARRANGING and len(given[0]) != len(shape)):
        return tuple(event.born(at, size, Birth.MADE) for at, size in enumerate(shape))
    if event.family is Family.PAIRWISE or event.name in ("expand", "expand_as", "broadcast_to"):
        return _broadcast(event, given, shape)
    first = next((axes for axes in given if len(axes) == len(shape)), given[0])
    axes: list[Axis] = []
    for at, size in enumerate(shape):
        is_in_step = len(first) == len(shape) or tuple(axes) == first[:at]
        old = first[at] if at < len(first) and is_in_step else None
        if old and (size_of(old) == size or len(first) == len(shape)):
            axes.append(_resized(event, at, old, size))
        else:
            axes.append(event.born(at, size, Birth.MADE))
    return tuple(axes)


def _resized(event: Event, at: int, old: Axis, size: int) -> Axis:
    if size == size_of(old):
        return old
    return event.born(at, size, Birth.RESIZED, old[0] if len(old) == 1 else None)


def _broadcast(event: Event, given: list[Axes], shape: Shape) -> Axes:
    axes = []
    for at, size in enumerate(shape):
        back = len(shape) - at
        meeting = [a[-back] for a in given if len(a) >= back and size_of(a[-back]) == size]
        best = max(meeting, key=lambda axis: (len(axis), bool(axis[0].label)), default=None)
        axes.append(best or event.born(at, size, Birth.MADE))
    return tuple(axes)


def _pairwise(event: Event, shape: Shape) -> Axes:
    if event.name == "add" and [len(operand.shape) for operand in event.operands] == [2, 1]:
        product = event.operands[0].trail  # in `X @ W + b`, each row is a sample
        if product.family is Family.PRODUCT:
            give_role(product.axes[0], Role.BATCH)
            give_role(product.axes[1], Role.FEATURES)
    return _alike(event, shape)


def _made(event: Event, shape: Shape) -> Axes:
    axes = []
    for at, meaning in enumerate(event.recorder.sizes.given_to(event, len(shape))):
        dims = tuple(factor for factor in meaning if isinstance(factor, Dim))
        if dims and size_of(dims) == shape[at]:
            axes.append(dims)
            continue
        axes.append(event.born(at, shape[at], Birth.MADE))
        if len(meaning) == 1 and isinstance(meaning[0], str):
            christen(axes[-1][0], meaning[0])
    return tuple(axes)


def _permuted(event: Event, shape: Shape) -> Axes:
    """Ask the library itself, with a stand-in whose sizes all differ."""
    first = event.operands[0]
    if event.target:
        return tuple(next(a for a in first.axes if size_of(a) == size) for size in shape)
    numbered = ones_like(first.value, tuple(range(2, 2 + len(shape))), stretched=True)
    moved = event.function(numbered, *event.args[1:], **event.kwargs)
    return tuple(first.axes[size - 2] for size in moved.shape)


def _reduced(event: Event, shape: Shape) -> Axes:
    old, along = event.operands[0].axes, event.along
    if len(old) != len(shape):
        return tuple(axis for at, axis in enumerate(old) if at not in along)
    return tuple(event.born(at, 1, Birth.KEPT) if at in along else a for at, a in enumerate(old))


def _multiplied(event: Event, shape: Shape) -> Axes | None:
    if len(event.operands) != 2:
        return None
    left, right = event.operands
    rows, columns = left.axes[-2:-1], right.axes[-1:] if len(right.axes) > 1 else ()
    if len(shape) == 2 and right.is_parameter and not left.is_parameter and rows and columns:
        give_role(rows[0], Role.BATCH)
        give_role(columns[0], Role.FEATURES)
    batches = shape[: len(shape) - len(rows) - len(columns)]
    return _broadcast(event, [left.axes[:-2], right.axes[:-2]], batches) + rows + columns


def _joined(event: Event, shape: Shape) -> Axes | None:
    first = event.operands[0].axes
    if event.name != "stack":  # the count of pieces merges with a first dimension they share
        count = len(event.operands)
        is_shared = first and all(operand.axes[0] == first[0] for operand in event.operands)
        if not (is_shared and count > 1 and shape[0] == count * size_of(first[0]) > count):
            return None
        return (event.born(0, count, Birth.MADE) + first[0], *first[1:])
    at = event.option(1, "dim", "axis", default=0) % len(shape)
    return (*first[:at], event.born(at, shape[at], Birth.MADE), *first[at:])


def _indexed(event: Event, shape: Shape) -> Axes | None:
    old = list(event.operands[0].axes)
    axes: list[Axis] = []
    for part in spelt_out(event.args[1], len(old)):
        picker = next((o for o in event.operands[1:] if o.value is part), None)
        if part is None:
            axes.append(event.born(len(axes), 1, Birth.ADDED))
        elif picker and picker.dtype != "bool" and len(picker.shape) != 1:
            axes += picker.axes
            del old[:1]
        elif isinstance(part, int | np.integer):
            del old[:1]
        elif old and len(axes) < len(shape):
            axes.append(_resized(event, len(axes), old.pop(0), shape[len(axes)]))
    return (*axes, *old)


def _einsum(event: Event, shape: Shape) -> Axes | None:
    formula = str(event.args[0]).replace(" ", "")
    if "->" not in formula or "." in formula:
        return None
    inputs, output = formula.split("->")
    lettered = zip(inputs.split(","), event.operands, strict=False)
    known = {k: a for letters, o in lettered for k, a in zip(letters, o.axes, strict=False)}
    return tuple(known[letter] for letter in output) if set(output) <= set(known) else None


_RULES = {
    Family.RESHAPE: reshaped,
    Family.PERMUTE: _permuted,
    Family.REDUCE: _reduced,
    Family.PRODUCT: _multiplied,
    Family.PAIRWISE: _pairwise,
    Family.JOIN: _joined,
    Family.INDEX: _indexed,
}
_BY_NAME = {"einsum": _einsum, "unbind": _reduced, "select": _reduced}
_REARRANGING = ("tensordot", "diag", "diagonal", "nonzero", "meshgrid", "outer", "repeat", "tile")

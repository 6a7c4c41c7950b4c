"""What a typed step would do, worked out from geometry alone.

No step is ever run on the user's tensor. So it cannot be changed, every library is treated
alike, and a copy of a billion elements costs only the few cells that are drawn.
"""

import difflib
import inspect
import math
from collections.abc import Callable
from typing import Any

from tensorlab.core import layouts
from tensorlab.core.arguments import (
    as_shape,
    gathered,
    infer_size,
    integers,
    merged_shape,
    moved_order,
    wrap_dim,
    wrap_dims,
)
from tensorlab.core.geometry import Geometry
from tensorlab_widgets.controls import InputError
from tensorlab_widgets.parsing import Step
from tensorlab_widgets.scene.marks import Index
from tensorlab_widgets.scene.shown import Copy, ShownTensor, unravel
from tensorlab_widgets.selecting import select

Move = Callable[..., Geometry | Copy]

MOST_DIMENSIONS = 16
MOST_ELEMENTS = 10**12


def take_step(tensor: ShownTensor, step: Step, number: int) -> ShownTensor:
    """The result of one step. If that is a copy, its storage gets this `number`.

    A step that a library would refuse raises the library's error; a typo raises `InputError`.
    """
    name = tensor.name + step.source
    if step.name == "[]":
        return select(tensor, step.args or (), name, number)
    result = _move_for(step, tensor.library)(tensor.geometry, *step.args or (), **step.kwargs)
    shape = result.layout.shape if isinstance(result, Copy) else result.shape
    if len(shape) > max(MOST_DIMENSIONS, tensor.ndim):
        raise InputError(f"Too many dimensions to draw: the limit is {MOST_DIMENSIONS}.")
    if math.prod(shape) > max(MOST_ELEMENTS, tensor.numel):
        raise InputError(f"Too many elements: the limit is {MOST_ELEMENTS:,}.")
    if isinstance(result, Copy):
        return tensor.copied(name, number, result)
    return tensor.viewed(name, *result)


def check_spelling(step: Step, library: str) -> None:
    """Raise `InputError` for a step that makes no sense on any tensor."""
    if step.name != "[]":
        _move_for(step, library)


def new_shape(source: Geometry, sizes: tuple[Any, ...]) -> tuple[int, ...]:
    """The shape that `view(*sizes)` asks for."""
    return infer_size(integers(gathered(sizes)), source.numel)


def _move_for(step: Step, library: str) -> Move:
    methods = METHODS | NUMPY_METHODS if library == "numpy" else METHODS
    if step.name in ATTRIBUTES:
        if step.args is not None:
            raise InputError(f"{step.name} takes no brackets: write just {step.name}")
        return ATTRIBUTES[step.name]
    if step.name not in methods:
        close = difflib.get_close_matches(step.name, methods, n=1)
        advice = f"Did you mean {close[0]}?" if close else f"Try T, {', '.join(methods)}."
        raise InputError(f"“{step.name}” is not a step that can be drawn here. {advice}")
    if step.args is None:
        raise InputError(f"{step.name} is a method, so it needs brackets: {step.name}(…)")
    try:
        inspect.signature(methods[step.name]).bind(None, *step.args, **step.kwargs)
    except TypeError as error:
        raise InputError(f"{step.source[1:]}: {error}.") from None
    return methods[step.name]


def _view(source: Geometry, *sizes: Any) -> Geometry:
    return source.view(new_shape(source, sizes))


def _reshape(source: Geometry, *sizes: Any) -> Geometry | Copy:
    shape = new_shape(source, sizes)
    return source.try_view(shape) or _copy_in_reading_order(source, shape)


def _copy_in_reading_order(source: Geometry, shape: tuple[int, ...]) -> Copy:
    layout = Geometry.contiguous(shape)
    return Copy(layout, lambda index: source.slot(unravel(layout.slot(index), source.shape)))


def _contiguous(source: Geometry) -> Geometry | Copy:
    return source if source.is_contiguous() else _copy_in_reading_order(source, source.shape)


def _flatten(source: Geometry, start_dim: int = 0, end_dim: int = -1) -> Geometry | Copy:
    shape = merged_shape(source.shape, start_dim, end_dim)
    return source if shape == source.shape else _reshape(source, shape)


def _ravel(source: Geometry) -> Geometry | Copy:
    flat = (source.numel,)
    return source.view(flat) if source.is_contiguous() else _copy_in_reading_order(source, flat)


def _unflatten(source: Geometry, dim: int, sizes: Any) -> Geometry:
    shape = source.shape
    dim = wrap_dim(dim, len(shape))
    pieces = infer_size(integers(sizes), shape[dim])
    return source.view((*shape[:dim], *pieces, *shape[dim + 1 :]))


def _reversed_dims(source: Geometry) -> Geometry:
    return source.permute(list(reversed(range(len(source.shape)))))


def _mt(source: Geometry) -> Geometry:
    return source.transpose(-2, -1) if source.shape else source


def _t(source: Geometry) -> Geometry:
    if len(source.shape) > 2:
        raise RuntimeError("t() expects a tensor with <= 2 dimensions. Use permute or transpose.")
    return _reversed_dims(source)


def _permute(source: Geometry, *dims: Any) -> Geometry:
    return source.permute(integers(gathered(dims)))


def _movedim(geometry: Geometry, source: Any, destination: Any) -> Geometry:
    return geometry.permute(moved_order(source, destination, len(geometry.shape)))


def _expand(source: Geometry, *sizes: Any) -> Geometry:
    return source.expand(integers(gathered(sizes)))


def _flip(source: Geometry, *dims: Any) -> Copy:
    flipped = wrap_dims(gathered(dims), len(source.shape))

    def mirrored(index: Index) -> int:
        last = [size - 1 for size in source.shape]
        return source.slot([last[dim] - i if dim in flipped else i for dim, i in enumerate(index)])

    return Copy(layouts.like(source), mirrored)


def _repeat(source: Geometry, *times: Any) -> Copy:
    counts = as_shape(gathered(times))
    if len(counts) < len(source.shape):
        raise RuntimeError("repeat needs a count for each dimension of the tensor, at least.")
    tile = source.expand((1,) * (len(counts) - len(source.shape)) + source.shape)
    shape = tuple(size * count for size, count in zip(tile.shape, counts, strict=True))

    def within_tile(index: Index) -> int:
        return tile.slot([i % size for i, size in zip(index, tile.shape, strict=True)])

    return Copy(Geometry.contiguous(shape), within_tile)


ATTRIBUTES: dict[str, Move] = {"T": _reversed_dims, "mT": _mt}
METHODS: dict[str, Move] = {
    "view": _view,
    "reshape": _reshape,
    "permute": _permute,
    "transpose": Geometry.transpose,
    "contiguous": _contiguous,
    "clone": lambda source: Copy(layouts.like(source), source.slot),
    "flatten": _flatten,
    "unflatten": _unflatten,
    "ravel": _ravel,
    "t": _t,
    "swapaxes": Geometry.transpose,
    "movedim": _movedim,
    "squeeze": lambda source, dim=None: source.squeeze(dim),
    "unsqueeze": Geometry.unsqueeze,
    "expand": _expand,
    "broadcast_to": _expand,
    "narrow": Geometry.narrow,
    "select": Geometry.select,
    "unfold": Geometry.unfold,
    "diagonal": Geometry.diagonal,
    "flip": _flip,
    "repeat": _repeat,
}
NUMPY_METHODS: dict[str, Move] = {  # Where an array's own method means something else.
    "transpose": lambda source, *dims: _permute(source, *dims) if dims else _reversed_dims(source),
    "flatten": lambda source: _copy_in_reading_order(source, (source.numel,)),
    "copy": lambda source: _copy_in_reading_order(source, source.shape),
}

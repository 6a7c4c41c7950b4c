"""What a typed index would select, by the core's own rules of indexing."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import tensorlab
from tensorlab.core.geometry import Geometry, Index
from tensorlab.core.indexing import Selection, apply_index
from tensorlab.language import say
from tensorlab_widgets.controls import InputError
from tensorlab_widgets.scene.palette import DIMENSION_ROLES
from tensorlab_widgets.scene.shown import ShownTensor
from tensorlab_widgets.what_if.computing import Calculator
from tensorlab_widgets.what_if.parsing import Mask

Parts = tuple[Any, ...]

MOST_PICKED = 100_000  # A list or a mask is worked out element by element.


def select(tensor: ShownTensor, parts: Parts, name: str, number: int) -> ShownTensor:
    """`tensor[parts]`. If that is a copy, its storage gets this `number`."""
    if parts.count(...) > 1:
        raise IndexError("an index can only have a single ellipsis (...).")
    geometry = tensor.geometry
    if tensor.library == "numpy":
        geometry, parts = _as_numpy_means_it(geometry, parts)
    view, picks = apply_index(geometry, tuple(_for_core(part, tensor) for part in parts))
    if picks:
        return tensor.copied(name, number, *_picked(Selection(view, picks)))
    return tensor.viewed(name, view, _colours(tensor, parts))


def is_basic(part: object) -> bool:
    """Whether this part of an index can be taken as a view."""
    return part is None or part is ... or type(part) in (int, slice)


def spelled_out(parts: Parts, ndim: int) -> list[Any]:
    """An index with `:` written for each dimension that it leaves out.

    >>> spelled_out((..., 0, None), 2)
    [slice(None, None, None), 0, None]
    """
    named = sum(part is not None and part is not ... for part in parts)
    gap = parts.index(...) if ... in parts else len(parts)
    return [*parts[:gap], *[slice(None)] * (ndim - named), *parts[gap + 1 :]]


def _colours(tensor: ShownTensor, parts: Parts) -> tuple[str, ...]:
    """A slice keeps its dimension's colour, and None brings a new one."""
    old = iter(tensor.colours)
    spare = (colour for colour in DIMENSION_ROLES if colour not in tensor.colours)
    colours = []
    for part in spelled_out(parts, tensor.ndim):
        colour = next(spare, "muted") if part is None else next(old)
        if not isinstance(part, int):
            colours.append(colour)
    return tuple(colours)


def _as_numpy_means_it(geometry: Geometry, parts: Parts) -> tuple[Geometry, Parts]:
    """numpy can step backwards, and beside a list it takes an integer for a list too."""
    if not all(map(is_basic, parts)):
        parts = tuple([part] if type(part) is int else part for part in parts)
    if not any(isinstance(part, slice) and (part.step or 1) < 0 for part in parts):
        return geometry, parts
    shape, strides, offset = geometry.shape, list(geometry.strides), geometry.offset
    forwards = spelled_out(parts, len(shape))
    places = [place for place, part in enumerate(forwards) if part is not None]
    for dim, place in enumerate(places[: len(shape)]):
        part, last = forwards[place], shape[dim] - 1
        if isinstance(part, slice) and (part.step or 1) < 0:
            start, stop, step = part.indices(shape[dim])
            forwards[place] = slice(last - start, last - stop, -step)
            offset += last * strides[dim]
            strides[dim] *= -1
    return Geometry(shape, tuple(strides), offset), tuple(forwards)


def _for_core(part: Any, tensor: ShownTensor) -> Any:
    if is_basic(part):
        return part
    if isinstance(part, Mask):
        return tensorlab.from_numpy(_mask(part, tensor))
    try:
        positions = np.array(part, dtype=np.int64 if part in ([], ()) else None)
    except ValueError:
        raise InputError(say("The rows of a nested list must be equally long.")) from None
    if positions.dtype.kind not in "bi":
        raise InputError(say("A list in an index holds whole numbers, or True and False."))
    return tensorlab.from_numpy(positions)


def _mask(mask: Mask, tensor: ShownTensor) -> NDArray[np.bool_]:
    if tensor.numel > MOST_PICKED:
        raise InputError(
            say("A mask is drawn for tensors of up to {limit:,} elements.", limit=MOST_PICKED)
        )
    if tensor.storage.device == "meta":
        raise InputError(say("A mask needs values, and a tensor on the meta device has none."))
    values = tensor.storage.values(list(tensor.geometry.slots()))
    number, dtype = mask.number, None
    if "float" in tensor.dtype:  # In the tensor's own precision, where float32's 0.1 equals 0.1.
        number, dtype = Calculator([tensor]).rounded(number, tensor.dtype), np.float64
    return np.asarray(mask.compare(np.array(values, dtype), number)).reshape(tensor.shape)


def _picked(selection: Selection) -> tuple[Geometry, Callable[[Index], int]]:
    """The layout of the copy, and the slot from which each of its elements comes."""
    selection.check_bounds()
    source = selection.source
    if math.prod(selection.shape) > MOST_PICKED:
        raise InputError(
            say(
                "That would copy more than {limit:,} elements, too many to draw.", limit=MOST_PICKED
            )
        )
    positions = {
        dim: np.broadcast_to(array, selection.picked_shape)
        for dim, array in selection.positions.items()
    }
    start, stop = selection.start, selection.start + len(selection.picked_shape)

    def source_slot(index: Index) -> int:
        rest = iter(index[:start] + index[stop:])
        return source.slot(
            [
                positions[dim][index[start:stop]] % size if dim in positions else next(rest)
                for dim, size in enumerate(source.shape)
            ]
        )

    return selection.result_geometry(), source_slot

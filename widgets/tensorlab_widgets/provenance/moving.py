"""Operations that only move elements: joining, splitting, flipping, turning and rolling."""

import bisect
import itertools
import math
from collections.abc import Callable, Sequence

from tensorlab.core.arguments import integers, wrap_dim, wrap_dims
from tensorlab.inspection.reasons import why_no_join
from tensorlab_widgets.provenance.plan import (
    Call,
    Plan,
    Recipe,
    Result,
    dims_named,
    one,
    replaced,
    require,
)
from tensorlab_widgets.scene.folding import drawn, fold
from tensorlab_widgets.scene.marks import Index
from tensorlab_widgets.scene.palette import DIMENSION_ROLES
from tensorlab_widgets.scene.shown import ravel, unravel
from tensorlab_widgets.scene.words import counted

MOST_PIECES = 8  # drawn


def cat(call: Call) -> Plan:
    # PyTorch lets an empty vector join tensors of any shape.
    pieces = {key: t for key, t in call.operands.items() if t.shape != (0,)} or call.operands
    keys, first, dim = list(pieces), next(iter(pieces.values())), call.settings.get("dim", 0)
    require(why_no_join([(t.name, t.shape) for t in pieces.values()], dim))
    dtypes, dim = call.rehearse(), 0 if first.shape == (0,) else wrap_dim(dim, first.ndim)
    starts = [0, *itertools.accumulate(tensor.shape[dim] for tensor in pieces.values())]

    def recipe(_: int, index: Index) -> Recipe:
        piece = bisect.bisect_right(starts, index[dim]) - 1
        source = replaced(index, dim, index[dim] - starts[piece])
        return Recipe([one(keys[piece], source)], company=piece)

    result = Result("result", replaced(first.shape, dim, starts[-1]), first.colours)
    notice = f"The sizes of dimension {dim} add up to {starts[-1]}. The other sizes have to agree."
    return Plan({0: result}, recipe, notice, dtypes)


def stack(call: Call) -> Plan:
    keys, first = list(call.operands), call.first[1]
    require(why_no_join([(t.name, t.shape) for t in call.operands.values()], None))
    dtypes, dim = call.rehearse(), wrap_dim(call.settings.get("dim", 0), first.ndim + 1)

    def recipe(_: int, index: Index) -> Recipe:
        return Recipe([one(keys[index[dim]], index[:dim] + index[dim + 1 :])], company=index[dim])

    new_colour = next((colour for colour in DIMENSION_ROLES if colour not in first.colours), "ink")
    shape = (*first.shape[:dim], len(keys), *first.shape[dim:])
    colours = (*first.colours[:dim], new_colour, *first.colours[dim:])
    notice = f"Dimension {dim} is new. Its index says which tensor an element came from."
    return Plan({0: Result("result", shape, colours)}, recipe, notice, dtypes)


def split(call: Call) -> Plan:
    """`split`, `chunk` and `unbind`."""
    key, x = call.first
    if x.ndim == 0:
        raise RuntimeError(f"{call.name} needs a dimension to cut, and {x.name} has none.")
    dim = wrap_dim(call.settings.get("dim", 0), x.ndim)
    count, span = _cuts(call, x.shape[dim])

    def piece(number: int) -> Result:
        if call.name == "unbind":
            view, colours = x.geometry.select(dim, number), x.colours[:dim] + x.colours[dim + 1 :]
        else:
            view, colours = x.geometry.narrow(dim, span(number).start, len(span(number))), x.colours
        return Result(f"pieces[{number}]", view.shape, colours, view)

    def recipe(number: int, index: Index) -> Recipe:
        if call.name == "unbind":
            index = (*index[:dim], 0, *index[dim:])
        return Recipe([one(key, replaced(index, dim, span(number)[index[dim]]))], company=number)

    notice = f"Dimension {dim} is cut into {counted(count, 'piece')}. Nothing is copied."
    if count > MOST_PIECES:
        notice += " Only the first few and the last few are drawn."
    return Plan({n: piece(n) for n in drawn(fold(count, MOST_PIECES))}, recipe, notice)


def flip(call: Call) -> Plan:
    x = call.first[1]
    dtypes, dims = call.rehearse(), wrap_dims(call.settings["dims"], x.ndim)
    notice = f"The order along {dims_named(dims)} is reversed." if dims else "Nothing is reversed."
    return _rearranged(call, lambda index: _mirrored(index, x.shape, dims), notice, dtypes)


def rot90(call: Call) -> Plan:
    x = call.first[1]
    dtypes, turns = call.rehearse(), call.settings.get("k", 1) % 4
    dims = first, second = wrap_dims(call.settings.get("dims", (0, 1)), x.ndim)
    swap = {first: second, second: first} if turns % 2 else {}
    order = [swap.get(dim, dim) for dim in range(x.ndim)]
    mirrors = [(), (second,), dims, (first,)][turns]

    def source(index: Index) -> Index:
        return _mirrored(tuple(index[dim] for dim in order), x.shape, mirrors)

    notice = f"{counted(turns, 'quarter turn')}, from dimension {first} towards dimension {second}."
    return _rearranged(call, source, notice, dtypes, order)


def roll(call: Call) -> Plan:
    x = call.first[1]
    dtypes, shifts = call.rehearse(), integers(call.settings["shifts"])
    named = call.settings.get("dims") if x.numel else None  # With nothing to move, any will do.
    dims = [] if named is None else [wrap_dim(dim, x.ndim) for dim in integers(named)]

    def source(index: Index) -> Index:
        if not dims:
            return unravel((ravel(index, x.shape) - shifts[0]) % x.numel, x.shape)
        for dim, shift in zip(dims, shifts, strict=True):
            index = replaced(index, dim, (index[dim] - shift) % x.shape[dim])
        return index

    route = f"along {dims_named(dims)}" if dims else "in reading order"
    notice = f"Elements move {route}. Those that fall off one end come back at the other."
    return _rearranged(call, source, notice, dtypes)


def _rearranged(
    call: Call,
    source: Callable[[Index], Index],
    notice: str,
    dtypes: Sequence[object],
    order: Sequence[int] = (),
) -> Plan:
    """Every element goes somewhere else, and keeps company with the rest of its row."""
    key, x = call.first
    order = order or range(x.ndim)

    def recipe(_: int, index: Index) -> Recipe:
        origin = source(index)
        return Recipe([one(key, origin)], company=origin[:-1])

    shape, colours = tuple(x.shape[dim] for dim in order), [x.colours[dim] for dim in order]
    return Plan({0: Result("result", shape, colours)}, recipe, notice, dtypes)


def _mirrored(index: Index, shape: Sequence[int], dims: Sequence[int]) -> Index:
    return tuple(shape[dim] - 1 - i if dim in dims else i for dim, i in enumerate(index))


def _cuts(call: Call, size: int) -> tuple[int, Callable[[int], range]]:
    """How many pieces there are, and the indices that each takes."""
    if call.name == "unbind":
        return size, lambda number: range(number, number + 1)
    if call.name == "chunk":
        [chunks] = integers([call.settings["chunks"]])
        if chunks < 1:
            raise RuntimeError(f"chunk needs at least 1 chunk, not {chunks}.")
        length = math.ceil(size / chunks)
        return _even_cuts(size, length) if size else (chunks, lambda _: range(0))
    sizes = call.settings["split_size_or_sections"]
    if not isinstance(sizes, list | tuple):
        return _even_cuts(size, *integers(sizes))
    starts = [0, *itertools.accumulate(integers(sizes))]
    if starts[-1] != size or min(sizes, default=0) < 0:
        raise RuntimeError(f"The sizes {list(sizes)} must be 0 or more, and add up to {size}.")
    return len(sizes), lambda number: range(starts[number], starts[number + 1])


def _even_cuts(size: int, length: int) -> tuple[int, Callable[[int], range]]:
    if length < min(size, 1):
        raise RuntimeError(f"Pieces of size {length} cannot cover a dimension of size {size}.")
    count = math.ceil(size / length) if size else 1
    return count, lambda number: range(size)[number * length : (number + 1) * length]

"""Operations that only move elements: joining, splitting, flipping, turning and rolling."""

import bisect
import itertools
from collections.abc import Sequence

import numpy as np

from tensorlab.core.arguments import integers, wrap_dim, wrap_dims
from tensorlab.core.geometry import Index
from tensorlab.language import phrase, say, say_count
from tensorlab_widgets.pictures.operation.plan import (
    Call,
    Plan,
    Recipe,
    Unknowable,
    dims_named,
    one,
    replaced,
)
from tensorlab_widgets.scene.folding import drawn, fold
from tensorlab_widgets.scene.palette import DIMENSION_ROLES
from tensorlab_widgets.scene.shown import ravel, unravel
from tensorlab_widgets.what_if.computing import Calculator
from tensorlab_widgets.what_if.stepping import origins

MOST_PIECES = 8  # drawn
MOST_CUTS = 10_000


def cat(call: Call) -> Plan:
    # PyTorch lets an empty vector join tensors of any shape.
    pieces = {key: t for key, t in call.operands.items() if t.shape != (0,)} or call.operands
    keys, first, dim = list(pieces), next(iter(pieces.values())), call.settings.get("dim", 0)
    shape = call.result_shape()
    dtypes, dim = call.rehearse(), 0 if first.shape == (0,) else wrap_dim(dim, first.ndim)
    starts = [0, *itertools.accumulate(tensor.shape[dim] for tensor in pieces.values())]

    def recipe(_: int, index: Index) -> Recipe:
        piece = bisect.bisect_right(starts, index[dim]) - 1
        source = replaced(index, dim, index[dim] - starts[piece])
        return Recipe([one(keys[piece], source)], company=piece)

    notice = say(
        "The sizes of dimension {dim} add up to {size}. The other sizes have to agree.",
        dim=dim,
        size=starts[-1],
    )
    return Plan(recipe, notice, dtypes, shape, first.colours)


def stack(call: Call) -> Plan:
    keys, first = list(call.operands), call.first[1]
    shape = call.result_shape()
    dtypes, dim = call.rehearse(), wrap_dim(call.settings.get("dim", 0), first.ndim + 1)

    def recipe(_: int, index: Index) -> Recipe:
        return Recipe([one(keys[index[dim]], index[:dim] + index[dim + 1 :])], company=index[dim])

    new_colour = next((colour for colour in DIMENSION_ROLES if colour not in first.colours), "ink")
    colours = (*first.colours[:dim], new_colour, *first.colours[dim:])
    notice = say(
        "Dimension {dim} is new. Its index says which tensor an element came from.", dim=dim
    )
    return Plan(recipe, notice, dtypes, shape, colours)


def split(call: Call) -> Plan:
    """`split`, `chunk` and `unbind`."""
    key, x = call.first
    dim, is_unbind = wrap_dim(call.settings.get("dim", 0), x.ndim), call.name == "unbind"
    length = call.settings.get("split_size_or_sections", 1)
    asked = x.shape[dim] // max(length, 1) if x.ndim and isinstance(length, int) else 0
    asked = call.settings.get("chunks", asked)
    if isinstance(asked, (int, np.integer)) and asked > MOST_CUTS:  # the call judges the rest
        raise Unknowable(
            say("A picture cuts at most {limit:,} pieces: try a slice.", limit=MOST_CUTS)
        )
    views = [piece._geometry for piece in call.on_stand_ins()]
    count, colours = len(views), x.colours[:dim] + x.colours[dim + is_unbind :]
    starts = [0, *itertools.accumulate(1 if is_unbind else view.shape[dim] for view in views)]

    def recipe(number: int, index: Index) -> Recipe:
        if is_unbind:
            index = (*index[:dim], 0, *index[dim:])
        return Recipe([one(key, replaced(index, dim, starts[number] + index[dim]))], company=number)

    notice = say_count(
        "Dimension {dim} is cut into {count:,} piece. Nothing is copied.",
        "Dimension {dim} is cut into {count:,} pieces. Nothing is copied.",
        count,
        dim=dim,
    )
    if count > MOST_PIECES:
        notice += " " + say("Only the first few and the last few are drawn.")
    numbers = drawn(fold(count, MOST_PIECES))
    pieces = {number: x.viewed(f"pieces[{number}]", views[number], colours) for number in numbers}
    return Plan(recipe, notice, pieces=pieces)


def flip(call: Call) -> Plan:
    x = call.first[1]
    dtypes, dims = call.rehearse(), wrap_dims(call.settings["dims"], x.ndim)
    notice = (
        phrase("The order along {dims} is reversed.") if dims else phrase("Nothing is reversed.")
    )
    return _rearranged(call, say(notice, dims=dims_named(dims)), dtypes)


def rot90(call: Call) -> Plan:
    x = call.first[1]
    dtypes, turns = call.rehearse(), call.settings.get("k", 1) % 4
    first, second = wrap_dims(call.settings.get("dims", (0, 1)), x.ndim)
    swap = {first: second, second: first} if turns % 2 else {}
    order = [swap.get(dim, dim) for dim in range(x.ndim)]
    notice = say_count(
        "{count} quarter turn, from dimension {first} towards dimension {second}.",
        "{count} quarter turns, from dimension {first} towards dimension {second}.",
        turns,
        first=first,
        second=second,
    )
    return _rearranged(call, notice, dtypes, order)


def roll(call: Call) -> Plan:
    x = call.first[1]
    dtypes = call.rehearse()
    named = call.settings.get("dims") if x.numel else None  # With nothing to move, any will do.
    dims = [] if named is None else [wrap_dim(dim, x.ndim) for dim in integers(named)]
    route = (
        phrase("Elements move along {dims}.") if dims else phrase("Elements move in reading order.")
    )
    notice = say(route, dims=dims_named(dims))
    notice += " " + say("Those that fall off one end come back at the other.")
    return _rearranged(call, notice, dtypes, flat=not dims)


def _rearranged(
    call: Call, notice: str, dtypes: Sequence[object], order: Sequence[int] = (), flat: bool = False
) -> Plan:
    """Every element goes somewhere else, and keeps company with the rest of its row."""
    key, x = call.first
    order = order or range(x.ndim)
    moved = origins(
        lambda ruler: call.run([ruler], Calculator([]))[0], (x.numel,) if flat else x.shape, x.numel
    )

    def recipe(_: int, index: Index) -> Recipe:
        origin = unravel(moved((ravel(index, x.shape),))[0], x.shape) if flat else moved(index)
        return Recipe([one(key, origin)], company=origin[:-1])

    shape, colours = tuple(x.shape[dim] for dim in order), [x.colours[dim] for dim in order]
    return Plan(recipe, notice, dtypes, shape, colours)

"""Shapes that do not fit: whose sizes they are, and the change that keeps their meaning."""

from __future__ import annotations

import ast
from itertools import combinations

from tensorlab.core import reasons
from tensorlab.inspection.advice import origins
from tensorlab.inspection.advice.errors.failure import Failure
from tensorlab.inspection.advice.findings import Finding, Note, exhibit
from tensorlab.inspection.advice.remedies import (
    applied,
    permutation,
    spreading,
    with_keywords,
    with_suffixes,
)
from tensorlab.inspection.advice.silent.mixed_dimensions import misplaced
from tensorlab.inspection.dimensions.families import Family
from tensorlab.inspection.dimensions.identity import Birth, Role, is_batch, named, size_of
from tensorlab.inspection.observing.events import Event, Operand
from tensorlab.language import say

Pair = tuple[Operand, Operand]

_TAKE_AN_INDEX = ("gather", "scatter", "scatter_add", "take_along_dim", "take_along_axis")


def by_reason(failure: Failure) -> Finding | None:
    event, reason = failure.event, failure.reason
    if event is None or not event.operands:
        return None
    if isinstance(reason, reasons.UnevenHops):
        return _no_view(failure, event, reason)
    if isinstance(reason, reasons.ShapeClash | reasons.OddRank):
        first = next((o for o in event.operands if o.shape == reason.shapes[0]), None)
        others = (o for o in event.operands if o.shape == reason.shapes[1] and o is not first)
        if first and (second := next(others, None)):
            if isinstance(reason, reasons.ShapeClash):
                return _clash(failure, event, reason, (first, second))
            notes = [origins.of_shape(first), origins.of_shape(second)]
            remedies = _lined_up(event, (first, second))
            return failure.finding("rank", str(reason), notes, remedies=remedies)
    given, *others_given = event.operands
    if isinstance(reason, reasons.WrongCount):
        unasked = [at for at, size in enumerate(given.shape) if size not in reason.wanted]
        notes = [*(origins.of_size(given, at) for at in unasked), origins.of_shape(given)]
        return failure.finding("wrong count", str(reason), notes)
    if isinstance(reason, reasons.OutOfBounds) and reason.dim < len(given.shape):
        notes = [origins.of_size(given, reason.dim), *map(origins.of_values, others_given)]
        return failure.finding("out of bounds", str(reason), notes)
    return None


def index_of_another_rank(failure: Failure) -> Finding | None:
    event = failure.event
    if not (event and event.name in _TAKE_AN_INDEX and len(event.operands) > 1):
        return None
    whole, index = event.operands[:2]
    if (rank := len(whole.shape)) == len(index.shape):
        return None
    cause = say(
        "The index needs as many dimensions as the tensor that it picks from, but {index} has "
        "{has} and {whole} has {needs}.",
        index=index.source,
        has=len(index.shape),
        whole=whole.source,
        needs=rank,
    )
    along = event.option(2 if "along" in event.name else 1, "dim", "axis") % rank
    places = tuple(at for at in range(rank) if at != along)
    fits = index.shape == tuple(whole.shape[at] for at in places)
    remedies = with_suffixes(event, (index, spreading(places, rank))) if fits else []
    notes = [origins.of_shape(index), origins.of_shape(whole)]
    return failure.finding("rank", cause, notes, remedies=remedies)


def _no_view(failure: Failure, event: Event, reason: reasons.UnevenHops) -> Finding:
    """`reshape` makes the error go away, and must not hide a mistake that it was a sign of."""
    given, call, remedies = event.operands[0], event.site.node, []
    cause, mended = misplaced(event, reason.shape) or ("", [])
    method = event.name.replace("view", "reshape")
    may_copy = method != event.name and applied(given, f".reshape({reason.shape})", reason.shape)
    if may_copy and isinstance(call, ast.Call) and not cause:
        sizes = ", ".join(map(ast.unparse, [*call.args, *(k.value for k in call.keywords)]))
        remedies = [f"{ast.unparse(call.func).rpartition('.')[0]}.{method}({sizes})"]
    views = given.trail.history(lambda trail: trail.is_view)
    moved = next((trail for trail in views if trail.family is Family.PERMUTE), given.trail)
    note = Note(moved.site, say("{name} gets its strides here.", name=given.source))
    return failure.finding("no view", f"{reason} {cause}", [note], remedies=remedies + mended)


def _clash(failure: Failure, event: Event, reason: reasons.ShapeClash, pair: Pair) -> Finding:
    sides = list(zip(pair, reason.dims, strict=True))
    shaped, exhibits = list(map(origins.of_shape, pair)), [exhibit(*side) for side in sides]
    other_join = _other_join(event, reason, pair)
    for (kept, kept_at), (changed, changed_at) in (sides, sides[::-1]):
        old, young = kept.axes[kept_at], changed.axes[changed_at]
        line = young[0].ancestors()
        if len(old) == 1 == len(young) and old[0] in line[1:] and young[0].birth is Birth.RESIZED:
            changes = line[: line.index(old[0])]
            cause = say(
                "{changed} and {kept} must agree in a size that they once shared, but in "
                "{changed} it has gone {sizes}.",
                changed=changed.source,
                kept=kept.source,
                sizes=" → ".join([named(old), *(str(dim.size) for dim in changes[::-1])]),
            )
            notes = origins.of_layer(young)
            for dim in changes[1:3]:
                notes += [*origins.of_layer((dim,)), origins.of_dim(dim)]
            at, notes = young[0].site, notes + shaped
            return failure.finding(
                "clash", cause, notes, at=at, exhibits=exhibits, remedies=other_join
            )
    remedies = _lined_up(event, pair) + _transposed(event, reason, pair) + other_join
    sizes = [(origins.of_layer(o.axes[at]) or [origins.of_size(o, at)])[0] for o, at in sides]
    # A shape that was rearranged on the way is a likelier cause than where the data began.
    rearranged = [origins.of_shape(operand) for operand in pair if operand.trail.shaped.inputs]
    notes = [*(rearranged[::-1] if remedies else []), *sizes[::-1], *shaped]
    if not remedies and rearranged:
        is_elsewhere = rearranged[-1].site.line != failure.site.line
        notes.insert(1, rearranged[-1] if is_elsewhere else rearranged[0])
    return failure.finding("clash", str(reason), notes, exhibits=exhibits, remedies=remedies[:2])


def _lined_up(event: Event, pair: Pair) -> list[str]:
    """Add sizes of 1 to the shorter shape, if just one way puts each dimension under its like."""
    short, long = sorted(pair, key=lambda operand: len(operand.shape))
    rank = len(long.shape)
    if event.family is Family.PRODUCT or len(short.shape) == rank or short is event.target:
        return []
    ways = [
        places
        for places in combinations(range(rank), len(short.shape))
        if all(size in (1, long.shape[at]) for size, at in zip(short.shape, places, strict=True))
    ]
    same = [way for way in ways if tuple(long.axes[at] for at in way) == short.axes]
    ways = same or ways
    if event.name == "masked_fill":  # a mask hides keys, and those are the last dimension
        ways = [way for way in ways if way[-1] == rank - 1] or ways
    return with_suffixes(event, (short, spreading(ways[0], rank))) if len(ways) == 1 else []


def _transposed(event: Event, reason: reasons.ShapeClash, pair: Pair) -> list[str]:
    """Swap an operand's last two dimensions, where that makes like meet like."""
    found = []
    for operand, other in (pair[::-1], pair):
        rank = len(operand.shape)
        if rank < 2 or operand is event.target:
            continue
        is_product = isinstance(reason, reasons.InnerSizes)
        if is_product and is_batch(operand.axes[-2 if operand is pair[0] else -1]):
            continue  # it would run, by summing over the samples
        if is_product or (*operand.shape[:-2], *operand.shape[:-3:-1]) == other.shape:
            found += with_suffixes(event, (operand, ".T" if rank == 2 else ".mT"))
        elif sorted(operand.shape) == sorted(other.shape) and len(set(other.shape)) == rank:
            order = tuple(map(operand.shape.index, other.shape))
            found += with_suffixes(event, (operand, permutation(operand, order)))
    return found


def _other_join(event: Event, reason: reasons.ShapeClash, pair: Pair) -> list[str]:
    """Join along the dimension that differs, if the pieces share the one that was named."""
    along = reason.along if isinstance(reason, reasons.OddDimension) else None
    if along is None or "stack" in event.name:
        return []
    one, other = (operand.axes[along] for operand in pair)
    is_one_batch = (is_batch(one) or is_batch(other)) and size_of(one) == size_of(other)
    is_of_space = any(operand.axes[reason.dims[0]][0].role is Role.SPACE for operand in pair)
    if is_of_space or not (one == other or is_one_batch):
        return []
    keyword = "axis" if pair[0].trail.library == "numpy" else "dim"
    return with_keywords(event, **{keyword: reason.dims[0]})

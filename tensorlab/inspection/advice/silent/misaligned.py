"""A broadcast that fits only because two sizes happen to be equal."""

from __future__ import annotations

import ast

from tensorlab.inspection.advice import origins
from tensorlab.inspection.advice.findings import SilentRule, exhibit
from tensorlab.inspection.advice.remedies import spreading, with_suffixes
from tensorlab.inspection.dimensions.families import Family
from tensorlab.inspection.dimensions.identity import is_batch, size_of
from tensorlab.inspection.observing.events import Event, Operand
from tensorlab.language import say


class Misaligned(SilentRule):
    kind = "misaligned"

    def after(self, event: Event) -> None:
        if event.family is not Family.PAIRWISE or len(event.operands) < 2:
            return
        short, long = sorted(event.operands[:2], key=lambda operand: len(operand.shape))
        rank, gap = len(long.shape), len(long.shape) - len(short.shape)
        if not (gap and short.shape and short.shape == long.shape[gap:] and max(short.shape) > 1):
            return
        places = _reduced_from(event, short, long) or _by_identity(short, long)
        if not places or places == tuple(range(gap, rank)) or _is_used_both_ways(event, short):
            return
        cause = say(
            "{short} has one value for each index of dimension {meant} of {long}. But shapes line "
            "up from the right, so it meets dimension {met}, which only happens to have the same "
            "size.",
            short=short.source,
            long=long.source,
            meant=places[0],
            met=gap,
        )
        exhibits = [exhibit(long, gap), exhibit(short, 0)]
        remedies = with_suffixes(event, (short, spreading(places, rank)))
        shaped = origins.of_shape(short)
        self.report(event.site, cause, shaped, exhibits=exhibits, remedies=remedies)


def _reduced_from(event: Event, short: Operand, long: Operand) -> tuple[int, ...]:
    """Where its dimensions were, if it is a sum or the like of a tensor with these dimensions."""
    if event.name in ("sub", "div", "eq"):
        for trail in short.trail.history(lambda t: t.keeps_shape):
            is_a_total = trail.family is Family.REDUCE and trail.inputs[0].axes == long.axes
            if is_a_total and trail.shape == short.shape:
                return tuple(at for at in range(len(long.shape)) if at not in trail.along)
    return ()


def _by_identity(short: Operand, long: Operand) -> tuple[int, ...]:
    """Where its dimensions are in the other, if one is the batch or has been given a name."""
    if not all(long.axes.count(axis) == 1 for axis in short.axes):
        return ()
    met = long.axes[len(long.shape) - len(short.shape)]
    first = short.axes[0]
    differ = is_batch(first) and not is_batch(met) and size_of(first) > 1
    are_named_apart = first[0].name and met[0].name and first[0].name != met[0].name
    places = tuple(map(long.axes.index, short.axes))
    return places if (differ or are_named_apart) and list(places) == sorted(places) else ()


def _is_used_both_ways(event: Event, short: Operand) -> bool:
    """As in `a / d[:, None] / d`, which scales the rows and the columns."""
    parts = (node for node in ast.walk(event.site.statement) if isinstance(node, ast.expr))
    return list(map(ast.unparse, parts)).count(short.source) > 1

"""(N,) against (N, 1): elements that belong together one to one are paired each with each."""

from __future__ import annotations

import math
from itertools import permutations

from tensorlab.inspection.advice import origins
from tensorlab.inspection.advice.findings import SilentRule, exhibit
from tensorlab.inspection.advice.remedies import with_suffixes
from tensorlab.inspection.code.source import called_name
from tensorlab.inspection.dimensions.families import Family
from tensorlab.inspection.dimensions.identity import Birth, Trail
from tensorlab.inspection.observing.events import Event, Operand
from tensorlab.language import say

_LARGEST_TOY = 5


class AllPairs(SilentRule):
    """A table of all pairs may be wanted. It is not, if it is only ever added up."""

    kind = "all pairs"

    def after(self, event: Event) -> None:
        if not (event.trails and event.operands):
            return
        is_loss = event.family is Family.LOSS
        if is_loss or (event.family is Family.REDUCE and not event.trails[0].shape):
            self.confirm(event, self._is_only_pairs)
        pairs_elements = is_loss and event.name.endswith("_loss") and event.name != "nll_loss"
        if pairs_elements or event.family is Family.PAIRWISE:
            for short, column in permutations(event.operands, 2):
                if _would_pair(short.shape, column.shape):
                    self._judge(event, short, column, is_loss)

    def _is_only_pairs(self, trail: Trail) -> bool:
        """A table that meets a true table, as in a sum of squared distances, is meant to be one."""
        tables = [earlier for earlier in trail.inputs if earlier.shape == trail.shape]
        return trail.keeps_shape and all(
            any(t in self.doubts for t in table.history(lambda t: t.keeps_shape))
            for table in tables
        )

    def _judge(self, event: Event, short: Operand, column: Operand, is_loss: bool) -> None:
        at = column.shape.index(1)
        one = column.axes[at][0]
        is_plain = one.site.statement is event.site.statement or _are_twins(short, column)
        if one.birth is Birth.ADDED and is_plain and not is_loss:
            return  # the column was made on purpose
        cause = say(
            "{short} has shape {first} and {column} has {second}, so they broadcast to {paired}: "
            "each element is paired with every other, and not with its own.",
            short=short.source,
            first=short.shape,
            column=column.source,
            second=column.shape,
            paired=tuple(map(max, column.shape, (1, *short.shape))),
        )
        notes = origins.of_shape(column), origins.of_shape(short)
        exhibits = [exhibit(column, at), exhibit(short)]
        remedies = with_suffixes(event, (column, f".squeeze({at})"))
        finding = self.finding(event.site, cause, *notes, exhibits=exhibits, remedies=remedies)
        is_natural = one.birth not in (Birth.ADDED, Birth.KEPT)
        is_real = one.birth is Birth.LAYER or math.prod(short.shape) > _LARGEST_TOY
        finding.is_a_question = not (is_loss or (is_natural and is_real))
        if finding.is_a_question:
            self.doubts[event.trails[0]] = finding
        is_a_slip = called_name(one.site.node) in ("view", "reshape") or one.birth is Birth.KEPT
        if is_loss or is_natural or (is_a_slip and event.name not in ("add", "mul")):
            self.recorder.report(finding)


def _would_pair(short: tuple[int, ...], column: tuple[int, ...]) -> bool:
    """The shapes are one but for a size of 1, which puts the rest out of step."""
    places = (at for at in range(1, len(column)) if math.prod(short[:at]) > 1)
    return any(column == (*short[:at], 1, *short[at:]) for at in places)


def _are_twins(one: Operand, other: Operand) -> bool:
    """`x[:, None] - x` asks for all pairs, even if the column was given a name first."""
    behind = other.trail.history(lambda trail: trail.is_view or trail.keeps_shape)
    return one.trail.stored is other.trail.stored or one.trail in behind

"""backward() adds to `.grad`. If nothing clears it, each update uses all the gradients so far."""

from __future__ import annotations

import ast
from dataclasses import dataclass
from typing import Any

from tensorlab.inspection.advice.findings import Note, SilentRule, notes_at
from tensorlab.inspection.code.source import Site
from tensorlab.inspection.memory.libraries import footprint
from tensorlab.inspection.memory.weak_table import WeakTable
from tensorlab.inspection.memory.writes import checksum
from tensorlab.inspection.observing import graphs
from tensorlab.inspection.observing.events import Event
from tensorlab.language import say

_PASSES_FOLLOWED = 20
_LEAVES_FOLLOWED = 3


@dataclass
class _Seen:
    """Checksums of a weight and its gradient, just after a backward pass."""

    weight: int | None
    gradient: int | None
    is_stale: bool  # some of that gradient has been used for an update already


class StaleGradients(SilentRule):
    """To add up several passes is fine. The mistake is to use one gradient for two updates."""

    kind = "stale gradients"

    def start(self) -> None:
        self._seen = WeakTable()
        self._followed: list[tuple[Any, bool]] = []

    def before(self, event: Event) -> None:
        if event.is_an_optimisers_step and self.recorder.backwards:
            self._cleared_too_early(event)
        if event.name != "backward":
            return
        if event.probe.passes > _PASSES_FOLLOWED:
            self._seen.clear()
            return
        self.watch(event)
        leaves = [leaf for leaf, _ in self._seen.items()]
        if event.probe.passes <= 2:
            leaves += graphs.leaves(event.graph)[:_LEAVES_FOLLOWED]
        for leaf in {id(leaf): leaf for leaf in leaves}.values():
            seen, grad, is_stale = self._seen.get(leaf), leaf.grad, False
            if seen and grad is not None and seen.gradient == checksum(grad) and grad.any():
                is_updated = seen.weight != checksum(leaf)
                if is_updated and seen.is_stale:
                    self._report(event, leaf)
                is_stale = is_updated or seen.is_stale
            self._followed.append((leaf, is_stale))

    def after(self, event: Event) -> None:
        for leaf, is_stale in self._followed if event.name == "backward" else ():
            if leaf.grad is not None:
                self._seen.set(leaf, _Seen(checksum(leaf), checksum(leaf.grad), is_stale))
        self._followed.clear()

    def _report(self, event: Event, weight: Any) -> None:
        cause = say(
            "backward() adds to .grad, and nothing clears it between updates, so each update uses "
            "the sum of all the gradients so far. Clear it at each step, as zero_grad() does."
        )
        buffer, writes = footprint(weight).buffer, self.recorder.writes.items()
        updates = [site for site, written in writes if written is None or written.meets(buffer)]
        notes = notes_at(say("The weights are updated here."), *updates[-1:])
        self.report(event.site, cause, *notes, *_clearing(event.site))

    def _cleared_too_early(self, event: Event) -> None:
        had_one = any(map(self._seen.get, event.optimised))
        has_none = all(weight.grad is None for weight in event.optimised)
        if had_one and has_none and event.probe.passes == 1 and not event.args:
            cause = say(
                "The gradients are cleared between backward() and this step, so it changes nothing."
            )
            self.report(event.site, cause, *_clearing(event.site), kind="no gradients")


def _clearing(site: Site) -> list[Note]:
    attributes = (node for node in site.source.nodes if isinstance(node, ast.Attribute))
    mentions = [node for node in attributes if node.attr in ("zero_grad", "zero_")]
    mentions.sort(key=lambda node: abs(node.lineno - site.line))
    return notes_at(say("This is meant to clear them."), *map(site.at, mentions[:2]))

"""A graph that lives on from one step of training to the next, and grows."""

from __future__ import annotations

import ast

from tensorlab.inspection.advice.findings import Finding, Note, SilentRule, notes_at
from tensorlab.inspection.advice.remedies import with_suffixes
from tensorlab.inspection.code.source import Site, has_name, names_in
from tensorlab.inspection.dimensions.identity import Trail
from tensorlab.inspection.observing import graphs
from tensorlab.inspection.observing.events import Event
from tensorlab.language import say

_ENOUGH_PASSES = 3


class KeptGraph(SilentRule):
    kind = "kept graph"

    def start(self) -> None:
        self._losses: set[Site] = set()  # where tensors were made that backward() started from
        self._gone_through: set[Site] = set()
        self._keepers: dict[Site, tuple[set[Site], Finding]] = {}
        self._sizes: dict[Site, list[int]] = {}

    def after(self, event: Event) -> None:
        if event.name == "backward" and event.operands:
            self._backward(event)
        is_repeated = event.probe.passes >= _ENOUGH_PASSES
        if event.name in ("add", "append") and is_repeated and event.site not in self._keepers:
            self._note_keeper(event)

    def finish(self) -> None:
        """A sum of losses is fine if backward() is to go through it."""
        for site, (terms, finding) in self._keepers.items():
            if terms & self._losses and site not in self._gone_through:
                self.recorder.report(finding)

    def _note_keeper(self, event: Event) -> None:
        tracked = [o for o in event.operands if getattr(o.value, "grad_fn", None) and not o.shape]
        node, assigned_to = event.site.node, event.site.assigned_to
        total = ast.unparse(node.target) if isinstance(node, ast.AugAssign) else assigned_to
        is_a_total = any(operand.source == total for operand in tracked) and len(tracked) == 2
        if not (is_a_total or (isinstance(event.owner, list) and tracked)):
            return
        term = next(operand for operand in tracked[::-1] if operand.source != total)
        cause = say(
            "{name} still has its graph, so this keeps the graph of every step alive, and memory "
            "grows. Keep only the number.",
            name=term.source,
        )
        remedies = with_suffixes(event, (term, ".item()")) if is_a_total else []
        terms = {trail.site for trail in term.trail.history(_is_scaled)}
        self._keepers[event.site] = terms, self.finding(event.site, cause, remedies=remedies)

    def _backward(self, event: Event) -> None:
        self._losses |= {trail.site for trail in event.operands[0].trail.history(_is_scaled)}
        self._gone_through |= {visit.stamp.site for visit in event.graph if visit.stamp}
        sizes = self._sizes.setdefault(event.site, [])
        sizes[:] = [*sizes[-_ENOUGH_PASSES + 1 :], len(event.graph)]
        is_growing = len(sizes) == _ENOUGH_PASSES and sizes == sorted(set(sizes))
        if is_growing and (notes := carried_over(event.graph, self.recorder.backwards - 1)):
            cause = say(
                "The graph grows at every step, and backward() goes through all of it. Detach "
                "what is carried over."
            )
            (site, text), *others = [*notes, Note(event.site, say("backward() runs here."))]
            self.report(site, f"{text} {cause}", *others, noticed_at=event.site)


def carried_over(graph: list[graphs.Visit], backwards: int) -> list[Note]:
    """Where this step's graph joins that of an earlier step."""
    for _, old, user in graph:
        if old and user and old.backwards < backwards <= user.backwards:
            site = user.site
            names = names_in(site.loop) if site.loop else []
            stores = [n for n in names if isinstance(n.ctx, ast.Store) and n.lineno > site.line]
            carriers = [site.at(store) for store in stores if has_name(site.node, store.id)]
            uses = say("This uses a tensor from an earlier step, whose graph comes with it.")
            notes = [Note(site, uses), Note(old.site, say("That tensor is made here."))]
            return notes + notes_at(say("It is carried over here."), *carriers[:1])
    return []


def _is_scaled(trail: Trail) -> bool:
    """As in `loss * len(batch)`."""
    return trail.name in ("mul", "div") and len(trail.inputs) == 1

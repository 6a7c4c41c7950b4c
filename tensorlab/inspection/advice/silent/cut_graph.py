"""A graph that is cut, so that some weights are never given a gradient."""

from __future__ import annotations

import ast
import weakref
from dataclasses import dataclass
from typing import Any

from tensorlab.inspection.advice.findings import Note, SilentRule, notes_at
from tensorlab.inspection.code.source import Site, has_name, parts_of
from tensorlab.inspection.dimensions.families import Family
from tensorlab.inspection.memory.numbers import library_of
from tensorlab.inspection.memory.weak_table import WeakTable
from tensorlab.inspection.observing import graphs
from tensorlab.inspection.observing.events import Event, Operand
from tensorlab.language import say

_GIVE_NUMBERS = ("item", "float", "tolist")
_START_AFRESH = ("tensor", "Tensor", "FloatTensor", "as_tensor", "requires_grad")
_MOST_LEAVES = 64


@dataclass
class Cut:
    note: Note
    leaves: list[weakref.ref[Any]]  # behind it, and so far without a gradient
    is_deliberate: bool  # made under `no_grad`
    restart: Site | None = None  # where its numbers were made into a new leaf
    is_passed: bool = False  # a backward pass has been run since
    is_optimised: bool = False  # an optimiser has tried in vain to update one of the leaves


class CutGraph(SilentRule):
    """`detach` and `item` are everywhere. A cut is a mistake only if weights go untrained."""

    kind = "cut graph"

    def start(self) -> None:
        self.cuts: dict[Site, Cut] = {}
        self._reached, self._has_stepped = WeakTable(), False
        self._constant_terms: dict[Site, Cut] = {}

    def after(self, event: Event) -> None:
        if event.name == "backward":
            self._backward(event)
        elif event.is_an_optimisers_step:
            self._step(event)
        elif event.operands or event.name in _START_AFRESH:
            self._note_cut(event)
            self._note_use(event)

    def finish(self) -> None:
        for cut in self.cuts.values():
            # A new graph is for an input's gradient if that is read, or other weights are trained.
            is_restarted = cut.restart and not (self._has_stepped or _grad_is_read(cut.restart))
            # Any other error may have come before the backward pass meant for those weights.
            is_meant_to_learn = cut.is_optimised or is_restarted or self.recorder.failed_on_none
            if cut.leaves and cut.is_passed and is_meant_to_learn and not cut.is_deliberate:
                cause = say("No gradient ever reaches the weights behind it, so they do not learn.")
                notes = notes_at(say("A new graph starts here."), cut.restart)
                self.report(cut.note.site, f"{cut.note.text} {cause}", *notes)

    def _step(self, event: Event) -> None:
        self._has_stepped = True
        weights = set(map(id, event.optimised))
        for cut in self.cuts.values():
            cut.is_optimised |= any(id(leaf()) in weights for leaf in cut.leaves)

    def _note_cut(self, event: Event) -> None:
        tracked = [o for o in event.operands if graphs.requires_grad(o.value)]
        outputs = event.outputs
        weights = event.layer.parameters() if outputs and event.layer is not None else ()
        if event.site in self.cuts or not (tracked or any(map(graphs.requires_grad, weights))):
            return
        is_new = event.name.endswith("_like") or event.name.startswith("new")
        if event.target or is_new or event.family is Family.MAKE:
            return
        is_joined = any(getattr(t, "grad_fn", None) or event.operand(t) for t in outputs)
        is_cut = not is_joined if outputs else event.name in _GIVE_NUMBERS
        is_a_mask = bool(event.trails) and event.trails[0].dtype == "bool"
        if not is_cut or (is_a_mask and not event.site.function):
            return
        if is_on := library_of(tracked[0].value if tracked else outputs[0]).is_grad_enabled():
            text = say("{code} cuts the graph.", code=event.site.text)
        else:
            text = say("This runs under no_grad, so it leaves no graph.")
        behind = [w for o in tracked[:8] for w in graphs.leaves(graphs.walk(o.value)) or [o.value]]
        leaves = [weakref.ref(w) for w in behind[-_MOST_LEAVES:] if not self._reached.get(w)]
        is_of_weights = all(o.is_parameter for o in tracked) and event.name not in _START_AFRESH
        is_deliberate = not is_on or is_a_mask or is_of_weights
        self.cuts[event.site] = Cut(Note(event.site, text), leaves, is_deliberate)

    def _note_use(self, event: Event) -> None:
        """Are a cut's numbers made into a new leaf, or added to a loss?"""
        if not (self.cuts and any(map(graphs.requires_grad, event.outputs))):
            return
        site = event.site
        if event.name in _START_AFRESH:
            names = [n.id for n in site.source.ingredients(site.node) if isinstance(n, ast.Name)]
            collected = [cut for at, cut in self.cuts.items() if _collects(at, names, site)]
            for cut in self._behind(site, event.operands) + collected:
                cut.restart = site
        elif event.name == "add" and not (event.trails[0].shape or isinstance(site.node, ast.Call)):
            tracked = [o.node for o in event.operands if graphs.requires_grad(o.value)]
            constants = [o for o in event.operands if not graphs.requires_grad(o.value)]
            side = next((side for side in parts_of(site.node) if side not in tracked), None)
            for cut in self._behind(site.at(side), constants) if side else ():
                if not cut.is_deliberate:
                    self._constant_terms[site] = cut

    def _behind(self, site: Site, operands: list[Operand]) -> list[Cut]:
        """The cuts that went into an expression, as its code or these operands' trails show."""
        nodes = site.source.ingredients(site.node)
        sites = {trail.site for operand in operands for trail in operand.trail.history()}
        return [cut for at, cut in self.cuts.items() if at.node in nodes or at in sites]

    def _backward(self, event: Event) -> None:
        for leaf in graphs.leaves(event.graph):
            self._reached.set(leaf, True)
        for cut in self.cuts.values():
            cut.is_passed = True
            cut.leaves = [leaf for leaf in cut.leaves if not self._reached.get(leaf())]
        if not self._constant_terms:
            return
        cause = say("What is left is a constant in the loss, and has no effect on training.")
        for trail in event.operands[0].trail.history(lambda t: t.name == "add"):
            if term := self._constant_terms.get(trail.site):
                added = Note(trail.site, say("It is added to the loss here."))
                self.report(term.note.site, f"{term.note.text} {cause}", added)


def _collects(cut: Site, names: list[str], user: Site) -> bool:
    """Does a loop gather what is cut under one of these names, as `terms.append(x.item())` does?"""
    is_gathered = isinstance(cut.statement, ast.Expr | ast.AugAssign) and cut.loop is not None
    return is_gathered and cut.function == user.function and has_name(cut.statement, *names)


def _grad_is_read(made: Site) -> bool:
    wanted = f"{made.assigned_to}.grad"
    return any(isinstance(n, ast.Attribute) and ast.unparse(n) == wanted for n in made.source.nodes)

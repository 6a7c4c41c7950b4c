"""The first NaN or infinity, in the values or in the gradients, unless the code deals with it."""

from __future__ import annotations

import ast
import math
from dataclasses import dataclass

import numpy as np

from tensorlab.core.dtypes import Array
from tensorlab.inspection.advice import origins
from tensorlab.inspection.advice.findings import (
    Finding,
    Note,
    SilentRule,
    exhibit,
    notes_at,
)
from tensorlab.inspection.code.source import names_in
from tensorlab.inspection.dimensions.families import Family
from tensorlab.inspection.memory.numbers import Health, has_values, health, numbers
from tensorlab.inspection.memory.weak_table import WeakTable
from tensorlab.inspection.observing import graphs
from tensorlab.inspection.observing.events import Event
from tensorlab.language import phrase, say

_CAUSES = {
    "log": phrase("The log of 0 is -inf, and that of a negative number is NaN."),
    "sqrt": phrase("A negative number has no square root."),
    "div": phrase("Division by 0 gives inf, and 0 / 0 gives NaN."),
    "exp": phrase("exp overflows for large numbers. Subtract the largest first."),
    "softmax": phrase("A whole row is -inf, so there is nothing left to share out."),
    "mul": phrase("0 times inf is NaN."),
    "std": phrase("The spread of a single value is 0 / 0."),
    "mean": phrase("The mean of no values is 0 / 0."),
}
_RISKY = (
    *_CAUSES,
    "log2",
    "log10",
    "log1p",
    "rsqrt",
    "pow",
    "acos",
    "asin",
    "var",
    "reciprocal",
    "log_softmax",
    "backward",
)
_STEEP_AT_ZERO = ("sqrt", "pow", "std")
_COMPUTE_WITH_IT = (Family.PAIRWISE, Family.PRODUCT, Family.REDUCE, Family.LOSS)
_PATIENCE = 2000  # events to follow in full while a value that is not finite is about


@dataclass(eq=False)
class _Origin:
    finding: Finding
    is_given: bool  # written out, as the -inf of a mask is, or read in with the data
    is_dealt_with: bool = False
    is_used: bool = False

    @property
    def is_open(self) -> bool:
        return not (self.is_given or self.is_dealt_with)


class NotFinite(SilentRule):
    kind = "nan"

    def start(self) -> None:
        self._origins = WeakTable()  # of each tensor that is not finite
        self._open: dict[object, _Origin] = {}
        self._steep: list[Note] = []  # since the last backward pass
        self._worst_before, self._patience, self._is_done = Health.FINITE, _PATIENCE, False

    def before(self, event: Event) -> None:
        if event.may_write and event.target and not self._is_done:
            self._worst_before = _worst_input(event)

    def after(self, event: Event) -> None:
        if self._is_done:
            return
        name = event.name
        if (name in _RISKY and name != "mul") or event.family is Family.LOSS:
            self.watch(event)
        if name == "backward":
            self._backward(event)
            return
        outputs = [event.target.value] if event.may_write and event.target else event.outputs
        worst = max(map(health, outputs), default=Health.FINITE)
        if name in _STEEP_AT_ZERO and not worst and outputs and graphs.requires_grad(outputs[0]):
            self._note_slope(event)
        if not (worst or self._open):
            return
        if worst:
            self.watch(event)
        earlier = [origin for o in event.operands if (origin := self._origins.get(o.value))]
        origin = self._passed_on(event, worst, earlier, outputs[0]) if worst else None
        for tensor in outputs:
            self._origins.set(tensor, origin)
        if not worst and outputs and _cleans(event):
            for known in earlier:  # but what overflows float16 is an ordinary number, now lost
                known.is_dealt_with = event.operands[0].dtype != "float16" or known.is_given
        self._patience -= 1
        is_open = any(origin.is_open for origin in self._open.values())
        self.recorder.alert[:] = [self] if is_open and self._patience > 0 else []

    def finish(self) -> None:
        for origin in self._open.values():
            if origin.is_open and not self._is_done:
                site = origin.finding.noticed_at
                is_nan = origin.finding.kind == "nan"
                is_only_tried = not site.function and isinstance(site.statement, ast.Expr)
                is_of_data = any(map(site.source.definition, names_in(site.node)))
                matters = site.function or (is_nan and site.assigned_to and is_of_data)
                matters = matters or (origin.is_used and (is_nan or not is_only_tried))
                origin.finding.is_a_question = not matters
                self._report(origin.finding)

    def _report(self, finding: Finding) -> None:
        self.recorder.report(finding)
        self._is_done = not finding.is_a_question
        self.recorder.alert.clear()

    def _passed_on(
        self, event: Event, worst: Health, earlier: list[_Origin], output: object
    ) -> _Origin | None:
        before = self._worst_before if event.may_write and event.target else _worst_input(event)
        made = [origin for origin in earlier if not origin.is_given]
        is_a_use = event.family in _COMPUTE_WITH_IT or event.name == "setitem"
        for origin in made:
            origin.is_used |= is_a_use or event.layer is not None
        if made and (worst <= before or not made[0].is_dealt_with):
            if worst > before:
                first, *notes = made[0].finding.notes
                turns = Note(event.site, say("Here it turns into NaN."))
                made[0].finding.notes = [first, turns, *notes[:2]]
            return made[0]
        is_new = not event.operands or "empty" in event.name or event.family is Family.MAKE
        is_given = worst <= before or is_new
        if is_given and event.family is not Family.LOSS:
            if earlier:
                return earlier[0]
            if worst is Health.INFINITE and not any(map(math.isinf, _floats_given(event))):
                return None
        if (key := (event.site, worst)) not in self._open:
            finding = self._finding(event, worst, earlier, numbers(output), is_given)
            self._open[key] = _Origin(finding, is_given)
        self._open[key].is_dealt_with = False
        return self._open[key]

    def _finding(
        self, event: Event, worst: Health, earlier: list[_Origin], values: Array, is_given: bool
    ) -> Finding:
        facts = {"count": int((~np.isfinite(values)).sum()), "total": values.size}
        if worst is Health.NAN:
            cause = say(
                "The first NaN is made here: {count:,} of {total:,} values are not finite.", **facts
            )
        else:
            cause = say(
                "The first infinity is made here: {count:,} of {total:,} values are not finite.",
                **facts,
            )
        name = event.name.removeprefix("log_").rstrip("120").replace("var", "std")
        is_explained = name in _CAUSES and not is_given and (name != "mul" or worst is Health.NAN)
        cause = f"{cause} {say(_CAUSES[name])}" if is_explained else cause
        if earlier:
            older = earlier[0].finding
            put_in = Note(older.noticed_at, say("The infinite values are put in here."))
            notes = [put_in, *older.notes[1:]]
        else:
            notes = _inputs(event) + self._learning_rate()
        kind = self.kind if worst is Health.NAN else "infinity"
        exhibits = list(map(exhibit, event.operands[:2]))
        return self.finding(event.site, cause, *notes, kind=kind, exhibits=exhibits)

    def _learning_rate(self) -> list[Note]:
        """After some steps of training, a value that overflows has usually grown step by step."""
        optimisers = self.recorder.built_with(lambda settings: "param_groups" in settings)
        updates = optimisers or list(self.recorder.writes)[-1:]
        text = say(
            "The weights are updated by this. If they grow at each step, the learning rate is too "
            "large."
        )
        return notes_at(text, *updates[:1]) if self.recorder.backwards > 2 else []

    def _note_slope(self, event: Event) -> None:
        exponent = event.args[1] if event.name == "pow" and len(event.args) > 1 else 0.5
        is_steep = isinstance(exponent, float) and exponent < 1 and has_values(event.outputs[0])
        if is_steep and (event.outputs[0].detach() == 0).any():
            text = say(
                "This value is 0, where the slope of {name} is infinite, so the gradient becomes "
                "NaN. Add a small number first.",
                name=event.name,
            )
            self._steep[4:] = [Note(event.site, text)]

    def _backward(self, event: Event) -> None:
        steep, self._steep = self._steep, []
        loss = event.args[0]
        if (origin := self._origins.get(loss)) and health(loss):
            origin.finding.notes.append(Note(event.site, say("It reaches the loss here.")))
            self._report(origin.finding)
            return
        hidden = [o for o in self._open.values() if o.is_dealt_with and not o.is_given]
        if not (steep or hidden or event.probe.passes <= 2):
            return
        if any(leaf.grad is not None and health(leaf.grad) for leaf in graphs.leaves(event.graph)):
            text = say(
                "This makes values that are not finite. They are left out of the result later, "
                "but not out of the gradient, where 0 times inf is NaN. Make the input safe "
                "first, as clamp does."
            )
            notes = [Note(o.finding.noticed_at, text) for o in hidden[:1]] + steep[:1]
            notes += [Note(event.site, say("After this backward pass, a gradient is not finite."))]
            self._report(Finding("nan gradient", notes, notes[0].site))


def _inputs(event: Event) -> list[Note]:
    """Where the divisor, or the mask, or the only input was made."""
    if not event.operands:
        return []
    given = event.operands[0 if event.name == "where" else -1]
    shaped = [origins.of_values(given, given.trail.shaped.site)] if given.dtype == "bool" else []
    return [origins.of_values(given), *shaped]


def _floats_given(event: Event) -> list[float]:
    return [given for given in (*event.args, *event.kwargs.values()) if isinstance(given, float)]


def _worst_input(event: Event) -> Health:
    inputs = [*(o.value for o in event.operands), *map(np.float64, _floats_given(event))]
    return max(map(health, inputs), default=Health.FINITE)


def _cleans(event: Event) -> bool:
    """Has it made finite numbers of the others? To ask `isnan`, or to look at a part, has not."""
    result = event.target.trail if event.target else event.trails[0]
    if event.family is Family.INDEX:
        return len(event.operands) > 1
    return "float" in result.dtype or event.name in ("argmin", "nanargmax", "argsort")

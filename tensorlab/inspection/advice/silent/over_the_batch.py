"""The samples of a batch are strangers, so one sample's result must not depend on the others."""

from __future__ import annotations

import ast
from typing import Any

from tensorlab.inspection.advice.findings import Exhibit, Note, SilentRule, exhibit
from tensorlab.inspection.advice.remedies import with_keywords
from tensorlab.inspection.code.source import Site
from tensorlab.inspection.dimensions.families import Family
from tensorlab.inspection.dimensions.identity import Role, Trail, is_batch, named, size_of
from tensorlab.inspection.dimensions.layers import in_order
from tensorlab.inspection.observing.events import Event, Operand
from tensorlab.language import say


class OverTheBatch(SilentRule):
    """A mean over the batch is often right. It is wrong if it is then treated as a batch itself."""

    kind = "over the batch"

    def start(self) -> None:
        self._weightings: set[Site] = set()  # softmaxes that turn out to pool the rows

    def before(self, event: Event) -> None:
        """Before a recurrent layer gives roles of its own to what it is given."""
        if event.layer is None or vars(event.layer).get("batch_first", True) or not event.operands:
            return
        given = event.operands[0]
        if len(given.shape) == 3 and _is_many(given, 0) and not given.axes[0][0].is_guessed:
            cause = say(
                "This layer is built without batch_first=True, so it takes dimension 0 of {name} "
                "for time. But that is {batch}, so it runs across the samples.",
                name=given.source,
                batch=named(given.axes[0]),
            )
            self._report_layer(event, event.layer, cause, exhibits=[exhibit(given, 0)])

    def after(self, event: Event) -> None:
        if not (event.operands and event.trails):
            return
        given, result = event.operands[0], event.trails[0]
        self._used_as_a_batch(event)
        self._note_weighting(event)
        self._softmax_of_unknown_rows(event, given)
        last = in_order(event.layer)[-1] if event.layer is not None else None
        if type(last).__name__.endswith("Softmax") and last is not event.layer:
            if vars(last).get("dim") == 0 and _is_a_mistake(result, 0):
                self._report_softmax(event, Exhibit(say("result"), result, (0,)), last)
        elif event.along and _is_many(given, event.along[0]):
            self._along_the_batch(event, given, event.along[0])

    def finish(self) -> None:
        trace, pooled = self.recorder.trace, {(self.kind, site) for site in self._weightings}
        trace.findings = [f for f in trace.findings if (f.kind, f.noticed_at) not in pooled]

    def _along_the_batch(self, event: Event, given: Operand, at: int) -> None:
        if event.along[1:] and event.name != "sum":
            return
        normalises = event.name == "normalize" and event.option(2, "dim") is not None
        is_a_softmax = event.family is Family.SOFTMAX or _is_a_softmax_written_out(event, given)
        if (normalises or is_a_softmax) and _is_a_mistake(given.trail, at):
            self._report_softmax(event, exhibit(given, at), event.layer)
        elif event.family is Family.REDUCE or _takes_the_last(event):
            cause = say(
                "This works along dimension {at} of {name}, which is the batch. What is left is "
                "no longer one result for each sample, but it is used as if it were.",
                at=at,
                name=given.source,
            )
            has_time = any(dim.role is Role.TIME for axis in given.axes for dim in axis)
            text = say("This layer's batch_first says which dimension is the batch.")
            notes = [Note(given.axes[-1][0].site, text)] if has_time else []
            exhibits = [exhibit(given, at), Exhibit(say("result"), event.trails[0])]
            for trail in event.trails:
                self.doubts[trail] = self.finding(event.site, cause, *notes, exhibits=exhibits)

    def _note_weighting(self, event: Event) -> None:
        """Rows that a product then averages into one were the items of a set, and not samples."""
        if event.family is Family.PRODUCT and not any(map(is_batch, event.trails[0].axes)):
            for operand in event.operands:
                behind = operand.trail.history(lambda trail: trail.family is Family.PERMUTE)
                self._weightings |= {t.site for t in behind if t.family is Family.SOFTMAX}

    def _softmax_of_unknown_rows(self, event: Event, given: Operand) -> None:
        """With no layer to say so, the rows turn out to be samples when each is given a label."""
        labels = [o.shape for o in event.operands[1:] if "int" in o.dtype]
        picks = event.name == "nll_loss" or (event.family is Family.INDEX and len(labels) == 2)
        is_a_table = len(set(given.shape)) == 2 == len(given.shape)
        if not (picks and is_a_table and labels[:1] == [given.shape[:1]]):
            return
        known = {finding.noticed_at for finding in self.recorder.trace.findings}
        for trail in given.trail.history(_is_only_of_itself):
            if trail.family is Family.SOFTMAX and trail.along == (0,) and trail.site not in known:
                rows, used = exhibit(given, 0), Note(event.site, say("It is used here."))
                self.report(trail.site, _shared_total(rows), used, exhibits=[rows])

    def _used_as_a_batch(self, event: Event) -> None:
        for operand in event.operands if self.doubts else ():
            for trail in operand.trail.history(_is_only_of_itself):
                if trail in self.doubts and _takes_it_for_a_batch(event, trail, operand):
                    self.doubts[trail].notes.append(Note(event.site, say("It is used here.")))
                    self.recorder.report(self.doubts.pop(trail))

    def _report_softmax(self, event: Event, given: Exhibit, layer: object) -> None:
        is_plain = layer is None and len(given.trail.shape) == 2 and event.family is Family.SOFTMAX
        remedies = with_keywords(event, dim=1 - given.marked[0]) if is_plain else []
        self._report_layer(event, layer, _shared_total(given), exhibits=[given], remedies=remedies)

    def _report_layer(self, event: Event, layer: object, cause: str, **fields: Any) -> None:
        """The cause is where the layer was built, if there is one and that is known."""
        built = self.recorder.built_at(layer) or event.site
        called = Note(event.site, say("It is called from here."))
        self.report(built, cause, called, noticed_at=event.site, **fields)


def _is_many(given: Operand, at: int) -> bool:
    return len(given.shape) > 1 and is_batch(given.axes[at]) and given.shape[at] > 1


def _is_a_mistake(trail: Trail, at: int) -> bool:
    """Attention over a set has one score for each item, and a table of likeness two batches."""
    others = [axis for d, axis in enumerate(trail.axes) if d != at]
    if not is_batch(trail.axes[at]) or any(map(is_batch, others)) or trail.shape[at] == 1:
        return False
    return any(size_of(axis) > 1 for axis in others)


def _is_a_softmax_written_out(event: Event, given: Operand) -> bool:
    match event.site.parent:
        case ast.BinOp(top, ast.Div()) if event.name == "sum" and given.trail.name == "exp":
            return ast.unparse(top) == given.source
    return False


def _takes_the_last(event: Event) -> bool:
    """`out[-1]` is meant for the last moment, whereas `out[0]` and `out[i]` are samples."""
    index = getattr(event.site.node, "slice", None) if event.family is Family.INDEX else None
    return any(ast.unparse(part) == "-1" for part in getattr(index, "elts", [index]) if part)


def _is_only_of_itself(trail: Trail) -> bool:
    return trail.keeps_shape and trail.family is not Family.PAIRWISE


def _takes_it_for_a_batch(event: Event, reduced: Trail, operand: Operand) -> bool:
    if event.name == "eq":
        return operand.dtype == "int64" and len(event.operands) == 2 and reduced.name != "sum"
    if event.name == "div":  # a softmax that is written out
        top = event.operands[0].trail
        is_its_total = reduced.name == "sum" and top.name == "exp" and reduced.inputs[0] is top
        return is_its_total and _is_a_mistake(top, reduced.along[0])
    takes_a_batch = event.name in ("Linear", "Sequential", "linear", "cross_entropy")
    has_rows = len(reduced.shape) > 1 and reduced.shape[0] > 1
    return takes_a_batch and has_rows and operand is event.operands[0]


def _shared_total(given: Exhibit) -> str:
    return say(
        "This normalises along dimension {at} of {name}, which is the batch: the samples "
        "share one total, and each one's result depends on the others.",
        at=given.marked[0],
        name=given.name,
    )

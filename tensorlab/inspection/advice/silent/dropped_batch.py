"""`squeeze()` drops every size of 1, and so the batch too, whenever that has one sample."""

from __future__ import annotations

from tensorlab.inspection.advice.findings import Finding, SilentRule, exhibit
from tensorlab.inspection.advice.remedies import applied
from tensorlab.inspection.code.source import Site
from tensorlab.inspection.dimensions.identity import Birth, is_batch
from tensorlab.inspection.observing.events import Event, Operand
from tensorlab.language import say

_WANT_NO_BATCH = ("item", "float", "imshow", "imsave", "matshow", "plot", "print")


class DroppedBatch(SilentRule):
    kind = "dropped batch"

    def start(self) -> None:
        self._kept_a_batch: set[tuple[Site, int]] = set()
        self._dropped: dict[tuple[Site, int], Finding] = {}

    def after(self, event: Event) -> None:
        is_bare = len(event.args) + len(event.kwargs) == 1
        if not (event.name == "squeeze" and is_bare and event.operands):
            return
        given, key = event.operands[0], (event.site, len(event.operands[0].shape))
        if len(given.shape) < 2 or any(name in _WANT_NO_BATCH for name in event.site.passed_to()):
            return
        if given.shape[0] > 1:
            self._kept_a_batch.add(key)
        elif key not in self._dropped:
            finding = self._dropped[key] = self._finding(event, given)
            is_on_purpose = given.axes[0][0].birth in (Birth.ADDED, Birth.KEPT)
            is_of_samples = event.site.function and is_batch(given.axes[0]) and not is_on_purpose
            is_for_any_batch = event.site.function.endswith("forward") or is_of_samples
            finding.is_a_question = not (is_for_any_batch and 1 in given.shape[1:])
            if not (is_on_purpose and finding.is_a_question):
                self.recorder.report(finding)
        if key in self._kept_a_batch and key in self._dropped:
            self._dropped[key].is_a_question = False
            self.recorder.report(self._dropped[key])

    def _finding(self, event: Event, given: Operand) -> Finding:
        cause = say(
            "squeeze() drops every size of 1, so here it also drops a batch of one: {before} "
            "becomes {after}. Name the dimension to drop, and it works alike for every batch "
            "size.",
            before=given.trail,
            after=event.trails[0].shape,
        )
        ones = tuple(at for at, size in enumerate(given.shape) if at and size == 1)
        kept = tuple(size for at, size in enumerate(given.shape) if at not in ones)
        remedies = []
        if ones:
            remedies = applied(given, f".squeeze({ones if ones[1:] else ones[0]})", kept)
        return self.finding(event.site, cause, exhibits=[exhibit(given, 0)], remedies=remedies)

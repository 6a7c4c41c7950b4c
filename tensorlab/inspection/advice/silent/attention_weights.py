"""A product with weights is an average only if it sums along the dimension that they total 1 in."""

from __future__ import annotations

from tensorlab.inspection.advice.findings import Note, SilentRule, exhibit
from tensorlab.inspection.dimensions.families import Family
from tensorlab.inspection.dimensions.identity import Trail
from tensorlab.inspection.observing.events import Event
from tensorlab.language import say


class AttentionWeights(SilentRule):
    """To share items out among clusters is fine. So only a dimension's table with itself counts."""

    kind = "attention weights"

    def after(self, event: Event) -> None:
        if event.family is not Family.PRODUCT or len(event.operands) != 2:
            return
        given = event.operands[0]
        *_, made = given.trail.history(_leaves_weights_as_they_are)
        summed = len(given.shape) - 1
        is_a_table = summed > 0 and given.axes[-1] == given.axes[-2] and given.shape[-1] > 1
        if is_a_table and made.name == "softmax" and summed not in made.along:
            cause = say(
                "These weights add up to 1 along dimension {at}, but the product sums along "
                "dimension {summed}, so it gives no weighted average. Take the softmax along "
                "dimension {summed}.",
                at=made.along[0],
                summed=summed,
            )
            used = Note(event.site, say("It is used here."))
            self.report(made.site, cause, used, exhibits=[exhibit(given, *made.along)])


def _leaves_weights_as_they_are(trail: Trail) -> bool:
    is_harmless = trail.family is Family.CAST or trail.name.lower() == "dropout"
    return is_harmless and len(trail.inputs) == 1

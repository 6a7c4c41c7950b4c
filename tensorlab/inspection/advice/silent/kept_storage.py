"""A small slice that keeps a large storage alive. That is often harmless, so it is only asked."""

from __future__ import annotations

from tensorlab.inspection.advice.findings import SilentRule
from tensorlab.inspection.code.source import Site, names_in
from tensorlab.inspection.dimensions.families import Family
from tensorlab.inspection.memory.libraries import Footprint, footprint
from tensorlab.inspection.memory.search import tensor_variables
from tensorlab.inspection.memory.weak_table import WeakTable
from tensorlab.inspection.observing.events import Event
from tensorlab.inspection.words import amount
from tensorlab.language import say

_LARGE_STORAGE = 1_000_000  # bytes
_SMALL_SHARE = 1 / 1000  # of a storage that nothing else holds
_TINY_SHARE = 1 / 10_000  # of one that is still in use: a batch of a data set is more than this


class KeptStorage(SilentRule):
    kind = "kept storage"

    def start(self) -> None:
        self._slices = WeakTable()

    def after(self, event: Event) -> None:
        if event.family is Family.INDEX and event.trails and event.trails[0].is_view:
            place = footprint(event.result)
            if place.buffer.nbytes >= _LARGE_STORAGE and _is_small(place):
                self._slices.set(event.result, event.site)

    def finish(self) -> None:
        """Who still holds the storage shows only at the end."""
        kept: list[tuple[object, Site]] = self._slices.items()
        held = [footprint(t) for _, t in tensor_variables(self.recorder.namespace)] if kept else []
        for tensor, site in kept:
            place = footprint(tensor)
            in_use = any(other.buffer == place.buffer and not _is_small(other) for other in held)
            # An index with variables in it, as in `data[i : i + n]`, is a walk through a data set.
            is_fixed = not names_in(getattr(site.node, "slice", site.node))
            if not in_use or (is_fixed and place.shape and _is_small(place, _TINY_SHARE)):
                text = say(
                    "This slice needs {part}, but as a view it keeps all {whole} of its storage "
                    "alive. If it is to be kept for long, copy it.",
                    part=amount(place.nbytes),
                    whole=amount(place.buffer.nbytes),
                )
                self.report(site, text, is_a_question=True)


def _is_small(place: Footprint, share: float = _SMALL_SHARE) -> bool:
    return place.nbytes <= place.buffer.nbytes * share

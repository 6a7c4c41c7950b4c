"""An exception, with what its frames still hold."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from types import FrameType
from typing import TYPE_CHECKING, Any

from tensorlab.core.reasons import Reason
from tensorlab.inspection.advice import origins
from tensorlab.inspection.advice.errors.replay import opening, reason_for
from tensorlab.inspection.advice.findings import Exhibit, Finding, Note, exhibit, notes_at
from tensorlab.inspection.code.source import Site
from tensorlab.inspection.dimensions.families import Family
from tensorlab.inspection.dimensions.layers import in_order
from tensorlab.inspection.memory.libraries import is_tensor
from tensorlab.inspection.observing.events import Event, Operand
from tensorlab.language import say

if TYPE_CHECKING:
    from tensorlab.inspection.observing.recorder import Recorder

_MOST_EXHIBITS = 3


@dataclass
class Failure:
    recorder: Recorder
    error: BaseException
    site: Site
    event: Event | None  # None if it was no tensor operation that failed
    operands: list[Operand]  # the event's, or else the tensors that the line names
    inside: list[FrameType]  # the library's frames, the outermost first
    callers: list[Site]  # the learner's lines that led here, the nearest first

    @cached_property
    def reason(self) -> Reason | None:
        return reason_for(self.event, self.error)

    @property
    def why(self) -> str:
        """Its reason in words, with what people usually do about it."""
        return f"{self.reason} {self.reason.advice}" if self.reason else ""

    @cached_property
    def layers(self) -> list[tuple[Any, Operand]]:
        """The library's layers that were running, the innermost first, each with its input."""
        found = []
        for frame in self.inside:
            names = frame.f_code.co_varnames[:2] if frame.f_code.co_name == "forward" else ()
            if len(names) == 2 and is_tensor(given := frame.f_locals.get(names[1])):
                found.append((frame.f_locals[names[0]], self.operand(given, say("its input"))))
        return [pair for pair in found[::-1] if in_order(pair[0]) == [pair[0]]]

    @property
    def building(self) -> list[Note]:
        """Where the innermost of those layers was built."""
        built = [self.recorder.built_at(layer) for layer, _ in self.layers[:1]]
        return notes_at(say("The layer is built here."), *built)

    @property
    def is_loss(self) -> bool:
        return bool(self.event and self.event.family is Family.LOSS and len(self.operands) > 1)

    def operand(self, tensor: Any, name: str) -> Operand:
        known = next((operand for operand in self.operands if operand.value is tensor), None)
        probe = self.recorder.probe_at(self.site)
        return known or Operand(tensor, probe.trail_of(tensor), name, None)

    def _latest(self) -> list[Note]:
        """The line that last handed over an operand, often the easiest place to mend it."""
        for operand in self.operands[:_MOST_EXHIBITS]:
            site, binding = operand.trail.site, self.site.binding(operand.node)
            is_assigned = binding and isinstance(binding.statement, ast.Assign)
            is_returned = isinstance(site.statement, ast.Return)
            is_from_afar = site.function != self.site.function and not is_returned
            if binding and (is_from_afar or (is_assigned and not site.function)):
                site = binding
            if site.line != self.site.line and (binding or operand.trail.inputs):
                return [origins.of_values(operand, site)]
        return []

    def finding(
        self,
        kind: str,
        cause: str,
        notes: Sequence[Note] = (),
        *,
        at: Site | None = None,
        exhibits: Sequence[Exhibit] | None = None,
        remedies: Sequence[str] = (),
    ) -> Finding:
        """`cause` is said of the line `at`. The line that failed is always named too."""
        raised = opening(self.error)
        if at is None or str(at) == str(self.site):
            first = [Note(self.site, f"{raised}\n{cause}".strip())]
        else:
            fails = say("It fails here, with {error}", error=raised)
            first = [Note(at, cause), Note(self.site, fails)]
        if exhibits is None:
            exhibits = [exhibit(operand) for operand in self.operands[:_MOST_EXHIBITS]]
        called = notes_at(say("It is called from here."), *self.callers[:1])
        every = [*first, *notes[:1], *self._latest(), *notes[1:], *called]
        return Finding(kind, every, self.site, exhibits=exhibits, remedies=remedies)

"""The one recorder. A script, a cell and the last exception all feed it events.

It gives each result its trail, shows the event to the rules, and keeps the steps to be drawn.
"""

from __future__ import annotations

import ast
import builtins
import traceback
from collections.abc import Callable, Hashable, Sequence
from types import FrameType, FunctionType, MethodType
from typing import Any

import numpy as np

from tensorlab.inspection.advice.findings import Finding, SilentRule
from tensorlab.inspection.code.following import Follower
from tensorlab.inspection.code.source import Site
from tensorlab.inspection.dimensions.flow import axes_of
from tensorlab.inspection.dimensions.identity import Trail
from tensorlab.inspection.dimensions.sizes import AskedSizes
from tensorlab.inspection.memory.libraries import Buffer, footprint, is_tensor
from tensorlab.inspection.memory.snapshots import Album
from tensorlab.inspection.memory.weak_table import WeakTable
from tensorlab.inspection.observing import graphs
from tensorlab.inspection.observing.building import where_built
from tensorlab.inspection.observing.effects import Stenographer
from tensorlab.inspection.observing.events import IS_TENSOR, Event, tensors_of
from tensorlab.inspection.observing.loading import batch_trail
from tensorlab.inspection.observing.probes import Memo, Probe
from tensorlab.inspection.observing.steps import Trace

_PIECES_COMPARED = 4  # of a long list of tensors
_IDLE_WITHOUT_A_TENSOR = ("append", "float", "int", "bool", "sum", "abs")


class Recorder:
    def __init__(self, rules: Sequence[type[SilentRule]] = (), *, steps: bool = True) -> None:
        self.trace = Trace()
        self.follower = Follower(self.probe_at)
        self.sizes = AskedSizes()
        self.trails = WeakTable()
        self.built = WeakTable()  # the site at which each layer or optimiser was made
        self.builders = WeakTable()  # and the line that called for that, if it is in a function
        self.loaded = WeakTable()  # the batch size of each data set that a DataLoader was given
        self.samples: dict[Site, Trail] = {}  # what data sets have made in `__getitem__`
        self.writes: dict[Site, Buffer | None] = {}  # the latest last; None for an optimiser's
        self.backwards = 0  # how many passes have been run
        self.backward_sites: dict[Site, None] = {}
        self.rules = [rule(self) for rule in rules]
        self.alert: list[SilentRule] = []  # rules that want to see every event, for now
        self.album = Album()
        self.stenographer = Stenographer(self.trace, self.album) if steps else None
        self.on_echo: Callable[[Any], object] | None = None
        self.globals: dict[str, Any] = {"__name__": "__main__", "__builtins__": builtins}
        self.base: FrameType | None = None  # the frame that started the program
        self.namespace: dict[str, Any] = {}  # the program's globals, once it has ended
        self.failed_on_none = False  # it was stopped by a None, such as a missing `.grad`
        self.is_on = True
        self._probes: dict[Site, Probe] = {}
        self._classes: set[type] = set()

    def probe_at(self, site: Site) -> Probe:
        if site not in self._probes:
            self._probes[site] = Probe(self, site)
        return self._probes[site]

    def signature(
        self, probe: Probe, name: str, function: Any, args: Any, kwargs: dict[str, Any]
    ) -> Hashable:
        """What makes two passes alike. None if this one is not to be watched."""
        if not self.is_on:
            return None
        key: list[Any] = [name, id(function) if hasattr(type(function), "forward") else 0]
        for given in (*args, *kwargs.values()) if kwargs else args:
            kind = type(given)
            if IS_TENSOR[kind]:
                key.append(self.trails.get(given) or kind)
            elif kind is tuple or kind is list:
                key += [self.trails.get(item) for item in given[:_PIECES_COMPARED]]
            elif kind is int and probe.operator is None and -8 < given < 8:
                key.append(given)  # it may be a dimension
        is_idle = name in _IDLE_WITHOUT_A_TENSOR and not (args and tensors_of(args[0]))
        return None if is_idle and not kwargs else tuple(key)

    def examine(self, event: Event) -> None:
        """Run an event, and work everything out."""
        self._safely(self._before, event)
        self._run(event)
        self._safely(self._after, event)

    def repeat(self, event: Event, memo: Memo) -> bool:
        """Run an event like an earlier one. False if it turns out unlike it after all."""
        watchers = {*memo.watchers, *self.alert} if self.alert else memo.watchers
        for rule in watchers:
            self._safely(rule.before, event)
        self._run(event)
        if not (memo.trails or watchers or isinstance(event.function, type)):
            return True
        outputs = tensors_of(event.result) if memo.trails else []  # a sparse one has no trail
        if [getattr(t, "shape", None) for t in outputs] != [trail.shape for trail in memo.trails]:
            self._safely(self._after, event)
            return False
        event.trails = memo.trails
        if isinstance(event.function, type) and hasattr(event.function, "forward"):
            self._safely(self._note_building, event)
        self._hand_on(event, outputs)
        for rule in watchers:
            self._safely(rule.after, event)
        return True

    def report(self, finding: Finding) -> None:
        """One finding of a kind for a line, however often the line runs."""
        same = [known for known in self.trace.findings if known.repeats(finding)]
        if all(known.is_a_question and not finding.is_a_question for known in same):
            self.trace.findings = [*(f for f in self.trace.findings if f not in same), finding]

    def finish(self) -> None:
        for rule in self.rules:
            self._safely(rule.finish)
        self.is_on = False
        self.follower.restore()
        for step in self.trace:
            step.passes = self._probes[step.site].passes if step.site in self._probes else 1
        weak = self.trails, self.built, self.builders, self.album.keepers
        for table in (*weak, self._probes, self.rules, self.alert):
            table.clear()
        self.base, self.stenographer, self.namespace = None, None, {}
        self.trace = Trace()  # code that has probes may outlive the run, in a generator say

    # What the probes report, beside events.

    def note_sizes(self, probe: Probe, tensor: object) -> None:
        if not (self.is_on and IS_TENSOR[type(tensor)]):
            return
        if self.trails.get(tensor) or is_tensor(tensor):
            self._safely(self._note_sizes, probe, tensor)

    def follow(self, function: Any) -> None:
        """A call is about to be made. If its code is the learner's, give that probes."""
        function = function.__func__ if type(function) is MethodType else function
        if type(function) is FunctionType:
            filename = function.__code__.co_filename
            if filename not in self.follower.sources and self.is_on:
                self._safely(self.follower.follow, filename)
            if wrapped := vars(function).get("__wrapped__"):
                self.follow(wrapped)
            return
        kind = function if isinstance(function, type) else type(function)
        if kind not in self._classes:
            self._classes.add(kind)
            for member in (m for base in kind.__mro__ for m in list(vars(base).values())):
                if type(member) is FunctionType:
                    self.follow(member)

    # What the advice asks.

    def built_at(self, layer: object) -> Site | None:
        if layer is not None and self.built.get(layer) is None:
            self.built.set(layer, where_built(layer, self.follower.source_of) or False)
        return self.built.get(layer) or None

    def built_with(self, test: Callable[[dict[str, Any]], object]) -> list[Site]:
        """Where the layers or optimisers were built whose settings pass a test."""
        built = self.built.items()
        return [site for thing, site in built if site and test(getattr(thing, "__dict__", {}))]

    def writes_to(self, buffer: Buffer) -> list[Site]:
        """The lines that wrote into it, the latest first, and then optimisers, which may have."""
        writes = list(self.writes.items())[::-1]
        sure = [site for site, written in writes if written and written.meets(buffer)]
        return sure + [site for site, written in writes if written is None]

    # One event.

    def _before(self, event: Event) -> None:
        for thing in (event.layer, *event.args):
            for inner in thing.modules() if hasattr(type(thing), "named_modules") else [thing]:
                self.follow(inner)  # a library may call the learner's layers and data sets
        if self.stenographer:
            self._safely(self.stenographer.before, event)
        if (event.operands or event.owner is not None) and not event.is_of_a_dialect:
            for rule in self.rules:
                self._safely(rule.before, event)

    def _run(self, event: Event) -> None:
        try:
            event.result = event.probe.call(event.function, event.args, event.kwargs)
        except Exception as error:
            if self.stenographer:
                self._safely(self.stenographer.failed, event, error)
            raise
        if event.spelling == "backward":
            self.backwards += 1
            self.backward_sites[event.site] = None

    def _after(self, event: Event) -> None:
        outputs = event.outputs
        if all(is_tensor(tensor) or isinstance(tensor, np.number) for tensor in outputs):
            event.trails = [self._trail(event, tensor, n) for n, tensor in enumerate(outputs)]
            self._hand_on(event, outputs)
        if event.trails and event.site.function.endswith("__getitem__"):
            self.samples[event.site] = event.trails[0]
        if isinstance(event.function, type) and not outputs:
            self._note_building(event)
        if event.target or event.is_an_optimisers_step:
            self.writes.pop(event.site, None)
            self.writes[event.site] = footprint(event.target.value).buffer if event.target else None
        if self.stenographer:
            self._safely(self.stenographer.after, event)
        if len(event.trails) == len(outputs) and not event.is_of_a_dialect:
            for rule in self.rules:
                self._safely(rule.after, event)

    def _note_building(self, event: Event) -> None:
        self.built.set(event.result, event.site)
        if event.name == "DataLoader":
            self.loaded.set(event.result.dataset, event.result.batch_size)
        self.builders.set(event.result, event.caller())

    def _note_sizes(self, probe: Probe, tensor: object) -> None:
        match probe.site.node:  # `x.shape`, `x.size(0)` or `len(x)`
            case ast.Attribute(x) | ast.Call(ast.Attribute(x)) | ast.Call(_, [x]):
                trail = probe.trail_of(tensor, x)
            case _:
                trail = probe.trail_of(tensor)
        self.sizes.note(probe.site, trail.axes)

    def _hand_on(self, event: Event, outputs: list[Any]) -> None:
        for tensor, trail in zip(outputs, event.trails, strict=True):
            self.trails.set(tensor, trail)
            graphs.stamp(tensor, trail.site, self.backwards)

    def _trail(self, event: Event, tensor: Any, number: int) -> Trail:
        place, inputs = footprint(tensor), tuple(operand.trail for operand in event.operands[:8])
        same = event.operand(tensor)
        if same and same.shape == place.shape and not event.target:
            return same.trail  # such as `x.contiguous()`, when it has nothing to do
        if event.function is next and (loaded := batch_trail(self, place, event.site)):
            return event.probe.kept((place.shape, place.dtype), lambda: loaded)
        axes = axes_of(event, place.shape, number)
        is_view = bool(inputs) and footprint(event.operands[0].value).buffer.meets(place.buffer)
        facts = axes, place.dtype, place.device, place.library, event.site, event.name, event.family
        key = *facts, event.along, is_view, *((earlier.site, earlier.axes) for earlier in inputs)
        return event.probe.kept(key, lambda: Trail(*facts, inputs, event.along, is_view))

    def _safely(self, work: Callable[..., object], *arguments: Any) -> None:
        """Nothing that goes wrong in the watching may reach the program that is watched."""
        try:
            work(*arguments)
        except Exception as error:
            self.trace.lapses[9:] = ["".join(traceback.format_exception(error, limit=-3))]

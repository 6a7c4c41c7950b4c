"""Write events down as steps, each judged by what it did to memory: view, copy or in place."""

from __future__ import annotations

import ast
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from tensorlab.core import reasons
from tensorlab.inspection.advice.errors.replay import opening, reason_for
from tensorlab.inspection.code.source import Site
from tensorlab.inspection.memory.libraries import RAW_BUFFERS, Buffer, footprint, is_tensor
from tensorlab.inspection.memory.search import Named, tensor_variables, tensors_in
from tensorlab.inspection.memory.snapshots import Album, Sitter, Snapshot
from tensorlab.inspection.memory.weak_table import WeakTable
from tensorlab.inspection.memory.writes import Watch
from tensorlab.inspection.observing.events import Event
from tensorlab.inspection.observing.steps import Step, Trace

MOST_SHOWN = 4  # tensors on each side of a step
MOST_STEPS = 500


@dataclass
class _Before:
    path: Hashable
    variables: list[Named]
    buffers: list[Buffer]
    watch: Watch
    snapshots: list[Snapshot]


class Stenographer:
    """A line is written down once for each way of reaching it, so a loop folds to one pass."""

    def __init__(self, trace: Trace, album: Album) -> None:
        self.trace, self.album = trace, album
        self._seen: set[object] = set()
        self._pending = WeakTable()

    def before(self, event: Event) -> None:
        frames = list(event.frames())
        path = event.site, *((frame.f_code.co_name, frame.f_lineno) for frame in frames[1:])
        if path in self._seen or len(self.trace) >= MOST_STEPS or isinstance(event.owner, list):
            return
        variables = _variables(frames)
        reachable = _held_by_its_objects(event) + [(o.source, o.value) for o in event.operands]
        raw = [np.frombuffer(a, np.uint8) for a in event.args if isinstance(a, RAW_BUFFERS)]
        buffers = [footprint(tensor).buffer for tensor in [*raw, *dict(reachable).values()]]
        watch = Watch(reachable + [v for v in variables if _lies_in(v[1], buffers)])
        if event.function is next:
            buffers += [footprint(tensor).buffer for _, tensor in variables]
        snapshots = self.album.take(_shown_inputs(event))
        self._pending.set(event, _Before(path, variables, buffers, watch, snapshots))

    def after(self, event: Event) -> None:
        before: _Before | None = self._pending.get(event)
        if before is None:
            return
        results = [t for t in event.outputs if is_tensor(t) or (event.trails and before.snapshots)]
        fresh = [footprint(t).buffer for t in results if not _lies_in(t, before.buffers)]
        step = Step(_source(event.site), "in place", before.snapshots, site=event.site)
        written = before.watch.written()
        if event.target:
            self._add_write(step, event, before, (event.target.source, event.target.value))
        elif written and not fresh and event.name != "backward":
            self._add_write(step, event, before, written[0])
        elif results:
            step.effect, step.results = "copy" if fresh else "view", len(results)
            step.nbytes = sum(buffer.nbytes for buffer in set(fresh))
            self._add_results(step, event, results)
        else:
            return
        self._seen.add(before.path)
        self.trace.append(step)

    def failed(self, event: Event, error: Exception) -> None:
        """Blame the innermost event, once, however many the error passes through."""
        is_passing = self.blamed_for(error) not in (None, event.site)
        is_known = (event.site, type(error)) in self._seen
        if not (is_passing or is_known or isinstance(error, StopIteration)):
            self._seen.add((event.site, type(error)))
            self.add_failure(event.site, event, error)

    def blamed_for(self, error: BaseException) -> Site | None:
        """The site of the latest step, if that is where this error was raised."""
        return self.trace[-1].site if self.trace and self.trace[-1].error_id == id(error) else None

    def add_failure(self, site: Site, event: Event | None, error: BaseException) -> None:
        reason = reason_for(event, error)
        route = reason.slots if isinstance(reason, reasons.UnevenHops) else []
        before = self.album.take(_shown_inputs(event), route) if event else []
        step = Step(_source(site), "error", before, site=site, reason=reason)
        step.error, step.error_id = opening(error), id(error)
        self.trace.append(step)

    def _add_results(self, step: Step, event: Event, results: list[Any]) -> None:
        arrays = [np.asarray(t) if isinstance(t, np.generic) else t for t in results[:MOST_SHOWN]]
        named = zip(_result_names(event.site, len(results)), arrays, event.trails, strict=False)
        # Together, so that two libraries' parts of one buffer are numbered as one storage.
        snapshots = self.album.take([*_shown_inputs(event), *named])
        step.before, step.after = snapshots[: len(step.before)], snapshots[len(step.before) :]

    def _add_write(self, step: Step, event: Event, before: _Before, target: Named) -> None:
        part = event.selection
        is_exact = part is not None if event.index else isinstance(event.site.node, ast.AugAssign)
        changed, doubtful = before.watch.changes(part or footprint(target[1]), exact=is_exact)
        others = {name for name, _ in before.variables} - {target[0]}
        if event.operands:  # its other operands are expressions, and only variables matter
            changed = [named for named in changed if named[0] in others]
        step.also_changed = [name for name, _ in changed if name != target[0]]
        step.may_have_changed = [name for name, _ in doubtful if name in others]
        shown = list(dict([target, *changed]).items())[:MOST_SHOWN]
        step.after = self.album.take([(n, t, event.recorder.trails.get(t)) for n, t in shown])


def _variables(frames: list[Any]) -> list[Named]:
    """The tensors that the running functions can name. An inner name hides an outer one."""
    scopes = [frames[0].f_globals, *(frame.f_locals for frame in frames[::-1])] if frames else []
    return tensor_variables({name: value for scope in scopes for name, value in scope.items()})


def _held_by_its_objects(event: Event) -> list[Named]:
    """The tensors inside a layer, an optimiser or an iterator that is called."""
    call = event.site.node
    has_objects = event.layer is not None or event.owner is not None or event.function is next
    if not (has_objects and isinstance(call, ast.Call)):
        return []
    names = map(ast.unparse, [call.func, *call.args])
    return tensors_in(zip(names, [event.function, *event.args], strict=False), inside_objects=True)


def _shown_inputs(event: Event) -> list[Sitter]:
    """The first few, each once. In `x[i] += v` they are `x[i]` and `v`."""
    hidden = id(event.kwargs.get("of")), id(event.kwargs.get("at"))
    once = {o.source: o for o in event.operands if is_tensor(o.value) and id(o.value) not in hidden}
    return [(name, o.value, o.trail) for name, o in list(once.items())[:MOST_SHOWN]]


def _result_names(site: Site, count: int) -> list[str]:
    """In `y = x.T`, the result is called `y`. In `q, k = x`, the two are `q` and `k`."""
    match site.node if isinstance(site.node, ast.Assign) else site.parent:
        case ast.Assign([ast.Tuple(targets)]) if len(targets) == count:
            return [ast.unparse(target) for target in targets]
    return [site.assigned_to if count == 1 else ""] * count


def _source(site: Site) -> str:
    if not isinstance(getattr(site.node, "ctx", None), ast.Store):
        return site.text
    is_the_only_target = len(getattr(site.parent, "targets", [0])) == 1
    is_all = is_the_only_target and site.parent is site.statement
    return site.at(site.statement).text if is_all else f"{site.text} = …"


def _lies_in(tensor: object, buffers: list[Buffer]) -> bool:
    own = footprint(tensor).buffer
    return not isinstance(tensor, np.generic) and any(own.meets(buffer) for buffer in buffers)

"""From an exception to a failure. Its frames still hold the tensors, and say where it was raised.

If the code ran with probes, one of the frames holds the very event that failed. Otherwise the
event is pieced together: names are looked up, and of the line's own operations only those that
write nothing and draw no random number are worked out. None of the learner's code runs again.
"""

from __future__ import annotations

import ast
import inspect
import operator
import traceback
from collections.abc import Sequence
from functools import partial
from types import FrameType, ModuleType
from typing import Any

from tensorlab.inspection.advice.errors.failure import Failure
from tensorlab.inspection.advice.remedies import tried
from tensorlab.inspection.code.source import Site, called_name, is_learners, parts_of
from tensorlab.inspection.dimensions.families import Family
from tensorlab.inspection.memory.libraries import is_tensor
from tensorlab.inspection.observing.callees import is_layer, is_watched, name_of
from tensorlab.inspection.observing.events import TRAMPOLINE, Event, Operand
from tensorlab.inspection.observing.recorder import Recorder

_OPERATIONS = (ast.Call, ast.BinOp, ast.Compare, ast.Subscript, ast.AugAssign, ast.UnaryOp)
_NOT_PURE = (Family.MAKE, Family.OTHER, Family.LAYER)
_ALSO_PURE = (
    "size",
    "dim",
    "relu",
    "sigmoid",
    "tanh",
    "exp",
    "abs",
    "expand",
    "zeros",
    "ones",
    "arange",
    "max_pool2d",
)
_PLAIN = (int, float, bool, str, slice, tuple, list, dict, type(None), type(...))


def failure_of(error: BaseException, recorder: Recorder) -> Failure | None:
    """None if no line of the learner's is among its frames."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    places = traceback.extract_tb(error.__traceback__, limit=len(frames))
    own = [at for at, p in enumerate(places) if p.name != TRAMPOLINE and is_learners(p.filename)]
    sites = [site for at in own if (site := _site_of(places[at], recorder))]
    if not sites:
        return None
    frame, *later = frames[own[-1] :]
    inside = [f for f in later if not _is_ours(f.f_code.co_filename, f.f_code.co_name)]
    events = (f.f_locals.get("event") for f in later if f not in inside)
    event = next((event for event in events if isinstance(event, Event)), None)
    reader = _Reader(recorder, sites[-1], frame)
    event = event or tried(lambda: reader.event(inside))
    operands = event.operands if event and event.operands else reader.named_tensors()
    recorder.is_on = False
    recorder.failed_on_none = reader.is_about_none(error)
    site = event.site if event else sites[-1]
    return Failure(recorder, error, site, event, operands, inside, sites[-2::-1])


def traceback_of(error: BaseException) -> str:
    """As Python would have printed it, had there been no probes."""
    whole = traceback.TracebackException.from_exception(error)
    summary: traceback.TracebackException | None = whole
    while summary:
        summary.stack[:] = [f for f in summary.stack if not _is_ours(f.filename, f.name)]
        summary = summary.__cause__ or summary.__context__
    return "".join(whole.format())


def _is_ours(filename: str, function: str) -> bool:
    return function == TRAMPOLINE or filename.startswith(__file__.rpartition("postmortem")[0])


def _site_of(place: traceback.FrameSummary, recorder: Recorder) -> Site | None:
    """The expression that a frame was at, or else its statement."""
    follower = recorder.follower
    source = follower.sources[place.filename] = follower.source_of(place.filename)
    if source is None:
        return None
    nodes: list[Any] = [node for node in source.nodes if hasattr(node, "lineno")]
    end = place.end_lineno, place.end_colno
    ending = [n for n in nodes if (n.end_lineno, n.end_col_offset) == end]
    exact = [n for n in ending if (n.lineno, n.col_offset) == (place.lineno, place.colno)]
    calls = [n for n in ending if isinstance(n, ast.Call)]
    found = exact or calls or source.on_line(place.lineno or 0, ast.stmt)
    return Site(source, found[-1]) if found else None


class _Reader:
    """Reads the values of expressions out of a frame. It raises where it would have to run code."""

    def __init__(self, recorder: Recorder, site: Site, frame: FrameType) -> None:
        self.site, self.probe = site, recorder.probe_at(site)
        self.names = {**frame.f_builtins, **frame.f_globals, **frame.f_locals}

    def event(self, inside: list[FrameType]) -> Event | None:
        node = self.site.node
        if not isinstance(node, _OPERATIONS):
            return None
        if isinstance(node, ast.Call) and tried(lambda: self._event(node)) is None:
            # An argument came from the learner's own code, but the function that got it has it.
            function = self.value(node.func)
            has_self = is_layer(function)
            frame = next(f for f in inside if not has_self or f.f_code.co_name == "forward")
            names = frame.f_code.co_varnames[has_self:][: len(node.args)]
            args = tuple(frame.f_locals[name] for name in names)
            return Event(self.probe, name_of(function, called_name(node)), function, args, {})
        return self._event(node)

    def is_about_none(self, error: BaseException) -> bool:
        """Did the expression fail on a None, such as a `.grad` that was never filled?"""
        if not isinstance(error, TypeError):
            return isinstance(error, AttributeError) and bool(error.name) and error.obj is None
        nodes = ast.walk(self.site.node)
        reads = [node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Load)]
        values = [value for node in reads for value in tried(partial(self._values, [node])) or []]
        values += [item for value in values if isinstance(value, list) for item in value]
        return any(value is None for value in values)

    def named_tensors(self) -> list[Operand]:
        found, statement = {}, self.site.statement
        header = getattr(statement, "test", None) or getattr(statement, "iter", None) or statement
        for node in ast.walk(header):
            is_read = isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load)
            is_updated = node is getattr(statement, "target", None)
            if (is_read or is_updated) and is_tensor(value := tried(lambda: self.value(node))):  # noqa: B023
                name = ast.unparse(node)
                found[name] = Operand(value, self.probe.trail_of(value, node), name, node)
        return list(found.values())

    def value(self, node: ast.AST | None) -> Any:
        match node:
            case None:
                return None
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return self.names[name]
            case ast.Tuple(items):
                return tuple(self._values(items))
            case ast.List(items):
                return self._values(items)
            case ast.Slice(start, stop, step):
                return slice(self.value(start), self.value(stop), self.value(step))
            case ast.Attribute(owner, name):
                return _attribute(self.value(owner), name)
        event = self._event(node)
        is_pure = event.family not in _NOT_PURE or event.name in _ALSO_PURE or event.probe.operator
        if event.function in (len, float) or (is_pure and event.layer is None and not event.target):
            return event.probe.run(event.spelling, event.function, event.args, event.kwargs)
        raise LookupError

    def _values(self, nodes: Sequence[ast.AST]) -> list[Any]:
        spread = (
            self.value(n.value) if isinstance(n, ast.Starred) else [self.value(n)] for n in nodes
        )
        return [value for values in spread for value in values[:]]

    def _event(self, node: ast.AST) -> Event:
        probe = self.probe.recorder.probe_at(self.site.at(node))
        if not isinstance(node, ast.Call):
            args, name, function = self._values(parts_of(node)), probe.spelling, probe.operator
            if isinstance(getattr(node, "ctx", None), ast.Store):
                args.append(self.value(getattr(probe.site.parent, "value", node)))
                name, function = "setitem", operator.setitem
            if not function or not all(is_tensor(a) or isinstance(a, _PLAIN) for a in args):
                raise LookupError
            return Event(probe, name, function, tuple(args), {})
        function, args = self.value(node.func), self._values(node.args)
        kwargs = {str(keyword.arg): self.value(keyword.value) for keyword in node.keywords}
        owner, name = getattr(function, "__self__", None), called_name(node)
        if is_tensor(owner):
            probe.is_method = True
            return Event(probe, name, getattr(type(owner), name), (owner, *args), kwargs)
        if function is not len and not is_watched(function, owner):
            raise LookupError
        return Event(probe, name_of(function, name), function, tuple(args), kwargs)


def _attribute(owner: Any, name: str) -> Any:
    """Never through a property of the learner's."""
    if is_tensor(owner) or isinstance(owner, ModuleType):
        return getattr(owner, name)
    held = getattr(owner, "__dict__", {})
    for table in (held, *(held.get(kind, {}) for kind in ("_modules", "_parameters", "_buffers"))):
        if name in table:
            return table[name]
    if inspect.isdatadescriptor(found := inspect.getattr_static(owner, name)):
        raise LookupError
    return found

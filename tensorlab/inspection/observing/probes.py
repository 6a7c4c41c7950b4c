"""What instrumented code calls. A probe stands at one place in the code, and does its operation.

A loop does the same thing again and again. So a probe remembers what it worked out for each kind
of input, and on most passes it only hands the same trails on.
"""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from types import BuiltinMethodType, FunctionType, MethodType
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np

from tensorlab.inspection.code.source import Site
from tensorlab.inspection.dimensions.identity import Birth, Dim, Trail
from tensorlab.inspection.memory.libraries import core_of, footprint, is_tensor
from tensorlab.inspection.observing.callees import is_watched, name_of, operator_at
from tensorlab.inspection.observing.events import IS_TENSOR, TRAMPOLINE, Event
from tensorlab.inspection.observing.loading import batch_trail

if TYPE_CHECKING:
    from tensorlab.inspection.observing.recorder import Recorder

T = TypeVar("T")

_MOST_REMEMBERED = 256  # by one probe, of each kind: sizes may differ on every pass
_FIRST_PASSES = 3
_NARROW_NUMBERS = (np.uint8, np.int8, np.uint16, np.int16)  # they overflow as arrays do
_CALL = (lambda function, args, kwargs: function(*args, **kwargs)).__code__


@dataclass
class Memo:
    """What came of one kind of input."""

    trails: list[Trail]
    watchers: list[Any]
    passes: int = 1


class Probe:
    def __init__(self, recorder: Recorder, site: Site) -> None:
        self.recorder, self.site = recorder, site
        self.spelling, self.operator = operator_at(site.node)
        self.passes = 0
        self.is_method = False
        self.memos: dict[Any, Memo] = {}
        self._kept: dict[Hashable, Any] = {}
        # A library's warning names the line that called it, so that line must seem to be calling.
        place: Any = {"co_filename": site.source.filename, "co_firstlineno": site.line}
        self.call = FunctionType(_CALL.replace(co_name=TRAMPOLINE, **place), recorder.globals)

    # The hooks that `instrument` writes into the code.

    def operate(self, left: Any, right: Any) -> Any:
        is_on_the_left = IS_TENSOR[type(left)] or type(left) in _NARROW_NUMBERS
        is_on_the_right = IS_TENSOR[type(right)] or type(right) in _NARROW_NUMBERS
        if is_on_the_left or (is_on_the_right and self.spelling != "getitem"):
            return self.run(self.spelling, self.operator, (left, right), {})
        return self.operator(left, right)

    def operate_on(self, operand: Any) -> Any:
        if IS_TENSOR[type(operand)]:
            return self.run(self.spelling, self.operator, (operand,), {})
        return self.operator(operand)

    def attribute(self, owner: Any) -> Any:
        if self.spelling != "shape":
            return self.operate_on(owner)
        self.recorder.note_sizes(self, owner)
        return owner.shape

    def callee(self, function: Any) -> Any:
        """The function itself, unless it is one that works on tensors."""
        owner = function.__self__ if type(function) in (MethodType, BuiltinMethodType) else None
        if IS_TENSOR[type(owner)]:
            return self._method(function, owner)
        if function is len:
            return self._length
        if not is_watched(function, owner):
            self.recorder.follow(function)
            return function
        self.is_method = False
        return partial(self._call, name_of(function, self.spelling), function, (), owner)

    def let_go(self, array: Any) -> Any:
        """numpy will not resize an array that anyone else refers to, even weakly."""
        self.recorder.trails.forget(array)
        self.recorder.album.keepers.forget(array)
        return array

    def place(self, whole: Any) -> Any:
        """Stand for `x` in `x[index] = value` and `x.data = value`."""
        return _Place(self, whole) if IS_TENSOR[type(whole)] else whole

    def updating(self, whole: Any) -> Any:
        """Stand for `x` in `x[index] += value` and `x.name += value`."""
        return _Update(self, whole)

    def unpack(self, value: Any) -> Any:
        is_small = is_tensor(value) and 0 < sum(getattr(value, "shape", ())[:1]) <= _MOST_REMEMBERED
        return self.run("unbind", tuple, (value,), {}) if is_small else value

    def echo(self, value: Any) -> None:
        if self.recorder.on_echo:
            self.recorder.on_echo(value)
        elif self.site.node is self.site.source.tree.body[-1]:
            self.recorder.trace.value = value

    # Doing and watching.

    def run(
        self, name: str, function: Any, args: Any, kwargs: dict[str, Any], owner: Any = None
    ) -> Any:
        recorder = self.recorder
        key = recorder.signature(self, name, function, args, kwargs)
        if key is None:
            return self.call(function, args, kwargs)
        self.passes += 1
        memo = self.memos.get(key)
        passes = memo.passes + 1 if memo else 1
        event = Event(self, name, function, args, kwargs, owner)
        if not memo or passes <= _FIRST_PASSES or passes.bit_count() == 1:
            recorder.examine(event)  # the first passes, and then 4, 8, 16 and so on
        elif recorder.repeat(event, memo):
            memo.passes = passes
            return event.result
        _bounded(self.memos)[key] = Memo(event.trails, event.watchers, passes)
        return event.result

    def _method(self, method: Any, owner: Any) -> Any:
        is_written_out = isinstance(getattr(self.site.node, "func", None), ast.Attribute)
        name = self.spelling if is_written_out else method.__name__
        if name == "size":
            self.recorder.note_sizes(self, owner)
            return method
        self.is_method = True
        function = getattr(method, "__func__", None) or getattr(type(owner), method.__name__)
        return partial(self._call, name, function, (owner,), None)

    def _call(
        self, name: str, function: Any, own: Any, owner: Any, /, *args: Any, **kw: Any
    ) -> Any:
        return self.run(name, function, own + args, kw, owner)

    def _length(self, thing: Any, /) -> int:
        self.recorder.note_sizes(self, thing)
        return len(thing)

    # What was born here. It is born once, however often the line runs.

    def kept(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._kept:
            _bounded(self._kept)[key] = make()
        return cast(T, self._kept[key])

    def trail_of(self, tensor: Any, node: ast.AST | None = None) -> Trail:
        """A tensor from code that is not watched gets its trail where it is first seen."""
        trail: Trail | None = self.recorder.trails.get(tensor)
        plain = core_of(tensor)
        if trail is None or trail.shape != plain.shape:
            key = node, tuple(plain.shape), plain.dtype, plain.device
            trail = self.kept(key, lambda: self._found(tensor, node))
            self.recorder.trails.set(tensor, trail)
        return trail

    def _found(self, tensor: Any, node: ast.AST | None) -> Trail:
        place, site = footprint(tensor), self.site.binding(node) or self.site
        axes = tuple((Dim(size, Birth.FOUND, site),) for size in place.shape)
        is_handed_out = isinstance(node, ast.Name) and not site.source.definition(node)
        if is_handed_out and (loaded := batch_trail(self.recorder, place, site)):
            return loaded
        return Trail(axes, place.dtype, place.device, place.library, site)


def _bounded(table: dict[Hashable, Any]) -> dict[Hashable, Any]:
    if len(table) >= _MOST_REMEMBERED:
        table.clear()
    return table


class _Place:
    def __init__(self, probe: Probe, tensor: Any) -> None:
        vars(self).update(probe=probe, tensor=tensor)

    probe: Probe
    tensor: Any

    def __setitem__(self, index: Any, value: Any) -> None:
        self.probe.run("setitem", operator.setitem, (self.tensor, index, value), {})

    def __setattr__(self, name: str, value: Any) -> None:
        self.probe.run("setattr", setattr, (self.tensor, name, value), {})


class _Update:
    """Python reads from it, adds to what it read, and writes that back. It is all three."""

    def __init__(self, probe: Probe, whole: Any) -> None:
        self.probe, self.whole = probe, whole
        self.is_item = isinstance(getattr(probe.site.node, "target", None), ast.Subscript)
        self.is_of_a_tensor = self.is_item and IS_TENSOR[type(whole)]

    def __getitem__(self, key: Any) -> _Update:
        self.key, self.part = key, self.whole[key] if self.is_item else getattr(self.whole, key)
        return self

    def __iadd__(self, value: Any) -> Any:
        probe = self.probe
        if not self.is_of_a_tensor:
            return probe.operate(self.part, value)

        def update(part: Any, value: Any, of: Any, at: Any) -> None:
            of[at] = probe.operator(part, value)

        where = {"of": self.whole, "at": self.key}
        return probe.run(probe.spelling, update, (self.part, value), where)

    def __setitem__(self, key: Any, value: Any) -> None:
        if not self.is_item:
            setattr(self.whole, key, value)
        elif not self.is_of_a_tensor:
            self.whole[key] = value

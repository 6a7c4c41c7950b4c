"""Code that is given as a string reads its caller's variables, and assigns to them."""

import ast
import ctypes
import dis
import inspect
import sys
import textwrap
import weakref
from collections.abc import Callable
from types import FrameType
from typing import Any

from tensorlab.inspection.observing.steps import Trace
from tensorlab.inspection.observing.tracing import trace_in

_UNSET = object()


def trace_for(caller: FrameType, code: str, names: dict[str, Any]) -> Trace:
    """Run `code` as if it stood in the caller: what it assigns, the caller's next line reads."""
    if caller.f_locals is caller.f_globals and not names:
        return trace_in(code, caller.f_globals)
    before = {**caller.f_globals, **caller.f_locals, **names}
    after = dict(before)
    steps = trace_in(code, after)
    function, variables = caller.f_code, caller.f_locals
    is_a_function = bool(function.co_flags & inspect.CO_OPTIMIZED)
    local = {*function.co_varnames, *function.co_cellvars, *function.co_freevars}
    changed = {
        name: after.get(name, _UNSET)
        for name in before | after
        if before.get(name, _UNSET) is not after.get(name, _UNSET)
        and not (name in names or name.startswith("__"))
    }
    if is_a_function:
        outer = {name: changed.pop(name) for name in list(changed) if name not in local}
        steps.left_alone = _store_as_globals(caller, code, outer)
    for name, value in changed.items():
        _store(variables, name, value)
    if is_a_function and sys.version_info < (3, 13):  # until then, `f_locals` was only a copy
        ctypes.pythonapi.PyFrame_LocalsToFast(ctypes.py_object(caller), 0)
    return steps


def _store_as_globals(caller: FrameType, code: str, values: dict[str, Any]) -> list[str]:
    """A function reads as a global any name that its own text never assigns, so they go there.

    Unless `global` asks for it, only a global that was made in this way is replaced. The names of
    the others are returned.
    """
    home = caller.f_globals
    ours = home.setdefault("__explained__", {})
    instructions = dis.get_instructions(caller.f_code)
    declared = {op.argval for op in instructions if op.opname == "STORE_GLOBAL"}
    for node in ast.walk(ast.parse(textwrap.dedent(code).strip())) if values else ():
        declared.update(node.names if isinstance(node, ast.Global) else ())
    left_alone = []
    for name, value in values.items():
        old = home.get(name, caller.f_builtins.get(name, _UNSET))
        if name in declared:
            _store(home, name, value)
        elif old is _UNSET or (name in ours and ours[name]() is old):
            _store(home, name, value)
            ours[name] = _reference(value)
        else:
            left_alone.append(name)
    return left_alone


def _reference(value: object) -> Callable[[], object]:
    """A weak one if possible, so that no tensor is kept alive."""
    return weakref.ref(value) if type(value).__weakrefoffset__ else lambda: value


def _store(home: Any, name: str, value: object) -> None:
    if value is not _UNSET:
        home[name] = value
    elif isinstance(home, dict):
        home.pop(name, None)

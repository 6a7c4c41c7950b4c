"""What the caller calls its tensors, so that `show(x, x.T)` is labelled "x" and "x.T"."""

import ast
import inspect
import sys
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from types import FrameType

import executing

LONGEST_NAME = 28  # characters


def caller_names(tensors: Sequence[object], taken: Container[str] = ()) -> list[str]:
    """Distinct names for the first arguments of the function that calls this one."""
    caller, call = _call_to(sys._getframe(1))
    written = [_as_name(node) for node in _plain_arguments(call)] if call else []
    names: list[str] = []
    for place, tensor in enumerate(tensors):
        name = written[place] if place < len(written) else ""
        stem = name = name or _variable_holding(tensor, caller) or "tensor"
        count = 1
        while name in names or name in taken:
            count += 1
            name = f"{stem}{count}" if stem == "tensor" else f"{stem} ({count})"
        names.append(name)
    return names


def argument_names(args: Sequence[object], kwargs: Mapping[str, object]) -> dict[int, str]:
    """Names, by `id`, for all that the calling function was given, the members of lists too."""
    caller, call = _call_to(sys._getframe(1))
    names = {id(value): name for name, value in _variables(caller).items()}
    if call:
        keywords = [(k.value, kwargs.get(k.arg)) for k in call.keywords if k.arg]
        for node, value in [*zip(_plain_arguments(call), args, strict=False), *keywords]:
            names |= {key: name for key, name in _members(node, value) if name}
    return names


def caller_variables() -> dict[str, object]:
    """The variables of whoever called the function that calls this one."""
    widget = sys._getframe(1)
    return _variables(widget.f_back or widget)


def _members(node: ast.expr, value: object) -> Iterator[tuple[int, str]]:
    if not isinstance(value, list | tuple):
        yield id(value), _as_name(node)
    elif isinstance(node, ast.List | ast.Tuple) and len(node.elts) == len(value):
        yield from zip(map(id, value), map(_as_name, node.elts), strict=True)
    elif name := _as_name(node):
        yield from ((id(member), f"{name}[{place}]") for place, member in enumerate(value))


def _plain_arguments(call: ast.Call) -> Iterator[ast.expr]:
    return takewhile(lambda node: not isinstance(node, ast.Starred), call.args)


def _as_name(node: ast.expr) -> str:
    """Its text, or "" if that is too long to be a name."""
    text = ast.unparse(node)
    if not isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Call):
        text = f"({text})"
    return text if len(text) <= LONGEST_NAME else ""


def _call_to(widget: FrameType) -> tuple[FrameType, ast.Call | None]:
    """Who called a widget, and the call, unless that reaches it through another, like `map`."""
    caller, function = widget.f_back or widget, widget.f_code.co_name
    running = executing.Source.executing(caller)
    node = running.node or _call_among(running.statements or (), caller)
    if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] == function:
        return caller, node
    return caller, None


def _call_among(statements: Iterable[ast.AST], frame: FrameType) -> ast.Call | None:
    """In a notebook, `executing` gives up on a line of several statements: `y = x.T; show(y)`."""
    where = inspect.getframeinfo(frame, context=0).positions
    calls = (n for statement in statements for n in ast.walk(statement) if isinstance(n, ast.Call))
    spans = {(c.lineno, c.end_lineno, c.col_offset, c.end_col_offset): c for c in calls}
    return next((call for span, call in spans.items() if span == where), None)


def _variable_holding(tensor: object, frame: FrameType) -> str:
    variables = [*frame.f_locals.items(), *frame.f_globals.items()]
    return next((name for name, value in variables if value is tensor and name[0] != "_"), "")


def _variables(frame: FrameType) -> dict[str, object]:
    variables = frame.f_globals | dict(frame.f_locals)
    return {name: value for name, value in variables.items() if not name.startswith("_")}

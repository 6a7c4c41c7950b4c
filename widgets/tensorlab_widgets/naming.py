"""What the caller calls its tensors, so that `show(x, x.T)` is labelled "x" and "x.T"."""

import ast
import inspect
import linecache
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import takewhile
from types import FrameType

LONGEST_NAME = 28  # characters


def caller_names(tensors: Sequence[object], taken: Container[str] = ()) -> list[str]:
    """Distinct names for the first arguments of the function that calls this one."""
    widget = inspect.currentframe().f_back  # type: ignore[union-attr]
    assert widget is not None
    caller = widget.f_back or widget
    written = _arguments_as_written(caller, widget.f_code.co_name)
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
    widget = inspect.currentframe().f_back  # type: ignore[union-attr]
    assert widget is not None
    caller = widget.f_back or widget
    names = {id(value): name for name, value in _variables(caller).items()}
    if call := _call_to(widget.f_code.co_name, caller):
        keywords = [(k.value, kwargs.get(k.arg)) for k in call.keywords if k.arg]
        for node, value in [*zip(_plain_arguments(call), args, strict=False), *keywords]:
            names |= {key: name for key, name in _members(node, value) if name}
    return names


def caller_variables() -> dict[str, object]:
    """The variables of whoever called the function that calls this one."""
    widget = inspect.currentframe().f_back  # type: ignore[union-attr]
    assert widget is not None
    return _variables(widget.f_back or widget)


def _members(node: ast.expr, value: object) -> Iterator[tuple[int, str]]:
    if not isinstance(value, list | tuple):
        yield id(value), _as_name(node)
    elif isinstance(node, ast.List | ast.Tuple) and len(node.elts) == len(value):
        yield from zip(map(id, value), map(_as_name, node.elts), strict=True)
    elif name := _as_name(node):
        yield from ((id(member), f"{name}[{place}]") for place, member in enumerate(value))


def _arguments_as_written(frame: FrameType, function: str) -> list[str]:
    """The text of each positional argument, or "" for one that is too long to be a name."""
    call = _call_to(function, frame)
    return [_as_name(node) for node in _plain_arguments(call)] if call else []


def _plain_arguments(call: ast.Call) -> Iterator[ast.expr]:
    return takewhile(lambda node: not isinstance(node, ast.Starred), call.args)


def _as_name(node: ast.expr) -> str:
    text = ast.unparse(node)
    if not isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Call):
        text = f"({text})"
    return text if len(text) <= LONGEST_NAME else ""


def _call_to(function: str, frame: FrameType) -> ast.Call | None:
    call = _call_in_progress(frame)
    return call if call and ast.unparse(call.func).rpartition(".")[2] == function else None


def _call_in_progress(frame: FrameType) -> ast.Call | None:
    positions = list(frame.f_code.co_positions())  # One for every two bytes of instructions.
    first, last, start, stop = positions[frame.f_lasti // 2]
    source = linecache.getlines(frame.f_code.co_filename)
    if first is None or last is None or not 0 < first <= last <= len(source):
        return None
    lines = [line.encode() for line in source[first - 1 : last]]  # Columns count bytes.
    lines[-1] = lines[-1][:stop]
    lines[0] = lines[0][start:]
    try:
        node = ast.parse(b"".join(lines), mode="eval").body
    except SyntaxError:  # The file has been edited since it was run.
        return None
    return node if isinstance(node, ast.Call) else None


def _variable_holding(tensor: object, frame: FrameType) -> str:
    variables = [*frame.f_locals.items(), *frame.f_globals.items()]
    return next((name for name, value in variables if value is tensor and name[0] != "_"), "")


def _variables(frame: FrameType) -> dict[str, object]:
    variables = frame.f_globals | dict(frame.f_locals)
    return {name: value for name, value in variables.items() if not name.startswith("_")}

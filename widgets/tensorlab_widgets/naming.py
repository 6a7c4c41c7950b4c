"""What the caller calls its tensors, so that `show(x, x.T)` is labelled "x" and "x.T"."""

import ast
import inspect
import linecache
from collections.abc import Container, Sequence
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


def _arguments_as_written(frame: FrameType, function: str) -> list[str]:
    """The text of each positional argument, or "" for one that is too long to be a name."""
    call = _call_in_progress(frame)
    if call is None or ast.unparse(call.func).rpartition(".")[2] != function:
        return []
    texts = []
    for argument in call.args:
        if isinstance(argument, ast.Starred):
            break
        text = ast.unparse(argument)
        if not isinstance(argument, ast.Name | ast.Attribute | ast.Subscript | ast.Call):
            text = f"({text})"
        texts.append(text if len(text) <= LONGEST_NAME else "")
    return texts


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

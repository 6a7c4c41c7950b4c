"""Find where a layer was built, when that happened before the recording began."""

from __future__ import annotations

import ast
import linecache
from collections.abc import Callable

from tensorlab.inspection.code.source import Site, Source, called_name, is_learners


def where_built(layer: object, source_of: Callable[[str], Source | None]) -> Site | None:
    """The call that agrees best with this layer's numbers; among equals, in the newest file.

    Two such calls in one file leave it open, and then none is named.
    """
    kind = type(layer).__name__
    settings = [value for name, value in vars(layer).items() if not name.startswith("_")]
    settings = [value[0] if isinstance(value, tuple) and value else value for value in settings]
    sizes = [value for value in settings if type(value) is int]
    found, to_beat = None, -1
    for filename in list(linecache.cache)[::-1]:
        if not (is_learners(filename) and f"{kind}(" in "".join(linecache.getlines(filename))):
            continue
        source = source_of(filename)
        calls = [node for node in source.nodes if called_name(node) == kind] if source else []
        scores = {call: _agreement(call, sizes) for call in calls if isinstance(call, ast.Call)}
        best = [call for call, score in scores.items() if score == max(scores.values()) > to_beat]
        if source and best:
            found, to_beat = Site(source, best[0]) if len(best) == 1 else None, scores[best[0]]
        if to_beat == len(sizes[:2]):
            break
    return found


def _agreement(call: ast.Call, sizes: list[int]) -> int:
    """How many of its first sizes are written out and right. -1 if one is wrong."""
    pairs = [(_number(node), size) for node, size in zip(call.args[:2], sizes, strict=False)]
    written = [number == size for number, size in pairs if number is not None]
    return len(written) if all(written) else -1


def _number(node: ast.expr) -> int | None:
    match node:
        case ast.Constant(int(number)):
            return number
        case ast.BinOp(left, ast.Mult(), right):
            first, second = _number(left), _number(right)
            return first and second and first * second
    return None

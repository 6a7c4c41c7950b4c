"""Slips that show in the text of a wrong answer, whatever their effect happens to be.

Each remark is true of its line, but that line may be harmless. So it follows a diagnosis, and
never takes the place of one. The text is not trusted: it is parsed, and never run.
"""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator

from tensorlab import Tensor
from tensorlab.course.trials.trial import Fault, Trial
from tensorlab.course.trials.values import Elements, Opaque, shorten
from tensorlab.language import say

HAVE_AN_EFFECT = {"backward", "retain_grad", "register_hook", "sort"}  # a list sorts in place
SPEAK_OF_DROPPING = {"input-unchanged", "input-returned", "nothing-returned", "never-finishes"}


def remark(source: str, trial: Trial, misconception: str | None) -> str:
    """The first slip in `source`, in words. Empty if there is none."""
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(source)))
        return next(_remarks(source, nodes, trial, misconception), "")
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # such as a lambda's own line
        return ""


def _remarks(source: str, nodes: list[ast.AST], trial: Trial, name: str | None) -> Iterator[str]:
    def text(node: ast.AST) -> str:
        return shorten(ast.get_source_segment(source, node) or "", 80)

    given = dict(zip(trial.exercise.parameters, trial.case.before, strict=True))
    for node in nodes:
        match node:
            case ast.Assign() if turned := re.match(r"[^=]+=([+-]) ", text(node)):
                yield say(
                    "`{line}` replaces the old value: `={sign}` is not `{sign}=`.",
                    line=text(node),
                    sign=turned[1],
                )
            case ast.Assign([ast.Name()], ast.Name(old)) if trial.fault is Fault.INPUT_CHANGED:
                if isinstance(given.get(old), Elements):
                    yield say("`{line}` makes a second name, and no copy.", line=text(node))
            case ast.Expr(value) if name not in SPEAK_OF_DROPPING and not trial.first_index:
                if _only_gives_a_result(value, given):
                    yield say(
                        "The line `{line}` makes a new result, and then throws it away.",
                        line=text(node),
                    )
            case ast.For(ast.Name(item), _, [*_, ast.Assign([ast.Name(moved)])]) if item == moved:
                yield say(
                    "`{name} = ...` only moves the loop's name `{name}`, and changes nothing in "
                    "what you loop over.",
                    name=item,
                )
            case ast.For() if lost := _overwritten(node, nodes):
                yield say(
                    "Every turn of the loop replaces `{name}`, so only the last turn counts. "
                    "Should it build on the old value, as `+=` does?",
                    name=lost,
                )
            case ast.Return(ast.Tuple()) if name == "wrong-type" and re.search(
                r"\d,\d", text(node)
            ):
                yield say("A comma makes a tuple. A decimal is written with a point, as in `1.5`.")
            case ast.Subscript(ast.Subscript(ast.Name(whole), ast.Slice()), ast.Slice()):
                if isinstance(tensor := given.get(whole), Elements) and tensor.values.ndim > 1:
                    yield say(
                        "In `{part}`, both pairs of brackets cut dimension 0. To cut several "
                        "dimensions, put commas in one pair.",
                        part=text(node),
                    )
            case ast.Attribute(attr="T" | "t") if name == "dimension-lost":
                if isinstance(trial.yours, Elements) and trial.yours.values.ndim == 1:
                    yield say("A transpose does nothing to a 1-d tensor: it has no rows to turn.")


def _only_gives_a_result(value: ast.expr, given: dict[str, object]) -> bool:
    match value:
        case ast.Call(ast.Attribute(ast.Name(owner))) if isinstance(given.get(owner), Opaque):
            return False  # a module's `to` does change the module
        case ast.Call(ast.Attribute(attr=name), _, keywords):
            writes = name.endswith("_") or any(keyword.arg == "out" for keyword in keywords)
            return name in dir(Tensor) and name not in HAVE_AN_EFFECT and not writes
    return isinstance(value, ast.BinOp | ast.UnaryOp | ast.Subscript)


def _overwritten(loop: ast.For, nodes: list[ast.AST]) -> str | None:
    """A name that is given a start before the loop, and that each turn sets but never reads."""
    inside = [node for node in ast.walk(loop) if isinstance(node, ast.Name)]
    read = {node.id for node in inside if isinstance(node.ctx, ast.Load)}
    before = [node for node in nodes if isinstance(node, ast.Name) and node.lineno < loop.lineno]
    started = {node.id for node in before if isinstance(node.ctx, ast.Store)}
    for step in loop.body:
        match step:
            case ast.Assign([ast.Name(name)]) if name in started - read:
                return name
    return None

"""A general diagnosis names no place. To find it, try small changes until the answer is right.

The learner is told where that change is, and not what it is. This runs the learner's code, so it
is for `check` in their own kernel alone, and never for the grader.
"""

from __future__ import annotations

import ast
import copy
import itertools
from collections.abc import Iterator
from enum import Enum
from types import FunctionType
from typing import Any, NamedTuple

from tensorlab.course.catalogue import find
from tensorlab.course.exercise import Exercise
from tensorlab.course.trials import variations
from tensorlab.course.trials.isolation import generators_kept
from tensorlab.course.trials.layouts import with_other_layouts
from tensorlab.course.trials.outline import globals_read
from tensorlab.course.trials.rewriting import Edits, definition_in, rebuilt, with_fields
from tensorlab.course.trials.trial import cases_of, try_briefly
from tensorlab.course.trials.values import shorten
from tensorlab.language import phrase, say

MOST_REPAIRS, MOST_NODES = 400, 600
# Code that its author did not write must not reach files, or the notebook's own data.
HARMLESS = {
    *("torch", "np", "F", "nn", "math", "itertools", "Slice", "Mini"),
    *("abs", "all", "any", "bool", "divmod", "enumerate", "float", "int", "len", "list", "map"),
    *("max", "min", "print", "range", "reversed", "round", "sorted", "sum", "tuple", "zip"),
}
CONFUSED = [
    ("T", "mT"),
    ("shape", "strides"),
    ("size", "stride", "numel"),
    ("sum", "mean", "prod"),
    ("min", "max", "argmin", "argmax"),
    ("values", "indices"),
    ("cat", "stack"),
    ("zeros", "ones"),
]


class Where(Enum):
    ORDER = phrase("One small change would make it right: look at the order within `{part}`.")
    PART = phrase("One small change would make it right: look at `{part}`.")
    PART_OF = phrase("One small change would make it right: look at the `{part}` in `{whole}`.")
    INDENT = phrase("One small change would make it right: should `{part}` be inside the loop?")
    OUTDENT = phrase("One small change would make it right: should `{part}` come after the loop?")
    HOIST = phrase("One small change would make it right: should `{part}` come before the loop?")


class Repair(NamedTuple):
    where: Where
    parts: list[ast.AST]  # to point at
    edits: Edits


def pointer(exercise: Exercise, answer: Any, source: str) -> str:
    """A sentence on where to look. Empty if no one change is enough."""
    exercise = with_other_layouts(exercise)
    cases = list(cases_of(exercise))
    tree = _tree_of(answer, source)
    if tree is None or min(case.expected.seconds for case in cases) > variations.QUICK:
        return ""
    given = (pair for c in cases for pair in zip(tree.args.args, c.before, strict=False))
    vast = {a.arg for a, n in given if isinstance(n, int) and abs(n) > variations.LARGEST_NUMBER}
    with generators_kept(answer):
        for repair in itertools.islice(_repairs(tree, vast), MOST_REPAIRS):
            if (repaired := rebuilt(answer, tree, repair.edits)) is None:
                continue
            trials = (try_briefly(exercise, case, repaired) for case in cases)
            failed = next((trial for trial in trials if trial.fault), None)
            if failed is None:
                return _in_words(repair, tree, source)
            if failed.outcome.is_endless:
                break
            cases.sort(key=lambda case: case is not failed.case)  # it will refute the next too
    return ""


def _tree_of(answer: Any, source: str) -> ast.FunctionDef | None:
    """The answer's code, if it is a plain function that is safe to change."""
    if not isinstance(answer, FunctionType) or (tree := definition_in(source)) is None:
        return None
    if answer.__closure__ or tree.args.defaults or any(tree.args.kw_defaults):
        return None
    nodes = list(ast.walk(tree))
    if len(nodes) > MOST_NODES or any(isinstance(node, ast.Global) for node in nodes):
        return None
    imported = {node.name for node in nodes if isinstance(node, ast.alias)}
    others = {*globals_read(answer.__code__)} - HARMLESS  # fine if they are other exercises
    return tree if imported <= HARMLESS and all(map(find, others)) else None


def _in_words(repair: Repair, tree: ast.FunctionDef, source: str) -> str:
    def text(node: ast.AST) -> str:
        return shorten(" ".join((ast.get_source_segment(source, node) or "").split()), 80)

    parts = {*repair.parts}
    written = (node for node in ast.walk(tree) if isinstance(node, ast.expr | ast.stmt))
    *around, part = (node for node in written if parts <= {*ast.walk(node)})  # inwards
    if repair.where is Where.PART_OF and len(parts) == 1 and isinstance(around[-1], ast.Return):
        return say(Where.PART.value, part=text(part))
    if repair.where is not Where.PART_OF:
        is_an_index = isinstance(around[-1], ast.Subscript) and around[-1].slice is part
        return say(repair.where.value, part=text(around[-1] if is_an_index else part))
    listed = "`, `".join(dict.fromkeys(map(text, repair.parts)))
    wholes = [*around, part] if len(parts) > 1 else around
    whole = [node for node in wholes if not isinstance(node, ast.Tuple | ast.Slice)][-1]
    return say(repair.where.value, part=listed, whole=tree.name if whole is tree else text(whole))


def _repairs(tree: ast.FunctionDef, vast: set[str]) -> Iterator[Repair]:
    """The likelier slips come first. A `vast` name is never put in: nothing can stop `n ** n`."""
    nodes = [node for step in tree.body for node in ast.walk(step)]
    names = [node for node in nodes if isinstance(node, ast.Name)]
    own = {arg.arg for arg in tree.args.args} | variations.assigned_in(nodes)
    negated = {node.operand for node in nodes if isinstance(node, ast.UnaryOp)}
    numbers = {node: n for node in nodes if node not in negated and (n := _whole(node)) is not None}

    yield from (repair for node in [tree, *nodes] for repair in _indented_otherwise(node))
    for node in nodes:
        yield from (_at({node: new}, Where.ORDER) for new in _reordered(node))
    for node, n in numbers.items():
        others = dict.fromkeys([n + 1, n - 1, -n, 2 * n, 0, 1, 2, -1, -2])
        yield from (_at({node: ast.Constant(other)}) for other in others if other != n)
    for node in nodes:
        yield from (_at({node: new}, Where.PART) for new in _respelled(node))
    for node in [*numbers, *(n for n in names if n.id in own and type(n.ctx) is ast.Load)]:
        yield from (_at({node: ast.Name(new)}) for new in sorted(own - vast - {ast.unparse(node)}))
    for n, name in itertools.product(dict.fromkeys(numbers.values()), sorted(own - vast)):
        alike = [node for node in numbers if numbers[node] == n]
        for a, b in itertools.combinations(alike, 2):  # the same slip, for rows and for columns
            yield _at({a: ast.Name(name), b: ast.Name(name)})
    for (a, b), by in itertools.product(itertools.combinations(numbers, 2), (1, 2, -1)):
        if abs(numbers[a] - numbers[b]) == 1:  # two dimensions, counted from the wrong place
            yield _at({n: ast.Constant(numbers[n] + by) for n in (a, b)})
    for a, b in itertools.combinations(numbers, 2):
        if numbers[a] != numbers[b]:
            yield _at({a: b, b: a})
    for node in nodes:
        if isinstance(node, ast.Name | ast.Call | ast.Subscript | ast.BinOp):
            for sign, n in ((ast.Add, 1), (ast.Sub, 1), (ast.Mult, -1), (ast.Mult, 2)):
                yield _at({node: ast.BinOp(copy.copy(node), sign(), ast.Constant(n))})


def _at(new: dict[ast.AST, ast.AST], where: Where = Where.PART_OF) -> Repair:
    """A repair that points at the very nodes that it replaces."""
    return Repair(where, [*new], {id(node): new[node] for node in new})


def _whole(node: ast.AST) -> int | None:
    match node:
        case ast.Constant(int(n)) if not isinstance(n, bool):
            return n
        case ast.UnaryOp(ast.USub(), ast.Constant(int(n))):
            return -n
    return None


def _indented_otherwise(node: ast.AST) -> Iterator[Repair]:
    body = node.body if isinstance(node, ast.FunctionDef | ast.For | ast.With | ast.If) else []
    for i, loop in enumerate(body):
        if isinstance(loop, ast.For):
            before, (*inside, last), after = body[:i], loop.body, body[i + 1 :]
            if after:
                longer = with_fields(loop, body=[*loop.body, after[0]])
                yield Repair(Where.INDENT, [after[0]], {id(body): [*before, longer, *after[1:]]})
            if inside:
                shorter = with_fields(loop, body=inside)
                yield Repair(Where.OUTDENT, [last], {id(body): [*before, shorter, last, *after]})
                first, shorter = inside[0], with_fields(loop, body=loop.body[1:])
                yield Repair(Where.HOIST, [first], {id(body): [*before, first, shorter, *after]})


def _reordered(node: ast.AST) -> Iterator[ast.AST]:
    yield from variations.swapped(node, "args")
    yield from variations.swapped(node, "elts")
    if isinstance(node, ast.BinOp):
        yield with_fields(node, left=node.right, right=node.left)
    yield from variations.shuffled_slice(node)


def _respelled(node: ast.AST) -> Iterator[ast.AST]:
    """Another sign, other brackets, or one part more or fewer."""
    yield from variations.other_signs(node)
    yield from variations.regrouped(node)
    match node:
        case ast.BinOp(left, _, right):
            yield from (left, right, ast.UnaryOp(ast.USub(), right))
        case ast.UnaryOp(_, operand) if _whole(node) is None:
            yield operand
        case ast.AugAssign(target, _, value):
            yield ast.Assign([target], value, lineno=node.lineno)
        case ast.Call(ast.Attribute(owner) as method, arguments):
            yield from (owner, method, with_fields(node, args=[ast.Tuple(arguments)]))
            yield from (with_fields(node, args=[*arguments, ast.Constant(n)]) for n in (0, 1, -1))
        case ast.Call(ast.Name(name), [argument]):
            yield ast.Call(ast.Attribute(argument, name), [], [])
            yield with_fields(node, args=[ast.Call(ast.Name("len"), [argument], [])])
        case ast.Subscript(slice=ast.Name() | ast.Constant() | ast.UnaryOp() as index):
            for new in (ast.Slice(index), ast.Slice(None, index)):
                yield with_fields(node, slice=new)
        case ast.Attribute(attr=name):
            for alike in (names for names in CONFUSED if name in names):
                yield from (with_fields(node, attr=other) for other in alike if other != name)
            if name == "shape":
                yield from (ast.Subscript(copy.copy(node), ast.Constant(dim)) for dim in (0, -1))

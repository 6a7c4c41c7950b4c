"""Wrong answers further from the solution than `rewriting`'s, tried only when nothing else fits.

Some borrow a number or a method from the learner's code, so they cannot be recorded beforehand.
That code is not trusted: only small numbers, and methods on a list, are taken from it.
"""

from __future__ import annotations

import ast
import copy
import itertools
from collections.abc import Callable, Iterator
from contextlib import suppress

from tensorlab.course.exercise import Exercise, Function
from tensorlab.course.trials.outline import Outline
from tensorlab.course.trials.rewriting import (
    TAKE_A_DIM,
    Edits,
    rebuilt,
    renamed,
    solution_tree,
    with_fields,
)
from tensorlab.course.trials.trial import cases_of

QUICK = 0.05  # seconds. A slower solution cannot be run in hundreds of variations.
LARGEST_NUMBER = 1000
MOST_VARIATIONS = 250
METHODS = TAKE_A_DIM | {
    *("round", "floor", "ceil", "trunc", "abs", "sign", "sqrt", "square", "exp", "log", "log10"),
    *("log2", "expm1", "log1p", "norm", "cumprod", "isnan", "isinf", "isfinite", "argsort"),
    *("relu", "sigmoid", "tanh", "sin", "cos", "int", "long", "float", "arange", "linspace"),
    *("zeros", "ones", "rand", "randn", "repeat", "expand", "roll", "chunk", "split", "numel"),
}
PAIRS = {"max", "min", "median", "sort"}
SIGNS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.MatMult: "@"}

Variants = Iterator[tuple[Edits, str]]  # each with the learner's number or method, if it has one


def variations(exercise: Exercise, code: Outline) -> Iterator[tuple[str, Function, str]]:
    """Each misconception, an answer that has it, and what that borrowed. The telling come first."""
    if (tree := solution_tree(exercise)) is None:
        return
    nodes = list(ast.walk(tree))
    powers = [n for n in nodes if isinstance(n, ast.BinOp) and isinstance(n.op, ast.Pow)]

    def anywhere(edit: Callable[[ast.AST], Iterator[ast.AST]]) -> Variants:
        return (({id(node): new}, "") for node in nodes for new in edit(node))

    def at_every_power(edit: Callable[[ast.BinOp], ast.AST]) -> Variants:
        if len(powers) > 1:  # whoever is unsure of `**` is so every time
            yield {id(node): edit(node) for node in powers}, ""

    kinds = [
        ("wrong-number", _other_numbers(nodes, code)),
        ("wrong-method", _other_methods(nodes, code)),
        ("wrong-brackets", anywhere(regrouped)),
        ("slice-misread", anywhere(shuffled_slice)),
        ("step-missing", anywhere(_shortened)),
        ("stops-early", anywhere(lambda node: _early_returns(node, nodes))),
        ("wrong-operator", anywhere(other_signs)),
        ("call-order", anywhere(lambda node: swapped(node, "args"))),
        ("variables-swapped", _exchanged(nodes, exercise)),
        ("wrong-operator", at_every_power(lambda node: with_fields(node, op=ast.Mult()))),
        ("step-missing", at_every_power(lambda node: node.left)),
        ("wrong-variable", anywhere(lambda node: _other_names(node, nodes, exercise))),
        ("off-by-one", anywhere(lambda node: _one_out(node, exercise))),
        ("extra-step", _further_methods(nodes, code)),
    ]
    everything = ((name, *variant) for name, variants in kinds for variant in variants)
    for name, edits, borrowed in itertools.islice(everything, MOST_VARIATIONS):
        if answer := rebuilt(exercise.source, tree, edits):
            yield name, answer, borrowed


def _other_numbers(nodes: list[ast.AST], code: Outline) -> Variants:
    written = [n for n in nodes if isinstance(n, ast.Constant) and type(n.value) in (int, float)]
    negated = [n for n in nodes if isinstance(n, ast.UnaryOp) and n.operand in written]
    for text, node in itertools.product(dict.fromkeys(code.numbers), [*negated, *written]):
        with suppress(ValueError):
            if abs(number := float(text)) <= LARGEST_NUMBER and text != ast.unparse(node):
                yield {id(node): ast.Constant(number if "." in text else int(number))}, text


def _own_methods(nodes: list[ast.AST], code: Outline) -> list[str]:
    used = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    return sorted(METHODS.intersection(code.names) - used)


def _other_methods(nodes: list[ast.AST], code: Outline) -> Variants:
    for name, node in itertools.product(_own_methods(nodes, code), nodes):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and name in PAIRS:
            yield {id(node): ast.Attribute(renamed(node, name), "values")}, name
        elif isinstance(node, ast.Attribute) and node.attr in METHODS:
            yield {id(node): with_fields(node, attr=name)}, name
        elif isinstance(node, ast.Name) and node.id in METHODS:
            yield {id(node): ast.Name(name)}, name
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow):
            yield {id(node): ast.Call(ast.Attribute(node.left, name), [], [])}, name


def _further_methods(nodes: list[ast.AST], code: Outline) -> Variants:
    for name, node in itertools.product(_own_methods(nodes, code), nodes):
        if isinstance(node, ast.Call | ast.BinOp | ast.Name):
            yield {id(node): ast.Call(ast.Attribute(copy.copy(node), name), [], [])}, name
    for node in nodes:
        if isinstance(node, ast.BinOp) and (sign := SIGNS.get(type(node.op))):
            yield {id(node): with_fields(node, left=copy.copy(node))}, sign  # done twice


def regrouped(node: ast.AST) -> Iterator[ast.AST]:
    """The same signs in the same order, with the brackets elsewhere."""
    if isinstance(node, ast.BinOp):
        left, right = node.left, node.right
        if isinstance(left, ast.BinOp):
            yield ast.BinOp(left.left, left.op, ast.BinOp(left.right, node.op, right))
        if isinstance(right, ast.BinOp):
            yield ast.BinOp(ast.BinOp(left, node.op, right.left), right.op, right.right)
    match node:
        case ast.Call(func=ast.Attribute(value=ast.BinOp(left, operator, right)) as method):
            on_the_last = with_fields(node, func=with_fields(method, value=right))
            yield ast.BinOp(left, operator, on_the_last)
    match node:
        case ast.Call(func=ast.Attribute(value=inside, attr="sqrt")):  # as `** 1 / 2`
            yield ast.BinOp(inside, ast.Div(), ast.Constant(2))


def shuffled_slice(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.Slice):
        orders = dict.fromkeys(itertools.permutations([node.lower, node.upper, node.step]))
        yield from itertools.starmap(ast.Slice, list(orders)[1:])


def _shortened(node: ast.AST) -> Iterator[ast.AST]:
    """A statement left out, a slice left open, or an expression cut back to one of its parts."""
    if isinstance(node, ast.Expr | ast.Assign | ast.AugAssign):
        yield ast.Pass()
    elif isinstance(node, ast.Slice):
        yield ast.Slice()
    elif isinstance(node, ast.Call | ast.BinOp | ast.Subscript | ast.Attribute | ast.UnaryOp):
        for part in itertools.islice(ast.walk(node), 1, None):
            if isinstance(part, ast.Call | ast.BinOp | ast.Compare | ast.Subscript | ast.Name):
                yield part


def _early_returns(step: ast.AST, nodes: list[ast.AST]) -> Iterator[ast.AST]:
    """A value from one of the steps before the last, as the result."""
    if isinstance(step, ast.Expr | ast.Assign) and any(isinstance(n, ast.Return) for n in nodes):
        yield from (ast.Return(n) for n in ast.walk(step) if isinstance(n, ast.Call | ast.BinOp))


def other_signs(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.BinOp | ast.AugAssign):
        for sign in (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod):
            yield with_fields(node, op=sign())
    if isinstance(node, ast.BinOp):
        for sign in (ast.Sub, ast.Div):
            yield ast.BinOp(node.right, sign(), node.left)
        if getattr(node.right, "value", None) in (2, 0.5):  # a higher power may fill the memory
            yield with_fields(node, op=ast.Pow())
    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        for comparison in (ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE):
            yield with_fields(node, ops=[comparison()])


def _exchanged(nodes: list[ast.AST], exercise: Exercise) -> Variants:
    names = [node for node in nodes if isinstance(node, ast.Name)]
    for a, b in itertools.combinations(exercise.parameters, 2):
        other = {a: b, b: a}
        yield {id(n): ast.Name(other[n.id]) for n in names if n.id in other}, f"{a}`, `{b}"


def _one_out(node: ast.AST, exercise: Exercise) -> Iterator[ast.AST]:
    if isinstance(node, ast.Name) and type(cases_of(exercise)[0].given.get(node.id)) is int:
        for sign in (ast.Add, ast.Sub):
            yield ast.BinOp(copy.copy(node), sign(), ast.Constant(1))


def swapped(node: ast.AST, field: str) -> Iterator[ast.AST]:
    """Two of a call's `args`, or of a tuple's `elts`, in each other's places."""
    if isinstance(node, ast.expr) and isinstance(items := getattr(node, field, None), list):
        for a, b in itertools.combinations(range(len(items)), 2):
            changed = list(items)
            changed[a], changed[b] = items[b], items[a]
            yield with_fields(node, **{field: changed})


def _other_names(node: ast.AST, nodes: list[ast.AST], exercise: Exercise) -> Iterator[ast.AST]:
    own = {*exercise.parameters, *assigned_in(nodes)}
    if isinstance(node, ast.Name) and node.id in own and isinstance(node.ctx, ast.Load):
        yield from map(ast.Name, sorted(own - {node.id}))


def assigned_in(nodes: list[ast.AST]) -> set[str]:
    return {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}

"""Rewrite a syntax tree so that it reports to a recorder as it runs.

An expression `e` becomes `recorder.leave(recorder.enter(n), e)`, where `n` numbers the node and
`leave` hands the value straight back. Python still evaluates everything, once and in its own order.
"""

from __future__ import annotations

import ast
from types import CodeType
from typing import Any

LOOPS = (ast.For, ast.While, ast.Match)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
SEALED = (*LOOPS, *COMPREHENSIONS, ast.Lambda, ast.JoinedStr)
"""Nodes that run as they are: the recorder sees them start and end, and nothing in between."""

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_RECORDER = "\0the recorder"


def instrumented(source: str, filename: str, recorder: object) -> CodeType:
    """Compile `source` with calls to `recorder`. Nodes are numbered in the order of `ast.walk`."""
    tree = ast.parse(source)
    rewritten = ast.fix_missing_locations(_Instrumenter(tree).generic_visit(tree))
    assert isinstance(rewritten, ast.Module)
    code = compile(rewritten, filename, "exec", dont_inherit=True)
    # The recorder travels as a constant, so that no name of ours lands among the user's.
    constants = [recorder if isinstance(c, str) and c == _RECORDER else c for c in code.co_consts]
    return code.replace(co_consts=tuple(constants))


class _Instrumenter(ast.NodeTransformer):
    def __init__(self, tree: ast.Module) -> None:
        self.numbers = {node: number for number, node in enumerate(ast.walk(tree))}

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.stmt):
            return self.statement(node)
        if isinstance(node, ast.expr):
            return self.expression(node)
        return self.generic_visit(node)

    def statement(self, node: ast.stmt) -> ast.stmt:
        """`s` becomes `with recorder.statement(n): s`, which also sees an exception pass by."""
        if isinstance(node, ast.ImportFrom) and node.module == "__future__":
            return node
        if isinstance(node, ast.AugAssign):
            node.target = self.augmented_target(node.target)
            node.value = self.expression(node.value)
        elif isinstance(node, ast.AnnAssign):
            if node.value:
                node.target, node.value = self.visit(node.target), self.expression(node.value)
        elif isinstance(node, ast.If):
            self.branches(node)
        elif not isinstance(node, SEALED + _DEFINITIONS):
            self.generic_visit(node)
        item = ast.withitem(_hook("statement", self.number(node)))
        return ast.copy_location(ast.With([item], [node]), node)

    def branches(self, node: ast.If) -> None:
        node.test = self.condition(node.test)
        node.body = [self.statement(line) for line in node.body]
        match node.orelse:
            case [ast.If() as elif_branch]:
                self.branches(elif_branch)  # no `with` of its own: Python nests only twenty
            case lines:
                node.orelse = [self.statement(line) for line in lines]

    def expression(self, node: ast.expr) -> ast.expr:
        context = getattr(node, "ctx", ast.Load())
        if isinstance(node, ast.Subscript) and isinstance(context, ast.Store):
            node.value = _hook("items_to_set", self.enter(node), self.expression(node.value))
            node.slice = self.expression(node.slice)
            return node
        self.descend(node)
        if isinstance(node, ast.Starred) or not isinstance(context, ast.Load):
            return node
        return ast.copy_location(_hook("leave", self.enter(node), node), node)

    def descend(self, node: ast.expr) -> None:
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            # In `x.view(3)` the operand is `x`, and not the bound method.
            node.func.value = self.expression(node.func.value)
            node.args = [self.expression(argument) for argument in node.args]
            node.keywords = [self.visit(keyword) for keyword in node.keywords]
        elif isinstance(node, ast.BoolOp):
            node.values = [self.condition(value) for value in node.values]
        elif isinstance(node, ast.IfExp):
            node.test = self.condition(node.test)
            node.body, node.orelse = self.expression(node.body), self.expression(node.orelse)
        elif not isinstance(node, SEALED):
            self.generic_visit(node)

    def condition(self, node: ast.expr) -> ast.expr:
        """Leave `a and b` unwrapped where its truth is wanted, or `a` would be asked twice."""
        if isinstance(node, ast.BoolOp):
            self.descend(node)
            return node
        return self.expression(node)

    def augmented_target(self, node: ast.expr) -> Any:
        """In `a[i] += v` and `a.b += v`, let the recorder see what is read and what is put back."""
        if isinstance(node, ast.Subscript):
            hook, key = "items_to_update", self.expression(node.slice)
        elif isinstance(node, ast.Attribute):
            hook, key = "attributes_to_update", ast.Constant(node.attr)
        else:
            return node
        place = ast.Subscript(_hook(hook, self.expression(node.value)), key, ast.Store())
        return ast.copy_location(place, node)

    def enter(self, node: ast.AST) -> ast.expr:
        return _hook("enter", self.number(node))

    def number(self, node: ast.AST) -> ast.expr:
        return ast.Constant(self.numbers[node])


def _hook(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Attribute(ast.Constant(_RECORDER), name, ast.Load()), list(arguments), [])

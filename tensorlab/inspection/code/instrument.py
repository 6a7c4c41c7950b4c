"""Rewrite code so that each operation goes through a probe, which does it and watches.

`a + b` becomes `probe.operate(a, b)`, and `f(x)` becomes `probe.callee(f)(x)`. Python still
evaluates everything, once and in its own order. PyTorch's `TorchFunctionMode` would see only
PyTorch, and `sys.monitoring` shows no operator's operands, and is not in Python 3.11.
"""

from __future__ import annotations

import ast
import warnings
from collections.abc import Callable
from types import CodeType
from typing import Any

from tensorlab.inspection.code.source import Site, Source

_ATTRIBUTES_READ = ("T", "mT", "H", "mH", "real", "imag", "data", "shape")
_ATTRIBUTES_WRITTEN = ("data", "shape")
_COMPARISONS = (ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_LEFT_ALONE = ("annotation", "returns", "pattern", "type_params")
_PROBE = "\0probe "


def compiled(source: Source, probe_at: Callable[[Site], object] | None = None) -> CodeType:
    """The source's code: with a probe at each operation, or as it is."""
    with warnings.catch_warnings(action="ignore"):  # they were given when it was first read
        tree = ast.parse(source.text)
    if probe_at:
        tree = ast.fix_missing_locations(_Instrumenter(tree).visit(tree))
    code = compile(tree, source.filename, "exec", dont_inherit=True)

    def with_probes(constant: Any) -> Any:
        """Probes travel as constants, so that no name of ours lands among the learner's."""
        if isinstance(constant, CodeType):
            return constant.replace(co_consts=tuple(map(with_probes, constant.co_consts)))
        if probe_at and isinstance(constant, str) and constant.startswith(_PROBE):
            return probe_at(Site(source, source.nodes[int(constant.removeprefix(_PROBE))]))
        return constant

    result: CodeType = with_probes(code)
    return result


class _Instrumenter(ast.NodeTransformer):
    def __init__(self, tree: ast.Module) -> None:
        self.numbers = {node: number for number, node in enumerate(ast.walk(tree))}
        self.top_level = set(tree.body)

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.AugAssign):
            return self.augmented(node)
        kept = {name: getattr(node, name) for name in _LEFT_ALONE if getattr(node, name, None)}
        vars(node).update(dict.fromkeys(kept))
        self.generic_visit(node)
        vars(node).update(kept)
        return self.rewritten(node)

    def rewritten(self, node: ast.AST) -> ast.AST:
        match node:
            case ast.BinOp(left, _, right) | ast.Subscript(left, right, ast.Load()):
                return self.hook(node, "operate", left, right)
            case ast.Compare(left, [symbol], [right]) if isinstance(symbol, _COMPARISONS):
                return self.hook(node, "operate", left, right)
            case ast.UnaryOp(ast.USub() | ast.Invert(), x) if not isinstance(x, ast.Constant):
                return self.hook(node, "operate_on", x)
            case ast.Attribute(owner, name, ast.Load()) if name in _ATTRIBUTES_READ:
                return self.hook(node, "attribute", owner)
            case ast.Attribute(owner, name, ast.Store()) if name in _ATTRIBUTES_WRITTEN:
                node.value = self.hook(node, "place", owner)
            case ast.Subscript(owner, _, ast.Store()):
                node.value = self.hook(node, "place", owner)
            case ast.Call(ast.Attribute(ast.Name() as owner, "resize")):
                # `let_go(a) is a and a.resize(3)`: numpy would count a returned `a` as a reference.
                first = ast.Compare(self.hook(node, "let_go", owner), [ast.Is()], [owner])
                return ast.copy_location(ast.BoolOp(ast.And(), [first, node]), node)
            case ast.Call(ast.Attribute(owner, "resize") as method):
                method.value = self.hook(node, "let_go", owner)
            case ast.Call(function):
                node.func = self.hook(node, "callee", function)
            case ast.Assign([ast.Tuple() | ast.List()], value):
                node.value = self.hook(node, "unpack", value)
            case ast.Expr(value) if node in self.top_level and not _is_a_docstring(node):
                node.value = self.hook(node, "echo", value)
        return node

    def augmented(self, node: ast.AugAssign) -> ast.stmt:
        """The probe knows the true operator, so a target that it stands for needs only `+=`."""
        value, target = self.visit(node.value), node.target
        if isinstance(target, ast.Name):
            old = ast.copy_location(ast.Name(target.id, ast.Load()), target)
            update = self.hook(node, "operate", old, value)
            return ast.copy_location(ast.Assign([target], update), node)
        if isinstance(target, ast.Attribute) and target.attr.startswith("__"):
            node.value = value  # its true name is the compiler's secret
            return node
        key = ast.Constant(target.attr) if isinstance(target, ast.Attribute) else target.slice
        owner = self.hook(node, "updating", self.visit(target.value))
        place = ast.copy_location(ast.Subscript(owner, self.visit(key), ast.Store()), target)
        return ast.copy_location(ast.AugAssign(place, ast.Add(), value), node)

    def hook(self, node: ast.AST, name: str, *arguments: ast.expr) -> ast.expr:
        probe = ast.Constant(f"{_PROBE}{self.numbers[node]}")
        call = ast.Call(ast.Attribute(probe, name, ast.Load()), list(arguments), [])
        return ast.copy_location(call, node)


def _is_a_docstring(node: ast.Expr) -> bool:
    return isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)

"""Which calls are a tensor library's own work, and what each operation is called."""

from __future__ import annotations

import ast
import functools
import operator
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

from tensorlab.inspection.code.source import called_name

_LIBRARIES = ("tensorlab", "torch", "numpy")
_READ_THEIR_CALLER = (
    "tensorlab.inspection", "tensorlab.course", "torch.jit", "torch.fx", "torch._dynamo",
    "torch.testing", "numpy.testing",
)  # fmt: skip
_BUILT_IN = (float, int, bool, sum, abs, next)
_OPERATORS = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.FloorDiv: "floordiv",
    ast.Mod: "mod", ast.Pow: "pow", ast.MatMult: "matmul", ast.LShift: "lshift",
    ast.RShift: "rshift", ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor", ast.Eq: "eq",
    ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge", ast.USub: "neg",
    ast.Invert: "invert",
}  # fmt: skip


def operator_at(node: ast.AST) -> tuple[str, Any]:
    """The name of what a node does, and for all but a call, the function that does it."""
    match node:
        case ast.AugAssign(op=symbol):
            return _OPERATORS[type(symbol)], getattr(operator, f"__i{_OPERATORS[type(symbol)]}__")
        case ast.BinOp(op=sign) | ast.UnaryOp(sign) | ast.Compare(ops=[sign]):
            name = _OPERATORS.get(type(sign), "")
            return name, getattr(operator, f"__{name}__", None)
        case ast.Subscript():
            return "getitem", operator.getitem
        case ast.Attribute(attr=name):
            return name, operator.attrgetter(name)
    return called_name(node), None


def is_watched(function: Any, owner: Any) -> bool:
    """The learner's own functions are not: they run as they are, with probes inside."""
    kind = type(function)
    if kind is BuiltinFunctionType or kind is type:
        is_append = type(owner) is list and function.__name__ == "append"
        if is_append or function in _BUILT_IN:
            return True
        return _is_a_library(function.__module__ or type(owner).__module__)
    if kind is FunctionType or kind is MethodType or isinstance(function, type):
        return _is_a_library(getattr(function, "__module__", None))
    return _is_a_library(getattr(getattr(kind, "forward", kind), "__module__", None)) or (
        kind.__name__ == "cython_function_or_method" and _is_a_library(function.__module__)
    )


def is_layer(thing: object) -> bool:
    return hasattr(type(thing), "forward")


def name_of(function: Any, as_written: str) -> str:
    """`relu` after `activate = torch.relu`, and `Linear` for a layer of that class."""
    if is_layer(function):
        return type(function).__name__
    name = getattr(function, "__name__", "")
    is_plain = name.isidentifier() and not name.startswith("_") and not name.endswith(as_written)
    return name if is_plain else as_written


@functools.cache
def _is_a_library(module: str | None) -> bool:
    name = module or ""
    return name.partition(".")[0] in _LIBRARIES and not name.startswith(_READ_THEIR_CALLER)

"""A piece of the user's code while it runs: its syntax, and the values that went into it."""

from __future__ import annotations

import ast
import inspect
import operator
from dataclasses import dataclass, field
from functools import cached_property
from types import ModuleType
from typing import Any

import numpy as np

from tensorlab.inspection.instrument import SEALED
from tensorlab.inspection.libraries import is_tensor
from tensorlab.inspection.search import Named, tensors_in

PRODUCTS = ("matmul", "mm", "bmm", "mv", "dot")
RESHAPES = ("view", "reshape", "view_as", "reshape_as")
LIBRARIES = ("tensorlab", "torch", "numpy")
MOST_SHOWN = 4  # tensors on each side of a step

_ROOT = "<operand>"
_OPERATORS = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.FloorDiv: "floordiv",
    ast.Mod: "mod", ast.Pow: "pow", ast.MatMult: "matmul", ast.LShift: "lshift",
    ast.RShift: "rshift", ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor", ast.Eq: "eq",
    ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge",
}  # fmt: skip
_LOSSES = ("mse_loss", "l1_loss", "smooth_l1_loss", "huber_loss")
_LOSS_LAYERS = ("MSELoss", "L1Loss", "SmoothL1Loss", "HuberLoss")
_ELEMENTWISE = frozenset(_OPERATORS.values()) - {"matmul"} | {
    "subtract", "multiply", "div", "divide", "true_divide", "floor_divide", "remainder", "fmod",
    "power", "maximum", "minimum", "atan2", "arctan2", "hypot", "lerp", "where", "masked_fill",
    "copy", "isclose", "allclose", "greater", "less", "logical_and", "logical_or", "logical_xor",
    "equal", "not_equal", "greater_equal", "less_equal", "clamp", "clip", "addcmul", "addcdiv",
    *_LOSSES,
}  # fmt: skip


@dataclass
class Operand:
    """An expression that has been evaluated."""

    node: ast.AST
    value: Any
    items: list[Operand] = field(default_factory=list)  # of a list or tuple written out
    made_by: ast.AST | None = None  # the step that made its storage, if no variable has it yet

    @cached_property
    def source(self) -> str:
        return ast.unparse(self.node)


@dataclass
class Operation:
    """A node that is being evaluated, with those of its operands that are known so far."""

    node: ast.AST
    operands: list[Operand] = field(default_factory=list)
    started: bool = False  # are all the operands in, so that a failure is the operation's own?

    @property
    def name(self) -> str:
        """`view` for `x.view(3)`, `add` for `a + b` and `a += b`, `setitem` for `x[0] = 1`."""
        match self.node:
            case ast.Call(ast.Attribute(attr=name) | ast.Name(name)) | ast.Attribute(attr=name):
                return name
            case ast.BinOp(op=symbol) | ast.AugAssign(op=symbol):
                return _OPERATORS[type(symbol)]
            case ast.Compare(ops=[comparison]):
                return _OPERATORS.get(type(comparison), "")
            case ast.Subscript(ctx=context):
                return "setitem" if isinstance(context, ast.Store) else "getitem"
        return ""

    @property
    def is_library(self) -> bool:
        """Is this a tensor library's own work? Only that is ever safe to try again on stand-ins."""
        if isinstance(self.node, SEALED) or not self.operands:
            return False
        first = self.operands[0].value
        if isinstance(self.node, ast.Call):
            return is_tensor(first) or _is_from_a_library(first)
        if isinstance(self.node, ast.Subscript) and _is_a_numpy_indexer(first):
            return True
        if isinstance(self.node, ast.Attribute | ast.Subscript):
            return is_tensor(first)  # `model.weight` and `batch["image"]` only look something up
        return any(is_tensor(operand.value) for operand in self.operands)

    @property
    def is_elementwise(self) -> bool:
        return self.is_library and self.name.removesuffix("_") in _ELEMENTWISE

    @property
    def is_loss(self) -> bool:
        """Is this a loss that broadcasts its two tensors, as a function or as a layer?"""
        return self.layer_kind in _LOSS_LAYERS or (self.is_library and self.name in _LOSSES)

    @property
    def layer(self) -> Any:
        """What is called in `layer(x)` or `model.layer(x)`, found without running any code."""
        if not (isinstance(self.node, ast.Call) and self.operands):
            return None
        first = self.operands[0].value
        if not isinstance(self.node.func, ast.Attribute):
            return first
        attributes = getattr(first, "__dict__", {})
        return attributes.get("_modules", attributes).get(self.name)

    @property
    def layer_kind(self) -> str:
        return type(self.layer).__name__

    @property
    def positional(self) -> list[Any]:
        """The arguments as a function would get them: a method's own tensor comes first."""
        if isinstance(self.node, ast.AugAssign):
            return [operand.value for operand in self.operands[-2:]]
        if not isinstance(self.node, ast.Call):
            return [operand.value for operand in self.operands]
        first, *rest = self.operands
        values = [first.value] if is_tensor(first.value) else []
        for node, operand in zip(self.node.args, rest, strict=False):
            spread = isinstance(node, ast.Starred) and isinstance(operand.value, list | tuple)
            values += operand.value if spread else [operand.value]
        return values

    @property
    def keywords(self) -> dict[str, Any]:
        if not isinstance(self.node, ast.Call):
            return {}
        given = self.operands[1 + len(self.node.args) :]
        values: dict[str, Any] = {}
        for keyword, operand in zip(self.node.keywords, given, strict=False):
            if keyword.arg:
                values[keyword.arg] = operand.value
            elif isinstance(operand.value, dict):
                values |= operand.value
        return values

    @property
    def tensor_operands(self) -> list[Operand]:
        """The tensors that have an expression of their own, as `a` and `b` in `cat([a, b])`."""
        operands = self.operands[-2:] if isinstance(self.node, ast.AugAssign) else self.operands
        spelt_out = [item for operand in operands for item in operand.items or [operand]]
        return [operand for operand in spelt_out if is_tensor(operand.value)]

    def inputs(self, *, inside_objects: bool = False) -> list[Named]:
        """Every tensor that went in, in the order written."""
        spelt_out = [item for operand in self.operands for item in operand.items or [operand]]
        return [
            (path.replace(_ROOT, operand.source), tensor)  # most operands never need their source
            for operand in spelt_out
            for path, tensor in tensors_in([(_ROOT, operand.value)], inside_objects=inside_objects)
        ]

    def shown_inputs(self) -> list[Named]:
        """The first few inputs, each once. In `x[i] += v` they are `x[i]` and `v`."""
        is_update = isinstance(self.node, ast.AugAssign) and self.started
        named = [(o.source, o.value) for o in self.tensor_operands] if is_update else self.inputs()
        return list(dict(named).items())[:MOST_SHOWN]

    def repeat(self, name: str, positional: list[Any], keywords: dict[str, Any]) -> Any:
        """Do the same kind of call or operator on other arguments."""
        if isinstance(self.node, ast.AugAssign):
            return getattr(operator, f"__i{name}__")(*positional)
        if not isinstance(self.node, ast.Call):
            return getattr(operator, f"__{name}__")(*positional)
        first = self.operands[0].value
        if is_tensor(first):
            return getattr(positional[0], name)(*positional[1:], **keywords)
        function = getattr(first, name) if isinstance(first, ModuleType) else first
        return function(*positional, **keywords)


def _is_a_numpy_indexer(thing: object) -> bool:
    """`a.flat[3]` and `np.r_[a, b]` are operations, though what they index is no array."""
    return isinstance(thing, np.flatiter) or type(thing).__module__ == type(np.r_).__module__


def _is_from_a_library(thing: object) -> bool:
    if isinstance(thing, ModuleType):
        return thing.__name__.partition(".")[0] in LIBRARIES
    module = getattr(thing, "__module__", None) if inspect.isroutine(thing) else None
    return isinstance(thing, np.ufunc) or str(module).partition(".")[0] in LIBRARIES

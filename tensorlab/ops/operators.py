"""`+`, `@`, `<` and the rest. Each is another spelling of an operation."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from tensorlab.core import dtypes
from tensorlab.core.promotion import NUMBERS
from tensorlab.core.tensor import Tensor
from tensorlab.ops import arithmetic, logic
from tensorlab.ops.signatures import Operand, conversion_advice, type_name

Operator = Callable[[Tensor, Any], Tensor]
_OPERANDS = (Tensor, *NUMBERS)


def operator(symbol: str, function: Callable[[Any, Any], Tensor]) -> Operator:
    """`tensor <symbol> other`."""

    def apply(self: Tensor, other: Any) -> Any:
        if isinstance(other, _OPERANDS):
            return function(self, other)
        # As in PyTorch, an array on the right takes over, and a list is simply unequal.
        if isinstance(other, np.ndarray) or (
            symbol in ("==", "!=") and isinstance(other, (list, tuple))
        ):
            return NotImplemented
        return _refuse(symbol, self, other, other)

    return apply


def reflected(symbol: str, function: Callable[[Any, Any], Tensor]) -> Operator:
    """`other <symbol> tensor`, which Python tries when `other` does not know what to do."""

    def apply(self: Tensor, other: Any) -> Any:
        if isinstance(other, _OPERANDS):
            return function(other, self)
        if symbol == "*" and isinstance(other, (list, tuple)):
            return NotImplemented  # so that Python can repeat the list
        return _refuse(symbol, other, self, other)

    return apply


def _refuse(symbol: str, left: object, right: object, stranger: object) -> Any:
    if advice := conversion_advice(stranger):
        raise TypeError(
            f"unsupported operand type(s) for {symbol}: '{type_name(left)}' and "
            f"'{type_name(right)}'. {advice}"
        )
    return NotImplemented


def subtracted_from(other: Operand, tensor: Tensor) -> Tensor:
    return arithmetic.rsub(tensor, other)


def divided_into(other: Operand, tensor: Tensor) -> Tensor:
    return arithmetic.reciprocal(tensor) * other


def invert(tensor: Tensor) -> Tensor:
    if tensor.dtype.is_floating_point:
        raise TypeError(
            "~ (operator.invert) is only implemented on integer and Boolean-type tensors. "
            "It binds tighter than a comparison, so write ~(x > 0)."
        )
    return logic.bitwise_not(tensor)


def positive(tensor: Tensor) -> Tensor:
    if tensor.dtype is dtypes.bool_:
        raise RuntimeError("The `+` operator, on a bool tensor is not supported.")
    return tensor

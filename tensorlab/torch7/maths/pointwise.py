"""Maths on one element at a time. Nothing broadcasts, and types do not mix."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from tensorlab.torch7.base import BaseTensor
from tensorlab.torch7.maths.forms import FLOATS, Operation, operation
from tensorlab.torch7.scalars import Array, Number, element


def beside(x: BaseTensor, other: BaseTensor | Number) -> Array:
    """The second operand in the type and shape of the first. Only the count must agree."""
    if not isinstance(other, BaseTensor):
        return element(other, x._dtype)
    x._require_type_of(other)
    if other.nElement() != x.nElement():
        raise ValueError(
            f"inconsistent tensor size: {x.nElement()} elements against {other.nElement()}. "
            "Torch7 does not broadcast; stretch the smaller one with expandAs"
        )
    return other._values().reshape(x._values().shape)


def _product(x: BaseTensor, factors: tuple[Any, ...]) -> Array:
    return functools.reduce(np.multiply, (beside(x, factor) for factor in factors))


@operation("tensor number", "tensor [number] tensor", in_place=True)
def add(x: BaseTensor, *term: Any) -> Any:
    """x + v, x + y, or x + v*y."""
    return x._values() + _product(x, term)


@operation("tensor number", "tensor [number] tensor", in_place=True)
def csub(x: BaseTensor, *term: Any) -> Any:
    """x - v, x - y, or x - v*y."""
    return x._values() - _product(x, term)


@operation("tensor number", in_place=True)
def mul(x: BaseTensor, factor: Number) -> Any:
    """Multiply by a number, which an integer tensor first cuts to an integer."""
    return x._values() * beside(x, factor)


@operation("tensor tensor", in_place=True)
def cmul(x: BaseTensor, y: BaseTensor) -> Any:
    """Multiply element by element."""
    return x._values() * beside(x, y)


def _divisor(x: BaseTensor, divisor: BaseTensor | Number) -> Array:
    values = beside(x, divisor)
    if values.dtype.kind != "f" and not values.all():
        raise ZeroDivisionError(f"a {x._typename} holds integers, so it cannot divide by zero")
    return values


def _quotient(dividend: Array, divisor: Array) -> Any:
    if dividend.dtype.kind == "f":
        return dividend / divisor
    return (dividend - np.fmod(dividend, divisor)) // divisor  # C cuts toward zero


@operation("tensor number", in_place=True)
def div(x: BaseTensor, divisor: Number) -> Any:
    """Divide by a number. Integers are cut toward zero."""
    return _quotient(x._values(), _divisor(x, divisor))


@operation("tensor tensor", in_place=True)
def cdiv(x: BaseTensor, y: BaseTensor) -> Any:
    """Divide element by element."""
    return _quotient(x._values(), _divisor(x, y))


@operation("tensor number", in_place=True)
def fmod(x: BaseTensor, divisor: Number) -> Any:
    """The remainder with the sign of x."""
    return np.fmod(x._values(), _divisor(x, divisor))


@operation("tensor number", in_place=True)
def remainder(x: BaseTensor, divisor: Number) -> Any:
    """The remainder with the sign of the divisor."""
    return np.remainder(x._values(), _divisor(x, divisor))


@operation("tensor number number", in_place=True)
def clamp(x: BaseTensor, low: Number, high: Number) -> Any:
    """Raise what is below `low`, and lower what is above `high`."""
    values, least = x._values(), beside(x, low)
    return np.where(values < least, least, np.minimum(values, beside(x, high)))


@operation("tensor number", "number tensor", types=FLOATS, in_place=True)
def pow(base: Any, exponent: Any) -> Any:
    """Each element to the power of a number, or a number to the power of each element."""
    x = base if isinstance(base, BaseTensor) else exponent
    return np.power(beside(x, base), beside(x, exponent), dtype=np.float64).astype(x._dtype)


@operation("tensor", types=("Int", "Long", *FLOATS), in_place=True)
def abs(x: BaseTensor) -> Any:
    """The absolute value of each element."""
    return np.abs(x._values())


def _of_floats(name: str, function: Callable[[Array], Any]) -> Operation:
    def compute(x: BaseTensor) -> Any:
        return function(x._values().astype(np.float64)).astype(x._dtype)

    compute.__name__, compute.__doc__ = name, f"The {name} of each element of a Float or Double."
    return operation("tensor", types=FLOATS, in_place=True)(compute)


def _halves_away_from_zero(values: Array) -> Any:
    fraction, whole = np.modf(values)
    return whole + np.trunc(2 * fraction)


sqrt = _of_floats("sqrt", np.sqrt)
exp = _of_floats("exp", np.exp)
log = _of_floats("log", np.log)
sin = _of_floats("sin", np.sin)
cos = _of_floats("cos", np.cos)
tanh = _of_floats("tanh", np.tanh)
sigmoid = _of_floats("sigmoid", lambda values: 1 / (1 + np.exp(-values)))
floor = _of_floats("floor", np.floor)
ceil = _of_floats("ceil", np.ceil)
round = _of_floats("round", _halves_away_from_zero)


def _comparison(name: str, sign: str, function: Callable[[Array, Array], Any]) -> Operation:
    def compute(x: BaseTensor, other: Any) -> Any:
        return function(x._values(), beside(x, other))

    compute.__name__, compute.__doc__ = name, f"A ByteTensor with 1 where x {sign} other."
    return operation("tensor number", "tensor tensor", converts=True)(compute)


lt = _comparison("lt", "<", np.less)
le = _comparison("le", "<=", np.less_equal)
gt = _comparison("gt", ">", np.greater)
ge = _comparison("ge", ">=", np.greater_equal)
eq = _comparison("eq", "==", np.equal)
ne = _comparison("ne", "!=", np.not_equal)


@operation("tensor tensor -> boolean")
def equal(x: BaseTensor, y: BaseTensor) -> bool:
    """Whether sizes and elements are the same. `==` asks whether x and y are one object."""
    x._require_type_of(y)
    return np.array_equal(x._values(), y._values())

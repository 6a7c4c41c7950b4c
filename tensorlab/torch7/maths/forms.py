"""The three forms of a Torch7 call, from one definition.

`torch.add(x, y)` allocates, `torch.add(r, x, y)` and `r.add(x, y)` fill `r`, and `x.add(y)` works
in place. Only the kinds of the arguments tell them apart, so each operation lists what it takes.
"""

import functools
import inspect
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import MethodType
from typing import Any

import numpy as np

from tensorlab.torch7.base import TENSOR_TYPES, BaseTensor
from tensorlab.torch7.generator import Generator
from tensorlab.torch7.scalars import Array, DType, is_number
from tensorlab.torch7.storage import LongStorage

FLOATS = ("Float", "Double")
COMPUTING = ("Byte", "Char", "Short", "Int", "Long", *FLOATS)
EVERY_TYPE = (*COMPUTING, "Half")

_KINDS = {
    BaseTensor: "tensor",
    LongStorage: "LongStorage",
    Generator: "generator",
    bool: "boolean",
    list: "list",
    tuple: "list",
}


@dataclass(eq=False)
class Operation:
    """A function that computes arrays or a number, made callable in every form.

    A signature is a row of kinds, such as "tensor [number] tensor"; "sizes" stands for numbers or
    a LongStorage. One that ends in "-> number" or "-> boolean" takes no result tensor.
    """

    compute: Callable[..., Any]
    signatures: Sequence[str]
    types: Sequence[str]
    in_place: bool
    converts: bool
    results: int

    def __post_init__(self) -> None:
        self.compute.__signature__ = _by_position(self.compute)  # type: ignore[attr-defined]
        functools.update_wrapper(self, self.compute)
        self.name = self.compute.__name__
        self._patterns = {_pattern(text): "->" not in text for text in self.signatures}

    def __call__(self, *arguments: Any) -> Any:
        return self._run(*self._split(arguments))

    def __get__(self, tensor: BaseTensor | None, owner: type) -> Callable[..., Any]:
        @functools.wraps(self.compute)
        def method(*arguments: Any) -> Any:
            results, operands = self._split(arguments)
            return self._run(results or (operands[:1] if self.in_place else ()), operands)

        return method if tensor is None else MethodType(method, tensor)

    def _split(self, arguments: Sequence[Any]) -> tuple[Sequence[Any], Sequence[Any]]:
        """Leading tensors that no signature has room for are the results."""
        kinds = [_kind(argument) for argument in arguments]
        for count in range(self.results + 1):
            if kinds[:count] != ["tensor"] * count:
                break
            operands = "".join(f"{kind} " for kind in kinds[count:])
            for pattern, takes_results in self._patterns.items():
                if (takes_results or not count) and pattern.fullmatch(operands):
                    return arguments[:count], arguments[count:]
        expected = " or ".join(f"({text.partition(' ->')[0]})" for text in self.signatures)
        raise TypeError(f"{self.name} takes {expected}, not ({' '.join(kinds)})")

    def _run(self, results: Sequence[BaseTensor], operands: Sequence[Any]) -> Any:
        dtype = self._working_type([*operands, *results])
        with np.errstate(all="ignore"):
            computed = self.compute(*operands)
        if isinstance(computed, tuple):
            targets = [*results, None, None]
            return tuple(map(self._deliver, computed, targets))
        if not isinstance(computed, np.ndarray):
            return computed
        if self.converts and not results:
            results = [TENSOR_TYPES[np.dtype(np.uint8) if computed.dtype == bool else dtype]()]
        return self._deliver(computed, results[0] if results else None)

    def _working_type(self, arguments: Sequence[Any]) -> DType:
        """The type of the first tensor, or else the default, if this operation has it."""
        tensors = (each for each in arguments if isinstance(each, BaseTensor))
        kind = type(next(tensors, None) or BaseTensor._default())
        if kind._typename not in (f"torch.{name}Tensor" for name in self.types):
            raise TypeError(
                f"{kind._typename} has no {self.name}, which is for {', '.join(self.types)}; "
                "convert with float() or double()"
            )
        return kind._dtype

    def _deliver(self, values: Array, result: BaseTensor | None) -> BaseTensor:
        if result is None:
            return TENSOR_TYPES[values.dtype]._holding(values)
        if result._dtype != values.dtype and not self.converts:
            made = TENSOR_TYPES[values.dtype]._typename
            raise TypeError(f"{self.name} gives a {made} here, not a {result._typename}")
        return result.resize(*values.shape)._write(values)


def operation(
    *signatures: str,
    types: Sequence[str] = COMPUTING,
    in_place: bool = False,
    converts: bool = False,
    results: int = 1,
) -> Callable[[Callable[..., Any]], Operation]:
    """Define an operation. With `converts`, its values are cast to the type of the result."""
    return lambda compute: Operation(compute, signatures, types, in_place, converts, results)


def _by_position(function: Callable[..., Any]) -> inspect.Signature:
    """What `?` shows. Lua has no keyword arguments, and so no form takes any."""
    return inspect.Signature(
        [
            each.replace(kind=each.POSITIONAL_ONLY) if each.kind != each.VAR_POSITIONAL else each
            for each in inspect.signature(function).parameters.values()
        ]
    )


def _kind(argument: object) -> str:
    if is_number(argument):
        return "number"
    known = (name for kind, name in _KINDS.items() if isinstance(argument, kind))
    return next(known, type(argument).__name__)


def _pattern(signature: str) -> re.Pattern[str]:
    parts = []
    for word in signature.partition("->")[0].split():
        kind = word.strip("[]")
        part = "(number )+|LongStorage " if kind == "sizes" else f"{kind} "
        parts.append(f"({part})" if kind == word else f"({part})?")
    return re.compile("".join(parts))

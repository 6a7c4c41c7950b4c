"""Running the same code under PyTorch and under tensorlab, and saying how they differ.

Every comparison is Python source, run once with `torch` bound to PyTorch and once with `torch`
bound to tensorlab. A failure report is therefore the very code that failed.
"""

import functools
from collections.abc import Iterable
from math import inf, nan
from types import CodeType, ModuleType
from typing import Any, NamedTuple

import numpy as np

Scope = dict[str, Any]


class Check(NamedTuple):
    """An expression, its value under PyTorch, and the (rtol, atol) allowed, if any."""

    expression: str
    expected: Any
    tolerance: tuple[float, float] | None = None


class Outcome(NamedTuple):
    """What some code did under PyTorch: the exception it raised and what held afterwards."""

    error: Exception | None
    checks: list[Check]


def describe(error: Exception) -> str:
    return f"{type(error).__name__}: {error}".splitlines()[0]


def contrast(expected: str, got: str, width: int = 200) -> str:
    """Two comment lines. Long texts are cut to the place where they begin to differ."""
    start = next((i for i, (a, b) in enumerate(zip(expected, got, strict=False)) if a != b), 0)
    start = start - 40 if start > width // 2 and max(len(expected), len(got)) > width else 0
    expected, got = (
        "..." * (start > 0) + text[start : start + width] + "..." * (len(text) > start + width)
        for text in (expected, got)
    )
    return f"# expected: {expected}\n# got:      {got}"


def new_scope(module: ModuleType) -> Scope:
    return {"torch": module, "inf": inf, "nan": nan}


@functools.lru_cache(maxsize=4096)
def compiled(source: str, mode: str) -> CodeType:
    return compile(source, "<comparison>", mode)


def execute(source: str, scope: Scope) -> Exception | None:
    """Run statements and return the exception they raise, if any."""
    try:
        exec(compiled(source, "exec"), scope)
    except Exception as error:
        return error
    return None


def evaluate(expression: str, scope: Scope) -> Any:
    return eval(compiled(expression, "eval"), scope)


def observe(expressions: Iterable[str], scope: Scope) -> list[Check]:
    return [Check(expression, evaluate(expression, scope)) for expression in expressions]


def metadata(name: str) -> list[str]:
    """Expressions for the type, shape and dtype of the tensor called `name`."""
    return [
        f"isinstance({name}, torch.Tensor)",
        f"tuple({name}.shape)",
        f"str({name}.dtype).split('.')[-1]",
    ]


def layout(name: str, scope: Scope) -> list[str]:
    """Expressions for the strides and offset that locate an element."""
    if evaluate(name, scope).numel() == 0:
        return []
    strides = f"[s for s, n in zip({name}.stride(), {name}.shape) if n > 1]"
    return [strides, f"{name}.storage_offset()"]


def sharing(name: str, others: Iterable[str], scope: Scope) -> list[str]:
    """Expressions for whether `name` shares each other's storage. Empty storage has no address."""
    if not evaluate(name, scope).untyped_storage().nbytes():
        return []
    return [
        f"{name}.untyped_storage().data_ptr() == {other}.untyped_storage().data_ptr()"
        for other in others
        if other != name and scope[other].untyped_storage().nbytes()
    ]


def same_error(actual: Exception | None, expected: Exception | None) -> bool:
    """A subclass will do, except that "not implemented" does not count as a RuntimeError."""
    if actual is None or expected is None:
        return actual is expected
    wanted = next(kind for kind in type(expected).__mro__ if kind.__module__ == "builtins")
    if isinstance(actual, NotImplementedError):
        return wanted is NotImplementedError
    return isinstance(actual, wanted)


def same_value(actual: Any, check: Check, module: ModuleType) -> bool:
    if isinstance(actual, str):
        actual = actual.replace(f"{module.__name__}.", "torch.")
    if actual == check.expected:
        return True
    if check.tolerance is None:
        return False
    rtol, atol = check.tolerance
    got, wanted = np.array(actual, dtype=float), np.array(check.expected, dtype=float)
    return got.shape == wanted.shape and np.allclose(got, wanted, rtol, atol, equal_nan=True)


def difference(source: str, expected: Outcome, scope: Scope) -> str | None:
    """Run `source` in the module's scope; return lines of Python that show how it differs."""
    module = scope["torch"]
    error = execute(source, scope)
    if not same_error(error, expected.error):
        wanted, got = (describe(e) if e else "no exception" for e in (expected.error, error))
        return contrast(wanted, got)
    for check in expected.checks:
        try:
            actual = evaluate(check.expression, scope)
            if same_value(actual, check, module):
                continue
            got = repr(actual).replace("\n", " ")
        except Exception as failure:
            got = describe(failure)
        return f"print({check.expression})\n{contrast(repr(check.expected), got)}"
    return None

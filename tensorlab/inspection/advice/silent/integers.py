"""Whole numbers that wrap round, and fractions that are cut off to fit among whole numbers."""

from __future__ import annotations

import ast
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from tensorlab.core.dtypes import Array
from tensorlab.inspection.advice import origins
from tensorlab.inspection.advice.findings import Note, SilentRule, exhibit
from tensorlab.inspection.advice.remedies import conversion, with_suffixes
from tensorlab.inspection.dimensions.families import Family
from tensorlab.inspection.memory.libraries import is_tensor
from tensorlab.inspection.memory.numbers import has_values, numbers
from tensorlab.inspection.observing.events import Event, Operand
from tensorlab.language import say

_EXACTLY: dict[str, Callable[..., Any]] = {
    "add": np.add, "sub": np.subtract, "mul": np.multiply, "pow": np.power, "neg": np.negative,
    "square": np.square, "matmul": np.matmul, "mm": np.matmul, "dot": np.dot,
}  # fmt: skip
_TOTALS: dict[str, Callable[..., Any]] = {
    "sum": np.sum,
    "prod": np.prod,
    "cumsum": np.sum,
    "cumprod": np.prod,
}
_WRAP_ON_PURPOSE = (ast.Mod, ast.BitAnd, ast.BitXor, ast.RShift, ast.LShift)  # as hashes do
_LARGEST_CHECKED = 4_000_000  # elements


class Integers(SilentRule):
    kind = "overflow"
    _exact: Array | None = None  # of the running event, worked out before it writes

    def before(self, event: Event) -> None:
        self._exact, operands = None, event.operands
        if not (any(_is_whole(o.dtype) for o in operands) and all(map(_can_be_checked, operands))):
            return
        with np.errstate(all="ignore"):
            self._exact = _exact_result(event)
        if event.name in ("setitem", "fill", "copy", "full_like") and _is_whole(operands[0].dtype):
            self._stored(event, operands[0], event.args[-1] if "dtype" not in event.kwargs else 0)

    def after(self, event: Event) -> None:
        exact, self._exact = self._exact, None
        made = event.target.trail if event.target else event.trails[0] if event.trails else None
        if not (made and event.operands and _is_whole(made.dtype)):
            return
        given = event.operands[0]
        is_converted = given.dtype not in (made.dtype, "bool")
        if exact is not None:
            if made.dtype != "int64":
                self.watch(event)
            self._wrapped(event, exact, made.dtype)
        elif event.name == "floordiv" and not event.target:
            self._shares(event, made.dtype)
        elif event.family is Family.CAST and is_converted and has_values(given.value):
            self._converted(event, given.source, numbers(given.value), made.dtype)

    def _wrapped(self, event: Event, exact: Array, dtype: str) -> None:
        is_a_hash = any(isinstance(n, _WRAP_ON_PURPOSE) for n in ast.walk(event.site.statement))
        if is_a_hash or dtype in ("uint32", "uint64") or not (facts := _overflow(exact, dtype)):
            return
        given = event.target or next(o for o in event.operands if _is_whole(o.dtype))
        cause = say(
            "The true result reaches {worst:,.0f}, but {dtype} holds only {low:,} to {high:,}, so "
            "it wraps round.",
            **facts,
        )
        wider = conversion(given, "float64" if dtype == "int64" else "int64")
        edits = [(o, wider) for o in event.operands[: 1 + (event.family is Family.PRODUCT)]]
        remedies = [] if event.target else with_suffixes(event, *edits)
        self._report(event, cause, *origins.of_dtype(given), remedies=remedies)

    def _stored(self, event: Event, target: Operand, value: Any) -> None:
        if not _is_numeric(value) or (values := numbers(value)).dtype.kind not in "iuf":
            return
        fractions = np.empty(0)
        if values.dtype.kind == "f":
            self.watch(event)
            fractions = values[np.isfinite(values) & (np.abs(values - np.round(values)) > 1e-4)]
        is_a_picture = target.dtype == "uint8" and values.size > 1 and values.max() > 2
        if fractions.size and not is_a_picture:
            cause = say(
                "{name} is {dtype}, so a value such as {value:.4g} is cut down to {whole} when it "
                "is stored there.",
                name=target.source,
                dtype=target.dtype,
                value=fractions[0],
                whole=int(fractions[0]),
            )
            self._report(event, cause, *origins.of_dtype(target), kind="truncation")
        else:
            self._wrapped(event, values, target.dtype)

    def _shares(self, event: Event, dtype: str) -> None:
        """Parts divided by their own total with `//`."""
        parts, total = event.operands[0], event.operands[-1]
        if total.trail.name == "sum" and total.trail.inputs[:1] == (parts.trail,):
            shares = numbers(parts.value) / np.maximum(numbers(total.value), 1)
            self._converted(event, f"{parts.source} / {total.source}", shares, dtype)

    def _converted(self, event: Event, name: str, values: Array, dtype: str) -> None:
        """To convert is to ask for fractions to go, but not for everything to."""
        if values.dtype.kind not in "iuf" or not np.isfinite(values).all():
            return
        sizes = np.abs(values)
        if facts := _overflow(np.trunc(values), dtype):
            cause = say(
                "{name} reaches {worst:,.0f}, but {dtype} holds only {low:,} to {high:,}, so it "
                "wraps round.",
                name=name,
                **facts,
            )
            self._report(event, cause)
        elif values.size > 3 and sizes.max() <= 1 and (sizes % 1 > 0).mean() > 0.5:
            cause = say(
                "The values of {name} lie between {low:.3g} and {high:.3g}, so as {dtype} nearly "
                "all of them become 0.",
                name=name,
                low=values.min(),
                high=values.max(),
                dtype=dtype,
            )
            self._report(event, cause, kind="truncation")

    def _report(self, event: Event, cause: str, *notes: Note, **fields: Any) -> None:
        exhibits, is_shown = list(map(exhibit, event.operands[:2])), event.site.is_only_shown
        self.report(event.site, cause, *notes, exhibits=exhibits, is_a_question=is_shown, **fields)


def _exact_result(event: Event) -> Any:
    """What arithmetic on whole numbers would give if nothing wrapped round, or else None."""
    first = event.operands[0]
    if event.name in _TOTALS and _is_whole(first.dtype) and first.shape:
        return _TOTALS[event.name](numbers(first.value).astype(float), event.along)
    is_plain = set(event.kwargs) <= {"of", "at"} and all(map(_is_numeric, event.args))
    if event.name in _EXACTLY and is_plain and all("float" not in o.dtype for o in event.operands):
        return _EXACTLY[event.name](*(numbers(given).astype(float) for given in event.args))
    return None


def _can_be_checked(operand: Operand) -> bool:
    return has_values(operand.value) and math.prod(operand.shape) <= _LARGEST_CHECKED


def _is_whole(dtype: str) -> bool:
    return "int" in dtype


def _is_numeric(given: object) -> bool:
    return is_tensor(given) or isinstance(given, int | float | np.number)


def _overflow(values: Array, dtype: str) -> dict[str, Any] | None:
    """If a value does not fit, the facts for a sentence about the worst."""
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    if not (values.size and (values.max() > float(high) or values.min() < float(low))):
        return None
    worst = values.max() if values.max() > float(high) else values.min()
    return {"worst": float(worst), "dtype": dtype, "low": low, "high": high}

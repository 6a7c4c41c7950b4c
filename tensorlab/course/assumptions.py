"""An answer that is right on some inputs and wrong on others has assumed something. Find what."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any

from tensorlab.course.exercise import Function
from tensorlab.course.isolation import function_of
from tensorlab.course.running import run
from tensorlab.course.trials import Trial
from tensorlab.course.values import Array, leaves


def layout_assumption(answer: Function, trials: Sequence[Trial]) -> str | None:
    """Does it come right once the same values lie in a storage of their own, in reading order?"""
    failed = [trial for trial in trials if not trial.has_right_values]
    for trial in failed:
        if _is_contiguous(trial) and not _has_offset(trial):
            return None
        tidied = run(trial.exercise, answer, trial.case.line, _fresh_copies)
        if not trial.with_outcome(tidied).has_right_values:
            return None
    if all(map(_has_offset, failed)) and any(map(_is_contiguous, failed)):
        return "offset-ignored"
    return "contiguous-only"


def _is_contiguous(trial: Trial) -> bool:
    return all(tensor.is_contiguous() for tensor in trial.case.tensors)


def _has_offset(trial: Trial) -> bool:
    return any(tensor.offset for tensor in trial.case.tensors)


def _fresh_copies(arguments: list[Any]) -> list[Any]:
    return [x.contiguous().clone() if hasattr(x, "contiguous") else x for x in arguments]


def hidden_assumption(answer: Function, trials: Sequence[Trial]) -> str | None:
    """Is there one thing about the inputs that tells the successes from the failures?"""
    passed = [trial for trial in trials if trial.has_right_values]
    failed = [trial for trial in trials if not trial.has_right_values]
    telling = [trial for trial in passed if not trial.case.is_trivial]

    def separates(feature: Callable[[Trial], Hashable]) -> bool:
        return not set(map(feature, telling)) & set(map(feature, failed))

    if separates(_rank) and any(_rank(trial) >= 2 for trial in telling):
        return "fixed-rank"
    if any(map(_is_square, telling)) and not any(map(_is_square, failed)):
        return "square-only"
    written = _whole_numbers_in(answer)
    for trial in telling:
        for label, sizes in _sizes(trial):
            is_written = all(size in written or size - 1 in written for size in sizes)
            never_fails = all((label, sizes) not in _sizes(other) for other in failed)
            if is_written and never_fails and max(sizes, default=0) > 1:
                return "fixed-size"
    return None


def _rank(trial: Trial) -> int:
    """The dimensions of the first tensor, or the length of a first argument such as a shape."""
    if trial.case.tensors:
        return trial.case.tensors[0].ndim
    first = next(iter(trial.case.before), None)
    return len(first) if isinstance(first, tuple) else 0


def _is_square(trial: Trial) -> bool:
    shapes = [tensor.shape for tensor in trial.case.tensors]
    return bool(shapes) and all(len(set(shape)) < len(shape) for shape in shapes)


def _sizes(trial: Trial) -> Iterator[tuple[str, tuple[int, ...]]]:
    """Each size, or set of sizes, that an answer might have taken for granted."""
    for position, argument in enumerate(trial.case.before):
        if isinstance(argument, Array):
            yield f"{position}.shape", argument.values.shape
            yield f"{position}.numel", (argument.values.size,)
            for dim, size in enumerate(argument.values.shape):
                yield f"{position}.shape[{dim}]", (size,)
        elif isinstance(argument, int):
            yield f"{position}", (argument,)


def _whole_numbers_in(answer: Function) -> set[int]:
    function = function_of(answer)
    constants = leaves(function.__code__.co_consts) if function else ()
    return {constant for constant in constants if type(constant) is int}

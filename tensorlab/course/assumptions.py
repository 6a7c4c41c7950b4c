"""An answer that is right on some inputs and wrong on others has assumed something. Find what."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from tensorlab.course.exercise import Function
from tensorlab.course.isolation import function_of
from tensorlab.course.patterns import equal
from tensorlab.course.recording import outcomes_on_positives, without_signs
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
    ranks = set(map(_rank, telling))
    if max(ranks, default=0) >= 2 and ranks.isdisjoint(map(_rank, failed)):
        return "fixed-rank"
    squares_work = any(map(_is_square, telling)) and not any(map(_is_square, failed))
    squares_work &= len(failed) > 1 or all(map(_is_square, telling))  # one failure may be chance
    if squares_work and (_asks_for_a_size(answer) or all(map(_is_square, telling))):
        return "square-only"
    if _has_fixed_size(answer, telling, failed):
        return "fixed-size"
    if telling and _fails_on_negatives(answer, trials):
        return "positive-only"
    return "square-only" if squares_work else None


def _fails_on_negatives(answer: Function, trials: Sequence[Trial]) -> bool:
    """Does it fail just where an element is negative, and come right without the minus signs?"""
    if any(trial.has_right_values == _has_negatives(trial) for trial in trials):
        return False
    exercise = trials[0].exercise
    for trial, expected in zip(trials, outcomes_on_positives(exercise), strict=True):
        yours = run(exercise, answer, trial.case.line, without_signs)
        case = replace(trial.case, expected=expected)
        if expected.failure or not Trial(exercise, case, yours).has_right_values:
            return False
    return True


def _has_negatives(trial: Trial) -> bool:
    return any(isinstance(x, Array) and (x.values < 0).any() for x in leaves(trial.case.before))


def stops_at_a_fixed_size(trials: Sequence[Trial]) -> bool:
    """Is each result the right one, cut off at one size, as by the 10 in `x[:10]`?"""
    pairs = [trial.as_numbers for trial in trials]
    blocks = [pair for pair in pairs if pair and pair[0].ndim == pair[1].ndim]
    if len(blocks) < len(trials) or not any(trial.has_right_values for trial in trials):
        return False
    cuts = {
        (dim, size)
        for yours, expected in blocks
        for dim, size in enumerate(yours.shape)
        if size != expected.shape[dim]
    }
    if len(cuts) != 1:
        return False
    [(dim, size)] = cuts
    kept = (*[slice(None)] * dim, slice(size))
    return size > 1 and all(
        yours.ndim > dim and equal(yours, expected[kept]) for yours, expected in blocks
    )


def _has_fixed_size(answer: Function, passed: Sequence[Trial], failed: Sequence[Trial]) -> bool:
    """Is a size, or its last index, written in the code, and does that size always work?"""
    written = {number for number in _whole_numbers_in(answer) if number > 1}
    unsafe = {sizes for trial in failed for sizes in _sizes(trial)}
    safe = {sizes for trial in passed for sizes in _sizes(trial)} - unsafe
    return any(
        sizes and all(size in written or size - 1 in written for size in sizes) for _, sizes in safe
    )


def _rank(trial: Trial) -> int:
    """The dimensions of the first tensor, or else the length of a shape or an index."""
    if trial.case.tensors:
        return trial.case.tensors[0].ndim
    tuples = (item for item in trial.case.before if isinstance(item, tuple))
    return next((len(item) for item in tuples if all(type(n) is int for n in item)), 0)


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
        elif isinstance(argument, list):
            yield f"len({position})", (len(argument),)
        elif isinstance(argument, int):
            yield f"{position}", (argument,)


def _asks_for_a_size(answer: Function) -> bool:
    function = function_of(answer)
    return function is not None and bool({"len", "shape", "size"} & {*function.__code__.co_names})


def _whole_numbers_in(answer: Function) -> set[int]:
    function = function_of(answer)
    constants = leaves(function.__code__.co_consts) if function else ()
    return {constant for constant in constants if type(constant) is int}

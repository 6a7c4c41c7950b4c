"""An answer that is right on some inputs and wrong on others has assumed something. Find what."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tensorlab.course.diagnosis.patterns import equal, unequal_sizes
from tensorlab.course.trials.asking import Observations
from tensorlab.course.trials.recording import outcomes_on_positives
from tensorlab.course.trials.trial import Trial
from tensorlab.course.trials.values import Elements


def layout_assumption(seen: Observations) -> str | None:
    """Does it come right once the same values lie in a storage of their own, in reading order?"""
    for trial in (failed := seen.wrong):
        tidied = seen.probes.get((trial.case.line, "tidy"))
        if tidied is None or not trial.with_outcome(tidied).has_right_values:
            return None
    if all(t.case.has_offset for t in failed) and any(t.case.is_contiguous for t in failed):
        return "offset-ignored"
    return "contiguous-only"


def hidden_assumption(seen: Observations) -> str | None:
    """Is there one thing about the inputs that tells the successes from the failures?"""
    code, failed = seen.outline, seen.wrong
    telling = [t for t in seen.trials if t.has_right_values and not t.case.is_trivial]
    ranks = set(map(_rank, telling))
    if max(ranks, default=0) >= 2 and ranks.isdisjoint(map(_rank, failed)):
        return "fixed-rank"
    squares_work = any(map(_is_square, telling)) and not any(map(_is_square, failed))
    squares_work &= len(failed) > 1 or all(map(_is_square, telling))  # one failure may be chance
    asks_for_a_size = not {"len", "shape", "size"}.isdisjoint(code.names)
    if squares_work and (asks_for_a_size or all(map(_is_square, telling))):
        return "square-only"
    if _has_fixed_size(seen, telling):
        return "fixed-size"
    if telling and _fails_on_negatives(seen):
        return "positive-only"
    return "square-only" if squares_work else None


def _fails_on_negatives(seen: Observations) -> bool:
    """Does it fail just where an element is negative, and come right without the minus signs?"""
    if any(trial.has_right_values == trial.case.has_negatives for trial in seen.trials):
        return False
    for trial, expected in zip(seen.trials, outcomes_on_positives(seen.exercise), strict=True):
        yours = seen.probes.get((trial.case.line, "positive"), trial.outcome)
        case = replace(trial.case, expected=expected)
        if expected.failure or not Trial(seen.exercise, case, yours).has_right_values:
            return False
    return True


def stops_at_a_fixed_size(trials: Sequence[Trial]) -> bool:
    """Is each result the right one, cut off at one size, as by the 10 in `x[:10]`?"""
    pairs = [trial.as_numbers for trial in trials]
    blocks = [pair for pair in pairs if pair and pair[0].ndim == pair[1].ndim]
    if len(blocks) < len(trials) or not any(trial.has_right_values for trial in trials):
        return False
    cuts = {(dim, pair[0].shape[dim]) for pair in blocks for dim in unequal_sizes(*pair)}
    if len(cuts) != 1:
        return False
    [(dim, size)] = cuts
    kept = (*[slice(None)] * dim, slice(size))
    return size > 1 and all(
        yours.ndim > dim and equal(yours, expected[kept]) for yours, expected in blocks
    )


def _has_fixed_size(seen: Observations, passed: Sequence[Trial]) -> bool:
    """Is a size, or its last index, written in the code, and does that size always work?"""
    if {*seen.outline.numbers} <= {*seen.outline_of(seen.exercise.source).numbers}:
        return False  # the solution has them all too
    written = {*seen.outline.numbers} - {"0", "1"}
    unsafe = {sizes for trial in seen.wrong for sizes in _sizes(trial)}
    safe = {sizes for trial in passed for sizes in _sizes(trial)} - unsafe
    return any(
        sizes and all({str(size), str(size - 1)} & written for size in sizes) for _, sizes in safe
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
        if isinstance(argument, Elements):
            yield f"{position}.shape", argument.values.shape
            yield f"{position}.numel", (argument.values.size,)
            for dim, size in enumerate(argument.values.shape):
                yield f"{position}.shape[{dim}]", (size,)
        elif isinstance(argument, list):
            yield f"len({position})", (len(argument),)
        elif isinstance(argument, int):
            yield f"{position}", (argument,)

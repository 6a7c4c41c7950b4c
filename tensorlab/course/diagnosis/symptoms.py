"""Symptoms: what one trial looks like when a certain misconception is behind it.

Within each group the more exact symptom comes first. `a` is yours, and `b` the expected.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from tensorlab.course.diagnosis import patterns
from tensorlab.course.trials.trial import Trial
from tensorlab.course.trials.values import Block, Elements, Opaque, dtypes, numbers, same_kind

Test = Callable[[Trial], bool]
Symptoms = Iterator[tuple[str, Test]]


def kinds_of_result() -> Symptoms:
    yield "method-not-called", lambda t: _left_unchanged(t) and _is_a_method(t.outcome.value)
    yield "input-unchanged", _left_unchanged
    yield "nothing-returned", lambda t: t.yours is None
    yield "method-returned", lambda t: _is_a_method(t.yours)
    yield "list-returned", lambda t: isinstance(t.expected, Elements) and isinstance(t.yours, list)
    yield "tensor-returned", lambda t: _is_a_tensor(t.yours) and not dtypes(t.expected)
    yield "wrong-type", lambda t: first_unlike(t.yours, t.expected) is not None


def _is_a_method(thing: Any) -> bool:
    return isinstance(thing, Opaque) and thing.is_callable


def has_many_for_one(trial: Trial) -> bool:
    is_one = type(trial.expected) in (int, float)
    return is_one and isinstance(trial.yours, Elements) and trial.yours.values.size > 1


def _is_a_tensor(thing: Any) -> bool:
    return isinstance(thing, Elements) and thing.kind == "tensor"


def _left_unchanged(trial: Trial) -> bool:
    return trial.written is not None and trial.same(trial.yours, trial.case.before[trial.written])


def first_unlike(yours: Any, expected: Any) -> tuple[Any, Any] | None:
    if not same_kind(yours, expected):
        return yours, expected
    if isinstance(expected, list | tuple):
        return next(filter(None, map(first_unlike, yours, expected)), None)
    return None


def near_misses() -> Symptoms:
    yield "input-returned", lambda t: any(t.same(t.yours, given) for given in t.case.before)
    yield "dimension-kept", _numerically(patterns.dimension_kept)
    yield "dimension-lost", _numerically(patterns.dimension_lost)
    yield "transposed", _numerically(patterns.transposed)
    yield "dimensions-out-of-order", _numerically(patterns.dimensions_out_of_order)
    yield "wrong-shape", _numerically(patterns.wrong_shape)
    yield "column-major", _with_the_inputs(_read_down_the_columns)
    yield "reversed", _numerically(patterns.backwards)
    yield "reversed", lambda t: isinstance(t.yours, tuple) and t.same(t.yours[::-1], t.expected)
    yield "scrambled", _with_the_inputs(_reshaped_not_permuted)
    yield "truncated", _with_the_inputs(_truncated)
    yield "wrong-sign", _numerically(lambda a, b: patterns.equal(a, -b.astype(float)))


def far_misses() -> Symptoms:
    # Too long on one input and too short on another is not one slip in counting.
    one_out = patterns.one_too_long_or_short
    yield "off-by-one", _numerically(lambda a, b: a.shape > b.shape and one_out(a, b))
    yield "off-by-one", _numerically(lambda a, b: a.shape < b.shape and one_out(a, b))
    yield "off-by-one", _miscounted
    yield "accidental-broadcast", _numerically(patterns.accidental_broadcast)


def vague_misses() -> Symptoms:
    yield "too-much-written", _wrote(set.__gt__)
    yield "too-little-written", _wrote(set.__lt__)
    yield "wrong-part-written", _wrote(set.isdisjoint)
    yield "wrong-value-written", _wrote(set.__eq__)
    yield "wrong-order", _numerically(_shuffled)
    yield "signs-lost", _numerically(lambda a, b: patterns.equal(a, np.abs(b)))
    yield "wrong-scale", _numerically(patterns.wrong_scale)


def remote_misses() -> Symptoms:
    """These say only what kind of difference there is. A cause is better, where one is found."""
    yield "mask-returned", _numerically(lambda a, b: a.dtype == bool != b.dtype)
    yield "position-for-value", _numerically(patterns.counts_up)
    yield "wrong-shift", _numerically(patterns.wrong_shift)
    yield "wrong-filler", _numerically(patterns.wrong_filler)
    yield "first-only", _numerically(patterns.right_at_first)


def misshapes() -> Symptoms:
    yield "not-reduced", _numerically(lambda a, b: a.ndim > b.ndim and a.size >= b.size)
    yield "too-few-dimensions", _numerically(lambda a, b: a.ndim < b.ndim)
    yield "too-much-kept", _numerically(lambda a, b: patterns.part_of(b, a))
    yield "too-little-kept", _numerically(patterns.part_of)
    yield "wrong-size", _numerically(lambda a, b: bool(patterns.unequal_sizes(a, b)))


def across_trials(failed: Sequence[Trial]) -> str | None:
    """A single number shows no pattern, but those of several trials may."""
    pairs = [trial.as_numbers for trial in failed]
    if len(pairs) < 2 or not all(pair and pair[0].size == pair[1].size == 1 for pair in pairs):
        return None
    yours, expected = np.array([[side.item() for side in pair] for pair in pairs if pair]).T
    if patterns.wrong_scale(yours, expected):
        return "wrong-scale"
    return "wrong-shift" if patterns.wrong_shift(yours, expected) else None


def _shuffled(yours: Block, expected: Block) -> bool:
    is_alike = yours.shape == expected.shape and expected.dtype != bool
    return is_alike and patterns.same_elements(yours, expected)


def _wrote(compare: Callable[[set[int], set[int]], bool]) -> Test:
    """Compare the places that the answer wrote to with those that the solution did."""

    def test(trial: Trial) -> bool:
        if trial.written is None or (pair := trial.as_numbers) is None:
            return False
        before = numbers(trial.case.before[trial.written])
        if before is None or any(side.shape != before.shape for side in pair):
            return False
        return compare(*({*np.flatnonzero(side != before).tolist()} for side in pair))

    return test


def _numerically(pattern: Callable[[Block, Block], bool]) -> Test:
    """A difference that only a tight tolerance sees would fit every pattern, so it fits none."""
    return lambda t: bool((pair := t.as_numbers) and not patterns.equal(*pair) and pattern(*pair))


def _with_the_inputs(pattern: Callable[[Block, Block, list[Block]], bool]) -> Test:
    return lambda trial: _numerically(lambda a, b: pattern(a, b, trial.case.blocks))(trial)


def _read_down_the_columns(yours: Block, expected: Block, inputs: list[Block]) -> bool:
    reads_like = patterns.wrong_shape
    return any(reads_like(given, expected) and reads_like(given.T, yours) for given in inputs)


def _reshaped_not_permuted(yours: Block, expected: Block, inputs: list[Block]) -> bool:
    """The right elements, but in the input's reading order, or in that of another permutation."""
    if expected.ndim < 2 or not patterns.same_elements(yours, expected):
        return False
    return any(patterns.wrong_shape(x, yours) for x in [*inputs, *patterns.permutations(expected)])


def _truncated(yours: Block, expected: Block, inputs: list[Block]) -> bool:
    has_integers = any(block.dtype.kind in "iu" for block in [yours, *inputs])
    return has_integers and expected.dtype.kind == "f" and patterns.equal(yours, np.trunc(expected))


def _miscounted(trial: Trial) -> bool:
    """A count or a position can be one out. An element taken from an input is simply wrong."""
    is_data = isinstance(trial.expected, Elements) and trial.case.blocks
    if is_data or (pair := trial.as_numbers) is None:
        return False
    yours, expected = pair
    return expected.dtype.kind == "i" and any(patterns.equal(yours, expected + n) for n in (1, -1))

"""Ways in which one block of numbers can be a near miss for another.

Each function takes yours and the expected, as numpy arrays that are known to differ.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import numpy as np

from tensorlab.course.trials.values import Block, close, differing

ROUNDING = 1e-4


def equal(yours: Block, expected: Block) -> bool:
    return close(yours, expected, ROUNDING)


def dimension_kept(yours: Block, expected: Block) -> bool:
    return yours.ndim > expected.ndim and equal(yours.squeeze(), expected.squeeze())


def dimension_lost(yours: Block, expected: Block) -> bool:
    return yours.ndim < expected.ndim and equal(yours.squeeze(), expected.squeeze())


def transposed(yours: Block, expected: Block) -> bool:
    return expected.ndim == 2 and equal(yours, expected.T)


def dimensions_out_of_order(yours: Block, expected: Block) -> bool:
    return any(equal(yours, reordered) for reordered in permutations(expected))


def permutations(block: Block) -> Iterator[Block]:
    return (block.transpose(order) for order in itertools.permutations(range(block.ndim)))


def wrong_shape(yours: Block, expected: Block) -> bool:
    return equal(yours.ravel(), expected.ravel())


def backwards(yours: Block, expected: Block) -> bool:
    flips = [np.flip(expected), *(np.flip(expected, dim) for dim in range(expected.ndim))]
    return any(equal(yours, flipped) for flipped in flips)


def same_elements(yours: Block, expected: Block) -> bool:
    return equal(np.sort(yours, axis=None), np.sort(expected, axis=None))


def factor(yours: Block, expected: Block) -> float:
    """How many times too large it is, where the expected value is largest."""
    largest = np.argmax(np.abs(expected))
    return float(yours.flat[largest]) / float(expected.flat[largest])


def wrong_scale(yours: Block, expected: Block) -> bool:
    """One factor is all that is wrong. It takes several different values to show that."""
    if yours.shape != expected.shape or len(np.unique(expected[expected != 0])) < 2:
        return False
    by = factor(yours, expected)
    return by != 0 and abs(by - 1) > ROUNDING and equal(yours, expected * by)


def wrong_shift(yours: Block, expected: Block) -> bool:
    """One amount has been added to every value."""
    if yours.shape != expected.shape or len(np.unique(expected)) < 2:
        return False
    shifts = yours.astype(float) - expected
    return bool(shifts.all()) and equal(yours, expected + shifts.mean())


def wrong_filler(yours: Block, expected: Block) -> bool:
    """Some places should all hold one value, and they all hold another. The rest are right."""
    if yours.shape != expected.shape or expected.size < 2:
        return False
    wrong = differing(yours, expected, ROUNDING)
    is_uniform = len(np.unique(yours[wrong])) == len(np.unique(expected[wrong])) == 1
    return is_uniform and bool((wrong == (expected == expected[wrong][0])).all())


def right_at_first(yours: Block, expected: Block) -> bool:
    """Along some dimension the first row is right, and no other is."""
    if yours.shape != expected.shape or expected.ndim < 2:
        return False
    right = ~differing(yours, expected, ROUNDING)
    by_row = (np.moveaxis(right, dim, 0) for dim in range(right.ndim) if right.size)
    return any(rows[0].all() and not any(row.all() for row in rows[1:]) for rows in by_row)


def counts_up(yours: Block, expected: Block) -> bool:
    is_a_run = yours.shape == expected.shape and yours.ndim > 0
    return is_a_run and equal(yours.ravel(), np.arange(yours.size))


def part_of(part: Block, whole: Block) -> bool:
    """Is one a smaller block cut out of the other?"""
    sizes = list(zip(part.shape, whole.shape, strict=False))
    if part.ndim != whole.ndim or part.size >= whole.size or any(a > b for a, b in sizes):
        return False
    return bool(np.isin(part, whole).all())


def unequal_sizes(yours: Block, expected: Block) -> list[int]:
    sizes = zip(yours.shape, expected.shape, strict=True) if yours.ndim == expected.ndim else ()
    return [dim for dim, (a, b) in enumerate(sizes) if a != b]


def one_too_long_or_short(yours: Block, expected: Block) -> bool:
    """There is a row or a column too many or too few, at one end or the other."""
    return nearly_covers(yours, expected) or nearly_covers(np.flip(yours), np.flip(expected))


def nearly_covers(yours: Block, expected: Block) -> bool:
    """They begin alike, and their sizes differ by one at most."""
    sizes = list(zip(yours.shape, expected.shape, strict=False))
    if yours.ndim != expected.ndim or any(abs(a - b) > 1 for a, b in sizes):
        return False
    common = tuple(slice(min(a, b)) for a, b in sizes)
    return equal(yours[common], expected[common])


def accidental_broadcast(yours: Block, expected: Block) -> bool:
    """Every pair was combined: a square, with the wanted values down its diagonal."""
    is_line = 1 < expected.size == max(expected.shape, default=0)
    is_square = yours.shape == (expected.size, expected.size)
    return is_line and is_square and equal(yours.diagonal(), expected.ravel())

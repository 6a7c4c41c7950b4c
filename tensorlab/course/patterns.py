"""Ways in which one block of numbers can be a near miss for another.

Each function takes yours and the expected, as numpy arrays that are known to differ.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tensorlab.course.values import close

Block = NDArray[Any]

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


def wrong_sign(yours: Block, expected: Block) -> bool:
    return equal(yours, -expected.astype(float))


def signs_lost(yours: Block, expected: Block) -> bool:
    return equal(yours, np.abs(expected))


def wrong_scale(yours: Block, expected: Block) -> bool:
    """One factor is all that is wrong. It takes several different values to show that."""
    if yours.shape != expected.shape or len(np.unique(expected[expected != 0])) < 2:
        return False
    largest = np.argmax(np.abs(expected))
    factor = float(yours.flat[largest]) / float(expected.flat[largest])
    return factor != 0 and equal(yours, expected * factor)


def truncated(yours: Block, expected: Block) -> bool:
    return expected.dtype.kind == "f" and equal(yours, np.trunc(expected))


def one_more_or_less(yours: Block, expected: Block) -> bool:
    return expected.dtype.kind == "i" and any(equal(yours, expected + by) for by in (1, -1))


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

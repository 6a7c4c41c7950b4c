"""Random shapes and indices, small enough to work with in the head, and their code."""

import math
from collections.abc import Sequence
from random import Random

Part = int | slice
MOST_ELEMENTS = 48


def shape(rng: Random, ndim: int) -> tuple[int, ...]:
    """Its sizes differ, so that two dimensions cannot be mixed up unnoticed."""
    while math.prod(sizes := rng.sample(range(2, 9), ndim)) > MOST_ELEMENTS:
        pass
    return tuple(sizes)


def counting(sizes: Sequence[int]) -> str:
    """
    >>> counting((2, 3))
    'x = torch.arange(6).view(2, 3)'
    """
    view = f".view({listed(sizes)})" if len(sizes) > 1 else ""
    return f"x = torch.arange({math.prod(sizes)}){view}"


def ones(sizes: Sequence[int], name: str) -> str:
    return f"{name} = torch.ones({listed(sizes)})"


def digits(rng: Random, rows: int, columns: int) -> list[list[int]]:
    """A matrix of different digits."""
    values = rng.sample(range(10), rows * columns)
    return [values[row * columns : (row + 1) * columns] for row in range(rows)]


def some_slice(rng: Random, size: int) -> slice:
    """It keeps two positions or more: the stride of a size of 1 is a matter of convention."""
    while True:
        start = rng.choice([None, None, 1, 1, 2, 3, -2, -3])
        stop = rng.choice([None, None, None, -1, rng.randint(2, size)])
        part = slice(start, stop, rng.choice([None, None, 2, 2, 3]))
        if len(range(size)[part]) > 1 and abs(start or 0) < size:
            return part


def some_index(rng: Random, sizes: Sequence[int]) -> list[Part]:
    """A slice for each dimension, or an integer for one of them."""
    parts: list[Part] = [some_slice(rng, size) for size in sizes]
    if rng.random() < 0.4:
        dim = rng.randrange(len(sizes))
        parts[dim] = rng.randrange(-1, sizes[dim])
    return parts


def some_order(rng: Random, ndim: int) -> list[int]:
    """The dimensions in another order."""
    while (order := rng.sample(range(ndim), ndim)) == sorted(order):
        pass
    return order


def listed(numbers: Sequence[int]) -> str:
    return ", ".join(map(str, numbers))

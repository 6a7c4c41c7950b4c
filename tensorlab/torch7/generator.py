"""Torch7's random numbers: each recipe draws on one stream of 32-bit words."""

import secrets

import numpy as np

from tensorlab.torch7.scalars import Array, Number, whole

_WORDS = 2**32


class Generator:
    """A Mersenne Twister of its own. Pass it before the numbers in any random function."""

    _typename = "torch.Generator"

    def __init__(self) -> None:
        self._start(secrets.randbits(32))

    def _start(self, seed: Number) -> None:
        self._seed = whole(seed, "a seed")
        self._twister = np.random.RandomState(self._seed % _WORDS)
        self._spare_normal = np.empty(0)

    def _words(self, count: int) -> Array:
        return self._twister.randint(_WORDS, size=count, dtype=np.uint32).astype(np.int64)

    def _integers(self, count: int, *bounds: Number) -> Array:
        if not bounds:
            return self._words(count)
        low, high = (whole(bound, "a bound") for bound in (1, *bounds)[-2:])
        if high < low:
            raise ValueError(f"there is no integer from {low} to {high}")
        steps: Array = self._words(count) % min(high - low + 1, _WORDS)
        return steps + low

    def _uniform(self, count: int, low: Number = 0, high: Number = 1) -> Array:
        fractions: Array = self._words(count) / _WORDS
        return fractions * (high - low) + low

    def _bernoulli(self, count: int, p: Number = 0.5) -> Array:
        if not 0 <= p <= 1:
            raise ValueError(f"a probability is from 0 to 1, not {p}")
        return (self._uniform(count) <= p).astype(np.int64)

    def _normal(self, count: int, mean: Number = 0, std: Number = 1) -> Array:
        """Box and Muller's method makes normals in pairs; an odd one waits for the next call."""
        if std <= 0:
            raise ValueError(f"a standard deviation must be positive, not {std}")
        pairs = (count - len(self._spare_normal) + 1) // 2
        first, second = self._uniform(2 * pairs).reshape(pairs, 2).T
        angle, radius = 2 * np.pi * first, np.sqrt(-2 * np.log(1 - second))
        fresh = np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
        normals = np.append(self._spare_normal, fresh)
        self._spare_normal = normals[count:].copy()
        return normals[:count] * std + mean


_SHARED = Generator()  # for every call that is given no generator

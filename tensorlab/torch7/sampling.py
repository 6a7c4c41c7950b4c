"""Where a stream of random numbers starts. The functions that draw on it are in `maths`."""

from typing import Any

from tensorlab.torch7.generator import _SHARED, Generator


def manualSeed(*arguments: Any) -> None:
    """`manualSeed([generator,] seed)`: start the stream again."""
    match arguments:
        case [Generator() as generator, number]:
            generator._start(number)
        case [number] if not isinstance(number, Generator):
            _SHARED._start(number)
        case _:
            raise TypeError("manualSeed takes one number, after an optional generator")


def initialSeed(generator: Generator = _SHARED) -> int:
    """The seed from which the stream started."""
    return generator._seed


def seed(generator: Generator = _SHARED) -> int:
    """Start from an unpredictable seed, and return it."""
    generator._start(Generator()._seed)
    return generator._seed

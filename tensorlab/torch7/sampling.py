"""Where a stream of random numbers starts. The functions that draw on it are in `maths`."""

from typing import Any

from tensorlab.torch7.generator import _SHARED, Generator


def with_generator(arguments: tuple[Any, ...]) -> tuple[Generator, tuple[Any, ...]]:
    if arguments and isinstance(arguments[0], Generator):
        return arguments[0], arguments[1:]
    return _SHARED, arguments


def manualSeed(*arguments: Any) -> None:
    """`manualSeed([generator,] seed)`: start the stream again."""
    generator, numbers = with_generator(arguments)
    if len(numbers) != 1:
        raise TypeError("manualSeed takes one number, after an optional generator")
    generator._start(numbers[0])


def initialSeed(generator: Generator = _SHARED) -> int:
    """The seed from which the stream started."""
    return generator._seed


def seed(generator: Generator = _SHARED) -> int:
    """Start from an unpredictable seed, and return it."""
    generator._start(Generator()._seed)
    return generator._seed

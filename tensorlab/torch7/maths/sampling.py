"""The random functions. Each gives one number, or fills the tensor that comes first."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from tensorlab.torch7.base import BaseTensor
from tensorlab.torch7.generator import Generator
from tensorlab.torch7.maths.forms import COMPUTING, FLOATS, Operation, operation
from tensorlab.torch7.maths.making import shape_for
from tensorlab.torch7.sampling import with_generator
from tensorlab.torch7.scalars import Array


def _distribution(
    call: str, draw: Callable[..., Array], numbers: str, types: tuple[str, ...]
) -> Operation:
    def compute(*arguments: Any) -> Any:
        if not arguments or not isinstance(arguments[0], BaseTensor):
            generator, parameters = with_generator(arguments)
            return draw(generator, 1, *parameters).item()
        generator, parameters = with_generator(arguments[1:])
        return arguments[0]._write(draw(generator, arguments[0].nElement(), *parameters))

    compute.__name__ = call.partition("(")[0]
    compute.__doc__ = f"`{call}`: one random number, or as a method one for each element."
    return operation(f"[tensor] [generator] {numbers}", types=types, results=0)(compute)


random = _distribution("random([a,] b)", Generator._integers, "[number] [number]", COMPUTING)
uniform = _distribution("uniform(a, b)", Generator._uniform, "[number] [number]", FLOATS)
normal = _distribution("normal(mean, std)", Generator._normal, "[number] [number]", FLOATS)
bernoulli = _distribution("bernoulli(p)", Generator._bernoulli, "[number]", COMPUTING)


def _drawn(draw: Callable[..., Array], arguments: tuple[Any, ...]) -> Array:
    generator, sizes = with_generator(arguments)
    shape = shape_for(*sizes)
    return draw(generator, math.prod(shape)).reshape(shape)


@operation("[generator] sizes", types=FLOATS, converts=True)
def rand(*arguments: Any) -> Array:
    """A tensor of uniform numbers from 0 up to 1."""
    return _drawn(Generator._uniform, arguments)


@operation("[generator] sizes", types=FLOATS, converts=True)
def randn(*arguments: Any) -> Array:
    """A tensor of normal numbers with mean 0 and standard deviation 1."""
    return _drawn(Generator._normal, arguments)


@operation("[generator] number", converts=True)
def randperm(*arguments: Any) -> Array:
    """The numbers 1 to n, shuffled."""
    generator, (n,) = with_generator(arguments)
    (count,) = shape_for(n)
    if count < 1:
        raise ValueError(f"randperm needs at least one element, not {n}")
    order = list(range(1, count + 1))
    for place, word in enumerate(generator._words(count - 1).tolist()):
        other = place + word % (count - place)
        order[place], order[other] = order[other], order[place]
    return np.array(order)

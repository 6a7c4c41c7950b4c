"""Copies with the same elements in new places: flipped, rolled, repeated, or cut to a triangle."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence

import numpy as np

from tensorlab.core import dtypes, errors, layouts
from tensorlab.core.arguments import Dims, Sizes, as_shape, integers, sequence, wrap_dim, wrap_dims
from tensorlab.core.dtypes import Array
from tensorlab.core.geometry import Shape
from tensorlab.core.results import Out, deliver, fresh
from tensorlab.core.rules import meta
from tensorlab.core.storage import refuse_absurd_size
from tensorlab.core.tensor import Tensor
from tensorlab.language import say
from tensorlab.ops.defining import composite, into, operation
from tensorlab.ops.making.creation import arange


def _flipped(values: Array, dims: Sequence[int]) -> Array:
    axes = wrap_dims(sequence(dims, "dims"), values.ndim)
    return np.flip(values, axes) if values.ndim else values


@operation(input=_flipped)
def flip(input: Tensor, dims: Sequence[int]) -> Tensor:
    """Reverse along `dims`. Strides cannot be negative, so this gives a copy.

    >>> torch.flip(torch.arange(3), [0])
    tensor([2, 1, 0])
    """
    return fresh(_flipped(input._window(), dims), layouts.like(input._geometry))


@composite
def flipud(input: Tensor) -> Tensor:
    """Turn upside down: `flip` along dimension 0. Gives a copy.

    >>> torch.flipud(torch.eye(2))
    tensor([[0., 1.],
            [1., 0.]])
    """
    if input.ndim < 1:
        raise RuntimeError("Input must be >= 1-d.")
    return flip(input, [0])


@composite
def fliplr(input: Tensor) -> Tensor:
    """Mirror left to right: `flip` along dimension 1. Gives a copy.

    >>> torch.fliplr(torch.eye(2))
    tensor([[0., 1.],
            [1., 0.]])
    """
    if input.ndim < 2:
        raise RuntimeError("Input must be >= 2-d.")
    return flip(input, [1])


@operation(input=lambda grad, k, dims: np.rot90(grad, -k, dims))
def rot90(input: Tensor, k: int = 1, dims: Sequence[int] = (0, 1)) -> Tensor:
    """Turn a quarter anticlockwise, `k` times: a flip and a transpose. Gives a copy.

    >>> torch.rot90(torch.tensor([[1, 2], [3, 4]]))
    tensor([[2, 4],
            [1, 3]])
    """
    if len(dims) != 2 or input.ndim < 2:
        raise RuntimeError(
            say(
                "rot90 needs two dimensions to turn, but got dims={dims} for shape {shape}.",
                dims=dims,
                shape=tuple(input.shape),
            )
        )
    first, second = wrap_dims(dims, input.ndim)
    if k % 2 == 0:
        return flip(input, dims) if k % 4 else fresh(input._window())
    flipped = flip(input, [second if k % 4 == 1 else first])
    return Tensor._over(flipped._storage, flipped._geometry.transpose(first, second))


def _rolled(values: Array, shifts: Sizes, dims: Dims | None, direction: int = 1) -> Array:
    steps = [direction * shift for shift in integers(shifts)]
    axes = () if dims is None else integers(dims)
    if len(steps) != (len(axes) or 1):
        raise RuntimeError(
            "shifts and dimensions must align. "
            + say("shifts: {steps}, dims:{axes}", steps=len(steps), axes=len(axes))
        )
    if axes and not values.ndim:
        raise errors.dim_of_a_number(axes[0])
    return np.roll(values, steps, [wrap_dim(axis, values.ndim) for axis in axes] or None)


@operation(input=lambda grad, shifts, dims: _rolled(grad, shifts, dims, direction=-1))
def roll(input: Tensor, shifts: Sizes, dims: Dims | None = None) -> Tensor:
    """Shift along `dims`, or in reading order; what falls off comes round. Gives a copy.

    >>> torch.roll(torch.arange(4), 1)
    tensor([3, 0, 1, 2])
    """
    order = None if dims is None else layouts.nearest_format(input._geometry)
    geometry = layouts.in_format(input._geometry.shape, order)
    return fresh(_rolled(input._window(), shifts, dims), geometry)


def _over_the_tiles(grad: Array, input_shape: Shape, repeats: Sequence[int]) -> Array:
    padded = (1,) * (len(repeats) - len(input_shape)) + input_shape
    tiles = grad.reshape([n for pair in zip(repeats, padded, strict=True) for n in pair])
    return np.reshape(tiles.sum(tuple(range(0, tiles.ndim, 2))), input_shape)


@operation(input=_over_the_tiles)
def repeat(input: Tensor, repeats: Sequence[int]) -> Tensor:
    """Lay the whole tensor out so many times along each dimension. Gives a copy.

    >>> torch.tensor([1, 2]).repeat(2, 2)
    tensor([[1, 2, 1, 2],
            [1, 2, 1, 2]])
    """
    times = as_shape(repeats)
    if len(times) < input.ndim:
        raise RuntimeError(
            "Number of dimensions of repeat dims can not be smaller than number of dimensions of "
            "tensor. "
            + say(
                "Shape {shape} needs {ndim} numbers; use 1 for no repeat.",
                shape=tuple(input.shape),
                ndim=input.ndim,
            )
        )
    refuse_absurd_size(input.numel() * math.prod(times), input.dtype)
    return fresh(np.tile(input._window(), times))


@composite
def tile(input: Tensor, dims: Sequence[int]) -> Tensor:
    """`repeat`, where missing numbers in front count as 1. Gives a copy.

    >>> torch.tile(torch.tensor([[1, 2]]), (2,))
    tensor([[1, 2, 1, 2]])
    """
    times = sequence(dims, "dims")
    return repeat(input, (1,) * (input.ndim - len(times)) + times)


@composite
def repeat_interleave(
    input: Tensor,
    repeats: int | Tensor | None = None,
    dim: int | None = None,
    *,
    output_size: int | None = None,
) -> Tensor:
    """Repeat each element, or each slice along `dim`, next to itself. Gives a copy.

    >>> torch.repeat_interleave(torch.tensor([1, 2]), 2)
    tensor([1, 1, 2, 2])
    """
    if repeats is None:
        input, repeats = arange(input.numel(), dtype=input.dtype, device=input.device), input
    if isinstance(repeats, Tensor) and repeats.is_meta:
        raise meta.shape_needs_values()
    source = input.flatten() if dim is None else input
    size = source.size(dim or 0)
    times = repeats._window() if isinstance(repeats, Tensor) else np.array(operator.index(repeats))
    if (
        times.ndim > 1
        or times.size not in (1, size)
        or times.dtype.kind != "i"
        or (times < 0).any()
    ):
        raise RuntimeError(
            say("repeats must be one whole number, or {size} of them, and not negative.", size=size)
        )
    total = int(np.broadcast_to(times, size).sum())
    if output_size not in (None, total):
        raise RuntimeError(f"Invalid output_size, expected {total} but got {output_size}")
    refuse_absurd_size(total, dtypes.int64)
    return source.index_select(
        dim or 0,
        fresh(np.repeat(np.arange(size, dtype=np.int64), times.astype(np.intp))).to(source.device),
    )


@operation(input=lambda grad, diagonal: np.tril(grad, diagonal))
def tril(input: Tensor, diagonal: int = 0, *, out: Out = None) -> Tensor:
    """Keep the lower triangle, up to `diagonal`, and zero the rest. Gives a copy.

    >>> torch.tril(torch.ones(2, 2))
    tensor([[1., 0.],
            [1., 1.]])
    """
    return deliver(np.tril(_matrices("tril", input), diagonal), out)


@operation(input=lambda grad, diagonal: np.triu(grad, diagonal))
def triu(input: Tensor, diagonal: int = 0, *, out: Out = None) -> Tensor:
    """Keep the upper triangle, from `diagonal`, and zero the rest. Gives a copy.

    >>> torch.triu(torch.ones(2, 2))
    tensor([[1., 1.],
            [0., 1.]])
    """
    return deliver(np.triu(_matrices("triu", input), diagonal), out)


def _matrices(name: str, input: Tensor) -> Array:
    if input.ndim < 2:
        raise RuntimeError(f"{name}: input tensor must have at least 2 dimensions")
    return input._window()


@composite
def diag(input: Tensor, diagonal: int = 0, *, out: Out = None) -> Tensor:
    """A matrix with this vector on its diagonal, or the diagonal of this matrix. Gives a copy.

    >>> torch.diag(torch.tensor([1, 2]))
    tensor([[1, 0],
            [0, 2]])
    """
    if input.ndim not in (1, 2):
        raise RuntimeError(
            "diag(): Supports 1D or 2D tensors. " + say("Got {ndim}D", ndim=input.ndim)
        )
    result = diag_embed(input, diagonal) if input.ndim == 1 else input.diagonal(diagonal).clone()
    return into(out, result, "diag")


@operation(input=lambda grad, offset: grad.diagonal(offset, -2, -1))
def diag_embed(input: Tensor, offset: int = 0) -> Tensor:
    """For each vector of a batch, a matrix that has it on the diagonal. Gives a copy.

    >>> torch.diag_embed(torch.tensor([1, 2]), 1)
    tensor([[0, 1, 0],
            [0, 0, 2],
            [0, 0, 0]])
    """
    size = input.size(-1) + abs(offset)
    result = input.new_zeros((*input.shape[:-1], size, size))
    result.diagonal(offset, -2, -1)._window()[...] = input._window()
    return result

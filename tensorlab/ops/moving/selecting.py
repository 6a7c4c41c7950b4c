"""Picking elements by positions or by a mask. No strides can describe that, so these copy."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from tensorlab.core import dtypes, errors, layouts
from tensorlab.core.arguments import Sizes, wrap_dim
from tensorlab.core.broadcasting import broadcast
from tensorlab.core.devices import META
from tensorlab.core.dtypes import Array
from tensorlab.core.geometry import Geometry, Shape
from tensorlab.core.reasons import Needs, WrongDtype
from tensorlab.core.results import Out, deliver, fresh
from tensorlab.core.rules import meta, overlap
from tensorlab.core.rules.promotion import common_dtype
from tensorlab.core.tensor import Tensor
from tensorlab.language import say
from tensorlab.ops import refusals
from tensorlab.ops.defining import composite, operation
from tensorlab.ops.elementwise import apply, as_array
from tensorlab.ops.signatures import Operand


def added_at(shape: Shape, places: Any, grad: Array) -> Array:
    """The derivative of all picking: each gradient goes back to where its element came from."""
    result = np.zeros(shape or (1,), grad.dtype)
    np.add.at(result, places, grad if shape else grad.reshape(-1))
    return result.reshape(shape)


def slices_at(index: Array, dim: int, ndim: int) -> tuple[Any, ...]:
    """A numpy index for the whole slices at these positions along `dim`."""
    return (*[slice(None)] * wrap_dim(dim, ndim), index.reshape(-1).astype(np.int64))


def elements_at(index: Array, dim: int) -> tuple[Any, ...]:
    """A numpy index in which each element of `index` replaces its own coordinate along `dim`."""
    index = np.atleast_1d(index).astype(np.int64)
    coordinates: list[Array] = list(np.indices(index.shape, sparse=True))
    coordinates[dim] = index
    return tuple(coordinates)


def check_positions(
    name: str, input: Tensor, dim: int, index: Tensor, error: type[Exception]
) -> None:
    """These operations, unlike `x[...]`, count no position from the end."""
    refusals.require_index(name, index)
    size = (input.shape or (1,))[wrap_dim(dim, input.ndim)]
    positions = index._window()
    outside = positions[(positions < 0) | (positions >= size)]
    if outside.size:
        raise errors.index_out_of_bounds(int(outside[0]), dim, size, error)


def check_index_shape(name: str, index: Tensor, tensor: Tensor, free_dim: int | None) -> None:
    have, room = index.shape or (1,), tensor.shape or (1,)
    if len(have) != len(room):
        raise RuntimeError(
            f"{name}(): Index tensor must have the same number of dimensions as input tensor, but "
            f"the shapes are {tuple(have)} and {tuple(room)}. " + say("Add one with .unsqueeze().")
        )
    free = None if free_dim is None else wrap_dim(free_dim, len(room))
    for dim in range(len(have)):
        if dim != free and have[dim] > room[dim]:
            raise RuntimeError(
                f"{name}(): Size does not match at dimension {dim}: expected index {list(have)} "
                f"to be no larger than {list(room)}."
            )


def _picked(values: Any, out: Out, *sources: Tensor) -> Tensor:
    for source in sources:
        if out is not None:
            overlap.refuse_any_overlap(out, source)
    return deliver(values, out)


@operation(
    input=lambda grad, input_shape, dim, index: added_at(
        input_shape, slices_at(index, dim, len(input_shape)), grad
    )
)
def index_select(input: Tensor, dim: int, index: Tensor, *, out: Out = None) -> Tensor:
    """The whole slices at these positions along `dim`. Gives a copy.

    >>> torch.index_select(torch.arange(6).view(2, 3), 1, torch.tensor([2, 0]))
    tensor([[2, 0],
            [5, 3]])
    """
    if index.ndim > 1:
        raise IndexError("index_select(): Index is supposed to be a vector")
    outermost = wrap_dim(dim, input.ndim) == 0
    check_positions("index_select", input, dim, index, IndexError if outermost else RuntimeError)
    values = np.atleast_1d(input._window())[slices_at(index._window(), dim, input.ndim)]
    return _picked(values if input.ndim else values.reshape(()), out, input, index)


@operation(
    input=lambda grad, input, dim, index: (
        added_at(input.shape, elements_at(index, dim), grad) if index.size else np.zeros_like(input)
    )
)
def gather(
    input: Tensor, dim: int, index: Tensor, *, sparse_grad: bool = False, out: Out = None
) -> Tensor:
    """One element for each of `index`; for `dim=1`, `input[i][index[i][j]]`. Gives a copy.

    >>> torch.gather(torch.tensor([[1, 2], [3, 4]]), 1, torch.tensor([[1], [0]]))
    tensor([[2],
            [3]])
    """
    check_positions("gather", input, dim, index, RuntimeError)
    if not index.numel():
        return deliver(np.empty(index.shape, input.dtype.numpy), out)
    check_index_shape("gather", index, input, dim)
    values = np.atleast_1d(input._window())[elements_at(index._window(), dim)]
    return _picked(values.reshape(index.shape), out, input, index)


@composite
def take(input: Tensor, index: Tensor) -> Tensor:
    """The elements at these positions in reading order. Gives a copy.

    >>> torch.take(torch.tensor([[1, 2], [3, 4]]), torch.tensor([0, 3]))
    tensor([1, 4])
    """
    refusals.require_index("take", index)
    return input.reshape(-1)[index.reshape(-1)].view(index.shape)


@composite
def take_along_dim(
    input: Tensor, indices: Tensor, dim: int | None = None, *, out: Out = None
) -> Tensor:
    """`gather`, with broadcasting: it fetches what `argsort` or `argmax` found. Gives a copy.

    >>> x = torch.tensor([[30, 10, 20]])
    >>> torch.take_along_dim(x, x.argsort(), dim=1)
    tensor([[10, 20, 30]])
    """
    if dim is None:
        input, indices, dim = input.view(-1), indices.view(-1), 0
    if input.ndim != indices.ndim:
        raise RuntimeError(
            "torch.take_along_dim(): input and indices should have the same number of dimensions, "
            f"but got {input.ndim} and {indices.ndim}."
        )
    if indices.dtype is not dtypes.int64:
        raise WrongDtype(indices.dtype, Needs.POSITIONS).error(
            RuntimeError, "torch.take_along_dim(): dtype of indices should be Long."
        )
    dim, size = wrap_dim(dim, input.ndim), input.size(dim)
    others = list(broadcast(*((*x.shape[:dim], 1, *x.shape[dim + 1 :]) for x in (input, indices))))
    others[dim] = -1
    positions = where(indices < 0, indices + size, indices)
    return gather(input.expand(others), dim, positions.expand(others), out=out)


@composite
def unravel_index(indices: Tensor, shape: Sizes) -> tuple[Tensor, ...]:
    """Positions in reading order, as an index for each dimension of `shape`. Gives copies.

    >>> torch.unravel_index(torch.tensor(5), (2, 3))
    (tensor(1), tensor(2))
    """
    if indices.dtype.category is not dtypes.Category.INTEGER:
        raise WrongDtype(indices.dtype, Needs.POSITIONS).error(
            TypeError, f"expected 'indices' to be integer dtype, but got {indices.dtype}."
        )
    if not isinstance(shape, (int, Sequence)):
        raise TypeError(f"expected 'shape' to be int or sequence of ints, but got {type(shape)}")
    sizes = (shape,) if isinstance(shape, int) else tuple(shape)
    if not all(isinstance(size, int) for size in sizes):
        raise TypeError(f"expected 'shape' sequence to only contain ints, but got {sizes}")
    if min(sizes, default=0) < 0:
        raise ValueError(f"'shape' cannot have negative values, but got {sizes}")
    numbers = partial(indices.new_tensor, dtype=dtypes.int64)
    steps = indices[..., None] // numbers(Geometry.contiguous(sizes).strides)
    return (steps % numbers(sizes)).unbind(-1)


def _to_the_masked(grad: Array, input: Array, mask: Array) -> Array:
    result = np.zeros(broadcast(input.shape, mask.shape), grad.dtype)
    result[np.broadcast_to(mask, result.shape)] = grad
    return result


@operation(input=_to_the_masked)
def masked_select(input: Tensor, mask: Tensor, *, out: Out = None) -> Tensor:
    """The elements where `mask` is True, in one dimension. Gives a copy.

    >>> x = torch.tensor([[1, 5], [7, 2]])
    >>> torch.masked_select(x, x > 3)
    tensor([5, 7])
    """
    refusals.require_mask("masked_select", mask)
    if mask.device is META:
        raise meta.shape_needs_values()
    shape = broadcast(mask.shape, input.shape)
    values, chosen = (np.broadcast_to(tensor._window(), shape) for tensor in (input, mask))
    return _picked(values[chosen], out, input, mask)


@composite
def nonzero(input: Tensor, *, as_tuple: bool = False, out: Out = None) -> Any:
    """The index of each non-zero element, one to a row; or a tuple for `x[...]`. Gives a copy.

    >>> torch.nonzero(torch.tensor([[0, 5], [7, 0]]))
    tensor([[0, 1],
            [1, 0]])
    """
    if as_tuple and out is not None:
        raise RuntimeError("nonzero does not support the out kwarg when as_tuple is True")
    if out is not None and out.dtype is not dtypes.int64:
        raise WrongDtype(out.dtype, Needs.POSITIONS).error(
            RuntimeError, "nonzero: Expected out tensor to have scalar type Long."
        )
    if as_tuple:
        return nonzero(input if input.ndim else input[None]).unbind(1)
    return positions_of_nonzero(input, out=out)


@operation()
def positions_of_nonzero(input: Tensor, *, out: Out = None) -> Tensor:
    found = np.argwhere(input._window()).astype(np.int64)
    return deliver(found, out, layouts.packed(found.shape, (0, 1)))  # stored column by column


@composite
def where(
    condition: Tensor,
    input: Operand | None = None,
    other: Operand | None = None,
    *,
    out: Out = None,
) -> Any:
    """`input` where `condition` is True, and `other` elsewhere. Gives a copy.

    With the condition alone, it is `nonzero(condition, as_tuple=True)`.

    >>> torch.where(torch.tensor([True, False]), torch.tensor([1, 2]), 0)
    tensor([1, 0])
    """
    if input is None and other is None:
        return nonzero(condition, as_tuple=True)
    if input is None or other is None:
        raise TypeError(say("where() takes a condition alone, or a condition and two values."))
    return either(condition, input, other, out=out)


def where_method(self: Tensor, condition: Tensor, other: Operand) -> Tensor:
    """`self` where `condition` is True, and `other` elsewhere. Gives a copy.

    >>> torch.tensor([1, 2]).where(torch.tensor([True, False]), 0)
    tensor([1, 0])
    """
    return either(condition, self, other)


@operation(
    input=lambda grad, condition: np.where(condition, grad, 0),
    other=lambda grad, condition: np.where(condition, 0, grad),
)
def either(condition: Tensor, input: Operand, other: Operand, *, out: Out = None) -> Tensor:
    if condition.dtype is not dtypes.uint8:
        refusals.require_mask("where", condition)
    dtype = common_dtype((input, other))
    return apply(np.where, (condition, input, other), dtype, dtype, out)


@operation()
def isin(elements: Tensor, test_elements: Operand, *, invert: bool = False) -> Tensor:
    """Where an element is one of `test_elements`. Gives a copy.

    >>> torch.isin(torch.tensor([1, 2, 3]), torch.tensor([3, 1]))
    tensor([ True, False,  True])
    """
    dtype = common_dtype((elements, test_elements))
    return fresh(np.isin(as_array(elements, dtype), as_array(test_elements, dtype), invert=invert))

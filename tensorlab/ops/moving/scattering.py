"""Writing at listed positions: the reverse of `gather` and `index_select`."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from tensorlab.autograd import errors
from tensorlab.core.broadcasting import broadcast
from tensorlab.core.dtypes import Array
from tensorlab.core.geometry import Shape
from tensorlab.core.layouts import contiguous_format
from tensorlab.core.limits import fitted
from tensorlab.core.results import Out, fresh
from tensorlab.core.rules import overlap
from tensorlab.core.tensor import Tensor
from tensorlab.language import say
from tensorlab.ops import refusals
from tensorlab.ops.defining import composite, into, write
from tensorlab.ops.moving.selecting import (
    check_index_shape,
    check_positions,
    elements_at,
    slices_at,
)
from tensorlab.ops.moving.writing import one_value
from tensorlab.ops.signatures import Operand

_COMBINERS = {"add": np.add, "multiply": np.multiply}


def _contiguous_clone(input: Tensor) -> Tensor:
    return input.clone(memory_format=contiguous_format)


def zeroed_at(grad: Array, places: Any) -> Array:
    """The gradient of the elements that were not overwritten."""
    result = np.atleast_1d(grad).copy()
    result[places] = 0
    return result.reshape(grad.shape)


def _to_the_source(grad: Array, dim: int, index: Array, src_shape: Shape) -> Array:
    result = np.zeros(src_shape or (1,), grad.dtype)
    if index.size:
        result[_corner(index)] = np.atleast_1d(grad)[elements_at(index, dim)]
    return result.reshape(src_shape)


def _corner(index: Array) -> tuple[slice, ...]:
    """The source may be larger than the index. Only this much of it is used."""
    return tuple(slice(size) for size in index.shape or (1,))


def _scatter(name: str, input: Tensor, dim: int, index: Tensor, src: Operand, combine: Any) -> None:
    check_positions(name, input, dim, index, RuntimeError)
    overlap.refuse_expanded(input)
    overlap.refuse_any_overlap(input, index)
    if isinstance(src, Tensor):
        refusals.require_same_dtype(name, input, src)
        overlap.refuse_any_overlap(input, src)
    if not index.numel():
        return
    check_index_shape(name, index, input, dim)
    if isinstance(src, Tensor):
        check_index_shape(name, index, src, None)
        values = np.atleast_1d(src._window())[_corner(index._window())]
    else:
        values = fitted(src, input.dtype)
    target, places = np.atleast_1d(input._window()), elements_at(index._window(), dim)
    if combine is None:
        target[places] = values
    else:
        combine.at(target, places, values)


def _without_reduce(reduce: str | None, grad: Array) -> Array:
    if reduce:
        raise errors.no_derivative("scatter", "reduce")
    return grad


@write(
    input=lambda grad, dim, index, reduce: _without_reduce(
        reduce, zeroed_at(grad, elements_at(index, dim)) if index.size else grad
    ),
    src=lambda grad, dim, index, src_shape, reduce: _without_reduce(
        reduce, _to_the_source(grad, dim, index, src_shape)
    ),
)
def scatter_(
    input: Tensor,
    dim: int,
    index: Tensor,
    src: Operand | None = None,
    *,
    value: float | None = None,
    reduce: str | None = None,
) -> Tensor:
    """For `dim=1`, set `input[i][index[i][j]] = src[i][j]`. In place.

    >>> torch.zeros(2, 3).scatter_(1, torch.tensor([[2], [0]]), 1)
    tensor([[0., 0., 1.],
            [1., 0., 0.]])
    """
    source = value if src is None else src
    if source is None:
        raise TypeError(
            say("scatter_() needs something to write: a tensor `src`, or a number `value`.")
        )
    if reduce is not None and reduce not in _COMBINERS:
        raise RuntimeError("reduce argument must be either add or multiply.")
    _scatter("scatter", input, dim, index, source, _COMBINERS.get(reduce or ""))
    return input


@composite
def scatter(
    input: Tensor,
    dim: int,
    index: Tensor,
    src: Operand | None = None,
    *,
    value: float | None = None,
    reduce: str | None = None,
    out: Out = None,
) -> Tensor:
    """`scatter_` on a clone. Gives a copy.

    >>> torch.scatter(torch.zeros(3), 0, torch.tensor([2]), 7)
    tensor([0., 0., 7.])
    """
    result = scatter_(_contiguous_clone(input), dim, index, src, value=value, reduce=reduce)
    return into(out, result, "scatter")


@write(input=lambda grad: grad, src=_to_the_source)
def scatter_add_(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    """For `dim=1`, do `input[i][index[i][j]] += src[i][j]`, repeats included. In place.

    >>> torch.zeros(2).scatter_add_(0, torch.tensor([1, 1]), torch.ones(2))
    tensor([0., 2.])
    """
    _scatter("scatter_add", input, dim, index, src, np.add)
    return input


@composite
def scatter_add(input: Tensor, dim: int, index: Tensor, src: Tensor, *, out: Out = None) -> Tensor:
    """`scatter_add_` on a clone. Gives a copy.

    >>> torch.scatter_add(torch.zeros(2), 0, torch.tensor([1, 1]), torch.ones(2))
    tensor([0., 2.])
    """
    return into(out, scatter_add_(_contiguous_clone(input), dim, index, src), "scatter_add")


def _slices(values: Array, dim: int, index: Array) -> Any:
    return np.atleast_1d(values)[slices_at(index, dim, values.ndim)]


def _but_for_slices(grad: Array, dim: int, index: Array) -> Array:
    return zeroed_at(grad, slices_at(index, dim, grad.ndim))


@write(
    input=lambda grad: grad,
    source=lambda grad, dim, index, alpha, source_shape: (
        alpha * _slices(grad, dim, index).reshape(source_shape)
    ),
)
def index_add_(
    input: Tensor, dim: int, index: Tensor, source: Tensor, *, alpha: float = 1
) -> Tensor:
    """Add slice i of `source` to slice `index[i]` along `dim`, repeats included. In place.

    >>> torch.zeros(2).index_add_(0, torch.tensor([1, 1]), torch.ones(2))
    tensor([0., 2.])
    """
    check_positions("index_add_", input, dim, index, IndexError)
    refusals.require_same_dtype("index_add_", input, source)
    overlap.refuse_expanded(input)
    wanted = list(input.shape or (1,))
    wanted[dim] = index.numel()
    if list(source.shape or (1,)) != wanted:
        raise RuntimeError(
            say(
                "index_add_(): source must have shape {wanted}, not {shape}.",
                wanted=wanted,
                shape=list(source.shape),
            )
        )
    scaled = fitted(alpha, input.dtype) * source._window()
    np.add.at(np.atleast_1d(input._window()), slices_at(index._window(), dim, input.ndim), scaled)
    return input


@composite
def index_add(
    input: Tensor, dim: int, index: Tensor, source: Tensor, *, alpha: float = 1, out: Out = None
) -> Tensor:
    """`index_add_` on a clone. Gives a copy.

    >>> torch.index_add(torch.zeros(2), 0, torch.tensor([1, 1]), torch.ones(2))
    tensor([0., 2.])
    """
    return into(
        out, index_add_(_contiguous_clone(input), dim, index, source, alpha=alpha), "index_add"
    )


@write(input=_but_for_slices, value=lambda grad, dim, index: _slices(grad, dim, np.unique(index)))
def index_fill_(input: Tensor, dim: int, index: Tensor, value: Operand) -> Tensor:
    """Set the slices at these positions along `dim` to `value`. In place.

    >>> torch.zeros(3).index_fill_(0, torch.tensor([0, 2]), 7)
    tensor([7., 0., 7.])
    """
    refusals.require_index("index_fill_", index)
    if index.ndim > 1:
        raise RuntimeError("Index has to be a vector/scalar")
    filling = one_value("index_fill_", value, input.dtype)
    (input.data.movedim(dim, 0) if input.ndim else input.data[None])[index] = fresh(filling)
    return input


@composite
def index_fill(input: Tensor, dim: int, index: Tensor, value: Operand) -> Tensor:
    """`index_fill_` on a clone. Gives a copy.

    >>> torch.index_fill(torch.zeros(3), 0, torch.tensor([0, 2]), 7)
    tensor([7., 0., 7.])
    """
    return index_fill_(input.clone(), dim, index, value)


@write(
    input=_but_for_slices,
    source=lambda grad, dim, index, source_shape: _slices(grad, dim, index).reshape(source_shape),
)
def index_copy_(input: Tensor, dim: int, index: Tensor, source: Tensor) -> Tensor:
    """Overwrite slice `index[i]` along `dim` with slice i of `source`. In place.

    >>> torch.zeros(3).index_copy_(0, torch.tensor([2, 0]), torch.tensor([7.0, 8.0]))
    tensor([8., 0., 7.])
    """
    check_positions("index_copy_", input, dim, index, IndexError)
    overlap.refuse_expanded(input)
    overlap.refuse_any_overlap(input, source)
    target, slices = (x.movedim(dim, 0) if x.ndim else x[None] for x in (input.data, source))
    if len(slices) != index.numel():
        raise IndexError(
            f"index_copy_(): Number of indices ({index.numel()}) should be equal to "
            f"source.size(dim) ({len(slices)})"
        )
    if slices.shape[1:] != target.shape[1:]:
        raise RuntimeError("index_copy_(): Source/destination tensor must have same slice shapes.")
    target[index.reshape(-1)] = slices
    return input


@composite
def index_copy(
    input: Tensor, dim: int, index: Tensor, source: Tensor, *, out: Out = None
) -> Tensor:
    """`index_copy_` on a clone. Gives a copy.

    >>> torch.index_copy(torch.zeros(2), 0, torch.tensor([1]), torch.tensor([7.0]))
    tensor([0., 7.])
    """
    return into(out, index_copy_(_contiguous_clone(input), dim, index, source), "index_copy")


def _to_the_first(grad: Array, mask: Array, source_shape: Shape) -> Array:
    """A source gives its elements in reading order, and those left over have no gradient."""
    used = grad[np.broadcast_to(mask, grad.shape)]
    return np.pad(used, (0, math.prod(source_shape) - len(used))).reshape(source_shape)


@write(input=lambda grad, mask: np.where(mask, 0, grad), source=_to_the_first)
def masked_scatter_(input: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    """The reverse of `masked_select`: fill from `source` where `mask` is True. In place.

    >>> torch.zeros(3).masked_scatter_(torch.tensor([True, False, True]), torch.tensor([7.0, 8.0]))
    tensor([7., 0., 8.])
    """
    refusals.require_mask("masked_scatter_", mask)
    refusals.require_same_dtype("masked_scatter_", input, source)
    overlap.refuse_expanded(input)
    chosen = mask.expand(input.shape)
    count = int(chosen.sum())
    if source.numel() < count:
        raise RuntimeError("Number of elements of source < number of ones in mask")
    input.data[None][chosen[None]] = source.reshape(-1)[:count]
    return input


@composite
def masked_scatter(input: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    """`masked_scatter_` on a clone. Gives a copy.

    >>> torch.masked_scatter(torch.zeros(2), torch.tensor([False, True]), torch.tensor([7.0]))
    tensor([0., 7.])
    """
    stretched = input.expand(broadcast(mask.shape, input.shape))
    return masked_scatter_(_contiguous_clone(stretched), mask, source)

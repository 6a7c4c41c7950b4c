"""Sorting, and the elements that sorting finds. A nan counts as larger than every number."""

from __future__ import annotations

from typing import Any, overload

import numpy as np

from tensorlab.core import errors, layouts
from tensorlab.core.arguments import wrap_dim
from tensorlab.core.dtypes import Array
from tensorlab.core.results import Out, fresh
from tensorlab.core.tensor import Tensor
from tensorlab.language import say
from tensorlab.ops import refusals
from tensorlab.ops.defining import composite, into, operation
from tensorlab.ops.linalg.returning import Outs
from tensorlab.ops.reducing import Pair, among_winners, choose, count, refuse_empty, to_chosen


def _order(rows: Array, descending: bool = False) -> Array:
    """The indices that sort each row. Equal elements keep their order, in either direction."""
    if not descending:
        return np.argsort(rows, axis=-1, kind="stable")
    from_the_end = _order(rows[..., ::-1])[..., ::-1]
    return np.asarray(rows.shape[-1] - 1 - from_the_end)


@operation(input=to_chosen)
def sort(
    input: Tensor,
    dim: int = -1,
    descending: bool = False,
    *,
    stable: bool = False,
    out: Outs = None,
) -> Pair:
    """The elements in order along `dim`, and where each came from. Gives a copy.

    >>> torch.sort(torch.tensor([30, 10, 20])).indices
    tensor([1, 2, 0])
    """
    geometry = layouts.like(input._geometry)
    return choose("sort", input, dim, lambda rows: _order(rows, descending), out, True, geometry)


@composite
def argsort(
    input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool = False, out: Out = None
) -> Tensor:
    """The indices that would sort along `dim`. Gives a copy.

    >>> torch.argsort(torch.tensor([30, 10, 20]))
    tensor([1, 2, 0])
    """
    return into(out, sort(input, dim, descending).indices, "argsort")


@operation(input=to_chosen)
def topk(
    input: Tensor,
    k: int,
    dim: int = -1,
    largest: bool = True,
    sorted: bool = True,
    *,
    out: Outs = None,
) -> Pair:
    """The `k` largest elements along `dim`, and their indices. Gives a copy.

    >>> torch.topk(torch.tensor([30, 10, 20]), 2).values
    tensor([30, 20])
    """
    _check_k("topk", input, dim, k, least=0)
    k = k if input.ndim else 1
    return choose("topk", input, dim, lambda rows: _order(rows, largest)[..., :k], out)


@operation(input=to_chosen)
def kthvalue(
    input: Tensor, k: int, dim: int = -1, keepdim: bool = False, *, out: Outs = None
) -> Pair:
    """The `k`th smallest element along `dim`, counting from 1, and its index. Gives a copy.

    >>> torch.kthvalue(torch.tensor([30, 10, 20]), 2).values
    tensor(20)
    """
    refuse_empty("kthvalue", input, dim)
    _check_k("kthvalue", input, dim, k, least=1)
    return choose("kthvalue", input, dim, lambda rows: _order(rows)[..., k - 1 : k], out, keepdim)


def _check_k(name: str, input: Tensor, dim: int, k: int, least: int) -> None:
    size = count(input.shape, dim)
    if not least <= k <= size:
        raise RuntimeError(
            "selected index k out of range. "
            + say("k is {k}, but dimension {dim} has {size} elements.", k=k, dim=dim, size=size)
        )
    refusals.refuse_bool(name, input)


@overload
def median(input: Tensor) -> Tensor: ...
@overload
def median(input: Tensor, dim: int, keepdim: bool = False, *, out: Outs = None) -> Pair: ...
@composite
def median(
    input: Tensor, dim: int | None = None, keepdim: bool = False, *, out: Outs = None
) -> Tensor | Pair:
    """The middle element, or the lower of the two; along `dim`, with indices. Gives a copy.

    >>> torch.median(torch.tensor([1.0, 2.0, 3.0, 4.0]))
    tensor(2.)
    """
    refusals.refuse_bool("median", input)
    if dim is not None:
        return median_along(input, dim, keepdim, out=out)
    if out is not None:
        raise TypeError(say("median() takes out= only together with a dim."))
    return median_of_all(input)


def _middle(rows: Array) -> Array:
    """The index of each row's median, or of its first nan."""
    middle = _order(rows)[..., (rows.shape[-1] - 1) // 2, None]
    nans = np.isnan(rows)
    return np.where(nans.any(-1, keepdims=True), nans.argmax(-1, keepdims=True), middle)


@operation(input=among_winners)
def median_of_all(input: Tensor) -> Tensor:
    values = input._window().reshape(-1)
    return fresh(
        values[_middle(values)[0]] if values.size else np.array(np.nan).astype(values.dtype)
    )


@operation(input=to_chosen)
def median_along(input: Tensor, dim: int, keepdim: bool, *, out: Outs = None) -> Pair:
    refuse_empty("median", input, dim)
    return choose("median", input, dim, _middle, out, keepdim)


@operation(input=to_chosen)
def mode(input: Tensor, dim: int = -1, keepdim: bool = False, *, out: Outs = None) -> Pair:
    """The commonest element along `dim`, the smallest if several tie, and its index. Gives a copy.

    >>> torch.mode(torch.tensor([9, 9, 4, 4, 7])).values
    tensor(4)
    """
    refuse_empty("mode", input, dim)
    return choose("mode", input, dim, _commonest, out, keepdim)


def _commonest(rows: Array) -> Array:
    """Sort, and find the end of the longest run of equal elements."""
    order = _order(rows)
    ordered = np.take_along_axis(rows, order, -1)
    places = np.arange(rows.shape[-1])
    starts_a_run = ordered != np.roll(ordered, 1, -1)
    run_start = np.maximum.accumulate(np.where(starts_a_run, places, 0), -1)
    return np.take_along_axis(order, np.argmax(places - run_start, -1, keepdims=True), -1)


@composite
def unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
) -> Any:
    """The distinct elements in order, or with `dim` the distinct whole slices. Gives a copy.

    >>> torch.unique(torch.tensor([3, 1, 3]), return_counts=True)
    (tensor([1, 3]), tensor([1, 2]))
    """
    values, inverse, counts = distinct(input, dim)
    extras = [inverse] * return_inverse + [counts] * return_counts
    return (values, *extras) if extras else values


@operation()
def distinct(input: Tensor, dim: int | None) -> tuple[Tensor, Tensor, Tensor]:
    if dim is not None:
        if not input.ndim:
            raise errors.dim_of_a_number(dim)
        dim = wrap_dim(dim, input.ndim)
        if 0 in input.shape[:dim] + input.shape[dim + 1 :]:
            raise RuntimeError(say("unique cannot compare slices that have no elements."))
    values, inverse, counts = np.unique(
        input._window(), return_inverse=True, return_counts=True, axis=dim, equal_nan=False
    )
    inverse = inverse.reshape(input.shape if dim is None else -1)
    order = sorted(range(values.ndim), key=lambda axis: axis != dim)[::-1]  # `dim` is outermost
    slices = fresh(values, layouts.packed(values.shape, order))
    return slices, fresh(inverse.astype(np.int64)), fresh(counts.astype(np.int64))

"""The largest and smallest elements, and where they are. A nan beats every number."""

from __future__ import annotations

from functools import partial
from typing import Any, overload

import numpy as np

from tensorlab.core import dtypes
from tensorlab.core.arguments import Dims, wrap_dim
from tensorlab.core.results import Out, deliver
from tensorlab.core.tensor import Tensor
from tensorlab.language import say
from tensorlab.ops import refusals
from tensorlab.ops.defining import composite, operation
from tensorlab.ops.elementwise.comparisons import maximum, minimum
from tensorlab.ops.linalg.returning import Outs
from tensorlab.ops.reducing import Pair, among_winners, choose, reduce, refuse_empty, to_chosen


@operation(input=among_winners)
def amax(
    input: Tensor, dim: Dims | None = None, keepdim: bool = False, *, out: Out = None
) -> Tensor:
    """The largest elements, without their indices, over any dimensions. Gives a copy.

    >>> torch.amax(torch.tensor([[1, 9], [7, 3]]), dim=1)
    tensor([9, 7])
    """
    refuse_empty("amax", input, dim)
    return reduce(np.maximum.reduce, input, dim, keepdim, input.dtype, out)


@operation(input=among_winners)
def amin(
    input: Tensor, dim: Dims | None = None, keepdim: bool = False, *, out: Out = None
) -> Tensor:
    """The smallest elements, without their indices, over any dimensions. Gives a copy.

    >>> torch.amin(torch.tensor([[1, 9], [7, 3]]), dim=1)
    tensor([1, 3])
    """
    refuse_empty("amin", input, dim)
    return reduce(np.minimum.reduce, input, dim, keepdim, input.dtype, out)


@operation()
def argmax(
    input: Tensor, dim: int | None = None, keepdim: bool = False, *, out: Out = None
) -> Tensor:
    """The index of the first largest element; with no `dim`, in reading order. Gives a copy.

    >>> torch.argmax(torch.tensor([[4, 9], [1, 3]]))
    tensor(1)
    """
    return _position(np.argmax, input, dim, keepdim, out)


@operation()
def argmin(
    input: Tensor, dim: int | None = None, keepdim: bool = False, *, out: Out = None
) -> Tensor:
    """The index of the first smallest element; with no `dim`, in reading order. Gives a copy.

    >>> torch.argmin(torch.tensor([[4, 9], [1, 3]]))
    tensor(2)
    """
    return _position(np.argmin, input, dim, keepdim, out)


def _position(find: Any, input: Tensor, dim: int | None, keepdim: bool, out: Out) -> Tensor:
    if input.dtype is dtypes.bool_:
        raise refusals.not_for_masks(f"{find.__name__}(): does not support bool input.")
    if dim is None and not input.numel():
        raise IndexError(
            f"{find.__name__}(): Expected reduction dim to be specified for input.numel() == 0."
        )
    refuse_empty(find.__name__, input, dim)
    axis = None if dim is None or not input.ndim else wrap_dim(dim, input.ndim)
    return deliver(np.asarray(find(input._window(), axis, keepdims=keepdim), np.int64), out)


@overload
def max(
    input: Tensor, dim: Tensor | None = None, *, other: Tensor | None = None, out: Out = None
) -> Tensor: ...
@overload
def max(input: Tensor, dim: int, keepdim: bool = False, *, out: Outs = None) -> Pair: ...
@composite
def max(
    input: Tensor,
    dim: Dims | Tensor | None = None,
    keepdim: bool = False,
    *,
    other: Tensor | None = None,
    out: Any = None,
) -> Tensor | Pair:
    """The largest element; along `dim`, values and indices; or `maximum` of two. Gives a copy.

    >>> torch.max(torch.tensor([[1, 9], [7, 3]]), dim=1).indices
    tensor([1, 0])
    """
    other = dim if isinstance(dim, Tensor) else other
    if other is not None:
        return maximum(input, other, out=out)
    if dim is None:
        return max_of_all(input, out=out)
    return max_along(input, _one_dim("max", dim), keepdim, out=out)


@operation(input=among_winners)
def max_of_all(input: Tensor, *, out: Out = None) -> Tensor:
    refuse_empty("max", input, None)
    return reduce(np.maximum.reduce, input, None, False, input.dtype, out)


@operation(input=to_chosen)
def max_along(input: Tensor, dim: int, keepdim: bool, *, out: Outs = None) -> Pair:
    refuse_empty("max", input, dim)
    return choose("max", input, dim, partial(np.argmax, axis=-1, keepdims=True), out, keepdim)


@overload
def min(
    input: Tensor, dim: Tensor | None = None, *, other: Tensor | None = None, out: Out = None
) -> Tensor: ...
@overload
def min(input: Tensor, dim: int, keepdim: bool = False, *, out: Outs = None) -> Pair: ...
@composite
def min(
    input: Tensor,
    dim: Dims | Tensor | None = None,
    keepdim: bool = False,
    *,
    other: Tensor | None = None,
    out: Any = None,
) -> Tensor | Pair:
    """The smallest element; along `dim`, values and indices; or `minimum` of two. Gives a copy.

    >>> torch.min(torch.tensor([[1, 9], [7, 3]]), dim=1).indices
    tensor([0, 1])
    """
    other = dim if isinstance(dim, Tensor) else other
    if other is not None:
        return minimum(input, other, out=out)
    if dim is None:
        return min_of_all(input, out=out)
    return min_along(input, _one_dim("min", dim), keepdim, out=out)


@operation(input=among_winners)
def min_of_all(input: Tensor, *, out: Out = None) -> Tensor:
    refuse_empty("min", input, None)
    return reduce(np.minimum.reduce, input, None, False, input.dtype, out)


@operation(input=to_chosen)
def min_along(input: Tensor, dim: int, keepdim: bool, *, out: Outs = None) -> Pair:
    refuse_empty("min", input, dim)
    return choose("min", input, dim, partial(np.argmin, axis=-1, keepdims=True), out, keepdim)


def _one_dim(name: str, dim: Any) -> Any:
    if isinstance(dim, (tuple, list, float)):
        raise TypeError(
            f"{name}() received an invalid combination of arguments. "
            + say(
                "dim must be one int, not {dim}. For several dimensions use a{name}(); to set a "
                "bound on each element use clamp().",
                dim=dim,
                name=name,
            )
        )
    return dim

"""Putting tensors together. One storage must hold the result, so these always copy."""

from __future__ import annotations

import numpy as np

from tensorlab.core import layouts, reasons
from tensorlab.core.arguments import wrap_dim
from tensorlab.core.dtypes import Array
from tensorlab.core.geometry import Geometry, Shape
from tensorlab.core.results import Out, deliver
from tensorlab.core.rules import overlap
from tensorlab.core.rules.promotion import promote_types
from tensorlab.core.tensor import Tensor
from tensorlab.language import say
from tensorlab.ops.defining import composite, operation
from tensorlab.ops.signatures import Tensors, check_tensors
from tensorlab.ops.views.reshaping import atleast_1d, atleast_2d, atleast_3d

_PLACEHOLDER = (0,)  # `cat` skips tensors of this shape, so that a loop can start from tensor([])


def _piece_of(grad: Array, tensors_shape: list[Shape], position: int, dim: int) -> Array:
    if tensors_shape[position] == _PLACEHOLDER:
        return np.zeros(_PLACEHOLDER)
    start = sum(shape[dim] for shape in tensors_shape[:position] if shape != _PLACEHOLDER)
    return grad.take(range(start, start + tensors_shape[position][dim]), dim)


@operation(tensors=_piece_of)
def cat(tensors: Tensors, dim: int = 0, *, out: Out = None) -> Tensor:
    """Join along an existing dimension. All the other sizes must match. Gives a copy.

    >>> torch.cat([torch.zeros(2, 1), torch.ones(2, 2)], dim=1)
    tensor([[0., 1., 1.],
            [0., 1., 1.]])
    """
    check_tensors("cat", tensors)
    if not tensors:
        raise ValueError("torch.cat(): expected a non-empty list of Tensors")
    dtype, pieces = tensors[0]._storage.dtype, []
    for tensor in tensors:
        dtype = promote_types(dtype, tensor._storage.dtype)
        if tensor._geometry.shape != _PLACEHOLDER:
            pieces.append(tensor._window())
    dim = _joinable(tensors, pieces[0].shape, dim) if pieces else 0
    if out is not None:
        for tensor in tensors:
            overlap.refuse_any_overlap(out, tensor)
    windows = pieces or [tensors[0]._window()]
    joined = np.concatenate(windows, dim, dtype=dtype.numpy, casting="unsafe")
    return deliver(joined, out, _layout(joined.shape, tensors), may_cast=True)


def _layout(shape: Shape, tensors: Tensors) -> Geometry | None:
    """Images that are all stored channels last stay so. Anything else becomes contiguous."""
    if len(shape) < 4:
        return None
    formats = {layouts.nearest_format(tensor._geometry) for tensor in tensors}
    return layouts.in_format(shape, formats.pop()) if len(formats) == 1 else None


def _joinable(tensors: Tensors, first: Shape, dim: int) -> int:
    """Check that the pieces fit together along `dim`, and give it as a plain dimension."""
    dim = wrap_dim(dim, len(first)) if first else 0
    for number, tensor in enumerate(tensors):
        shape = tensor._geometry.shape
        if not shape:
            raise RuntimeError(
                f"zero-dimensional tensor (at position {number}) cannot be concatenated. "
                + say("It has no dimension to join along. Use torch.stack, which adds one.")
            )
        if shape != first and shape != _PLACEHOLDER:
            _check_fit(first, shape, number, dim)
    return dim


def _check_fit(first: Shape, shape: Shape, number: int, along: int | None) -> None:
    """Compare a piece with the first. Only the size `along` may differ: for a stack, none."""
    reason: reasons.Reason
    if len(shape) != len(first):
        reason = reasons.OddRank((first, shape), number)
        opening = f"Tensors must have same number of dimensions: got {len(first)} and {len(shape)}."
    elif odd := [dim for dim in range(len(first)) if dim != along and shape[dim] != first[dim]]:
        reason = reasons.OddDimension((first, shape), (odd[0], odd[0]), along, number)
        opening = (
            f"Sizes of tensors must match except in dimension {along}. Expected size "
            f"{first[odd[0]]} but got size {shape[odd[0]]} for tensor number {number} in the list."
        )
    else:
        return
    if along is None:
        opening = (
            f"stack expects each tensor to be equal size, but got {list(first)} at entry 0 and "
            f"{list(shape)} at entry {number}."
        )
    raise reason.error(RuntimeError, opening)


@operation(tensors=lambda grad, position, dim: grad.take(position, dim))
def stack(tensors: Tensors, dim: int = 0, *, out: Out = None) -> Tensor:
    """Join tensors of one shape along a new dimension. Gives a copy.

    >>> torch.stack([torch.tensor([1, 2]), torch.tensor([3, 4])], dim=1)
    tensor([[1, 3],
            [2, 4]])
    """
    _check_some("stack", tensors)
    for number, tensor in enumerate(tensors):
        _check_fit(tensors[0]._geometry.shape, tensor._geometry.shape, number, None)
    shape = tensors[0]._geometry.shape
    dim = wrap_dim(dim, len(shape) + 1)
    if dim == len(shape) or out is not None:
        return cat([tensor.unsqueeze(dim) for tensor in tensors], dim, out=out)
    joined = cat(tensors, dim)  # and then that dimension is split in two
    split = joined._geometry.view((*shape[:dim], len(tensors), *shape[dim:]))
    return Tensor._over(joined._storage, split)


@composite
def vstack(tensors: Tensors, *, out: Out = None) -> Tensor:
    """Join one below another; a vector counts as a row. Gives a copy.

    >>> torch.vstack([torch.tensor([1, 2]), torch.tensor([3, 4])])
    tensor([[1, 2],
            [3, 4]])
    """
    _check_some("vstack", tensors)
    return cat([atleast_2d(x) for x in tensors], out=out)


@composite
def hstack(tensors: Tensors, *, out: Out = None) -> Tensor:
    """Join side by side: vectors end to end, and matrices along their columns. Gives a copy.

    >>> torch.hstack([torch.tensor([1, 2]), torch.tensor([3, 4])])
    tensor([1, 2, 3, 4])
    """
    _check_some("hstack", tensors)
    return cat([atleast_1d(x) for x in tensors], int(tensors[0].ndim > 1), out=out)


@composite
def dstack(tensors: Tensors, *, out: Out = None) -> Tensor:
    """Join one behind another, along dimension 2, as the channels of an image. Gives a copy.

    >>> torch.dstack([torch.zeros(2, 5)] * 3).shape
    torch.Size([2, 5, 3])
    """
    _check_some("dstack", tensors)
    return cat([atleast_3d(x) for x in tensors], 2, out=out)


@composite
def column_stack(tensors: Tensors, *, out: Out = None) -> Tensor:
    """Join side by side; a vector counts as a column. Gives a copy.

    >>> torch.column_stack([torch.tensor([1, 2]), torch.tensor([3, 4])])
    tensor([[1, 3],
            [2, 4]])
    """
    _check_some("column_stack", tensors)
    return cat([x if x.ndim > 1 else x.reshape(x.numel(), 1) for x in tensors], 1, out=out)


def _check_some(name: str, tensors: Tensors) -> None:
    check_tensors(name, tensors)
    if not tensors:
        raise RuntimeError(f"{name} expects a non-empty TensorList")

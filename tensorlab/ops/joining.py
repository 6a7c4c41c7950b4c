"""Putting tensors together. One storage must hold the result, so these always copy."""

from __future__ import annotations

import functools

import numpy as np

from tensorlab.core import layouts, overlap
from tensorlab.core.arguments import wrap_dim
from tensorlab.core.dtypes import Array
from tensorlab.core.geometry import Geometry, Shape
from tensorlab.core.promotion import promote_types
from tensorlab.core.results import Out, deliver
from tensorlab.core.tensor import Tensor
from tensorlab.ops.defining import composite, operation
from tensorlab.ops.signatures import Tensors, check_tensors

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
    pieces = [tensor for tensor in tensors if tensor._geometry.shape != _PLACEHOLDER]
    dim = _joinable(tensors, pieces, dim)
    dtype = functools.reduce(promote_types, {tensor._storage.dtype for tensor in tensors})
    if out is not None:
        for tensor in tensors:
            overlap.refuse_any_overlap(out, tensor)
    windows = [piece._window() for piece in pieces or tensors]
    joined = np.concatenate(windows, dim, dtype=dtype.numpy, casting="unsafe")
    return deliver(joined, out, _layout(joined.shape, tensors), may_cast=True)


def _layout(shape: Shape, tensors: Tensors) -> Geometry | None:
    """Images that are all stored channels last stay so. Anything else becomes contiguous."""
    if len(shape) < 4:
        return None
    formats = {layouts.nearest_format(tensor._geometry) for tensor in tensors}
    return layouts.in_format(shape, formats.pop()) if len(formats) == 1 else None


def _joinable(tensors: Tensors, pieces: Tensors, dim: int) -> int:
    """Check that the pieces fit together along `dim`, and give it as a plain dimension."""
    if not pieces:
        return 0
    first = pieces[0]._geometry.shape
    dim = wrap_dim(dim, len(first)) if first else 0
    for number, tensor in enumerate(tensors):
        shape = tensor._geometry.shape
        if not shape:
            raise RuntimeError(
                f"zero-dimensional tensor (at position {number}) cannot be concatenated. It has no "
                "dimension to join along. Use torch.stack, which adds one."
            )
        if shape != first and shape != _PLACEHOLDER:
            _check_fit(first, shape, number, dim)
    return dim


def _check_fit(first: Shape, shape: Shape, number: int, dim: int) -> None:
    if len(shape) != len(first):
        raise RuntimeError(
            f"Tensors must have same number of dimensions: got {len(first)} and {len(shape)}. "
            f"The shapes are {first} and {shape}; .unsqueeze() adds a dimension."
        )
    odd = [d for d in range(len(first)) if d != dim and shape[d] != first[d]]
    if odd:
        only_odd = len(odd) == 1 and shape[dim] == first[dim]
        raise RuntimeError(
            f"Sizes of tensors must match except in dimension {dim}. Expected size {first[odd[0]]} "
            f"but got size {shape[odd[0]]} for tensor number {number} in the list. Shapes {first} "
            f"and {shape} differ in dimension {odd[0]}, so they would leave a ragged edge."
            + f" They can be joined with dim={odd[0]}."
            * only_odd
        )


@operation(tensors=lambda grad, position, dim: grad.take(position, dim))
def stack(tensors: Tensors, dim: int = 0, *, out: Out = None) -> Tensor:
    """Join tensors of one shape along a new dimension. Gives a copy.

    >>> torch.stack([torch.tensor([1, 2]), torch.tensor([3, 4])], dim=1)
    tensor([[1, 3],
            [2, 4]])
    """
    _check_some("stack", tensors)
    for number, tensor in enumerate(tensors):
        if tensor.shape != tensors[0].shape:
            raise RuntimeError(
                f"stack expects each tensor to be equal size, but got {list(tensors[0].shape)} at "
                f"entry 0 and {list(tensor.shape)} at entry {number}. Only torch.cat joins pieces "
                "of different lengths."
            )
    return cat([tensor.unsqueeze(dim) for tensor in tensors], dim, out=out)


@composite
def vstack(tensors: Tensors, *, out: Out = None) -> Tensor:
    """Join one below another; a vector counts as a row. Gives a copy.

    >>> torch.vstack([torch.tensor([1, 2]), torch.tensor([3, 4])])
    tensor([[1, 2],
            [3, 4]])
    """
    _check_some("vstack", tensors)
    return cat([x if x.ndim > 1 else x.reshape(1, x.numel()) for x in tensors], out=out)


@composite
def hstack(tensors: Tensors, *, out: Out = None) -> Tensor:
    """Join side by side: vectors end to end, and matrices along their columns. Gives a copy.

    >>> torch.hstack([torch.tensor([1, 2]), torch.tensor([3, 4])])
    tensor([1, 2, 3, 4])
    """
    _check_some("hstack", tensors)
    return cat([x if x.ndim else x.reshape(1) for x in tensors], int(tensors[0].ndim > 1), out=out)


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

"""What all element-by-element operations share: a dtype, a shape, and a place for the result."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from tensorlab.core import dtypes, errors, layouts
from tensorlab.core.devices import META, computing_on
from tensorlab.core.dtypes import DType
from tensorlab.core.geometry import Geometry
from tensorlab.core.results import Out, adopt, allocate, prepare_out
from tensorlab.core.rules import overlap
from tensorlab.core.rules.promotion import common_dtype, floating, working
from tensorlab.core.storage import refuse_absurd_size
from tensorlab.core.tensor import Tensor
from tensorlab.ops.signatures import Operand

Formula = Callable[..., Any]
MOST_READABLE = 2**14


def elementwise(
    formula: Formula,
    *operands: Operand,
    out: Out = None,
    dtype: Callable[[DType], DType] | None = None,
) -> Tensor:
    """Apply a numpy formula to the operands in their common dtype, which `dtype` may adjust."""
    result_dtype = common_dtype(operands) if dtype is None else dtype(common_dtype(operands))
    return apply(formula, operands, working(result_dtype), result_dtype, out)


def transcendental(formula: Formula, *operands: Operand, out: Out = None) -> Tensor:
    """`elementwise` for a sine, a logarithm or the like, whose result is always floating.

    numpy's float32 routines give up the last digit for speed, so that log10(100) is 2.0000002.
    PyTorch's do not. For a tensor small enough to be read, we get that digit from float64.
    """
    dtype = floating(common_dtype(operands))
    small = all(x.numel() <= MOST_READABLE for x in operands if isinstance(x, Tensor))
    return apply(formula, operands, dtypes.float64 if small else working(dtype), dtype, out)


def predicate(formula: Formula, *operands: Operand, out: Out = None) -> Tensor:
    """Ask a yes-or-no question of each element."""
    return apply(formula, operands, common_dtype(operands), dtypes.bool_, out)


def apply(
    formula: Formula, operands: tuple[Operand, ...], compute_in: DType, dtype: DType, out: Out
) -> Tensor:
    geometries = []
    for operand in operands:  # plain loops: on this path, a comprehension costs as much as numpy
        if isinstance(operand, Tensor):
            geometries.append(operand._geometry)
    geometry, has_values = layouts.combined(geometries), computing_on.get() is not META
    if out is None:
        refuse_absurd_size(math.prod(geometry.shape), dtype)
        if has_values and geometry.is_contiguous():
            values = formula(*_as_arrays(operands, compute_in))
            return adopt(np.asarray(values, dtype.numpy), geometry)
        out = allocate(geometry, dtype)
    else:
        _check_out(out, operands, geometry)
        prepare_out(out, geometry, dtype)
        is_packed = out._geometry == geometry  # as a new result would be
        if has_values and not is_packed and overlap.may_repeat_slots(out._geometry):
            return _row_by_row(formula, operands, compute_in, out)
    if not has_values:
        return out
    arrays = _as_arrays(operands, compute_in)
    if isinstance(formula, np.ufunc):
        formula(*arrays, out=out._window(), casting="unsafe")  # in place, with no temporary
    else:
        out._window()[...] = formula(*arrays)
    return out


def _row_by_row(
    formula: Formula, operands: tuple[Operand, ...], compute_in: DType, out: Tensor
) -> Tensor:
    """Write to a tensor whose elements share slots, such as the windows of an `unfold`.

    PyTorch goes through the rows in storage order, so a shared slot is changed once for each of
    its elements. numpy would read them all first.
    """
    shape, strides, _ = out._geometry
    order = [dim for dim in layouts.stride_order(shape, [strides]) if shape[dim] != 1]
    outer = order[:0:-1]
    sources = [x._window() if isinstance(x, Tensor) else as_array(x, compute_in) for x in operands]
    for position in np.ndindex(*(shape[dim] for dim in outer)):
        fixed = dict(zip(outer, position, strict=True))
        row = tuple(fixed.get(dim, slice(None)) for dim in range(len(shape)))
        values = (np.broadcast_to(x, shape)[row].astype(compute_in.numpy) for x in sources)
        out._window()[row] = formula(*values)
    return out


def as_array(operand: Operand, dtype: DType) -> Any:
    """A tensor or a number, ready for numpy. A number too large for an integer dtype wraps."""
    if isinstance(operand, Tensor):
        window = operand._window()
        return window if operand._storage.dtype is dtype else window.astype(dtype.numpy)
    if dtype.is_floating_point:
        return np.asarray(operand, dtype.numpy)
    return np.asarray(operand).astype(dtype.numpy)


def _as_arrays(operands: tuple[Operand, ...], dtype: DType) -> list[Any]:
    arrays = []
    for operand in operands:
        arrays.append(as_array(operand, dtype))
    return arrays


def _check_out(out: Tensor, operands: tuple[Operand, ...], geometry: Geometry) -> None:
    for operand in operands:
        if operand is not out:
            if isinstance(operand, Tensor) and operand._storage is out._storage:
                overlap.refuse_partial_overlap(out, operand)
        elif out._geometry.shape != geometry.shape:
            raise errors.cannot_grow(out._geometry.shape, geometry.shape)

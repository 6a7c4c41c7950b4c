"""Read the values of a tensor of any library, and make others like it, leaving no trace."""

from __future__ import annotations

import cmath
import sys
from enum import IntEnum
from types import ModuleType
from typing import Any

import numpy as np

from tensorlab.core.dtypes import Array
from tensorlab.core.geometry import Shape
from tensorlab.core.tensor import Tensor
from tensorlab.inspection.memory.libraries import dtype_name

_NUMPY = (np.ndarray, np.generic)


class Health(IntEnum):
    """The worst kind of value that a tensor holds."""

    FINITE = 0
    INFINITE = 1
    NAN = 2


def library_of(tensor: Any) -> ModuleType:
    if isinstance(tensor, _NUMPY):
        return np
    return sys.modules["tensorlab" if isinstance(tensor, Tensor) else "torch"]


def has_values(tensor: Any) -> bool:
    return isinstance(tensor, _NUMPY) or not tensor.is_meta


def numbers(tensor: Any) -> Array:
    """A copy of the values, so that neither autograd nor the storage knows that we looked."""
    if isinstance(tensor, (*_NUMPY, int, float, list, tuple)):
        return np.array(tensor)
    plain = tensor.detach().cpu()
    array: Array = (
        plain.float() if dtype_name(plain.dtype) == "bfloat16" else plain.clone()
    ).numpy()
    return array


def health(tensor: Any) -> Health:
    """
    >>> health(np.array([1, np.inf])), health(np.array([np.inf, np.nan]))
    (<Health.INFINITE: 1>, <Health.NAN: 2>)
    """
    if isinstance(tensor, _NUMPY):
        if tensor.dtype.kind not in "fc" or np.isfinite(tensor).all():
            return Health.FINITE
    elif tensor.is_meta or not tensor.dtype.is_floating_point:
        return Health.FINITE
    elif cmath.isfinite((tensor.detach().sum() if tensor.ndim else tensor).item()):
        return Health.FINITE  # the usual case, found in one pass
    values = numbers(tensor)
    return Health.NAN if np.isnan(values).any() else Health(int(np.isinf(values).any()))


def ones_like(tensor: Any, shape: Shape, *, stretched: bool = False) -> Any:
    """Of the same library, dtype and device. If `stretched`, of one slot, so of any size."""
    if isinstance(tensor, _NUMPY):
        ones = np.ones(() if stretched else shape, tensor.dtype)
        return np.broadcast_to(ones, shape) if stretched else ones
    return tensor.new_ones(()).expand(shape) if stretched else tensor.new_ones(shape)

"""How a tensor answers Python and numpy: `len`, `for`, `float`, `print`, `copy` and the rest."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from typing import Any

import numpy as np

from tensorlab.autograd.attributes import printed_notes
from tensorlab.core import printing
from tensorlab.core.dtypes import Array
from tensorlab.core.geometry import Geometry
from tensorlab.core.promotion import NUMBERS
from tensorlab.core.storage import Storage
from tensorlab.core.tensor import Tensor
from tensorlab.ops.from_data import from_numpy


def text(self: Tensor) -> str:
    return printing.describe(self, printed_notes(self))


def formatted(self: Tensor, spec: str) -> str:
    if not self.ndim:
        return format(self.item(), spec)
    if spec:
        raise TypeError(
            f"unsupported format string passed to Tensor.__format__. {spec!r} formats one number, "
            f"but the shape is {tuple(self.shape)}. Use .item(), or torch.set_printoptions."
        )
    return text(self)


def length(self: Tensor) -> int:
    if not self.ndim:
        raise TypeError("len() of a 0-d tensor. It is a single number: read it with .item().")
    return self.size(0)


def iterate(self: Tensor) -> Iterator[Tensor]:
    if not self.ndim:
        raise TypeError("iteration over a 0-d tensor. It is a single number: read it with .item().")
    return iter(self.unbind(0))


def backwards(self: Tensor) -> Tensor:
    return self.flip(0) if self.ndim else self


def contains(self: Tensor, element: object) -> bool:
    if not isinstance(element, (Tensor, *NUMBERS)):
        raise RuntimeError(
            f"Tensor.__contains__ only supports Tensor or scalar, not {type(element)}."
        )
    return bool((self == element).any())


def truth(self: Tensor) -> bool:
    if self.numel() != 1:
        amount = "more than one value" if self.numel() else "no values"
        raise RuntimeError(
            f"Boolean value of Tensor with {amount} is ambiguous. `if`, `and` and `or` need one "
            f"answer, and there are {self.numel()}. Use .any() or .all(), or & and | between masks."
        )
    return bool(self.item())


def _only_number(tensor: Tensor) -> Any:
    if tensor.numel() != 1:
        raise ValueError(
            "only one element tensors can be converted to Python scalars, "
            f"and this one has {tensor.numel()}."
        )
    return tensor.item()


def to_int(self: Tensor) -> int:
    return int(_only_number(self))


def to_float(self: Tensor) -> float:
    return float(_only_number(self))


def to_index(self: Tensor) -> int:
    if self.numel() != 1 or self.dtype.is_floating_point:
        raise TypeError("only integer tensors of a single element can be converted to an index")
    return int(self.item())


def to_array(self: Tensor, dtype: Any = None, copy: bool | None = None) -> Array:
    return np.array(self.numpy(), dtype, copy=copy)


def wrap_array(
    self: Tensor, array: Array, context: Any = None, return_scalar: bool = False
) -> Tensor:
    """What `np.sin(x)` returns: a tensor again. PyTorch hands back bools as uint8."""
    return from_numpy(array.astype(np.uint8) if array.dtype == bool else array)


def to_dlpack(self: Tensor, **options: Any) -> Any:
    if self.requires_grad:
        raise BufferError("Can't export tensors that require gradient, use tensor.detach()")
    return self.numpy().__dlpack__(**options)


def dlpack_device(self: Tensor) -> Any:
    return self._window().__dlpack_device__()


def reduced(self: Tensor) -> tuple[Any, ...]:
    """For `pickle` and `copy.copy`: the whole storage and the geometry, but no history."""
    return restored, (self._storage, self._geometry, self.requires_grad)


def restored(storage: Storage, geometry: Geometry, requires_grad: bool) -> Tensor:
    return Tensor._over(storage, geometry).requires_grad_(requires_grad)


def deep_copy(self: Tensor, memo: dict[int, Any]) -> Tensor:
    """Tensors that shared a storage, and are copied together, share the new one."""
    if not self.is_leaf:
        raise RuntimeError(
            "Only Tensors created explicitly by the user (graph leaves) support the deepcopy "
            "protocol at the moment. Use .detach().clone()."
        )
    twin = restored(copy.deepcopy(self._storage, memo), self._geometry, self.requires_grad)
    twin._grad = copy.deepcopy(self._grad, memo)
    return twin

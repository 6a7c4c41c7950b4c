"""Everything that a file may name. A pickle asks for functions by name, and gets only these."""

from __future__ import annotations

import math
import sys
from collections import Counter, OrderedDict
from typing import Any

import numpy as np

import tensorlab as torch
from tensorlab import Tensor, nn
from tensorlab.core import dtypes
from tensorlab.core.arguments import MOST_DIMS
from tensorlab.core.dtypes import Array, DType
from tensorlab.core.geometry import Geometry
from tensorlab.core.results import stand_in
from tensorlab.core.storage import Storage
from tensorlab.language import phrase, say
from tensorlab.nn.layers.attention import NonDynamicallyQuantizableLinear

_NO_SENSE = phrase("Its description of what it holds makes no sense.")


def require(condition: object, why: str = _NO_SENSE, **values: object) -> None:
    """`load` turns a ValueError into a refusal that names the file."""
    if not condition:
        raise ValueError(say(why, **values))


def is_plain_key(key: object, depth: int = 3) -> bool:
    """Hashing tuples that are nested in each other without limit could take for ever."""
    if not isinstance(key, tuple):
        return True
    return depth > 0 and len(key) <= 16 and all(is_plain_key(it, depth - 1) for it in key)


def _geometry(shape: Any, strides: Any, offset: Any = 0) -> Geometry:
    require(len(shape) == len(strides) <= MOST_DIMS)
    require(all(type(n) is int and 0 <= n < 2**60 for n in (*shape, *strides, offset)))
    require(math.prod(filter(None, shape)) < 2**60)
    return Geometry(tuple(shape), tuple(strides), offset)


def _tensor(storage: Any, offset: Any, shape: Any, strides: Any, grad: Any, *hooks: Any) -> Tensor:
    require(isinstance(storage, Storage))
    geometry = _geometry(shape, strides, offset)
    require(
        geometry.extent <= len(storage),
        phrase("A tensor in it reads slot {slot} of a storage of {size}."),
        slot=geometry.extent - 1,
        size=len(storage),
    )
    tensor: Tensor = Tensor._over(storage, geometry)
    return tensor.requires_grad_(grad)


def _meta_tensor(dtype: Any, shape: Any, strides: Any, grad: Any) -> Tensor:
    require(isinstance(dtype, DType))
    return stand_in(_geometry(shape, strides), dtype).requires_grad_(grad)


def _set(items: Any = ()) -> set[Any]:
    require(isinstance(items, list | tuple) and all(map(is_plain_key, items)))
    return set(items)


def _counter(counts: Any) -> Counter[Any]:
    require(isinstance(counts, dict))
    return Counter(counts)


def _size(sizes: Any) -> torch.Size:
    require(isinstance(sizes, tuple))
    return torch.Size(sizes)


def _device(name: Any, index: Any = None) -> torch.device:
    require(isinstance(name, str) and isinstance(index, int | None))
    return torch.device(name, index)


class NumpyKind:
    """A numpy dtype of plain numbers, while the file has yet to give its byte order."""

    def __init__(self, code: Any, *flags: Any) -> None:
        require(isinstance(code, str) and code[:1] in "biuf" and code[1:] in ("1", "2", "4", "8"))
        self.dtype = np.dtype(code)


def _numpy_values(kind: NumpyKind, data: bytes) -> Array:
    require(isinstance(kind, NumpyKind) and isinstance(data, bytes))
    return np.frombuffer(data, kind.dtype)


def fill(target: Any, state: Any) -> None:
    """A pickle makes some objects empty, and then gives them their state."""
    if isinstance(target, nn.Module):
        require(isinstance(state, dict))
        vars(target).update(state)
    elif isinstance(target, NumpyKind):
        target.dtype = target.dtype.newbyteorder(state[1])
    elif isinstance(target, np.ndarray):
        _, shape, kind, by_columns, data = state
        require(_geometry(shape, shape).numel == len(_numpy_values(kind, data)))
        checked: Any = 1, shape, kind.dtype, by_columns is True, data
        target.__setstate__(checked)
    else:
        require(isinstance(target, OrderedDict))  # a state dict's notes of PyTorch's versions


_WEIGHTS: dict[str, Any] = {
    "torch._utils._rebuild_tensor_v2": _tensor,
    "torch._utils._rebuild_meta_tensor_no_storage": _meta_tensor,
    "torch._utils._rebuild_parameter": lambda data, grad, hooks: nn.Parameter(data, grad),
    "torch.Size": _size,
    "torch.device": _device,
    "collections.OrderedDict": lambda: OrderedDict(),
    "collections.Counter": _counter,
    "builtins.set": _set,
    "builtins.bytes": lambda: b"",
    "_codecs.encode": lambda text, encoding: str.encode(text, "latin1"),
    **{f"torch.{dtype.name}": dtype for dtype in dtypes.WITH_BFLOAT16},
    **{f"torch.{dtype.c_name}Storage": dtype for dtype in dtypes.WITH_BFLOAT16},
}
_NUMPY: dict[str, Any] = {
    "numpy.dtype": NumpyKind,
    "numpy.ndarray": "ndarray",
    "numpy._core.multiarray._reconstruct": lambda *empty: np.empty(0),
    "numpy._core.multiarray.scalar": lambda kind, data: _numpy_values(kind, data)[0],
}
FUNCTIONS = [it for it in (*_WEIGHTS.values(), *_NUMPY.values()) if callable(it)]


def look_up(module: str, name: str, weights_only: bool = False) -> Any:
    """What stands for this name, or None. Nothing is imported for a file's sake."""
    module = module.replace("__builtin__", "builtins").replace("numpy.core", "numpy._core")
    if found := _WEIGHTS.get(f"{module}.{name}"):
        return found
    if weights_only:
        return None
    if module == "tensorlab.nn" or module.startswith("torch.nn."):
        found = (
            vars(nn) | {"NonDynamicallyQuantizableLinear": NonDynamicallyQuantizableLinear}
        ).get(name)
    elif module in sys.modules:
        found = vars(sys.modules[module]).get(name)
    return found if is_module_class(found) else _NUMPY.get(f"{module}.{name}")


def is_module_class(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, nn.Module)

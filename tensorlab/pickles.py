"""What `pickle` stores. A pickle names the function that rebuilds it, so those here never move.

Each is given plain numbers, strings and bytes. Its suffix is its format: to store something
differently, add a function with the next number, and keep the old one.
"""

from __future__ import annotations

import copyreg
import sys
from typing import Any

import numpy as np

from tensorlab.core import devices, dtypes, layouts
from tensorlab.core.devices import META, Device
from tensorlab.core.generator import Generator
from tensorlab.core.geometry import Geometry, Shape, Strides
from tensorlab.core.results import fresh
from tensorlab.core.rules import reinterpreting
from tensorlab.core.rules.reinterpreting import Reinterpreted, UntypedStorage, untyped
from tensorlab.core.size import Size
from tensorlab.core.storage import Storage
from tensorlab.core.tensor import Tensor
from tensorlab.ops.protocols import own_attributes, restored
from tensorlab.ops.reducing import Pair, pair_class

Rebuilding = tuple[Any, ...]

# Pickles made by version 0.1 name this module. They also name `ops.protocols.restored`,
# `ops.reducing._pair`, `core.dtypes.from_numpy` and the classes of `core`, which stay put.
sys.modules["tensorlab.core.reinterpreting"] = reinterpreting


def constant_1(name: str) -> Any:
    """A dtype, layout or memory format."""
    return getattr(sys.modules["tensorlab"], name)


def device_1(name: str) -> Device:
    return Device(name)


def size_1(sizes: Shape) -> Size:
    return Size(sizes)


def geometry_1(shape: Shape, strides: Strides, offset: int) -> Geometry:
    return Geometry(shape, strides, offset)


def storage_1(dtype: str, device: str, size: int, data: bytes) -> Storage:
    storage = Storage.allocate(size, constant_1(dtype), devices.usable(device))
    storage.data[:] = np.frombuffer(data, storage.dtype.numpy)
    return storage


def reinterpreted_1(owner: Storage, dtype: str | None) -> Storage:
    return untyped(owner) if dtype is None else Reinterpreted(owner, constant_1(dtype))


def tensor_1(slots: Rebuilding, geometry: Geometry, requires_grad: bool, *subclass: Any) -> Tensor:
    return restored(storage_1(*slots), geometry, requires_grad, *subclass)


def pair_1(name: str, values: Tensor, indices: Tensor) -> Pair:
    return pair_class(name)(values, indices)


def generator_1(device: str, state: bytes) -> Generator:
    return Generator(device).set_state(fresh(np.frombuffer(state, np.uint8)))


def _slots(storage: Storage) -> Rebuilding:
    data = b"" if storage.device is META else storage.data.tobytes()
    return storage.dtype.name, str(storage.device), len(storage), data


def _tensor(tensor: Tensor) -> Rebuilding:
    """As in PyTorch: a whole storage of its own, and its attributes, but no history or `.grad`."""
    subclass = () if type(tensor) is Tensor else (type(tensor),)
    parts = _slots(tensor._storage), tensor._geometry, tensor.requires_grad, *subclass
    return tensor_1, parts, own_attributes(tensor) or None


def _pair(pair: Pair) -> Rebuilding:
    return pair_1, (type(pair).__name__, *pair)


def _constant(constant: Any) -> Rebuilding:
    return constant_1, (constant.name,)


_RECIPES: dict[type, Any] = {
    dtypes.DType: _constant,
    type(dtypes.bfloat16): _constant,
    layouts.Layout: _constant,
    layouts.MemoryFormat: _constant,
    Device: lambda device: (device_1, (str(device),)),
    Size: lambda size: (size_1, (tuple(size),)),
    Geometry: lambda geometry: (geometry_1, (tuple(geometry.shape), *geometry[1:])),
    Storage: lambda storage: (storage_1, _slots(storage)),
    Reinterpreted: lambda storage: (reinterpreted_1, (storage.owner, storage.dtype.name)),
    UntypedStorage: lambda storage: (reinterpreted_1, (storage.owner, None)),
    Generator: lambda source: (
        generator_1,
        (str(source.device), bytes(source.get_state().numpy())),
    ),
}
for _kind, _recipe in _RECIPES.items():
    copyreg.pickle(_kind, _recipe)
for _kind, _recipe in ((Tensor, _tensor), (Pair, _pair)):  # `copyreg` would miss their subclasses
    _kind.__reduce__ = _recipe  # type: ignore[method-assign, assignment]

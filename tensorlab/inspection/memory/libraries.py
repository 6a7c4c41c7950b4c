"""Where a tensor lies in memory. Only this file knows how each library keeps its tensors.

Everything here is in bytes, the one unit on which all libraries and dtypes agree.
"""

from __future__ import annotations

import ctypes
import math
import sys
from array import array as typed_array
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds

from tensorlab.core.dtypes import Array
from tensorlab.core.tensor import Tensor
from tensorlab.language import say

Value = bool | int | float | complex | None
"""What a slot holds. None is a value that cannot be read, as on PyTorch's meta device."""

RAW_BUFFERS = (bytes, bytearray, typed_array)

Reader = Callable[[Sequence[int]], list[Value]]

Flips = tuple[bool, bool]
"""PyTorch's conjugate and negative bits: a view may change signs as it reads its storage."""

_DEVICES_WITH_ADDRESSES = ("cpu", "cuda", "xpu")  # on MPS, `data_ptr()` is only a handle


@dataclass(frozen=True)
class Buffer:
    """The bytes from address `start` up to `stop`. Addresses compare only within one `space`."""

    space: Hashable
    start: int
    stop: int

    @property
    def nbytes(self) -> int:
        return self.stop - self.start

    def meets(self, other: Buffer) -> bool:
        """Are these the same buffer, or do they have a byte in common?"""
        overlap = self.start < other.stop and other.start < self.stop
        return self == other or (self.space == other.space and overlap)


@dataclass(frozen=True)
class Footprint:
    """The bytes that a tensor reads, and the buffer that they belong to."""

    library: str
    dtype: str
    itemsize: int
    shape: tuple[int, ...]
    byte_strides: tuple[int, ...]
    address: int
    buffer: Buffer
    read: Reader = field(repr=False, compare=False)  # takes slots, counted from buffer.start
    whole: Callable[[], Array | None] = field(default=lambda: None, repr=False, compare=False)
    device: str = "cpu"
    flips: Flips = (False, False)

    @property
    def numel(self) -> int:
        return math.prod(self.shape)

    @property
    def nbytes(self) -> int:
        return self.numel * self.itemsize

    @property
    def dims(self) -> list[tuple[int, int]]:
        """Each dimension's size, and its stride in bytes."""
        return list(zip(self.shape, self.byte_strides, strict=True))

    def is_in_slots(self) -> bool:
        """Is every hop a whole number of elements? A field of a numpy record may not be."""
        return all(size <= 1 or stride % self.itemsize == 0 for size, stride in self.dims)

    def is_expanded(self) -> bool:
        return any(size > 1 and stride == 0 for size, stride in self.dims)

    def fits_its_buffer(self) -> bool:
        """Can every element be read? numpy's `as_strided` checks nothing."""
        reaches = [(size - 1) * stride for size, stride in self.dims]
        lowest = self.address + sum(reach for reach in reaches if reach < 0)
        highest = self.address + sum(reach for reach in reaches if reach > 0)
        return self.numel == 0 or self.buffer.start <= lowest <= highest < self.buffer.stop


def is_tensor(thing: object) -> bool:
    """Is this a tensor of ours (in any dialect), a strided one of PyTorch's, or a numpy array?"""
    if isinstance(thing, np.ndarray):
        return thing.dtype.kind in "biufc"
    if _is_pytorch(thing):
        return _is_strided(thing)
    return isinstance(thing, Tensor) or hasattr(type(thing), "_as_core")


def footprint(tensor: Any) -> Footprint:
    """Locate a tensor, without reading any of its elements."""
    if isinstance(tensor, np.generic):
        tensor = np.asarray(tensor)
    if not is_tensor(tensor):
        raise TypeError(_why_not_a_tensor(tensor))
    if isinstance(tensor, np.ndarray):
        return _of_numpy(tensor)
    if _is_pytorch(tensor):
        return _of_pytorch(tensor)
    return _of_ours(core_of(tensor))


def core_of(thing: Any) -> Any:
    """The plain tensor inside one of Torch7's or libtorch's. Anything else stays as it is."""
    return thing._as_core() if hasattr(type(thing), "_as_core") else thing


def dtype_name(dtype: object) -> str:
    return str(dtype).removeprefix("torch.")


def keeper_of(tensor: Any) -> object:
    """An object that holds its storage. While that lives, nothing else can have the address."""
    if isinstance(tensor, np.ndarray):
        return keeper_of(tensor.base) if is_tensor(tensor.base) else tensor
    return tensor.untyped_storage() if _is_pytorch(tensor) else core_of(tensor)._storage


def version(tensor: Any) -> int | None:
    """How many writes the library has counted on this tensor's storage, if it counts them."""
    if _is_pytorch(tensor) and tensor.is_inference():
        return None
    return getattr(tensor, "_version", None)


def _is_pytorch(thing: object) -> bool:
    torch = sys.modules.get("torch")  # whoever holds one of its tensors has imported it
    return torch is not None and isinstance(thing, torch.Tensor)


def _is_strided(tensor: Any) -> bool:
    torch = sys.modules["torch"]
    if torch.nn.parameter.is_lazy(tensor) or tensor.is_nested or tensor.is_quantized:
        return False
    return bool(tensor.layout == torch.strided)


def _why_not_a_tensor(thing: object) -> str:
    if isinstance(thing, np.ndarray):
        return say(
            "expected an array of numbers, but this one has dtype {dtype}", dtype=thing.dtype
        )
    if _is_pytorch(thing):
        return say("expected a plain strided tensor, not a sparse, nested, quantized or lazy one")
    kind = type(thing).__name__
    if isinstance(thing, list | tuple):
        return say(
            "expected a tensor or a numpy array, but got {kind}: make one with torch.tensor(...)",
            kind=kind,
        )
    return say("expected a tensor or a numpy array, but got {kind}", kind=kind)


def _of_ours(tensor: Tensor) -> Footprint:
    storage = tensor._storage
    start, nbytes = storage.data.ctypes.data, storage.data.nbytes
    buffer = Buffer("cpu", start, start + nbytes)  # the simulated GPU is main memory too
    if tensor.is_meta or not nbytes:
        buffer = Buffer(id(storage), 0, nbytes)

    def read(slots: Sequence[int]) -> list[Value]:
        return [storage.data[slot].item() if slot < len(storage) else None for slot in slots]

    place = _without_values("tensorlab", tensor, storage.data.itemsize, buffer)
    return place if tensor.is_meta else replace(place, read=read, whole=lambda: storage.data)


def _of_pytorch(tensor: Any) -> Footprint:
    storage, dtype, itemsize = tensor.untyped_storage(), tensor.dtype, tensor.element_size()
    conjugated, negated = flips = tensor.is_conj(), tensor.is_neg()

    # Never through .numpy(), which would forbid the user's storage ever to grow again.
    def flat() -> Any:
        return sys.modules["torch"].empty(0, dtype=dtype, device=storage.device).set_(storage)

    def whole() -> Array:
        is_unknown_to_numpy = dtype.is_floating_point and itemsize < 4
        array: Array = np.from_dlpack((flat().float() if is_unknown_to_numpy else flat()).cpu())
        array = array.conj() if conjugated else array
        return -array if negated else array

    def read(slots: Sequence[int]) -> list[Value]:
        values = flat()[list(slots)].tolist()
        values = [value.conjugate() for value in values] if conjugated else values
        return [-value for value in values] if negated else list(values)

    place = _without_values("torch", tensor, itemsize, _pytorch_buffer(tensor))
    return place if tensor.is_meta else replace(place, read=read, whole=whole, flips=flips)


def _pytorch_buffer(tensor: Any) -> Buffer:
    storage = tensor.untyped_storage()
    if tensor.device.type not in _DEVICES_WITH_ADDRESSES or storage.nbytes() == 0:
        return Buffer(storage._cdata, 0, storage.nbytes())  # no address, so a space of its own
    return Buffer(str(tensor.device), storage.data_ptr(), storage.data_ptr() + storage.nbytes())


def _without_values(library: str, tensor: Any, itemsize: int, buffer: Buffer) -> Footprint:
    return Footprint(
        library=library,
        dtype=dtype_name(tensor.dtype),
        itemsize=itemsize,
        shape=tuple(tensor.shape),
        byte_strides=tuple(stride * itemsize for stride in tensor.stride()),
        address=buffer.start + tensor.storage_offset() * itemsize,
        buffer=buffer,
        read=lambda slots: [None] * len(slots),
        device=str(tensor.device),
    )


def _of_numpy(array: np.ndarray[Any, Any]) -> Footprint:
    address, itemsize = array.ctypes.data, array.itemsize
    whole = _numpy_buffer(array)
    skipped = (address - whole.start) % itemsize  # a header, say, before the first whole slot
    start = min(whole.start + skipped, whole.stop)

    def every_slot() -> Array:
        nbytes = (whole.stop - start) // itemsize * itemsize
        raw = memoryview((ctypes.c_char * nbytes).from_address(start))
        return np.frombuffer(raw, array.dtype)  # holding `array` keeps the bytes valid

    return Footprint(
        library="numpy",
        dtype=array.dtype.name,
        itemsize=itemsize,
        shape=array.shape,
        byte_strides=array.strides,
        address=address if whole.stop else 0,
        buffer=Buffer(whole.space, start, whole.stop),
        read=lambda slots: every_slot()[list(slots)].tolist(),
        whole=every_slot,
    )


def _numpy_buffer(array: np.ndarray[Any, Any]) -> Buffer:
    """numpy has no storage object: follow `.base` back to whatever owns the bytes."""
    widest = array
    owner: Any = array.base
    while owner is not None:
        if _is_pytorch(owner):
            return _pytorch_buffer(owner)
        if isinstance(owner, np.ndarray):
            widest = owner
        elif isinstance(owner, memoryview):
            owner = owner.obj
            continue
        elif isinstance(owner, RAW_BUFFERS):
            widest = np.frombuffer(owner, np.uint8)
        owner = getattr(owner, "base", None)
    return Buffer("cpu", *byte_bounds(widest)) if widest.size else Buffer(id(widest), 0, 0)

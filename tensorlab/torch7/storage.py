"""Torch7's eight storage types: the core's storage, with slots counted from 1."""

from collections.abc import Iterator
from typing import Any, ClassVar, Self
from weakref import WeakValueDictionary

import numpy as np

from tensorlab.core import dtypes
from tensorlab.core.storage import Storage as CoreStorage
from tensorlab.torch7 import printing
from tensorlab.torch7.scalars import Array, DType, Number, cast, element, elements, to_bytes, whole

STORAGE_TYPES: dict[DType, type["Storage"]] = {}


class Storage:
    """A flat run of numbers of one type.

    `Storage(n)` has n slots, `Storage([...])` copies a list, and `Storage(storage, offset, n)`
    is a window on the memory of another.
    """

    _dtype: ClassVar[DType]
    _typename: ClassVar[str]
    _core: CoreStorage
    # One object for each core storage, so that `x.storage() is y.storage()` tells the truth.
    _by_core: ClassVar[WeakValueDictionary[int, Any]] = WeakValueDictionary()

    def __init_subclass__(cls) -> None:
        if "_dtype" in vars(cls):
            cls._typename = f"torch.{cls.__name__}"
            STORAGE_TYPES[cls._dtype] = cls

    def __init__(self, source: Any = 0, offset: Number = 1, size: Number | None = None) -> None:
        if isinstance(source, Storage):
            core = CoreStorage(self._window_on(source, whole(offset, "an offset"), size))
            core.borrowed = True
        elif isinstance(source, list | tuple):
            core = CoreStorage(elements(source, self._dtype))
            if core.data.ndim != 1:
                raise ValueError("a storage is flat, so its list cannot hold lists")
        else:
            core = allocate(_length(source), self._dtype)
        self._adopt(core)

    def _window_on(self, source: "Storage", offset: int, size: Number | None) -> Array:
        if source._dtype != self._dtype:
            raise TypeError(f"a {self._typename} cannot share a {source._typename}; use copy")
        start = source._slot(offset)
        stop = source.size() if size is None else start + whole(size, "a size")
        if not start < stop <= source.size():
            raise IndexError(f"slots {offset} to {stop} are not within 1 to {source.size()}")
        return source._core.data[start:stop]

    def _adopt(self, core: CoreStorage) -> Self:
        self._core = core
        self._by_core[id(core)] = self
        return self

    def _slot(self, index: Any) -> int:
        position = whole(index, "a storage index")
        if not 1 <= position <= self.size():
            raise IndexError(f"slot {position} is out of range: slots run from 1 to {self.size()}")
        return position - 1

    def _write(self, slots: int | slice, values: Array) -> Self:
        self._core.data[slots] = values
        self._core.record_write("a Torch7 storage")
        return self

    def size(self) -> int:
        """The number of slots: Lua's `#s`."""
        return len(self._core)

    def elementSize(self) -> int:
        """Bytes in one slot."""
        return self._dtype.itemsize

    def totable(self) -> list[Number]:
        """The numbers, as a list."""
        return list(self._core.data.tolist())

    def fill(self, value: Number) -> Self:
        """Write one number to every slot."""
        return self._write(slice(None), element(value, self._dtype))

    def copy(self, source: "Storage") -> Self:
        """Take the numbers of an equally long storage of any type."""
        if not isinstance(source, Storage):
            raise TypeError(f"copy takes a storage, not {type(source).__name__}")
        if source.size() != self.size():
            raise ValueError(f"cannot copy {source.size()} slots into {self.size()}")
        return self._write(slice(None), cast(source._core.data, self._dtype))

    def resize(self, size: Number) -> Self:
        """Grow or shrink, for every tensor on this storage."""
        if (length := _length(size)) != self.size():
            self._core.resize_(length)
        return self

    def __getitem__(self, index: Number) -> Number:
        value: Number = self._core.data[self._slot(index)].item()
        return value

    def __setitem__(self, index: Number, value: Number) -> None:
        self._write(self._slot(index), element(value, self._dtype))

    def __iter__(self) -> Iterator[Number]:
        return iter(self.totable())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self._core.data, dtype, copy=copy)

    def _last_line(self) -> str:
        return f"[{self._typename} of size {self.size()}]"

    def __str__(self) -> str:
        return printing.printed(self._core.data, self._last_line())

    def __repr__(self) -> str:
        return printing.echoed(self, self.size())


def allocate(size: int, dtype: DType) -> CoreStorage:
    return CoreStorage.allocate(size, dtypes.from_numpy(dtype))


def storage_for(core: CoreStorage) -> Storage:
    """The Torch7 face of a core storage."""
    kind = STORAGE_TYPES[core.data.dtype]
    return Storage._by_core.get(id(core)) or kind.__new__(kind)._adopt(core)


def _length(size: Any) -> int:
    length = whole(size, "a storage size")
    if length < 0:
        raise ValueError(f"a storage cannot have {length} slots")
    return length


class _StringStorage(Storage):
    def string(self, text: str | bytes | None = None) -> Self | bytes:
        """Store a string, a byte to a slot, or with no argument read the bytes back."""
        if text is None:
            return self._core.data.tobytes()
        data = np.frombuffer(to_bytes(text), self._dtype)
        return self.resize(len(data))._write(slice(None), data)


class ByteStorage(_StringStorage):
    _dtype = np.dtype(np.uint8)


class CharStorage(_StringStorage):
    _dtype = np.dtype(np.int8)


class ShortStorage(Storage):
    _dtype = np.dtype(np.int16)


class IntStorage(Storage):
    _dtype = np.dtype(np.int32)


class LongStorage(Storage):
    _dtype = np.dtype(np.int64)


class HalfStorage(Storage):
    _dtype = np.dtype(np.float16)


class FloatStorage(Storage):
    _dtype = np.dtype(np.float32)


class DoubleStorage(Storage):
    _dtype = np.dtype(np.float64)

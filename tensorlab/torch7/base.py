"""What a Torch7 tensor is: a core storage and a geometry, either of which can be replaced.

Torch7 has no scalar tensors. A geometry without dimensions means that the tensor is empty.
"""

from collections.abc import Callable
from typing import Any, ClassVar, Self

import numpy as np

from tensorlab.core.geometry import Geometry
from tensorlab.core.storage import Storage as CoreStorage
from tensorlab.core.tensor import Tensor as CoreTensor
from tensorlab.torch7 import layout, printing
from tensorlab.torch7.scalars import Array, DType, Number, cast, element, elements, whole
from tensorlab.torch7.storage import LongStorage, Storage, allocate, storage_for

TENSOR_TYPES: dict[DType, type["BaseTensor"]] = {}


class BaseTensor:
    """Making a tensor, pointing it somewhere else, asking about it and writing to it."""

    _dtype: ClassVar[DType]
    _typename: ClassVar[str]
    _default: ClassVar[type["BaseTensor"]]
    _first_index = 1
    _storage: CoreStorage | None
    _geometry: Geometry

    def __init_subclass__(cls) -> None:
        if "_dtype" in vars(cls):
            cls._typename = f"torch.{cls.__name__}"
            cls.__doc__ = cls.__mro__[1].__doc__
            TENSOR_TYPES[cls._dtype] = cls

    def __init__(self, *arguments: Any) -> None:
        self.set(*arguments)

    def set(self, *arguments: Any) -> Self:
        """Become the tensor that the constructor would make of these arguments."""
        match arguments:
            case [list() | tuple() as table]:
                values = elements(table, self._dtype)
                return self.set(*values.shape)._write(values) if values.size else self.set()
            case [BaseTensor() as other]:
                self._require_type_of(other)
                return self._point_at(other._storage, other._geometry)
            case [Storage() as storage] if storage._dtype == self._dtype:
                return self._point_at(storage._core, layout.from_sizes([storage.size()]))
            case [LongStorage()] | [LongStorage(), LongStorage()]:
                return self._point_at(None, layout.from_sizes(arguments))
            case [Storage() as storage, *rest]:
                self._require_type_of(storage)
                return self._point_at(storage._core, layout.over_storage(rest[0], rest[1:]))
            case _:
                return self._point_at(None, layout.from_sizes(arguments))

    def resize(self, *sizes: Any) -> Self:
        """Take these sizes, contiguously from the same offset. The storage grows if it must."""
        geometry = layout.from_sizes(sizes, self._geometry.offset)
        strides_given = len(sizes) == 2 and isinstance(sizes[1], LongStorage)
        if geometry.shape == self._geometry.shape and not strides_given:
            return self
        return self._point_at(self._storage, geometry)

    def resizeAs(self, other: "BaseTensor") -> Self:
        """Resize to the sizes of another tensor."""
        return self.resize(other.size())

    def _point_at(self, storage: CoreStorage | None, geometry: Geometry) -> Self:
        if geometry.shape:
            if storage is None:
                storage = allocate(geometry.extent, self._dtype)
            elif len(storage) < geometry.extent:
                storage.resize_(geometry.extent)
        self._storage, self._geometry = storage, geometry
        return self

    def _view(self, geometry: Geometry) -> Self:
        return type(self)()._point_at(self._storage, geometry)

    @classmethod
    def _holding(cls, values: Array) -> Self:
        return cls(*values.shape)._write(values)

    def _require_type_of(self, other: "BaseTensor | Storage") -> None:
        if other._dtype != self._dtype:
            raise TypeError(f"types do not mix: a {self._typename} was given a {other._typename}")

    def _dimension(self, dimension: Any) -> int:
        """Check a dimension counted from 1, and count it from 0 for the core."""
        dim = whole(dimension, "a dimension")
        if not 1 <= dim <= self.dim():
            have = f"dimensions 1 to {self.dim()}" if self.dim() else "no dimension"
            raise IndexError(f"dimension {dim} is out of range: the tensor has {have}")
        return dim - 1

    def _as_core(self) -> CoreTensor:
        if self._storage is None or not self.dim():
            return CoreTensor._over(allocate(0, self._dtype), Geometry.contiguous((0,)))
        if len(self._storage) < self._geometry.extent:
            raise IndexError(
                f"the tensor reaches slot {self._geometry.extent}, "
                f"but its storage has been resized to {len(self._storage)}"
            )
        return CoreTensor._over(self._storage, self._geometry)

    def _values(self) -> Array:
        return self._as_core()._window()

    def _write(self, values: Array) -> Self:
        """Store one value everywhere, or one for each element in row-major order."""
        core = self._as_core()
        window = core._window()
        window[...] = cast(values.reshape(window.shape) if values.ndim else values, self._dtype)
        core._storage.record_write("a Torch7 tensor")
        return self

    def toTensorlab(self) -> CoreTensor:
        """The same elements as a `tensorlab.Tensor`, counted from 0. Nothing is copied."""
        return self._as_core()

    def dim(self) -> int:
        """The number of dimensions."""
        return len(self._geometry.shape)

    nDimension = dim

    def nElement(self) -> int:
        """The number of elements."""
        return self._geometry.numel if self.dim() else 0

    def elementSize(self) -> int:
        """Bytes in one element."""
        return self._dtype.itemsize

    def size(self, dimension: Number | None = None) -> Any:
        """The size of one dimension, or of all as a new LongStorage: Lua's `#x`."""
        shape = self._geometry.shape
        return LongStorage(shape) if dimension is None else shape[self._dimension(dimension)]

    def stride(self, dimension: Number | None = None) -> Any:
        """The stride of one dimension, or of all as a new LongStorage."""
        strides = self._geometry.strides
        return LongStorage(strides) if dimension is None else strides[self._dimension(dimension)]

    def storage(self) -> Storage | None:
        """The storage, or None if the tensor never had an element."""
        return None if self._storage is None else storage_for(self._storage)

    def storageOffset(self) -> int:
        """The slot of the first element, counted from 1."""
        return self._geometry.offset + 1

    def isContiguous(self) -> bool:
        """Whether reading in row-major order moves one slot at a time."""
        return self._geometry.is_contiguous()

    def isSameSizeAs(self, other: "BaseTensor") -> bool:
        """Whether the two have the same sizes."""
        return self._geometry.shape == other._geometry.shape

    def isSetTo(self, other: "BaseTensor") -> bool:
        """Whether the two have one storage, and the same offset, sizes and strides."""
        shared = self._storage is not None and self._storage is other._storage
        return shared and self._geometry == other._geometry

    def totable(self) -> list[Any]:
        """The elements, as a nested list."""
        return list(self._values().tolist())

    def clone(self) -> Self:
        """A compact copy."""
        return self._holding(self._values())

    def contiguous(self) -> Self:
        """The tensor itself if it is contiguous, otherwise a copy."""
        return self if self.isContiguous() else self.clone()

    def copy(self, source: "BaseTensor") -> Self:
        """Take the elements of a tensor of any type and shape that has as many."""
        if not isinstance(source, BaseTensor):
            raise TypeError(f"copy takes a tensor, not {type(source).__name__}")
        if source.nElement() != self.nElement():
            raise ValueError(f"cannot copy {source.nElement()} elements into {self.nElement()}")
        return self._write(source._values())

    def fill(self, value: Number) -> Self:
        """Write one number to every element."""
        return self._write(element(value, self._dtype))

    def apply(self, function: Callable[[Any], Number | None]) -> Self:
        """Replace each element, in row-major order, by what `function` returns, unless None."""
        storage = self.storage()
        if storage is not None and self.dim():
            for slot in self._geometry.slots():
                if (value := function(storage[slot + 1])) is not None:
                    storage[slot + 1] = value
        return self

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self._values(), dtype, copy=copy)

    def _last_line(self) -> str:
        if not self.dim():
            return f"[{self._typename} with no dimension]"
        return f"[{self._typename} of size {layout.times(self._geometry.shape)}]"

    def __str__(self) -> str:
        return printing.printed(self._values(), self._last_line())

    def __repr__(self) -> str:
        return printing.echoed(self, self.nElement())


def tensor_type(name: str) -> type[BaseTensor]:
    """The class that a full name, such as "torch.FloatTensor", stands for."""
    for kind in TENSOR_TYPES.values():
        if kind._typename == name:
            return kind
    names = ", ".join(kind._typename for kind in TENSOR_TYPES.values())
    raise ValueError(f"{name!r} is not a tensor type; the types are {names}")


def setdefaulttensortype(name: str) -> None:
    """Choose what `Tensor`, `Storage`, `zeros` and the like make."""
    BaseTensor._default = tensor_type(name)


def getdefaulttensortype(*_ignored: object) -> str:
    """The full name of the default type. As in Torch7, an argument is ignored."""
    return BaseTensor._default._typename

"""Square brackets: Lua's `x[{2, {1, 3}, {}}]` is `x[2, (1, 3), ()]`."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tensorlab.core.geometry import Geometry
from tensorlab.torch7.base import BaseTensor
from tensorlab.torch7.scalars import Array, element
from tensorlab.torch7.storage import LongStorage
from tensorlab.torch7.views import Views


class Indexing(Views):
    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, BaseTensor):
            return self._holding(self._values()[self._mask(key)])
        return self._view_or_number(self._locate(key))

    def __setitem__(self, key: Any, value: Any) -> None:
        if isinstance(key, BaseTensor):
            self._write_where(self._mask(key), value)
            return
        geometry = self._locate(key)
        is_one_element = self.dim() and not geometry.shape
        target = self._view(geometry.unsqueeze(0) if is_one_element else geometry)
        if isinstance(value, BaseTensor):
            target.copy(value)
        else:
            target.fill(value)

    def __iter__(self) -> Iterator[Any]:
        count = self.size(1) if self.dim() else 0
        return (self[index] for index in range(1, count + 1))

    def _locate(self, key: Any) -> Geometry:
        """A number selects and a range narrows."""
        parts = list(key) if isinstance(key, tuple | list | LongStorage) else [key]
        if len(parts) > self.dim():
            raise IndexError(f"{len(parts)} indices are too many for {self.dim()} dimensions")
        if isinstance(key, LongStorage) and len(parts) < self.dim():
            raise IndexError(f"a LongStorage needs an index for each of {self.dim()} dimensions")
        geometry = self._geometry
        # From the last, so that dropping a dimension does not renumber those still to come.
        for dim, part in reversed(list(enumerate(parts))):
            match part:
                case []:
                    continue
                case [_] | [_, _]:
                    geometry = geometry.narrow(dim, *self._span(dim, part[0], part[-1]))
                case slice() | [*_]:
                    raise TypeError("a range is (first, last), with both included, or () for all")
                case _:
                    geometry = geometry.select(dim, self._position(dim, part, from_end=True))
        return geometry

    def _mask(self, mask: BaseTensor) -> Array:
        if mask._dtype != np.uint8:
            raise TypeError(f"a mask is a torch.ByteTensor; for a {mask._typename} use index")
        if mask.nElement() != self.nElement():
            raise ValueError(f"the mask has {mask.nElement()} elements, not {self.nElement()}")
        flags = mask._values()
        if (flags > 1).any():
            raise ValueError("a mask holds only 0 and 1")
        return flags.astype(bool).reshape(self._values().shape)

    def _write_where(self, mask: Array, value: Any) -> None:
        if isinstance(value, BaseTensor):
            self._require_type_of(value)
            count = np.count_nonzero(mask)
            if value.nElement() < count:
                raise ValueError(f"the mask picks {count} elements, but got {value.nElement()}")
            values = value._values().flatten()[:count]
        else:
            values = element(value, self._dtype)
        core = self._as_core()
        core._window()[mask] = values
        core._storage.record_write("a Torch7 tensor")

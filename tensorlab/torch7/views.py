"""Views. Each checks its arguments counting from 1, then leaves the move to the core's geometry."""

import math
from typing import Any, Self

from tensorlab.core.geometry import Geometry
from tensorlab.torch7.base import BaseTensor
from tensorlab.torch7.layout import sizes_in, times
from tensorlab.torch7.scalars import Number, whole


class Views(BaseTensor):
    def _position(self, dim: int, index: Any, *, from_end: bool = False) -> int:
        """Check an index counted from 1, and count it from 0 for the core."""
        given, size = whole(index, "an index"), self._geometry.shape[dim]
        position = size + given if from_end and given < 0 else given - 1
        if not 0 <= position < size:
            raise IndexError(
                f"index {given} is out of range: dimension {dim + 1} runs from 1 to {size}"
            )
        return position

    def _span(self, dim: int, first: Any, last: Any) -> tuple[int, int]:
        """The start and length of a range that includes both ends."""
        start, end = (self._position(dim, index, from_end=True) for index in (first, last))
        if end < start:
            raise IndexError(f"the range {first} to {last} in dimension {dim + 1} runs backwards")
        return start, end - start + 1

    def _view_or_number(self, geometry: Geometry) -> Any:
        """There are no scalar tensors: what has lost its last dimension is a number."""
        if geometry.shape or not self.dim():
            return self._view(geometry)
        return self._as_core()._storage.data[geometry.offset].item()

    def narrow(self, dimension: Number, first: Number, size: Number) -> Self:
        """A view of `size` indices of one dimension, from `first` on."""
        dim = self._dimension(dimension)
        start, length = self._position(dim, first), whole(size, "a size")
        available = self._geometry.shape[dim] - start
        if not 1 <= length <= available:
            raise IndexError(
                f"size {length} is out of range: from index {start + 1}, "
                f"dimension {dim + 1} has room for 1 to {available}"
            )
        return self._view(self._geometry.narrow(dim, start, length))

    def select(self, dimension: Number, index: Number) -> Any:
        """A view without this dimension; of a vector, a number."""
        dim = self._dimension(dimension)
        return self._view_or_number(self._geometry.select(dim, self._position(dim, index)))

    def sub(self, *bounds: Number) -> Self:
        """A view from a first and a last index for each leading dimension. -1 is the last."""
        if len(bounds) not in (2, 4, 6, 8):
            raise TypeError("sub takes a first and a last index for each of 1 to 4 dimensions")
        geometry = self._geometry
        for dimension, (first, last) in enumerate(zip(bounds[::2], bounds[1::2], strict=True), 1):
            dim = self._dimension(dimension)
            geometry = geometry.narrow(dim, *self._span(dim, first, last))
        return self._view(geometry)

    def transpose(self, first: Number, second: Number) -> Self:
        """A view with two dimensions swapped."""
        return self._view(self._geometry.transpose(self._dimension(first), self._dimension(second)))

    def t(self) -> Self:
        """The transpose of a matrix, as a view."""
        if self.dim() != 2:
            raise ValueError(f"t needs 2 dimensions, and this tensor has {self.dim()}")
        return self.transpose(1, 2)

    def permute(self, *dimensions: Number) -> Self:
        """A view with the dimensions in this order."""
        order = tuple(self._dimension(dimension) for dimension in dimensions)
        if sorted(order) != list(range(self.dim())):
            raise ValueError(f"permute needs each of 1 to {self.dim()} once, not {dimensions}")
        return self._view(self._geometry.permute(order))

    def unfold(self, dimension: Number, size: Number, step: Number) -> Self:
        """A view of the windows of `size` along a dimension, `step` apart."""
        dim = self._dimension(dimension)
        length, hop = whole(size, "a size"), whole(step, "a step")
        if not 1 <= length <= self._geometry.shape[dim] or hop < 1:
            raise ValueError(
                f"unfold along dimension {dim + 1} needs a size from 1 to "
                f"{self._geometry.shape[dim]} and a step of at least 1, not {length} and {hop}"
            )
        return self._view(self._geometry.unfold(dim, length, hop))

    def expand(self, *sizes: Any) -> Self:
        """A view in which dimensions of size 1 are stretched, with stride 0."""
        old, new = self._geometry.shape, sizes_in(sizes)
        problem = f"cannot expand {times(old)} to {times(new)}"
        if len(new) != len(old):
            raise ValueError(f"{problem}: expand keeps the number of dimensions")
        for dimension, (before, after) in enumerate(zip(old, new, strict=True), 1):
            if after < 1 or before not in (1, after):
                raise ValueError(f"{problem}: dimension {dimension} cannot become {after} long")
        # Torch7 gives stride 0 even to a size that stays 1, so stretch them all, then trim.
        stretched = self._geometry.expand(tuple(max(size, 2) for size in new))
        return self._view(stretched._replace(shape=new))

    def expandAs(self, other: BaseTensor) -> Self:
        """Expand to the sizes of another tensor."""
        return self.expand(other.size())

    def view(self, *sizes: Any) -> Self:
        """A view of a contiguous tensor with other sizes, one of which may be -1."""
        if not self.isContiguous():
            raise ValueError("expecting a contiguous tensor: call contiguous() first, or reshape")
        asked, count = sizes_in(sizes), self.nElement()
        known = math.prod(size for size in asked if size > 0)
        shape = tuple(count // known if size == -1 else size for size in asked)
        if asked.count(-1) > 1:
            raise ValueError("only one size of a view can be -1")
        if min(shape, default=0) < 1 or math.prod(shape) != count:
            raise ValueError(f"cannot view {count} elements as {times(asked)}")
        return self._view(Geometry.contiguous(shape)._replace(offset=self._geometry.offset))

    def viewAs(self, other: BaseTensor) -> Self:
        """View with the sizes of another tensor."""
        return self.view(other.size())

    def squeeze(self, dimension: Number | None = None) -> Any:
        """A view without the dimensions of size 1, or just this one; a number if none is left."""
        dims = None if dimension is None else [self._dimension(dimension)]
        return self._view_or_number(self._geometry.squeeze(dims))

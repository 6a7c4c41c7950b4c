"""A geometry says which storage slot holds each element of a tensor.

    slot = offset + index[0] * strides[0] + index[1] * strides[1] + ...

Every view is a new geometry over the same storage, so every view operation is here: a little
integer arithmetic that never touches the values.
"""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tensorlab.core import errors
from tensorlab.core.arguments import infer_size, wrap_dim, wrap_dims, wrong_count

Shape = tuple[int, ...]
Strides = tuple[int, ...]
Index = tuple[int, ...]


class Geometry(NamedTuple):
    """A shape, a stride for each dimension, and an offset, all counted in elements."""

    shape: Shape
    strides: Strides
    offset: int = 0

    @staticmethod
    def contiguous(shape: Shape) -> Geometry:
        """Reading order: one step along a dimension skips everything inside that dimension.

        >>> Geometry.contiguous((2, 3, 4))
        Geometry(shape=(2, 3, 4), strides=(12, 4, 1), offset=0)
        """
        strides: Strides = ()
        inside = 1
        for size in shape[::-1]:
            strides = (inside, *strides)
            inside *= size or 1
        return Geometry(shape, strides, 0)

    # Questions

    @property
    def numel(self) -> int:
        """The number of elements."""
        return math.prod(self.shape)

    @property
    def extent(self) -> int:
        """How many slots a storage needs for this geometry: one more than the last one read."""
        return 0 if 0 in self.shape else 1 + self.slot([size - 1 for size in self.shape])

    def slot(self, index: Sequence[int]) -> int:
        """The address formula.

        >>> Geometry((3, 4), (4, 1), 0).slot((1, 2))
        6
        """
        return self.offset + sum(map(operator.mul, index, self.strides))

    def slots(self) -> Iterator[int]:
        """The slot of each element, in reading order.

        >>> list(Geometry((3, 2), (1, 3), 0).slots())
        [0, 3, 1, 4, 2, 5]
        """
        if 0 in self.shape:  # the other sizes may be vast, and `product` would list their indices
            return iter(())
        return map(self.slot, itertools.product(*map(range, self.shape)))

    def is_contiguous(self) -> bool:
        """Whether reading order is storage order, with no gaps."""
        shape, strides = self.shape, self.strides
        inside, dim = 1, len(shape)
        while dim:
            dim -= 1
            # A dimension of size 1 never takes a step, so its stride does not matter.
            if strides[dim] != inside and shape[dim] != 1:
                return 0 in shape
            inside *= shape[dim]
        return True

    # Moves that choose elements

    def select(self, dim: int, index: int) -> Geometry:
        """Fix one index: that dimension disappears, and the offset moves to it.

        >>> Geometry((3, 4), (4, 1), 0).select(0, 2)
        Geometry(shape=(4,), strides=(1,), offset=8)
        """
        shape, strides = [*self.shape], [*self.strides]
        dim = self._existing(dim, "select")
        size, stride = shape.pop(dim), strides.pop(dim)
        if not -size <= index < size:
            raise errors.index_out_of_bounds(index, dim, size)
        return Geometry(tuple(shape), tuple(strides), self.offset + index % size * stride)

    def slice(self, dim: int, start: int | None, stop: int | None, step: int = 1) -> Geometry:
        """Keep `start:stop:step`: the start moves the offset, and the step multiplies the stride.

        >>> Geometry((3, 4), (4, 1), 0).slice(1, 1, None, 2)
        Geometry(shape=(3, 2), strides=(4, 2), offset=1)
        """
        shape, strides = [*self.shape], [*self.strides]
        dim = self._existing(dim, "slice")
        if step <= 0:
            raise errors.bad_step(step, dim)
        kept = range(shape[dim])[start:stop:step]
        offset = self.offset + kept.start * strides[dim]
        shape[dim], strides[dim] = len(kept), strides[dim] * step
        return Geometry(tuple(shape), tuple(strides), offset)

    def narrow(self, dim: int, start: int, length: int) -> Geometry:
        """Keep `length` neighbours. Unlike a slice, it refuses to run past the end.

        >>> Geometry((3, 4), (4, 1), 0).narrow(0, 1, 2)
        Geometry(shape=(2, 4), strides=(4, 1), offset=4)
        """
        errors.check_narrow(self.shape, dim, start, length)
        start += self.shape[dim] if start < 0 else 0
        return self.slice(dim, start, start + length)

    def diagonal(self, offset: int = 0, dim1: int = 0, dim2: int = 1) -> Geometry:
        """Step along two dimensions at once: their strides add up.

        >>> Geometry((3, 4), (4, 1), 0).diagonal()
        Geometry(shape=(3,), strides=(5,), offset=0)
        """
        dim1, dim2 = wrap_dims((dim1, dim2), len(self.shape))
        corner = self.slice(dim1, max(-offset, 0), None).slice(dim2, max(offset, 0), None)
        size = min(corner.shape[dim1], corner.shape[dim2])
        stride = self.strides[dim1] + self.strides[dim2]
        rest = self._keep([dim for dim in range(len(self.shape)) if dim not in (dim1, dim2)])
        start = corner.offset if size else self.offset
        return Geometry((*rest.shape, size), (*rest.strides, stride), start)

    # Moves that reorder, add or drop dimensions

    def permute(self, dims: Sequence[int]) -> Geometry:
        """Reorder the dimensions: each size takes its stride along.

        >>> Geometry((2, 3, 4), (12, 4, 1), 0).permute((2, 0, 1))
        Geometry(shape=(4, 2, 3), strides=(1, 12, 4), offset=0)
        """
        if sorted(dims) != [*range(len(self.shape))]:  # some are negative, or wrong
            dims = errors.checked_permutation(self.shape, dims)
        return self._keep(dims)

    def transpose(self, dim0: int, dim1: int) -> Geometry:
        """Swap two dimensions.

        >>> Geometry((3, 4), (4, 1), 0).transpose(0, 1)
        Geometry(shape=(4, 3), strides=(1, 4), offset=0)
        """
        ndim = len(self.shape)
        dim0, dim1 = wrap_dim(dim0, ndim), wrap_dim(dim1, ndim)
        swapped = {dim0: dim1, dim1: dim0}
        return self._keep([swapped.get(dim, dim) for dim in range(ndim)])

    def unsqueeze(self, dim: int) -> Geometry:
        """Add a dimension of size 1.

        >>> Geometry((3,), (1,), 0).unsqueeze(1)
        Geometry(shape=(3, 1), strides=(1, 1), offset=0)
        """
        shape, strides, offset = self
        dim = wrap_dim(dim, len(shape) + 1)
        stride = shape[dim] * strides[dim] if dim < len(shape) else 1
        return Geometry(_inserted(shape, dim, 1), _inserted(strides, dim, stride), offset)

    def squeeze(self, dims: Sequence[int] | None = None) -> Geometry:
        """Drop the dimensions of size 1: all of them, or those among `dims`.

        >>> Geometry((1, 3, 1), (3, 1, 1), 0).squeeze()
        Geometry(shape=(3,), strides=(1,), offset=0)
        """
        every = range(len(self.shape))
        chosen = every if dims is None else wrap_dims(dims, len(every))
        return self._keep([dim for dim in every if dim not in chosen or self.shape[dim] != 1])

    # Moves that read a slot more than once

    def expand(self, shape: Shape) -> Geometry:
        """Stretch dimensions of size 1, and add new ones in front, with a stride of 0.

        >>> Geometry((4,), (1,), 0).expand((3, 4))
        Geometry(shape=(3, 4), strides=(0, 1), offset=0)
        """
        errors.check_expand(self.shape, shape)
        padded = self
        while len(padded.shape) < len(shape):
            padded = padded.unsqueeze(0)
        shape = tuple(
            old if new == -1 else new for old, new in zip(padded.shape, shape, strict=True)
        )
        dims = zip(padded.shape, shape, padded.strides, strict=True)
        strides = tuple(stride if old == new and self.shape else 0 for old, new, stride in dims)
        return Geometry(shape, strides, self.offset)

    def unfold(self, dim: int, size: int, step: int) -> Geometry:
        """Slide a window of `size` along a dimension, and add a last dimension for its inside.

        >>> Geometry((5,), (1,), 0).unfold(0, 3, 1)
        Geometry(shape=(3, 3), strides=(1, 1), offset=0)
        """
        dim = wrap_dim(dim, len(self.shape))
        length, stride = (self.shape[dim], self.strides[dim]) if self.shape else (1, 1)
        errors.check_unfold(dim, length, size, step)
        if not self.shape:
            return Geometry((size,), (1,), self.offset)
        shape, strides = [*self.shape], [*self.strides]
        shape[dim], strides[dim] = (length - size) // step + 1, stride * step
        return Geometry((*shape, size), (*strides, stride), self.offset)

    # The move that can fail

    def view(self, shape: Shape) -> Geometry:
        """Read the same slots in the same order, but in another shape. One size may be -1.

        >>> Geometry((3, 4), (4, 1), 0).view((2, 6))
        Geometry(shape=(2, 6), strides=(6, 1), offset=0)
        """
        shape = infer_size(shape, math.prod(self.shape))
        viewed = self.try_view(shape)
        if viewed is None:
            raise errors.impossible_view(self, shape)
        return viewed

    def try_view(self, shape: Shape) -> Geometry | None:
        """`view` for a shape without -1, but None if some new dimension would need uneven hops.

        A dimension has one stride, so each new dimension must be carved out of a single run.
        """
        if math.prod(self.shape) != math.prod(shape):
            raise wrong_count(shape, self.numel)
        if 0 in shape:
            return (
                self if shape == self.shape else self.contiguous(shape)._replace(offset=self.offset)
            )
        runs = self.runs()
        left, stride = runs.pop(0)
        strides: Strides = ()
        for size in shape[::-1]:
            if left == 1 and size > 1:
                left, stride = runs.pop(0)
            if left % size:
                return None
            strides = (stride, *strides)
            left, stride = left // size, stride * size
        return Geometry(shape, strides, self.offset)

    def runs(self) -> list[tuple[int, int]]:
        """Merge neighbouring dimensions that hop evenly. Gives (length, stride), innermost first.

        >>> Geometry((3, 4), (4, 1), 0).runs(), Geometry((4, 3), (1, 4), 0).runs()
        ([(12, 1)], [(3, 4), (4, 1)])
        """
        shape, strides = self.shape, self.strides
        runs = []
        length, hop, dim = 1, strides[-1] if strides else 1, len(shape)
        while dim:
            dim -= 1
            if shape[dim] != 1 and strides[dim] != length * hop:
                runs.append((length, hop))
                length, hop = 1, strides[dim]
            length *= shape[dim]
        runs.append((length, hop))
        return runs

    def _keep(self, dims: Sequence[int]) -> Geometry:
        shape, strides = [], []
        for dim in dims:
            shape.append(self.shape[dim])
            strides.append(self.strides[dim])
        return Geometry(tuple(shape), tuple(strides), self.offset)

    def _existing(self, dim: int, move: str) -> int:
        if not self.shape:
            raise errors.no_dimensions(move)
        return wrap_dim(dim, len(self.shape))


def _inserted(items: Shape, dim: int, item: int) -> Shape:
    return (*items[:dim], item, *items[dim:])

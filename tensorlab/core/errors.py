"""What storages and geometries refuse, and why.

Each error is of the class that PyTorch raises and opens with PyTorch's words, so that it will be
recognised there. It goes on to give the reason in the caller's numbers.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from tensorlab.core.arguments import wrap_dim

if TYPE_CHECKING:
    from tensorlab.core.geometry import Geometry, Shape


class UnevenHops(NamedTuple):
    """Proof that a view is impossible: steps along its dimension `dim` that differ in length."""

    dim: int
    steps: list[tuple[int, int]]  # (from slot, to slot); the last is the odd one

    @property
    def slots(self) -> list[int]:
        if self.in_one_row:
            return [self.steps[0][0], *(to for _, to in self.steps)]
        return [slot for step in self.steps for slot in step]

    @property
    def hops(self) -> list[int]:
        return [to - start for start, to in self.steps]

    @property
    def in_one_row(self) -> bool:
        """Whether each step starts where the one before it ended."""
        return all(one[1] == two[0] for one, two in itertools.pairwise(self.steps))


def uneven_hops(geometry: Geometry, shape: Shape) -> UnevenHops:
    """Find where viewing `geometry` as `shape` breaks: a new row that crosses the end of a run."""
    runs, left = iter(geometry.runs()), 1
    for dim in reversed(range(len(shape))):
        while left == 1 and shape[dim] > 1:
            left, _ = next(runs)
        if left % shape[dim]:
            inside = math.prod(shape[dim + 1 :])
            starts = range(left)[-3:] if left < shape[dim] else (0, left - 1)
            steps = [(_nth(geometry, i * inside), _nth(geometry, (i + 1) * inside)) for i in starts]
            return UnevenHops(dim, steps)
        left //= shape[dim]
    raise ValueError(f"{geometry} can be viewed as {shape}")


def _nth(geometry: Geometry, position: int) -> int:
    """The slot of the element at `position` in reading order."""
    index = []
    for size in reversed(geometry.shape):
        position, i = divmod(position, size)
        index.append(i)
    return geometry.slot(index[::-1])


def impossible_view(geometry: Geometry, shape: Shape) -> RuntimeError:
    witness = uneven_hops(geometry, shape)
    *even, odd = (f"{hop:+}" for hop in witness.hops)
    size = shape[witness.dim]
    line = f"A row of {size}" if witness.dim == len(shape) - 1 else f"Dimension {witness.dim}"
    if witness.in_one_row:
        route = f"read storage slots {', '.join(map(str, witness.slots))}, ..."
    else:
        route = "go from slot {} to {} in one place and from {} to {} in another"
        route = route.format(*witness.slots)
    return RuntimeError(
        "view size is not compatible with input tensor's size and stride.\n"
        f"{line} would {route}: hops of {', '.join(even)}, then {odd}, but a dimension has only "
        f"one stride. Use .reshape({', '.join(map(str, shape))}), which copies when it must."
    )


def wrong_element_count(shape: Shape, numel: int) -> RuntimeError:
    return RuntimeError(
        f"shape '{list(shape)}' is invalid for input of size {numel}. That shape holds "
        f"{math.prod(shape)} elements, and a new shape can neither add nor drop any."
    )


def index_out_of_bounds(index: int, dim: int, size: int) -> IndexError:
    valid = (
        f"Its indices run from 0 to {size - 1}, or from {-size} to -1." if size else "It is empty."
    )
    return IndexError(
        f"index {index} is out of bounds for dimension {dim} with size {size}. {valid}"
    )


def no_dimensions(move: str) -> IndexError:
    return IndexError(
        f"{move}() cannot be applied to a 0-dim tensor. It is a single number: read it with "
        ".item()."
    )


def bad_step(step: int, dim: int) -> ValueError:
    if step == 0:
        return ValueError("slice step cannot be zero. To repeat an element, use .expand().")
    return ValueError(
        f"step must be greater than zero. A step of {step} would need a negative stride, which a "
        f"tensor cannot have. Use .flip({dim}), which makes a reversed copy."
    )


def bad_permutation(shape: Shape, dims: Sequence[int]) -> RuntimeError:
    return RuntimeError(
        "permute(): number of dimensions in the tensor input does not match the length of the "
        f"desired ordering of dimensions. Shape {shape} has {len(shape)} dimensions, but "
        f"{tuple(dims)} names {len(dims)}. Name each one once, or swap two with .transpose()."
    )


def check_narrow(shape: Shape, dim: int, start: int, length: int) -> None:
    if not shape:
        raise RuntimeError("narrow() cannot be applied to a 0-dim tensor.")
    if length < 0:
        raise RuntimeError(f"narrow(): length must be non-negative, but is {length}.")
    size = shape[wrap_dim(dim, len(shape))]
    if not -size <= start <= size:
        raise IndexError(
            f"start out of range (expected to be in range of [{-size}, {size}], but got {start})."
        )
    if (start + size if start < 0 else start) + length > size:
        raise RuntimeError(f"start ({start}) + length ({length}) exceeds dimension size ({size}).")


def check_expand(old: Shape, new: Shape) -> None:
    added = len(new) - len(old)
    if added < 0:
        raise RuntimeError(
            f"expand(): the number of sizes provided ({len(new)}) must be greater or equal to the "
            f"number of dimensions in the tensor ({len(old)}). Shape {old} cannot shrink to {new}."
        )
    for dim, size in reversed(list(enumerate(new))):
        if size < (0 if dim < added else -1):
            raise RuntimeError(
                f"The expanded size of the tensor ({size}) isn't allowed in dimension {dim}. "
                "-1 keeps the size of a dimension that exists already; no other size is negative."
            )
        if dim >= added and size != -1 and old[dim - added] not in (1, size):
            raise RuntimeError(
                f"The expanded size of the tensor ({size}) must match the existing size "
                f"({old[dim - added]}) at non-singleton dimension {dim}. Shape {old} cannot "
                f"stretch to {new}: lined up from the right, only a size of 1 can stretch."
            )


def check_unfold(dim: int, length: int, size: int, step: int) -> None:
    if not 0 <= size <= length:
        raise RuntimeError(
            f"maximum size for tensor at dimension {dim} is {length} but size is {size}. "
            "The window must fit inside the dimension."
        )
    if step <= 0:
        raise RuntimeError(f"step is {step} but must be > 0.")


def negative_geometry(geometry: Geometry) -> RuntimeError:
    if geometry.offset < 0:
        return RuntimeError(f"Tensor: invalid storage offset {geometry.offset}. Slots start at 0.")
    return RuntimeError(
        "as_strided: Negative strides are not supported at the moment, got strides: "
        f"{list(geometry.strides)}. Use .flip(), which makes a reversed copy."
    )


def outside_storage(geometry: Geometry, size: int) -> RuntimeError:
    shape, strides, offset = geometry
    return RuntimeError(
        f"setStorage: sizes {list(shape)}, strides {list(strides)}, storage offset {offset} are "
        f"out of bounds for storage. The last element would be in slot {geometry.extent - 1}, but "
        f"the storage has only {size} slots."
    )


def borrowed_storage() -> RuntimeError:
    return RuntimeError(
        "Trying to resize storage that is not resizable. Its memory is shared with a numpy array "
        "or a buffer, which would be left behind. Resize a .clone() instead."
    )


def too_large(size: int, itemsize: int, most_bytes: int) -> RuntimeError:
    return RuntimeError(
        f"DefaultCPUAllocator: can't allocate memory: you tried to allocate {size * itemsize} "
        f"bytes, for {size:,} elements. tensorlab stops at {most_bytes // 2**30} GiB a storage. "
        "Check the sizes: they multiply."
    )

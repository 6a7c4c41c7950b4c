"""PyTorch's checks that a write does not trip over itself.

They catch only the cases that are quick to see. Where a source overlaps the target unseen,
PyTorch's result is undefined; ours is as if the source had been copied first.
"""

from tensorlab.core.geometry import Geometry
from tensorlab.core.layouts import is_dense
from tensorlab.core.tensor import Tensor
from tensorlab.language import say


def is_expanded(geometry: Geometry) -> bool:
    """Whether some dimension repeats its slots through a stride of 0."""
    shape, strides, _ = geometry
    if 0 in shape:
        return False
    return any(size > 1 and stride == 0 for size, stride in zip(shape, strides, strict=True))


def may_repeat_slots(geometry: Geometry) -> bool:
    """Whether some stride is too short to clear everything that the shorter ones reach."""
    reach = 0
    for stride, size in sorted(zip(geometry.strides, geometry.shape, strict=True)):
        if size > 1 and stride <= reach:
            return True
        reach += (size - 1) * stride
    return False


def refuse_expanded(target: Tensor) -> None:
    if 0 in target._geometry.strides and is_expanded(target._geometry):
        raise RuntimeError(
            "unsupported operation: more than one element of the written-to tensor refers to a "
            "single memory location. "
            + say(
                "With shape {shape} and strides {strides}, a stride of 0 gives several elements "
                "one slot. Write to a .clone().",
                shape=tuple(target.shape),
                strides=target.stride(),
            )
        )


def refuse_partial_overlap(target: Tensor, source: Tensor) -> None:
    """An element-by-element write may read the very slot that it writes, but not a neighbour."""
    if target._storage is source._storage and _overlap(target, source):
        written, read = target._geometry, source._geometry
        walks_alike = written.offset == read.offset and written.strides == read.strides
        if not walks_alike or written.numel != read.numel:
            raise _overlapping(written, read)


def refuse_any_overlap(target: Tensor, source: Tensor) -> None:
    """A write that moves elements around may not read any slot that it writes."""
    if target is source or (target._storage is source._storage and _overlap(target, source)):
        raise _overlapping(target._geometry, source._geometry)


def _overlap(target: Tensor, source: Tensor) -> bool:
    a, b = target._geometry, source._geometry
    return a.offset < b.extent and b.offset < a.extent and is_dense(a) and is_dense(b)


def _overlapping(written: Geometry, read: Geometry) -> RuntimeError:
    return RuntimeError(
        "unsupported operation: some elements of the input tensor and the written-to tensor refer "
        "to a single memory location. "
        + say(
            "Slots {first_written} to {last_written} would be written while slots {first_read} "
            "to {last_read} are still being read. Read from a .clone() of the source.",
            first_written=written.offset,
            last_written=written.extent - 1,
            first_read=read.offset,
            last_read=read.extent - 1,
        )
    )

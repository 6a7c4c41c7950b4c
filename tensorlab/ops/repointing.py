"""Making a tensor read other slots, or another storage. No element is written."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tensorlab.core.arguments import as_shape, gathered
from tensorlab.core.geometry import Geometry
from tensorlab.core.reinterpreting import typed
from tensorlab.core.results import resize
from tensorlab.core.storage import Storage
from tensorlab.core.tensor import Tensor
from tensorlab.ops.views import hand_made


def resize_(input: Tensor, *size: Any) -> Tensor:
    """Read the storage contiguously in a new shape, growing it if need be. In place.

    >>> torch.arange(6).resize_(2, 2)
    tensor([[0, 1],
            [2, 3]])
    """
    if input.requires_grad:
        raise RuntimeError("cannot resize variables that require grad")
    shape = as_shape(gathered(size))
    if shape != input.shape:
        resize(input, Geometry.contiguous(shape))
        input._storage.record_write("resize_")
    return input


def set_(
    input: Tensor,
    source: Tensor | Storage | None = None,
    storage_offset: int = 0,
    size: Sequence[int] | None = None,
    stride: Sequence[int] | None = None,
) -> Tensor:
    """Read the storage `source`, through the geometry given, or as the tensor does. In place.

    >>> torch.empty(0, dtype=torch.int64).set_(torch.arange(6).storage(), 1, (2, 2), (1, 2))
    tensor([[1, 3],
            [2, 4]])
    """
    if input.requires_grad or (isinstance(source, Tensor) and source.requires_grad):
        raise RuntimeError("derivative for set_ is not implemented. Use it on .detach()ed tensors.")
    if isinstance(source, Tensor):
        storage, geometry = typed(source._storage, input.dtype), source._geometry
        storage_offset += geometry.offset
    else:
        storage = Storage.allocate(0, input.dtype) if source is None else typed(source, input.dtype)
        geometry = Geometry.contiguous((len(storage),))
    if size is not None:
        strides = stride or Geometry.contiguous(as_shape(size)).strides
        geometry = hand_made(size, strides, storage_offset)
        if geometry.extent > len(storage):
            storage.resize_(geometry.extent)
    storage.check_fits(geometry)
    input._point_at(storage, geometry)
    input._base = None
    return input

"""`torch::from_blob`: a tensor on memory that belongs to someone else."""

import operator
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from tensorlab.core.dtypes import float32
from tensorlab.core.geometry import Geometry
from tensorlab.core.storage import Storage
from tensorlab.core.tensor import Tensor as CoreTensor
from tensorlab.libtorch.handle import Tensor
from tensorlab.libtorch.options import split_options


def from_blob(data: Any, sizes: Sequence[int], *arguments: Any, **keywords: Any) -> Tensor:
    """`from_blob(data, sizes[, strides][, options])`: read a buffer's bytes, without a copy.

    As in C++, the bytes are read as kFloat unless the options say otherwise, whatever they were
    before. Unlike C++, which gets a bare pointer, we can refuse a buffer that is too short.

    >>> pixels = bytearray([1, 2, 3, 4])
    >>> _ = from_blob(pixels, [2, 2], torch.uint8).index_put_([0, 0], 9)
    >>> list(pixels)
    [9, 2, 3, 4]
    """
    strides, options = split_options(arguments)
    if len(strides) > 1 or not all(isinstance(each, Iterable) for each in strides):
        raise TypeError(
            "from_blob takes a buffer, a list of sizes, perhaps a list of strides, "
            "and last a dtype spelled as kByte is"
        )
    return Tensor(_borrow(_bytes_of(data), _geometry(sizes, *strides), **options, **keywords))


def _bytes_of(data: Any) -> memoryview:
    try:
        memory = memoryview(data)
    except TypeError:
        raise TypeError(
            f"from_blob needs a buffer, such as a bytearray or array, not a {type(data).__name__}"
        ) from None
    if memory.format == "O":  # a write to these bytes would crash Python
        raise TypeError("from_blob needs a buffer of numbers, and this array holds Python objects")
    if not memory.c_contiguous:
        raise ValueError(
            "from_blob needs one unbroken run of bytes, and this buffer skips or reorders some. "
            "Pass the whole buffer with strides, or a contiguous copy"
        )
    return memory


def _borrow(
    memory: memoryview,
    geometry: Geometry,
    dtype: Any = float32,
    device: Any = "cpu",
    requires_grad: bool = False,
) -> CoreTensor:
    needed = geometry.extent * dtype.itemsize
    if needed > memory.nbytes:
        raise ValueError(
            f"the buffer is too short: sizes {list(geometry.shape)} of k{dtype.c_name} "
            f"need {needed} bytes, and it has {memory.nbytes}. Check the sizes and the dtype"
        )
    storage = Storage(np.frombuffer(memory, dtype.numpy, geometry.extent))
    storage.borrowed = True
    tensor: CoreTensor = CoreTensor._over(storage, geometry).to(device)
    return tensor.requires_grad_() if requires_grad else tensor


def _geometry(sizes: Sequence[int], strides: Sequence[int] | None = None) -> Geometry:
    shape = _counts(sizes, "sizes")
    if strides is None:
        return Geometry.contiguous(shape)
    if len(strides) != len(shape):
        raise ValueError(f"got {len(shape)} sizes but {len(strides)} strides")
    return Geometry(shape, _counts(strides, "strides"), 0)


def _counts(numbers: Sequence[int] | int, role: str) -> tuple[int, ...]:
    counts = tuple(map(operator.index, numbers if isinstance(numbers, Iterable) else [numbers]))
    if min(counts, default=0) < 0:
        raise ValueError(f"{role} cannot be negative, and these are {list(counts)}")
    return counts

"""Copying a tensor, and converting it to another dtype."""

from __future__ import annotations

from collections.abc import Callable

from tensorlab.core import devices, layouts
from tensorlab.core.devices import DeviceName
from tensorlab.core.dtypes import DType, as_dtype
from tensorlab.core.layouts import MemoryFormat, contiguous_format, preserve_format
from tensorlab.core.results import allocate
from tensorlab.core.storage import Storage
from tensorlab.core.tensor import Tensor
from tensorlab.ops.defining import composite, operation


def _copy(input: Tensor, dtype: DType, memory_format: MemoryFormat | None) -> Tensor:
    geometry = layouts.like(input._geometry, memory_format)
    if geometry == input._geometry:  # no gaps to close: copy the slots just as they lie
        slots = input._window().ravel(order="K")
        return Tensor._over(Storage(slots.astype(dtype.numpy)), geometry)
    result = allocate(geometry, dtype)
    result._window()[...] = input._window()
    return result


@operation(input=lambda grad: grad)
def clone(input: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """The same values on a storage of their own, in the same stride order. Gives a copy, always.

    >>> torch.zeros(2, 3).T.clone().stride()
    (1, 3)
    """
    return _copy(input, input._storage.dtype, memory_format)


@composite
def contiguous(input: Tensor, *, memory_format: MemoryFormat = contiguous_format) -> Tensor:
    """The tensor itself if it is contiguous. Otherwise gives a copy that is.

    >>> torch.zeros(2, 3).T.contiguous().stride()
    (2, 1)
    """
    if input.is_contiguous(memory_format=memory_format):
        return input
    if memory_format is preserve_format:
        raise RuntimeError("preserve memory format is unsupported by the contiguous operator")
    return clone(input, memory_format=memory_format)


@operation(input=lambda grad: grad)
def converted(input: Tensor, dtype: DType, memory_format: MemoryFormat | None) -> Tensor:
    return _copy(input, dtype, memory_format)


@composite
def to(
    input: Tensor,
    *targets: DType | DeviceName | Tensor | None,
    dtype: DType | None = None,
    device: DeviceName | None = None,
    non_blocking: bool = False,
    copy: bool = False,
    memory_format: MemoryFormat | None = None,
) -> Tensor:
    """Convert to a dtype or a device. Gives the tensor itself if nothing changes, or else a copy.

    >>> torch.tensor([1.9, -1.9]).to(torch.int64)
    tensor([ 1, -1])
    """
    for target in targets:
        if isinstance(target, (str, int, devices.Device)):
            device = target
        elif target is not None:
            dtype = target.dtype if isinstance(target, Tensor) else as_dtype(target)
    devices.require_cpu(device)
    dtype = dtype or input.dtype
    kept_order = memory_format in (None, preserve_format, layouts.nearest_format(input._geometry))
    if dtype is input.dtype and kept_order and not copy:
        return input
    return converted(input, dtype, memory_format)


def conversion(dtype: DType) -> Callable[..., Tensor]:
    """A method such as `x.float()`."""

    def convert(self: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
        return to(self, dtype, memory_format=memory_format)

    convert.__name__ = dtype.c_name.lower()
    convert.__doc__ = f"""The tensor itself if it is {dtype}. Otherwise gives a copy that is.

    >>> torch.ones(2).{convert.__name__}().dtype
    {dtype}
    """
    return convert


@composite
def type_as(input: Tensor, other: Tensor) -> Tensor:
    """Convert to the dtype of `other`. Gives the tensor itself, or a copy.

    >>> torch.arange(2).type_as(torch.ones(1))
    tensor([0., 1.])
    """
    return to(input, other.dtype)


def cpu(input: Tensor) -> Tensor:
    """The tensor itself, not a copy: it is on the CPU already.

    >>> torch.ones(1).cpu().device
    device(type='cpu')
    """
    return input


def cuda(input: Tensor, device: DeviceName | None = None) -> Tensor:
    """In PyTorch with a GPU, a copy there. Here, as in any build for the CPU, an error.

    >>> torch.ones(1).cuda()  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    AssertionError: Torch not compiled with CUDA enabled. ...
    """
    return to(input, "cuda")


def pin_memory(input: Tensor) -> Tensor:
    """In PyTorch with a GPU, a copy in page-locked memory. Here an error.

    >>> torch.ones(1).pin_memory()  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    RuntimeError: Cannot access accelerator device when none is available. ...
    """
    devices.refuse_pinning()

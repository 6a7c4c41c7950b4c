"""Copying a tensor, and converting it to another dtype or device."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from tensorlab.core import devices, layouts
from tensorlab.core.devices import META, Device, DeviceName
from tensorlab.core.dtypes import DType, as_dtype
from tensorlab.core.layouts import MemoryFormat, contiguous_format, preserve_format
from tensorlab.core.results import Out, allocate
from tensorlab.core.rules import meta
from tensorlab.core.storage import Storage
from tensorlab.core.tensor import Tensor
from tensorlab.ops.defining import composite, into, operation
from tensorlab.ops.making.options import pin


def _copy(
    input: Tensor, dtype: DType, device: Device, memory_format: MemoryFormat | None
) -> Tensor:
    geometry = layouts.like(input._geometry, memory_format)
    if device is META:
        return allocate(geometry, dtype, META)
    if input._storage.device is META:
        raise meta.nothing_to_copy()
    if geometry == input._geometry:  # no gaps to close: copy the slots just as they lie
        slots = input._window().ravel("K")
        return Tensor._over(Storage(slots.astype(dtype.numpy), device), geometry)
    result = allocate(geometry, dtype, device)
    result._window()[...] = input._window()
    return result


@operation(input=lambda grad: grad)
def clone(input: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
    """The same values on a storage of their own, in the same stride order. Gives a copy, always.

    >>> torch.zeros(2, 3).T.clone().stride()
    (1, 3)
    """
    return _copy(input, input._storage.dtype, input._storage.device, memory_format)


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
def converted(
    input: Tensor, dtype: DType, device: Device, memory_format: MemoryFormat | None
) -> Tensor:
    return _copy(input, dtype, device, memory_format)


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
    flags = [flag for flag in targets[1:] if isinstance(flag, bool)]  # non_blocking, then copy
    for target in targets[: len(targets) - len(flags)]:
        if isinstance(target, Tensor):
            dtype, device = target.dtype, target.device
        elif isinstance(target, (bool, float)):  # PyTorch takes it for a tensor to imitate
            dtype, device = as_dtype(type(target)), devices.CPU
        elif isinstance(target, (str, int, Device)):
            device = target
        elif target is not None:
            dtype = as_dtype(target)
    dtype, device = dtype or input.dtype, input.device if device is None else devices.usable(device)
    any_order = memory_format in (None, preserve_format)
    kept_order = any_order or memory_format is layouts.nearest_format(input._geometry)
    must_copy = copy or any(flags[1:])
    if dtype is input.dtype and device is input.device and kept_order and not must_copy:
        return input
    return converted(input, dtype, device, memory_format)


def conversion(dtype: DType) -> Callable[..., Tensor]:
    """A method such as `x.float()`."""

    def convert(self: Tensor, *, memory_format: MemoryFormat | None = None) -> Tensor:
        return to(self, dtype, memory_format=memory_format)

    convert.__name__ = dtype.c_name.lower()
    convert.__qualname__ = f"Tensor.{convert.__name__}"
    convert.__doc__ = f"""The tensor itself if it is {dtype}. Otherwise gives a copy that is.

    >>> torch.ones(2).{convert.__name__}().dtype
    {dtype}
    """
    return convert


@composite
def type_as(input: Tensor, other: Tensor) -> Tensor:
    """Convert to the dtype and device of `other`. Gives the tensor itself, or a copy.

    >>> torch.arange(2).type_as(torch.ones(1))
    tensor([0., 1.])
    """
    return to(input, other)


def cpu(input: Tensor, memory_format: MemoryFormat | None = None) -> Tensor:
    """The tensor itself if it is on the CPU. Otherwise gives a copy that is.

    >>> torch.ones(1).cpu().device
    device(type='cpu')
    """
    return to(input, devices.CPU, memory_format=memory_format)


def cuda(input: Tensor, device: DeviceName | None = None, non_blocking: bool = False) -> Tensor:
    """The tensor itself if it is on the GPU. Otherwise gives a copy that is.

    >>> torch.cuda.simulate()
    >>> torch.ones(1).cuda()
    tensor([1.], device='cuda:0')
    >>> torch.cuda.simulate(False)
    """
    return to(input, devices.GPU if device is None else device)


def pin_memory(input: Tensor) -> Tensor:
    """A copy in page-locked memory, which a GPU can fetch from quickly; or itself, if it is one.

    >>> torch.cuda.simulate()
    >>> torch.ones(1).pin_memory().is_pinned()
    True
    >>> torch.cuda.simulate(False)
    """
    return input if input._storage.pinned else pin(clone(input))


def _own(view: Tensor, out: Out, name: str) -> Tensor:
    return into(out, clone(view, memory_format=contiguous_format), name)


@composite
def view_copy(input: Tensor, size: Sequence[int], *, out: Out = None) -> Tensor:
    """The values of `reshape`, always on a storage of their own. Gives a copy.

    >>> torch.view_copy(torch.arange(2), (1, 2))
    tensor([[0, 1]])
    """
    return _own(input.reshape(size), out, "view_copy")


@composite
def narrow_copy(input: Tensor, dim: int, start: int, length: int, *, out: Out = None) -> Tensor:
    """The values of `narrow`, on a storage of their own. Gives a copy.

    >>> torch.narrow_copy(torch.arange(4), 0, 1, 2).storage().tolist()
    [1, 2]
    """
    return _own(input.narrow(dim, start, length), out, "narrow_copy")


@composite
def diagonal_copy(
    input: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1, *, out: Out = None
) -> Tensor:
    """The values of `diagonal`, on a storage of their own. Gives a copy.

    >>> torch.diagonal_copy(torch.eye(2)).stride()
    (1,)
    """
    return _own(input.diagonal(offset, dim1, dim2), out, "diagonal_copy")


@composite
def split_copy(
    input: Tensor, split_size: int, dim: int = 0, *, out: Sequence[Out] | None = None
) -> tuple[Tensor, ...]:
    """The pieces of `split`, each on a storage of its own. Gives copies.

    >>> torch.split_copy(torch.arange(3), 2)
    (tensor([0, 1]), tensor([2]))
    """
    pieces = input.split(split_size, dim)
    pairs = zip(pieces, [None] * len(pieces) if out is None else out, strict=True)
    return tuple(_own(piece, target, "split_copy") for piece, target in pairs)

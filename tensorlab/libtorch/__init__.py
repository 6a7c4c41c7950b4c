"""C++ libtorch, spelled in Python: `::` is a dot, and braces are lists.

>>> from tensorlab import libtorch as torch
>>> x = torch.zeros([2, 3], torch.kInt)
>>> print(x.index_put_([torch.Slice(), 0], 7))
 7  0  0
 7  0  0
[ CPUIntType{2,3} ]
"""

import typing as _typing

import tensorlab as _tensorlab
from tensorlab.core import devices as _devices
from tensorlab.core import dtypes as _dtypes
from tensorlab.libtorch import handle
from tensorlab.libtorch.blob import from_blob
from tensorlab.libtorch.handle import Tensor
from tensorlab.libtorch.indexing import Ellipsis, Slice
from tensorlab.libtorch.options import TensorOptions

__all__ = [
    "Ellipsis",
    "Slice",
    "Tensor",
    "TensorOptions",
    "device",
    "dtype",
    "from_blob",
    "kBool",
    "kByte",
    "kCPU",
    "kChar",
    "kDouble",
    "kF16",
    "kF32",
    "kF64",
    "kFloat",
    "kFloat16",
    "kFloat32",
    "kFloat64",
    "kHalf",
    "kI8",
    "kI16",
    "kI32",
    "kI64",
    "kInt",
    "kInt8",
    "kInt16",
    "kInt32",
    "kInt64",
    "kLong",
    "kShort",
    "kU8",
    "kUInt8",
    "requires_grad",
]

kBool = _dtypes.bool_
kByte = kUInt8 = kU8 = _dtypes.uint8
kChar = kInt8 = kI8 = _dtypes.int8
kShort = kInt16 = kI16 = _dtypes.int16
kInt = kInt32 = kI32 = _dtypes.int32
kLong = kInt64 = kI64 = _dtypes.int64
kHalf = kFloat16 = kF16 = _dtypes.float16
kFloat = kFloat32 = kF32 = _dtypes.float32
kDouble = kFloat64 = kF64 = _dtypes.float64
kCPU = _devices.CPU

device = TensorOptions().device
dtype = TensorOptions().dtype
requires_grad = TensorOptions().requires_grad


def __getattr__(name: str) -> _typing.Callable[..., _typing.Any]:
    """`zeros`, `cat` and every other function have the same name in C++ as in Python."""
    if name.startswith("_") or not callable(function := getattr(_tensorlab, name)):
        raise AttributeError(f"the libtorch dialect has no {name}; dtypes are spelled as kFloat is")
    return handle.translated(function)

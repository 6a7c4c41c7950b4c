"""The keywords that every function that makes a tensor accepts."""

from __future__ import annotations

from typing import Any, TypedDict

from tensorlab.autograd import errors
from tensorlab.autograd.attributes import requires_grad_
from tensorlab.core import devices, dtypes, layouts
from tensorlab.core.arguments import Sizes, as_shape, gathered
from tensorlab.core.devices import DeviceName
from tensorlab.core.dtypes import DType
from tensorlab.core.geometry import Geometry, Shape
from tensorlab.core.layouts import Layout, MemoryFormat
from tensorlab.core.results import Out, allocate, prepare_out
from tensorlab.core.tensor import Tensor
from tensorlab.ops.defining import is_recorded


class Options(TypedDict, total=False):
    dtype: DType | None
    layout: Layout | None
    device: DeviceName | None
    requires_grad: bool
    pin_memory: bool


def check_options(options: Options) -> None:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"got an unexpected keyword argument {min(unknown)!r}")
    if options.get("layout") not in (None, layouts.strided):
        raise TypeError(f"argument 'layout' must be torch.strided, not {options['layout']!r}.")
    devices.require_cpu(options.get("device"))
    if options.get("pin_memory"):
        devices.refuse_pinning()


def requested_shape(sizes: tuple[Any, ...], size: Sizes | None) -> Shape:
    """The shape in `zeros(2, 3)`, `zeros((2, 3))` or `zeros(size=(2, 3))`."""
    if bool(sizes) == (size is not None):
        raise TypeError("one argument 'size' is needed. For a tensor with no dimensions, pass ().")
    return as_shape(gathered(sizes) if sizes else size)


def blank(
    geometry: Geometry, options: Options, out: Out = None, default: DType | None = None
) -> Tensor:
    """The tensor that a factory is about to fill: a new one, or `out`."""
    check_options(options)
    dtype = options.get("dtype")
    if out is None:
        out = allocate(geometry, dtype or default or dtypes.get_default_dtype())
    elif dtype not in (None, out.dtype):
        raise RuntimeError(f"dtype {dtype} does not match dtype of out parameter ({out.dtype})")
    elif is_recorded((out,), {}):
        raise errors.out_with_grad("a factory")
    else:
        prepare_out(out, geometry, out.dtype)
    return requires_grad_(out) if options.get("requires_grad") else out


def blank_like(input: Tensor, memory_format: MemoryFormat | None, options: Options) -> Tensor:
    return blank(layouts.like(input._geometry, memory_format), options, default=input.dtype)

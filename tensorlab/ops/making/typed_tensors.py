"""The old way to name a dtype: `FloatTensor` and its kin, and the constructor `Tensor(...)`."""

from __future__ import annotations

from typing import Any

from tensorlab.core import dtypes
from tensorlab.core.dtypes import DType
from tensorlab.core.rules.promotion import NUMBERS
from tensorlab.core.size import Size
from tensorlab.core.storage import Storage
from tensorlab.core.tensor import Tensor
from tensorlab.language import say
from tensorlab.ops.making.creation import empty
from tensorlab.ops.making.from_data import as_tensor


def _construct(dtype: DType, args: tuple[Any, ...], device: Any) -> Tensor:
    """Numbers are sizes here, and not data: `Tensor(3)` is three unwritten elements."""
    if len(args) != 1 or isinstance(args[0], (Size, *NUMBERS)):
        return empty(*args or (0,), dtype=dtype, device=device)
    (data,) = args
    if isinstance(data, Storage):
        return empty(0, dtype=dtype, device=device).set_(data)
    if isinstance(data, Tensor) and data.dtype is not dtype:
        raise TypeError(
            say(
                "expected a tensor of {dtype}, but got {got}. Use .to({dtype}).",
                dtype=dtype,
                got=data.dtype,
            )
        )
    return data[...] if isinstance(data, Tensor) else as_tensor(data, dtype, device)


def initialise(self: Tensor, *args: Any, device: Any = None) -> None:
    is_tensor = len(args) == 1 and isinstance(args[0], Tensor)
    made = _construct(args[0].dtype if is_tensor else dtypes.get_default_dtype(), args, device)
    vars(self).update(vars(made))


def new(self: Tensor, *args: Any, device: Any = None) -> Tensor:
    """The old constructor, with this tensor's dtype and device. Sizes or a list: a new storage.

    >>> torch.arange(3).new([7, 8])
    tensor([7, 8])
    """
    return _construct(self.dtype, args, self.device if device is None else device)


def float_storage(source: Any = 0) -> Storage:
    """`torch.Storage`: a new storage of so many unwritten floats, or of those in a list.

    >>> torch.Storage([1, 2]).tolist()
    [1.0, 2.0]
    """
    return _construct(dtypes.get_default_dtype(), (source,), None)._storage


class TensorType(type):
    """`FloatTensor` makes tensors and recognises them, but their class is `Tensor` all the same.

    >>> x = torch.LongTensor([1, 2])
    >>> x, isinstance(x, torch.LongTensor), isinstance(x, torch.FloatTensor)
    (tensor([1, 2]), True, False)
    """

    dtype: DType
    device: str
    full_name: str

    def __call__(cls, *args: Any, device: Any = None) -> Tensor:
        return _construct(cls.dtype, args, cls.device if device is None else device)

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, Tensor) and instance.type() == cls.full_name

    def __repr__(cls) -> str:
        return f"<class '{cls.full_name}'>"


def _type_name(dtype: DType, device: str) -> str:
    return f"torch.{'' if device == 'cpu' else f'{device}.'}{dtype.c_name}Tensor"


def _tensor_type(dtype: DType, device: str) -> TensorType:
    members = {"dtype": dtype, "device": device, "full_name": _type_name(dtype, device)}
    return TensorType(f"{dtype.c_name}Tensor", (), members)


_MADE = [_tensor_type(dtype, on) for on in ("cpu", "cuda") for dtype in dtypes.WITH_BFLOAT16]
TYPES = {kind.full_name: kind for kind in _MADE}
BoolTensor, ByteTensor, CharTensor, ShortTensor, IntTensor, LongTensor = _MADE[:6]
HalfTensor, FloatTensor, DoubleTensor, BFloat16Tensor = _MADE[6:10]


def type_method(self: Tensor, dtype: Any = None) -> Any:
    """The name of this tensor's type; or, given one, the tensor itself or a copy of that type.

    >>> torch.ones(1).type(), torch.ones(1).type(torch.int64)
    ('torch.FloatTensor', tensor([1]))
    """
    if dtype is None:
        return _type_name(self.dtype, self.device.type)
    if dtype is Tensor:
        dtype = _type_name(dtypes.get_default_dtype(), "cpu")
    elif type(dtype) is type:  # such as float, which `to` takes and this does not
        dtype = f"{dtype.__module__}.{dtype.__name__}".removeprefix("builtins.")
    if isinstance(dtype, str):
        if dtype not in TYPES:
            raise ValueError(
                f"invalid type: {dtype!r}. " + say("The types are {types}.", types=", ".join(TYPES))
            )
        dtype = TYPES[dtype]
    return (
        self.to(dtype.device, dtype.dtype)
        if isinstance(dtype, TensorType)
        else self.to(dtype=dtype)
    )

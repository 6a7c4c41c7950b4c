"""The old way to name a dtype: `FloatTensor` and its kin, and the constructor `Tensor(...)`."""

from __future__ import annotations

from typing import Any

from tensorlab.core import dtypes
from tensorlab.core.dtypes import DType
from tensorlab.core.promotion import NUMBERS
from tensorlab.core.size import Size
from tensorlab.core.storage import Storage
from tensorlab.core.tensor import Tensor
from tensorlab.ops.creation import empty
from tensorlab.ops.from_data import as_tensor


def _construct(dtype: DType, args: tuple[Any, ...], device: Any) -> Tensor:
    """Numbers are sizes here, and not data: `Tensor(3)` is three unwritten elements."""
    if len(args) != 1 or isinstance(args[0], (Size, *NUMBERS)):
        return empty(*args or (0,), dtype=dtype, device=device)
    (data,) = args
    if isinstance(data, Storage):
        return empty(0, dtype=dtype, device=device).set_(data)
    if isinstance(data, Tensor) and data.dtype is not dtype:
        raise TypeError(f"expected a tensor of {dtype}, but got {data.dtype}. Use .to({dtype}).")
    return data[...] if isinstance(data, Tensor) else as_tensor(data, dtype, device)


def initialise(self: Tensor, *args: Any, device: Any = None) -> None:
    """`Tensor(2, 3)` is `empty(2, 3)`, and `Tensor([2, 3])` holds those floats. Prefer `tensor`.

    >>> torch.Tensor([2, 3])
    tensor([2., 3.])
    """
    is_tensor = len(args) == 1 and isinstance(args[0], Tensor)
    made = _construct(args[0].dtype if is_tensor else dtypes.get_default_dtype(), args, device)
    vars(self).update(vars(made))


class TensorType(type):
    """`FloatTensor` makes tensors and recognises them, but their class is `Tensor` all the same.

    >>> x = torch.LongTensor([1, 2])
    >>> x, isinstance(x, torch.LongTensor), isinstance(x, torch.FloatTensor)
    (tensor([1, 2]), True, False)
    """

    dtype: DType

    def __call__(cls, *args: Any, device: Any = None) -> Tensor:
        return _construct(cls.dtype, args, device)

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, Tensor) and instance.dtype is cls.dtype

    def __repr__(cls) -> str:
        return f"<class 'torch.{cls.__name__}'>"


_TYPES = {
    f"torch.{dtype.c_name}Tensor": TensorType(f"{dtype.c_name}Tensor", (), {"dtype": dtype})
    for dtype in dtypes.ALL
}
BoolTensor, ByteTensor, CharTensor, ShortTensor, IntTensor, LongTensor = list(_TYPES.values())[:6]
HalfTensor, FloatTensor, DoubleTensor = list(_TYPES.values())[6:]


def type_method(self: Tensor, dtype: DType | TensorType | str | None = None) -> Any:
    """The name of this tensor's type; or, given one, the tensor itself or a copy of that type.

    >>> torch.ones(1).type(), torch.ones(1).type(torch.int64)
    ('torch.FloatTensor', tensor([1]))
    """
    if dtype is None:
        return f"torch.{self.dtype.c_name}Tensor"
    if isinstance(dtype, str):
        if dtype not in _TYPES:
            raise ValueError(f"invalid type: {dtype!r}. The types are {', '.join(_TYPES)}.")
        dtype = _TYPES[dtype]
    return self.to(dtype=dtype.dtype if isinstance(dtype, TensorType) else dtype)

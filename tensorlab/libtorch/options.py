"""C++ has no keyword arguments, so a creation function takes its options as one last value."""

from typing import Any

from tensorlab.core.devices import Device
from tensorlab.core.dtypes import DType


class TensorOptions:
    """`TensorOptions().dtype(kInt)`: each call gives new options with one more setting."""

    def __init__(self, dtype: DType | None = None) -> None:
        self._keywords: dict[str, Any] = {} if dtype is None else {"dtype": dtype}

    def _with(self, **setting: Any) -> "TensorOptions":
        options = TensorOptions()
        options._keywords = self._keywords | setting
        return options

    def dtype(self, dtype: DType) -> "TensorOptions":
        return self._with(dtype=dtype)

    def device(self, device: Any) -> "TensorOptions":
        return self._with(device=device)

    def requires_grad(self, flag: bool = True) -> "TensorOptions":
        return self._with(requires_grad=flag)


def split_options(arguments: tuple[Any, ...]) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """Take the options, or a bare dtype or device, off the end of a call, as keywords."""
    match arguments:
        case [*rest, TensorOptions() as options]:
            return tuple(rest), dict(options._keywords)
        case [*rest, DType() as dtype]:
            return tuple(rest), {"dtype": dtype}
        case [*rest, Device() as device]:
            return tuple(rest), {"device": device}
    return arguments, {}

"""The layers. Each keeps its settings and weights, and leaves the sums to `nn.functional`."""

from __future__ import annotations

import dataclasses
from typing import Any, TypeVar, dataclass_transform

import tensorlab as torch
from tensorlab.nn.module import Module
from tensorlab.nn.parameter import Parameter

Class = TypeVar("Class", bound=type)
_BUFFERS = ("weight", "pos_weight")  # settings that are tensors, and so move with the module


@dataclass_transform(eq_default=False)
def settings(layer: Class) -> Class:
    """Write the `__init__` of a `Layer` from the settings that it lists."""
    dataclasses.dataclass(layer, eq=False, repr=False)
    for name in _BUFFERS:
        if name in vars(layer):  # a default that stayed on the class would hide the buffer
            delattr(layer, name)
    return layer


@settings
class Layer(Module):
    """A module that is made from a list of settings, and prints them."""

    def __post_init__(self) -> None:
        super().__init__()
        for name in _BUFFERS:
            if name in vars(self):
                self.register_buffer(name, vars(self).pop(name))

    def _settings(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def extra_repr(self) -> str:
        shown = self._settings()
        shown.pop("return_indices", None)
        if shown.pop("inplace", False):
            shown["inplace"] = True
        return ", ".join(f"{name}={value}" for name, value in shown.items())


def unwritten(*shape: int, device: Any, dtype: Any) -> Parameter:
    """A parameter for `reset_parameters` to fill."""
    return Parameter(torch.empty(shape, device=device, dtype=dtype))

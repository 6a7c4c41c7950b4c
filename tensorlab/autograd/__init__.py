"""Gradients: operations record a graph (`graph`, `history`), and `engine` walks it in reverse."""

from typing import NoReturn

from tensorlab.autograd.mode import enable_grad, no_grad, set_grad_enabled
from tensorlab.autograd.requests import backward, grad

__all__ = ["backward", "enable_grad", "grad", "no_grad", "set_grad_enabled"]


def __getattr__(name: str) -> NoReturn:
    raise AttributeError(
        f"tensorlab has no torch.autograd.{name}. It computes first derivatives of its own "
        "operations, with backward() and autograd.grad(); for custom functions, higher derivatives "
        "and the rest, use PyTorch."
    )

"""What autograd refuses, in PyTorch's opening words, and why."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tensorlab.autograd.graph import Node, Saved
    from tensorlab.core.tensor import Tensor

# Writes that have no twin without the underscore.
_PURE_WRITES = ("assignment", "copy_", "fill_", "zero_", "normal_", "uniform_", "random_")


def overwritten(node: Node, saved: Saved) -> RuntimeError:
    tensor = saved.tensor
    write = tensor._storage.last_write
    remedy = "Write to a .clone() instead, or write after backward()."
    if write.endswith("_") and write not in _PURE_WRITES:
        remedy = (
            f"Write y = y.{write[:-1]}(...) instead of y.{write}(...), or y = y + 1 instead of "
            "y += 1: a new tensor leaves the saved one alone."
        )
    return RuntimeError(
        "one of the variables needed for gradient computation has been modified by an inplace "
        f"operation: [torch.{tensor.dtype.c_name}Tensor {list(tensor.shape)}] is at version "
        f"{tensor._version}; expected version {saved.version} instead.\n"
        f"{node.name()} saved its `{saved.name}` for the derivative, and then {write} overwrote "
        f"that storage, perhaps through a view. {remedy}"
    )


def second_backward(node: Node) -> RuntimeError:
    return RuntimeError(
        "Trying to backward through the graph a second time (or directly access saved tensors "
        f"after they have already been freed). The first backward() freed what {node.name()} had "
        "saved. Compute the result again, or pass retain_graph=True to the first call."
    )


def write_to_leaf(through_view: bool) -> RuntimeError:
    return RuntimeError(
        f"{'a view of ' * through_view}a leaf Variable that requires grad is being used in an "
        "in-place operation. Its gradient would describe values that are gone. To update it, "
        "write inside `with torch.no_grad():`; to compute with it, write to a .clone()."
    )


def untraceable_view(origin: str) -> RuntimeError:
    if origin == "no_grad":
        return RuntimeError(
            "A view was created in no_grad mode and is being modified inplace with grad mode "
            "enabled, directly or through its base. It is unclear whether that should be recorded. "
            "Put the view and the write both inside the no_grad block, or both outside."
        )
    return RuntimeError(
        f"Output 0 of {origin} is a view and is being modified inplace, directly or through its "
        "base. Functions that return several views, and loops over a tensor, do not allow that "
        "with gradients. Take the piece by indexing, as x[i], or write to a .clone()."
    )


def out_with_grad(operation: str) -> RuntimeError:
    return RuntimeError(
        f"{operation}(): functions with out=... arguments don't support automatic differentiation, "
        "but one of the arguments requires grad. Leave out out=, and use the result."
    )


def not_floating(tensor: Tensor) -> RuntimeError:
    return RuntimeError(
        "only Tensors of floating point dtype can require gradients. A derivative asks what a tiny "
        f"change does, and {tensor.dtype} has no tiny changes. Write 1.0 for 1, or call .float()."
    )


def no_derivative(operation: str, parameter: str) -> RuntimeError:
    return RuntimeError(
        f"derivative for aten::{operation} is not implemented, with respect to `{parameter}`. "
        f"If no gradient should flow through {operation}, give it a .detach() of that argument."
    )

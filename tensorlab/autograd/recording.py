"""Turning a call into a node.

An operation gives a derivative for each parameter, as a function whose own parameters say, by
their names, what it needs:

    input=lambda grad, other: grad * other

`grad` is the gradient of the result. `other` is that argument of the call, and `result` or
`indices` what the call returned; a tensor named like this is saved, and arrives as a numpy
array. `input_shape` is a shape alone, and saves nothing. For a list of tensors, `position` says
which of them is meant.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NoReturn

import numpy as np

from tensorlab.autograd import errors
from tensorlab.autograd.graph import Edge, Node, Saved, node_class
from tensorlab.autograd.history import node_of
from tensorlab.autograd.names import NUMBERS_ARE_TENSORS, node_name
from tensorlab.core.dtypes import Array, for_sums
from tensorlab.core.tensor import Tensor

Derivative = Callable[..., Any]


def no_gradient(grad: Array) -> Array:
    """The derivative of a result that does not change with its input, such as `floor`."""
    return np.zeros_like(grad)


class PendingNode:
    """A node in the making. It is begun before the operation runs, which may overwrite an input."""

    def __init__(
        self, name: str, rules: Mapping[str, Derivative], arguments: dict[str, Any]
    ) -> None:
        self.name, self.rules, self.arguments = name, rules, arguments
        self.values: dict[str, Any] = {}
        self.saved: list[Saved] = []
        self.edges = list(self._edges())

    def finish(self, result: Tensor, indices: Tensor | None = None) -> Node:
        for name, tensor in (("result", result), ("indices", indices)):
            if name in self.values and name not in self.arguments:
                self.values[name] = self._save(name, tensor)
        node = node_class(node_name(self.name, self.arguments))(result, self.edges, self.saved)
        # PyTorch saves even the 2 of `x * 2`, and so refuses a second backward through it.
        node.needs_values = bool(self.saved) or any(name in self.rules for name in self.values)
        return node

    def _edges(self) -> Iterator[Edge]:
        for name, argument in self.arguments.items():
            if isinstance(argument, Tensor):
                yield from self._edge(name, argument, None)
            elif isinstance(argument, (list, tuple)):
                for position, item in enumerate(argument):
                    if isinstance(item, Tensor):
                        yield from self._edge(name, item, position)
            elif name in self.rules and self.name in NUMBERS_ARE_TENSORS:
                yield Edge(None, no_gradient)

    def _edge(self, name: str, tensor: Tensor, position: int | None) -> Iterator[Edge]:
        source = node_of(tensor)
        if name not in self.rules:
            if source is not None:
                yield Edge(source, partial(_refuse, self.name, name))
        elif source is None:
            yield Edge(None, no_gradient)
        else:
            rule = self.rules[name]
            needs = rule.__code__.co_varnames[1 : rule.__code__.co_argcount]
            for need in needs:
                if need not in self.values:
                    self.values[need] = self._look_up(need)
            yield Edge(source, partial(_apply, rule, needs, self.values, position))

    def _look_up(self, name: str) -> Any:
        if name.endswith("_shape"):
            owner = self.arguments[name.removesuffix("_shape")]
            if isinstance(owner, Tensor):
                return owner._geometry.shape
            return [tensor._geometry.shape for tensor in owner]
        return self._save(name, self.arguments.get(name))

    def _save(self, name: str, value: Any) -> Any:
        if isinstance(value, Tensor):
            self.saved.append(Saved(name, value))
            return self.saved[-1]
        if isinstance(value, (list, tuple)):
            return tuple(self._save(name, item) for item in value)
        return value


def _apply(
    rule: Derivative,
    needs: tuple[str, ...],
    values: dict[str, Any],
    position: int | None,
    grad: Array,
) -> Any:
    given = [position if name == "position" else _unpacked(values[name]) for name in needs]
    return rule(for_sums(grad), *given)


def _unpacked(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_unpacked, value))
    return value.tensor._window() if isinstance(value, Saved) else value


def _refuse(operation: str, parameter: str, grad: Array) -> NoReturn:
    raise errors.no_derivative(operation, parameter)

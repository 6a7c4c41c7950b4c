"""Nodes for calls whose derivative is one piece of work, however many inputs and results it has."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

import numpy as np

from tensorlab.autograd import history
from tensorlab.autograd.engine import run_backward
from tensorlab.autograd.graph import Edge, Node, Saved, node_class
from tensorlab.autograd.mode import state
from tensorlab.core.dtypes import Array
from tensorlab.core.tensor import Tensor

Shares = Sequence[Array | None]
Formula = TypeVar("Formula", bound=Callable[..., Tensor])


class JointNode(Node):
    """`derive` takes a gradient for each result, and gives one for each input."""

    def __init__(
        self,
        result: Tensor,
        inputs: Sequence[Tensor],
        derive: Callable[..., Shares],
        saved: Sequence[Saved],
    ) -> None:
        # The edges must not refer to the node, or every graph would wait for the garbage collector.
        self.work = work = _Work(derive)
        shares = (functools.partial(work.share, position) for position in range(len(inputs)))
        super().__init__(result, list(map(history.edge_to, inputs, shares)), saved)
        self.needs_values = bool(saved)

    def release(self) -> None:
        super().release()
        self.work.forget(everything=self.released)


class _Work:
    """Each edge asks for its share in turn. The first to ask has them all worked out."""

    def __init__(self, derive: Callable[..., Shares]) -> None:
        self.derive = derive
        self.gradient: Array | None = None
        self.shares: Shares = ()

    def share(self, position: int, gradient: Array) -> Array | None:
        if gradient is not self.gradient:
            self.shares, self.gradient = self.derive(gradient), gradient
        return self.shares[position]

    def forget(self, everything: bool) -> None:
        self.gradient, self.shares = None, ()
        if everything:
            del self.derive


def record(
    name: str,
    inputs: Sequence[Tensor],
    results: Sequence[Tensor],
    derive: Callable[..., Shares],
    saved: Sequence[Saved],
) -> None:
    """Note that `results` came from `inputs`. A result that nothing used has a gradient of None."""
    kind = node_class(name, JointNode)
    if len(results) == 1:
        history.set_node(results[0], kind(results[0], inputs, derive, saved))
        return
    # A node carries one gradient. So each result's node leaves its own here, and wakes a last one.
    waiting: list[Array | None] = [None] * len(results)

    def leave(position: int, gradient: Array) -> Array:
        waiting[position] = gradient
        return np.zeros(())

    def collect(_: Array) -> Shares:
        gradients, waiting[:] = waiting[:], [None] * len(waiting)
        return derive(*gradients)

    last = kind(results[0].new_empty(()), inputs, collect, saved)
    for position, result in enumerate(results):
        node = kind(result, [], collect, [])
        node.edges = [Edge(last, functools.partial(leave, position))]
        history.set_node(result, node)


def is_needed(inputs: Sequence[Tensor]) -> bool:
    """Whether a call with these inputs is to be recorded."""
    return state.recording and any(map(history.requires_grad, inputs))


def overwrite(target: Tensor, result: Tensor) -> Tensor:
    """Give `target` the values of `result`, and its history too."""
    if node := result.grad_fn:
        history.check_write(target)
    target.detach().copy_(result.detach())
    if node:
        history.record_write(target, node)
    return target


def one_node(name: str, saves: str = "") -> Callable[[Formula], Formula]:
    """Let a formula of several operations leave one node in the graph, as PyTorch's kernel does.

    It needs no derivative: its operations record a small graph of their own, which that node
    walks. `saves` names the arguments that PyTorch keeps, and so forbids to be overwritten.
    """

    def decorate(formula: Formula) -> Formula:
        parameters = list(inspect.signature(formula).parameters)

        @functools.wraps(formula)
        def call(*args: Any, **kwargs: Any) -> Tensor:
            arguments = dict(zip(parameters, args, strict=False)) | kwargs
            tensors = {key: it for key, it in arguments.items() if isinstance(it, Tensor)}
            if not is_needed([*tensors.values()]) or len(arguments) < len(args) + len(kwargs):
                return formula(*args, **kwargs)
            floats = {key: it for key, it in tensors.items() if it.is_floating_point()}
            twins = {
                key: it.detach().requires_grad_(it.requires_grad) for key, it in floats.items()
            }
            inner = formula(**arguments | twins)
            result, root = inner.detach(), history.node_of(inner)
            if root is not None:
                leaves = [history.node_of(twin) for twin in twins.values()]
                saved = [Saved(key, tensors[key]) for key in saves.split() if key in tensors]
                walk = functools.partial(_walk, root, leaves)
                record(name, [*floats.values()], [result], walk, saved)
            return result

        return cast(Formula, call)

    return decorate


def _walk(root: Node, leaves: Sequence[Node | None], gradient: Array) -> Shares:
    found: dict[Node | None, Array] = {}

    def arrive(node: Node, total: Array) -> Array:
        if not node.edges:
            found[node] = total
        return total

    run_backward([(root, gradient)], arrive, lambda node: True, retain_graph=True)
    return [found.get(leaf) for leaf in leaves]

"""The graph that operations leave behind: a node for each result, with an edge to each input."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from functools import cache
from types import SimpleNamespace
from typing import Any, NamedTuple
from weakref import ReferenceType

from tensorlab.autograd import errors
from tensorlab.core.dtypes import Array
from tensorlab.core.tensor import Tensor

_numbers = itertools.count()


class Edge(NamedTuple):
    """The way back to one input. `derivative` turns the result's gradient into that input's.

    It may give None, for no share at all.
    """

    source: Node | None  # None if the input needs no gradient
    derivative: Callable[[Array], Any]


class Saved:
    """A value that a derivative will need. It is not copied: only its storage is remembered."""

    def __init__(self, name: str, tensor: Tensor) -> None:
        self.name = name
        self.keep(tensor)

    def keep(self, tensor: Tensor) -> None:
        # A bare twin, because the tensor itself may own the node that owns this.
        self.tensor = Tensor._over(tensor._storage, tensor._geometry)
        self.version = tensor._version

    def forget(self) -> None:
        del self.tensor


class Node:
    """One recorded operation: a tensor's `grad_fn`."""

    needs_values = False  # whether its derivatives use more than the gradient and shapes
    released = False
    _dying = SimpleNamespace(edges=[], being_freed=False)  # one for all nodes
    _hooks: Sequence[Callable[[Tensor], Tensor | None]] = ()
    retained_by: ReferenceType[Tensor] | None = None  # a tensor that asked for `retain_grad`

    def __init__(self, result: Tensor, edges: list[Edge], saved: Sequence[Saved] = ()) -> None:
        self.number = next(_numbers)  # higher than that of any node that it depends on
        self.shape, self.dtype = result._geometry.shape, result._storage.dtype
        self.device = result._storage.device
        self.edges, self.saved = edges, saved

    def name(self) -> str:
        return type(self).__name__

    @property
    def next_functions(self) -> tuple[tuple[Node | None, int], ...]:
        return tuple((edge.source, 0) for edge in self.edges)

    def check_saved(self) -> None:
        """Refuse to go on if a value that the derivatives need is gone."""
        if self.released:
            raise errors.second_backward(self)
        for saved in self.saved:
            if saved.tensor._version != saved.version:
                raise errors.overwritten(self, saved)

    def release(self) -> None:
        """Let go of the saved values, which is where a graph's memory is."""
        for saved in self.saved:
            saved.forget()
        self.saved, self.released = (), self.needs_values

    def __del__(self) -> None:
        """Free a long chain in a loop: a browser's stack is too short to do it by recursion."""
        shared = self._dying
        shared.edges.append(vars(self).pop("edges", None))
        if not shared.being_freed:
            shared.being_freed = True
            try:
                while shared.edges:
                    shared.edges.pop()
            finally:
                shared.being_freed = False

    def __repr__(self) -> str:
        return f"<{self.name()} object at {id(self):#x}>"


class AccumulateGrad(Node):
    """Where a path through the graph ends: at a leaf, whose `.grad` collects what arrives."""

    def __init__(self, leaf: Tensor) -> None:
        super().__init__(leaf, [])
        self.variable = leaf


@cache
def node_class(name: str, base: type[Node] = Node) -> Callable[..., Node]:
    """As in PyTorch, each kind of operation has a class of node, such as `MulBackward0`."""
    return type(name, (base,), {})

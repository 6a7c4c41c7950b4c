"""One operation as it runs: its place in the code, what went in and what came out."""

from __future__ import annotations

import ast
import sys
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from types import FrameType
from typing import TYPE_CHECKING, Any

import numpy as np

from tensorlab.core.geometry import Shape
from tensorlab.inspection.code.source import Site, parts_of
from tensorlab.inspection.dimensions.families import SYNONYMS, Family
from tensorlab.inspection.dimensions.identity import Axes, Axis, Birth, Dim, Trail
from tensorlab.inspection.memory.libraries import Footprint, is_tensor
from tensorlab.inspection.memory.writes import selection
from tensorlab.inspection.observing import graphs
from tensorlab.inspection.observing.callees import is_layer

if TYPE_CHECKING:
    from tensorlab.inspection.observing.probes import Probe
    from tensorlab.inspection.observing.recorder import Recorder

TRAMPOLINE = "<probe>"

# numpy marks no name with an underscore. These write into their first argument.
_NUMPY_METHODS_THAT_WRITE = ("fill", "sort", "partition", "put")
_NUMPY_FUNCTIONS_THAT_WRITE = ("copyto", "putmask", "place", "fill_diagonal", "shuffle", "at")
_CHANGES_NO_VALUE = ("requires_grad", "detach", "share_memory")
_SIZES_COME_LAST = ("randint", "normal", "uniform", "integers")


@dataclass
class Operand:
    """A tensor that went in. `node` is its expression, if it has one of its own."""

    value: Any
    trail: Trail
    source: str
    node: ast.AST | None

    @property
    def axes(self) -> Axes:
        return self.trail.axes

    @property
    def shape(self) -> Shape:
        return self.trail.shape

    @property
    def dtype(self) -> str:
        return self.trail.dtype

    @property
    def is_parameter(self) -> bool:
        return graphs.requires_grad(self.value) and self.value.is_leaf


@dataclass(eq=False)
class Event:
    """`function(*args, **kwargs)`. A method's own tensor is its first argument.

    In `x[i] += v` the arguments are `x[i]` and `v`, and the keywords `of=x` and `at=i`.
    """

    probe: Probe
    spelling: str
    function: Callable[..., Any]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    owner: Any = None  # the optimiser of `optimiser.step()`, or the list of `log.append(x)`
    result: Any = None
    trails: list[Trail] = field(default_factory=list)  # of `outputs`
    watchers: list[Any] = field(default_factory=list)  # rules that want to see every pass

    @property
    def site(self) -> Site:
        return self.probe.site

    @property
    def recorder(self) -> Recorder:
        return self.probe.recorder

    @property
    def name(self) -> str:
        """`add` for `a + b`, `a += b`, `a.add_(b)` and `np.add(a, b)`."""
        name = self.spelling.removesuffix("_")
        if name == "equal" and isinstance(self.function, np.ufunc):
            return "eq"
        return SYNONYMS.get(name, name)

    @cached_property
    def family(self) -> Family:
        if self.owner is not None and self.name == "append":
            return Family.OTHER
        if self.name in ("max", "min") and len(self.operands) == 2:
            return Family.PAIRWISE
        return Family.of(self.name)

    @property
    def is_of_a_dialect(self) -> bool:
        """Torch7 and libtorch have other names and rules, so only their memory is followed."""
        return any(hasattr(type(o), "_as_core") for o in [*self.args, *self.outputs])

    @property
    def layer(self) -> Any:
        return self.function if is_layer(self.function) else None

    @cached_property
    def operands(self) -> list[Operand]:
        found, nodes = [], self._nodes()
        arguments: list[tuple[int | str, Any]] = [*enumerate(self.args), *self.kwargs.items()]
        for key, given in arguments:
            name = key if isinstance(key, str) else "input"
            if node := nodes.get(key):
                name = self.probe.kept(node, partial(ast.unparse, node))
            for value, source, own in _tensors_within(given, name, node):
                found.append(Operand(value, self.probe.trail_of(value, own), source, own))
        return found

    @property
    def outputs(self) -> list[Any]:
        return tensors_of(self.result)

    @cached_property
    def target(self) -> Operand | None:
        """The tensor that the code says it writes to."""
        for keyword in ("out", "of"):
            if written := self.operand(self.kwargs.get(keyword)):
                return written
        first = self.operand(self.args[0]) if self.args else None
        if first is None or self.name in _CHANGES_NO_VALUE or isinstance(first.value, np.generic):
            return None
        is_method = isinstance(self.function, type(np.ndarray.fill))
        writers = _NUMPY_METHODS_THAT_WRITE if is_method else _NUMPY_FUNCTIONS_THAT_WRITE
        writes = (
            isinstance(self.site.node, ast.AugAssign)
            or self.spelling.endswith("_")
            or self.name in ("setitem", "setattr")
            or (isinstance(first.value, np.ndarray) and self.name in writers)
            or self.option(None, "inplace") is True
        )
        return first if writes else None

    @property
    def may_write(self) -> bool:
        """A quick first look, for rules that see every pass."""
        is_assigned = self.spelling == "setitem" or isinstance(self.site.node, ast.AugAssign)
        return is_assigned or self.spelling.endswith("_") or "out" in self.kwargs

    @property
    def is_an_optimisers_step(self) -> bool:
        return self.name == "step" and hasattr(self.owner, "param_groups")

    @property
    def optimised(self) -> list[Any]:
        """The weights that an optimiser's step is to update."""
        return [weight for group in self.owner.param_groups for weight in group["params"]]

    @property
    def index(self) -> tuple[Any, ...] | None:
        """The index of `x[index] = v` or `x[index] += v`."""
        if self.name != "setitem" and "at" not in self.kwargs:
            return None
        index = self.kwargs.get("at", self.args[1])
        return index if isinstance(index, tuple) else (index,)

    @property
    def selection(self) -> Footprint | None:
        """The part of the target that the index selects, if that is of integers and slices."""
        return selection(self.target.value, self.index) if self.target and self.index else None

    def operand(self, value: object) -> Operand | None:
        return next((operand for operand in self.operands if operand.value is value), None)

    def option(self, position: int | None, *names: str, default: Any = None) -> Any:
        """An argument that was given by name, by position, or when the layer was built."""
        settings = self.kwargs if self.layer is None else vars(self.layer) | self.kwargs
        for name in names:
            if name in settings:
                return settings[name]
        if self.layer is None and position is not None and position < len(self.args):
            return self.args[position]
        return default

    @cached_property
    def along(self) -> tuple[int, ...]:
        """The dimensions of the first tensor that it reduces, normalises or picks from."""
        rank = len(self.operands[0].shape) if self.operands else 0
        if self.family is Family.INDEX:
            parts = [part for part in spelt_out(self.args[1], rank) if part is not None]
            return tuple(at for at, part in enumerate(parts) if type(part) is int)
        return self.along_in(rank)

    def along_in(self, rank: int) -> tuple[int, ...]:
        position = 2 if self.name in ("norm", "vector_norm", "normalize") else 1
        given = self.option(position, "dim", "axis", default=0 if self.name == "unbind" else None)
        dims = given if isinstance(given, list | tuple) else [given]
        if rank and all(type(dim) is int for dim in dims):
            return tuple(dim % rank for dim in dims)
        return tuple(range(rank))

    def size_nodes(self) -> list[ast.expr]:
        """The expressions of the sizes in a call such as `view` or `zeros`."""
        call = self.site.node
        is_sized = self.family is Family.MAKE or self.name in ("view", "reshape")
        if not (isinstance(call, ast.Call) and is_sized):
            return []
        given = [k.value for k in call.keywords if k.arg in ("size", "shape")] or call.args
        if written_out := [node for node in given if isinstance(node, ast.Tuple | ast.List)]:
            return written_out[0].elts
        if self.name in _SIZES_COME_LAST:
            return given[-1:]
        return [node for node in given if all(node is not o.node for o in self.operands)]

    def born(self, place: Hashable, size: int, birth: Birth, parent: Dim | None = None) -> Axis:
        """A new dimension, or the one that was born at this place on an earlier pass."""

        def make() -> Axis:
            dim = Dim(size, birth, self.site, parent)
            if parent and birth is Birth.RESIZED:
                dim.title, dim.role, dim.is_guessed = parent.title, parent.role, parent.is_guessed
            return (dim,)

        return self.probe.kept((place, size, birth, parent and parent.site), make)

    def frames(self) -> Iterator[FrameType]:
        """The learner's frames that are running it, the innermost first."""
        frame: FrameType | None = sys._getframe()
        while frame and frame is not self.recorder.base:
            code = frame.f_code
            if self.recorder.follower.sources.get(code.co_filename) and code.co_name != TRAMPOLINE:
                yield frame
            frame = frame.f_back

    def caller(self) -> Site | None:
        """The learner's call that led into the function in which it stands."""
        for frame in list(self.frames())[1:2]:
            source, line = self.recorder.follower.sources[frame.f_code.co_filename], frame.f_lineno
            if source and (calls := source.on_line(line, ast.Call)):
                return Site(source, next((c for c in calls if c.lineno == line), calls[0]))
        return None

    @cached_property
    def graph(self) -> list[graphs.Visit]:
        """For `loss.backward()`, everything that it goes back through."""
        return graphs.walk(self.operands[0].value) if self.operands else []

    def _nodes(self) -> dict[int | str, ast.AST]:
        """The expression of each argument."""
        parent = self.site.parent
        match self.site.node:
            case ast.Call(function, args, keywords):
                args = [] if any(isinstance(node, ast.Starred) for node in args) else args
                own = [getattr(function, "value", function)] if self.probe.is_method else []
                return dict(enumerate([*own, *args])) | {k.arg or "": k.value for k in keywords}
            case ast.AugAssign(ast.Subscript(whole, index) as part, _, value):
                return {0: part, 1: value, "of": whole, "at": index}
            case ast.Subscript(whole, index, ast.Store()) if isinstance(parent, ast.Assign):
                return {0: whole, 1: index, 2: parent.value}
            case ast.Assign(_, value):
                return {0: value}
        return dict(enumerate(parts_of(self.site.node)))


class _Kinds(dict[type, bool]):
    """Whether a class's objects are tensors. Each operation asks, so the answers are kept."""

    def __missing__(self, kind: type) -> bool:
        names = {(base.__module__.partition(".")[0], base.__name__) for base in kind.__mro__}
        known = {("torch", "Tensor"), ("tensorlab", "Tensor"), ("numpy", "ndarray")}
        self[kind] = bool(names & known) or hasattr(kind, "_as_core")
        return self[kind]


IS_TENSOR = _Kinds()


def tensors_of(result: Any) -> list[Any]:
    """The tensors of a result such as `x`, `(values, indices)` or `(out, (h, c))`."""
    if IS_TENSOR[type(result)] or isinstance(result, np.number):
        return [result]
    if isinstance(result, tuple | list) and result and IS_TENSOR[type(result[0])]:
        return [tensor for piece in result for tensor in tensors_of(piece)]
    return []


def spelt_out(index: Any, rank: int) -> list[Any]:
    """An index as a list, with a `:` for each dimension that its `...` stands for."""
    parts = list(index) if isinstance(index, tuple) else [index]
    missing = rank - sum(part is not None and part is not ... for part in parts)
    return [new for part in parts for new in ([slice(None)] * missing if part is ... else [part])]


def _tensors_within(
    given: Any, name: str, node: ast.AST | None
) -> Iterator[tuple[Any, str, ast.AST | None]]:
    if is_tensor(given) or (isinstance(given, np.number) and given.itemsize < 4):
        yield given, name, node
    elif isinstance(given, tuple | list) and any(IS_TENSOR[type(item)] for item in given[:8]):
        written_out = getattr(node, "elts", [])
        for at, item in enumerate(given):
            own = written_out[at] if len(written_out) == len(given) else None
            if is_tensor(item):
                yield item, ast.unparse(own) if own else f"{name}[{at}]", own

"""Autograd's graph, ours or PyTorch's: the line that made each node, and what the node holds."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from tensorlab.inspection.code.source import Site
from tensorlab.inspection.memory.libraries import is_tensor, version

_MOST_NODES = 20_000
_RAW_PREFIX = "_raw_saved_"


class Stamp(NamedTuple):
    site: Site
    backwards: int  # how many backward passes had been run by then


class Visit(NamedTuple):
    """A node inside a layer has no stamp of its own, and takes that of the layer's result."""

    node: Any
    stamp: Stamp | None
    user: Stamp | None  # of the node that it went into


class Kept(NamedTuple):
    """A tensor that a node keeps for its derivative."""

    name: str
    tensor: Any = None  # None if it cannot be drawn, as when a hook has packed it away
    is_overwritten: bool = False
    version_saved: int | None = None
    version_now: int | None = None


class Memory(NamedTuple):
    """What a node holds now."""

    saved: list[Kept]
    is_released: bool

    @property
    def overwritten(self) -> Kept | None:
        return next((saved for saved in self.saved if saved.is_overwritten), None)


def requires_grad(tensor: object) -> bool:
    return getattr(tensor, "requires_grad", False) is True


def stamp(tensor: Any, site: Site, backwards: int) -> None:
    if node := getattr(tensor, "grad_fn", None):
        _notes(node).setdefault("explain", (site, backwards))


def walk(tensor: object) -> list[Visit]:
    """Every node behind a tensor, the nearest first."""
    root = getattr(tensor, "grad_fn", None)
    visits = [Visit(root, _stamp_of(root), None)] if root else []
    seen = {root}
    for node, own, _ in visits:
        for source in inputs_of(node) if len(visits) < _MOST_NODES else ():
            if source not in seen:
                seen.add(source)
                visits.append(Visit(source, _stamp_of(source) or own, own))
    return visits


def inputs_of(node: Any) -> list[Any]:
    """The nodes to which this one sends gradients."""
    return [source for source, _ in node.next_functions if source is not None]


def leaf_of(node: Any) -> Any:
    """The tensor whose `.grad` this node fills, if it is the end of a path."""
    return node.variable if type(node).__name__ == "AccumulateGrad" else None


def leaves(visits: list[Visit]) -> list[Any]:
    return [leaf for visit in visits if (leaf := leaf_of(visit.node)) is not None]


def memory_of(node: Any) -> Memory:
    """To look changes nothing in the node."""
    if not hasattr(node, "check_saved"):
        return _memory_in_pytorch(node)
    versions = [(s.name, s.tensor, s.version, s.tensor._version) for s in node.saved]
    saved = [Kept(name, tensor, then != now, then, now) for name, tensor, then, now in versions]
    return Memory(saved, node.released)


def _memory_in_pytorch(node: Any) -> Memory:
    """PyTorch tells of a release or an overwrite only by the error that unpacking raises."""
    saved: list[Kept] = []
    kind: type = type(node)
    for name in _saved_names(kind):
        complaint, handles = "", []
        try:
            raw = getattr(node, _RAW_PREFIX + name)
            handles = list(raw) if isinstance(raw, tuple) else [raw]
            if not any(handle.unpack_hook for handle in handles):  # A hook may run a whole model.
                getattr(node, "saved_tensors" if name == "tensors" else f"_saved_{name}", None)
        except RuntimeError as error:
            complaint = str(error)
        if complaint and all(handle.data is None for handle in handles):
            return Memory([], is_released=True)
        saved += _unpacked(name, handles, complaint)
    return Memory(saved, is_released=False)


def _unpacked(name: str, handles: list[Any], complaint: str) -> Iterator[Kept]:
    # PyTorch gives the version that it expected nowhere but in its own, untranslated, message.
    versions = re.search(r"is at version (\d+); expected version (\d+)", complaint)
    for place, handle in enumerate(handles):
        label = f"{name}[{place}]" if len(handles) > 1 else name
        if handle.unpack_hook or (handle.data is not None and not is_tensor(handle.data)):
            yield Kept(label)
        elif handle.data is not None:
            now = version(handle.data) or 0
            refused, then = map(int, versions.groups()) if versions else (now, now)
            is_blamed = bool(complaint) and now == refused
            complaint = "" if is_blamed else complaint  # it is about one tensor only
            yield Kept(label, handle.data, is_blamed, then if is_blamed else now, now)


@cache
def _saved_names(kind: type) -> list[str]:
    return [name.removeprefix(_RAW_PREFIX) for name in dir(kind) if name.startswith(_RAW_PREFIX)]


def _notes(node: Any) -> dict[str, Any]:
    notes: dict[str, Any] = node.metadata if hasattr(node, "metadata") else vars(node)
    return notes


def _stamp_of(node: Any) -> Stamp | None:
    found = _notes(node).get("explain")
    return Stamp(*found) if found else None

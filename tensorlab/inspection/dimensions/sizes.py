"""What the sizes in `x.view(B, T, -1)` stand for. They are plain integers, so we read the code."""

from __future__ import annotations

import ast

from tensorlab.inspection.code.source import Site, called_name, names_in
from tensorlab.inspection.dimensions.identity import Axes, Axis, Dim, Role
from tensorlab.inspection.observing.events import Event

Meaning = list[Dim | str]
"""The factors of a size: dimensions whose size was asked for, and the names of the others."""

_NAMES_OF_THE_BATCH = ("B", "bs", "bsz", "batch", "batch_size", "batchsize", "n_batch")
_LONGEST_NAME = 16


def christen(dim: Dim, name: str) -> None:
    """The first name that a learner gives stays. A few names say what the dimension is for."""
    if not dim.name and name != "_" and len(name) <= _LONGEST_NAME:
        dim.name = name
    if not dim.role and (name in _NAMES_OF_THE_BATCH or name.lower() in _NAMES_OF_THE_BATCH[1:]):
        dim.role = Role.BATCH


class AskedSizes:
    """Remembers whose shape each `x.shape`, `x.size(0)` and `len(x)` last gave."""

    def __init__(self) -> None:
        self._asked: dict[ast.AST, Axes] = {}

    def note(self, site: Site, axes: Axes) -> None:
        if self._asked.get(site.node) == axes:
            return
        self._asked[site.node] = axes
        statement = site.statement
        targets = statement.targets if isinstance(statement, ast.Assign) else []
        for name in names_in(*targets):
            found = self._unpacked(site, site.source.assigned(name))
            if len(found) == 1 == len(found[0]):
                christen(found[0][0], name.id)

    def given_to(self, event: Event, rank: int) -> list[Meaning]:
        """The meaning of each size that a call such as `view` or `zeros` was given."""
        site, nodes = event.site, event.size_nodes()
        meanings: list[Meaning] = []
        for node in nodes:
            if isinstance(node, ast.Starred) or (len(nodes) == 1 and rank > 1):
                meanings += [list(axis) for axis in self._axes(site, node)]
            else:
                meanings.append(self._meaning(site, node))
        return meanings if len(meanings) == rank else [[] for _ in range(rank)]

    def _meaning(self, site: Site, node: ast.expr) -> Meaning:
        if len(axes := self._axes(site, node)) == 1:
            return list(axes[0])
        match node:
            case ast.BinOp(left, ast.Mult(), right):
                return self._meaning(site, left) + self._meaning(site, right)
            case ast.Name(name) | ast.Attribute(attr=name):
                return [name]
            case ast.BinOp(op=ast.FloorDiv()):
                return [ast.unparse(node).replace("self.", "").replace(" ", "")]
        return [""]

    def _axes(self, site: Site, node: ast.expr) -> Axes:
        """The dimensions whose sizes an expression gives, if it gives nothing else."""
        match node:
            case ast.Name():
                return self._unpacked(site, site.source.definition(node))
            case ast.Starred(inner):
                return self._axes(site, inner)
            case ast.Subscript(inner, index):
                return _picked(self._axes(site, inner), index)
            case ast.Call(args=[index]) if called_name(node) == "size":
                return _picked(self._asked.get(node, ()), index)
            case ast.Call() if called_name(node) == "len":
                return self._asked.get(node, ())[:1]
        return self._asked.get(node, ())

    def _unpacked(self, site: Site, definition: tuple[ast.expr, int | None] | None) -> Axes:
        if definition is None:
            return ()
        axes, at = self._axes(site, definition[0]), definition[1]
        return axes if at is None else axes[at:][:1]


def _picked(axes: tuple[Axis, ...], index: ast.expr) -> Axes:
    try:
        if isinstance(index, ast.Slice):
            ends = index.lower, index.upper, index.step
            start, stop, step = (ast.literal_eval(end) if end else None for end in ends)
            return axes[start:stop:step]
        return (axes[ast.literal_eval(index)],)
    except (ValueError, IndexError, TypeError):
        return ()

"""A file or cell of the learner's, and what can be told from it without running it."""

from __future__ import annotations

import ast
import functools
import linecache
import os
import site
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from tensorlab.language import say

T = TypeVar("T", bound=ast.stmt | ast.expr)

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
LOOPS = (ast.For, ast.While, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)

_PACKAGE = Path(__file__).parents[2]
_LIBRARY_FOLDERS = tuple(
    os.path.join(folder, "")
    for folder in (
        *(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib")),
        *site.getsitepackages(),
        os.path.dirname(os.__file__),
        str(_PACKAGE),
    )
)


def is_learners(filename: str) -> bool:
    """Is this a file or cell of the learner's own, and no library's?"""
    is_installed = filename.startswith(_LIBRARY_FOLDERS) or "site-packages" in filename
    if is_installed or "tensorlab_widgets" in filename or filename.startswith("<frozen"):
        return False
    return bool(linecache.getlines(filename))


class Source:
    """`label` is the name that opens a finding. A cell has none."""

    def __init__(self, filename: str, text: str, label: str = "") -> None:
        self.filename, self.text, self.label = filename, text, label
        self.lines = text.split("\n")
        self.tree = ast.parse(text, filename)
        self.nodes = list(ast.walk(self.tree))
        self.parents = {kid: node for node in self.nodes for kid in ast.iter_child_nodes(node)}

    @classmethod
    def read(cls, filename: str) -> Source | None:
        is_a_module = os.path.isfile(filename) and not Path(filename).stem.isdecimal()
        path, here = Path(filename), Path.cwd()
        label = str(path.relative_to(here) if path.is_relative_to(here) else path)
        try:
            return cls(filename, "".join(linecache.getlines(filename)), label * is_a_module)
        except (SyntaxError, ValueError):
            return None

    def on_line(self, line: int, kind: type[T]) -> list[T]:
        """The nodes of a kind that a line is a part of, the outermost first."""
        nodes = (node for node in self.nodes if isinstance(node, kind))
        return [node for node in nodes if node.lineno <= line <= _end(node)[0]]

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        """The node, its parent, and so on outwards."""
        yield node
        while node in self.parents:
            yield (node := self.parents[node])

    def scope(self, node: ast.AST) -> ast.AST:
        return next((n for n in self.around(node) if isinstance(n, FUNCTIONS)), self.tree)

    def statement(self, node: ast.AST) -> ast.AST:
        return next((n for n in self.around(node) if isinstance(n, ast.stmt)), node)

    def mentions(self, name: str, near: ast.AST) -> list[ast.Name]:
        """Each use of a name in the scope of `near`, in the order in which they take effect."""
        return self._names.get((self.scope(near), name), [])

    def binding(self, name: ast.AST | None) -> ast.Name | None:
        """Where a variable was last given a value, before this use of it."""
        if not isinstance(name, ast.Name):
            return None
        stores = [n for n in self.mentions(name.id, name) if isinstance(n.ctx, ast.Store)]
        earlier = [n for n in stores if self._moment(n) < self._moment(name)]
        return earlier[-1] if earlier else None

    def definition(self, name: ast.AST) -> tuple[ast.expr, int | None] | None:
        """What was last assigned to a variable, before this use of it."""
        target = self.binding(name)
        return self.assigned(target) if target else None

    def assigned(self, target: ast.Name) -> tuple[ast.expr, int | None] | None:
        """The expression that a target is given, and its place in that if it is unpacked."""
        parent = self.parents[target]
        if isinstance(parent, ast.Assign | ast.AnnAssign | ast.NamedExpr) and parent.value:
            return parent.value, None
        statement = self.parents.get(parent)
        if not (isinstance(parent, ast.Tuple) and isinstance(statement, ast.Assign)):
            return None
        at = parent.elts.index(target)
        if any(isinstance(other, ast.Starred) for other in parent.elts[:at]):
            at -= len(parent.elts)
        if isinstance(statement.value, ast.Tuple) and at < len(statement.value.elts):
            return statement.value.elts[at], None
        return statement.value, at

    def ingredients(self, node: ast.AST) -> set[ast.AST]:
        """Every expression that went into `node`, through variables too."""
        found: set[ast.AST] = set()
        waiting = [node]
        while waiting:
            parts = set(ast.walk(waiting.pop())) - found
            found |= parts
            waiting += (definition[0] for definition in map(self.definition, parts) if definition)
        return found

    def later_reads(self, name: str, after: ast.AST) -> list[ast.Name]:
        """Where the value that `name` has after a statement is read, on a loop's next pass too."""
        end, mentions = _end(self.statement(after)), self.mentions(name, after)
        later = [n for n in mentions if self._moment(n)[:2] > end]
        if loop := Site(self, after).loop:
            inside = [n for n in later if _end(n) <= _end(loop)]
            again = [n for n in mentions if n not in later and loop in self.around(n)]
            return self._until_assigned(inside + again) + self._until_assigned(later)
        return self._until_assigned(later)

    def _until_assigned(self, mentions: list[ast.Name]) -> list[ast.Name]:
        reads = []
        for name in mentions:
            if isinstance(name.ctx, ast.Load) or isinstance(self.parents[name], ast.AugAssign):
                reads.append(name)
            elif not any(isinstance(outer, ast.If) for outer in self.around(name)):
                break
        return reads

    @functools.cached_property
    def _names(self) -> dict[tuple[ast.AST, str], list[ast.Name]]:
        found: dict[tuple[ast.AST, str], list[ast.Name]] = {}
        for name in sorted(names_in(self.tree), key=self._moment):
            found.setdefault((self.scope(name), name.id), []).append(name)
        return found

    def _moment(self, name: ast.Name) -> tuple[int, int, int]:
        """The `x` on the left of `x = f(x)` is written first and takes effect last."""
        statement = self.statement(name)
        is_assignment = isinstance(statement, ast.Assign | ast.AugAssign | ast.AnnAssign)
        in_a_comprehension = any(isinstance(n, ast.comprehension) for n in self.around(name))
        if is_assignment and isinstance(name.ctx, ast.Store) and not in_a_comprehension:
            return *_end(statement), 1
        return *_end(name), 0


@dataclass(frozen=True)
class Site:
    """One expression or statement of a source."""

    source: Source
    node: ast.AST

    @functools.cached_property
    def line(self) -> int:
        """As in a traceback, a method in a long chain is on the line that has its name."""
        match self.node:
            case ast.Call(ast.Attribute() as named) | (ast.Attribute() as named):
                return named.end_lineno or named.lineno
        return getattr(self.node, "lineno", 1)

    @property
    def line_text(self) -> str:
        return self.source.lines[self.line - 1].strip()

    @property
    def text(self) -> str:
        return ast.get_source_segment(self.source.text, self.node) or ast.unparse(self.node)

    @property
    def parent(self) -> ast.AST | None:
        return self.source.parents.get(self.node)

    @property
    def statement(self) -> ast.AST:
        return self.source.statement(self.node)

    @property
    def outer(self) -> list[ast.AST]:
        """Its parent, and so on outwards."""
        return list(self.source.around(self.node))[1:]

    @property
    def scope(self) -> ast.AST:
        return self.source.scope(self.node)

    @property
    def loop(self) -> ast.AST | None:
        """The innermost loop that repeats it, within its own function."""
        around = self.source.around(self.node)
        nearest = next((n for n in around if isinstance(n, LOOPS + FUNCTIONS)), None)
        return nearest if isinstance(nearest, LOOPS) else None

    @property
    def function(self) -> str:
        """The function that it is in, as `Net.forward`. At the top level, nothing."""
        kinds = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
        outer = [n.name for n in self.source.around(self.node) if isinstance(n, kinds)]
        return ".".join(reversed(outer))

    @property
    def assigned_to(self) -> str:
        """`y`, for the right side of `y = x.T`."""
        match self.parent:
            case ast.Assign([ast.Name() | ast.Attribute() as target], value) if value is self.node:
                return ast.unparse(target)
        return ""

    @property
    def is_only_shown(self) -> bool:
        """`print(x.log())` at the top level asks what happens, and builds nothing on the answer."""
        outer = next(n for n in self.outer if not isinstance(n, ast.Attribute))
        shown = outer if called_name(outer) == "print" else self.node
        is_all = isinstance(self.source.parents.get(shown), ast.Expr)
        is_a_write = called_name(self.node).endswith("_") and shown is self.node
        return is_all and not (is_a_write or self.function or self.loop)

    def at(self, node: ast.AST) -> Site:
        return Site(self.source, node)

    def binding(self, name: ast.AST | None) -> Site | None:
        """Where `name` was last given a value, if it is a variable."""
        target = self.source.binding(name)
        return self.at(target) if target else None

    def later_reads(self, name: str) -> list[Site]:
        return [self.at(read) for read in self.source.later_reads(name, self.node)]

    def passed_to(self) -> Iterator[str]:
        """The names of the calls that its value is passed straight on to."""
        for outer in self.outer:
            if isinstance(outer, ast.Call):
                yield called_name(outer)
            elif not isinstance(outer, ast.Attribute | ast.FormattedValue | ast.JoinedStr):
                return

    def __str__(self) -> str:
        if self.source.label:
            return f"{self.source.label}:{self.line}"
        if self.function:
            return say("line {line}, in {function}", line=self.line, function=self.function)
        return say("line {line}", line=self.line)


def called_name(node: ast.AST | None) -> str:
    """`view` for `x.view(3)`, and `len` for `len(x)`."""
    match node:
        case ast.Call(ast.Attribute(attr=name) | ast.Name(name)):
            return name
    return ""


def names_in(*nodes: ast.AST) -> list[ast.Name]:
    return [part for node in nodes for part in ast.walk(node) if isinstance(part, ast.Name)]


def has_name(node: ast.AST, *names: str) -> bool:
    return any(found.id in names for found in names_in(node))


def parts_of(node: ast.AST) -> list[ast.expr]:
    """The expressions just inside a node, such as the two sides of `a + b`."""
    return [kid for kid in ast.iter_child_nodes(node) if isinstance(kid, ast.expr)]


def _end(node: Any) -> tuple[int, int]:
    return node.end_lineno, node.end_col_offset

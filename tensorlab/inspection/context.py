"""Read the code around an expression, to tell what was done on purpose."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from tensorlab.inspection.operation import Operation

_ADD_A_DIMENSION = ("unsqueeze", "expand_dims", "atleast_2d")


class Context:
    """Where each value in some code comes from, and where it goes."""

    def __init__(self, tree: ast.Module) -> None:
        self.parents = {kid: node for node in ast.walk(tree) for kid in ast.iter_child_nodes(node)}
        assignments = (node for node in ast.walk(tree) if isinstance(node, ast.Assign))
        self._assignments = sorted(assignments, key=_end)

    def definition(self, name: ast.Name) -> ast.expr | None:
        """What this code last assigned to `name`, before this use of it."""
        found = None
        for assignment in self._assignments:
            if _end(assignment) > (name.lineno, name.col_offset):
                break
            target, value = assignment.targets[0], assignment.value
            pairs = [(target, value)]
            if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
                pairs = list(zip(target.elts, value.elts, strict=False))
            found = next((v for t, v in pairs if ast.unparse(t) == name.id), found)
        return found

    def ingredients(self, node: ast.AST) -> set[ast.AST]:
        """Every expression that went into `node`, through variables too."""
        found: set[ast.AST] = set()
        waiting = [node]
        while waiting:
            parts = set(ast.walk(waiting.pop())) - found
            found |= parts
            names = (part for part in parts if isinstance(part, ast.Name))
            waiting += filter(None, map(self.definition, names))
        return found

    def later_calls(self, node: ast.AST) -> Iterator[str]:
        """The names of the calls that `node` is passed straight on to."""
        user = self.parents.get(node)
        while isinstance(user, ast.Call | ast.Attribute):
            yield Operation(user).name
            user = self.parents.get(user)

    def is_made_a_column(self, node: ast.AST, *, keepdim: bool, on_the_spot: bool = True) -> bool:
        """Whoever writes `a[:, None] - b` is asking for all pairs. Does `keepdim` count too?"""
        if adds_a_dimension(node):
            return True
        if keeps_a_dimension(node):
            return keepdim
        parts: list[ast.expr] = []
        match node:
            case ast.Call(ast.Attribute(attr="view" | "reshape")):
                return on_the_spot
            case ast.Call(ast.Attribute(ast.Name("torch" | "np" | "numpy")), [inner]):
                parts = [inner]
            case ast.Call(ast.Attribute(inner)) | ast.Attribute(inner) | ast.UnaryOp(_, inner):
                parts = [inner]
            case ast.BinOp(left, symbol, right) if not isinstance(symbol, ast.MatMult):
                parts = [left, right]
            case ast.Name() if definition := self.definition(node):
                parts, on_the_spot = [definition], False
        return any(
            self.is_made_a_column(part, keepdim=keepdim, on_the_spot=on_the_spot) for part in parts
        )


def adds_a_dimension(node: ast.AST) -> bool:
    """As `x[None]` and `x.unsqueeze(0)` do."""
    if isinstance(node, ast.Subscript):
        parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        return any(ast.unparse(part).rpartition(".")[2] in ("None", "newaxis") for part in parts)
    return Operation(node).name.removesuffix("_") in _ADD_A_DIMENSION


def keeps_a_dimension(node: ast.AST) -> bool:
    """As `x.sum(0, keepdim=True)` does."""
    return isinstance(node, ast.Call) and any("keepdim" in str(k.arg) for k in node.keywords)


def computes_its_sizes(node: ast.AST) -> bool:
    """As `x.view(b * groups, c // groups, h, w)` does: both multiplying and dividing."""
    arguments = [*node.args, *node.keywords] if isinstance(node, ast.Call) else []
    symbols = {type(part) for argument in arguments for part in ast.walk(argument)}
    return {ast.Mult, ast.FloorDiv} <= symbols


def _end(node: ast.stmt) -> tuple[int, int]:
    return node.end_lineno or 0, node.end_col_offset or 0

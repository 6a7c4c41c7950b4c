"""A change that is made to a copy, which is then thrown away."""

from __future__ import annotations

import ast

import numpy as np

from tensorlab.inspection.advice.findings import Note, SilentRule
from tensorlab.inspection.code.source import Site, has_name, names_in
from tensorlab.inspection.memory.libraries import is_tensor
from tensorlab.inspection.memory.numbers import numbers
from tensorlab.inspection.observing.events import Event, Operand
from tensorlab.language import say

_COPY_UNANNOUNCED = (
    "getitem", "index_select", "masked_select", "gather", "take", "reshape", "reshape_as",
    "flatten", "ravel", "flip", "contiguous", "to", "cpu", "cuda", "type", "astype", "float",
    "double", "half", "long", "int", "bool",
)  # fmt: skip
_SOUND_LIKE_A_WRITE = (
    "add", "sub", "mul", "div", "clamp", "clip", "masked_fill", "scatter", "scatter_add",
    "index_add", "index_fill", "index_put", "index_copy", "to", "astype", "float", "cuda",
    "relu", "nan_to_num", "append",
)  # fmt: skip


class LostWrite(SilentRule):
    kind = "lost write"

    def after(self, event: Event) -> None:
        if event.target:
            self._into_a_copy(event, event.target)
            self._repeated_index(event)
        elif event.operands and event.trails and not event.trails[0].is_view:
            self._thrown_away(event, event.operands[0])
            self._forgotten_by_the_loop(event.site)

    def _into_a_copy(self, event: Event, target: Operand) -> None:
        site, copy = event.site, target.trail.stored
        is_kept = isinstance(site.node, ast.Call) and not isinstance(site.parent, ast.Expr)
        if copy.name not in _COPY_UNANNOUNCED or not copy.inputs or is_kept or target.node is None:
            return
        inside = list(ast.walk(target.node))
        if copy.site.node in inside and not any(isinstance(n, ast.NamedExpr) for n in inside):
            cause = say(
                "{copy} is a copy that no variable holds, so this write goes into it and is lost. "
                "A single assignment, as in x[index] = value, writes to x itself with any kind of "
                "index.",
                copy=copy.site.text,
            )
            self.report(site, cause)
        elif _is_never_read(copy.site, site, ast.unparse(target.node)):
            cause = say(
                "{name} is a copy, made by {copy}, and is never read again. So this write "
                "does not reach the original, and is lost.",
                name=copy.site.assigned_to,
                copy=copy.site.text,
            )
            self.report(site, cause, Note(copy.site, say("The copy is made here.")))

    def _repeated_index(self, event: Event) -> None:
        """`counts[labels] += 1` adds to a copy, and writes each repeated place just once."""
        if "at" not in event.kwargs or event.name not in ("add", "sub"):
            return
        lists = [numbers(i) for i in event.index or () if is_tensor(i) or isinstance(i, list)]
        if not lists or any(part.dtype.kind == "b" for part in lists):
            return
        places = np.stack([part.ravel() for part in np.broadcast_arrays(*lists)], axis=1)
        if repeats := len(places) - len(np.unique(places, axis=0)):
            cause = say(
                "This index names some places more than once, but each place is updated only "
                "once, so {lost} of the {total} updates are lost. index_add_ and np.add.at make "
                "them all.",
                lost=repeats,
                total=len(places),
            )
            self.report(event.site, cause)

    def _thrown_away(self, event: Event, given: Operand) -> None:
        site, node = event.site, given.node
        is_unused = isinstance(site.parent, ast.Expr) and isinstance(site.node, ast.Call)
        is_a_variable = isinstance(node, ast.Name | ast.Attribute | ast.Subscript)
        if not (event.name in _SOUND_LIKE_A_WRITE and is_unused and is_a_variable):
            return
        is_at_the_top = site.outer[1] is site.source.tree
        is_shown = is_at_the_top and (not site.source.label or self.recorder.on_echo)
        is_a_trial = any(isinstance(outer, ast.Try) for outer in site.outer)
        is_needed = not isinstance(node, ast.Name) or site.later_reads(node.id)
        if (is_needed or isinstance(site.loop, ast.For)) and not (is_shown or is_a_trial):
            cause = say(
                "{method} gives a new tensor and leaves {name} as it was, and here the new "
                "one is thrown away. Assign it.",
                method=event.spelling,
                name=given.source,
            )
            self.report(site, cause)

    def _forgotten_by_the_loop(self, site: Site) -> None:
        name, loop = site.assigned_to, site.loop
        is_the_loops = isinstance(loop, ast.For) and has_name(loop.target, name)
        if is_the_loops and has_name(site.node, name) and not site.later_reads(name):
            cause = say(
                "This gives the name {name} a new tensor, which the next pass of the loop "
                "forgets. The tensor that the loop handed out is not changed.",
                name=name,
            )
            self.report(site, cause)


def _is_never_read(copy: Site, write: Site, name: str) -> bool:
    """Is `name` a variable that holds the copy, which no code reads after the write?"""
    source, scope = write.source, write.scope
    is_its_name = name.isidentifier() and copy.assigned_to == name
    is_in_sight = copy.function == write.function and (write.function or source.label)
    if not (is_its_name and is_in_sight) or write.later_reads(name):
        return False
    # To an inner function it is a global or an outer variable.
    inner = (n for n in names_in(scope) if n.id == name and source.scope(n) is not scope)
    return all(map(source.binding, inner))

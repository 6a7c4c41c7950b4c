"""A write that reaches another name, which the code goes on treating as a tensor of its own.

Writing through a view is what views are for. So the sign is not the sharing, but what follows it.
"""

from __future__ import annotations

import ast
import math
from typing import Any

from tensorlab.inspection.advice import origins
from tensorlab.inspection.advice.findings import Note, SilentRule, notes_at
from tensorlab.inspection.code.source import Site, Source, called_name, has_name, names_in
from tensorlab.inspection.memory.libraries import Footprint, footprint, is_tensor
from tensorlab.inspection.memory.numbers import numbers
from tensorlab.inspection.memory.search import tensors_in
from tensorlab.inspection.memory.sharing import relation_between
from tensorlab.inspection.memory.weak_table import WeakTable
from tensorlab.inspection.observing.events import Event, Operand
from tensorlab.language import phrase, say

_ONLY_LOOK = (
    "print",
    "tolist",
    "data_ptr",
    "stride",
    "show",
    "relation",
    "equal",
    "array_equal",
    "shares_memory",
    "len",
    "size",
    "item",
    "untyped_storage",
    "storage_offset",
    "is_contiguous",
)


class SharedWrite(SilentRule):
    kind = "shared write"

    def start(self) -> None:
        self._swapped: dict[ast.AST, Any] = {}  # the part that a statement has just written
        self._saved = WeakTable()  # a tensor of each state_dict(), and the writes before it
        self._logged: dict[Site, int] = {}  # a checksum of what each `append` was last given

    def before(self, event: Event) -> None:
        if event.name == "append" and isinstance(event.owner, list):
            self._one_tensor_many_times(event)
        elif _needs_two_values(event) and len(event.operands) == 2:
            self._met_with_itself(event, *event.operands)
        elif event.name == "load_state_dict" and isinstance(event.args[0], dict):
            self._restored_from_itself(event)
        if (target := event.target) and event.name != "setattr" and not _is_trained(target):
            self._swap(event)
            self._expanded(event, target)
            self._other_names(event, target)

    def after(self, event: Event) -> None:
        if event.name == "state_dict" and isinstance(event.result, dict):
            for tensor in list(filter(is_tensor, event.result.values()))[:1]:
                self._saved.set(tensor, (event.site, _checksum(tensor)))

    def _last_write(self, place: Footprint) -> list[Note]:
        sites = self.recorder.writes_to(place.buffer)
        return notes_at(say("It is written to in place here."), *sites[:1])

    def _one_tensor_many_times(self, event: Event) -> None:
        if not event.operands:
            return
        new, log = event.operands[0], event.owner
        place = footprint(new.value)
        is_again = bool(log) and is_tensor(log[-1]) and footprint(log[-1]) == place
        if log and not is_again:
            return
        checksum = _checksum(new.value)
        if is_again and self._logged.get(event.site, checksum) != checksum:
            cause = say(
                "append does not copy, so the list holds the memory of {name} again and again, "
                "and every entry has the newest values. Append a copy.",
                name=new.source,
            )
            self.report(event.site, cause, *self._last_write(place))
        self._logged[event.site] = checksum

    def _met_with_itself(self, event: Event, one: Operand, other: Operand) -> None:
        """`new - old`, where `old = new` was meant to keep the values from before a write."""
        place = footprint(one.value)
        if one.source == other.source or place != footprint(other.value):
            return
        bound = filter(None, (event.site.binding(o.node) for o in (one, other)))
        bindings, written = sorted(bound, key=lambda site: -site.line), self._last_write(place)
        if not (written and bindings and _comes_between(written[0].site, bindings[-1], event)):
            return
        cause = say(
            "{one} and {other} are the same memory, so the write changed both, and here the "
            "tensor meets itself. To keep the old values, make a copy.",
            one=one.source,
            other=other.source,
        )
        first, *others = _aliases(*bindings)
        self.report(event.site, cause, first, *written, *others)

    def _restored_from_itself(self, event: Event) -> None:
        for tensor in filter(is_tensor, event.args[0].values()):
            site, checksum = self._saved.get(tensor) or (None, None)
            is_own = site and any(_overlap(footprint(tensor), p) for p in event.owner.parameters())
            if site and is_own and checksum != _checksum(tensor):
                cause = say(
                    "state_dict() holds the model's own tensors, and no copies, so later training "
                    "has changed it. Keep a copy.deepcopy of it."
                )
                used = Note(event.site, say("It is used here."))
                self.report(site, cause, used, noticed_at=event.site)

    def _expanded(self, event: Event, target: Operand) -> None:
        """One row of an expanded tensor is all of its rows."""
        part = event.selection
        if part and part.numel and footprint(target.value).is_expanded() and not part.is_expanded():
            cause = say(
                "{name} is expanded, so several of its elements share each slot, and this write "
                "changes them all. Make it with repeat, or copy it.",
                name=target.source,
            )
            self.report(event.site, cause, origins.of_shape(target))

    def _swap(self, event: Event) -> None:
        """In `x[0], x[1] = x[1], x[0]` the right side is two views, and no copy."""
        if event.name != "setitem" or not isinstance(both := event.site.parent, ast.Tuple):
            return
        if event.site.node is both.elts[0]:
            self._swapped[both] = event.selection
        elif (first := self._swapped.pop(both, None)) and _overlap(first, event.args[2]):
            cause = say(
                "The right side of this swap is made of views, so the first write has already "
                "changed what the second one reads. Copy them first."
            )
            self.report(event.site, cause)

    def _other_names(self, event: Event, target: Operand) -> None:
        site, frames, name = event.site, list(event.frames()), _variable(target.node)
        if not frames or name is None:
            return
        variables, alias = frames[0].f_locals, _aliases(site.binding(name))
        if target.node is not name:
            if _holds_twice(variables.get(name.id), target.value):
                cause = say(
                    "{name} holds one tensor several times, so this write changes all of those "
                    "entries.",
                    name=name.id,
                )
                self.report(site, cause, *alias)
            return
        uses = list(filter(_is_used, site.later_reads(name.id)))
        is_a_chain = site.assigned_to and not site.function  # `b = a.sub_(1)` says so
        if not uses or is_a_chain:
            return
        written, numel = event.selection or footprint(target.value), math.prod(target.shape)
        for other, tensor in variables.items() if any(u.line > site.line for u in uses) else ():
            if other == name.id or not _overlap(written, tensor):
                continue
            reads = [r for r in site.later_reads(other) if _is_used(r) and r.line > site.line]
            is_a_window = footprint(tensor).numel > numel and site.loop
            if reads and not is_a_window and _is_made_from(site.source, name, other):
                cause = say(
                    "This write to {name} also changes {other}, which shares its memory and is "
                    "used again afterwards. Write to a copy, or make a new tensor.",
                    name=name.id,
                    other=other,
                )
                aliases = alias + _aliases(site.binding(reads[0].node))
                aliases.sort(key=lambda note: -note.site.line)
                used = Note(reads[0], say("{name} is used here.", name=other))
                self.report(site, cause, *aliases[:1], used)
                return
        is_returned = any(isinstance(use.statement, ast.Return) for use in uses)
        is_in_place = site.function.endswith("_") and not site.function.endswith("__")
        if is_returned and not is_in_place:
            self._outer_names(event, name.id, written, alias)

    def _outer_names(self, event: Event, name: str, written: Footprint, notes: list[Note]) -> None:
        """A function that returns a result is taken to leave its arguments as they were."""
        frames, held = list(event.frames()), []
        if event.site.function.endswith("__getitem__"):
            if not _settles(event, name):
                held = tensors_in([("self", frames[0].f_locals.get("self"))], inside_objects=True)
        elif (call := event.caller()) and not isinstance(call.parent, ast.Expr):
            assigned = {n.id for n in names_in(call.statement) if isinstance(n.ctx, ast.Store)}
            given = sorted({n.id for n in names_in(call.node)} - assigned)
            held = [(n, frames[1].f_locals.get(n)) for n in given if call.later_reads(n)]
            notes = [*notes, Note(call, say("It is called from here."))]
        if others := [other for other, tensor in held if _overlap(written, tensor)]:
            cause = say(
                "This write to {name} also changes {other}, outside this function, which is used "
                "again afterwards. Write to a copy, or make a new tensor.",
                name=name,
                other=others[0],
            )
            self.report(event.site, cause, *notes)


def _overlap(place: Footprint, thing: object) -> bool:
    return is_tensor(thing) and relation_between(place, footprint(thing)) == "overlapping"


def _comes_between(write: Site, binding: Site, event: Event) -> bool:
    """Did the write come after both names were given, and not in some earlier life?"""
    is_elsewhere = write.scope is not event.site.scope
    return binding.line <= write.line <= event.site.line or (is_elsewhere and event.name != "add")


def _needs_two_values(event: Event) -> bool:
    """People test two names for equality to see them share, but a weight to see it learn."""
    if event.name in ("equal", "eq", "ne"):
        is_expected = isinstance(event.site.parent, ast.Assert)  # as of tied weights
        return any(map(_is_trained, event.operands)) and not is_expected
    return event.name in ("sub", "allclose", "add", "mse_loss")


def _settles(event: Event, name: str) -> bool:
    """Done again in the next epoch, `x[x == 255] = 0` or a clamp changes nothing more."""
    is_own_mask = has_name(getattr(event.site.node, "slice", ast.Slice()), name)
    return is_own_mask or event.name in ("clamp", "clip", "nan_to_num")


def _aliases(*bindings: Site | None) -> list[Note]:
    text = phrase("{name} is given no memory of its own here.")
    return [Note(site, say(text, name=ast.unparse(site.node))) for site in bindings if site]


def _is_trained(target: Operand) -> bool:
    """An update of a parameter is meant to reach every name that it has."""
    return target.is_parameter or target.source.endswith((".grad", ".data"))


def _variable(node: ast.AST | None) -> ast.Name | None:
    while isinstance(node, ast.Subscript):
        node = node.value
    return node if isinstance(node, ast.Name) else None


def _is_used(read: Site) -> bool:
    """Is its value computed with or handed on, and not merely looked at or written to again?"""
    outer = [n for n in read.outer if not isinstance(n, ast.keyword)]
    if any(isinstance(n, ast.Compare) and isinstance(n.ops[0], ast.Is | ast.IsNot) for n in outer):
        return False
    while isinstance(outer[0], ast.Subscript) and isinstance(outer[0].ctx, ast.Load):
        del outer[0]
    match outer[0]:
        case ast.AugAssign(target) if target in read.source.around(read.node):
            return False
        case ast.Subscript() | ast.Expr() | ast.FormattedValue():
            return False
        case ast.Tuple() if isinstance(outer[1], ast.Expr):
            return False
        case ast.Attribute(attr=name):
            return not (name in (*_ONLY_LOOK, "shape", "dtype", "base") or name.endswith("_"))
    return called_name(outer[0]) not in _ONLY_LOOK


def _is_made_from(source: Source, name: ast.Name, other: str) -> bool:
    """Was one of the two names defined by way of the other?"""
    earlier = [n for n in source.mentions(other, name) if n.lineno <= name.lineno]
    theirs = [n for n in earlier if isinstance(n.ctx, ast.Store)]
    given = [found[0] for n in theirs[-1:] if (found := source.assigned(n))]
    behind = {part for node in [name, *given] for part in source.ingredients(node)} - {name}
    return any(isinstance(part, ast.Name) and part.id in (name.id, other) for part in behind)


def _holds_twice(holder: object, tensor: object) -> bool:
    items = list(holder.values()) if isinstance(holder, dict) else holder
    return isinstance(items, list) and sum(item is tensor for item in items) > 1


def _checksum(tensor: Any) -> int:
    return hash(numbers(tensor).tobytes())

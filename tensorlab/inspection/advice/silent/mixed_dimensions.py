"""A reshape where a permute was meant: the sizes say that a dimension has moved, and none has."""

from __future__ import annotations

import ast
import math

from tensorlab.core.geometry import Shape
from tensorlab.inspection.advice import origins
from tensorlab.inspection.advice.findings import Exhibit, Finding, SilentRule, exhibit
from tensorlab.inspection.advice.remedies import applied, permutation
from tensorlab.inspection.advice.reordering import is_recut, moves
from tensorlab.inspection.dimensions.families import Family
from tensorlab.inspection.dimensions.identity import Dim, Role, named
from tensorlab.inspection.dimensions.reshaping import Span, spans, spread_out
from tensorlab.inspection.dimensions.sizes import Meaning
from tensorlab.inspection.observing.events import Event, Operand
from tensorlab.language import say

_LARGEST_TOY = 64  # elements; a smaller tensor is often reshaped only to see what happens
_RELY_ON_MEANING = (Family.PRODUCT, Family.LAYER, Family.LOSS)


class MixedDimensions(SilentRule):
    kind = "mixed dimensions"

    def after(self, event: Event) -> None:
        if event.family in _RELY_ON_MEANING or event.layer is not None:
            self.confirm(event, lambda trail: trail.keeps_shape)
        if not (event.name.startswith(("view", "reshape")) and event.family is Family.RESHAPE):
            return
        given, result = event.operands[0], event.trails[0]
        is_as_many = math.prod(given.shape) == math.prod(result.shape)
        if event.kwargs.get("order", "C") != "C" or not is_as_many:
            return
        if found := misplaced(event, result.shape):
            finding = self._finding(event, *found)
        elif found := _traded(event, given, result.shape):
            finding = self.doubts[result] = self._finding(event, *found)
            is_a_table = len(given.shape) == 2 == len(result.shape)
            finding.is_a_question = is_a_table or math.prod(result.shape) <= _LARGEST_TOY
        else:
            return
        self.recorder.report(finding)

    def _finding(self, event: Event, cause: str, remedies: list[str]) -> Finding:
        given = event.operands[0]
        is_rearranged = given.trail.shaped.family in (Family.PERMUTE, Family.RESHAPE)
        notes = [origins.of_shape(given)] if is_rearranged else []
        exhibits = [exhibit(given), Exhibit(say("result"), event.trails[0])]
        return self.finding(event.site, cause, *notes, exhibits=exhibits, remedies=remedies)


def misplaced(event: Event, shape: Shape) -> tuple[str, list[str]] | None:
    """A dimension is asked for by its own size, at a place where its elements are not."""
    given = event.operands[0]
    old = [dim for axis in given.axes for dim in axis if dim.size > 1]
    meanings = event.recorder.sizes.given_to(event, len(shape))
    claims = [_claimed(meaning, size, old) for meaning, size in zip(meanings, shape, strict=True)]
    if event.name.endswith("_as") and len(event.operands) > 1:
        claims = [[dim for dim in axis if dim in old] for axis in event.operands[1].axes]
    elif is_recut(given.shape, shape):  # a layer's dimensions are known by their size alone
        known = [d for d in old if d.role in (Role.BATCH, Role.FEATURES) and not d.is_guessed]
        for at, size in enumerate(shape):
            if not claims[at] and shape.count(size) == 1 and _is_plain(meanings[at]):
                claims[at] = [dim for dim in known if dim.size == size][:1]
    asked = list(zip(claims, spans(shape), strict=True))
    for dim in (dim for claim in claims for dim in claim):
        wanted = [span for claim, span in asked if dim in claim]
        alike = [span for other, span in spread_out(given.axes) if other.size == dim.size]
        if not any(_holds(outer, inner) for outer in wanted for inner in alike):
            cause = say(
                "This reshape asks for {dim} at dimension {at}, but a reshape moves nothing: it "
                "keeps the reading order of {shape}, and only cuts it in new places. The result "
                "has the right sizes, and mixed-up elements.",
                dim=named((dim,)),
                shape=given.trail,
                at=next(at for at, claim in enumerate(claims) if dim in claim),
            )
            return cause, _moved(event, given, claims, shape)
    return None


def _is_plain(meaning: Meaning) -> bool:
    """A number or a name. Arithmetic, or another dimension, has the same size only by chance."""
    return len(meaning) < 2 and all(isinstance(f, str) and "/" not in f for f in meaning)


def _holds(outer: Span, inner: Span) -> bool:
    return inner[0] % outer[0] == 0 and outer[1] % inner[1] == 0


def _claimed(meaning: Meaning, size: int, old: list[Dim]) -> list[Dim]:
    """The dimensions of the input that one size names."""
    fitting = [d for d in old if d.size == size or (len(meaning) > 1 and size % d.size == 0)]
    found: list[Dim] = []
    for factor in meaning:
        namesakes = (dim for dim in fitting if dim is factor or (factor and dim.name == factor))
        found += [dim for dim in namesakes if dim not in found][:1]
    return found


def _moved(event: Event, given: Operand, claims: list[list[Dim]], shape: Shape) -> list[str]:
    """Permute so that each dimension asked for comes where it was asked for, and then reshape."""
    if any(len(axis) > 1 for axis in given.axes):
        return _by_sizes(given, shape)
    dims = [axis[0] for axis in given.axes]
    unasked = [dim for dim in dims if all(dim not in claim for claim in claims)]
    order: list[int] = []
    for claim, size in zip(claims, shape, strict=True):
        group = list(claim)
        while unasked and math.prod(dim.size for dim in group) < size:
            group.append(unasked.pop(0))
        if math.prod(dim.size for dim in group) != size:
            break
        order += [dims.index(dim) for dim in group]
    order += [dims.index(dim) for dim in unasked if dim.size == 1]
    if sorted(order) != list(range(len(dims))):
        return _by_sizes(given, shape)
    suffix = permutation(given, tuple(order))
    if not applied(given, f"{suffix}.reshape({shape})", shape):
        return []
    sizes = ", ".join(map(ast.unparse, event.size_nodes())) or str(shape)
    permuted = tuple(given.shape[at] for at in order)
    moved = applied(given, suffix, permuted)
    return moved if permuted == shape else [f"{moved[0]}.reshape({sizes})"]


def _by_sizes(given: Operand, shape: Shape) -> list[str]:
    suffix = moves(given.shape, shape, "transpose" if given.trail.library == "numpy" else "permute")
    return applied(given, suffix, shape) if suffix else []


def _traded(event: Event, given: Operand, shape: Shape) -> tuple[str, list[str]] | None:
    """With no names to go by, sizes that trade places. `c // groups` does so only by chance."""
    parts = (part for node in event.size_nodes() for part in ast.walk(node))
    if sorted(given.shape) == sorted(shape) and any(isinstance(p, ast.FloorDiv) for p in parts):
        return None
    if not (is_recut(given.shape, shape) and moves(given.shape, shape, "")):
        return None
    cause = say(
        "The sizes of {before} trade places in {after}, but a reshape moves nothing: it keeps the "
        "reading order, and only cuts it in new places. To take the elements along, permute.",
        before=given.trail,
        after=shape,
    )
    return cause, _by_sizes(given, shape)

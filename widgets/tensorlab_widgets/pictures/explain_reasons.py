"""Why a step failed, as a picture: uneven hops, or shapes set against each other."""

from collections.abc import Sequence
from itertools import zip_longest

from tensorlab.inspection import reasons
from tensorlab.inspection.reasons import Reason
from tensorlab_widgets.scene.layout import Scene, column, pad, row
from tensorlab_widgets.scene.marks import Arc, Box, Cell
from tensorlab_widgets.scene.shown import ShownTensor
from tensorlab_widgets.scene.strip import Hop, strip
from tensorlab_widgets.scene.words import Tone, code, label, shorten, signed, table

SIZE_WIDTH = 72
LONGEST_NAME = 32  # characters
LONGEST_UNFOLDED_STRIP = 24  # slots
SLOTS_WHEN_FOLDED = 8

Verdict = tuple[str, Tone]


def evidence(reason: Reason, inputs: list[ShownTensor]) -> Scene:
    """The part of a failure's picture that goes under its tensors."""
    match reason:
        case reasons.UnevenHops():
            return _hops(reason, inputs[0])
        case reasons.InnerSizes():
            return _inner_sizes(reason)
        case reasons.BroadcastClash():
            return _lined_up(reason.names, reason.shapes, _broadcast_verdicts(reason))
        case reasons.OddDimension():
            return _lined_up(reason.names, reason.shapes, _join_verdicts(reason))
        case reasons.CannotGrow():
            shapes = reason.shape, reason.needed
            return _lined_up(("written to", "result"), shapes, _growth_verdicts(*shapes))
    return Scene()


def marked(grid: Scene, tensor: ShownTensor, reason: Reason | None) -> Scene:
    """A tensor's grid, with the elements that are at fault ringed."""
    if isinstance(reason, reasons.UnevenHops):
        return grid.with_cells(lambda cell: _on_route(cell, reason))
    if not isinstance(reason, reasons.ShapeClash):
        return grid
    sides = zip(reason.names, reason.shapes, reason.dims, strict=True)
    dims = [dim for name, shape, dim in sides if (name, shape) == (tensor.name, tensor.shape)]
    partnered = min(reason.sizes)

    def ring(cell: Cell) -> Cell:
        is_left_over = any(cell.at[dim] >= partnered for dim in dims)
        return cell._replace(ring="error", fill="error-tint") if is_left_over else cell

    return grid.with_cells(ring)


def _on_route(cell: Cell, reason: reasons.UnevenHops) -> Cell:
    return cell._replace(ring="ink") if cell.slot in reason.witness.slots else cell


def _hops(reason: reasons.UnevenHops, tensor: ShownTensor) -> Scene:
    *even, odd = reason.witness.steps
    hops = [Hop(start, end, "ink", signed(end - start)) for start, end in even]
    hops.append(Hop(*odd, "error", f"{signed(odd[1] - odd[0])} (uneven)"))

    is_short = tensor.storage.size <= LONGEST_UNFOLDED_STRIP
    budget = LONGEST_UNFOLDED_STRIP if is_short else SLOTS_WHEN_FOLDED
    slots = strip(tensor.storage, hops=hops, budget=budget)
    return slots.with_cells(lambda c: c if c.slot in reason.witness.slots else c.faded())


def _inner_sizes(reason: reasons.InnerSizes) -> Scene:
    """The two shapes on one line, with an arc between the sizes that had to be equal."""
    sides = [
        row(*(_size(n, "error" if d == dim else "plain") for d, n in enumerate(shape)), gap=4)
        for shape, dim in zip(reason.shapes, reason.dims, strict=True)
    ]
    between = 44
    lefts = [0, sides[0].width + between]
    start, end = (
        left + (dim + 0.5) * (side.width + 4) / len(shape) - 2
        for left, side, shape, dim in zip(lefts, sides, reason.shapes, reason.dims, strict=True)
    )
    verdict = label("inner sizes differ", colour="error", size=12)
    scene = Scene().place(verdict, max((start + end - verdict.width) / 2, 0), 0)
    scene.add(Arc(start, 38, (end - start, 0), ((end - start) / 2, -36), "error", arrow=False))
    scene.place(code("@", size=15), lefts[1] - between / 2 - 4, 43)
    for left, side, name in zip(lefts, sides, reason.names, strict=True):
        caption = code(shorten(name, int(side.width // 8)), colour="muted")
        scene.place(column(side, caption, gap=2, align="centre"), left, 40)
    return scene


def _lined_up(
    names: Sequence[str], shapes: Sequence[Sequence[int]], verdicts: list[Verdict]
) -> Scene:
    """Shapes one above the other, aligned from the right, with a word under each dimension."""
    rows, assumed = [], _centred(label("(as if 1)", colour="muted", size=12))
    for name, shape in zip(names, shapes, strict=True):
        missing = len(verdicts) - len(shape)
        sizes = [_size(n, tone) for n, (_, tone) in zip(shape, verdicts[missing:], strict=True)]
        rows.append([code(shorten(name, LONGEST_NAME)), *[assumed] * missing, *sizes])
    words = [_centred(label(word, colour=tone, size=12)) for word, tone in verdicts]
    return table([*rows, [Scene(), *words]], gap=6, leading=4)


def _broadcast_verdicts(reason: reasons.BroadcastClash) -> list[Verdict]:
    verdicts: list[Verdict] = []
    for position, (upper, lower) in enumerate(_padded_pairs(*reason.shapes)):
        if position >= max(map(len, reason.shapes)) - reason.matrix_dims:
            verdicts.append(("matrix", "plain"))
        elif upper == lower:
            verdicts.append(("equal", "plain"))
        else:
            verdicts.append(("stretches", "plain") if 1 in (upper, lower) else ("clash", "error"))
    return verdicts


def _join_verdicts(reason: reasons.OddDimension) -> list[Verdict]:
    verdicts: list[Verdict] = [
        ("equal", "plain") if upper == lower else ("must match", "error")
        for upper, lower in _padded_pairs(*reason.shapes)
    ]
    if reason.along is not None:
        verdicts[reason.along] = ("joined", "view")
    return verdicts


def _growth_verdicts(shape: Sequence[int], needed: Sequence[int]) -> list[Verdict]:
    kept = [None] * (len(needed) - len(shape)) + list(shape)
    return [
        ("equal", "plain") if have == need else ("no room", "error")
        for have, need in zip(kept, needed, strict=True)
    ]


def _padded_pairs(upper: Sequence[int], lower: Sequence[int]) -> list[tuple[int, int]]:
    return list(zip_longest(reversed(upper), reversed(lower), fillvalue=1))[::-1]


def _size(size: int, tone: Tone) -> Scene:
    number = pad(_centred(code(shorten(str(size), 8), colour=tone, size=14)), 0, 4)
    ring = "error" if tone == "error" else None
    backing = Box(0, 0, number.width, number.height, f"{tone}-tint", ring)
    return Scene().add(backing).place(number, 0, 0)


def _centred(scene: Scene) -> Scene:
    return Scene(SIZE_WIDTH).place(scene, max(SIZE_WIDTH - scene.width, 0) / 2, 0)

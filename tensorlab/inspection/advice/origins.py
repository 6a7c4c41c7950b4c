"""Say where a size, a shape, a dtype or a device came from."""

from __future__ import annotations

from tensorlab.inspection.advice.findings import Note, notes_at
from tensorlab.inspection.code.source import Site
from tensorlab.inspection.dimensions.identity import Axis, Birth, Dim, factors, named, size_of
from tensorlab.inspection.observing.events import Operand
from tensorlab.language import phrase, say

_BIRTHS = {
    Birth.FOUND: phrase("The {size} is first seen here."),
    Birth.MADE: phrase("The {size} is made here."),
    Birth.LAYER: phrase("The {size} comes out of this layer."),
    Birth.SPLIT: phrase("The {size} is cut out by this reshape."),
    Birth.RESIZED: phrase("The size becomes {size} here."),
    Birth.ADDED: phrase("The {size} is added here."),
    Birth.KEPT: phrase("The {size} is left by this reduction."),
}


def of_dim(dim: Dim) -> Note:
    if dim.birth is Birth.RESIZED and dim.parent:
        old = named((dim.parent,))
        return Note(dim.site, say("{old} becomes {new} here.", old=old, new=dim.size))
    return Note(dim.site, say(_BIRTHS[dim.birth], size=named((dim,))))


def of_layer(axis: Axis) -> list[Note]:
    """The layer whose settings changed a size."""
    text = say("The layer that makes it {size} is built here.", size=size_of(axis))
    return notes_at(text, axis[0].built if len(axis) == 1 else None)


def of_size(operand: Operand, at: int) -> Note:
    """The latest change to one size."""
    axis = operand.axes[at]
    if len(axis) == 1:
        return of_dim(axis[0])
    merged = operand.trail.since(lambda earlier: axis in earlier.axes)
    text = say("{sizes} are merged into {size} here.", sizes=factors(axis), size=size_of(axis))
    return Note(merged.site, text)


def of_values(operand: Operand, site: Site | None = None) -> Note:
    """`site` is for a step other than the latest, such as the one that made its storage."""
    return Note(site or operand.trail.site, say("{name} is made here.", name=operand.source))


def of_shape(operand: Operand) -> Note:
    text = say("{name} gets its shape {shape} here.", name=operand.source, shape=operand.trail)
    return Note(operand.trail.shaped.site, text)


def of_shapes(*operands: Operand) -> list[Note]:
    """Where each got its shape, and then where each got its number of dimensions."""
    notes = list(map(of_shape, operands))
    for operand in operands:
        ranked = operand.trail.since(lambda earlier: len(earlier.shape))
        facts = {"name": operand.source, "shape": ranked}
        text = say("{name} gets its number of dimensions here, as {shape}.", **facts)
        notes.append(Note(ranked.site, text))
    return notes


def of_dtype(operand: Operand) -> list[Note]:
    """Where the dtype was set, and where it crossed from numpy, if it did."""
    trail, notes = operand.trail, []
    first = trail.since(lambda earlier: earlier.dtype)
    crossed = trail.since(lambda earlier: (earlier.dtype, earlier.library))
    facts = {"name": operand.source, "dtype": trail.dtype}
    if first.library != crossed.library:
        notes.append(Note(crossed.site, say("{name} keeps numpy's {dtype} here.", **facts)))
    if (like := trail.stored).name.endswith("_like"):
        notes.append(Note(like.site, say("{name} takes over the dtype {dtype} here.", **facts)))
    return [*notes, Note(first.site, say("The {dtype} of {name} starts here.", **facts))]


def of_device(operand: Operand) -> Note:
    placed = operand.trail.since(lambda earlier: earlier.device)
    text = say("{name} is on {device} from here on.", name=operand.source, device=placed.device)
    return Note(placed.site, text)

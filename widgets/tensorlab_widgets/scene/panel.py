"""One tensor with its title and its geometry: the unit that pictures put side by side."""

from collections.abc import Sequence

from tensorlab_widgets.scene.grid import grid
from tensorlab_widgets.scene.layout import PAGE_WIDTH, Scene, column, pad
from tensorlab_widgets.scene.marks import Cell, Span
from tensorlab_widgets.scene.shown import ShownTensor
from tensorlab_widgets.scene.words import arrow, badge, code, label, title


def panel(
    tensor: ShownTensor, *badges: Scene, hidden: bool = False, width: float = PAGE_WIDTH
) -> Scene:
    """Title, grid and geometry. `hidden` keeps back all but the values and the shape."""
    heading, cells = title(tensor.name, *badges), grid(tensor, width=width)
    if hidden:
        heading, cells = title(tensor.name), cells.with_cells(_unplaced)
    return column(heading, cells, geometry(tensor, hidden=hidden))


def geometry(tensor: ShownTensor, *, hidden: bool = False) -> Scene:
    """Shape, stride and offset, a line each, every number in its dimension's colour."""
    shape, strides, offset = geometry_values(tensor)
    return column(
        code("shape  ", *shape, colour="muted"),
        code("stride ", *(["?"] if hidden else strides), colour="muted"),
        code("offset ", *(["?"] if hidden else offset), colour="muted"),
        gap=1,
    )


def geometry_values(tensor: ShownTensor) -> tuple[list[Span], list[Span], list[Span]]:
    """Shape, strides and offset, as coloured text."""
    offset = [Span(str(tensor.offset + tensor.storage.first_index), "ink")]
    return coloured(tensor.shape, tensor.colours), coloured(tensor.strides, tensor.colours), offset


def after_arrow(scene: Scene) -> Scene:
    """A panel that follows from the one before it. The arrow goes with it if the row wraps."""
    return Scene().place(arrow(), 0, 52).place(scene, 30, 0)


def question(name: str, asked: str) -> Scene:
    """What stands in for a result while the room guesses."""
    mark = pad(label("?", colour="muted", size=40), 24, 2)
    return after_arrow(column(title(name, badge(asked)), mark))


def shape_and_dtype(tensor: ShownTensor) -> Scene:
    """What can be said of a tensor without a word about its storage."""
    shape = code("shape  ", *coloured(tensor.shape, tensor.colours), colour="muted")
    return column(shape, code(f"dtype  {tensor.dtype}", colour="muted"), gap=1)


def counting_note(*tensors: ShownTensor) -> Scene:
    """A warning for a picture that takes typed text, if its labels count from 1."""
    if not any(tensor.first_index for tensor in tensors):
        return Scene()
    return label("The labels count from 1, but what you type is PyTorch's spelling, from 0.")


def coloured(numbers: Sequence[object], colours: Sequence[str]) -> list[Span]:
    """A tuple as Python prints it, with a colour for each entry.

    >>> "".join(span.text for span in coloured([3], ["dim0"]))
    '(3,)'
    """
    spans = [Span("(", "muted")]
    for place, (number, colour) in enumerate(zip(numbers, colours, strict=True)):
        if place:
            spans.append(Span(", ", "muted"))
        spans.append(Span(str(number), colour))
    return [*spans, Span(",)" if len(numbers) == 1 else ")", "muted")]


def _unplaced(cell: Cell) -> Cell:
    """A value with no colour and no slot to say where it lives."""
    return cell._replace(fill="#e5e7eb", storage="", slot=0)

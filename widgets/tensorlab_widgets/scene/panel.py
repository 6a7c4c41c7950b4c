"""One tensor with its title and its geometry: the unit that pictures put side by side."""

import re
from collections.abc import Sequence
from contextlib import AbstractContextManager

from tensorlab.language import phrase, say
from tensorlab_widgets.scene.fonts import text_width
from tensorlab_widgets.scene.grid import HEADER_HEIGHT
from tensorlab_widgets.scene.layout import Scene, column, flow, pad, room, row, within
from tensorlab_widgets.scene.marks import Span
from tensorlab_widgets.scene.shown import ShownTensor
from tensorlab_widgets.scene.words import arrow, badge, code, label, sentence, shorten, title

ARROW_WIDTH = 30
ATTRIBUTES = {
    "shape": phrase("shape"),
    "stride": phrase("stride"),
    "offset": phrase("offset"),
    "dtype": phrase("dtype"),
    "device": phrase("device"),
}


def titled(heading: Scene, cells: Scene, lines: Scene, *, low: bool = False) -> Scene:
    """`lines` go under the cells, but in a `low` room beside them, if that is worth its width."""
    beside = row(cells, column(Scene(height=HEADER_HEIGHT), lines, gap=0), gap=12)
    if low and beside.height <= cells.height and beside.width <= room().width:
        return column(heading, beside, gap=2)
    return column(heading, cells, lines, gap=4 if low else 8)


def call_title(call: str, *badges: Scene) -> Scene:
    """A whole call. If the room is too narrow for it, it wraps after commas."""
    whole = title(call, *badges, longest=90)
    if whole.width <= room().width:
        return whole
    return flow(*map(title, re.split("(?<=,) ", shorten(call, 90))), *badges, gap=8)


def geometry(tensor: ShownTensor, *, hidden: bool = False) -> Scene:
    """Shape, stride and offset. A quiz keeps the last two `hidden`."""
    if hidden:
        return column(facts(tensor, "shape"), fact("stride", "?"), fact("offset", "?"), gap=1)
    return facts(tensor, "shape", "stride", "offset")


def shape_and_dtype(tensor: ShownTensor) -> Scene:
    """What can be said of a tensor without a word about its storage."""
    return facts(tensor, "shape", "dtype", "device")


def facts(tensor: ShownTensor, *attributes: str) -> Scene:
    """A line for each attribute. The CPU, as a device, goes without saying."""
    values = attribute_values(tensor)
    return column(*(fact(name, *values[name]) for name in attributes if values[name]), gap=1)


def fact(attribute: str, *value: str | Span) -> Scene:
    """One line under a grid. Its word is padded with spaces, so that the values line up."""
    word = say(ATTRIBUTES[attribute])
    spaces = round(7 - text_width(word, 13, mono=True) / text_width(" ", 13, mono=True))
    return code(word + " " * max(spaces, 1), *value, colour="muted")


def attribute_values(tensor: ShownTensor) -> dict[str, list[Span]]:
    """Each attribute as text, with every size and stride in its dimension's colour."""
    return {
        "shape": coloured(tensor.shape, tensor.colours),
        "stride": coloured(tensor.strides, tensor.colours),
        "offset": [Span(str(tensor.offset + tensor.storage.first_index), "ink")],
        "dtype": [Span(tensor.dtype, "muted")],
        "device": [Span(tensor.storage.place, "muted")] if tensor.storage.place else [],
    }


def after_arrow(scene: Scene) -> Scene:
    """A panel that follows from the one before it. The arrow goes with it if the row wraps."""
    return Scene().place(arrow(), 0, 52).place(scene, ARROW_WIDTH, 0)


def past_arrow() -> AbstractContextManager[None]:
    """Draw for the room that is left after an arrow."""
    return within(room().width - ARROW_WIDTH, room().height)


def question(name: str, asked: str) -> Scene:
    """What stands in for a result while the room guesses."""
    mark = pad(label("?", colour="muted", size=40), 24, 2)
    with past_arrow():
        return after_arrow(column(title(name, badge(asked)), mark))


def counting_note(*tensors: ShownTensor) -> Scene:
    """A warning for a picture that takes typed text, if its labels count from 1."""
    if not any(tensor.first_index for tensor in tensors):
        return Scene()
    note = say("The labels count from 1, but what you type is PyTorch's spelling, from 0.")
    return sentence(note, colour="ink")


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

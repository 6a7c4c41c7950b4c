"""`histogram`: how the values of a tensor are spread."""

from typing import Any

import numpy as np

from tensorlab.language import say, say_count
from tensorlab_widgets.naming import caller_names
from tensorlab_widgets.picture import Picture, take_options
from tensorlab_widgets.pictures.charts.shared import (
    Panel,
    Panels,
    as_numbers,
    by_name,
    heading,
    not_drawn,
    styles,
)
from tensorlab_widgets.scene.cells import value_text
from tensorlab_widgets.scene.layout import Scene, column, room
from tensorlab_widgets.scene.plot import Axis, Numbers, Paper, around, drawable
from tensorlab_widgets.scene.words import sentence

WIDTH, HEIGHT = 270, 150
MOST_BINS = 200


def histogram(*tensors: Any, bins: int = 25, **named: Any) -> Picture:
    """Count how many elements fall in each of `bins` equal ranges. Name tensors as in `show`.

    >>> histogram(dice=[1, 2, 2, 6])
    dice: 4 values, from 1. to 6.
    """
    if not (isinstance(bins, int) and 1 <= bins <= MOST_BINS):
        raise ValueError(say("bins is a whole number from 1 to {most}.", most=MOST_BINS))
    options = take_options(named)
    given = by_name(caller_names(tensors, named), tensors, named)
    panels = {
        name: _panel(name, as_numbers(tensor).ravel(), bins, colour)
        for (name, tensor), (colour, _) in zip(given.items(), styles(), strict=False)
    }
    return Panels(panels, gap=24, **options)


def _panel(name: str, values: Numbers, bins: int, colour: str) -> Panel:
    drawn = values[drawable(values)]
    axis, left_out = around(drawn, 0), values.size - drawn.size
    if axis.whole and axis.high - axis.low < bins:  # Each whole number has a bar.
        edges = np.arange(np.ceil(axis.low) - 0.5, axis.high + 1)
    else:
        edges = np.linspace(axis.low, axis.high, bins + 1)
    counts = np.histogram(drawn, edges)[0].astype(float)

    def draw() -> Scene:
        width = min(WIDTH, room().width)
        across = around(edges, 0.03)._replace(whole=axis.whole)
        paper = Paper(across, Axis(0, 1.05 * max(counts.max(), 1), whole=True), width, HEIGHT)
        paper.bars(edges, counts, colour)
        note = sentence(not_drawn(left_out), width, colour="error")
        return column(heading(name), paper.scene, note, gap=2)

    return Panel(f"{name}: {_spread(drawn)}", draw)


def _spread(values: Numbers) -> str:
    if not values.size:
        return say("no values")
    return say_count(
        "{count:,} value, from {low} to {high}",
        "{count:,} values, from {low} to {high}",
        values.size,
        low=value_text(values.min()),
        high=value_text(values.max()),
    )

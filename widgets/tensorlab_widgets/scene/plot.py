"""Curves on a pair of axes."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from tensorlab_widgets.scene.cells import centred
from tensorlab_widgets.scene.layout import Scene
from tensorlab_widgets.scene.marks import Arc, Box, Point

WIDTH, HEIGHT = 560, 260
LEFT, TOP = 72, 8  # room for the ticks' labels
JUMP = 6  # pixels. A step of this size that is also far steeper than its neighbours is a break.

Numbers = NDArray[np.float64]


class Curve(NamedTuple):
    xs: Numbers
    ys: Numbers
    dots: Sequence[Point]
    colour: str
    dashed: bool


class Axes(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    def place(self, x: float, y: float) -> Point:
        across = (x - self.left) / (self.right - self.left)
        down = (self.top - y) / (self.top - self.bottom)
        return LEFT + across * WIDTH, TOP + down * HEIGHT

    def shows(self, y: float) -> bool:
        return self.bottom <= y <= self.top


def plot(curves: Sequence[Curve]) -> Scene:
    """A curve is not drawn where it has no finite value, nor across a jump."""
    xs = curves[0].xs
    axes = Axes(xs[0], xs[-1], *_heights(np.concatenate([curve.ys for curve in curves])))
    scene = _paper(axes)
    for curve in curves:
        _trace(scene, axes, curve)
    for curve in curves:
        for x, y in (axes.place(*dot) for dot in curve.dots if axes.shows(dot[1])):
            size = 7 if curve.dashed else 11
            scene.add(Box(x - size / 2, y - size / 2, size, size, curve.colour, radius=size / 2))
    return scene


def _heights(ys: Numbers) -> tuple[float, float]:
    """The range to show. The few values near a pole would flatten all the others."""
    finite = ys[np.isfinite(ys)]
    if finite.size == 0:
        return -1, 1
    low, high = np.percentile(finite, [5, 95])
    reach = (high - low) or np.inf
    low, high = max(finite.min(), low - reach), min(finite.max(), high + reach)
    margin = 0.08 * (high - low) or max(abs(high), 1)
    return float(low - margin), float(high + margin)


def _paper(axes: Axes) -> Scene:
    scene = Scene(LEFT + WIDTH + 40).add(Box(LEFT, TOP, WIDTH, HEIGHT, None, "blank", radius=0))
    for x in _ticks(axes.left, axes.right):
        _line(scene, axes.place(x, axes.bottom), axes.place(x, axes.top), "blank" if x else "faded")
        scene.add(centred(f"{x:.4g}", axes.place(x, 0)[0], TOP + HEIGHT + 18, "muted", 12))
    for y in _ticks(axes.bottom, axes.top):
        _line(scene, axes.place(axes.left, y), axes.place(axes.right, y), "blank" if y else "faded")
        number = centred(f"{y:.3g}", 0, axes.place(0, y)[1], "muted", 12)
        scene.add(number._replace(x=max(LEFT - 8 - number.width, 0), y=max(number.y, 0)))
    return scene


def _ticks(low: float, high: float) -> list[float]:
    """Round numbers, with 0 last so that its line is on top."""
    ticks = MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(low, high)
    return sorted((float(tick) + 0 for tick in ticks if low <= tick <= high), key=abs, reverse=True)


def _trace(scene: Scene, axes: Axes, curve: Curve) -> None:
    points = [axes.place(x, y) for x, y in zip(curve.xs.tolist(), curve.ys.tolist(), strict=True)]
    rises = [0.0, *(abs(b[1] - a[1]) for a, b in itertools.pairwise(points)), 0.0]
    for place, (start, end) in enumerate(itertools.pairwise(points)):
        before, rise, after = rises[place : place + 3]
        is_jump = rise > JUMP and rise > 8 * max(before, after)
        is_inside = axes.shows(curve.ys[place]) and axes.shows(curve.ys[place + 1])
        if is_inside and not is_jump and not (curve.dashed and place % 6 > 3):
            _line(scene, start, end, curve.colour, weight=3)


def _line(scene: Scene, start: Point, end: Point, colour: str, weight: float = 1.2) -> None:
    x, y = end[0] - start[0], end[1] - start[1]
    scene.add(Arc(*start, (x, y), (x / 2, y / 2), colour, arrow=False, weight=weight))

"""`plot`: curves and points."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Unpack

import numpy as np

from tensorlab.language import say
from tensorlab_widgets.picture import Options, Picture
from tensorlab_widgets.pictures.charts.shared import as_numbers, limited, not_drawn, styles
from tensorlab_widgets.scene.cells import value_text
from tensorlab_widgets.scene.layout import Scene, column, flow, room
from tensorlab_widgets.scene.plot import Numbers, Paper, around, drawable
from tensorlab_widgets.scene.words import code, sentence, shorten

WIDTH, HEIGHT = 620, 240


class Series(NamedTuple):
    name: str
    xs: Numbers
    ys: Numbers
    joined: bool


def plot(
    x: Any = None,
    y: Any = None,
    *,
    points: Mapping[str, tuple[Any, Any]] | None = None,
    title: str = "",
    xlabel: str = "",
    ylabel: str = "",
    log: bool = False,
    **options: Unpack[Options],
) -> Picture:
    """Draw `y` against `x`, or one sequence against 0, 1, 2... A dict of them is several curves.

    `points` are not joined: each name has a pair, its xs and its ys. `log` is for the y axis.

    >>> plot([4.0, 2.0, 1.0], ylabel="loss", points={"best": (2, 1.0)})
    loss: 3 points, from (0., 4.) to (2., 1.)
    best: 1 point, (2., 1.)
    """
    x, y = (None, x) if y is None else (x, y)
    curves = y if isinstance(y, Mapping) else {} if y is None else {"": y}
    series = [_series(name, x, ys, joined=True) for name, ys in curves.items()]
    if not isinstance(points or {}, Mapping):
        raise TypeError(say('points is a dict, as in points={"name": (xs, ys)}'))
    series += [_series(name, xs, ys, joined=False) for name, (xs, ys) in (points or {}).items()]
    return Plot(limited(series), (title, xlabel, ylabel), log, **options)


class Plot(Picture):
    def __init__(
        self, series: list[Series], captions: Sequence[str], log: bool, **options: Unpack[Options]
    ) -> None:
        super().__init__({}, **options)
        self._series, self._log = series, log
        self._title, self._xlabel, self._ylabel = map(str, captions)
        self._xs = np.concatenate([each.xs for each in series])
        self._ys = np.concatenate([each.ys for each in series])
        self.live = False  # It has a copy of its numbers.
        self.redraw()

    def draw(self) -> Scene:
        xs, ys = self._xs, self._ys
        width = min(WIDTH, room().width)
        height = max(min(HEIGHT, room().height - 110), HEIGHT / 2)
        paper = Paper(around(xs, 0.03), around(ys, 0.06, log=self._log), width, height)
        legend = []
        for series, (colour, is_second) in zip(self._series, styles(), strict=False):
            if series.name:
                key = ("──", "- -")[is_second] if series.joined else "●■"[is_second]
                legend.append(code(f"{key} {shorten(series.name, 40)}", colour=colour))
            if self.hidden:
                continue
            if series.joined:
                paper.curve(series.xs, series.ys, colour, dashed=is_second)
            else:
                paper.dots(series.xs, series.ys, colour, 9 if xs.size < 100 else 6, is_second)
        return column(
            sentence(self._title, width, colour="ink", size=15),
            flow(*legend, gap=16, width=width),
            sentence(self._ylabel, width),
            column(paper.scene, sentence(self._xlabel, width), gap=0, align="centre"),
            sentence(self._left_out(), width, colour="error"),
            gap=4,
        )

    def describe(self) -> str:
        lines = [f"{s.name or self._ylabel or 'y'}: {self._course(s)}" for s in self._series]
        return "\n".join(filter(None, [self._title, *lines, self._left_out()]))

    def _course(self, series: Series) -> str:
        if self.hidden:
            return "?"
        if not series.xs.size:
            return say("no points")
        first, last = (f"({value_text(series.xs[i])}, {value_text(series.ys[i])})" for i in (0, -1))
        if series.xs.size == 1:
            return say("1 point, {point}", point=first)
        return say(
            "{count:,} points, from {first} to {last}", count=series.xs.size, first=first, last=last
        )

    def _left_out(self) -> str:
        drawn = drawable(self._xs) & drawable(self._ys, log=self._log)
        return "" if self.hidden else not_drawn(int((~drawn).sum()), log=self._log)


def _series(name: object, x: Any, y: Any, *, joined: bool) -> Series:
    ys = _line(y)
    xs = np.arange(float(ys.size)) if x is None else _line(x)
    if xs.size != ys.size:
        raise ValueError(
            say("Each x needs one y, but their lengths are {xs} and {ys}.", xs=xs.size, ys=ys.size)
        )
    return Series(str(name), xs, ys, joined)


def _line(given: Any) -> Numbers:
    numbers = as_numbers(given)
    if sum(size != 1 for size in numbers.shape) > 1:
        raise ValueError(
            say(
                "A curve is one row of numbers, not shape {shape}. For several, give a dict.",
                shape=numbers.shape,
            )
        )
    return numbers.ravel()

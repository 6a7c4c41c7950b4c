"""`plotter`: a pointwise function as a curve, and as a row of inputs above their outputs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

import tensorlab
from tensorlab.language import say, say_count
from tensorlab_widgets.controls import Choice, Control, InputError, TextBox
from tensorlab_widgets.picture import Options, Picture
from tensorlab_widgets.scene.cells import CELL_GAP, cell_width, slot_cell, value_text
from tensorlab_widgets.scene.layout import Scene, column, flow, room
from tensorlab_widgets.scene.marks import Cell, slot_key
from tensorlab_widgets.scene.plot import Axis, Numbers, Paper
from tensorlab_widgets.scene.shown import ShownTensor, shown
from tensorlab_widgets.scene.words import code, label, sentence, table
from tensorlab_widgets.what_if.computing import REFUSALS
from tensorlab_widgets.what_if.parsing import parse_arguments

ONE_ARGUMENT = """abs acos asin atan ceil cos cosh deg2rad digamma erf erfc erfinv exp exp2 expm1
    floor frac lgamma log log10 log1p log2 neg rad2deg reciprocal relu round rsqrt sigmoid sign sin
    sinh sqrt square tan tanh trunc"""
# Each function's arguments after x, as they are until the user gives others.
FUNCTIONS: dict[str, tuple[float, ...]] = {
    **dict.fromkeys(ONE_ARGUMENT.split(), ()),
    **dict.fromkeys(["add", "sub", "mul", "div", "floor_divide", "fmod", "remainder"], (2,)),
    **{"pow": (2,), "mvlgamma": (2,), "atan2": (1,), "maximum": (0,), "minimum": (0,)},
    **{"logaddexp": (0,), "clamp": (-1, 1), "lerp": (2, 0.5), "addcmul": (2, 3), "addcdiv": (3, 2)},
}
NOTHING = "nothing"
USUAL_RANGE = (-4.0, 4.0)
RANGES = {"mvlgamma": (1.0, 5.0)} | dict.fromkeys(["acos", "asin", "erfinv"], (-2.0, 2.0))
RANGES |= dict.fromkeys(["ceil", "floor", "frac", "round", "trunc"], (-2.0, 2.0))
POINTS, VALUES = 241, 9
WIDEST = 1e30
WIDTH, HEIGHT = 640, 260
COLOURS = ("dim1", "dim0")  # The second curve is dashed too.
JUMP = 6  # pixels. A step of this size that is also far steeper than its neighbours is a break.


def plotter(
    function: Any = "sigmoid",
    compare: Any = None,
    *,
    between: tuple[float, float] | None = None,
    other: float | Sequence[float] | None = None,
    **options: Unpack[Options],
) -> Picture:
    """Plot a pointwise function, and another to `compare`. `other` is what they take after x.

    >>> plotter("abs", "pow", other=3)
    x: -4., -3., -2., -1., 0., 1., 2., 3., 4.
    abs(x): 4., 3., 2., 1., 0., 1., 2., 3., 4.
    pow(x, 3): -64., -27., -8., -1., 0., 1., 8., 27., 64.
    """
    names = [getattr(f, "__name__", f) for f in (function, compare or NOTHING)]
    for name in names:
        if name not in FUNCTIONS and name != NOTHING:
            raise ValueError(
                say(
                    "{name} cannot be plotted. These can: {names}",
                    name=repr(name),
                    names=", ".join(sorted(FUNCTIONS)),
                )
            )
    others = None if other is None else tuple(np.atleast_1d(other).tolist())
    return Plotter(Subject(names[0], names[1], between, others), **options)


@dataclass(frozen=True)
class Subject:
    """What is plotted, with a field for each control. Making one checks its numbers."""

    function: str
    compare: str
    between: tuple[float, ...] | None
    other: tuple[float, ...] | None

    def __post_init__(self) -> None:
        if not all(isinstance(number, int | float) for number in (*self.ends, *(self.other or ()))):
            raise InputError(say("Only plain numbers work here, such as -1, 2.5"))
        if len(self.ends) != 2 or not -WIDEST <= self.ends[0] < self.ends[1] <= WIDEST:
            raise InputError(
                say("between is two finite numbers, the smaller first, such as -1, 2.5")
            )
        counts = {len(FUNCTIONS[name]) for name in self.functions}
        if self.other is not None and len(self.other) not in counts:
            raise InputError(
                say_count(
                    "After x, that takes {count} number.",
                    "After x, that takes {count} numbers.",
                    max(counts),
                )
            )

    @property
    def functions(self) -> list[str]:
        return [name for name in dict.fromkeys([self.function, self.compare]) if name != NOTHING]

    @property
    def ends(self) -> tuple[float, ...]:
        return RANGES.get(self.function, USUAL_RANGE) if self.between is None else self.between

    def arguments(self, name: str) -> tuple[float, ...]:
        fits = self.other is not None and len(self.other) == len(FUNCTIONS[name])
        return self.other or () if fits else FUNCTIONS[name]

    def written(self, name: str) -> str:
        return f"{name}({', '.join(['x', *map(repr, self.arguments(name))])})"

    def inputs(self, count: int) -> Numbers:
        low, high = self.ends
        return np.linspace(low, high, count).astype(np.float32).astype(np.float64)

    def outputs(self, name: str, inputs: Numbers) -> Numbers:
        """In float32, as a learner's own tensors are."""
        as_tensor = partial(tensorlab.tensor, dtype=tensorlab.float32)
        arguments = self.arguments(name)
        others = arguments if name == "mvlgamma" else map(as_tensor, arguments)
        return np.array(getattr(tensorlab, name)(as_tensor(inputs), *others).tolist())


class Plotter(Picture):
    def __init__(self, subject: Subject, **options: Unpack[Options]) -> None:
        super().__init__({}, **options)
        self._subject = subject
        self.redraw()

    def refresh(self) -> None:
        """There is no tensor to read again."""

    def controls(self) -> list[list[Control]]:
        subject, names = self._subject, sorted(FUNCTIONS)
        choose, compare = partial(self._choose, "function"), partial(self._choose, "compare")
        labels = {NOTHING: say("nothing")}
        words = {"label": say("compare"), "before": say("against")}
        line: list[Control] = [
            Choice("function", choose, subject.function, names, label=say("function")),
            Choice("compare", compare, subject.compare, [NOTHING, *names], labels, **words),
            self._box("between", subject.ends, say("between")),
        ]
        if arguments := max(map(subject.arguments, subject.functions), key=len, default=()):
            line.append(self._box("other", arguments, say("after x")))
        return [line]

    def draw(self) -> Scene:
        subject = self._subject
        try:
            rows = self._rows()
            legend = column(*map(self._legend, subject.functions, (0, 1)), gap=2)
            values = self._values(rows)
            height = room().height - legend.height - values.height - 60
            curves = self._curves(max(min(HEIGHT, height), HEIGHT / 2))
        except REFUSALS as error:
            return sentence(str(error), colour="error")
        return column(legend, curves, values, gap=12)

    def describe(self) -> str:
        try:
            rows = self._rows()
        except REFUSALS as error:
            return str(error)
        return "\n".join(
            f"{t.name}: {', '.join('?' if place and self.hidden else text for text in _texts(t))}"
            for place, t in enumerate(rows)
        )

    def _box(self, name: str, numbers: Sequence[float], label: str) -> TextBox:
        text = ", ".join(f"{number:g}" for number in numbers)
        return TextBox(name, partial(self._type, name), text, length=10, label=label, before=label)

    def _choose(self, field: str, name: str) -> None:
        change: dict[str, Any] = {field: name, "other": None}
        self._subject = replace(self._subject, **change)

    def _type(self, field: str, text: str) -> None:
        change: dict[str, Any] = {field: parse_arguments(text)[0]}
        self._subject = replace(self._subject, **change)

    def _rows(self) -> list[ShownTensor]:
        subject, inputs = self._subject, self._subject.inputs(VALUES)
        outputs = {
            subject.written(name): subject.outputs(name, inputs) for name in subject.functions
        }
        return list(shown({"x": inputs, **outputs}).values())

    def _curves(self, height: float) -> Scene:
        subject = self._subject
        low, high = subject.ends
        few = subject.inputs(VALUES).clip(low, high)
        xs = np.linspace(low, high, POINTS)
        curves = {name: subject.outputs(name, xs) for name in subject.functions if not self.hidden}
        heights = _heights(np.concatenate([[], *curves.values()]))
        paper = Paper(Axis(low, high), heights, min(WIDTH, room().width), height)
        for place, ys in enumerate(curves.values()):
            paper.curve(xs, ys, COLOURS[place], dashed=place > 0, breaks=_jumps)
        for place, name in enumerate(curves):
            paper.dots(few, subject.outputs(name, few), COLOURS[place], 7 if place else 11)
        return paper.scene

    def _legend(self, name: str, place: int) -> Scene:
        summary = (getattr(tensorlab, name).__doc__ or "").partition("\n")[0]
        meaning = "" if self.hidden else say(summary.removesuffix(" Gives a copy."))
        key = f"{'- -' if place else '───'} {self._subject.written(name)}"
        heading = label(key, colour=COLOURS[place], size=15, mono=True, bold=True)
        beside = Scene().place(sentence(meaning.replace("`", ""), 520), 0, 1.5)
        return flow(heading, beside, gap=12)

    def _values(self, rows: list[ShownTensor]) -> Scene:
        """The table of values, in as many parts as the room's width asks for."""
        width = max(cell_width(_texts(tensor), 0) for tensor in rows)
        for parts in (1, 2, 3):
            shares = np.array_split(np.arange(VALUES), parts)
            scene = column(*(self._table(rows, slots.tolist(), width) for slots in shares), gap=12)
            if scene.width <= room().width:
                break
        return scene

    def _table(self, rows: list[ShownTensor], slots: list[int], width: float) -> Scene:
        """Each output is under its input, and lights up with it."""
        lines = []
        for place, tensor in enumerate(rows):
            cells, texts = Scene(), _texts(tensor)
            for slot in slots:
                x = (slot - slots[0]) * (width + CELL_GAP)
                cell = slot_cell(tensor.storage, slot, texts[slot], x, 0, width)
                partners = tuple(slot_key(other.storage.letter, slot) for other in rows)
                cells.add(cell._replace(name=tensor.element_name((slot,)), lights=partners))
            secret = place and self.hidden
            lines.append([code(tensor.name), cells.with_cells(Cell.masked) if secret else cells])
        return table(lines, gap=12, leading=CELL_GAP)


def _heights(ys: Numbers) -> Axis:
    """The range to show. The few values near a pole would flatten all the others."""
    finite = ys[np.isfinite(ys)]
    if finite.size == 0:
        return Axis(-1, 1)
    low, high = np.percentile(finite, [5, 95])
    reach = (high - low) or np.inf
    low, high = max(finite.min(), low - reach), min(finite.max(), high + reach)
    margin = 0.08 * (high - low) or max(abs(high), 1)
    return Axis(float(low - margin), float(high + margin))


def _jumps(heights: Numbers) -> NDArray[np.bool_]:
    rises = np.pad(np.abs(np.diff(heights)), 1)
    return np.asarray(rises[1:-1] > np.maximum(JUMP, 8 * np.maximum(rises[:-2], rises[2:])))


def _texts(tensor: ShownTensor) -> list[str]:
    return list(map(value_text, tensor.storage.values(range(VALUES))))

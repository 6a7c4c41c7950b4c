"""`plotter`: a pointwise function as a curve, and as a row of inputs above their outputs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Unpack

import numpy as np

import tensorlab
from tensorlab_widgets.computing import REFUSALS
from tensorlab_widgets.controls import Choice, Control, InputError, TextBox
from tensorlab_widgets.parsing import parse_arguments
from tensorlab_widgets.picture import Options, Picture
from tensorlab_widgets.scene.cells import CELL_GAP, cell_width, slot_cell, slot_texts
from tensorlab_widgets.scene.layout import Scene, column, row
from tensorlab_widgets.scene.marks import Cell, slot_key
from tensorlab_widgets.scene.plot import Curve, Numbers, plot
from tensorlab_widgets.scene.shown import ShownTensor, shown
from tensorlab_widgets.scene.words import code, counted, label, sentence, table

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
    names = tuple(getattr(f, "__name__", f) for f in (function, compare or NOTHING))
    for name in names:
        if name not in FUNCTIONS and name != NOTHING:
            raise ValueError(
                f"{name!r} cannot be plotted. These can: {', '.join(sorted(FUNCTIONS))}"
            )
    others = None if other is None else tuple(np.atleast_1d(other).tolist())
    return Plotter(Subject(names, between, others), **options)


@dataclass(frozen=True)
class Subject:
    """What is plotted. Making one checks its numbers."""

    names: tuple[str, ...]
    between: tuple[float, ...] | None
    others: tuple[float, ...] | None

    def __post_init__(self) -> None:
        if not all(
            isinstance(number, int | float) for number in (*self.ends, *(self.others or ()))
        ):
            raise InputError("Only plain numbers work here, such as -1, 2.5")
        if len(self.ends) != 2 or not -WIDEST <= self.ends[0] < self.ends[1] <= WIDEST:
            raise InputError("between is two finite numbers, the smaller first, such as -1, 2.5")
        counts = {len(FUNCTIONS[name]) for name in self.functions}
        if self.others is not None and len(self.others) not in counts:
            raise InputError(f"After x, that takes {counted(max(counts), 'number')}.")

    @property
    def functions(self) -> list[str]:
        return [name for name in dict.fromkeys(self.names) if name != NOTHING]

    @property
    def ends(self) -> tuple[float, ...]:
        return RANGES.get(self.names[0], USUAL_RANGE) if self.between is None else self.between

    def arguments(self, name: str) -> tuple[float, ...]:
        fits = self.others is not None and len(self.others) == len(FUNCTIONS[name])
        return self.others or () if fits else FUNCTIONS[name]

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
        first, second = subject.names
        against = [NOTHING, *names]
        line: list[Control] = [
            Choice("function", partial(self._choose, 0), first, names),
            Choice("compare", partial(self._choose, 1), second, against, before="against"),
            self._box("between", "between", subject.ends, "between"),
        ]
        if arguments := max(map(subject.arguments, subject.functions), key=len):
            line.append(self._box("other", "others", arguments, "after x"))
        return [line]

    def draw(self) -> Scene:
        subject = self._subject
        try:
            rows = self._rows()
            curves = [self._curve(name, place) for place, name in enumerate(subject.functions)]
        except REFUSALS as error:
            return sentence(str(error), colour="error")
        if self.hidden:
            curves = [curve._replace(ys=curve.ys * math.nan, dots=[]) for curve in curves]
        legend = column(*map(self._legend, subject.functions, curves), gap=2)
        return column(legend, plot(curves), self._values(rows), gap=12)

    def describe(self) -> str:
        try:
            rows = self._rows()
        except REFUSALS as error:
            return str(error)
        return "\n".join(
            f"{t.name}: {', '.join('?' if place and self.hidden else text for text in _texts(t))}"
            for place, t in enumerate(rows)
        )

    def _box(self, name: str, field: str, numbers: Sequence[float], caption: str) -> TextBox:
        text = ", ".join(f"{number:g}" for number in numbers)
        return TextBox(name, partial(self._type, field), text, length=10, before=caption)

    def _choose(self, place: int, name: str) -> None:
        names = (name, self._subject.names[1]) if place == 0 else (self._subject.names[0], name)
        self._subject, self.hidden = replace(self._subject, names=names, others=None), self.quiz

    def _type(self, field: str, text: str) -> None:
        change: dict[str, Any] = {field: parse_arguments(text)[0]}
        self._subject = replace(self._subject, **change)

    def _rows(self) -> list[ShownTensor]:
        subject, inputs = self._subject, self._subject.inputs(VALUES)
        outputs = {
            subject.written(name): subject.outputs(name, inputs) for name in subject.functions
        }
        return list(shown({"x": inputs, **outputs}).values())

    def _curve(self, name: str, place: int) -> Curve:
        subject = self._subject
        xs, few = np.linspace(subject.ends[0], subject.ends[1], POINTS), subject.inputs(VALUES)
        dots = list(zip(few.tolist(), subject.outputs(name, few).tolist(), strict=True))
        return Curve(xs, subject.outputs(name, xs), dots, ("dim1", "dim0")[place], dashed=place > 0)

    def _legend(self, name: str, curve: Curve) -> Scene:
        summary = (getattr(tensorlab, name).__doc__ or "").partition("\n")[0]
        meaning = "" if self.hidden else summary.removesuffix(" Gives a copy.").replace("`", "")
        key = f"{'- -' if curve.dashed else '───'} {self._subject.written(name)}"
        heading = label(key, colour=curve.colour, size=15, mono=True, bold=True)
        return row(heading, sentence(meaning, 520), align="centre")

    def _values(self, rows: list[ShownTensor]) -> Scene:
        """Each output is under its input, and lights up with it."""
        width = max(cell_width(_texts(tensor), 0) for tensor in rows)
        lines = []
        for place, tensor in enumerate(rows):
            cells = Scene()
            for slot, text in enumerate(_texts(tensor)):
                cell = slot_cell(tensor.storage, slot, text, slot * (width + CELL_GAP), 0, width)
                partners = tuple(slot_key(other.storage.letter, slot) for other in rows)
                cells.add(cell._replace(name=tensor.element_name((slot,)), lights=partners))
            secret = place and self.hidden
            lines.append([code(tensor.name), cells.with_cells(Cell.masked) if secret else cells])
        return table(lines, gap=12, leading=CELL_GAP)


def _texts(tensor: ShownTensor) -> list[str]:
    texts = slot_texts(tensor.storage, range(VALUES))
    return [texts[slot] for slot in range(VALUES)]

"""`broadcaster`: two shapes lined up from the right, and stretched with strides of 0."""

import math
from dataclasses import replace
from functools import partial
from operator import add, eq, gt, lt, mul, sub, truediv
from typing import Any, Unpack

import numpy as np

import tensorlab
from tensorlab.core.arguments import as_shape
from tensorlab.core.broadcasting import broadcast
from tensorlab.core.geometry import Geometry, Index, Shape
from tensorlab.core.reasons import Reason, reason_of
from tensorlab.inspection.memory.libraries import Value, dtype_name
from tensorlab.language import phrase, say, say_count
from tensorlab_widgets.controls import Choice, Control, InputError, TextBox
from tensorlab_widgets.naming import caller_names
from tensorlab_widgets.picture import Options, Picture
from tensorlab_widgets.scene.grid import grid
from tensorlab_widgets.scene.layout import Scene, column, flow, pad, room, tall_or_low, within
from tensorlab_widgets.scene.marks import Cell, slot_key
from tensorlab_widgets.scene.palette import dimension_colours
from tensorlab_widgets.scene.panel import facts
from tensorlab_widgets.scene.reasons import broadcast_table, evidence, marked, refusal
from tensorlab_widgets.scene.shown import ShownTensor, ravel, unravel
from tensorlab_widgets.scene.words import badge, code, label, listed, sentence, title
from tensorlab_widgets.what_if.computing import (
    REFUSALS,
    Calculator,
    computed,
    next_number,
    single,
    unstretched,
)
from tensorlab_widgets.what_if.parsing import parse_value

OPERATORS = {"+": add, "-": sub, "*": mul, "/": truediv, "<": lt, ">": gt, "==": eq}
SIDES = ("a", "b")
MOST_TYPED_DIMS = 8
GRID_WIDTH, GRID_CELLS = 420, 100
SIGN_WIDTH = 40


def broadcaster(a: object, b: object, operator: str = "+", **options: Unpack[Options]) -> Picture:
    """Show how `a` and `b` meet in `a + b`. Each is a tensor, a number, or just a shape.

    >>> broadcaster((3, 1), (4,))
    a: shape (3, 1), stretched to (3, 4) with stride (1, 0)
    b: shape (4,), stretched to (3, 4) with stride (0, 1)
    a + b has shape (3, 4).
    A stride of 0 reads the same slots again, so stretching a and b copies nothing.
    """
    if operator not in OPERATORS:
        unknown = phrase("the operator is one of {known}, not {operator}")
        raise ValueError(say(unknown, known=" ".join(OPERATORS), operator=repr(operator)))
    return Broadcaster(caller_names([a, b]), [a, b], operator, **options)


class Broadcaster(Picture):
    def __init__(
        self, names: list[str], operands: list[Any], operator: str, **options: Unpack[Options]
    ) -> None:
        self._operator = operator
        self._names = dict(zip(SIDES, names, strict=True))
        given = dict(zip(SIDES, operands, strict=True))
        self._shapes = {side: as_shape(x) for side, x in given.items() if isinstance(x, tuple)}
        self._numbers = {side: x for side, x in given.items() if isinstance(x, int | float)}
        tensors = {side: x for side, x in given.items() if side not in self._shapes}
        super().__init__(tensors | {s: np.array(x) for s, x in self._numbers.items()}, **options)
        self.redraw()

    def controls(self) -> list[list[Control]]:
        left, right = (self._shape_box(side) for side in SIDES)
        choose = partial(setattr, self, "_operator")
        sign = Choice("operator", choose, self._operator, list(OPERATORS), label=say("operator"))
        return [[left, sign, right]]

    def draw(self) -> Scene:
        return tall_or_low(self._scene) if self.projector else self._scene(low=False)

    def describe(self) -> str:
        a, b = self._operands()
        lines = [a.shape_fact(), b.shape_fact()]
        if self.hidden:
            return "\n".join([*lines, self._question()])
        if _clash(a.shape, b.shape):
            return "\n".join([*lines, self._notice(a, b)])
        for place, (tensor, other) in enumerate([(a, b), (b, a)]):
            view = _stretched(tensor, other)
            if view.shape != tensor.shape:
                stretched = phrase("{facts}, stretched to {shape} with stride {strides}")
                lines[place] = say(
                    stretched, facts=lines[place], shape=view.shape, strides=view.strides
                )
        outcome = say(
            "{expression} has shape {shape}.", expression=self._expression(), shape=view.shape
        )
        if isinstance(error := self._dtype(), Exception):
            outcome = str(error)
        return "\n".join([*lines, outcome, self._notice(a, b)])

    def _scene(self, low: bool) -> Scene:
        """A low room does without the operands as given: they are ringed in the stretched ones."""
        a, b = self._operands()
        if self.hidden:
            return column(flow(_given(a), _given(b)), sentence(self._question()), gap=14)
        shapes = broadcast_table([a.name, b.name], [a.shape, b.shape])
        clash = _clash(a.shape, b.shape)
        given = flow(_given(a, clash), _given(b, clash), shapes)
        notice = sentence(self._notice(a, b), 760, colour="error" if clash else "muted")
        if clash:
            return column(given, notice, gap=14)
        left, right = _stretched(a, b), _stretched(b, a)
        with within(room().width - SIGN_WIDTH):
            terms = [
                _stretched_panel(left, a, low),
                _after(self._operator, _stretched_panel(right, b, low)),
                _after("=", self._result_panel(left, right)),
            ]
        if low:
            return column(flow(*terms, pad(shapes, 8, 0), gap=8), notice, gap=8)
        return column(given, flow(*terms, gap=14), notice, gap=18)

    def _notice(self, a: ShownTensor, b: ShownTensor) -> str:
        clash = _clash(a.shape, b.shape)
        sentences = [f"{clash} {_remedy(a, b)}".strip() if clash else _about_stretching(a, b)]
        for side, shape in self._shapes.items():
            if side in self.tensors and 0 != self.tensors[side].numel != math.prod(shape):
                refilled = phrase(
                    "To fill shape {shape}, the values of {name} are cut short or repeated."
                )
                sentences.append(say(refilled, shape=shape, name=self._name(side)))
        return " ".join(sentences)

    def _operands(self) -> tuple[ShownTensor, ShownTensor]:
        """Dimensions that meet get the same colour."""
        a, b = map(self._operand, SIDES)
        colours = dimension_colours(max(a.ndim, b.ndim))
        a, b = (replace(t, colours=colours[len(colours) - t.ndim :]) for t in (a, b))
        return a, b

    def _name(self, side: str) -> str:
        if side in self._numbers:
            return repr(self._numbers[side])
        return self._names[side] if side in self.tensors else side

    def _operand(self, side: str) -> ShownTensor:
        name, given, shape = self._name(side), self.tensors.get(side), self._shapes.get(side)
        if shape is None:
            return replace(self.tensors[side], name=name)
        place = SIDES.index(side)
        number = next_number(self.tensors.values()) + place
        if given is None or given.numel == 0:
            return _counting(name, shape, (10, 1)[place], number)
        if given.numel == math.prod(shape) and (view := given.geometry.try_view(shape)):
            return given.viewed(name, view)

        def refilled(index: Index) -> int:
            return given.slot(unravel(ravel(index, shape) % given.numel, given.shape))

        return given.copied(name, number, Geometry.contiguous(shape), refilled)

    def _shape_box(self, side: str) -> TextBox:
        text = ", ".join(map(str, self._operand(side).shape))
        words = {"label": say("shape of {name}", name=side), "before": f"{say('shape')} ("}
        reshape = partial(self._reshape, side)
        return TextBox(f"shape of {side}", reshape, text, length=14, after=")", **words)

    def _reshape(self, side: str, text: str) -> None:
        try:
            shape = as_shape(parse_value(text))
        except (RuntimeError, TypeError):
            raise InputError(say("A shape is sizes of 0 or more, such as 3, 1")) from None
        if len(shape) > MOST_TYPED_DIMS:
            most = say("A typed shape has at most {limit} dimensions.", limit=MOST_TYPED_DIMS)
            raise InputError(most)
        self._shapes[side] = shape
        if side in self.tensors and self.tensors[side].shape == shape:
            del self._shapes[side]

    def _expression(self) -> str:
        a, b = self._operands()
        return f"{a.name} {self._operator} {b.name}"

    def _question(self) -> str:
        asked = phrase("What is the shape of {expression}, if it works at all?")
        return say(asked, expression=self._expression())

    def _apply(self, blocks: list[Any]) -> Any:
        """The real operator on a block of each operand, or None if one could not be read."""
        if any(block is None for block in blocks):
            return None
        # A Python number stays one, since it has less say in the result's dtype than a tensor.
        for place, side in enumerate(SIDES):
            if side in self._numbers and side not in self._shapes:
                blocks[place] = self._numbers[side]
                break  # Of two numbers, one has to be a tensor.
        return OPERATORS[self._operator](*blocks)

    def _dtype(self) -> str | Exception:
        """The result's, or why the dtypes or devices do not allow what the shapes do."""
        operands = self._operands()
        try:
            calculator = Calculator(operands)
            zeros = [calculator.zeros(t, (1,) * t.ndim) for t in operands]
            return dtype_name(self._apply(zeros).dtype)
        except REFUSALS as error:
            return error

    def _result_panel(self, left: ShownTensor, right: ShownTensor) -> Scene:
        dtype, operands = self._dtype(), self._operands()
        if isinstance(dtype, Exception):
            return column(refusal(self._expression(), str(dtype)), evidence(reason_of(dtype), []))
        calculator = Calculator(operands)

        def value_at(index: Index) -> Value:
            blocks = [calculator.block(t, single(unstretched(index, t.shape))) for t in operands]
            return None if (made := self._apply(blocks)) is None else made.item()

        def whole() -> Any:
            return self._apply(list(map(calculator.whole, operands)))

        def linked(cell: Cell) -> Cell:
            keys = (slot_key(t.storage.letter, t.slot(cell.at)) for t in (left, right))
            return cell._replace(lights=tuple(keys))

        number = next_number(operands)
        result = computed(
            "result", left.shape, value_at, number=number, dtype=dtype, like=operands, whole=whole
        )
        heading = title("result", badge(say("copy"), "copy"))
        return column(heading, _grid(result).with_cells(linked), facts(result, "shape", "device"))


def _clash(*shapes: Shape) -> Reason | None:
    try:
        broadcast(*shapes)
    except RuntimeError as error:
        return reason_of(error)
    return None


def _remedy(a: ShownTensor, b: ShownTensor) -> str:
    """Most clashes come from lining the shapes up from the left."""
    short, long = sorted([a, b], key=lambda tensor: tensor.ndim)
    missing = long.ndim - short.ndim
    if _clash(short.shape + (1,) * missing, long.shape):
        return ""
    index = ", ".join([":"] * short.ndim + ["None"] * missing)
    return say("To line them up from the left, use {code}.", code=f"{short.name}[{index}]")


def _stretched(tensor: ShownTensor, other: ShownTensor) -> ShownTensor:
    geometry = tensor.geometry.expand(broadcast(tensor.shape, other.shape))
    return tensor.viewed(tensor.name, geometry, max(tensor.colours, other.colours, key=len))


def _about_stretching(a: ShownTensor, b: ShownTensor) -> str:
    count = _stretched(a, b).numel
    stretched = [tensor.name for tensor in (a, b) if tensor.numel < count]
    if count == 0:
        return say("A size of 0 counts like any other, so the result has no elements.")
    if not stretched:
        return say("Nothing has to stretch: each element meets exactly one other.")
    free = phrase("A stride of 0 reads the same slots again, so stretching {names} copies nothing.")
    return say(free, names=listed(stretched))


def _counting(name: str, shape: Shape, step: int, number: int) -> ShownTensor:
    """A bare shape counts in tens or in ones, so that a sum shows both of its sources."""
    return computed(
        name,
        shape,
        lambda index: step * (ravel(index, shape) + 1),
        number=number,
        dtype="int64",
        whole=lambda: step * tensorlab.arange(1, math.prod(shape) + 1),
    )


def _grid(tensor: ShownTensor) -> Scene:
    return grid(tensor, width=GRID_WIDTH, budget=GRID_CELLS, outlined=False)


def _given(tensor: ShownTensor, clash: Reason | None = None) -> Scene:
    cells = marked(_grid(tensor), tensor, clash)
    return column(title(tensor.name), cells, facts(tensor, "shape", "device"))


def _stretched_panel(view: ShownTensor, tensor: ShownTensor, low: bool) -> Scene:
    """The elements that the tensor really has are ringed: the others read them again."""
    is_stretched = view.numel > tensor.numel

    def mark(cell: Cell) -> Cell:
        own = unstretched(cell.at, tensor.shape)
        is_first = cell.at == (0,) * (view.ndim - tensor.ndim) + own
        ring = "ink" if is_first and is_stretched else None
        return cell._replace(ring=ring, at=own, name=tensor.element_name(own))

    words = say("view") if low else say("stretched: a view")
    reads = say_count("reads {count:,} element", "reads {count:,} elements", tensor.numel)
    count = label(reads, colour="muted") if is_stretched else Scene()
    heading = title(tensor.name, badge(words, "view") if is_stretched else Scene())
    lines = column(facts(view, "shape", "device", "stride"), count, gap=1)
    return column(heading, _grid(view).with_cells(mark), lines)


def _after(sign: str, scene: Scene) -> Scene:
    symbol = code(sign, size=24)
    return Scene().place(symbol, 0, 50).place(scene, symbol.width + 10, 0)

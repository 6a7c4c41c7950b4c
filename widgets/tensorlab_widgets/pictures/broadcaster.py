"""`broadcaster`: two shapes lined up from the right, and stretched with strides of 0."""

from dataclasses import replace
from functools import partial
from operator import add, eq, gt, lt, mul, sub, truediv
from typing import Any, Unpack

import numpy as np

from tensorlab.core.arguments import as_shape
from tensorlab.core.broadcasting import broadcast
from tensorlab.inspection.libraries import Value
from tensorlab.inspection.reasons import BroadcastClash, why_no_broadcast
from tensorlab_widgets.computing import (
    REFUSALS,
    Calculator,
    computed,
    dtype_name,
    next_number,
    single,
    unstretched,
)
from tensorlab_widgets.controls import Choice, Control, InputError, TextBox
from tensorlab_widgets.naming import caller_names
from tensorlab_widgets.parsing import parse_value
from tensorlab_widgets.picture import Options, Picture
from tensorlab_widgets.pictures.explain_reasons import marked
from tensorlab_widgets.scene.alignment import lined_up
from tensorlab_widgets.scene.grid import grid
from tensorlab_widgets.scene.layout import Scene, column, flow, pad
from tensorlab_widgets.scene.marks import Cell, Index, slot_key
from tensorlab_widgets.scene.palette import dimension_colour
from tensorlab_widgets.scene.panel import coloured
from tensorlab_widgets.scene.shown import ShownTensor, ravel
from tensorlab_widgets.scene.words import badge, code, counted, label, listed, sentence, title

OPERATORS = {"+": add, "-": sub, "*": mul, "/": truediv, "<": lt, ">": gt, "==": eq}
SIDES = ("a", "b")
MOST_TYPED_DIMS = 8
GRID_WIDTH, GRID_CELLS = 420, 100


def broadcaster(a: object, b: object, operator: str = "+", **options: Unpack[Options]) -> Picture:
    """Show how `a` and `b` meet in `a + b`. Each is a tensor, a number, or just a shape.

    >>> broadcaster((3, 1), (4,))
    a: shape (3, 1), stretched to (3, 4) with stride (1, 0)
    b: shape (4,), stretched to (3, 4) with stride (0, 1)
    a + b has shape (3, 4).
    A stride of 0 reads the same slots again, so stretching a and b copies nothing.
    """
    if operator not in OPERATORS:
        raise ValueError(f"the operator is one of {' '.join(OPERATORS)}, not {operator!r}")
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
        return [[left, Choice("operator", self._choose, self._operator, list(OPERATORS)), right]]

    def draw(self) -> Scene:
        a, b = self._operands()
        if self.hidden:
            return column(flow(_given(a), _given(b)), sentence(self._question()), gap=14)
        shapes = lined_up(a, b)
        if clash := _clash(a, b):
            panels = flow(_given(a, clash), _given(b, clash), shapes)
            return column(panels, sentence(f"{clash} {_remedy(a, b)}", 760, colour="error"), gap=14)
        left, right = _stretched(a, b), _stretched(b, a)
        terms = flow(
            _stretched_panel(left, a),
            _after(self._operator, _stretched_panel(right, b)),
            _after("=", self._result_panel(left, right)),
            gap=14,
        )
        top = flow(_given(a), _given(b), shapes)
        return column(top, terms, sentence(_notice(a, b), 760), gap=18)

    def describe(self) -> str:
        a, b = self._operands()
        lines = [f"{t.name}: shape {t.shape}" for t in (a, b)]
        if self.hidden:
            return "\n".join([*lines, self._question()])
        if clash := _clash(a, b):
            return "\n".join([*lines, f"{clash} {_remedy(a, b)}"])
        for place, (tensor, other) in enumerate([(a, b), (b, a)]):
            view = _stretched(tensor, other)
            if view.shape != tensor.shape:
                lines[place] += f", stretched to {view.shape} with stride {view.strides}"
        outcome = self._refusal() or f"{self._expression()} has shape {view.shape}."
        return "\n".join([*lines, outcome, _notice(a, b)])

    def _operands(self) -> tuple[ShownTensor, ShownTensor]:
        """Dimensions that meet get the same colour."""
        a, b = map(self._operand, SIDES)
        colours = [dimension_colour(dim) for dim in range(max(a.ndim, b.ndim))]
        a, b = (replace(t, colours=tuple(colours[len(colours) - t.ndim :])) for t in (a, b))
        return a, b

    def _operand(self, side: str) -> ShownTensor:
        if side not in self._shapes:
            name = repr(self._numbers[side]) if side in self._numbers else self._names[side]
            return replace(self.tensors[side], name=name)
        # A bare shape counts in tens or in ones, so that a sum shows both of its sources.
        shape, place = self._shapes[side], SIDES.index(side)
        number, step = next_number(self.tensors.values()) + place, (10, 1)[place]
        return computed(
            side, shape, lambda i: step * (ravel(i, shape) + 1), number=number, dtype="int64"
        )

    def _shape_box(self, side: str) -> TextBox:
        text = ", ".join(map(str, self._operand(side).shape))
        name, reshape = f"shape of {side}", partial(self._reshape, side)
        return TextBox(name, reshape, text, length=14, before="shape (", after=")")

    def _reshape(self, side: str, text: str) -> None:
        try:
            shape = as_shape(parse_value(text))
        except (RuntimeError, TypeError):
            raise InputError("A shape is sizes of 0 or more, such as 3, 1") from None
        if len(shape) > MOST_TYPED_DIMS:
            raise InputError(f"A typed shape has at most {MOST_TYPED_DIMS} dimensions.")
        self._shapes[side] = shape
        if side in self.tensors and self.tensors[side].shape == shape:
            del self._shapes[side]

    def _choose(self, operator: str) -> None:
        self._operator = operator

    def _expression(self) -> str:
        a, b = self._operands()
        return f"{a.name} {self._operator} {b.name}"

    def _question(self) -> str:
        return f"What is the shape of {self._expression()}, if it works at all?"

    def _apply(self, blocks: list[Any]) -> Any:
        """A Python number stays one, since it has less say in the result's dtype than a tensor."""
        for place, side in enumerate(SIDES):
            if side in self._numbers and side not in self._shapes:
                blocks[place] = self._numbers[side]
                break  # Of two numbers, one has to be a tensor.
        return OPERATORS[self._operator](*blocks)

    def _sample(self) -> Any:
        operands = self._operands()
        calculator = Calculator(operands)
        return self._apply([calculator.stand_in(t, (1,) * t.ndim) for t in operands])

    def _refusal(self) -> str:
        """Why the dtypes do not allow what the shapes do, if they do not."""
        try:
            self._sample()
        except REFUSALS as error:
            return str(error)
        return ""

    def _result_panel(self, left: ShownTensor, right: ShownTensor) -> Scene:
        if refusal := self._refusal():
            heading = title(self._expression(), badge("error", "error"))
            return column(heading, sentence(refusal, 300, colour="error"))
        operands = self._operands()
        calculator = Calculator(operands)

        def value_at(index: Index) -> Value:
            blocks = [calculator.block(t, single(unstretched(index, t.shape))) for t in operands]
            readable = all(block is not None for block in blocks)
            return self._apply(blocks).item() if readable else None

        def linked(cell: Cell) -> Cell:
            keys = (slot_key(t.storage.letter, t.slot(cell.at)) for t in (left, right))
            return cell._replace(lights=tuple(keys))

        number, dtype = next_number(operands), dtype_name(self._sample())
        result = computed("result", left.shape, value_at, number=number, dtype=dtype, like=operands)
        heading = title("result", badge("copy", "copy"))
        return column(heading, _grid(result).with_cells(linked), _shape(result))


def _clash(a: ShownTensor, b: ShownTensor) -> BroadcastClash | None:
    return why_no_broadcast([(a.name, a.shape), (b.name, b.shape)])


def _remedy(a: ShownTensor, b: ShownTensor) -> str:
    """Most clashes come from lining the shapes up from the left."""
    short, long = sorted([a, b], key=lambda tensor: tensor.ndim)
    missing = long.ndim - short.ndim
    if why_no_broadcast([("", short.shape + (1,) * missing), ("", long.shape)]):
        return ""
    index = ", ".join([":"] * short.ndim + ["None"] * missing)
    return f"To line them up from the left, use {short.name}[{index}]."


def _stretched(tensor: ShownTensor, other: ShownTensor) -> ShownTensor:
    shape, strides, _ = tensor.geometry.expand(broadcast(tensor.shape, other.shape))
    colours = max(tensor.colours, other.colours, key=len)
    return replace(tensor, shape=shape, strides=strides, colours=colours)


def _notice(a: ShownTensor, b: ShownTensor) -> str:
    count = _stretched(a, b).numel
    stretched = [tensor.name for tensor in (a, b) if tensor.numel < count]
    if count == 0:
        return "A size of 0 counts like any other, so the result has no elements."
    if not stretched:
        return "Nothing has to stretch: each element meets exactly one other."
    who = listed(stretched)
    return f"A stride of 0 reads the same slots again, so stretching {who} copies nothing."


def _grid(tensor: ShownTensor) -> Scene:
    return grid(tensor, width=GRID_WIDTH, budget=GRID_CELLS)


def _shape(tensor: ShownTensor) -> Scene:
    return code("shape  ", *coloured(tensor.shape, tensor.colours), colour="muted")


def _given(tensor: ShownTensor, clash: BroadcastClash | None = None) -> Scene:
    return column(title(tensor.name), marked(_grid(tensor), tensor, clash), _shape(tensor))


def _stretched_panel(view: ShownTensor, tensor: ShownTensor) -> Scene:
    """The elements that the tensor really has are ringed: the others read them again."""
    is_stretched = view.numel > tensor.numel

    def mark(cell: Cell) -> Cell:
        own = unstretched(cell.at, tensor.shape)
        is_first = cell.at == (0,) * (view.ndim - tensor.ndim) + own
        ring = "ink" if is_first and is_stretched else None
        return cell._replace(ring=ring, at=own, name=tensor.element_name(own))

    verdict = badge("stretched: a view", "view") if is_stretched else Scene()
    strides = code("stride ", *coloured(view.strides, view.colours), colour="muted")
    count = label(f"reads {counted(tensor.numel, 'element')}", colour="muted")
    facts = column(_shape(view), strides, count if is_stretched else Scene(), gap=1)
    return column(title(tensor.name, verdict), _grid(view).with_cells(mark), facts)


def _after(sign: str, scene: Scene) -> Scene:
    symbol = pad(code(sign, size=24), 4, 0)
    return Scene().place(symbol, 0, 50).place(scene, symbol.width + 14, 0)

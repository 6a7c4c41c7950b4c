"""Operations that slide a window over an image: convolutions and pools."""

import math
from functools import cache
from typing import Any

from tensorlab.core.geometry import Index, Shape
from tensorlab.language import phrase, say
from tensorlab.nn.functional.convolution import Slide, slides
from tensorlab_widgets.pictures.operation.plan import (
    ADDED,
    Call,
    Formula,
    Plan,
    Recipe,
    Region,
    one,
)
from tensorlab_widgets.what_if.computing import single


def convolution(call: Call) -> Plan:
    x, weight = call.operands["input"], call.operands["weight"]
    dtypes, shape = _results(call)
    moves = _moves(call, weight.shape[2:], 1)
    filters, depth = weight.shape[:2]
    filters_in_group = filters // call.settings.get("groups", 1)

    def recipe(_: int, index: Index) -> Recipe:
        *batch, which = index[: -len(moves)]
        placed = map(_placed, moves, x.shape[-len(moves) :], index[-len(moves) :])
        own, under = zip(*placed, strict=True)
        first = which // filters_in_group * depth
        window = Region("input", (*single(tuple(batch)), range(first, first + depth), *under))
        kernel = Region("weight", (*single((which,)), range(depth), *own))
        bias = one("bias", [which]) if "bias" in call.operands else None
        return Recipe([window, kernel], company=index, plus=bias)

    notice = say(
        "Each element is one window of {image}, multiplied by {kernel} and added up. The next "
        "window reads the same storage, from a later slot.",
        image=x.name,
        kernel=weight.name,
    )
    if any(move.after for move in moves):
        notice += " " + say("Padding holds zeros, so it is left out of the sum.")
    reads = math.prod(weight.shape[1:])
    return Plan(recipe, notice, dtypes, shape, x.colours, ADDED, reads, window_dims=len(moves))


def pool(call: Call) -> Plan:
    dtypes, shape = _results(call)
    x, size = call.operands["input"], call.settings["kernel_size"]
    moves, is_average = _moves(call, size, size), call.name.startswith("avg")

    @cache
    def shares() -> Any:
        """On an image of ones, each average is its window's count over its divisor."""
        library = call.calculator.library
        return call.run([library.ones(1, *x.shape[-len(moves) :], dtype=library.float64)])[0][0]

    def recipe(_: int, index: Index) -> Recipe:
        place = index[-len(moves) :]
        under = (taken for _, taken in map(_placed, moves, x.shape[-len(moves) :], place))
        window = Region("input", (*single(index[: -len(moves)]), *under))
        divisor = round(window.size / shares()[place].item()) if is_average else None
        return Recipe([window], company=index, divisor=divisor)

    if is_average:
        notice = phrase("Each element is the average of one window of {image}, in one channel.")
    else:
        notice = phrase("Each element is the largest in one window of {image}, in one channel.")
    formula = ADDED if is_average else Formula("max(", ", ", ")")
    notice, reads = say(notice, image=x.name), math.prod(move.size for move in moves)
    return Plan(recipe, notice, dtypes, shape, x.colours, formula, reads, window_dims=len(moves))


def _moves(call: Call, size: Any, usual_stride: Any) -> list[Slide]:
    setting = call.settings.get
    stride, dims = setting("stride") or usual_stride, 2 if call.name.endswith("2d") else 1
    return slides(dims, size, stride, setting("padding", 0), setting("dilation", 1))


def _placed(move: Slide, length: int, position: int) -> tuple[range, range]:
    """A window's own indices that lie on the image and not on padding, and the image's there.

    >>> _placed(Slide(size=3, step=2, before=1), 5, 0)
    (range(1, 3), range(0, 2))
    """
    start = position * move.step - move.before
    under = range(start, start + move.span, move.dilation)
    first, stop = (sum(index < edge for index in under) for edge in (0, length))
    return range(first, stop), under[first:stop]


def _results(call: Call) -> tuple[list[Any], Shape]:
    """Their dtypes and their shape."""
    results = call.on_stand_ins()
    sum(call.calculator.zeros(t, (1,)) for t in call.operands.values())  # They must share a device.
    return [result.dtype for result in results], tuple(results[0].shape)

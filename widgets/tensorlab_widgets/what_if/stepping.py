"""What a typed step would do: the real method, called on a stand-in that has no values.

So the user's tensor cannot be changed, every library is treated alike, and a copy of a billion
elements costs only the few cells that are drawn.
"""

import difflib
import warnings
from collections.abc import Callable
from functools import cache
from operator import attrgetter
from typing import Any

import tensorlab
from tensorlab.core.geometry import Index, Shape
from tensorlab.core.tensor import Tensor
from tensorlab.language import say
from tensorlab_widgets.controls import InputError
from tensorlab_widgets.scene.shown import ShownTensor, ravel, unravel
from tensorlab_widgets.what_if.computing import stand_in
from tensorlab_widgets.what_if.parsing import Link
from tensorlab_widgets.what_if.selecting import select

Move = Callable[[Tensor], Tensor]

MOST_DIMENSIONS = 16
MOST_ELEMENTS = 10**12
LONGEST_RULER = 10**7

ATTRIBUTES = ("T", "mT")
REORDERING = ("flip", "fliplr", "flipud", "rot90", "repeat", "tile")  # Other copies keep the order.
METHODS = (
    *("view", "reshape", "permute", "transpose", "contiguous", "clone", "flatten", "unflatten"),
    *("ravel", "t", "swapaxes", "swapdims", "movedim", "moveaxis", "squeeze", "unsqueeze"),
    *("expand", "broadcast_to", "narrow", "select", "unfold", "diagonal", *REORDERING),
)
NUMPY_METHODS: dict[str, Callable[..., Tensor]] = {  # Where an array's own means something else.
    "transpose": lambda x, *axes: x.permute(*axes) if axes else x.T,
    "flatten": lambda x: x.clone(memory_format=tensorlab.contiguous_format).view(-1),
    "copy": lambda x: x.clone(memory_format=tensorlab.contiguous_format),
}


def take_step(tensor: ShownTensor, step: Link, number: int) -> ShownTensor:
    """The result of one step. If that is a copy, its storage gets this `number`.

    A step that a library would refuse raises the library's error; a typo raises `InputError`.
    """
    name = tensor.name + step.source
    if step.name == "[]":
        return select(tensor, step.args or (), name, number)
    move, source = move_for(step, tensor.library), stand_in(tensor)
    try:
        with warnings.catch_warnings(action="ignore"):
            result = move(source)
    except TypeError as error:
        raise InputError(f"{step.source[1:]}: {error}") from None
    if result.ndim > max(MOST_DIMENSIONS, tensor.ndim):
        limit = say("Too many dimensions to draw: the limit is {limit}.", limit=MOST_DIMENSIONS)
        raise InputError(limit)
    if result.numel() > max(MOST_ELEMENTS, tensor.numel):
        raise InputError(say("Too many elements: the limit is {limit:,}.", limit=MOST_ELEMENTS))
    layout = result._geometry
    if result._storage is source._storage:
        return tensor.viewed(name, layout)

    def in_order(index: Index) -> Index:
        return unravel(ravel(index, layout.shape), tensor.shape)

    origin = origins(move, tensor.shape, layout.numel) if step.name in REORDERING else in_order
    return tensor.copied(name, number, layout, lambda index: tensor.slot(origin(index)))


def move_for(step: Link, library: str) -> Move:
    """The step as a function. `InputError` is for one that makes no sense on any tensor."""
    name, own = step.name, NUMPY_METHODS if library == "numpy" else {}
    if name in ATTRIBUTES:
        if step.args is not None:
            raise InputError(say("{name} takes no brackets: write just {name}", name=name))
        return attrgetter(name)
    if name not in METHODS and name not in own:
        refused = say("“{name}” is not a step that can be drawn here.", name=name)
        if close := difflib.get_close_matches(name, [*METHODS, *own], n=1):
            raise InputError(f"{refused} {say('Did you mean {name}?', name=close[0])}")
        raise InputError(f"{refused} {say('Try {names}.', names=', '.join(('T', *METHODS)))}")
    if step.args is None:
        raise InputError(say("{name} is a method, so it needs brackets: {name}(…)", name=name))
    if name in own:
        return lambda x: own[name](x, *step.args or (), **step.kwargs)
    return lambda x: getattr(x, name)(*step.args or (), **step.kwargs)


def origins(move: Move, shape: Shape, count: int) -> Callable[[Index], Index]:
    """Where each of a result's `count` elements was, for a move that treats dimensions apart.

    The move is made on a ruler for each dimension: its indices, lying along that dimension.

    >>> origins(lambda x: x.flip(1), (1000, 1000), 10**6)((2, 3))
    (2, 996)
    """
    copies = count // max(tensorlab.Size(shape).numel(), 1)
    if max(shape, default=0) * copies > LONGEST_RULER:
        limit = say(
            "This is drawn for sizes of up to {limit:,}, repeats included.", limit=LONGEST_RULER
        )
        raise InputError(limit)

    @cache
    def ruler(dim: int) -> Any:
        along = [size if other == dim else 1 for other, size in enumerate(shape)]
        return move(tensorlab.arange(shape[dim]).view(along)).numpy()

    def read(marks: Any, index: Index) -> Any:
        found = marks[tuple(i % size for i, size in zip(index, marks.shape, strict=True))]
        return found if found.ndim else int(found)

    return lambda index: tuple(read(ruler(dim), index) for dim in range(len(shape)))

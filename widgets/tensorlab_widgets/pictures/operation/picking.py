"""Operations in which the values of an index or a mask say where each element comes from."""

import itertools
import math
from collections.abc import Callable
from dataclasses import replace

from tensorlab.core.arguments import wrap_dim
from tensorlab.core.broadcasting import broadcast
from tensorlab.core.errors import index_out_of_bounds
from tensorlab.core.geometry import Index, Shape
from tensorlab.inspection.memory.libraries import Value
from tensorlab.language import phrase, say
from tensorlab_widgets.pictures.operation.plan import (
    MOST_READS,
    Call,
    Plan,
    Recipe,
    Unknowable,
    one,
    replaced,
)
from tensorlab_widgets.scene.shown import ShownTensor
from tensorlab_widgets.what_if.computing import unstretched


def by_index(call: Call) -> Plan:
    """`index_select` and `gather`."""
    x, picks = call.operands["input"], call.operands["index"]
    dtypes, dim = call.rehearse(), wrap_dim(call.settings["dim"], x.ndim)
    is_gather, size = call.name == "gather", x.shape[dim] if x.ndim else 1
    position_at = _positions(picks, dim, size)

    def recipe(_: int, index: Index) -> Recipe:
        at = index if is_gather else (index[dim] if index else 0,) * picks.ndim
        source = replaced(index or (0,) * x.ndim, dim, position_at(at))[: x.ndim]
        return Recipe([one("input", source)], one("index", at), company=at)

    if is_gather:
        _check_reach(x, picks, dim)
    shape = picks.shape if is_gather else replaced(x.shape, dim, picks.numel)
    picked = phrase("Each value of {index} picks a whole slice along dimension {dim}.")
    if is_gather:
        picked = phrase("Each value of {index} picks one element along dimension {dim}.")
    notice = say(picked, index=picks.name, dim=dim)
    colours = x.colours if len(shape) == x.ndim else None
    return Plan(recipe, notice, dtypes, shape, colours)


def embedding(call: Call) -> Plan:
    picks, table = call.operands["input"], call.operands["weight"]
    if call.settings.get("max_norm") is not None:
        raise Unknowable(say("max_norm writes to the table, and a picture changes no tensor."))
    dtypes, shape = replace(call, settings={}).rehearse(), call.result_shape()
    row_at = _positions(picks, 0, table.shape[0])

    def recipe(_: int, index: Index) -> Recipe:
        at = index[:-1]
        source = one("weight", (row_at(at), index[-1]))
        return Recipe([source], one("input", at), company=at)

    notice = say(
        "Each value of {index} picks a whole row of {table}, so the result has one more dimension.",
        index=picks.name,
        table=table.name,
    )
    return Plan(recipe, notice, dtypes, shape)


def masked_select(call: Call) -> Plan:
    x, mask = call.operands["input"], call.operands["mask"]
    shape, dtypes = _common_shape(call), call.rehearse()
    if math.prod(shape) > MOST_READS:
        raise Unknowable(
            say(
                "The result is 1-d, with an element for each True in {mask}. Its length is not "
                "counted here, for a picture reads at most {limit:,} elements: try a slice.",
                mask=mask.name,
                limit=MOST_READS,
            )
        )
    everywhere = _elements(shape)
    truths = _known(mask, [unstretched(index, mask.shape) for index in everywhere])
    kept = list(itertools.compress(everywhere, truths))

    def recipe(_: int, index: Index) -> Recipe:
        source, chooser = (unstretched(kept[index[0]], t.shape) for t in (x, mask))
        return Recipe([one("input", source)], one("mask", chooser))

    notice = say(
        "The elements at which {mask} is True, in reading order. The result is 1-d.", mask=mask.name
    )
    return Plan(recipe, notice, dtypes, (len(kept),), ["ink"])


def choice(call: Call) -> Plan:
    """`where` and `masked_fill`."""
    keys = ("condition", "input", "other") if call.name == "where" else ("mask", "value", "input")
    mask, if_true, if_false = (call.operands[key] for key in keys)
    shape, dtypes = _common_shape(call), call.rehearse()

    def recipe(_: int, index: Index) -> Recipe:
        at = unstretched(index, mask.shape)
        [truth] = _known(mask, [at])
        key = keys[1] if truth else keys[2]
        source = one(key, unstretched(index, call.operands[key].shape))
        return Recipe([source], one(keys[0], at), company=key)

    notice = say(
        "Where {mask} is True, the element comes from {first}. Everywhere else, it comes from "
        "{second}.",
        mask=mask.name,
        first=if_true.name,
        second=if_false.name,
    )
    return Plan(recipe, notice, dtypes, shape)


def _common_shape(call: Call) -> Shape:
    return broadcast(*(tensor.shape for tensor in call.operands.values()))


def _check_reach(x: ShownTensor, picks: ShownTensor, dim: int) -> None:
    sizes = enumerate(zip(picks.shape, x.shape, strict=False))
    if picks.numel and any(wanted > size for other, (wanted, size) in sizes if other != dim):
        larger = phrase("{index} may be larger than {shape} only in dimension {dim}.")
        raise RuntimeError(say(larger, index=picks.shape, shape=x.shape, dim=dim))


def _positions(picks: ShownTensor, dim: int, size: int) -> Callable[[Index], int]:
    """A reader of an index's values. All are checked now, or if they are many, as each is read."""

    def checked(position: Value) -> int:
        assert isinstance(position, int)
        if not 0 <= position < size:
            raise index_out_of_bounds(position, dim, size)
        return position

    for value in _known(picks, _elements(picks.shape) if picks.numel <= MOST_READS else []):
        checked(value)
    return lambda at: checked(_known(picks, [at])[0])


def _elements(shape: Shape) -> list[Index]:
    return list(itertools.product(*map(range, shape))) if all(shape) else []


def _known(tensor: ShownTensor, indices: list[Index]) -> list[Value]:
    values = tensor.values(indices)
    if None in values:
        unknown = phrase("The result depends on the values of {name}, and it has none.")
        raise Unknowable(say(unknown, name=tensor.name))
    return values

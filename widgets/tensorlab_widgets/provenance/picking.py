"""Operations in which the values of an index or a mask say where each element comes from."""

import itertools
import math

from tensorlab.core.arguments import wrap_dim
from tensorlab.core.broadcasting import broadcast
from tensorlab.core.geometry import Shape
from tensorlab.inspection.libraries import Value
from tensorlab.inspection.reasons import why_no_broadcast
from tensorlab_widgets.computing import unstretched
from tensorlab_widgets.provenance.plan import (
    MOST_READS,
    Call,
    Plan,
    Recipe,
    Result,
    one,
    replaced,
    require,
)
from tensorlab_widgets.scene.marks import Index
from tensorlab_widgets.scene.shown import ShownTensor


class Unknowable(ValueError):
    """The call may well work, but drawing its result would mean reading too much."""


def by_index(call: Call) -> Plan:
    """`index_select` and `gather`."""
    x, picks = call.operands["input"], call.operands["index"]
    dtypes, dim = call.rehearse(), wrap_dim(call.settings["dim"], x.ndim)
    is_gather, size = call.name == "gather", x.shape[dim] if x.ndim else 1

    def checked(value: Value) -> int:
        if not isinstance(value, int) or not 0 <= value < size:
            raise IndexError(f"{picks.name} holds {value}, but dimension {dim} has size {size}.")
        return value

    def recipe(_: int, index: Index) -> Recipe:
        at = index if is_gather else (index[dim] if index else 0,) * picks.ndim
        position = checked(_known(picks, [at])[0])
        source = replaced(index or (0,) * x.ndim, dim, position)[: x.ndim]
        return Recipe([one("input", source)], one("index", at), company=at)

    for value in _known(picks, _elements(picks.shape) if picks.numel <= MOST_READS else []):
        checked(value)
    if is_gather:
        _check_reach(x, picks, dim)
    shape = picks.shape if is_gather else replaced(x.shape, dim, picks.numel)
    picked = "one element" if is_gather else "a whole slice"
    notice = f"Each value of {picks.name} picks {picked} along dimension {dim}."
    colours = x.colours if len(shape) == x.ndim else None
    return Plan({0: Result("result", shape, colours)}, recipe, notice, dtypes)


def masked_select(call: Call) -> Plan:
    x, mask = call.operands["input"], call.operands["mask"]
    shape, dtypes = _common_shape(call), call.rehearse()
    if math.prod(shape) > MOST_READS:
        raise Unknowable(
            f"The result is 1-d, with an element for each True in {mask.name}. Its length is not "
            f"counted here, for a picture reads at most {MOST_READS:,} elements: try a slice."
        )
    everywhere = _elements(shape)
    truths = _known(mask, [unstretched(index, mask.shape) for index in everywhere])
    kept = list(itertools.compress(everywhere, truths))

    def recipe(_: int, index: Index) -> Recipe:
        source, chooser = (unstretched(kept[index[0]], t.shape) for t in (x, mask))
        return Recipe([one("input", source)], one("mask", chooser))

    notice = f"The elements at which {mask.name} is True, in reading order. The result is 1-d."
    return Plan({0: Result("result", (len(kept),), ["ink"])}, recipe, notice, dtypes)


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

    notice = (
        f"Where {mask.name} is True, the element comes from {if_true.name}. Everywhere else, it "
        f"comes from {if_false.name}."
    )
    return Plan({0: Result("result", shape)}, recipe, notice, dtypes)


def _common_shape(call: Call) -> Shape:
    tensors = call.operands.values()
    require(why_no_broadcast([(tensor.name, tensor.shape) for tensor in tensors]))
    return broadcast(*(tensor.shape for tensor in tensors))


def _check_reach(x: ShownTensor, picks: ShownTensor, dim: int) -> None:
    sizes = enumerate(zip(picks.shape, x.shape, strict=False))
    if picks.numel and any(wanted > size for other, (wanted, size) in sizes if other != dim):
        raise RuntimeError(f"{picks.shape} may be larger than {x.shape} only in dimension {dim}.")


def _elements(shape: Shape) -> list[Index]:
    return list(itertools.product(*map(range, shape))) if all(shape) else []


def _known(tensor: ShownTensor, indices: list[Index]) -> list[Value]:
    values = tensor.values(indices)
    if None in values:
        raise Unknowable(f"The result depends on the values of {tensor.name}, and it has none.")
    return values

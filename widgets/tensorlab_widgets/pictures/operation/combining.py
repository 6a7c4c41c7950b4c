"""Operations that make each element out of many: reductions, running totals and products."""

import math
from collections.abc import Sequence

from tensorlab.core.arguments import wrap_dim, wrap_dims
from tensorlab.core.geometry import Index
from tensorlab.language import phrase, say, say_count
from tensorlab.ops.linalg.products import paired_dims
from tensorlab_widgets.pictures.operation.plan import (
    ADDED,
    Call,
    Formula,
    Plan,
    Recipe,
    Region,
    dims_named,
    replaced,
)
from tensorlab_widgets.scene.words import listed
from tensorlab_widgets.what_if.computing import single, stand_in, unstretched

MULTIPLIED = Formula("", " × ", "")
FORMULAS = {"sum": ADDED, "cumsum": ADDED, "prod": MULTIPLIED, "cumprod": MULTIPLIED}
PAIRINGS = {  # by whether the left has rows, and whether the right has columns
    (True, True): phrase(
        "Each element pairs a row of {a} with a column of {b}, multiplies the pairs and adds "
        "them up."
    ),
    (True, False): phrase(
        "Each element pairs a row of {a} with all of {b}, multiplies the pairs and adds them up."
    ),
    (False, True): phrase(
        "Each element pairs all of {a} with a column of {b}, multiplies the pairs and adds them up."
    ),
    (False, False): phrase(
        "Each element pairs all of {a} with all of {b}, multiplies the pairs and adds them up."
    ),
}


def reduction(call: Call) -> Plan:
    key, x = call.first
    dtypes, dims = call.rehearse(), _reduced_dims(call)
    keepdim = call.settings.get("keepdim", False)
    left = [dim for dim in range(x.ndim) if keepdim or dim not in dims]
    shape = tuple(1 if dim in dims else x.shape[dim] for dim in left)
    colours = [x.colours[dim] for dim in left]

    def recipe(_: int, index: Index) -> Recipe:
        fixed = dict(zip(left, single(index), strict=True))
        ranges = (range(size) if dim in dims else fixed[dim] for dim, size in enumerate(x.shape))
        return Recipe([Region(key, tuple(ranges))], company=index)

    count = math.prod(x.shape[dim] for dim in dims)
    formula = FORMULAS.get(call.name, Formula(f"{call.name}(", ", ", ")"))
    notice = _about_reducing(dims, count, keepdim, len(dtypes) > 1)
    return Plan(recipe, notice, dtypes, shape, colours, formula, count)


def running(call: Call) -> Plan:
    key, x = call.first
    dtypes, dim = call.rehearse(), wrap_dim(call.settings["dim"], x.ndim)

    def recipe(_: int, index: Index) -> Recipe:
        ranges = replaced(single(index), dim, range(index[dim] + 1)) if index else ()
        return Recipe([Region(key, ranges)], company=index)

    notice = say(
        "Each element takes in all before it along dimension {dim}, so the shape stays.", dim=dim
    )
    longest = x.shape[dim] if x.ndim else 1
    return Plan(recipe, notice, dtypes, x.shape, x.colours, FORMULAS[call.name], longest)


def matrix_product(call: Call) -> Plan:
    (left, a), (right, b) = call.operands.items()
    shape, dtypes = call.result_shape(), call.rehearse()
    rows, columns = a.shape[-2:-1], b.shape[-1:] if b.ndim > 1 else ()
    inner, batch = range(a.shape[-1]), shape[: max(a.ndim, b.ndim, 2) - 2]

    def recipe(_: int, index: Index) -> Recipe:
        which, rest = index[: len(batch)], single(index[len(batch) :])
        row = (*single(unstretched(which, a.shape[:-2])), *rest[: len(rows)], inner)
        column = (*single(unstretched(which, b.shape[:-2])), inner, *rest[len(rows) :])
        return Recipe([Region(left, row), Region(right, column)], company=index)

    notice = say(PAIRINGS[bool(rows), bool(columns)], a=a.name, b=b.name)
    notice += " " + say("The inner size, {size}, disappears.", size=len(inner))
    if batch:
        notice += " " + say(
            "The batch dimensions, {shape}, only say which two matrices meet.", shape=batch
        )
    return Plan(recipe, notice, dtypes, shape, formula=ADDED, reads_each=2 * len(inner))


def contraction(call: Call) -> Plan:
    """`tensordot`, and `outer`, which pairs no dimensions at all."""
    (left, a), (right, b) = call.operands.items()
    shape, dtypes = call.result_shape(), call.rehearse()
    dims = call.settings.get("dims", 2 if call.name == "tensordot" else 0)
    paired_a, paired_b = paired_dims(dims, stand_in(a), stand_in(b))

    def recipe(_: int, index: Index) -> Recipe:
        fixed = iter(single(index))
        regions = []
        for key, x, paired in ((left, a, paired_a), (right, b, paired_b)):
            ranges = (range(n) if dim in paired else next(fixed) for dim, n in enumerate(x.shape))
            regions.append(Region(key, tuple(ranges), paired))
        return Recipe(regions, company=index)

    notice = say("Every element of {a} is multiplied by every element of {b}.", a=a.name, b=b.name)
    if paired_a:
        notice = say(
            "The products are added up along {a_dims} of {a}, paired with {b_dims} of {b}. The "
            "result has the dimensions that are left.",
            a_dims=dims_named(paired_a),
            a=a.name,
            b_dims=dims_named(paired_b),
            b=b.name,
        )
    reads = math.prod(a.shape[d] for d in paired_a) + math.prod(b.shape[d] for d in paired_b)
    return Plan(recipe, notice, dtypes, shape, formula=ADDED, reads_each=reads)


def _reduced_dims(call: Call) -> Sequence[int]:
    ndim = call.first[1].ndim
    dim = call.settings.get("dim", -1 if call.name == "mode" else None)
    if dim in ((), []) and call.name in ("all", "any"):  # Elsewhere, no dimensions means all.
        return ()
    if dim in (None, (), []) or isinstance(dim, bool) or ndim == 0:  # std(x, False) is unbiased=
        return range(ndim)
    return sorted(wrap_dims(dim, ndim))


def _about_reducing(dims: Sequence[int], count: int, keepdim: bool, has_indices: bool) -> str:
    if not dims:
        return say("No dimension is reduced, so each element stands alone.")
    numbers = listed([*map(str, dims)])
    if keepdim and len(dims) == 1:
        fate = say_count(
            "Dimension {dims} stays with size 1, ready to broadcast: each element of the result is "
            "made from {count:,} element.",
            "Dimension {dims} stays with size 1, ready to broadcast: each element of the result is "
            "made from {count:,} elements.",
            count,
            dims=numbers,
        )
    elif keepdim:
        fate = say_count(
            "Dimensions {dims} stay with size 1, ready to broadcast: each element of the result is "
            "made from {count:,} element.",
            "Dimensions {dims} stay with size 1, ready to broadcast: each element of the result is "
            "made from {count:,} elements.",
            count,
            dims=numbers,
        )
    elif len(dims) == 1:
        fate = say_count(
            "Dimension {dims} disappears: each element of the result is made from {count:,} "
            "element.",
            "Dimension {dims} disappears: each element of the result is made from {count:,} "
            "elements.",
            count,
            dims=numbers,
        )
    else:
        fate = say_count(
            "Dimensions {dims} disappear: each element of the result is made from {count:,} "
            "element.",
            "Dimensions {dims} disappear: each element of the result is made from {count:,} "
            "elements.",
            count,
            dims=numbers,
        )
    positions = say("indices says where along it each value was found.")
    return f"{fate} {positions}" if has_indices else fate

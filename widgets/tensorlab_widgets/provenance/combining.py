"""Operations that make each element out of many: reductions, running totals and products."""

import math
from collections.abc import Sequence

from tensorlab.core.arguments import wrap_dim, wrap_dims
from tensorlab.core.broadcasting import broadcast
from tensorlab.inspection.reasons import InnerSizes, why_no_product
from tensorlab_widgets.computing import single, unstretched
from tensorlab_widgets.provenance.plan import (
    Call,
    Formula,
    Plan,
    Recipe,
    Region,
    Result,
    dims_named,
    replaced,
    require,
)
from tensorlab_widgets.scene.marks import Index
from tensorlab_widgets.scene.palette import dimension_colour
from tensorlab_widgets.scene.words import counted

ADDED, MULTIPLIED = Formula("", " + ", ""), Formula("", " × ", "")
FORMULAS = {"sum": ADDED, "cumsum": ADDED, "prod": MULTIPLIED, "cumprod": MULTIPLIED}


def reduction(call: Call) -> Plan:
    key, x = call.first
    dtypes, dims = call.rehearse(), _reduced_dims(call)
    keepdim = call.settings.get("keepdim", False)
    left = [dim for dim in range(x.ndim) if keepdim or dim not in dims]
    shape = tuple(1 if dim in dims else x.shape[dim] for dim in left)
    names = ["result"] if len(dtypes) == 1 else ["values", "indices"]
    results = [Result(name, shape, [x.colours[dim] for dim in left]) for name in names]

    def recipe(_: int, index: Index) -> Recipe:
        fixed = dict(zip(left, single(index), strict=True))
        ranges = (range(size) if dim in dims else fixed[dim] for dim, size in enumerate(x.shape))
        return Recipe([Region(key, tuple(ranges))], company=index)

    count = math.prod(x.shape[dim] for dim in dims)
    formula = FORMULAS.get(call.name, Formula(f"{call.name}(", ", ", ")"))
    notice = _about_reducing(dims, count, keepdim, len(dtypes) > 1)
    return Plan(dict(enumerate(results)), recipe, notice, dtypes, formula, count)


def running(call: Call) -> Plan:
    key, x = call.first
    dtypes, dim = call.rehearse(), wrap_dim(call.settings["dim"], x.ndim)

    def recipe(_: int, index: Index) -> Recipe:
        ranges = replaced(single(index), dim, range(index[dim] + 1)) if index else ()
        return Recipe([Region(key, ranges)], company=index)

    notice = f"Each element takes in all before it along dimension {dim}, so the shape stays."
    results, longest = {0: Result("result", x.shape, x.colours)}, x.shape[dim] if x.ndim else 1
    return Plan(results, recipe, notice, dtypes, FORMULAS[call.name], longest)


def matrix_product(call: Call) -> Plan:
    (left, a), (right, b) = call.operands.items()
    require(why_no_product((a.name, a.shape), (b.name, b.shape)))
    dtypes = call.rehearse()
    if call.name == "bmm" and a.shape[0] != b.shape[0]:
        raise RuntimeError(f"bmm needs equal batches, not {a.shape[0]} and {b.shape[0]}.")
    batch = broadcast(a.shape[:-2], b.shape[:-2])
    rows, columns = a.shape[-2:-1], b.shape[-1:] if b.ndim > 1 else ()
    inner = range(a.shape[-1])

    def recipe(_: int, index: Index) -> Recipe:
        which, rest = index[: len(batch)], single(index[len(batch) :])
        row = (*single(unstretched(which, a.shape[:-2])), *rest[: len(rows)], inner)
        column = (*single(unstretched(which, b.shape[:-2])), inner, *rest[len(rows) :])
        return Recipe([Region(left, row), Region(right, column)], company=index)

    notice = (
        f"Each element pairs {'a row of' if rows else 'all of'} {a.name} with "
        f"{'a column of' if columns else 'all of'} {b.name}, multiplies the pairs and adds them "
        f"up. The inner size, {len(inner)}, disappears."
    )
    if batch:
        notice += f" The batch dimensions, {batch}, only say which two matrices meet."
    results = {0: Result("result", batch + rows + columns)}
    return Plan(results, recipe, notice, dtypes, ADDED, 2 * len(inner))


def contraction(call: Call) -> Plan:
    """`tensordot`, and `outer`, which pairs no dimensions at all."""
    (left, a), (right, b) = call.operands.items()
    paired_a, paired_b = _paired_dims(call)
    for dims in zip(paired_a, paired_b, strict=False):
        clash = InnerSizes((a.name, b.name), (a.shape, b.shape), dims)
        require(clash if len({*clash.sizes} - {1}) > 1 else None)
    dtypes = call.rehearse()
    free_a = [size for dim, size in enumerate(a.shape) if dim not in paired_a]
    free_b = [size for dim, size in enumerate(b.shape) if dim not in paired_b]

    def recipe(_: int, index: Index) -> Recipe:
        fixed = iter(single(index))
        regions = [
            Region(
                key, tuple(range(n) if d in dims else next(fixed) for d, n in enumerate(s)), dims
            )
            for key, s, dims in ((left, a.shape, paired_a), (right, b.shape, paired_b))
        ]
        return Recipe(regions, company=index)

    notice = f"Every element of {a.name} is multiplied by every element of {b.name}."
    if paired_a:
        notice = (
            f"The products are added up along {dims_named(paired_a)} of {a.name}, paired with "
            f"{dims_named(paired_b)} of {b.name}. The result has the dimensions that are left."
        )
    shape = (*free_a, *free_b)
    reads = math.prod(a.shape[d] for d in paired_a) + math.prod(b.shape[d] for d in paired_b)
    result = Result("result", shape, [dimension_colour(dim) for dim in range(len(shape))])
    return Plan({0: result}, recipe, notice, dtypes, ADDED, reads)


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
        return "No dimension is reduced, so each element stands alone."
    verb = ("stay", "disappear")[not keepdim] + "s" * (len(dims) == 1)
    fate = f"{verb} with size 1, ready to broadcast" if keepdim else verb
    positions = " indices says where along it each value was found." if has_indices else ""
    made = f"each element of the result is made from {counted(count, 'element')}"
    return f"{dims_named(dims).capitalize()} {fate}: {made}.{positions}"


def _paired_dims(call: Call) -> tuple[Sequence[int], Sequence[int]]:
    a, b = call.operands.values()
    dims = call.settings.get("dims", 2 if call.name == "tensordot" else 0)
    if not isinstance(dims, int):
        of_a, of_b = dims
        return wrap_dims(of_a, a.ndim), wrap_dims(of_b, b.ndim)
    if not 0 <= dims <= min(a.ndim, b.ndim):
        raise RuntimeError(f"Shapes {a.shape} and {b.shape} have no {dims} dimensions to pair.")
    return range(a.ndim - dims, a.ndim), range(dims)

"""Questions on memory: whether a step gives a view, and what a write then reaches."""

import math
from functools import partial
from random import Random

from tensorlab.course.practice import pieces
from tensorlab.course.practice.pieces import counting, listed
from tensorlab.course.practice.question import ERROR, Draft, Slip, Topic, answer_of
from tensorlab.inspection.words import typed_index
from tensorlab.language import phrase

SHARES = "y.untyped_storage().data_ptr() == x.untyped_storage().data_ptr()"
EVEN_HOPS = phrase(
    "A dimension has one stride, so there is a view exactly when each new dimension can hop "
    "evenly through storage."
)


def contiguous_of_a_part(rng: Random) -> Draft:
    sizes = pieces.shape(rng, 2)
    steps = f"[{_block(rng, sizes)}].contiguous()"
    why = phrase("`contiguous` copies only if the elements are out of order, or have gaps.")
    return _view_or_copy(sizes, steps, why)


def reshape_of_a_view(ndim: int, rng: Random) -> Draft:
    sizes, step, new = _to_reshape(ndim, rng)
    return _view_or_copy(sizes, f"{step}.reshape({listed(new)})", EVEN_HOPS)


def view_of_a_view(ndim: int, rng: Random) -> Draft:
    sizes, step, new = _to_reshape(ndim, rng)
    new[rng.randrange(len(new))] = -1
    return Draft(
        [counting(sizes), f"y = x{step}", f"y.view({listed(new)}).shape"],
        EVEN_HOPS,
        f'reshaper(x, "{step}.view({listed(new)})")',
        [
            Slip(
                f"y.reshape({listed(new)}).shape",
                "assumed-view",
                phrase("The count is right, but `view` may not copy, and the hops are uneven."),
            ),
            Slip(
                f"None if y.is_contiguous() else {ERROR!r}",
                "view-needs-contiguous",
                phrase("`view` does not need a contiguous tensor. It needs only even hops."),
            ),
        ],
    )


def write_through_a_name(rng: Random) -> Draft:
    size = rng.randint(4, 6)
    part = typed_index([pieces.some_slice(rng, size)])
    positions = rng.sample(range(size), rng.randint(2, 3))
    after = rng.choice([".clone()", ".flip(0)", ".reshape(-1)", ".contiguous()", ".long()", " + 0"])
    picked = rng.choice([f"x[{part}]", f"x[{part}]", f"x[{positions}]", f"x[{part}]{after}"])
    return _write((size,), picked, rng)


def write_through_a_matrix(rng: Random) -> Draft:
    sizes = rng.choice([(2, 3), (3, 2)])
    row, column = rng.randrange(sizes[0]), rng.randrange(sizes[1])
    parts = [f"[{row}]", f"[:, {column}]", f".T[{column}]", f"[:, {column}].contiguous()"]
    picked = rng.choice([*parts, ".reshape(-1)", ".T.reshape(-1)", f"[{row}].contiguous()"])
    return _write(sizes, f"x{picked}", rng)


def _view_or_copy(sizes: tuple[int, ...], steps: str, why: str) -> Draft:
    return Draft(
        [counting(sizes), f"y = x{steps}", SHARES],
        why,
        f'reshaper(x, "{steps}")',
        [
            Slip("True", "assumed-view", phrase("This step gives a view only when it can.")),
            Slip("False", "assumed-copy", phrase("This step copies only when it must.")),
        ],
    )


def _write(sizes: tuple[int, ...], picked: str, rng: Random) -> Draft:
    value, position = rng.choice([10, 20, 30, 50, 70, 90]), rng.choice([0, 1, -1])
    writes = [f"y[{position}] = {value}", f"y += {value}", f"y.fill_({value})", f"y[:] = {value}"]
    write = rng.choice([*writes, writes[0], f"y = y + {value}"])
    setup = [counting(sizes), f"y = {picked}"]
    # x counts from 0, so the values that y starts with are the slots that they came from.
    slots = answer_of([*setup, "y.tolist()"])
    written = f"x.flatten().index_put((torch.tensor({slots}),), y).view_as(x).tolist()"
    return Draft(
        [*setup, write, "x.tolist()"],
        phrase("A write reaches `x` only through a view. `y = ...` is no write: it moves a name."),
        "show(x, y)",
        [
            Slip(
                repr(answer_of([setup[0], "x.tolist()"])),
                "assumed-copy",
                phrase("`y` is a view here, so a write to it lands in the storage of `x`."),
            ),
            Slip(written, "assumed-view", phrase("`y` has a storage of its own here."))
            if write in writes
            else Slip(written, "rebinding-writes", phrase("That `=` only moves the name `y`.")),
        ],
    )


def _block(rng: Random, sizes: tuple[int, ...]) -> str:
    """Every number is written out, so that only the numbers tell a view from a copy."""
    parts = []
    for size in sizes:
        start = rng.choice([0, rng.randrange(size)])
        parts.append(slice(start, rng.choice([size, rng.randint(start + 1, size)])))
    return typed_index(parts)


def _to_reshape(ndim: int, rng: Random) -> tuple[tuple[int, ...], str, list[int]]:
    """A shape, a slice of a matrix or a permute of a block, and a new shape for that."""
    while True:
        sizes = pieces.shape(rng, ndim)
        turned = f".permute({listed(pieces.some_order(rng, len(sizes)))})"
        step = turned if len(sizes) == 3 else f"[{_block(rng, sizes)}]"
        old = answer_of([counting(sizes), f"x{step}.shape"])
        if answer_of([counting(sizes), f"x{step}.is_contiguous()"]) and rng.random() < 0.7:
            continue  # any shape will do for those, so they teach the least
        count = math.prod(old)
        divisors = [size for size in range(2, count) if count % size == 0]
        first = rng.choice(divisors or [1])
        if divisors and (first, count // first) != old:
            return sizes, step, [first, count // first]


TOPICS = [
    Topic(
        "view-or-copy",
        5,
        phrase("View or copy"),
        phrase("Answer True if `y` is a view of `x`, and False if it is a copy."),
        [contiguous_of_a_part, partial(reshape_of_a_view, 2), partial(reshape_of_a_view, 3)],
        outcomes=[True, False],
    ),
    Topic(
        "will-it-view",
        5,
        phrase("Will it view?"),
        phrase("Answer with a tuple, or with the word error."),
        [partial(view_of_a_view, 2), partial(view_of_a_view, 3)],
        outcomes=[None, None, None, ERROR, ERROR],
    ),
    Topic(
        "writes",
        7,
        phrase("What a write reaches"),
        phrase("Answer with a list."),
        [write_through_a_name, write_through_a_name, write_through_a_matrix],
    ),
]

"""Questions on shapes, strides and offsets: what an index or a permute does to them."""

from random import Random

from tensorlab.course.practice import pieces
from tensorlab.course.practice.pieces import counting, listed
from tensorlab.course.practice.question import ERROR, Draft, Slip, Topic
from tensorlab.inspection.words import typed_index
from tensorlab.language import phrase

NEW_STRIDES = Slip(
    "torch.empty(y.shape).stride()",
    "assumed-copy",
    phrase("Those would be the strides of a new tensor. A view reads the storage of `x`."),
)
SIZES = Slip(
    "y.shape",
    "shape-for-strides",
    phrase("That is the shape. A stride is how far one step goes in storage."),
)
NO_OFFSET = Slip(
    "0", "offset-ignored", phrase("A view reads the storage of `x`, and starts further along it.")
)


def strides_of_a_slice(rng: Random) -> Draft:
    sizes = pieces.shape(rng, rng.choice([2, 2, 3]))
    parts = pieces.some_index(rng, sizes)
    stepless = [slice(None) if isinstance(part, slice) else part for part in parts]
    return Draft(
        [counting(sizes), f"y = x[{typed_index(parts)}]", "y.stride()"],
        phrase("A step multiplies the stride. A start or a stop leaves it alone."),
        f'slicer(x, "{typed_index(parts)}")',
        [
            Slip(
                f"x[{typed_index(stepless)}].stride()",
                "step-ignored",
                phrase("Those are the strides of `x`. A step makes each hop longer."),
            ),
            NEW_STRIDES,
            SIZES,
        ],
    )


def strides_of_a_permute(rng: Random) -> Draft:
    sizes = pieces.shape(rng, 3)
    order = pieces.some_order(rng, 3)
    backwards = [order.index(dim) for dim in range(3)]
    return Draft(
        [counting(sizes), f"y = x.permute({listed(order)})", "y.stride()"],
        phrase("`permute` moves no element. Each size takes its stride along."),
        f'reshaper(x, "permute({listed(order)})")',
        [
            Slip(
                "x.stride()",
                "strides-unchanged",
                phrase("Those are the strides of `x`. They change places with their sizes."),
            ),
            Slip(
                f"x.permute({listed(backwards)}).stride()",
                "dimensions-out-of-order",
                phrase("Each number says where a new dimension comes from, not where one goes."),
            ),
            NEW_STRIDES,
            SIZES,
        ],
    )


def offset_of_a_slice(rng: Random) -> Draft | None:
    sizes = pieces.shape(rng, rng.choice([2, 2, 3]))
    parts = pieces.some_index(rng, sizes)
    starts = sum(_first(part, size) for part, size in zip(parts, sizes, strict=True))
    if not starts:
        return None
    return Draft(
        [counting(sizes), f"y = x[{typed_index(parts)}]", "y.storage_offset()"],
        phrase("Each start moves the offset by start × stride."),
        f'slicer(x, "{typed_index(parts)}")',
        [
            NO_OFFSET,
            Slip(
                str(starts),
                "strides-ignored",
                phrase("That adds the starts. Each must first be multiplied by its stride."),
            ),
        ],
    )


def offset_in_a_view(rng: Random) -> Draft:
    sizes = pieces.shape(rng, 2)
    first = [pieces.some_slice(rng, size) for size in sizes]
    left = [len(range(size)[part]) for part, size in zip(first, sizes, strict=True)]
    step, left = rng.choice([(".T", left[::-1]), (f"[{typed_index(first)}]", left)])
    second = typed_index([rng.randrange(1, left[0]), slice(rng.randrange(1, left[1]), None)])
    return Draft(
        [counting(sizes), f"y = x{step}", f"y[{second}].storage_offset()"],
        phrase("Begin at the offset of `y`, and hop by the strides of `y`."),
        f'slicer(y, "{second}")',
        [
            Slip(
                f"torch.empty(y.shape)[{second}].storage_offset()",
                "assumed-copy",
                phrase("That would hold if `y` had a storage of its own. It reads that of `x`."),
            ),
            NO_OFFSET,
        ],
    )


def shape_of_a_slice(rng: Random) -> Draft:
    sizes = pieces.shape(rng, rng.choice([2, 3]))
    parts: list[object] = [*pieces.some_index(rng, sizes)]
    dim = rng.randrange(len(sizes))
    start = rng.randrange(sizes[dim])
    traps = [slice(start, start + 1), slice(start, sizes[dim] + 2), start + rng.randrange(3)]
    parts[dim] = rng.choice(traps)
    overruns = parts[dim] is traps[1]
    if rng.random() < 0.25:
        parts.insert(rng.randint(0, len(parts)), None)
    kept = [slice(0, 1) if isinstance(part, int) else part for part in parts]
    return Draft(
        [counting(sizes), f"x[{typed_index(parts)}].shape"],
        phrase(
            "An integer removes its dimension, and must be in range. A slice keeps its dimension, "
            "and stops at the end. `None` adds one."
        ),
        f'slicer(x, "{typed_index(parts)}")',
        [
            Slip(
                f"x[{typed_index(kept)}].shape",
                "dimension-kept",
                phrase(
                    "An integer is not a slice of one: it has to name a position, and picks it."
                ),
            ),
            Slip(
                f"x[{typed_index(parts)}].squeeze().shape",
                "dimension-lost",
                phrase("A dimension of size 1 is still a dimension."),
            ),
            Slip(
                f"x[{typed_index([_with_its_stop(part) for part in parts])}].shape",
                "off-by-one",
                phrase("A slice ends before its stop."),
            ),
            Slip(
                repr(ERROR if overruns else None),
                "slice-must-fit",
                phrase("Only an integer can be out of range. A slice just stops at the end."),
            ),
        ],
    )


def _first(part: pieces.Part, size: int) -> int:
    return part % size if isinstance(part, int) else range(size)[part][0]


def _with_its_stop(part: object) -> object:
    if isinstance(part, slice) and part.stop is not None:
        return slice(part.start, part.stop + 1 or None, part.step)
    return part


TOPICS = [
    Topic(
        "strides",
        3,
        phrase("Strides"),
        phrase("Answer with a tuple, such as (4, 1)."),
        [strides_of_a_slice, strides_of_a_slice, strides_of_a_slice, strides_of_a_permute],
    ),
    Topic(
        "offset",
        3,
        phrase("Offset"),
        phrase("Answer with a number."),
        [offset_of_a_slice, offset_in_a_view],
    ),
    Topic(
        "slice-shapes",
        4,
        phrase("Shapes of slices"),
        phrase("Answer with a tuple, or with the word error."),
        [shape_of_a_slice],
    ),
]

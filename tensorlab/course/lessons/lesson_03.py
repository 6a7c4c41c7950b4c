"""Exercises of lesson 03."""

import math

import tensorlab as torch
from tensorlab.course.authoring import Lesson, Mistake, cases

lesson = Lesson(3, "Storage, strides and offset")


@lesson.prediction(
    hints=[
        "Draw 2 rows of 5, and number the slots 0 to 9, row by row. How many slots is it from "
        "an element to the one below?",
        "To get to the next row you must pass a whole row. To get to the next column, one element.",
    ],
    why="A step down skips a whole row, which is 5 slots. A step to the right is 1 slot.",
    mistakes=[
        Mistake(
            (2, 5),
            "shape-for-strides",
            "That is the shape, which counts elements. A stride counts the slots between "
            "neighbours.",
        ),
        Mistake(
            (2, 1),
            "column-major",
            "A step down skips a whole row. Is a row as long as the number of rows?",
        ),
        Mistake(
            (1, 2),
            "column-major",
            "Those strides would store it column by column. It is stored row by row.",
        ),
        Mistake((1, 5), "reversed"),
        Mistake((20, 4), "strides-in-bytes", "Those count bytes. A tensor's strides count slots."),
    ],
)
def strides_of_two_by_five():
    return torch.zeros(2, 5).stride()


def _without_offset(index, strides, offset):
    return sum(i * stride for i, stride in zip(index, strides, strict=True))


@lesson.exercise(
    inputs=[
        "index = (1, 2); strides = (4, 1); offset = 0",
        "index = (2, 1); strides = (1, 4); offset = 3",
        "index = (3,); strides = (2,); offset = 5",
        "index = (0, 0); strides = (5, 1); offset = 7",
        "index = (3, 2); strides = (10, 3); offset = 2",
        "index = (1, 2, 3); strides = (20, 5, 1); offset = 0",
        "index = (2, 0, 1); strides = (1, 12, 3); offset = 4",
        "index = (1, 3, 2, 4); strides = (60, 0, 10, 2); offset = 9",
    ],
    hints=[
        "Stand on the tensor's first element, then take the steps along each dimension in turn.",
        "`zip(index, strides)` pairs each number of steps with the length of one such step.",
        "Start with `slot = offset`, and add `i * stride` for each pair.",
    ],
    why="The tensor starts at its offset, and each dimension adds its steps times its stride.",
    mistakes=[
        Mistake(
            _without_offset,
            "offset-ignored",
            "The steps are right, but they start from slot 0. Where does this tensor start?",
        ),
        Mistake(
            lambda index, strides, offset: _without_offset(index, strides, 0) + offset * len(index),
            "offset-repeated",
            "The offset is added once for each dimension. It is only where the walk starts.",
        ),
        Mistake(
            lambda index, strides, offset: _without_offset(index, strides, 0) - offset,
            "wrong-sign",
            "The offset is taken away. The tensor starts that many slots after slot 0.",
        ),
        Mistake(
            lambda index, strides, offset: offset + _without_offset(index, strides[::-1], 0),
            "reversed",
            "The first index is paired with the last stride. Each dimension has its own stride.",
        ),
        Mistake(
            lambda index, strides, offset: offset + sum(index),
            "strides-ignored",
            "That counts the steps, but a step is not always one slot long.",
        ),
        Mistake(
            lambda index, strides, offset: offset + sum(index) + sum(strides),
            "added-not-multiplied",
            "Three steps of four slots are twelve slots, not seven.",
        ),
        Mistake(
            lambda index, strides, offset: (
                offset + _without_offset(index, strides, 0) - sum(strides)
            ),
            "off-by-one",
            "That counts indices from 1. Index 0 means no steps at all.",
        ),
        Mistake(
            lambda index, strides, offset: (
                offset + _without_offset(index, strides, 0) + sum(strides)
            ),
            "off-by-one",
            "That takes one step too many along each dimension. Index 0 means no steps at all.",
        ),
        Mistake(
            lambda index, strides, offset: offset + index[0] * strides[0],
            "dimensions-left-out",
            "Only the first dimension is counted. Is there a `return` inside the loop?",
        ),
        Mistake(
            lambda index, strides, offset: offset + index[-1] * strides[-1],
            "dimensions-left-out",
            "Only the last dimension is counted. Does the loop have `=` where it needs `+=`?",
        ),
        Mistake(
            lambda index, strides, offset: offset + index[0] * strides[0] + index[1] * strides[1],
            "fixed-rank",
        ),
    ],
)
def address(index, strides, offset):
    """Return the slot of the element at index, for any number of dimensions."""
    slot = offset
    for i, stride in zip(index, strides, strict=True):
        slot += i * stride
    return slot


@lesson.exercise(
    inputs=cases(shape=[(2, 3), (4, 2), (3, 3), (5,), (2, 3, 4), (4, 1, 3), (3, 5, 2, 4)]),
    hints=[
        "Work out (2, 3, 4) on paper, from the right. How many elements does a step along each "
        "dimension pass?",
        "The last stride is 1. Each other stride is the one to its right, times the size to its "
        "right.",
        "Loop over `reversed(shape)` with `step = 1`: put `step` at the front of a list, then "
        "multiply `step` by the size.",
    ],
    why="A step along a dimension passes everything inside it: the product of the sizes after it.",
    mistakes=[
        Mistake(
            lambda shape: [math.prod(shape[:dim]) for dim in range(len(shape))],
            "column-major",
            "Those strides store it column by column: the first one is 1. In reading order it is "
            "the last dimension whose neighbours lie side by side.",
        ),
        Mistake(
            lambda shape: [math.prod(shape[:dim]) for dim in reversed(range(len(shape)))],
            "wrong-end",
            "It multiplies the sizes from the front of the shape. A step passes everything in the "
            "dimensions after it.",
        ),
        Mistake(
            lambda shape: [math.prod(shape[dim:]) for dim in range(len(shape))],
            "off-by-one",
            "Each stride includes its own dimension's size. Only the sizes after it count.",
        ),
        Mistake(
            lambda shape: [*shape[1:], 1],
            "product-forgotten",
            "That works for a matrix. With more dimensions, a step passes all those after it, "
            "not only the next.",
        ),
        Mistake(
            lambda shape: shape,
            "shape-for-strides",
            "That is the shape, which counts elements. A stride counts the slots between "
            "neighbours.",
        ),
        *(
            Mistake(
                lambda shape, size=size: [size * stride for stride in torch.zeros(shape).stride()],
                "strides-in-bytes",
                "Those count bytes, as numpy's strides do. A tensor's strides count slots.",
            )
            for size in (4, 8)
        ),
        Mistake(lambda shape: torch.zeros(shape).stride()[::-1], "reversed"),
    ],
)
def contiguous_strides(shape):
    """Return the strides of a contiguous tensor of this shape, as a tuple or a list."""
    strides = []
    step = 1
    for size in reversed(shape):
        strides.insert(0, step)
        step *= size
    return strides


@lesson.prediction(
    hints=[
        "Nothing moves in the storage. A step down in `x.T` is which step in `x`?",
        "`x` has strides (4, 1), and its two dimensions change places, each with its own stride.",
    ],
    why="The two dimensions change places, and each takes its size and its stride with it.",
    mistakes=[
        Mistake(
            (3, 1),
            "assumed-copy",
            "Those would be the strides of a new 4×3 tensor. But `.T` makes no new storage: "
            "it must find its elements where `x` left them.",
        ),
        Mistake(
            (4, 1),
            "strides-unchanged",
            "Those are the strides of `x`. With them, a step down would still go down `x`.",
        ),
        Mistake((4, 3), "shape-for-strides", "That is its shape. How many slots is each step?"),
    ],
)
def strides_after_transpose():
    return torch.arange(10, 22).view(3, 4).T.stride()


@lesson.prediction(
    hints=[
        "The offset is the slot of a tensor's first element. Which element of `x` is that?",
        "Row 2 begins with `x[2, 0]`. Put that index into the formula for a slot.",
    ],
    why="Row 2 starts two steps down, and each step is 4 slots.",
    mistakes=[
        Mistake(2, "strides-ignored", "That is the number of steps down. How long is each step?"),
        Mistake(18, "value-for-slot", "That is the value there. In which slot does it lie?"),
        Mistake(4, "off-by-one", "That is where row 1 starts. Rows count from 0."),
        Mistake(0, "assumed-copy", "A new storage would start at 0, but a row is only a view."),
    ],
)
def offset_of_row_two():
    return torch.arange(10, 22).view(3, 4)[2].storage_offset()


@lesson.prediction(
    hints=[
        "Which of `t` and `c` reads the storage of `x`?",
        "Only the write through `t` reaches `x`. In `t`, rows and columns have changed places.",
    ],
    why="`t` is a view, and its [0, 1] is the slot that `x` calls [1, 0]. `c` has its own storage.",
    mistakes=[
        Mistake([[0, 0], [0, 0]], "assumed-copy", "One of the two writes does reach `x`."),
        Mistake([[0, 0], [7, 9]], "assumed-view", "Does a clone read the storage of `x`?"),
        Mistake([[0, 0], [0, 9]], "assumed-view", "Which is the copy: `.T`, or `.clone()`?"),
        Mistake([[0, 7], [0, 0]], "transposed"),
    ],
)
def after_two_writes():
    x = torch.tensor([[0, 0], [0, 0]])
    t = x.T
    c = x.clone()
    t[0, 1] = 7
    c[1, 1] = 9
    return x


@lesson.exercise(
    inputs=[
        "scores = torch.tensor([[3, 8, 5], [7, 2, 9]]); bonus = 10",
        "scores = torch.tensor([[4, 1], [6, 2], [9, 5]]); bonus = 3",
        "scores = torch.tensor([[4, 1], [6, 2]]); bonus = 2",
        "scores = torch.tensor([[4, 1], [6, 2], [9, 5]]).T; bonus = 5",
    ],
    result="copy",
    hints=[
        "`scores[0]` is a view. Whose storage does `+=` write to?",
        "The row needs a storage of its own before anything is added to it.",
        "`scores[0].clone()` has one. So has the result of a plain `+`.",
    ],
    why="`+` puts its result in a new storage. `row = scores[0].clone()`, then `+=`, works too.",
    mistakes=[
        Mistake(lambda scores, bonus: scores[0].add_(bonus), "input-changed"),
        Mistake(lambda scores, bonus: scores[:, 0] + bonus, "wrong-dimension"),
        Mistake(lambda scores, bonus: scores[1] + bonus, "off-by-one"),
    ],
)
def first_row_with_bonus(scores, bonus):
    """Return row 0 with the bonus added, and leave scores as it was."""
    return scores[0] + bonus

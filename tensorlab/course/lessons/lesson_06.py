"""Exercises of lesson 06."""

import math

import tensorlab as torch
from tensorlab.course.authoring import Lesson, Mistake, cases, literal

lesson = Lesson(6, "Empty tensors and hand-made strides")


@lesson.prediction(
    hints=[
        "Imagine the worst thing that the three slots might hold at the start.",
        "Suppose that they all hold `nan`. Follow each line: is any `nan` left?",
    ],
    why="`fill_` writes every slot without reading it. `*=` reads first, and `nan` times 0 is "
    "`nan`. The slice never touches `x[0]`.",
    mistakes=[
        Mistake(
            (True, True, False),
            "read-before-write",
            "`*=` reads the old value before it writes. Is every float times 0 equal to 0?",
        ),
        Mistake((True, False, True), "off-by-one", "Which elements does `1:` reach? Count from 0."),
        Mistake(
            (True, True, True),
            "empty-taken-for-zeros",
            "That would hold if `x` began as zeros. It may begin as anything, even `nan`.",
        ),
    ],
)
def which_are_safe():
    filled, multiplied, sliced = torch.full((3, 3), torch.nan)
    filled.fill_(1)
    multiplied *= 0
    sliced[1:] = 1
    return tuple(not x.isnan().any() for x in (filled, multiplied, sliced))


@lesson.exercise(
    inputs=[
        "a = torch.tensor([1, 2, 3]); b = torch.tensor([10, 20, 30])",
        f"a = {literal(2, floats=True)}; b = {literal(2, floats=True, seed=1)}",
        f"a = {literal(4)}; b = {literal(4, seed=1)}",
        "a = torch.tensor([4]); b = torch.tensor([9])",
        f"a = {literal(6)}[::2]; b = {literal(5, seed=3)}[2:]",
        "a = torch.tensor([7, 7, 2]).double(); b = torch.tensor([2, 7, 5]).double()",
    ],
    hints=[
        "Make room for the result first. Which of its positions belong to `a`, and which to `b`?",
        "`a` goes to positions 0, 2, 4, ... A slice with a step can stand on the left of `=`.",
        "Start with `torch.empty(2 * len(a), dtype=a.dtype)`, and assign to `[::2]` and `[1::2]`.",
    ],
    why="The even and the odd positions are all the positions, so nothing is left uninitialised.",
    mistakes=[
        Mistake(
            lambda a, b: torch.stack([a, b], 1).flatten().float(),
            "wrong-dtype",
            "The values are right, but `empty` gives float32 unless you pass it a `dtype=`.",
        ),
        Mistake(
            lambda a, b: torch.cat([a, b]),
            "joined-not-interleaved",
            "That is all of `a` and then all of `b`. They should take turns.",
        ),
        Mistake(lambda a, b: torch.stack([b, a], 1).flatten(), "arguments-swapped"),
        Mistake(lambda a, b: torch.stack([a, b], 1), "wrong-shape"),
    ],
)
def take_turns(a, b):
    """Return a[0], b[0], a[1], b[1], ... as a 1-d tensor of their dtype."""
    both = torch.empty(2 * len(a), dtype=a.dtype)
    both[::2] = a
    both[1::2] = b
    return both


@lesson.prediction(
    hints=[
        "Use the formula of lesson 03 to find each slot. Slot 0 holds 10.",
        "Start at slot 1. A step to the right is 2 slots, and a step down is 5.",
    ],
    why="The first row reads slots 1, 3 and 5. The second starts 5 slots later, at slot 6.",
    mistakes=[
        Mistake([[10, 12, 14], [15, 17, 19]], "offset-ignored", "In which slot does it start?"),
        Mistake(
            [[1, 3, 5], [6, 8, 10]],
            "slots-for-values",
            "Those are the right slots. What does each of them hold?",
        ),
        Mistake(
            [[11, 16, 21], [13, 18, 23]],
            "column-major",
            "The first stride is for a step down, and the second for a step to the right.",
        ),
        Mistake(
            [[11, 13, 15], [20, 22, 24]],
            "stride-from-row-end",
            "A stride is counted from the start of one row to the start of the next.",
        ),
    ],
)
def read_by_hand():
    return torch.arange(10, 22).as_strided((2, 3), (5, 2), 1)


@lesson.exercise(
    inputs=[
        f"x = {literal(5)}; size = 2",
        f"x = {literal(6)}; size = 3",
        f"x = {literal(7)}; size = 3",
        f"x = {literal(7, seed=1)}; size = 4",
        f"x = {literal(4)}; size = 4",
        f"x = {literal(4, seed=1)}; size = 1",
        f"x = {literal(7, seed=2)}[2:]; size = 2",
        f"x = {literal(9)}[::2]; size = 2",
        f"x = {literal(5, 3)}[:, 1]; size = 3",
    ],
    result="view",
    hints=[
        "How far along the storage is the next window? And the next element of one window?",
        "Both steps are one element of `x`, which is `x.stride(0)` slots and not always 1.",
        "The shape is `(len(x) - size + 1, size)`. Give `as_strided` that, the two strides, and "
        "no offset.",
    ],
    why="A step down and a step to the right are the same step, so the rows overlap in storage.",
    mistakes=[
        Mistake(lambda x, size: x.as_strided((len(x) - size + 1, size), (1, 1)), "contiguous-only"),
        Mistake(
            lambda x, size: x.as_strided((len(x) - size + 1, size), x.stride() * 2, 0),
            "offset-ignored",
        ),
        Mistake(
            lambda x, size: x.unfold(0, size, size),
            "windows-do-not-overlap",
            "Each window starts where the last one ended. It should start one element later.",
        ),
        Mistake(lambda x, size: x.unfold(0, size, 1)[:-1], "off-by-one"),
        Mistake(lambda x, size: x.unfold(0, size, 1).T, "transposed"),
        Mistake(lambda x, size: x.unfold(0, size, 1).clone(), "copy-not-view"),
    ],
)
def windows(x, size):
    """Return a view of the 1-d x in which each run of size neighbours is a row."""
    step = x.stride(0)
    return x.as_strided((len(x) - size + 1, size), (step, step))


@lesson.prediction(
    hints=[
        "Write down where each window starts, and where it ends.",
        "They start at 0, 3, 6, ... The last element is number 11. Which windows are full?",
    ],
    why="Windows of 4 start at 0, 3 and 6. One that started at 9 would not be full.",
    mistakes=[
        Mistake(
            (4, 4), "off-by-one", "Does your last window have enough elements left to be full?"
        ),
        Mistake(
            (4, 3),
            "arguments-swapped",
            "The size of a window comes before the step, and each window is a row.",
        ),
        Mistake((9, 4), "step-ignored", "That would be right for a step of 1."),
    ],
)
def shape_of_unfold():
    return torch.arange(12).unfold(0, 4, 3).shape


def _with_first_row_zeroed(rows):
    rows[0] = 0
    return rows


@lesson.exercise(
    inputs=cases(
        x=[literal(4), literal(5), literal(6), literal(7, floats=True), f"{literal(9)}[::2]"],
        size=[2, 3, 4, 3, 2],
    ),
    hints=[
        "How many slots does `rows` have, and how many elements?",
        "It is the windows that overlap, so it is the windows that need slots of their own.",
        "Use the same calls in another order: `unfold` first, and then `clone` what it gives.",
    ],
    why="In a clone of the windows, every element has its own slot. Windows of a clone overlap.",
    mistakes=[
        Mistake(
            lambda x, size: _with_first_row_zeroed(x.clone().unfold(0, size, 1)),
            "wrote-to-overlap",
            "The zeros show in other rows too, because those rows read the same slots. Give each "
            "element a slot of its own before you write.",
        ),
        Mistake(
            lambda x, size: x.unfold(0, size, 1).clone(),
            "step-missing",
            "Those are the windows, but row 0 has not been set to zero.",
        ),
        Mistake(
            lambda x, size: _with_first_row_zeroed(x.unfold(0, size, size).clone()),
            "windows-do-not-overlap",
            "Each window starts where the last one ended. It should start one element later.",
        ),
    ],
)
def silence_first_window(x, size):
    """Return the windows of the 1-d x, with zeros in row 0 only. Leave x as it was."""
    rows = x.unfold(0, size, 1).clone()
    rows[0] = 0
    return rows


def _slot(index, strides):
    return sum(i * stride for i, stride in zip(index, strides, strict=True))


@lesson.exercise(
    inputs=cases(
        shape=[(2, 3), (2, 3), (5, 3), (4,), (3, 4), (2, 3, 4), (3, 2), (1, 3)],
        strides=[(8, 2), (3, 1), (1, 1), (3,), (0, 1), (20, 5, 1), (1, 5), (9, 2)],
    ),
    hints=[
        "Which element lies furthest along the storage?",
        "The last one, whose index is size - 1 in every dimension. Find its slot.",
        "Add up `(size - 1) * stride` over the dimensions. Then add 1, as slots count from 0.",
    ],
    why="No stride is negative, so the last element has the highest slot. The storage ends there.",
    mistakes=[
        Mistake(
            lambda shape, strides: _slot([size - 1 for size in shape], strides),
            "off-by-one",
            "That is the number of the last slot. Slots count from 0, so how many are there?",
        ),
        Mistake(
            lambda shape, strides: math.prod(shape),
            "elements-for-slots",
            "That counts the elements. Gaps need more slots than that, and overlaps need fewer.",
        ),
        *(
            Mistake(
                lambda shape, strides, extra=extra: _slot(shape, strides) + extra,
                "size-for-last-index",
                "That goes a step too far in each dimension. The last index is one less than the "
                "size.",
            )
            for extra in (0, 1)
        ),
        Mistake(
            lambda shape, strides: shape[0] * strides[0],
            "contiguous-only",
            "That is right for contiguous strides. Find the slot of the last element instead.",
        ),
    ],
)
def slots_needed(shape, strides):
    """Return the fewest slots that a storage needs for this shape and these strides."""
    last_slot = sum((size - 1) * stride for size, stride in zip(shape, strides, strict=True))
    return last_slot + 1

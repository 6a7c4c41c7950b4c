"""Exercises of lesson 17."""

import numpy as np

from tensorlab import libtorch as torch
from tensorlab.course.authoring import Lesson, Mistake
from tensorlab.libtorch import Slice

lesson = Lesson(17, "The same tensors in C++")

MATRICES = [
    "x = torch.arange(12).view([3, 4])",
    "x = torch.arange(16).view([4, 4])",
    "x = torch.arange(15).view([3, 5]).t()",
    "x = torch.arange(30).view([5, 6]).index([Slice(1), Slice(1)])",
]


def frames(*sizes):
    return [
        f"frame = np.arange({rows * columns * 3}, dtype=np.uint8).reshape({rows}, {columns}, 3)"
        for rows, columns in sizes
    ]


@lesson.prediction(
    hints=[
        "The way the numbers are laid out on the page is not the place to look.",
        "The braces in the last line hold one size for each dimension. How many are there?",
    ],
    why="`{3}` is one dimension of size 3. C++ prints a vector one value to a line, so that it "
    "only looks like a column.",
    mistakes=[
        Mistake([3, 1], "dimension-kept", "It looks like a column, but read the last line."),
        Mistake([4], "factor-as-value", "The line that ends in `*` is a factor, not an element."),
        Mistake([4, 1], "factor-as-value", "The line that ends in `*` is a factor, not a row."),
    ],
)
def sizes_behind_the_printout():
    return torch.tensor([0.002, 0.0035, 0.005]).sizes()


@lesson.prediction(
    hints=[
        "`Slice` takes its arguments as start, stop, step, and you may leave off the end.",
        "So a lone argument is the first of those three. Write it with a colon.",
    ],
    why="`Slice(2)` is `2:`. Its one argument is the start, unlike that of Python's `range(2)`.",
    mistakes=[
        Mistake([10, 11], "stop-for-start", "That is `:2`. `Slice` does not read like `range`."),
        Mistake(12, "dimension-lost", "That is what the integer 2 gives. A slice gives a run."),
        Mistake([10, 12, 14], "step-for-start", "That is `::2`, which needs three arguments."),
    ],
)
def slice_with_one_argument():
    return torch.arange(10, 15).index([Slice(2)]).to_tensorlab().tolist()


@lesson.exercise(
    inputs=MATRICES,
    result="view",
    hints=[
        "Translate each side of the comma by itself, and put the two in a list.",
        "Wherever Python leaves a gap beside a colon, C++ needs a `None` to keep the place.",
        "`1:` is `Slice(1)`, and `::2` is `Slice(None, None, ?)`.",
    ],
    why="`index` takes one entry for each dimension. The step is the third argument of `Slice`, so "
    "two `None`s must come before it.",
    mistakes=[
        Mistake(
            lambda x: x.index([Slice(1), Slice(2)]),
            "step-for-start",
            "`Slice(2)` is `2:`. A step is the third argument, so it needs two before it.",
        ),
        Mistake(
            lambda x: x.index([Slice(1), Slice(None, 2)]),
            "step-for-stop",
            "`Slice(None, 2)` is `:2`, with one colon. Each colon is a comma in `Slice`.",
        ),
        Mistake(
            lambda x: x.index([1, Slice(None, None, 2)]),
            "dimension-lost",
            "A bare 1 is row 1 alone. `1:` has a colon, so it is a `Slice`.",
        ),
        Mistake(lambda x: x.index([Slice(1), Slice(None, None, 2)]).clone(), "copy-not-view"),
    ],
)
def thin_out(x):
    """Return the view that Python writes as x[1:, ::2]."""
    return x.index([Slice(1), Slice(None, None, 2)])


def fill_the_picked_copy(x, limit):
    x.index([x > limit]).fill_(limit)


@lesson.exercise(
    inputs=[f"{line}; limit = {5 + number}" for number, line in enumerate(MATRICES)],
    hints=[
        "Is what a mask picks out a view, or a copy? Where does `fill_` then write?",
        "In Python, `x[mask] = limit` is a single step, and never makes that copy.",
        "Its C++ spelling is `x.index_put_([?], ?)`.",
    ],
    why="Indexing with a mask copies, so `fill_` changed a tensor that was then thrown away. "
    "`index_put_` writes straight into `x`.",
    mistakes=[
        Mistake(
            fill_the_picked_copy,
            "input-unchanged",
            "`x` is as it was: the result went into a copy, such as `index` makes for a mask.",
        ),
        Mistake(
            lambda x, limit: x.index_put_([x < limit], limit),
            "comparison-reversed",
            "That raises the small elements. It is those above the limit that should change.",
        ),
    ],
)
def cap_in_place(x, limit):
    """Lower every element of x that is above the limit to the limit, in the caller's tensor."""
    x.index_put_([x > limit], limit)


def ignore_the_padding(data, rows, columns, step):
    return torch.from_blob(data, [rows, columns], torch.kByte)


@lesson.exercise(
    inputs=[
        f"data = np.arange({rows * step}, dtype=np.uint8); "
        f"rows = {rows}; columns = {columns}; step = {step}"
        for rows, columns, step in [(2, 3, 4), (3, 3, 8), (4, 2, 5), (2, 4, 4)]
    ],
    result="view",
    hints=[
        "How many slots lie between a pixel and the one below it? And the one to its right?",
        "Those are the strides, and `from_blob` takes a list of them after the sizes.",
        "`torch.from_blob(data, [rows, columns], [?, 1], torch.kByte)`",
    ],
    why="Going down a row passes the padding too, so the first stride is `step`. The padding stays "
    "in the storage, and is simply never read.",
    mistakes=[
        Mistake(
            ignore_the_padding,
            "padding-read",
            "The first row is right, and then the padding slides in. Without strides, `from_blob` "
            "takes each row to start where the last one ended.",
        ),
        Mistake(
            lambda data, rows, columns, step: torch.from_blob(data, [rows, step], torch.kByte),
            "padding-kept",
            "The rows start in the right places, but the padding is showing as extra columns.",
        ),
        Mistake(
            lambda data, rows, columns, step: torch.from_blob(data, [rows, columns], [step, 1]),
            "bytes-as-floats",
            "With no dtype, `from_blob` reads floats of 4 bytes each. Say `torch.kByte`.",
        ),
    ],
)
def borrow_padded(data, rows, columns, step):
    """Return a rows × columns kByte view of data, whose rows start step bytes apart."""
    return torch.from_blob(data, [rows, columns], [step, 1], torch.kByte)


@lesson.prediction(
    hints=[
        "For each line, ask whether the call has any work to do.",
        "It is already contiguous, and already holds bytes. Only a new storage keeps the 7.",
    ],
    why="`contiguous` and `toType` hand back the same memory when there is nothing to change. "
    "Only the conversion to kFloat had to copy.",
    mistakes=[
        Mistake([7, 7, 7], "assumed-copy", "Two of these calls copy only when they must."),
        Mistake([7, 0, 7], "assumed-copy", "Does `contiguous` copy a contiguous tensor?"),
        Mistake([0, 7, 7], "assumed-copy", "Does `toType` copy when the dtype is already right?"),
        Mistake([0, 0, 0], "assumed-view", "A float takes 4 bytes. Can it lie in the same slots?"),
    ],
)
def who_keeps_the_seven():
    data = np.array([7], np.uint8)
    x = torch.from_blob(data, [1], torch.kByte)
    kept = [x.contiguous(), x.toType(torch.kByte), x.toType(torch.kFloat)]
    data[0] = 0
    return [int(each.item()) for each in kept]


def as_it_lies(frame):
    return torch.from_blob(frame, list(frame.shape), torch.kByte)


@lesson.exercise(
    inputs=frames((2, 4), (3, 3), (4, 2), (1, 1)),
    result="copy",
    hints=[
        "There are three jobs: borrow the bytes as they lie, reorder the dimensions, and own them.",
        "The bytes lie as rows, columns, channels, so those are the sizes for `from_blob`.",
        "After `from_blob(frame, [rows, columns, 3], torch.kByte)` come a `permute` and one call "
        "that always copies.",
    ],
    why="`from_blob` must describe the bytes as they really lie, and `permute` then moves the "
    "channels. Both only borrow: `clone` is what makes the frame safe to keep.",
    mistakes=[
        Mistake(
            lambda frame: as_it_lies(frame).permute([2, 0, 1]),
            "view-not-copy",
            "The values are right, but they are still the camera's: the next frame will replace "
            "them.",
        ),
        Mistake(
            lambda frame: as_it_lies(frame).permute([2, 0, 1]).contiguous(),
            "copies-only-sometimes",
            "`contiguous` copies only when it must. A frame of one pixel is contiguous in any "
            "order, so it still lies on the camera's memory. Use the call that always copies.",
        ),
        Mistake(
            lambda frame: torch.from_blob(frame, [3, *frame.shape[:2]], torch.kByte).clone(),
            "scrambled",
            "Sizes do not move bytes. Giving `from_blob` the channels first reads them as if they "
            "lay that way, and mixes the colours. Borrow them as they lie, then `permute`.",
        ),
    ],
)
def keep_frame(frame):
    """Return a channels × rows × columns kByte tensor that is safe from the next frame."""
    rows, columns, channels = frame.shape
    borrowed = torch.from_blob(frame, [rows, columns, channels], torch.kByte)
    return borrowed.permute([2, 0, 1]).clone()

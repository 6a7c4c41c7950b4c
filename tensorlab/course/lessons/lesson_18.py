"""Exercises of lesson 18."""

from tensorlab import torch7 as torch
from tensorlab.course.authoring import Lesson, Mistake

lesson = Lesson(18, "Torch7 tensors")


@lesson.prediction(
    hints=[
        "This lesson has already printed a plain `torch.Tensor`. What type did it say?",
        "`prices` is a DoubleTensor. Find its bits in the list above, and turn them into bytes.",
    ],
    why="Torch7's default is `torch.DoubleTensor`, of 8 bytes an element. Many programs switched "
    "to Float in their first line, and PyTorch made that the default.",
    mistakes=[
        Mistake(4, "default-is-float", "That is a Float, as the tutorial claims. It is wrong."),
        Mistake(64, "bits-for-bytes", "That is the number of bits. There are 8 to a byte."),
    ],
)
def bytes_in_a_default_element():
    return torch.DoubleTensor().elementSize()


def from_zero(index, strides, offset):
    return offset + sum(i * stride for i, stride in zip(index, strides, strict=True))


@lesson.exercise(
    inputs=[
        "index = (2, 3); strides = (4, 1); offset = 1",
        "index = (1, 1); strides = (1, 4); offset = 6",
        "index = (3,); strides = (5,); offset = 2",
        "index = (3, 4, 5); strides = (49, 7, 1); offset = 1",
    ],
    hints=[
        "Try the first element, whose indices are all 1. Which slot must come out?",
        "Index 1 is no steps from the start, and index 3 is two steps.",
        "Add `(i - 1) * stride` to the offset for each pair in `zip(index, strides)`.",
    ],
    why="An index is one more than the number of steps taken. The offset and the answer are both "
    "slots counted from 1, so they need no correction.",
    mistakes=[
        Mistake(from_zero, "counted-from-zero", "That is PyTorch's formula: index 1 takes a step."),
        Mistake(
            lambda index, strides, offset: from_zero([i - 1 for i in index], strides, offset - 1),
            "off-by-one",
            "That slot is counted from 0. Torch7's first slot is 1, as the offset already knows.",
        ),
        Mistake(
            lambda index, strides, offset: from_zero([i - 1 for i in index], strides, 1),
            "offset-ignored",
            "That is right only for a tensor that starts at slot 1. Start from the offset.",
        ),
    ],
)
def lua_address(index, strides, offset):
    """Return the slot of the element at index, with everything counted from 1."""
    return offset + sum((i - 1) * stride for i, stride in zip(index, strides, strict=True))


@lesson.exercise(
    inputs=[
        "x = torch.range(1, 12).view(3, 4)",
        "x = torch.range(1, 25).view(5, 5)",
        "x = torch.range(1, 24).view(4, 6).t()",
        "x = torch.range(1, 25).view(5, 5).narrow(1, 2, 4)",
    ],
    result="view",
    any_dtype=True,
    hints=[
        "Say it in words first: from which row to which, both included?",
        "From row 2 to the row before the last. Torch7 calls the last -1.",
        "`x.sub(2, ?, 2, ?)`",
    ],
    why="The start goes up by one because counting starts at 1. The end goes from -1 to -2 "
    "because Torch7 includes it, where Python stops before it.",
    mistakes=[
        Mistake(
            lambda x: x.sub(1, -1, 1, -1),
            "counted-from-zero",
            "From 1 to -1 is from the first to the last, both included: the whole matrix.",
        ),
        Mistake(
            lambda x: x.sub(2, -1, 2, -1),
            "end-included",
            "The start is right. But Torch7 includes the end, so -1 keeps the last row and column.",
        ),
        Mistake(
            lambda x: x.sub(2, -2),
            "wrong-dimension",
            "That trims the rows. The columns need a first and a last of their own.",
        ),
        Mistake(
            lambda x: x.sub(1, -2, 1, -2),
            "counted-from-zero",
            "The end is right. But 1 is the first row here, and it should be left out.",
        ),
    ],
)
def inside_of(x):
    """Return a view of the matrix x without its first and last rows and columns."""
    return x.sub(2, -2, 2, -2)


@lesson.prediction(
    hints=[
        "Two forms of the constructor could fit: sizes in a LongStorage, and a view of a storage.",
        "A storage of the tensor's own type is always taken as its data. What type is this one?",
    ],
    why="To a LongTensor, a LongStorage is a storage of its own type. So it makes the vector 2, 3, "
    "where any other type would make a 2×3 matrix.",
    mistakes=[Mistake(6, "data-as-sizes", "That is so for seven of the eight types.")],
)
def elements_of_the_long_tensor():
    return torch.LongTensor(torch.LongStorage([2, 3])).nElement()


def diagonal_from(x, offset, stride):
    return torch.Tensor(x.storage(), offset, x.size(1), stride)


@lesson.exercise(
    inputs=[
        "x = torch.range(1, 9).view(3, 3)",
        "x = torch.range(1, 16).view(4, 4).t()",
        "x = torch.range(1, 12).view(3, 4).sub(2, 3, 2, 3)",
    ],
    result="view",
    any_dtype=True,
    hints=[
        "From one element of the diagonal to the next is one step down and one step right.",
        "You need a storage, an offset, a size and a stride. Ask `x` for each: it may be a view.",
        "`torch.Tensor(x.storage(), x.storageOffset(), x.size(1), ?)`",
    ],
    why="A step along both dimensions moves by both strides, so the diagonal's stride is their "
    "sum. It starts where `x` starts.",
    mistakes=[
        Mistake(
            lambda x: diagonal_from(x, x.storageOffset(), x.stride(0) + x.stride(1)),
            "counted-from-zero",
            "Dimensions count from 1 too: those of a matrix are 1 and 2.",
        ),
        Mistake(
            lambda x: diagonal_from(x, 1, x.stride(1) + x.stride(2)),
            "offset-ignored",
            "That always starts at slot 1, but `x` may start further on. Ask for its offset.",
        ),
        Mistake(
            lambda x: diagonal_from(x, x.storageOffset(), x.size(1) + 1),
            "contiguous-only",
            "n + 1 is the stride only if the rows of `x` are n slots apart. Use its own strides.",
        ),
        Mistake(
            lambda x: diagonal_from(x, x.storageOffset(), x.stride(1)),
            "wrong-dimension",
            "That only steps down, and gives the first column. Step to the right as well.",
        ),
    ],
)
def lua_diagonal(x):
    """Return a view of the diagonal of the square matrix x, made with the constructor."""
    return torch.Tensor(x.storage(), x.storageOffset(), x.size(1), x.stride(1) + x.stride(2))


@lesson.prediction(
    hints=[
        "Torch7 has no broadcasting, and it does not compare shapes. What does it compare?",
        "Both have four elements. They are paired in reading order, and the first gives the shape.",
    ],
    why="Only the number of elements must agree. Both are walked in reading order, and the result "
    "takes the shape of the first.",
    mistakes=[
        Mistake("error", "assumed-shape-check", "It would be in PyTorch. Torch7 asks for less."),
        Mistake(
            [11, 22, 33, 44], "dimension-lost", "The sums are right. Whose shape do they take?"
        ),
    ],
)
def matrix_plus_vector():
    return (torch.Tensor([[1, 2], [3, 4]]) + torch.Tensor([10, 20, 30, 40])).int().totable()


@lesson.exercise(
    inputs=[
        "prices = torch.Tensor([4, 10]); counts = torch.Tensor([3, 2])",
        "prices = torch.Tensor([[1, 2], [3, 4]]); counts = torch.Tensor([[2, 0], [1, 5]])",
        "prices = torch.Tensor([2.5, 1, 8]); counts = torch.Tensor([2, 7, 3])",
    ],
    any_dtype=True,
    hints=[
        "There are two faults: what `*` means between tensors, and where a method puts its result.",
        "Element by element is `cmul`. Of its three forms, which makes a new tensor?",
        "Start from `torch.cmul(prices, counts)`. That result is yours to change in place.",
    ],
    why="`torch.cmul` multiplies element by element into a new tensor, so adding the fee to it in "
    "place harms nobody.",
    mistakes=[
        Mistake(
            lambda prices, counts: prices * counts + 1,
            "matrix-product",
            "Between two Torch7 tensors, `*` is a dot or a matrix product.",
        ),
        Mistake(
            lambda prices, counts: torch.mul(prices, counts) + 1,
            "mul-for-cmul",
            "In Torch7, `mul` takes only a number. Between tensors there is another function.",
        ),
        Mistake(
            lambda prices, counts: torch.cmul(prices, counts),
            "fee-forgotten",
            "The products are right. The fee is missing.",
        ),
        Mistake(
            lambda prices, counts: prices.cmul(counts).add(1),
            "input-changed",
            "The answer is right, but it has replaced an argument: a method works in place.",
        ),
    ],
)
def amounts_due(prices, counts):
    """Return each price times its count, plus a fee of 1, and leave both arguments alone."""
    return torch.cmul(prices, counts).add(1)

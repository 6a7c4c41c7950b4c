"""Exercises of lesson 01."""

import tensorlab as torch
from tensorlab.course.authoring import Lesson, Mistake, cases, tensors

lesson = Lesson(1, "What a tensor is")


@lesson.prediction(
    hints=[
        "Three brackets open at the start, so the shape has three numbers.",
        "Work from the outside in. How many things are in the outer list? And in each of those?",
    ],
    why="The outermost list holds 2 things, each of those holds 1 row, and a row holds 3 numbers.",
    mistakes=[
        Mistake(
            (2, 3),
            "dimension-lost",
            "Count the brackets at the start. A list with one thing in it is still a dimension.",
        ),
        Mistake(
            (3, 1, 2), "reversed", "A shape is read from the outermost list inwards, not outwards."
        ),
        Mistake(
            6, "size-for-shape", "That counts the elements. A shape has a size for each level."
        ),
    ],
)
def shape_of_nested_lists():
    return torch.tensor([[[1, 2, 3]], [[4, 5, 6]]]).shape


@lesson.prediction(
    hints=[
        "Each level of brackets is one dimension.",
        "`torch.tensor(5)` has no square brackets. Compare it with `number` above.",
    ],
    why="There is one dimension for each level of brackets, and a bare number has none.",
    mistakes=[
        Mistake(
            (1, 1, 2),
            "scalar-has-a-dimension",
            "Look at the first. A tensor need not have any dimension at all.",
        ),
        Mistake(
            (1, 1, 1),
            "size-for-shape",
            "Each holds one element, but `ndim` counts dimensions, not elements.",
        ),
        Mistake((1, 2, 3), "off-by-one", "Count only the square brackets."),
    ],
)
def dimensions_of_three_fives():
    return torch.tensor(5).ndim, torch.tensor([5]).ndim, torch.tensor([[5]]).ndim


@lesson.exercise(
    inputs=[
        "numbers = [4, 7, 1]",
        "numbers = [2.5, 6.0]",
        "numbers = [3, 9, 5, 8]",
        "numbers = [6]",
    ],
    hints=[
        "A column is a matrix in which each row holds one number. What would its lists look like?",
        "Turn `[4, 7, 1]` into `[[4], [7], [1]]` with plain Python, and then make the tensor.",
        "In a loop, append `[number]` to a list of rows. Then give that list to `torch.tensor`.",
    ],
    why="Each number gets a list of its own, and each of those lists is a row.",
    mistakes=[
        Mistake(lambda numbers: torch.tensor(numbers), "dimension-lost"),
        Mistake(lambda numbers: torch.tensor([numbers]), "transposed"),
        Mistake(lambda numbers: [[number] for number in numbers], "list-returned"),
    ],
)
def as_column(numbers):
    """Return the list of numbers as a tensor with one column."""
    return torch.tensor([[number] for number in numbers])


@lesson.prediction(
    hints=[
        "A tensor has one dtype for all its elements. Which one can hold all three?",
        "Look back at the dtype of `days`. Python's floats become that.",
    ],
    why="One float among the numbers makes them all floats, and floats are float32 by default.",
    mistakes=[
        Mistake("int64", "truncated", "Most are integers, but could that dtype hold 2.5?"),
        Mistake(
            "float64",
            "numpy-default",
            "That is what numpy would choose. A tensor's floats are smaller by default.",
        ),
        Mistake("float", "dtype-too-vague", "A float, yes. Of how many bits?"),
    ],
)
def dtype_of_mixed_numbers():
    return torch.tensor([1, 2.5, 3]).dtype


@lesson.exercise(
    inputs=cases(celsius=tensors(floats=True, strided=False)),
    hints=[
        "Write it as you would for one number.",
        "`celsius * 1.8` multiplies every element. Add 32 to that, and return the result.",
    ],
    why="The formula for one number serves a tensor of any shape.",
    mistakes=[
        Mistake(lambda celsius: celsius.mul_(1.8).add_(32), "input-changed"),
        Mistake(
            lambda celsius: (celsius + 32) * 1.8,
            "steps-out-of-order",
            "That adds 32 first. Multiply first, and then add.",
        ),
        Mistake(lambda celsius: celsius * 1.8, "step-missing", "The 32 has still to be added."),
    ],
)
def to_fahrenheit(celsius):
    """Return the temperatures times 1.8, plus 32. Leave celsius as it was."""
    return celsius * 1.8 + 32


@lesson.exercise(
    inputs=[
        "readings = torch.tensor([18.5, 21.0, 25.5, 23.0]); limit = 21",
        "readings = torch.tensor([[3, 8, 5], [7, 2, 9]]); limit = 4",
        "readings = torch.tensor([[3, 8], [5, 7], [2, 9]]); limit = 7",
        "readings = torch.tensor([1.5, 2.5, 0.5]); limit = 10",
        "readings = torch.tensor([-2, -7, -2, -4]); limit = -4",
    ],
    hints=[
        "Three steps: ask the question of every reading, count the Trues, make a plain number.",
        "Start with `above = readings > limit`. Then do to it what we did to `warm`.",
    ],
    why="The comparison marks the readings, `sum` counts the marks, and `item` gives a plain int.",
    mistakes=[
        Mistake(lambda readings, limit: (readings > limit).sum(), "tensor-returned"),
        Mistake(lambda readings, limit: (readings > limit).sum().item, "method-returned"),
        Mistake(
            lambda readings, limit: (readings >= limit).sum().item(),
            "boundary-wrong",
            "A reading that equals the limit is counted too. Count only those above it.",
        ),
        Mistake(
            lambda readings, limit: (readings < limit).sum().item(),
            "comparison-reversed",
            "That counts the readings below the limit.",
        ),
        Mistake(
            lambda readings, limit: len(readings > limit),
            "length-for-count",
            "A comparison has an answer for every reading, so `len` counts the Falses too.",
        ),
        Mistake(
            lambda readings, limit: int(readings[readings > limit].sum()),
            "sum-for-count",
            "That adds up the readings themselves. The task asks how many there are.",
        ),
    ],
)
def count_above(readings, limit):
    """Return how many readings are above the limit, as a Python int."""
    return (readings > limit).sum().item()


@lesson.prediction(
    hints=[
        "`b = a` makes no new tensor. It gives the same tensor a second name.",
        "One of the last two lines changes that tensor. The other makes a new one, and moves `b`.",
    ],
    why="`+=` changed the tensor that both names had. `b = b * 10` made a new one, for `b` alone.",
    mistakes=[
        Mistake([1, 2], "assumed-copy", "`b = a` does not copy. After it, what does `+=` change?"),
        Mistake(
            [20, 30],
            "assumed-in-place",
            "`b * 10` makes a new tensor. Does the name `a` move to it?",
        ),
    ],
)
def a_after_b_changes():
    a = torch.tensor([1, 2])
    b = a
    b += 1
    b = b * 10
    return a

"""Exercises of lesson 00."""

import tensorlab as torch
from tensorlab.course.authoring import Lesson, Mistake, cases, vectors

lesson = Lesson(0, "Start here")


@lesson.prediction(
    hints=[
        "A list would repeat itself. A tensor is for arithmetic.",
        "The `* 2` happens to each of the three numbers.",
    ],
    why="Arithmetic on a tensor happens to each of its numbers.",
    mistakes=[
        Mistake(
            [1, 2, 3, 1, 2, 3],
            "tensor-as-list",
            "That is what a Python list does. A tensor keeps its length, and does arithmetic.",
        ),
    ],
)
def tensor_times_two():
    return torch.tensor([1, 2, 3]) * 2


@lesson.exercise(
    inputs=cases(x=vectors(strided=False)),
    hints=[
        "You need no loop. What would you write if `x` were a single number?",
        "`return x + 1` would add 1 to each number. You want to add 10.",
    ],
    why="One `+` reaches every number in the tensor.",
    mistakes=[
        Mistake(lambda x: print(x + 10), "nothing-returned"),
        Mistake(lambda x: [number + 10 for number in x], "list-returned"),
        Mistake(lambda x: x, "input-returned"),
    ],
)
def add_ten(x):
    """Return a new tensor in which each number is 10 more than in x."""
    return x + 10

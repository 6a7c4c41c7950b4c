"""The misconceptions that any exercise can reveal. Their names are stable: reports count them."""

from __future__ import annotations

from typing import NamedTuple

from tensorlab.course.catalogue import exercises
from tensorlab.course.exercise import Mistake, Rule


class Misconception(NamedTuple):
    """What went wrong, what to do about it, and the lesson to revisit (None: the exercise's)."""

    summary: str
    advice: str = ""
    lesson: int | None = None


GENERAL = {
    "copy-not-view": Misconception(
        "The values are right, but they are a copy, and the task asks for a view.",
        "A write to your result would not reach the original. Which step makes a new storage?",
        4,
    ),
    "view-not-copy": Misconception(
        "The values are right, but the result still shares memory with the input.",
        "A write to one would change the other, and the task asks for a copy.",
        3,
    ),
    "input-changed": Misconception(
        "The function changed the input that it was given.",
        "The caller still needs it. Look for `+=`, `-=` or another step that writes into it.",
    ),
    "input-unchanged": Misconception(
        "The caller's input did not change, and the task is to change it.",
        "`x = ...` only moves the name `x` to something new, and a write to a copy stays in the "
        "copy. Write into the one that you were given.",
        4,
    ),
    "too-much-written": Misconception("It changes more elements than it should."),
    "too-little-written": Misconception("It changes only some of the elements that it should."),
    "wrong-part-written": Misconception("It changes other elements than those that it should."),
    "wrong-value-written": Misconception("It changes the right elements, to the wrong values."),
    "input-returned": Misconception(
        "The input came back just as it went in.",
        "Most operations give a new result and leave their input alone. Did you keep that result?",
    ),
    "wrong-dimension": Misconception(
        "The right thing was done along the wrong dimension.",
        "Dimensions count from 0. In a matrix, dimension 0 picks a row and dimension 1 a column.",
    ),
    "wrong-end": Misconception(
        "It works from the wrong end.", "Index 0 is the first, and index -1 is the last."
    ),
    "off-by-one": Misconception(
        "It is off by one.",
        "Look at where you start and stop: counting starts at 0, and a stop is left out.",
    ),
    "reversed": Misconception("The right values are there, but backwards."),
    "transposed": Misconception(
        "Rows and columns have changed places.", "A shape gives the number of rows first."
    ),
    "dimensions-out-of-order": Misconception(
        "The right dimensions are there, in the wrong order.",
        "For each dimension of the result in turn, ask which dimension it should come from.",
        5,
    ),
    "scrambled": Misconception(
        "The elements are all there, but in the wrong places.",
        "`view` and `reshape` keep the reading order and only cut it up anew. To move a dimension "
        "and take its elements along, use `permute` or `transpose`.",
        5,
    ),
    "column-major": Misconception(
        "It goes down the columns, where it should go along the rows.",
        "In reading order, the last index changes fastest.",
    ),
    "dimension-kept": Misconception(
        "The values are right, but there is an extra dimension of size 1.",
        "Compare the shapes, and count the brackets.",
    ),
    "dimension-lost": Misconception(
        "The values are right, but a dimension of size 1 has gone.",
        "Compare the shapes, and count the brackets.",
    ),
    "wrong-shape": Misconception("The values are right and in order, but the shape is wrong."),
    "accidental-broadcast": Misconception(
        "Every element met every other, so a line of values grew into a square.",
        "That happens when a shape such as (3,) meets one such as (3, 1). Make them agree first.",
        10,
    ),
    "arguments-swapped": Misconception("The first two arguments are used the wrong way round."),
    "wrong-sign": Misconception(
        "Every value has the wrong sign.", "Is a subtraction the wrong way round?"
    ),
    "wrong-order": Misconception("The right values are there, in another order."),
    "signs-lost": Misconception("The sizes are right, but the minus signs have gone."),
    "wrong-scale": Misconception(
        "Every value is too large or too small by the same factor.",
        "Look at what you multiply or divide by.",
    ),
    "wrong-operator": Misconception(
        "It behaves as if one operator had taken the place of another.",
        "Read each sign in your code against the task.",
    ),
    "step-missing": Misconception(
        "One step of the calculation is missing.",
        "Read the task again, and find each of its steps in your code.",
    ),
    "boundary-wrong": Misconception(
        "It goes wrong where a value is exactly on the limit.",
        "Should an equal value count? That decides between `<` and `<=`, or `>` and `>=`.",
    ),
    "comparison-reversed": Misconception("A comparison is the wrong way round."),
    "sum-for-mean": Misconception("It adds up where it should take the mean.", "", 12),
    "mean-for-sum": Misconception("It takes the mean where it should add up.", "", 12),
    "largest-for-smallest": Misconception(
        "It takes the largest where it should take the smallest.", "", 12
    ),
    "smallest-for-largest": Misconception(
        "It takes the smallest where it should take the largest.", "", 12
    ),
    "value-for-position": Misconception(
        "It gives the value where the task asks for its position.", "", 12
    ),
    "dim-missing": Misconception(
        "It behaves as if no dimension had been given.", "Say which one you mean, with `dim=`.", 12
    ),
    "keepdim-missing": Misconception(
        "A dimension was reduced away, so the rest line up wrongly.",
        "`keepdim=True` leaves it there, with size 1.",
        12,
    ),
    "wrong-dtype": Misconception("The values are right, but the dtype is not.", "", 2),
    "truncated": Misconception(
        "The fractions were cut off.",
        "An integer dtype holds only whole numbers, and converting afterwards is too late.",
        2,
    ),
    "contiguous-only": Misconception(
        "It works only when the input is contiguous.",
        "This input has other strides: in reading order, its elements are not one slot apart.",
        5,
    ),
    "offset-ignored": Misconception(
        "It works only when the offset is 0.",
        "This input starts further along its storage.",
        3,
    ),
    "positive-only": Misconception(
        "It works only when no number is negative.",
        "Follow one of the negative numbers through your steps.",
    ),
    "square-only": Misconception(
        "It works only when two sizes happen to be equal, as in a square.",
        "Is the number of rows used where the number of columns is meant, or the other way round?",
    ),
    "fixed-size": Misconception(
        "It works for some sizes only.",
        "A number in your code fits one example. Let the input decide it.",
    ),
    "fixed-rank": Misconception(
        "It works for some numbers of dimensions, but not for all.",
        "The task does not say how many there are.",
    ),
    "nothing-returned": Misconception(
        "The function returned nothing.", "Hand the result back with `return`."
    ),
    "list-returned": Misconception("It gave a Python list where a tensor was asked for."),
    "method-returned": Misconception(
        "It gave a method itself, not the method's result.", "Add `()` to call it."
    ),
    "tensor-returned": Misconception(
        "It gave a tensor where plain Python numbers were asked for.",
        "`.item()` takes out a single number, and `.tolist()` takes out all of them.",
        1,
    ),
    "wrong-type": Misconception("It gave the wrong kind of thing."),
    "wrong-signature": Misconception("The function does not take the arguments of the task."),
    "undefined-name": Misconception(
        "It uses a name that Python does not know.",
        "Check its spelling, and that the cell which defines or imports it has been run.",
    ),
    "unknown-attribute": Misconception(
        "It asks for a method or attribute that is not there.",
        "Check its spelling, and what kind of thing stands before the dot.",
    ),
    "index-out-of-range": Misconception(
        "It asks for a position or a dimension that does not exist.",
        "Counting starts at 0, so the last of n is n - 1, or simply -1.",
    ),
    "shape-mismatch": Misconception(
        "Two shapes do not fit together.", "Print the `.shape` of each part of that line."
    ),
    "impossible-view": Misconception(
        "It asks for a view that no strides can give.",
        "Either copy, or reach that shape by other steps.",
        5,
    ),
    "negative-step": Misconception(
        "It slices backwards, which a list allows and a tensor does not.", "", 4
    ),
    "outside-storage": Misconception(
        "Its shape, strides and offset reach beyond the end of the storage.",
        "Work out the slot of the last element.",
        6,
    ),
    "wrong-arguments": Misconception(
        "Something was called, or indexed, with the wrong kind of argument."
    ),
    "caret-for-power": Misconception(
        "It uses `^`, which in Python is not a power.", "Write `x ** 2` for a square.", 11
    ),
    "mask-as-condition": Misconception(
        "It asks a whole tensor for one True or False.",
        "`if`, `and`, `or`, `not` and Python's own `max` all do that. Use tensor calls instead.",
        13,
    ),
    "one-number-needed": Misconception(
        "A step that takes a single number was given a whole tensor.",
        "Python's `math`, `int()`, `item()` and a plain `backward()` each take just one.",
    ),
    "not-recorded": Misconception(
        "It asks for a gradient, but nothing was recorded.",
        "Give the input `requires_grad=True` before you use it.",
        16,
    ),
    "write-to-leaf": Misconception(
        "It writes to a leaf that requires a gradient.",
        "Do that inside `with torch.no_grad():`.",
        16,
    ),
    "endless-recursion": Misconception(
        "The function calls itself without end.", "It needs a case in which it stops."
    ),
    "exception": Misconception("It stopped with an error."),
    "unknown-exercise": Misconception("No exercise has that name."),
}


def describe(name: str) -> Misconception:
    """A general misconception, or one that an exercise has declared for itself.

    >>> describe("transposed").summary
    'Rows and columns have changed places.'
    """
    if name in GENERAL:
        return GENERAL[name]
    for exercise in exercises():
        declarations: list[Mistake | Rule] = [*exercise.known_mistakes, *exercise.rules]
        for declared in declarations:
            if declared.misconception == name and declared.message:
                return Misconception(declared.message)
    return Misconception(name.replace("-", " ").capitalize() + ".")

"""Exercises of lesson 02."""

import tensorlab as torch
from tensorlab.course.authoring import Lesson, Mistake, cases, literal

lesson = Lesson(2, "Making tensors")


@lesson.exercise(
    inputs=cases(n=[3, 2, 4, 5]),
    any_dtype=True,
    hints=[
        "Which ready-made tensor is the exact opposite of this one?",
        "Arithmetic can turn each 1 of `torch.eye(n)` into 0, and each 0 into 1.",
        "1 - 1 is 0, and 1 - 0 is 1. A tensor can stand on the right of a minus sign.",
    ],
    why="`eye` marks the diagonal, and taking it from 1 marks everything else.",
    mistakes=[
        Mistake(lambda n: torch.eye(n) - 1, "wrong-sign"),
        Mistake(lambda n: 1 - torch.eye(3), "fixed-size"),
        Mistake(
            lambda n: torch.eye(n),
            "step-missing",
            "That has each team playing only itself. You need the opposite.",
        ),
    ],
)
def who_plays_whom(n):
    """Return an n × n tensor with 0 on the diagonal and 1 everywhere else."""
    return 1 - torch.eye(n)


@lesson.prediction(
    hints=[
        "It behaves like Python's `range`.",
        "Start at 2 and keep adding 3. Is the stop itself included?",
    ],
    why="Like `range`, `arange` stops before its stop.",
    mistakes=[
        Mistake([2, 5, 8, 11], "off-by-one", "Does `range(2, 11, 3)` reach 11?"),
        Mistake(
            [2, 6.5, 11],
            "step-for-count",
            "That is `linspace`. For `arange`, the third number is the size of a step.",
        ),
    ],
)
def arange_by_threes():
    return torch.arange(2, 11, 3)


@lesson.exercise(
    inputs=cases(length=[6, 10, 4.5, 1, 7], panels=[3, 4, 2, 10, 1]),
    any_dtype=True,
    hints=[
        "Draw a fence of 3 panels. How many posts did you draw?",
        "You know both ends and how many values you want, which is what `linspace` asks for.",
        "The ends are 0 and `length`, and there is one more post than there are panels.",
    ],
    why="`linspace` includes both ends and counts posts, of which there is one more than panels.",
    mistakes=[
        Mistake(
            lambda length, panels: torch.linspace(0, length, panels),
            "off-by-one",
            "That is one post for each panel. A fence needs a post at both ends.",
        ),
        Mistake(lambda length, panels: torch.arange(0, length, length / panels), "off-by-one"),
        Mistake(
            lambda length, panels: torch.arange(0, length, panels),
            "step-for-count",
            "The third number of `arange` is the size of a step, not how many there are.",
        ),
    ],
)
def fence_posts(length, panels):
    """Return where the posts stand, from 0 to length, in a fence of equal panels."""
    return torch.linspace(0, length, panels + 1)


@lesson.prediction(
    hints=[
        "Converting to an integer dtype does not round.",
        "It does what Python's `int` does. What is `int(-1.7)`?",
    ],
    why="The fraction is cut off, so every number moves towards zero.",
    mistakes=[
        Mistake([3, -2, 1], "assumed-rounding", "That is rounding. A conversion does not round."),
        Mistake([2, -2, 0], "assumed-floor", "Nearly. Look again at the negative number."),
    ],
)
def floats_to_integers():
    return torch.tensor([2.9, -1.7, 0.6]).to(torch.int64)


@lesson.prediction(
    hints=[
        "The result is uint8 too. What is the largest number that it can hold?",
        "After 255 comes 0, like a clock. So take 256 from anything that is too large.",
    ],
    why="uint8 wraps round after 255, so 260 becomes 4: the brightest pixel turns nearly black.",
    mistakes=[
        Mistake([110, 260], "overflow-ignored", "The dtype stays uint8. Can it hold 260?"),
        Mistake([110, 255], "assumed-clamping", "It does not stop at 255. What comes next?"),
        Mistake([110, 5], "off-by-one", "It does wrap round. But after 255 comes 0, not 1."),
    ],
)
def brightened_pixels():
    return torch.tensor([100, 250], dtype=torch.uint8) + 10


@lesson.exercise(
    inputs=cases(
        x=[
            literal(2, 3),
            literal(4),
            literal(3, 3),
            literal(3, 2, floats=True),
            literal(2, 3, 2),
            literal(1, 3),
            "torch.tensor([[7, 200], [31, 4], [0, 9]], dtype=torch.uint8)",
            "torch.tensor([1.5, 4.0, 2.5, 8.0, 3.0], dtype=torch.float64)",
        ]
    ),
    hints=[
        "A `_like` function takes two things from `x`. You want only one of them.",
        "`full_like` takes `dtype=` too, after the value. Which dtype does the task ask for?",
    ],
    why="`dtype=` overrides the dtype that `full_like` would have taken from `x`.",
    mistakes=[
        Mistake(
            lambda x: torch.full_like(x, 0.5),
            "truncated",
            "The 0.5 was cut down to 0. The new tensor took its dtype from `x` as well as its "
            "shape, and `x` holds integers.",
        ),
        Mistake(lambda x: torch.full_like(x, 0.5).float(), "truncated"),
        Mistake(lambda x: torch.ones_like(x) / 2, "wrong-dtype"),
        Mistake(lambda x: torch.full((2, 3), 0.5), "fixed-size"),
        Mistake(
            lambda x: x / 2,
            "values-used",
            "That halves the values of `x`. Only its shape matters: every element should be 0.5.",
        ),
    ],
)
def halves_like(x):
    """Return a float32 tensor of 0.5 in the shape of x, which may hold integers."""
    return torch.full_like(x, 0.5, dtype=torch.float32)


def _faces_seen(rolls, n):
    return {"shape": tuple(rolls.shape), "faces": sorted(set(rolls.flatten().tolist()))}


@lesson.exercise(
    inputs=cases(n=[200, 300, 500]),
    observe=_faces_seen,
    hints=[
        "Which of the three random makers gives whole numbers?",
        "It takes the lowest value, one more than the highest, and a shape. A 1-d shape is `(n,)`.",
    ],
    why="`randint` leaves out its upper limit, as `range` does, so a die needs 1 and 7.",
    mistakes=[
        Mistake(
            lambda n: torch.randint(1, 6, (n,)),
            "off-by-one",
            "This die never shows a 6. The upper limit is left out.",
        ),
        Mistake(
            lambda n: torch.randint(0, 6, (n,)),
            "off-by-one",
            "This die has faces from 0 to 5. They should go from 1 to 6.",
        ),
        Mistake(
            lambda n: torch.randint(1, 7, (n, 1)),
            "dimension-kept",
            "The rolls are right, but they stand in a column. A 1-d shape has just one size.",
        ),
        Mistake(lambda n: torch.randint(1, 7, n), "wrong-arguments"),
    ],
)
def roll_dice(n):
    """Return a 1-d tensor of n random whole numbers, each from 1 to 6."""
    return torch.randint(1, 7, (n,))


@lesson.prediction(
    hints=[
        "A seed chooses where a fixed sequence of numbers starts. Each draw moves along it.",
        "`b` carries on from where `a` stopped. Where does `c` start?",
    ],
    why="The seed restarts the sequence, so `c` repeats the first draw, not the second.",
    mistakes=[
        Mistake(
            (True, True),
            "seed-freezes-numbers",
            "A seed does not make every draw the same. It fixes the sequence that they come from.",
        ),
        Mistake((False, False), "seed-ignored", "What is the second `manual_seed(7)` for?"),
    ],
)
def which_draws_match():
    torch.manual_seed(7)
    a = torch.rand(3).tolist()
    b = torch.rand(3).tolist()
    torch.manual_seed(7)
    c = torch.rand(3).tolist()
    return a == b, a == c

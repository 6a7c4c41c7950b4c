"""Exercises of lesson 11."""

import tensorlab as torch
from tensorlab.course.authoring import Lesson, Mistake, cases, literal

lesson = Lesson(11, "Pointwise maths")


@lesson.exercise(
    inputs=[
        "x = torch.tensor([3.0, -5.0]); y = torch.tensor([4.0, 12.0])",
        "x = torch.tensor([0.0, -1.5, 2.0]); y = torch.tensor([-2.0, 0.0, 2.0])",
        f"x = {literal(2, 3, floats=True)}; y = {literal(3, 2, floats=True)}.T",
    ],
    hints=[
        "Write the formula for one point. It will work for all of them.",
        "Square each coordinate, add the two, and take the square root.",
        "`x**2` squares. Put brackets round the whole sum, and call `.sqrt()` on that.",
    ],
    why="Every step is pointwise, so the formula for one point serves a tensor of any shape.",
    mistakes=[
        Mistake(
            lambda x, y: x**2 + y**2,
            "step-missing",
            "That is the square of the distance. One step is left.",
        ),
        Mistake(
            lambda x, y: x.abs() + y.abs(),
            "steps-out-of-order",
            "That walks along x and then along y. Add the squares first, and then take one root.",
        ),
        Mistake(
            lambda x, y: x**2 + (y**2).sqrt(),
            "brackets-missing",
            "The root is taken of the last part only. Put brackets round the whole sum.",
        ),
        Mistake(
            lambda x, y: (x**2 + y**2).sum().sqrt(),
            "reduced-not-pointwise",
            "`sum` adds up all the points together. Each point should keep its own distance.",
        ),
    ],
)
def distance_from_origin(x, y):
    """Return the distance of each point (x, y) from (0, 0). Change neither input."""
    return (x**2 + y**2).sqrt()


@lesson.prediction(
    hints=[
        "For each line, ask first whether the two sides are of the same kind.",
        "A float of any size beats an integer. `2` is an integer, and `2.0` is a float.",
    ],
    why="float16 is of a higher kind than int64. A Python int leaves uint8 as it is, and a Python "
    "float turns it into float32.",
    mistakes=[
        *(
            Mistake(
                (dtype, torch.uint8, torch.float32),
                "promoted-by-size",
                "Look again at the first. Between different kinds, the number of bits does not "
                "count: the tensor of the higher kind keeps its dtype.",
            )
            for dtype in (torch.int64, torch.float32, torch.float64)
        ),
        Mistake(
            (torch.float16, torch.int64, torch.float32),
            "promoted-by-value",
            "Look again at the second. 500 does not fit, but the values never change the dtype.",
        ),
        Mistake(
            (torch.float16, torch.uint8, torch.uint8),
            "promoted-by-value",
            "Look again at the third. `2.0` is a float, although its value is whole.",
        ),
    ],
)
def dtypes_of_three_results():
    whole = torch.tensor([3, 4])
    pixels = torch.tensor([100, 250], dtype=torch.uint8)
    results = whole + torch.ones(2, dtype=torch.float16), pixels * 2, pixels * 2.0
    return tuple(result.dtype for result in results)


@lesson.exercise(
    inputs=[
        "image = torch.tensor([100, 250], dtype=torch.uint8); amount = 10",
        "image = torch.tensor([5, 100, 255], dtype=torch.uint8); amount = -20",
        "image = torch.tensor([[0, 55], [56, 255]], dtype=torch.uint8); amount = 200",
        "image = torch.tensor([[0, 128, 255]], dtype=torch.uint8); amount = 0",
        "image = torch.tensor([[9, 240], [70, 3]], dtype=torch.uint8).T; amount = 30",
    ],
    hints=[
        "What is the dtype of `image + amount`? What does `clamp` get to see?",
        "The sum must be done in a dtype that has room for 260, and for negative numbers.",
        "Convert with `long()`, add, clamp, and convert back with `to`.",
    ],
    why="In int64 the sum cannot wrap round, so `clamp` sees the true value. Then it fits uint8.",
    mistakes=[
        Mistake(
            lambda image, amount: (image + amount).clamp(0, 255),
            "wrapped-round",
            "The values wrap round. A uint8 has no room beyond 0 and 255, so the sum must be "
            "done, and clamped, in a wider dtype.",
        ),
        Mistake(lambda image, amount: (image.long() + amount).clamp(0, 255), "wrong-dtype"),
        Mistake(
            lambda image, amount: (image.long() + amount).clamp(max=255).to(torch.uint8),
            "wrapped-round",
            "The top is safe now. But a negative amount can take a dark pixel below 0.",
        ),
    ],
)
def brighten(image, amount):
    """Return the uint8 image plus amount, stopping at 0 and 255. Leave image as it was."""
    return (image.long() + amount).clamp(0, 255).to(torch.uint8)


@lesson.prediction(
    hints=[
        "Draw a number line, with -4.5 between its two whole neighbours. Down is to the left.",
        "The neighbours are -5 and -4. Which is lower? Which is nearer zero? Which is even?",
    ],
    why="Only `floor` goes to -5. Up, towards zero and to the even neighbour all lead to -4.",
    mistakes=[
        Mistake((-5, -4, -4, -5), "half-rounded-away", "A half goes to the even neighbour."),
        Mistake(
            (-4, -5, -4, -4),
            "rounded-wrong-way",
            "Down means towards the lower number, and -5 is lower than -4.",
        ),
        Mistake((-5, -4, -5, -4), "rounded-wrong-way", "`trunc` goes towards zero, not down."),
    ],
)
def rounded_four_ways():
    x = torch.tensor(-4.5)
    return x.floor().item(), x.ceil().item(), x.trunc().item(), x.round().item()


@lesson.exercise(
    inputs=[
        "x = torch.tensor([12.0, 13.0, 20.0]); step = 5",
        "x = torch.tensor([0.3, 0.9, -0.7, -1.1]); step = 0.25",
        "x = torch.tensor([[149.0, 151.0], [-260.0, 20.0]]); step = 100",
        "x = torch.tensor([[0.9, 7.2], [4.4, 3.1]]).T; step = 2",
    ],
    hints=[
        "`round` knows only whole numbers. Can you count in steps instead of in ones?",
        "13 is 2.6 steps of 5. Round that, and then turn the steps back into money.",
        "`(x / step).round()` is the number of steps. One multiplication is left.",
    ],
    why="Dividing counts the steps, `round` makes the count whole, and multiplying goes back.",
    mistakes=[
        Mistake(
            lambda x, step: (x / step).round(),
            "step-missing",
            "That is the number of steps. Turn it back into a value.",
        ),
        Mistake(
            lambda x, step: x // step * step,
            "rounded-wrong-way",
            "That always goes down. Sometimes the multiple above is nearer.",
        ),
        Mistake(
            lambda x, step: (x / step).trunc() * step,
            "truncated",
            "That always goes towards zero. Sometimes the other multiple is nearer.",
        ),
        Mistake(
            lambda x, step: (x * step).round() / step,
            "steps-out-of-order",
            "Divide first, to count the steps. Multiply at the end.",
        ),
    ],
)
def to_nearest(x, step):
    """Return the float tensor x, rounded to the nearest multiple of step. Leave x as it was."""
    return (x / step).round() * step


@lesson.exercise(
    inputs=cases(
        degrees=[
            "torch.tensor([350, 20, 190])",
            "torch.tensor([-10, -200, -350])",
            "torch.tensor([180, -180, 0, 360])",
            "torch.tensor([[725.5, -1000.0], [179.5, 540.0]])",
            "torch.tensor([[270, -45], [400, -181]], dtype=torch.int32).T",
        ]
    ),
    hints=[
        "A remainder can bring any angle into the range from 0 up to 360. Which one, for "
        "negative angles?",
        "Your range is that one, moved down by 180. Move the angles up first, and back afterwards.",
        "`(degrees + 180) % 360` is always 180 more than the answer.",
    ],
    why="`%` gives 0 up to 360 even for negative numbers, and the two shifts move that range.",
    mistakes=[
        Mistake(
            lambda degrees: degrees % 360,
            "step-missing",
            "The directions are right, but they run from 0 to 360. 350 should become -10.",
        ),
        Mistake(
            lambda degrees: (degrees + 180).fmod(360) - 180,
            "wrong-remainder",
            "It fails below -180, because `fmod` leaves a negative number negative.",
        ),
        Mistake(
            lambda degrees: degrees % 360 - 180,
            "step-missing",
            "The range is right, but the robot now faces the opposite way. If you take 180 away "
            "at the end, add it at the start.",
        ),
        Mistake(
            lambda degrees: 180 - (180 - degrees) % 360,
            "boundary-wrong",
            "Only the edge is wrong: 180 is outside the range, and should become -180.",
        ),
        Mistake(
            lambda degrees: degrees.clamp(-180, 180),
            "clamped-not-wrapped",
            "`clamp` stops at the limit, which changes the direction. Take away whole turns.",
        ),
    ],
)
def wrap_angle(degrees):
    """Return the same directions, as angles from -180 up to 180. Leave degrees as it was."""
    return (degrees + 180) % 360 - 180


@lesson.prediction(
    hints=[
        "`alpha` multiplies just one of the two tensors. Which?",
        "The first element is 1 + 3 × 10.",
    ],
    why="`alpha` scales the second tensor only, before the sum.",
    mistakes=[
        Mistake([33, 66], "steps-out-of-order", "`alpha` does not multiply the whole sum."),
        Mistake([13, 26], "arguments-swapped", "You have scaled the wrong tensor."),
        Mistake([14, 25], "added-not-multiplied", "`alpha` is a factor. It is not added."),
    ],
)
def add_with_alpha():
    return torch.add(torch.tensor([1, 2]), torch.tensor([10, 20]), alpha=3)


@lesson.exercise(
    inputs=[
        "p = torch.tensor([0.5, 0.1]); n = 2",
        "p = torch.tensor([1e-8, 2e-8]); n = 31_536_000",
        "p = torch.tensor([1e-10, 3e-10]); n = 5",
        "p = torch.tensor([1e-20, 4e-20]); n = 1000",
    ],
    tolerance=1e-3,
    hints=[
        "`a ** n` is `exp(n * log(a))`, and here `a` is `1 - p`. Now where are the numbers close "
        "to 1?",
        "`log(1 - p)` is the log of 1 plus something. And `1 - exp(y)` is `exp(y) - 1` with its "
        "sign changed.",
        "Start with `y = n * torch.log1p(-p)`, and finish with `expm1`.",
    ],
    why="`log1p` keeps `p` on the way in, and `expm1` keeps a tiny answer on the way out.",
    mistakes=[
        Mistake(
            lambda p, n: 1 - (1 - p) ** n,
            "digits-lost",
            "`1 - p` is exactly 1 in float32 when `p` is tiny, so `p` is lost in the first step.",
        ),
        Mistake(
            lambda p, n: 1 - torch.exp(n * torch.log1p(-p)),
            "digits-lost",
            "Half way there. When the answer is tiny, `exp` gives a number so close to 1 that "
            "nothing is left after the subtraction.",
        ),
        Mistake(
            lambda p, n: (1 - (1 - p.double()) ** n).float(),
            "digits-lost",
            "float64 helps for a while, but it has only 16 digits, and 1 - 1e-20 needs 20.",
        ),
        Mistake(
            lambda p, n: n * p,
            "approximated",
            "`n * p` is close only while the answer is small. It can even go above 1.",
        ),
        Mistake(lambda p, n: torch.expm1(n * torch.log1p(-p)), "wrong-sign"),
    ],
)
def chance_of_failure(p, n):
    """Return 1 - (1 - p) ** n, accurately even when p is tiny."""
    return -torch.expm1(n * torch.log1p(-p))

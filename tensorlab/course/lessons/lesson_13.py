"""Exercises of lesson 13."""

import tensorlab as torch
from tensorlab.course.authoring import Lesson, Mistake, cases, literal

lesson = Lesson(13, "Comparisons and masks")


@lesson.prediction(
    hints=[
        "The two shapes are (3, 1) and (3,). What would `+` do with them?",
        "Every guess meets every answer. Count the pairs that are equal, out of nine.",
    ],
    why="(3, 1) and (3,) broadcast to (3, 3), so each guess is compared with all three answers.",
    mistakes=[
        Mistake(
            2,
            "accidental-broadcast",
            "That is how many guesses are right, and what the programmer hoped for. But are the "
            "two shapes the same?",
        ),
        Mistake(9, "size-for-count", "That is how many comparisons there are. How many are True?"),
        Mistake(3, "accidental-broadcast", "Write out the whole 3×3 table of comparisons."),
    ],
)
def count_of_right_guesses():
    guesses = torch.tensor([[1], [0], [1]])
    answers = torch.tensor([1, 0, 0])
    return (guesses == answers).sum()


@lesson.exercise(
    inputs=[
        "x = torch.tensor([1, 5, 3, 8, 2]); low = 2; high = 5",
        "x = torch.tensor([[4, 9, 6], [7, 0, 5]]); low = 5; high = 7",
        "x = torch.tensor([-1.5, 0.0, 0.5, 2.0]); low = -1; high = 0.5",
        "x = torch.tensor([3, 4, 5]); low = 4; high = 4",
        "x = torch.tensor([[4, -9], [-6, 7], [0, -5]]).T; low = -6; high = 0",
    ],
    hints=[
        "Python reads that line as two comparisons with `and` between them.",
        "Make two masks, and join them with the operator that works element by element.",
        "`(low <= x) ? (x <= high)`, and the brackets matter.",
    ],
    why="`&` joins two masks element by element. It is done before `<=`, so each needs brackets.",
    mistakes=[
        Mistake(
            lambda x, low, high: low <= x <= high,
            "and-on-masks",
            "`and`, and a chain such as `a <= x <= b`, need one True or False. Masks need `&`.",
        ),
        Mistake(
            lambda x, low, high: low <= x & x <= high,
            "brackets-missing",
            "`&` is done before a comparison. Put brackets round each comparison.",
        ),
        Mistake(
            lambda x, low, high: (low <= x) | (x <= high),
            "or-for-and",
            "Every number passes one test or the other. It must pass both.",
        ),
        *(
            Mistake(answer, "boundary-wrong", "A value that equals `low` or `high` counts too.")
            for answer in (
                lambda x, low, high: (low < x) & (x < high),
                lambda x, low, high: (low <= x) & (x < high),
                lambda x, low, high: (low < x) & (x <= high),
            )
        ),
        Mistake(
            lambda x, low, high: x[(low <= x) & (x <= high)],
            "values-for-mask",
            "Those are the elements that pass. The task asks for the mask itself.",
        ),
        Mistake(lambda x, low, high: ((low <= x) & (x <= high)).long(), "wrong-dtype"),
    ],
)
def is_between(x, low, high):
    """Return a mask that is True where x is from low to high, both included."""
    return (low <= x) & (x <= high)


@lesson.prediction(
    hints=[
        "The two writes look alike. In one of them, the mask is used for reading first.",
        "`x[x > 2][0] = 0` means `picked = x[x > 2]`, then `picked[0] = 0`. What is `picked`?",
    ],
    why="The first line writes into `x`. The second reads a copy, writes to that, and drops it.",
    mistakes=[
        Mistake([1, 2, 0, 9], "assumed-view", "Is `x[x > 2]` a view of `x`, or a copy?"),
        *(
            Mistake(
                values,
                "assumed-copy",
                "Directly on the left of `=`, a mask writes into the tensor itself.",
            )
            for values in ([1, 2, 3, 4], [1, 2, 0, 4])
        ),
    ],
)
def after_two_masked_writes():
    x = torch.tensor([1, 2, 3, 4])
    x[x == 4] = 9
    x[x > 2][0] = 0
    return x


def _is_peak(x):
    return (x[1:-1] > x[:-2]) & (x[1:-1] > x[2:])


@lesson.exercise(
    inputs=cases(
        x=[
            "torch.tensor([1, 5, 2, 3, 8, 4])",
            "torch.tensor([2, 7, 3, 1])",
            "torch.tensor([9, 1, 4, 2, 6, 3, 8])",
            "torch.tensor([1, 4, 4, 2, 5, 0])",
            "torch.tensor([1, 2, 3])",
            literal(9, floats=True),
            "torch.tensor([9, 1, 9, 5, 0, 2, 9, 7, 0, 3])[1::2]",
        ]
    ),
    hints=[
        "Three slices of equal length: the inner elements, their left neighbours and their right.",
        "Compare `x[1:-1]` with `x[:-2]` and with `x[2:]`. Then ask where the mask is True.",
        "`nonzero` gives a column, so flatten it. And the mask's position 0 is position 1 of `x`.",
    ],
    why="Shifted slices put each element beside its neighbours. The mask starts at 1, so add 1.",
    mistakes=[
        Mistake(
            lambda x: _is_peak(x).nonzero().flatten(),
            "off-by-one",
            "Each position is one too small. Where in `x` does your mask start?",
        ),
        Mistake(
            lambda x: x[1:-1][_is_peak(x)],
            "value-for-position",
            "Those are the heights of the peaks. The task asks where they are.",
        ),
        Mistake(
            lambda x: ((x[1:-1] >= x[:-2]) & (x[1:-1] >= x[2:])).nonzero().flatten() + 1,
            "boundary-wrong",
            "An element that only equals a neighbour is not a peak.",
        ),
        Mistake(
            lambda x: ((x > x.roll(1)) & (x > x.roll(-1))).nonzero().flatten(),
            "wraps-around",
            "That makes the two ends neighbours of each other. An end is never a peak.",
        ),
        Mistake(lambda x: _is_peak(x).nonzero() + 1, "dimension-kept"),
        Mistake(lambda x: _is_peak(x).nonzero().squeeze() + 1, "dimension-lost"),
    ],
)
def peak_positions(x):
    """Return a 1-d int64 tensor of the positions at which x is above both its neighbours."""
    inner = x[1:-1]
    is_peak = (inner > x[:-2]) & (inner > x[2:])
    return is_peak.nonzero().flatten() + 1


def _filled(readings, good):
    return torch.where(good, readings, readings[good].mean())


def _filled_in_place(readings):
    good = readings.isfinite()
    readings[~good] = readings[good].mean()
    return readings


@lesson.exercise(
    inputs=cases(
        readings=[
            "torch.tensor([1.0, torch.nan, 5.0])",
            "torch.tensor([2.0, torch.inf, 7.0, 3.0])",
            "torch.tensor([torch.nan, 4.0, -torch.inf, -1.0, 0.0])",
            "torch.tensor([[1.0, torch.nan, 2.0], [8.0, 5.0, torch.inf]])",
            "torch.tensor([3.0, 6.0])",
            "torch.tensor([[9.0, 1.0, torch.nan], [9.0, 2.0, 6.0]])[:, 1:].T",
        ]
    ),
    hints=[
        "One mask, used twice: to find the mean of the good readings, and to put it in the gaps.",
        "With `good = readings.isfinite()`, the mean that you want is `readings[good].mean()`.",
        "`torch.where(good, ?, ?)` keeps the shape, and leaves `readings` alone.",
    ],
    why="Indexing with the mask leaves the bad readings out of the mean; `where` keeps the shape.",
    mistakes=[
        Mistake(
            lambda readings: _filled(readings, ~readings.isnan()),
            "infinity-missed",
            "That deals with `nan`, but an infinite reading is bad too.",
        ),
        Mistake(
            lambda readings: _filled(readings, readings != torch.nan),
            "compared-with-nan",
            "No gap was filled. A comparison with `nan` finds nothing: it equals nothing at all.",
        ),
        Mistake(
            lambda readings: torch.where(readings.isfinite(), readings, readings.mean()),
            "nan-spreads",
            "That mean includes the bad readings, so it is bad itself.",
        ),
        Mistake(
            lambda readings: readings[readings.isfinite()],
            "dropped-not-replaced",
            "The bad readings are gone, and so are their places. Keep the shape.",
        ),
        Mistake(
            lambda readings: torch.where(
                readings.isfinite(), readings[readings.isfinite()].mean(), readings
            ),
            "arguments-swapped",
            "The good ones were replaced. `where` takes its first choice where the mask is True.",
        ),
        Mistake(_filled_in_place, "input-changed"),
    ],
)
def fill_gaps(readings):
    """Return the readings with each nan or infinity replaced by the mean of the others."""
    good = readings.isfinite()
    return torch.where(good, readings, readings[good].mean())


@lesson.prediction(
    hints=[
        "Which of these calls broadcast, and which asks for the same shape?",
        "`==` and `allclose` broadcast. Only one of the three looks at the shapes as they are.",
    ],
    why="`equal` wants the same shape. `==` and `allclose` broadcast, and then every pair agrees.",
    mistakes=[
        Mistake(
            (True, True, True),
            "equal-ignores-shape",
            "The values all agree, but one of the three also compares the shapes.",
        ),
        *(
            Mistake(answers, "broadcast-forgotten", "Two of the three broadcast before comparing.")
            for answers in ((False, False, False), (True, False, False), (False, False, True))
        ),
    ],
)
def three_kinds_of_same():
    a, b = torch.ones(3), torch.ones(2, 3)
    return (a == b).all().item(), torch.equal(a, b), torch.allclose(a, b)


@lesson.exercise(
    inputs=[
        "scores = torch.tensor([[1., 8., 2.], [4., 3., 2.]]); needed = 5",
        "scores = torch.tensor([[7., 1.], [2., 6.], [3., 4.]]); needed = 6",
        "scores = torch.tensor([[1., 2., 9.], [5., 0., 3.], [8., 2., 4.]]); needed = 7",
        "scores = torch.tensor([[-3., -1., -2., -5.]]); needed = -2",
        "scores = torch.tensor([[9., 1., 8., 2.], [9., 6., 3., 4.]])[:, 1:].T; needed = 5",
    ],
    hints=[
        "You need two things about each row: its best score, and where that is.",
        "`best = scores.max(dim=1)` has both. Then choose, row by row, between a position and -1.",
        "`torch.where(best.values >= needed, ?, -1)`",
    ],
    why="`max` with a `dim` gives the values to test and the indices to answer with.",
    mistakes=[
        Mistake(
            lambda scores, needed: torch.where(scores.max(dim=1) >= needed, scores.argmax(1), -1),
            "pair-for-values",
            "With a `dim`, `max` returns a pair. Take its `.values` before you compare.",
        ),
        Mistake(
            lambda scores, needed: torch.where(scores.amax(1) > needed, scores.argmax(1), -1),
            "boundary-wrong",
            "A best score that equals `needed` is enough.",
        ),
        Mistake(
            lambda scores, needed: torch.where(scores.amax(1) >= needed, scores.amax(1), -1),
            "value-for-position",
            "Those are the best scores. The task asks which column they are in.",
        ),
        Mistake(
            lambda scores, needed: torch.where(scores.max() >= needed, scores.argmax(1), -1),
            "dim-missing",
            "That tests the best score of the whole matrix. Each row has its own.",
        ),
        Mistake(
            lambda scores, needed: torch.where(scores.amax(1) >= needed, -1, scores.argmax(1)),
            "arguments-swapped",
            "The sure rows got -1. `where` takes its first choice where the mask is True.",
        ),
        Mistake(
            lambda scores, needed: torch.where(scores.amax(0) >= needed, scores.argmax(0), -1),
            "wrong-dimension",
        ),
    ],
)
def answer_if_sure(scores, needed):
    """Return each row's best column as int64, or -1 where its best score is below needed."""
    best = scores.max(dim=1)
    return torch.where(best.values >= needed, best.indices, -1)

"""Exercises of lesson 10."""

import tensorlab as torch
from tensorlab.course.authoring import Lesson, Mistake, cases, literal, vectors
from tensorlab.course.lessons.helpers import works

lesson = Lesson(10, "Broadcasting")


@lesson.prediction(
    hints=[
        "Write one shape above the other, with their last sizes in line.",
        "The pairs are 3 with 1, then 1 with 4, and then 5 with nothing.",
    ],
    why="From the right: 1 stretches to 3, 1 stretches to 4, and the missing size becomes 5.",
    mistakes=[
        Mistake((5, 1, 3), "one-side-stretched", "Both tensors may stretch. Where did the 4 go?"),
        Mistake((5, 4, 4), "sizes-added", "A size of 1 stretches to match. It is not added on."),
        Mistake((4, 3), "dimension-lost", "A missing size stretches too, just as a 1 does."),
    ],
)
def shape_of_broadcast():
    return (torch.ones(5, 1, 3) + torch.ones(4, 1)).shape


@lesson.prediction(
    hints=[
        "Write each shape under (4, 6), lined up on the right.",
        "A lone size stands under the 6. And only a 1 can stretch.",
    ],
    why="A lone 4 meets the 6, and clashes. A 2 cannot stretch to 4, although it divides it.",
    mistakes=[
        Mistake(
            (True, True, True, False),
            "aligned-by-size",
            "Broadcasting does not look for a size that fits. Which size does a lone 4 meet?",
        ),
        Mistake(
            (False, True, True, False), "aligned-from-left", "Line the shapes up on the right."
        ),
        Mistake(
            (True, False, True, True),
            "stretched-more-than-one",
            "It is not enough that one size divides the other. Which size can stretch?",
        ),
    ],
)
def which_shapes_fit():
    shapes = (6,), (4,), (4, 1), (2, 6)
    return tuple(works(torch.add, torch.ones(4, 6), torch.ones(shape)) for shape in shapes)


@lesson.exercise(
    inputs=[
        f"x = {literal(2, 2)}; factors = torch.tensor([10, 100])",
        f"x = {literal(2, 3)}; factors = torch.tensor([10, 100])",
        f"x = {literal(3, 3)}; factors = {literal(3)}",
        f"x = {literal(4, 2, floats=True)}; factors = {literal(4, floats=True)}",
        f"x = {literal(3, 1)}; factors = {literal(3, seed=1)}",
        f"x = {literal(2, 3)}.T; factors = {literal(6)}[::2]",
    ],
    hints=[
        "Which dimension of `x` does a 1-d tensor line up with? Which one do you want?",
        "The factors must stand as a column, of shape (rows, 1).",
        "Do to `factors` what `charge[:, None]` did to `charge`.",
    ],
    why="As a column, each factor stretches along its own row.",
    mistakes=[
        Mistake(
            lambda x, factors: x * factors,
            "wrong-dimension",
            "The factors line up with the last dimension, so they scale the columns, or do not "
            "fit at all. Give them a dimension of size 1 on their right.",
        ),
        Mistake(lambda x, factors: x.T * factors, "transposed"),
        Mistake(lambda x, factors: x.mul_(factors[:, None]), "input-changed"),
    ],
)
def scale_rows(x, factors):
    """Return the matrix x with row i multiplied by factors[i]. Leave x as it was."""
    return x * factors[:, None]


@lesson.exercise(
    inputs=[
        "images = torch.ones(2, 2, 2); gains = torch.tensor([2.0, 0.5])",
        f"images = {literal(3, 2, 4, floats=True)}; gains = torch.tensor([1.5, 1.0, 0.5])",
        f"images = {literal(2, 3, 2, floats=True)}; gains = torch.tensor([3.0, 0.5])",
        f"images = {literal(2, 2, 2, 2, floats=True)}; gains = torch.tensor([2.0, 0.5])",
        f"images = {literal(2, 3, 1, 2, floats=True)}; gains = torch.tensor([1.5, 1.0, 0.5])",
        f"images = {literal(2, 2, 4, floats=True)}[..., 1::2]; gains = torch.arange(4.0)[1::2]",
    ],
    hints=[
        "Count from the right. How many dimensions come after the channels, in CHW and in NCHW?",
        "`gains` needs a size of 1 to stand under the height, and another under the width.",
        "Give `gains` the shape (channels, 1, 1). Each `None` in an index adds one of those 1s.",
    ],
    why="Shape (C, 1, 1) puts the gains third from the right, which is the channel in CHW and in "
    "NCHW alike. That is why broadcasting starts from the right.",
    mistakes=[
        Mistake(
            lambda images, gains: images * gains,
            "wrong-dimension",
            "The gains line up with the last dimension, which is the width.",
        ),
        Mistake(
            lambda images, gains: images * gains[:, None],
            "wrong-dimension",
            "The gains line up with the height. They must move one more place to the left.",
        ),
        Mistake(
            lambda images, gains: images * gains[None, :, None, None],
            "dimension-kept",
            "It works for a batch, but one picture comes back as a batch of one. A missing size "
            "stretches by itself, so you need no 1 in front.",
        ),
        Mistake(lambda images, gains: images * gains.view(3, 1, 1), "fixed-size"),
        Mistake(lambda images, gains: images.mul_(gains[:, None, None]), "input-changed"),
    ],
)
def tint(images, gains):
    """Return the CHW or NCHW images with channel c multiplied by gains[c]. Change neither input."""
    return images * gains[:, None, None]


@lesson.exercise(
    inputs=[
        "starts = torch.tensor([1, 4]); ends = torch.tensor([10, 20, 30])",
        "starts = torch.tensor([2, 7]); ends = torch.tensor([15, 40])",
        f"starts = {literal(4)}; ends = {literal(3)}",
        f"starts = {literal(1, floats=True)}; ends = {literal(3, floats=True)}",
        f"starts = {literal(6)}[::2]; ends = {literal(5)}[3:]",
    ],
    hints=[
        "Which of the two changes as you go down the table? Which changes as you go across?",
        "The one that changes downwards must be a column. The other can stay 1-d.",
        "`starts[:, None]` is that column. Subtract it from the ends.",
    ],
    why="The column of starts stretches across, and the ends stretch down, so every pair meets.",
    mistakes=[
        Mistake(lambda starts, ends: ends[:, None] - starts, "transposed"),
        Mistake(lambda starts, ends: starts[:, None] - ends, "wrong-sign"),
        Mistake(
            lambda starts, ends: ends - starts,
            "not-broadcast",
            "That pairs each start with one end only. For every pair, one must be a column.",
        ),
    ],
)
def journey_lengths(starts, ends):
    """Return the matrix whose element [i, j] is ends[j] - starts[i]."""
    return ends - starts[:, None]


@lesson.prediction(
    hints=[
        "Line (3, 1) up under (2, 3, 4). Which dimensions were stretched?",
        "A stretched dimension has stride 0. The other keeps the stride that it had in (3, 1).",
    ],
    why="The first and last dimensions are stretched. The middle one still steps through 3 slots.",
    mistakes=[
        Mistake(
            (12, 4, 1),
            "assumed-copy",
            "Those would need 24 slots. `expand` makes a view, and the storage has only 3.",
        ),
        Mistake(
            (0, 4, 0),
            "assumed-copy",
            "The zeros are right. But the storage has only 3 slots: how far apart are they?",
        ),
        Mistake((0, 1, 1), "stretch-missed", "The last dimension grew from 1 to 4. How?"),
        Mistake((3, 1, 0), "stretch-missed", "The new first dimension is a stretch too."),
    ],
)
def strides_after_expand():
    return torch.zeros(3, 1).expand(2, 3, 4).stride()


@lesson.exercise(
    inputs=cases(v=vectors(), n=[2, 3, 3, 4, 2, 5, 1]),
    result="view",
    hints=[
        "Every row is to read the same slots. What stride does a step down need?",
        "`repeat` copies. The other call sets a stride to 0, and takes the shape that you want.",
        "`v.expand(?, ?)`, with the number of rows and the length of a row.",
    ],
    why="`expand` gives the new dimension a stride of 0, so every row reads the same slots.",
    mistakes=[
        Mistake(lambda v, n: v.repeat(n, 1), "copy-not-view"),
        Mistake(lambda v, n: v.repeat(n), "wrong-shape"),
        Mistake(lambda v, n: v[:, None].expand(-1, n), "transposed"),
        Mistake(lambda v, n: v.as_strided((n, len(v)), (0, 1)), "contiguous-only"),
    ],
)
def repeat_rows(v, n):
    """Return a view with n rows, each of them the 1-d v."""
    return v.expand(n, -1)


@lesson.exercise(
    inputs=[
        "predicted = torch.tensor([[1.0], [5.0]]); actual = torch.tensor([1.0, 2.0])",
        "predicted = torch.tensor([1.0, 5.0]); actual = torch.tensor([3.0, 2.0])",
        f"predicted = {literal(3, 1, floats=True)}; actual = {literal(3, floats=True)}",
        f"predicted = {literal(4, floats=True, seed=1)}; actual = {literal(4, floats=True)}",
        "predicted = torch.tensor([[4.0]]); actual = torch.tensor([1.5])",
        f"predicted = {literal(3, 2, floats=True)}[:, 1:]; actual = torch.arange(6.0)[1::2]",
    ],
    hints=[
        "What is the shape of `predicted - actual` in each case? What shape should it have?",
        "Make `predicted` 1-d first, with a call that does no harm if it is 1-d already.",
        "`flatten()` turns both (n, 1) and (n,) into (n,).",
    ],
    why="Both sides now have shape (n,), so each prediction meets only its own house.",
    mistakes=[
        Mistake(
            lambda predicted, actual: ((predicted - actual) ** 2).mean(),
            "accidental-broadcast",
            "When `predicted` is a column, every prediction is still compared with every true "
            "value. Make the two shapes equal before you subtract.",
        ),
        Mistake(
            lambda predicted, actual: ((predicted - actual[:, None]) ** 2).mean(),
            "accidental-broadcast",
            "That mends the column, but now a 1-d `predicted` meets a column, and the bug is back.",
        ),
        Mistake(
            lambda predicted, actual: ((predicted[:, 0] - actual) ** 2).mean(),
            "fixed-rank",
            "That mends the column, but a 1-d `predicted` has no dimension 1.",
        ),
        Mistake(
            lambda predicted, actual: ((predicted.flatten() - actual) ** 2).sum(),
            "sum-for-mean",
            "That is the sum of the squared errors, not their mean.",
        ),
        Mistake(
            lambda predicted, actual: (predicted.flatten() - actual).mean() ** 2,
            "steps-out-of-order",
            "Square each error before you take the mean, or errors of opposite sign will cancel.",
        ),
    ],
)
def mean_squared_error(predicted, actual):
    """Return the mean of the n squared errors, as a 0-d tensor. Change neither input."""
    return ((predicted.flatten() - actual) ** 2).mean()

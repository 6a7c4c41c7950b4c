"""Exercises of lesson 12."""

import tensorlab as torch
from tensorlab.course.authoring import Lesson, Mistake, cases, literal, matrices

lesson = Lesson(12, "Reductions")


@lesson.prediction(
    hints=[
        "`dim` names the dimension that is added up. What is left of it afterwards?",
        "Write down (2, 3, 4), and cross out the size of dimension 1.",
    ],
    why="The dimension that you name disappears, and the others stay in their order.",
    mistakes=[
        Mistake((3,), "dim-is-what-stays", "`dim` names the dimension that goes, not what stays."),
        Mistake((3, 4), "wrong-dimension", "Dimensions count from 0. Which size is dimension 1?"),
        Mistake((2, 3), "wrong-dimension", "That is `dim=2`, the last dimension."),
        Mistake((2, 1, 4), "dimension-kept", "The dimension does not shrink to 1. It goes."),
    ],
)
def shape_after_a_sum():
    return torch.zeros(2, 3, 4).sum(dim=1).shape


@lesson.exercise(
    inputs=cases(
        images=[
            literal(2, 3, 2, 2, floats=True),
            literal(3, 2, 2, 2, floats=True),
            literal(1, 3, 2, 4, floats=True),
            literal(2, 1, 3, 2, floats=True),
            literal(2, 2, 2, 3, floats=True) + ".permute(0, 3, 1, 2)",
        ]
    ),
    hints=[
        "Which dimension do you want to be left with? All the others must disappear.",
        "The channels are dimension 1, so that is the only one that you do not name.",
        "`dim` may be a tuple: `images.mean(dim=(0, ?, ?))`.",
    ],
    why="To be left with the channels, name every other dimension.",
    mistakes=[
        Mistake(
            lambda images: images.mean(dim=1),
            "dim-is-what-stays",
            "That averages the channels away. `dim` names what disappears, not what stays.",
        ),
        Mistake(
            lambda images: images.mean(dim=(2, 3)),
            "step-missing",
            "That gives each image its own means. The batch must be averaged away too.",
        ),
        Mistake(
            lambda images: images.mean(),
            "dim-missing",
            "That is one mean of everything. Each channel has a mean of its own.",
        ),
        Mistake(
            lambda images: images.sum(dim=(0, 2, 3)),
            "sum-for-mean",
            "Those are the channels' sums, not their means.",
        ),
        Mistake(
            lambda images: images.mean(dim=(0, 1, 2)),
            "wrong-dimension",
            "That keeps the last dimension. In these images the channels are dimension 1.",
        ),
        Mistake(
            lambda images: images.reshape(images.shape[1], -1).mean(dim=1),
            "scrambled",
            "`reshape` keeps the reading order, so each of its rows mixes several channels.",
        ),
        Mistake(lambda images: images.mean(dim=(0, 2, 3), keepdim=True), "dimension-kept"),
    ],
)
def mean_of_each_channel(images):
    """Return a 1-d tensor with one mean for each channel of the (N, C, H, W) images."""
    return images.mean(dim=(0, 2, 3))


@lesson.exercise(
    inputs=cases(x=matrices(floats=True)),
    hints=[
        "You need one mean for each row. Which dimension must disappear to give that?",
        "Broadcasting lines shapes up from the right, so the means must be a column, not 1-d.",
        "`x.mean(dim=1, keepdim=True)` is that column.",
    ],
    why="`keepdim=True` leaves the means as a column, which broadcasts along each row.",
    mistakes=[
        Mistake(
            lambda x: x - x.mean(dim=1),
            "keepdim-missing",
            "The means are right, but they have shape (rows,), so they line up with the columns. "
            "Keep the dimension that you reduced.",
        ),
        Mistake(
            lambda x: x - x.mean(),
            "dim-missing",
            "That takes one mean of the whole matrix. Each row has a mean of its own.",
        ),
        Mistake(
            lambda x: x - x.sum(dim=1, keepdim=True),
            "sum-for-mean",
            "That takes away each row's sum, not its mean.",
        ),
        Mistake(
            lambda x: x.mean(dim=1, keepdim=True),
            "step-missing",
            "Those are the means. They have still to be taken away from the rows.",
        ),
        Mistake(lambda x: x - x.mean(dim=0), "wrong-dimension"),
        Mistake(lambda x: x.mean(dim=1, keepdim=True) - x, "wrong-sign"),
        Mistake(lambda x: x.sub_(x.mean(dim=1, keepdim=True)), "input-changed"),
    ],
)
def center_rows(x):
    """Return the matrix x with each row's mean subtracted from that row. Leave x unchanged."""
    return x - x.mean(dim=1, keepdim=True)


@lesson.exercise(
    inputs=cases(
        x=[
            *matrices(),
            "torch.tensor([[1, 2], [3, 4], [9, 5]])",
            "torch.tensor([[-7, -3, -9], [-7, -4, -2]])",
        ]
    ),
    hints=[
        "Suppose that each row has 4 elements. In which row is element number 6, and how far in?",
        "Count how many whole rows come before it, and then how many elements are left over.",
        "With `place = x.argmax().item()`, use `//` and `%` and the number of columns.",
    ],
    why="Each row uses up as many places as there are columns, and the remainder is the column.",
    mistakes=[
        Mistake(
            lambda x: x.argmax().item(),
            "flat-position",
            "That is its place in reading order. Turn it into a row and a column.",
        ),
        Mistake(
            lambda x: divmod(x.argmax().item(), len(x)),
            "square-only",
            "That divides by the number of rows. How many elements does one row use up?",
        ),
        Mistake(
            lambda x: divmod(x.argmin().item(), x.shape[1]),
            "smallest-for-largest",
            "That is where the smallest element is.",
        ),
        Mistake(
            lambda x: (x.argmax(dim=0), x.argmax(dim=1)),
            "one-answer-for-each",
            "With a `dim`, you get a winner for each column or row. You want the overall winner.",
        ),
        Mistake(lambda x: divmod(x.argmax().item(), x.shape[1])[::-1], "reversed"),
        Mistake(
            lambda x: (x.argmax() // x.shape[1], x.argmax() % x.shape[1]),
            "tensor-returned",
            "The position is right, but it is made of 0-d tensors. `.item()` gives a plain `int`.",
        ),
    ],
)
def row_and_column_of_largest(x):
    """Return (row, column) of the largest element of the matrix x, as two Python ints."""
    place = x.argmax().item()
    columns = x.shape[1]
    return place // columns, place % columns


@lesson.prediction(
    hints=[
        "Sort the four numbers. Two of them are in the middle.",
        "This `median` always answers with one of the tensor's own elements: the lower one.",
    ],
    why="With an even count, `median` takes the lower of the two middle values.",
    mistakes=[
        Mistake(
            5.0,
            "median-averages",
            "That is the median that you learnt at school, and numpy's. PyTorch's is different: "
            "it never makes up a value that is not in the tensor.",
        ),
        Mistake(7.0, "wrong-end", "It does pick one of the two middle values, but not that one."),
        Mistake(7.75, "mean-for-median", "That is the mean. The median is about the middle."),
    ],
)
def median_of_four():
    return torch.tensor([7.0, 1.0, 20.0, 3.0]).median()


@lesson.exercise(
    inputs=cases(x=[line for line in matrices(floats=True) if "], [" in line]),
    hints=[
        "You need one mean and one spread for each column. Which dimension disappears?",
        "Both are reductions over `dim=0`. What does `std` divide by, unless you tell it?",
        "Divide `x - x.mean(dim=0)` by `x.std(dim=0, correction=?)`.",
    ],
    why="`correction=0` divides by n. No `keepdim` is needed: a 1-d result lines up with columns.",
    mistakes=[
        Mistake(
            lambda x: (x - x.mean(dim=0)) / x.std(dim=0),
            "divides-by-n-minus-one",
            "Nearly. `std` divides by n - 1 unless you tell it otherwise, and the task asks for n.",
        ),
        *(
            Mistake(
                lambda x, lost=lost: (x - x.mean(dim=0)) / x.var(dim=0, correction=lost),
                "variance-for-spread",
                "That divides by the variance. The standard deviation is its square root.",
            )
            for lost in (0, 1)
        ),
        Mistake(
            lambda x: (x - x.mean()) / x.std(correction=0),
            "dim-missing",
            "That uses the whole matrix. Each column has a mean and a spread of its own.",
        ),
        Mistake(
            lambda x: x - x.mean(dim=0) / x.std(dim=0, correction=0),
            "brackets-missing",
            "Only the mean was divided. `/` is done before `-`, unless brackets say otherwise.",
        ),
        Mistake(
            lambda x: (x - x.mean(1, keepdim=True)) / x.std(1, correction=0, keepdim=True),
            "wrong-dimension",
            "That standardises the rows. For one number per column, the rows must disappear.",
        ),
    ],
)
def standardise_columns(x):
    """Return x with each column minus its mean, over its std (dividing by n). Leave x unchanged."""
    return (x - x.mean(dim=0)) / x.std(dim=0, correction=0)


@lesson.exercise(
    inputs=[
        "points = torch.tensor([[0., 0.], [5., 1.], [2., 6.]]); target = torch.tensor([3., 5.])",
        "points = torch.tensor([[4., 0.], [2.5, 2.5], [9., 9.]]); target = torch.tensor([0., 0.])",
        "points = torch.tensor([[5., -3.], [2., 2.]]); target = torch.tensor([1., 1.])",
        "points = torch.tensor([[3., 0.], [2.5, 2.5], [-6., 1.]]); target = torch.tensor([0., 0.])",
        f"points = {literal(5, 3, floats=True)}; target = torch.tensor([2., -1., 4.])",
        f"points = {literal(3, 6, floats=True)}.T; target = torch.tensor([-3., 5., 1.])",
    ],
    hints=[
        "Three steps: the differences from the target, the length of each, and the winner.",
        "`points - target` has a row for each point. You need one length for each of its rows.",
        "`(points - target).norm(dim=1)` holds the distances. Where is the smallest?",
    ],
    why="Broadcasting gives every difference, `norm` reduces each to a length, and `argmin` picks.",
    mistakes=[
        Mistake(
            lambda points, target: torch.dist(points, target).argmin().item(),
            "dim-missing",
            "That always answers 0. `dist`, and `norm` with no `dim`, give one number for all the "
            "points together, and you need one for each.",
        ),
        Mistake(
            lambda points, target: (points - target).norm(dim=0).argmin().item(),
            "wrong-dimension",
            "That gives a length for each column. A point is a row.",
        ),
        Mistake(
            lambda points, target: (points - target).norm(dim=1).argmax().item(),
            "largest-for-smallest",
            "That is the farthest point.",
        ),
        Mistake(
            lambda points, target: (points - target).abs().sum(dim=1).argmin().item(),
            "not-a-straight-line",
            "That adds up the differences, like a walk along city streets. Use the straight line.",
        ),
        Mistake(
            lambda points, target: (points - target).sum(dim=1).argmin().item(),
            "signs-cancel",
            "In a plain sum, a negative difference counts as nearer than none. Use a length.",
        ),
        Mistake(
            lambda points, target: points[(points - target).norm(dim=1).argmin()],
            "value-for-position",
            "That is the nearest point itself. The task asks for its row number.",
        ),
        Mistake(lambda points, target: (points - target).norm(dim=1).argmin(), "tensor-returned"),
    ],
)
def nearest_point(points, target):
    """Return the number of the row of points that is nearest to target, as a Python int."""
    return (points - target).norm(dim=1).argmin().item()


@lesson.exercise(
    inputs=cases(
        lengths=[
            literal(3),
            literal(4),
            literal(5),
            literal(1),
            literal(7) + "[::2]",
            "torch.tensor([4, 4, 2, 4])",
        ]
    ),
    hints=[
        "A song starts when all the songs before it have ended.",
        "The running total says when each song ends. How long before its end does it start?",
        "`lengths.cumsum(dim=0)` holds the ends. Subtract each song's own length.",
    ],
    why="`cumsum` counts each song itself too, so it gives the ends. "
    "An end minus a length is a start.",
    mistakes=[
        Mistake(
            lambda lengths: lengths.cumsum(dim=0),
            "off-by-one",
            "Those are the times at which the songs end. The first one starts at 0.",
        ),
        Mistake(
            lambda lengths: lengths.cumsum(dim=0) - lengths[0],
            "fixed-size",
            "That takes the first song's length from every end. Each song has its own length.",
        ),
        Mistake(
            lambda lengths: lengths.cumsum(dim=0)[:-1],
            "off-by-one",
            "The first song is missing. It starts at 0.",
        ),
        Mistake(
            lambda lengths: lengths.cumsum(dim=0).roll(1),
            "wraps-around",
            "The total has come round to the front, where there should be a 0.",
        ),
        Mistake(lambda lengths: (lengths.cumsum(dim=0) - lengths).float(), "wrong-dtype"),
    ],
)
def start_times(lengths):
    """Return when each song starts, as integers, given the 1-d tensor of their lengths."""
    return lengths.cumsum(dim=0) - lengths

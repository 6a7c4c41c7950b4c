"""Exercises of lesson 14."""

import tensorlab as torch
from tensorlab.course.authoring import Lesson, Mistake, cases, literal
from tensorlab.course.lessons.helpers import works

lesson = Lesson(14, "Matrix products")


@lesson.prediction(
    hints=[
        "Each result comes from a row of `a` and a column of `b`: multiply in pairs, and add.",
        "The top left is row [1, 2] with column [0, 1], so 1 × 0 + 2 × 1. Do the other three.",
    ],
    why="Each row of `a` meets each column of `b`. This `b` exchanges the columns of `a`.",
    mistakes=[
        Mistake(
            [[0, 2], [3, 0]],
            "elementwise-for-product",
            "That is `a * b`. In `a @ b`, a whole row meets a whole column.",
        ),
        Mistake(
            [[3, 4], [1, 2]],
            "arguments-swapped",
            "That is `b @ a`. The rows come from the left matrix, and the columns from the right.",
        ),
        Mistake([[2, 4], [1, 3]], "transposed"),
    ],
)
def product_by_hand():
    return torch.tensor([[1, 2], [3, 4]]) @ torch.tensor([[0, 1], [1, 0]])


@lesson.exercise(
    inputs=cases(
        flights=[
            "torch.tensor([[0, 2, 1], [0, 0, 3], [1, 0, 0]])",
            "torch.tensor([[0, 1, 4], [2, 0, 1], [0, 3, 0]])",
            "torch.tensor([[0, 1, 0, 2], [3, 0, 1, 0], [0, 2, 0, 1], [1, 0, 0, 0]])",
        ]
    ),
    hints=[
        "Fix the town k where you change planes. How many ways are there from i to j through k?",
        "`flights[i, k] * flights[k, j]`, added up over every k. That is a row with a column.",
    ],
    why="Row i counts the flights out of i, column j those into j, and `@` adds over the stops.",
    mistakes=[
        Mistake(
            lambda flights: flights**2,
            "elementwise-for-product",
            "`*` and `**` work on each element alone. The second flight is in another element.",
        ),
        Mistake(
            lambda flights: flights + flights,
            "added-not-multiplied",
            "That doubles the direct flights. Each first flight can go with each second flight.",
        ),
        *(
            Mistake(
                answer,
                "needless-transpose",
                "A transpose turns every flight round. Both flights must go forwards.",
            )
            for answer in (lambda flights: flights @ flights.T, lambda flights: flights.T @ flights)
        ),
    ],
)
def trips_with_one_stop(flights):
    """Return the matrix that counts the trips of exactly two flights, from town i to town j."""
    return flights @ flights


@lesson.prediction(
    hints=[
        "Write the two shapes side by side, and look only at the two sizes in the middle.",
        "The first is (2, 3) with (2, 3). The second is (3, 2) with (2, 3). Now do the third.",
    ],
    why="The inner sizes are 3 and 2 in the first, then 2 and 2, and then 3 and 3.",
    mistakes=[
        Mistake(
            (True, False, False),
            "elementwise-for-product",
            "That is the answer for `*`. For `@`, only the two inner sizes must agree.",
        ),
        Mistake(
            (True, True, True),
            "inner-sizes-ignored",
            "Equal shapes are not enough. A row on the left must fit a column on the right.",
        ),
    ],
)
def which_products_work():
    a = torch.ones(2, 3)
    return works(torch.matmul, a, a), works(torch.matmul, a.T, a), works(torch.matmul, a, a.T)


@lesson.exercise(
    inputs=cases(
        x=[literal(*shape, floats=True) for shape in [(2, 2), (2, 3), (4, 2), (3, 3), (1, 4)]],
        weight=[
            literal(*shape, floats=True, seed=1)
            for shape in [(2, 2), (4, 3), (3, 2), (3, 3), (2, 4)]
        ],
        bias=[literal(size, floats=True) for size in [2, 4, 3, 3, 2]],
    ),
    hints=[
        "The shapes are (samples, inputs) and (outputs, inputs). Which size must disappear?",
        "That size must stand on both sides of the `@`. One of the two needs a transpose.",
        "(samples, inputs) @ (inputs, outputs). Then `bias` broadcasts along the rows by itself.",
    ],
    why="`weight.T` puts the inputs in the middle, where `@` adds them up. `bias` broadcasts.",
    mistakes=[
        Mistake(
            lambda x, weight, bias: x @ weight + bias,
            "transpose-missing",
            "That pairs a sample with a column of `weight`, but each output's weights are a row.",
        ),
        Mistake(
            lambda x, weight, bias: x * weight + bias,
            "elementwise-for-product",
            "`*` multiplies, but adds nothing up. Each sample must meet every row of `weight`.",
        ),
        Mistake(
            lambda x, weight, bias: x @ weight.T,
            "step-missing",
            "The product is right. The bias has still to be added.",
        ),
        Mistake(
            lambda x, weight, bias: x @ weight.reshape(weight.shape[1], -1) + bias,
            "scrambled",
            "`reshape` makes the sizes fit, but it does not turn rows into columns.",
        ),
        Mistake(
            lambda x, weight, bias: weight @ x.T + bias,
            "arguments-swapped",
            "That product has a column for each sample, and the result needs a row for each.",
        ),
        Mistake(lambda x, weight, bias: weight @ x.T + bias[:, None], "transposed"),
    ],
)
def linear_layer(x, weight, bias):
    """Return each row of x dotted with each row of weight, plus the bias for that output."""
    return x @ weight.T + bias


@lesson.prediction(
    hints=[
        "Split each shape in two: the last two sizes, and the batch sizes before them.",
        "The matrices are (2, 3) and (3, 4). The batch shapes (5, 1) and (6,) broadcast.",
    ],
    why="(2, 3) @ (3, 4) is (2, 4), and the batch shapes (5, 1) and (6,) broadcast to (5, 6).",
    mistakes=[
        Mistake((5, 1, 2, 4), "broadcast-forgotten", "What happens when a size of 1 meets the 6?"),
        Mistake((5, 1, 6, 2, 4), "broadcast-forgotten", "The batch shapes line up from the right."),
        Mistake((5, 6, 3, 3), "inner-sizes-kept", "The inner size is the one that disappears."),
        Mistake((2, 4), "dimension-lost", "That is one product. How many of them are there?"),
    ],
)
def shape_of_batched_product():
    return (torch.ones(5, 1, 2, 3) @ torch.ones(6, 3, 4)).shape


@lesson.exercise(
    inputs=cases(
        words=[
            literal(2, 3, 2),
            literal(2, 2, 2),
            literal(2, 2, 3, floats=True),
            literal(1, 3, 4),
            literal(3, 2, 4) + ".transpose(0, 1)",
        ]
    ),
    hints=[
        "For one sentence, it is right. What does `.T` do to the batch dimension?",
        "You want (B, n, d) @ (B, d, n), so only the last two dimensions may change places.",
    ],
    why="`mT` transposes each matrix and leaves the batch where it is, as `transpose(1, 2)` does.",
    mistakes=[
        Mistake(
            lambda words: words @ words.permute(2, 1, 0),
            "batch-transposed",
            "That reverses all three dimensions, the batch too. Exchange only the last two.",
        ),
        Mistake(
            lambda words: words.mT @ words,
            "wrong-dimension",
            "That adds up over the words, and gives (B, d, d). It is d that must disappear.",
        ),
        Mistake(
            lambda words: words @ words.reshape(len(words), words.shape[2], -1),
            "scrambled",
            "`reshape` makes the sizes fit, but it does not turn rows into columns.",
        ),
        Mistake(
            lambda words: words @ words,
            "transpose-missing",
            "A word is a row, and `@` takes columns from its right side.",
        ),
    ],
)
def word_similarities(words):
    """Return (B, n, n): the dot product of every two words of each sentence in (B, n, d)."""
    return words @ words.mT


@lesson.exercise(
    inputs=[
        *cases(
            images=[
                literal(2, 3, 2, 2, floats=True),
                literal(1, 3, 2, 3, floats=True),
                literal(2, 3, 3, 3, floats=True),
                literal(3, 3, 1, 2, floats=True),
            ],
            weights=["torch.tensor([0.3, 0.6, 0.1])", "torch.tensor([0.5, 0.25, 2.0])"],
        ),
        "images = torch.arange(24.0).view(2, 3, 2, 2).mT; weights = torch.arange(3.0)",
    ],
    hints=[
        "Which dimension of `images` must disappear, and which of `weights` goes with it?",
        "The channels are dimension 1 of `images`, and `weights` has only a dimension 0.",
        "`torch.tensordot(images, weights, dims=([?], [?]))`",
    ],
    why="`tensordot` multiplies along the channels and adds them up. N, H and W stay in order.",
    mistakes=[
        Mistake(
            lambda images, weights: images @ weights,
            "wrong-dimension",
            "That adds up along the last dimension, the width. The channels are dimension 1.",
        ),
        Mistake(
            lambda images, weights: (images * weights).sum(dim=1),
            "wrong-dimension",
            "Broadcasting lines the weights up with the last dimension, not with the channels.",
        ),
        Mistake(
            lambda images, weights: images * weights[:, None, None],
            "step-missing",
            "Each channel has its weight. The three have still to be added up.",
        ),
        Mistake(
            lambda images, weights: (images * weights[:, None, None]).mean(dim=1),
            "mean-for-sum",
            "That also divides by three. Just add the weighted channels up.",
        ),
        Mistake(
            lambda images, weights: (images * weights[:, None, None]).sum(dim=1, keepdim=True),
            "dimension-kept",
        ),
        Mistake(
            lambda images, weights: images.transpose(1, 3) @ weights, "dimensions-out-of-order"
        ),
    ],
)
def weighted_grey(images, weights):
    """Return (N, H, W): the channels of (N, 3, H, W), each times its weight, added up."""
    return torch.tensordot(images, weights, dims=([1], [0]))

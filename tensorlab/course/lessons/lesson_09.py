"""Exercises of lesson 09."""

import tensorlab as torch
from tensorlab.course.authoring import Lesson, Mistake, blocks, cases, literal, matrices

lesson = Lesson(9, "Joining, splitting and rearranging")


@lesson.exercise(
    inputs=[
        f"a = {literal(2, 2)}; b = {literal(2, 2, seed=1)}",
        f"a = {literal(2, 3)}; b = {literal(2, 2, seed=2)}",
        f"a = {literal(3, 2)}; b = {literal(3, 2, seed=1)}",
        f"a = {literal(3, 1)}; b = {literal(3, 4)}",
        f"a = {literal(1, 2)}; b = {literal(1, 3)}",
        f"a = {literal(3, 2, floats=True)}.T; b = {literal(3, 3, floats=True)}[1:, 1:]",
    ],
    hints=[
        "Which dimension grows when two matrices stand side by side?",
        "`torch.cat` takes a list of tensors, and the dimension that grows.",
    ],
    why="The number of columns grows, and columns are dimension 1.",
    mistakes=[
        Mistake(
            lambda a, b: torch.cat([a, b]),
            "wrong-dimension",
            "That puts one below the other. Which dimension grows when they stand side by side?",
        ),
        *(
            Mistake(
                lambda a, b, dim=dim: torch.stack([a, b], dim),
                "stacked-not-joined",
                "`stack` makes a new dimension. Here a dimension that is already there must grow.",
            )
            for dim in range(3)
        ),
        Mistake(
            lambda a, b: a + b,
            "added-not-joined",
            "`+` joins lists, but it adds tensors, element by element.",
        ),
        Mistake(lambda a, b: torch.cat([b, a], 1), "arguments-swapped"),
    ],
)
def side_by_side(a, b):
    """Return the matrices a and b, which have equally many rows, with a on the left of b."""
    return torch.cat([a, b], dim=1)


@lesson.prediction(
    hints=[
        "One of the two keeps the number of dimensions, and the other adds one.",
        "`cat` adds up the five sizes of dimension 0. `stack` puts a new size in front.",
    ],
    why="`cat` makes one picture with 15 channels. `stack` makes a batch of 5 pictures.",
    mistakes=[
        Mistake(((5, 3, 8, 8), (15, 8, 8)), "cat-for-stack", "Which of them adds a dimension?"),
        Mistake(
            ((5, 3, 8, 8), (5, 3, 8, 8)),
            "stacked-not-joined",
            "`cat` never adds a dimension. It makes one grow.",
        ),
        Mistake(
            ((5, 8, 8), (5, 3, 8, 8)),
            "count-for-size",
            "`stack` is right. For `cat`, each of the five brings all of its dimension 0.",
        ),
    ],
)
def shapes_of_cat_and_stack():
    pictures = [torch.zeros(3, 8, 8)] * 5
    return torch.cat(pictures).shape, torch.stack(pictures).shape


@lesson.exercise(
    inputs=[
        "xs = torch.tensor([1, 2, 3]); ys = torch.tensor([10, 20, 30])",
        f"xs = {literal(2)}; ys = {literal(2, seed=1)}",
        f"xs = {literal(4, floats=True)}; ys = {literal(4, floats=True, seed=1)}",
        "xs = torch.tensor([4]); ys = torch.tensor([9])",
        f"xs = {literal(6)}[::2]; ys = {literal(5, seed=3)}[2:]",
    ],
    hints=[
        "The inputs have one dimension, and the result has two. Which dimension is the new one?",
        "The new dimension has size 2, and says whether a number is an x or a y. It comes last.",
        "`torch.stack([xs, ys], dim=?)`",
    ],
    why="`stack` with `dim=1` puts the new dimension last, so `xs` and `ys` become the columns.",
    mistakes=[
        Mistake(
            lambda xs, ys: torch.cat([xs, ys]).view(-1, 2),
            "scrambled",
            "The first point is made of two x's. `view` only cuts the joined line into pairs.",
        ),
        Mistake(lambda xs, ys: torch.stack([xs, ys]), "transposed"),
        Mistake(
            lambda xs, ys: torch.cat([xs, ys], dim=1),
            "cat-for-stack",
            "`cat` can only grow a dimension that is already there, and these have no dimension 1.",
        ),
        Mistake(
            lambda xs, ys: torch.stack([ys, xs], dim=1),
            "arguments-swapped",
            "Each point has its y first. The x should come first.",
        ),
    ],
)
def as_points(xs, ys):
    """Return a matrix with a row for each point: its x, and then its y."""
    return torch.stack([xs, ys], dim=1)


@lesson.exercise(
    inputs=cases(
        data=[
            literal(5, 2),
            literal(4, 3),
            literal(7),
            literal(3, 2),
            literal(3, 2, 2),
            f"{literal(2, 5)}.T",
            f"{literal(5, 3)}[1:, 1:]",
        ],
        count=[2, 1, 2, 0, 2, 3, 1],
    ),
    result="view",
    hints=[
        "You know the size of the second piece. How large is the first?",
        "`split` takes a list of sizes, which must add up to `len(data)`.",
        "`data.split([?, count])` gives both views at once.",
    ],
    why="With a list of sizes, `split` gives exactly those pieces, even one of size 0.",
    mistakes=[
        Mistake(
            lambda data, count: (data[:-count], data[-count:]),
            "minus-zero",
            "It works until `count` is 0. -0 is just 0, so `:-0` is nothing and `-0:` is "
            "everything. Count from the start instead.",
        ),
        Mistake(
            lambda data, count: data.split(count),
            "size-for-count",
            "One number makes every piece that size. Give a list, with a size for each piece.",
        ),
        Mistake(
            lambda data, count: data.split(len(data) - count),
            "size-for-count",
            "One number gives as many pieces of that size as it takes, which is not always two. "
            "Give a list, with a size for each piece.",
        ),
        Mistake(
            lambda data, count: (data[:count], data[count:]),
            "wrong-end",
            "That cuts after the first `count` rows. It is the last `count` that are held back.",
        ),
        Mistake(
            lambda data, count: data.clone().split([len(data) - count, count]), "copy-not-view"
        ),
    ],
)
def hold_out(data, count):
    """Return a pair of views: data without its last count rows, and those rows."""
    return data.split([len(data) - count, count])


@lesson.prediction(
    hints=[
        "`chunk` chooses one size, and cuts pieces of that size until it runs out.",
        "13 / 4 is 3.25. Round that up.",
    ],
    why="3.25 rounds up to 4, and three pieces of 4 leave only 1 for the last.",
    mistakes=[
        Mistake(
            [4, 3, 3, 3],
            "assumed-even-pieces",
            "That is what `tensor_split` does. `chunk` uses one size for all but the last piece.",
        ),
        *(
            Mistake(sizes, "rounded-wrong-way", "`chunk` rounds the size up, not down.")
            for sizes in ([3, 3, 3, 4], [3, 3, 3, 3, 1])
        ),
    ],
)
def sizes_of_chunks():
    return [len(piece) for piece in torch.arange(13).chunk(4)]


@lesson.prediction(
    hints=[
        "Write the six numbers in one line first.",
        "Move each one place to the right. The last comes round to the front. Then cut into rows.",
    ],
    why="The line 1 to 6 becomes 6, 1, 2, 3, 4, 5, so the 3 crosses into the second row.",
    mistakes=[
        Mistake(
            [[3, 1, 2], [6, 4, 5]],
            "wrong-dimension",
            "That is `roll(1, 1)`, in which each row keeps its own elements.",
        ),
        Mistake(
            [[4, 5, 6], [1, 2, 3]], "wrong-dimension", "That is `roll(1, 0)`, which moves rows."
        ),
        Mistake(
            [[2, 3, 4], [5, 6, 1]],
            "wrong-direction",
            "A positive shift moves each element to a later position.",
        ),
        Mistake([6, 1, 2, 3, 4, 5], "wrong-shape"),
    ],
)
def rolled_without_dim():
    return torch.tensor([[1, 2, 3], [4, 5, 6]]).roll(1)


@lesson.exercise(
    inputs=cases(image=blocks()),
    hints=[
        "Which two dimensions of a CHW image should turn? And which way does `rot90` go?",
        "Height and width are dimensions 1 and 2. A negative number of turns goes the other way.",
        "`image.rot90(?, (1, 2))`",
    ],
    why="`(1, 2)` turns height and width and leaves the channels alone, and -1 goes clockwise.",
    mistakes=[
        *(
            Mistake(
                lambda image, turns=turns: image.rot90(turns),
                "wrong-dimension",
                "That turns dimensions 0 and 1, so the channels change places with the rows.",
            )
            for turns in (1, -1)
        ),
        Mistake(
            lambda image: image.rot90(1, (1, 2)),
            "wrong-direction",
            "The right dimensions turn, but anticlockwise.",
        ),
        Mistake(
            lambda image: image.transpose(1, 2),
            "mirrored-not-turned",
            "A transpose has the right shape, but it is a mirror image: writing would read "
            "backwards. After a turn clockwise, the top left corner is at the top right.",
        ),
    ],
)
def turn_clockwise(image):
    """Return the CHW image, turned a quarter turn clockwise."""
    return image.rot90(-1, (1, 2))


def _with_flipped(x, *, flip, join):
    return torch.cat([x, x.flip(flip)], dim=join)


@lesson.exercise(
    inputs=cases(tile=["torch.tensor([[1, 2], [3, 4]])", *matrices()]),
    hints=[
        "Build the top half first. How is the bottom half related to it?",
        "The top half is `tile` beside `tile.flip(1)`. Then do the same with that, downwards.",
        "`top = torch.cat([tile, tile.flip(1)], dim=1)`. Now join `top` to `top`, upside down.",
    ],
    why="Each step joins a tensor to its own mirror image, along the dimension that was flipped.",
    mistakes=[
        Mistake(
            lambda tile: _with_flipped(tile, flip=1, join=1),
            "step-missing",
            "That is the top half. Its reflection must still go below it.",
        ),
        Mistake(
            lambda tile: _with_flipped(_with_flipped(tile, flip=0, join=1), flip=1, join=0),
            "wrong-dimension",
            "The pieces are flipped the wrong way. A mirror on the right reverses the columns, "
            "which are dimension 1.",
        ),
        Mistake(
            lambda tile: _with_flipped(tile, flip=1, join=1).repeat(2, 1),
            "step-missing",
            "The top half is right. The bottom half should be that half upside down.",
        ),
        Mistake(
            lambda tile: tile.repeat(2, 2),
            "step-missing",
            "Those are four plain copies. Three of them should be mirrored.",
        ),
    ],
)
def kaleidoscope(tile):
    """Return the matrix tile with its mirror images: twice as tall, and twice as wide."""
    top = torch.cat([tile, tile.flip(1)], dim=1)
    return torch.cat([top, top.flip(0)], dim=0)

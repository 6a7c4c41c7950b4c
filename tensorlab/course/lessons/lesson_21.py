"""Exercises of lesson 21."""

import tensorlab as torch
from tensorlab.course.authoring import Lesson, Mistake, cases, literal, matrices, vectors

lesson = Lesson(21, "Stride puzzles")


def _numbered(rows, columns):
    return f"torch.arange({rows * columns}).view({rows}, {columns})"


@lesson.prediction(
    hints=[
        "Each value is its own slot number. Where does the picture start?",
        "From 5, a step down leads to 13, and a step to the right leads to 7.",
    ],
    why="It starts at slot 5. A step down is 8 slots, and a step to the right is 2.",
    mistakes=[
        Mistake(((2, 8), 5), "transposed", "The first stride is for a step down."),
        Mistake(((8, 2), 0), "offset-ignored", "In which slot is the first element?"),
        Mistake(((2, 2), 5), "rows-for-slots", "A stride counts slots, not rows of `x`."),
        Mistake(((2, 1), 0), "assumed-copy", "Those belong to a new 2×2 tensor, not to a view."),
    ],
)
def geometry_of_four_corners():
    corners = torch.arange(16).view(4, 4)[1::2, 1::2]
    return corners.stride(), corners.storage_offset()


@lesson.exercise(
    inputs=cases(x=matrices()),
    result="view",
    hints=[
        "From one element of the diagonal to the next, how do you move in the grid?",
        "One step down and one step to the right. Each of those has a stride.",
        "`x.as_strided((min(x.shape),), (?,))`, where the stride is a sum.",
    ],
    why="Two moves at once have the sum of their strides. `x.diagonal()` does just this.",
    mistakes=[
        Mistake(lambda x: x.as_strided((min(x.shape),), (x.shape[1] + 1,)), "contiguous-only"),
        Mistake(lambda x: x.as_strided((min(x.shape),), (sum(x.stride()),), 0), "offset-ignored"),
        Mistake(lambda x: x.as_strided((len(x),), (sum(x.stride()),)), "square-only"),
        Mistake(lambda x: x[range(min(x.shape)), range(min(x.shape))], "copy-not-view"),
    ],
)
def main_diagonal(x):
    """Return a 1-d view of x[0, 0], x[1, 1], ... for any matrix x."""
    down, right = x.stride()
    return x.as_strided((min(x.shape),), (down + right,))


def _from_top_right(x, strides, offset):
    down, right = strides
    return x.as_strided((len(x),), (down - right,), offset + (len(x) - 1) * right)


@lesson.exercise(
    inputs=cases(
        x=[
            literal(3, 3),
            literal(2, 2),
            literal(4, 4),
            literal(4, 3) + "[1:]",
            literal(4, 4, seed=1) + "[1:, 1:]",
            literal(3, 6) + "[:, ::2]",
        ]
    ),
    result="view",
    hints=[
        "Where does it start, and how do you move from one element to the next?",
        "One step down and one step to the left. That is still forwards in the storage.",
        "`x[0, -1].storage_offset()` is the start, and the stride is a difference.",
    ],
    why="A step left takes a stride away, but the step down is longer, so the hop is forwards.",
    mistakes=[
        Mistake(lambda x: _from_top_right(x, (len(x), 1), x.storage_offset()), "contiguous-only"),
        Mistake(lambda x: _from_top_right(x, x.stride(), 0), "offset-ignored"),
        Mistake(
            lambda x: x.as_strided((len(x),), (x.stride(0) - x.stride(1),)),
            "wrong-start",
            "The stride is right, but it starts at the top left. Move the offset.",
        ),
        Mistake(lambda x: x.flip(1).diagonal(), "copy-not-view"),
        Mistake(lambda x: x.flip(0).diagonal(), "reversed"),
    ],
)
def anti_diagonal(x):
    """Return a 1-d view of the square x, from its top right corner to its bottom left."""
    down, right = x.stride()
    return x.as_strided((len(x),), (down - right,), x[0, -1].storage_offset())


def _is_a_view_of_sixteen(picture):
    wanted = torch.tensor(picture)
    first = wanted[0, 0].item()
    down, right = wanted[1, 0].item() - first, wanted[0, 1].item() - first
    if min(down, right) < 0:
        return False
    return torch.equal(torch.arange(16).as_strided(wanted.shape, (down, right), first), wanted)


@lesson.prediction(
    hints=[
        "In each picture, write down every hop to the right and every hop down.",
        "The hops along one dimension must be equal, and never negative. Zero is allowed.",
    ],
    why="The first has strides (4, 0) and the last (1, 3). The others hop unevenly, or backwards.",
    mistakes=[
        Mistake(
            (False, False, False, True),
            "repeats-need-a-copy",
            "What would a stride of 0 look like?",
        ),
        Mistake((True, False, True, True), "negative-stride", "A stride is never negative."),
        Mistake(
            (True, True, False, True),
            "uneven-hops",
            "A dimension has one stride. Check the hop to the right in both rows of each picture.",
        ),
        Mistake(
            (True, False, False, False),
            "view-needs-contiguous",
            "The step down may be shorter than the step to the right, as in a transpose.",
        ),
    ],
)
def which_pictures_are_views():
    pictures = [[[2, 2], [6, 6]], [[0, 1], [4, 6]], [[4, 5], [0, 1]], [[7, 10], [8, 11]]]
    return tuple(_is_a_view_of_sixteen(picture) for picture in pictures)


@lesson.exercise(
    inputs=cases(x=vectors(), times=[2, 3, 2, 4, 3, 2, 2]),
    result="view",
    hints=[
        "Which move in the picture goes nowhere in the storage?",
        "A step to the right has stride 0. A step down is one element of `x`.",
        "`x.as_strided((len(x), times), (?, 0))`. Ask `x` for its own stride.",
    ],
    why="A stride of 0 stays in one slot. To flatten this you must copy: it hops 0, 0, 1, 0, 0, 1.",
    mistakes=[
        Mistake(lambda x, times: x.as_strided((len(x), times), (1, 0)), "contiguous-only"),
        Mistake(lambda x, times: x.expand(times, -1), "transposed"),
        Mistake(lambda x, times: x[:, None].repeat(1, times), "copy-not-view"),
    ],
)
def stutter(x, times):
    """Return a view whose row i holds element i of the 1-d x, this many times."""
    return x.as_strided((len(x), times), (x.stride(0), 0))


def _frame_count(signal, size, hop):
    return (len(signal) - size) // hop + 1


@lesson.exercise(
    inputs=cases(
        signal=[
            literal(7),
            literal(8),
            literal(10),
            literal(9),
            literal(4),
            literal(9, seed=1) + "[2:]",
            literal(13) + "[::2]",
        ],
        size=[3, 4, 3, 2, 4, 3, 3],
        hop=[2, 2, 2, 3, 1, 1, 2],
    ),
    result="view",
    hints=[
        "A step to the right is one element of `signal`. How many elements is a step down?",
        "After the first frame, `len(signal) - size` elements are left. Each hop adds a frame.",
        "With `(step,) = signal.stride()`, the strides are `(hop * step, step)`.",
    ],
    why="Rows start `hop` elements apart, whatever their length. This is `unfold(0, size, hop)`.",
    mistakes=[
        Mistake(
            lambda signal, size, hop: signal.as_strided(
                (_frame_count(signal, size, hop), size), (hop, 1)
            ),
            "contiguous-only",
        ),
        Mistake(
            lambda signal, size, hop: signal.unfold(0, size, 1),
            "hop-ignored",
            "Those frames start one element apart. They should start `hop` elements apart.",
        ),
        Mistake(
            lambda signal, size, hop: signal.as_strided(
                (len(signal) // hop, size), (hop * signal.stride(0), signal.stride(0))
            ),
            "frames-miscounted",
            "That counts the hops in the whole signal. But the last frame needs `size` elements.",
        ),
        Mistake(lambda signal, size, hop: signal.unfold(0, size, hop)[:-1], "off-by-one"),
        Mistake(lambda signal, size, hop: signal.unfold(0, size, hop).T, "transposed"),
        Mistake(lambda signal, size, hop: signal.unfold(0, size, hop).clone(), "copy-not-view"),
    ],
)
def sound_frames(signal, size, hop):
    """Return a view with a row for each whole frame of size elements, hop elements apart."""
    (step,) = signal.stride()
    count = (len(signal) - size) // hop + 1
    return signal.as_strided((count, size), (hop * step, step))


def _tile_counts(x, size):
    return x.shape[0] // size, x.shape[1] // size


@lesson.exercise(
    inputs=cases(
        x=[
            _numbered(2, 4),
            _numbered(4, 4),
            _numbered(4, 6),
            _numbered(6, 3),
            _numbered(4, 6) + ".T",
            _numbered(5, 6) + "[1:, 2:]",
        ],
        size=[2, 2, 2, 3, 2, 2],
    ),
    result="view",
    hints=[
        "Four dimensions, so four moves. Say each in words: to the tile below, ...",
        "Inside a tile you move as in `x`. To reach the next tile, you make `size` such moves.",
        "With `down, right = x.stride()`, the strides begin `(size * down, size * right, ...)`.",
    ],
    why="Each dimension of `x` is split in two: a long step between tiles, and a short one inside.",
    mistakes=[
        Mistake(lambda x, size: x.reshape(*_tile_counts(x, size), size, size), "scrambled"),
        Mistake(lambda x, size: x.view(len(x) // size, size, -1, size), "dimensions-out-of-order"),
        Mistake(
            lambda x, size: x.as_strided(
                (*_tile_counts(x, size), size, size), (size * x.shape[1], size, x.shape[1], 1)
            ),
            "contiguous-only",
        ),
        Mistake(
            lambda x, size: x.as_strided((*_tile_counts(x, size), size, size), x.stride() * 2),
            "hop-ignored",
            "Those tiles overlap: each starts one element after the last, and not `size` elements.",
        ),
        Mistake(
            lambda x, size: x.unfold(0, size, size).unfold(1, size, size).contiguous(),
            "copy-not-view",
        ),
    ],
)
def square_tiles(x, size):
    """Return a 4-d view in which [i, j] is the size × size tile in tile row i, tile column j."""
    rows, columns = x.shape
    down, right = x.stride()
    shape = (rows // size, columns // size, size, size)
    return x.as_strided(shape, (size * down, size * right, down, right))


def _patch_shape(x, size):
    return x.shape[0] - size + 1, x.shape[1] - size + 1, size, size


@lesson.exercise(
    inputs=cases(
        x=[
            _numbered(3, 3),
            _numbered(3, 4),
            _numbered(5, 4),
            _numbered(3, 5),
            _numbered(3, 4) + ".T",
            _numbered(4, 6) + "[1:, ::2]",
        ],
        size=[2, 2, 3, 3, 2, 2],
    ),
    result="view",
    hints=[
        "It is the tiles again, with one change. How far is it to the next patch?",
        "Moving the patch and moving inside the patch are the very same moves.",
        "There are `rows - size + 1` patches down, and the strides are those of `x`, twice.",
    ],
    why="Patch `[i, j]` has `x[i + a, j + b]` at `[a, b]`, so both pairs have the strides of `x`.",
    mistakes=[
        Mistake(
            lambda x, size: x.unfold(0, size, size).unfold(1, size, size),
            "windows-do-not-overlap",
            "Those are tiles. The next patch starts only one element further on.",
        ),
        Mistake(
            lambda x, size: x.as_strided(_patch_shape(x, size), (x.shape[1], 1) * 2),
            "contiguous-only",
        ),
        Mistake(
            lambda x, size: x.unfold(0, size, 1).unfold(1, size, 1)[:-1, :-1],
            "off-by-one",
            "The last patch is missing each way. A patch as large as `x` still fits once.",
        ),
        Mistake(lambda x, size: x.unfold(1, size, 1).unfold(0, size, 1), "dimensions-out-of-order"),
        Mistake(lambda x, size: x.unfold(0, size, 1).unfold(1, size, 1).clone(), "copy-not-view"),
    ],
)
def sliding_patches(x, size):
    """Return a 4-d view in which [i, j] is the size × size patch whose top left is x[i, j]."""
    rows, columns = x.shape
    down, right = x.stride()
    shape = (rows - size + 1, columns - size + 1, size, size)
    return x.as_strided(shape, (down, right, down, right))


@lesson.exercise(
    inputs=cases(
        x=[
            _numbered(4, 4),
            _numbered(6, 6),
            _numbered(6, 6),
            _numbered(4, 4) + ".T",
            _numbered(5, 6) + "[1:, 2:]",
        ],
        size=[2, 2, 3, 2, 2],
    ),
    result="view",
    hints=[
        "Two puzzles that you have solved, put together. Which two?",
        "The next block is one tile down and one tile to the right.",
        "The first stride is `size * (down + right)`. The other two move inside a block.",
    ],
    why="It is the diagonal of the tiles: their two long strides are added into one.",
    mistakes=[
        Mistake(
            lambda x, size: x.as_strided(
                (len(x) // size, size, size), (sum(x.stride()), *x.stride())
            ),
            "hop-ignored",
            "Those blocks overlap: each starts one step along the diagonal, and not `size` steps.",
        ),
        Mistake(
            lambda x, size: x.as_strided(
                (len(x) // size, size, size), (size * (len(x) + 1), len(x), 1)
            ),
            "contiguous-only",
        ),
        Mistake(lambda x, size: square_tiles(x, size).diagonal(), "dimensions-out-of-order"),
        Mistake(
            lambda x, size: torch.stack(
                [x[i : i + size, i : i + size] for i in range(0, len(x), size)]
            ),
            "copy-not-view",
        ),
    ],
)
def diagonal_blocks(x, size):
    """Return a 3-d view of the size × size blocks along the diagonal of the square x."""
    down, right = x.stride()
    return x.as_strided((len(x) // size, size, size), (size * (down + right), down, right))


@lesson.exercise(
    inputs=cases(x=[literal(3, 3), literal(4, 4), literal(2, 2), literal(4, 3) + "[1:]"]),
    result="view",
    hints=[
        "Look at the storage, not the grid. How many slots lie between two diagonal elements?",
        "Between two diagonal elements lie n others, side by side. Each such run is a row.",
        "The runs start n + 1 slots apart, and the first starts one slot after `x[0, 0]`.",
    ],
    why="In storage the diagonal comes every n + 1 slots, and the runs between are all n long.",
    mistakes=[
        Mistake(lambda x: x.as_strided((len(x) - 1, len(x)), (len(x) + 1, 1), 1), "offset-ignored"),
        Mistake(
            lambda x: x.as_strided((len(x) - 1, len(x)), (len(x) + 1, 1)),
            "wrong-start",
            "The strides are right, but each row starts on the diagonal. Start one slot later.",
        ),
        Mistake(lambda x: x[torch.eye(len(x)) == 0].view(-1, len(x)), "copy-not-view"),
        Mistake(lambda x: x[torch.eye(len(x)) == 0].view(len(x), -1), "wrong-shape"),
    ],
)
def off_diagonal(x):
    """Return a view, of shape (n - 1, n), of x without its diagonal. x is n × n, contiguous."""
    n = len(x)
    return x.as_strided((n - 1, n), (n + 1, 1), x.storage_offset() + 1)

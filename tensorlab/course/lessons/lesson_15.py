"""Exercises of lesson 15."""

import tensorlab as torch
from tensorlab.course.authoring import Lesson, Mistake, Rule, cases, literal, matrices
from tensorlab.course.lessons.helpers import works

lesson = Lesson(15, "In place and out=")


@lesson.prediction(
    hints=[
        "For each line, ask where the result is put, and whether anything keeps it.",
        "Only an underscore or `out=` writes into `x`. One of the three lines has neither.",
    ],
    why="`x.add(10)` makes a new tensor, which is dropped. The other two lines write into `x`.",
    mistakes=[
        Mistake(
            [-22, -24], "method-writes", "A method without an underscore never changes its tensor."
        ),
        Mistake([2, 4], "out-ignored", "`out=x` puts the last line's result into `x`."),
        Mistake([-1, -2], "assumed-copy", "What does the underscore in `mul_` mean?"),
    ],
)
def after_three_forms():
    x = torch.tensor([1, 2])
    x.add(10)
    x.mul_(2)
    torch.neg(x, out=x)
    return x


@lesson.prediction(
    hints=[
        "Follow the name `tail`. After each line, which storage does it read?",
        "After `tail = tail * 2`, the name no longer reads the storage of `x`.",
    ],
    why="The first `+=` writes through the view. Then `tail` moves to a new tensor.",
    mistakes=[
        Mistake(
            [1, 124, 126],
            "rebinding-writes",
            "`tail = tail * 2` makes a new tensor, and only moves the name to it.",
        ),
        Mistake(
            [1, 112, 113],
            "assumed-view",
            "The last `+=` does work in place. But which tensor is called `tail` by then?",
        ),
        Mistake([1, 2, 3], "assumed-copy", "A slice is a view, and `+=` writes through it."),
    ],
)
def after_tail_moves_on():
    x = torch.tensor([1, 2, 3])
    tail = x[1:]
    tail += 10
    tail = tail * 2
    tail += 100
    return x


def _one_tensor_many_times(start, velocity, steps):
    return torch.stack([start.add_(velocity) for _ in range(steps)])


def _one_copy_many_times(start, velocity, steps):
    return _one_tensor_many_times(start.clone(), velocity, steps)


def _copies_of_the_input(start, velocity, steps):
    return torch.stack([start.add_(velocity).clone() for _ in range(steps)])


@lesson.exercise(
    inputs=[
        "start = torch.tensor([0., 5.]); velocity = torch.tensor([1., 2.]); steps = 3",
        "start = torch.tensor([4., 1.]); velocity = torch.tensor([-2., 0.5]); steps = 2",
        "start = torch.tensor([1., 2., 3.]); velocity = torch.tensor([3., 0., -1.]); steps = 4",
    ],
    hints=[
        "How many tensors does the list hold? And whose tensor is it?",
        "One change mends both faults: each step should make a new tensor.",
        "Only the line with `+=` must change. Write it with `=` and `+`.",
    ],
    why="`position + velocity` is a new tensor each time, so nothing earlier is overwritten.",
    mistakes=[
        *(
            Mistake(
                answer,
                "one-tensor-many-names",
                "Every row is the last position: the list holds one tensor many times over.",
            )
            for answer in (_one_tensor_many_times, _one_copy_many_times)
        ),
        Mistake(_copies_of_the_input, "input-changed"),
        Mistake(
            lambda start, velocity, steps: start + torch.arange(steps)[:, None] * velocity,
            "off-by-one",
            "The first row should be the position after one step, not the start.",
        ),
    ],
)
def flight_path(start, velocity, steps):
    """Return a matrix with the position after each step as a row. Leave start unchanged."""
    position = start
    path = []
    for _ in range(steps):
        position = position + velocity
        path.append(position)
    return torch.stack(path)


def _halve_through_a_list(x, limit):
    x[:, list(range(0, x.shape[1], 2))].mul_(0.5).clamp_(max=limit)


@lesson.exercise(
    inputs=cases(x=matrices(floats=True), limit=[1, 0.5, 2]),
    hints=[
        "Take a view of those columns. Then every step must write into it.",
        "A step without an underscore makes a new tensor, and the steps after it write there.",
        "`x[:, ::2]`, then `mul_`, then `clamp_` with `max=`.",
    ],
    why="The slice is a view, and each underscore method writes into it and hands it on.",
    mistakes=[
        Mistake(lambda x, limit: x[:, ::2].mul(0.5).clamp_(max=limit), "input-unchanged"),
        Mistake(_halve_through_a_list, "input-unchanged"),
        Mistake(
            lambda x, limit: x[:, ::2].mul_(0.5).clamp(max=limit),
            "step-missing",
            "The columns were halved, but the limit never reached `x`. Is that step in place?",
        ),
        Mistake(
            lambda x, limit: x[:, ::2].mul_(0.5).clamp_(limit),
            "wrong-end",
            "That makes `limit` the lowest value allowed. It should be the highest.",
        ),
        Mistake(
            lambda x, limit: x[:, ::2].clamp_(max=limit).mul_(0.5),
            "steps-out-of-order",
            "Halve first, and apply the limit afterwards.",
        ),
        Mistake(
            lambda x, limit: x[::2].mul_(0.5).clamp_(max=limit),
            "wrong-dimension",
            "That changes every other row. Columns are the second index.",
        ),
        Mistake(lambda x, limit: x.mul_(0.5).clamp_(max=limit), "too-much-written"),
    ],
)
def soften_even_columns(x, limit):
    """In the caller's matrix, halve columns 0, 2, 4, ..., then lower them to at most limit."""
    x[:, ::2].mul_(0.5).clamp_(max=limit)


@lesson.prediction(
    hints=[
        "Work out the shape and dtype of the plain sum. Does it fit where it has to go?",
        "Integers fit into floats, but not the other way. And the left side cannot grow.",
    ],
    why="Only the right side may be stretched or promoted. The left keeps its shape and its dtype.",
    mistakes=[
        Mistake(
            (True, True, True),
            "in-place-can-grow",
            "All three work with `+`. With `+=`, the result must fit into the left side.",
        ),
        Mistake((True, True, False), "in-place-can-grow", "What shape has the second sum?"),
        Mistake((True, False, True), "wrong-dtype", "What dtype has the third sum? Look at `1.0`."),
        Mistake(
            (False, False, False),
            "broadcast-forgotten",
            "The right side may still be broadcast and promoted, if the result then fits.",
        ),
    ],
)
def which_writes_fit():
    return (
        works(torch.ones(2, 3).add_, torch.tensor([1, 2, 3])),
        works(torch.ones(3).add_, torch.ones(2, 3)),
        works(torch.tensor([1, 2, 3]).add_, 1.0),
    )


def _shift_onto_itself(recent, reading):
    recent[:-1] = recent[1:]
    recent[-1] = reading


def _shift_a_copy(recent, reading):
    recent = recent.roll(-1)
    recent[-1] = reading


def _shift_backwards(recent, reading):
    recent[1:] = recent[:-1].clone()
    recent[0] = reading


@lesson.exercise(
    inputs=cases(
        recent=[literal(4), literal(3), literal(6, floats=True), literal(8) + "[1::2]"],
        reading=[20, 15, 9.5, 30],
    ),
    hints=[
        "Which slots does the left side write, and which does the right side read?",
        "They overlap. Give the right side a storage of its own before the write begins.",
        "`recent[:-1] = recent[1:].?()`, with the method that always copies.",
    ],
    why="`clone` finishes reading the old values before any of them is overwritten.",
    mistakes=[
        Mistake(
            _shift_onto_itself,
            "overlapping-write",
            "The two sides share slots, so the write would change what is still to be read.",
        ),
        Mistake(_shift_a_copy, "input-unchanged"),
        Mistake(_shift_backwards, "wrong-end"),
        Mistake(
            lambda recent, reading: recent[-1:].fill_(reading),
            "step-missing",
            "The new reading is in, but the others have not moved along.",
        ),
    ],
)
def push_reading(recent, reading):
    """In the caller's 1-d tensor, move every element one place left, and put reading last."""
    recent[:-1] = recent[1:].clone()
    recent[-1] = reading


@lesson.prediction(
    hints=[
        "Go through the four steps. Which of them make a storage, and of how many elements?",
        "A slice and an underscore method make none. A float32 takes 4 bytes.",
    ],
    why="Only `* 2` and `.sqrt()` make storages, each of 500 elements of 4 bytes.",
    mistakes=[
        Mistake(1000, "elements-for-bytes", "That counts elements. Each float32 takes 4 bytes."),
        Mistake(2000, "assumed-view", "That is one new storage. Does only one step make one?"),
        Mistake(6000, "assumed-copy", "That is three new storages. Are there so many?"),
        Mistake(8000, "assumed-copy", "Which steps make a storage, and how large is each one?"),
    ],
)
def bytes_asked_for():
    doubled = torch.ones(1000)[:500] * 2
    return doubled.nbytes + doubled.add_(1).sqrt().nbytes


@lesson.exercise(
    inputs=[
        *(
            f"a = {literal(*shape, floats=True)}; b = {literal(*shape, floats=True, seed=1)}; "
            f"out = torch.full({shape}, 99.0)"
            for shape in [(3,), (2, 3), (5,)]
        ),
        f"a = {literal(3, 2, floats=True)}.T; b = {literal(2, 3, floats=True, seed=1)}; "
        "out = torch.full((2, 4), 99.0)[:, 1:]",
    ],
    rules=[
        Rule(
            lambda result, a, b, out: result is out,
            "out-not-returned",
            "`out` holds the right values, but you returned another tensor. Return `out` itself.",
        )
    ],
    hints=[
        "Two steps. The first must put its result into `out`. Where does the second then work?",
        "Begin with `torch.sub(a, b, out=out)`, and then square `out` in place.",
    ],
    why="`out=` takes the difference, so `a` and `b` stay as they were. Then `out` is squared.",
    mistakes=[
        Mistake(lambda a, b, out: (a - b) ** 2, "input-unchanged"),
        Mistake(
            lambda a, b, out: torch.sub(a, b, out=out) ** 2,
            "step-missing",
            "`out` holds the differences. Their squares went into a new tensor.",
        ),
        Mistake(
            lambda a, b, out: out.add_((a - b) ** 2),
            "old-values-kept",
            "That adds to whatever `out` held before. Its old values must be replaced.",
        ),
        Mistake(lambda a, b, out: out.copy_(a.sub_(b).pow_(2)), "input-changed"),
        Mistake(lambda a, b, out: out.copy_((a - b) ** 2).clone(), "out-not-returned"),
    ],
)
def squared_errors_into(a, b, out):
    """Write (a - b) ** 2 into out, and return out itself. Leave a and b unchanged."""
    torch.sub(a, b, out=out)
    return out.pow_(2)

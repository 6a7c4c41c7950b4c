"""Exercises of lesson 16."""

import tensorlab as torch
from tensorlab.course.authoring import Lesson, Mistake, Rule, cases
from tensorlab.course.lessons.helpers import works

lesson = Lesson(16, "Gradients")


@lesson.prediction(
    hints=[
        "Nudge one of them, and keep the other still. What is `y` when `a` is 4? When `b` is 5?",
        "`y` is 15 now. With `a` one higher it is 4 × 4 + 4, and with `b` one higher 3 × 5 + 3.",
    ],
    why="`a` is used twice, so it gets 4 from the product and 1 from the sum. `b` gets 3.",
    mistakes=[
        Mistake((4, 3), "path-missing", "`a` reaches `y` in two ways, and both count."),
        Mistake((3, 4), "value-for-gradient", "Those are the values. How fast does `y` change?"),
        Mistake((4, 4), "value-for-gradient", "In `a * b`, each one's gradient is the other."),
        Mistake((5, 4), "value-for-gradient", "`a` is right. When `b` rises by 1, what is added?"),
    ],
)
def gradients_of_a_and_b():
    a = torch.tensor(3.0, requires_grad=True)
    b = torch.tensor(4.0, requires_grad=True)
    (a * b + a).backward()
    return a.grad, b.grad


def _gradient_at(f, x):
    f(x).backward()
    return x.grad


def _slope_before_backward(f, place):
    x = torch.tensor(float(place), requires_grad=True)
    f(x)
    return x.grad.item()


@lesson.exercise(
    inputs=cases(
        f=["lambda x: x**2", "lambda x: 5 * x + 1", "torch.sin", "lambda x: x * x.exp()"],
        place=[3.0, -2.0, 0.5, 1.5],
    ),
    tolerance=1e-3,
    hints=[
        "Three steps: make a leaf, calculate with it, and go backwards.",
        "Begin with `x = torch.tensor(place, requires_grad=True)`. The answer arrives in `x.grad`.",
        "Call `backward()` on `f(x)`. Then `item()` turns the gradient into a Python float.",
    ],
    why="`backward` is called on the result, and the gradient arrives at the leaf.",
    mistakes=[
        Mistake(
            lambda f, place: _gradient_at(f, torch.tensor(place)).item(),
            "not-recorded",
            "Nothing was recorded. Ask for gradients when you make the tensor, before you use it.",
        ),
        Mistake(
            _slope_before_backward,
            "no-gradient-there",
            "That `.grad` is None. Call `backward()` on the result, then read the input's `.grad`.",
        ),
        Mistake(
            lambda f, place: f(torch.tensor(place)).item(),
            "value-for-gradient",
            "That is the height of `f` at that place. The task asks how steep it is.",
        ),
        Mistake(
            lambda f, place: _gradient_at(f, torch.tensor(place, requires_grad=True)),
            "tensor-returned",
        ),
    ],
)
def slope_at(f, place):
    """Return the gradient of the function f at the float place, as a Python float."""
    x = torch.tensor(place, requires_grad=True)
    f(x).backward()
    return x.grad.item()


@lesson.prediction(
    hints=[
        "The first `backward` leaves 2 in `w.grad`. Does the second replace that?",
        "`backward` treats `.grad` just as it treats a value that was used twice.",
    ],
    why="`backward` adds to `.grad`, and never clears it: 2 + 5.",
    mistakes=[
        Mistake(
            5,
            "gradient-not-cleared",
            "That is the gradient of the second line alone. But nothing has cleared the first.",
        ),
        Mistake(2, "path-missing", "The second `backward` does reach `w` too."),
        Mistake(10, "shares-multiplied", "The two lines are not steps of one chain."),
    ],
)
def gradient_after_two_passes():
    w = torch.tensor(1.0, requires_grad=True)
    (w * 2).backward()
    (w * 5).backward()
    return w.grad


def _step(w, change, clear=True):
    with torch.no_grad():
        w += change
    if clear:
        w.grad = None


def _after_backward(values, loss, rate):
    return f"w = torch.tensor({values}, requires_grad=True); {loss}.backward(); rate = {rate}"


@lesson.exercise(
    inputs=[
        _after_backward([3.0, -1.0], "(w**2).sum()", 0.25),
        _after_backward([1.0, 2.0, 4.0], "w.prod()", 0.1),
        _after_backward(2.0, "(w * 6)", 0.5),
    ],
    rules=[
        Rule(
            lambda result, w, rate: w.grad is None or not w.grad.any(),
            "gradient-not-cleared",
            "The step is right, but `w.grad` still holds the old gradient. The next `backward` "
            "would add to it.",
        ),
        Rule(
            lambda result, w, rate: w.requires_grad,
            "not-recorded",
            "The step is right, but `w` no longer requires a gradient, so it can learn no more.",
        ),
    ],
    hints=[
        "Does `w = ...` change the caller's tensor? And what is left in `w.grad` afterwards?",
        "Write in place, inside `with torch.no_grad():`. Then clear the gradient.",
        "Look at the last five lines of the taxi's loop. Do to `w` what they do to `price`.",
    ],
    why="`-=` reaches the caller's tensor, `no_grad` allows it, and the next pass starts clean.",
    mistakes=[
        Mistake(lambda w, rate: w - rate * w.grad, "input-unchanged"),
        Mistake(
            lambda w, rate: w.sub_(rate * w.grad),
            "write-to-leaf",
            "A leaf that requires a gradient may be changed only while nothing is being recorded.",
        ),
        Mistake(
            lambda w, rate: _step(w, rate * w.grad),
            "wrong-sign",
            "That goes uphill. The gradient points to where the loss grows.",
        ),
        Mistake(
            lambda w, rate: _step(w, -w.grad),
            "step-missing",
            "That takes away the whole gradient. Multiply it by `rate` first.",
        ),
        Mistake(lambda w, rate: _step(w, -rate * w.grad, clear=False), "gradient-not-cleared"),
        Mistake(lambda w, rate: _step(w.requires_grad_(False), -rate * w.grad), "not-recorded"),
    ],
)
def step_downhill(w, rate):
    """Move the caller's w by rate times its gradient, downhill, and clear the gradient."""
    with torch.no_grad():
        w -= rate * w.grad
    w.grad = None


def _descent(loss, sign=-1, clear=True):
    """An answer to `place_the_well` that descends on `loss` of the ways to the houses."""

    def answer(houses, steps, rate):
        well = torch.zeros(2, requires_grad=True)
        for _ in range(steps):
            loss(houses - well).backward()
            _step(well, sign * rate * well.grad, clear)
        return well

    return answer


def _total_distance(ways):
    return ways.norm(dim=1).sum()


@lesson.exercise(
    inputs=cases(
        houses=[
            "torch.tensor([[4., 1.], [2., 6.], [7., 5.]])",
            "torch.tensor([[-3., 2.], [1., 5.], [6., -1.], [2., 9.]])",
            "torch.tensor([[3., 4.], [8., -2.]])",
        ],
        steps=[2, 6, 3],
        rate=[0.5, 0.25, 0.1],
    ),
    tolerance=1e-3,
    hints=[
        "It is the taxi's loop with another loss. What is the leaf, and what should be small?",
        "Start with `well = torch.zeros(2, requires_grad=True)`. Calculate the loss on every turn.",
        "The loss is `(houses - well).norm(dim=1).sum()`. Then `backward`, step, and clear.",
    ],
    why="Only the loss is new. The same loop makes any loss smaller, if it has a gradient.",
    mistakes=[
        Mistake(
            _descent(_total_distance, clear=False),
            "gradient-not-cleared",
            "The steps keep growing, because each gradient is added to all the earlier ones.",
        ),
        Mistake(
            _descent(_total_distance, sign=1),
            "wrong-sign",
            "The well runs away from the houses. Step against the gradient.",
        ),
        Mistake(
            _descent(lambda ways: ways.norm(dim=1).mean()),
            "mean-for-sum",
            "That uses the mean distance, so its steps are too short. The loss is the total.",
        ),
        Mistake(
            _descent(lambda ways: ways.norm()),
            "dim-missing",
            "That takes one norm of everything. Each house has a distance of its own.",
        ),
        Mistake(
            _descent(lambda ways: (ways**2).sum()),
            "step-missing",
            "That adds up the squares of the distances. The loss is the distances themselves.",
        ),
        Mistake(
            _descent(lambda ways: ways.norm(dim=1)),
            "loss-not-one-number",
            "`backward` starts from a single number. Add the distances up first.",
        ),
    ],
)
def place_the_well(houses, steps, rate):
    """Start at (0, 0), descend on the total distance to the houses, and return the place."""
    well = torch.zeros(2, requires_grad=True)
    for _ in range(steps):
        distance = (houses - well).norm(dim=1).sum()
        distance.backward()
        with torch.no_grad():
            well -= rate * well.grad
        well.grad = None
    return well.detach()


def _survives(write):
    y = torch.ones(2, requires_grad=True) + 1
    z = y * y
    write(y, z)
    return works(z.sum().backward)


@lesson.prediction(
    hints=[
        "To go back through `y * y`, which values are needed: those of `y`, or those of `z`?",
        "The product saved `y`. Which of the three lines write into the storage of `y`?",
    ],
    why="The product saved `y`, not `z`. Only the second line writes there, through a view.",
    mistakes=[
        Mistake(
            (False, False, True),
            "in-place-always-fails",
            "A write in place does harm only if it lands on a saved value. Is `z` one?",
        ),
        Mistake(
            (True, True, True),
            "assumed-copy",
            "A saved value is not a copy, and `y[0]` is a view of the same storage.",
        ),
        *(
            Mistake(answers, "rebinding-writes", "`y = y + 1` writes to a new storage.")
            for answers in ((True, False, False), (False, False, False))
        ),
    ],
)
def which_writes_are_harmless():
    writes = [lambda y, z: z.add_(1), lambda y, z: y[0].zero_(), lambda y, z: y + 1]
    return tuple(_survives(write) for write in writes)


@lesson.exercise(
    inputs=[
        f"x = torch.tensor({values}, requires_grad=True)"
        for values in ([0.0, 1.0], [-2.0, 0.5, 3.0], [[1.5, -1.0], [0.25, 2.0]])
    ],
    hints=[
        "Which step saves a value, and which step writes over it?",
        "`exp` saves its result. Add the 1 in a way that leaves that result alone.",
    ],
    why="`y + 1` goes into a new storage, so the result that `exp` saved is still there.",
    mistakes=[
        Mistake(
            lambda x: _gradient_at(lambda x: x.exp().add_(1).log().sum(), x),
            "saved-value-overwritten",
            "A step still writes over the result that `exp` saved.",
        ),
        Mistake(
            lambda x: _gradient_at(lambda x: x.exp().detach().add_(1).log().sum(), x),
            "not-recorded",
            "The record is cut on the way, so nothing leads back to `x`.",
        ),
        Mistake(
            lambda x: _gradient_at(lambda x: x.exp().log().sum(), x),
            "step-missing",
            "The error has gone, but so has the 1. It must still be added.",
        ),
        Mistake(
            lambda x: (x.exp() + 1).log(),
            "value-for-gradient",
            "Those are the function's values. The task asks for the gradient.",
        ),
    ],
)
def softplus_gradient(x):
    """Return the gradient of log(exp(x) + 1), summed, for the leaf x. Leave its values alone."""
    y = x.exp()
    y = y + 1
    y.log().sum().backward()
    return x.grad


@lesson.prediction(
    hints=[
        "If `bias[0]` rises by 1, how many of the 12 numbers in the sum rise with it?",
        "`bias` is stretched over 4 rows. Read the comment in `add_share`.",
    ],
    why="Each element of `bias` is used in 4 rows, and gets a share of 1 from each.",
    mistakes=[
        Mistake([1, 1, 1], "path-missing", "Each element of `bias` is used more than once."),
        Mistake([3, 3, 3], "wrong-dimension", "`bias` is repeated for each row. How many rows?"),
        Mistake([12, 12, 12], "dim-missing", "Each element of `bias` reaches only its own column."),
        Mistake(
            [0, 0, 0], "value-for-gradient", "Those are its values. How fast does the sum rise?"
        ),
        Mistake([[1, 1, 1]] * 4, "wrong-shape", "A gradient has the shape of its own tensor."),
    ],
)
def gradient_of_a_broadcast():
    bias = torch.zeros(3, requires_grad=True)
    (torch.ones(4, 3) + bias).sum().backward()
    return bias.grad

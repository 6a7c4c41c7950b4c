"""Exercises of lesson 22."""

import tensorlab as torch
from tensorlab.course.authoring import Lesson, Mistake, cases
from tensorlab.course.lessons.helpers import floats

lesson = Lesson(22, "A first network")


@lesson.prediction(
    hints=[
        "In the picture, `Linear(2, 3)` has a weight of shape (3, 2). What does each row make?",
        "The product uses up the last dimension of the input, and leaves the others alone.",
    ],
    why="The weight has a row for each of the 4 outputs. Only the last size changes, from 5 to 4.",
    mistakes=[
        Mistake(
            ((5, 4), (8, 10, 4)),
            "transposed",
            "The result is right. But the layer multiplies by `weight.T`, not by `weight`.",
        ),
        Mistake(
            ((4, 5), (8, 4)),
            "dimension-lost",
            "The weight is right. The layer treats every row of 5 alone, and keeps them all.",
        ),
        Mistake(
            ((4, 5), (4, 10, 5)),
            "wrong-dimension",
            "The weight is right. But the layer works on the last dimension, not the first.",
        ),
    ],
)
def shapes_in_a_layer():
    layer = torch.nn.Linear(5, 4)
    return layer.weight.shape, layer(torch.zeros(8, 10, 5)).shape


@lesson.exercise(
    inputs=cases(
        model=[
            "torch.nn.Linear(2, 3)",
            "torch.nn.Linear(4, 1, bias=False)",
            "torch.nn.Sequential(torch.nn.Linear(2, 5), torch.nn.ReLU(), torch.nn.Linear(5, 3))",
        ]
    ),
    hints=[
        "`model.parameters()` gives tensors. You are asked for the numbers inside them.",
        "`p.numel()` counts the elements of one tensor. Add that up over all of them.",
    ],
    why="Each parameter is a tensor, and every element of it is one number to learn.",
    mistakes=[
        Mistake(
            lambda model: len(list(model.parameters())),
            "tensors-for-elements",
            "That counts the tensors. Each of them holds many numbers.",
        ),
        Mistake(
            lambda model: sum(len(p) for p in model.parameters()),
            "rows-for-elements",
            "`len` counts only the rows of a weight. `numel` counts all its elements.",
        ),
        Mistake(
            lambda model: sum(p.numel() for p in model.parameters() if p.dim() == 2),
            "bias-forgotten",
            "Those are the weights. The biases are learned too.",
        ),
    ],
)
def count_parameters(model):
    """Return how many numbers the model has to learn, as a Python int."""
    return sum(p.numel() for p in model.parameters())


@lesson.exercise(
    inputs=cases(
        w1=[floats(2, 2), floats(3, 2), floats(2, 4)],
        b1=[floats(2), floats(3), floats(2, seed=1)],
        w2=[floats(2, 2, seed=1), floats(1, 3), floats(3, 2, seed=2)],
        b2=[floats(2, seed=2), floats(1), floats(3, seed=1)],
    ),
    hints=[
        "For one example `x`, the first layer gives `w1 @ x + b1`. Put that into the second.",
        "Multiply out `w2 @ (w1 @ x + b1) + b2`. Which part has `x` in it, and which has not?",
        "The weight is `w2 @ w1`. The first bias passes through `w2` as well.",
    ],
    why="`w2 @ (w1 @ x + b1) + b2` is `(w2 @ w1) @ x + (w2 @ b1 + b2)`: one layer again.",
    mistakes=[
        Mistake(
            lambda w1, b1, w2, b2: (w1 @ w2, w2 @ b1 + b2),
            "layers-out-of-order",
            "The layer that acts first stands next to `x`, which is on the right.",
        ),
        Mistake(
            lambda w1, b1, w2, b2: (w2 @ w1, b1 + b2),
            "bias-not-transformed",
            "The weight is right. But the first bias goes through the second layer too.",
        ),
        Mistake(
            lambda w1, b1, w2, b2: (w2 @ w1, b2),
            "bias-forgotten",
            "The weight is right. Where has the first layer's bias gone?",
        ),
    ],
)
def merge_layers(w1, b1, w2, b2):
    """Return (weight, bias) of one layer that does what layer 1 and then layer 2 do."""
    return w2 @ w1, w2 @ b1 + b2


_SCORED = cases(
    scores=[floats(3, 2), floats(3, 3), floats(4, 3), floats(2, 4), floats(5, 2, seed=1)],
    labels=[
        f"torch.tensor({labels})"
        for labels in ([1, 0, 0], [2, 0, 0], [0, 2, 1, 1], [3, 1], [1, 1, 0, 1, 0])
    ],
)


def _of_each_label(values, labels):
    return values[torch.arange(len(labels)), labels]


@lesson.exercise(
    inputs=_SCORED,
    hints=[
        "Three steps: probabilities in each row, pick one from each row, then minus the log.",
        "Two lists of indices pick one element from each row: `p[[0, 1], [1, 0]]`.",
        "Pick with `[torch.arange(len(labels)), labels]`, and finish with `.mean()`.",
    ],
    why="Only the probability of the right class counts. The smaller it is, the larger the loss.",
    mistakes=[
        Mistake(
            lambda scores, labels: -_of_each_label(scores.softmax(1), labels).mean(),
            "log-missing",
            "Those are the right probabilities. Take their logarithm before the mean.",
        ),
        Mistake(
            lambda scores, labels: -scores.softmax(1)[:, labels].log().mean(),
            "accidental-broadcast",
            "`[:, labels]` takes every label from every row. Each row needs its own label only.",
        ),
        Mistake(
            lambda scores, labels: -_of_each_label(scores.softmax(0), labels).log().mean(),
            "wrong-dimension",
        ),
        Mistake(
            lambda scores, labels: -_of_each_label(scores.softmax(1), labels).log().sum(),
            "sum-for-mean",
        ),
        Mistake(
            lambda scores, labels: _of_each_label(scores.softmax(1), labels).log().mean(),
            "wrong-sign",
        ),
    ],
)
def loss_by_hand(scores, labels):
    """Return the cross-entropy of scores (examples, classes) and labels, as a 0-d tensor."""
    chances = scores.softmax(dim=1)
    return -chances[torch.arange(len(labels)), labels].log().mean()


def _trained(model, optimizer, x, labels, steps, parts):
    """The loop, with its three calls in the order that `parts` names them."""
    for _ in range(steps):
        loss = torch.nn.functional.cross_entropy(model(x), labels)
        calls = {"clear": optimizer.zero_grad, "back": loss.backward, "step": optimizer.step}
        for part in parts.split():
            calls[part]()


def _loop_of(parts):
    return lambda model, optimizer, x, labels, steps: _trained(
        model, optimizer, x, labels, steps, parts
    )


def _after_softmax(model, optimizer, x, labels, steps):
    _trained(lambda x: model(x).softmax(1), optimizer, x, labels, steps, "clear back step")


def _setting(x, labels, classes, steps):
    return (
        f"torch.manual_seed(0); model = torch.nn.Linear(2, {classes}); "
        "optimizer = torch.optim.SGD(model.parameters(), lr=0.1); "
        f"x = {x}; labels = torch.tensor({labels}); steps = {steps}"
    )


@lesson.exercise(
    inputs=[_setting(floats(2, 2), [1, 0], 2, 2), _setting(floats(3, 2), [2, 0, 1], 3, 4)],
    observe=lambda result, model, *others: model.weight.detach(),
    hints=[
        "There are two faults. Compare it with the lake's loop, line by line.",
        "What does `cross_entropy` do first to its scores? And what does `backward` do to `.grad`?",
        "Take the `softmax` out, and call `optimizer.zero_grad()` before `backward`.",
    ],
    why="The loss takes raw scores, and `backward` only adds, so each turn must clear first.",
    mistakes=[
        Mistake(
            _loop_of("back step"),
            "gradient-not-cleared",
            "Each step also uses the gradients of all the steps before it. Clear them each turn.",
        ),
        Mistake(
            _after_softmax,
            "softmax-twice",
            "`cross_entropy` takes a softmax itself. Give it the raw scores.",
        ),
        Mistake(
            _loop_of("back clear step"),
            "nothing-learned",
            "The weights never moved. `step` needs gradients: clear first, then `backward`, then "
            "`step`.",
        ),
        Mistake(
            lambda model, optimizer, x, labels, steps: _trained(
                lambda x: model(x).softmax(1), optimizer, x, labels, steps, "back step"
            ),
            "softmax-twice",
            "Both faults are still there. Begin with the scores: what does the loss do to them?",
        ),
    ],
)
def train_for(model, optimizer, x, labels, steps):
    """Take this many steps on the cross-entropy of model(x). Return nothing."""
    for _ in range(steps):
        loss = torch.nn.functional.cross_entropy(model(x), labels)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()


@lesson.exercise(
    inputs=_SCORED,
    hints=[
        "The network's answer for a row is the position of its largest score.",
        "Compare `scores.argmax(dim=1)` with `labels`. The mean of the mask is the share of True.",
        "A mask needs `.float()` before `.mean()`, and `.item()` gives a Python float.",
    ],
    why="`argmax` turns scores into answers. It has no gradient, so we train on the loss instead.",
    mistakes=[
        Mistake(
            lambda scores, labels: (scores.argmax(1, keepdim=True) == labels).float().mean().item(),
            "accidental-broadcast",
            "A column of answers met a row of labels, so every answer met every label.",
        ),
        Mistake(
            lambda scores, labels: (scores.argmax(1) == labels).float().sum().item(),
            "sum-for-mean",
        ),
        Mistake(
            lambda scores, labels: (scores.argmax(1) == labels).float().mean(), "tensor-returned"
        ),
    ],
)
def accuracy(scores, labels):
    """Return the share of rows whose largest score is at their label, as a Python float."""
    return (scores.argmax(dim=1) == labels).float().mean().item()


@lesson.prediction(
    hints=[
        "`batch_size` is the number of examples in one batch. How many full batches are there?",
        "An epoch uses every example, including those that are left over.",
    ],
    why="Four full batches take 256 examples, and the last has the 44 that are left.",
    mistakes=[
        Mistake((4, (64, 2)), "last-batch-dropped", "Some examples are left over. They count too."),
        Mistake(
            (5, (64, 2)),
            "last-batch-full",
            "The count is right. But are there enough examples to fill the last batch?",
        ),
    ],
)
def batches_of_sixty_four():
    batches = list(torch.utils.data.DataLoader(torch.zeros(300, 2), batch_size=64))
    return len(batches), batches[-1].shape


@lesson.prediction(
    hints=[
        "A module looks at each attribute as you assign it. It keeps parameters and modules.",
        "A `Linear` has two tensors. Is a list a module? Is a plain tensor a `Parameter`?",
    ],
    why="Only `first` is found, with its weight and bias. Use `nn.ModuleList` and `nn.Parameter`.",
    mistakes=[
        Mistake(7, "list-hides-layers", "A module does not look inside a plain Python list."),
        Mistake(6, "list-hides-layers", "A module does not look inside a plain Python list."),
        Mistake(3, "tensor-for-parameter", "`requires_grad=True` does not make a `Parameter`."),
        Mistake(1, "bias-forgotten", "One layer is found. How many tensors does a layer have?"),
    ],
)
def parameters_that_are_found():
    model = torch.nn.Module()
    model.first = torch.nn.Linear(2, 4)
    model.others = [torch.nn.Linear(4, 4), torch.nn.Linear(4, 2)]
    model.scale = torch.ones(2, requires_grad=True)
    return len(list(model.parameters()))

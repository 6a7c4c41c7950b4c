"""Exercises of lesson 25. `meta` stands in for the GPU here: it mixes by the same rules."""

import io

import tensorlab as torch
from tensorlab.course.authoring import Lesson, Mistake, Rule, cases, literal
from tensorlab.course.lessons.helpers import works

lesson = Lesson(25, "Devices and saving")


@lesson.prediction(
    hints=[
        "The file holds each storage once, and a shape, strides and an offset for each tensor.",
        "Loading makes a new storage. Which tensors read it, and which still read the old one?",
    ],
    why="The loaded tensors share one new storage, as the saved ones shared the old one.",
    mistakes=[
        Mistake(
            ([1, 2, 3], [1, 2, 3]),
            "assumed-copy",
            "`x` is right. But were `whole` and `tail` written to the file separately?",
        ),
        Mistake(
            ([1, 0, 0], [1, 0, 0]),
            "assumed-view",
            "`whole` is right. But can a tensor that came from a file share memory with `x`?",
        ),
    ],
)
def after_save_and_load():
    x, file = torch.tensor([1, 2, 3]), io.BytesIO()
    torch.save([x, x[1:]], file)
    whole, tail = torch.load(io.BytesIO(file.getvalue()))
    tail.zero_()
    return x, whole


@lesson.exercise(
    inputs=cases(
        x=[literal(4), literal(3, 2), literal(4, 3), literal(2, 4) + ".T", literal(6) + "[1:]"],
        n=[2, 1, 3, 2, 1],
    ),
    result="copy",
    hints=[
        "A slice keeps the whole storage alive. Which call always makes a new one?",
        "`contiguous()` copies only when it must, and the first rows are contiguous already.",
    ],
    why="`clone` always makes a new storage, with just as many slots as there are elements.",
    mistakes=[
        Mistake(lambda x, n: x[:n], "view-not-copy"),
        Mistake(lambda x, n: x[:n].contiguous(), "view-not-copy"),
        Mistake(lambda x, n: x.clone()[:n], "storage-too-large"),
    ],
    rules=[
        Rule(
            lambda result, x, n: result.untyped_storage().nbytes() == result.nbytes,
            "storage-too-large",
            "That is a slice of a copy, so its storage still holds every row. Slice first.",
        )
    ],
)
def sample_to_send(x, n):
    """Return the first n rows of x, on a storage that holds nothing else."""
    return x[:n].clone()


def _after_more_training(result, model):
    for parameter in model.parameters():
        parameter.detach().zero_()
    return {name: tensor.detach() for name, tensor in result.items()}


@lesson.exercise(
    inputs=[
        "torch.manual_seed(0); model = torch.nn.Linear(2, 1)",
        "torch.manual_seed(0); model = torch.nn.Sequential(torch.nn.Linear(1, 2), torch.nn.ReLU())",
    ],
    observe=_after_more_training,
    hints=[
        "The dictionary is new each time. Are the tensors in it?",
        "Build a dictionary with the same names, and a `clone()` of each tensor.",
    ],
    why="A state dict's tensors share the model's storages, so only clones stay as they were.",
    mistakes=[
        Mistake(
            lambda model: dict(model.state_dict()),
            "view-not-copy",
            "We changed the model afterwards, and your snapshot changed too. Copy each tensor, "
            "and not just the dictionary.",
        ),
    ],
)
def snapshot_of(model):
    """Return a state dict of the model that later training will not change."""
    return {name: tensor.clone() for name, tensor in model.state_dict().items()}


@lesson.prediction(
    hints=[
        "A single number can be sent along with the instruction. A storage cannot.",
        "How many dimensions has `torch.tensor(2.0)`? And `torch.tensor([2.0])`?",
    ],
    why="Python numbers and 0-d CPU tensors are sent along. One with dimensions must be moved.",
    mistakes=[
        Mistake(
            (True, False, False, True),
            "no-exception-for-0-d",
            "There is one exception to the rule: a tensor with no dimensions counts as a number.",
        ),
        Mistake(
            (True, True, True, True),
            "one-element-for-0-d",
            "One element is not enough. The exception is only for a tensor with no dimensions.",
        ),
        Mistake(
            (True, True, False, False),
            "like-ignores-device",
            "`ones_like` copies the device too, along with the shape and the dtype.",
        ),
    ],
)
def which_sums_work():
    g = torch.ones(3, device="meta")
    others = 2.0, torch.tensor(2.0), torch.tensor([2.0]), torch.ones_like(g)
    return tuple(works(torch.add, g, other) for other in others)


@lesson.prediction(
    hints=[
        "One of the two calls gives a result that nobody keeps.",
        "A tensor's `to` gives a copy. A module's `to` changes the module itself.",
    ],
    why="The tensor's copy was thrown away. The module pointed its own parameters at their copies.",
    mistakes=[
        Mistake((True, True), "result-discarded", "A tensor never moves. `to` gives another one."),
        Mistake((False, False), "module-assumed-copied", "A module is different from a tensor."),
    ],
)
def which_have_moved():
    x, model = torch.ones(2), torch.nn.Linear(2, 1)
    x.to("meta")
    model.to("meta")
    return x.is_meta, model.weight.is_meta


def _where_and_what(result, table, n):
    return result.device.type, tuple(result.shape) if result.is_meta else result


@lesson.exercise(
    inputs=cases(
        table=["torch.nn.Embedding(4, 2)", 'torch.nn.Embedding(9, 2, device="meta")'],
        n=[3, 2, 4],
    ),
    observe=_where_and_what,
    hints=[
        "A new tensor is made on the CPU, unless you say otherwise. Where is the table?",
        "A module has no device of its own, but its weight has: `device=table.weight.device`.",
    ],
    why="It asks a tensor that is already in the right place, so it works on any device.",
    mistakes=[
        Mistake(
            lambda table, n: torch.arange(n),
            "made-on-the-cpu",
            "The positions are made on the CPU, wherever the table is. Make them on its device.",
        ),
        Mistake(
            lambda table, n: torch.arange(n, device=table.device),
            "module-has-no-device",
            "Only tensors have a device. Ask the table's `weight`.",
        ),
    ],
)
def positions_for(table, n):
    """Return the integers 0 to n - 1, on the device where the Embedding table is."""
    return torch.arange(n, device=table.weight.device)


@lesson.exercise(
    inputs=cases(
        model=[
            "torch.nn.Linear(2, 3)",
            "torch.nn.Linear(2, 3).half()",
            'torch.nn.Linear(1000, 1000, device="meta").double()',
        ]
    ),
    hints=[
        "It is lesson 22's count of the parameters, with one more factor.",
        "`p.element_size()` is the number of bytes in one slot. It depends on the dtype.",
    ],
    why="Shapes and dtypes are enough to tell, so it works even where there are no values.",
    mistakes=[
        Mistake(
            lambda model: sum(p.numel() for p in model.parameters()),
            "elements-for-bytes",
            "That counts the elements. Each of them takes several bytes.",
        ),
        Mistake(
            lambda model: sum(4 * p.numel() for p in model.parameters()),
            "float32-assumed",
            "Not every dtype takes 4 bytes. Ask each tensor for its `element_size()`.",
        ),
    ],
)
def bytes_of_weights(model):
    """Return how many bytes the model's parameters take, as a Python int."""
    return sum(p.numel() * p.element_size() for p in model.parameters())

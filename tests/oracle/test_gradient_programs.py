"""Random programs with views and writes in place have PyTorch's gradients, or its refusals."""

import random
import re

import numpy as np
import pytest

import tensorlab

START = """\
a = torch.linspace(0.5, 2, 12, dtype=torch.float64).reshape(3, 4).clone().requires_grad_()
b = torch.linspace(-1, 1.5, 4, dtype=torch.float64).requires_grad_()
t0 = a * 1.5
t1 = torch.ones(3, 4, dtype=torch.float64)
t2 = b + 2"""
VIEWS = """[0] [-1] [1:] [::2] [...,1] [...,:2] [None] .t() .view(-1) .reshape(-1) .flatten()
    .unsqueeze(0) .squeeze() .diagonal() .narrow(0,0,1) .transpose(0,-1) .detach()
    .split(1)[0] .unbind()[0] .contiguous() .view(2,-1) .unfold(0,2,2)""".split()  # noqa: SIM905
COPIES = """.clone() .sin() .tanh() .sigmoid() .relu() .abs() .square() .neg() .sum(0) .mean()
    .cumsum(0) .flip(0) .softmax(-1) [[0,0]] .amax(-1) .clamp(-1,1) .repeat(1,1,2) .std()
    .expand(2,-1,-1).sum(0) .unfold(0,2,1).sum(-1) .as_strided((2,),(1,)).clone()""".split()  # noqa: SIM905
WRITES = """.mul_(2) .add_(1) .sin_() .tanh_() .sigmoid_() .relu_() .zero_() .fill_(3) .neg_()
    .clamp_(-1,1) .cumsum_(0) .pow_(2) .unsqueeze_(0) .t_()""".split()  # noqa: SIM905
PAIRS = ["{} + {}", "{} * {}", "{} - {}", "{} / ({}.abs() + 1)", "{} @ {}", "torch.cat([{}, {}])"]
PAIRED_WRITES = ["{}.add_({})", "{}.mul_({})", "{}.copy_({})", "{}[0] = {}", "{}[1:] += {}"]
PAIRED_WRITES += [
    "{}[[0]] = {}.clone()",
    "{0}[{0}.detach() > 1] = {1}.sum()",
    "{}.sub_({}, alpha=2)",
]


def random_step(dice, names):
    x, y, new = dice.choice(names), dice.choice([*names, "a", "b"]), f"t{len(names)}"
    kind = dice.choices(
        ["view", "copy", "pair", "write", "paired write", "unrecorded"], [5, 2, 2, 3, 4, 1]
    )
    return {
        "view": f"{new} = {y}{dice.choice(VIEWS)}",
        "copy": f"{new} = {y}{dice.choice(COPIES)}",
        "pair": f"{new} = {dice.choice(PAIRS).format(x, y)}",
        "write": x + dice.choice(WRITES),
        "paired write": dice.choice(PAIRED_WRITES).format(
            x, f"({y} * 1)" if dice.random() < 0.5 else y
        ),
        "unrecorded": f"with torch.no_grad(): {y}.add_(0.25)",
    }[kind[0]]


def attempt(code, scope):
    try:
        exec(code, scope)
    except (RuntimeError, IndexError, ValueError) as error:
        return error
    return None


def reads_what_it_writes(step, scope):
    """PyTorch leaves such a write undefined whenever it does not notice."""
    names = re.findall(r"\b(?:t\d+|a|b)\b", step)
    storages = {scope[name].untyped_storage().data_ptr() for name in names if name in scope}
    return not re.match(r"t\d+ = ", step) and "* 1" not in step and len(storages) < len(set(names))


def run_both(seed, pytorch):
    """Give the program, and what first differed."""
    dice, program = random.Random(seed), [START]
    theirs, ours = {"torch": pytorch}, {"torch": tensorlab}
    exec(START, theirs), exec(START, ours)
    for _ in range(dice.randint(2, 10)):
        names = [name for name in theirs if name[1:].isdigit()]
        step = random_step(dice, names)
        if reads_what_it_writes(step, theirs):
            continue
        program.append(step)
        wanted, got = attempt(step, theirs), attempt(step, ours)
        if (wanted is None) != (got is None):
            return program, f"{wanted!r} against {got!r}"
    used = dice.sample(names, 3)
    terms = [f"({x} * torch.arange(1, 1 + {x}.numel()).view({x}.shape)).sum()" for x in used]
    program.append(f"({' + '.join(terms)}).backward()")
    wanted, got = attempt(program[-1], theirs), attempt(program[-1], ours)
    if wanted or got:
        return program, None if wanted and got else f"{wanted!r} against {got!r}"
    return program, first_difference(theirs, ours, used)


def first_difference(theirs, ours, used):
    for name in used:
        wanted, got = (re.findall(r"grad.*", repr(scope[name])) for scope in (theirs, ours))
        if wanted != got:
            return f"{name} prints {got}, not {wanted}"
    for leaf in "ab":
        wanted, got = (scope[leaf].grad for scope in (theirs, ours))
        if wanted is None or got is None:
            if wanted is not got:
                return f"{leaf}.grad is {got}, not {wanted}"
        elif not np.allclose(got.tolist(), wanted.tolist(), equal_nan=True):
            return f"{leaf}.grad is {got}, not {wanted}"
    return None


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("first_seed", range(0, 3000, 1000))
def test_gradients_agree(pytorch, first_seed):
    for seed in range(first_seed, first_seed + 1000):
        program, difference = run_both(seed, pytorch)
        assert difference is None, "\n".join(program)

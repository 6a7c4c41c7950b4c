"""The steps that `trace` reports, and that tracing changes nothing."""

import random
import subprocess
import sys
import weakref
from types import SimpleNamespace

import numpy as np
import pytest

from tensorlab.inspection import trace
from tensorlab.inspection.observing.tracing import trace_in


def effects(code, **names):
    return [step.effect for step in trace(code, **names)]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("x.T.reshape(-1)", ["view", "copy"]),
        ("x.contiguous().float()", ["view", "view"]),
        ("x[2:2]", ["view"]),
        ("x[[0, 1]]", ["copy"]),
        ("x[x > 3]", ["copy", "copy"]),
        ("x.split(2, dim=1)[0].T", ["view", "view"]),
        ("x.max(0).values", ["copy"]),
        ("x.view(*[2, 6])", ["view"]),
        ("x.shape[0] + x.dim()", []),
        ("x.add_(0)", ["in place"]),
        ("x.t_()", ["in place"]),
        ("x[0] = 0", ["in place"]),
        ("x[x > 3] += 1", ["copy", "in place"]),
        ("x *= 1", ["in place"]),
        ("x = x + 1", ["copy"]),
        ("total = 0; total += x", ["copy"]),
        ("pair = [x, x]; pair[0] += 1", ["in place"]),
        ("torch.add(x, 1, out=x)", ["in place"]),
        ("torch.sort(x)", ["copy"]),
        ("torch.from_numpy(x.numpy())", ["view", "view"]),
        ("torch.frombuffer(bytearray(8), dtype=torch.uint8)", ["view"]),
        ("x.T if x.dim() == 2 else x.clone()", ["view"]),
        ("x.dim() == 5 and x.clone()", []),
        ("with torch.no_grad():\n    x.T.zero_()", ["view", "in place"]),
        ("x.T.view(-1); x.clone()", ["view", "error"]),
        ("try:\n    x[7]\nexcept IndexError:\n    x[0]", ["error", "view"]),
    ],
)
def test_effects(code, expected, x, torch):
    assert effects(code, x=x, torch=torch) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("a[::-1].T.ravel()", ["view", "view", "copy"]),
        ("a[0, 0]", ["copy"]),
        ("a[:0]", ["view"]),
        ("a.sort()", ["in place"]),
        ("np.sort(a)", ["copy"]),
        ("np.add(a, 1, a)", ["in place"]),
        ("np.add.at(a, 0, 1)", ["in place"]),
        ("np.copyto(a, a)", ["in place"]),
        ("b = a.copy(); b.resize(20, refcheck=False)", ["copy"]),
    ],
)
def test_effects_in_numpy(code, expected):
    assert effects(code, a=np.arange(6.0).reshape(2, 3), np=np) == expected


def test_steps_come_in_pythons_order_with_their_own_text(x):
    sources = [step.source for step in trace("x[ x[0,:1].long() ] = x.T[0].sum()", x=x)]
    assert sources == [
        "x.T", "x.T[0]", "x.T[0].sum()", "x[0,:1]", "x[0,:1].long()",
        "x[ x[0,:1].long() ] = x.T[0].sum()",
    ]  # fmt: skip


def test_a_copy_counts_its_bytes(x):
    assert trace("x.T.contiguous()", x=x)[-1].verdict == "copy: 48 bytes of new storage"


def test_a_write_names_just_the_variables_that_changed(x):
    names = {"x": x, "top": x[0], "rows": [x[1], x[2]], "mirror": x.numpy(), "other": x.clone()}
    assert trace("x[1] += 1", **names)[-1].also_changed == ["mirror", "rows[0]"]
    assert trace("x[x < 2] = 50", **names)[-1].also_changed == ["top", "mirror"]
    assert trace("top.neg_()", **names)[-1].also_changed == ["x", "mirror"]


def test_a_write_to_a_large_tensor_is_followed_by_geometry(torch):
    big = torch.zeros(4, 100_000)
    names = {"big": big, "first": big[0], "second": big[1]}
    step = trace("big[0, 5] = 1", **names)[-1]
    assert (step.also_changed, step.may_have_changed) == (["first"], [])
    step = trace("big[[0], [6]] = 1", **names)[-1]
    assert (step.also_changed, step.may_have_changed) == ([], ["first", "second"])


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("for i in range(3):\n    x[i] += 1", [("x[i] += 1", "in place", 3)]),
        ("for i in range(90):\n    last = x[i % 3]", [("x[i % 3]", "view", 90)]),
        ("rows = []\nfor row in x:\n    rows.append(row * 2)", [("row * 2", "copy", 3)]),
        ("[row.T for row in [x, x]]", [("row.T", "view", 2)]),
        ("(lambda t: t.T)(x)", [("t.T", "view", 1)]),
        ("def bump(t):\n    t += 1\nbump(x)\nbump(x)", [("t += 1", "in place", 2)] * 2),
    ],
)
def test_functions_are_followed_and_loops_fold_to_one_pass(code, expected, x):
    assert [(step.source, step.effect, step.passes) for step in trace(code, x=x)] == expected


def test_a_tensor_that_an_object_hands_out_is_not_called_new(x):
    class Cache:
        def __init__(self):
            self.keys = x

        def newest(self):
            return self.keys[-1]

    assert effects("cache.newest()", cache=Cache()) == ["view"]


def test_a_step_remembers_values_from_before_a_later_write(x):
    first, second = trace("row = x[0]; row.fill_(7)", x=x)
    assert first.after[0].tensor.values([(1,)]) == second.before[0].tensor.values([(1,)]) == [1]
    assert second.after[0].tensor.values([(1,)]) == [7]


def test_a_freed_storage_does_not_lend_its_name_to_the_next(x):
    steps = trace("x + 1; x + 2; x + 3", x=x)
    assert [step.after[0].storage_number for step in steps] == [1, 2, 3]


@pytest.mark.parametrize("library", ["torch", "np"])
def test_nor_does_it_to_one_that_a_later_pass_of_a_loop_makes(library, torch):
    code = "for _ in range(9):\n    a = lib.ones(1)\n    b = a * 2\n    rows.append(b + 1)\n"
    steps = trace(code + "lib.stack(rows[1:])", lib=np if library == "np" else torch, rows=[])
    assert [row.storage_number for row in steps[-1].before] == [3, 4, 5, 6]


def test_a_storage_keeps_its_name_as_it_passes_from_library_to_library(torch):
    steps = trace(
        "a = torch.ones(4).numpy()\nb = torch.from_numpy(a[1:])\ndel a\nb[0]", torch=torch
    )
    assert {shot.storage_number for step in steps for shot in step.before + step.after} == {0}


def test_an_array_that_was_traced_can_be_resized():
    names = {"np": np}
    grow = "def grown():\n  a = np.ones(2)\n  a.resize(3)\n  a[1:].sum()\n  return a\n"
    assert trace_in(grow + "a = grown()\nnp.ones(2).resize(3)", names).error is None
    a = names.pop("a")  # the newest numpy resizes only a local variable
    a.resize(4)
    assert a.tolist() == [1, 1, 0, 0]


def test_a_variable_called_result_keeps_its_name(x):
    named, unnamed = trace("result = x.T\nx.T", x=x)
    assert str(named).endswith("storage A  result")
    assert str(unnamed).endswith("storage A")


ORDERS = [
    "say(x)[say(0)] = say(1)",
    "say(x)[say(0), say(1) : say(3)] += say(1)",
    "say(box).item += say(2)",
    "say(x)[0], y = say(x)[1] = say((5, 6)) * 1 if say(0) else say(x[2, :2])",
    "say(0) and say(1) or say(2)",
    "if (truth and truth) or not truth: say(1)\nelif say(2): say(3)",
    "say(1) < say(0) < say(2)",
    "say(say)(*map(say, [1]), **say({}))",
    "{say(1): say(2), **say({})}, [*say([3]), say(4)], f'{say(5)}'",
    "(y := say(x).T)[0] = say(x).sum()",
    "y: say(int) = say(1); del say([1])[say(0)]",
    "[say(i) for i in say(range(2))]; y = sorted(locals())",
    "try:\n    say(1) / 0\nexcept say(ZeroDivisionError):\n    say(2)\nfinally:\n    say(3)",
    "assert say(1), say(2)",
    "class C:\n    y = say(1)\ndef f(a: say(2) = say(3)): return a\ny = f()",
    "from __future__ import annotations\nfrom math import *\ny = floor(say(2.5))",
    "if say(0): pass\n" + "elif say(0): pass\n" * 30,
]


@pytest.mark.parametrize("code", ORDERS)
def test_everything_is_evaluated_once_and_in_order(code):
    def run(execute):
        heard, x = [], np.arange(6.0).reshape(3, 2)

        def say(value):
            heard.append(repr(value) if not callable(value) else "a function")
            return value

        class Truth:
            def __bool__(self):
                return say(False)

        names = {"say": say, "x": x, "box": SimpleNamespace(item=x[0]), "truth": Truth()}
        outcome = execute(code, names)
        assert outcome is None or outcome.error is None
        return heard, x.tolist(), repr(names.get("y")), sorted(n for n in names if n[0] != "_")

    assert run(trace_in) == run(exec)


MOVES = [
    ".T", ".contiguous()", ".clone()", ".detach()", ".float()", ".double()", ".flip(0)", "[1:]",
    "[:, ::2]", "[:0]", "[[0]]", "[None][0]", ".reshape(-1, 1)", ".reshape(2, -1)", ".view(1, -1)",
    ".view(-1, 2)", ".add_(1)", ".mul_(2)", ".t_()", ".abs()", ".repeat(1, 2)", ".uniform_()",
    ".sum(0, keepdim=True)", ".narrow(0, 0, 1)", ".expand(-1, -1)",
]  # fmt: skip


def what_really_happens(tensor, move):
    version, storage = tensor._version, tensor.untyped_storage()
    try:
        result = eval(f"tensor{move}")
    except (RuntimeError, IndexError):
        return None, "error"
    if tensor._version != version:
        return result, "in place"
    return result, "view" if result.untyped_storage()._cdata == storage._cdata else "copy"


def test_verdicts_are_what_pytorch_really_did(torch, pytorch):
    rng, seen = random.Random(2), set()
    for _ in range(250):
        moves = rng.choices(MOVES, k=4)
        tensor, expected = pytorch.arange(24.0).view(4, 6), []
        for move in moves:
            tensor, effect = what_really_happens(tensor, move)
            expected += [effect] * (2 if move == "[None][0]" else 1)
            if effect == "error":
                break
        assert effects("x" + "".join(moves), x=torch.arange(24.0).view(4, 6)) == expected, moves
        seen.update(expected)
    assert len(seen) == 4


STATEMENTS = [
    "a = a + torch.rand(3, 3)", "b = a.T", "b[0] = torch.randn(3)", "a[1:] *= 2", "a = b.clone()",
    "b = b[torch.randperm(3)]", "(w * a.detach().clone()).sum().backward()", "a[a > 1] -= 0.5",
    "for row in range(3):\n    b[row].normal_()", "a, b = b, a", "b = a @ w.detach()",
    "with torch.no_grad():\n    w -= 0.1 * b",
    "try:\n    a + b[0, :2]\nexcept RuntimeError:\n    pass",
    "try:\n    a @ torch.rand(2, 3)\nexcept RuntimeError:\n    pass",
]  # fmt: skip


def test_results_are_equal_with_and_without_tracing(torch):
    def run(execute, code):
        torch.manual_seed(0)
        w = torch.ones(3, 3, requires_grad=True)
        names = {"torch": torch, "a": torch.rand(3, 3), "b": torch.rand(3, 3), "w": w}
        execute(code, names)
        tensors = [names["a"], names["b"], w, w.grad, torch.rand(2)]
        return [(t.tolist(), t.stride(), t._version) for t in tensors if t is not None]

    rng = random.Random(3)
    for _ in range(60):
        code = "\n".join(rng.choices(STATEMENTS, k=6))
        assert run(trace_in, code) == run(exec, code), code


TRACE_A_HUGE_TENSOR = """
import tracemalloc
import numpy as np
from tensorlab.inspection import trace

code = "y = huge.transpose(2, 0, 1)[::2]; y[0, 0] += 1; y + y[:, 0, 0]"
trace(code, huge=np.zeros((2, 10, 10), np.uint8))  # a first trace costs more
huge = np.zeros((100, 1000, 1000), np.uint8)
tracemalloc.start()
steps = trace(code, huge=huge)
print(tracemalloc.get_traced_memory()[1], steps.findings[0].remedies[0], sep="\\n")
"""


def test_a_huge_tensor_is_not_copied():
    """In a process of its own, since the peak depends on which tests have run before."""
    command = [sys.executable, "-c", TRACE_A_HUGE_TENSOR]
    peak, remedy = subprocess.check_output(command, text=True).splitlines()
    assert remedy == "y + y[:, 0, 0][:, None, None]"
    assert int(peak) < 2_000_000


def test_a_trace_keeps_no_intermediate_alive():
    made = []

    def make():
        array = np.zeros(5)
        made.append(weakref.ref(array))
        return array

    steps = trace("make()[1:].sum(); alive = made[0]() is not None; alive", make=make, made=made)
    assert steps.value is False


def test_code_that_is_not_a_string_is_refused(x):
    with pytest.raises(TypeError, match="put it in quotes"):
        trace(x.T)


def test_code_that_is_too_deep_is_refused_before_it_runs(x):
    with pytest.raises(ValueError, match="nested too deeply"):
        trace("x" + ".add_(1)" * 400, x=x)
    assert x[0, 0] == 0


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("q, k, v = x", ["view"]),
        ("first, *rest = x", ["view"]),
        ("x.data = y", ["in place"]),
        ("holder.weight = x; x.requires_grad = False", []),
        ("next(waiting)", ["view"]),
        ("next(fresh)", ["copy"]),
        ("a.shape = (2, 6)", ["in place"]),
    ],
)
def test_steps_that_are_no_call_on_a_tensor(code, expected, x, torch):
    names = {"x": x, "y": x + 1, "a": np.ones((3, 4)), "np": np, "holder": lambda: None}
    names |= {"waiting": iter([torch.ones(2)]), "fresh": (torch.ones(2) for _ in range(2))}
    assert [step.effect for step in trace(code, **names)] == expected


def test_a_models_own_parameter_is_no_copy(pytorch):
    (step,) = trace("next(layer.parameters())", layer=pytorch.nn.Linear(2, 2))
    assert step.effect == "view"

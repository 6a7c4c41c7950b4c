"""Whole programs: each planted bug is found, and its mended twin and correct programs are quiet."""

import re
from pathlib import Path

import pytest

from tensorlab.inspection.observing.tracing import trace_program

CASES = Path(__file__).with_name("cases")
MARK = re.compile(r"^(\s*)(.*?)  # <- (?:here: (.*)|or here)$", re.MULTILINE)
PROGRAMS = {path.stem: path.read_text("utf-8") for path in sorted(CASES.glob("bugs/*.py"))} | dict(
    part.split("\n.\n", 1)
    for path in sorted(CASES.glob("*_bugs.txt"))
    for part in path.read_text("utf-8").split("\n=== ")[1:]
)

pytestmark = pytest.mark.filterwarnings("ignore")


def run(code):
    trace = trace_program(code, steps=False)
    assert trace.lapses == []
    return trace


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_bug_is_found_and_the_twin_is_quiet(name, request):
    code = PROGRAMS[name]
    if re.search(r"^(import|from) torch", code, re.MULTILINE):
        request.getfixturevalue("pytorch")
    twin = run(MARK.sub(lambda mark: mark[1] + (mark[3] or mark[2]), code))
    assert (twin.error, twin.report()) == (None, "explain found nothing wrong in this run.")
    marked = {n for n, line in enumerate(code.splitlines(), 1) if MARK.match(line)}
    if marked:
        report = run(MARK.sub(r"\1\2", code)).report()
        named = {int(line) for line in re.findall(r"program\.py:(\d+)", report)}
        assert report.startswith("program.py:")
        assert named & marked
        assert len(named) <= 4


@pytest.mark.parametrize(
    ("name", "remedies"),
    [
        ("loud-linear-after-flatten", ["nn.Linear(256, 10)"]),
        ("loud-last-batch-is-short", []),  # a narrower layer would run, and be wrong
        ("loud-skip-connection-of-odd-size", []),  # and so would dim=2
        ("silent-heads-merged-without-transpose", ["mixed.permute(0, 2, 1, 3).reshape(B, T, C)"]),
    ],
)
def test_a_remedy_keeps_the_meaning(name, remedies, pytorch):
    assert list(run(PROGRAMS[name]).findings[0].remedies) == remedies


@pytest.mark.parametrize(
    "name", ["loud-generator-loss-after-the-critic-steps", "silent-log-softmax-down-the-batch"]
)
def test_one_mistake_is_one_finding(name, pytorch):
    assert len(run(PROGRAMS[name]).findings) == 1


def test_the_update_that_is_named_is_of_the_weight_whose_gradient_is_stale(pytorch):
    (finding,) = run(PROGRAMS["silent-bias-gradient-never-zeroed"]).findings
    assert finding.notes[1].site.line_text.startswith("b -= ")


def test_a_layer_that_mistakes_the_batch_does_not_name_a_second_one(pytorch):
    (finding,) = run(PROGRAMS["silent-recurrent-layer-runs-across-the-batch"]).findings
    assert str(finding.exhibits[0].trail) == "(batch=4, 5, features=3)"


def test_no_remedy_drops_a_batch_of_one(torch):
    code = """
data = torch.utils.data.TensorDataset(torch.ones(3, 5), torch.ones(3))
for x, y in torch.utils.data.DataLoader(data, batch_size=2):
    logits = torch.nn.Linear(5, 1)(x).squeeze()
    torch.nn.functional.binary_cross_entropy_with_logits(logits, y)
"""
    findings = trace_program(code, namespace={"torch": torch}).findings
    assert [list(f.remedies) for f in findings] == [[], ["torch.nn.Linear(5, 1)(x).squeeze(1)"]]


def kinds_found(code, torch):
    trace = trace_program(code, namespace={"torch": torch})
    assert trace.lapses == []
    return [(finding.kind, finding.notes[0].site.line_text) for finding in trace.findings]


SQUARE = """
class Square(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return x * x

    @staticmethod
    def backward(ctx, grad):
        return 2 * grad * ctx.saved_tensors[0]

x = torch.ones(3, requires_grad=True).exp()
loss = Square.apply(x + 1).sum()
"""


INDEXED = "x = torch.tensor([0])\nloss = torch.ones(3, requires_grad=True)[x].sum()\n"


@pytest.mark.parametrize("start", [INDEXED, SQUARE], ids=["an index", "a Function"])
def test_a_write_is_blamed_though_a_node_saves_a_list_of_tensors(start, torch):
    assert kinds_found(start + "x += 1\nloss.backward()", torch) == [("overwritten", "x += 1")]


def test_a_doubt_from_a_loop_is_borne_out_after_it(torch):
    code = "x = torch.ones(3, 4)\nfor _ in range(3):\n    y = x.view(4, 3)\nz = x @ y"
    assert kinds_found(code, torch) == [("mixed dimensions", "y = x.view(4, 3)")]


@pytest.mark.parametrize(
    ("last", "is_blamed"),
    [
        ("w.grad.zero_()", True),
        ("0.1 * w.grad", True),
        ("grads = [w.grad]\n0.1 * grads[0]", True),
        ("grads = [w.grad]\ntorch.stack(grads)", True),
        ("raise ValueError('NoneType')", False),
        ("w[None] + 'one'", False),
    ],
)
def test_a_cut_is_blamed_for_an_error_only_if_that_is_about_a_none(last, is_blamed, torch):
    code = """
w, v = torch.ones(3, requires_grad=True), torch.ones(3, requires_grad=True)
h = (w * 2).detach()
(h * v).sum().backward()
"""
    assert (("cut graph", "h = (w * 2).detach()") in kinds_found(code + last, torch)) is is_blamed


def test_watching_leaves_training_as_it_was(torch):
    code = """
torch.manual_seed(0)
net = torch.nn.Sequential(torch.nn.Linear(3, 4), torch.nn.Dropout(), torch.nn.Linear(4, 1))
optimiser = torch.optim.Adam(net.parameters())
for x in torch.randn(40, 5, 3):
    optimiser.zero_grad()
    (net(x) - x[:, 0]).pow(2).mean().backward()
    optimiser.step()
end = [(p.tolist(), p.grad.tolist(), p._version) for p in net.parameters()], torch.rand(1).item()
"""
    plain, watched = {"torch": torch}, {"torch": torch}
    exec(code, plain)
    assert [f.kind for f in trace_program(code, namespace=watched).findings] == ["all pairs"]
    assert watched["end"] == plain["end"]


def test_no_probe_is_left_in_a_function_afterwards():
    code, names = "def twice(x):\n    return x + x", {}
    trace_program(code, namespace=names)
    assert names["twice"].__code__.co_names == ()

"""What a comparison with PyTorch on the CPU cannot show: devices, imports, memory and omissions."""

import gc
import inspect
import pickle
import re
import subprocess
import sys
import weakref
from pathlib import Path

import numpy as np
import pytest

import tensorlab as torch
import tensorlab.nn.functional as F
from tensorlab import linalg, nn, optim
from tensorlab.nn.functional.convolution import Slide, windows
from tensorlab.utils import data

MANUAL = Path(__file__).parents[2] / "docs/networks.md"
PARTS = [nn, F, optim, optim.lr_scheduler, data, linalg, nn.init, nn.utils]


def public(module):
    own = [
        name
        for name, it in vars(module).items()
        if name[0] != "_" and getattr(it, "__module__", None) == module.__name__
    ]
    return getattr(module, "__all__", own)


def network():
    return nn.Sequential(
        nn.Conv2d(1, 2, 3, padding=1), nn.BatchNorm2d(2), nn.GELU(), nn.MaxPool2d(2),
        nn.AvgPool2d(1), nn.Upsample(3, mode="bilinear"), nn.AdaptiveAvgPool2d(2), nn.Flatten(),
        nn.LayerNorm(8), nn.Dropout(0.0), nn.Linear(8, 3),
    )  # fmt: skip


@pytest.mark.usefixtures("simulated_gpu")
def test_a_module_moves_in_place_and_trains_there_as_on_the_cpu():
    def trained(device):
        torch.manual_seed(0)
        model, images, labels = network(), torch.rand(4, 1, 4, 4), torch.tensor([0, 1, 2, 0])
        optimizer, weight = optim.Adam(model.parameters()), model[0].weight
        assert model.to(device) is model
        assert model[0].weight is weight
        for _ in range(2):
            optimizer.zero_grad()
            F.cross_entropy(model(images.to(device)), labels.to(device)).backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimizer.step()
        assert {it.device.type for it in [weight.grad, *model.state_dict().values()]} == {device}
        return weight.tolist()

    assert trained("cuda") == trained("cpu")


@pytest.mark.usefixtures("simulated_gpu")
def test_what_was_left_on_the_cpu_is_refused():
    x = torch.ones(2, 1, 4, 4)
    with pytest.raises(RuntimeError, match=r"Input type \(torch.FloatTensor\) and weight type"):
        network().cuda()(x)
    for call in (
        lambda: nn.Linear(4, 1).cuda()(x),
        lambda: nn.Embedding(2, 1).cuda()(x.long()),
        lambda: F.cross_entropy(torch.ones(2, 2).cuda(), torch.tensor([0, 1])),
        lambda: F.mse_loss(x.cuda(), x),
    ):
        with pytest.raises(RuntimeError, match="Expected all tensors to be on the same device"):
            call()


@pytest.mark.usefixtures("simulated_gpu")
def test_a_loader_pins_its_batches_and_linear_algebra_stays_on_its_device():
    (rows,) = next(iter(data.DataLoader(data.TensorDataset(torch.eye(2)), 2, pin_memory=True)))
    assert rows.is_pinned()
    a = rows.cuda()
    assert all(it.is_cuda for it in (*linalg.svd(a), linalg.solve(a, a), linalg.matrix_rank(a)))


def test_a_vast_model_gives_its_shapes_on_the_meta_device():
    with torch.device("meta"):
        assert network()(torch.empty(10**6, 1, 1000, 1000)).shape == (10**6, 3)
        words = nn.Embedding(10**6, 10**5)(torch.zeros(7, 5).long())
        mixed, _ = nn.MultiheadAttention(10**5, 10)(words, words, words)
        assert F.cross_entropy(mixed[0], torch.zeros(5).long()).is_meta
    with pytest.warns(UserWarning, match="to_empty"):
        network().to("meta").load_state_dict(network().state_dict())


def test_the_windows_of_a_convolution_are_a_view():
    image = torch.arange(25.0).view(1, 1, 5, 5)
    view = windows(image, [Slide(2, step=2, dilation=2)] * 2)
    assert (view.data_ptr(), view[0, 0, 1, 0].tolist()) == (image.data_ptr(), [[10, 12], [20, 22]])


def test_a_graph_is_freed_without_the_garbage_collector():
    model = network()
    gc.disable()
    try:
        hidden = model[:4](torch.rand(2, 1, 4, 4))
        loss = F.mse_loss(model[4:](hidden), torch.zeros(2, 3))
        storage, node = weakref.ref(hidden.storage()), weakref.ref(loss.grad_fn)
        del hidden
        loss.backward()
        assert storage() is None
        del loss
        assert node() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("shape", [(3, 2), (3,), (1, 3)])
def test_a_padding_mask_is_not_broadcast(shape):
    x = torch.ones(3, 2, 4)
    with pytest.raises(AssertionError, match=r"key_padded_mask.shape to be \(2, 3\)"):
        nn.MultiheadAttention(4, 1)(x, x, x, key_padding_mask=torch.zeros(shape))


def test_a_refused_state_dict_changes_nothing():
    layer = nn.Linear(2, 2)
    before = layer.weight.tolist()
    with pytest.raises(RuntimeError, match="size mismatch for bias"):
        layer.load_state_dict({"weight": torch.eye(2), "bias": torch.ones(3)})
    assert layer.weight.tolist() == before


@pytest.mark.parametrize(
    ("owner", "name", "words"),
    [
        (nn, "LSTM", "leaves out recurrent layers such as LSTM"),
        (nn, "Conv2D", "nearest name here is Conv2d"),
        (F, "grid_sample", "torch.nn.functional.grid_sample, then tensorlab leaves it out"),
        (optim, "LBFGS", "torch.optim.LBFGS"),
        (linalg, "eig", "torch.linalg.eig"),
        (torch.autograd.functional, "hessian", "leaves out higher derivatives"),
    ],
)
def test_what_is_left_out_says_so_by_name(owner, name, words):
    with pytest.raises(AttributeError, match=words):
        getattr(owner, name)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("from tensorlab.nn import LSTM", "leaves out recurrent layers"),
        ("from tensorlab.utils.data import ConcatDataset", "torch.utils.data.ConcatDataset, then"),
        ("from tensorlab.nn.utils.rnn import pad_sequence", "torch.nn.utils.rnn, then"),
        ("import tensorlab.distributions", "torch.distributions, then"),
        ("from tensorlab.cuda.amp import autocast", "simulated GPU"),
        ("nn.ReLU().register_full_backward_hook", "Module.register_full_backward_hook, then"),
        ("data.DataLoader([1], batch_size=None)", "leaves out batch_size=None"),
        ("data.Subset([1], [0]) + data.Subset([2], [0])", "torch.utils.data.ConcatDataset, then"),
        ("data.IterableDataset() + data.IterableDataset()", "torch.utils.data.ChainDataset, then"),
    ],
)
def test_so_does_an_import_a_method_or_an_option(line, words):
    with pytest.raises((ImportError, AttributeError, NotImplementedError), match=words):
        exec(line)


@pytest.mark.parametrize(
    ("line", "kind", "words"),
    [
        ("nn.ReLU(x)(x)", RuntimeError, "First make the layer, then call it"),
        ("nn.MaxPool1d(2, stride=0)(x)", RuntimeError, "non-positive stride"),
        ("F.kl_div(x, x.long())", RuntimeError, "not implemented for 'Long'"),
        ("x.long().nanmean()", RuntimeError, "not implemented for 'Long'"),
        ("linalg.norm([1.0])", TypeError, "argument 'A' must be Tensor, not list"),
        ("linalg.qr(x, out=x)", TypeError, "'out' must be tuple of 2 Tensors"),
        ("x.svd(out=(x, x, x))", TypeError, "Methods never take it"),
    ],
)
def test_a_slip_is_refused(line, kind, words):
    with pytest.raises(kind, match=words):
        eval(line, globals(), {"x": torch.eye(2)})


def test_a_signature_shows_what_is_taken():
    for function in (getattr(part, name) for part in (F, linalg) for name in part.__all__):
        if inspect.isfunction(function) and "out" not in inspect.signature(function).parameters:
            with pytest.raises(TypeError, match="unexpected keyword argument 'out'"):
                function(out=None)
    assert inspect.signature(nn.CrossEntropyLoss).parameters["weight"].default is None


def test_least_squares_decomposes_once(monkeypatch):
    calls, svd = [], np.linalg.svd
    monkeypatch.setattr(np.linalg, "svd", lambda *args: calls.append(args) or svd(*args))
    fit = linalg.lstsq(torch.ones(4, 1), torch.arange(4.0), driver="gelsd")
    assert ([it.item() for it in fit], len(calls)) == ([1.5, 5, 1, 2], 1)


def test_named_results_survive_pickling():
    for result in (torch.eye(2).max(0), linalg.qr(torch.eye(2))):
        twin = pickle.loads(pickle.dumps(result))
        assert (type(twin), repr(twin)) == (type(result), repr(result))


def test_the_switches_that_scripts_set_are_there():
    import tensorlab.backends.cudnn as cudnn

    assert cudnn is torch.backends.cudnn
    assert torch.backends.cuda.matmul.allow_tf32 is False


def test_no_name_is_invented(pytorch):
    for part in PARTS:
        theirs = sys.modules[part.__name__.replace("tensorlab", pytorch.__name__)]
        assert [name for name in public(part) if not hasattr(theirs, name)] == []


def test_every_name_is_documented():
    manual = MANUAL.read_text("utf-8")
    listed = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", manual))))
    for part in PARTS:
        assert [name for name in public(part) if name not in listed] == []
        assert [name for name in public(part) if not inspect.getdoc(getattr(part, name))] == []


def test_nothing_loads_until_it_is_used_and_then_needs_only_numpy():
    program = """if True:
        import sys, tensorlab as torch
        lazy = ["nn", "optim", "utils", "linalg", "serialization", "autograd.function"]
        print([name for name in lazy if f"tensorlab.{name}" in sys.modules])
        layer = torch.nn.Linear(2, 2)
        torch.nn.GELU()(layer(next(iter(torch.utils.data.DataLoader(torch.eye(2)))))).sum().backward()
        torch.optim.Adam(layer.parameters()).step(), torch.linalg.svd(layer.weight), torch.save
        print({"scipy", "matplotlib", "torch", "einops", "ml_dtypes"} & set(sys.modules))
    """
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\nset()\n"


def test_the_manuals_example_learns(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scope = {}
    exec(re.search(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1], scope)
    assert scope["loss"] < 0.15
    assert list(torch.load("lake.pt")) == ["0.weight", "0.bias", "2.weight", "2.bias"]

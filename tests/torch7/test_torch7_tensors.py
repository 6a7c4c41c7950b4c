"""Torch7's tensors: what the recorded programs leave out."""

import inspect
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tensorlab
from tensorlab import libtorch
from tensorlab import torch7 as torch


def grid():
    return torch.range(1, 12).view(3, 4)


def geometry(x):
    return x.size().totable(), x.stride().totable(), x.storageOffset()


def value_of(code):
    result = eval(code, {"torch": torch, "x": grid(), "r": torch.Tensor(), "np": np})
    if isinstance(result, tuple):
        return tuple(part.totable() for part in result)
    return result.totable() if hasattr(result, "totable") else result


VALUES = {
    "x[-1, -2]": 11.0,
    "x[2.0][torch.Tensor([3])[1]]": 7.0,
    "x[2, (2, -2)]": [6.0, 7.0],
    "x[(), (2,)]": [[2.0], [6.0], [10.0]],
    "x[(2, 3),].size()": [2, 4],
    "x[()].isSetTo(x)": True,
    "x[torch.LongStorage([3, 1])]": 9.0,
    "x[x.gt(10)]": [11.0, 12.0],
    "x[x.gt(99)].dim()": 0,
    "x.index(2, torch.LongTensor([4, 1]))[1]": [4.0, 1.0],
    "[row[1] for row in x]": [1.0, 5.0, 9.0],
    "x.narrow(1, 2, 1).expand(1, 4).stride()": [0, 1],
    "torch.Tensor([5]).squeeze(1)": 5.0,
    "torch.Tensor(x.storage(), 3).dim()": 0,
    "torch.Tensor([]).dim()": 0,
    "torch.Tensor(2, 0, 3).size()": [2],
    "torch.LongTensor([2**53 + 1])[1]": 2**53 + 1,
    "torch.Tensor([2049.0000001]).half()[1]": 2048.0,
    "torch.HalfTensor(2, 2).fill(0.5).t().clone()": [[0.5, 0.5], [0.5, 0.5]],
    "torch.IntTensor(2, 6).copy(x.t())[1]": [1, 5, 9, 2, 6, 10],
    "x[1].apply(lambda v: 0 if v > 2 else None)": [1.0, 2.0, 0.0, 0.0],
    "torch.csub(x, 2, x)[1]": [-1.0, -2.0, -3.0, -4.0],
    "torch.IntTensor([-7, 7]).fmod(3)": [-1, 1],
    "torch.IntTensor([-7, 7]) % -3": [-1, -2],
    "torch.IntTensor([-7, 7]).cdiv(torch.IntTensor([2, -2]))": [-3, -3],
    "-torch.ByteTensor([1])": [255],
    "torch.Tensor([0.49999999999999994, -0.5, 2.5, np.inf]).round()": [0.0, -1.0, 3.0, np.inf],
    "torch.pow(2, x[1])": [2.0, 4.0, 8.0, 16.0],
    "np.float64(2) * x[1]": [2.0, 4.0, 6.0, 8.0],
    "x[1] * x[2]": 70.0,
    "x * x[1]": [30.0, 70.0, 110.0],
    "(x * x.t())[1]": [30.0, 70.0, 110.0],
    "torch.ger(r, x[1, (1, 2)], x[1, (3, 4)])": [[3.0, 4.0], [6.0, 8.0]],
    "torch.ones(3, 3).addmm(x, x.t())[1]": [31.0, 71.0, 111.0],
    "r.mm(x, x.t()) is r": True,
    "r.sum(x, 2)": [[10.0], [26.0], [42.0]],
    "x.max(1)": ([[9.0, 10.0, 11.0, 12.0]], [[3, 3, 3, 3]]),
    "torch.min(r, torch.LongTensor(), x, 2)[0] is r": True,
    "x.t().max()": 12.0,
    "x.var()": 13.0,
    "x.std(1)": [[4.0, 4.0, 4.0, 4.0]],
    "x.mean(2)": [[2.5], [6.5], [10.5]],
    "x[1, (3, 4)].norm()": 5.0,
    "x.norm(1, 2)": [[10.0], [26.0], [42.0]],
    "torch.Tensor([0, 3]).norm(0)": 1.0,
    "torch.ByteTensor([200, 200]).prod()": 40000,
    "torch.Tensor(10).fill(0.1).sum()": 0.9999999999999999,
    "r.sum()": 0.0,
    "x.cumsum()[3]": [15.0, 18.0, 21.0, 24.0],
    "torch.ByteTensor([5, 0, 9]).sort(True)": ([9, 5, 0], [3, 1, 2]),
    "torch.sort(x.t(), 1, True)[1][1]": [4, 4, 4],
    "torch.IntTensor([2]).lt(2.5)": [0],
    "r.ge(x[1], 3)": [0.0, 0.0, 1.0, 1.0],
    "x.equal(x.view(12))": False,
    "torch.range(2, 1, -0.5)": [2.0, 1.5, 1.0],
    "torch.range(torch.IntTensor(), 1, 3)": [1, 2, 3],
    "torch.linspace(0, 1).size()": [100],
    "torch.eye(2, 3)": [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]],
    "torch.zeros(x.size()).size()": [3, 4],
    "torch.cat(x, x).size()": [3, 8],
    "torch.cat(r, [x, x], 1).size()": [6, 4],
    "torch.cat(x[1], x[2], 2)[1]": [1.0, 5.0],
    "x[1, (1, 2)].repeatTensor(2, 2)": [[1.0, 2.0, 1.0, 2.0]] * 2,
    "x.reshape(12).storage() is x.storage()": False,
    "x[2].storage() is x.storage()": True,
    "torch.getdefaulttensortype('torch.FloatTensor')": "torch.DoubleTensor",
}


@pytest.mark.parametrize("code", VALUES)
def test_value_and_its_python_type(code):
    assert repr(value_of(code)) == repr(VALUES[code])


ERRORS = {
    "x[0]": "index 0 .* dimension 1 runs from 1 to 3",
    "x[1, 5]": "index 5 .* dimension 2 runs from 1 to 4",
    "x[1, 1, 1]": "3 indices",
    "x[1:2]": r"\(first, last\)",
    "x[(3, 2),]": "backwards",
    "x[x]": "mask is a torch.ByteTensor",
    "x[x.byte()]": "only 0 and 1",
    "x.size(-1)": "dimension -1 .* 1 to 2",
    "r.size(1)": "no dimension",
    "x.select(1, -1)": "index -1",
    "x.narrow(2, 3, 3)": "from index 3, dimension 2",
    "x.permute(1, 1)": "1 to 2 once",
    "x.unfold(1, 4, 1)": "dimension 1",
    "x.expand(2, 3, 4)": "number of dimensions",
    "x.view(-1, -1)": "only one",
    "x.view(-1, 5)": "12 elements",
    "x.index(1, torch.LongTensor([0]))": "index 0",
    "x.mul(x)": r"mul takes \(tensor number\), not \(tensor tensor\)",
    "2 / x": "unsupported",
    "x ** 2": "unsupported",
    "x * x": "3x4 by 3x4",
    "x[1] * x": "matrix product",
    "torch.add(torch.FloatTensor(), x, 1)": "not a torch.FloatTensor",
    "x.int().mean()": "IntTensor has no mean",
    "x.short().abs()": "ShortTensor has no abs",
    "x.half().zero()": "no arithmetic",
    "x.int().div(0)": "divide by zero",
    "r.max()": "empty",
    "torch.range(1, 5, -1)": "never",
    "torch.cat(x, x.t())": "3x4 and 4x3 along dimension 2",
    "torch.Tensor([1, 'a'])": "numbers only",
    "torch.Tensor(torch.FloatStorage(2))": "types do not mix",
    "torch.Storage(x.storage(), 12, 2)": "slots 12 to 13",
    "(x.storage().resize(2), x[1, 1])": "resized to 2",
}


@pytest.mark.parametrize("code", ERRORS)
def test_an_error_says_why_counting_from_one(code):
    with pytest.raises((IndexError, TypeError, ValueError, ZeroDivisionError), match=ERRORS[code]):
        value_of(code)


def test_assigning_a_number_fills_and_a_tensor_copies():
    x = grid()
    x[(), 1] = 0
    x[1] = torch.IntTensor([[4, 3], [2, 1]])
    x[x.gt(10)] = torch.Tensor([-1, -2, -3])
    x[x.eq(6)] = 60
    x[-1, 2] = 0.5
    assert x.totable() == [[4, 3, 2, 1], [0, 60, 7, 8], [0, 0.5, -1, -2]]


def test_resize_keeps_the_offset_and_grows_the_storage_for_everyone():
    x = grid()
    columns = x.narrow(2, 2, 2)
    assert geometry(columns.resize(3, 2)) == ([3, 2], [4, 1], 2)
    assert geometry(columns.resize(4, 5)) == ([4, 5], [5, 1], 2)
    columns.resize(2)[1] = -1
    assert (x.storage().size(), x[1].totable()) == (21, [1, -1, 3, 4])


def test_set_repoints_the_tensor_itself():
    x, y = grid(), torch.Tensor()
    assert y.set(x.t()) is y
    assert y.isSetTo(x.t())
    assert y.set(x.storage(), 2, 3, 4).totable() == [2, 6, 10]
    assert y.set().storage() is None


def test_only_elementwise_methods_change_their_tensor():
    x = grid()
    for result in [x.sum(1), x.lt(3), x.sort(True)[0], x.cumsum(), x.reshape(12), x + 1]:
        assert result is not x
    assert x.equal(grid())
    assert x.t().sqrt().t().isSetTo(x)
    assert x[1, 4] == 2


@given(st.lists(st.integers(1, 4), min_size=2, max_size=4), st.data())
def test_views_are_pytorchs_counted_from_one(pytorch, sizes, data):
    theirs = pytorch.arange(float(np.prod(sizes)), dtype=pytorch.float64).view(sizes)
    ours = torch.Tensor(theirs.tolist())
    order = data.draw(st.permutations(range(len(sizes))))
    theirs, ours = theirs.permute(order), ours.permute(*(dim + 1 for dim in order))
    dim = data.draw(st.integers(0, len(sizes) - 1))
    start = data.draw(st.integers(0, theirs.size(dim) - 1))
    length = data.draw(st.integers(1, theirs.size(dim) - start))
    theirs, ours = theirs.narrow(dim, start, length), ours.narrow(dim + 1, start + 1, length)
    theirs, ours = theirs.unfold(0, 1, 2).select(1, 0), ours.unfold(1, 1, 2).select(2, 1)
    assert geometry(ours) == (
        list(theirs.shape),
        list(theirs.stride()),
        theirs.storage_offset() + 1,
    )
    assert (ours.totable(), ours.isContiguous()) == (theirs.tolist(), theirs.is_contiguous())


def test_one_memory_serves_all_three_dialects():
    ours = tensorlab.zeros(2, 3)
    lua, cpp = torch.fromTensorlab(ours.T), libtorch.Tensor(ours)
    lua[3, 1] = 5
    cpp.index_put_([1, 0], 7)
    lua.toTensorlab()[1, 1] = 9
    assert (
        ours.tolist() == libtorch.Tensor(lua).t().to_tensorlab().tolist() == [[0, 0, 5], [7, 9, 0]]
    )


def test_what_torch7_cannot_express_is_adapted_or_refused():
    assert torch.fromTensorlab(tensorlab.tensor(3)).totable() == [3]
    assert torch.fromTensorlab(tensorlab.zeros(2, 0)).dim() == 0
    with pytest.raises(TypeError, match="bool"):
        torch.fromTensorlab(tensorlab.tensor([True]))


def test_a_write_through_torch7_is_noticed_by_autograd():
    x = tensorlab.ones(2, requires_grad=True)
    y = x.exp()
    torch.fromTensorlab(y).add(1)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        y.sum().backward()


def test_the_dialects_are_imported_only_on_request():
    code = "import sys, tensorlab; print([m for m in sys.modules if 'torch' in m])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_a_list_of_empty_lists_is_an_empty_tensor():
    assert torch.Tensor([[], []]).dim() == 0


def test_views_are_functions_too():
    x = torch.IntTensor([[1, 2, 3]])
    assert torch.squeeze(x).isSetTo(torch.view(x, 3))
    assert torch.totable(torch.expand(torch.permute(x, 2, 1), 3, 2)) == [[1, 1], [2, 2], [3, 3]]


def test_help_offers_no_keyword_that_is_refused():
    x = torch.ones(2)
    assert list(inspect.signature(x.sum).parameters) == ["dimension"]
    for function in (torch.sum, torch.range, torch.sqrt, x.sum, x.norm, x.clamp):
        assert str(inspect.signature(function)).endswith(", /)")
    assert "ByteTensor" in x.byte.__doc__

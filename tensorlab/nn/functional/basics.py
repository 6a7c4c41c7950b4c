"""The simplest layers: a product, a look-up and a random mask."""

from __future__ import annotations

from collections.abc import Sequence

import tensorlab as torch
from tensorlab import Tensor
from tensorlab.autograd.joint import one_node
from tensorlab.core.results import Out
from tensorlab.nn.functional import checks
from tensorlab.nn.functional.checks import Flag
from tensorlab.ops.defining import composite, into


@composite
def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None, *, out: Out = None) -> Tensor:
    """`input @ weight.T + bias`: (..., in) and (out, in) give (..., out). Gives a copy.

    >>> torch.nn.functional.linear(torch.ones(1, 3), torch.ones(2, 3), torch.tensor([10.0, 20.0]))
    tensor([[13., 23.]])
    """
    checks.linear(input, weight, bias)
    if out is not None:
        return into(out, linear(input, weight, bias), "linear")
    if bias is None:
        return input @ weight.t()
    if input.ndim == weight.ndim == 2:
        return torch.addmm(bias, input, weight.t())
    if input.is_contiguous() and weight.ndim == 2 and bias.ndim == 1 and bias.is_contiguous():
        rows = input.view(input.shape[:-1].numel(), input.size(-1))
        return torch.addmm(bias, rows, weight.t()).view(*input.shape[:-1], len(weight))
    return input @ weight.t() + bias


@one_node("EmbeddingBackward0", saves="input")
@composite
def embedding(
    input: Tensor,
    weight: Tensor,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Tensor:
    """`weight[input]`: a row of the table for each index. Gives a copy.

    The row at `padding_idx` gets no gradient. Rows longer than `max_norm` are shrunk in place.

    >>> torch.nn.functional.embedding(torch.tensor([2, 0]), torch.arange(6.0).view(3, 2))
    tensor([[4., 5.],
            [0., 1.]])
    """
    checks.embedding(input, weight, sparse)
    padding_idx = checks.padding_row(padding_idx, len(weight))
    picks = input.reshape(-1)
    if max_norm is not None:
        picked = weight.detach()[picks]
        lengths = picked.norm(norm_type, dim=1, keepdim=True)
        weight.detach()[picks] = picked.where(lengths <= max_norm, picked * max_norm / lengths)
    rows = weight.index_select(0, picks)
    if scale_grad_by_freq:
        rows = rows.detach() + (rows - rows.detach()) / picks.bincount()[picks, None]
    if padding_idx is not None:
        rows = rows.where(picks[:, None] != padding_idx, rows.detach())
    return rows.view(*input.shape, weight.size(1))


@composite
def one_hot(tensor: Tensor, num_classes: int = -1) -> Tensor:
    """A new last dimension, with 1 at each class and 0 elsewhere. Gives a copy.

    >>> torch.nn.functional.one_hot(torch.tensor([0, 2]))
    tensor([[1, 0, 0],
            [0, 0, 1]])
    """
    checks.classes(tensor, num_classes)
    count = int(tensor.max()) + 1 if num_classes == -1 else num_classes
    return (tensor[..., None] == torch.arange(count, device=tensor.device)).long().contiguous()


@composite
def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: Flag = False) -> Tensor:
    """Zero each element with chance `p`, and scale the others up to keep the mean. Gives a copy.

    When not `training`, it gives the tensor itself.

    >>> _ = torch.manual_seed(0)
    >>> torch.nn.functional.dropout(torch.ones(6))
    tensor([0., 0., 2., 0., 0., 0.])
    """
    return _dropped(input, None, p, training, inplace)


@composite
def dropout2d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: Flag = False
) -> Tensor:
    """`dropout` of whole channels of (batch, channels, height, width). Gives a copy.

    >>> _ = torch.manual_seed(0)
    >>> torch.nn.functional.dropout2d(torch.ones(1, 3, 1, 2)).flatten()
    tensor([0., 0., 0., 0., 2., 2.])
    """
    if training and p and input.ndim < 2:
        raise RuntimeError("Feature dropout requires at least 2 dimensions in the input")
    return _dropped(input, (*input.shape[:2], *[1] * (input.ndim - 2)), p, training, inplace)


def _dropped(
    input: Tensor, shape: Sequence[int] | None, p: float, training: bool, inplace: Flag
) -> Tensor:
    checks.chance(p)
    inplace = checks.is_on(inplace)
    if not training or p == 0:
        return input
    mask: Tensor | float = 0.0
    if p < 1:
        like = input if shape is None else input.new_empty(shape)
        mask = (torch.rand_like(like, dtype=torch.float64) < 1 - p).to(input.dtype).div_(1 - p)
    return input.mul_(mask) if inplace else input * mask

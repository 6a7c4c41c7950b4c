"""A loss says in one number how wrong a prediction is.

Each finds a loss for every element or example. `reduction` then takes their "mean" or their
"sum", or with "none" leaves them as they are.
"""

from __future__ import annotations

import numpy as np

import tensorlab as torch
from tensorlab import Tensor
from tensorlab.autograd.joint import one_node
from tensorlab.core.dtypes import Array
from tensorlab.nn.functional import target_checks
from tensorlab.nn.functional.activations import logsigmoid
from tensorlab.nn.functional.checks import first_outside
from tensorlab.ops import refusals
from tensorlab.ops.defining import composite, operation
from tensorlab.ops.elementwise import transcendental


def _reduced(losses: Tensor, reduction: str, count: Tensor | None = None) -> Tensor:
    if reduction == "mean":
        return losses.mean() if count is None else losses.sum() / count
    if reduction not in ("sum", "none"):
        raise ValueError(f"{reduction} is not a valid value for reduction")
    return losses.sum() if reduction == "sum" else losses


@one_node("MseLossBackward0", saves="input target")
@composite
def mse_loss(input: Tensor, target: Tensor, *, reduction: str = "mean") -> Tensor:
    """The squared differences. Gives a copy.

    >>> torch.nn.functional.mse_loss(torch.tensor([1.0, 3.0]), torch.zeros(2))
    tensor(5.)
    """
    errors = target_checks.differences(input, target)
    return _reduced(errors * errors, reduction)


@composite
def l1_loss(input: Tensor, target: Tensor, *, reduction: str = "mean") -> Tensor:
    """The sizes of the differences. Gives a copy.

    >>> torch.nn.functional.l1_loss(torch.tensor([1.0, -3.0]), torch.zeros(2))
    tensor(2.)
    """
    return _reduced(target_checks.differences(input, target).abs(), reduction)


@one_node("HuberLossBackward0", saves="input target")
@composite
def huber_loss(
    input: Tensor, target: Tensor, reduction: str = "mean", delta: float = 1.0
) -> Tensor:
    """Half the square of a difference up to `delta`, and a straight line beyond. Gives a copy.

    >>> torch.nn.functional.huber_loss(torch.tensor([1.0, 3.0]), torch.zeros(2), "none")
    tensor([0.5000, 2.5000])
    """
    if delta <= 0:
        raise RuntimeError("huber_loss does not support non-positive values for delta.")
    sizes = target_checks.differences(input, target).abs()
    losses = torch.where(sizes < delta, sizes**2 / 2, delta * (sizes - delta / 2))
    return _reduced(losses, reduction)


@one_node("SmoothL1LossBackward0", saves="input target")
@composite
def smooth_l1_loss(
    input: Tensor, target: Tensor, *, reduction: str = "mean", beta: float = 1.0
) -> Tensor:
    """`l1_loss` with its corner rounded off within `beta` of 0. Gives a copy.

    >>> torch.nn.functional.smooth_l1_loss(torch.tensor([1.0, 3.0]), torch.zeros(2))
    tensor(1.5000)
    """
    if beta == 0:
        return l1_loss(input, target, reduction=reduction)
    return huber_loss(input, target, reduction, beta) / beta


@composite
def nll_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    *,
    ignore_index: int = -100,
    reduction: str = "mean",
) -> Tensor:
    """Minus the log-probability that each row of `input` gives to its class. Gives a copy.

    >>> torch.nn.functional.nll_loss(torch.tensor([[-0.1, -2.5]]), torch.tensor([1]))
    tensor(2.5000)
    """
    target_checks.class_indices(input, target, weight)
    pick = _pick_in_rows if input.ndim <= 2 else _pick_in_images
    return pick(input, target, weight, ignore_index, reduction)


def _pick(
    input: Tensor, target: Tensor, weight: Tensor | None, ignore_index: int, reduction: str
) -> Tensor:
    dim = _class_dim(input)
    target, last = target.long() if dim else target.long().view(()), input.size(dim) - 1
    if weight is None and ignore_index < 0 and first_outside(target, 0, last) is None:
        return -_reduced(_picked(input, dim, target), reduction)  # every example counts alike
    counted = target != ignore_index
    classes = target * counted
    target_checks.within(classes, last)
    weights = counted if weight is None else weight.detach()[classes] * counted
    losses = -_picked(input, dim, classes) * weights
    return _reduced(losses.where(counted, 0).contiguous(), reduction, weights.sum())


def _picked(input: Tensor, dim: int, classes: Tensor) -> Tensor:
    return input.gather(dim, classes.unsqueeze(dim)).squeeze(dim)


_pick_in_rows = one_node("NllLossBackward0", saves="input target")(_pick)
_pick_in_images = one_node("NllLoss2DBackward0", saves="input target")(_pick)


def _class_dim(input: Tensor) -> int:
    return 1 if input.ndim > 1 else 0


@composite
def cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    *,
    ignore_index: int = -100,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> Tensor:
    """`log_softmax` of the scores (batch, classes), and then `nll_loss`. Gives a copy.

    `target` holds a class for each example, or probabilities in the shape of `input`.

    >>> torch.nn.functional.cross_entropy(torch.zeros(1, 2), torch.tensor([1]))
    tensor(0.6931)
    """
    if not 0 <= label_smoothing <= 1:
        raise RuntimeError(f"label_smoothing must be between 0.0 and 1.0. Got: {label_smoothing}")
    dim = _class_dim(input)
    logs, classes = input.log_softmax(dim), input.size(dim)
    if target.shape == input.shape:
        target_checks.probabilities(target, weight, classes, ignore_index)
        wanted = target * (1 - label_smoothing) + label_smoothing / classes
        return _against(_weighted(logs, weight), wanted, reduction)
    loss = nll_loss(logs, target, weight, ignore_index=ignore_index, reduction=reduction)
    if not label_smoothing:
        return loss
    # Smoothing mixes in the loss for a target that is spread evenly over the classes.
    counted = target != ignore_index
    count = counted.sum() if weight is None else weight[target[counted].long()].sum()
    even = _reduced(-_weighted(logs, weight).mean(dim).where(counted, 0), reduction, count)
    return (1 - label_smoothing) * loss + label_smoothing * even


def _weighted(logs: Tensor, weight: Tensor | None) -> Tensor:
    return logs if weight is None else logs * weight.view(-1, *[1] * (logs.ndim - 2))


def _against(logs: Tensor, wanted: Tensor, reduction: str) -> Tensor:
    def formula(logs: Tensor, wanted: Tensor) -> Tensor:
        return _reduced(-(logs * wanted).sum(_class_dim(logs)), reduction)

    node = "DivBackward1" if reduction == "mean" else "NegBackward0"
    return one_node(node, saves="wanted")(formula)(logs, wanted)


def _clamped_log(x: Array) -> Array:
    return np.asarray(np.maximum(np.log(x), -100))


@operation(
    p=lambda grad, p, target: grad * (p - target) / np.maximum(p * (1 - p), 1e-12),
    target=lambda grad, p: grad * (_clamped_log(1 - p) - _clamped_log(p)),
)
def _surprise(p: Tensor, target: Tensor) -> Tensor:
    """It has a derivative of its own, since that of its parts is 0 / 0 at a `p` of 0 or 1."""
    return transcendental(
        lambda p, t: (t - 1) * _clamped_log(1 - p) - t * _clamped_log(p), p, target
    )


@one_node("BinaryCrossEntropyBackward0", saves="input target")
@composite
def binary_cross_entropy(
    input: Tensor, target: Tensor, weight: Tensor | None = None, *, reduction: str = "mean"
) -> Tensor:
    """Minus the log of the probability given to what happened: 1 or 0. Gives a copy.

    >>> torch.nn.functional.binary_cross_entropy(torch.tensor([0.5]), torch.tensor([1.0]))
    tensor(0.6931)
    """
    target_checks.chances(input, target)
    losses = _surprise(input, target)
    return _reduced(losses if weight is None else losses.mul_(weight), reduction)


@one_node("BinaryCrossEntropyWithLogitsBackward0", saves="input target")
@composite
def binary_cross_entropy_with_logits(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    *,
    reduction: str = "mean",
    pos_weight: Tensor | None = None,
) -> Tensor:
    """`binary_cross_entropy` of `sigmoid(input)`, exact even for large scores. Gives a copy.

    >>> torch.nn.functional.binary_cross_entropy_with_logits(torch.zeros(1), torch.ones(1))
    tensor(0.6931)
    """
    target_checks.answers(input, target)
    yes = target if pos_weight is None else target * pos_weight
    losses = (target - 1) * logsigmoid(-input) - yes * logsigmoid(input)
    return _reduced((losses if weight is None else losses.mul_(weight)).to(target.dtype), reduction)


@composite
def kl_div(
    input: Tensor, target: Tensor, *, reduction: str = "mean", log_target: bool = False
) -> Tensor:
    """How far the log-probabilities `input` are from the probabilities `target`. Gives a copy.

    The textbook's figure is `reduction="batchmean"`: the sum, over the size of the batch.

    >>> p = torch.tensor([[0.5, 0.5]])
    >>> torch.nn.functional.kl_div(p.log(), p, reduction="batchmean")
    tensor(0.)
    """
    for tensor in (input, target):
        refusals.require_floating("kl_div", tensor.dtype)
    if log_target:
        losses = target.exp() * (target - input)
    else:
        losses = target * target.where(target != 0, 1).log() - target * input
    if reduction == "batchmean":
        return losses.sum() / (len(input) if input.ndim else 1)
    return _reduced(losses, reduction)

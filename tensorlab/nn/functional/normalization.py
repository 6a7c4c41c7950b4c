"""Subtract a mean and divide by a spread. The kinds differ only in the dimensions they reduce."""

from __future__ import annotations

from collections.abc import Sequence

import tensorlab as torch
from tensorlab import Tensor
from tensorlab.autograd.joint import one_node
from tensorlab.core.arguments import Dims
from tensorlab.core.results import Out
from tensorlab.core.rules.promotion import working
from tensorlab.nn.functional import checks
from tensorlab.nn.functional.padding import laid_out_like
from tensorlab.ops.defining import composite, into


def _moments(input: Tensor, dims: Sequence[int]) -> tuple[Tensor, Tensor]:
    mean = input.mean(dims, keepdim=True)
    centred = input - mean
    return mean, (centred * centred).mean(dims, keepdim=True)


def _standardized(
    centred: Tensor, variance: Tensor, weight: Tensor | None, bias: Tensor | None, eps: float
) -> Tensor:
    result = centred * (variance + eps).rsqrt()
    result = result if weight is None else result * weight
    return result if bias is None else result + bias


@one_node("NativeLayerNormBackward0", saves="input weight")
@composite
def layer_norm(
    input: Tensor,
    normalized_shape: Sequence[int],
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-5,
) -> Tensor:
    """Give each example a mean of 0 and a variance of 1 over its last dimensions. Gives a copy.

    >>> torch.nn.functional.layer_norm(torch.tensor([[1.0, 3.0], [0.0, 100.0]]), (2,))
    tensor([[-1.0000,  1.0000],
            [-1.0000,  1.0000]])
    """
    checks.last_sizes(input, normalized_shape, weight, bias)
    precise = input.to(working(input.dtype))
    mean, variance = _moments(precise, tuple(range(-len(normalized_shape), 0)))
    result = _standardized(precise - mean, variance, weight, bias, eps)
    return result.to(input.dtype).contiguous()


@one_node("NativeBatchNormBackward0", saves="input weight")
@composite
def batch_norm(
    input: Tensor,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    """Give each channel a mean of 0 and a variance of 1 over the whole batch. Gives a copy.

    In `training` it measures the batch, and moves the running figures towards it in place.
    Otherwise it uses those figures.

    >>> torch.nn.functional.batch_norm(torch.tensor([[1.0], [3.0]]), None, None, training=True)
    tensor([[-1.0000],
            [ 1.0000]])
    """
    given = {
        "running_mean": running_mean,
        "running_var": running_var,
        "weight": weight,
        "bias": bias,
    }
    if not input.numel():
        return input.clone()
    checks.channels(input, given, training)
    shape = (input.size(1), *[1] * (input.ndim - 2))  # so that they broadcast over dimension 1
    kept_mean, kept_var, weight, bias = (
        it if it is None else it.view(shape) for it in given.values()
    )
    precise = input.to(working(input.dtype))
    if kept_mean is not None and kept_var is not None and not training:
        mean, variance = kept_mean, kept_var
    else:
        mean, variance = _moments(precise, (0, *range(2, input.ndim)))
        if kept_mean is not None and kept_var is not None:
            count = input.numel() // input.size(1)
            with torch.no_grad():
                kept_mean.lerp_(mean[0].to(kept_mean.dtype), momentum)
                kept_var.lerp_(variance[0].to(kept_var.dtype) * (count / (count - 1)), momentum)
    result = _standardized(precise - mean, variance, weight, bias, eps)
    return laid_out_like(result.to(input.dtype), input)


@composite
def normalize(
    input: Tensor, p: float = 2.0, dim: Dims = 1, eps: float = 1e-12, out: Out = None
) -> Tensor:
    """Divide each vector along `dim` by its length. Gives a copy.

    >>> torch.nn.functional.normalize(torch.tensor([[3.0, 4.0]]))
    tensor([[0.6000, 0.8000]])
    """
    return into(out, input / input.norm(p, dim, keepdim=True).clamp(min=eps), "normalize")


@composite
def cosine_similarity(x1: Tensor, x2: Tensor, dim: int = 1, eps: float = 1e-8) -> Tensor:
    """The cosine of the angle between the vectors along `dim`. Gives a copy.

    >>> torch.nn.functional.cosine_similarity(torch.tensor([[3.0, 4.0]]), torch.eye(2))
    tensor([0.6000, 0.8000])
    """
    a, b = torch.broadcast_tensors(x1, x2)
    return (normalize(a, 2, dim, eps) * normalize(b, 2, dim, eps)).sum(dim)

"""Layers that standardize their input, and then learn a scale and a shift for it."""

from __future__ import annotations

from typing import Any, ClassVar

import tensorlab as torch
from tensorlab import Tensor
from tensorlab.core.arguments import Sizes, integers
from tensorlab.language import say
from tensorlab.nn import functional as F
from tensorlab.nn import init
from tensorlab.nn.layers import unwritten
from tensorlab.nn.module import Module


class _Norm(Module):
    def __init__(self, shape: tuple[int, ...], weight: bool, bias: bool, **options: Any) -> None:
        super().__init__()
        self.register_parameter("weight", unwritten(*shape, **options) if weight else None)
        self.register_parameter("bias", unwritten(*shape, **options) if weight and bias else None)
        _Norm.reset_parameters(self)

    def reset_parameters(self) -> None:
        if self.weight is not None:
            init.ones_(self.weight)
        if self.bias is not None:
            init.zeros_(self.bias)


class LayerNorm(_Norm):
    """Standardize each example over its last dimensions, which have `normalized_shape`.

    >>> torch.nn.LayerNorm(2)(torch.tensor([[10.0, 30.0]])).detach()
    tensor([[-1.,  1.]])
    """

    def __init__(
        self,
        normalized_shape: Sizes,
        eps: float = 1e-5,
        elementwise_affine: bool = True,
        bias: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        shape = integers(normalized_shape)
        super().__init__(shape, elementwise_affine, bias, device=device, dtype=dtype)
        self.normalized_shape, self.eps, self.elementwise_affine = shape, eps, elementwise_affine

    def forward(self, input: Tensor) -> Tensor:
        return F.layer_norm(input, self.normalized_shape, self.weight, self.bias, self.eps)

    def extra_repr(self) -> str:
        return (
            f"{self.normalized_shape}, eps={self.eps}, "
            f"elementwise_affine={self.elementwise_affine}, bias={self.bias is not None}"
        )


class _BatchNorm(_Norm):
    ranks: ClassVar[tuple[int, ...]]

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: Any = None,
        dtype: Any = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__((num_features,), affine, bias, device=device, dtype=dtype)
        self.num_features, self.eps, self.momentum = num_features, eps, momentum
        self.affine, self.track_running_stats = affine, track_running_stats
        figures = {
            "running_mean": torch.zeros(num_features, device=device, dtype=dtype),
            "running_var": torch.ones(num_features, device=device, dtype=dtype),
            "num_batches_tracked": torch.tensor(0, device=device),
        }
        for name, tensor in figures.items():
            self.register_buffer(name, tensor if track_running_stats else None)

    def reset_running_stats(self) -> None:
        if self.track_running_stats:
            self.running_mean.zero_()
            self.running_var.fill_(1)
            self.num_batches_tracked.zero_()

    def reset_parameters(self) -> None:
        super().reset_parameters()
        self.reset_running_stats()

    def forward(self, input: Tensor) -> Tensor:
        if input.ndim not in self.ranks:
            raise ValueError(
                f"expected {' or '.join(f'{n}D' for n in self.ranks)} input (got {input.ndim}D "
                "input). "
                + say("BatchNorm2d is for batches of images, and BatchNorm1d for rows or signals.")
            )
        running, momentum = (self.running_mean, self.running_var), self.momentum
        if self.training and not self.track_running_stats:
            running = None, None
        elif self.training and momentum is None:  # the plain mean of all batches so far
            momentum = 1 / (int(self.num_batches_tracked) + 1)
        measure = self.training or self.running_mean is None
        result = F.batch_norm(
            input, *running, self.weight, self.bias, measure, momentum or 0, self.eps
        )
        if self.training and self.track_running_stats:
            self.num_batches_tracked.add_(1)
        return result

    def extra_repr(self) -> str:
        return (
            f"{self.num_features}, eps={self.eps}, momentum={self.momentum}, affine={self.affine}, "
            f"bias={self.bias is not None}, track_running_stats={self.track_running_stats}"
        )


class BatchNorm1d(_BatchNorm):
    """Standardize each feature of (batch, features) or (batch, features, length) over the batch.

    After `.eval()` it uses the running mean and variance that it kept in training.
    """

    ranks = (2, 3)


class BatchNorm2d(_BatchNorm):
    """Standardize each channel of (batch, channels, height, width) over all else.

    After `.eval()` it uses the running mean and variance that it kept in training.
    """

    ranks = (4,)

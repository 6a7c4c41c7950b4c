"""The same picture on another grid: each new pixel is a weighted sum of a few old ones."""

from __future__ import annotations

import math
from collections.abc import Sequence

import tensorlab as torch
from tensorlab import Tensor
from tensorlab.autograd.joint import one_node
from tensorlab.core.arguments import Sizes
from tensorlab.language import say
from tensorlab.nn.functional import checks
from tensorlab.nn.functional.padding import laid_out_like
from tensorlab.nn.functional.pooling import means_of_parts
from tensorlab.ops.defining import composite

# For each mode, how many dimensions it can resize.
_PICKING = dict.fromkeys(["nearest", "nearest-exact", "area"], (1, 2, 3))
_BLENDING = {"linear": (1,), "bilinear": (2,), "bicubic": (2,), "trilinear": (3,)}


@composite
def interpolate(
    input: Tensor,
    size: Sizes | None = None,
    scale_factor: float | Sequence[float] | None = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
    recompute_scale_factor: bool | None = None,
) -> Tensor:
    """Resize (batch, channels, ...) to a `size`, or by a `scale_factor`. Gives a copy.

    >>> torch.nn.functional.interpolate(torch.tensor([[[1.0, 2.0]]]), scale_factor=2)
    tensor([[[1., 1., 2., 2.]]])
    """
    old = input.shape[2:]
    if len(old) not in (_PICKING | _BLENDING).get(mode, ()):
        raise NotImplementedError(
            f"Got {input.ndim}D input and mode {mode!r}. "
            + say(
                'The shape must be (batch, channels, ...). "nearest" and "area" resize anything, '
                '"linear" signals, and "bilinear" and "bicubic" images.'
            )
        )
    if (size is None) == (scale_factor is None):
        raise ValueError("only one of size or scale_factor should be defined")
    if align_corners is not None and mode in _PICKING:
        raise ValueError("align_corners option can only be set with the interpolating modes")
    factors: Sequence[float] = ()
    if scale_factor is not None:
        factors = scale_factor if isinstance(scale_factor, Sequence) else [scale_factor] * len(old)
        size = [math.floor(n * factor) for n, factor in zip(old, factors, strict=True)]
    new = checks.per_dimension("size", size, len(old), least=1)
    if mode == "area":
        return means_of_parts(input, new)
    if recompute_scale_factor or not factors:
        factors = [m / n for n, m in zip(old, new, strict=True)]
    node = one_node(f"Upsample{mode.title().replace('-', '')}{len(old)}DBackward0")
    return node(_resampled)(input, new, factors, mode, bool(align_corners))


def _resampled(
    input: Tensor, sizes: Sequence[int], factors: Sequence[float], mode: str, corners: bool
) -> Tensor:
    dtype, image = torch.promote_types(input.dtype, torch.float32), input
    for dim, (size, factor) in enumerate(zip(sizes, factors, strict=True), start=2):
        last = input.size(dim) - 1
        new = torch.arange(size, dtype=dtype, device=input.device)
        if mode in _PICKING:
            old = (new + (0 if mode == "nearest" else 0.5)) * (1 / factor)
            input = input.index_select(dim, old.long().clamp(max=last))
            continue
        old = new * (last / max(size - 1, 1)) if corners else (new + 0.5) * (1 / factor) - 0.5
        weigh, neighbours = (_cubic, (-1, 0, 1, 2)) if mode == "bicubic" else (_straight, (0, 1))
        terms = [
            input.index_select(dim, near.long().clamp(0, last))
            * weigh((old - near).abs()).view(-1, *[1] * (input.ndim - dim - 1))
            for near in (old.floor() + step for step in neighbours)
        ]
        blend = sum(terms[1:], terms[0])
        blend = blend.round().clamp(0, 255) if input.dtype is torch.uint8 else blend
        input = blend.to(input.dtype)
    return laid_out_like(input, image)


def _straight(distance: Tensor) -> Tensor:
    return 1 - distance


def _cubic(d: Tensor) -> Tensor:
    """A smooth bump that is 1 at a distance of 0, and 0 at distances of 1 and 2."""
    return ((1.25 * d - 2.25) * d * d + 1).where(d <= 1, -0.75 * (d - 1) * (d - 2) ** 2)

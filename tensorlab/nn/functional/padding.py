"""A margin around a tensor. No strides can read slots that do not exist, so padding copies."""

from __future__ import annotations

from collections.abc import Sequence

import tensorlab as torch
from tensorlab import Tensor
from tensorlab.autograd.joint import one_node
from tensorlab.core.layouts import contiguous_format, nearest_format
from tensorlab.nn.functional import checks
from tensorlab.ops.defining import composite

Margins = Sequence[tuple[int, int, int]]  # a dimension, and how much to add before and after


def laid_out_like(result: Tensor, *sources: Tensor) -> Tensor:
    """PyTorch's layers give channels-last images for channels-last ones, and else contiguous."""
    orders = {nearest_format(source._geometry) for source in sources} - {contiguous_format}
    return result.contiguous(memory_format=orders.pop() if orders else contiguous_format)


@composite
def pad(
    input: Tensor, pad: Sequence[int], mode: str = "constant", value: float | None = None
) -> Tensor:
    """Add (left, right, top, bottom, ...) elements: the last dimension comes first. Gives a copy.

    They hold `value`, or by `mode` they "reflect", "replicate" the edge or are "circular".

    >>> torch.nn.functional.pad(torch.tensor([[1, 2, 3]]), (2, 1))
    tensor([[0, 0, 1, 2, 3, 0]])
    """
    margins = checks.margins(input, pad, mode, value)
    if mode == "constant":
        return _framed(input, margins, value or 0)
    name = {"reflect": "ReflectionPad", "replicate": "ReplicationPad"}.get(mode)
    node = f"{name}{len(margins)}DBackward0" if name else "CopySlices"
    return one_node(node)(_continued)(input, margins, mode)


@one_node("ConstantPadNdBackward0")
def _framed(input: Tensor, margins: Margins, value: float) -> Tensor:
    image = input
    for dim, *sides in margins:
        cut = [max(-side, 0) for side in sides]  # a negative margin crops
        input = input.narrow(dim, cut[0], input.size(dim) - sum(cut))
        shapes = ((*input.shape[:dim], max(side, 0), *input.shape[dim + 1 :]) for side in sides)
        before, after = (input.new_full(shape, value) for shape in shapes)
        input = torch.cat([before, input, after], dim)
    return laid_out_like(input, image) if margins else input.clone()


def _continued(input: Tensor, margins: Margins, mode: str) -> Tensor:
    """Count positions past both ends, and bring each back inside."""
    image = input
    for dim, before, after in margins:
        last = input.size(dim) - 1
        positions = torch.arange(-before, last + 1 + after, device=input.device)
        if mode == "reflect":
            positions = last - (last - positions.abs()).abs()
        elif mode == "replicate":
            positions = positions.clamp(0, last)
        else:
            start, end = max(-before, 0), last + 1 + min(after, 0)
            positions = start + (positions - start) % max(end - start, 1)
        input = input.index_select(dim, positions)
    return input if mode == "circular" else laid_out_like(input, image)

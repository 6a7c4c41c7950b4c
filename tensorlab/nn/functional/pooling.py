"""A pool reads the same windows as a convolution, and keeps the largest or the mean of each."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import tensorlab as torch
from tensorlab import Tensor
from tensorlab.autograd.joint import one_node
from tensorlab.core.arguments import Sizes
from tensorlab.core.results import Out
from tensorlab.nn.functional import checks
from tensorlab.nn.functional.checks import Flag
from tensorlab.nn.functional.convolution import Slide, columns, padded, slides
from tensorlab.nn.functional.padding import laid_out_like
from tensorlab.ops.defining import composite, into

OutputSize = int | Sequence[int | None]


def _planned(
    dims: int, input: Tensor, ceil_mode: bool, size: Sizes, stride: Sizes | None, *spacing: Sizes
) -> list[Slide]:
    checks.images(f"non-empty {dims + 1}D or {dims + 2}D (batch mode) tensor expected", input, dims)
    moves = slides(dims, size, size if stride in (None, (), []) else stride, *spacing)
    if ceil_mode:
        moves = list(map(_overhanging, moves, input.shape[-dims:]))
    checks.pool_fits(input, moves)
    return moves


def _overhanging(slide: Slide, length: int) -> Slide:
    """Pad for one more window if some elements are left over, unless it would start past them."""
    left_over = (slide.before + length + slide.after - slide.span) % slide.step
    if left_over and slide.places(length) * slide.step < slide.before + length:
        return replace(slide, after=slide.after + slide.step - left_over)
    return slide


def _contents(input: Tensor, moves: Sequence[Slide], outside: float) -> Tensor:
    """(planes, window, places): a pool treats each channel of each image alone."""
    planes = input.flatten(0, -len(moves) - 1).unsqueeze(1)
    return columns(padded(planes, moves, outside), moves)


def _shaped(values: Tensor, input: Tensor, moves: Sequence[Slide]) -> Tensor:
    dims = len(moves)
    places = map(Slide.places, moves, input.shape[-dims:])
    return laid_out_like(values.view(*input.shape[:-dims], *places), input)


@one_node("MaxPool2DWithIndicesBackward0", saves="input")
def _largest(input: Tensor, moves: Sequence[Slide]) -> Tensor:
    lowest = -math.inf if input.is_floating_point() else torch.iinfo(input.dtype).min
    return _shaped(_contents(input, moves, lowest).max(1).values, input, moves)


def _numbered(input: Tensor, dims: int) -> Tensor:
    plane = input.shape[-dims:]
    return torch.arange(plane.numel(), device=input.device).view(plane).expand_as(input)


def _where_largest(input: Tensor, moves: Sequence[Slide]) -> Tensor:
    """Number the pixels, read the numbers through the same windows, and pick the winners'."""
    winners = _contents(input.detach().double(), moves, -math.inf).argmax(1, keepdim=True)
    numbers = _contents(_numbered(input, len(moves)), moves, 0)
    return _shaped(numbers.gather(1, winners), input, moves)


@one_node("AvgPool2DBackward0", saves="input")
def _mean(input: Tensor, moves: Sequence[Slide], count_pad: bool, divisor: int | None) -> Tensor:
    """Padding counts if asked to, but what hangs over even that in `ceil_mode` never does."""
    counted = input.new_ones(1, *input.shape[-len(moves) :])
    counted = padded(counted, [replace(it, after=it.before) for it in moves], count_pad)
    overhang = [replace(it, before=0, after=it.after - it.before) for it in moves]
    counts = divisor or _contents(counted, overhang, 0).sum(1)
    return _shaped((_contents(input, moves, 0).sum(1) / counts).to(input.dtype), input, moves)


@composite
def max_pool1d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Sizes = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
    return_indices: Flag = False,
) -> Any:
    """The largest element of each window along the last dimension. Gives a copy.

    >>> torch.nn.functional.max_pool1d(torch.tensor([[1.0, 5.0, 3.0, 2.0]]), 2)
    tensor([[5., 3.]])
    """
    moves = _planned(1, input, ceil_mode, kernel_size, stride, padding, dilation)
    values = _largest(input.unsqueeze(-2), [Slide(1), *moves]).squeeze(-2)  # an image of one row
    return (values, _where_largest(input, moves)) if return_indices else values


@composite
def max_pool2d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Sizes = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
    return_indices: Flag = False,
) -> Any:
    """The largest element of each window. Windows do not overlap, unless asked. Gives a copy.

    >>> torch.nn.functional.max_pool2d(torch.arange(8.0).view(1, 2, 4), 2)
    tensor([[[5., 7.]]])
    """
    moves = _planned(2, input, ceil_mode, kernel_size, stride, padding, dilation)
    values = _largest(input, moves)
    return (values, _where_largest(input, moves)) if return_indices else values


@composite
def avg_pool1d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Sizes = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
) -> Tensor:
    """The mean of each window along the last dimension. Gives a copy.

    >>> torch.nn.functional.avg_pool1d(torch.tensor([[1.0, 5.0, 3.0, 1.0]]), 2)
    tensor([[3., 2.]])
    """
    moves = _planned(1, input, ceil_mode, kernel_size, stride, padding, 1)
    return _mean(input.unsqueeze(-2), [Slide(1), *moves], count_include_pad, None).squeeze(-2)


@composite
def avg_pool2d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Sizes = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
    *,
    out: Out = None,
) -> Tensor:
    """The mean of each window. Windows do not overlap, unless asked. Gives a copy.

    >>> torch.nn.functional.avg_pool2d(torch.arange(8.0).view(1, 2, 4), 2)
    tensor([[[2.5000, 4.5000]]])
    """
    if divisor_override == 0:
        raise RuntimeError("divisor must be not zero")
    moves = _planned(2, input, ceil_mode, kernel_size, stride, padding, 1)
    return into(out, _mean(input, moves, count_include_pad, divisor_override), "avg_pool2d")


def _in_parts(
    input: Tensor, counts: Sequence[int], reduce: Callable[[Tensor, int], Tensor]
) -> Tensor:
    """Cut each of the last dimensions into so many parts, which overlap if it does not divide."""
    for dim, count in reversed(list(enumerate(counts, start=-len(counts)))):
        size = input.size(dim)
        bounds = [(i * size // count, -(-(i + 1) * size // count)) for i in range(count)]
        parts = [reduce(input.narrow(dim, start, end - start), dim) for start, end in bounds]
        input = torch.stack(parts, dim) if parts else input.narrow(dim, 0, 0).clone()
    return input


@one_node("AdaptiveAvgPool2DBackward0", saves="input")
def means_of_parts(input: Tensor, counts: Sequence[int]) -> Tensor:
    return laid_out_like(_in_parts(input, counts, Tensor.mean), input)


@one_node("AdaptiveMaxPool2DBackward0", saves="input")
def _largest_of_parts(input: Tensor, counts: Sequence[int]) -> Tensor:
    return laid_out_like(_in_parts(input, counts, lambda part, dim: part.max(dim).values), input)


def _where_in_parts(input: Tensor, counts: Sequence[int]) -> Tensor:
    """Each pixel's number goes along with its value."""

    def winners(pairs: Tensor, dim: int) -> Tensor:
        best = pairs[0].argmax(dim, keepdim=True)
        return pairs.gather(dim, best.expand(2, *best.shape)).squeeze(dim)

    pairs = torch.stack([input.detach().double(), _numbered(input, len(counts)).double()])
    return _in_parts(pairs, counts, winners)[1].long()


def _counts(dims: int, input: Tensor, output_size: OutputSize) -> tuple[int, ...]:
    if input.ndim == dims == 2:
        raise ValueError("Input dimension should be at least 3")
    checks.images(f"Expected {dims + 1}D or {dims + 2}D tensor", input, dims)
    if isinstance(output_size, Sequence) and len(output_size) == dims:  # None keeps a size
        output_size = [input.size(i) if n is None else n for i, n in enumerate(output_size, -dims)]
    return checks.per_dimension("output_size", output_size, dims, least=0)


@composite
def adaptive_avg_pool1d(input: Tensor, output_size: OutputSize) -> Tensor:
    """`avg_pool1d` with whatever windows give `output_size`. Gives a copy.

    >>> torch.nn.functional.adaptive_avg_pool1d(torch.arange(6.0).view(1, 6), 2)
    tensor([[1., 4.]])
    """
    return means_of_parts(input.unsqueeze(-2), _counts(1, input, output_size)).squeeze(-2)


@composite
def adaptive_avg_pool2d(input: Tensor, output_size: OutputSize) -> Tensor:
    """`avg_pool2d` with whatever windows give `output_size`. Gives a copy.

    >>> torch.nn.functional.adaptive_avg_pool2d(torch.arange(9.0).view(1, 3, 3), 1)
    tensor([[[4.]]])
    """
    counts = _counts(2, input, output_size)
    return input.mean((-2, -1), True) if counts == (1, 1) else means_of_parts(input, counts)


@composite
def adaptive_max_pool1d(
    input: Tensor, output_size: OutputSize, return_indices: Flag = False
) -> Any:
    """`max_pool1d` with whatever windows give `output_size`. Gives a copy.

    >>> torch.nn.functional.adaptive_max_pool1d(torch.arange(6.0).view(1, 6), 2)
    tensor([[2., 5.]])
    """
    counts = _counts(1, input, output_size)
    values = _largest_of_parts(input.unsqueeze(-2), counts).squeeze(-2)
    return (values, _where_in_parts(input, counts)) if return_indices else values


@composite
def adaptive_max_pool2d(
    input: Tensor, output_size: OutputSize, return_indices: Flag = False
) -> Any:
    """`max_pool2d` with whatever windows give `output_size`. Gives a copy.

    >>> torch.nn.functional.adaptive_max_pool2d(torch.arange(9.0).view(1, 3, 3), 1)
    tensor([[[8.]]])
    """
    counts = _counts(2, input, output_size)
    values = _largest_of_parts(input, counts)
    return (values, _where_in_parts(input, counts)) if return_indices else values

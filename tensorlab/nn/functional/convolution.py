"""A convolution is a strided view and a product.

`windows` reads an image as all the little windows that a kernel visits, with no copy. `columns`
writes each window out as one column of a matrix. The kernels, one to a row, multiply that matrix.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import tensorlab as torch
from tensorlab import Tensor
from tensorlab.autograd.joint import one_node
from tensorlab.core.arguments import Sizes
from tensorlab.core.dtypes import Array
from tensorlab.core.geometry import Shape
from tensorlab.core.results import fresh
from tensorlab.nn.functional import checks
from tensorlab.nn.functional.checks import per_dimension
from tensorlab.nn.functional.padding import laid_out_like, pad
from tensorlab.ops.defining import composite, operation


@dataclass(frozen=True)
class Slide:
    """How a window moves along one dimension of an image."""

    size: int
    step: int = 1
    dilation: int = 1  # the distance between the elements within a window
    before: int = 0  # the padding on each side
    after: int = 0

    @property
    def span(self) -> int:
        return self.dilation * (self.size - 1) + 1

    def places(self, length: int) -> int:
        """In how many places the window fits."""
        return (self.before + length + self.after - self.span) // self.step + 1


def slides(
    dims: int, kernel_size: Sizes, stride: Sizes, padding: Sizes | str, dilation: Sizes
) -> list[Slide]:
    """Read PyTorch's arguments, each of which is one number or one for each dimension."""
    named = {"kernel_size": kernel_size, "stride": stride, "dilation": dilation}
    bare = list(map(Slide, *(per_dimension(name, it, dims, least=1) for name, it in named.items())))
    if not isinstance(padding, str):
        sides = per_dimension("padding", padding, dims, least=0)
        return [replace(it, before=n, after=n) for it, n in zip(bare, sides, strict=True)]
    checks.named_padding(padding, [slide.step for slide in bare])
    if padding == "valid":
        return bare
    return [replace(it, before=(it.span - 1) // 2, after=it.span // 2) for it in bare]


def margins(moves: Sequence[Slide]) -> list[int]:
    """The padding in the order that `pad` wants: the last dimension first."""
    return [side for slide in reversed(moves) for side in (slide.before, slide.after)]


def padded(input: Tensor, moves: Sequence[Slide], value: float = 0) -> Tensor:
    return pad(input, margins(moves), value=value) if any(margins(moves)) else input


def windows(images: Tensor, moves: Sequence[Slide]) -> Tensor:
    """(batch, channels, height, width) as (batch, channels, *places, *window). Gives a view.

    >>> windows(torch.zeros(1, 1, 4, 5), [Slide(3), Slide(3)]).stride()
    (20, 20, 5, 1, 5, 1)
    """
    for dim, slide in enumerate(moves, start=2):
        images = images.unfold(dim, slide.span, slide.step)[..., :: slide.dilation]
    return images


def _added_back(grad: Array, images_shape: Shape, moves: Sequence[Slide]) -> Array:
    """A pixel is in several windows, and gets a share from each.

    One element of the window never meets the same pixel twice, so add one element at a time.
    """
    total = fresh(np.zeros(images_shape, grad.dtype))
    targets = windows(total, moves)._window()
    places, window = targets.shape[2 : -len(moves)], targets.shape[-len(moves) :]
    shares = grad.reshape(*images_shape[:2], *window, *places)
    for element in np.ndindex(window):
        targets[..., *element] += shares[:, :, *element]
    return total._window()


@operation(images=_added_back)
def columns(images: Tensor, moves: Sequence[Slide]) -> Tensor:
    """Each window as a column: (batch, channels * window, places). Gives a copy."""
    view, dims = windows(images, moves), len(moves)
    places, window = range(2, 2 + dims), range(2 + dims, 2 + 2 * dims)
    copy = view.permute(0, 1, *window, *places).clone(memory_format=torch.contiguous_format)
    return copy.flatten(-dims).flatten(1, -2).detach()


@one_node("ConvolutionBackward0", saves="input weight")
def _convolve(
    input: Tensor, weight: Tensor, bias: Tensor | None, moves: Sequence[Slide], groups: int
) -> Tensor:
    places = list(map(Slide.places, moves, input.shape[2:]))
    # With several groups, each share of the kernels sees only its own share of the channels.
    kernels = weight.flatten(1).unflatten(0, (groups, len(weight) // groups))
    patches = columns(padded(input, moves), moves).unflatten(1, (groups, kernels.size(2)))
    result = (kernels @ patches).view(len(input), len(weight), *places)
    result = result if bias is None else result + bias.view(-1, *[1] * len(places))
    return laid_out_like(result, input, weight)


def _convolution(
    dims: int, input: Tensor, weight: Tensor, bias: Tensor | None, groups: int, *sliding: Any
) -> Tensor:
    opening = f"Expected {dims + 1}D (unbatched) or {dims + 2}D (batched) input to conv{dims}d"
    checks.images(opening, input, dims)
    batch = input if input.ndim == dims + 2 else input.unsqueeze(0)
    checks.kernels(batch, weight, bias, groups)
    moves = slides(dims, weight.shape[2:], *sliding)
    checks.kernel_fits(batch, moves)
    result = _convolve(batch, weight, bias, moves, groups)
    return result if batch is input else result.squeeze(0)


@composite
def conv1d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Sizes | str = 0,
    dilation: Sizes = 1,
    groups: int = 1,
) -> Tensor:
    """Slide kernels (out, in, width) along signals (batch, in, length). Gives a copy.

    >>> signal, kernel = torch.tensor([[[1.0, 4.0, 9.0]]]), torch.tensor([[[-1.0, 1.0]]])
    >>> torch.nn.functional.conv1d(signal, kernel)
    tensor([[[3., 5.]]])
    """
    return _convolution(1, input, weight, bias, groups, stride, padding, dilation)


@composite
def conv2d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Sizes | str = 0,
    dilation: Sizes = 1,
    groups: int = 1,
) -> Tensor:
    """Slide kernels (out, in, height, width) over images (batch, in, height, width). Gives a copy.

    >>> torch.nn.functional.conv2d(torch.arange(9.0).view(1, 1, 3, 3), torch.ones(1, 1, 2, 2))
    tensor([[[[ 8., 12.],
              [20., 24.]]]])
    """
    return _convolution(2, input, weight, bias, groups, stride, padding, dilation)


@one_node("Im2ColBackward0")
@composite
def unfold(
    input: Tensor, kernel_size: Sizes, dilation: Sizes = 1, padding: Sizes = 0, stride: Sizes = 1
) -> Tensor:
    """Each window of the images as a column: (batch, channels * window, places). Gives a copy.

    The method `x.unfold` is another operation, which gives a view.

    >>> torch.nn.functional.unfold(torch.arange(6.0).view(1, 1, 2, 3), 2)
    tensor([[[0., 1.],
             [1., 2.],
             [3., 4.],
             [4., 5.]]])
    """
    checks.images("Expected 3D or 4D (batch mode) tensor", input, 2)
    batch = input if input.ndim == 4 else input.unsqueeze(0)
    moves = slides(2, kernel_size, stride, padding, dilation)
    checks.kernel_fits(batch, moves)
    result = columns(padded(batch, moves), moves)
    return result if batch is input else result.squeeze(0)

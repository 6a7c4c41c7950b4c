"""Cutting a tensor into pieces, all of them views."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from tensorlab.autograd.history import view_of
from tensorlab.core.arguments import Sizes, integers
from tensorlab.core.geometry import Geometry
from tensorlab.core.tensor import Tensor
from tensorlab.ops.defining import composite


def _pieces(
    input: Tensor, name: str, move: Callable[..., Geometry], places: Iterable[Sequence[Any]]
) -> tuple[Tensor, ...]:
    pieces = tuple(view_of(input, f"{name}Backward0", move, *place) for place in places)
    for piece in pieces:
        piece._view_origin = piece._view_origin or name
    return pieces


def _length(name: str, input: Tensor, dim: int) -> int:
    if not input.ndim:
        raise RuntimeError(f"{name} expects at least a 1-dimensional tensor")
    return input.size(dim)


@composite
def split(tensor: Tensor, split_size_or_sections: Sizes, dim: int = 0) -> tuple[Tensor, ...]:
    """Pieces of one size, of which the last may be smaller, or of the listed sizes. Gives views.

    >>> torch.split(torch.arange(5), 2)
    (tensor([0, 1]), tensor([2, 3]), tensor([4]))
    """
    length, sizes, name = _length("split", tensor, dim), integers(split_size_or_sections), "Split"
    if isinstance(split_size_or_sections, (tuple, list)):
        name = "SplitWithSizes"
    elif sizes[0] > 0:
        sizes = tuple(min(sizes[0], length - start) for start in range(0, length or 1, sizes[0]))
    if sum(sizes) != length or min(sizes, default=0) < 0:
        raise RuntimeError(
            f"split_with_sizes expects split_sizes to sum exactly to {length} (input tensor's size "
            f"at dimension {dim}), and none to be negative, but got split_sizes={list(sizes)}."
        )
    starts = itertools.accumulate(sizes, initial=0)
    return _pieces(tensor, name, Geometry.narrow, zip(itertools.repeat(dim), starts, sizes))


def split_method(self: Tensor, split_size: Sizes, dim: int = 0) -> tuple[Tensor, ...]:
    """`torch.split`, whose second parameter has another name as a method. Gives views.

    >>> torch.arange(5).split([1, 4])
    (tensor([0]), tensor([1, 2, 3, 4]))
    """
    return split(self, split_size, dim)


@composite
def chunk(input: Tensor, chunks: int, dim: int = 0) -> tuple[Tensor, ...]:
    """At most `chunks` pieces, all but the last of one size. Gives views.

    >>> torch.chunk(torch.arange(5), 2)
    (tensor([0, 1, 2]), tensor([3, 4]))
    """
    length = _length("chunk", input, dim)
    if chunks <= 0:
        raise RuntimeError(f"chunk expects `chunks` to be greater than 0, got: {chunks}")
    return split(input, -(-length // chunks) or [0] * chunks, dim)


@composite
def tensor_split(
    input: Tensor, indices_or_sections: Sizes | Tensor, dim: int = 0
) -> tuple[Tensor, ...]:
    """Exactly so many pieces, as equal as can be, or pieces cut at these indices. Gives views.

    >>> torch.tensor_split(torch.arange(4), 3)
    (tensor([0, 1]), tensor([2]), tensor([3]))
    """
    length, cuts = _length("tensor_split", input, dim), indices_or_sections
    cuts = cuts.tolist() if isinstance(cuts, Tensor) else cuts
    if not isinstance(cuts, Sequence):
        if cuts <= 0:
            raise RuntimeError(f"number of sections must be larger than 0, got {cuts}")
        size, larger = divmod(length, cuts)
        cuts = [i * size + min(i, larger) for i in range(1, cuts)]
    bounds = itertools.pairwise((0, *integers(cuts), length))
    return tuple(view_of(input, "SliceBackward0", Geometry.slice, dim, *pair) for pair in bounds)


@composite
def unbind(input: Tensor, dim: int = 0) -> tuple[Tensor, ...]:
    """Every slice along `dim`, without that dimension: the reverse of `stack`. Gives views.

    >>> torch.unbind(torch.arange(4).view(2, 2), 1)
    (tensor([0, 2]), tensor([1, 3]))
    """
    return _pieces(input, "Unbind", Geometry.select, ((dim, i) for i in range(input.size(dim))))

"""A product, a look-up, a random mask, and layers that only change the shape."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from tensorlab import Tensor
from tensorlab.nn import functional as F
from tensorlab.nn import init
from tensorlab.nn.functional import checks
from tensorlab.nn.layers import Layer, settings, unwritten
from tensorlab.nn.module import Module
from tensorlab.nn.parameter import Parameter


class Weighted(Module):
    """A weight with one row for each output, and perhaps a bias for each."""

    def _make_weights(self, shape: Sequence[int], bias: bool, **options: Any) -> None:
        self.weight = unwritten(*shape, **options)
        self.register_parameter("bias", unwritten(shape[0], **options) if bias else None)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """PyTorch's first values: spread evenly within `1 / sqrt(inputs for each output)` of 0."""
        bound = 1 / math.sqrt(self.weight.shape[1:].numel() or math.inf)
        init.uniform_(self.weight, -bound, bound)
        if self.bias is not None:
            init.uniform_(self.bias, -bound, bound)


class Linear(Weighted):
    """`x @ weight.T + bias`. The weight has one row for each output.

    >>> layer = torch.nn.Linear(3, 2)
    >>> layer.weight.shape, layer(torch.ones(5, 3)).shape
    (torch.Size([2, 3]), torch.Size([5, 2]))
    """

    def __init__(
        self,
        in_features: int,
        out_features: int,
        bias: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.in_features, self.out_features = in_features, out_features
        self._make_weights((out_features, in_features), bias, device=device, dtype=dtype)

    def forward(self, input: Tensor) -> Tensor:
        return F.linear(input, self.weight, self.bias)

    def extra_repr(self) -> str:
        sizes = f"in_features={self.in_features}, out_features={self.out_features}"
        return f"{sizes}, bias={self.bias is not None}"


class Embedding(Module):
    """`weight[indices]`: a table with one learned row for each word.

    >>> torch.nn.Embedding(10, 4)(torch.tensor([[7, 0, 7]])).shape
    torch.Size([1, 3, 4])
    """

    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        padding_idx: int | None = None,
        max_norm: float | None = None,
        *,
        sparse: bool = False,
        _weight: Tensor | None = None,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.num_embeddings, self.embedding_dim = num_embeddings, embedding_dim
        self.max_norm, self.sparse = max_norm, sparse
        self.padding_idx = checks.padding_row(padding_idx, num_embeddings)
        if _weight is None:
            self.weight = unwritten(num_embeddings, embedding_dim, device=device, dtype=dtype)
            self.reset_parameters()
        else:
            self.weight = Parameter(_weight)

    @classmethod
    def from_pretrained(
        cls, embeddings: Tensor, freeze: bool = True, padding_idx: int | None = None
    ) -> Embedding:
        """A layer on the storage of this table."""
        rows, columns = embeddings.shape
        return cls(rows, columns, padding_idx, _weight=embeddings).requires_grad_(not freeze)

    def reset_parameters(self) -> None:
        init.normal_(self.weight)
        if self.padding_idx is not None:
            init.zeros_(self.weight[self.padding_idx])

    def forward(self, input: Tensor) -> Tensor:
        return F.embedding(input, self.weight, self.padding_idx, self.max_norm, sparse=self.sparse)

    def extra_repr(self) -> str:
        named = {"padding_idx": self.padding_idx, "max_norm": self.max_norm}
        named["sparse"] = self.sparse or None
        shown = "".join(f", {name}={it}" for name, it in named.items() if it is not None)
        return f"{self.num_embeddings}, {self.embedding_dim}{shown}"


class Identity(Module):
    """Gives its input itself: a stand-in for a layer that is left out."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()

    def forward(self, input: Tensor) -> Tensor:
        return input


@settings
class Flatten(Layer):
    """`flatten`, but it keeps the batch: (5, 2, 3) becomes (5, 6). A view if it can be."""

    start_dim: int = 1
    end_dim: int = -1

    def forward(self, input: Tensor) -> Tensor:
        return input.flatten(self.start_dim, self.end_dim)


@settings
class Unflatten(Layer):
    """Split one dimension into several. Gives a view."""

    dim: int
    unflattened_size: Sequence[int]

    def forward(self, input: Tensor) -> Tensor:
        return input.unflatten(self.dim, self.unflattened_size)


@settings
class _Dropout(Layer):
    p: float = 0.5
    inplace: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.chance(self.p)

    def extra_repr(self) -> str:
        return f"p={self.p}, inplace={self.inplace}"


class Dropout(_Dropout):
    """In training, zero each element with chance `p`. After `.eval()` it does nothing."""

    def forward(self, input: Tensor) -> Tensor:
        return F.dropout(input, self.p, self.training, self.inplace)


class Dropout2d(_Dropout):
    """In training, zero each channel with chance `p`. After `.eval()` it does nothing."""

    def forward(self, input: Tensor) -> Tensor:
        return F.dropout2d(input, self.p, self.training, self.inplace)

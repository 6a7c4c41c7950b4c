"""Data sets: anything with a length, and an example for each index."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import Any, Generic, NoReturn, TypeVar

import tensorlab as torch
from tensorlab import Generator, Tensor
from tensorlab.core.rules.left_out import why_missing
from tensorlab.language import say

Example = TypeVar("Example", covariant=True)


class Dataset(Generic[Example]):
    """The base for a data set of your own. Write `__len__` and `__getitem__`."""

    def __getitem__(self, index: Any) -> Example:
        raise NotImplementedError("Subclasses of Dataset should implement __getitem__.")

    def __add__(self, other: object) -> NoReturn:
        joined = "ChainDataset" if isinstance(self, IterableDataset) else "ConcatDataset"
        raise NotImplementedError(why_missing(joined, "torch.utils.data"))


class IterableDataset(Dataset[Example]):
    """The base for a stream of examples, which has `__iter__` and no indices."""


class TensorDataset(Dataset[tuple[Tensor, ...]]):
    """Example `i` is row `i` of each tensor. The rows are views.

    >>> torch.utils.data.TensorDataset(torch.eye(2), torch.tensor([7, 8]))[1]
    (tensor([0., 1.]), tensor(8))
    """

    def __init__(self, *tensors: Tensor) -> None:
        lengths = [tensor.size(0) for tensor in tensors]
        if len(set(lengths)) > 1:
            raise AssertionError(
                "Size mismatch between tensors. "
                + say(
                    "Dimension 0 counts the examples, and here its sizes are {sizes}.",
                    sizes=lengths,
                )
            )
        self.tensors = tensors

    def __getitem__(self, index: Any) -> tuple[Tensor, ...]:
        return tuple([tensor[index] for tensor in self.tensors])

    def __len__(self) -> int:
        return self.tensors[0].size(0)


class Subset(Dataset[Any]):
    """The examples of `dataset` at these indices. Nothing is copied."""

    def __init__(self, dataset: Any, indices: Sequence[int]) -> None:
        self.dataset, self.indices = dataset, indices

    def __getitem__(self, index: Any) -> Any:
        many = isinstance(index, list)
        return self.dataset[[self.indices[i] for i in index] if many else self.indices[index]]

    def __len__(self) -> int:
        return len(self.indices)


def random_split(
    dataset: Any, lengths: Sequence[Any], generator: Generator | None = None
) -> list[Subset]:
    """Deal the examples into parts of these lengths, or of these fractions of the whole.

    >>> [len(part) for part in torch.utils.data.random_split(range(10), [0.8, 0.2])]
    [8, 2]
    """
    total = len(dataset)
    if math.isclose(sum(lengths), 1) and sum(lengths) <= 1:
        lengths = [math.floor(total * fraction) for fraction in lengths]
        for extra in range(total - sum(lengths)):
            lengths[extra % len(lengths)] += 1
    if sum(lengths) != total or min(lengths) < 0:
        raise ValueError(
            "Sum of input lengths does not equal the length of the input dataset! "
            + say("They add up to {sum}, and it has {total}.", sum=sum(lengths), total=total)
        )
    order = torch.randperm(total, generator=generator, device="cpu").tolist()
    ends = itertools.accumulate(lengths, initial=0)
    return [Subset(dataset, order[start:end]) for start, end in itertools.pairwise(ends)]

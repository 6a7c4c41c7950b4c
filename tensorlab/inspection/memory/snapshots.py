"""Tensors as they were at one step, remembered without keeping their memory alive."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tensorlab.inspection.dimensions.identity import Trail
from tensorlab.inspection.memory.description import (
    Description,
    StorageDescription,
    describe_together,
)
from tensorlab.inspection.memory.libraries import Buffer, footprint, keeper_of
from tensorlab.inspection.memory.weak_table import WeakTable

Sitter = tuple[str, Any, Trail | None]
"""A tensor to take a snapshot of, between its name and its trail."""

_MOST_VALUES = 1024


@dataclass(frozen=True)
class Snapshot:
    """A tensor's geometry and some of its values. Later writes do not show here."""

    name: str  # empty for a result that the code gives no name
    tensor: Description
    storage_number: int  # storages are numbered in the order in which a trace meets them
    trail: Trail | None


class Album:
    """Takes the snapshots of one trace, and gives each storage the same number in all of them."""

    def __init__(self) -> None:
        self.keepers = WeakTable()  # a buffer and its number: the address of a freed one is reused
        self._unused = itertools.count()

    def take(self, sitters: Sequence[Sitter], slots: Sequence[int] = ()) -> list[Snapshot]:
        """Of a large storage, only the tensors' corners are remembered, and any `slots`."""
        sitters = [sitter for sitter in sitters if footprint(sitter[1]).is_in_slots()]
        described = describe_together(tensor for _, tensor, _ in sitters)
        kept, snapshots = {}, []
        for (name, tensor, trail), d in zip(sitters, described, strict=True):
            number = self._number(d.storage.buffer, keeper_of(tensor))
            if d.storage not in kept:
                users = [other for other in described if other.storage == d.storage]
                wanted = [*_slots_worth_keeping(d.storage, users), *slots]
                kept[d.storage] = _remembered(d.storage, number, wanted)
            snapshots.append(Snapshot(name, replace(d, storage=kept[d.storage]), number, trail))
        return snapshots

    def _number(self, buffer: Buffer, keeper: object) -> int:
        known = [number for _, (old, number) in self.keepers.items() if old.meets(buffer)]
        number: int = min(known) if known else next(self._unused)
        self.keepers.set(keeper, (buffer, number))
        return number


def _remembered(storage: StorageDescription, number: int, slots: list[int]) -> StorageDescription:
    """A storage that answers from the values of this moment, and has no real address."""
    values = dict(zip(slots, storage.values(slots), strict=True))
    buffer = Buffer(("snapshot", number), 0, storage.nbytes)
    record = replace(
        storage.users[0],
        buffer=buffer,
        whole=lambda: None,
        read=lambda asked: [values.get(s) for s in asked],
    )
    return replace(storage, buffer=buffer, users=(record,))


def _slots_worth_keeping(storage: StorageDescription, users: list[Description]) -> list[int]:
    if storage.size <= _MOST_VALUES:
        return list(range(storage.size))
    ends = [*range(4), *range(storage.size - 4, storage.size)]
    return ends + [user.slot(index) for user in users for index in _near_corners(user.shape)]


def _near_corners(shape: tuple[int, ...]) -> Iterable[tuple[int, ...]]:
    """Every index of a small tensor. Of a large one, the ends that a folded picture shows."""
    for depth in (_MOST_VALUES, 4, 2, 1):
        if math.prod(min(size, 2 * depth) for size in shape) <= _MOST_VALUES:
            lines = [{*range(size)[:depth], *range(size)[-depth:]} for size in shape]
            matrix = [{*range(size)[:4], *range(size)[-4:]} for size in shape[-2:]]
            first = [{0}] * len(shape[:-2]) + matrix
            return [*itertools.product(*lines), *itertools.product(*first)] if all(shape) else []
    return []

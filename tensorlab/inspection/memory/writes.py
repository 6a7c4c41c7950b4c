"""Notice writes: look at some tensors before a step, and again after it."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tensorlab.inspection.memory.libraries import Footprint, footprint, version
from tensorlab.inspection.memory.search import Named
from tensorlab.inspection.memory.sharing import outline, relation_between

_CHECKED_WHOLE = 65_536  # elements; a larger tensor is only sampled
_SAMPLES = 1024


@dataclass(frozen=True)
class Fingerprint:
    """Enough about a tensor to tell later that it has changed."""

    place: Footprint
    version: int | None
    checksum: int | None

    @classmethod
    def of(cls, tensor: object) -> Fingerprint:
        return cls(footprint(tensor), version(tensor), checksum(tensor))

    @property
    def is_complete(self) -> bool:
        """Would any change of value show in the checksum?"""
        return self.checksum is not None and self.place.numel <= _CHECKED_WHOLE


class Watch:
    """Some named tensors, and how they were when the watch began."""

    def __init__(self, tensors: Iterable[Named]) -> None:
        self.watched = {name: (tensor, Fingerprint.of(tensor)) for name, tensor in tensors}

    def written(self) -> list[Named]:
        """Those that differ, or whose library has counted a write to their storage."""
        watched = self.watched.items()
        return [(name, tensor) for name, (tensor, old) in watched if Fingerprint.of(tensor) != old]

    def changes(self, region: Footprint, *, exact: bool) -> tuple[list[Named], list[Named]]:
        """Those that changed, and those that may have but are too large to check.

        The write fell within `region`. When `exact`, it covered all of it.
        """
        changed: list[Named] = []
        doubtful: list[Named] = []
        for name, (tensor, old) in self.watched.items():
            new = Fingerprint.of(tensor)
            if (new.place, new.checksum) != (old.place, old.checksum):
                changed.append((name, tensor))
            elif not new.is_complete and relation_between(region, new.place) == "overlapping":
                (changed if exact else doubtful).append((name, tensor))
        return changed, doubtful


def selection(tensor: object, parts: tuple[Any, ...]) -> Footprint | None:
    """The part of `tensor` that an index of integers and slices selects. None for any other."""
    if not all(type(part) in (int, slice, type(None), type(...)) for part in parts):
        return None
    place = footprint(tensor)
    whole = outline(place)
    try:
        part = whole[parts if ... in parts else (*parts, ...)]  # with `...` numpy reads nothing
    except (IndexError, TypeError, ValueError):
        return None
    address = place.address + part.ctypes.data - whole.ctypes.data
    return replace(place, shape=part.shape, byte_strides=part.strides, address=address)


def checksum(tensor: object) -> int | None:
    """Of its values, or of a sample of them if it is large. None if they are not in main memory."""
    place = footprint(tensor)
    if place.buffer.space != "cpu" or not place.fits_its_buffer():
        return None
    elements = outline(place, readable=True)
    if place.numel > _CHECKED_WHOLE:
        positions = [(place.numel - 1) * i // _SAMPLES for i in range(_SAMPLES + 1)]
        elements = elements[np.unravel_index(positions, place.shape)]
    return zlib.crc32(elements.tobytes())

"""Who shares memory with whom."""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any, Literal

import numpy as np

from tensorlab.inspection.libraries import Footprint, footprint

Relation = Literal["overlapping", "same storage", "separate"]


def relation(a: object, b: object) -> Relation:
    """Say whether two tensors have an element in common, only a storage, or nothing.

    They may be ours, PyTorch's or numpy's, in any mix. No element is read.

    >>> x = np.arange(6)
    >>> relation(x[:4], x[3:]), relation(x[::2], x[1::2]), relation(x, x.copy())
    ('overlapping', 'same storage', 'separate')
    """
    return relation_between(footprint(a), footprint(b))


def relation_between(a: Footprint, b: Footprint) -> Relation:
    """The relation of two tensors that have already been located."""
    if not a.buffer.meets(b.buffer):
        return "separate"
    # "Do two address formulas ever agree?" is an equation in whole numbers. numpy solves it exactly.
    return "overlapping" if np.shares_memory(_outline(a), _outline(b)) else "same storage"


def _outline(place: Footprint) -> np.ndarray[Any, Any]:
    """An array with this footprint. It must never be read: the bytes may be on a GPU."""
    interface = {
        "version": 3,
        "typestr": f"|V{place.itemsize}",
        "shape": place.shape,
        "strides": place.byte_strides,
        "data": (place.address + 1, True),  # numpy refuses address 0, so all move along by one
    }
    return np.asarray(SimpleNamespace(__array_interface__=interface))

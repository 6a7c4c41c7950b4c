"""What an answer gave, as JSON, and back again. Whoever wrote the JSON is not trusted.

Values keep their layout: things that were one object come back as one, and tensors that shared a
storage come back as numpy views of one array. Only slots that a tensor reads are sent.
"""

from __future__ import annotations

import base64
import collections
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from tensorlab.course.trials.values import (
    MOST_BITS,
    MOST_ELEMENTS,
    NUMBER_TYPES,
    Block,
    Elements,
    Opaque,
    size_of,
    snapshot,
)
from tensorlab.inspection.memory.description import describe_together
from tensorlab.inspection.memory.libraries import is_tensor

LONGEST_REPLY = 8_000_000
DEEPEST = 40
SCALARS = (type(None), bool, int, float, str)

# Makes a tensor from its storage, its view of that, and whether it required a gradient.
Maker = Callable[[Block, Block, bool], Any]


class Unreadable(ValueError):
    """A reply that the running side would never have written."""


def packed(thing: Any, room: int) -> dict[str, Any]:
    """JSON for `thing`. Whatever does not fit in `room` elements is only named.

    It is `whole` if nothing was lost: no gradient, no code and no object of another kind.

    >>> x = np.arange(6)
    >>> first, last = unpacked(packed([x[:2], x[::-1]], 100), 100)
    >>> last.values.tolist(), np.shares_memory(first.values, last.values)
    ([5, 4, 3, 2, 1, 0], True)
    """
    packer = _Packer(room)
    tree = packer.node(thing, DEEPEST)
    return {"tree": tree, "tensors": packer.layouts(), "whole": packer.is_whole}


def unpacked(data: Any, room: int, make: Maker | None = None) -> Any:
    """A snapshot from `packed`'s JSON; or, with `make`, a replica whose tensors it has made."""
    return _Unpacker(data["tensors"], room, make).thing(data["tree"], DEEPEST)


def checked(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise Unreadable(f"expected {kind.__name__}, but found {type(value).__name__}")
    if isinstance(value, int) and value.bit_length() > MOST_BITS:
        raise Unreadable("a number is too long")
    # Half a surrogate pair can be held in a string, but not written to any file.
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def room_for(thing: Any) -> int:
    """How much room a snapshot takes when it is packed."""
    items = thing.values() if isinstance(thing, dict) else thing
    inside = sum(map(room_for, items)) if isinstance(thing, list | tuple | dict) else 0
    return size_of(thing) + inside


class _Packer:
    def __init__(self, room: int) -> None:
        self.room, self.storage_room, self.is_whole = room, MOST_ELEMENTS, True
        self.numbers: dict[int, tuple[int, Any]] = {}  # holding each object keeps its id its own
        self.tensors: dict[int, tuple[Any, Elements]] = {}

    def node(self, thing: Any, depth: int) -> Any:
        if not depth:
            raise RecursionError("the result is nested too deeply, or contains itself")
        is_container = isinstance(thing, list | tuple | dict)
        copy = thing if is_container else snapshot(thing)
        self.is_whole &= _is_plain(thing)
        size = size_of(copy)
        if size and size >= self.room:
            shape = list(copy.values.shape) if isinstance(copy, Elements) else [size]
            copy, size, self.is_whole = Opaque(f"{type(thing).__name__}{shape}"), 0, False
        self.room -= size
        number, _ = self.numbers.setdefault(id(thing), (len(self.numbers), thing))
        match copy:
            case Elements():
                self.tensors[number] = (thing if is_tensor(thing) else copy.values), copy
                return ["tensor", number]
            case Opaque(name, is_callable):
                return ["opaque", name[:200], is_callable]
            case bytes():
                return ["bytes", base64.b64encode(copy).decode()]
            case dict():
                items = [self.node(item, depth - 1) for item in copy.values()]
                return ["dict", number, items, [str(key)[:200] for key in copy]]
            case list() | tuple():
                items = [self.node(item, depth - 1) for item in copy]
                kind = "list" if isinstance(copy, list) else "tuple"
                return [kind, number, items, list(map(str, getattr(copy, "_fields", ())))]
        return copy

    def layouts(self) -> dict[str, Any]:
        storages: dict[Any, int] = {}
        layouts = {}
        descriptions = describe_together(tensor for tensor, _ in self.tensors.values())
        for (number, (tensor, copy)), facts in zip(self.tensors.items(), descriptions, strict=True):
            storage, place = facts.storage, None
            if storage not in storages and storage.size <= self.storage_room:
                storages[storage] = len(storages)
                self.storage_room -= storage.size
            if storage in storages and facts.numel:
                place = [storages[storage], storage.size, list(facts.strides), facts.offset]
            layouts[str(number)] = {
                "kind": copy.kind,
                "dtype": copy.values.dtype.name,
                "shape": list(facts.shape),
                "values": base64.b64encode(copy.values.tobytes()).decode(),
                "place": place,
                "requires_grad": getattr(tensor, "requires_grad", False) is True,
            }
        return layouts


def _is_plain(thing: Any) -> bool:
    if is_tensor(thing):
        return not (hasattr(thing, "_as_core") or getattr(thing, "requires_grad", False))
    if type(thing) is dict:
        return all(type(key) is str for key in thing)
    return type(thing) in (*SCALARS, bytes, list) or isinstance(thing, tuple)


class _Unpacker:
    def __init__(self, tensors: Any, room: int, make: Maker | None) -> None:
        self.tensors, self.room, self.storage_room, self.make = tensors, room, MOST_ELEMENTS, make
        self.made: dict[str, Any] = {}
        self.storages: dict[tuple[int, str], Block] = {}

    def thing(self, node: Any, depth: int) -> Any:
        if type(node) in SCALARS:
            self.spend(size_of(node))
            return checked(node, type(node))
        if not depth:
            raise Unreadable("it is nested too deeply")
        match node:
            case ["opaque", name, is_callable]:
                return Opaque(checked(name, str)[:200], checked(is_callable, bool))
            case ["bytes", text]:
                self.spend(len(content := base64.b64decode(text)))
                return content
            case ["tensor", number]:
                built = self.tensor(self.tensors[str(number)])
            case ["list" | "tuple" | "dict" as kind, _, list(items), list(names)]:
                self.spend(len(items))
                parts = [self.thing(item, depth - 1) for item in items]
                built = _container(kind, parts, [checked(name, str)[:200] for name in names])
            case _:
                raise Unreadable("it holds an unknown kind of thing")
        # By its whole text: by its number alone, a short node could stand for a vast one.
        return self.made.setdefault(repr(node), built) if self.make else built

    def tensor(self, facts: Any) -> Any:
        kind, dtype = facts["kind"], facts["dtype"]
        if kind not in ("tensor", "numpy array") or dtype not in NUMBER_TYPES:
            raise Unreadable("it holds an unknown kind of tensor")
        shape = [checked(size, int) for size in facts["shape"]]
        values = np.frombuffer(base64.b64decode(facts["values"]), dtype).reshape(shape)
        self.spend(values.size)
        if math.prod(filter(None, shape)) > MOST_ELEMENTS:  # no elements, but as many empty rows
            return Opaque(f"Tensor{shape}")
        if facts["place"] is None:
            storage = values.flatten()
            view = storage.reshape(shape)
        else:
            number, size, strides, offset = facts["place"]
            storage = self.storage(checked(number, int), dtype, checked(size, int))
            view = _view(storage, shape, [checked(n, int) for n in strides], checked(offset, int))
            view[...] = values
        if self.make and kind == "tensor":
            return self.make(storage, view, checked(facts["requires_grad"], bool))
        return view if self.make else Elements(view, kind)

    def storage(self, number: int, dtype: str, size: int) -> Block:
        if (number, dtype) not in self.storages:
            if not 0 <= size <= self.storage_room:
                raise Unreadable("a storage is too large")
            self.storage_room -= size
            self.storages[number, dtype] = np.zeros(size, dtype)
        return self.storages[number, dtype]

    def spend(self, elements: int) -> None:
        self.room -= elements
        if self.room < 0:
            raise Unreadable("it holds more than was asked for")


def _view(storage: Block, shape: list[int], strides: list[int], offset: int) -> Any:
    """In Python's own integers, which a hostile stride cannot overflow as it could numpy's."""
    reaches = [(size - 1) * stride for size, stride in zip(shape, strides, strict=True)]
    lowest, highest = (offset + sum(end(reach, 0) for reach in reaches) for end in (min, max))
    if not 0 <= lowest <= highest < len(storage):
        raise Unreadable("a tensor reaches outside its storage")
    width = storage.itemsize
    return np.ndarray(shape, storage.dtype, storage, offset * width, [s * width for s in strides])


def _container(kind: str, parts: list[Any], names: list[str]) -> Any:
    if kind == "dict":
        return dict(zip(names, parts, strict=True))
    if kind == "list":
        return parts
    if len(names) != len(parts) or not 0 < len(names) <= DEEPEST:
        return tuple(parts)
    return collections.namedtuple("tuple", names, rename=True)(*parts)

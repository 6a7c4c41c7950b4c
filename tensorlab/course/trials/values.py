"""Snapshots: what an answer gave, as plain data that no longer belongs to any library."""

from __future__ import annotations

import dataclasses
import reprlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tensorlab.inspection.memory.description import describe
from tensorlab.inspection.memory.libraries import footprint, is_tensor
from tensorlab.language import phrase, say

Block = NDArray[Any]

MOST_ELEMENTS = 100_000  # no exercise expects more, so a larger result is not worth reading
MOST_BITS = 1000
LONGEST_TEXT, LONGEST_ERROR = 300, 1000
NUMBER_TYPES = {np.dtype(code).name for code in "?" + np.typecodes["AllInteger"] + "efdFD"}
NOUNS = {
    "tensor": phrase("a tensor"),
    "numpy array": phrase("a numpy array"),
    "bool": phrase("True or False"),
    "int": phrase("an int"),
    "float": phrase("a float"),
    "str": phrase("a string"),
    "bytes": phrase("bytes"),
    "list": phrase("a list"),
    "tuple": phrase("a tuple"),
    "dict": phrase("a dict"),
    "NoneType": phrase("None"),
}


@dataclass(frozen=True, eq=False)
class Elements:
    """A copy of the values of a tensor or a numpy array. `kind` says which it was."""

    values: Block
    kind: str = "tensor"


@dataclass(frozen=True)
class Opaque:
    """Something that cannot be compared, such as a method that was never called."""

    name: str  # of its type, or of the function
    is_callable: bool = False


def snapshot(thing: Any) -> Any:
    """Copy `thing` into Elements, numbers, strings, tuples, lists and dicts.

    >>> snapshot([np.int64(3), (np.dtype("float32"), None)])
    [3, ('float32', None)]
    """
    if isinstance(thing, np.generic) and type(item := thing.item()) is not type(thing):
        return snapshot(item)
    if isinstance(thing, int) and thing.bit_length() > MOST_BITS:
        return Opaque("int")
    if thing is None or isinstance(thing, int | float | str | bytes | Elements | Opaque):
        return thing
    if is_tensor(thing):
        return _of_tensor(thing)
    if isinstance(thing, list | tuple | range):
        if len(thing) > MOST_ELEMENTS:
            return Opaque(f"{type(thing).__name__}[{len(thing)}]")
        items = [snapshot(item) for item in thing]
        return items if isinstance(thing, list) else tuple(items)
    if isinstance(thing, dict):
        return {str(key): snapshot(item) for key, item in thing.items()}
    if isinstance(thing, type):
        return thing.__name__
    if isinstance(thing, np.dtype) or type(thing).__name__.lower() in ("dtype", "device"):
        return str(thing)
    if dataclasses.is_dataclass(thing) and not callable(thing):
        return snapshot({f.name: getattr(thing, f.name) for f in dataclasses.fields(thing)})
    if callable(thing):
        return Opaque(str(getattr(thing, "__name__", type(thing).__name__)), is_callable=True)
    return Opaque(type(thing).__name__)


def _of_tensor(tensor: Any) -> Elements | Opaque:
    facts = footprint(tensor)
    has_no_values = getattr(tensor, "is_meta", False) is True
    if has_no_values or facts.numel > MOST_ELEMENTS or facts.dtype not in NUMBER_TYPES:
        return Opaque(f"{facts.dtype}{list(facts.shape)}")
    is_a_dialects = hasattr(tensor, "_as_core")
    items = describe(tensor).values(np.ndindex(facts.shape)) if is_a_dialects else tensor.tolist()
    values = np.array(items, facts.dtype).reshape(facts.shape)
    return Elements(values, "numpy array" if facts.library == "numpy" else "tensor")


def leaves(thing: Any) -> Iterator[Any]:
    """Everything inside nested lists, tuples and dicts."""
    if isinstance(thing, list | tuple | dict):
        for item in thing.values() if isinstance(thing, dict) else thing:
            yield from leaves(item)
    else:
        yield thing


def size_of(thing: Any) -> int:
    """How many elements, items or characters a snapshot has, apart from those inside its items."""
    if isinstance(thing, Elements):
        return thing.values.size
    return len(thing) if isinstance(thing, list | tuple | dict | str | bytes) else 0


def dtypes(thing: Any) -> list[str]:
    return [leaf.values.dtype.name for leaf in leaves(thing) if isinstance(leaf, Elements)]


def same(yours: Any, expected: Any, tolerance: float) -> bool:
    """Are two snapshots the same kind of thing, with the same values? Dtypes may differ.

    >>> same([2, 0.30000001], (2, 0.3), 1e-4), same(2.0, 2, 1e-4)
    (True, False)
    """
    if not same_kind(yours, expected):
        return False
    if isinstance(expected, Elements):
        return close(yours.values, expected.values, tolerance)
    if isinstance(expected, list | tuple):
        pairs = zip(yours, expected, strict=False)
        return len(yours) == len(expected) and all(same(a, b, tolerance) for a, b in pairs)
    if isinstance(expected, dict):
        keys = expected.keys()
        return yours.keys() == keys and all(same(yours[k], expected[k], tolerance) for k in keys)
    if isinstance(expected, float):
        return close(np.array(yours), np.array(expected), tolerance)
    return bool(yours == expected)


def same_kind(yours: Any, expected: Any) -> bool:
    """A list will do for a tuple, and an int for a float."""
    if isinstance(expected, Elements):
        return isinstance(yours, Elements) and yours.kind == expected.kind
    if isinstance(expected, list | tuple):
        return isinstance(yours, list | tuple)
    return type(yours) is type(expected) or (type(yours), type(expected)) == (int, float)


def close(yours: Block, expected: Block, tolerance: float) -> bool:
    return yours.shape == expected.shape and not differing(yours, expected, tolerance).any()


def differing(yours: Block, expected: Block, tolerance: float) -> Block:
    """True where two blocks differ by more than rounding, which grows with the largest value."""
    if expected.dtype.kind != "f" or yours.dtype.kind == "O":
        return np.asarray(yours != expected)
    largest = float(np.abs(expected[np.isfinite(expected)]).max(initial=0))
    return ~np.isclose(yours, expected, 0, tolerance * (largest or 0.01), equal_nan=True)


def numbers(thing: Any) -> Block | None:
    """A snapshot as an array, if it is a number or a regular block of numbers."""
    if isinstance(thing, Elements):
        return thing.values
    if isinstance(thing, list | tuple):
        items = [numbers(item) for item in thing]
        regular = len({None if item is None else item.shape for item in items}) <= 1
        return np.array(items) if regular and all(item is not None for item in items) else None
    is_number = isinstance(thing, int | float) and not abs(thing) >= 2**63
    return np.array(thing) if is_number else None


def as_code(thing: Any) -> str:
    """A snapshot as a learner would type it, with a tensor as nested lists.

    >>> as_code((Elements(np.array([0.1, 2], "float32")), "torch.int64"))
    '([0.1, 2.0], torch.int64)'
    """
    if isinstance(thing, Elements):
        return as_code(thing.values.tolist())
    if isinstance(thing, list):
        return f"[{', '.join(map(as_code, thing))}]"
    if isinstance(thing, tuple):
        return f"({', '.join(map(as_code, thing))}{',' if len(thing) == 1 else ''})"
    if isinstance(thing, dict):
        return "{" + ", ".join(f"{as_code(k)}: {as_code(v)}" for k, v in thing.items()) + "}"
    if isinstance(thing, float):
        return repr(float(f"{thing:.6g}")) if np.isfinite(thing) else f'float("{thing}")'
    if isinstance(thing, str) and thing.isprintable() and not {'"', "\\"} & set(thing):
        return thing if thing.startswith("torch.") else f'"{thing}"'
    if isinstance(thing, Opaque):
        return "..." if thing.name == "ellipsis" else f"<{thing.name}>"
    return reprlib.repr(thing)


def as_text(thing: Any) -> str:
    """A snapshot on one line, for a message."""
    code = shorten(as_code(thing))
    if not isinstance(thing, Elements):
        return code
    facts = {"values": code, "dtype": thing.values.dtype.name, "shape": thing.values.shape}
    if thing.kind == "tensor":
        return say("{values}  ({dtype} tensor of shape {shape})", **facts)
    return say("{values}  ({dtype} numpy array of shape {shape})", **facts)


def shorten(text: str, longest: int = LONGEST_TEXT) -> str:
    return text if len(text) <= longest else text[:longest] + " …"


def noun(thing: Any) -> str:
    """What kind of thing a snapshot is, as in "a tensor"."""
    if isinstance(thing, Opaque) and thing.is_callable:
        return say("a function")
    if isinstance(thing, Opaque):
        return say("an object of type {name}", name=thing.name)
    kind = thing.kind if isinstance(thing, Elements) else type(thing).__name__
    return say(NOUNS.get(kind, kind))

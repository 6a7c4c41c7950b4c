"""Notes on objects that neither keep them alive nor ask them whether they are equal."""

from __future__ import annotations

import weakref
from typing import Any


class _NotedReference(weakref.ref[Any]):
    __slots__ = ("key", "note")
    key: int
    note: Any


class WeakTable:
    """
    >>> table, array = WeakTable(), np.ones(2)
    >>> table.set(array, "noted")
    >>> table.get(array), table.get(np.ones(2))
    ('noted', None)
    >>> del array
    >>> table.items()
    []
    """

    def __init__(self) -> None:
        entries: dict[int, _NotedReference] = {}
        self._entries, self._drop = entries, lambda entry: entries.pop(entry.key, None)

    def get(self, thing: object) -> Any:
        entry = self._entries.get(id(thing))
        return entry.note if entry else None

    def set(self, thing: object, note: object) -> None:
        if type(thing).__weakrefoffset__:  # numpy's single numbers cannot be referred to weakly
            entry = self._entries[id(thing)] = _NotedReference(thing, self._drop)
            entry.key, entry.note = id(thing), note

    def forget(self, thing: object) -> None:
        self._entries.pop(id(thing), None)

    def items(self) -> list[tuple[Any, Any]]:
        pairs = [(entry(), entry.note) for entry in list(self._entries.values())]
        return [pair for pair in pairs if pair[0] is not None]

    def clear(self) -> None:
        self._entries.clear()

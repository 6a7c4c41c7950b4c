"""Lua's tables in Python, and how deeply a file may nest them."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

MOST_TABLES, MOST_OBJECTS = 200, 2000  # each node of an nngraph model lies inside the one before
FRAMES_FOR_A_LEVEL = 8

# The containers of the tds package write a long count and then their entries, with no table.
TDS_HASHES, TDS_VECTORS = ("tds.Hash", "tds_hash"), ("tds.Vec", "tds_vec")


class Table(dict[Any, Any]):
    """A dict that can be a key. As in Lua, the key is the table itself, and not its contents."""

    __hash__ = object.__hash__  # type: ignore[assignment]


class ListTable(list[Any]):
    """The same for a table whose keys are 1 to n."""

    __hash__ = object.__hash__  # type: ignore[assignment]


class Nesting:
    """What a reader and a writer share: a count of the levels around the present object."""

    _in_tables = _in_objects = 0  # the tables are those since the last object

    def _excess(self, is_table: bool) -> str:
        """Why one more level would be too many, if it would."""
        if is_table and self._in_tables >= MOST_TABLES:
            return f"tables are nested more than {MOST_TABLES} levels deep"
        if not is_table and self._in_objects >= MOST_OBJECTS:
            return f"objects are nested more than {MOST_OBJECTS} levels deep"
        return ""

    @contextmanager
    def _deeper(self, is_table: bool) -> Iterator[None]:
        """Each level brings its own room on Python's stack, so only our limits end a descent."""
        tables, objects, room = self._in_tables, self._in_objects, sys.getrecursionlimit()
        self._in_tables, self._in_objects = (tables + 1, objects) if is_table else (0, objects + 1)
        sys.setrecursionlimit(room + FRAMES_FOR_A_LEVEL)
        try:
            yield
        finally:
            self._in_tables, self._in_objects = tables, objects
            sys.setrecursionlimit(room)

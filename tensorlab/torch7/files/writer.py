"""Writing .t7 objects, as Torch7 reads them."""

from typing import Any

import numpy as np

from tensorlab.torch7 import classes
from tensorlab.torch7.base import BaseTensor
from tensorlab.torch7.classes import REGISTERED, LuaFunction, UnknownObject
from tensorlab.torch7.files.codec import BYTE, DOUBLE, INT, LONG, Codec
from tensorlab.torch7.files.fields import Tag
from tensorlab.torch7.files.tables import TDS_HASHES, TDS_VECTORS, Nesting
from tensorlab.torch7.scalars import DType, is_number, to_bytes
from tensorlab.torch7.storage import Storage


class Writer(Nesting):
    """Gives each object an index, and writes only that when it meets the object again."""

    def __init__(self, file: Any, codec: Codec) -> None:
        self._file, self._codec = file, codec
        self._indices: dict[int, int] = {}
        self._written: list[object] = []  # kept alive, so that no later object takes their id

    def write(self, value: Any) -> None:
        tag = _tag_for(value)
        self._numbers(INT, tag)
        match tag:
            case Tag.NIL:
                pass
            case Tag.NUMBER:
                self._numbers(DOUBLE, _as_double(value))
            case Tag.STRING:
                self._string(value)
            case Tag.BOOLEAN:
                self._numbers(INT, value)
            case _ if tag == Tag.UNINDEXED_FUNCTION or self._introduce(value):
                self._contents(tag, value)

    def _numbers(self, dtype: DType, *numbers: Any) -> None:
        self._codec.write(np.array(numbers, dtype))

    def _string(self, text: str | bytes) -> None:
        data = to_bytes(text)
        self._numbers(INT, len(data))
        self._codec.write(np.frombuffer(data, BYTE))

    def _introduce(self, value: object) -> bool:
        """Write the value's index, and say whether its contents must follow."""
        is_referenced, index = self._file.isReferenced(), self._indices.get(id(value))
        # In a file that was pickled or copied, the ids are those of other objects.
        if is_referenced and index and self._written[index - 1] is value:
            self._numbers(INT, index)
            return False
        self._written.append(value if is_referenced else None)
        if is_referenced:
            self._indices[id(value)] = len(self._written)
        self._numbers(INT, len(self._written))
        return True

    def _contents(self, tag: Tag, value: Any) -> None:
        excess = self._excess(tag == Tag.TABLE)
        if excess and not isinstance(value, Storage):
            raise ValueError(excess)
        with self._deeper(tag == Tag.TABLE):
            if tag == Tag.TABLE:
                self._table(value if isinstance(value, dict) else dict(enumerate(value, 1)))
            elif tag == Tag.OBJECT:
                self._object(value)
            else:
                self._string(value.bytecode)
                self.write(value.upvalues)

    def _table(self, table: dict[Any, Any], count: DType = INT, *, keyed: bool = True) -> None:
        _check_keys(table)
        self._numbers(count, len(table))
        for key, value in table.items():
            if keyed:
                self.write(key)
            self.write(value)

    def _object(self, value: Any) -> None:
        unknown = isinstance(value, UnknownObject)
        self._string(f"V {value.version if unknown else getattr(value, '__version__', 1)}")
        self._string(classes.type(value))
        if isinstance(value, BaseTensor):
            value._as_core()  # refuses a tensor whose storage has shrunk under it
            self._numbers(INT, value.dim())
            self._numbers(LONG, *value.size())
            self._numbers(LONG, *value.stride())
            self._numbers(LONG, value.storageOffset())
            self.write(value.storage())
        elif isinstance(value, Storage):
            self._numbers(LONG, value.size())
            self._codec.write(value._core.data)
        elif hasattr(type(value), "write"):
            value.write(self._file)
        elif unknown and value.name in TDS_HASHES + TDS_VECTORS:
            self._table(value.fields, LONG, keyed=value.name in TDS_HASHES)
        else:
            self.write(dict(value.fields if unknown else vars(value)))


def _tag_for(value: object) -> Tag:
    if value is None:
        return Tag.NIL
    if isinstance(value, bool | np.bool_):
        return Tag.BOOLEAN
    if is_number(value):
        return Tag.NUMBER
    if isinstance(value, str | bytes):
        return Tag.STRING
    if isinstance(value, LuaFunction):
        return Tag(value.tag)
    if isinstance(value, BaseTensor | Storage | UnknownObject):
        return Tag.OBJECT
    if classes.typename(value) in REGISTERED:
        return Tag.OBJECT
    if isinstance(value, dict | list | tuple):
        return Tag.TABLE
    raise TypeError(
        f"cannot write a {type(value).__module__}.{type(value).__name__}: a .t7 file holds "
        "numbers, strings, booleans, lists, dicts, Torch7 tensors (see fromTensorlab), storages, "
        "and objects of classes registered with class_"
    )


def _as_double(number: Any) -> float:
    if isinstance(number, int | np.integer) and float(number) != int(number):
        raise OverflowError(f"a Lua number cannot hold {number} exactly; put it in a LongTensor")
    return float(number)


def _check_keys(table: dict[Any, Any]) -> None:
    """Refuse to write a table that could not be read back."""
    for key in table:
        if key is None or isinstance(key, tuple) or (is_number(key) and key != key):
            raise ValueError(f"{key!r} cannot be the key of a saved table")
        if isinstance(key, str) and key.encode() in table:
            raise ValueError(f"{key!r} is a key both as text and as bytes, which Lua takes for one")

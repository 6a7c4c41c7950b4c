"""Reading .t7 objects. Nothing that a file holds is run, and nothing that it names is imported."""

import inspect
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tensorlab.core.geometry import Geometry
from tensorlab.core.storage import Storage as CoreStorage
from tensorlab.torch7 import classes
from tensorlab.torch7.base import TENSOR_TYPES, BaseTensor
from tensorlab.torch7.classes import REGISTERED, LuaFunction, UnknownObject
from tensorlab.torch7.files.codec import DOUBLE, INT, LONG, Codec
from tensorlab.torch7.files.fields import MOST_DIMENSIONS, Fields, FormatError, Tag
from tensorlab.torch7.files.look_alikes import OPENING_BYTES, mistaken_identity
from tensorlab.torch7.files.tables import TDS_HASHES, TDS_VECTORS, ListTable, Nesting, Table
from tensorlab.torch7.layout import times
from tensorlab.torch7.scalars import to_text
from tensorlab.torch7.storage import STORAGE_TYPES, Storage, storage_for

_VERSION = re.compile(rb"V (\d{1,9})")
_EXACT = 2**53  # a double holds every integer up to here


class Reader(Nesting):
    """Remembers each object by its index, so that what was shared comes back shared."""

    def __init__(self, file: Any, codec: Codec) -> None:
        self._file, self._codec = file, codec
        self._objects: dict[int, Any] = {}
        self._revisited: set[int] = set()
        self._finished: list[Any] = []

    def read(self) -> Any:
        """One object. A class that reads its own body may call this again from within."""
        if self._in_objects:
            return self._tagged(self._tag())
        self._fields = Fields(self._codec)
        self._finished.clear()
        try:
            value = self._tagged(self._first_tag())
        except RecursionError:  # classes that read their own bodies use more stack for a level
            raise self._fields.error("objects are nested too deeply") from None
        if self._fields.doubt:
            warnings.warn(self._fields.doubt, stacklevel=3)
        return value

    def _first_tag(self) -> Tag:
        """If a file does not even start with a tag, say what else it is."""
        stream = self._codec.stream
        is_whole_file = stream.raw.seekable() and stream.tell() == 0
        try:
            return self._tag()
        except FormatError:
            if is_whole_file:
                stream.seek(0)
                opening = stream.read(OPENING_BYTES).tobytes()
                if mistake := mistaken_identity(opening, binary=self._codec.binary):
                    raise FormatError(f"{mistake} (at byte 1)") from None
            raise

    def _tag(self) -> Tag:
        number = self._fields.number(INT, "an object's tag")
        if not Tag.NIL <= number <= Tag.FUNCTION:
            raise self._fields.error(f"unknown tag {number}: an object starts with 0 to 8")
        return Tag(number)

    def _tagged(self, tag: Tag) -> Any:
        match tag:
            case Tag.NIL:
                return None
            case Tag.NUMBER:
                number = self._fields.number(DOUBLE, "a number")
                return int(number) if number.is_integer() and abs(number) <= _EXACT else number
            case Tag.STRING:
                return to_text(self._fields.string("a string"))
            case Tag.BOOLEAN:
                return self._fields.number(INT, "a boolean") == 1
            case Tag.UNINDEXED_FUNCTION:
                return self._function(tag, None)
        index = self._fields.index()
        if self._knows(index):
            self._revisited.add(index)
            return self._objects[index]
        if tag == Tag.TABLE:
            return self._table(index)
        return self._object(index) if tag == Tag.OBJECT else self._function(tag, index)

    @contextmanager
    def _inside(self, container: object, index: int | None) -> Iterator[None]:
        """Register a container before its contents are read, since they may refer to it."""
        is_table = isinstance(container, Table)
        if excess := self._excess(is_table):
            raise self._fields.error(excess)
        self._remember(container, index)
        with self._deeper(is_table):
            yield

    def _knows(self, index: int) -> bool:
        return index in self._objects and bool(self._file.isReferenced())

    def _remember(self, value: object, index: int | None) -> None:
        if index is not None and self._file.isReferenced():
            self._objects[index] = value

    def _table(self, index: int) -> Any:
        count = self._fields.count(INT, "a table's count")
        self._fields.require(2 * count, f"a table of {count} entries")
        table = Table()
        first_inside = len(self._finished)
        with self._inside(table, index):
            self._fill(table, count)
        if not table or not all(type(key) is int and 1 <= key <= count for key in table):
            self._finished.append(table)
            return table
        items = ListTable(table[key] for key in range(1, count + 1))
        self._remember(items, index)
        self._finished.append(items)
        if index in self._revisited:  # what it contains was handed the dict that stood in for it
            _replace(table, items, self._finished[first_inside:])
        return items

    def _fill(self, table: dict[Any, Any], count: int, *, keyed: bool = True) -> None:
        for position in range(1, count + 1):
            key = self._checked_key(self._tagged(self._tag()), table) if keyed else position
            table[key] = self._tagged(self._tag())

    def _checked_key(self, key: Any, table: dict[Any, Any]) -> Any:
        if key is None or (isinstance(key, float) and key != key):
            raise self._fields.error("a table has nil or NaN as a key")
        try:
            taken = key in table
        except (TypeError, AttributeError):
            raise self._fields.error(
                f"a table has a {classes.type(key)} as a key, which Python cannot hash"
            ) from None
        if taken:
            raise self._fields.error(f"a table has two keys that Python reads as {key!r}")
        return key

    def _function(self, tag: Tag, index: int | None) -> LuaFunction:
        function = LuaFunction(self._fields.string("a function's bytecode"), None, tag)
        with self._inside(function, index):
            function.upvalues = self._body("a function's upvalues are not a table")
        self._finished.append(vars(function))
        return function

    def _body(self, complaint: str) -> Any:
        """A table that belongs to one object or function alone."""
        if self._fields.number(INT, "an object's tag") != Tag.TABLE:
            raise self._fields.error(complaint)
        index = self._fields.index()
        if self._knows(index):  # copying one table into many objects could fill any memory
            raise self._fields.error(complaint)
        return self._table(index)

    def _object(self, index: int) -> Any:
        version, name = self._version_and_name()
        for dtype, kind in STORAGE_TYPES.items():
            if name == kind._typename:
                return self._storage(kind, index)
            if name == TENSOR_TYPES[dtype]._typename:
                return self._tensor(TENSOR_TYPES[dtype](), index)
        cls = REGISTERED.get(name)
        instance: Any = UnknownObject(name, version) if cls is None else object.__new__(cls)
        fields = instance.fields if cls is None else vars(instance)
        with self._inside(instance, index):
            if hasattr(cls, "read"):
                self._let_read(instance, version)
            elif name in TDS_HASHES + TDS_VECTORS:
                count = self._fields.count(LONG, f"the size of a {name}")
                self._fields.require(count, f"a {name} of {count} entries")
                self._fill(fields, count, keyed=name in TDS_HASHES)
            else:
                fields.update(self._fields_of(name))
        self._finished.append(fields)
        return instance

    def _fields_of(self, name: str) -> Any:
        """A body in another layout may start as a table does, so any fault names the class."""
        try:
            body = self._body("its body is not a table")
        except FormatError as error:
            if error.class_name:
                raise
            named = FormatError(
                f"in an object of class {name!r}, {error}. If that class writes a layout of its "
                "own, only a registered class with read and write methods can know it"
            )
            named.class_name = name
            raise named from None
        return body if isinstance(body, dict) else enumerate(body, 1)

    def _let_read(self, instance: Any, version: int) -> None:
        """Lua lets `read(file, version)` leave out its last parameter."""
        if len(inspect.signature(instance.read).parameters) > 1:
            instance.read(self._file, version)
        else:
            instance.read(self._file)

    def _version_and_name(self) -> tuple[int, str]:
        name, version = self._fields.string("a class version"), 0
        if match := _VERSION.fullmatch(name):  # old files start with the name
            name, version = self._fields.string("a class name"), int(match[1])
        return version, name.decode(errors="backslashreplace")

    def _storage(self, kind: type[Storage], index: int) -> Storage:
        count = self._fields.count(LONG, "a storage's size")
        data = self._fields.array(kind._dtype, count, f"a storage of {count} elements")
        storage = storage_for(CoreStorage(data))
        self._remember(storage, index)
        return storage

    def _tensor(self, tensor: BaseTensor, index: int) -> BaseTensor:
        rank = self._fields.count(INT, "a tensor's number of dimensions")
        if rank > MOST_DIMENSIONS:
            raise self._fields.error(f"a tensor has {rank} dimensions, over {MOST_DIMENSIONS}")
        shape = tuple(self._fields.array(LONG, rank, "a tensor's sizes").tolist())
        strides = tuple(self._fields.array(LONG, rank, "a tensor's strides").tolist())
        geometry = Geometry(shape, strides, self._fields.number(LONG, "a tensor's offset") - 1)
        try:
            with self._inside(tensor, index):
                storage = self._tagged(self._tag())
            self._check_view(tensor, storage, geometry)
        except FormatError as error:
            if self._codec.binary and max(*shape, geometry.offset, 0) >= 2**32:
                raise FormatError(f'{error}. If its longs have 4 bytes, load it as "b32"') from None
            raise
        return tensor._point_at(storage and storage._core, geometry)

    def _check_view(self, tensor: BaseTensor, storage: Any, geometry: Geometry) -> None:
        shape, strides, offset = geometry
        view = f"a tensor of size {times(shape)}, strides {strides} and offset {offset + 1}"
        fits_type = isinstance(storage, Storage) and storage._dtype == tensor._dtype
        if not fits_type and (shape or storage is not None):
            raise self._fields.error(f"a {tensor._typename} has a {classes.type(storage)} storage")
        if offset < 0 or min(shape, default=1) < 1 or min(strides, default=0) < 0:
            raise self._fields.error(
                f"{view} is invalid: sizes and offset start at 1, strides at 0"
            )
        if shape and geometry.extent > storage.size():
            raise self._fields.error(
                f"{view} reaches slot {geometry.extent}, beyond its storage of {storage.size()}"
            )


def _replace(old: object, new: object, containers: list[Any]) -> None:
    for container in containers:
        if isinstance(container, dict) and old in container:
            container[new] = container.pop(old)
        for key in container if isinstance(container, dict) else range(len(container)):
            if container[key] is old:
                container[key] = new

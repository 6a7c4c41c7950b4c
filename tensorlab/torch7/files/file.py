"""What every Torch7 file can do, wherever its bytes go."""

import re
from functools import partialmethod
from typing import IO, Any, Self

from tensorlab.core.storage import Storage as CoreStorage
from tensorlab.torch7 import storage as storages
from tensorlab.torch7.files.codec import Codec
from tensorlab.torch7.files.fields import FormatError
from tensorlab.torch7.files.reader import Reader
from tensorlab.torch7.files.stream import Stream
from tensorlab.torch7.files.writer import Writer
from tensorlab.torch7.scalars import Array, DType, Number, element, to_bytes, to_text, whole
from tensorlab.torch7.storage import Storage, storage_for

_NEWLINE = re.compile(rb"\n")


class File:
    """A file starts ascii, pedantic, auto-spaced and referenced. Each switch returns the file."""

    _typename = "torch.File"

    def __init__(self, raw: IO[bytes], mode: str) -> None:
        self._stream = Stream(raw)
        self._codec = Codec(self._stream)
        self._reader, self._writer = Reader(self, self._codec), Writer(self, self._codec)
        self._mode = mode
        self._quiet = self._failed = False
        self._referenced = True

    def _require(self, access: str = "") -> None:
        if self._stream.raw.closed:
            raise OSError("the file is closed")
        if access not in self._mode:
            action = "read" if access == "r" else "written"
            raise OSError(f'the file was opened with "{self._mode}", so it cannot be {action}')

    def _fail(self, problem: str) -> None:
        self._failed = True
        if not self._quiet:
            raise OSError(problem)

    def _switch(self, owner: object, setting: str, value: object) -> Self:
        self._require()
        setattr(owner, setting, value)
        return self

    def ascii(self) -> Self:
        """Numbers are text."""
        return self._switch(self._codec, "binary", False)

    def binary(self) -> Self:
        """Numbers are their bytes."""
        return self._switch(self._codec, "binary", True)

    def autoSpacing(self) -> Self:
        """In ascii, put a space between numbers and a newline after each write."""
        return self._switch(self._codec, "auto_spacing", True)

    def noAutoSpacing(self) -> Self:
        return self._switch(self._codec, "auto_spacing", False)

    def quiet(self) -> Self:
        """A failed read only sets `hasError`."""
        return self._switch(self, "_quiet", True)

    def pedantic(self) -> Self:
        """A failed read raises."""
        return self._switch(self, "_quiet", False)

    def referenced(self, flag: bool) -> Self:
        """Whether an object that was written before is written again as a mere reference."""
        return self._switch(self, "_referenced", bool(flag))

    def clearError(self) -> Self:
        return self._switch(self, "_failed", False)

    def isBinary(self) -> bool:
        return self._codec.binary

    def isAutoSpacing(self) -> bool:
        return self._codec.auto_spacing

    def isQuiet(self) -> bool:
        return self._quiet

    def isReferenced(self) -> bool:
        return self._referenced

    def isReadable(self) -> bool:
        return "r" in self._mode

    def isWritable(self) -> bool:
        return "w" in self._mode

    def hasError(self) -> bool:
        return self._failed

    def _numbers(self, dtype: DType, count: int) -> Array:
        self._require("r")
        if count < 0:
            raise ValueError(f"cannot read {count} numbers")
        values = self._codec.read(dtype, count)
        if count and self._codec.is_spaced():
            self._stream.accept(_NEWLINE)
        if len(values) < count:
            self._fail(f"read error: wanted {count} numbers, and found {len(values)}")
        return values

    def _read(self, kind: type[Storage], into: Storage | Number | None = None) -> Any:
        """One number; a storage of so many; or, given a storage, the count read into it."""
        if into is None:
            values = self._numbers(kind._dtype, 1)
            return values.item() if values.size else 0
        if not isinstance(into, Storage):
            return storage_for(CoreStorage(self._numbers(kind._dtype, whole(into, "a count"))))
        values = self._numbers(kind._dtype, _of_kind(kind, into).size())
        into._write(slice(len(values)), values)
        return len(values)

    def _write(self, kind: type[Storage], source: Storage | Number) -> int:
        """Write a number or a storage, and return the count."""
        self._require("w")
        if isinstance(source, Storage):
            values = _of_kind(kind, source)._core.data
        else:
            values = element(source, kind._dtype).reshape(1)
        self._codec.write(values)
        return len(values)

    readByte = partialmethod(_read, storages.ByteStorage)
    readChar = partialmethod(_read, storages.CharStorage)
    readShort = partialmethod(_read, storages.ShortStorage)
    readInt = partialmethod(_read, storages.IntStorage)
    readLong = partialmethod(_read, storages.LongStorage)
    readFloat = partialmethod(_read, storages.FloatStorage)
    readDouble = partialmethod(_read, storages.DoubleStorage)

    writeByte = partialmethod(_write, storages.ByteStorage)
    writeChar = partialmethod(_write, storages.CharStorage)
    writeShort = partialmethod(_write, storages.ShortStorage)
    writeInt = partialmethod(_write, storages.IntStorage)
    writeLong = partialmethod(_write, storages.LongStorage)
    writeFloat = partialmethod(_write, storages.FloatStorage)
    writeDouble = partialmethod(_write, storages.DoubleStorage)

    def readString(self, format: str) -> str | bytes:
        """With "*l", one line without its newline; with "*a", all the rest."""
        self._require("r")
        if format not in ("*l", "*a"):
            raise ValueError(f'readString takes "*l" or "*a", not {format!r}')
        data = self._stream.read_line() if format == "*l" else self._stream.read_rest()
        if not data:
            self._fail("read error: the file has ended")
        return to_text(data.removesuffix(b"\n") if format == "*l" else data)

    def writeString(self, text: str | bytes) -> int:
        """Write the string and nothing more, and return the number of bytes."""
        self._require("w")
        data = to_bytes(text)
        self._stream.write(data)
        return len(data)

    def readObject(self) -> Any:
        """Read one object in the .t7 format. A quiet file gives None if it cannot."""
        self._require("r")
        try:
            return self._reader.read()
        except FormatError:
            self._failed = True
            if self._quiet:
                return None
            raise

    def writeObject(self, value: object) -> None:
        """Write one object in the .t7 format."""
        self._require("w")
        self._writer.write(value)

    def _size(self) -> int | None:
        self._require()
        size = self._stream.size()
        if size is None:
            self._fail("a pipe has no positions, so it cannot seek")
        return size

    def _can_reach(self, offset: int, size: int) -> bool:
        return offset >= 0

    def seek(self, position: Number) -> Self:
        """Go to a position. The first byte is 1."""
        offset = whole(position, "a position") - 1
        if (size := self._size()) is None:
            return self
        if self._can_reach(offset, size):
            self._stream.seek(offset)
        else:
            self._fail(f"cannot seek to {offset + 1}: positions run from 1 to {size + 1}")
        return self

    def seekEnd(self) -> Self:
        """Go to just after the last byte."""
        if (size := self._size()) is not None:
            self._stream.seek(size)
        return self

    def position(self) -> int:
        """Where the next byte is read or written, counted from 1."""
        self._require()
        return self._stream.tell() + 1

    def synchronize(self) -> Self:
        """Pass on what has been written so far."""
        self._require()
        self._stream.raw.flush()
        return self

    def close(self) -> None:
        self._require()
        self._stream.raw.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        if not self._stream.raw.closed:
            self.close()

    def __repr__(self) -> str:
        status = "closed" if self._stream.raw.closed else "open"
        return f"{self._typename} [status: {status} -- mode: {self._mode}]"


def _of_kind(kind: type[Storage], storage: Storage) -> Storage:
    if storage._dtype != kind._dtype:
        raise TypeError(f"expected a {kind._typename}, not a {storage._typename}")
    return storage

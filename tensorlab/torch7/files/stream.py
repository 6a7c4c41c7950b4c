"""Bytes with a look ahead, which reading numbers as text needs and a pipe does not offer."""

import io
import re
from typing import IO, Any

import numpy as np

from tensorlab.torch7.scalars import Array

_PIECE = 1 << 16
_SPACE = re.compile(rb"\s*")


class Stream:
    """A binary file, and the line of it that has been read but not yet used up."""

    def __init__(self, raw: IO[bytes]) -> None:
        self.raw = raw
        self._line, self._used = b"", 0
        self._fetched = 0

    def _ahead(self) -> int:
        return len(self._line) - self._used

    def _refill(self) -> None:
        if not self._ahead() and (line := self.raw.readline()):
            self._line, self._used = line, 0
            self._fetched += len(line)

    def _take(self, count: int) -> bytes:
        taken = self._line[self._used : self._used + count]
        self._used += len(taken)
        return taken

    def tell(self) -> int:
        return (self.raw.tell() if self.raw.seekable() else self._fetched) - self._ahead()

    def seek(self, position: int) -> None:
        self.raw.seek(position)
        self._line, self._used = b"", 0

    def size(self) -> int | None:
        """The length of the whole file; None for a pipe, which cannot know."""
        if not self.raw.seekable():
            return None
        position = self.raw.tell()
        size = self.raw.seek(0, io.SEEK_END)
        self.raw.seek(position)
        return size

    def read(self, count: int) -> Array:
        """Up to `count` bytes. Memory is taken only for those that exist."""
        if count > _PIECE and (size := self.size()) is not None:
            self.seek(self.tell())
            return self._read_at_once(min(count, max(size - self.tell(), 0)))
        data = bytearray(self._take(count))
        while len(data) < count and (piece := self.raw.read(min(count - len(data), _PIECE))):
            data += piece
            self._fetched += len(piece)
        return np.frombuffer(data, np.uint8).copy()

    def _read_at_once(self, count: int) -> Array:
        data = np.empty(count, np.uint8)
        raw: Any = self.raw
        got = raw.readinto(data)
        return data if got == count else data[:got]

    def current_line(self) -> bytes:
        """The whole of the line that was fetched last."""
        return self._line

    def read_line(self) -> bytes:
        self._refill()
        return self._take(self._ahead())

    def read_rest(self) -> bytes:
        return self._take(self._ahead()) + self.raw.read()

    def accept(self, pattern: re.Pattern[bytes]) -> bytes | None:
        """Use up what the pattern matches right here, if it does."""
        self._refill()
        if match := pattern.match(self._line, self._used):
            self._used = match.end()
            return match[0]
        return None

    def skip_space(self) -> None:
        while self.accept(_SPACE) and not self._ahead():
            pass

    def write(self, data: Any) -> None:
        if self._ahead():
            self.seek(self.tell())
        self.raw.write(data)

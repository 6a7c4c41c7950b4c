"""Numbers in a file: as text or as bytes, in either byte order, with longs of either width."""

import re
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

import numpy as np

from tensorlab.torch7.files.stream import Stream
from tensorlab.torch7.scalars import Array, DType, cast

BYTE, INT, LONG, DOUBLE = map(np.dtype, (np.uint8, np.int32, np.int64, np.float64))

_INTEGER = re.compile(rb"[ \t]*[-+]?\d{1,19}(?!\d)")
_REAL = re.compile(rb"[ \t]*[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf(inity)?|nan)", re.IGNORECASE)


@dataclass
class Codec:
    stream: Stream
    binary: bool = False
    auto_spacing: bool = True
    byte_order: Literal["=", "<", ">"] = "="
    long_size: int = 8

    def is_text(self, dtype: DType) -> bool:
        """Byte and Char are raw bytes even in an ascii file."""
        return not self.binary and dtype.itemsize > 1

    def is_spaced(self) -> bool:
        return self.auto_spacing and not self.binary

    def stored_as(self, dtype: DType) -> DType:
        stored = INT if dtype == LONG and self.long_size == 4 else dtype
        return stored.newbyteorder(self.byte_order)

    def read(self, dtype: DType, count: int) -> Array:
        """Up to `count` numbers: fewer if the file ends, or holds something else."""
        if self.is_text(dtype):
            return self._parse(dtype, count)
        stored = self.stored_as(dtype)
        data = self.stream.read(count * stored.itemsize)
        whole_elements = data[: len(data) - len(data) % stored.itemsize]
        return whole_elements.view(stored).astype(dtype, copy=False)

    def _parse(self, dtype: DType, count: int) -> Array:
        pattern = _REAL if dtype.kind == "f" else _INTEGER
        words: list[bytes] = []
        while len(words) < count and (word := self._next_word(pattern)):
            words.append(word)
        if dtype.kind == "f":
            return cast([float(word) for word in words], dtype)
        integers = [int(word) for word in words]
        fitting = range(np.iinfo(dtype).min, np.iinfo(dtype).max + 1)
        return np.array(list(takewhile(fitting.__contains__, integers)), dtype)

    def _next_word(self, pattern: re.Pattern[bytes]) -> bytes | None:
        if word := self.stream.accept(pattern):
            return word
        self.stream.skip_space()
        return self.stream.accept(pattern)

    def write(self, values: Array) -> None:
        if self.is_text(values.dtype):
            separator = " " if self.auto_spacing else ""
            self.stream.write(separator.join(spelled(values)).encode())
        else:
            stored = values.astype(self.stored_as(values.dtype), copy=False)
            if stored.itemsize < values.itemsize and (stored != values).any():
                raise OverflowError("a number does not fit in this file's 4-byte longs")
            self.stream.write(stored.view(BYTE))
        if values.size and self.is_spaced():
            self.stream.write(b"\n")


def spelled(values: Array) -> list[str]:
    """Enough digits to read each number back exactly."""
    style = "d" if values.dtype.kind != "f" else ".17g" if values.dtype == DOUBLE else ".9g"
    words = [format(value, style) for value in values.tolist()]
    for position in np.flatnonzero(np.isnan(values) & np.signbit(values)):
        words[position] = "-nan"  # C writes the sign that Python drops
    return words

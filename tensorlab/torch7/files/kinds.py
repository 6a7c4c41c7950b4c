"""The three places that a file's bytes can live: on disk, in memory, or in a pipe."""

import io
import os
import subprocess
from typing import Any, Self

from tensorlab.torch7.files.file import File
from tensorlab.torch7.storage import CharStorage

Path = str | os.PathLike[str]


def _check_mode(mode: str, *allowed: str) -> None:
    if mode not in allowed:
        raise ValueError(f"the mode must be one of {', '.join(allowed)}, not {mode!r}")


class DiskFile(File):
    """A file on disk. "w" empties it, and "rw" keeps what is there.

    With `quiet`, a file that cannot be opened gives None.
    """

    _typename = "torch.DiskFile"

    def __new__(cls, name: Path, mode: str = "r", quiet: bool = False) -> Any:
        _check_mode(mode, "r", "w", "rw")
        file = super().__new__(cls)
        try:
            File.__init__(file, file._open(name, mode), mode)
        except OSError:
            if quiet:
                return None
            raise
        return file

    def __init__(self, name: Path, mode: str = "r", quiet: bool = False) -> None:
        self._quiet = quiet  # the opening is in __new__, since only that can give None

    def _open(self, name: Path, mode: str) -> Any:
        if mode == "rw":
            return open(name, "r+b" if os.path.exists(name) else "w+b")
        return open(name, f"{mode}b")

    def littleEndianEncoding(self) -> Self:
        """In binary, the least significant byte comes first."""
        return self._switch(self._codec, "byte_order", "<")

    def bigEndianEncoding(self) -> Self:
        """In binary, the most significant byte comes first."""
        return self._switch(self._codec, "byte_order", ">")

    def nativeEndianEncoding(self) -> Self:
        """In binary, bytes are in this machine's order."""
        return self._switch(self._codec, "byte_order", "=")

    def longSize(self, size: int) -> Self:
        """In binary, a long has 4 or 8 bytes."""
        if size not in (4, 8):
            raise ValueError(f"a long has 4 or 8 bytes, not {size}")
        return self._switch(self._codec, "long_size", size)


class PipeFile(DiskFile):
    """Runs a shell command, and reads what it prints ("r") or writes what it reads ("w")."""

    _typename = "torch.PipeFile"

    def _open(self, name: Path, mode: str) -> Any:
        _check_mode(mode, "r", "w")
        end: dict[str, Any] = {"stdout" if mode == "r" else "stdin": subprocess.PIPE}
        self._process = subprocess.Popen(name, shell=True, **end)
        return self._process.stdout or self._process.stdin

    def close(self) -> None:
        """Close the pipe, and wait for the command to end."""
        try:
            super().close()
        finally:
            self._process.wait()


class MemoryFile(File):
    """A file that lives in memory."""

    _typename = "torch.MemoryFile"

    def __init__(self, mode: str = "rw") -> None:
        _check_mode(mode, "r", "w", "rw")
        self._buffer = io.BytesIO()
        super().__init__(self._buffer, mode)

    def _can_reach(self, offset: int, size: int) -> bool:
        return 0 <= offset <= size

    def storage(self) -> Any:
        """A CharStorage of the bytes so far, followed by a zero byte."""
        self._require()
        return CharStorage().string(self._buffer.getvalue() + b"\0")

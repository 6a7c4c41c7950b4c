"""Reading a file that PyTorch or tensorlab saved. Nothing that it says of itself is trusted."""

from __future__ import annotations

import contextlib
import io
import os
import pickle
import sys
import zipfile
from typing import IO, Any

import numpy as np

from tensorlab.core import devices
from tensorlab.core.dtypes import DType
from tensorlab.core.storage import MOST_BYTES, Storage
from tensorlab.language import phrase, say
from tensorlab.serialization.unpickling import Machine
from tensorlab.serialization.vocabulary import require

# `torch.save` never compresses, so only a file that was zipped again holds more than its own size.
MOST_GROWTH, ALWAYS_ALLOWED = 20, 2**24
MOST_DESCRIPTION = 2**24  # bytes of everything but the storages
NEWEST_VERSION = 10


class _NoSuchDevice(Exception):
    """The file is sound, but this computer lacks the device that it asks for."""


def load(
    f: str | os.PathLike[str] | IO[bytes], map_location: Any = None, *, weights_only: bool = True
) -> Any:
    """Read what `save` wrote, on new storages. Tensors that shared one still do.

    Each goes to the device that it was saved from, or else to `map_location`. With
    `weights_only=False` the file may also hold whole modules and numpy's numbers. Either way, it
    runs no code.

    >>> import io
    >>> x, file = torch.arange(4), io.BytesIO()
    >>> torch.save([x, x[2:]], file)
    >>> whole, part = torch.load(io.BytesIO(file.getvalue()))
    >>> part.zero_(), whole
    (tensor([0, 0]), tensor([0, 1, 0, 0]))
    """
    is_name = isinstance(f, str | os.PathLike)
    source = os.fspath(f) if isinstance(f, str | os.PathLike) else getattr(f, "name", "<buffer>")
    opened: Any = open(source, "rb") if is_name else contextlib.nullcontext(f)  # noqa: SIM115
    with opened as file:
        start = file.tell()
        size = file.seek(0, io.SEEK_END) - start
        if not size:
            raise EOFError(
                say("{file} is empty. If it is a buffer, call .seek(0) first.", file=source)
            )
        file.seek(start)
        try:
            archive = _Archive(file, size, map_location)
            description = archive.read("data.pkl", min(MOST_DESCRIPTION, MOST_GROWTH * size))
            return Machine(archive.storage, weights_only is not False, source).run(description)
        except pickle.UnpicklingError:
            raise
        except _NoSuchDevice as error:
            raise RuntimeError(*error.args) from None
        except Exception as error:  # damage can show itself as almost any kind
            raise RuntimeError(
                "PytorchStreamReader failed reading zip archive. "
                + say("{file} cannot be loaded.", file=source)
                + f" {str(error)[:300]}"
            ) from None


class _Archive:
    def __init__(self, file: IO[bytes], size: int, map_location: Any) -> None:
        require(
            file.read(2) == b"PK",
            phrase("torch.save did not write it, or did so before PyTorch 1.6."),
        )
        require(zipfile.is_zipfile(file), phrase("Its end is missing. Copy or save it again."))
        self.zip, self.map_location = zipfile.ZipFile(file), map_location
        names = [it for it in self.zip.namelist() if it.partition("/")[2] == "data.pkl"]
        require(names, phrase("It is a zip file, but not one that torch.save wrote."))
        self.folder = names[0].partition("/")[0]
        claimed = sum(entry.file_size for entry in self.zip.infolist())
        most = min(max(MOST_GROWTH * size, ALWAYS_ALLOWED), MOST_BYTES)
        require(
            claimed <= most,
            phrase("It has {size} bytes and would unpack to {claimed}, and the limit is {most}."),
            size=size,
            claimed=claimed,
            most=most,
        )
        require(
            int(self.read("version", 16, otherwise=b"3")) <= NEWEST_VERSION,
            phrase("A later PyTorch wrote it, in a format that tensorlab does not know."),
        )
        self.swapped = self.read("byteorder", 16, otherwise=b"little") != sys.byteorder.encode()
        self.storages: dict[str, Storage] = {}

    def read(self, name: str, most: int, otherwise: bytes | None = None) -> bytes:
        entry = self.zip.NameToInfo.get(f"{self.folder}/{name}")
        if entry is None:
            if otherwise is None:
                raise ValueError(say("Its entry {name} is missing.", name=name))
            return otherwise
        require(
            entry.file_size <= most,
            phrase("Its entry {name} has {size} bytes, and may have at most {most}."),
            name=name,
            size=entry.file_size,
            most=most,
        )
        # Other methods unpack without a limit, and the flags mean encryption or a patch.
        require(
            entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
            and not entry.flag_bits & 0b1100001
            and entry.header_offset >= 0,
            phrase("It was packed again in a way that torch.load does not read."),
        )
        with self.zip.open(entry) as stream:
            return stream.read(entry.file_size)

    def storage(self, kind: Any, dtype: Any, key: Any, location: Any, size: Any) -> Storage:
        """The storage that the description asks for: the same one each time it does."""
        require(kind == "storage" and isinstance(dtype, DType) and type(size) is int)
        require(isinstance(key, str) and isinstance(location, str))
        if key not in self.storages:
            data = self.read(f"data/{key}", size * dtype.itemsize)
            require(
                len(data) == size * dtype.itemsize,
                phrase("A storage of {size} slots has only {count} bytes."),
                size=size,
                count=len(data),
            )
            slots = np.frombuffer(data, dtype.numpy)
            slots = slots.byteswap() if self.swapped else slots.copy()
            device = self._device(Storage(slots), location)
            self.storages[key] = (
                Storage.allocate(size, dtype, device)
                if device is devices.META
                else Storage(slots, device)
            )
        require(self.storages[key].dtype is dtype)
        return self.storages[key]

    def _device(self, storage: Storage, location: str) -> devices.Device:
        chosen = self.map_location
        if isinstance(chosen, dict):
            chosen = chosen.get(location)
        elif callable(chosen):
            chosen = getattr(chosen(storage, location), "device", None)
        device = devices.Device(chosen or location)
        if device.type not in ("cpu", "meta") and not (
            device.type == "cuda" and devices.gpu_is_simulated
        ):
            raise _NoSuchDevice(
                f"Attempting to deserialize object on a {device.type.upper()} device but "
                f"torch.{device.type}.is_available() is False. "
                + say('To bring it to the CPU, pass map_location="cpu".')
            )
        return devices.usable(device)

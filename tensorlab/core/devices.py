"""Devices, as in a build of PyTorch for the CPU: any can be named, but only one can be used."""

from __future__ import annotations

from typing import NoReturn

_TYPES = ("cpu", "cuda", "mps", "xpu", "xla", "meta")
_CPU_ONLY = "tensorlab keeps every tensor in ordinary memory, on the CPU."


class Device:
    """Where a storage lives.

    >>> torch.device("cuda", 0)
    device(type='cuda', index=0)
    """

    def __init__(self, type: str | int | Device, index: int | None = None) -> None:
        if isinstance(type, int):
            refuse_accelerator()
        if not isinstance(type, (str, Device)):
            raise TypeError(f"a device is named by a string such as 'cpu', not by {type!r}.")
        self.type, colon, number = str(type).partition(":")
        if self.type not in _TYPES or (colon and not number.isdecimal()):
            raise RuntimeError(
                f"Expected one of {', '.join(_TYPES)} device type at start of device string: {type}"
            )
        self.index = int(number) if colon else index

    def __str__(self) -> str:
        return self.type if self.index is None else f"{self.type}:{self.index}"

    def __repr__(self) -> str:
        index = "" if self.index is None else f", index={self.index}"
        return f"device(type={self.type!r}{index})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Device) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))


CPU = Device("cpu")
DeviceName = str | int | Device


def require_cpu(device: DeviceName | None) -> None:
    kind = "cpu" if device is None else Device(device).type
    if kind in ("cuda", "xpu"):
        raise AssertionError(
            f"Torch not compiled with {kind.upper()} enabled. {_CPU_ONLY} Code that runs anywhere "
            f'asks first: device = "{kind}" if torch.{kind}.is_available() else "cpu".'
        )
    if kind != "cpu":
        raise RuntimeError(f"PyTorch is not linked with support for {kind} devices. {_CPU_ONLY}")


def refuse_accelerator() -> NoReturn:
    raise RuntimeError(f"Cannot access accelerator device when none is available. {_CPU_ONLY}")


def refuse_pinning() -> NoReturn:
    raise RuntimeError(
        "Cannot access accelerator device when none is available. Pinned memory only speeds up "
        f"copies to an accelerator, and {_CPU_ONLY} Leave out pin_memory."
    )

"""The controls above a picture. Each is a description: the browser makes the form element."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from typing import Any


class InputError(ValueError):
    """What was typed or chosen cannot be used. The message is shown, and the picture stays."""


@dataclass(frozen=True)
class Control:
    """`on_change` takes the new value. It raises `InputError` before it changes anything."""

    name: str
    on_change: Callable[[Any], object]
    _: KW_ONLY
    before: str = ""
    after: str = ""
    colour: str = "muted"

    def accept(self, value: Any) -> None:
        self.on_change(value)


@dataclass(frozen=True)
class TextBox(Control):
    value: str
    hint: str = ""
    length: int = 36  # characters

    def accept(self, value: Any) -> None:
        if not isinstance(value, str):
            raise TypeError(f"{self.name} must be text in quotes, not {type(value).__name__}")
        self.on_change(value)


@dataclass(frozen=True)
class Slider(Control):
    """A whole number from `low` to `high`, both included."""

    value: int
    low: int
    high: int

    def accept(self, value: Any) -> None:
        self.on_change(_within(self, value))


@dataclass(frozen=True)
class Player(Slider):
    """A slider with a button that plays it."""


@dataclass(frozen=True)
class Range(Control):
    """A start and a stop, on one track."""

    value: tuple[int, int]
    low: int
    high: int

    def accept(self, value: Any) -> None:
        self.on_change([_within(self, end) for end in value])


@dataclass(frozen=True)
class Choice(Control):
    value: str
    options: Sequence[str]

    def accept(self, value: Any) -> None:
        if value not in self.options:
            raise InputError(f"{self.name} is one of {', '.join(self.options)}, not {value!r}.")
        self.on_change(value)


@dataclass(frozen=True)
class Button(Control):
    """Its name is its label, and its value is None."""


@dataclass(frozen=True)
class Upload(Control):
    """Its value is the chosen file's bytes."""

    types: str = "image/*"


@dataclass(frozen=True)
class Pointer(Control):
    """Has no element of its own: cells and images whose `action` is its name report to it."""


def _within(control: Slider | Range, value: Any) -> int:
    if not isinstance(value, Integral):
        raise TypeError(f"{control.name} takes whole numbers, not {value!r}")
    if not control.low <= int(value) <= control.high:
        limits = f"from {control.low} to {control.high}"
        raise InputError(f"{control.name} goes {limits}, not to {value}.")
    return int(value)

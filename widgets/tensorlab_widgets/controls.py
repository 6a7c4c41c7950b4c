"""The controls above a picture. Each is a description: the browser makes the form element."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from numbers import Integral
from typing import Any

from tensorlab.language import say


class InputError(ValueError):
    """What was typed or chosen cannot be used. The message is shown, and the picture stays."""


@dataclass(frozen=True)
class Control:
    """`on_change` takes the new value. It raises `InputError` before it changes anything.

    The name is a key, alike in every language. The label, if it differs, is what a user reads.
    """

    name: str
    on_change: Callable[[Any], object]
    _: KW_ONLY
    label: str = ""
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
    enter: str = ""  # the name of a button that the Enter key presses

    def accept(self, value: Any) -> None:
        if not isinstance(value, str):
            given = type(value).__name__
            raise TypeError(
                say("{name} must be text in quotes, not {kind}", name=self.name, kind=given)
            )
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
    labels: Mapping[str, str] = field(default_factory=dict)  # of options that are not code

    def accept(self, value: Any) -> None:
        if value not in self.options:
            raise InputError(
                say(
                    "{name} is one of {options}, not {value}.",
                    name=self.name,
                    options=", ".join(self.options),
                    value=repr(value),
                )
            )
        self.on_change(value)


@dataclass(frozen=True)
class Button(Control):
    """Its value is None."""


@dataclass(frozen=True)
class Upload(Control):
    """Its value is an image file's bytes. The browser turns what it can decode into a PPM."""


@dataclass(frozen=True)
class Pointer(Control):
    """Has no element of its own: cells and images whose `action` is its name report to it."""


def element_player(go: Callable[[int], None], element: int, count: int) -> Player:
    """For going through a tensor element by element."""
    caption = say("element {element} of {count}", element=element, count=count)
    return Player("element", go, element, 1, count, label=say("element"), after=caption)


def no_such_element(element: object, last: int) -> ValueError:
    asked = repr(element)
    return ValueError(
        say("element counts from 1 to {last}, so it cannot be {element}", last=last, element=asked)
    )


def _within(control: Slider | Range, value: Any) -> int:
    if not isinstance(value, Integral):
        raise TypeError(
            say("{name} takes whole numbers, not {value}", name=control.name, value=repr(value))
        )
    if not control.low <= int(value) <= control.high:
        raise InputError(
            say(
                "{name} goes from {low} to {high}, not to {value}.",
                name=control.name,
                low=control.low,
                high=control.high,
                value=value,
            )
        )
    return int(value)

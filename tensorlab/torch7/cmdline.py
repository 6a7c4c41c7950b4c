"""Torch7's command lines. `argparse` cannot stand in: its flags, numbers and help all differ."""

import sys
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, NoReturn

from tensorlab.torch7.scalars import is_number


class _Entry(NamedTuple):
    label: str
    help: str | None
    default: Any = None


class CmdLine:
    """Declare options and arguments, then `parse` a list of words into a dict."""

    _typename = "torch.CmdLine"

    def __init__(self) -> None:
        self._defaults: dict[str, Any] = {}
        self._arguments: list[str] = []
        self._help: list[str | _Entry] = []

    def text(self, line: str = "") -> None:
        """Add a line to the help."""
        self._help.append(line)

    def option(self, key: str, default: Any = None, help: str | None = None) -> None:
        """Declare an option, of the type of its default. A boolean one takes no value."""
        if not isinstance(default, str | bool) and not is_number(default):
            raise TypeError(f"option {key} needs a default: a number, a string or a boolean")
        self._defaults[key] = default
        self._help.append(_Entry(key, help, default))

    def argument(self, key: str, help: str | None = None) -> None:
        """Declare a word that must be given, in this order."""
        self._arguments.append(_name(key))
        self._help.append(_Entry(f"<{_name(key)}>", help))

    def default(self) -> dict[str, Any]:
        """What `parse` gives for the options if none is mentioned."""
        return {_name(key): default for key, default in self._defaults.items()}

    def parse(self, words: Sequence[str] | None = None) -> dict[str, Any]:
        """Read the words, by default the program's own. Bad input prints the help and exits."""
        if isinstance(words, str):
            raise TypeError("parse takes a list of words; split the line first")
        remaining = iter(sys.argv[1:] if words is None else words)
        values, unfilled = self.default(), list(self._arguments)
        for word in remaining:
            if word in ("-h", "-help", "--help"):
                self.help()
                sys.exit(0)
            if word in self._defaults:
                values[_name(word)] = self._value(word, remaining)
            elif unfilled:
                values[unfilled.pop(0)] = word
            else:
                self._refuse(f"invalid argument: {word}")
        if unfilled:
            self._refuse(f"not enough arguments: <{unfilled[0]}> is missing")
        return values

    def _value(self, key: str, words: Iterator[str]) -> Any:
        default = self._defaults[key]
        if isinstance(default, bool):
            return not default
        word = next(words, None)
        if word is None:
            self._refuse(f"missing argument for option {key}")
        if isinstance(default, str):
            return word
        try:
            number = float.fromhex(word) if "x" in str(word).lower() else float(word)
        except ValueError:
            self._refuse(f"invalid type for option {key}: {word!r} should be a number")
        return int(number) if isinstance(default, int) and number.is_integer() else number

    def _refuse(self, reason: str) -> NoReturn:
        print(reason, file=sys.stderr)
        self.help()
        sys.exit(1)

    def help(self) -> None:
        """Print the usage, and every line in the order of its declaration."""
        print("Usage: [options]", *(f"<{name}>" for name in self._arguments))
        width = max((len(line.label) for line in self._help if isinstance(line, _Entry)), default=0)
        for line in self._help:
            print(_described(line, width) if isinstance(line, _Entry) else line)


def _name(key: str) -> str:
    return key.lstrip("-")


def _described(entry: _Entry, width: int) -> str:
    parts = [f"  {entry.label:{width}}"]
    if entry.help is not None:
        parts.append(entry.help)
    if isinstance(entry.default, bool):
        parts.append(f"[{entry.default}]".lower())
    elif entry.default is not None:
        parts.append(
            f"[{entry.default:.14g}]" if is_number(entry.default) else f"[{entry.default}]"
        )
    return " ".join(parts)

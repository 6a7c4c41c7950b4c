"""Numbers and names, as they go into a sentence."""

from __future__ import annotations

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Sequence
from string import ascii_uppercase

from tensorlab.language import say, say_count

# Chinese has no spaces: a line may break at any character, but punctuation stays with its word.
_CLOSING = "，。、；：？！）”"
_UNBROKEN = re.compile(f"( +|(?:（\1|“)?[^{_CLOSING}]\1(?:[{_CLOSING}]\1?)*)")


def amount(nbytes: int) -> str:
    """A quantity of memory.

    >>> amount(48), amount(12_582_912)
    ('48 bytes', '12.6 MB')
    """
    for unit, size in (("GB", 10**9), ("MB", 10**6)):
        if nbytes >= size:
            return f"{nbytes / size:,.1f} {unit}"
    return say_count("{count:,} byte", "{count:,} bytes", nbytes)


def listing(names: Sequence[str], most: int = 6) -> str:
    """Names joined by commas and a final "and".

    >>> listing(["a"]), listing(["a", "b", "c"]), listing(["a", "b", "c", "d"], most=2)
    ('a', 'a, b and c', 'a, b and 2 more')
    """
    if len(names) > most:
        return say(
            "{names} and {count} more", names=", ".join(names[:most]), count=len(names) - most
        )
    *start, last = names
    return say("{names} and {last}", names=", ".join(start), last=last) if start else last


def shortened(text: str, width: int) -> str:
    """Text that fits in `width`, having lost some of its middle if need be.

    >>> shortened("x.view(2, 6).transpose(0, 1).flatten()", 20)
    'x.vie…, 1).flatten()'
    """
    if len(text) <= width:
        return text
    start = width // 4
    return f"{text[:start]}…{text[start + 1 - width :]}"


def wrapped(text: str, width: int) -> list[str]:
    """Lines of at most `width` columns, never broken inside a shape.

    >>> wrapped("The shape (3, 4) is fine.", 14)
    ['The shape', '(3, 4) is', 'fine.']
    """
    glued = re.sub(r"\([-\w=×/, ]{1,60}\)", lambda shape: shape[0].replace(" ", "\0"), text)
    wrapper = textwrap.TextWrapper(width, break_on_hyphens=False)
    wrapper.wordsep_simple_re = _UNBROKEN
    lines = [line for part in _spread(glued).splitlines() for line in wrapper.wrap(part)]
    return [line.replace("\0", " ").replace("\1", "") for line in lines]


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """A table's lines, as a terminal shows them.

    >>> aligned([["结果", "(2, 3)"], ["x", "(6,)"]])
    ['结果  (2, 3)', 'x     (6,)']
    """
    cells = [[_spread(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).replace("\1", "").rstrip() for row in cells]


def _spread(text: str) -> str:
    """A Chinese character fills two columns, so a filler after it makes `len` count them."""
    return "".join(c + "\1" * (unicodedata.east_asian_width(c) in "WF") for c in text)


def storage_letter(number: int) -> str:
    """A to Z, then A2 to Z2, and so on."""
    lap, position = divmod(number, len(ascii_uppercase))
    return ascii_uppercase[position] + (str(lap + 1) if lap else "")


def typed_index(parts: Iterable[object]) -> str:
    """An index as a person would type it.

    >>> typed_index([slice(1, None, 2), -1, slice(None), None])
    '1::2, -1, :, None'
    """

    def text(part: object) -> str:
        if not isinstance(part, slice):
            return str(part)
        ends = ("" if end is None else str(end) for end in (part.start, part.stop, part.step))
        return ":".join(ends).removesuffix(":")

    return ", ".join(map(text, parts))

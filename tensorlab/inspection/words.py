"""Numbers and names, as they go into a sentence."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence
from string import ascii_uppercase


def amount(nbytes: int) -> str:
    """A quantity of memory.

    >>> amount(48), amount(12_582_912)
    ('48 bytes', '12.6 MB')
    """
    for unit, size in (("GB", 10**9), ("MB", 10**6)):
        if nbytes >= size:
            return f"{nbytes / size:,.1f} {unit}"
    return "1 byte" if nbytes == 1 else f"{nbytes:,} bytes"


def listing(names: Sequence[str], most: int = 6) -> str:
    """Names joined by commas and a final "and".

    >>> listing(["a"]), listing(["a", "b", "c"]), listing(["a", "b", "c", "d"], most=2)
    ('a', 'a, b and c', 'a, b and 2 more')
    """
    *start, last = [*names[:most], f"{len(names) - most} more"] if len(names) > most else names
    return f"{', '.join(start)} and {last}" if start else last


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
    """Lines of at most `width`, never broken inside a shape.

    >>> wrapped("The shape (3, 4) is fine.", 14)
    ['The shape', '(3, 4) is', 'fine.']
    """
    glued = re.sub(r"\([-\d, ]+\)", lambda shape: shape[0].replace(" ", "\0"), text)
    paragraphs = [textwrap.wrap(part, width, break_on_hyphens=False) for part in glued.splitlines()]
    return [line.replace("\0", " ") for lines in paragraphs for line in lines]


def storage_letter(number: int) -> str:
    """A to Z, then A2 to Z2, and so on."""
    lap, position = divmod(number, len(ascii_uppercase))
    return ascii_uppercase[position] + (str(lap + 1) if lap else "")

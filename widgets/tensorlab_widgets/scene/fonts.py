"""How wide text is. Layout measures it in DejaVu, and both painters keep to that width."""

import unicodedata
from functools import cache
from pathlib import Path

import matplotlib
from PIL import ImageFont

MONO_ADVANCE = 0.602  # of the font size
_MEASURING_SIZE = 256


def text_width(text: str, size: float, *, mono: bool = False, bold: bool = False) -> float:
    """The width of one line of text, in pixels.

    >>> round(text_width("stride", 10, mono=True))
    36
    """
    if mono and text.isascii():
        return len(text) * MONO_ADVANCE * size
    return size * sum(_advance(character, mono, bold) for character in text)


@cache
def _advance(character: str, mono: bool, bold: bool) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 1.0
    if mono:
        return MONO_ADVANCE
    return _sans(bold).getlength(character) / _MEASURING_SIZE


@cache
def _sans(bold: bool) -> ImageFont.FreeTypeFont:
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    path = Path(matplotlib.get_data_path(), "fonts", "ttf", name)
    return ImageFont.truetype(path, _MEASURING_SIZE)

"""The broadcasting rule as a table: two shapes flush right, and the size that each pair gives."""

from itertools import zip_longest

from tensorlab_widgets.scene.layout import Scene
from tensorlab_widgets.scene.marks import Box
from tensorlab_widgets.scene.shown import ShownTensor
from tensorlab_widgets.scene.words import code, label, shorten, table

TILE_WIDTH, TILE_HEIGHT = 68, 30


def lined_up(a: ShownTensor, b: ShownTensor) -> Scene:
    """A column for each dimension. A size that a shape lacks counts as 1."""
    names = [code(shorten(name, 20), size=14) for name in (a.name, b.name, "result")]
    pairs = list(zip_longest(reversed(a.shape), reversed(b.shape)))[::-1]
    colours = max(a.colours, b.colours, key=len)
    columns = [_column(*pair, colour) for pair, colour in zip(pairs, colours, strict=True)]
    return table(list(zip([*names, Scene()], *columns, strict=True)), gap=6, leading=4)


def _column(upper: int | None, lower: int | None, colour: str) -> list[Scene]:
    sizes = {size for size in (upper, lower) if size not in (None, 1)}
    if len(sizes) > 1:
        tiles = [_tile(str(text), "error", "error-tint", "error") for text in (upper, lower, "×")]
        return [*tiles, _word("clash", "error")]
    tiles = [
        _tile("(1)", "muted", None, "rule") if size is None else _tile(str(size), colour, "blank")
        for size in (upper, lower)
    ]
    result = _tile(str(max(sizes, default=1)), colour, None, colour)
    stretches = sizes and upper != lower
    return [*tiles, result, _word("stretch" if stretches else "equal", "muted")]


def _tile(text: str, colour: str, fill: str | None, ring: str | None = None) -> Scene:
    number = label(shorten(text, 13), colour=colour, size=16, mono=True, bold=True)
    width = max(TILE_WIDTH, number.width + 10)
    tile = Scene().add(Box(0, 0, width, TILE_HEIGHT, fill, ring))
    return tile.place(number, (width - number.width) / 2, (TILE_HEIGHT - number.height) / 2)


def _word(text: str, colour: str) -> Scene:
    word = label(text, colour=colour, size=12)
    return Scene().place(word, max(TILE_WIDTH - word.width, 0) / 2, 0)

"""Every colour in every picture.

A colour is either a role, such as "ink", which each theme gives a value of its own, or a
fixed "#rrggbb".
"""

from typing import Literal

Theme = Literal["light", "dark", "either"]  # "either" is transparent, and suits both pages

# On a page of unknown colour, ink is a mid tone, and what lies behind ink lets the page through.
ROLES = {  # role: (on a light page, on a dark page, on either)
    "paper": ("#ffffff", "#111111", "#00000000"),
    "ink": ("#1f2937", "#e8eaed", "#727984"),
    "muted": ("#5b6472", "#a5adba", "#747b87"),
    "blank": ("#f1f2f4", "#292c31", "#808a9922"),
    "faded": ("#767e8b", "#8b93a0", "#7b828e"),
    "rule": ("#c9ced6", "#4b515b", "#808a9970"),
    "view": ("#14602f", "#9be7b4", "#1f8a48"),
    "view-tint": ("#dcfce7", "#153a23", "#22c55e20"),
    "copy": ("#833b0b", "#fcd98a", "#b56a0c"),
    "copy-tint": ("#fef3c7", "#45320d", "#f5b70b24"),
    "error": ("#b4161b", "#ff9c9c", "#e03a3e"),
    "error-tint": ("#fee2e2", "#4a1c1c", "#ef444420"),
    "plain": ("#414b5a", "#c8cdd5", "#727984"),
    "plain-tint": ("#eceef1", "#30343a", "#808a991c"),
    "dim0": ("#c2410c", "#ff9d4d", "#d2520e"),
    "dim1": ("#1d4ed8", "#6ea8ff", "#3b73f0"),
    "dim2": ("#00786c", "#8ff0d4", "#008a7c"),
    "dim3": ("#7a1466", "#d67ac4", "#c446ac"),
    "dim4": ("#4a3b00", "#f5ee6a", "#8f7a00"),
}
DIMENSION_ROLES = [role for role in ROLES if role.startswith("dim")]

CELL_INK = "#1f2937"  # Cells are pale in both themes, so their text is always dark.

# Each ramp darkens from start to end, so its order can be read without seeing hue.
RAMPS = [
    ["#f7fcb4", "#c3f5c4", "#93e8e4", "#8bb8fb"],
    ["#ffeed6", "#fdcfcd", "#f9b4dc", "#dd9bf7"],
    ["#fff4c2", "#fddc86", "#fbbb6c", "#f2966f"],
    ["#eef0ff", "#d5d6fb", "#bfb8f3", "#a99be3"],
    ["#eaf5dc", "#cde4a9", "#a9d08b", "#7fb886"],
    ["#f3eee8", "#e0d4c7", "#cbb8a8", "#b39d94"],
]


def resolve(colour: str, theme: Theme) -> str:
    """The "#rrggbb" that a colour has in a theme, with an opacity after it if it has one.

    >>> resolve("paper", "dark"), resolve("#ff0000", "dark")
    ('#111111', '#ff0000')
    """
    if colour not in ROLES:
        return colour
    light, dark, either = ROLES[colour]
    return {"light": light, "dark": dark, "either": either}[theme]


def dimension_colour(number: int) -> str:
    """The colour of a dimension's labels, size, stride and hops."""
    return DIMENSION_ROLES[number % len(DIMENSION_ROLES)]


def dimension_colours(ndim: int) -> tuple[str, ...]:
    """The colours of a tensor that takes none from another."""
    return tuple(map(dimension_colour, range(ndim)))


def slot_colour(ramp: int, slot: int, slots: int) -> str:
    """The colour of one slot of a storage: its place along that storage's ramp.

    >>> slot_colour(0, 0, 12), slot_colour(0, 11, 12)
    ('#f7fcb4', '#8bb8fb')
    """
    stops = RAMPS[ramp % len(RAMPS)]
    position = slot / max(slots - 1, 1) * (len(stops) - 1)
    segment = min(int(position), len(stops) - 2)
    start, end = bytes.fromhex(stops[segment][1:]), bytes.fromhex(stops[segment + 1][1:])
    share = position - segment
    return "#" + bytes(round(a + (b - a) * share) for a, b in zip(start, end, strict=True)).hex()

"""Colours stay apart, and text stays readable, for colour-blind readers too."""

import itertools

import numpy as np
import pytest

from tensorlab_widgets.scene import palette

# Machado, Oliveira and Fernandes (2009), full severity, for linear RGB.
VISIONS = {
    "typical": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])


def xyz(colour, vision="typical"):
    rgb = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(rgb < 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return TO_XYZ @ np.clip(VISIONS[vision] @ linear, 0, 1)


def cielab(colour, vision):
    x, y, z = np.cbrt(xyz(colour, vision))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def contrast(a, b):
    darker, lighter = sorted([xyz(a)[1], xyz(b)[1]])
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("vision", VISIONS)
def test_dimensions_can_be_told_apart(theme, vision):
    colours = [palette.resolve(role, theme) for role in palette.DIMENSION_ROLES]
    for a, b in itertools.combinations(colours, 2):
        assert np.linalg.norm(cielab(a, vision) - cielab(b, vision)) > 15, (a, b)


@pytest.mark.parametrize("vision", VISIONS)
def test_every_ramp_darkens(vision):
    for ramp in palette.RAMPS:
        lightness = [cielab(colour, vision)[0] for colour in ramp]
        assert lightness == sorted(lightness, reverse=True), ramp


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_text_has_contrast(theme):
    pairs = [(role, "paper") for role in ("ink", "muted", "error", *palette.DIMENSION_ROLES)]
    pairs += [(tone, f"{tone}-tint") for tone in ("view", "copy", "error", "plain")]
    pairs += [(palette.CELL_INK, ramp[-1]) for ramp in palette.RAMPS]
    for pair in pairs:
        assert contrast(*(palette.resolve(colour, theme) for colour in pair)) >= 4.5, pair


@pytest.mark.parametrize("page", ["light", "dark"])
def test_a_still_can_be_read_on_either_page(page):
    for role in ("ink", "muted", "view", "copy", "error", *palette.DIMENSION_ROLES):
        assert contrast(palette.resolve(role, "either"), palette.resolve("paper", page)) >= 4, role

"""A picture in few colours, for small PNGs and for GIFs."""

import numpy as np
import PIL.Image
from numpy.typing import NDArray

MOST_COLOURS = 256
COLOURS_OF_A_PHOTOGRAPH = 12_000
SAME_COLOUR = 110  # squared distance in RGB, within which Pillow cannot tell two apart
UNNOTICED_LOSS = 30_000  # pixels × squared distance


def with_few_colours(image: PIL.Image.Image) -> PIL.Image.Image:
    """Keep the colours of flat areas, and spend few colours on the edges of letters.

    Pillow's fast method would merge neighbouring slots' colours, and pale grey with white.
    """
    found = image.getcolors(COLOURS_OF_A_PHOTOGRAPH)
    if found is None:
        return image.quantize(MOST_COLOURS, PIL.Image.Quantize.FASTOCTREE)
    counts = np.array([count for count, _ in found])
    colours = np.array([colour for _, colour in found])
    palette = PIL.Image.new("P", (1, 1))
    palette.putpalette(_most_missed(colours, counts))
    return image.quantize(palette=palette, dither=PIL.Image.Dither.NONE)


def _most_missed(colours: NDArray[np.int64], counts: NDArray[np.int64]) -> list[int]:
    """Keep taking the colour that those already taken stand in for worst."""
    error = np.full(len(colours), 3 * 255**2)
    taken: list[int] = []
    for _ in range(MOST_COLOURS):
        loss = np.where(error > SAME_COLOUR, counts * error, 0)
        if taken and loss.max() < UNNOTICED_LOSS:
            break
        worst = colours[loss.argmax()]
        error = np.minimum(error, ((colours - worst) ** 2).sum(axis=1))
        taken += worst.tolist()
    return taken

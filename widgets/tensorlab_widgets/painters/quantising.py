"""A picture in few colours, for small PNGs and for GIFs."""

import numpy as np
import PIL.Image

MOST_COLOURS = 256
COLOURS_OF_A_PHOTOGRAPH = 12_000
UNNOTICED_ERROR = 30_000  # pixels × squared distance in RGB


def with_few_colours(image: PIL.Image.Image) -> PIL.Image.Image:
    """Keep flat areas exact, and spend few colours on the edges of letters.

    Pillow's fast method would merge neighbouring slots' colours, and pale grey with white.
    """
    found = image.getcolors(COLOURS_OF_A_PHOTOGRAPH)
    if found is None:
        return image.quantize(MOST_COLOURS, PIL.Image.Quantize.FASTOCTREE)
    counts = np.array([count for count, _ in found])
    colours = np.array([colour for _, colour in found], dtype=np.int32)
    error = np.full(len(found), 3 * 255**2)
    nearest = np.zeros(len(found), np.uint8)
    palette: list[int] = []
    for number in range(MOST_COLOURS):
        worst = np.argmax(counts * error)
        if palette and counts[worst] * error[worst] < UNNOTICED_ERROR:
            break
        distance = ((colours - colours[worst]) ** 2).sum(axis=1)
        nearest[distance < error] = number
        error = np.minimum(error, distance)
        palette += colours[worst].tolist()
    lookup = np.zeros(2**24, np.uint8)
    red, green, blue = colours.T
    lookup[red | green << 8 | blue << 16] = nearest
    packed = np.asarray(image.convert("RGBX")).view("<u4")[..., 0] & 0xFFFFFF
    result = PIL.Image.fromarray(lookup[packed])
    result.putpalette(palette)
    return result

"""Pictures as height × width × RGB bytes: a user's file, or one of our own."""

import io
import warnings
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import PIL.Image
import PIL.ImageDraw
import PIL.ImageOps
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
ImageSource = str | PathLike[str] | bytes | bytearray | memoryview | io.IOBase | PIL.Image.Image
IMAGE_SOURCES = (str, PathLike, bytes, bytearray, memoryview, io.IOBase, PIL.Image.Image)

MOST_PIXELS = 120_000_000
SAMPLE_SIZE = (64, 48)  # width and height
SMOOTHING = 4  # The sample is drawn this many times too large, and then shrunk.


def read_image(source: ImageSource | None = None) -> Pixels:
    """A new uint8 array of shape (height, width, 3), upright and in RGB order.

    `source` is a path, an open file, a file's bytes (such as an upload's `content`) or a Pillow
    image. Without one, you get a balloon.

    >>> read_image().shape
    (48, 64, 3)
    """
    if source is None:
        return np.array(_balloon())
    if isinstance(source, str | PathLike):
        with Path(source).expanduser().open("rb") as file:
            return _decoded(file, repr(str(source)))
    if isinstance(source, bytes | bytearray | memoryview):
        source = io.BytesIO(source)
    return _decoded(source, "That file")


def _decoded(source: Any, name: str) -> Pixels:
    """Pillow reads lazily, so an image that is already open can still turn out to be damaged."""
    with warnings.catch_warnings(action="ignore"):
        try:
            image = source if isinstance(source, PIL.Image.Image) else PIL.Image.open(source)
            return _in_rgb(image)
        except PIL.UnidentifiedImageError:
            message = f"{name} is not a picture that Pillow can read. Save it as PNG or JPEG."
        except PIL.Image.DecompressionBombError:
            message = f"{name} is too large: the limit is {MOST_PIXELS:,} pixels."
        except (OSError, SyntaxError) as error:  # Pillow calls a broken PNG a SyntaxError.
            message = f"{name} is damaged: {error}."
    raise ValueError(message)


def as_bytes(values: NDArray[np.float64], dtype: str) -> Pixels:
    """Brightness from 0 to 255. Values outside their dtype's usual range are stretched to fit.

    >>> as_bytes(np.array([0, 0.5, 1]), "float32"), as_bytes(np.array([-2.0, 2.0]), "float32")
    (array([  0, 128, 255], dtype=uint8), array([  0, 255], dtype=uint8))
    """
    finite = values[np.isfinite(values)]
    low, high = finite.min(initial=0), finite.max(initial=0)
    if low == 0 and dtype == "uint16":
        high = 65535
    elif low == 0 and high <= 1 and "int" not in dtype:
        high = 1
    elif low == 0:
        high = max(high, 255)
    shares = (np.nan_to_num(values, nan=low).clip(low, high) / 2 - low / 2) / (high / 2 - low / 2)
    return np.asarray(np.rint(255 * shares), dtype=np.uint8)


def _in_rgb(image: PIL.Image.Image) -> Pixels:
    if image.width * image.height > MOST_PIXELS:
        raise PIL.Image.DecompressionBombError(f"the limit is {MOST_PIXELS:,} pixels")
    image = PIL.ImageOps.exif_transpose(image) or image
    if image.mode.startswith(("I", "F")):  # Pillow would clip these deep greys at 255.
        deep = np.asarray(image)
        image = PIL.Image.fromarray(as_bytes(deep.astype(np.float64), deep.dtype.name))
    if image.has_transparency_data:
        paper = PIL.Image.new("RGBA", image.size, "white")
        image = PIL.Image.alpha_composite(paper, image.convert("RGBA"))
    return np.array(image.convert("RGB"))


def _balloon() -> PIL.Image.Image:
    """Red, green and blue each have a thing of their own, so the three planes differ plainly."""
    width, height = (SMOOTHING * side for side in SAMPLE_SIZE)
    fade = PIL.Image.linear_gradient("L").resize((width, height))
    image = PIL.ImageOps.colorize(fade, (20, 90, 235), (130, 200, 255))
    pen = PIL.ImageDraw.Draw(image)
    pen.ellipse((192, 14, 238, 60), fill=(255, 220, 40))  # the sun
    for puff in [(150, 82, 190, 104), (166, 70, 204, 104), (186, 82, 226, 104)]:
        pen.ellipse(puff, fill=(250, 250, 250))
    pen.ellipse((110, 132, 340, 260), fill=(20, 130, 50))  # two hills
    pen.ellipse((-80, 152, 190, 280), fill=(50, 190, 60))
    pen.line([(66, 104), (70, 126), (90, 126), (94, 104)], fill=(60, 40, 20), width=3)
    pen.rectangle((68, 122, 92, 138), fill=(120, 70, 20))  # the basket
    pen.polygon([(45, 77), (115, 77), (94, 108), (66, 108)], fill=(235, 30, 35))
    pen.ellipse((38, 12, 122, 96), fill=(235, 30, 35))
    return image.resize(SAMPLE_SIZE, PIL.Image.Resampling.BOX)

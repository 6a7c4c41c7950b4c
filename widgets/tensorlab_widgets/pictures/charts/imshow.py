"""`imshow`: tensors as the images that they hold."""

from typing import Any

import numpy as np

from tensorlab.language import say
from tensorlab_widgets.naming import caller_names
from tensorlab_widgets.picture import Picture, take_options
from tensorlab_widgets.pictures.charts.shared import Panel, Panels, as_array, by_name, heading
from tensorlab_widgets.scene.layout import Scene, column
from tensorlab_widgets.scene.marks import Image
from tensorlab_widgets.scene.plot import drawable
from tensorlab_widgets.scene.words import code, sentence

IMAGE_SIDE = 200
MOST_SAMPLES = 400  # along a side


def imshow(*tensors: Any, between: tuple[float, float] | None = None, **named: Any) -> Picture:
    """Draw tensors of shape (H, W), (H, W, 3) or (H, W, 4) as images. Name them as in `show`.

    `between` gives the values of black and white. Without it they are a grey image's least and
    greatest, and for colours 0 and 255, or 0 and 1 if they are floats.

    >>> imshow(ramp=np.arange(6).reshape(2, 3))
    ramp: shape (2, 3), black is 0, white is 5
    """
    if between is not None and not -np.inf < between[0] < between[1] < np.inf:
        raise ValueError(say("between is two finite numbers, the smaller first, such as -1, 2.5"))
    options = take_options(named)
    given = by_name(caller_names(tensors, named), tensors, named)
    return Panels({name: _panel(name, t, between) for name, t in given.items()}, gap=16, **options)


def _panel(name: str, tensor: Any, between: tuple[float, float] | None) -> Panel:
    tensor = tensor if hasattr(tensor, "shape") else as_array(tensor)  # a list, or Torch7's
    shape = tuple(tensor.shape)
    if 0 in shape or not (len(shape) == 2 or (len(shape) == 3 and shape[2] in (1, 3, 4))):
        raise ValueError(
            say(
                "{name} has shape {shape}. An image is (H, W), (H, W, 3) or (H, W, 4). If the "
                "channels come first, use .permute(1, 2, 0).",
                name=name,
                shape=shape,
            )
        )
    step = -(-max(shape[:2]) // MOST_SAMPLES)
    samples = np.atleast_3d(as_array(tensor[::step, ::step] if step > 1 else tensor))
    is_grey, is_whole = samples.shape[2] == 1, samples.dtype.kind in "iu"
    values = samples.astype(float)
    finite = values[drawable(values)]
    if between:
        black, white = between
    elif is_grey and finite.size and finite.min() < finite.max():
        black, white = finite.min(), finite.max()
    else:
        black, white = 0, 255 if is_whole else 1
    shares = np.nan_to_num((values.clip(black, white) - black) / (white - black))
    if shares.shape[2] == 4:
        shares = shares[..., :3] * shares[..., 3:] + 1 - shares[..., 3:]
    pixels = np.rint(255 * np.broadcast_to(shares, (*shares.shape[:2], 3))).astype(np.uint8)
    ends = {"black": f"{black:.4g}", "white": f"{white:.4g}"}
    is_cut = not ((black <= values) & (values <= white)).all()
    warning = say("Some values are not between {black} and {white}.", **ends) if is_cut else ""
    scale = say("black is {black}, white is {white}", **ends)
    facts = say("{name}: shape {shape}, {scale}", name=name, shape=shape, scale=scale)

    def draw() -> Scene:
        height, width = (max(size * (IMAGE_SIDE / max(shape[:2])), 4) for size in shape[:2])
        image = Scene().add(Image(0, 0, width, height, pixels))
        note = sentence(warning, IMAGE_SIDE, colour="error", size=12)
        return column(heading(name), image, code(str(shape), colour="muted", size=12), note, gap=3)

    return Panel(f"{facts} {warning}".rstrip(), draw)

"""`pixels`: a real picture, with its channels moved by `permute` and scrambled by `reshape`."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, Unpack

import numpy as np

from tensorlab.core.geometry import Index
from tensorlab.language import phrase, say, say_count
from tensorlab_widgets.controls import Choice, Control, InputError, Pointer, Slider, Upload
from tensorlab_widgets.images import MOST_PIXELS, as_bytes, is_image_source, read_image
from tensorlab_widgets.naming import caller_names
from tensorlab_widgets.picture import Options, Picture
from tensorlab_widgets.pictures.pixels.photo import Photo, block_side, shrunk
from tensorlab_widgets.scene.cells import value_text
from tensorlab_widgets.scene.layout import Scene, column, flow, room, row, tall_or_low
from tensorlab_widgets.scene.marks import Span
from tensorlab_widgets.scene.non_finite import pointed_out, sightings
from tensorlab_widgets.scene.palette import dimension_colour
from tensorlab_widgets.scene.panel import facts, question
from tensorlab_widgets.scene.shown import ShownTensor, ravel, unravel
from tensorlab_widgets.scene.strip import only, strip
from tensorlab_widgets.scene.words import badge, label, listed, sentence, title
from tensorlab_widgets.what_if.parsing import parse_chain
from tensorlab_widgets.what_if.stepping import take_step

Pixel = tuple[int, int]  # a row and a column

MODES = ("CHW", "BGR")
CHANNEL_COUNTS = (1, 3, 4)
WHOLE_SIDE, PLANE_SIDE = 256, 128
LOW_WIDTH, LOW_HEIGHT = 144, 108


class Layouts(NamedTuple):
    """A picture, and the right and the wrong way to put its channels at the other end."""

    source: Photo
    permuted: Photo
    reshaped: Photo


def pixels(
    image: object = None,
    mode: str = "CHW",
    pixel: tuple[int, int] | None = None,
    **options: Unpack[Options],
) -> Picture:
    """Follow one `pixel` of a picture: a file, a Pillow image, or a tensor (HWC, CHW or grey).

    Mode "CHW" sets `permute` beside `reshape`. Mode "BGR" reads the channels in both orders.

    >>> pixels(pixel=(12, 20))
    image: shape (48, 64, 3), stride (192, 3, 1), offset 0, uint8, storage A
    Pixel (12, 20) holds 235, 30 and 35, in slots 2364, 2365 and 2366.
    permute changes the strides, so every value keeps its row, column and channel. reshape...
    """
    if mode.upper() not in MODES:
        raise ValueError(say('the mode is "CHW" or "BGR", not {mode}', mode=repr(mode)))
    [name] = caller_names([image])
    return PhotoPicture(name, image, mode.upper(), pixel, **options)


class PhotoPicture(Picture):
    def __init__(
        self, name: str, image: Any, mode: str, pixel: Pixel | None, **options: Unpack[Options]
    ) -> None:
        self._why_not = ""
        if image is None or is_image_source(image):
            name, image = "image", self._read(image)
        super().__init__({} if image is None else {name: image}, **options)
        self._mode, self._pixel = mode, pixel
        if pixel is not None and self._layouts and tuple(pixel) != self.pixel:
            rows, columns = map(self._layouts.source.size, "HW")
            outside = phrase("pixel {pixel} is outside {rows} rows and {columns} columns")
            raise ValueError(say(outside, pixel=pixel, rows=rows, columns=columns))
        self.redraw()

    @property
    def image(self) -> Any:
        """The tensor that is drawn. A file or an upload is a uint8 array in HWC order."""
        return next(iter(self._originals.values()), None)

    @property
    def pixel(self) -> Pixel:
        assert self._layouts
        rows, columns = map(self._layouts.source.size, "HW")
        row, column = self._pixel or (rows // 4, columns * 5 // 16)
        return min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)

    def read_tensors(self) -> None:
        super().read_tensors()
        self._layouts: Layouts | None = None
        try:
            self._layouts = _layouts(*_as_photo(self.tensor)) if self.tensors else None
        except InputError as error:
            self._why_not = str(error)

    def controls(self) -> list[list[Control]]:
        yours = say("your picture")
        upload = Upload("your picture", self._upload, label=yours, before=yours)
        if not self._layouts:
            return [[upload]]
        mode = Choice("mode", partial(setattr, self, "_mode"), self._mode, MODES, label=say("mode"))
        sliders = [self._slider(self._layouts.source, axis) for axis in range(2)]
        return [[mode, upload], [*sliders, Pointer("pixel", self._click)]]

    def draw(self) -> Scene:
        if not self._layouts:
            why = sentence(self._why_not, colour="error")
            return column(badge(say("not a picture"), "error"), why)
        scene = partial(self._scene, self._layouts)
        return tall_or_low(scene) if self.projector else scene(False)

    def describe(self) -> str:
        if not self._layouts:
            return self._why_not
        source = self._layouts.source
        tensor, indices = source.tensor, source.indices(self.pixel)
        values = listed([value_text(value) for value in tensor.values(indices)])
        slots = listed([str(tensor.slot(i) + tensor.storage.first_index) for i in indices])
        held = say_count(
            "Pixel {pixel} holds {values}, in slot {slots}.",
            "Pixel {pixel} holds {values}, in slots {slots}.",
            len(indices),
            pixel=self._pixel_as_labelled(source),
            values=values,
            slots=slots,
        )
        return "\n".join([tensor.facts(), held, self._notice(source)])

    def _read(self, source: Any) -> object:
        try:
            return read_image(source)
        except OSError as error:
            file, why = repr(str(source)), error.strerror or error
            self._why_not = say("Cannot open {file}: {why}.", file=file, why=why)
        except ValueError as error:
            self._why_not = str(error)
        return None

    def _upload(self, data: bytes) -> None:
        try:
            image = read_image(data)
        except ValueError as error:
            raise InputError(str(error)) from None
        self._originals, self._pixel = {"image": image}, None
        self.read_tensors()

    def _slider(self, source: Photo, axis: int) -> Slider:
        name, label, letter = [("row", say("row"), "H"), ("column", say("column"), "W")][axis]
        value, last = self.pixel[axis], source.size(letter) - 1
        colour = source.tensor.colours[source.layout.index(letter)]
        move = partial(self._move, axis)
        caption = f"{value + source.tensor.first_index:<{len(str(last))}}"
        return Slider(
            name, move, value, 0, last, label=label, before=label, after=caption, colour=colour
        )

    def _move(self, axis: int, value: int) -> None:
        self._pixel = (self.pixel[0], value) if axis else (value, self.pixel[1])

    def _click(self, sample: list[int]) -> None:
        assert self._layouts
        step = block_side(*map(self._layouts.source.size, "HW"))
        self._pixel = sample[0] * step, sample[1] * step

    def _scene(self, layouts: Layouts, low: bool) -> Scene:
        source = layouts.source
        top = (
            self._two_orders(source, low)
            if self._mode == "BGR"
            else self._two_layouts(layouts, low)
        )
        top = pointed_out(top, source.tensor, sightings(source.tensor))
        notice = sentence(self._notice(source), 800)
        return column(top, self._storage(source, low), notice, gap=6 if low else 14)

    def _two_layouts(self, layouts: Layouts, low: bool) -> Scene:
        """In a low room the three stand side by side, without their channels taken apart."""
        source, permuted, reshaped = layouts
        given = _panel(source, source.indices(self.pixel), low, badge(source.layout))
        if self.hidden:
            asked = say("still the picture?")
            others = [question(photo.tensor.name, asked) for photo in (permuted, reshaped)]
            return flow(given, column(*others, gap=12), gap=28)
        view, same = badge(say("view"), "view"), badge(say("same picture"))
        is_view = reshaped.tensor.storage is source.tensor.storage
        cost = view if is_view else badge(say("copy"), "copy")
        outcome = badge(say("scrambled"), "error") if _scrambles(source) else same
        shapes = source.tensor.shape, reshaped.tensor.shape
        landed = [unravel(ravel(i, shapes[0]), shapes[1]) for i in source.indices(self.pixel)]
        right = _panel(permuted, permuted.indices(self.pixel), low, view, same)
        wrong = _panel(reshaped, landed, low, cost, outcome)
        if low:
            return flow(given, right, wrong, gap=20)
        if source.layout == "CHW":
            return column(given, flow(right, wrong), gap=14)
        return flow(given, column(right, wrong, gap=14), gap=28)

    def _two_orders(self, source: Photo, low: bool) -> Scene:
        rings, panels = source.indices(self.pixel), []
        side = _low_side(source) if low else min(1.25 * WHOLE_SIDE, max(room().width / 2 - 20, 200))
        for order, reader in (("RGB", "Pillow, matplotlib"), ("BGR", "OpenCV")):
            heading = title(say("read as {order}", order=order), badge(reader))
            panels.append(column(heading, source.whole(side, rings, order)))
        if self.hidden:
            panels[1] = question(say("read as {order}", order="BGR"), say("which colours change?"))
        return flow(*panels)

    def _storage(self, source: Photo, low: bool) -> Scene:
        """The followed pixel's slots among their neighbours, each with its channel's letter."""
        tensor, (row, middle) = source.tensor, self.pixel
        near = range(max(middle - 1, 0), min(middle + 2, source.size("W")))
        letters = {
            tensor.slot(index): letter
            for column in near
            for index, letter in zip(source.indices((row, column)), source.channels, strict=True)
        }
        own = [tensor.slot(index) for index in source.indices(self.pixel)]
        notes = {s: Span(letter, "ink" if s in own else "muted") for s, letter in letters.items()}
        slots = only(strip(tensor.storage, keep=notes, notes=notes, budget=len(notes) + 2), own)
        ringed = slots.with_cells(lambda c: c._replace(ring="ink") if c.slot in own else c)
        caption = say("Pixel {pixel} and its neighbours", pixel=self._pixel_as_labelled(source))
        return ringed if low else column(label(caption, colour="muted"), ringed, gap=6)

    def _pixel_as_labelled(self, source: Photo) -> Index:
        return tuple(int(index) + source.tensor.first_index for index in self.pixel)

    def _notice(self, source: Photo) -> str:
        if self.hidden:
            return say("What will each one look like?")
        if self._mode == "BGR":
            return _about_orders(source)
        if not _scrambles(source):
            return say(
                "With one channel or one pixel nothing has to move: permute and reshape agree."
            )
        return say(
            "permute changes the strides, so every value keeps its row, column and channel. "
            "reshape keeps the reading order and cuts it up anew, so the ringed values land "
            "in the wrong places."
        )


def _as_photo(tensor: ShownTensor) -> tuple[ShownTensor, str]:
    """Channels are taken to be last if they can be. Of a batch, the first picture is drawn."""
    name, geometry = tensor.name, tensor.geometry
    if tensor.ndim == 2:
        name, geometry = f"{name}[:, :, None]", geometry.unsqueeze(2)
    while len(geometry.shape) > 3 and tensor.numel:
        name, geometry = f"{name}[{tensor.first_index}]", geometry.select(0, 0)
    for layout in ("HWC", "CHW") if tensor.ndim > 1 and tensor.numel else ():
        if geometry.shape[layout.index("C")] in CHANNEL_COUNTS:
            colours = tuple(dimension_colour("HWC".index(letter)) for letter in layout)
            return tensor.viewed(name, geometry, colours), layout
    raise InputError(
        say(
            "{name} has shape {shape}. A picture has rows and columns of pixels, and may have 1, 3 "
            "or 4 channels before or after them.",
            name=tensor.name,
            shape=tensor.shape,
        )
    )


def _layouts(tensor: ShownTensor, layout: str) -> Layouts:
    if tensor.numel > MOST_PIXELS * tensor.shape[layout.index("C")]:
        large = phrase("{name} is too large: the limit is {limit:,} pixels.")
        raise InputError(say(large, name=tensor.name, limit=MOST_PIXELS))
    if (values := tensor.window()) is None:
        raise InputError(say("{name} has no values to draw.", name=tensor.name))
    other = "CHW" if layout == "HWC" else "HWC"
    order = tuple(layout.index(letter) for letter in other)
    shape = tuple(tensor.shape[dim] for dim in order)
    colours = tuple(tensor.colours[dim] for dim in order)
    permuted, reshaped = (
        replace(take_step(tensor, step, 1), name=step.source, colours=colours)
        for step in parse_chain(f"permute{order}.reshape{shape}")
    )
    means = np.array([shrunk(values, layout), shrunk(values.reshape(shape), other)])
    right, wrong = as_bytes(means, tensor.dtype)  # together, so that both are equally bright
    return Layouts(
        Photo(tensor, layout, right), Photo(permuted, other, right), Photo(reshaped, other, wrong)
    )


def _scrambles(source: Photo) -> bool:
    return source.size("C") > 1 and source.size("H") * source.size("W") > 1


def _about_orders(source: Photo) -> str:
    if source.channels == "L":
        return say("A grey picture has one channel, so there is no order to get wrong.")
    dim = source.layout.index("C")
    index = ", ".join([":"] * dim + ["[2, 1, 0, 3]"])
    cure = f".flip({dim})" if source.channels == "RGB" else f"[{index}]"
    return say(
        "Both are the same storage: nothing in a tensor says which channel is red. Read in the "
        "wrong order, red and blue trade places. {code} swaps them, in a copy.",
        code=source.tensor.name + cure,
    )


def _low_side(photo: Photo) -> float:
    """The longer side of a picture that is no higher than a low room allows."""
    return min(LOW_WIDTH, LOW_HEIGHT * max(photo.size("W") / photo.size("H"), 1))


def _panel(photo: Photo, rings: list[Index], low: bool, *badges: Scene) -> Scene:
    tensor = photo.tensor
    lines = facts(tensor, "shape", "stride")
    if low:
        picture = row(photo.whole(_low_side(photo), rings), column(*badges, gap=4), gap=6)
        return column(title(tensor.name), picture, lines, gap=2)
    if photo.layout == "HWC":
        return column(title(tensor.name, *badges), photo.whole(WHOLE_SIDE, rings), lines, gap=4)
    lines = flow(facts(tensor, "shape"), facts(tensor, "stride"), gap=24)
    return column(title(tensor.name, *badges), photo.planes(PLANE_SIDE, rings), lines, gap=4)

"""`pixels`: a real picture, with its channels moved by `permute` and scrambled by `reshape`."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, Unpack

from tensorlab.core.geometry import Geometry
from tensorlab_widgets.controls import Choice, Control, InputError, Pointer, Slider, Upload
from tensorlab_widgets.images import IMAGE_SOURCES, read_image
from tensorlab_widgets.naming import caller_names
from tensorlab_widgets.picture import Options, Picture
from tensorlab_widgets.scene.cells import value_text
from tensorlab_widgets.scene.layout import Scene, column, flow, row
from tensorlab_widgets.scene.marks import Index, Span
from tensorlab_widgets.scene.palette import dimension_colour
from tensorlab_widgets.scene.panel import coloured, question
from tensorlab_widgets.scene.photo import Photo
from tensorlab_widgets.scene.shown import ShownTensor, ravel, shown, unravel
from tensorlab_widgets.scene.strip import only, strip
from tensorlab_widgets.scene.words import badge, code, label, listed, sentence, title

MODES = ("CHW", "BGR")
CHANNEL_COUNTS = (1, 3, 4)
WHOLE_SIDE, PLANE_SIDE = 256, 128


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
        raise ValueError(f'the mode is "CHW" or "BGR", not {mode!r}')
    [name] = caller_names([image])
    return Pixels(name, image, mode.upper(), pixel, **options)


class Pixels(Picture):
    def __init__(
        self,
        name: str,
        image: Any,
        mode: str,
        pixel: tuple[int, int] | None,
        **options: Unpack[Options],
    ) -> None:
        self._unreadable = ""
        if image is None or isinstance(image, IMAGE_SOURCES):
            name, image = "image", self._read(image)
        super().__init__({} if image is None else {name: image}, **options)
        self._mode, self._pixel = mode, pixel
        self._arrange()
        if pixel is not None and self._layouts and tuple(pixel) != self.pixel:
            rows, columns = map(self._layouts.source.size, "HW")
            raise ValueError(f"pixel {pixel} is outside {rows} rows and {columns} columns")
        self.redraw()

    @property
    def image(self) -> Any:
        """The tensor that is drawn. A file or an upload is a uint8 array in HWC order."""
        return next(iter(self._originals.values()), None)

    @property
    def pixel(self) -> tuple[int, int]:
        assert self._layouts
        rows, columns = map(self._layouts.source.size, "HW")
        row, column = self._pixel or (rows // 4, columns * 5 // 16)
        return min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)

    def redraw(self) -> None:
        if self._arranged is not self.tensors:  # Moving a control need not sample it again.
            self._arrange()
        super().redraw()

    def controls(self) -> list[list[Control]]:
        upload = Upload("your picture", self._upload, before="your picture")
        if not self._layouts:
            return [[upload]]
        mode = Choice("mode", self._choose, self._mode, MODES)
        sliders = [self._slider(self._layouts.source, axis) for axis in range(2)]
        return [[mode, upload], [*sliders, Pointer("pixel", self._click)]]

    def draw(self) -> Scene:
        if not self._layouts:
            return column(
                badge("not a picture", "error"), sentence(self._why_not(), colour="error")
            )
        source = self._layouts.source
        top = self._two_orders(source) if self._mode == "BGR" else self._two_layouts(self._layouts)
        return column(top, self._storage(source), sentence(self._notice(source), 800), gap=14)

    def describe(self) -> str:
        if not self._layouts:
            return self._why_not()
        source = self._layouts.source
        tensor, indices = source.tensor, source.indices(self.pixel)
        values = listed([value_text(value) for value in tensor.values(indices)])
        slots = listed([str(tensor.slot(i) + tensor.storage.first_index) for i in indices])
        held = (
            f"{self._pixel_name(source)} holds {values}, in slot{'s' * (len(indices) > 1)} {slots}."
        )
        return "\n".join([tensor.facts(), held, self._notice(source)])

    def _read(self, source: Any) -> object:
        try:
            return read_image(source)
        except OSError as error:
            self._unreadable = f"Cannot open {str(source)!r}: {error.strerror or error}."
        except ValueError as error:
            self._unreadable = str(error)
        return None

    def _arrange(self) -> None:
        self._arranged = self.tensors
        photos = (_as_photo(tensor) for tensor in self.tensors.values())
        self._layouts = next((_layouts(photo) for photo in photos if photo), None)

    def _why_not(self) -> str:
        for tensor in self.tensors.values():
            return (
                f"{tensor.name} has shape {tensor.shape}. A picture has rows and columns of "
                "pixels, and may have 1, 3 or 4 channels before or after them."
            )
        return self._unreadable

    def _upload(self, data: bytes) -> None:
        try:
            image = read_image(data)
        except ValueError as error:
            raise InputError(str(error)) from None
        self._originals, self._pixel = {"image": image}, None
        self.tensors = shown(self._originals, frozen=not self.live)

    def _choose(self, mode: str) -> None:
        self._mode = mode

    def _slider(self, source: Photo, axis: int) -> Slider:
        name, letter = [("row", "H"), ("column", "W")][axis]
        value, last = self.pixel[axis], source.size(letter) - 1
        colour = source.tensor.colours[source.layout.index(letter)]
        move = partial(self._move, axis)
        caption = f"{value + source.tensor.first_index:<{len(str(last))}}"
        return Slider(name, move, value, 0, last, before=name, after=caption, colour=colour)

    def _move(self, axis: int, value: int) -> None:
        self._pixel = (self.pixel[0], value) if axis else (value, self.pixel[1])

    def _click(self, sample: list[int]) -> None:
        assert self._layouts
        step = self._layouts.source.step
        self._pixel = sample[0] * step, sample[1] * step

    def _two_layouts(self, layouts: Layouts) -> Scene:
        source, permuted, reshaped = layouts
        given = _panel(source, source.indices(self.pixel), badge(source.layout))
        if self.hidden:
            others = [question(p.tensor.name, "still the picture?") for p in (permuted, reshaped)]
            return flow(given, column(*others, gap=12), gap=28)
        is_view = source.tensor.geometry.try_view(reshaped.tensor.shape) is not None
        cost = badge("view", "view") if is_view else badge("copy", "copy")
        outcome = badge("scrambled", "error") if _scrambles(source) else badge("same picture")
        shapes = source.tensor.shape, reshaped.tensor.shape
        landed = [unravel(ravel(i, shapes[0]), shapes[1]) for i in source.indices(self.pixel)]
        kept = [badge("view", "view"), badge("same picture")]
        right = _panel(permuted, permuted.indices(self.pixel), *kept)
        wrong = _panel(reshaped, landed, cost, outcome)
        if source.layout == "CHW":
            return column(given, flow(right, wrong), gap=14)
        return flow(given, column(right, wrong, gap=14), gap=28)

    def _two_orders(self, source: Photo) -> Scene:
        rings, panels = source.indices(self.pixel), []
        for order, reader in (("RGB", "Pillow, matplotlib"), ("BGR", "OpenCV")):
            heading = title(f"read as {order}", badge(reader))
            panels.append(column(heading, source.whole(1.25 * WHOLE_SIDE, rings, order)))
        if self.hidden:
            panels[1] = question("read as BGR", "which colours change?")
        return flow(*panels)

    def _storage(self, source: Photo) -> Scene:
        """The followed pixel's slots among their neighbours, each with its channel's letter."""
        tensor, (row_index, column_index) = source.tensor, self.pixel
        near = range(max(column_index - 1, 0), min(column_index + 2, source.size("W")))
        letters = {
            tensor.slot(source.index(row_index, column, channel)): letter
            for column in near
            for channel, letter in enumerate(source.channels)
        }
        own = [tensor.slot(index) for index in source.indices(self.pixel)]
        notes = {s: Span(letter, "ink" if s in own else "muted") for s, letter in letters.items()}
        slots = only(strip(tensor.storage, keep=notes, notes=notes, budget=len(notes) + 4), own)
        ringed = slots.with_cells(lambda c: c._replace(ring="ink") if c.slot in own else c)
        caption = label(f"{self._pixel_name(source)} and its neighbours", colour="muted")
        return column(caption, ringed, gap=6)

    def _pixel_name(self, source: Photo) -> str:
        return f"Pixel {tuple(index + source.tensor.first_index for index in self.pixel)}"

    def _notice(self, source: Photo) -> str:
        if self.hidden:
            return "What will each one look like?"
        if self._mode == "BGR":
            return _about_orders(source)
        if not _scrambles(source):
            return "With one channel or one pixel nothing has to move: permute and reshape agree."
        return (
            "permute changes the strides, so every value keeps its row, column and channel. "
            "reshape keeps the reading order and cuts it up anew, so the ringed values land "
            "in the wrong places."
        )


def _as_photo(tensor: ShownTensor) -> Photo | None:
    """Channels are taken to be last if they can be. Of a batch, the first picture is drawn."""
    name, geometry = tensor.name, tensor.geometry
    if tensor.ndim < 2 or tensor.numel == 0:
        return None
    if tensor.ndim == 2:
        name, geometry = f"{name}[:, :, None]", geometry.unsqueeze(2)
    while len(geometry.shape) > 3:
        name, geometry = f"{name}[{tensor.first_index}]", geometry.select(0, 0)
    for layout in ("HWC", "CHW"):
        if geometry.shape[layout.index("C")] in CHANNEL_COUNTS:
            colours = tuple(dimension_colour("HWC".index(letter)) for letter in layout)
            return Photo(replace(tensor.viewed(name, *geometry), colours=colours), layout)
    return None


def _layouts(source: Photo) -> Layouts:
    tensor, layout = source.tensor, "CHW" if source.layout == "HWC" else "HWC"
    order = tuple(source.layout.index(letter) for letter in layout)
    moved = tensor.geometry.permute(order)
    colours = tuple(tensor.colours[dim] for dim in order)
    recut = tensor.geometry.try_view(moved.shape) or Geometry.contiguous(moved.shape)
    permuted = replace(tensor.viewed(f".permute{order}", *moved), colours=colours)
    reshaped = replace(tensor.viewed(f".reshape{moved.shape}", *recut), colours=colours)
    return Layouts(source, Photo(permuted, layout), Photo(reshaped, layout, tensor))


def _scrambles(source: Photo) -> bool:
    return source.size("C") > 1 and source.size("H") * source.size("W") > 1


def _about_orders(source: Photo) -> str:
    if source.channels == "L":
        return "A grey picture has one channel, so there is no order to get wrong."
    dim = source.layout.index("C")
    index = ", ".join([":"] * dim + ["[2, 1, 0, 3]"])
    cure = f".flip({dim})" if source.channels == "RGB" else f"[{index}]"
    return (
        "Both are the same storage: nothing in a tensor says which channel is red. Read in the "
        f"wrong order, red and blue trade places. {source.tensor.name}{cure} swaps them, in a copy."
    )


def _panel(photo: Photo, rings: list[Index], *badges: Scene) -> Scene:
    tensor = photo.tensor
    draw = (
        partial(photo.planes, PLANE_SIDE)
        if photo.layout == "CHW"
        else partial(photo.whole, WHOLE_SIDE)
    )
    facts = [
        code(f"{word} ", *coloured(numbers, tensor.colours), colour="muted")
        for word, numbers in (("shape ", tensor.shape), ("stride", tensor.strides))
    ]
    lines = row(*facts, gap=24) if photo.layout == "CHW" else column(*facts, gap=1)
    return column(title(tensor.name, *badges), draw(rings), lines, gap=4)

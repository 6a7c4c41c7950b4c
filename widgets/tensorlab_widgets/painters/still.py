"""A scene as a PNG, SVG, PDF or GIF, painted by matplotlib."""

import io
import warnings
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import matplotlib
import numpy as np
import PIL.Image
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontEntry, FontProperties, fontManager, get_font
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from tensorlab.language import say
from tensorlab_widgets.painters.quantising import with_few_colours
from tensorlab_widgets.scene.fonts import DATA, is_wide, text_width
from tensorlab_widgets.scene.layout import Scene
from tensorlab_widgets.scene.marks import (
    DASHES,
    LINE_WEIGHT,
    Arc,
    Box,
    Cell,
    Image,
    Label,
    Mark,
    Polyline,
    Span,
)
from tensorlab_widgets.scene.palette import Theme, resolve

POINTS_PER_INCH = 72
# DejaVu has no Chinese. Ours is always there, and the system's may have what is rarer still.
CHINESE_FONTS = ["TensorlabHei", "Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei"]


def to_png(scene: Scene, theme: Theme, scale: float, *, compact: bool = False) -> bytes:
    """`compact` keeps 256 colours, which makes the still in a notebook a third of the size."""
    image = _rasterise(scene, theme, scale)
    if compact:
        image = with_few_colours(image, finely=any(isinstance(m, Image) for m in scene.marks()))
    elif theme != "either":
        image = image.convert("RGB")
    png = io.BytesIO()
    image.save(png, "png", optimize=compact)
    return png.getvalue()


def to_gif(frames: Sequence[tuple[Scene, float]], theme: Theme, scale: float) -> bytes:
    """A looping film of scenes, each shown for its number of seconds."""
    width = max(scene.width for scene, _ in frames)
    height = max(scene.height for scene, _ in frames)
    framed = (Scene(width, height).place(scene, 0, 0) for scene, _ in frames)
    first, *rest = (with_few_colours(_rasterise(scene, theme, scale)) for scene in framed)
    for frame in (first, *rest):
        frame.putpalette(frame.getpalette("RGB") or [])
    durations = [round(1000 * seconds) for _, seconds in frames]
    gif = io.BytesIO()
    first.save(gif, "gif", save_all=True, append_images=rest, duration=durations, loop=0)
    return gif.getvalue()


def to_vector(scene: Scene, theme: Theme, scale: float, kind: str) -> bytes:
    """An "svg" or a "pdf", in which text stays text."""
    from matplotlib.figure import Figure  # Slow to import, and a notebook's stills do without it.

    inches = scale / POINTS_PER_INCH
    figure = Figure(figsize=(scene.width * inches, scene.height * inches))
    figure.add_artist(_Painter(scene, theme, scale, kind))
    file = io.BytesIO()
    with matplotlib.rc_context({"svg.fonttype": "none", "pdf.fonttype": 42, "savefig.bbox": None}):
        figure.savefig(file, format=kind, dpi=POINTS_PER_INCH)
    return file.getvalue()


def _rasterise(scene: Scene, theme: Theme, scale: float) -> PIL.Image.Image:
    width, height = int(scene.width * scale), int(scene.height * scale)
    renderer: Any = RendererAgg(width, height, POINTS_PER_INCH)  # type: ignore[no-untyped-call]
    _Painter(scene, theme, scale, "png").draw(renderer)
    return PIL.Image.fromarray(np.asarray(renderer.buffer_rgba()))


class _Painter(Artist):
    """Draws a scene for a "png", an "svg" or a "pdf", at one pixel to the point.

    It is one artist for the whole scene: an artist for each mark is many times slower.
    """

    def __init__(self, scene: Scene, theme: Theme, scale: float, kind: str) -> None:
        super().__init__()
        self.scene, self.theme, self.scale, self.kind = scene, theme, scale, kind

    def draw(self, renderer: RendererBase) -> None:
        self.renderer, self.height = renderer, renderer.get_canvas_width_height()[1]
        self.to_canvas = Affine2D().scale(self.scale, -self.scale).translate(0, self.height)
        self.paint(Box(-1, -1, self.scene.width + 2, self.scene.height + 2, "paper", radius=0))
        for mark in self.scene.marks():
            self.paint(mark)

    def paint(self, mark: Mark) -> None:
        match mark:
            case Cell():
                for part in mark.parts():
                    self.paint(part)
            case Label():
                self._text(mark)
            case Box():
                self._box(mark)
            case Arc():
                self._arc(mark)
            case Polyline():
                self._polyline(mark)
            case Image():
                self._image(mark)

    def _text(self, label: Label) -> None:
        if missing := "".join(dict.fromkeys(c for c in label.text if not _has_glyph(c))):
            message = say(
                "No font here has {characters}, so a still shows a box.", characters=missing
            )
            warnings.warn(message, stacklevel=1)
        x = label.x
        for span in label.spans:
            if span.text.strip():
                self._write(span, x, label)
            x += text_width(span.text, label.size, mono=label.mono, bold=label.bold)

    def _write(self, span: Span, x: float, label: Label) -> None:
        """For pixels, filling the outlines of letters is several times faster than typesetting.

        An SVG's reader may have no Chinese font, so Chinese is outlines, under invisible text.
        """
        is_outlined = self.kind == "png" or (self.kind == "svg" and any(map(is_wide, span.text)))
        if is_outlined:
            self._fill_outlines(span, x, label)
        if self.kind != "png":
            self._typeset(span, x, label, opacity=0 if is_outlined else 1)

    def _typeset(self, span: Span, x: float, label: Label, opacity: float) -> None:
        font = _font(label.size * self.scale, label.mono, label.bold, span.text.isascii())
        x, y = self.to_canvas.transform((x, label.baseline))
        y = self.height - y if self.renderer.flipy() else y
        self.renderer.draw_text(self._pen(span.colour, 0, opacity), x, y, span.text, font, 0)

    def _fill_outlines(self, span: Span, x: float, label: Label) -> None:
        size = label.size * self.scale
        left, baseline = x * self.scale, self.height - label.baseline * self.scale
        place = Affine2D.from_values(size, 0, 0, size, left, baseline)
        pen = self._pen(span.colour)
        pen.set_snap(False)
        outline = _outline(span.text, label.mono, label.bold)
        self.renderer.draw_path(pen, outline, place, self._rgba(span.colour))

    def _box(self, box: Box) -> None:
        if box.fill == "paper" and self.kind == "png":  # Even if transparent, it hides things.
            edges = (box.x, box.y, box.x + box.width, box.y + box.height)
            left, top, right, bottom = (max(round(edge * self.scale), 0) for edge in edges)
            pixels = np.asarray(self.renderer.buffer_rgba())  # type: ignore[attr-defined]
            pixels[top:bottom, left:right] = np.rint(255 * np.array(self._rgba("paper")))
        outline = _rounded_rectangle(box.width, box.height, box.radius)
        placed = Path(outline.vertices + np.array([box.x, box.y]), outline.codes)
        pen = self._pen(box.ring or "ink", width=2 if box.ring else 0)
        self.renderer.draw_path(pen, placed, self.to_canvas, self._rgba(box.fill))

    def _arc(self, arc: Arc) -> None:
        pen = self._pen(arc.colour, arc.weight, arc.opacity)
        curve = Path(arc.points(), [Path.MOVETO, Path.CURVE3, Path.CURVE3])
        self.renderer.draw_path(pen, curve, self.to_canvas)
        if arc.arrow:
            pen.set_linewidth(0)
            head = Path(arc.arrowhead())
            self.renderer.draw_path(pen, head, self.to_canvas, pen.get_rgb())

    def _polyline(self, line: Polyline) -> None:
        pen = self._pen(line.colour, LINE_WEIGHT)
        if line.dashed:
            pen.set_dashes(0, [length * self.scale for length in DASHES])
        self.renderer.draw_path(pen, Path(line.points + np.array([line.x, line.y])), self.to_canvas)

    def _image(self, image: Image) -> None:
        size = (max(round(image.width * self.scale), 1), max(round(image.height * self.scale), 1))
        pixels = PIL.Image.fromarray(image.pixels).resize(size, PIL.Image.Resampling.NEAREST)
        bottom_up = np.asarray(pixels.convert("RGBA"))[::-1].copy()
        x, y = self.to_canvas.transform((image.x, image.y + image.height))
        self.renderer.draw_image(self._pen("ink"), round(x), round(y), bottom_up)

    def _pen(self, colour: str, width: float = 0, opacity: float = 1) -> GraphicsContextBase:
        pen = self.renderer.new_gc()
        red, green, blue, alpha = to_rgba(resolve(colour, self.theme))
        pen.set_alpha(None if opacity == 1 else opacity)  # type: ignore[arg-type]
        pen.set_foreground((red, green, blue, alpha))
        pen.set_linewidth(width * self.scale)
        return pen

    def _rgba(self, colour: str | None) -> tuple[float, float, float, float] | None:
        return to_rgba(resolve(colour, self.theme)) if colour else None


@lru_cache(maxsize=4096)
def _outline(text: str, mono: bool, bold: bool) -> Path:
    """Text at size 1, with each letter where layout expects it."""
    letters, x = [], 0.0
    for character in text:
        if not character.isspace():
            letter = _letter(character, mono, bold)
            letters.append(Path(letter.vertices + np.array([x, 0]), letter.codes))
        x += text_width(character, 1, mono=mono, bold=bold)
    return Path.make_compound_path(*letters)


@cache
def _letter(character: str, mono: bool, bold: bool) -> Path:
    return TextPath((0, 0), character, size=1, prop=_font(1, mono, bold, character.isascii()))


@cache
def _font(size: float, mono: bool, bold: bool, is_ascii: bool) -> FontProperties:
    families = [*(["DejaVu Sans Mono"] if mono else []), "DejaVu Sans"]
    families += [] if is_ascii else _chinese_fonts()
    generic = "monospace" if mono else "sans-serif"
    return FontProperties(
        family=[*families, generic], size=size, weight="bold" if bold else "normal"
    )


@cache
def _has_glyph(character: str) -> bool:
    if character.isascii() or character.isspace():
        return True
    families = ["DejaVu Sans", "DejaVu Sans Mono", *_chinese_fonts()]
    files = (fontManager.findfont(FontProperties(family=[family])) for family in families)
    return any(get_font(file).get_char_index(ord(character)) for file in files)


@cache
def _chinese_fonts() -> list[str]:
    file, name = str(DATA / "chinese.ttf"), CHINESE_FONTS[0]
    for weight in (400, 700):  # It has no bold, and matplotlib would complain of that.
        fontManager.ttflist.append(FontEntry(fname=file, name=name, weight=weight, size="scalable"))
    installed = set(fontManager.get_font_names())
    return [family for family in CHINESE_FONTS if family in installed]


@cache
def _rounded_rectangle(width: float, height: float, radius: float) -> Path:
    right, bottom = width - radius, height - radius
    corners = [
        [(right, 0), (width, 0), (width, radius)],
        [(width, bottom), (width, height), (right, height)],
        [(radius, height), (0, height), (0, bottom)],
        [(0, radius), (0, 0), (radius, 0)],
    ]
    vertices = [(radius, 0), *(point for corner in corners for point in corner), (radius, 0)]
    codes = [Path.MOVETO, *[Path.LINETO, Path.CURVE3, Path.CURVE3] * 4, Path.CLOSEPOLY]
    return Path(vertices, codes)

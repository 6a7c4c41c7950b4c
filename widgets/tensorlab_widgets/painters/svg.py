"""A scene as SVG. Colours are CSS variables, so the page's theme needs no redrawing."""

import base64
import json
import struct
import zlib
from html import escape
from pathlib import Path

import numpy as np

from tensorlab.language import current
from tensorlab_widgets.images import Pixels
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
)
from tensorlab_widgets.scene.palette import ROLES

_VARIABLES = " ".join(f"--tl-{role}: light-dark({a}, {b});" for role, (a, b, _) in ROLES.items())
STYLE = f".tensorlab {{ {_VARIABLES} }}\n" + Path(__file__).with_name("picture.css").read_text()
_MARKS_STYLE = STYLE[STYLE.index(".tensorlab text") : STYLE.index(".tensorlab .arc")]
SCRIPT = Path(__file__).with_name("picture.js").read_text(encoding="utf-8")


def to_svg(scene: Scene, description: str, scale: float = 1) -> str:
    """An `<svg>` element with a line for each mark, so that `picture.js` can tell which changed."""
    opening = (
        f'<svg role="img" aria-label="{escape(description)}"'
        f' width="{scene.width * scale:.0f}" height="{scene.height * scale:.0f}"'
        f' viewBox="0 0 {scene.width:.0f} {scene.height:.0f}">'
    )
    lines = [opening, *map(_element, scene.marks()), "</svg>"]
    return "\n".join(line.replace("\n", "&#10;") for line in lines)


def to_svg_file(scene: Scene, description: str, scale: float = 1) -> str:
    """An SVG that carries its own style, and is light or dark as the page around it is."""
    opening, marks = to_svg(scene, description, scale).split("\n", 1)
    own = ' xmlns="http://www.w3.org/2000/svg" class="tensorlab">'
    font = 'font-family: "DejaVu Sans", Verdana, sans-serif;'
    style = f"svg.tensorlab {{ color-scheme: light dark; {_VARIABLES} {font} }} {_MARKS_STYLE}"
    return f"{opening[:-1]}{own}<style>{style}</style>{marks}"


def to_html(scene: Scene, description: str, scale: float = 1) -> str:
    """A whole page, which follows the reader's light or dark setting."""
    title = description.partition("\n")[0]
    return f"""<!doctype html>
<html lang="{escape(current())}" style="color-scheme: light dark">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{escape(title)}</title>
<style>{STYLE}</style>
<div class="tensorlab standalone">
<div class="canvas" tabindex="0">{to_svg(scene, description, scale)}</div>
<div class="notes"><div class="pointed mono" role="status"></div></div>
</div>
<script type="module">{SCRIPT}
followPointer(document.querySelector(".canvas"), document.querySelector(".pointed"));
</script>
</html>
"""


def css_colour(colour: str | None) -> str:
    return f"var(--tl-{colour})" if colour in ROLES else colour or "none"


def _element(mark: Mark) -> str:
    match mark:
        case Cell():
            return _cell(mark)
        case Label():
            return _label(mark)
        case Box():
            return _box(mark)
        case Arc():
            return _arc(mark)
        case Polyline():
            return _polyline(mark)
        case Image():
            return _image(mark)


def _cell(cell: Cell) -> str:
    facts = {
        "slot": cell.key,
        "name": cell.name,
        "lights": " ".join(cell.lights),
        "old": cell.old,
        "action": cell.action,
        "at": cell.action and json.dumps(cell.at),
        "slide": cell.slide and f"{cell.slide[0]:.0f}px, {cell.slide[1]:.0f}px",
    }
    data = "".join(f' data-{name}="{escape(value)}"' for name, value in facts.items() if value)
    return f'<g class="cell"{data}>{"".join(map(_element, cell.parts()))}</g>'


def _label(label: Label) -> str:
    first, *others = label.spans
    spans = (f'<tspan fill="{css_colour(s.colour)}">{escape(s.text)}</tspan>' for s in others)
    # A browser that lacks DejaVu stretches its own font to the width that layout allowed.
    fitted = f' textLength="{label.width:.1f}"' if len(label.text) > 4 else ""
    style = ("mono" if label.mono else "sans") + (" bold" if label.bold else "")
    return (
        f'<text x="{label.x:.1f}" y="{label.baseline:.1f}" class="{style}"'
        f' font-size="{label.size:.3g}" fill="{css_colour(first.colour)}"{fitted}>'
        f"{escape(first.text)}{''.join(spans)}</text>"
    )


def _box(box: Box) -> str:
    ring = f' stroke="{css_colour(box.ring)}" stroke-width="2"' if box.ring else ""
    return f'<rect {_place(box)} rx="{box.radius}" fill="{css_colour(box.fill)}"{ring}/>'


def _arc(arc: Arc) -> str:
    start, control, end = (f"{x:.1f},{y:.1f}" for x, y in arc.points())
    colour = css_colour(arc.colour)
    curve = f'<path d="M{start} Q{control} {end}" fill="none" stroke="{colour}"/>'
    corners = " ".join(f"{x:.1f},{y:.1f}" for x, y in arc.arrowhead())
    head = f'<polygon points="{corners}" fill="{colour}"/>' if arc.arrow else ""
    return f'<g class="arc" stroke-width="{arc.weight}" opacity="{arc.opacity}">{curve}{head}</g>'


def _polyline(line: Polyline) -> str:
    points = " ".join(f"{line.x + x:.1f},{line.y + y:.1f}" for x, y in line.points.tolist())
    dashes = f' stroke-dasharray="{DASHES[0]} {DASHES[1]}"' if line.dashed else ""
    return (
        f'<polyline points="{points}" fill="none" stroke="{css_colour(line.colour)}"'
        f' stroke-width="{LINE_WEIGHT}" stroke-linejoin="round"{dashes}/>'
    )


def _image(image: Image) -> str:
    rows, columns = image.pixels.shape[:2]
    action = f' data-action="{escape(image.action)}"' if image.action else ""
    return (
        f'<image {_place(image)} preserveAspectRatio="none"{action}'
        f' data-rows="{rows}" data-columns="{columns}"'
        f' href="data:image/png;base64,{base64.b64encode(_png(image.pixels)).decode()}"/>'
    )


def _png(pixels: Pixels) -> bytes:
    """The simplest PNG: 8-bit RGB, and each row after a 0, which says that it has no filter."""
    rows, columns = pixels.shape[:2]
    lines = np.insert(pixels.reshape(rows, -1), 0, 0, axis=1)
    header = struct.pack(">IIBBBBB", columns, rows, 8, 2, 0, 0, 0)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(lines.tobytes(), 1), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )


def _place(mark: Box | Image) -> str:
    return f'x="{mark.x:.1f}" y="{mark.y:.1f}" width="{mark.width:.1f}" height="{mark.height:.1f}"'

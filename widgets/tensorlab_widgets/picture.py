"""What every picture can do: be displayed, be controlled, follow writes, and be saved."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import replace
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, TypedDict

from tensorlab.language import say, say_count
from tensorlab_widgets import notebook
from tensorlab_widgets.controls import Button, Control, InputError, TextBox
from tensorlab_widgets.painters.svg import to_html, to_svg, to_svg_file
from tensorlab_widgets.preferences import settings
from tensorlab_widgets.scene.layout import Scene, column, pad, room, within
from tensorlab_widgets.scene.marks import Cell, width_for_old
from tensorlab_widgets.scene.palette import Theme
from tensorlab_widgets.scene.shown import ShownTensor, shown
from tensorlab_widgets.scene.words import sentence

FORMATS = ("png", "svg", "pdf", "gif")
LOWEST_DPI, HIGHEST_DPI = 10, 1200
MARGIN_X, MARGIN_Y = 12, 8
MOST_CHANGES_LISTED = 3
PIXELS_PER_INCH = 96
PROJECTOR_SCALE = 1.5
SCALE_STEP = 0.1  # between the scales that are tried
LEAST_SCALE = 0.85  # Text that would have to be smaller to fit the height is better scrolled.
STILL_SHARPNESS = 1.5  # A notebook's still has this many pixels for each that it takes up.


class Options(TypedDict, total=False):
    """The keywords that every picture takes."""

    live: bool
    quiz: bool
    projector: bool


def take_options(named: dict[str, Any]) -> Any:
    """Remove the options from keywords that otherwise name tensors. Only True and False count."""
    keys = [key for key in Options.__annotations__ if isinstance(named.get(key), bool)]
    return {key: named.pop(key) for key in keys}


class Picture(ABC):
    """A scene drawn from some tensors and from the state of some controls.

    A subclass gives `draw` and `describe`, and ends its `__init__` with `self.redraw()`.
    """

    def __init__(
        self,
        tensors: Mapping[str, object],
        *,
        live: bool = True,
        quiz: bool = False,
        projector: bool | None = None,
    ) -> None:
        self.live, self.quiz = live, quiz
        self.projector = settings.projector if projector is None else projector
        self.hidden = quiz  # While it is, neither the scene nor the text gives the answer.
        self.problem = ""
        self._originals = dict(tensors)
        self.read_tensors()
        self._drawing, self._description = Scene(), ""
        self._outdated = False  # The tensors have changed so that they can no longer be drawn.
        self._old_texts: dict[str, str] = {}
        self._refused: dict[str, str] = {}

    @abstractmethod
    def draw(self) -> Scene:
        """The scene for the present state, laid out for `room()`. It changes nothing."""

    @abstractmethod
    def describe(self) -> str:
        """The same facts in words, alike on every run and for every library."""

    def controls(self) -> list[list[Control]]:
        """The controls for the present state, line by line."""
        return []

    def frames(self) -> Iterator[tuple[Scene, float]]:
        """The scenes of its GIF, each with the seconds that it lasts."""
        yield self._drawing, 1

    def read_tensors(self) -> None:
        """Look at the tensors anew. Extend it to work out what does not depend on the controls."""
        self.tensors = shown(self._originals, frozen=not self.live)

    @property
    def tensor(self) -> ShownTensor:
        """The first of its tensors, which for most pictures is the only one."""
        return next(iter(self.tensors.values()))

    def redraw(self) -> None:
        self._drawing, self._description = self.draw(), self.describe()
        self._outdated = False

    def set(self, control: str, value: Any = None) -> None:
        """Move a control from code, as in `picture.set("index", "::2")`."""
        self.refresh()
        self.operate(control, value)
        notebook.publish(self)

    def operate(self, name: str, value: Any) -> None:
        """Move a control and redraw. If the value is refused, the last good picture stays."""
        controls = {control.name: control for line in self.all_controls() for control in line}
        labelled = {control.label: control for control in controls.values() if control.label}
        control = controls.get(name) or labelled.get(name)
        if control is None:
            raise InputError(
                say(
                    "this picture has no control {name}; it has {names}",
                    name=repr(name),
                    names=list(controls),
                )
            )
        self.problem, self._refused, self._old_texts = "", {}, {}
        try:
            control.accept(value)
            self.redraw()
        except InputError as error:
            self.problem, self._refused = str(error), {control.name: value}

    def all_controls(self) -> list[list[Control]]:
        """Its own controls, with refused text left in its box, and a quiz's button."""
        lines = [[self._as_typed(control) for control in line] for line in self.controls()]
        if not self.quiz:
            return lines
        name, label = ("Reveal", say("Reveal")) if self.hidden else ("Hide", say("Hide"))
        first, *others = lines or [[]]
        return [[Button(name, self._turn_over, label=label), *first], *others]

    def refresh(self) -> None:
        """Read the tensors again, and remember what each changed slot held."""
        if not self.live:
            return
        before = {cell.key: cell.text for cell in self._drawing.cells() if cell.key}
        self.read_tensors()
        try:
            self.redraw()
            self.problem = self.problem if self._refused else ""
        except InputError as error:  # The tensor's shape has changed under its controls.
            self.problem, self._outdated = str(error), True
        cells = self._drawing.cells()
        written = {c.key: before[c.key] for c in cells if before.get(c.key, c.text) != c.text}
        self._old_texts = written or self._old_texts

    @property
    def scene(self) -> Scene:
        """What is painted: the drawing, with the last write marked on it."""
        return self._laid_out() if self._old_texts else _framed(self._drawing)

    @property
    def scale(self) -> float:
        return PROJECTOR_SCALE if self.projector else 1

    def fitted(self, width: float, height: float = math.inf) -> tuple[Scene, float]:
        """The layout that can be shown largest in this many pixels, and the scale to show it at.

        It is rearranged first, and only then shrunk. Nothing is ever wider than the room.
        """

        def largest(scene: Scene) -> float:
            return min(self.scale, width / scene.width, height / scene.height)

        best, scale = self.scene, self.scale
        while largest(best) < scale and scale > 1 - SCALE_STEP / 2:
            best = max(best, self._laid_out(width / scale, height / scale), key=largest)
            scale -= SCALE_STEP
        # Only a picture that was enlarged gives up any of its size for the sake of its height.
        if height < math.inf and largest(best) < (LEAST_SCALE if self.projector else 1):
            return self.fitted(width)
        return best, largest(best)

    def svg(self, width: float = math.inf, height: float = math.inf) -> str:
        """The scene as the live widget shows it, in this much room."""
        scene, scale = self.fitted(width, height)
        return to_svg(scene, self._description, scale)

    def savefig(
        self,
        path: str | PathLike[str] | BinaryIO,
        *,
        format: str | None = None,
        theme: Theme | None = None,
        dpi: float = 2 * PIXELS_PER_INCH,
    ) -> None:
        """Save as PNG, SVG, PDF or GIF, by the file's suffix. An open file gets PNG by default."""
        theme = theme or settings.theme or "light"
        if not isinstance(path, str | PathLike):
            path.write(self._painted(format or "png", theme, dpi))
            return
        file = Path(path).expanduser()
        file.write_bytes(self._painted(format or file.suffix[1:], theme, dpi))

    def save_html(self, path: str | PathLike[str]) -> None:
        """Save as one page that needs no network and no kernel, and in which hover works."""
        self.refresh()
        page = to_html(self._still(), self._description, self.scale)
        Path(path).expanduser().write_text(page, encoding="utf-8")

    def __repr__(self) -> str:
        self.refresh()
        return self._text()

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        self.refresh()
        data, metadata = notebook.display(self)
        scene = self._still()
        if self.all_controls() or self.live:  # A still is all that is left after a reload.
            note = say("A still picture: run this cell again to make it live.")
            scene = column(scene, pad(sentence(note, colour="faded", size=11), MARGIN_X, 2), gap=0)
        data = data | {"text/plain": self._text()}
        if not find_spec("matplotlib"):
            svg = to_svg_file(scene, self._description, self.scale)
            return data | {"image/svg+xml": svg}, metadata
        from tensorlab_widgets.painters import still

        pixels = self.scale * STILL_SHARPNESS
        data["image/png"] = still.to_png(scene, settings.theme or "either", pixels, compact=True)
        return data, metadata | {"image/png": {"width": round(scene.width * self.scale)}}

    def _laid_out(self, width: float | None = None, height: float = math.inf) -> Scene:
        """The framed scene for a room of this size, or of the usual size, with any write marked."""
        inside = room().width if width is None else width - 2 * MARGIN_X
        with within(inside):
            below = sentence(self._write_note(), colour="error")
        olds = [self._old_texts[c.key] for c in self._drawing.cells() if self._was_written(c)]
        height = height - 2 * MARGIN_Y - (below.height and below.height + 8)
        with within(inside, height, max(map(width_for_old, olds), default=0)):
            drawing = self._drawing if self._outdated else self.draw()
        return _framed(drawing.with_cells(self._with_old_text) if olds else drawing, below)

    def _painted(self, kind: str, theme: Theme, dpi: float) -> bytes:
        kind = kind.lower()
        if kind not in FORMATS:
            raise ValueError(
                say(
                    "a picture is saved as .png, .svg, .pdf or .gif, not as {kind}", kind=repr(kind)
                )
            )
        if theme not in ("light", "dark"):
            raise ValueError(say('the theme is "light" or "dark", not {theme}', theme=repr(theme)))
        if not LOWEST_DPI <= dpi <= HIGHEST_DPI:
            raise ValueError(
                say(
                    "dpi goes from {low} to {high}, not to {dpi}",
                    low=LOWEST_DPI,
                    high=HIGHEST_DPI,
                    dpi=dpi,
                )
            )
        if not find_spec("matplotlib"):
            raise ModuleNotFoundError(
                say("savefig needs matplotlib, which is not installed here. save_html does not.")
            )
        from tensorlab_widgets.painters import still

        self.refresh()
        pixels = self.scale * dpi / PIXELS_PER_INCH
        if kind == "gif":
            frames = [(_framed(scene), seconds) for scene, seconds in self.frames()]
            return still.to_gif(frames, theme, pixels)
        if kind == "png":
            return still.to_png(self._still(), theme, pixels)
        return still.to_vector(self._still(), theme, self.scale, kind)

    def _still(self) -> Scene:
        """A still has no controls, so the message that goes under them goes in the scene."""
        if not self.problem:
            return self.scene
        return column(_framed(sentence(self.problem, colour="error")), self.scene, gap=0)

    def _text(self) -> str:
        return "\n".join(filter(None, [self.problem, self._description, self._write_note()]))

    def _write_note(self) -> str:
        cells = [cell for cell in self._drawing.cells() if self._has_changed(cell)]
        if not cells:
            return ""
        written = {cell.key: cell for cell in cells if self._was_given(cell)}
        if 0 < len(written) <= MOST_CHANGES_LISTED:
            changes = (
                say("{old} became {new}", old=self._old_texts[key], new=cell.text)
                for key, cell in written.items()
            )
            note = say_count(
                "A later write changed {count} slot here ({changes}).",
                "A later write changed {count} slots here ({changes}).",
                len(written),
                changes=", ".join(changes),
            )
        else:
            note = say_count(
                "A later write changed {count:,} slot here.",
                "A later write changed {count:,} slots here.",
                len(written),
            )
        if all(map(self._was_given, cells)):
            return note
        again = say("The result has been worked out again: an earlier copy would not change.")
        return f"{note} {again}"

    def _has_changed(self, cell: Cell) -> bool:
        return self._old_texts.get(cell.key, cell.text) != cell.text

    def _was_given(self, cell: Cell) -> bool:
        """Whether it is on a storage of the user's, and not one that the picture worked out."""
        return any(tensor.storage.letter == cell.storage for tensor in self.tensors.values())

    def _was_written(self, cell: Cell) -> bool:
        return self._has_changed(cell) and self._was_given(cell)

    def _with_old_text(self, cell: Cell) -> Cell:
        return cell._replace(old=self._old_texts[cell.key]) if self._was_written(cell) else cell

    def _as_typed(self, control: Control) -> Control:
        if isinstance(control, TextBox) and control.name in self._refused:
            return replace(control, value=self._refused[control.name])
        return control

    def _turn_over(self, _: None) -> None:
        self.hidden = not self.hidden


def _framed(*scenes: Scene) -> Scene:
    return pad(column(*scenes), MARGIN_X, MARGIN_Y)

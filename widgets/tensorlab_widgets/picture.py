"""What every picture can do: be displayed, be controlled, follow writes, and be saved."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, TypedDict

from tensorlab_widgets import notebook
from tensorlab_widgets.controls import Button, Control, InputError, TextBox
from tensorlab_widgets.painters import still
from tensorlab_widgets.painters.svg import to_html, to_svg
from tensorlab_widgets.preferences import settings
from tensorlab_widgets.scene.layout import Scene, column, pad
from tensorlab_widgets.scene.marks import Cell
from tensorlab_widgets.scene.palette import Theme
from tensorlab_widgets.scene.shown import shown
from tensorlab_widgets.scene.words import counted, sentence

FORMATS = ("png", "svg", "pdf", "gif")
LOWEST_DPI, HIGHEST_DPI = 10, 1200
MOST_CHANGES_LISTED = 3
PIXELS_PER_INCH = 96
PROJECTOR_SCALE = 1.5
STILL_SHARPNESS = 1.5  # A notebook's still has this many pixels for each that it takes up.


class Options(TypedDict, total=False):
    """The keywords that every picture takes."""

    live: bool
    quiz: bool
    projector: bool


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
        self.tensors = shown(tensors, frozen=not live)
        self.problem = ""
        self._originals = dict(tensors)
        self._drawing, self._description = Scene(), ""
        self._old_texts: dict[str, str] = {}
        self._refused: dict[str, str] = {}

    @abstractmethod
    def draw(self) -> Scene:
        """The scene for the present state. It changes nothing."""

    @abstractmethod
    def describe(self) -> str:
        """The same facts in words, alike on every run and for every library."""

    def controls(self) -> list[list[Control]]:
        """The controls for the present state, line by line."""
        return []

    def frames(self) -> Iterator[tuple[Scene, float]]:
        """The scenes of its GIF, each with the seconds that it lasts."""
        yield self._drawing, 1

    def redraw(self) -> None:
        self._drawing, self._description = self.draw(), self.describe()

    def set(self, control: str, value: Any = None) -> None:
        """Move a control from code, as in `picture.set("index", "::2")`."""
        self.refresh()
        self.operate(control, value)
        notebook.publish(self)

    def operate(self, name: str, value: Any) -> None:
        """Move a control and redraw. If the value is refused, the last good picture stays."""
        controls = {control.name: control for line in self.all_controls() for control in line}
        if name not in controls:
            raise InputError(f"this picture has no control {name!r}; it has {list(controls)}")
        self.problem, self._refused, self._old_texts = "", {}, {}
        try:
            controls[name].accept(value)
            self.redraw()
        except InputError as error:
            self.problem, self._refused = str(error), {name: value}

    def all_controls(self) -> list[list[Control]]:
        """Its own controls, with refused text left in its box, and a quiz's button."""
        lines = [[self._as_typed(control) for control in line] for line in self.controls()]
        if self.quiz:
            lines.append([Button("Reveal" if self.hidden else "Hide", self._turn_over)])
        return lines

    def refresh(self) -> None:
        """Read the tensors again, and remember what each changed slot held."""
        if not self.live:
            return
        before = {cell.key: cell.text for cell in self._drawing.cells() if cell.key}
        self.tensors = shown(self._originals)
        try:
            self.redraw()
            self.problem = self.problem if self._refused else ""
        except InputError as error:  # The tensor's shape has changed under its controls.
            self.problem = str(error)
        cells = self._drawing.cells()
        written = {c.key: before[c.key] for c in cells if before.get(c.key, c.text) != c.text}
        self._old_texts = written or self._old_texts

    @property
    def scene(self) -> Scene:
        """What is painted: the drawing, with the last write marked on it."""
        if not self._old_texts:
            return _framed(self._drawing)
        marked = self._drawing.with_cells(self._with_old_text)
        return _framed(marked, sentence(self._write_note(), colour="error"))

    @property
    def scale(self) -> float:
        return PROJECTOR_SCALE if self.projector else 1

    def svg(self) -> str:
        """The scene as the live widget shows it."""
        return to_svg(self.scene, self._description, self.scale)

    def savefig(
        self,
        path: str | PathLike[str] | BinaryIO,
        *,
        format: str | None = None,
        theme: Theme | None = None,
        dpi: float = 2 * PIXELS_PER_INCH,
    ) -> None:
        """Save as PNG, SVG, PDF or GIF, by the file's suffix. An open file gets PNG by default."""
        if not isinstance(path, str | PathLike):
            path.write(self._painted(format or "png", theme or settings.theme, dpi))
            return
        file = Path(path).expanduser()
        file.write_bytes(self._painted(format or file.suffix[1:], theme or settings.theme, dpi))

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
        scene = self._still()
        png = still.to_png(scene, settings.theme, self.scale * STILL_SHARPNESS, compact=True)
        data = {"text/plain": self._text(), "image/png": png, **notebook.display(self)}
        return data, {"image/png": {"width": round(scene.width * self.scale)}}

    def _painted(self, kind: str, theme: Theme, dpi: float) -> bytes:
        kind = kind.lower()
        if kind not in FORMATS:
            raise ValueError(f"a picture is saved as .png, .svg, .pdf or .gif, not as {kind!r}")
        if theme not in ("light", "dark"):
            raise ValueError(f'the theme is "light" or "dark", not {theme!r}')
        if not LOWEST_DPI <= dpi <= HIGHEST_DPI:
            raise ValueError(f"dpi goes from {LOWEST_DPI} to {HIGHEST_DPI}, not to {dpi}")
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
        note = f"A later write changed {counted(len(written), 'slot')} here"
        if 0 < len(written) <= MOST_CHANGES_LISTED:
            changes = [f"{self._old_texts[key]} became {c.text}" for key, c in written.items()]
            note += f" ({', '.join(changes)})"
        if all(map(self._was_given, cells)):
            return f"{note}."
        return f"{note}. The result has been worked out again: an earlier copy would not change."

    def _has_changed(self, cell: Cell) -> bool:
        return self._old_texts.get(cell.key, cell.text) != cell.text

    def _was_given(self, cell: Cell) -> bool:
        """Whether it is on a storage of the user's, and not one that the picture worked out."""
        return any(tensor.storage.letter == cell.storage for tensor in self.tensors.values())

    def _with_old_text(self, cell: Cell) -> Cell:
        written = self._has_changed(cell) and self._was_given(cell)
        return cell._replace(old=self._old_texts[cell.key]) if written else cell

    def _as_typed(self, control: Control) -> Control:
        if isinstance(control, TextBox) and control.name in self._refused:
            return replace(control, value=self._refused[control.name])
        return control

    def _turn_over(self, _: None) -> None:
        self.hidden = not self.hidden


def _framed(*scenes: Scene) -> Scene:
    return pad(column(*scenes), 12, 8)

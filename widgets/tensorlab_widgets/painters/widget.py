"""The live end of a picture: sends its SVG and controls to the browser, and takes changes back."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import anywidget
import traitlets

from tensorlab_widgets.controls import Control, InputError, Pointer
from tensorlab_widgets.painters.svg import SCRIPT, STYLE, css_colour

if TYPE_CHECKING:
    from tensorlab_widgets.picture import Picture


class PictureWidget(anywidget.AnyWidget):  # type: ignore[misc]
    """One display of a picture."""

    _esm = SCRIPT
    _css = STYLE
    view = traitlets.Dict().tag(sync=True)

    def __init__(self, picture: Picture) -> None:
        self.picture: Picture | None = picture
        self._answers = 0
        self._upload = bytearray()
        super().__init__(view=self._view_of(picture, changed=""))
        self.on_msg(self._receive)

    def publish(self, changed: str = "") -> None:
        """Bring the browser up to date. Nothing is sent if it already is."""
        if self.picture is not None:
            view = self._view_of(self.picture, changed)
            if changed or view != self.view | {"changed": ""}:
                self.view = view

    def retire(self) -> None:
        """Let go of the picture, and of the browser's side of this widget."""
        self.picture = None
        self.layout.close()
        self.close()

    def _receive(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        if "piece" in message:
            self._upload[message["piece"] :] = buffers[0]
            return
        self._answers += 1  # The browser waits for an answer, even one that changes nothing.
        value = bytes(self._upload) if "upload" in message else message.get("value")
        self._upload.clear()
        try:
            # A second click can arrive for a button that the first one removed.
            with suppress(InputError):
                if self.picture is not None:
                    self.picture.operate(message["name"], value)
        finally:
            self.publish(changed=message["name"])

    def _view_of(self, picture: Picture, changed: str) -> dict[str, Any]:
        lines = (
            [_plain(c) for c in line if not isinstance(c, Pointer)]
            for line in picture.all_controls()
        )
        return {
            "svg": picture.svg(),
            "controls": [line for line in lines if line],
            "problem": picture.problem,
            "projector": picture.projector,
            "changed": changed,
            "answer": self._answers,
        }


def _plain(control: Control) -> dict[str, Any]:
    fields = {name: value for name, value in vars(control).items() if name != "on_change"}
    return fields | {"kind": type(control).__name__, "colour": css_colour(control.colour)}

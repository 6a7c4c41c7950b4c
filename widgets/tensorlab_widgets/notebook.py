"""The life of pictures in a notebook: redrawn after every cell, and let go when theirs is rerun."""

from __future__ import annotations

import sys
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, NamedTuple

from tensorlab_widgets.painters.live import Operable
from tensorlab_widgets.preferences import settings

if TYPE_CHECKING:
    from tensorlab_widgets.painters.widget import PictureWidget


class Display(NamedTuple):
    """A picture in a cell's output. A still has no widget."""

    picture: Operable
    widget: PictureWidget | None


_runs_by_cell: dict[str, list[list[Display]]] = {}
_in_running_cell: list[Display] = []


def display(picture: Operable) -> tuple[dict[str, Any], dict[str, Any]]:
    """Start to look after a picture that is being displayed. Gives its widget's mime bundle."""
    widget = None
    if not settings.stills and find_spec("anywidget"):
        from tensorlab_widgets.painters.widget import PictureWidget  # Stills do without ipywidgets.

        widget = PictureWidget(picture)
    if shell := running_shell():
        shell.events.register("post_run_cell", _after_cell)
        _in_running_cell.append(Display(picture, widget))
    return widget._repr_mimebundle_() if widget else ({}, {})


def publish(picture: Operable) -> None:
    """Show a picture's present state wherever it is displayed."""
    for shown, widget in _displays():
        if shown is picture and widget is not None:
            widget.publish()


def _after_cell(result: Any) -> None:
    if result is None or result.info is None:  # The cell was interrupted.
        return
    # Without an id a cell is known by its source, which a few other cells may have too.
    cell, others = (result.info.cell_id, 0) if result.info.cell_id else (result.info.raw_cell, 4)
    runs = _runs_by_cell.pop(cell, [])
    while len(runs) > others:
        for picture, widget in runs.pop(0):
            _forget_output(picture)
            if widget is not None:
                widget.retire()
    if _in_running_cell:
        runs.append(_in_running_cell.copy())
        _in_running_cell.clear()
    if runs:
        _runs_by_cell[cell] = runs
    for picture, widget in _displays():
        if widget is not None:
            picture.refresh()
            widget.publish()


def _forget_output(picture: Operable) -> None:
    """IPython keeps each cell's value, as `Out[7]` and `_7`, and with it a picture's tensors."""
    shell = running_shell()
    outputs = shell.history_manager.output_hist
    for number in [number for number, value in outputs.items() if value is picture]:
        del outputs[number]
        shell.user_ns.pop(f"_{number}", None)
        shell.user_ns_hidden.pop(f"_{number}", None)


def _displays() -> list[Display]:
    finished = (run for runs in _runs_by_cell.values() for run in runs)
    return [display for run in (*finished, _in_running_cell) for display in run]


def running_shell() -> Any:
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()

"""JupyterLab, started in a learner's folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

LIVE_WIDGET = "application/vnd.jupyter.widget-view+json"


def launch(lesson: Path, jupyter_options: Sequence[str] = ()) -> None:
    """Serve the lesson's folder, and open the lesson. Return when JupyterLab is shut down."""
    from jupyterlab.labapp import LabApp  # slow to import, and only this command needs it

    LabApp.launch_instance(  # type: ignore[no-untyped-call]
        [
            f"--ServerApp.root_dir={lesson.parent}",
            f"--LabApp.default_url=/lab/tree/{quote(lesson.name)}",
            f"--FileContentsManager.pre_save_hook={__name__}.{keep_stills.__name__}",
            "--ServerApp.allow_root=True",  # in a container, root is often the only user
            *jupyter_options,
        ]
    )


def keep_stills(model: dict[str, Any], **_: object) -> None:
    """Before a notebook is saved, drop each live widget that has a still picture.

    A widget dies with its kernel, but JupyterLab would still prefer it to the still, and the
    reopened lesson would say "model not found". The widgets on the screen stay live.
    """
    if model.get("type") != "notebook":
        return
    for cell in model["content"]["cells"]:
        for output in cell.get("outputs", []):
            forms = output.get("data", {})
            if "image/png" in forms:
                forms.pop(LIVE_WIDGET, None)

"""The grader's helper inside a student's kernel. Each function answers in a string."""

import base64
import builtins
import io
import json
import pkgutil
import sys
from typing import Any

from tensorlab.course import check, checked, load
from tensorlab.course.catalogue import find
from tensorlab.course.checker import Result
from tensorlab.course.grading.results import NOT_ATTEMPTED


def prepare(exercises_file: str | None) -> str:
    """Get the kernel ready for a student's code."""
    if exercises_file is not None:
        load(exercises_file)
    # IPython's own exit() stops the kernel a moment later, and an innocent line would be blamed.
    for names in (_notebook_names(), vars(builtins)):
        names.update(exit=sys.exit, quit=sys.exit)
    return "ready"


def verdict(name: str) -> str:
    """The verdict on one exercise, now that the whole notebook has run, as JSON."""
    result = _final_result(name)
    return json.dumps([result.status, result.misconception, result.message])


def picture(name: str, painter: str) -> str:
    """The last verdict on an exercise as `painter` draws it: a PNG in base 64, or nothing."""
    drawing = pkgutil.resolve_name(painter)(checked()[name], explained=False)
    png = io.BytesIO()
    if drawing is not None:
        drawing.savefig(png)
    return base64.b64encode(png.getvalue()).decode()


def _final_result(name: str) -> Result:
    last_check = checked().get(name)
    if (exercise := find(name)) and exercise.is_prediction:
        return last_check or check(**{name: ...})

    definition = _notebook_names().get(name)
    if callable(definition):
        result = check(**{name: definition})
        if result.status != NOT_ATTEMPTED or last_check is None or _is_named(last_check, name):
            return result
    # The name is gone, or the answer never had it, as in `check(flat=lambda x: ...)`.
    return check(**{name: ... if last_check is None else last_check.answer})


def _is_named(result: Result, name: str) -> bool:
    return getattr(result.answer, "__name__", None) == name


def _notebook_names() -> dict[str, Any]:
    return vars(sys.modules["__main__"])

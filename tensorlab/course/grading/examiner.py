"""The grader's helper inside a student's kernel.

It answers in files, since the student's code may have changed how the kernel prints and displays.
"""

import builtins
import json
import pkgutil
import sys
from pathlib import Path
from typing import Any

from tensorlab.course import check, checked, load
from tensorlab.course.catalogue import find
from tensorlab.course.checker import Result
from tensorlab.course.grading.results import NOT_ATTEMPTED


def prepare(exercises_file: str) -> None:
    """Get the kernel ready for a student's code."""
    if exercises_file:
        load(exercises_file)
    # IPython's own exit() stops the kernel a moment later, and an innocent line would be blamed.
    for names in (_notebook_names(), vars(builtins)):
        names.update(exit=sys.exit, quit=sys.exit)


def write_verdict(name: str, path: str) -> None:
    """Write the verdict on one exercise as JSON, now that the whole notebook has run."""
    result = _final_result(name)
    verdict = [result.status, result.misconception, result.message]
    Path(path).write_text(json.dumps(verdict), encoding="ascii")


def write_picture(name: str, painter: str, path: str) -> None:
    """Write the last verdict on an exercise as a PNG, if `painter` can draw it."""
    picture = pkgutil.resolve_name(painter)(checked()[name], explained=False)
    if picture is not None:
        picture.savefig(path)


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

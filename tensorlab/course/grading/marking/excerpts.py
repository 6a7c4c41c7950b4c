"""What a lesson says and shows around one of its exercises, for the report to quote."""

import base64
import re
from dataclasses import dataclass
from itertools import takewhile

from nbformat import NotebookNode

from tensorlab.course.catalogue import find
from tensorlab.course.copies import find_lesson, read_notebook
from tensorlab.language import say


@dataclass(frozen=True)
class Excerpt:
    why: str = ""
    task: str = ""  # Markdown
    png: bytes | None = None


def excerpt(name: str) -> Excerpt:
    """The reason, and for an exercise of the course's, its task and the nearest picture."""
    if (exercise := find(name)) is None:
        return Excerpt()
    original = find_lesson(exercise.lesson)
    cells = read_notebook(original).cells if original else []
    for position, cell in enumerate(cells):
        if re.search(rf"check\(\s*{name}\b", cell.source) and _is_exercise(cell):
            before, after = cells[:position][::-1], cells[position + 1 :]
            after = list(takewhile(lambda later: not _is_exercise(later), after))
            # A picture reveals a prediction afterwards, but prepares for a function beforehand.
            nearest_first = after + before if exercise.is_prediction else before + after
            return Excerpt(say(exercise.why), before[0].source, _first_picture(nearest_first))
    return Excerpt(say(exercise.why))


def _is_exercise(cell: NotebookNode) -> bool:
    return "exercise" in cell.metadata.get("tags", [])


def _first_picture(cells: list[NotebookNode]) -> bytes | None:
    for cell in cells:
        for output in cell.get("outputs", []):
            if png := output.get("data", {}).get("image/png"):
                return base64.b64decode(png)
    return None

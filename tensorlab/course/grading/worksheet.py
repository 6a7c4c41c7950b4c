"""The student's notebook for a teacher's own exercises: a task and a blank for each."""

import itertools
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tensorlab import language
from tensorlab.course import load
from tensorlab.course.authoring import Lesson
from tensorlab.course.practice.papers import KERNEL
from tensorlab.language import say


def write_worksheet(exercises_file: Path, hand_out: Path) -> Path:
    """Write it beside the hand-out. One that the teacher may have added to is never replaced."""
    content = f"{nbformat.writes(worksheet(load(exercises_file), hand_out.name))}\n".encode()
    endings = itertools.chain([""], (f"-{n}" for n in itertools.count(2)))
    paths = (hand_out.with_name(f"{hand_out.stem}{ending}.ipynb") for ending in endings)
    path = next(path for path in paths if not path.exists() or path.read_bytes() == content)
    path.write_bytes(content)
    return path


def worksheet(lessons: list[Lesson], hand_out: str) -> NotebookNode:
    first, *_ = lessons = [lesson for lesson in lessons if lesson.exercises]
    imports = [
        "import tensorlab as torch",
        "from tensorlab.course import load",
        "from tensorlab_widgets import check, hint, progress, show",
        f"\nload({hand_out!r});",
    ]
    advice = say(
        "Keep `{file}` in the same folder as this notebook. Put your answer in place of each "
        "`...`, and run the cell to check it. An answer is marked as it was when you last "
        "checked it.",
        file=hand_out,
    )
    name = f'student = ""  # {say("your name")}'
    cells = [
        new_markdown_cell(f"# {first.title}\n\n{advice}"),
        new_code_cell(name, metadata={"tags": ["name"]}),
        new_code_cell("\n".join(imports)),
    ]
    for lesson in lessons:
        cells += [new_markdown_cell(f"# {lesson.title}")] * (lesson is not first)
        cells += _exercises(lesson)
    for position, cell in enumerate(cells):
        cell.id = f"cell-{position}"  # so that the same exercises give the same file
    ours = {"lesson": first.number, "language": language.current()}
    notebook: NotebookNode = new_notebook(
        cells=cells, metadata={"kernelspec": KERNEL, "tensorlab": ours}
    )
    return notebook


def _exercises(lesson: Lesson) -> Iterator[NotebookNode]:
    for number, exercise in enumerate(lesson.exercises, start=1):
        parts = [f"## {number}. `{exercise.name}`", exercise.task]
        if exercise.is_prediction and exercise.question:
            parts += [
                say("Predict the result, without running it:"),
                f"```python\n{exercise.question}\n```",
            ]
        yield new_markdown_cell("\n\n".join(filter(None, parts)))
        yield new_code_cell(exercise.starter, metadata={"tags": ["exercise"]})
    yield new_code_cell(f"progress({lesson.number})")

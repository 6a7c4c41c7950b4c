"""Copies of the lessons for a learner's folder. Nothing here ever replaces a file."""

import ast
import copy
import itertools
import os
from collections.abc import Iterator
from pathlib import Path

import nbformat
from jupyter_core.paths import jupyter_path
from nbformat import NotebookNode

from tensorlab.course import exercises

LESSON_FILES = "[0-9][0-9]-*.ipynb"


def course_folder() -> Path:
    """Where the originals are: beside the source in a checkout, or among a wheel's data."""
    checkout = Path(__file__).resolve().parents[2]
    if (checkout / "pyproject.toml").is_file():
        return checkout / "notebooks"
    for folder in map(Path, jupyter_path("tensorlab")):
        if folder.is_dir():
            return folder
    raise FileNotFoundError("The lessons are missing from this installation: reinstall tensorlab.")


def course_notebooks() -> list[Path]:
    """The original of every lesson, in order, and of the demonstration."""
    return sorted(course_folder().glob("*.ipynb"))


def find_lesson(number: int) -> Path | None:
    """The original of one lesson, if the course has it."""
    return next(course_folder().glob(f"{number:02}-*.ipynb"), None)


def read_notebook(path: Path) -> NotebookNode:
    notebook: NotebookNode = nbformat.read(path, as_version=4)
    return notebook


def copy_lessons(folder: Path, *, solutions: bool = False) -> tuple[list[Path], list[Path]]:
    """Copy the notebooks that `folder` lacks. Return the files written, and the files kept."""
    originals = course_notebooks()
    if folder.is_file():
        raise NotADirectoryError(f"{folder} is a file. Name a folder for the lessons")
    folder.mkdir(parents=True, exist_ok=True)
    written: list[Path] = []
    kept: list[Path] = []
    for original in originals:
        target = folder / original.name
        if os.path.lexists(target):  # unlike exists(), true of a link that leads nowhere
            kept.append(target)
        else:
            _write_new(target, _clean_copy(original, solutions=solutions))
            written.append(target)
    return written, kept


def fresh_copy(original: Path, folder: Path, *, solutions: bool = False) -> Path:
    """Put a clean copy of a lesson beside the learner's, under the first name that is free."""
    endings = itertools.chain(["fresh"], (f"fresh-{n}" for n in itertools.count(2)))
    names = (folder / f"{original.stem}-{ending}.ipynb" for ending in endings)
    target = next(name for name in names if not os.path.lexists(name))
    _write_new(target, _clean_copy(original, solutions=solutions))
    return target


def lesson_to_open(folder: Path) -> Path:
    """The lesson in `folder` that was last worked on, or else the first lesson.

    Dates alone cannot tell: a lesson that was copied a moment ago is the newest file of all.
    """
    originals = course_notebooks()
    untouched = {_clean_copy(original) for original in originals}
    lessons = [path for path in folder.glob(LESSON_FILES) if path.is_file()]
    for lesson in sorted(lessons, key=os.path.getmtime, reverse=True):
        if lesson.read_bytes() not in untouched:
            return lesson
    return folder / originals[0].name


def with_solutions(notebook: NotebookNode) -> NotebookNode:
    """The worked edition of a lesson: a copy with every exercise filled in."""
    solutions = {exercise.name: exercise.solution_source for exercise in exercises()}
    worked = copy.deepcopy(notebook)
    for cell in worked.cells:
        if "exercise" in cell.metadata.get("tags", []):
            cell.source = _fill_in(cell.source, solutions)
    return worked


def _write_new(path: Path, content: bytes) -> None:
    with path.open("xb") as file:
        file.write(content)


def _clean_copy(original: Path, *, solutions: bool = False) -> bytes:
    """A notebook without its outputs, which would give the predictions away."""
    notebook = read_notebook(original)
    if solutions:
        notebook = with_solutions(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = []
            cell.execution_count = None
    return f"{nbformat.writes(notebook)}\n".encode()


def _fill_in(source: str, solutions: dict[str, str]) -> str:
    for name, blank in _blanks(source):
        if name in solutions:
            source = source.replace(blank, _filled(name, blank, solutions[name]))
    return source


def _blanks(source: str) -> Iterator[tuple[str, str]]:
    """Each place for an answer, by name and text: a `def`, or a keyword given to `check`."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.FunctionDef(name=name) | ast.keyword(arg=str(name)):
                yield name, ast.get_source_segment(source, node) or ""


def _filled(name: str, blank: str, solution: str) -> str:
    return solution.strip() if blank.startswith("def ") else f"{name}={solution.strip()}"

"""Copies of the lessons for a learner's folder. One that has been edited is never replaced."""

from __future__ import annotations

import ast
import copy
import itertools
import os
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

from tensorlab import language
from tensorlab.course.catalogue import find
from tensorlab.course.memory import journal
from tensorlab.course.memory.entries import Checked
from tensorlab.course.memory.folder import holds_the_originals, mark
from tensorlab.course.memory.saved import fingerprint, look_at
from tensorlab.course.translating import translated
from tensorlab.drafts import replacing
from tensorlab.language import say

if TYPE_CHECKING:  # Jupyter's own packages are imported late: a browser's Python has none of them
    from nbformat import NotebookNode

LESSON_FILES = "[0-9][0-9]-*.ipynb"


@dataclass
class Copied:
    """What became of each notebook."""

    new: list[Path] = field(default_factory=list)
    renewed: list[Path] = field(default_factory=list)
    outdated: list[Path] = field(default_factory=list)  # edited, so kept, though ours has changed
    kept: list[Path] = field(default_factory=list)


@cache
def course_folder() -> Path:
    """Where the originals are: beside the source in a checkout, or among a wheel's data."""
    checkout = Path(__file__).resolve().parents[2]
    if (checkout / "pyproject.toml").is_file():
        return checkout / "notebooks"
    for file in metadata.files("tensorlab") or []:
        if file.parent.match("share/jupyter/tensorlab") and Path(file.locate()).is_file():
            return Path(file.locate()).parent.resolve()
    raise FileNotFoundError(
        say("The lessons are missing from this installation: reinstall tensorlab.")
    )


def course_notebooks() -> list[Path]:
    """The original of every lesson, in order, and of the demonstration."""
    return sorted(course_folder().glob("*.ipynb"))


def find_lesson(number: int) -> Path | None:
    """The original of one lesson, if the course has it."""
    return next(course_folder().glob(f"{number:02}-*.ipynb"), None)


def read_notebook(path: Path) -> NotebookNode:
    import nbformat

    notebook: NotebookNode = nbformat.read(path, as_version=4)
    return notebook


def copy_lessons(folder: Path, *, solutions: bool = False) -> Copied:
    """Copy what `folder` lacks, in its language, and renew the lessons that were never edited."""
    originals, copied = course_notebooks(), Copied()
    make_folder(folder)
    if holds_the_originals(folder):
        return Copied(kept=originals)
    mark(folder)
    journal.adopt_saved_checks(folder)
    for original in originals:
        target = folder / original.name
        if not os.path.lexists(target):  # unlike exists(), true of a link that leads nowhere
            _write(target, _clean_copy(original, folder, solutions))
            copied.new.append(target)
            continue
        saved = look_at(target)
        ours = _clean_copy(original, folder, saved.has_solutions)
        if target.is_symlink() or fingerprint(ours) in (saved.fingerprint, saved.when_copied):
            copied.kept.append(target)
        elif saved.is_edited:
            copied.outdated.append(target)
        else:
            _write(target, ours)
            copied.renewed.append(target)
    return copied


def make_folder(folder: Path) -> None:
    if folder.is_file():
        problem = say("{path} is a file. Name a folder for the lessons", path=folder)
        raise NotADirectoryError(problem)
    folder.mkdir(parents=True, exist_ok=True)


def fresh_copy(original: Path, folder: Path, *, solutions: bool = False) -> Path:
    """Put a clean copy of a lesson beside the learner's, under the first name that is free."""
    endings = itertools.chain(["fresh"], (f"fresh-{n}" for n in itertools.count(2)))
    names = (folder / f"{original.stem}-{ending}.ipynb" for ending in endings)
    target = next(name for name in names if not os.path.lexists(name))
    _write(target, _clean_copy(original, folder, solutions))
    return target


def lesson_to_open(folder: Path) -> Path:
    """The lesson in `folder` that was last worked on, or else the first lesson.

    Dates alone cannot tell: a lesson that was copied a moment ago is the newest file of all, and
    one that was checked just before the server stopped may not have been saved.
    """
    entries = journal.history(folder)
    checked = {each.lesson: each.time.timestamp() for each in entries if isinstance(each, Checked)}

    def last_worked_on(path: Path) -> tuple[float, float, str]:
        saved = look_at(path)
        changed = path.stat().st_mtime if saved.is_edited or saved.has_been_run else 0
        return max(changed, checked.get(int(path.name[:2]), 0)), changed, path.name

    dates = [last_worked_on(path) for path in folder.glob(LESSON_FILES) if path.is_file()]
    date, _, name = max(dates, default=(0, 0, ""))
    return folder / (name if date else course_notebooks()[0].name)


def with_solutions(notebook: NotebookNode) -> NotebookNode:
    """The worked edition of a lesson: a copy with every exercise filled in."""
    worked = copy.deepcopy(notebook)
    for cell in worked.cells:
        if "exercise" in cell.metadata.get("tags", []):
            cell.source = _fill_in(cell.source)
    return worked


def _write(path: Path, notebook: NotebookNode) -> None:
    """All or nothing: half a notebook would count as edited, and never be mended."""
    import nbformat

    with replacing(path) as file:
        file.write(f"{nbformat.writes(notebook)}\n".encode())


def _clean_copy(original: Path, folder: Path, solutions: bool) -> NotebookNode:
    """A notebook without its outputs, which would give the predictions away."""
    notebook = translated(read_notebook(original), language.of_folder(folder) or language.ENGLISH)
    if solutions:
        notebook = with_solutions(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = []
            cell.execution_count = None
    stamp = {"fingerprint": fingerprint(notebook)} | ({"solutions": True} if solutions else {})
    notebook.metadata["tensorlab"] = {**notebook.metadata.get("tensorlab", {}), **stamp}
    return notebook


def _fill_in(source: str) -> str:
    """A place for an answer is a `def`, or a keyword given to `check`."""
    filled = source
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.FunctionDef(name=name) | ast.keyword(arg=str(name)) if exercise := find(name):
                lead = f"{name}=" if isinstance(node, ast.keyword) else ""
                blank = ast.get_source_segment(source, node) or ""
                filled = filled.replace(blank, lead + exercise.solution_source.strip())
    return filled

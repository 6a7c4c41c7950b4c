"""A page for each student: their marks, diagnoses and pictures, in their notebook's language."""

import re
from pathlib import Path

from tensorlab import language
from tensorlab.course.grading.marking.gradebook import Gradebook, Row
from tensorlab.course.grading.marking.pages import render
from tensorlab.course.grading.store import Store, replace_file

OURS = b'<meta name="generator" content="tensorlab">'


def write_feedback(book: Gradebook, store: Store, folder: Path) -> None:
    written: set[str] = set()
    for row in book.rows:
        if row.student.hand_ins:
            name = _file_name(row, taken=written)
            written.add(name.casefold())
            replace_file(folder / name, _page(row, store))
    # A page from an earlier run, under an id that has since changed, would be handed out too.
    for path in folder.glob("*.html"):
        if path.name.casefold() not in written and OURS in path.read_bytes():
            path.unlink()


def _page(row: Row, store: Store) -> bytes:
    spoken = (each.language for each in (*row.counted, *row.student.notebooks) if each.language)
    with language.using(next(spoken, language.current())):
        return render("feedback", row=row, picture=store.picture)


def _file_name(row: Row, taken: set[str]) -> str:
    """The student's id and name, in characters that every system allows."""
    parts = dict.fromkeys(
        re.sub(r"\W+", "-", text).strip("-") for text in (row.student.id, row.student.name)
    )
    stem = "_".join(filter(None, parts))[:60] or "student"
    names = (f"{stem}{f'-{n}' if n > 1 else ''}.html" for n in range(1, len(taken) + 2))
    return next(name for name in names if name.casefold() not in taken)

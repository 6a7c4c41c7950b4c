"""`tensorlab lessons`, the start of `tensorlab lab`, and what each command says of bad input."""

import os

import pytest

from tensorlab import cli
from tensorlab.course import copies, exercises
from tensorlab.course.launcher import LIVE_WIDGET, keep_stills
from tests.support.classroom import grade, read_files, write_files
from tests.support.commands import tensorlab

START, SLICING, VIEWS = (copies.find_lesson(number).name for number in (0, 4, 5))


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "my 张量 [lessons]"


@pytest.fixture
def launches(monkeypatch):
    """What JupyterLab would have been started with."""
    calls = []
    monkeypatch.setattr(cli.learning, "launch", lambda *arguments: calls.append(arguments))
    return calls


def test_the_lessons_are_found_wherever_pip_put_the_package(tmp_path, monkeypatch):
    installed = {
        "lib/tensorlab-1.dist-info/METADATA": b"Name: tensorlab",
        "lib/tensorlab-1.dist-info/RECORD": b"../share/jupyter/tensorlab/demo.ipynb,,",
        "share/jupyter/tensorlab/demo.ipynb": b"",
    }
    monkeypatch.syspath_prepend(write_files(tmp_path, installed) / "lib")
    monkeypatch.setattr(copies, "__file__", tmp_path / "lib/tensorlab/course/copies.py")
    assert copies.course_folder.__wrapped__() == tmp_path / "share/jupyter/tensorlab"


def test_copies_have_every_cell_and_no_output(folder):
    assert str(folder) in tensorlab("lessons", folder).output
    for original in copies.course_notebooks():
        cells = copies.read_notebook(folder / original.name).cells
        assert [c.source for c in cells] == [c.source for c in copies.read_notebook(original).cells]
        assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)


@pytest.mark.parametrize("options", [[], ["--solutions"], ["--fresh", "04"]])
def test_nothing_is_overwritten_whatever_it_holds(folder, tmp_path, options):
    mine = {START: b"", SLICING: b"\xff not a notebook", "demo.ipynb/inside": b"a folder"}
    write_files(folder, mine)
    (folder / VIEWS).symlink_to(tmp_path / "nowhere")
    tensorlab("lessons", folder, *options)
    assert mine.items() <= read_files(folder).items()
    assert not (tmp_path / "nowhere").exists()


def test_fresh_copies_go_beside_the_learners(folder):
    tensorlab("lessons", folder)
    clean = (folder / SLICING).read_bytes()
    first, second = (SLICING.replace(".ipynb", f"-{end}.ipynb") for end in ("fresh", "fresh-2"))
    write_files(folder, {SLICING: b"mine", first: b"mine too"})
    assert second in tensorlab("lessons", folder, "--fresh", "04").output
    files = read_files(folder)
    assert (files[SLICING], files[first], files[second]) == (b"mine", b"mine too", clean)


def test_the_worked_edition_gets_full_marks_and_the_blank_one_none(tmp_path):
    tensorlab("lessons", tmp_path / "blank")
    tensorlab("lessons", tmp_path / "worked", "--solutions")
    files = {
        f"{edition}.ipynb": (tmp_path / edition / SLICING).read_bytes()
        for edition in ("blank", "worked")
    }
    graded = grade(tmp_path, files)
    assert graded.verdicts("blank.ipynb") == {}
    assert graded.verdicts("worked.ipynb") == {each.name: "correct" for each in exercises(4)}
    assert [row["problem"] for row in graded.grades.values()] == ["", ""]


def test_lab_starts_with_lesson_00_in_the_home_folder(tmp_path, monkeypatch, launches):
    monkeypatch.setenv("HOME", str(tmp_path))
    tensorlab("lab", "--port", "8890")
    assert launches == [(tmp_path / "tensorlab-lessons" / START, ["--port", "8890"])]


@pytest.mark.parametrize("options", [["--no-browser"], ["--port", "8890"], ["--port=8890"]])
def test_lab_finds_the_folder_after_jupyters_options(folder, launches, options):
    tensorlab("lab", *options, folder / ".." / folder.name)
    assert launches == [(folder / START, options)]


def test_lab_opens_the_lesson_last_worked_on(folder, launches):
    write_files(folder, {SLICING: b"yesterday", VIEWS: b"last week"})
    os.utime(folder / SLICING, (2e8, 2e8))
    os.utime(folder / VIEWS, (1e8, 1e8))
    tensorlab("lab", folder, "--no-browser")  # this copies the others, which are then the newest
    assert launches == [(folder / SLICING, ["--no-browser"])]


def test_saving_drops_only_the_widgets_that_have_a_still():
    outputs = [
        {"data": {LIVE_WIDGET: {}, "image/png": "..."}},
        {"data": {LIVE_WIDGET: {}}},
        {"text": "printed"},
    ]
    keep_stills({"type": "notebook", "content": {"cells": [{"outputs": outputs}, {}]}}, path="a")
    assert outputs == [
        {"data": {"image/png": "..."}},
        {"data": {LIVE_WIDGET: {}}},
        {"text": "printed"},
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("lessons new --fresh 77", "there is no lesson 77"),
        ("lessons in/notes.txt", "notes.txt is a file"),
        ("grade in --out out", "there is no notebook in in"),
        ("grade class.zip --out out", "the zip cannot be read"),
        ("grade in --out out --zip-encoding klingon", "klingon"),
        ("grade in --out out --column Week3", "needs --roster"),
        ("grade in --out out --roster r.csv --column Quiz", "these: Quiz (7), Quiz (8)"),
        ("grade in --out out --roster r.csv --lesson 4", "04 (1), tensorlab 04 (2)"),
        ("grade in --out out --exercises broken.py", "broken.py"),
        ("handout broken.py", "broken.py"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(tmp_path, monkeypatch, arguments, cause):
    files = {"in/notes.txt": b"{}", "class.zip": b"?", "broken.py": b"1 / 0"}
    files["r.csv"] = b"id,Quiz (7),Quiz (8),tensorlab 04 (1),tensorlab 04 (2)\n1\n"
    monkeypatch.chdir(write_files(tmp_path, files))
    assert cause in tensorlab(*arguments.split(), status=1).stderr
    assert read_files(tmp_path) == files

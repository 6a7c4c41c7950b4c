"""Coming back to a folder: after an upgrade, in another language, or just the next morning."""

import json
import os
import sys
from pathlib import Path

import pytest
from jupyter_client.kernelspec import KernelSpecManager

from tensorlab import cli, language
from tensorlab.course import check, copies, launcher
from tensorlab.course.catalogue import lessons
from tensorlab.course.memory import journal
from tensorlab_widgets import check as card_for
from tensorlab_widgets.cards import start_afresh
from tests.support.commands import tensorlab

SAMPLES = Path(__file__).parents[1] / "course" / "memory"
UNTOUCHED, WORKED_ON = (SAMPLES / f"released-{state}.json" for state in ("untouched", "worked-on"))
START, SLICING = (copies.find_lesson(number).name for number in (0, 4))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """For a course of two lessons, which is quick to copy."""
    originals = [copies.find_lesson(0), copies.find_lesson(4)]
    monkeypatch.setattr(copies, "course_notebooks", lambda: originals)
    monkeypatch.setattr(journal, "_own", journal.Journal())
    (tmp_path / "my lessons").mkdir()
    return tmp_path / "my lessons"


@pytest.fixture
def opened(monkeypatch):
    names = []
    monkeypatch.setattr(cli.learning, "launch", lambda lesson, _: names.append(lesson.name))
    return names


def load(path):
    return json.loads(path.read_bytes())


def edit(path, change):
    change(notebook := load(path))
    path.write_text(json.dumps(notebook))


def only_run(notebook):
    """What JupyterLab does to a lesson in which nothing is typed."""
    notebook["metadata"]["language_info"]["version"] = "3.14.1"
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(execution_count=1, metadata=cell["metadata"] | {"scrolled": True})
    notebook["cells"].append({"cell_type": "code", "source": [], "metadata": {}, "outputs": []})


def listed_under(heading, output):
    below = output.partition(heading)[2].splitlines()[1:]
    return [line.strip() for line in below if line.startswith("  ")][:1]


@pytest.mark.parametrize("change", [lambda _: None, only_run], ids=["copied", "run"])
def test_a_lesson_from_the_first_release_is_renewed_if_never_edited(folder, change):
    (folder / START).write_bytes(UNTOUCHED.read_bytes())
    edit(folder / START, change)
    assert listed_under("Renewed", tensorlab("lessons", folder).output) == [START]
    assert "start_afresh" in (folder / START).read_text("utf-8")
    assert "Renewed" not in tensorlab("lessons", folder).output


@pytest.mark.parametrize(
    "change",
    [
        lambda notebook: notebook["cells"][0]["source"].append(" my note"),
        lambda notebook: notebook["cells"][1].update(source='student = "Li"'),
        lambda notebook: notebook["cells"].append({"cell_type": "code", "source": "x"}),
        lambda notebook: notebook["cells"].pop(),
        lambda notebook: notebook["cells"].reverse(),
    ],
    ids=["a note", "a name", "a new cell", "a cell deleted", "cells moved"],
)
def test_any_edit_keeps_a_lesson_and_the_learner_is_told(folder, change):
    (folder / START).write_bytes(UNTOUCHED.read_bytes())
    edit(folder / START, change)
    before = (folder / START).read_bytes()
    assert listed_under("Kept as you edited", tensorlab("lessons", folder).output) == [START]
    assert (folder / START).read_bytes() == before


def test_work_saved_with_the_first_release_counts_and_outlives_its_outputs(folder):
    (folder / START).write_bytes(WORKED_ON.read_bytes())
    lines = tensorlab("progress", folder).output.splitlines()
    assert lines[0] == "00 Start here  1 of 2"
    assert len(lines) == len(list(lessons()))
    assert [path.name for path in folder.iterdir()] == [START]
    tensorlab("lessons", folder)
    (folder / START).unlink()
    assert tensorlab("progress", folder).output.startswith("00 Start here  1 of 2\n")


def test_a_saved_card_counts_in_any_language(folder):
    with language.using("zh"):
        forms = card_for(add_ten=lambda x: x + 10)._repr_mimebundle_() | {"text/plain": "正确"}
    cell = {"cell_type": "code", "source": "", "outputs": [{"data": forms}]}
    (folder / "mine.ipynb").write_text(json.dumps({"cells": [cell]}))
    assert tensorlab("progress", folder).output.startswith("00 Start here  1 of 2\n")


def test_a_new_language_renews_untouched_lessons_only_and_is_remembered(folder, monkeypatch):
    monkeypatch.setattr(copies, "translated", in_capitals_unless_english)
    tensorlab("lessons", folder)
    monkeypatch.chdir(folder)
    check(last_column=lambda x: x[:, -1])
    edit(folder / SLICING, lambda notebook: notebook["cells"].pop())
    mine = (folder / SLICING).read_bytes()
    for options in (["--language", "zh-CN"], []):
        tensorlab("lessons", folder, *options)
        assert load(folder / START)["cells"][0]["source"][0].startswith("# 00 · START HERE")
        assert (language.of_folder(folder), (folder / SLICING).read_bytes()) == ("zh", mine)
    tensorlab("lessons", folder, "--language", "en")
    assert load(folder / START)["cells"][0]["source"][0].startswith("# 00 · Start here")
    assert "04 Indexing and slicing  1 of 8" in tensorlab("progress", folder).output


def in_capitals_unless_english(notebook, code):
    if code != "en":
        notebook.cells[0].source = notebook.cells[0].source.upper()
    return notebook


def test_a_worked_edition_stays_worked(folder):
    tensorlab("lessons", folder, "--solutions")
    assert "Renewed" not in tensorlab("lessons", folder).output
    assert "return x + 10" in (folder / START).read_text("utf-8")


def test_lab_opens_the_lesson_last_checked_though_it_was_never_saved(folder, monkeypatch, opened):
    tensorlab("lab", folder)
    edit(folder / START, only_run)
    os.utime(folder / START, (1e9, 1e9))
    monkeypatch.chdir(folder)
    check(last_column=lambda x: x[0])
    tensorlab("lab", folder)
    assert opened == [START, SLICING]


def test_lab_opens_a_read_only_folder(folder, monkeypatch, opened):
    tensorlab("lessons", folder)

    def refuse(_):
        raise PermissionError

    monkeypatch.setattr(copies, "mark", refuse)
    assert "read-only" in tensorlab("lab", folder).output
    assert opened == [START]


def test_starting_afresh_from_a_cell_keeps_the_learners_copy(folder, monkeypatch):
    tensorlab("lessons", folder)
    (folder / SLICING).write_text("mine")
    monkeypatch.chdir(folder)
    assert 'href="04-indexing-and-slicing-fresh.ipynb"' in start_afresh(4).html()
    assert (folder / SLICING).read_text() == "mine"
    assert load(folder / SLICING.replace(".ipynb", "-fresh.ipynb"))["cells"]
    assert "There is no lesson 77" in repr(start_afresh(77))


def test_the_kernel_is_our_interpreter_whatever_the_user_has_installed(tmp_path, monkeypatch):
    theirs = tmp_path / "theirs" / "kernels" / "python3"
    theirs.mkdir(parents=True)
    spec = {"argv": ["/no/such/python"], "display_name": "Theirs", "language": "python"}
    (theirs / "kernel.json").write_text(json.dumps(spec))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "theirs"))
    for name, value in launcher.prepare(tmp_path / "ours", "en").items():
        monkeypatch.setenv(name, value)
    assert KernelSpecManager().get_kernel_spec("python3").argv[0] == sys.executable


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [("progress nowhere", "no lessons in"), ("lessons new --language xx", "no language 'xx'")],
)
def test_bad_input_is_named_and_nothing_is_written(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    assert cause in tensorlab(*arguments.split(), status=1).stderr
    assert list(tmp_path.iterdir()) == []

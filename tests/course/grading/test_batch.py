"""A teacher's evening: hand out, grade, stop, adjust, and grade again."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest

from tensorlab import language
from tensorlab.course import catalogue, copies, exercises
from tensorlab.course.grading.containing import sandbox
from tensorlab.course.grading.results import Answer, Remarks
from tensorlab.course.grading.store import Store
from tests.support.classroom import grade, notebook, read_csv, read_files, write_files, zipped
from tests.support.commands import tensorlab

pytestmark = pytest.mark.usefixtures("_sandbox")

RIGHT = "def last_column(x):\n    return x[:, -1]"
COPIES = f"{RIGHT}.clone()"


def test_a_regrade_runs_only_what_changed_and_keeps_the_teachers_work(tmp_path):
    files = {
        "ada/a.ipynb": notebook("from helper import last_column", student="Ada Byron"),
        "ada/helper.py": COPIES.encode(),
        "bo.ipynb": notebook(COPIES, student="Bo Li"),
    }
    first = grade(tmp_path, files)
    page = (first.out / "feedback/bo_Bo-Li.html").read_text()
    assert ".clone()" in page
    assert "data:image/png" in page
    assert "Ada" not in page
    assert not any(each.why in page or each.solution_source + "\n" in page for each in exercises(4))

    tables = {
        "points.csv": b"exercise,points\nlast_column,3\n",
        "overrides.csv": b"id,exercise,points,note\nbo,last_column,1.5,a private remark\n",
        "gradebook.csv": b"typed by hand",
    }
    write_files(first.out, tables)
    second = grade(tmp_path, {"ada/helper.py": RIGHT.encode()})
    assert "unchanged since the last run: 1" in second.said
    assert {id: row["points"] for id, row in second.gradebook.items()} == {"ada": "3", "bo": "1.5"}
    after = read_files(second.out)
    assert [after[name] for name in ("points.csv", "overrides.csv", "gradebook-edited-1.csv")] == [
        *tables.values()
    ]
    assert b"private remark" not in after["feedback/bo_Bo-Li.html"]


def test_ctrl_c_keeps_the_last_results_and_what_was_graded_since(tmp_path):
    out = grade(tmp_path, {"a.ipynb": notebook(lesson=None)}).out
    before = read_files(out)
    files = {"b.ipynb": notebook(RIGHT), "c.ipynb": notebook("import time; time.sleep(600)")}
    handed_in = write_files(tmp_path / "交 来", files)
    command = [sys.executable, "-m", "tensorlab", "grade", handed_in, "--out", out]
    with subprocess.Popen(
        [*command, "--timeout", "200"],
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        while run.poll() is None and not list(out.glob(".graded/*.json")):
            time.sleep(0.1)
        run.send_signal(signal.SIGINT)
        assert run.wait(timeout=100) == 130
    assert before.items() <= read_files(out).items()

    again = grade(tmp_path, {"c.ipynb": notebook(COPIES)}, "--timeout", "200")
    assert "unchanged since the last run: 1" in again.said
    assert again.verdicts("b.ipynb") == {"last_column": "correct"}


def test_a_learners_whole_folder_is_one_student(tmp_path):
    copies.copy_lessons(tmp_path / "mine")
    folder = read_files(tmp_path / "mine")
    worked = copies.with_solutions(copies.read_notebook(copies.find_lesson(4)))
    folder[copies.find_lesson(4).name] = nbformat.writes(worked).encode()
    folder["tensorlab-journal/a.jsonl"] = b"{}"
    graded = grade(tmp_path, {"ada.zip": zipped(folder)})
    [row] = read_csv(graded.out / "gradebook.csv")
    full = str(len(exercises(4)))
    assert [row[key] for key in ("id", "points", "out_of", "needs_a_look")] == [
        "ada",
        full,
        full,
        "",
    ]
    assert len(list(graded.out.glob(".graded/*.json"))) == 1  # nothing else was run


@pytest.mark.parametrize("code", language.available())
def test_feedback_is_in_the_notebooks_language(tmp_path, code):
    graded = grade(tmp_path, {"a.ipynb": notebook(COPIES, language=code)})
    page = (graded.out / "feedback/a.html").read_text()
    with language.using(code):
        assert language.say("Feedback for {name}", name="a") in page
    assert f'<html lang="{code}">' in page
    assert '<html lang="en">' in (graded.out / "report.html").read_text()


def test_without_a_sandbox_nothing_runs_unless_the_teacher_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox.shutil, "which", lambda *_, **__: None)
    ran = tmp_path / "ran"
    write_files(tmp_path / "in", {"a.ipynb": notebook(RIGHT, f"open({str(ran)!r}, 'w')")})
    command = ["grade", str(tmp_path / "in"), "--out", str(tmp_path / "out")]
    refused = tensorlab(*command, status=1)
    assert (ran.exists(), (tmp_path / "out").exists()) == (False, False)
    assert "--uncontained" in refused.stderr
    tensorlab(*command, "--uncontained")
    assert ran.exists()
    assert read_csv(tmp_path / "out/gradebook.csv")[0]["points"] == "1"


def test_what_would_stop_the_writing_is_refused_before_the_grading(tmp_path, monkeypatch):
    files = {"in/1.ipynb": notebook(RIGHT), "r.csv": b"id,Quiz (7),Quiz (8)\n1", "b/feedback": b""}
    monkeypatch.chdir(write_files(tmp_path, files))
    two = tensorlab("grade", "in", "--out", "a", "--roster", "r.csv", "--column", "Quiz", status=1)
    assert two.stderr == "Error: --column could mean any of these: Quiz (7), Quiz (8)\n"
    assert "feedback" in tensorlab("grade", "in", "--out", "b", status=1).stderr
    assert read_files(tmp_path) == files


def test_a_link_among_the_results_is_replaced_and_not_followed(tmp_path):
    write_files(tmp_path, {"mine.txt": b"mine", "out/feedback/.keep": b""})
    (page := tmp_path / "out/feedback/a.html").symlink_to(tmp_path / "mine.txt")
    grade(tmp_path, {"a.ipynb": notebook(lesson=None)})
    assert "Feedback for a" in page.read_text()
    assert (tmp_path / "mine.txt").read_text() == "mine"


WEEK_3 = '''
import tensorlab as torch
from tensorlab.course.authoring import Lesson, cases, matrices

lesson = Lesson(103, "Week 3")

@lesson.exercise(inputs=cases(x=matrices()), result="view")
def corner_block(x):
    """Return the top left 2 × 2 block."""
    return x[:2, :2]

@lesson.prediction()
def strides_of_a_tall_column():
    return torch.zeros(3, 47)[:, 0].stride()
'''


def test_the_students_notebook_runs_holds_no_solution_and_can_be_graded(tmp_path, monkeypatch):
    monkeypatch.setattr(catalogue, "loaded", {})
    (file := tmp_path / "week3.py").write_text(WEEK_3, encoding="utf-8")
    tensorlab("handout", file)
    blank = (tmp_path / "week3.ipynb").read_text(encoding="utf-8")
    nbformat.validate(nbformat.reads(blank, 4))
    assert "Return the top left" in blank
    assert "[:2, :2]" not in blank
    assert "(47,)" not in blank

    worked = blank.replace('"    ...\\n"', '"    return x[:2, :2]\\n"').replace("=...", "=(47,)")
    code = [cell.source for cell in nbformat.reads(worked, 4).cells if cell.cell_type == "code"]
    code.append("assert check(corner_block).status == 'correct'")
    subprocess.run([sys.executable, "-c", "\n".join(code)], cwd=tmp_path, check=True)
    graded = grade(tmp_path, {"a.ipynb": worked.encode()}, "--exercises", file)
    assert [graded.gradebook["a"][key] for key in ("points", "needs_a_look")] == ["2", ""]

    (tmp_path / "week3.ipynb").write_text("the teacher has added to it")
    assert "week3-2.ipynb" in tensorlab("handout", file).stdout
    assert (tmp_path / "week3.ipynb").read_text() == "the teacher has added to it"


def test_a_kept_result_of_format_1_is_read_and_a_damaged_one_is_graded_again(tmp_path):
    sample = Path(__file__).with_name("result-format-1.json").read_bytes()
    assert json.loads(sample)["format"] == 1
    write_files(tmp_path, {".graded/whole.json": sample, ".graded/cut.json": sample[:50]})
    kept = Store(tmp_path).recall("whole")
    diagnoses = {"en": Remarks("When it was tried, it timed out.")}
    assert kept.answers == [Answer("last_column", 4, "incorrect", "never-finishes", "", diagnoses)]
    assert [str(each) for each in kept.notes] == ["checking last_column: timed out"]
    assert Store(tmp_path).recall("cut") is None

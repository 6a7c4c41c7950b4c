"""Marks, from verdicts that are given here so that nothing has to run."""

import csv
import io
from datetime import datetime

import pytest

from tensorlab.course.grading.collecting.roster import read_roster
from tensorlab.course.grading.marking import spreadsheets
from tensorlab.course.grading.marking.gradebook import Gradebook
from tensorlab.course.grading.marking.points import Tables
from tensorlab.course.grading.marking.upload import upload
from tensorlab.course.grading.results import CORRECT, INCORRECT, Answer
from tests.support.classroom import notebook, students_of

NAMES = {3: ["p", "q"], 4: ["a", "b", "c", "d"]}
TABLES = Tables(["a", "b", "c", "d", "p", "q", "last_column"])


def marked(tmp_path, scores, *, roster=None, points="", overrides="", **options):
    """A gradebook of `{file: how many are correct}`. A file with 03 in its name is lesson 03."""
    for name, text in {"roster": roster, "points": points, "overrides": overrides}.items():
        if text:
            (tmp_path / f"{name}.csv").write_text(text, encoding="utf-8")
    roster = roster and read_roster(tmp_path / "roster.csv")
    files = {
        name: b"" if score is None else notebook(lesson=3 if "03." in name else 4)
        for name, score in scores.items()
    }
    students = students_of(tmp_path, files, roster)
    for each in (each for student in students for each in student.notebooks):
        if (score := scores[each.file.name]) is not None:
            each.grade.answers = [
                Answer(name, each.lesson, CORRECT if position < score else INCORRECT)
                for position, name in enumerate(NAMES[each.lesson])
            ]
    return Gradebook(
        students,
        worth=TABLES.points(tmp_path / "points.csv"),
        overrides=TABLES.overrides(tmp_path / "overrides.csv", students),
        **options,
    )


def rows(book, *columns):
    table = csv.DictReader(io.StringIO(spreadsheets.gradebook(book).decode("utf-8-sig")))
    return {row["id"]: tuple(row[column] for column in columns) for row in table}


def test_the_latest_attempt_counts_and_decides_lateness(tmp_path):
    scores = {
        "HW_ada_attempt_2026-10-05-10-00-00_z.ipynb": 1,
        "HW_ada_attempt_2026-10-05-23-59-30_a.ipynb": 3,
        "HW_bo_attempt_2026-10-05-10-00-00_a.ipynb": 4,
        "HW_bo_attempt_2026-10-06-00-00-00_a.ipynb": 2,
        "HW_cy_attempt_2026-10-05-10-00-00_a.ipynb": 2,
        "HW_cy_attempt_2026-10-05-11-00-00_a.rar": None,
    }
    book = marked(tmp_path, scores, due=datetime(2026, 10, 5, 23, 59))
    assert rows(book, "points", "late") == {
        "ada": ("3", "no"),
        "bo": ("2", "yes"),
        "cy": ("2", "no"),
    }
    looks = rows(book, "needs_a_look")
    assert looks["ada"] == ("",)
    assert "has more answers correct" in looks["bo"][0]
    assert "a.rar has no mark" in looks["cy"][0]


def test_canvas_numbers_its_uploads_and_says_what_is_late(tmp_path):
    scores = {"ada_1_99_a.ipynb": 1, "ada_LATE_1_100_a-1.ipynb": 2, "bo_2_5_a.ipynb": 4}
    book = marked(tmp_path, scores | {"bo_2_6_a.pdf": None})
    assert rows(book, "points", "late", "needs_a_look") == {
        "1": ("2", "yes", ""),
        "2": ("4", "no", ""),
    }


def test_a_copy_is_later_than_its_original(tmp_path):
    book = marked(tmp_path, {"ada/04.ipynb": 1, "ada/04 (1).ipynb": 3, "bo/04.ipynb": 2})
    assert rows(book, "points", "needs_a_look")["ada"] == ("3", "")


@pytest.mark.parametrize("file", ["ada.py", "ada.html", "ada.rar", "ada/answers.py"])
def test_a_hand_in_in_the_wrong_form_has_a_row_that_says_why(tmp_path, file):
    points, look = rows(marked(tmp_path, {file: None, "bo.ipynb": 1}), "points", "needs_a_look")[
        "ada"
    ]
    assert points == ""
    assert "has no mark: only a notebook" in look


LESSONS = {
    **{"ada/03.ipynb": 2, "ada/04.ipynb": 4, "bo/04.ipynb": 1},
    **{"cy/04.ipynb": 2, "di/04.ipynb": 3, "ed/03.ipynb": 1},
}


def test_only_what_the_class_was_set_is_counted(tmp_path):
    found = rows(marked(tmp_path, LESSONS), "points", "out_of", "needs_a_look")
    assert [found[id][:2] for id in ("ada", "bo", "ed")] == [("4", "4"), ("1", "4"), ("1", "2")]
    assert [id for id, row in found.items() if "lesson 03" in row[2]] == ["ada", "ed"]


def test_the_teacher_may_name_the_lessons(tmp_path):
    found = rows(marked(tmp_path, LESSONS, lessons=[3, 4]), "points", "out_of", "needs_a_look")
    assert (found["ada"], found["bo"]) == (("6", "6", ""), ("1", "6", "no work on lesson 03"))


def test_points_and_overrides(tmp_path):
    book = marked(
        tmp_path,
        {"0042.ipynb": 2, "bo.ipynb": 1, "cy.py": None},
        points="Exercise;Points\nA;2,5\nd;0\nof_last_week;1\n",
        overrides="id,exercise,points,note\n42,c,０．５,nearly\ncy,,3,marked by eye\n",
    )
    assert rows(book, "points", "out_of", "a", "c") == {
        "0042": ("4", "4.5", "2.5", "0.5"),
        "bo": ("2.5", "4.5", "2.5", "0"),
        "cy": ("3", "4.5", "0", "0"),
    }


def test_an_exercise_may_be_called_total(tmp_path):
    (tmp_path / "overrides.csv").write_text("id,exercise,points\nada,total,0.5\n")
    students = students_of(tmp_path, {"ada.ipynb": notebook()})
    overrides = Tables(["total"]).overrides(tmp_path / "overrides.csv", students)
    students[0].notebooks[0].grade.answers = [Answer("total", 4), Answer("a", 4, CORRECT)]
    assert Gradebook(students, worth={}, overrides=overrides).rows[0].points == 1.5


@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        ({"points": "exercise,points\nlast_colum,2\n"}, "line 2: .* Is it `last_column`"),
        ({"points": "exercise,points\na,two\n"}, "`two` is not a number"),
        ({"points": "exercise,points\na,1,5\n"}, "more cells than the header"),
        ({"points": "exercise,points\na,1\na,2\n"}, "line 3: an earlier line"),
        ({"points": "a,1\n"}, "no header"),
        ({"overrides": "id,exercise,points\nzed,a,1\n"}, "no student has the id `zed`"),
        ({"overrides": "id,exercise,points\nada,a,nan\n"}, "not a number"),
    ],
)
def test_a_slip_in_a_table_is_named(tmp_path, tables, cause):
    with pytest.raises(ValueError, match=cause):
        marked(tmp_path, {"ada.ipynb": 1}, **tables)


# The file that Ada handed in, the platform's export, and what it should be given back.
PLATFORMS = {
    "Canvas": (
        "lovelaceada_1_9_a.ipynb",
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Week 3 (8),Current Score\n"
        ",,,,,Manual Posting,,\n"
        "    Points Possible,,,,,5.00,10.00,(read only)\n"
        '"Lovelace, Ada",1,007,ada,A,4.00,,80\n"Li, Bo",2,008,bo,A,1.00,EX,20\n'
        '"Student, Test",3,,ab12,A,,,\n',
        "Student,ID,SIS User ID,SIS Login ID,Section,Week 3 (8)\n    Points Possible,,,,,10\n"
        '"Lovelace, Ada",1,007,ada,A,7.5\n"Li, Bo",2,008,bo,A,EX\n',
    ),
    "Moodle": (
        "Ada Lovelace_1_assignsubmission_file_/a.ipynb",
        "\ufeffIdentifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)\n"
        "Participant 1,Ada Lovelace,Submitted for grading - 2 hours late,,100.00,-\n"
        "Participant 2,Bo Li,No submission,,100.00,-\n",
        "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)\n"
        "Participant 1,Ada Lovelace,Submitted for grading - 2 hours late,75,100.00,-\n"
        "Participant 2,Bo Li,No submission,,100.00,-\n",
    ),
    "Blackboard": (
        "Week 3_ada_attempt_2026-10-05-10-00-00_a.ipynb",
        "Last Name\tFirst Name\tUsername\tStudent ID\tLast Access\t"
        "Week 3 [Total Pts: 8 Score] |55\n"
        "Lovelace\tAda\tada\t007\t2026-10-05\tNeeds Grading\nLi\tBo\tbo\t008\t\t\n",
        "Last Name,First Name,Username,Student ID,Week 3 [Total Pts: 8 Score] |55\n"
        "Lovelace,Ada,ada,007,6\nLi,Bo,bo,008,\n",
    ),
    "Brightspace": (
        "91-5 - Ada Lovelace - Oct 5, 2026 905 AM/a.ipynb",
        "OrgDefinedId,Username,Last Name,First Name,Email,End-of-Line Indicator\n"
        "#007,#ada,Lovelace,Ada,ada@example.org,#\n#008,#bo,Li,Bo,bo@example.org,#\n",
        "OrgDefinedId,Username,Week 3 Points Grade,End-of-Line Indicator\n"
        "#007,#ada,3,#\n#008,#bo,,#\n",
    ),
    "GitHub Classroom": (
        "hw-submissions/hw-Ada-L/a.ipynb",
        '"identifier","github_username","github_id","name"\n"Ada","ada-l","1",""\n"=Bo","","",""\n',
        "identifier,github_username,github_id,name,Week 3\nAda,ada-l,1,,3\n'=Bo,,,,\n",
    ),
}


@pytest.mark.parametrize("platform", PLATFORMS)
def test_a_platforms_export_gives_absentees_a_row_and_goes_back_with_the_marks(tmp_path, platform):
    file, export, expected = PLATFORMS[platform]
    book = marked(tmp_path, {file: 3}, roster=export)
    found = list(rows(book, "points", "needs_a_look").values())
    assert found == [("3", ""), ("", "nothing was handed in")]
    content, _ = upload(book, read_roster(tmp_path / "roster.csv"), "Week 3")
    assert content.decode("utf-8-sig").splitlines() == expected.splitlines()
    assert bool(book.rows[0].late) == (platform == "Moodle")

"""The `tensorlab` command. It reads arguments and prints; `tensorlab.course` does the work."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from rich.progress import MofNCompleteColumn, Progress
from typer import Argument, Option, echo

from tensorlab import course
from tensorlab.course import copies
from tensorlab.course.launcher import launch

PAINTER = "tensorlab_widgets.cards:comparison"
SWITCHES = ("--no-browser", "--allow-root", "--debug")  # JupyterLab options that take no value
JOBS = min(os.cpu_count() or 1, 4)

app = typer.Typer(help="Learn what a tensor is.", no_args_is_help=True, add_completion=False)

Fresh = Annotated[
    int | None, Option(metavar="NN", help="Also put a clean copy of this lesson beside yours.")
]


@app.command(context_settings={"ignore_unknown_options": True})
def lab(
    arguments: Annotated[
        list[str] | None,
        Argument(
            metavar="FOLDER",
            help="Where your lessons are kept: ~/tensorlab-lessons unless you say. "
            "Options such as --no-browser or --port=8890 go on to JupyterLab.",
        ),
    ] = None,
    fresh: Fresh = None,
) -> None:
    """Copy the lessons to your folder, and open the one you last worked on in JupyterLab."""
    folder, options = _folder_and_options(arguments or [])
    with _errors_in_one_line():
        lesson = _copy_lessons(folder, fresh) or copies.lesson_to_open(folder)
    echo(f"Opening {lesson.name}. To stop, press Ctrl+C here twice.")
    launch(lesson, options)


@app.command()
def lessons(
    folder: Annotated[Path, Argument(help="Where to put them.")],
    fresh: Fresh = None,
    solutions: Annotated[bool, Option("--solutions", help="Fill in every answer.")] = False,
) -> None:
    """Copy the lessons to a folder. A file that is already there is never changed."""
    with _errors_in_one_line():
        _copy_lessons(folder.expanduser().resolve(), fresh, solutions=solutions)


@app.command()
def handout(
    file: Annotated[Path, Argument(exists=True, dir_okay=False, help="Your own exercises.")],
) -> None:
    """Write what students need to check your own exercises, without your solutions' code."""
    with _errors_in_one_line():
        echo(f"Give your students {course.hand_out(file)}, and keep {file.name}.")


@app.command()
def grade(
    folder: Annotated[Path, Argument(exists=True, help="What was handed in: a folder or a zip.")],
    out: Annotated[Path, Option(metavar="DIR", file_okay=False, help="Where the results go.")],
    timeout: Annotated[float, Option(metavar="SECONDS", min=0.1, help="For each cell.")] = 30,
    jobs: Annotated[int, Option(metavar="N", min=1, help="Notebooks to run at once.")] = JOBS,
    exercises: Annotated[
        Path | None,
        Option(metavar="FILE", exists=True, resolve_path=True, help="Your own exercises."),
    ] = None,
    zip_encoding: Annotated[
        str, Option(metavar="NAME", help="Of the file names in an old zip, such as gbk.")
    ] = "utf-8",
) -> None:
    """Run every notebook that was handed in, and report what to teach again.

    This runs your students' code, with your permissions.
    """
    # Imported here so that the other commands start quickly.
    from tensorlab.course.grading import report, spreadsheets
    from tensorlab.course.grading.folder import Pile
    from tensorlab.course.grading.grader import grade_pile
    from tensorlab.course.grading.sitting import Rules

    with _errors_in_one_line(), TemporaryDirectory() as scratch:
        if exercises is not None:
            course.load(exercises)
        pile = Pile(Path(scratch), zip_encoding)
        pile.add(folder)
        _check_writable(out, ["report.html", "grades.csv", "answers.csv"])
        with Progress(*Progress.get_default_columns(), MofNCompleteColumn()) as bar:
            task = bar.add_task("Grading", total=len(pile.files))
            rules = Rules(timeout, PAINTER, exercises)
            results = grade_pile(pile, rules, jobs, on_graded=lambda: bar.advance(task))
        report.write_report(results, out / "report.html")
        spreadsheets.write_grades(results.grades, out / "grades.csv")
        spreadsheets.write_answers(results.grades, out / "answers.csv")

    troubled = sum(bool(each.problems) for each in results.grades)
    echo(f"Graded: {len(results.grades)}. With a problem: {troubled}.")
    if results.other_files:
        echo(f"Not notebooks, so not graded: {len(results.other_files)}. The report lists them.")
    echo(f"Open {out / 'report.html'}. Beside it are grades.csv and answers.csv.")


def _folder_and_options(arguments: list[str]) -> tuple[Path, list[str]]:
    """Tell the folder from JupyterLab's options and their values, as in `--port 8890`."""
    is_value = False
    for position, argument in enumerate(arguments):
        if not is_value and not argument.startswith("-"):
            options = arguments[:position] + arguments[position + 1 :]
            return Path(argument).expanduser().resolve(), options
        is_value = argument.startswith("-") and "=" not in argument and argument not in SWITCHES
    return Path.home() / "tensorlab-lessons", arguments


def _copy_lessons(folder: Path, fresh: int | None, *, solutions: bool = False) -> Path | None:
    """Copy what is missing, and say so. Return the fresh copy, if one was asked for."""
    original = None if fresh is None else copies.find_lesson(fresh)
    if fresh is not None and original is None:
        raise ValueError(f"there is no lesson {fresh:02}")
    written, kept = copies.copy_lessons(folder, solutions=solutions)
    echo(f"Your lessons are in {folder}")
    echo(f"Copied: {len(written)}. Already there, and left as they are: {len(kept)}.")
    if original is None:
        if solutions and kept:
            echo("Those were not filled in. For the whole worked edition, name a new folder.")
        return None
    copy = copies.fresh_copy(original, folder, solutions=solutions)
    echo(f"A clean copy of lesson {fresh:02} is {copy.name}")
    return copy


def _check_writable(folder: Path, names: list[str]) -> None:
    """Fail now, and not after grading, if Excel still has the last results open."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        (folder / name).open("a").close()


@contextmanager
def _errors_in_one_line() -> Iterator[None]:
    """A bad file or folder is the user's to mend, and a traceback would not help them."""
    try:
        yield
    except (OSError, ValueError) as error:
        echo(f"Error: {error}", err=True)
        raise typer.Exit(1) from error

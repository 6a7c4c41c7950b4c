"""A teacher's commands."""

import os
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import psutil
import typer
from rich.progress import MofNCompleteColumn, Progress
from typer import Argument, Option, echo

from tensorlab import course
from tensorlab.cli.errors import INTERRUPTED, errors_in_one_line
from tensorlab.course.practice.generating import TOPICS
from tensorlab.course.practice.papers import write_quiz
from tensorlab.course.practice.quiz import make_variants
from tensorlab.language import say

# A notebook may take 2 GiB, though most take a tenth of that.
JOBS = max(1, min(os.cpu_count() or 1, psutil.virtual_memory().total >> 30))
TIMES = ["%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M"]

commands = typer.Typer()


def _file(help: str) -> object:
    return Option(metavar="FILE", exists=True, dir_okay=False, resolve_path=True, help=help)


@commands.command()
def handout(
    file: Annotated[Path, Argument(exists=True, dir_okay=False, help="Your own exercises.")],
) -> None:
    """Write a notebook of your own exercises, and what checks them without your solutions' code."""
    from tensorlab.course.grading.worksheet import write_worksheet

    with errors_in_one_line():
        hand_out = course.hand_out(file)
        files = {"notebook": write_worksheet(file, hand_out), "hand_out": hand_out}
    echo(
        say(
            "Give your students {notebook} and {hand_out}, and keep {file}.",
            file=file.name,
            **files,
        )
    )


@commands.command()
def grade(
    folder: Annotated[Path, Argument(exists=True, help="What was handed in: a folder or a zip.")],
    out: Annotated[Path, Option(metavar="DIR", file_okay=False, help="Where the results go.")],
    roster: Annotated[Path | None, _file("Your platform's list of the class.")] = None,
    column: Annotated[
        str | None, Option(metavar="NAME", help="The assignment, as the roster calls it.")
    ] = None,
    due: Annotated[
        datetime | None, Option(metavar="TIME", formats=TIMES, help='As "2026-10-05 23:59".')
    ] = None,
    lesson: Annotated[
        list[int] | None, Option(metavar="N", help="A lesson that counts. May be repeated.")
    ] = None,
    exercises: Annotated[Path | None, _file("Your own exercises.")] = None,
    points: Annotated[Path | None, _file("In place of points.csv in DIR.")] = None,
    overrides: Annotated[Path | None, _file("In place of overrides.csv in DIR.")] = None,
    timeout: Annotated[float, Option(metavar="SECONDS", min=0.1, help="For each cell.")] = 30,
    jobs: Annotated[int, Option(metavar="N", min=1, help="Notebooks to run at once.")] = JOBS,
    zip_encoding: Annotated[
        str, Option(metavar="NAME", help="Of the file names in an old zip, such as gbk.")
    ] = "utf-8",
    csv_encoding: Annotated[
        str | None, Option(metavar="NAME", help="Of tables that are not Unicode, such as gbk.")
    ] = None,
    uncontained: Annotated[
        bool, Option("--uncontained", help="Run students' code with your own permissions.")
    ] = False,
) -> None:
    """Run every notebook in a sandbox. Write a gradebook, feedback, and what to teach again."""
    # Imported here so that the other commands start quickly.
    from tensorlab.course.grading.batch import Batch, BatchOptions
    from tensorlab_widgets.cards import comparison

    options = BatchOptions(
        folder,
        out,
        timeout=timeout,
        jobs=jobs,
        exercises=exercises,
        lessons=lesson or [],
        roster=roster,
        column=column,
        points=points,
        overrides=overrides,
        due=due,
        zip_encoding=zip_encoding,
        csv_encoding=csv_encoding,
        uncontained=uncontained,
    )
    with errors_in_one_line(), TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        batch = Batch(options, Path(scratch))
        try:
            with Progress(*Progress.get_default_columns(), MofNCompleteColumn()) as bar:
                task = bar.add_task(say("Grading"), total=len(batch.pile.files))
                told = batch.grade(comparison, on_graded=lambda: bar.advance(task))
        except KeyboardInterrupt:
            echo(say("Stopped. What was graded is kept: the same command carries on from there."))
            raise typer.Exit(INTERRUPTED) from None
    echo("\n".join(told))


@commands.command()
def quiz(
    folder: Annotated[Path, Argument(resolve_path=True, help="A new folder for the notebooks.")],
    roster: Annotated[
        Path | None,
        Option(metavar="FILE", exists=True, dir_okay=False, help="Your platform's class list."),
    ] = None,
    students: Annotated[
        int, Option(metavar="N", min=0, max=2000, help="How many notebooks with no name on them.")
    ] = 0,
    questions: Annotated[int, Option(metavar="N", min=1, max=50, help="In each notebook.")] = 8,
    topics: Annotated[
        str | None, Option(metavar="A,B", help=f"Some of: {', '.join(TOPICS)}.")
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="To make the same quiz again.")] = None,
    csv_encoding: Annotated[
        str | None, Option(metavar="NAME", help="Of a roster that is not Unicode, such as gbk.")
    ] = None,
) -> None:
    """Make a quiz with its own variant for each student, for `tensorlab grade` to mark."""
    from tensorlab.course.grading.collecting.roster import read_roster  # slow to import

    with errors_in_one_line():
        members = read_roster(roster, csv_encoding).members if roster else []
        sitters = [(each.id, each.name or each.id) for each in members] + [("", "")] * students
        if not sitters:
            raise ValueError(say("say who sits the quiz, with --roster FILE or --students N"))
        chosen = None if topics is None else topics.replace(",", " ").split()
        key = write_quiz(folder, make_variants(sitters, questions, chosen, seed))
    echo(say("Give each student their own notebook from {folder}.", folder=folder))
    echo(say("Keep {key}, and give it to `tensorlab grade` as --exercises.", key=key))

"""Grading against merely executing the same notebooks, and the grader's memory as a class grows."""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import psutil
from nbclient import NotebookClient

from tensorlab.course.copies import find_lesson, read_notebook, with_solutions
from tests.support.classroom import read_csv

CLASS_SIZE, YEAR_SIZE = 30, 300
MISTAKES = [
    "def last_column(x):\n    return x[:, -1].clone()",
    "def every_other_column(x):\n    return x[::2]",
    "def zero_first_row(x):\n    x = x * 0",
]


def hand_in(folder, students):
    """Lesson 04 with its saved pictures, worked by each student but for one mistake."""
    folder.mkdir()
    worked = with_solutions(read_notebook(find_lesson(4)))
    worked.cells.append(nbformat.v4.new_code_cell())
    for student in range(students):
        worked.cells[-1].source = MISTAKES[student % len(MISTAKES)]
        nbformat.write(worked, folder / f"{student}.ipynb")
    return folder


def seconds_to_execute(folder):
    start = time.perf_counter()
    for path in folder.iterdir():
        NotebookClient(read_notebook(path)).execute(stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def grade(folder, jobs):
    """Seconds taken, and the most bytes that the grader's own process held."""
    out = folder.with_suffix(".out")
    command = ["-m", "tensorlab", "grade", folder, "--out", out, "--jobs", str(jobs)]
    start, peak = time.perf_counter(), 0
    with psutil.Popen([sys.executable, *command], stdout=subprocess.DEVNULL) as grader:
        while grader.poll() is None:
            peak = max(peak, grader.memory_info().rss)
            time.sleep(0.05)
    seconds = time.perf_counter() - start
    assert all(int(row["correct"]) == int(row["total"]) - 1 for row in read_csv(out / "grades.csv"))
    return seconds, peak


def main():
    with TemporaryDirectory() as scratch:
        one_class = hand_in(Path(scratch, "class"), CLASS_SIZE)
        executing = seconds_to_execute(one_class)
        grading, class_memory = grade(one_class, jobs=1)
        print(
            f"grading {CLASS_SIZE} notebooks / executing them, one at a time: "
            f"{grading / executing:.2f}x (target 1.2x; {grading:.0f} s / {executing:.0f} s)",
            flush=True,
        )
        _, year_memory = grade(hand_in(Path(scratch, "year"), YEAR_SIZE), jobs=2)
        print(
            f"memory for {YEAR_SIZE} notebooks / for {CLASS_SIZE}: "
            f"{year_memory / class_memory:.2f}x (target: flat, under 1.2x; "
            f"{year_memory >> 20} MiB / {class_memory >> 20} MiB)"
        )


if __name__ == "__main__":
    main()

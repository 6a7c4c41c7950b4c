"""How long each lesson takes to run in a fresh kernel, against an empty notebook."""

import tempfile
import time

from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from tensorlab.course.copies import course_notebooks, read_notebook

TARGET = 10


def seconds_to_run(notebook):
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
        return time.perf_counter() - start


def main():
    empty = min(seconds_to_run(new_notebook(cells=[new_code_cell("pass")])) for _ in range(3))
    print(f"{'an empty notebook':42} {empty:5.1f} s")
    ratios = []
    for path in course_notebooks():
        seconds = seconds_to_run(read_notebook(path))
        ratios.append(seconds / empty)
        print(f"{path.stem:42} {seconds:5.1f} s {ratios[-1]:5.1f}×")
    print(f"slowest lesson: {max(ratios):.1f}× an empty notebook (target: at most {TARGET}×)")


if __name__ == "__main__":
    main()

"""Loading a 100 MB binary .t7 tensor, against `numpy.fromfile` on the same file."""

import tempfile
import timeit
from pathlib import Path

import numpy as np

from tensorlab import torch7

TARGET = 2.0


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "large.t7"
        torch7.save(path, torch7.ones(12_500_000))
        ours, numpys = [], []
        for _ in range(3):  # in runs, so that neither always gets the memory the other just freed
            ours += timeit.repeat(lambda: torch7.load(path), number=1)
            numpys += timeit.repeat(lambda: np.fromfile(path, np.float64), number=1)
    print(
        f"load a 100 MB .t7 tensor: {min(ours) / min(numpys):.2f}× numpy.fromfile "
        f"(target: at most {TARGET:g}×; {min(ours) * 1000:.0f} ms)"
    )


if __name__ == "__main__":
    main()

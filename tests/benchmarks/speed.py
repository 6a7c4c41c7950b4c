"""The core against PyTorch and numpy. The sides of a ratio run in turn; the best times count."""

import compileall
import math
import subprocess
import sys
import time
import timeit
from statistics import geometric_mean

import numpy as np
import torch as pytorch

import tensorlab

SMALL_START = """\
a = torch.arange(12.0).reshape(3, 4)
b, c, m = torch.ones(3, 4), torch.ones(3, 4), torch.ones(4, 3)"""
LARGE_START = "a, b, c, m = (torch.ones(n, n) for n in (2000, 2000, 2000, 1000))"
VIEWS = ["a.view(-1)", "a.permute(1, 0)", "a[1:, ::2]"]
SMALL = [*VIEWS, "a[1, 2]", "a + b", "a * 2.0", "a.sum()", "a @ m", "torch.cat([a, b])"]
SMALL += ["a.clone()", "c.add_(b)"]
LARGE_IN_NUMPY = {
    "a + b": "a + b",
    "a.exp()": "np.exp(a)",
    "a.sum(1)": "a.sum(1)",
    "a.t().contiguous()": "np.ascontiguousarray(a.T)",
    "m @ m": "m @ m",
    "c.add_(b)": "np.add(c, b, out=c)",
}


def prepared(start, library):
    scope = {"torch": library}
    exec(start, scope)
    return scope


def race(*sides, seconds=1.0):
    """The first (statement, scope)'s time over the second's."""
    timers = [timeit.Timer(statement, globals=scope) for statement, scope in sides]
    batches = [max(1, int(0.002 / min(timer.repeat(3, 1)))) for timer in timers]
    best, order, deadline = [math.inf, math.inf], [0, 1], time.perf_counter() + seconds
    while time.perf_counter() < deadline:
        for side in order:
            best[side] = min(best[side], timers[side].timeit(batches[side]) / batches[side])
        order.reverse()
    return best[0] / best[1]


def seconds_to_import(name):
    code = f"from time import perf_counter as now; t = now(); import {name}; print(now() - t)"
    return min(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(5))


def seconds_for_chain(length):
    start = time.perf_counter()
    y = tensorlab.ones(1, requires_grad=True)
    for _ in range(length):
        y = y * 1.0
    y.backward()
    del y
    return time.perf_counter() - start


def report(title, ratios, summary, target):
    print(f"{title}: {summary(ratios.values()):.2f}× (target: at most {target:g}×)")
    for statement, ratio in ratios.items():
        print(f"    {statement:22}{ratio:6.2f}×")


def main():
    pytorch.set_num_threads(1)
    small, theirs = prepared(SMALL_START, tensorlab), prepared(SMALL_START, pytorch)
    ratios = {line: race((line, small), (line, theirs)) for line in SMALL}
    report("12 elements, against PyTorch", ratios, geometric_mean, 2.5)

    large = prepared(LARGE_START, tensorlab)
    arrays = {"np": np} | {name: large[name].numpy() for name in "abcm"}
    ratios = {ours: race((ours, large), (its, arrays)) for ours, its in LARGE_IN_NUMPY.items()}
    report("4 million elements, against numpy", ratios, geometric_mean, 1.15)

    ratios = {line: race((line, large), (line, small)) for line in VIEWS}
    report("a view of 4 million elements, against one of 12", ratios, max, 1.5)

    compileall.compile_dir(tensorlab.__path__[0], quiet=1)  # as pip did for PyTorch
    ratio = seconds_to_import("tensorlab") / seconds_to_import("torch")
    print(f"import, against PyTorch: {ratio:.3f}× (target: at most 0.1×)")

    ratio = seconds_for_chain(100_000) / seconds_for_chain(10_000)
    print(f"a chain of 100,000 operations, there and back, against one of 10,000: {ratio:.1f}×")


if __name__ == "__main__":
    main()

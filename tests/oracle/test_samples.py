"""Every form of every operator agrees with PyTorch on the samples of its own test suite."""

import pytest

import tensorlab
from tests.oracle import samples
from tests.oracle.samples import Mode

# For each way of sampling, the failures that docs/differences.md accounts for.
VALUES_THAT_DIFFER = {
    "plain": (Mode(), set()),
    "permuted": (Mode(permuted=True), set()),
    "all dtypes": (Mode(all_dtypes=True), set()),
    "edge cases": (Mode(edge_cases=True), {"digamma", "tan"}),
    "gradients": (Mode(grad=True), {"norm"}),
    "permuted gradients": (Mode(grad=True, permuted=True), {"norm"}),
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", VALUES_THAT_DIFFER)
def test_samples_agree(name):
    mode, excused = VALUES_THAT_DIFFER[name]
    results = list(samples.measure(mode, tensorlab))
    values = [result for result in results if result.kind != "error"]
    errors = [result for result in results if result.kind == "error"]
    failed = [result for result in values if result.script]
    print(f"{name}: {len(values) - len(failed)} of {len(values)} values", end=", ")
    print(f"{sum(not result.script for result in errors)} of {len(errors)} errors")

    assert len(values) > 1000
    assert [result.script for result in failed if result.name not in excused] == []
    assert len(failed) <= 0.005 * len(values)
    assert sum(bool(result.script) for result in errors) <= 0.1 * len(errors)

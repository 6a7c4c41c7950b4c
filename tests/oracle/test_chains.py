"""Random programs of views, indexing and writes do the same as under PyTorch."""

import pytest

import tensorlab
from tests.oracle import chains


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", [11, 12, 13])
def test_programs_agree(seed):
    programs = (chains.generate(seed, number) for number in range(600))
    failing = [program for program in programs if chains.failure(program, tensorlab)]
    assert [chains.shrunk(program, tensorlab) for program in failing] == []

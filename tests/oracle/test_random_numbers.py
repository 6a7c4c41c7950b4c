"""With the same seed, any sequence of draws gives PyTorch's numbers."""

import random

import numpy as np
import pytest

import tensorlab

DRAWS = [
    "torch.rand({n})",
    "torch.rand({n}, dtype=torch.float64)",
    "torch.randn({n})",
    "torch.randn({n}, dtype=torch.float64)",
    "torch.randint(-3, 10, ({n},))",
    "torch.randint(2**40, ({n},))",
    "torch.randperm({n})",
    "torch.rand_like(torch.empty({n}, 2).T)",
    "torch.randn_like(torch.empty({n}, 2).T)",
    "torch.empty({n}).uniform_(-2, 3)",
    "torch.empty({n}).normal_(1, 2)",
    "torch.empty({n}, 2)[:, 0].normal_()",
    "torch.rand({n}, generator=torch.Generator().manual_seed({n}))",
]


@pytest.mark.parametrize("seed", [0, 1, 42, 2**32 + 5, 2**63])
def test_draws_agree(pytorch, seed):
    dice = random.Random(seed)
    tensorlab.manual_seed(seed), pytorch.manual_seed(seed)
    for _ in range(80):
        draw = dice.choice(DRAWS).format(n=dice.choice([0, 1, 3, 15, 16, 17, 40, 700]))
        ours, theirs = (eval(draw, {"torch": library}) for library in (tensorlab, pytorch))
        np.testing.assert_allclose(ours.numpy(), theirs.numpy(), atol=5e-6, rtol=0, err_msg=draw)

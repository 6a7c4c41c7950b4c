"""Random tensors print as PyTorch prints them."""

import numpy as np
import pytest

import tensorlab

SHAPES = [
    (),
    (0,),
    (2, 0, 3),
    (1,),
    (7,),
    (30,),
    (3, 4),
    (2, 2, 3),
    (2, 1, 2, 2),
    (1001,),
    (40, 40),
]
DTYPES = ["bool", "uint8", "int32", "int64", "float16", "float32", "float64"]
OPTIONS = [{}, {"precision": 2}, {"sci_mode": False}, {"threshold": 5, "edgeitems": 1}]
OPTIONS += [{"linewidth": 30}, {"profile": "short"}]


def random_array(dice):
    shape, dtype = SHAPES[dice.integers(len(SHAPES))], np.dtype(dice.choice(DTYPES))
    values = np.asarray(dice.normal(size=shape) * 10.0 ** dice.integers(-6, 10))
    if dice.random() < 0.3:
        values = np.asarray(values.round())
    if dtype.kind == "f" and dice.random() < 0.3:
        values[dice.random(shape) < 0.3] = dice.choice([np.nan, np.inf, -np.inf, 0.0, -0.0])
    return values.astype(dtype)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_printing_agrees(pytorch, options):
    dice = np.random.default_rng(5)
    try:
        tensorlab.set_printoptions(**options), pytorch.set_printoptions(**options)
        for _ in range(150):
            array = random_array(dice)
            assert repr(tensorlab.from_numpy(array)) == repr(pytorch.from_numpy(array))
    finally:
        for library in (tensorlab, pytorch):
            library.set_printoptions(profile="default")

import pytest

import tensorlab


@pytest.fixture(params=["tensorlab", "pytorch"])
def torch(request):
    """Each test that asks for `torch` runs on our tensors and on PyTorch's."""
    return tensorlab if request.param == "tensorlab" else request.getfixturevalue("pytorch")


@pytest.fixture
def x(torch):
    return torch.arange(12.0).view(3, 4)

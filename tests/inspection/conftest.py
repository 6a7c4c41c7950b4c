import pytest


@pytest.fixture
def x(torch):
    return torch.arange(12.0).view(3, 4)

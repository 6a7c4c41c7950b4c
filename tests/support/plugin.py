"""What every test and doctest shares. `pyproject.toml` loads this file as a pytest plugin."""

import numpy as np
import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

import tensorlab
from tests.support import kernels

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Or it would draw constants from whatever source is loaded, and any edit would change its examples.
providers.is_local_module_file = lambda path: False


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")


def pytest_configure(config):
    if config.getoption("--nbval", default=False):
        kernels.use_them_in_nbval()


def pytest_ignore_collect(collection_path, config):
    """Under tests/, import only tests. A search for doctests would run whatever else is there."""
    is_ours = collection_path.is_relative_to(config.rootpath / "tests")
    if is_ours and collection_path.suffix == ".py" and not collection_path.match("test_*.py"):
        return True
    return None


def _fail_if_skipped(report, config):
    if report.skipped and config.getoption("--no-skips"):
        report.outcome = "failed"
        report.longrepr = f"skipped, but --no-skips was given: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _fail_if_skipped((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _fail_if_skipped((yield), collector.config)


@pytest.fixture(scope="session", autouse=True)
def _names_for_doctests(doctest_namespace):
    doctest_namespace.update(torch=tensorlab, np=np)


@pytest.fixture(scope="session")
def _sandbox():
    from tests.support.classroom import require_sandbox

    require_sandbox()


@pytest.fixture
def simulated_gpu():
    tensorlab.cuda.simulate()
    yield
    tensorlab.cuda.simulate(False)


@pytest.fixture(scope="session")
def pytorch():
    """Real PyTorch, the oracle."""
    return pytest.importorskip("torch", reason="PyTorch is not installed")


@pytest.fixture(params=["tensorlab", "pytorch"])
def torch(request):
    """Each test that asks for `torch` runs on our tensors and on PyTorch's."""
    return tensorlab if request.param == "tensorlab" else request.getfixturevalue("pytorch")

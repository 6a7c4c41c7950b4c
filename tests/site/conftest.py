import sys

import pytest

from tests.site.serving import REPOSITORY, SITE, Visitor, hosting

sys.path += [str(REPOSITORY / "docs" / "site"), str(REPOSITORY / "docs" / "site" / "playground")]


@pytest.fixture(scope="session")
def site():
    if not (SITE / "release.json").exists():
        pytest.skip("The site is not built: run `make site`")
    return SITE


@pytest.fixture(scope="module")
def host(site):
    with hosting() as running:
        yield running


@pytest.fixture(scope="module")
def visitor(browser, host):
    visitor = Visitor(browser, host)
    yield visitor
    visitor.context.close()
    assert visitor.errors == []

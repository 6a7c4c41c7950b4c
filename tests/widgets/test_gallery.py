"""The gallery page is what its script writes, and each of its examples still draws."""

import pytest

from docs import gallery
from tests.support.scenes import assert_tidy

EXHIBITS = [exhibit for exhibits in gallery.SECTIONS.values() for exhibit in exhibits]


def test_the_page_is_up_to_date():
    assert (gallery.DOCS / "gallery.md").read_text(encoding="utf-8") == gallery.page()


@pytest.mark.parametrize("exhibit", EXHIBITS, ids=lambda exhibit: exhibit.file)
def test_an_example_draws_and_has_its_files(exhibit):
    picture = gallery.picture_of(exhibit)
    assert picture.problem == ""
    assert_tidy(picture.scene)
    for theme in ("light", "dark"):
        assert (gallery.IMAGES / gallery.file_of(exhibit, theme)).is_file()

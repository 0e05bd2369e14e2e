"""What the manual points to exists."""

import re

import pytest
from pages import PAGES, ROOT

every_page = pytest.mark.parametrize("page", PAGES.values(), ids=str)


@every_page
def test_links_resolve(page):
    for file, anchor in page.links:
        assert file.exists()
        assert not anchor or anchor in PAGES[file].anchors, file


@every_page
def test_paths_exist(page):
    """In prose and in commands. Those that start with `_` are inside the package."""
    folders = r"\.ci|docs|examples|include|tests|tools|_[a-z]+"
    paths = re.findall(rf"(?:^|[\s`(])((?:lmmc/)?(?:{folders})/[\w./-]*\w)", page.text)
    places = (ROOT, ROOT / "lmmc", ROOT / "lmmc/autograd")
    assert [path for path in paths if not any((place / path).exists() for place in places)] == []


def test_every_page_is_linked_from_another():
    linked = {file for path, page in PAGES.items() for file, _ in page.links if file != path}
    assert set(PAGES) - linked <= {ROOT / "README.md"}

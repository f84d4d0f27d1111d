"""The manual's links lead somewhere, and none of its examples is left out of the tests."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n.*?^```$", re.DOTALL | re.MULTILINE)

# The kinds of block that a test runs, besides the console blocks of every page.
RUN_ELSEWHERE = {
    "README.md": {"sh"},  # make test-bare
    "cpp.md": {"cmake", "cpp", "text"},  # install/test_cmake_install.py
    "guide.md": {"python", "text"},  # python/test_frames.py
    "inputs.md": {"yaml"},  # install/test_pre_commit.py
    "install.md": {"sh"},  # install/test_documented_commands.py
    "parquet.md": {"sh"},  # parquet/test_parquet_command.py
    "python.md": {"python", "text"},  # python/test_frames.py and test_api_urls.py
    "spark.md": {"python", "sh"},  # spark/test_spark_manual.py
}

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return BLOCK.sub("", page.read_text())


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links(page):
    for name, anchor in re.findall(r"\]\((?!https:)([^#)]*)#?([^)]*)\)", prose(page)):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


@each_page
def test_some_test_runs_each_kind_of_block(page):
    kinds = set(BLOCK.findall(page.read_text())) - {"console"}
    assert kinds == RUN_ELSEWHERE.get(page.name, set())


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in PAGES[1:] if f"{page.relative_to(ROOT)})" not in readme] == []


def test_the_guide_is_short():
    assert len((ROOT / "docs/guide.md").read_text().split()) <= 2000

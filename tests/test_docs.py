"""The manual names only pages, headings, files and functions that exist."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
MANUAL = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [README, ROOT / "CHANGELOG.md", *MANUAL]

CODE_BLOCK = re.compile(r"^ *```.*?^ *```", re.MULTILINE | re.DOTALL)
HEADING = re.compile(r"^#+ (.+)$", re.MULTILINE)
LOCAL_LINK = re.compile(r"\]\((?!https?://)([^)\s]+)\)")
REPOSITORY_PATH = re.compile(r"(?<![\w/.~-])(?:simapp|tests|benchmarks|docs|assets|\.ci)/[\w./-]*")
BARE_SOURCE_NAME = re.compile(r"`(\w+\.py)`")
NAME_IN_FILE = re.compile(r"`([\w.]+)`\s+in\s+`(simapp/[\w./-]+\.\w+)`")
EXEMPT_PATHS = {
    "benchmarks/NAME.py",  # stands for any script
}

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def prose_of(page):
    return CODE_BLOCK.sub("", page.read_text("utf-8"))


def anchors_of(page):
    """The anchors that GitHub gives to a page's headings."""
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in HEADING.findall(prose_of(page))}


def links_of(page):
    """The file and the anchor of each link within the repository."""
    for link in LOCAL_LINK.findall(prose_of(page)):
        path, _, anchor = link.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


@every_page
def test_links_lead_to_a_file_and_a_heading(page):
    for target, anchor in links_of(page):
        assert target.exists()
        if anchor:
            assert anchor in anchors_of(target), f"{target.name} has no such heading"


@every_page
def test_named_source_paths_exist(page):
    text = page.read_text("utf-8")
    paths = {path.rstrip(".") for path in REPOSITORY_PATH.findall(text)} - EXEMPT_PATHS
    assert [path for path in paths if not (ROOT / path).exists()] == []

    sources = [*ROOT.glob("*.py"), *(ROOT / "simapp").rglob("*.py")]
    assert set(BARE_SOURCE_NAME.findall(text)) - {source.name for source in sources} == set()


@every_page
def test_a_name_is_in_the_file_that_is_given_for_it(page):
    for name, path in NAME_IN_FILE.findall(prose_of(page)):
        words = set(re.findall(r"\w+", (ROOT / path).read_text("utf-8")))
        assert words.issuperset(name.split(".")), f"{path} has no {name}"


def test_the_readme_links_to_every_page():
    linked = {target for target, _ in links_of(README)}
    assert [page.name for page in MANUAL if page not in linked] == []


def test_the_architecture_names_every_package():
    text = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    packages = [path.parent.name for path in (ROOT / "simapp").glob("*/__init__.py")]
    assert [package for package in packages if f"`simapp/{package}/`" not in text] == []

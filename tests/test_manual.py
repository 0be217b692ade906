"""The manual leads only to what its readers have."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("models/*.md")])

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_only_the_measurements_name_the_data_that_readers_lack():
    naming = [page.name for page in PAGES if "../shared" in page.read_text("utf-8")]
    assert naming == ["measurements.md"]


@each_page
def test_links_lead_to_a_file_and_a_heading(page):
    def resolves(link):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        return target.exists() and (not anchor or anchor in anchors(target))

    links = re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page))
    assert [link for link in links if not resolves(link)] == []


def test_the_files_that_the_manual_sends_developers_to_exist():
    folders = "benchmarks|models|referee|spitref|tests|vision|web"
    paths = {path for page in PAGES for path in re.findall(rf"`((?:{folders})/\S*?)`", prose(page))}
    assert "referee/games.py" in paths
    assert [path for path in paths if not (ROOT / path).exists()] == []

"""The manual's links, and its list of commands."""

import re

import pytest
from markdown_it import MarkdownIt

from evalsite.overview import COMMANDS
from tests.support.guides import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/**/*.md")])


def tokens(page):
    return MarkdownIt("js-default").parse(page.read_text(encoding="utf-8"))


def links(page):
    """Each link into the project, as a path and an anchor."""
    parts = (part for token in tokens(page) for part in token.children or ())
    for target in filter(None, (part.attrGet("href") or part.attrGet("src") for part in parts)):
        if "://" not in target:
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    found = tokens(page)
    titles = (found[at + 1].content for at, t in enumerate(found) if t.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    broken = [
        f"{path}#{anchor}"
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_each_page_is_listed_by_the_readme_of_its_folder():
    for index in ROOT.glob("docs/**/README.md"):
        assert set(index.parent.glob("*.md")) - {path for path, _ in links(index)} == {index}


def test_the_reference_has_every_command():
    reference = (ROOT / "docs/reference/commands.md").read_text(encoding="utf-8")
    names = [name for commands in COMMANDS.values() for name in commands]
    assert [name for name in names if f"`{name} " not in reference] == []

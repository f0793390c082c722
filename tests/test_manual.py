import inspect
import re
from pathlib import Path

import pytest

import mpeg7engine
from mpeg7engine.cli import application
from tests import reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_every_command_and_option_is_in_the_manual():
    sections = dict(each.split("\n", 1) for each in reference.PAGE.read_text("utf-8").split("\n## ")[1:])

    def options(texts):
        return {
            name: set(re.findall(r"^ {2,6}(--[\w-]+)", text, re.MULTILINE)) for name, text in texts.items()
        }

    assert options(sections) == options(dict(reference.helps(application()))), (
        "run `python -m tests.reference`"
    )


def test_every_method_and_error_is_in_the_manual():
    page = (ROOT / "docs" / "python.md").read_text("utf-8")
    methods = [name for name, _ in inspect.getmembers(mpeg7engine.Library, callable) if name[0] != "_"]
    errors = [name for name in mpeg7engine.__all__ if name.endswith("Error")]
    assert [name for name in methods + errors if f"`{name}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_the_readme_lists_every_page_and_ci_runs_its_test_command():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
    (command,) = (line for line in readme.splitlines() if "bin/pytest" in line)
    assert command in (ROOT / ".ci" / "run").read_text().splitlines()


def test_every_public_name_is_there():
    assert [getattr(mpeg7engine, name).__name__ for name in mpeg7engine.__all__] == mpeg7engine.__all__

"""The examples in the manual work as printed. Its commands are in test_manual_commands.py."""

import doctest
import re

import nbformat
import pytest
from commands.manual import DOCS, PAGES, README, ROOT
from nbclient import NotebookClient

import solver
from solver import loads


@pytest.mark.parametrize(
    "page",
    [README, DOCS / "api.md", DOCS / "review.md", DOCS / "advice.md"],
    ids=lambda page: page.name,
)
def test_the_python_example_runs(page):
    failed, attempted = doctest.testfile(str(page), module_relative=False)
    assert (failed, attempted > 0) == (0, True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text("utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"\W+", "-", heading.lower()) for heading in headings], link


def example(page):
    return re.search(r"```text\n(splendor .*?)```", (DOCS / page).read_text("utf-8"), re.S)[1]


def test_the_examples_of_notation_read_and_are_written_as_shown():
    assert str(loads(example("splendor.md")).start) == example("splendor.md").strip()
    record = loads(example("records.md"))
    assert (record.end.ply, str(record)) == (3, example("records.md"))


def test_every_public_name_is_on_the_api_page():
    words = set(re.findall(r"\w+", (DOCS / "api.md").read_text("utf-8")))
    assert set(solver.__all__) - words == {"__version__"}


def test_the_notebook_runs_and_draws(tmp_path):
    notebook = nbformat.read(ROOT / "examples" / "tour.ipynb", as_version=4)
    assert not any(re.search(r"[. ]_[a-z]", cell.source) for cell in notebook.cells)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    kinds = [
        kind
        for cell in notebook.cells
        for output in cell.get("outputs", [])
        for kind in output.get("data", {})
    ]
    assert kinds.count("image/svg+xml") >= 3
    assert "image/png" in kinds

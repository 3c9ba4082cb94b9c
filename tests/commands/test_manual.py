"""The examples in the manual print what it shows.

Commands that are shown without their output are in test_manual_commands.py.
"""

import doctest
import os
import re
import subprocess
import sys
import sysconfig

import nbformat
import pytest
from commands import manual
from commands.manual import DOCS, PAGES, README, ROOT
from nbclient import NotebookClient

import solver
from solver import loads

# tests/env runs env.md, which needs the `env` extra.
WITH_PYTHON = [
    page for page in PAGES if "```pycon" in page.read_text("utf-8") and page.name != "env.md"
]
WITH_TRANSCRIPTS = [page for page in PAGES if manual.transcripts(page)]
needs_bash = pytest.mark.skipif(sys.platform == "win32", reason="it is for a POSIX shell")


@pytest.mark.slow
@pytest.mark.parametrize("page", WITH_PYTHON, ids=lambda page: page.name)
def test_the_python_example_runs(page):
    failed, attempted = doctest.testfile(
        str(page), module_relative=False, encoding="utf-8", optionflags=doctest.ELLIPSIS
    )
    assert (failed, attempted > 0) == (0, True)


def check_it_prints_what_is_shown(transcript, folder):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", transcript.command],
        input=transcript.typed,
        capture_output=True,
        text=True,
        cwd=folder,
        env=os.environ | {"PATH": path},
        check=False,
    )
    assert done.returncode == 0, done.stderr
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert doctest.OutputChecker().check_output(transcript.shown, done.stdout, flags), done.stdout


@pytest.mark.slow
@needs_bash
def test_the_readmes_first_command_prints_what_is_shown(tmp_path):
    (_, commands), (_, shown), *_ = manual.FENCE.findall(README.read_text("utf-8"))
    *installing, command = (part.strip() for part in commands.split("&&"))
    assert all(map(manual.excuse, installing))
    check_it_prints_what_is_shown(manual.Transcript(command, shown), tmp_path)


@pytest.mark.slow
@needs_bash
@pytest.mark.parametrize("page", WITH_TRANSCRIPTS, ids=lambda page: page.name)
def test_the_guides_commands_print_what_is_shown(page, tmp_path):
    transcripts = manual.transcripts(page)
    manual.make_files([transcript.command for transcript in transcripts], tmp_path)
    for transcript in transcripts:
        check_it_prints_what_is_shown(transcript, tmp_path)


def test_every_guide_has_an_example_whose_output_is_checked():
    guides = set((DOCS / "guides").glob("*.md"))
    assert guides
    assert guides <= {*WITH_PYTHON, *WITH_TRANSCRIPTS}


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


@pytest.mark.slow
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

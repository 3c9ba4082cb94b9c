"""The examples in the manual work as printed."""

import doctest
import os
import re
import subprocess
import sysconfig
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import nbformat
import pytest
from nbclient import NotebookClient

import solver
from solver import loads

ROOT = Path(__file__).parents[2]
DOCS, README = ROOT / "docs", ROOT / "README.md"
PAGES = [README, *sorted(DOCS.glob("*.md"))]


def readme_commands():
    """Each line of its shell blocks from `solver` on, so without the setting up."""
    blocks = "".join(re.findall(r"```sh\n(.*?)```", README.read_text(), re.S))
    return [line.strip() for line in re.findall(r"\bsolver [^#\n]*", blocks)]


@pytest.fixture
def shell(tmp_path):
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    home = {"HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)}
    return {"shell": True, "text": True, "cwd": tmp_path, "env": os.environ | home | {"PATH": path}}


@pytest.mark.parametrize(
    "page",
    [README, DOCS / "api.md", DOCS / "review.md", DOCS / "advice.md"],
    ids=lambda page: page.name,
)
def test_the_python_example_runs(page):
    failed, attempted = doctest.testfile(str(page), module_relative=False)
    assert (failed, attempted > 0) == (0, True)


def test_the_readme_commands_run_in_order(shell):
    shown = {
        "new | solver analyse": "Best: ",
        "play": "game.txt",
        "review": "luck",
        "table": "Has anyone moved yet?",
        "match": "Elo",
        "new lydia": "stand-in",
    }
    lines = [line for line in readme_commands() if line != "solver serve"]
    for line, (start, words) in zip(lines, shown.items(), strict=True):
        assert line.startswith(f"solver {start}")
        typed = "wug\nquit\n" if start == "play" else "quit\n"
        done = subprocess.run(line, input=typed, capture_output=True, timeout=300, **shell)
        assert (done.returncode, words in done.stdout) == (0, True), done


def test_the_readme_serves_the_board(shell):
    assert "solver serve" in readme_commands()
    line = "exec solver serve --port 0 --no-browser"
    with subprocess.Popen(line, stdout=subprocess.PIPE, **shell) as server:
        try:
            with build_opener(ProxyHandler({})).open(server.stdout.readline().strip()) as page:
                assert b"<title>" in page.read()
        finally:
            server.terminate()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text()):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"\W+", "-", heading.lower()) for heading in headings], link


def example(page):
    return re.search(r"```text\n(splendor .*?)```", (DOCS / page).read_text(), re.S)[1]


def test_the_examples_of_notation_read_and_are_written_as_shown():
    assert str(loads(example("splendor.md")).start) == example("splendor.md").strip()
    record = loads(example("records.md"))
    assert (record.end.ply, str(record)) == (3, example("records.md"))


def test_every_public_name_is_on_the_api_page():
    words = set(re.findall(r"\w+", (DOCS / "api.md").read_text()))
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

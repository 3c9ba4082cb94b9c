"""Control codes in names, comments and file names are shown as text, and never obeyed."""

import json
import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest
from rich.table import Table
from rich.text import Text

import solver
from solver._cli import render

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pty, and odd file names")

# A window title, a cleared screen, hidden text in C1, a backspace and DEL. We write none of them.
CODES = "\x1b]0;T\x07\x1b[2J\x9b8m\x08\x7f"
SHOWN = r"\x1b]0;T\x07\x1b[2J\x9b8m\x08\x7f"
FOREIGN = re.compile("\x1b]|\x1b\\[2J|[\x07\x08\x7f-\x9f]")
NAME = f"[red]{CODES}.txt"
BRIEF = "--nodes", "5", "--threads", "1"
RECORD = f"""{solver.new(seed=1)}
p1: [bold]Ann{CODES}
p2: Bob[/]
title: {CODES}
take wug # {CODES}
take rr
unplayed: {CODES}
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.setenv("PROMPT_TOOLKIT_NO_CPR", "1")
    monkeypatch.delenv("NO_COLOR", raising=False)
    (tmp_path / NAME).write_text(RECORD, encoding="utf-8")
    (tmp_path / f"bad{NAME}").write_text("No game is here.")


def piped(*arguments, typed=b""):
    line = [sys.executable, "-m", "solver", *arguments]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(line, input=typed, timeout=300, **streams).stdout.decode()


def on_terminal(*arguments):
    """Answers a prompt with Ctrl-D."""
    ours, theirs = os.openpty()
    line, seen, answered = [sys.executable, "-m", "solver", *arguments], b"", False
    with subprocess.Popen(line, stdin=theirs, stdout=theirs, stderr=theirs):
        os.close(theirs)
        with suppress(OSError):  # how Linux says that the command has ended
            while more := os.read(ours, 4096):
                seen += more
                if not answered and b"p1>" in seen:
                    answered = os.write(ours, b"\x04")
        os.close(ours)
    return seen.decode()


@pytest.mark.slow
@pytest.mark.parametrize("run", [piped, on_terminal])
@pytest.mark.parametrize(
    "arguments",
    [
        ["import", NAME],
        ["show", f"bad{NAME}"],
        ["import", NAME, CODES],
        ["review", NAME, f"bad{NAME}", *BRIEF],
        ["table", NAME, "--save", f"new{NAME}", *BRIEF],
    ],
    ids=["record", "error", "usage", "review", "prompt"],
)
def test_codes_are_shown_as_text(run, arguments):
    output = run(*arguments)
    # A record spells them in JSON, so that it reads back the same.
    shown = json.dumps(CODES) if arguments == ["import", NAME] else SHOWN
    assert shown in output and not FOREIGN.search(output) and "Traceback" not in output
    assert run is on_terminal or "\x1b" not in output


@pytest.mark.slow
def test_our_own_colours_and_progress_bar_still_work_and_markup_stays_text():
    output = on_terminal("review", NAME, *BRIEF)
    assert "\x1b[1m" in output and "\x1b[?25l" in output and r"\x1b[?25l" not in output
    assert "[bold]Ann" in output and "Bob[/]" in output and not FOREIGN.search(output)


@pytest.mark.slow
def test_json_stays_json():
    answer = piped("engine", typed=json.dumps({"id": CODES}).encode())
    assert json.loads(answer)["id"] == CODES and not FOREIGN.search(answer)
    review = piped("review", NAME, "--json", *BRIEF)
    assert json.loads(review.splitlines()[-1]) and not FOREIGN.search(review)


def test_a_table_escapes_its_cells_and_keeps_their_styles(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    table, console = Table.grid(expand=True), render.console()
    table.add_row(Text.assemble("\x1b[8m", ("Ann\x9b", "bold"), "!"))
    with console.capture() as printed:
        console.print(table)
    assert printed.get().strip() == "\\x1b[8m\x1b[1mAnn\\x9b\x1b[0m!"


@pytest.mark.slow
def test_the_progress_bar_of_a_match_is_drawn_and_not_escaped():
    output = on_terminal("match", "random", "random", "--games", "2", "--jobs", "1")
    assert "\x1b[?25l" in output and r"\x1b" not in output

"""Finds the commands in the manual, and says what each needs in order to run.

A new command is found by itself. If its test fails for want of a file or a value, add a row below.
"""

import re
import shutil
from pathlib import Path
from typing import NamedTuple

from imports import pages

import solver

ROOT = Path(__file__).parents[2]
DOCS, README = ROOT / "docs", ROOT / "README.md"
PAGES = [README, ROOT / "CONTRIBUTING.md", *sorted(DOCS.rglob("*.md"))]
SAMPLES = ROOT / "tests" / "samples"

# How a command starts, and why it cannot be run here.
NOT_RUN = {
    r"(python3?|py) -m venv|\. \.venv/": "it sets up an environment, as .ci/run does",
    r"(pip|pipx|uvx?|git) ": "it installs from the network; .ci/run does so for each extra",
    r"python setup\.py": "it rebuilds the core that these tests have loaded",
    r"\.ci/|pytest": "it runs tests, and cannot be one",
    r"SOLVER_SITE=|python bench/site_speed": "it needs the static site, which .ci/run tests",
    r"ruff |mypy|lint-imports|cython-lint ": "it checks the source, as .ci/run does",
}
SHELLS = "sh", "bash"
# The other kinds of block, and why their lines are not run here.
OTHER_BLOCKS = {
    **dict.fromkeys(["pycon", "console"], "test_manual.py runs them, and checks their output"),
    "powershell": "they need Windows",
    "bat": "they need Windows",
    **dict.fromkeys(["python", "text", "toml", "json", "js", "yaml"], "they are not commands"),
}

# What a reader would put in, in order. A budget is cut down in brief.py, and not here.
STAND_INS = {
    r"\[GAME\]|\bGAME\b": "glass",
    r"glass --components FILE": "glass --components glass.toml",
    r"import FILE": "import replay.html",
    r"--from FILE": "--from starts.txt",
    r"\bPOSITION\b|\bRECORD\b(\.\.\.)?": "game.txt",
    r"\bMOVE MOVE(\.\.\.)?": "'take wug' 'take grk'",
    r"\bMOVE\b(\.\.\.)?": "'take wug'",
    r'--move 3 "take urk"': "--move 2 'take grk'",  # game.txt has two moves here
    r"\bDEPTH\b": "2",
    r"\bCOMMAND\b": "match",
    r"match A B": "match greedy random",
    r"\bADAPTER\b": "python bot.py",
    r"--nworkers \d+": "--nworkers 1",
}


def _copy(source):
    return lambda path: (shutil.copytree if source.is_dir() else shutil.copy)(source, path)


def _write(text):
    return lambda path: path.write_text(text(), encoding="utf-8")


def _game():
    """Unfinished, with every pile of gems in reach."""
    return f"p1: Ann\n{solver.new(seed=1)}\ntake wug\ntake urk\n"


def _saved_game(path):
    session = solver.Session.new(seed=1, seats=["human", 1])
    session.save(solver.GameStore().new_path("splendor").with_name(f"{path.name}.txt"))


def _games(path):
    path.mkdir()
    for seed in 1, 2:
        pages.game(seed=seed, turns=6).save(path / f"{seed}.txt")


# The files that a reader is taken to have. Each is made if an example reads it before writing it.
FILES = {
    "game.txt": _write(_game),
    "games": _games,
    "starts.txt": _write(lambda: f"{solver.new(seed=1)}\n{solver.new(seed=2)}\n"),
    "replay.html": _write(lambda: pages.replay(pages.game(turns=6))),
    "splendor-2026-03-01-1": _saved_game,
    "box.toml": _copy(SAMPLES / "lydia-set-1.toml"),
    "glass.toml": _copy(SAMPLES / "glass-set-1.toml"),
    "examples": _copy(ROOT / "examples"),
    "bot.py": _copy(ROOT / "examples" / "bot.py"),
}

# What a command must print, where ending with status 0 would show too little.
SHOWS = {
    r"solver analyse (?!.*--(json|each))": "Best: ",
    r"solver analyse .*--each": '"best": ',
    r"solver review game\.txt --me": "Accuracy",
    r"solver table$": "Has anyone moved yet?",
    r"solver match (?!.*--(json|help))": "Forfeits  none",
    r"solver new lydia.*solver show": "stand-in",
    r"solver train ": "best.npz",
}
# A module that a command needs, and without which it is skipped.
NEEDS = {r"solver train ": "torch", r"^dask |--scheduler": "distributed"}


# The prompts in `console` blocks. The rest of such a line is what the reader types.
PROMPT = re.compile(
    r"^(?:p\d(?: \(you\))?>|(?:Has anyone|Level \d,|Nobles on|Cost of)[^:\n]*:) (.*\n)", re.M
)


class Transcript(NamedTuple):
    """A command, and the output that the manual shows for it, where `...` stands for any text."""

    command: str
    shown: str

    @property
    def typed(self):
        return "".join(PROMPT.findall(self.shown))


class Example(NamedTuple):
    """Commands that run in order, in one folder."""

    place: str
    commands: list[str]


FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.M | re.S)

# This only names a command, and perhaps one of its options. The names are checked instead.
MENTION = re.compile(r"solver (\S+)(?: (--[\w-]+))?")
PLAYER = re.compile(r'"cmd:.+"|(mcts|expectimax):\S+')


def _place(page, text, at):
    line = text.count("\n", 0, at) + 1
    return f"{page.name}:{line}"


def blocks():
    """The place, the language and the text of each."""
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        for block in FENCE.finditer(text):
            yield _place(page, text, block.start()), block[1], block[2]


def spans():
    """The place and the text of each piece of code in a sentence or a table."""
    for page in PAGES:
        text = FENCE.sub(lambda block: "\n" * block[0].count("\n"), page.read_text("utf-8"))
        for span in re.finditer(r"`([^`]+)`", text):
            yield _place(page, text, span.start()), " ".join(span[1].replace(r"\|", "|").split())


def examples():
    found = []
    for place, language, text in blocks():
        lines = text.replace("\\\n", " ").splitlines() if language in SHELLS else []
        parts = (part for line in lines for part in re.sub(r"(^|\s)#.*", "", line).split("&&"))
        if commands := [part.strip() for part in parts if part.strip()]:
            found.append(Example(place, commands))
    quoted = {
        text: place
        for place, text in spans()
        if text.startswith("solver ") and not MENTION.fullmatch(text)
    }
    players = ((place, text) for place, text in spans() if PLAYER.fullmatch(text))
    quoted |= {f"solver match {text} greedy": place for place, text in players}
    return found + [Example(place, [text]) for text, place in quoted.items()]


def transcripts(page):
    """Those of a page's `console` blocks, in order."""
    return [
        Transcript(*entry.split("\n", 1))
        for language, text in FENCE.findall(page.read_text("utf-8"))
        if language == "console"
        for entry in re.split(r"^\$ ", text, flags=re.M)[1:]
    ]


def matching(table, command):
    return [value for pattern, value in table.items() if re.search(pattern, command)]


def excuse(command):
    return next((why for start, why in NOT_RUN.items() if re.match(start, command)), None)


def filled_in(command):
    for pattern, value in STAND_INS.items():
        command = re.sub(pattern, value, command)
    return command


def make_files(commands, folder):
    text = "\n".join(commands)
    for name, make in FILES.items():
        first = re.search(rf"(>|--save|--out)? [\"']?{re.escape(name)}\b", text)
        if first and not first[1]:
            make(folder / name)

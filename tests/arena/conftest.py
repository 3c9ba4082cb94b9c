import json
import sys
from pathlib import Path

import pytest

import solver
from solver._arena.programs import join_command


@pytest.fixture
def play():
    """Runs a seeded match in this process."""
    return lambda a, b, **settings: solver.match(a, b, **{"seed": 1, "games": 2, **settings})


class Scripted:
    def __init__(self, log):
        self._log = log

    def player(self, fault="none", options=""):
        script = Path(__file__).with_name("scripted_bot.py")
        command = [sys.executable, "-S", str(script), str(self._log), fault]
        return f"cmd:{options}{join_command(command)}"

    def notes(self, key):
        lines = self._log.read_text().split("\n")[:-1] if self._log.exists() else []
        return [note for note in map(json.loads, lines) if key in note]

    def requests(self):
        return [note["request"] for note in self.notes("request")]

    def pids(self):
        return {note[key] for key in ("pid", "child") for note in self.notes(key)}


@pytest.fixture
def scripted(tmp_path):
    return Scripted(tmp_path / "bot.log")

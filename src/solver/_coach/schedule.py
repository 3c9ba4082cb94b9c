"""When each puzzle is next to be asked."""

import hashlib
from collections.abc import Iterable
from datetime import date, timedelta
from pathlib import Path

import msgspec

from solver._coach.puzzles import Puzzle
from solver._errors import InputError
from solver._files import locked, read_json, write_atomically
from solver._model.sets import File

FORMAT = 1
WAITS = 0, 1, 3, 7, 21, 60, 180  # days, by step; a miss goes back to the first
FIRST_SIGHT = 5  # the step of a puzzle that was never missed
MOST_PUZZLES = 8_000  # so that the file stays small enough to be read


class _Entry(msgspec.Struct):
    step: int
    due: date


class _File(msgspec.Struct):
    format: int
    puzzles: dict[str, _Entry] = {}  # by a digest of the position


class PuzzleSchedule:
    """Brings missed puzzles back, at longer and longer gaps. The default is the user's own file."""

    def __init__(self, path: File | None = None) -> None:
        from platformdirs import user_data_path

        self.path = Path(path or user_data_path("solver", False) / "puzzles.json")

    def due(self, puzzles: Iterable[Puzzle], today: date | None = None) -> list[Puzzle]:
        """Those that have come round again, the last missed first, and then the new ones."""
        entries, today = self._read(), today or date.today()
        new = _Entry(len(WAITS), today)
        dated = [(entries.get(_key(puzzle), new), puzzle) for puzzle in puzzles]
        dated.sort(key=lambda pair: pair[0].step)
        return [puzzle for entry, puzzle in dated if entry.due <= today]

    def mark(self, puzzle: Puzzle, solved: bool, today: date | None = None) -> date:
        """Notes a first try, and gives the day from which the puzzle is asked again."""
        today, key = today or date.today(), _key(puzzle)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with locked(self.path):
            entries = self._read()
            last = entries.pop(key, None)
            step = FIRST_SIGHT if last is None else min(max(last.step + 1, 0), len(WAITS) - 1)
            step = step if solved else 0
            entries[key] = _Entry(step, today + timedelta(WAITS[step]))
            kept = _File(FORMAT, dict(list(entries.items())[-MOST_PUZZLES:]))
            write_atomically(self.path, msgspec.json.encode(kept) + b"\n")
        return entries[key].due

    def _read(self) -> dict[str, _Entry]:
        """A file that cannot be read raises, and so is never written over."""
        if not self.path.exists():
            return {}
        saved = read_json(self.path, _File, "not a schedule of puzzles")
        if saved.format != FORMAT:
            raise InputError("format", f"this version reads only {FORMAT}", source=self.path)
        return saved.puzzles


def _key(puzzle: Puzzle) -> str:
    return hashlib.sha256(str(puzzle.position).encode()).hexdigest()[:16]

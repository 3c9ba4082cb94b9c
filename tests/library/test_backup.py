"""A backup carries everything, and importing one replaces nothing."""

import io
import json
import os
import struct
import zipfile
from datetime import date
from pathlib import Path

import pytest

import solver
from solver import GameStore, InputError, PuzzleSchedule, Session, SetStore

SAMPLES = Path(__file__).parents[1] / "samples"
RECORD = (SAMPLES / "browser-game-1.txt").read_bytes()


@pytest.fixture
def use_device(tmp_path, monkeypatch):
    """Switches to another data folder."""

    def switch(name):
        for variable in "XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA":
            monkeypatch.setenv(variable, str(tmp_path / name))

    return switch


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def write_game(name, content=RECORD):
    folder = GameStore().folder
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(content)
    return folder / name


def schedule(**due_days):
    puzzles = {key: {"step": step, "due": due} for key, (step, due) in due_days.items()}
    return json.dumps({"format": 1, "puzzles": puzzles})


def backup(games=("game",), others=None, index=None, top="", method=zipfile.ZIP_DEFLATED):
    index = index or json.dumps({"format": 1, "saved": dict.fromkeys(games, 1e9)})
    files = {"backup.json": index, **{f"games/{name}.txt": RECORD for name in games}}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in (files | (others or {})).items():
            archive.writestr(top + name, content)
    return buffer.getvalue()


def test_games_with_their_dates_sets_and_puzzles_reach_another_device(use_device):
    name = SetStore().add(solver.load_set(SAMPLES / "lydia-set-2.toml"))
    start = solver.new("lydia", seed=1, components=SetStore().open(name).path)
    own_cards = GameStore().add(Session(start, ["human", 1], seed=1))
    os.utime(write_game("Zoë.txt", damaged := b"\xff not a record"), (1e9, 1e9))
    PuzzleSchedule().path.write_text(puzzles := schedule(a=(5, "2030-03-02")))
    data = solver.export_backup()

    use_device("other")
    added = solver.import_backup(data)
    assert (set(added.games), len(added.sets), added.puzzles) == ({own_cards, "Zoë"}, 1, 1)
    assert str(GameStore().open(own_cards).position) == str(start)
    assert GameStore().path("Zoë").read_bytes() == damaged
    assert GameStore().games()[-1].saved == 1e9
    assert json.loads(PuzzleSchedule().path.read_text()) == json.loads(puzzles)
    before = files_in(GameStore().folder.parent)
    assert solver.import_backup(data) == solver.ImportedBackup((), 2, (), 0)
    assert files_in(GameStore().folder.parent) == before


def test_the_first_format_opens():
    added = solver.import_backup((SAMPLES / "backup-1.zip").read_bytes())
    assert (added.games, len(added.sets), added.puzzles) == (("game",), 1, 1)
    assert len(GameStore().open("game").record.mainline()) == 4


def test_a_name_that_is_taken_or_was_deleted_is_not_given_to_an_imported_game():
    kept = write_game("GAME.txt", RECORD + b"take kk\n")
    write_game("game-2.txt", b"gone")
    GameStore().remove("game-2")
    assert solver.import_backup(backup()).games == ("game-3",)
    assert kept.read_bytes() == RECORD + b"take kk\n"


def test_each_puzzle_keeps_its_later_try():
    own = PuzzleSchedule()
    own.path.parent.mkdir(parents=True)
    own.path.write_text(schedule(a=(0, "2030-01-09"), b=(0, "2030-01-01"), c=(0, "2030-01-01")))
    theirs = schedule(a=(4, "2030-01-22"), b=(1, "2030-01-09"), d=(-9, str(date.min)))
    assert solver.import_backup(backup([], {"puzzles.json": theirs})).puzzles == 2
    merged = json.loads(own.path.read_text())["puzzles"]
    assert [merged[key]["step"] for key in "abcd"] == [0, 1, 0, -9]


def test_no_name_in_a_backup_leads_out_of_its_folder_or_hides_a_game(home):
    names = ["../../x", "/abs", "C:y", ".deleted", "nul", "a\nb", "", "é" * 300]
    sets = {"sets/../../z.toml": (SAMPLES / "lydia-set-2.toml").read_bytes()}
    added = solver.import_backup(backup(names, sets)).games
    assert sorted(game.name for game in GameStore().games()) == sorted(added)
    assert len(added) == len(names)
    games, sets = GameStore().folder, SetStore().folder
    assert all(path.parent == games or sets in path.parents for path in files_in(home))


def test_a_backup_that_was_unpacked_and_packed_again_opens():
    others = {"games/": "", "games/.DS_Store": "x"}
    assert solver.import_backup(backup(others=others, top="solver/")).games == ("game",)


def understating_its_size():
    data = bytearray(backup(["game"], {"games/game.txt": b"#" * 10**6}))
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, 10)
    return bytes(data)


FAULTY = {
    "text": (lambda: RECORD, "no backup"),
    "cut off": (lambda: backup()[:-30], "cut off"),
    "other zip": (lambda: backup().replace(b"backup.json", b"readme.json"), "no backup.json"),
    "later": (lambda: backup(index='{"format": 2}'), "format 2"),
    "index": (lambda: backup(index="[" * 10**5), "index is damaged"),
    "date": (lambda: backup(index='{"format": 1, "saved": {"game": 1e99}}'), "index is damaged"),
    "lacking": (lambda: backup([], index='{"format": 1, "saved": {"a": 0}}'), "lacks the game"),
    "unlisted": (lambda: backup(others={"server-key": "0" * 32}), "server-key"),
    "twice": (lambda: backup("ab").replace(b"games/b", b"games/a"), "same name"),
    "bomb": (lambda: backup(others={"games/game.txt": bytes(65 * 10**6)}), "at most"),
    "false size": (understating_its_size, "damaged"),
    "method": (lambda: backup(method=zipfile.ZIP_BZIP2), "compression"),
    "set": (lambda: backup(others={"sets/a.toml": "game = 1"}), r"a\.toml"),
    "puzzles": (lambda: backup(others={"puzzles.json": "{}"}), "backup's puzzles.json"),
}


@pytest.mark.parametrize(("make", "cause"), FAULTY.values(), ids=FAULTY)
def test_a_faulty_backup_is_refused_with_its_cause_and_adds_nothing(home, make, cause):
    with pytest.raises(InputError, match=cause):
        solver.import_backup(make())
    assert files_in(home) == {}


def test_a_backup_with_any_byte_changed_is_refused_or_is_whole(home):
    data = backup()
    for index in range(len(data)):
        try:
            solver.import_backup(data[:index] + bytes([data[index] ^ 0xFF]) + data[index + 1 :])
        except InputError:
            continue
        assert [*files_in(home).values()] == [RECORD]

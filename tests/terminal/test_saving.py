import errno
import os
import select
import subprocess
import sys
from threading import Timer

import pytest
from arena.processes import STATUS, WINDOWS, start, stop
from splendor.tables import position, text
from terminal.games import lines

from solver import GameStore, Record, Session, load

PLAY = ["play", "--from", text(), "--seats", "human,human"]
TABLE = ["table", text(), "--nodes", "10"]


def launch(arguments, how="kill", **streams):
    return start(
        [sys.executable, "-m", "solver", *arguments, "--save", "game.txt"],
        how,
        env=os.environ | {"PYTHONUNBUFFERED": "1", "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"},
        **streams,
    )


def await_text(descriptor, wanted):
    seen = b""
    while wanted not in seen:
        assert select.select([descriptor], [], [], 60)[0], seen
        more = os.read(descriptor, 4096)
        assert more, seen
        seen += more
    return seen


@pytest.mark.slow
@pytest.mark.parametrize(("arguments", "how"), [(PLAY, "kill"), (TABLE, "interrupt")])
def test_a_signal_loses_no_move(arguments, how):
    with launch(arguments, how, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        os.write(process.stdin.fileno(), b"wug\nrr\n")
        late = Timer(60, process.kill)
        late.start()
        played = any(b"p2: take 2 red" in line for line in process.stdout)
        late.cancel()
        assert played
        stop(process, how)
        if WINDOWS:  # Ctrl-C breaks no read of a pipe there, but it ends the writer too
            process.stdin.close()
        assert process.wait(60) == STATUS[how]
    assert lines(load("game.txt")) == ["take wug", "take rr"]


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_a_terminal_completes_clears_a_line_and_leaves_on_ctrl_d():
    ours, theirs = os.openpty()
    process = launch(PLAY, stdin=theirs, stdout=theirs, stderr=theirs)
    try:
        await_text(ours, b"p1>")
        os.write(ours, b"nonsense\x03res\t")
        await_text(ours, b"resign")
        os.write(ours, b"e\t 3w7\t")
        await_text(ours, b"3w7k")
        os.write(ours, b"\r")
        await_text(ours, b"p2>")
        os.write(ours, b"\x04")
        await_text(ours, b"--resume game.txt")
        assert process.wait(60) == 0
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)
    assert lines(load("game.txt"))[0].startswith("reserve 3w7k draw")


def fail_writes(monkeypatch, numbers):
    real, calls = os.fsync, iter(range(1, 1000))

    def fsync(descriptor):
        if next(calls) in numbers:
            raise OSError(errno.ENOSPC, "No space left on device")
        real(descriptor)

    monkeypatch.setattr(os, "fsync", fsync)


def test_a_full_disk_keeps_the_moves_saved_and_warns_before_leaving(sit, monkeypatch, folder):
    fail_writes(monkeypatch, range(3, 1000))
    shown, record = sit(PLAY, "wug", "rr", "wug", "quit", "no", "quit", "yes", status=2)
    assert shown.count("Cannot save game.txt: No space left on device") == 1
    assert shown.count("Leave unsaved moves?") == 2
    assert lines(record) == ["take wug"]
    assert [path.name for path in folder.iterdir()] == ["game.txt"]


@pytest.mark.parametrize("arguments", [PLAY, TABLE])
def test_input_that_ends_with_moves_unsaved_is_a_failure(command, monkeypatch, arguments):
    fail_writes(monkeypatch, range(1, 1000))
    result = command(*arguments, input="wug\n")
    assert (result.exit_code, "could not be saved" in result.output) == (2, True)


@pytest.mark.parametrize("failing", [{1}, {3, 4}])
def test_saving_catches_up_once_there_is_room(sit, monkeypatch, folder, failing):
    fail_writes(monkeypatch, failing)
    shown, record = sit(PLAY, "wug", "rr", "wug")
    assert "works again" in shown
    assert lines(record) == ["take wug", "take rr", "take wug"]
    assert [path.name for path in folder.iterdir()] == ["game.txt"]


def test_each_new_game_gets_a_file_of_its_own_in_the_data_folder(command, home):
    for move in ("wug", "rr"):
        command(*PLAY, input=f"{move}\n")
    saved = sorted(lines(load(path)) for path in (home / "data/solver/games").iterdir())
    assert saved == [["take rr"], ["take wug"]]


def test_a_file_that_exists_is_never_saved_over(command, sit, folder):
    other = folder / "other.txt"
    other.write_text("precious")
    for arguments in (PLAY, TABLE):
        assert command(*arguments, "--save", other, input="").exit_code == 2
    shown, record = sit(PLAY, "save other.txt", "save My Game.txt", "wug")
    assert "never overwritten" in shown
    assert other.read_text() == "precious"
    assert (lines(record), lines(load("My Game.txt"))) == ([], ["take wug"])


def test_a_saved_game_resumes_by_its_name_alone(command):
    command(*PLAY, input="wug\n")
    (game,) = GameStore().games()
    command("play", "--resume", game.name, input="rr\n")
    assert lines(load(game.path)) == ["take wug", "take rr"]
    assert "1 move" in command("review", game.path.name, "--nodes", 9).stdout


def test_a_game_changed_elsewhere_goes_on_in_a_new_file(command, monkeypatch):
    Session(position(), path="game.txt")
    real = Session.play

    def overtaken(session, move):
        real(Session.open("game.txt"), "take kk")
        return real(session, move)

    monkeypatch.setattr(Session, "play", overtaken)
    assert (
        "now saving to game-2.txt" in command("play", "--resume", "game.txt", input="rr\n").stdout
    )
    assert (lines(load("game.txt")), lines(load("game-2.txt"))) == (["take kk"], ["take rr"])


def test_table_leaves_alone_a_record_that_it_did_not_write(command, folder):
    (folder / "game.txt").write_text(original := f"{text()}\np1: human\np2: level 3\ntake wug\n")
    command("table", "game.txt", "--nodes", 10, input="rr\n")
    (copy,) = GameStore().games()
    assert (folder / "game.txt").read_text() == original
    assert lines(load(copy.path)) == ["take wug", "take rr"]


def test_comments_outlast_more_moves(command, folder):
    (folder / "game.txt").write_text(f"# Friday\n{text()}\nadvice for: p1\ntake wug # my notes\n")
    command("table", "game.txt", "--nodes", 10, input="rr\n")
    record = load("game.txt")
    assert [node.comment for node in (record.root, *record.mainline())] == [
        "Friday",
        "my notes",
        "",
    ]


def test_resuming_tells_what_was_not_read_as_a_move(command, tmp_path):
    path = tmp_path / "noted.txt"
    Session.new(seed=1, seats=["human", 1], path=path)
    path.write_text(path.read_text() + "#1 take wug\n")
    done = command("play", "--resume", path, input="quit\n")
    assert "is read as a comment, not as a move" in done.stderr


def test_the_copy_that_table_makes_keeps_every_tag_but_the_seed(command, folder):
    tags = {"p1": "Ann", "p2": "level 3", "date": "2026-08-28", "event": "Club night"}
    Record(position(), tags | {"deal seed": "7"}).save("game.txt")
    command("table", "game.txt", "--nodes", 10, input="wug\nrr\n")
    (copy,) = GameStore().games()
    assert load(copy.path).tags == tags | {"deal seed": "none", "advice for": "all"}
    assert lines(load(copy.path)) == ["take wug", "take rr"]


@pytest.mark.parametrize(("typed", "result"), [("", "p2 resigned"), ("undo\nrr\n", None)])
def test_table_keeps_a_result_until_it_is_taken_back(command, folder, typed, result):
    (folder / "game.txt").write_text(f"{text()}\nresult: p2 resigned\ntake wug\n")
    assert "Type `undo`" in command("table", "game.txt", "--nodes", 10, input=typed).stdout
    record = load(GameStore().games()[0].path)
    assert (record.tags.get("result"), len(lines(record))) == (result, 1 if result else 2)


@pytest.mark.parametrize("advised", ["all", "p1", "1", "ALL"])
def test_table_leaves_its_own_record_unchanged_if_nothing_is_entered(command, folder, advised):
    (path := folder / "game.txt").write_text(typed := f"{text()}\nadvice for: {advised}\nwug\n")
    assert command("table", path, "--nodes", 10, input="hint\nquit\n").exit_code == 0
    assert (path.read_text(), GameStore().games()) == (typed, [])


def test_table_asks_for_the_draw_that_a_record_stops_before(command, folder):
    (path := folder / "game.txt").write_text(typed := f"{text()}\np1: me\np2: bot\nreserve 3w7k\n")
    command("table", path, "--nodes", 10, input="7u\n")
    (copy,) = GameStore().games()
    assert (path.read_text(), lines(load(copy.path))) == (typed, ["reserve 3w7k draw 7u"])


def test_table_goes_on_in_a_copy_of_its_own_record_if_that_is_read_only(command, folder):
    (path := folder / "game.txt").write_text(typed := f"{text()}\nadvice for: all\n")
    path.chmod(0o444)
    assert "now saving to" in command("table", path, "--nodes", 10, input="wug\n").stdout
    assert (path.read_text(), lines(load("game-2.txt"))) == (typed, ["take wug"])

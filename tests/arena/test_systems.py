"""What Windows does differently. Each test means something there and elsewhere."""

import _thread
import os
import subprocess
import sys
import sysconfig
import threading
import time
import venv
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
from arena.processes import (
    POLITELY,
    STATUS,
    WINDOWS,
    all_gone,
    descendants,
    eventually,
    start,
    stop,
)

import solver
from solver import _files
from solver._arena import executors
from solver._arena.executors import result_of
from solver._arena.players import read_player
from solver._text import command_line

EXAMPLE = Path(__file__).parents[2] / "examples" / "bot.py"


def test_python_means_the_one_of_the_active_virtual_environment(play, tmp_path, monkeypatch):
    venv.create(tmp_path, symlinks=not WINDOWS)
    paths = sysconfig.get_paths("venv", {"base": tmp_path, "platbase": tmp_path})
    Path(paths["purelib"], "only_here.py").write_text(EXAMPLE.read_text())
    monkeypatch.setenv("PATH", paths["scripts"], prepend=os.pathsep)
    assert play("cmd:python -m only_here", "random", grace=60).forfeits == 0


def test_a_path_may_hold_an_apostrophe_and_a_space(play, tmp_path):
    bot = tmp_path / "Ann's bot.py"
    bot.write_text(EXAMPLE.read_text())
    assert play(f'cmd:"{sys.executable}" "{bot}"', "random", grace=60).forfeits == 0


def test_windows_lines_are_split_and_printed_by_its_rules(monkeypatch):
    pytest.importorskip("mslex")
    line = r"""cmd:nodes=1:C:\Users\O'Neil\python.exe "C:\my bots\a.py" \\host\share"""
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        player = read_player(line)
        printed = str(player), command_line([r"C:\my games\a.txt", r"C:\b.txt", "R&D.txt"])
    assert player.command == (r"C:\Users\O'Neil\python.exe", r"C:\my bots\a.py", r"\\host\share")
    assert printed[0] == line
    assert printed[1] in [rf'"C:\my games\a.txt" C:\b.txt {x}' for x in ('"R&D.txt"', "R^&D.txt")]


def test_a_printed_command_comes_through_this_systems_shell():
    words = ["Ann's game.txt", r"a\b.txt", "R&D (1).txt"]
    line = command_line([sys.executable, "-c", "import sys; print(sys.argv[1:])", *words])
    assert subprocess.check_output(line, shell=True, text=True).strip() == str(words)


@contextmanager
def ctrl_c_when(ready):
    """As on Windows: Python learns of it, but no wait is cut short."""
    thread = threading.Thread(target=lambda: eventually(ready) and _thread.interrupt_main())
    with pytest.raises(KeyboardInterrupt):
        thread.start()
        yield
    thread.join()


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [None, 1])
def test_ctrl_c_does_not_wait_for_a_game(play, scripted, jobs):
    began, grace = time.monotonic(), 120
    with ctrl_c_when(lambda: scripted.notes("child")):
        play(scripted.player("hang"), "greedy", grace=grace, jobs=jobs)
    assert time.monotonic() - began < grace
    assert all_gone(scripted.pids())


def test_ctrl_c_does_not_wait_for_a_task():
    task = Future()
    late = threading.Timer(30, task.set_result, [None])
    late.start()
    with ctrl_c_when(lambda: task._done_callbacks):
        result_of(task)
    late.cancel()
    assert not task.done()


def at_work(pid):
    """Busier than starting up makes a process."""
    with suppress(psutil.Error):
        return psutil.Process(pid).cpu_times().user > 2
    return False


@pytest.mark.slow
@pytest.mark.parametrize("how", POLITELY)
def test_training_stops_cleanly_in_the_middle_of_a_task(tmp_path, how):
    pytest.importorskip("torch")
    command = [sys.executable, "-m", "solver", "train", "lydia", "--out", str(tmp_path)]
    command += ["--nodes", "1000000", "--width", "128", "--jobs", "1"]
    with start(command, how, stderr=subprocess.PIPE, text=True) as run:
        try:
            assert eventually(lambda: (tmp_path / "run.json").exists(), 300)
            before = descendants(run)
            assert eventually(lambda: any(map(at_work, descendants(run) - before)), 300)
            family = descendants(run)
        finally:
            stop(run, how)
        said = run.communicate(timeout=120)[1]
    assert (run.returncode, said.splitlines()[-1]) == (
        STATUS[how],
        "Stopped; run the same command to resume.",
    )
    assert "Traceback" not in said
    assert all_gone(family)


def test_jobs_are_held_to_what_the_system_can_run(command, monkeypatch):
    most = 61 if WINDOWS else 1024
    monkeypatch.setattr(executors, "all_cores", lambda: 2000)
    for jobs in None, most:
        with executors.executor(jobs) as pool:
            assert pool.submit(abs, -1).result() == 1
    assert executors.jobs_for(threads=1) == most
    result = command("match", "random", "random", "--jobs", most + 1)
    assert (result.exit_code, f"from 1 to {most:,}" in result.stderr) == (2, True)


@contextmanager
def held_open(path):
    """By a reader. Other systems are made to refuse as Windows does."""

    def refusing(change):
        def changed(*paths):
            if not file.closed and Path(paths[-1]) == path:
                error = PermissionError(13, "Access is denied")
                error.winerror = 5
                raise error
            change(*paths)

        return changed

    with open(path) as file, pytest.MonkeyPatch.context() as patch:
        if not WINDOWS:
            patch.setattr(os, "replace", refusing(os.replace))
            patch.setattr(os, "unlink", refusing(os.unlink))
        yield file


def test_a_file_is_replaced_or_removed_once_its_reader_lets_go(tmp_path, monkeypatch):
    path, record = tmp_path / "game.txt", solver.Record(solver.new())
    path.write_text("old")
    with held_open(path) as file:
        monkeypatch.setattr(_files, "sleep", lambda _: file.close())
        record.save(path)
        assert (file.closed, path.read_text()) == (True, str(record))
    with held_open(path) as file:
        _files.remove(path)
        assert (file.closed, path.exists()) == (True, False)


def test_a_file_that_stays_open_is_named_and_left_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(_files, "BUSY_SECONDS", 0.05)
    path = tmp_path / "game.txt"
    path.write_text("old")
    with held_open(path), pytest.raises(OSError, match=r"another program has it open.*game\.txt"):
        solver.Record(solver.new()).save(path)
    assert [one.read_text() for one in tmp_path.iterdir()] == ["old"]

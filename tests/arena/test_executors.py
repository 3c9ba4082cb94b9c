import json
import multiprocessing
import os
import signal
import subprocess
import sys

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
from solver._arena.executors import executor


def untimed(result):
    report = result.to_dict()
    for side in "ab":
        del report[side]["seconds_per_move"]
    return report


@pytest.mark.slow
def test_a_seeded_match_is_the_same_on_processes_and_on_a_dask_cluster(scripted):
    distributed = pytest.importorskip("distributed")
    settings = {"a": "mcts", "b": "mcts:eval=rollout", "nodes": 20, "games": 8, "seed": 3}
    local = untimed(solver.match(**settings, jobs=2))
    assert untimed(solver.match(**settings)) == local
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        there = {"scheduler": cluster.scheduler_address}
        assert untimed(solver.match(**settings, **there)) == local
        assert solver.match(scripted.player(), "greedy", games=2, grace=60, **there).forfeits == 0
        assert solver.match(lambda view: view.moves()[0], "greedy", games=2, **there).games == 2
        assert all_gone(scripted.pids())


@pytest.mark.slow
@pytest.mark.parametrize("how", [*POLITELY, "kill"])
def test_a_stopped_match_keeps_its_games_and_leaves_no_process(scripted, tmp_path, how):
    out = tmp_path / "match"
    command = [sys.executable, "-m", "solver", "match", scripted.player("hang-later"), "greedy"]
    command += ["--out", str(out), "--jobs", "1", "--grace", "600", "--json"]
    streams = {"stderr": subprocess.PIPE, "text": True}
    with start([*command, "--games", "4"], how, **streams) as match:
        try:
            assert eventually(
                lambda: scripted.notes("child") and (out / "game-000002.txt").exists()
            )
            family = descendants(match)
        finally:
            stop(match, how)
        said = match.communicate(timeout=60)[1]
    assert "Traceback" not in said
    if how != "kill":
        assert said.strip() == "Stopped; run the same command to resume."
        assert match.returncode == STATUS[how]
    assert all_gone(family | scripted.pids())
    asked = len(scripted.requests())
    resumed = subprocess.run([*command, "--games", "2"], capture_output=True, check=True)
    assert json.loads(resumed.stdout)["games"] == 2
    assert len(scripted.requests()) == asked


@pytest.mark.skipif(WINDOWS, reason="Windows cannot send Ctrl-C to one process")
def test_a_worker_that_is_still_starting_ignores_ctrl_c():
    others = set(multiprocessing.active_children())
    with executor(1) as pool:
        answer = pool.submit(os.getpid)
        (worker,) = set(multiprocessing.active_children()) - others
        os.kill(worker.pid, signal.SIGINT)
        assert answer.result() == worker.pid


SCHEDULER = """
import sys, distributed
quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
cluster = distributed.LocalCluster(
    n_workers=1, threads_per_worker=1, processes=False, protocol="tcp", host="127.0.0.1",
    dashboard_address=None, scheduler_kwargs=quiet,
)
print(cluster.scheduler_address, flush=True)
sys.stdin.read()
"""


@pytest.mark.slow
def test_losing_the_scheduler_gives_one_message(tmp_path):
    pytest.importorskip("distributed")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", SCHEDULER], **pipes) as scheduler:
        address = scheduler.stdout.readline().strip()
        command = [sys.executable, "-m", "solver", "match", "greedy", "random", "--games", "99999"]
        command += ["--scheduler", address, "--out", str(tmp_path)]
        with subprocess.Popen(command, **pipes, stderr=subprocess.PIPE) as match:
            try:
                assert eventually((tmp_path / "game-000004.txt").exists, 120)
                for pid in {scheduler.pid, *descendants(scheduler)}:
                    psutil.Process(pid).kill()
                printed, said = match.communicate(timeout=120)
            finally:
                match.kill()
    assert said == f"Error: the scheduler at {address} was lost; run the same command to resume\n"
    assert (match.returncode, printed) == (1, "")
    assert solver.match("greedy", "random", games=6, out=tmp_path).score.value == 1

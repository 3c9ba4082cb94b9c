import json
import shutil
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from solver import InputError
from solver._games.registry import training_for
from solver._train.plan import Plan, play_games
from solver._train.progress import Folder, Run
from solver._train.samples import Samples

SAMPLE = Path(__file__).parents[1] / "samples" / "train-1"


@pytest.fixture
def folder(tmp_path):
    return Folder(shutil.copytree(SAMPLE, tmp_path / "run"))


def edit(folder, change):
    fields = json.loads((folder.path / "run.json").read_text())
    change(fields)
    (folder.path / "run.json").write_text(json.dumps(fields))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda run: run.pop("rounds"), "'rounds' is missing"),
        (lambda run: run["plan"].pop("players"), "'players' is missing"),
        (lambda run: run.update(rounds=10**18), "rounds:"),
        (lambda run: run.update(format=2), "'quick' is missing"),
        (lambda run: run.update(format=4), "version 4"),
        (lambda run: run.update(rounds=0), "rounds:"),
        (lambda run: run.update(games=-1), "games:"),
        (lambda run: run.update(seconds=10**400), r"\.seconds"),
        (lambda run: run.update(losses=["a", "b"]), r"\.losses"),
        (lambda run: run["plan"].update(game="Glass "), "game:"),
        (lambda run: run["plan"].update(players=[]), "players:"),
        (lambda run: run["plan"].update(rate="0.001"), r"\.rate"),
        (lambda run: run["plan"].update(components=3), r"\.components"),
        (lambda run: run["trials"][0].update(elo=None), r"\.elo"),
        (lambda run: run["trials"][0].update(elo=float("nan")), "not valid JSON"),
        (lambda run: run["trials"][0].update(kept="false"), r"\.kept"),
    ],
)
def test_a_damaged_run_is_refused_by_field(folder, change, cause):
    edit(folder, change)
    with pytest.raises(InputError, match=f"run.json: .*{cause}"):
        folder.load()


def test_samples_that_the_core_could_not_encode_are_refused(tmp_path):
    plan, path = Plan(game="splendor", nodes=2), tmp_path / "round.npz"
    rules = [training_for(variant).self_play_rules() for variant in plan.variants()]
    samples = play_games(plan, None, range(1))
    samples.save(path, "splendor for 2")
    assert np.array_equal(Samples.load(path, "splendor for 2", rules).states, samples.states)
    with pytest.raises(InputError, match="of splendor for 2, not of splendor for 3"):
        Samples.load(path, "splendor for 3", rules)
    for change in (
        {"kinds": samples.kinds + len(rules)},
        {"states": samples.states[:, :64]},
        {"visits": samples.visits[1:]},
        {"counts": samples.counts.astype(float)},
    ):
        samples._replace(**change).save(path, "splendor for 2")
        with pytest.raises(InputError, match="do not fit this run"):
            Samples.load(path, "splendor for 2", rules)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: folder.latest.unlink(), "latest.npz: missing"),
        (lambda folder: folder.best.write_bytes(b"PK"), "best.npz: damaged"),
        (lambda folder: folder.round_file(1).write_bytes(b""), "000001.npz: damaged"),
        (lambda folder: edit(folder, lambda run: run["plan"].update(width=256)), "128 wide"),
    ],
)
def test_a_damaged_file_is_named_before_any_game_is_played(folder, command, damage, cause):
    pytest.importorskip("torch")
    damage(folder)
    result = command("train", "glass", "--out", folder.path, "--games", 6)
    assert (result.exit_code, cause in result.stderr) == (2, True)
    assert folder.load().games == 4


def test_a_missing_start_is_named(tmp_path, command):
    pytest.importorskip("torch")
    result = command("train", "--out", tmp_path / "run", "--from", tmp_path / "absent.npz")
    assert (result.exit_code, result.stderr[:12]) == (2, "Error: from:")


@pytest.mark.parametrize(("stop", "status"), [(BrokenExecutor, 1), (KeyboardInterrupt, 130)])
def test_a_run_cut_short_says_how_to_resume(folder, command, monkeypatch, stop, status):
    pytest.importorskip("torch")

    def trainer(*_):
        raise stop

    monkeypatch.setattr("solver._train.trainer.Trainer", trainer)
    result = command("train", "glass", "--out", folder.path)
    assert (result.exit_code, "same command to resume" in result.stderr) == (status, True)


@pytest.mark.slow
def test_a_folder_may_be_named_after_its_settings(tmp_path):
    pytest.importorskip("torch")
    from solver._train.trainer import Trainer

    folder = Folder(tmp_path / "width=128,nodes=4")
    run = Run(Plan(game="splendor", games=2, nodes=4, width=128))
    folder.save(run)
    with ThreadPoolExecutor(1) as workers:
        list(Trainer(folder, run, workers).rounds())
    assert [trial.kept for trial in folder.load().trials] == [True]

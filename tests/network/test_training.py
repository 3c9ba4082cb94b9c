import json
import os
import shutil
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

import solver
from solver import GAMES
from solver._engine.networks import Metadata, Weights, load_weights, shipped_weights
from solver._games.registry import training_for
from solver._train.plan import Plan, play_games
from solver._train.progress import Folder, Run
from solver._train.samples import ReplayBuffer


def need(module, extra):
    """Imports what an extra installs. Without it the tests are skipped aloud, or fail in CI."""
    if find_spec(module) is None:
        reason = f'training tests that need {module} did not run: pip install -e ".[test,{extra}]"'
        if os.environ.get("CI"):
            pytest.fail(reason, pytrace=False)
        warnings.warn(reason, stacklevel=2)  # pytest shows a skip's reason only when asked
        pytest.skip(reason, allow_module_level=True)
    return import_module(module)


torch = need("torch", "train")

from solver._train.model import (  # noqa: E402
    LONG_MEMORY,
    SHORT_MEMORY,
    FactorisedRows,
    Fitter,
    Model,
)
from solver._train.samples import Symmetry  # noqa: E402
from solver._train.train import widened  # noqa: E402
from solver._train.trainer import Trainer  # noqa: E402

SAMPLES = Path(__file__).parents[1] / "samples"
TINY = ("--nodes", 8, "--width", 128, "--round", 2, "--jobs", 1)


def pool_of(plan):
    return ReplayBuffer([training_for(variant).self_play_rules() for variant in plan.variants()])


@pytest.mark.slow
def test_a_tiny_seeded_run_learns(tmp_path, command):
    folder = Folder(tmp_path / "run")
    run = Run(Plan(game="splendor", games=800, round=400, nodes=64, width=128, rate=0.003))
    folder.save(run)
    with ThreadPoolExecutor(2) as workers:
        list(Trainer(folder, run, workers).rounds())
    players = f"mcts:eval={folder.best}", "mcts:eval=heuristic"
    match = command("match", *players, "--nodes", 64, "--games", 100, "--seed", 5, "--json")
    assert json.loads(match.stdout)["low"] > 0.6


@pytest.mark.parametrize("game", GAMES)
def test_self_play_repeats_and_its_targets_are_shares(game):
    plan = Plan(game=game, players=(2, 3), nodes=12)
    first, second = (play_games(plan, None, range(0, 40, 7)) for _ in range(2))
    assert all(np.array_equal(a, b) for a, b in zip(first, second, strict=True))
    assert first.values.sum(axis=1) == pytest.approx(1, abs=1e-3)
    assert (first.counts == 0).any()
    assert first.counts.sum() == len(first.visits)


def test_a_quick_search_teaches_the_value_and_not_the_policy():
    full, mixed = (
        play_games(Plan(game="splendor", nodes=40, quick=quick), None, range(30))
        for quick in (0, 10)
    )
    assert (
        1 / 8 < (mixed.counts > 0).mean() / (full.counts > 0).mean() < 1 / 2
    )  # with the late ones
    assert mixed.values.sum(axis=1) == pytest.approx(1, abs=1e-3)
    batch = pool_of(Plan(game="splendor")).encode(mixed)
    assert len(batch.step_features) == 3 * len(batch.visits) == 3 * mixed.counts.sum()
    assert np.bincount(batch.owners, batch.visits)[np.unique(batch.owners)].min() > 0.3


@pytest.mark.slow
def test_a_quick_search_goes_on_in_full_where_the_game_is_sharp():
    plan = Plan(game="splendor", nodes=40, quick=20)
    network = shipped_weights(plan.variants()[0]).to_bytes(compressed=False)
    games = [play_games(plan, network, range(n, n + 1)).counts > 0 for n in range(150)]
    opening = np.mean([taught[:10].mean() for taught in games])
    ending = np.mean([taught[-20:].mean() for taught in games])
    assert opening < 0.15 < ending


def test_a_pool_gives_every_sample_once_before_any_twice():
    plan, rng = Plan(game="splendor", nodes=2), np.random.default_rng(1)
    samples, pool = play_games(plan, None, range(1)), pool_of(plan)
    size = len(samples.kinds)
    pool.add(0, samples._replace(values=np.arange(size, dtype=np.float32)[:, None]))
    drawn = np.concatenate([pool.draw(part, rng).values[:, 0] for part in (5, size, size - 5)])
    assert np.bincount(drawn.astype(int)).tolist() == [2] * size


@pytest.mark.slow
def test_a_restored_row_is_spread_over_the_rows_that_it_shares():
    rows = FactorisedRows([("block", (3, 4, 5))], 8)
    table = torch.randn(3, 1, 5, 8).expand(3, 4, 5, 8).reshape(60, 8)
    rows.assign(table)
    assert torch.allclose(rows(), table, atol=1e-5)
    assert rows.parts.square().sum() < table.square().sum() / 4


def test_a_self_play_sample_is_one_seats_view_and_the_movers_if_it_teaches_the_policy():
    plan = Plan(game="splendor", nodes=2)
    rules, viewers = training_for(plan.variants()[0]).self_play_rules(), set()
    samples = play_games(plan, None, range(9))
    for row, teaches_policy in zip(samples.states, samples.counts, strict=True):
        _, _, seats, turn, *_ = rules.unpack(row.tobytes())
        knowing = {seat for seat in (0, 1) if any(128 <= card < 218 for card in seats[seat][3])}
        assert len(knowing) <= 1
        assert not teaches_policy or knowing <= {turn}
        viewers |= {seat == turn for seat in knowing}
    assert viewers == {True, False}


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_the_core_agrees_with_the_model_that_a_shipped_network_restores(game):
    plan = Plan(game=game, nodes=8)
    variant = plan.variants()[0]
    weights, samples = shipped_weights(variant), play_games(plan, None, range(1))
    batch = pool_of(plan).encode(samples)
    model = Model(variant.rules, len(weights.layers["gains"]))
    model.restore(weights.layers)
    model.centre(batch)
    fitted = model(batch)[0].softmax(1)[:, 0].detach().numpy()
    rules = training_for(variant).self_play_rules()
    for network in weights, Weights(Metadata.of(variant, (2,), 1), model.quantised(), "again"):
        core = network.evaluator(variant, rules)
        states = [row.tobytes() for row in samples.states]
        played = np.array([core.shares(state)[rules.to_decide(state)] for state in states])
        assert np.abs(played - fitted).mean() < 0.004


def test_turning_the_colours_gives_the_features_of_the_turned_position():
    rows = "L2=-,-,-,- L1=-,-,-,- turn=1"
    before = solver.parse(f"L3=7k,3w7k,-,- {rows} nobles=4w4u p1=2w3k1y/1w2k/0/- p2=1g/1u/0/-")
    after = solver.parse(f"L3=7w,7w3u,-,- {rows} nobles=4u4g p1=3w2u1y/2w1u/0/- p2=1r/1g/0/-")
    symmetry = Symmetry(before._game)
    (old, old_steps), (new, new_steps) = (p._game.rules.inputs(p._state) for p in (before, after))
    assert len(symmetry._features) == 5
    assert sorted(symmetry._features[1][old]) == sorted(new)
    assert sorted(symmetry._steps[1][old_steps]) == sorted(new_steps)


@pytest.mark.slow
def test_a_run_keeps_others_out_and_resumes_after_a_kill(tmp_path, command):
    arguments = ["train", "glass", "--out", tmp_path / "run", "--players", 1, *TINY]
    process = subprocess.Popen(
        [sys.executable, "-m", "solver", *map(str, arguments), "--games", "100000"],
        stderr=subprocess.PIPE,
    )
    with process:
        assert b"against the best" in process.stderr.readline()
        second = command(*arguments, "--games", 2)
        process.kill()
    assert (second.exit_code, "another run is training here" in second.stderr) == (2, True)
    folder = Folder(tmp_path / "run")
    killed = folder.load()
    assert command(*arguments, "--games", killed.games + 4).exit_code == 0
    resumed = folder.load()
    assert (resumed.games, resumed.rounds) == (killed.games + 4, killed.rounds + 2)
    assert resumed.trials[: len(killed.trials)] == killed.trials
    assert load_weights(folder.latest).metadata.games == resumed.games
    assert folder.plot.read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
@pytest.mark.parametrize(("version", "quick"), [(1, 0), (2, 2), (3, 2)])
def test_a_folder_of_each_format_goes_on(tmp_path, command, version, quick):
    shutil.copytree(SAMPLES / f"train-{version}", tmp_path / "run")
    assert command("train", "glass", "--out", tmp_path / "run", "--games", 6).exit_code == 0
    run = Folder(tmp_path / "run").load()
    assert (run.games, run.rounds, run.plan.nodes, len(run.trials)) == (6, 3, 8, 2)
    assert run.plan.quick == quick


@pytest.mark.slow
def test_training_goes_on_from_a_shipped_network(tmp_path, command):
    result = command(
        "train", "--out", tmp_path, "--from", "shipped", "--games", 2, "--nodes", 8, "--jobs", 1,
        "--round", 2,
    )  # fmt: skip
    assert result.exit_code == 0
    position = solver.new(seed=1)
    shipped, grown = shipped_weights(position._game), load_weights(tmp_path / "latest.npz")
    assert grown.metadata.games == shipped.metadata.games + 2
    old, new = (w.evaluator(position._game).shares(position._state) for w in (shipped, grown))
    assert new == pytest.approx(old, abs=0.05)


def test_a_widened_network_judges_as_it_did():
    position = solver.new("glass", players=1, seed=1)
    narrow = load_weights(SAMPLES / "network-2.npz")
    before, after = (
        weights.evaluator(position._game).shares(position._state)
        for weights in (narrow, widened(narrow, 384, 1))
    )
    assert before == after


@pytest.mark.parametrize(("inherited", "memory"), [(0, SHORT_MEMORY), (1000, LONG_MEMORY)])
def test_a_run_from_a_trained_network_remembers_longer(tmp_path, inherited, memory):
    folder = Folder(tmp_path)
    shutil.copy(SAMPLES / "network-2.npz", folder.latest)
    run = Run(Plan(game="glass", players=(1,), width=128), inherited=inherited)
    with ThreadPoolExecutor(1) as workers:
        fitter = Trainer(folder, run, workers).fitter
    assert fitter._optimiser.param_groups[-1]["weight_decay"] == memory.weight_decay


@pytest.mark.slow
def test_training_widens_a_network_and_keeps_its_constants(tmp_path):
    start = SAMPLES / "network-2.npz"
    small = {"players": (1,), "games": 2, "round": 2, "nodes": 8, "jobs": 1}
    solver.train("glass", out=tmp_path / "wide", start=start, width=256, **small)
    wide = tmp_path / "wide/latest.npz"
    assert load_weights(wide).layers["rows"].shape[1] == 256
    assert load_weights(wide).metadata.constants == load_weights(start).metadata.constants
    with pytest.raises(solver.InputError, match="is 256 wide, and can only be widened"):
        solver.train("glass", out=tmp_path / "narrow", start=wide, width=128, **small)


@pytest.mark.slow
def test_training_on_a_custom_set_sharpens_the_network_for_any_set(tmp_path):
    custom = SAMPLES / "lydia-set-1.toml"
    solver.train("lydia", tmp_path, components=custom, games=2, nodes=8, round=2, jobs=1)
    shipped = shipped_weights(solver.new("lydia", components=custom)._game)
    assert load_weights(tmp_path / "latest.npz").metadata.games == shipped.metadata.games + 2


@pytest.mark.slow
def test_random_sets_teach_a_network_that_plays_another(tmp_path, command):
    assert (
        command("train", "glass", "--out", tmp_path, "--sets", 3, "--games", 2, *TINY).exit_code
        == 0
    )
    position = solver.new("glass", seed=1, components=SAMPLES / "glass-set-1.toml")
    assert solver.analyse(position, nodes=20, evaluator=tmp_path / "best.npz").best


@pytest.mark.slow
def test_a_network_whose_sums_could_wrap_is_not_exported():
    plan, rng = Plan(game="splendor", nodes=2), np.random.default_rng(1)
    game, pool = plan.variants()[0], pool_of(plan)
    pool.add(0, play_games(plan, None, range(1)))
    fitter = Fitter(game, 256, shipped_weights(game), 1)
    fitter.fit(pool, 64, 1e-6, rng)
    assert fitter.layers()["rows"].any()
    fitter._average.rows.parts.data *= 30
    with pytest.raises(solver.InputError, match="could overflow"):
        fitter.layers()


@pytest.mark.slow
def test_fitting_pulls_back_a_sum_that_is_far_past_its_clip():
    plan, rng = Plan(game="glass", nodes=2), np.random.default_rng(1)
    pool = pool_of(plan)
    pool.add(0, play_games(plan, None, range(1)))
    fitter = Fitter(plan.variants()[0], 128, None, 1)
    fitter._model.bias.data[0] = -22
    fitter.fit(pool, 64 * 40, 0.1, rng)
    assert fitter._model.bias[0] > -21


@pytest.mark.slow
def test_a_custom_set_can_be_learned(tmp_path, command):
    custom = SAMPLES / "lydia-set-1.toml"
    result = command(
        "train", "lydia", "--out", tmp_path, "--components", custom, "--games", 2, *TINY
    )
    assert result.exit_code == 0
    position = solver.new("lydia", seed=1, components=custom)
    assert solver.analyse(position, nodes=20, evaluator=tmp_path / "best.npz").nodes == 20


@pytest.mark.slow
def test_self_play_on_a_cluster_gives_the_same_network(tmp_path, command):
    distributed = need("distributed", "train,cluster")
    arguments = ["train", "glass", "--players", 1, "--games", 4, *TINY[:-2]]
    command(*arguments, "--out", tmp_path / "local", "--jobs", 1)
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        command(*arguments, "--out", tmp_path / "dask", "--scheduler", cluster.scheduler_address)
    assert (tmp_path / "dask/best.npz").read_bytes() == (tmp_path / "local/best.npz").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--width", 200), "width: give a multiple of 128"),
        (("--players", "2,9"), "players: Splendor is for 2 to 4"),
        (("--players", "two"), "players: give seat counts"),
        (("--quick", 1), "quick: give a whole number from 2 to 150"),
        (("--quick", 9, "--nodes", 8), "quick: give a whole number from 2 to 8"),
        (("--rate", "nan"), "rate:"),
        (("--from", SAMPLES / "train-1/best.npz"), "for glass, not for splendor"),
    ],
)
def test_bad_settings_are_refused_and_leave_nothing(tmp_path, command, arguments, cause):
    result = command("train", "--out", tmp_path / "run", *arguments)
    assert (result.exit_code, cause in result.stderr) == (2, True)
    assert not (tmp_path / "run").exists()


def test_a_run_is_never_mixed_with_other_files_or_settings(tmp_path, command):
    shutil.copytree(SAMPLES / "train-1", tmp_path / "run")
    assert "has glass" in command("train", "lydia", "--out", tmp_path / "run").stderr
    quick = command("train", "glass", "--out", tmp_path / "run", "--quick", 4)
    assert (quick.exit_code, "quick: the run in" in quick.stderr) == (2, True)
    assert "holds other files" in command("train", "--out", tmp_path).stderr
    (tmp_path / "run/run.json").write_text("{}")
    assert "run.json" in command("train", "glass", "--out", tmp_path / "run").stderr

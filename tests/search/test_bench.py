import json

import pytest

from solver import GAMES
from solver._core.eval.network import KERNELS
from solver._engine import bench as _bench

# These change only on purpose: with a searcher, a game's steps or its hand formula.
SIGNATURES = {
    ("splendor", "mcts"): "7594c6ad",
    ("splendor", "expectimax"): "8ff23463",
    ("lydia", "mcts"): "6fa7a3b0",
    ("lydia", "expectimax"): "c1f7e3e9",
    ("glass", "mcts"): "314e08ec",
    ("glass", "expectimax"): "8f3dee48",
}
# What `solver bench` prints. These also change with a two-player network, its features or tuning.
WITH_NETWORKS = {"splendor": "edeb23cd", "lydia": "fcba915a", "glass": "2d7bd0ff"}


@pytest.mark.parametrize("searcher", ["mcts", "expectimax"])
@pytest.mark.parametrize("game", GAMES)
def test_search_by_the_hand_formula_is_unchanged(game, searcher):
    signature = _bench.signature(
        _bench.searches(_bench.positions(game), searcher, "heuristic", 3_000)
    )
    assert signature == SIGNATURES[game, searcher]


@pytest.mark.parametrize("game", GAMES)
def test_search_with_the_shipped_network_is_unchanged(command, game):
    figures = json.loads(command("bench", game, "--json", "--nodes", 100).stdout)
    assert figures[game]["signature"] == WITH_NETWORKS[game]


@pytest.mark.slow
def test_json_and_the_table_cover_every_game_with_one_signature(command, monkeypatch):
    monkeypatch.setattr(_bench, "MEASURE_SECONDS", 0.005)
    monkeypatch.setattr("solver._bench.measure.ENV_STEPS", 5)
    figures, table = (
        json.loads(command("bench", "--json").stdout),
        command("bench", "splendor").stdout,
    )
    assert list(figures) == list(GAMES)
    for speeds in figures.values():
        assert speeds["kernel"] == table.partition("Kernel")[2].split()[0] == KERNELS[-1]
        names = "playout_turns", "env_steps", "mcts_nodes", "expectimax_nodes"
        assert min(speeds[f"{name}_per_s"] for name in names) > 0
        assert [run["searcher"] for run in speeds["runs"]] == ["mcts", "expectimax"]
        assert "perft_sequences_per_s" not in speeds
    assert "Environment steps" in table and "Environment on two" in table
    assert figures["splendor"]["signature"] in table
    assert figures["lydia"]["signature"] not in table
    assert max(map(len, table.splitlines()[1:])) <= 80  # the first line names the processor

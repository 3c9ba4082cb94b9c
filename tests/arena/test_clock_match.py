from itertools import count

import pytest

import solver
from solver._arena import referee


def test_a_program_is_sent_its_clock_and_an_even_share(play, scripted):
    assert play(scripted.player(), "greedy", clock=600).forfeits == 0
    for game in 1, 2:
        requests = [request for request in scripted.requests() if request["game"] == game]
        clocks = [request["clock"] for request in requests]
        assert clocks[0] == 600 > clocks[-1]
        assert clocks == sorted(clocks, reverse=True)
        assert 600 / 45 < requests[0]["time"] < 600 / 20
        assert all(0 < request["time"] <= request["clock"] / 3 for request in requests)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["cmd", "level8", "mcts", "expectimax"])
@pytest.mark.parametrize(("grace", "moves"), [(None, 2), (3, 5)])
def test_running_out_forfeits(play, scripted, monkeypatch, tmp_path, kind, grace, moves):
    monkeypatch.setattr(referee, "perf_counter", count().__next__)  # each move takes a second
    player = scripted.player() if kind == "cmd" else kind
    settings = {"clock": 2.5, "grace": grace, "out": tmp_path / "match"}
    for _ in "played", "resumed":
        result = play(player, "greedy", **settings)
        assert result.to_dict()["a"]["forfeit_causes"]["timeout"] == 2
        assert result.sides[0].effort.timed == 2 * moves or kind == "cmd"
    assert "ran out of its 2.5 s for the game" in (tmp_path / "match/game-000001.txt").read_text()
    with pytest.raises(solver.InputError, match="repeat its settings"):
        play(player, "greedy", **settings | {"clock": 3})


def test_a_players_own_limit_replaces_the_clock(play):
    report = play("level8:nodes=5", "level2", clock=1e-9).to_dict()
    assert (report["settings"]["a"], report["forfeits"]) == ("level8:nodes=5", 0)


@pytest.mark.parametrize(
    ("player", "limits"), [("greedy", {"clock": 1, "time": 1}), ("mcts:clock=1,nodes=9", {})]
)
def test_a_clock_does_not_mix_with_limits_for_each_move(play, player, limits):
    with pytest.raises(solver.InputError, match="leave out time and nodes"):
        play(player, "greedy", **limits)

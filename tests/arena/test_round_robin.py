import json
import sys
from itertools import combinations
from threading import Event

import numpy as np
import pytest
from click.testing import CliRunner

import solver
from solver import InputError
from solver._arena.programs import join_command
from solver._arena.ratings import PairScores, expected_score, fit_ratings
from solver._cli.main import cli

PLAYERS = ["random", "greedy", "mcts:nodes=5"]


def play(players=PLAYERS, **settings):
    return solver.round_robin(players, **{"seed": 1, "games": 2, **settings})


def command(*words):
    return CliRunner().invoke(cli, ["match", *map(str, words)])


def simulated(elos, deals, seats, shared_luck, rng):
    """With `shared_luck`, one number for each player decides all its games of a deal."""
    luck = rng.gumbel(size=(len(elos), deals))
    scores = []
    for a, b in combinations(range(len(elos)), 2):
        chance = expected_score(elos[a] - elos[b], seats - 1)
        if shared_luck:  # the difference of two Gumbel variables is logistic
            shares = 1 / (1 + np.exp(luck[a] - luck[b])) < chance
        else:
            shares = rng.binomial(seats, chance, deals) / seats
        scores.append(PairScores(a, b, shares.astype(float).tolist()))
    return scores


@pytest.mark.slow
@pytest.mark.parametrize(
    ("elos", "deals", "seats", "shared_luck"),
    [
        ([-50, 0, 50], 50, 2, False),
        ([-100, -20, 0, 40, 80], 50, 2, True),
        ([-100, 0, 100], 10, 2, True),
        ([-450, -150, 150, 450], 50, 2, False),
        ([150, -200, 50], 40, 4, False),
    ],
)
def test_the_intervals_cover_the_true_ratings(elos, deals, seats, shared_luck):
    rng = np.random.default_rng(1)
    covered = [
        low <= elo <= high
        for _ in range(300)
        for elo, (_, low, high) in zip(
            elos,
            fit_ratings(len(elos), simulated(elos, deals, seats, shared_luck, rng), seats),
            strict=True,
        )
    ]
    assert 0.93 <= np.mean(covered) <= 0.99


@pytest.mark.parametrize("seats", [2, 4])
def test_expected_scores_give_back_the_ratings(seats):
    elos = [-300, 20, 80, 200]
    scores = [
        PairScores(a, b, [expected_score(elos[a] - elos[b], seats - 1)] * 5000)
        for a, b in combinations(range(4), 2)
    ]
    assert [elo.value for elo in fit_ratings(4, scores, seats)] == pytest.approx(elos, abs=0.2)


@pytest.mark.parametrize(("players", "deals"), [(3, 1), (3, 50), (12, 1), (8, 20_000)])
def test_ratings_are_finite_and_in_order_if_every_match_is_swept(players, deals):
    scores = [PairScores(a, b, [0.0] * deals) for a, b in combinations(range(players), 2)]
    elos, lows, highs = np.transpose(fit_ratings(players, scores, 2))
    assert np.isfinite([lows, highs]).all()
    assert (np.diff(elos) > 0).all() and (lows < elos).all() and (elos < highs).all()
    assert elos == pytest.approx(-elos[::-1], abs=0.01)


@pytest.mark.slow
def test_each_pair_plays_the_match_that_it_would_play_alone():
    starts = [solver.new(players=3, seed=seed) for seed in (1, 2)]
    players = ["greedy", "random", "greedy"]
    standings = play(players, games=6, start=iter(starts))
    assert list(standings.matches) == [(1, 2), (1, 3), (2, 3)]
    for (a, b), result in standings.matches.items():
        alone = solver.match(players[a - 1], players[b - 1], games=6, seed=1, start=starts)
        assert (result.score, result.adjusted_score) == (alone.score, alone.adjusted_score)
    assert "greedy #1 against 2 copies of random" in str(standings)


def test_a_player_named_twice_gets_two_ratings():
    standings = play(["greedy", "random", "greedy"], games=6)
    *best, last = standings.ratings
    assert {(r.player, r.number) for r in best} == {("greedy #1", 1), ("greedy #3", 3)}
    assert (last.player, last.games) == ("random", 12)
    assert sum(rating.elo for rating in standings.ratings) == pytest.approx(0, abs=1e-6)
    assert standings.swept and "won every game against the rest" in str(standings)
    assert not play(["greedy"] * 3, games=6).swept


def test_forfeits_are_counted_for_the_player_that_made_them():
    standings = play(["greedy", lambda view: "no move", "random"])
    assert {r.number: r.forfeits for r in standings.ratings} == {1: 0, 2: 4, 3: 0}
    assert "Forfeits  4 by python:<lambda>" in str(standings)


@pytest.mark.slow
def test_a_stopped_round_robin_resumes_and_takes_another_player(tmp_path):
    cancel = Event()
    stopped = play(out=tmp_path, cancel=cancel, progress=lambda s, *_: s.games and cancel.set())
    assert (stopped.games, stopped.planned, stopped.ratings) == (2, 6, [])
    assert "No ratings yet" in str(stopped)
    assert play(out=tmp_path, seed=None).ratings == play().ratings
    larger = play([*PLAYERS, "random"], out=tmp_path, seed=None)
    assert [result.resumed for result in larger.matches.values()] == [2, 2, 0, 2, 0, 0]
    assert len(list(tmp_path.glob("*-vs-*/game-*.txt"))) == 12


def test_a_folder_with_other_players_is_refused_before_any_game(tmp_path):
    play(out=tmp_path)
    with pytest.raises(InputError, match="1-vs-3 holds a match whose 'b' is"):
        play([*PLAYERS[:2], "level1"], out=tmp_path, games=4)
    assert len(list(tmp_path.glob("*/game-*.txt"))) == 6


def test_a_new_release_may_not_join_finished_matches(tmp_path):
    play(out=tmp_path)
    for path in tmp_path.glob("*/match.json"):
        path.write_text(path.read_text().replace(f'"{solver.__version__}"', '"0.0.1"'))
    assert play(out=tmp_path).games == 6
    with pytest.raises(InputError, match=r"played by solver 0\.0\.1"):
        play([*PLAYERS, "random"], out=tmp_path)


def test_a_match_and_a_round_robin_do_not_share_a_folder(tmp_path):
    solver.match("random", "greedy", games=2, out=tmp_path / "two")
    with pytest.raises(InputError, match="holds a match of two players"):
        play(out=tmp_path / "two")
    play(out=tmp_path / "three")
    with pytest.raises(InputError, match="holds a round robin"):
        solver.match("random", "greedy", games=2, out=tmp_path / "three")


@pytest.mark.parametrize(
    ("last", "settings", "message"),
    [
        ("nobody", {}, "none is called 'nobody'"),
        ("cmd:no-such-program-anywhere", {}, "cannot run 'no-such-program-anywhere'"),
        (
            f"cmd:{join_command([sys.executable, '-Sc', 'pass'])}",
            {},
            "player 3: .* failed on a trial",
        ),
        (lambda view: view.moves()[0], {"jobs": 1}, "other processes cannot import"),
    ],
)
def test_a_bad_last_player_is_refused_before_any_game(last, settings, message):
    with pytest.raises(InputError, match=message):
        play(["random", "greedy", last], progress=lambda *_: pytest.fail("played"), **settings)


@pytest.mark.parametrize("players", [["random", "greedy"], "random", None])
def test_it_needs_a_list_of_three_players(players):
    with pytest.raises(InputError, match="three or more players"):
        play(players)


def test_the_clock_reaches_every_match():
    standings = play(["mcts", "random", "expectimax"], clock=1e-9)
    assert {r.number: r.forfeits > 0 for r in standings.ratings} == {1: True, 2: False, 3: True}


@pytest.mark.slow
def test_the_command_prints_ratings_and_draws_them(tmp_path):
    pytest.importorskip("matplotlib")
    plot = tmp_path / "ratings.svg"
    result = command(*PLAYERS, "--games", 2, "--seed", 1, "--jobs", 1, "--json", "--plot", plot)
    assert result.exit_code == 0, result.output
    ratings = json.loads(result.stdout)["ratings"]
    assert ratings == play().to_dict()["ratings"]
    assert {rating["player"] for rating in ratings} == set(PLAYERS)
    assert all(rating["low"] < rating["elo"] < rating["high"] for rating in ratings)
    assert all(name in plot.read_text(encoding="utf-8") for name in PLAYERS)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([*PLAYERS, "--plot", "a.png"], "it needs Matplotlib"),
        ([*PLAYERS, "--plot", "a.txt"], "ends in one of .png"),
        ([*PLAYERS, "--plot", "missing/a.png"], "its folder does not exist"),
        ([*PLAYERS[:2], "--plot", "a.png"], "three or more players"),
        ([*PLAYERS, "--sprt"], "compares two players"),
    ],
)
def test_the_command_refuses_before_playing(tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    result = command("--out", "games", *words)
    assert (result.exit_code, message in result.stderr) == (2, True), result.output
    assert not list(tmp_path.iterdir())


def test_an_engine_plays_as_the_searcher_with_its_options():
    engine = solver.Engine(searcher="expectimax", evaluator="heuristic", memory=8)
    by_engine, by_name = (
        solver.match(player, "greedy", nodes=50, games=2, seed=1).to_dict()
        for player in (engine, "expectimax:memory=8,eval=heuristic")
    )
    assert by_engine["settings"]["a"] == "expectimax:nodes=50,memory=8,eval=heuristic"
    assert by_engine["adjusted"] == by_name["adjusted"]
    assert by_engine["a"]["nodes_per_move"] == by_name["a"]["nodes_per_move"]


@pytest.mark.slow
def test_an_engine_with_an_evaluator_function_plays_and_resumes(tmp_path):
    calls = []

    def mine(observations, masks):
        calls.append(len(masks))
        return np.full((len(masks), 2), 0.5), masks.astype(float)

    players = [solver.Engine(evaluator=mine), "greedy", "random"]
    first = play(players, nodes=8, out=tmp_path)
    assert calls and first.players[0] == "mcts:nodes=8,eval=python:mine"
    calls.clear()
    again = play(players, nodes=8, out=tmp_path)
    assert (again.ratings, sum(r.resumed for r in again.matches.values())) == (first.ratings, 6)
    with pytest.raises(InputError, match="other processes cannot import"):
        play(players, jobs=1)

import json
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path

import pytest
from click.testing import CliRunner

import solver
from solver import GAMES, load
from solver._arena.config import MatchConfig
from solver._arena.match import run_match
from solver._arena.players import read_player
from solver._arena.programs import join_command
from solver._arena.ratings import Sprt
from solver._cli.main import cli
from solver._errors import InputError
from solver._games.splendor.cards import DECKS


def records(folder):
    return [load(path) for path in sorted(folder.glob("game-*.txt"))]


def drawn(record, level):
    """The cards that left one deck, in order."""
    deck = {f"draw {card.name}" for card in DECKS[level]}
    return [str(draw) for node in record.mainline() for draw in node.draws if str(draw) in deck]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "players"),
    [(game, n) for game in GAMES for n in solver.game_info(game).players],
)
def test_every_game_is_played_in_whole_rotations_and_reads_back(play, tmp_path, game, players):
    settings = {"game": game, "players": players, "games": 1, "out": tmp_path}
    result = play("greedy", "random", **settings)
    assert result.games == len(records(tmp_path)) == max(2, players)
    assert play("greedy", "random", **settings).score == result.score


def test_each_deal_is_played_from_every_seat_with_the_same_deck_order(play, tmp_path):
    play("greedy", "random", players=3, games=6, out=tmp_path)
    games = records(tmp_path)
    assert [[g.tags[f"p{seat}"][0] for seat in (1, 2, 3)].index("A") for g in games] == [
        0,
        1,
        2,
    ] * 2
    assert games[0].start == games[1].start == games[2].start != games[3].start
    for level in range(3):
        draws = sorted((drawn(game, level) for game in games[:3]), key=len)
        assert draws[-1] and all(draws[-1][: len(other)] == other for other in draws)


def test_the_players_do_not_bear_on_the_deals(play, tmp_path):
    play("random", "random", games=4, out=tmp_path / "one")
    play("mcts:nodes=10", "greedy", games=4, out=tmp_path / "two")
    assert [g.start for g in records(tmp_path / "one")] == [
        g.start for g in records(tmp_path / "two")
    ]


def test_the_score_is_a_share_of_the_recorded_wins(play, tmp_path):
    result = play("greedy", "greedy", players=3, games=12, out=tmp_path)
    shares = [
        (index % 3 + 1 in game.position.winners) / len(game.position.winners)
        for index, game in enumerate(records(tmp_path))
    ]
    assert result.score.value == pytest.approx(sum(shares) / 12)
    assert "an equal share is 33.3%" in str(result)


def test_solo_players_each_play_the_same_deals(play, tmp_path):
    result = play("mcts:nodes=30", "random", game="glass", players=1, games=6, out=tmp_path)
    games, report = records(tmp_path), result.to_dict()
    assert games[0].start == games[1].start != games[2].start
    for side, own in ("a", games[::2]), ("b", games[1::2]):
        wins = sum(game.position.winners == (1,) for game in own)
        assert report[side]["win"] == pytest.approx(wins / 3, abs=1e-5)
        assert report[side]["low"] < report[side]["high"]
    lead = report["a"]["win"] - report["b"]["win"]
    assert report["score"] == pytest.approx(0.5 + lead / 2, abs=1e-5)


def test_a_game_is_scored_as_it_stands_at_the_round_limit(play, tmp_path, monkeypatch):
    monkeypatch.setattr("solver._session.session.ROUNDS", 20)
    result = play("greedy", "random", out=tmp_path)
    assert (result.round_limits, result.score.value) == (2, 1)
    assert [(len(g.mainline()), g.tags["result"]) for g in records(tmp_path)] == [
        (40, "round limit")
    ] * 2
    assert play("greedy", "random", out=tmp_path).round_limits == 2


@pytest.mark.parametrize("player", ["level3", "level8", "expectimax", "mcts:eval=heuristic"])
def test_players_that_search_beat_random(play, player):
    assert play(player, "random", nodes=200).score.value == 1


@pytest.mark.slow
def test_a_sequential_test_stops_at_the_same_deal_however_games_finish(play):
    settings = {"sprt": (0, 100), "games": 1000, "seed": 1}
    alone = play("greedy", "random", **settings)
    with ThreadPoolExecutor(4) as pool:
        sides = read_player("greedy"), read_player("random")
        crowded = run_match(MatchConfig.of(sides, solver.new(), None, 1000, 1, Sprt(0, 100)), pool)
    assert alone.games == crowded.games < 50
    assert alone.to_dict()["sprt"]["accepted"] == "H1"
    assert play("random", "greedy", **settings).to_dict()["sprt"]["accepted"] == "H0"


@pytest.mark.parametrize(
    ("text", "resolved"),
    [
        ("MCTS", "mcts:time=2,nodes=7"),
        ("mcts: nodes = 1_000 , eval=Rollout", "mcts:nodes=1000,eval=rollout"),
        ("expectimax:threads=2,memory=8", "expectimax:time=2,nodes=7,threads=2,memory=8"),
        ("level3", "level3"),
        ('cmd:bot --x=a:b "a b"', f"cmd:time=2,nodes=7:bot --x=a:b {join_command(['a b'])}"),
        ("cmd:time=0.5:bot a:b", "cmd:time=0.5:bot a:b"),
    ],
)
def test_a_players_own_limit_replaces_the_matchs(text, resolved):
    player = read_player(text, time=2, nodes=7)
    assert str(player) == resolved


def test_a_network_file_plays_as_the_shipped_one_does(play, tmp_path):
    copy = tmp_path / "run 1,b.npz"
    copy.write_bytes(
        files("solver._games.splendor").joinpath("networks").joinpath("splendor-2.npz").read_bytes()
    )
    for name, player in ("file", f"mcts:eval={copy},nodes=20"), ("shipped", "mcts:nodes=20"):
        play(player, "greedy", out=tmp_path / name)
    assert records(tmp_path / "file")[0].position == records(tmp_path / "shipped")[0].position


def test_a_folder_refuses_a_component_file_that_has_changed(play, tmp_path):
    custom = tmp_path / "set.toml"
    custom.write_bytes((Path(__file__).parents[1] / "samples" / "lydia-set-1.toml").read_bytes())
    settings = {"game": "lydia", "components": custom, "out": tmp_path / "match"}
    assert play("greedy", "random", **settings).score == play("greedy", "random", **settings).score
    custom.write_bytes(custom.read_bytes() + b"\n# edited\n")
    with pytest.raises(InputError, match="sha256"):
        play("greedy", "random", **settings)


@pytest.mark.slow
def test_the_command_prints_json():
    run = CliRunner().invoke(cli, "match greedy random --games 3 --seed 1 --jobs 1 --json")
    report = json.loads(run.stdout)
    assert (report["games"], report["forfeits"], report["score"], report["high"]) == (4, 0, 1, 1)
    assert 0 < report["low"] < 0.5
    assert report["settings"]["seed"] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("level9 random", "none is called 'level9'"),
        ("mcts:depth=3 random", "'depth' is not an option"),
        ("mcts:nodes=many random", "nodes: give a whole number"),
        ("mcts:nodes=1,nodes=2 random", "given twice"),
        ("mcts:time=nan random", "time:"),
        ("mcts:eval=absent.npz random", "neither a file"),
        ("greedy:nodes=5 random", "takes none"),
        ("cmd: random", "give a command"),
        ("random random --games 0", "games:"),
        ("random random --time 0", "time:"),
        ("random random --players 5", "players:"),
        ("random random --rules odd", "rules:"),
        ("random random --sprt 10", "sprt:"),
        ("random random --grace -1", "grace:"),
        ("random random --jobs 0", "jobs:"),
    ],
)
def test_bad_input_is_named(arguments, message):
    run = CliRunner().invoke(cli, f"match {arguments}")
    assert run.exit_code == 2
    assert message in run.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "bounds"),
    [
        ("--sprt=-10,0", [-10, 0]),
        ("--sprt -10,0", [-10, 0]),
        ("--sprt -.5,5", [-0.5, 5]),
        ("--sprt", [0, 20]),
        ("--sprt --seed 1", [0, 20]),
    ],
)
def test_the_bounds_of_the_sequential_test_may_be_negative_or_left_out(arguments, bounds):
    run = CliRunner().invoke(cli, f"match random random --games 2 --jobs 1 --json {arguments}")
    assert json.loads(run.stdout)["settings"]["sprt"] == bounds

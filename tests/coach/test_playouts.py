"""The games that plans, reasons and rollouts rest on."""

from collections import Counter
from dataclasses import replace
from math import sqrt
from statistics import fmean, stdev, variance

import pytest
from coach.blunders import planted
from search.samples import VARIANTS
from splendor.tables import position, rest_of_deck
from terminal.games import self_play

import solver
from solver._coach.compare import rollout_of
from solver._core.rules import NO_ACTOR
from solver._engine.engine import InternalEngine
from solver._engine.playouts import RolloutResult
from solver._games import registry
from solver._games.explainer import Explainer
from solver._model.position import make_position, unpack_move


def playouts_of(start):
    return InternalEngine(seed=1).playouts(start.view(start.turn), 2000)


def after(start, move, seed, rounds=1):
    """The board after a round that begins with the move."""
    playouts, steps = playouts_of(start), unpack_move(start.parse_move(move)).steps
    trail, _ = playouts._player(0).trail(playouts._state, steps, seed, rounds)
    return make_position(playouts._game, next(state for seat, _, _, state in trail if seat)).board


def new_cards(start, board):
    return {card.name for row in board.market for card in row if card} - {
        card.name for row in start.board.market for card in row
    }


@pytest.mark.parametrize("nodes", [0, 2])
@pytest.mark.parametrize(("game", "players"), VARIANTS)
def test_a_playout_is_a_whole_game_that_its_seed_repeats(game, players, nodes):
    playouts = playouts_of(solver.new(game, players, 1))
    playout = playouts._player(nodes)
    first, other, again = (playout.trail(playouts._state, (), seed) for seed in (1, 2, 1))
    assert first == again != other
    assert playouts._game.rules.to_act(first[1]) == NO_ACTOR
    shares, _ = playout.score(playouts._state, (), 1)
    assert shares == pytest.approx(list(playouts._game.rules.standing(first[1])))


def test_two_moves_meet_the_same_deck():
    start = position()
    draws = [
        [new_cards(start, after(start, move, seed)) for seed in range(10)]
        for move in ("reserve 5g", "reserve 5u3g")
    ]
    assert draws[0] == draws[1]
    assert len(set().union(*draws[0])) > 5


def test_each_card_of_a_deck_is_as_likely():
    start = position(p1="-/-/0/-", p2="-/-/0/-", gone=rest_of_deck(3, but=4))
    playouts, steps = playouts_of(start), unpack_move(start.parse_move("reserve 7w")).steps
    playout = playouts._player(0)
    draws = Counter(playout.trail(playouts._state, steps, seed, 1)[0][1][3] for seed in range(2000))
    assert len(draws) == 4
    assert all(abs(count - 500) < 70 for count in draws.values())


@pytest.mark.parametrize("game", solver.GAMES)
def test_luck_averages_nothing_and_taking_it_off_steadies_the_result(game):
    positions = self_play(game, 2, (6, 6)).positions()
    with solver.Engine(seed=1) as engine:
        start = min(
            positions[len(positions) // 2 : -1 : 3],
            key=lambda one: abs(engine.analyse(one, nodes=30).win[0] - 0.5),
        )
    playouts = playouts_of(start)
    playout = playouts._player(0)
    games = [playout.score(playouts._state, (), seed) for seed in range(150)]
    shares, lucks = ([game[part][0] for game in games] for part in (0, 1))
    assert 0 < abs(fmean(lucks)) < 3 * stdev(lucks) / sqrt(len(games))
    assert variance(a - b for a, b in zip(shares, lucks, strict=True)) < variance(shares)


def test_a_few_deals_that_agree_do_not_make_a_narrow_interval():
    few, many = (
        rollout_of([[RolloutResult(1, 0), RolloutResult(1, 0)]] * deals) for deals in (5, 500)
    )
    assert few.low < -0.5 < 0.5 < few.high
    assert -0.01 < many.low < 0 < many.high < 0.01


def test_the_core_refuses_what_it_cannot_play():
    playouts = playouts_of(position())
    with pytest.raises(ValueError, match="65,536"):
        playouts._player(-1)
    with pytest.raises(ValueError):
        playouts._player(0).trail(b"", (), 1)
    with pytest.raises(ValueError):
        playouts._player(0).score(playouts._state, (0xFFFF,), 1)


@pytest.mark.parametrize("game", solver.GAMES)
def test_the_default_explainer_is_enough_to_advise_and_review(game, monkeypatch):
    record = planted(game)
    plain = replace(registry.definition_of(game), explainer=Explainer)
    monkeypatch.setattr(registry, "definition_of", lambda name: plain)
    outlook = solver.outlook(solver.analyse(record.start, nodes=100, seed=1))
    assert outlook.reason and outlook.plan.turns and not any(outlook.plan.prospects)
    assert outlook.threat is None
    (turn,) = solver.review(record, nodes=2000).turns
    assert turn.mistake and turn.reason

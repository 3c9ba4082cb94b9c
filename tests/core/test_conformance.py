"""What every game must satisfy, at every seat count and under every variant that is trained."""

import json
import pickle
import random
from collections import Counter
from functools import cache
from math import prod

import pytest

import solver
from solver import GAMES, Record, perft
from solver._core.rules import ROUNDS
from solver._engine.perft import FirstChance
from solver._games.chance import Deal
from solver._games.registry import find_definition, notation_for
from solver._model.position import make_move, play_events

SAMPLES = 5  # positions of a game that get the costly checks
MOST_STEPS, MOST_IN_A_MOVE, MOST_FEATURES, STEP_FEATURES = 250, 12, 512, 3  # as in rules.pxd

# The blocks with a fixed number of active features: in all, or in each seat's row.
IN_ALL = {
    "splendor": {"bank": 6, "phase": 1, "order": 1, "house": 1, "waiting": 1},
    "lydia": {"phase": 1, "round": 1},
    "glass": {"variant": 1, "stage": 1, "supply": 3},
}
FOR_EACH_SEAT = {
    "splendor": {"needed": 1, "reach": 2, "hand": 1, "cards": 1},
    "lydia": {"resources": 4, "wanted": 2}
    | dict.fromkeys(("score", "lead", "progress", "influence", "space", "coins", "basket"), 1),
    "glass": {"fame": 1, "plan": 1, "stock": 1, "experience": 3, "bids": 1, "outs": 1},
}
# The blocks that the three features of one step may come from.
OF_A_STEP = {
    "splendor": {
        ("take", "opens", "useful"),
        ("reserve", "contest", "outlay"),
        ("buy", "payment", "purpose"),
        ("give", "closes", "other"),
        ("other", "other", "other"),
    },
    "lydia": {
        ("placed", "yield", "left"),
        ("placed", "choice", "wealth"),
        ("card", "gained", "paid"),
        ("card", "gained", "climb"),
        ("taken", "yield", "fit"),
        ("trade", "holding", "coins"),
        ("plain", "yield", "fit"),
        ("plain", "choice", "wealth"),
        ("plain", "climb", "coins"),
        ("plain", "plain", "holding"),
    },
    "glass": {
        ("target", "target fit", "target kind"),
        ("target", "target fit", "source"),
        ("bribe price", "court", "court rival"),
        ("verb", "best bid", "best bid"),
        ("verb", "dice help", "dice gap"),
        ("verb", "finish", "finish price"),
        ("verb", "court", "court rival"),
        ("verb", "piece", "piece loss"),
    },
}


def variants(name):
    """An option may suit only some seat counts, but must suit one. The plain game suits all."""
    training, seat_counts = find_definition(name).training, solver.game_info(name).players
    for rules in dict.fromkeys(("", *training.self_play_options)):
        counts = [n for n in seat_counts if not rules or is_dealt(name, n, rules)]
        yield from ((name, players, rules) for players in counts or seat_counts)


def is_dealt(name, players, rules):
    try:
        solver.new(name, players, 1, rules=rules)
    except solver.InputError:
        return False
    return True


VARIANTS = [variant for name in GAMES for variant in variants(name)]
pytestmark = pytest.mark.parametrize("variant", VARIANTS, ids=lambda v: "-".join(map(str, v)))


@cache
def played(variant):
    """A random game in which chance moves on its own, and every position in it."""
    name, players, rules = variant
    rng = random.Random(str(variant))
    record = Record(solver.new(name, players, 1, rules=rules))
    positions = []  # also those that wait for a draw, which a record does not keep
    while record.position.winners is None and len(positions) < 40 * ROUNDS * players:
        positions.append(position := record.position)
        if chances := position.chances():
            record.play(rng.choices(*zip(*chances, strict=True))[0])
        elif rng.random() < 0.5:
            # Purely random players may shuffle pieces about for a very long time.
            steps = position._game.rules.greedy_move(position._state, rng.getrandbits(32))
            record.play(make_move(position._game, position._state, steps), Deal(1))
        else:
            record.play(rng.choice(position.moves()), Deal(1) if rng.random() < 0.5 else None)
    return record, [*positions, record.position]


def sampled(variant):
    positions = played(variant)[1]
    return [*random.Random(1).sample(positions, min(SAMPLES, len(positions))), positions[-1]]


@pytest.mark.slow
def test_a_seed_fixes_an_opening_in_which_someone_moves(variant):
    name, players, rules = variant
    opening = solver.new(name, players, 1, rules=rules)
    assert opening == played(variant)[0].start
    assert opening != solver.new(name, players, 2, rules=rules)
    assert (opening.game, opening.players) == (name, players)
    assert opening.turn in range(1, players + 1)


def test_the_game_ends_with_its_win_shared_out(variant):
    end = played(variant)[0].position
    assert end.winners is not None
    assert (end.turn, end.moves(), end.chances()) == (None, [], [])
    shares = end._game.rules.standing(end._state)
    assert sum(shares) == pytest.approx(1 if end.winners or end.players > 1 else 0)
    assert len(end._game.scores(end._state)) == end.players


def test_chance_sums_to_one(variant):
    for position in played(variant)[1]:
        chances = [chance for _, chance in position.chances()]
        assert bool(chances) == (position.turn is None and position.winners is None)
        assert not chances or (sum(chances) == pytest.approx(1) and min(chances) > 0)


@pytest.mark.slow
def test_the_notation_holds_the_whole_position(variant):
    for position in played(variant)[1][::5]:
        again = solver.parse(str(position))
        assert (again, hash(again), again.turn) == (position, hash(position), position.turn)
    for position in sampled(variant):
        again = solver.parse(str(position).upper().replace(" ", "\n"))
        assert set(again.moves()) == set(position.moves())
        assert not set(str(position)) & set("\"'`$&|;<>()*?!#\\{}[]~\n"), "unsafe in a shell"


@pytest.mark.slow
def test_pieces_are_conserved(variant):
    # Parsing counts the supply afresh from the box, and the core's features show the supply.
    for position in played(variant)[1][::3]:
        kept, counted = (
            p._game.rules.inputs(p._state)[0] for p in (position, solver.parse(str(position)))
        )
        assert sorted(kept) == sorted(counted)


def test_every_listed_move_reads_back(variant):
    for position in sampled(variant):
        game, state, moves = position._game, position._state, position.moves()
        assert len(set(moves)) == len(moves)
        for move in moves[:: len(moves) // 12 + 1]:
            assert notation_for(game).read(state, str(move).lower()) == move._steps
            assert position.play(str(move))._state == game.rules.after(state, move._steps)
            assert move.words


@pytest.mark.slow
def test_a_record_reads_back(variant):
    record = played(variant)[0]
    again = solver.loads(str(record))
    assert again.positions() == record.positions()
    assert str(again) == str(record)


def test_declared_bounds_hold(variant):
    for position in played(variant)[1]:
        rules, state = position._game.rules, position._state
        features, of_steps = rules.inputs(state)
        assert len(features) <= MOST_FEATURES
        assert len(of_steps) <= MOST_STEPS * STEP_FEATURES
        assert len(rules.chances(state)) <= MOST_STEPS
        assert max(map(len, rules.moves(state)), default=0) <= MOST_IN_A_MOVE


@cache
def cells(blocks):
    """For each feature, the name of its block and its place along the block's first axis."""
    return [
        (name, row)
        for name, shape in blocks
        for row in range(shape[0])
        for _ in range(prod(shape[1:]))
    ]


@pytest.mark.slow
def test_features_stay_in_their_blocks(variant):
    # A value too large for its axis is still a feature: one of the next row, or the next block.
    name, players, _ = variant
    in_all, each = IN_ALL[name], FOR_EACH_SEAT[name]
    by_seat = {(block, seat): each[block] for block in each for seat in range(players)}
    for position in played(variant)[1][:-1]:
        rules = position._game.rules
        features, of_steps = rules.inputs(position._state)
        table, step_table = (
            cells(rules.feature_blocks),
            cells(rules.step_blocks),
        )
        active = [table[feature] for feature in features]
        assert Counter(block for block, _ in active if block in in_all) == in_all
        assert Counter((block, row) for block, row in active if block in each) == by_seat
        blocks = [step_table[feature][0] for feature in of_steps]
        assert bool(blocks) == bool(position.turn)
        assert set(zip(blocks[::3], blocks[1::3], blocks[2::3], strict=True)) <= OF_A_STEP[name]


def test_boards_fit_80_columns_and_are_json(variant):
    for position in sampled(variant):
        lines = ("".join(text for text, _ in line).rstrip() for line in position.diagram())
        assert max(map(len, lines)) <= 80
        assert json.loads(json.dumps(position.to_dict(), allow_nan=False))["players"]
    assert max(map(len, solver.game_info(position.game).summary.splitlines())) <= 80


@pytest.mark.slow
def test_a_view_forgets_once_and_keeps_the_movers_choices(variant):
    for position in sampled(variant):
        for seat in range(1, position.players + 1):
            view = position.view(seat)
            assert view.view(seat) == view == solver.parse(str(view))
            assert (view.turn, view.winners) == (position.turn, position.winners)
            if seat == position.turn:
                assert view.moves() == position.moves()


@pytest.mark.slow
def test_positions_and_moves_survive_pickling(variant):
    for position in sampled(variant):
        moves = position.moves()[-2:]
        again, moves_again = pickle.loads(pickle.dumps((position, moves)))
        assert (again, moves_again) == (position, moves)
        assert [move.words for move in moves_again] == [move.words for move in moves]


def test_perft_counts_what_playing_the_moves_does(variant):
    for position in [position for position in sampled(variant) if position.turn][:2]:
        moves = position.moves()
        after = [play_events(position, move, FirstChance())[0] for move in moves]
        assert [perft(position, depth) for depth in (0, 1)] == [1, len(moves)]
        assert perft(position, 2) == sum(len(child.moves()) for child in after)

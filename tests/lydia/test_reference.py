"""The packed rules against the plain reference, move for move."""

import random
from collections import Counter
from itertools import combinations
from math import prod

import pytest
from lydia.reference import Reference
from lydia.tables import CUSTOM, STAND_IN, fields, legal, scores

import solver
from solver._games.registry import notation_for, presentation_for

OPTIONS = ("croesus", "courtyards", "guild", "pairs-first")
EVERY_RULES = [",".join(some) for n in range(5) for some in combinations(OPTIONS, n)]


def course(players, rules, seed, components=None, greed=0.5):
    """Each position of a seeded game, with the reference kept in step."""
    rng = random.Random(seed)
    position = solver.new("lydia", players, seed, rules=rules, components=components)
    reference = Reference(str(position), components or STAND_IN)
    while True:
        yield position, reference
        if position.winners is not None:
            return
        game, state = position._game, position._state
        if position.turn and rng.random() < greed:
            move = notation_for(game).spell(state, game.rules.greedy_move(state, seed))
        else:
            move = str(rng.choice(position.moves()))
        position = position.play(move)
        reference.play(move)


def assert_agreement(position, reference):
    assert sorted(map(str, position.moves())) == sorted(reference.offered), position
    written, expected = fields(position), reference.fields()
    assert {key: written.get(key) for key in expected} == expected
    assert scores(position) == [reference.score(player) for player in reference.players]
    assert position.winners == reference.winners()
    for outcome, chance in position.chances():
        assert chance == reference.mover.bag.count(str(outcome)[-1]) / 4


@pytest.mark.slow
@pytest.mark.parametrize("rules", EVERY_RULES)
@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_stand_in_agrees_with_the_reference(players, rules):
    for position, reference in course(players, rules, EVERY_RULES.index(rules) * 4 + players):
        assert_agreement(position, reference)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_custom_set_agrees_with_the_reference(players):
    lapsed = 0
    for seed, rules in enumerate(["", ",".join(OPTIONS[:3])]):
        for position, reference in course(players, rules, seed, CUSTOM, greed=0):
            assert_agreement(position, reference)
        lapsed += reference.seen["lapsed bonus"]
    assert lapsed


def test_an_empty_fountain_agrees_with_the_reference():
    """Few games empty it, so these players place at gates and avoid pairs."""
    position = solver.new("lydia", seed=2)
    reference, rng = Reference(str(position), STAND_IN), random.Random(2)
    for _ in range(300):
        moves, drawn = sorted(legal(position)), fields(position).get("drawn")
        if drawn:
            moves = [f"place {g}" for g, at in reference.gates.items() if drawn not in at] or moves
        move = rng.choice(moves)
        position = position.play(move)
        reference.play(move)
        assert_agreement(position, reference)
    assert reference.seen["empty fountain"] > 5


def pieces(position):
    """The merchants, with the Lydians still to be freed, and the cards."""
    written = fields(position)
    seats = [written[f"p{n}"].split("/") for n in range(1, position.players + 1)]
    market = ",".join(written[f"side{n}"] for n in (1, 2, 3, 4))
    merchants = written["gates"] + written["fountain"] + written.get("drawn", "")
    merchants += "".join(seat[0] + "".join(seat[4:]) + "L" * (seat[2] == "0") for seat in seats)
    merchants += "L" * (market.count("mint") + market.count("lion"))
    cards = ",".join([market, *(seat[3] for seat in seats)]).replace("+", "").split(",")
    return Counter(filter(str.isalpha, merchants)), sorted(card for card in cards if card != "-")


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["", "croesus,courtyards,guild", "guild,pairs-first"])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_pieces_are_conserved_and_every_state_round_trips(players, rules):
    positions = [position for position, _ in course(players, rules, 7)]
    assert pieces(positions[0])[0]["L"] == 4 + players
    for position in positions:
        assert pieces(position) == pieces(positions[0])
        assert solver.parse(str(position))._state == position._state


@pytest.mark.parametrize("components", [None, CUSTOM])
def test_a_card_has_a_move_just_when_nothing_stands_in_the_way(components):
    seen = set()
    for position, _ in course(3, "", 3, components):
        board = position.board
        if board.phase == "shop":
            listed = {move.parts.card.name for move in position.moves() if move.parts.card}
            payable = {name for name, shortfall in board.shortfalls.items() if not shortfall}
            assert listed == payable - board.obstacles.keys()
            seen |= set(board.obstacles.values())
    assert seen == {"rival", "developed", "limit", "side"}


@pytest.mark.parametrize("components", [None, CUSTOM])
def test_every_move_reads_back_and_every_board_fits(components):
    for position, _ in course(4, "croesus,courtyards,guild", 3, components):
        for move in position.moves():
            assert position.parse_move(str(move)).parts == move.parts
        assert len({move.words for move in position.moves()}) == len(position.moves())
        assert all(len("".join(text for text, _ in line)) <= 80 for line in position.diagram())
        board = position.board
        for player in board.players:
            coins = player.goods.coin if board.trigger == player.seat else 0
            influence = board.track[player.influence].points
            parts = presentation_for(position._game).score_parts(board, player.seat)
            assert parts == {
                "cards": sum(player.card_points),
                "influence": influence,
                "coins": coins,
            }


@pytest.mark.parametrize("components", [None, CUSTOM])
@pytest.mark.parametrize("players", [2, 4])
def test_network_inputs_stay_inside_one_layout(players, components):
    plain = solver.new("lydia", 3, components=components)._game.rules
    sizes = [sum(prod(shape) for _, shape in b) for b in (plain.feature_blocks, plain.step_blocks)]
    for position, _ in course(players, "croesus,courtyards,guild", 5, components):
        rules = position._game.rules
        assert rules.feature_blocks == plain.feature_blocks
        assert rules.step_blocks == plain.step_blocks
        of_state, of_steps = rules.inputs(position._state)
        assert all(feature < sizes[0] for feature in of_state)
        assert all(feature < sizes[1] for feature in of_steps)
        assert len(of_steps) == 3 * len(rules.moves(position._state))

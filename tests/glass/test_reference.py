"""The packed rules agree with the plain ones, move for move."""

import random
from collections import Counter

import pytest
from glass.reference import Reference
from glass.tables import course, fields_of

import solver

pytestmark = pytest.mark.slow

VARIANTS = [(n, rules) for n in range(1, 7) for rules in ("", "spend")] + [
    (1, rules) for rules in ("easy", "hard", "spend,easy", "spend,hard")
]


def undealt(reference):
    fields = {k: v if isinstance(v, str) else ",".join(v) for k, v in reference.fields().items()}
    return solver.parse("glass " + " ".join(f"{key}={value}" for key, value in fields.items()))


def check(position, reference):
    fields = fields_of(position)
    for pile in {"gone", "befriended", "bribed"} & fields.keys():
        fields[pile] = sorted(fields[pile].split(","))
    assert fields == reference.fields()
    assert position.winners == reference.winners()
    options = reference.options()
    assert sorted(map(str, position.moves())) == sorted(options)
    odds = {text: float(chance) for text, (chance, _) in options.items() if chance}
    assert {str(move): chance for move, chance in position.chances()} == odds
    assert solver.parse(str(position))._state == position._state


def follow(reference, seed, moves, greed):
    """Returns how often each verb came, and the last position."""
    verbs = Counter()
    for position, move in course(undealt(reference), random.Random(seed), moves, greed):
        check(position, reference)
        if move:
            reference.play(move)
            verbs[move.split()[0]] += 1
    return verbs, position


@pytest.mark.parametrize(("players", "rules"), VARIANTS)
def test_whole_games(players, rules):
    for seed in range(2 if players < 3 else 1):
        reference = Reference(players, rules)
        _, last = follow(reference, seed, 1100, greed=0.9)
        # Spent experience can use up every contract, and then only the round limit ends a game.
        assert last.winners is not None or (rules == "spend" and set(reference.contracts) == {"-"})


def test_random_play_reaches_every_kind_of_move():
    verbs, _ = follow(Reference(3), 1, 700, greed=0.3)
    assert len(verbs) == 12


@pytest.mark.parametrize("seed", range(3))
def test_games_in_which_the_decks_run_out(seed):
    reference = Reference(2, "spend")
    contracts, nobles = reference.contract_deck, reference.noble_deck
    random.Random(seed).shuffle(contracts)
    reference.contract_deck, reference.gone = contracts[:10], contracts[10:]
    reference.noble_deck, reference.befriended = nobles[:4], nobles[4:]
    follow(reference, seed, 300, greed=0.8)
    assert reference.contracts.count("-") >= 4

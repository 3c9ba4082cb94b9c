"""City of Glass's causes, threats and hints."""

import random
import re
from itertools import islice

import pytest
from glass.tables import SAMPLE_SET, course, solo, table

import solver
from solver._games.explainer import MAX_WORDS, Choice, Option
from solver._games.glass.counterfactuals import Counterfactual
from solver._games.registry import explainer_for
from solver._model.position import unpack_move, unpack_position

pytestmark = pytest.mark.slow

NODES = 3000


def cause(position, better, played):
    comparison = solver.compare(position, [better, played], nodes=NODES, seed=1)
    assert str(comparison.best) == better
    return comparison.outlook.facts[0]


def outlook(position):
    return solver.outlook(solver.analyse(position, nodes=NODES, seed=1))


def option(position, move, win):
    game, state, steps = unpack_move(position.parse_move(move))
    return Option(steps, game.rules.after(state, steps), win, None, (), {})


def candidates(position, better, played):
    """Every difference that the game lists, before the coach tests any."""
    game, state = unpack_position(position)
    options = option(position, better, 0.6), option(position, played, 0.4)
    choice = Choice(state, position.turn - 1, *options, lambda _state, _nodes: 0.5)
    return list(explainer_for(game).causes(choice))


def sentences(position, better, played):
    return [str(each.sentence) for each in candidates(position, better, played)]


def test_the_materials_for_a_better_contract_are_in_hand():
    position = table(p1="2e3g/1R1N/0/2r1s,2s1e", p2="1r/1R/0/2r1s,2s1e")
    fact = cause(position, "bid 2e3g", "bid 2r3s")
    assert fact.kind == "nears"
    assert fact.sentence.with_names(["you", "Ann"]).words == (
        "Put the worker on the 2-emerald, 3-gold contract: you already hold the materials. "
        "For the 2-ruby, 3-sapphire contract, you still lack 2 rubies and 3 sapphires."
    )


def test_a_reroll_comes_with_its_odds():
    position = solo(
        contracts="2r3d,2s1e,2e1d,2d1p,2p1g,1r2g", p1="2r2d/1R2N/2/2r3d", round=11, dice="1s1e1p"
    )
    fact = cause(position, "reroll", "take")
    assert fact.kind == "gamble"
    # One diamond in three dice: 1 - (5/6)^3.
    assert str(fact.sentence) == (
        "p1 needs just 1 diamond to complete the 2-ruby, 3-diamond contract, and the roll has "
        "none. Rerolling, twice if need be, gets that 42% of the time. That contract would earn "
        "the winning noble. Only 1 turn follows this one."
    )


@pytest.mark.parametrize(
    ("held", "dice", "odds"),
    [
        ("2r2d", "1d1e", "A reroll gets that only 17% of the time."),
        ("1r2d", "1r1d1e", "A reroll gets that only 6% of the time."),
        ("2r", "3d", "A reroll never gets that."),
    ],
)
def test_the_odds_count_the_dice_that_are_left(held, dice, odds):
    position = table(p1=f"{held}/-/0/2r3d", dice=dice)
    assert sentences(position, "take", "reroll")[0].endswith(f"this turn. {odds}")


def test_a_bribe_stops_the_rivals_winning_noble():
    position = table(p1="2r1s1e/2N/0/2r1s", p2="-/3R/2/-", dice="taken")
    fact = cause(position, "bribe 3R", "complete 2r1s")
    assert (fact.kind, fact.seat, fact.prize.face.name) == ("count", 2, "3R")
    assert str(fact.sentence) == (
        "p2 already has the experience for the 3-ring noble, whose 1 Fame would win the game. "
        "Bribe that noble away now."
    )


def test_taking_one_of_two_equal_nobles_denies_a_rival_nothing():
    nobles = "1R1N1C,1R1N1C,4R2N2C"
    position = table(nobles=nobles, p1="2r/1R1N1C/0/-", p2="-/1R1N1C/0/-", dice="taken")
    assert [each.kind for each in candidates(position, "befriend 1R1N1C@1", "pass")] == ["waste"]


def test_one_contract_gives_the_experience_that_a_noble_needs():
    position = solo(p1="2r2s1e/2R/3/2r1s,2s1e", round=11, dice="taken")
    assert str(cause(position, "complete 2r1s", "complete 2s1e").sentence) == (
        "Completing the 2-ruby, 1-sapphire contract gives the 1 ring that p1 still needs for the "
        "3-ring noble, whose 1 Fame would win the game. The other contract gives no ring. Only 1 "
        "turn follows this one."
    )


def test_a_noble_uses_up_experience_only_with_spend():
    fields = {"p1": "-/3R1N/0/-", "dice": "taken"}
    assert sentences(solo(**fields), "pass", "befriend 3R") == []
    assert sentences(solo(**fields, rules="spend"), "pass", "befriend 3R")[0] == (
        "Befriending the 3-ring noble gains 1 Fame, but uses up 3 rings that p1 needs for the "
        "3-ring, 2-necklace noble, worth 2 Fame."
    )


def test_a_noble_that_a_rival_can_befriend_first_is_not_named_as_the_goal():
    def names_noble(rival):
        position = table(p1="2r1s/2R/0/2r1s", p2=rival, dice="taken")
        found = sentences(position, "complete 2r1s", "pass")
        return any("needs for the 3-ring noble" in each for each in found)

    assert names_noble("-/-/0/-") and not names_noble("-/3R/0/-")


def test_a_rival_who_can_complete_the_contract_next_is_named():
    position = table(p1="2e3g/1R1N/0/2r1s,2s1e", p2="2e3g/-/0/2r1s,2s1e")
    first = sentences(position, "bid 2e3g", "bid 2r3s")[0]
    assert first.endswith("p2 could complete the first contract next turn.")


def test_a_poorer_contract_is_admitted_to_be_affordable():
    position = table(p1="2r1s2e2g/-/0/-")
    found = sentences(position, "bid 2e3g", "bid 2r1s")
    assert any("The 2-ruby, 1-sapphire contract is affordable now, but" in each for each in found)


def test_a_rival_who_is_about_to_win_is_named():
    position = table(p1="2s1e/-/0/2s1e", p2="2r/2R/2/2r1s", dice="taken")
    last = sentences(position, "complete 2s1e", "pass")[-1]
    assert last.endswith("p2 is one contract from a winning noble.")


def test_a_bribe_of_the_movers_own_noble_counts_those_that_are_left():
    position = table(nobles="2R3C,2R4N2C,4R2N2C", p1="4r/1R4N3C/2/-", dice="taken")
    assert sentences(position, "pass", "bribe 2R3C")[0].endswith("1 such noble instead of 2.")


def test_a_worker_beside_a_rivals_is_locked():
    position = table(p1="-/-/0/2r1s,2s1e", p2="-/-/0/2r1s,2s1e,2d1p")
    assert sentences(position, "bid 2e1d", "bid 2d1p")[0] == (
        "A worker on the 2-diamond, 1-pearl contract is locked in with p2's until someone "
        "completes it, and p1 lacks 2 diamonds and 1 pearl. All three of p1's workers would then "
        "be locked."
    )


@pytest.mark.parametrize(
    ("rival", "threat"),
    [
        ("-/3R/2/-", "p2 can befriend the 3-ring noble and win."),
        (
            "2r/2R/2/2r1s",
            "p2 can complete the 2-ruby, 1-sapphire contract by rolling 1 sapphire, and a turn "
            "later befriend the 3-ring noble to win.",
        ),
    ],
)
def test_a_threat_names_the_noble(rival, threat):
    found = outlook(table(p1="2e1g/1R2N1C/1/2e3g", p2=rival, dice="taken")).threat
    assert str(found.sentence).startswith(threat)


def test_a_rivals_ordinary_turn_is_no_threat():
    assert outlook(table(p1="2r1s/1R/0/2r1s", p2="2d1p/1C/0/2d1p", dice="taken")).threat is None


def test_the_plan_counts_to_the_winning_fame():
    position = table(p1="2s1e/3R1N/1/2s1e", nobles="3C,3R2N,4R2N2C", dice="taken")
    found = outlook(position)
    assert "the 3-ring, 2-necklace noble, which makes 3" in str(found.plan.gains())
    assert str(found.hint) == "It gives 1 necklace that p1 needs for the 3-ring, 2-necklace noble."


@pytest.mark.parametrize(
    "variant",
    [
        {"players": 1, "rules": "spend"},
        {"players": 2},
        {"players": 4, "rules": "spend"},
        {"players": 2, "components": SAMPLE_SET},
    ],
    ids=["solo", "two", "four", "custom"],
)
def test_any_two_moves_get_short_sentences_and_playable_counterfactuals(variant):
    rng, kinds = random.Random(1), set()
    for position, _ in islice(course(solver.new("glass", seed=1, **variant), rng, 400, 0.7), 400):
        game, state = unpack_position(position)
        assert Counterfactual(game, state).state() == state
        if not position.turn or len(position.moves()) < 2:
            continue
        better, played = rng.sample(position.moves(), 2)
        explainer_for(game).purpose(state, option(position, better, 0.5))
        for each in candidates(position, better, played):
            text = each.sentence.with_names(["you"] * position.players).words
            assert len(text.split()) <= MAX_WORDS and text.count("%") <= 1, text
            assert not re.search(r"\b[Yy]ou (already |still |also )?(has|\w+s)\b|point", text), text
            for changed in filter(None, (each.better, each.played)):
                game.rules.playouts(changed, 1, 1)
            kinds.add(each.kind)
    assert {"nears", "waste"} <= kinds


@pytest.mark.parametrize(
    ("held", "ending"),
    [
        ("2r2p", "Paying leaves p1 with 2 materials."),
        ("2r1p", "Paying leaves 1 material, and takes some that p1's contracts need."),
    ],
)
def test_a_bribe_is_said_to_hurt_a_contract_only_if_every_payment_does(held, ending):
    position = table(p1=f"{held}/-/0/2r1s", dice="taken")
    assert sentences(position, "pass", "bribe 3R")[0].endswith(ending)


def test_a_rival_who_wins_as_soon_with_other_nobles_is_denied_nothing():
    fields = {"nobles": "3N,1R1N1C,2R1N2C", "p1": "-/1R1N2C/1/-", "dice": "taken"}
    (only,) = sentences(table(**fields, p2="-/3R3N2C/0/-"), "befriend 1R1N1C", "pass")
    assert only.endswith("p2 already has the experience to win in 2 turns.")
    first = sentences(table(**fields, p2="-/3R2N2C/0/-"), "befriend 1R1N1C", "pass")[0]
    assert "Befriend that noble first." in first


def test_fame_that_makes_another_noble_a_winning_one_is_counted():
    position = table(nobles="3R,2N1C,2R4N2C", p1="-/3R3N4C/1/-", dice="taken")
    assert (
        "With 2 Fame, p1 can then win by befriending the 3-ring noble."
        in (sentences(position, "befriend 2N1C", "pass")[0])
    )


def test_a_winning_noble_is_no_cause_if_the_other_contract_earns_one_too():
    position = solver.parse(
        "glass nobles=3N,3R2N,2N3C contracts=1d2p,2s3p,2r1p,3e2p,2s1g,2r3p,2p1g,2r1s,3s2p "
        "p1=1r1s2e1d2p/2R1N2C/1/1d2p,2s3p,2p1g p2=3r3s1d1g/2R2N2C/1/1d2p,2s3p turn=1 gone=2r1e,"
        "1r2s,2s1p,1s2d,1s2d,1s2g,2e1p,1e2g befriended=1R1N1C,1R1N1C"
    )
    found = sentences(position, "move 2p1g to 3e2p", "move 2p1g to 2r3p")
    assert "p1 lacks only 1 emerald for it, against 1 ruby and 1 pearl" in found[0]
    assert not any("3-crown noble" in each or "wins the game" in each for each in found)


def test_completing_either_of_two_contracts_may_earn_a_winning_noble():
    fields = {"nobles": "3N,3R2N,2N3C", "contracts": "1d2p,2s3p,2r1p,3e2p,2s1g,2r3p,2p1g,2r1s,3s2p"}
    position = table(**fields, p1="2r3e3p/2R1N2C/1/3e2p,2r3p", p2="-/-/0/-", dice="taken")
    found = sentences(position, "complete 3e2p", "complete 2r3p")
    assert not any("3-crown noble" in each for each in found)

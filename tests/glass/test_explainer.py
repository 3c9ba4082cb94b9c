"""City of Glass's causes, threats and hints."""

import pytest
from coach.contrasts import accounts, first_reason, reasons
from glass.tables import CONTRACTS, solo, table

import solver

pytestmark = pytest.mark.slow

NODES = 3000


def cause(position, better, played):
    comparison = solver.compare(position, [better, played], nodes=NODES, seed=1)
    assert str(comparison.best) == better
    return comparison.outlook.facts[0]


def outlook(position):
    return solver.outlook(solver.analyse(position, nodes=NODES, seed=1))


def test_the_materials_for_a_better_contract_are_in_hand():
    position = table(p1="2e3g/1R1N/0/2r1s,2s1e", p2="1r/1R/0/2r1s,2s1e")
    fact = cause(position, "bid 2e3g", "bid 2r3s")
    assert fact.kind == "nears"
    assert fact.sentence.with_names(["you", "Ann"]).words == (
        "Bidding on the 2-emerald, 3-gold contract pays off at once: you already hold the "
        "materials. Bidding on the 2-ruby, 3-sapphire contract needs 2 rubies and 3 "
        "sapphires that you lack."
    )


def test_a_reroll_comes_with_its_odds():
    position = solo(
        contracts="2r3d,2s1e,2e1d,2d1p,2p1g,1r2g", p1="2r2d/1R2N/2/2r3d", round=11, dice="1s1e1p"
    )
    fact = cause(position, "reroll", "take")
    assert fact.kind == "gamble"
    # One diamond in three dice: 1 - (5/6)^3.
    assert str(fact.sentence) == (
        "Rerolling has a 42% chance, rolling twice if need be, of the 1 diamond needed for "
        "the 2-ruby, 3-diamond contract, which would qualify p1 for a winning noble."
    )


@pytest.mark.parametrize(
    ("held", "dice", "odds"),
    [
        ("2r2d", "1d1e", "Rerolling gets 1 diamond only 17% of the time."),
        ("1r2d", "1r1d1e", "Rerolling gets 1 ruby and 1 diamond only 6% of the time."),
        ("2r", "3d", "Rerolling cannot get 3 diamonds."),
    ],
)
def test_the_odds_count_the_dice_that_are_left(held, dice, odds):
    position = table(p1=f"{held}/-/0/2r3d", dice=dice)
    assert first_reason(position, "take", "reroll").endswith(f"this turn. {odds}")


def test_a_bribe_stops_the_rivals_winning_noble():
    position = table(p1="2r1s1e/2N/0/2r1s", p2="-/3R/2/-", dice="taken")
    fact = cause(position, "bribe 3R", "complete 2r1s")
    assert (fact.kind, fact.seat, fact.prize.face.name) == ("count", 2, "3R")
    assert str(fact.sentence).startswith(
        "Bribing away the 3-ring noble keeps a winning noble from p2, who can befriend it next "
        "turn."
    )


def test_taking_one_of_two_equal_nobles_denies_a_rival_nothing():
    nobles = "1R1N1C,1R1N1C,4R2N2C"
    position = table(nobles=nobles, p1="2r/1R1N1C/0/-", p2="-/1R1N1C/0/-", dice="taken")
    assert list(reasons(position, "befriend 1R1N1C@1", "pass")) == ["fame"]


def test_one_contract_gives_the_experience_that_a_noble_needs():
    position = solo(p1="2r2s1e/2R/3/2r1s,2s1e", round=11, dice="taken")
    assert str(cause(position, "complete 2r1s", "complete 2s1e").sentence) == (
        "Completing the 2-ruby, 1-sapphire contract gives 1 ring, which qualifies p1 for the "
        "3-ring noble, whose 1 Fame would win. Completing the 2-sapphire, 1-emerald contract "
        "gives 1 necklace, which qualifies p1 for no new noble."
    )


def test_a_noble_uses_up_experience_only_with_spend():
    fields = {"p1": "-/3R1N/0/-", "dice": "taken"}
    assert not reasons(solo(**fields), "pass", "befriend 3R")
    assert first_reason(solo(**fields, rules="spend"), "pass", "befriend 3R").endswith(
        "uses up 3 rings that p1 needs for the 3-ring, 2-necklace noble, worth 2 Fame."
    )


def test_a_noble_that_a_rival_can_befriend_first_is_not_named_as_the_goal():
    def names_noble(rival):
        position = table(p1="2r1s/2R/0/2r1s", p2=rival, dice="taken")
        found = reasons(position, "complete 2r1s", "pass")
        return any("the 3-ring noble" in reason for reason in found.values())

    assert names_noble("-/-/0/-") and not names_noble("-/3R/0/-")


def test_a_rival_who_can_complete_the_contract_next_is_named():
    position = table(p1="2e3g/1R1N/0/2r1s,2s1e", p2="2e3g/-/0/2r1s,2s1e")
    reason = first_reason(position, "bid 2e3g", "bid 2r3s")
    assert "gets the contract before p2, who holds the materials" in reason


def test_a_poorer_contract_is_admitted_to_be_affordable():
    found = reasons(table(p1="2r1s2e2g/-/0/2d1p,2r3d"), "bid 2e3g", "bid 2r1s")
    assert any("is affordable now, but" in reason for reason in found.values())


def test_a_bribe_of_the_movers_own_noble_is_pointed_out():
    position = table(nobles="2R3C,2R4N2C,4R2N2C", p1="4r/1R4N3C/2/-", dice="taken")
    assert first_reason(position, "pass", "bribe 2R3C").endswith(
        "spends all 4 materials in hand and removes a noble that p1 is only 1 ring short of."
    )


def test_a_worker_beside_a_rivals_is_locked():
    position = table(p1="-/-/0/2r1s,2s1e", p2="-/-/0/2r1s,2s1e,2d1p")
    assert first_reason(position, "bid 2e1d", "bid 2d1p").startswith(
        "Bidding on the 2-diamond, 1-pearl contract locks the worker in with p2's, while p1 lacks "
        "2 diamonds and 1 pearl, leaving no worker that can move."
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


def test_a_rival_who_wins_as_soon_with_other_nobles_is_denied_nothing():
    fields = {"nobles": "3N,1R1N1C,2R1N2C", "p1": "-/1R1N2C/1/-", "dice": "taken"}
    for rival, is_denied in ("-/3R3N2C/0/-", False), ("-/3R2N2C/0/-", True):
        found = reasons(table(**fields, p2=rival), "befriend 1R1N1C", "pass")
        assert ("noble denied" in found) == is_denied


def test_fame_that_makes_another_noble_a_winning_one_is_counted():
    position = table(nobles="3R,2N1C,2R4N2C", p1="-/3R3N4C/1/-", dice="taken")
    reason = first_reason(position, "befriend 2N1C", "pass")
    assert (
        "brings p1 to 2 of the 3 Fame needed, and threatens a win with the 3-ring noble" in reason
    )


def test_a_winning_noble_is_no_cause_if_the_other_contract_earns_one_too():
    position = solver.parse(
        "glass nobles=3N,3R2N,2N3C contracts=1d2p,2s3p,2r1p,3e2p,2s1g,2r3p,2p1g,2r1s,3s2p "
        "p1=1r1s2e1d2p/2R1N2C/1/1d2p,2s3p,2p1g p2=3r3s1d1g/2R2N2C/1/1d2p,2s3p turn=1 gone=2r1e,"
        "1r2s,2s1p,1s2d,1s2d,1s2g,2e1p,1e2g befriended=1R1N1C,1R1N1C"
    )
    found = reasons(position, "move 2p1g to 3e2p", "move 2p1g to 2r3p")
    quicker = "p1 only 1 emerald short of it. That is the quicker way to a winning noble."
    assert quicker in found["readiness"]
    assert not any("win" in reason.replace(quicker, "") for reason in found.values())


def test_a_bribe_of_the_mover_s_own_target_is_not_called_early():
    start = solver.parse(
        "glass nobles=1R2C,2R3C,2R2N1C contracts=1r2g,2d3p,3d2g,2r3p,3r2d,2e1g,2s1p,2r1g,3r2g "
        "p1=1s1e1d2p2g/1N1C/0/3d2g,2e1g,3r2g p2=1r4s2p2g/-/0/2r3p,2e1g,3r2g turn=1 dice=taken"
    )
    assert first_reason(start, "pass", "bribe 1R2C").endswith(
        "spends 2 materials and removes a noble that p1 is only 1 ring and 1 crown short of."
    )


def test_a_later_contract_gets_no_credit_for_a_noble_that_the_other_move_earns_at_once():
    start = solver.parse(
        "glass nobles=1N2C,2N1C,1R1N1C contracts=2r1p,1s2d,2e1p,1p2g,3r2g,3e2p,2r1s,3r2e,2d1p "
        "p1=1r1s2e1d2p1g/1R1N/0/1s2d,1p2g p2=3r2d3p2g/1N1C/0/1s2d,1p2g,2d1p turn=2 dice=taken "
        "gone=1r2p,1s2e"
    )
    told = [
        text
        for text in reasons(start, "complete 2d1p", "complete 1p2g").values()
        if "3-ruby, 2-gold" in text
    ]
    assert told and not any("would qualify p2" in text for text in told)


def test_a_reroll_names_the_rival_who_is_after_the_same_contract():
    start = solver.parse(
        "glass nobles=3C,4R2N2C,2R2N4C contracts=2e3p,1e2g,2r3p,2s1g,2e1d,3s2p,3d2g,2s3d,1e2g "
        "p1=5e1d4p/3R2N3C/1/2s1g,1e2g@9 p2=3r2s2e1d2p2g/1R2N1C/2/2e3p,2s1g,1e2g@9 turn=2 "
        "dice=2r1e gone=2r1d,1r2g,2s1e,2s1g,2e1g,2d1p,2d1p befriended=2R1N,1R2N,1R1N1C "
        "bribed=1R1N1C,3R2C,1R2N2C"
    )
    assert first_reason(start, "reroll", "take").endswith(
        "p1 already holds the materials for that contract, and would qualify for a winning noble."
    )


def test_the_cheaper_bribe_is_told_by_the_noble_that_it_denies():
    start = solver.parse(
        "glass nobles=2N3C,1N2C,2N1C contracts=1d2p,1s2g,3r2s,1d2p,1r2g,2r1g,2r1s,2s1e,2s3g "
        "p1=1r1e1d3p/2N2C/0/1s2g,1r2g p2=5r1s1e2d1g/1R1N1C/0/1s2g,3r2s,1r2g turn=2 dice=taken "
        "gone=2s1e,2s1d,1s2e,1p2g"
    )
    reason = reasons(start, "bribe 1N2C", "bribe 2N3C")["bribe"]
    assert "from p1, who can befriend it next turn. It also costs only 2 materials." in reason


def test_no_win_is_promised_with_a_noble_that_a_rival_can_befriend_first():
    start = solver.parse(
        "glass nobles=1R2N,3R,1N2C contracts=1e2p,2r1d,1d2p,2r3p,1p2g,2d1g,2r1g,2d1g,3s2e "
        "p1=3r2s4e2d2p1g/1R3N3C/1/2r1d,1p2g,2d1g@6 p2=2r1d/2R2N2C/1/2r1d,1p2g,3s2e turn=1 "
        "dice=taken gone=2r1s,2r1p,2s1g,1s2e,1s2d,1s2g,2e1p,2e1g,2p1g befriended=1R1N1C,1R1N1C "
        "bribed=2N3C,2R4N2C"
    )
    reason = reasons(start, "befriend 1N2C", "complete 2r1d")["fame"]
    assert "brings p1 to 2 of the 3 Fame needed." in reason and "win" not in reason


def test_a_win_is_threatened_only_with_more_nobles_than_the_rivals_can_befriend():
    def threatens(**fields):
        position = table(p1="-/3R3N3C/2/-", p2="-/3R3N/0/-", dice="taken", **fields)
        return "threatens to win" in reasons(position, "befriend 3C", "pass")["fame"]

    fields = {"nobles": "3C,3R,3N,4R2N2C", "contracts": f"{CONTRACTS},2s3e,2d3p,2p3g"}
    assert threatens(**fields, p3="-/-/0/-") and not threatens(**fields, p3="-/3R/0/-")


def test_of_two_equal_nobles_the_one_that_no_rival_is_after_is_a_merit():
    start = solver.parse(
        "glass nobles=3C,1R1N1C,1R2C contracts=2d3p,3s2e,1e2g,2e1p,2e1d,3r2e,1s2g,2s1p,1r2d "
        "p1=4s1e2d3p2g/1R1C/0/2d3p,3s2e,1s2g p2=2r2s1e3d/2C/0/2d3p,3r2e turn=1 dice=taken "
        "gone=1r2g,2e1g"
    )
    found = reasons(start, "complete 2d3p", "complete 1s2g")
    assert "gives 2 experience" in found["experience"]
    assert "qualifies p1 for the 1-ring, 1-necklace, 1-crown noble" in found["nobles"]
    _, (_, played) = accounts(start, "complete 2d3p", "complete 1s2g")
    contrast = next(effect.contrast for effect in played.effects if effect.topic == "nobles")
    assert "qualifies p1 for a noble that p2 is after too" in "".join(s.text for s in contrast)
    uncontested = solver.parse(str(start).replace("/2C/0/", "/-/0/"))
    found = reasons(uncontested, "complete 2d3p", "complete 1s2g")
    assert not any("qualifies p1 for the" in reason for reason in found.values())


def test_the_odds_name_the_material_after_a_sentence_on_the_rival():
    start = solver.parse(
        "glass nobles=3R,3R2N,1R2N contracts=3e2d,3r2s,3s2d,2e3p,2r1g,2s3e,2s1d,2d3p,2s1e "
        "p1=2r3s2e1p2g/2R/0/3r2s,3s2d,2s3e p2=1r3s2e1p2g/1R1N/0/3r2s,3s2d,2r1g turn=1 dice=2e1p "
        "gone=1r2d,2d1p"
    )
    reason = first_reason(start, "take", "reroll")
    assert "p2" in reason and reason.endswith("Rerolling gets 1 emerald only 42% of the time.")


def test_a_bribe_of_a_noble_that_the_mover_needs_for_a_win_is_pointed_out():
    start = solver.parse(
        "glass nobles=3N,3N2C,2R2N4C contracts=2r1s,2p3g,2e3p,2r3d,2e3d,2r1p,2p3g,2e1p,2d1g "
        "p1=1r1s1d1p3g/1R2N1C/0/2p3g@2,2p3g@7,2d1g p2=2r1s1e2d1g/2N1C/1/2p3g@2,2r3d,2d1g turn=1 "
        "dice=taken gone=1r2p,2s1e,1s2g,1e2g,1d2p befriended=2N1C"
    )
    found = reasons(start, "pass", "bribe 3N2C")
    assert found["own noble"].endswith(
        "removes a noble with which p1 could win. p1 lacks only 1 pearl for the 2-pearl, 3-gold "
        "contract in slot 2, which would qualify p1 for that noble."
    )
    assert not any("too early" in reason for reason in found.values())


def test_fame_is_urgent_if_the_next_noble_may_win():
    start = solver.parse(
        "glass nobles=3C,3N,4R2N2C contracts=1s2g,2s3d,1s2p,2p1g,2r1d,1d2g,2d3p,2s1g,1r2g "
        "p1=2r1s1d2p2g/3R3N2C/0/2r1d,1d2g,2d3p p2=2d3p2g/1R1N2C/0/1s2p,1d2g,2d3p turn=1 "
        "dice=taken gone=1r2s,1s2g,2e1p,1e2d,1e2p,2d1g,1d2p bribed=2R1C,1R2N2C"
    )
    # 6 of the 19: 2R3N, 3N2C, 2R2N1C, 2R1N2C, 3R2N and 3R2C.
    reason = reasons(start, "befriend 3N", "pass")["fame"]
    assert "p1 could win with 32% of the nobles that may replace it" in reason


def test_fame_is_urgent_if_a_rival_is_close_to_a_win():
    position = table(nobles="3R,3N2C,2R2N4C", p1="-/3R/0/-", p2="-/3N1C/1/-", dice="taken")
    reason = reasons(position, "befriend 3R", "pass")["fame"]
    assert "in a race with p2, who lacks only 1 crown for a winning noble" in reason


def test_fame_is_told_with_the_winning_noble_that_one_contract_would_bring():
    position = solver.parse(
        "glass nobles=2R2N1C,3C,2R1C contracts=2p1g,1p2g,3r2s,3r2e,3e2g,3s2g,2d3g,1r2p,2s1p "
        "p1=1s4d2p/2R3N2C/0/2p1g,2d3g p2=4s2e3d2p1g/2R1N2C/1/2p1g,3s2g,2d3g turn=2 dice=taken "
        "gone=2r1s,2r1d,2r1p,2r1g,2s1e,2e1g,1e2p befriended=2R1N"
    )
    text = reasons(position, "befriend 2R1C", "bribe 2R2N1C")["fame"]
    assert "leaving p2 one contract from a winning noble" in text

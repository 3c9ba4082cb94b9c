"""One test for each rule."""

import random

import pytest
from glass.tables import CONTRACTS, fields_of, legal, solo, table

import solver
from solver import IllegalMoveError, InputError

PLACED = "-/-/0/1,2,3"


def acting(p1, **fields):
    return table(p1=p1, dice="taken", **fields)


def refused(position, move, why):
    with pytest.raises(IllegalMoveError, match=why):
        position.play(move)


@pytest.mark.parametrize("players", range(1, 7))
def test_setup_shows_a_noble_more_than_players_and_three_contracts_for_each(players):
    position = solver.new("glass", players, seed=1)
    fields = fields_of(position)
    assert len(fields["nobles"].split(",")) == players + 1
    assert len(fields["contracts"].split(",")) == 3 * (players + 1)
    assert {fields[f"p{n + 1}"] for n in range(players)} == {"-/-/0/-"}
    assert position.turn == 1


def test_every_free_worker_must_be_placed():
    position = table().play("bid 1 2")
    assert {move.split()[0] for move in legal(position)} == {"bid"}
    refused(position, "stay", "1 free worker")
    refused(position, "roll rrr", "place 1 worker")


def test_workers_go_down_in_any_order():
    assert table().play("bid 9 8 7") == table().play("bid 7 8 9")


def test_a_worker_may_join_a_rival_but_not_its_own():
    position = table(p1="-/-/0/1", p2="-/-/0/2")
    assert "bid 2s1e" in legal(position)
    refused(position, "bid 2r1s", "may not add a second")


def test_a_worker_with_no_contract_left_stays_free():
    position = table(contracts="2r1s,2s1e" + ",-" * 7).play("bid 1 2")
    assert fields_of(position)["dice"] == "xxx"
    assert (
        fields_of(position.play("roll rdp take pass bid 1 2 roll rdp take pass"))["dice"] == "xxx"
    )


def test_with_none_free_one_worker_moves_or_all_stay():
    position = table(p1=PLACED)
    assert len(legal(position)) == 1 + 3 * 6
    moved = position.play("move 2r1s to 2p1g")
    assert fields_of(moved)["p1"] == "-/-/0/2s1e,2e1d,2p1g"
    refused(moved, "move 2 to 6", "roll 3 dice")


def test_placing_the_last_worker_allows_no_move():
    refused(table(p1="-/-/0/1,2").play("bid 3"), "move 1 to 4", "roll 3 dice")


def test_contested_workers_are_locked_but_may_be_joined():
    position = table(p1=PLACED, p2="-/-/0/1,4")
    refused(position, "move 1 to 5", "contested by p1 and p2")
    assert "move 2s1e to 2d1p" in legal(position)


def test_three_two_and_one_dice_have_56_21_and_6_outcomes():
    rolls = [dict(table(dice=dice).chances()) for dice in ("xxx", "xx", "x")]
    assert [len(outcomes) for outcomes in rolls] == [56, 21, 6]
    odds = {str(move): chance * 216 for move, chance in rolls[0].items()}
    assert [odds[f"roll {roll}"] for roll in ("3r", "2r1s", "1r1s1e")] == pytest.approx([1, 3, 6])


def test_a_reroll_gives_up_a_die_and_all_that_was_shown():
    position = table(dice="3r").play("reroll roll sg take")
    assert fields_of(position)["p1"] == "1s1g/-/0/-"
    refused(table(dice="3r"), "reroll roll ssg", "2 materials, not 3")
    refused(table(dice="2r1s"), "take 2r", "take them all")


def test_the_last_die_must_be_taken():
    fields = fields_of(table(dice="2r").play("reroll roll p"))
    assert (fields["p1"], fields["dice"]) == ("1p/-/0/-", "taken")


def test_completing_needs_a_worker_and_the_exact_materials():
    refused(acting("2r1s/-/0/2"), "complete 2r1s", "no worker")
    refused(acting("2r9g/-/0/1"), "complete 2r1s", "lack 1 sapphire")


def test_completing_pays_gives_experience_and_frees_every_bidder():
    fields = fields_of(acting("3r3s/-/0/1,7", p2="2r3s/-/0/2,7").play("complete 2r3s"))
    assert (fields["p1"], fields["p2"]) == ("1r/1R1N/0/2r1s", "2r3s/-/0/2s1e")
    assert (fields["turn"], fields["gone"]) == ("2", "2r1s")
    assert fields["contracts"] == CONTRACTS.replace("2r3s", "x")


def test_a_contract_is_dealt_with_either_face_up_and_never_returns():
    odds = {str(m): chance for m, chance in acting("2r1s/-/0/1").play("complete").chances()}
    assert odds["draw 2s1d"] == odds["draw 2s3d"] == pytest.approx(2 / 51 / 2)
    assert odds["draw 2s1e"] == pytest.approx(1 / 51 / 2)
    assert not {"draw 2r1s", "draw 2r3s"} & odds.keys()  # one copy is gone, the other on show


def test_a_slot_stays_empty_once_the_contracts_run_out():
    position = acting("2r1s/-/0/1", contracts=CONTRACTS.replace("2r3d", "-")).play("complete")
    assert fields_of(position)["contracts"].startswith("-,")
    assert position.turn == 2


def test_a_turn_has_one_action_and_passing_is_always_allowed():
    position = acting("2r1s/3R/0/1")
    assert {"pass", "complete 2r1s", "befriend 3R", "bribe 3R"} == legal(position)
    assert position.play("pass").turn == 2


def test_befriending_needs_each_kind_of_experience_and_no_worker():
    refused(acting("-/9R1N/0/-"), "befriend 3R2N", "lacks 1 necklace")
    assert fields_of(acting("-/3R2N/0/-").play("befriend 3R2N"))["p1"] == "-/3R2N/2/-"


def test_the_spend_option_uses_experience_up():
    position = acting("-/4R2N/0/-", rules="spend").play("befriend 3R2N")
    assert fields_of(position)["p1"] == "-/1R/2/-"


def test_a_bribe_costs_twice_the_fame_in_any_materials_and_gains_nothing():
    refused(acting("3r/-/0/-"), "bribe 3R2N", "4 materials for 3R2N, and you hold 3")
    position = acting("2r1p2g/-/0/-").play("bribe 3R2N pay g pay p pay r")
    assert legal(position) == {"pay r", "pay g"}
    refused(position, "pay p", "no pearls")
    fields = fields_of(position.play("pay r"))
    assert (fields["p1"], fields["nobles"], fields["turn"]) == ("1g/-/0/-", "3R,x,4R2N2C", "2")


def all_other_nobles(but=()):
    names = [str(move)[5:] for move in table(nobles="3R,3R2N,x").moves()] + ["1R1N1C"] * 2
    return ",".join(name for name in names if name not in ("4R2N2C", *but))


def test_bribed_nobles_return_when_the_deck_is_empty_but_none_replaces_itself():
    position = acting("2r/-/0/-", bribed="3N", befriended=all_other_nobles(but=["3N"]))
    position = position.play("bribe 3R pay rr")
    assert legal(position) == {"draw 3N"}
    assert fields_of(position)["bribed"] == "3R"


def test_with_no_replacement_a_bribe_is_illegal_and_a_slot_stays_empty():
    position = acting("2r/3R/0/-", befriended=all_other_nobles())
    refused(position, "bribe 3R", "no noble is left")
    assert fields_of(position.play("befriend 3R"))["nobles"] == "-,3R2N,4R2N2C"


def test_the_first_to_the_target_wins_at_once():
    won = acting("-/3R/2/-", p2="-/9R9N9C/2/-").play("befriend 3R")
    assert (won.winners, won.turn, won.moves()) == ((1,), None, [])
    assert acting("-/3R/1/-").play("befriend 3R").winners is None
    refused(won, "pass", "p1 has won")


@pytest.mark.parametrize(("rules", "fame"), [("easy", 3), ("normal", 4), (None, 4), ("hard", 5)])
def test_solo_targets(rules, fame):
    for held, winners in ((fame - 1, (1,)), (fame - 2, None)):
        position = solo(p1=f"-/3R/{held}/-", dice="taken", rules=rules)
        assert position.play("befriend 3R").winners == winners


def test_solo_plays_turn_twelve_in_full_and_then_is_lost():
    last = solo(p1="-/3R/3/-", dice="taken", round=12)
    assert last.play("befriend 3R").winners == (1,)
    assert last.play("pass").winners == ()
    assert solo(dice="taken", round=11).play("pass").turn == 1


def test_a_difficulty_is_for_solo_play_only():
    with pytest.raises(InputError, match="hard is for solo play"):
        solver.new("glass", 2, rules="hard")


@pytest.mark.parametrize(
    ("p1", "p2", "shares"),
    [
        ("-/-/2/-", "-/99R99N99C/1/-", [1, 0]),
        ("9r/2R/1/-", "-/1R2N/1/-", [0, 1]),
        ("9r/2R/1/-", "-/2N/1/-", [0.5, 0.5]),
    ],
)
def test_a_stopped_game_goes_to_fame_then_experience_then_is_shared(p1, p2, shares):
    position = table(p1=p1, p2=p2)
    assert position._game.rules.standing(position._state) == shares


def test_holdings_stop_at_99():
    full = "99r99s99e99d99p98g/99R/0/1"
    position = table(p1=full, dice="1r2g").play("take complete 1", random.Random(1))
    assert fields_of(position)["p1"] == "97r98s99e99d99p99g/99R/0/-"

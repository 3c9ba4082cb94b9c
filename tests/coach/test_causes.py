"""A reason is one short, true cause that a search has tested."""

import random
import re
from itertools import chain

import pytest
from coach.contrasts import accounts, reasons
from glass.tables import SAMPLE_SET
from lydia.tables import CUSTOM
from splendor.tables import position
from terminal.games import self_play

import solver
from solver._coach.differences import Contrast
from solver._coach.reason_text import MAX_WORDS, reason
from solver._coach.reasons import explain
from solver._coach.story import CAUSE_HABITS
from solver._model.explaining import say, seat_name
from solver._model.position import unpack_position

NOTATION = re.compile(r"\b\d[a-zA-Z]\b|\b(\d[a-zA-Z]){2,}\b")
WRONG_VERB = (
    r"\b[Yy]ou(, who| then| still| only| already)? (is|has|needs|lacks|gets|holds|qualifies)\b"
)
SAMPLES = 20  # positions of a game


def cause(start, better, other, nodes=4000):
    ranked = [
        solver.analyse(start, nodes=nodes, seed=1, moves=[m]).moves[0] for m in (better, other)
    ]
    assert ranked[0].win > ranked[1].win
    return explain(*ranked)[0]


def taken(found):
    return next(text for topic, text in found.items() if topic[0] == "card taken")


def test_a_card_that_a_rival_can_afford_is_taken_away():
    found = cause(position(p1="1u/3w2g2r/9/-", p2="3w3k/4k/6/-"), "reserve 3w7k", "take ugr")
    assert (found.kind, found.seat, found.spots) == ("denies", 2, (solver.Spot("piece", "3w7k"),))
    assert str(found.sentence).startswith(
        "Reserving the 5-point white card keeps it from p2, who can afford it."
    )


def test_the_last_token_that_a_rival_needs_is_taken():
    start = position(p1="-/2w1u2k/6/-", p2="3r/2g3r/7/7r,6u,6g", nobles="3w3u3g")
    found = cause(start, "take wur", "take wuk")
    assert (found.kind, found.colour, found.seat) == ("bank", "red", 2)
    assert solver.Spot("bank", "red") in found.spots
    assert "gets the last red, and p2 needs 1 more red for the reserved" in str(found.sentence)


def test_a_difference_that_decides_nothing_is_passed_over():
    """p2 could buy the card that is reserved, but what matters is the gold that comes with it."""
    start = position(
        L3="3w3u5g3r,3u3g5r3k,7g3r,3w3g3r5k",
        L2="6r,3w2u2g,5r,3w2g3r",
        L1="4g,3w1u1k,3u,1g3r1k",
        nobles="3w3r3k,3w3u3g,4r4k",
        p1="3u2g1r2y/1u/0/7u",
        p2="1w1u1g1r1k1y/1u/1/5u",
    )
    found = cause(start, "reserve 3u", "buy 4g")
    assert (found.kind, found.prize.face.name, found.values) == ("nears", "7u", (0, 3))


def test_a_rival_s_count_to_the_target_is_given():
    found = cause(position(p1="-/4w4g/12/-", p2="3w3k/4k/10/-"), "reserve 3w7k", "take ugr")
    assert found.kind == "count"
    assert "p2, who has 10, reach 15 points next turn with the 5-point white card" in str(
        found.sentence
    )


def test_the_face_up_card_comes_before_the_one_that_is_safe_in_hand():
    start = position(p1="2g3k/3g4k/9/7k", p2="1w/1w3u1r/11/-", nobles="3w3u3g")
    found = cause(start, "buy 5g", "buy 7k")
    assert found.kind == "count"
    assert "9 + 2 + 4 = 15 with the reserved 4-point white card, which is safe" in str(
        found.sentence
    )


def test_ending_the_game_while_a_rival_can_overtake_is_counted():
    start = position(p1="-/5g/13/-", p2="3w3k/4k/12/-", nobles="3w3u3g")
    found = cause(start, "reserve 3w7k", "buy 5g")
    assert found.kind == "count"
    assert str(found.sentence).endswith("p2 can still buy the 5-point white card for 17.")


def test_a_last_gamble_names_the_cards_that_would_win():
    start = position(
        p1="2r/3r/12/6r", p2="1r/6u/11/-", turn=2, nobles="3w3u3g", L2="5r3k,4w2u1k,3w3g2k,5g"
    )
    found = cause(start, "reserve L3", "take wgk")
    assert found.kind == "gamble"
    assert "the 4-point green card costing 7 blue" in str(found.sentence)


def test_two_cards_with_one_face_are_told_apart():
    start = position(L3="7k,3w3r6k,7w,3w7k", p1="1u/3w2g2r/9/-", p2="3k/4k/7/-")
    found = cause(start, "reserve 7k", "take ugr")
    assert "the 4-point white card costing 7 black" in str(found.sentence)


def test_a_shortfall_that_both_moves_leave_is_not_credited_to_one():
    start = solver.parse(
        "splendor L3=3w3g3r5k,7u3g,7r,3w3r6k L2=1g4r2k,2u3g3k,6g,3u2r3k L1=4k,1w1u1r2k,"
        "3w1u1k,2u2g1k nobles=3u3g3r,4w4u,4w4k p1=3w2u1g2k1y/1w/0/6w p2=1w2g1r1y/1g/0/h4u "
        "turn=2 gone=1u1g1r1k,1u2r2k"
    )
    text = str(cause(start, "reserve 6g", "take grk", 10_000).sentence)
    assert "p2 is close to affording it" in text and "short" not in text


def test_there_is_no_race_if_the_rival_takes_whichever_card_is_left():
    start = solver.parse(
        "splendor L3=7r3k,3u3g5r3k,7r,7g3r L2=6w,3w5k,5r,6k L1=3w,2w2u1r,2u2g1k,1u1g1r1k "
        "nobles=4u4g,4g4r p1=1u3g2r2k/1w5u3g1r1k/10/7u3g,7g "
        "p2=1w3u1g2r2k1y/1w2u3g3r3k/9/h1g4r2k turn=2 gone=4g,3k,2g2k,1u3g1r,1w1g2r1k,1w2g2r,"
        "4r,3r,2u2r,1w1u1r1k,1w1u1r2k,1w1r3k,2w2r,2w1g2k,2w1u1g1k,1g3r1k,1w1u1g1r,1w2u1g1r,"
        "3g2r2k,3w2u2g,7w,7u,3w6u3g"
    )
    text = str(cause(start, "buy 3u3g5r3k", "buy 6k", 10_000).sentence)
    assert "before p1" not in text and "spends 1 gold" in text


def test_two_purchases_that_spend_the_same_gold_are_compared_by_price():
    start = solver.parse(
        "splendor L3=3g6r3k,3w3g3r5k,3u6g3r,3w3r6k L2=1g4r2k,3w2u2g,2w3u3r,3g2r2k L1=3g,2u2r,"
        "3r,2w2u1r nobles=4w4k,4w4u,4r4k p1=2g2r2k2y/-/0/2u1g,1u4g2r p2=3u2r/1u/0/- turn=1 "
        "gone=2g2k"
    )
    text = str(cause(start, "buy 3r", "buy 1g4r2k", 10_000).sentence)
    assert "spends only 3 tokens" in text and "spends 7 tokens, including 2 gold" in text


def test_a_pile_that_still_has_what_the_rival_needs_is_no_cause():
    start = solver.parse(
        "splendor L3=3w5u3g3k,3w3u5g3r,3w3g3r5k,3u3g5r3k L2=5w,5u3g,6r,3w3g2k L1=3w1u1k,"
        "1w1g1r1k,2w1g2k,1w1r3k nobles=4w4u,4g4r,3w3u3k p1=1g1r1k2y/2w3u1g1r2k/5/7g3r "
        "p2=2u1g1r1y/2u4g1r1k/8/6u turn=1 gone=1u2g1r1k,1w1g2r1k,1w2g2r,4r,3r,1u2r2k,1w3u1g,"
        "2u1g,2w2r,1w1u1g1r,4u,1g4r2k,2u3g3k,5u,2w3u2k,6g,5g3r"
    )
    text = str(cause(start, "take wug", "reserve 5u3g", 10_000).sentence)
    assert "blue in the bank" not in text


def test_a_bonus_that_both_players_need_for_a_noble_is_pointed_out():
    start = solver.parse(
        "splendor L3=3w3u5g3r,3w3g3r5k,3w6u3g,3w3r6k L2=2w3u3r,5u3g,3w3g2k,5r3k L1=2u2g1k,"
        "1w1u1g1r,4w,2w2u1r nobles=4r4k,3g3r3k,4u4g p1=3g/4u2g2r3k/6/- p2=1w2u1g/3w3g2r/7/h1,"
        "3u6g3r turn=1 gone=4g,2g2k,1u3g1r,4r,3r,2u2r,1w1u1r2k,4k,2u1g,2w1u1g1k,3g,1w2u1g1r,"
        "5r,1g4r2k,2u2g3r,3w2g3r,2w2r3k,5k,3w2u2g"
    )
    text = str(cause(start, "reserve 4w", "take urk", 10_000).sentence)
    assert "Both players need red for the green-red-black noble" in text


def test_a_rival_is_not_said_to_take_a_card_that_the_bank_cannot_pay_for():
    start = solver.parse(
        "splendor L3=7k,7w3u,5w3u3r3k,7u3g L2=2u3g3k,2w2r3k,1u4g2r,2w3u2k "
        "L1=3w,1u2r2k,1w1r3k,2u2r nobles=3w3u3k,4w4u,3w3u3g p1=1w2g/1w1u2g1k/3/7r3k "
        "p2=1u4r3k1y/1w1g2r/1/h2u1g,6w turn=2 "
        "gone=2r1k,2u2g1k,1u3g1r,1w3u1g,2w1u,1w1u1g1k,4w,4w2u1k,3w3g2k"
    )
    text = str(cause(start, "reserve 1u4g2r", "buy 2w2r3k", 10_000).sentence)
    assert "before p1" not in text and "the 2-point black card" in text


def test_a_distance_that_holds_only_after_a_move_is_tied_to_that_move():
    start = solver.parse(
        "splendor L3=7u3g,3w7k,3w3u5g3r,3u3g5r3k L2=3g2r2k,5r,5r3k,2w3u3r "
        "L1=4r,3w,2u2g1k,1w2u1g1r nobles=3w3u3k,3w3r3k,3w3u3g p1=2w3y/1w/0/6w,4u "
        "p2=2w4u3g1k/-/0/- turn=2 gone=1u1g1r1k"
    )
    text = str(cause(start, "reserve 3w return k", "reserve 3u3g5r3k return w", 10_000).sentence)
    assert "only gets p2 a card that is still 6 tokens away" in text


def test_tokens_are_not_said_to_be_kept_for_the_card_that_the_other_move_buys():
    start = solver.parse(
        "splendor L3=3g6r3k,5w3u3r3k,3u6g3r,3w3r6k L2=5u3g,2u2g3r,2w2r3k,3w2g3r "
        "L1=2w1g2k,2r1k,4r,1u3g1r nobles=4g4r,3w3r3k,4w4u p1=2u3g1r/2g/0/- "
        "p2=1w1u1g1r4k1y/1r/0/3w turn=2 gone=3r,2w1u,2w2r"
    )
    text = reasons(start, "buy 2r1k", "buy 2w2r3k")["tokens"]
    assert "spends only 2 tokens" in text and "enough" not in text


def test_the_purchase_that_a_gold_makes_possible_comes_before_a_denial():
    start = solver.parse(
        "splendor L3=3w6u3g,7r3k,7r,3w5u3g3k L2=2w3u3r,1g4r2k,3w5k,3w3g2k L1=3k,1w1r3k,3g,2g2k "
        "nobles=3w3u3g,4g4r,3w3r3k p1=1u2g2r1k/1w1r2k/2/7g,5w p2=4w2u2g1y/2u/1/1w4u2g,6u turn=2 "
        "gone=2u2k,1w1g1r1k,1w2u1g1r,2w2g,2u2g3r,5k"
    )
    text = str(cause(start, "reserve 1g4r2k", "buy 1w4u2g", 10_000).sentence)
    assert "brings a gold, which lets p2 buy the reserved 3-point blue card next turn" in text


def test_a_count_to_the_target_is_not_credited_if_the_other_move_is_as_fast():
    start = solver.parse(
        "splendor L3=3w7k,5w3u3r3k,3w3u5g3r,7g3r L2=3w5k,3u2r3k,5r3k,5u "
        "L1=3k,1w3u1g,1u2r2k,2g2k nobles=4w4k,4r4k p1=1w1u1k1y/2w3g3r3k/11/5w,4w2u1k "
        "p2=1g/3w3u1g2r1k/12/6r,6g turn=1 gone=1u1g1r1k,3u,4g,1w2g2r,1w1u1r1k,1w1u1r2k,4k,2u1g, "
        "1w1u1g1k,2w1g2k,2w1u1g1k,3w,1g3r1k,3g2r2k,2w3u3r,3w2g3r,3w3g2k,3w2u2g,6w3u3k,7w,7r3k"
    )
    text = str(cause(start, "take wuk", "buy 3w5k", 10_000).sentence)
    assert "buy the 2-point red card next turn without spending gold" in text
    assert "15 points" not in text


def test_a_payment_that_refills_a_pile_is_told_with_the_card_that_needs_it():
    start = solver.parse(
        "splendor L3=7k,7w,3w3r6k,7r L2=5r3k,6g,2w2r3k,6r L1=3r,1w1r3k,3w1u1k,1w2g2r "
        "nobles=4w4u,3w3u3k,4r4k p1=2w1u1g3r2k/3u3g2k/3/- p2=3u1r2k1y/1w2u1g1r1k/5/5g turn=1 "
        "gone=4g,1u3g1r,1w2k,4r,2u2r,1w1u1r1k,1w3u1g,4k,2w1u1g1k,2w2g,4u,2u3g3k,2w1r4k,3w2u2g"
    )
    text = reasons(start, "reserve L2", "buy 2w2r3k")["tokens"]
    assert "and puts back red that p2 needs for the 2-point white card" in text


def test_a_bonus_is_not_said_to_be_needed_for_a_card_that_is_nearer_without_it():
    start = solver.parse(
        "splendor L3=3g6r3k,3w7k,3u6g3r,5w3u3r3k L2=6k,3w2g3r,4w2u1k,2u3g3k "
        "L1=2w2g,1w3u1g,1u3g1r,2u2r nobles=3w3u3g,4u4g,4r4k p1=2w1u1r2k1y/1w1r3k/3/7k "
        "p2=1w2u1g3r2k1y/1u3g/6/7r3k,1u4g2r turn=2"
    )
    text = taken(reasons(start, "reserve 6k return w", "buy 1u4g2r; buy 6k"))
    assert "keeps it from p1, who can afford it" in text and "5-point white card" not in text


def test_a_pile_is_too_small_to_take_two_only_if_the_other_move_leaves_four():
    start = solver.parse(
        "splendor L3=3w5u3g3k,3w7k,7u,3u6g3r L2=2w3u3r,6w,3w2u2g,3w5k L1=2w2r,2u2g1k,2u2k,2w1u "
        "nobles=4w4k,3u3g3r,4r4k p1=2w/2w1u1g2r1k/1/- p2=1u3g3r1y/1u2g/3/6u,6g turn=1"
    )
    text = reasons(start, "take wug", "buy 2w2r")["pile", "blue"]
    assert "leaves only 2 blue in the bank, and p2 needs blue for the reserved 3-point" in text


def test_a_scarce_token_is_blamed_on_the_move_that_pays_it_back():
    start = solver.parse(
        "splendor L3=5w3u3r3k,3w5u3g3k,7u,7u3g L2=2w3u2k,5r3k,5g,5u3g L1=2w1u1g1k,3r,3u,1w1u1r2k "
        "nobles=4w4k,3w3u3k,4u4g p1=2w3u2g1r1k1y/1w2u1g1r1k/3/4g p2=1u1g3r3k/1w1r3k/4/7k turn=1"
    )
    better = "buy 1w1u1r2k pay 1y; draw 2g1r; take wg; buy 2g1r"
    played = "buy 3w5u3g3k; draw 7w; take wuk return w; take wug; buy 7k"
    text = reasons(start, better, played)["pile", "black"]
    assert "puts 1 black back in the empty pile, and p2 needs 1 more black for the reserved" in text


def test_tokens_that_go_back_are_not_counted_as_gained_and_a_remote_need_is_no_cause():
    start = solver.parse(
        "splendor L3=7u,6w3u3k,7u3g,3w6u3g L2=6u,5w3u,6r,3w5k L1=1w3u1g,1u2r2k,2w2u1r,3w1u1k "
        "nobles=4w4k,4g4r,3g3r3k p1=3w1u1r3k/1w2u1r1k/3/h4g p2=1g1k/2w3g1k/4/3w7k turn=1 "
        "gone=2r1k,2u2g1k,1w1g1r1k,1w2g2r,3r,2w2g,2w3u3r,3w2g3r,4w2u1k,1w4u2g,3w3g2k"
    )
    found = reasons(start, "take wug return r", "buy 2w2u1r")
    assert "spends 1 token instead of gaining 2." in found["tokens"]
    assert not any("reserved 5-point white card" in reason for reason in found.values())


def test_a_price_is_told_with_the_card_that_the_tokens_would_pay_for():
    start = solver.parse(
        "splendor L3=7w,3g6r3k,5w3u3r3k,3w6u3g L2=5w3u,5w,6w,1u4g2r L1=3w1u1k,4w,3k,3w "
        "nobles=3w3u3k,4w4u,3w3r3k p1=2w1y/1w/0/- p2=1w1g2r1k/1r/0/- turn=1 "
        "gone=1u1g1r1k,1w1u1g1k"
    )
    text = reasons(start, "take wgk", "buy 4w")["tokens"]
    assert "lets p1 buy the 2-point black card costing 5 white next turn." in text


def test_the_only_card_with_a_bonus_that_a_noble_needs_is_pointed_out():
    start = solver.parse(
        "splendor L3=3w3g3r5k,7g,3g6r3k,7r L2=5w,1u4g2r,5u,2u3g3k L1=2r1k,3u,1w1u1r1k,1g3r1k "
        "nobles=3w3u3g,3g3r3k,3u3g3r p1=1u1g4r1k1y/2u3g2k/4/6k p2=1w/1w2g3r2k/5/7g3r turn=1 "
        "gone=1u1g1r1k,2g2k,1w1g1r1k,3r,4k,2w2r,2w1g2k,2g1r,3g,1w2u1g1r,2w3u2k,5g,5u3g,3w5k,"
        "3w2u2g"
    )
    text = taken(reasons(start, "reserve 1w1u1r1k", "buy 1u4g2r"))
    assert "Its green bonus, the only one on offer, would leave p2 1 card from the green" in text


def test_a_bonus_is_told_with_the_nobles_that_need_it():
    start = solver.parse(
        "splendor L3=7g,7g3r,3u6g3r,7u L2=5w3u,6u,6w,1w4u2g L1=2u1g,1w1g2r1k,1w1u1g1r,2w1u "
        "nobles=4g4r,3g3r3k,3u3g3r p1=-/-/0/- p2=-/-/0/- turn=1"
    )
    text = reasons(start, "reserve 2w1u", "take wgk")["bonus secured"]
    assert "secures a green bonus, and 3 nobles need green" in text


def test_a_card_is_counted_to_the_target_with_a_reserved_one():
    start = solver.parse(
        "splendor L3=3w3g3r5k,3g6r3k,7g,3u6g3r L2=3w3g2k,1u4g2r,2w3u3r,5w L1=1u3g1r,3w,1w2g2r,"
        "1g3r1k nobles=4u4g,4w4u,3w3u3k p1=2w2u1g1r1k/2w4u/8/7u3g p2=1w2u3g3r1y/2u1g2r2k/6/5u,"
        "3w6u3g,6w3u3k turn=1 gone=1u2g1r1k,2u2g1k,2g2k,1w1g1r1k,1w1g2r1k,4r,2u2r,2w2r,2w1g2k,4u,"
        "2w1r4k,7w3u,7r3k"
    )
    text = taken(reasons(start, "reserve 5w", "buy 3w"))
    assert "With it and the reserved 5-point green card, p1 would reach 15" in text


def test_a_payment_that_refills_an_empty_pile_is_pointed_out():
    start = solver.parse(
        "splendor L3=6w3u3k,3w3r6k,3w3u5g3r,7g3r L2=3w3g2k,2w3u3r,5u3g,3w5k L1=1w2u1g1r,3k,"
        "3w1u1k,1u2g1r1k nobles=3w3u3g,4w4u,3u3g3r p1=3w/1w2g1r/2/1g4r2k p2=1w1g4r1k3y/1g1r/0/4w,"
        "1w2k turn=2 gone=3u,1u2r2k,1w1u1r1k,1w1u1g1k,2w2r,5g"
    )
    text = reasons(start, "buy 1u2g1r1k", "buy 4w")["tokens"]
    assert "refills the empty white pile for p1" in text


def test_a_person_is_named_and_the_verbs_agree():
    one, two = seat_name(1), seat_name(2)
    sentence = say("{} then has 12, and {} is ahead. It fills {}'s hand.", one, two, one)
    assert str(sentence.with_names(["you", "Ann"])) == (
        "You then have 12, and Ann is ahead. It fills your hand."
    )
    named = sentence.with_names(["you", "Ann"])
    assert named.with_names(["you", "Ann"]) == named
    assert str(sentence.with_names(["", "you"])) == (
        "p1 then has 12, and you are ahead. It fills p1's hand."
    )


def sampled_reasons(game, players, count):
    """(better, played, cause) for the best move and a random worse one, all through a game."""
    rng, positions = random.Random(1), self_play(game, 5, [4] * players).positions()[:-1]
    for start in rng.sample(positions[:-6], count - 6) + positions[-6:]:
        choices = [group[0] for group in solver.analyse(start, nodes=600, seed=1).choices]
        if worse := [ranked for ranked in choices if ranked.win < choices[0].win - 0.02]:
            played = rng.choice(worse[:6])
            yield choices[0], played, explain(choices[0], played)[0]


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize("game", solver.GAMES)
def test_every_reason_is_short_and_in_plain_words(game, players):
    found = list(sampled_reasons(game, players, 40))
    assert len(found) >= 10
    for _, _, fact in found:
        text = str(fact.sentence)
        assert len(text.split()) <= 40 and text.count("%") <= 1 and not NOTATION.search(text), text
        assert fact.kind in (*CAUSE_HABITS, "same")
        for seat in range(players):
            names = ["you" if each == seat else "Ann" for each in range(players)]
            addressed = str(fact.sentence.with_names(names))
            assert not re.search(
                r"\b[Yy]ou('s| (then |still |only )?(is|has|needs|gets))\b", addressed
            )


@pytest.mark.slow
def test_what_a_splendor_reason_counts_is_on_the_board():
    checked = 0
    games = [sampled_reasons("splendor", *sample) for sample in ((2, 50), (3, 45), (4, 55))]
    for better, played, fact in chain(*games):
        boards = [ranked.move.position.play(ranked.move).board for ranked in (better, played)]
        if fact.kind == "bank":
            assert fact.values == tuple(board.bank[fact.colour] for board in boards)
            assert boards[1].players[fact.seat - 1].missing(fact.prize.face)[fact.colour]
        elif fact.kind in ("nears", "chain") and fact.values and fact.prize.kind == "card":
            players = [board.players[fact.seat - 1] for board in boards]
            assert fact.values == tuple(player.shortfall(fact.prize.face) for player in players)
        else:
            continue
        assert fact.values[0] < fact.values[1]
        checked += 1
    assert checked >= 10


def test_the_same_seed_gives_the_same_reason():
    start = position(p1="1k/5k/4/7k", p2="3r/2w2u/4/4r")
    ranked = solver.analyse(start, nodes=1000, seed=1).moves
    assert explain(ranked[0], ranked[-1], seed=3) == explain(ranked[0], ranked[-1], seed=3)


def test_a_beginner_s_hint_is_one_sentence_about_the_cause():
    start = position(p1="1u/3w2g2r/9/-", p2="3w3k/4k/6/-")
    hint = solver.compare(start, ["reserve 3w7k", "take ugr"], nodes=2000, seed=1).outlook.hint
    assert str(hint) == "Reserving the 5-point white card keeps it from p2, who can afford it."


def test_a_bonus_is_no_step_to_a_noble_that_the_other_purchase_nears_too():
    start = solver.parse(
        "splendor L3=3w3g3r5k,3w6u3g,7g,7r L2=5r3k,6k,5g,2u2g3r L1=1u3g1r,1g3r1k,2u2r,4r "
        "nobles=3w3u3g,3w3u3k,3u3g3r p1=1w2g1r1k1y/2w2u1g2r1k/1/5k p2=1w3u1r1y/2w1u2g1r3k/2/4w "
        "turn=1 gone=2r1k,1u1g1r1k,3u,3w1u1k,3k,1w1g2r1k,1w2g2r,1w1u1r1k,1w1u1r2k,4k,2u1g,2w1g2k,"
        "3w,3g,1w1u1g1r,2w2g,1u4g2r"
    )
    text = str(cause(start, "buy 2u2r", "buy 2u2g3r", 10_000).sentence)
    assert "cheaper" in text and "noble" not in text


def test_a_later_bonus_is_no_step_to_a_noble_that_the_other_move_nears_at_once():
    start = solver.parse(
        "splendor L3=3u6g3r,3w3r6k,3w7k,7u L2=6r,5g3r,3w2u2g,6g L1=2u2r,2w2r,1w1g2r1k,1w2g2r "
        "nobles=4u4g,4r4k,3w3u3k p1=3w1r1k/3w2u1g2r2k/9/5r3k,7g3r "
        "p2=1w2g1r3k1y/1w3u1g3r3k/5/7u3g,6w3u3k turn=1 gone=2r1k,1u1g1r1k,4g,3k,2g2k,1w2k,"
        "1w1u1r2k,2u1g,1w1u1g1k,2w1g2k,2w1u1g1k,1w2u1g1r,2w2u1r,4u,2w3u3r,2u2g3r,5w3u,3u2r3k,"
        "3w3g2k,1u4g2r,3w6u3g"
    )
    assert "noble" not in str(cause(start, "reserve L3", "buy 1w1g2r1k", 10_000).sentence)


def test_a_card_is_not_denied_if_the_rival_can_as_well_buy_the_other_move_s():
    start = solver.parse(
        "splendor L3=3w6u3g,5w3u3r3k,3w5u3g3k,7g L2=5r,3w2u2g,5u3g,1w4u2g L1=4g,2w1g2k,1w1r3k,4k "
        "nobles=3w3u3k,3g3r3k,4w4u p1=2u2g2r1k/1w2u1g1r2k/4/5u,6w3u3k p2=4w2u2g/2w2u2g1r2k/0/- "
        "turn=1 gone=2r1k,2u2g1k,3u,3k,1w2k,1w2g2r,3r,2u2r,1w1u1r1k,2w2r,3w,1w1u1g1r,1w2u1g1r,"
        "2w2g,2u2g3r,6k"
    )
    assert cause(start, "reserve 3w2u2g", "reserve 1w4u2g", 10_000).kind != "denies"


def test_a_purchase_is_not_promised_if_the_line_shows_it_as_soon_after_the_other_move():
    start = position(p1="2u1y/2u/0/6u", p2="-/-/0/-")

    def tells_of_card(played):
        found = reasons(start, "take wug; take wgr; buy 6u", played)
        return any("3-point blue card" in reason for reason in found.values())

    assert tells_of_card("take wgr; take wgk; take urk")
    assert not tells_of_card("reserve 3k; draw 3w; take wgk; buy 6u")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "variant"),
    [
        ("splendor", {"players": 2}),
        ("splendor", {"players": 4}),
        ("lydia", {"players": 2}),
        ("lydia", {"players": 3, "rules": "croesus,courtyards,guild"}),
        ("lydia", {"players": 4, "rules": "pairs-first,guild"}),
        ("lydia", {"players": 2, "components": CUSTOM}),
        ("glass", {"players": 1, "rules": "spend"}),
        ("glass", {"players": 2}),
        ("glass", {"players": 4, "rules": "spend"}),
        ("glass", {"players": 2, "components": SAMPLE_SET}),
    ],
)
def test_any_two_moves_give_plain_reasons_and_counterfactuals_that_can_be_played(game, variant):
    rng, engine, positions = random.Random(1), solver.Engine(seed=1, memory=16), []
    start = solver.new(game, seed=1, **variant)
    while start.turn and len(positions) < 400:
        positions.append(start.view(start.turn))
        start = start.play(engine.choose(positions[-1], nodes=20), rng=rng)
    positions, kinds = [each for each in positions if len(each.moves()) > 1], set()
    for start in rng.sample(positions, min(len(positions), SAMPLES)) + positions[-4:]:
        options, (ours, theirs) = accounts(start, *rng.sample(start.moves(), 2))
        contrast = Contrast(start.turn - 1, options, (ours, theirs))
        reverse = Contrast(start.turn - 1, options[::-1], (theirs, ours))
        topics = [{each.effect.topic for each in c.differences} for c in (contrast, reverse)]
        assert not topics[0] & topics[1]
        for cause in contrast.differences:
            kinds.add(cause.effect.kind)
            for state in (ours.state, theirs.state) if cause.effect.without else ():
                unpack_position(start)[0].rules.playouts(cause.effect.without(state), 1, 1)
            others = [each for each in contrast.differences if each is not cause]
            if sentence := reason(contrast, [cause], others):
                text = sentence.with_names(["you"] * start.players).words
                assert len(text.split()) <= MAX_WORDS and text.count("%") <= 1, text
                assert not re.search(WRONG_VERB, text) and not NOTATION.search(text), text
    assert len(kinds) >= 3


def test_two_bonuses_are_compared_by_the_cards_that_need_them():
    start = solver.parse(
        "splendor L3=3g6r3k,3w6u3g,7w3u,6w3u3k L2=5g3r,1u4g2r,6u,5g "
        "L1=1w2u1g1r,2w1u1g1k,3r,1w1u1g1r nobles=4g4r,3w3r3k,3w3u3g p1=3w3u2g2r/3w2u1r1k/1/7r3k "
        "p2=1w1u2g/2w1g3r1k/6/1w4u2g turn=1 "
        "gone=1u2g1r1k,2u2k,3w1u1k,3k,1w1g2r1k,1u2r2k,1w1r3k,1w1u1g1k,"
        "2w1g2k,2w2g,5r3k,1g4r2k,5k,3w2u2g"
    )
    text = reasons(start, "buy 3r", "buy 2w1u1g1k")["bonus demand"]
    assert "adds a green bonus, which p1 needs for more scoring cards than red" in text


def test_a_reserved_card_is_not_named_again_as_if_it_were_another():
    start = solver.parse(
        "splendor L3=3w3r6k,3g6r3k,6w3u3k,3w7k L2=5w3u,1w4u2g,5g,3w2u2g L1=1w3u1g,3g,1u3g1r,4w "
        "nobles=3u3g3r,3w3u3k,4g4r p1=2w2u2g1y/-/0/h1w2u1g1r p2=2w2u2g1y/-/0/5r turn=1"
    )
    found = reasons(start, "reserve 1w4u2g", "buy 3w2u2g")
    assert found["tokens"].startswith(
        "Reserving the 2-point red card keeps it from p2, who is 1 token short of it. "
        "It also brings a gold, which lets p1 buy it next turn."
    )
    assert all(text.count("2-point red card") <= 1 for text in found.values())

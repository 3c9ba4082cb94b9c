"""One test for each rule and ruling."""

import random

import pytest
from splendor.tables import field, legal, position, rest_of_deck

import solver
from solver._games.chance import Deal
from solver._games.registry import training_for
from solver._model.position import deal, event_text, play_events

FULL = "2w2u2g2r2k"


@pytest.mark.parametrize(("players", "gems"), [(2, 4), (3, 5), (4, 7)])
def test_setup_follows_the_seat_count(players, gems):
    opening = solver.new(players=players, seed=1)
    board = opening.board
    assert list(board.bank.values()) == [gems] * 5 + [5]
    assert len(board.nobles) == players + 1
    assert board.decks == (36, 26, 16)


def test_taking_two_needs_four_in_the_pile():
    assert "take rr" in legal()
    assert "take rr" not in legal(p2="1r/-/0/-")


def test_a_short_take_needs_a_short_bank_or_the_house_rule():
    assert "take wu" not in legal()
    assert {"take wu", "take w"} <= legal(rules="fewer")
    takes = {m for m in legal(p1="4g/-/0/-", p2="4r4k/-/0/-") if m.startswith("take")}
    assert takes == {"take wu", "take ww", "take uu"}


def test_a_reserve_brings_gold_while_there_is_any():
    assert field(position().play("reserve 7w"), "p1") == "1y/-/0/7w"
    assert field(position(p2="5y/-/0/-").play("reserve 7w"), "p1") == "-/-/0/7w"


def test_three_reserved_cards_are_the_limit():
    assert not any(move.startswith("reserve") for move in legal(p1="-/-/0/7k,7r,7u"))


def test_bonuses_lower_the_price_even_to_nothing():
    assert field(position(p1="2r/2r/0/-").play("buy 3r"), "p1") == "1r/1g2r/0/-"
    assert field(position(p1="2r/4r/0/-").play("buy 3r"), "p1") == "2r/1g4r/0/-"


def test_gold_may_stand_for_a_gem_that_is_held():
    buys = {move for move in legal(p1="3r2y/-/0/-") if move.startswith("buy 3r")}
    assert buys == {"buy 3r", "buy 3r pay 2r1y", "buy 3r pay 1r2y"}
    assert field(position(p1="3r2y/-/0/-").play("buy 3r pay 1r2y"), "p1") == "2r/1g/0/-"


def test_a_full_hand_may_return_what_it_just_took():
    assert {"take wug return wug", "reserve 7w return y"} <= legal(p1=f"{FULL}/-/0/-")
    assert "take wug" not in legal(p1=f"{FULL}/-/0/-")


def test_under_cap_nothing_is_returned():
    capped = position(p1=f"{FULL}/-/0/-", rules="cap")
    assert not any(str(move).startswith("take") for move in capped.moves())
    assert field(capped.play("reserve 7w"), "p1") == f"{FULL}/-/0/7w"


def test_one_noble_comes_each_turn_after_any_action():
    first = position(p1="-/3w3u3g3k/0/-").play("take wug noble 3w3u3g")
    assert (field(first, "p1"), field(first, "nobles")) == ("1w1u1g/3w3u3g3k/3/-", "4r4k,3w3u3k")
    second = first.play("take wug").play("take rr")
    assert (field(second, "p1"), field(second, "nobles")) == ("1w1u1g2r/3w3u3g3k/6/-", "4r4k")


def test_a_noble_may_have_any_requirement():
    assert field(position(nobles="4w4r", p1="-/4w4r/0/-").play("take wug"), "nobles") == "-"


def test_a_round_of_forced_passes_ends_the_game():
    stuck = position(p1=f"{FULL}/-/1/7k,7r,7u", p2=f"{FULL}/-/0/7g,6r,6u", L1="3k,3w,3u,3r")
    assert [str(move) for move in stuck.moves()] == ["pass"]
    assert stuck.play("pass").winners is None
    assert stuck.play("pass").play("pass").winners == (1,)


def test_the_round_is_finished_once_the_target_is_reached():
    last = position(p1="-/7w/11/-").play("buy 7w draw 7k")
    assert (last.turn, last.winners) == (2, None)
    assert last.play("take wug").winners == (1,)
    assert position(p1="-/7w/15/-", target=21).winners is None


def test_a_tie_goes_to_fewer_cards_and_is_then_shared():
    assert position(p1="-/5w/15/-", p2="-/4u/15/7k,7r").winners == (2,)
    assert position(p1="-/4w/15/-", p2="-/4u/15/7k,7r").winners == (1, 2)


def test_an_emptied_slot_waits_for_a_draw_from_its_own_deck():
    waiting = position().play("reserve 7w")
    assert (waiting.turn, field(waiting, "turn")) == (None, "2")
    assert field(waiting, "L3") == "7g3r,3w5u3g3k,x,3w7k"
    assert [chance for _, chance in waiting.chances()] == [1 / 16] * 16
    assert field(waiting.play("draw 7k"), "L3") == "7g3r,3w5u3g3k,7k,3w7k"


def test_an_empty_deck_leaves_the_slot_empty_and_cannot_be_reserved_from():
    drained = position(gone=rest_of_deck(3))
    assert field(drained.play("reserve 7w"), "L3") == "7g3r,3w5u3g3k,-,3w7k"
    assert drained.play("reserve 7w draw -") == drained.play("reserve 7w")
    assert "reserve L3" not in legal(gone=rest_of_deck(3))
    assert "reserve L3" not in legal(L3="7g3r,-,7w,3w7k")


def test_an_unknown_card_is_no_longer_in_its_deck():
    assert "reserve L3" in legal(gone=rest_of_deck(3, but=1))
    assert "reserve L3" not in legal(gone=rest_of_deck(3, but=1), p2="-/-/0/h3")


def test_a_deck_can_run_out_unforeseen_while_gone_is_incomplete():
    after = position(p2="-/8w8u/9/-").play("reserve 7w draw -")
    assert (field(after, "L3"), after.turn) == ("7g3r,3w5u3g3k,-,3w7k", 2)
    assert "reserve L3" not in map(str, after.moves())
    assert "approximate" in after.notes[0]


def test_the_last_move_waits_for_no_draw_but_takes_one():
    last = position(p2="-/7w/11/-", turn=2)
    ended = last.play("buy 7w", rng=random.Random(1))
    assert (ended.winners, ended.moves(), ended.chances()) == ((2,), [], [])
    assert solver.parse(str(ended)) == ended
    assert field(last.play("buy 7w draw 7k"), "L3") == "7g3r,3w5u3g3k,7k,3w7k"


def test_a_blind_reserve_never_waits_for_chance():
    assert field(position().play("reserve L2"), "p1") == "1y/-/0/h2"
    assert position().play("reserve L2").turn == 2
    assert field(position().play("reserve L2 draw 5r"), "p1") == "1y/-/0/h5r"
    picked = position(gone=rest_of_deck(2, but=1)).play("reserve L2", rng=random.Random(1))
    assert field(picked, "p1") == "1y/-/0/h3g2r2k"


def test_only_its_owner_sees_a_blind_card():
    after, played = play_events(position(), "reserve l2 draw 5r", None)
    assert [field(after.view(seat), "p1") for seat in (1, 2)] == ["1y/-/0/h5r", "1y/-/0/h2"]
    assert [event.secret_of for event in played.events] == [None, 1]
    assert after.view(2) == position().play("reserve L2")


def test_an_error_never_tells_a_rivals_hidden_card():
    messages = []
    for held in ("h5r", "h5k"):
        with pytest.raises(solver.IllegalMoveError) as error:
            position(p2=f"-/-/0/{held}").play("buy 5r")
        messages.append(str(error.value))
    assert messages[0] == messages[1]


def test_buying_an_unseen_card_replaces_the_earliest_unknown_one():
    rival = position(p1="-/5r/0/h2,7k,h2")
    assert "buy 5r" not in map(str, rival.moves())
    assert "unknown card" in rival.notes[-1]
    after = rival.play("buy 5r")
    assert (field(after, "p1"), field(after, "gone"), after.turn) == ("-/1w5r/2/7k,h2", "5r", 2)
    with pytest.raises(solver.IllegalMoveError, match="not on the table"):
        rival.play("buy 4r")
    with pytest.raises(solver.IllegalMoveError, match="cannot afford"):
        rival.play("buy 5k")


def test_a_deal_fixes_the_order_of_each_deck_whatever_is_played():
    def next_card(*moves):
        luck = Deal(5)
        current = deal("splendor", 2, "", None, luck)
        for move in moves:
            current, played = play_events(current, move, luck)
        return event_text(played.events[-1])

    assert next_card("reserve L2") == next_card("reserve 1.1", "reserve 2.4")


def test_gone_that_contradicts_the_bonuses_is_pointed_out():
    odd = position(p1="-/1w/0/-", gone="1w2k")
    assert "more blue cards" in odd.notes[0]
    exact = position(p1="-/1u/0/-", gone="1w2k")
    assert list(exact.notes) == []


def test_a_card_dealt_again_for_want_of_gone_still_reads_back():
    after = position(p1="-/9g3r/0/-", p2="-/9g/0/-").play("buy 3r draw 4k")
    assert solver.parse(str(after)) == after
    assert "19 green cards" in after.notes[0]


def test_only_another_target_is_new_to_a_network():
    longer = solver.new(seed=1, rules="cap, target=21")
    assert str(longer).endswith("turn=1 target=21 rules=cap")
    assert training_for(longer._game).untrained_reason() is None
    assert "22" in training_for(solver.new(rules="target=22")._game).untrained_reason()
    assert training_for(position(nobles="4w4r")._game).untrained_reason() is None

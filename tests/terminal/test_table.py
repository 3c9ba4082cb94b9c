import re

import pytest
from glass import tables as glass
from splendor.tables import field, position, text
from terminal.games import lines, self_play

import solver

ROWS = ["7g3r 3w5u3g3k 7w 3w7k", "5r3k, 5u3g, 3w3g2k, 5g", "kkk wuugr 2u2g1k 3r"]
NOBLES = "4r4k 3w3u3k 3w3u3g"


def follow(seat=1, **fields):
    return ["table", text(**fields), "--seat", seat]


def test_the_board_is_asked_row_by_row_and_echoed(sit):
    slips = ["7g3r 7w", "7g3r 3w5u3g3k 7w 5g", "7g3r 3w5u3g3k 7u 3w7k", "back"]
    shown, record = sit(["table"], "no", *slips, *ROWS, NOBLES)
    assert "give four costs" in shown
    assert "belongs in L2" in shown
    assert "7u (green, 4 points)" in shown
    assert record.start == position()


def test_a_game_under_way_is_asked_for_and_a_clash_is_asked_again(sit):
    p1, p2 = ["3w 1y", "2u", "1", "7u"], ["2w", "", "", "h2"]
    shown, record = sit(
        ["table"], "yes", *ROWS, NOBLES, *p1, *p2, "2", "", *[""] * 4, "1w", *[""] * 3
    )
    assert "5 white tokens" in shown
    assert record.start == position(p1="3w1y/2u/1/7u", p2="1w/-/0/h2", turn=2)


def test_lydia_is_asked_for(sit):
    opening = solver.new("lydia", seed=1, rules="courtyards,croesus")
    fields = dict(word.split("=") for word in str(opening).split()[1:])
    asked = [fields[key] for key in ("gates", "side1", "side2", "side3", "side4", "king")]
    colours = [fields[seat][-1] for seat in ("p1", "p2")]
    arguments = ["table", "lydia", "--rules", "courtyards,croesus"]
    assert sit(arguments, "no", *asked, *colours, fields["drawn"])[1].position == opening
    seats = [part for c in colours for part in ("rbgy", "", "", c * 3, c)]
    later = sit(arguments, "yes", *asked, "rbgy", *seats, "1", fields["drawn"], save="b.txt")[1]
    assert later.position == opening


def test_glass_is_asked_for_and_a_turn_fits_a_line(sit):
    cards = ["1R2N 3C", "3r2g 3s2g 2e1p", "2r1s 1d2g 3r2d"]
    seat = ["2r", "3C", "1", "1 2 4", "12"]
    typed = ["s, rrs, t", "fix 1 2r1g", "4"]
    shown, record = sit(["table", "glass", "--players", 1], "yes", *cards, *seat, *typed)
    assert str(record.start) == (
        "glass nobles=1R2N,3C contracts=2r1g,3s2g,2e1p,2r1s,1d2g,3r2d "
        "p1=2r/3C/1/2r1g,3s2g,2r1s turn=1 round=12"
    )
    assert lines(record) == ["stay roll 2r1s", "take", "complete 2r1s"]
    assert field(record.position, "p1") == "2r/1R3C/1/2r1g,3s2g"
    assert "This is the last round" in shown


@pytest.mark.slow
@pytest.mark.parametrize("game", ["splendor", "lydia", "glass"])
def test_a_whole_game_typed_in_gives_the_same_record(sit, game):
    played = self_play(game, 4)
    shown, record = sit(["table", str(played.start), "--seat", 2], *lines(played), "no")
    assert lines(record) == lines(played)
    assert "The game is over" in shown


def test_a_draw_is_asked_for_and_never_invented(sit):
    shown, record = sit(follow(), "r 3.3", "", "5r", "hint")
    assert "Cost of the new card at 3.3" in shown
    assert "is a level-2 card" in shown
    assert field(record.position, "L3") == "7g3r,3w5u3g3k,x,3w7k"
    assert lines(sit(["table", "game.txt"], "7u", save=None)[1]) == ["reserve 7w draw 7u"]


def test_a_glass_deck_runs_out_at_a_table_joined_in_mid_game(sit):
    joined = glass.text(p1="2r1s/2R/0/1", dice="taken")
    _, record = sit(["table", joined], "1", "-")
    assert lines(record) == ["complete 2r1s draw -"]
    assert glass.fields_of(record.position)["contracts"].startswith("-,")
    assert solver.review(record, nodes=10).turns[0].luck == 0


def test_only_your_own_blind_card_is_asked_for_and_a_rivals_is_learned(sit):
    typed = ["L2", "3k", "5r", "L1", "wug", "buy 4k"]
    _, record = sit(follow(p2="-/4k/0/-"), *typed, "")
    assert lines(record) == ["reserve L2 draw 5r", "reserve L1", "take wug", "buy 4k"]
    assert (field(record.position, "p2")[-4:], field(record.position, "gone")) == ("/1/-", "4k")


@pytest.mark.parametrize(("answer", "entered"), [("yes", ["take wu"]), ("no", [])])
def test_taking_short_offers_the_house_rule(sit, answer, entered):
    shown, record = sit(follow(), "wu", answer)
    assert "(rules=fewer)?" in shown
    assert lines(record) == entered
    assert field(record.position, "rules") == ("fewer" if entered else None)


def test_advice_gives_two_moves_the_threat_and_the_clock(sit):
    shown, _ = sit(follow(p1="-/5g/13/-", p2="3w3k/4k/10/-"))
    assert "Best (" in shown
    assert "Runner-up (" in shown
    assert re.search("Threat: p2 can [^.]* the 5-point white card", shown)
    assert "Not the last round" in shown
    assert "This is the last round" in sit(follow(2, p1="-/-/15/-", turn=2), save="b.txt")[0]
    assert "Best (" not in sit(follow(2), save="c.txt")[0]


def test_a_card_or_a_noble_is_corrected_and_undo_takes_that_back(sit):
    fixes = ["fix 3.3 7u", "fix 7r 7k", "fix 4r4k 4w4u", "fix 5g 3k", "fix turn=2", "undo"]
    shown, record = sit(follow(p1="-/-/0/h7r"), *fixes)
    assert "belongs in L1" in shown
    assert record.position == position(
        L3="7g3r,3w5u3g3k,7u,3w7k", nobles="4w4u,3w3u3k,3w3u3g", p1="-/-/0/h7k"
    )


def test_the_last_move_can_be_taken_back_after_the_end(sit):
    _, record = sit(follow(p2="3w3k/4k/10/-", turn=2), "3.4", "undo", "ugr")
    assert lines(record) == ["take ugr"]


def test_a_card_since_bought_is_corrected_and_the_later_moves_stand(sit):
    typed = ["1.1", "4k", "ugr", "wug", "fix 3k 3w"]
    shown, record = sit(follow(p1="3w3k/-/0/-"), *typed)
    assert "3k is now 3w" in shown
    assert lines(record) == ["buy 3w draw 4k", "take ugr", "take wug"]
    assert field(record.start, "L1").startswith("3w,")


def test_moves_that_a_correction_breaks_are_shown_and_come_back(sit):
    typed = ["1.1", "4k", "wug", "rr", "fix 3k 3u"]
    shown, record = sit(follow(p1="3k/-/0/-"), *typed)
    assert "`buy 3u draw 4k` is no longer legal" in shown
    assert (lines(record), record.unplayed) == ([], ["buy 3u draw 4k", "take wug", "take rr"])
    _, record = sit(["table", "game.txt"], "r 1.1", "4k", save=None)
    assert (lines(record), record.unplayed) == (["reserve 3u draw 4k", "take wug", "take rr"], [])


def test_undo_takes_back_a_correction_and_all_it_did(sit):
    _, record = sit(follow(p1="3k/-/0/-"), "1.1", "4k", "wug", "fix 3k 3u", "undo")
    assert lines(record) == ["buy 3k draw 4k", "take wug"]


def test_a_roll_is_corrected(sit):
    _, record = sit(["table", glass.text()], "1 2 3", "rrs", "t", "fix roll 2r1s 3g")
    assert lines(record)[2:] == ["bid 2e1d roll 3g", "take"]


def test_an_earlier_move_is_mended_without_losing_the_later_ones(sit):
    typed = ["wgk", "rr", "1.1", "4k", "ugk", *["undo"] * 4, "wug", *["redo"] * 3, "fix 3k 3u"]
    _, record = sit(follow(p1="2u3k/-/0/-"), *typed)
    assert lines(record) == ["take wug", "take rr", "buy 3u draw 4k", "take ugk"]

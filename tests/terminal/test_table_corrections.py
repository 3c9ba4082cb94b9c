"""Corrections at a real table that bear on later moves."""

from splendor.tables import field, text
from terminal.games import lines


def test_a_correction_says_how_many_moves_it_struck_out_and_why(sit):
    shown, _ = sit(["table", text(p1="3k/-/0/-")], "1.1", "4k", "wug", "fix 3k 3u")
    words = " ".join(shown.split())
    assert "2 moves are struck out, since `buy 3u draw 4k` is no longer legal: " in words
    assert "cannot afford" in words


def test_a_count_is_corrected_at_an_earlier_move_and_the_rest_redone(sit):
    typed = ["wug", "rr", "wuk", "undo", "undo", "fix p1=1w1u1g1y/-/0/-", "redo", "redo"]
    _, record = sit(["table", text()], *typed)
    assert lines(record) == ["take wug", "take rr", "take wuk"]
    assert field(record.position, "p1") == "2w2u1g1k1y/-/0/-"


def test_a_count_set_by_hand_does_not_undo_a_move_mended_before_it(sit):
    typed = ["wug", "fix p1=1w1u1g1y/-/0/-", "undo", "undo", "wuk", "redo"]
    _, record = sit(["table", text()], *typed)
    assert field(record.position, "p1") == "1w1u1k1y/-/0/-"

import pytest
from splendor.tables import position

from solver.splendor import Card, Gems, Reserved

HOLDING = {"p1": "2w2r1y/1u/0/7k,h5r,h1", "p2": "1g/-/0/h2,7r,7u"}


def lines(position):
    return ["".join(text for text, _ in line) for line in position.diagram()]


def test_two_players_leave_room_for_a_prompt_in_24_rows():
    assert len(lines(position(**HOLDING))) <= 18


def test_the_plain_board_marks_what_is_affordable_and_what_is_needed():
    board = "\n".join(lines(position(**HOLDING)))
    assert "1.4 g0:3r*" in board
    assert "1.1 u0:3k " in board
    assert "2 of 3k" in board
    assert "3w2u3k" in board
    assert " 5/10" in board
    assert board.isascii()


def test_long_names_still_fit_80_columns():
    nobles = ",".join(f"10w10u10g10r1{n}k" for n in range(5))
    seats = {"p1": "1y/18w18u18g18r18k/100/h3u3g5r3k,h5w3u3r3k,h3w3u5g3r", "p3": "-/-/0/-"}
    crowded = position(nobles=nobles, p4="1y/-/0/-", **seats, turn=4, rules="fewer,cap")
    assert max(map(len, lines(crowded))) <= 80


def test_a_player_prices_a_card():
    board = position(**HOLDING).board
    card, player = board.market[0][1], board.players[0]
    assert card == Card("1w2u1g1r", 1, 0, "black", Gems(white=1, blue=2, green=1, red=1))
    assert player.price(card) == Gems(white=1, blue=1, green=1, red=1)
    assert (player.missing(card), player.shortfall(card)) == (Gems(blue=1, green=1), 1)
    assert player.payment(board.market[0][3]) == Gems(red=2, gold=1)


def test_a_hidden_card_shows_only_what_the_position_holds():
    held = position(**HOLDING)
    seen, hidden, unknown = held.board.players[0].reserved
    assert (seen.hidden, hidden.hidden, hidden.card.name) == (False, True, "5r")
    assert unknown == Reserved(None, 1, hidden=True)
    assert held.view(2).board.players[0].reserved == (seen, Reserved(None, 2, True), unknown)


def test_the_board_has_the_limits_and_what_the_mover_lacks():
    data = position(**HOLDING).to_dict()
    assert (data["token_limit"], data["hand_limit"], data["take_limit"]) == (10, 3, 3)
    assert [data["shortfalls"].get(name) for name in ("3r", "3k", "5r", "7r")] == [0, 2, 2, None]
    assert data["missing_bonuses"][1] == Gems(white=3, blue=2, black=3)


@pytest.mark.parametrize(
    ("move", "expected"),
    [
        ("take wug return rrr", ["2w", "4u", "4g", "3r"]),
        ("reserve L2 return k", ["L2 (~26)", "3y", "3k"]),
        ("reserve 7w return w", ["u4:7w*", "3y", "2w"]),
        ("buy 3r", ["3w3u3g", "g0:3r*", "3r"]),
        ("buy 7k", ["w4:7k*", "3k", "2y"]),
    ],
)
def test_the_diagram_marks_what_a_move_touches(move, expected):
    start = position(p1="2w3r3k2y/3w3u2g2k/0/7k")
    diagram = start.diagram(start.parse_move(move))
    marked = [text for line in diagram for text, tint in line if tint == "marked"]
    assert sorted(marked) == sorted(expected)
    assert ["".join(text for text, _ in line) for line in diagram] == lines(start)
    assert "marked" not in {tint for line in start.diagram() for _, tint in line}

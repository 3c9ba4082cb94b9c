from splendor.tables import position

from solver._cli import render

HOLDING = {"p1": "2w2r1y/1u/0/7k,h5r,h1", "p2": "1g/-/0/h2,7r,7u"}


def test_two_players_leave_room_for_a_prompt_in_24_rows():
    assert len(render.board(position(**HOLDING)).plain.splitlines()) <= 18


def test_the_plain_board_marks_what_is_affordable_and_what_is_needed():
    board = render.board(position(**HOLDING)).plain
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
    assert max(map(len, render.board(crowded).plain.splitlines())) <= 80


def test_the_scene_prices_cards_for_the_mover():
    current = position(**HOLDING)
    card = current._game.board(current._state)["rows"][2]["cards"][1]
    assert (card["name"], card["label"], card["bonus"]) == ("1w2u1g1r", "1.2", "k")
    assert card["price"] == {"w": 1, "u": 1, "g": 1, "r": 1}
    assert (card["missing"], card["short"], card["affordable"]) == ({"u": 1, "g": 1}, 1, False)

from splendor.tables import position

from solver._cli import render
from solver.splendor import Card, Gems, Reserved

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

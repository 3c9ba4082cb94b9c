"""A live page and a Spendee document give one position, and say what they leave out."""

import json
import random
import re

import pytest
from imports import pages
from imports.pages import document, game, page, setup

from solver import InputError, loads, parse
from solver._formats.imports import spendee
from solver._games.splendor.cards import CARDS_BY_NAME
from solver._games.splendor.gems import COLOURS

TABLES = [(2, 1, "", "", 30), (3, 1, "", "", 61), (4, 5, "", "cheap", -2), (2, 1, "", "", None)]


def public(position):
    """Without the hands, and without the places of gaps, which a page does not give."""
    board = position.board
    seats = [(p.tokens, p.bonuses, p.points) for p in board.players]
    rows = [[card for card in row if card] for row in board.market]
    return seats, rows, board.nobles, board.gone, board.decks, board.turn, board.winners


@pytest.mark.parametrize("deal", TABLES, ids=str)
def test_a_live_page_shows_only_the_viewers_hand(deal):
    played = game(*deal)
    found = loads(page(setup(played, viewer=2)))
    assert public(found.position) == public(played.position)
    for ours, real in zip(found.position.board.players, played.position.board.players, strict=True):
        if ours.seat == 2:
            assert [one.card for one in ours.reserved] == [one.card for one in real.reserved]
        else:
            levels = sorted(one.level for one in real.reserved)
            assert [(one.card, one.level) for one in ours.reserved] == [(None, n) for n in levels]
    assert (found.end.ply, found.tags["p2"]) == (0, "Борис")
    assert "when the page loaded" in found.notes[0]
    assert "hides the reserved cards of p1" in found.notes[1]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda table: table["gamestate"].update(id="40"), "middle of a turn"),
        (lambda table: table["market"]["row_2"].update(count="1"), "deck 2 holds 1"),
        (lambda table: table["market"]["pool"].update(G=9), "the bank holds"),
        (lambda table: table["players"]["90417"].update(score="14"), "p1 a score of 14"),
    ],
)
def test_a_live_page_that_gives_no_true_position_is_refused(change, words):
    table = setup(game(turns=30))
    change(table)
    with pytest.raises(InputError, match=words):
        loads(page(table))


@pytest.mark.parametrize("deal", [*TABLES, (2, 1, "target=21", "", 9)], ids=str)
def test_a_document_gives_its_position_with_every_reserve_face_up(deal):
    played = game(*deal)
    found = loads(json.dumps(document(played)))
    assert found.position == parse(re.sub(r"\bh(?=\d)", "", str(played.position)))
    assert found.tags == {f"p{n}": name for n, name in enumerate(pages.NAMES[: deal[0]], 1)}
    assert "order is left out" in found.notes[0]
    assert "which reserves were blind" in found.notes[1]


@pytest.mark.parametrize(
    "written",
    [
        lambda one: json.dumps({"games": [one]}, indent=2),
        lambda one: json.dumps([one]),
        lambda one: json.dumps(one["data"]),
        lambda one: f"'{json.dumps(one)}'",
        lambda one: json.dumps(json.dumps(one)),
        lambda one: f"```json\n{json.dumps(one)}\n```\n",
        lambda one: f"// Friday\n{json.dumps(one)}",
    ],
)
def test_a_document_may_come_as_a_console_gives_it(written):
    played = game(turns=0)
    assert loads(written(document(played))).position == played.position


def test_an_unfilled_slot_waits_for_its_draw():
    one = document(game(turns=0))
    one["data"]["bank"]["showedCards"][1][2] = None
    assert loads(json.dumps(one)).position.board.waiting == (2, 3)


def test_what_a_document_leaves_open_is_noted():
    one = document(game(turns=0)) | {"settings": {"nextCardVisible": True}}
    notes = " ".join(loads(json.dumps({"games": [one, one]})).notes)
    assert re.search("15 points is assumed.*next card.*only the first", notes)


def test_a_document_in_the_middle_of_a_turn_is_refused():
    one = document(game(turns=0))
    one["data"]["state"]["currentJob"] = "SPENDEE_RETURN_CHIPS"
    with pytest.raises(InputError, match="between two turns"):
        loads(json.dumps(one))


def test_spendee_numbers_every_card_by_level_and_colour():
    cards = [CARDS_BY_NAME[name] for name in spendee.CARDS]
    kinds = [(card.level, COLOURS.index(card.bonus)) for card in cards]
    assert (sorted(spendee.CARDS), kinds) == (sorted(CARDS_BY_NAME), sorted(kinds))


@pytest.mark.parametrize("wrap", [lambda block: {"schema": "v2", "gamedatas": block}, dict])
def test_gamedatas_gives_the_same_position_as_its_page(wrap):
    table = setup(game(turns=30))
    found = loads(json.dumps(wrap(table)))
    assert (found, "gamedatas" in found.notes[0]) == (loads(page(table)), True)


@pytest.mark.parametrize(
    "state",
    [None, {"currentPlayerIndex": None}, {"currentPlayerIndex": 1, "currentJob": "SPENDEE_END"}],
)
def test_a_finished_document_gives_the_final_position(state):
    played = game()
    one = document(played) | {"status": "FINISHED"}
    one["data"]["state"] = state
    found = loads(json.dumps(one))
    assert (found.over, public(found.position)) == (True, public(played.position))
    assert "result" not in found.tags


def test_a_missing_mover_is_an_error_unless_the_game_has_ended():
    one = document(game(turns=9))
    one["data"]["state"] = None
    with pytest.raises(InputError, match="no player is to move"):
        loads(json.dumps(one))
    found = loads(json.dumps(one | {"status": "FINISHED"}))
    assert (found.position.board.winners, found.tags["result"]) == (None, "ended early")


def test_the_target_may_be_in_the_data():
    one = document(game(turns=0))
    one["data"]["targetScore"] = 21
    found = loads(json.dumps(one["data"]))
    assert (found.position.board.target, "assumed" in " ".join(found.notes)) == (21, False)
    with pytest.raises(InputError, match="both 15 and 21"):
        loads(json.dumps(one))


def test_the_list_of_moves_shows_which_reserves_were_blind():
    played = game(turns=0)
    face_up = played.position.board.market[2][0].name
    for move in f"reserve {face_up}", "reserve L1", "reserve L3":
        played.play(move, random.Random(1))
    actions = [
        {"type": "reserveShowedCard", "playerIndex": 0, "cardIndex": spendee.CARDS.index(face_up)},
        {"type": "reserveHiddenCard", "playerIndex": 1, "level": 0},
        {"type": "reserveHiddenCard", "playerIndex": 0, "level": 2},
    ]
    found = loads(json.dumps(document(played) | {"actionItems": [{"action": a} for a in actions]}))
    assert (found.position, len(found.notes)) == (played.position, 1)
    assert [one.hidden for one in found.position.board.players[0].reserved] == [False, True]

"""A replay page gives the game that was played, or is refused."""

import re

import pytest
from imports import pages
from imports.pages import ending, event, game, log, opening, packet, page, replay, state

import solver
from solver import InputError, loads
from solver._text import tidy

GAMES = [(n, seed, "", style) for n in (2, 3, 4) for seed, style in ((1, ""), (2, "cheap"))]
GAMES += [(4, 5, "", "cheap"), (2, 3, "", "hoard"), (4, 3, "", "hoard")]


def moves(record):
    return [str(node.move) for node in record.mainline()]


def events(packets, kind):
    return [one["args"] for part in packets for one in part["data"] if one["type"] == kind]


@pytest.mark.slow
@pytest.mark.parametrize("old", [False, True])
@pytest.mark.parametrize("deal", GAMES, ids=str)
def test_a_replay_gives_what_its_viewer_saw(deal, old):
    played, viewer = game(*deal), 1 if old else deal[0]
    found = loads(replay(played, viewer, old))
    assert moves(found) == moves(played)
    assert [p.view(viewer) for p in found.positions()] == [
        p.view(viewer) for p in played.positions()
    ]
    names = {f"p{n}": name for n, name in enumerate(pages.NAMES[: deal[0]], 1)}
    assert found.tags == names | {"date": "2023-11-14"}
    assert loads(str(found)) == found


def test_those_games_hold_every_kind_of_turn():
    text = "".join(str(game(*deal)) + str(game(*deal).position) for deal in GAMES)
    kinds = ["return", " pay ", " noble ", "\npass", "reserve L", r"take \w\n", r"L1=\S*-"]
    assert [kind for kind in kinds if not re.search(kind, text)] == []


@pytest.mark.parametrize("rules", ["fewer", "cap", "fewer,cap"])
def test_house_rules_follow_from_the_moves(rules):
    played = game(2, 4, rules, "hoard", 40)
    found = loads(replay(played))
    assert (found.start, moves(found)) == (played.start, moves(played))
    assert f"rules={rules}." in found.notes[0]


def typed(*lines):
    start = "L3=7k,7w,7u,7g L2=5r,5k,5w,5u L1=3r,3k,3w,3u nobles=3u3g3k,4w4r,4w4u"
    return loads("\n".join([f"{start} p1=-/-/0/- p2=-/-/0/- turn=1", *lines]))


def test_a_rivals_blind_reserve_stays_unknown_until_it_is_bought():
    lines = ["reserve L1 draw 3g", "reserve L2 draw 6k", "take gg", "take wur", "buy 3g"]
    before = loads(replay(typed(*lines[:4]), viewer=2))
    assert [str(node) for node in before.mainline()[:2]] == ["reserve L1", lines[1]]
    assert "every card that p1 reserved" in before.notes[0]
    assert loads(replay(typed(*lines), viewer=2)).positions() == typed(*lines).positions()


def test_a_bought_card_is_not_put_down_to_one_of_two_blind_reserves():
    lines = ["reserve L1 draw 2g1r", "take wuk", "reserve L1 draw 3g", "take wuk", "take wgr"]
    played = typed(*lines, "take ugr", "buy 3g")
    found = loads(replay(played, viewer=2))
    assert [str(node) for node in found.mainline()[:3:2]] == ["reserve L1"] * 2
    assert found.position == played.position.view(2)


@pytest.mark.parametrize(
    ("end", "result"),
    [
        ([ending([1, 0, 1], {"concede": True}, concede=2)], "p2 resigned"),
        ([packet(event("playerConcedeGame", 3)), ending([1, 1, 0])], "p3 resigned"),
        ([ending([1, 1, 0], {"concede": True})], "conceded"),
        ([ending([0, 1, 1], {"neutralized": "1"}, zombie=1)], "p1 left or ran out of time"),
        ([ending([0, 0, 0])], "abandoned"),
    ],
)
def test_an_early_end_is_the_result(end, result):
    played = game(3, turns=45)
    found = loads(page(opening(played), [*log(played), packet(state(25, 1)), *end]))
    assert (moves(found), found.tags["result"]) == (moves(played), result)


def test_a_turn_that_was_conceded_before_its_return_is_left_out():
    whole = game(2, 3, "", "hoard")
    cut = next(n for n, move in enumerate(moves(whole)) if re.match("take.*return", move))
    node = whole.mainline()[cut]
    begun = packet(*pages.turn(node, 1, False)[0]["data"][:3])
    end = ending([0, 0], {"concede": True}, concede=node.seat)
    found = loads(page(opening(whole), [*log(game(2, 3, "", "hoard", cut)), begun, end]))
    assert (found.end.ply, found.tags["result"]) == (cut, f"p{node.seat} resigned")
    assert "leaves out 1 move" in found.notes[-1]


@pytest.mark.parametrize("skipped", [[state(25, 2), state(75, 2)], []])
def test_a_record_stops_where_the_site_skips_an_absent_player(skipped):
    played = game(3, turns=1)
    later = packet(*skipped, state(25, 3), event("coins", 3, gap={"R": 2}), state(75, 3))
    packets = [*log(played), later]
    found = loads(page(opening(played), [*packets, ending([4, 0, 15], zombie=2)]))
    assert (found.end.ply, found.tags["result"]) == (1, "p2 left or ran out of time")
    assert "p2 did not finish" in found.notes[-1]
    with pytest.raises(InputError, match="turn 2"):  # nobody is said to be absent
        loads(page(opening(played), [*packets, ending([0, 0, 0])]))


@pytest.mark.parametrize("back", [event("undoRestorePoint"), state(25, 1)])
def test_an_action_that_was_taken_back_does_not_count(back):
    played = game(turns=2)
    packets = log(played)
    packets[0]["data"][1:1] = [event("coins", 1, gap={"C": 2}), back]
    assert moves(loads(page(opening(played), packets))) == moves(played)


def test_a_log_without_an_end_says_so():
    found = loads(replay(game(turns=4)))
    assert (found.over, found.notes[-1]) == (
        False,
        "The page's log stops before the end of the game.",
    )


def test_a_wrong_score_on_the_way_is_refused():
    packets = log(game())
    events(packets, "updateScore")[0]["score"] += 1
    with pytest.raises(InputError, match=r"after turn \d+ the site gives p\d a score"):
        loads(page(opening(game()), packets))


@pytest.mark.parametrize("turns", [None, 50])
def test_a_wrong_final_score_is_refused(turns):
    played = game(turns=turns)
    packets = [*log(played)[: -1 if played.over else None], ending([40, 2])]
    with pytest.raises(InputError, match="at the end the site gives p1 a score of 40"):
        loads(page(opening(played), packets))


def test_wrong_tokens_are_refused():
    played = typed("reserve 3r draw 3g")
    packets = log(played)
    events(packets, "coins")[0]["gap"]["G"] = 2
    with pytest.raises(InputError, match="the tokens 2y, and our rules give 1y"):
        loads(page(opening(played), packets))


def test_a_card_that_is_not_ours_is_refused():
    table = opening(typed())
    table["carddb"][int(pages.piece("7k", "")["type"])]["points"] = 5
    with pytest.raises(InputError, match="7k is not one of the base game's"):
        loads(page(table, []))


def named(name):
    table = opening(game())
    table["players"][str(pages.ACCOUNTS[0])]["name"] = name
    return loads(page(table, log(game(turns=2))))


@pytest.mark.parametrize(
    "name", ["human", "bot", "3", "level 4", "<b>[red]é\u200cé", "a: b", "p1=x", "("]
)
def test_a_name_is_kept_as_it_is(name):
    assert loads(str(named(name))).tags["p1"] == name


@pytest.mark.parametrize("name", ["take wug", "reserve L1", "rr", "date", "p2", "Ann #1"])
def test_a_name_that_looks_like_notation_reads_back(name):
    found = named(name)
    again = loads(str(found))
    assert (again.tags, again.end.ply) == (found.tags, 2)
    assert tidy(again.tags["p1"]) == tidy(name)


def test_a_name_loses_its_control_characters():
    assert named("A\x1b[2J\x9b\u202e\ud800\x00\ntake rr").tags["p1"] == "A[2J take rr"
    assert named("\x1b[32mZoe\u0308\x1b[0m").tags["p1"] == "Zo\u00eb"


def test_no_account_or_token_gets_into_a_record():
    found = loads(replay(game(4)))
    text = str(found) + " ".join(found.notes)
    assert not any(str(secret) in text for secret in (*pages.ACCOUNTS, pages.TOKEN))


def test_a_replay_can_be_reviewed():
    found = loads(replay(typed("reserve L1 draw 3g", "take wur", "take gg"), viewer=2))
    assert len(solver.review(found, nodes=50, threads=1).turns) == 3

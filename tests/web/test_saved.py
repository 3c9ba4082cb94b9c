"""Saved games: their deal, their end, their folders, and the others who write to them."""

import json
import os
import re
from pathlib import Path

import pytest

import solver
from solver import Session
from solver._arena.programs import split_command
from web.client import Refused
from web.games import greedy, saved, shelve, splendor

SAMPLE = Path(__file__).parents[1] / "samples" / "browser-game-1.txt"
SEED = 987654321987


@pytest.mark.slow
def test_a_deck_gives_the_same_card_after_undo_and_a_restart_by_another_order_of_moves(serve):
    client = serve()
    name = client.ask("start", seat=1, level=1)
    client.move("reserve L3", name)
    path = client.routes.saved.store.path(name)
    (card,) = solver.load(path).end.draws
    client.ask("undo", name=name)
    client.stop()
    client = serve()
    client.move("take wug", name)
    Session.open(path).play("take wug")  # a bot might draw the card itself
    client.move("reserve L3", name)
    assert solver.load(path).end.draws == (card,)


@pytest.mark.slow
def test_the_dice_are_the_same_after_undo_and_a_restart_by_other_moves(serve):
    def first_roll(pick):
        while not (draws := [line["drawn"] for line in state()["log"] if line["drawn"]]):
            client.move(state()["view"]["moves"][pick]["move"], name)
        return [draw["words"] for draw in draws[0]]

    def state():
        return client.ask("game", name=name)

    client = serve()
    name = client.ask("start", game="glass", players=1, seat=1, level=1)
    roll, log = first_roll(0), state()["log"]
    while state()["can_undo"]:
        client.ask("undo", name=name)
    client.stop()
    client = serve()
    assert first_roll(1) == roll and state()["log"] != log


@pytest.mark.slow
def test_redo_gives_back_your_move_and_the_reply_after_a_restart(serve, folder):
    shelve(folder, splendor())
    client = serve()
    client.move("reserve L1")
    before = client.ask("bot", name="game")
    assert not before["can_redo"] and client.ask("undo", name="game")["can_redo"]
    client.stop()
    client = serve()
    assert client.ask("redo", name="game") == before
    client.ask("undo", name="game")
    assert not client.move("take wug")["can_redo"]
    with pytest.raises(Refused, match=r"^redo: "):
        client.ask("redo", name="game")


@pytest.mark.slow
def test_the_round_limit_ends_the_game_for_good(client, folder):
    # With ten tokens each, the players can put back what they take for ever.
    idle = "take wug return wug"
    shelve(folder, splendor("2w2u2g2r2k/-/0/-", "1w1u1g2r2k3y/1w/1/-", turn=2), *[idle] * 198)
    Session.open(folder / "game.txt").play(idle)
    assert client.ask("game", name="game")["result"] is None
    state = client.move(idle)
    assert state["result"] == "You lost at the round limit"
    assert (state["view"]["moves"], state["can_undo"]) == ([], False)
    assert client.ask("games")[0]["result"] == state["result"]
    assert client.ask("bot", name="game") == state
    with pytest.raises(Refused, match="over"):
        client.ask("undo", name="game")
    assert "result: round limit" in client.ask("record", name="game")


def test_the_seed_and_the_undone_lines_are_in_no_answer_until_the_game_ends(client, folder):
    shelve(folder, splendor(), "take wug", "reserve L2 draw 6g", seed=SEED)
    state = client.ask("undo", name="game")
    client.ask("games")
    client.ask("hint", name="game", position=state["view"]["text"], time=0.01)
    client.ask("redo", name="game")
    client.ask("undo", name="game")
    path = folder / "game.txt"
    text = path.read_text()
    assert "undone: reserve L2 draw 6g" in text
    for damaged, routes in [
        (text, ["record", "review"]),
        (text.replace("reserve L2 draw 6g", "buy 6g"), ["redo"]),
        (text.replace(str(SEED), f"{SEED}x"), ["game", "resign"]),
        (text.replace("deal seed:", "deal seed"), ["game", "record", "review"]),
    ]:
        path.write_text(damaged)
        client.ask("games")
        for route in routes:
            with pytest.raises(Refused):
                client.ask(route, name="game")
        assert path.read_text() == damaged
    heard = "".join(client.heard).replace(json.dumps(str(folder))[1:-1], "")
    assert not re.search(rf"{SEED}|undone|(?<![0-9a-gi-z])6g\b", heard)
    path.write_text(text)
    client.ask("resign", name="game")
    assert f"deal seed: {SEED}" in client.ask("record", name="game")


def test_a_finished_game_without_a_seed_is_given_none(client, folder):
    folder.mkdir()
    (folder / "game.txt").write_text(SAMPLE.read_text() + "result: p1 resigned\n")
    assert client.ask("game", name="game")["result"] == "You resigned"
    assert "seed" not in client.ask("record", name="game")


def test_comments_outlast_a_move(client, folder):
    shelve(folder, splendor(), "take wug", "take wug")
    path = folder / "game.txt"
    path.write_text(path.read_text() + "# my plan\n")
    client.move("take rr")
    assert saved(folder).mainline()[1].comment == "my plan"


@pytest.mark.slow
def test_two_servers_take_turns_on_one_game(serve, folder):
    shelve(folder, splendor())
    one, other = serve(), serve()
    seen = other.ask("game", name="game")["view"]["text"]
    assert other.ask("games")[0]["moves"] == 0
    one.move("take wug")
    with pytest.raises(Refused, match="moved on"):
        other.ask("move", name="game", move="take rr", position=seen)
    assert other.ask("bot", name="game") == one.ask("game", name="game")
    assert other.ask("games")[0]["moves"] == 2


def test_a_move_saved_elsewhere_at_the_same_moment_stands(client, folder, monkeypatch):
    def overtaken(session, move):
        monkeypatch.undo()
        Session.open(folder / "game.txt").play("take rr")
        return session.play(move)

    shelve(folder, splendor())
    monkeypatch.setattr(Session, "play", overtaken)
    with pytest.raises(Refused, match=r"^save: .* changed elsewhere"):
        client.move("take wug")
    assert [line["move"] for line in client.ask("game", name="game")["log"]] == ["take rr"]
    assert list(map(str, saved(folder).mainline())) == ["take rr"]


def test_a_bot_plays_nothing_if_the_game_changed_while_it_thought(client, folder, monkeypatch):
    def overtaken(session, *_, **__):
        client.ask("undo", name="game")
        return session.position.parse_move("take wug")

    shelve(folder, splendor(), "take rr")
    monkeypatch.setattr(Session, "bot_move", overtaken)
    assert client.ask("bot", name="game")["log"] == saved(folder).mainline() == []


@pytest.mark.slow
@pytest.mark.parametrize("seats", [["human", "human"], [1, 1]])
def test_a_game_for_the_terminal_names_its_command_and_is_reviewed_once_over(
    client, folder, command, seats
):
    folder.mkdir()
    path = folder / "game.txt"
    session = Session(solver.parse(splendor(p1="3w4k/3k/11/-")), seats, path=path)
    text = path.read_text()
    (listed,) = client.ask("games")
    line = split_command(re.search("`solver (.*)`", listed["problem"])[1])
    assert line == ["play", "--resume", str(path)]
    for route in ("game", "bot", "undo", "resign", "record"):
        with pytest.raises(Refused):
            client.ask(route, name="game")
    assert path.read_text() == text
    session.play(greedy(session.position))
    session.resign(2)
    assert re.fullmatch("(Player 2|Level 1) resigned", client.ask("games")[0]["result"])
    assert client.ask("game", name="game")["view"]["moves"] == []
    assert len(client.ask("review", name="game", depth="quick")["turns"]) == 1
    path.write_text(text)
    assert command(*line, "--nodes", 10, input="quit\n").exit_code == 0


def test_every_game_is_listed_with_its_level_seat_score_and_rules(client, folder):
    for number in range(25):
        shelve(folder, splendor(), name=f"game{number}")
    shelve(folder, splendor(p1="-/1w/2/-") + " target=21 rules=cap", "take wug", level=3)
    games = {game["name"]: game for game in client.ask("games")}
    assert len(games) == 26
    facts = [games["game"][key] for key in ("levels", "seat", "scores", "options", "result")]
    assert facts == [[3], 1, [2, 0], ["No returns", "Play to 21"], None]


def test_a_game_is_deleted_only_as_it_was_listed(client, folder):
    shelve(folder, splendor())
    os.utime(folder / "game.txt", (1, 1))
    (listed,) = client.ask("games")
    client.move("take wug")
    with pytest.raises(Refused, match="changed since"):
        client.ask("delete", name="game", saved=listed["saved"])
    client.ask("delete", name="game", saved=client.ask("games")[0]["saved"])
    assert client.ask("games") == [] and not (folder / "game.txt").exists()


@pytest.mark.slow
@pytest.mark.parametrize("route", ["undo", "redo", "resign"])
def test_nothing_is_done_for_a_page_that_has_not_seen_your_last_move(client, folder, route):
    shelve(folder, splendor(), "take wug", "take wug")
    seen = client.ask("game", name="game")["view"]["text"]
    client.move("take rr")
    text = (folder / "game.txt").read_text()
    with pytest.raises(Refused, match="moved on"):
        client.ask(route, name="game", position=seen)
    assert (folder / "game.txt").read_text() == text


def test_undo_need_not_have_seen_the_reply_but_is_done_once(client, folder):
    shelve(folder, splendor(), "take wug", "take wug")
    seen = client.move("take rr")["view"]["text"]
    client.ask("bot", name="game")
    assert len(client.ask("undo", name="game", position=seen)["log"]) == 2
    with pytest.raises(Refused, match="moved on"):
        client.ask("undo", name="game", position=seen)

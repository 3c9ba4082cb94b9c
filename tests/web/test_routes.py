import base64
import queue
import re
import shutil
import threading
from pathlib import Path

import pytest

import solver
from solver._engine.search import PositionSearch
from solver._games.glass.components import COMPONENT_FORMAT
from web.client import Refused
from web.games import greedy, saved, shelve, splendor

SAMPLE = Path(__file__).parents[1] / "samples" / "browser-game-1.txt"
SECRET = "6g"  # a level 2 card whose name is part of no other here


def test_a_bots_hidden_card_is_in_no_answer_until_the_game_ends(client, folder):
    shelve(folder, splendor(), "take wug", f"reserve L2 draw {SECRET}")
    state = client.ask("game", name="game")
    assert "/h2 " in state["view"]["text"]
    assert state["log"][-1]["drawn"] == []
    client.ask("games")
    client.ask("hint", name="game", position=state["view"]["text"], time=0.01)
    client.move("take wug")
    client.ask("undo", name="game")
    for route in ("record", "review"):
        with pytest.raises(Refused, match="still being played"):
            client.ask(route, name="game")
    assert not any(re.search(rf"(?<![0-9a-gi-z]){SECRET}\b", text) for text in client.heard)
    client.ask("resign", name="game")
    assert f"draw {SECRET}" in client.ask("record", name="game")
    with pytest.raises(Refused, match="undo"):
        client.ask("undo", name="game")


def test_a_refusal_is_the_same_whatever_the_bot_holds(client, folder):
    refusals = []
    for held in (SECRET, "6r"):
        shelve(folder, splendor(), "take wug", f"reserve L2 draw {held}")
        for line in (f"buy {SECRET}", f"reserve L2 draw {SECRET}"):
            with pytest.raises(Refused) as refusal:
                client.move(line)
            refusals.append(str(refusal.value))
    assert refusals[:2] == refusals[2:]


def test_your_own_blind_card_is_told_and_undo_does_not_redraw_it(client, folder):
    shelve(folder, splendor())
    first = client.move("reserve L1")
    card = first["view"]["board"]["players"][0]["reserved"][0]["card"]["name"]
    assert card in first["log"][0]["drawn"][0]["words"]
    client.ask("bot", name="game")
    assert client.ask("undo", name="game")["log"] == []
    assert client.move("reserve L1") == first | {"can_redo": True}  # the bot's reply


def test_a_move_for_a_position_that_has_passed_is_refused(client, folder):
    shelve(folder, splendor(), "take wug", "take wug")
    with pytest.raises(Refused, match="moved on"):
        client.ask("move", name="game", move="take wug", position=splendor())


def test_nobody_moves_for_the_other_side(client, folder):
    shelve(folder, splendor())
    assert client.ask("bot", name="game")["log"] == []
    assert client.move("take wug")["view"]["moves"] == []
    with pytest.raises(Refused, match="not your turn"):
        client.move("take wug")


@pytest.mark.slow
@pytest.mark.parametrize(("game", "players"), [("splendor", 4), ("lydia", 3), ("glass", 6)])
def test_a_restart_loses_no_game(serve, game, players):
    client = serve()
    name = client.ask("start", game=game, players=players, seat=2, level=1)
    state = client.ask("bot", name=name)
    assert len(state["log"]) == 1
    client.stop()
    client = serve()
    assert client.ask("game", name=name) == state
    assert [game["name"] for game in client.ask("games")] == [name]


def test_a_new_game_never_takes_anothers_file(client, folder):
    names = {client.ask("start", seat=0, level=1) for _ in range(3)}
    assert {path.stem for path in folder.iterdir()} == names and len(names) == 3


def test_a_move_that_cannot_be_saved_is_not_played(client, folder, disk):
    shelve(folder, splendor())
    disk.full = True
    with pytest.raises(Refused, match="No space left"):
        client.move("take wug")
    with pytest.raises(Refused, match="No space left"):
        client.ask("start", seat=1, level=1)
    assert client.ask("game", name="game")["log"] == []
    assert saved(folder).mainline() == []


def test_a_damaged_game_is_reported_without_its_secrets_and_left_alone(client, folder):
    shelve(folder, splendor(), "take wug", f"reserve L2 draw {SECRET}")
    path = folder / "game.txt"
    path.write_text(damaged := path.read_text() + f"buy {SECRET}\n")
    shelve(folder, splendor(), name="sound")
    problems = [game["problem"] for game in client.ask("games") if "problem" in game]
    assert len(problems) == 1 and "line 8" in problems[0]
    assert SECRET not in problems[0].removeprefix(str(path))
    with pytest.raises(Refused, match="line 8"):
        client.ask("resign", name="game")
    assert path.read_text() == damaged


def test_a_name_cannot_leave_the_folder(client, folder):
    shelve(folder.parent, splendor(), name="outside")
    shelve(folder, splendor())
    with pytest.raises(Refused, match="no game"):
        client.ask("game", name="../outside")


def test_a_game_saved_by_the_first_release_opens_here_and_at_the_terminal(client, folder, command):
    folder.mkdir()
    path = shutil.copy(SAMPLE, folder / "game.txt")
    state = client.ask("game", name="game")
    assert (state["names"], len(state["log"])) == (["You", "Level 3"], 4)
    assert command("play", "--resume", path, input="quit\n").exit_code == 0


def test_a_saved_game_reads_the_same_after_an_editor_has_been_at_it(client, folder):
    folder.mkdir()
    shutil.copy(SAMPLE, folder / "clean.txt")
    (folder / "edited.txt").write_text(SAMPLE.read_text().upper(), "utf-16", newline="\r\n")
    assert client.ask("game", name="edited") == client.ask("game", name="clean")


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_uploaded_record_may_have_any_encoding(client, encoding):
    text = f"{splendor()}\np1: Zoë\ntake wug\n"
    data = base64.b64encode(text.replace("\n", "\r\n").encode(encoding)).decode()
    found = client.ask("decode", data=data)
    assert solver.loads(found["record"]) == solver.loads(text)
    assert ["Windows-1252" in note for note in found["notes"]] == [True] * (encoding == "cp1252")


def test_a_custom_set_serves_its_own_game_and_leaves_the_others(serve, tmp_path):
    custom = tmp_path / "mine.toml"
    custom.write_text(
        COMPONENT_FORMAT.stand_in.read_text().replace('"3R", fame = 1', '"4R", fame = 1')
    )
    client = serve(components=[custom])
    view = client.ask("deal", game="glass")
    assert "set=" in view["text"] and view["notes"] == []
    first = greedy(solver.parse(view["text"], components=custom))
    assert "set=" in client.ask("apply", position=view["text"], move=first)["text"]
    assert "stand-in" in client.ask("position", position=str(solver.new("glass")))["notes"][0]
    assert "stand-in" in client.ask("deal", game="lydia")["notes"][0]
    name = client.ask("start", game="glass", seat=1, level=1)
    assert "set=" in client.ask("game", name=name)["view"]["text"]


def test_the_log_gives_each_move_its_parts(client, folder):
    shelve(folder, splendor())
    parts = solver.parse(splendor()).parse_move("reserve 5g").to_dict()["parts"]
    (entry,) = client.move("reserve 5g")["log"]
    assert entry.keys() == {"seat", "move", "words", "drawn", "parts"}
    assert (entry["seat"], entry["move"], entry["parts"]) == (1, "reserve 5g", parts)


def test_a_second_try_is_sound_unless_it_is_a_mistake(client):
    # Buying 3w7k wins at once. After anything else, the rival buys 7w and wins.
    position = splendor(p1="-/7w/14/-", p2="3w4k/3k/11/-", turn=2)
    asked = {"position": position, "best": "buy 3w7k", "time": 0.2}
    same = client.ask("retry", move="buy 3w7k", **asked)
    assert (same["loss"], same["sound"], same["uncertain"]) == (0, True, False)
    assert same["verdict_words"] == "No better move was found."
    worse = client.ask("retry", move="take rr", **asked)
    assert worse["loss"] > 0.5 and not worse["sound"]


@pytest.mark.slow
def test_every_search_uses_all_cores(serve, folder, monkeypatch):
    def counting(search, position, settings, *more, **named):
        threads.append(settings.threads)
        begin(search, position, settings, *more, **named)

    threads, begin = [], PositionSearch.__init__
    monkeypatch.setattr("solver._defaults.all_cores", lambda: 3)
    monkeypatch.setattr(PositionSearch, "__init__", counting)
    client = serve()
    shelve(folder, splendor(), name="mine")
    shelve(folder, splendor(), "take wug", name="theirs", level=8)
    for route, fields in {
        "analyse": {"position": splendor()},
        "hint": {"name": "mine", "position": splendor()},
        "bot": {"name": "theirs"},
        "retry": {"position": splendor(), "move": "take rr", "best": "take wug"},
        "compare": {"position": splendor(), "move": "take rr", "best": "take wug"},
    }.items():
        threads.clear()
        client.ask(route, time=0.01, **fields)
        assert max(threads) == 3, route


def test_a_full_strength_bot_ponders_on_the_persons_turn_if_asked(client, monkeypatch):
    seats = queue.Queue()
    monkeypatch.setattr(solver.Engine, "ponder", lambda _, position, seat, cancel: seats.put(seat))
    client.routes.play.ponder_until = threading.Event()
    name = client.ask("start", game="splendor", players=3, seat=2, level=8)
    client.ask("bot", name=name, time=0.01)
    assert seats.get(timeout=40) == 3

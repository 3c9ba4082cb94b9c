"""Reading a game changes no file, and a file that must be kept is never replaced."""

import sys

import pytest
from hypothesis import given, strategies
from splendor.tables import text
from terminal.games import lines

import solver
from solver import GameStore, InputError, Session

SEATED = f"{text()}\np1: human\np2: level 1\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.txt"


def contents(folder):
    return {file.name: (file.read_bytes(), file.stat().st_mtime_ns) for file in folder.iterdir()}


@pytest.mark.parametrize(
    "rest", ["", "1. wug; rr\n", "reserve 1.1\n", "deal seed: 5\nreserve 1.1\n", "Note: a\nNote: b"]
)
def test_listing_and_opening_change_no_file(path, command, rest):
    path.write_text(f"Friday\n{text()}\np1: me\np2: human\n{rest}")
    before, store = contents(path.parent), GameStore(path.parent)
    for game in store.games():
        store.open(game.name).save()
    command("play", "--resume", path, input="")
    command("review", path, "--nodes", 10)
    assert contents(path.parent) == before


def test_a_game_without_a_deal_keeps_waiting_for_its_draw(path, command):
    path.write_text(f"{SEATED}reserve 1.1\n")
    session = Session.open(path)
    assert (session.dealt, session.turn, session.record.end.draws) == (False, None, ())
    assert "enter the draw with `solver table`" in command("play", "--resume", path).stderr


def test_a_game_with_a_deal_gets_the_same_draw_each_time_it_is_opened(path):
    path.write_text(f"{SEATED}deal seed: 5\nreserve 1.1\n")
    first, second = (Session.open(path).record.end.draws for _ in range(2))
    assert first == second != ()


@pytest.fixture(params=["read-only", "guessed"])
def protected(request, path):
    if request.param == "guessed":
        path.write_bytes(f"{SEATED}# Müller, schön\n".encode("cp1252"))
    else:
        path.write_text(SEATED)
        path.chmod(0o444)
    before = path.read_bytes()
    yield request.param
    assert path.read_bytes() == before


def test_a_protected_game_goes_on_in_a_copy(path, protected):
    session = Session.open(path)
    session.play("take rr")
    assert session.path.name == "game-2.txt"
    assert lines(solver.load(session.path)) == ["take rr"]


def test_the_terminal_says_where_a_protected_game_goes_on(path, protected, command):
    result = command("play", "--resume", path, input="take rr\n")
    assert "is left as it is" in " ".join(result.output.split())
    assert lines(solver.load(path.with_stem("game-2")))[0] == "take rr"


def test_a_record_is_not_saved_over_a_protected_file(path, protected):
    with pytest.raises(InputError, match=protected):
        solver.load(path).save(path)


def test_a_guessed_encoding_is_named(path, command):
    path.write_bytes(f"{SEATED}take wug  # Müller, schön\n".encode("cp1252"))
    record = solver.load(path)
    assert record.end.comment == "Müller, schön"
    assert "read as Windows-1252" in record.notes[0]
    assert "Windows-1252" in command("import", "-", input=path.read_bytes()).stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_an_encoding_that_shows_itself_needs_no_note(path, encoding):
    path.write_text(f"{SEATED}take wug  # été\n", encoding)
    assert solver.load(path).notes == []


@pytest.mark.slow
@given(strategies.text(strategies.characters(codec="utf-8", exclude_characters="\0\r\n")))
def test_valid_utf_8_is_read_as_utf_8(tmp_path_factory, comment):
    path = tmp_path_factory.getbasetemp() / "utf-8.txt"
    whole = f"{text()}\ntake wug  # {comment * 20}\n"
    path.write_bytes(whole.encode())
    record = solver.load(path)
    assert (record, record.notes) == (solver.loads(whole), [])


def test_every_record_in_the_folder_is_listed_and_opens(tmp_path):
    files = ["Ann vs Bob.txt", "partie-été.txt", "a.TXT", "-1.5 #2.txt", "club night", "b.rec"]
    for file in files:
        (tmp_path / file).write_text(SEATED)
    (tmp_path / "picture.png").write_bytes(b"\x89PNG\0\0")
    store = GameStore(tmp_path)
    assert sorted(game.path.name for game in store.games()) == sorted(files)
    assert all(store.open(game.name).path == game.path for game in store.games())
    assert store.path("Ann vs Bob").name == "Ann vs Bob.txt"


@pytest.mark.skipif(sys.platform != "linux", reason="file names ignore case elsewhere")
def test_files_with_one_stem_get_different_names(tmp_path):
    for file in "a.txt", "a.TXT":
        (tmp_path / file).write_text(SEATED)
    names = {game.name: game.path.name for game in GameStore(tmp_path).games()}
    assert names == {"a": "a.txt", "a.TXT": "a.TXT"}


def test_a_deleted_games_name_is_not_given_to_another(tmp_path):
    name = GameStore(tmp_path).add(Session.new())
    GameStore(tmp_path).remove(name)
    assert GameStore(tmp_path).games() == []
    assert GameStore(tmp_path).add(Session.new()) != name


@pytest.mark.skipif(sys.platform == "darwin", reason="settings and data share a folder there")
def test_games_in_the_settings_folder_move_to_the_data_folder(home):
    name = GameStore().add(Session.new())
    (old := home / "settings" / "solver" / "games").mkdir(parents=True)
    for stem in name, "kept":
        (old / f"{stem}.txt").write_text(SEATED)
    store = GameStore()
    assert {game.name for game in store.games()} == {name, f"{name}-old", "kept"}
    assert store.path(f"{name}-old").read_text() == SEATED != store.path(name).read_text()
    assert not old.exists()

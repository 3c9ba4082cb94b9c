"""Other sites' files at the command line."""

import plistlib

import pytest
from imports.pages import game, page, replay, setup

from solver import InputError, Session, loads, new

LIVE = page(setup(game(turns=0)))
LINKS = "https://boardgamearena.com/table?table=1", "en.boardgamearena.com/archive/replay/1"


@pytest.fixture
def saved(tmp_path):
    def save(text, name="game.html"):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / name

    return save


def test_import_prints_the_record_alone(command, saved):
    text = replay(game(3))
    for done in command("import", saved(text)), command("import", "-", input=text):
        assert (done.exit_code, done.stdout) == (0, str(loads(text)))


@pytest.mark.parametrize(
    "words",
    [
        ["import"],
        ["show"],
        ["moves"],
        ["analyse", "--nodes", "50", "--threads", "1", "--json"],
        ["table", "--nodes", "50", "--threads", "1"],
        ["play", "--from"],
    ],
    ids=lambda words: words[0],
)
def test_a_note_goes_to_standard_error_once(command, saved, words):
    done = command(*words, saved(LIVE), input="quit\n")
    assert (done.exit_code, done.stderr.count("Note: This is a live page")) == (0, 1)
    assert "live page" not in done.stdout


def test_standard_input_has_its_notes_too(command):
    assert command("show", "-", input=LIVE).stderr.count("Note: This is a live page") == 1


@pytest.mark.parametrize("name", ["import", "show", "analyse", "table"])
@pytest.mark.parametrize("link", LINKS)
def test_a_link_as_an_argument_says_what_to_do(command, name, link):
    done = command(name, link)
    assert (done.exit_code, "save the page" in done.stderr) == (2, True)


@pytest.mark.parametrize("name", ["review", "puzzles"])
@pytest.mark.parametrize("link", LINKS)
def test_a_link_among_several_games_is_left_out_as_a_link(command, saved, name, link):
    record = saved(f"{new(seed=1)}\ntake wug\n", "game.txt")
    done = command(name, record, link, "--nodes", 20, "--json")
    assert (done.exit_code, f"Left out: {link}: file: this is a link" in done.stderr) == (0, True)


def test_a_binary_link_of_safari_says_what_to_do(command, saved):
    link = plistlib.dumps({"URL": "https://boardgamearena.com/"}, fmt=plistlib.FMT_BINARY)
    done = command("import", saved(link, "game.webloc"))
    assert (done.exit_code, "this is a link" in done.stderr) == (2, True)


def test_an_error_names_the_file(command, saved):
    done = command("import", saved(LIVE[:900]))
    assert (done.exit_code, "game.html: page: " in done.stderr) == (2, True)


def test_a_session_never_writes_over_a_page(saved):
    session = Session.open(path := saved(LIVE))
    session.play("take wug")
    assert (session.path, session.saved) == (None, False)
    with pytest.raises(InputError, match="never overwritten"):
        session.save(path)
    session.save(copy := path.with_name("copy.txt"))
    session.play("take wur")
    assert len(Session.open(copy).record.mainline()) == 2
    assert path.read_bytes() == LIVE.encode()


def test_a_page_cannot_be_resumed(command, saved):
    done = command("play", "--resume", saved(LIVE))
    assert (done.exit_code, "game.html does not say who sat where" in done.stderr) == (2, True)

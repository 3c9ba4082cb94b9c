"""`solver components`, and sets by name in the other commands."""

from pathlib import Path

import pytest

import solver

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("game", ["lydia", "glass"])
def test_the_template_is_the_stand_in(command, game):
    Path("box.toml").write_bytes(command("components", game).stdout_bytes)
    assert solver.load_set("box.toml").stand_in


@pytest.mark.parametrize(
    ("game", "lines"),
    [
        (
            "lydia",
            [
                "8 silver cards",
                "  silver5 (red) costs 2 red and 1 blue: 2 points; "
                "a red merchant at the green gate pays 1 red",
                "  Step 1: at most 5 cards; frees a Lydian",
            ],
        ),
        ("glass", ["9 contracts", "  3d: the contract of 3 diamonds for 2 rings"]),
    ],
)
def test_a_file_is_listed_in_words(command, game, lines):
    file = SAMPLES / f"{game}-set-2.toml"
    shown = command("components", file).stdout
    assert command("components", game, file).stdout == shown
    assert shown.startswith("Kitchen table: part of a box of ")
    assert "Only part of the box is entered" in shown
    assert set(lines) <= set(shown.splitlines())


def test_a_set_is_kept_dealt_corrected_and_its_game_moved(command):
    box = Path("box.toml")
    box.write_text(command("components", "lydia").stdout.replace("points = 12", "points = 13"))
    assert "Kept as lydia-1" in command("components", box, "--keep").stdout
    assert command("components").stdout.startswith("lydia-1  My Lions of Lydia: a set of ")
    Path("game.txt").write_text(command("new", "lydia", "--components", "my lions of lydia").stdout)
    box.write_text(box.read_text().replace("points = 13", "points = 14"))
    assert command("components", box, "--replace", "lydia-1").exit_code == 0
    assert solver.load("game.txt").start.board.track[-1].points == 13
    assert command("components", "lydia-1", "--move", "game.txt").exit_code == 0
    assert solver.load("game.txt").start.board.track[-1].points == 14
    assert command("components", "lydia-1", "--export").stdout.endswith(box.read_text())
    assert command("components", "lydia-1", "--delete").exit_code == 0
    assert "No set is kept" in command("components").stdout
    assert command("show", "game.txt").exit_code == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["splendor"], "Splendor has one set of cards; only lydia and glass take others"),
        (["box.toml"], "box.toml: there is no such file, and no set of yours is called that"),
        (["lydia", SAMPLES / "glass-set-2.toml"], "the set is for glass, not lydia"),
        (["lydia", "--keep"], "give a file"),
        ([SAMPLES / "glass-set-2.toml", "--keep", "--export"], "give only one of"),
    ],
)
def test_a_wrong_argument_is_explained(command, arguments, message):
    result = command("components", *arguments)
    assert (result.exit_code, message in result.stderr) == (2, True)

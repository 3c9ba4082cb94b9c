"""`solver match --from`"""

import json

import pytest

import solver
from solver import InputError

ONE, TWO = (solver.new(seed=seed).play("take wug") for seed in (1, 2))


@pytest.fixture
def file(tmp_path):
    def write(*lines):
        (tmp_path / "starts.txt").write_text("".join(f"{line}\n" for line in lines))
        return tmp_path / "starts.txt"

    return write


def games_in(folder):
    return [solver.load(path) for path in sorted(folder.glob("game-*.txt"))]


@pytest.mark.slow
def test_the_deals_take_the_positions_in_turn_each_from_every_seat(command, file, tmp_path):
    starts = file("# a book", ONE, "", f"{TWO}  # sharp")
    line = "match", "greedy", "random", "--from", starts, "--games", 6, "--out", tmp_path, "--json"
    report = json.loads(command(*line, "--jobs", 1).stdout)
    games = games_in(tmp_path)
    assert [game.start for game in games] == [ONE, ONE, TWO, TWO, ONE, ONE]
    assert "".join(game.tags["p1"][0] for game in games) == "ABABAB"
    assert games[0].tags["deal seed"] == games[1].tags["deal seed"] != games[4].tags["deal seed"]
    assert (report["games"], report["settings"]["from"]["positions"]) == (6, 2)


@pytest.mark.parametrize(("game", "players"), [("splendor", 3), ("lydia", 2), ("glass", 1)])
def test_the_positions_say_what_is_played(play, tmp_path, game, players):
    settings = {"start": solver.new(game, players, 5), "out": tmp_path}
    result = play("greedy", "random", **settings)
    assert f"{game}, {players} player" in str(result)
    assert play("greedy", "random", **settings).score == result.score


def test_a_record_stands_for_its_last_position(play, file, tmp_path):
    play("greedy", "random", start=file(solver.new(seed=1), "take wug"), out=tmp_path)
    assert games_in(tmp_path)[0].start == ONE


def test_a_record_may_correct_its_position(play, file, tmp_path):
    corrected = solver.new(seed=1).play("take wur")
    play("greedy", "random", start=file(solver.new(seed=1), "take wug", corrected), out=tmp_path)
    assert games_in(tmp_path)[0].start == corrected


@pytest.mark.slow
def test_the_notes_of_a_record_are_told(command, file):
    record = file(ONE, "#1 take rr", "take kk")
    done = command("match", "random", "random", "--from", record, "--games", 2, "--jobs", 1)
    assert (done.exit_code, "Line 2 is read as a comment" in done.stderr) == (0, True)


def test_what_a_position_leaves_open_is_dealt(play, tmp_path):
    opening = solver.new(seed=1)
    gap = opening.play(next(move for move in opening.moves() if move.parts.card))
    starts = [gap, opening.play("reserve L3")]
    result = play("greedy", "greedy", start=starts, games=4, out=tmp_path)
    assert all(game.position.winners for game in games_in(tmp_path))
    again = play("greedy", "greedy", start=starts, games=4, out=tmp_path)
    assert again.adjusted_score == pytest.approx(result.adjusted_score)


def test_by_default_every_position_counts_the_same(play):
    starts = [ONE, TWO, solver.new(seed=3)]
    assert play("random", "random", start=starts, games=None, sprt=(0, 900)).planned % 6 == 0
    assert "the first 1 of 3 given positions" in str(play("random", "random", start=starts))


def test_a_folder_refuses_other_positions(play, tmp_path):
    play("greedy", "random", start=[ONE, TWO], out=tmp_path)
    for start in [TWO, ONE], None:
        with pytest.raises(InputError, match="whose 'from' is"):
            play("greedy", "random", start=start, out=tmp_path)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "at least one position"),
        ([ONE, TWO, "splendor L3=9k"], "line 3"),
        ([ONE, "splendor L3=9k"], "line 2"),
        (["splendor L3=9k", ONE], "line 1"),
        ([ONE, "take rrr"], "line 2"),
        ([ONE, "take wug", TWO], "line 2"),
        ([ONE, solver.new("lydia")], "line 2.*game=lydia, and the first has game=splendor"),
        ([ONE, solver.new(players=3)], "line 2.*players=3"),
        ([ONE, solver.new(rules="cap")], "line 2.*rules=cap"),
        ([ONE, str(solver.new()).replace("p1=-/-/0/-", "p1=-/3w3u3g3r3k/15/-")], "game is over"),
    ],
)
def test_a_bad_file_is_named_with_its_line(play, file, lines, message):
    with pytest.raises(InputError, match=rf"starts\.txt.*{message}"):
        play("random", "random", start=file(*lines))


@pytest.mark.parametrize(("key", "value"), [("game", "glass"), ("players", 3), ("rules", "cap")])
def test_an_option_that_contradicts_the_positions_is_refused(command, file, key, value):
    done = command("match", "random", "random", "--from", file(ONE), f"--{key}", value)
    assert (done.exit_code, f"{key}: the positions have" in done.stderr) == (2, True)


def test_only_positions_are_taken(play):
    with pytest.raises(InputError, match="position 2"):
        play("random", "random", start=[ONE, 7])

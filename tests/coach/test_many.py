"""One player over many games."""

import json
import random
import threading
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import pytest
from coach.blunders import NODES, missed_win
from terminal.games import self_play

from solver import GAMES, load, review, review_many
from solver._coach.records import default_player
from solver._coach.summary import average

QUICK = 40  # nodes


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Ann's games, in which she changes seats."""
    monkeypatch.chdir(tmp_path)
    Path("games").mkdir()
    for number in 1, 2, 10:
        record = self_play("splendor", number, moves=6)
        names = ["Ann", f"Guest {number}"][:: 1 if number == 1 else -1]
        record.tags.update(p1=names[0], p2=names[1])
        record.save(f"games/game-{number}.txt")


def test_the_summary_follows_a_name_from_seat_to_seat():
    found = review_many("games", nodes=QUICK)
    summary = found.summary
    assert (found.me, [line.seat for line in summary.by_game]) == ("Ann", [1, 2, 2])
    assert [Path(game.source).stem for game in found.games] == ["game-1", "game-2", "game-10"]
    own = [t for g in found.games for t in g.turns if t.seat == g.seat_of("Ann")]
    assert summary.loss.value == pytest.approx(fmean(turn.loss for turn in own), abs=1e-4)
    assert summary.loss.low < summary.loss.value < summary.loss.high
    for parts in summary.phases, summary.kinds:
        assert sum(part.count for part in parts.values()) == len(own) == 9
        whole = sum(part.value * part.count for part in parts.values())
        assert whole == pytest.approx(9 * summary.loss.value, abs=2e-3)
    lucks = [game.ledger.luck[game.seat_of("Ann") - 1] for game in found.games]
    assert summary.luck.value == pytest.approx(fmean(lucks), abs=1e-4)


@pytest.mark.slow
def test_a_bad_file_is_named_and_the_rest_are_reviewed(command):
    Path("games/broken.txt").write_text("splendor L9=\n")
    Path("games/photo.png").write_bytes(b"\x89PNG")
    result = command("review", "games", "absent.txt", "--nodes", QUICK, "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, len(report["games"]), report["summary"]["games"]) == (0, 3, 3)
    assert report["summary"].keys() >= {"loss_per_move", "low", "high"}
    assert len(report["skipped"]) == 3
    assert all(name in result.stderr for name in ("broken.txt, line 1", "photo.png", "absent.txt"))


def test_no_game_at_all_is_an_error(command):
    Path("empty").mkdir()
    result = command("review", "empty")
    assert (result.exit_code, "holds no games" in result.stderr) == (2, True)


def test_games_are_graded_once_and_a_saved_summary_opens_again(command, searched):
    flags = "--nodes", QUICK
    command("review", "games/game-1.txt", "games/game-2.txt", *flags)
    searched.clear()
    shown = command("review", "games", *flags).stdout
    starts = {load(f"games/game-{number}.txt").start: number for number in (1, 2, 10)}
    assert {starts[table] for table, _ in searched if table in starts} == {10}
    searched.clear()
    Path("all.json").write_text(command("review", "games", *flags, "--json").stdout)
    assert command("review", "all.json").stdout == shown
    assert not searched
    shown = command("review", "all.json", "--details").stdout
    marks = ["Ann at Splendor: 3 games", "Loss per move", "Trend", "Luck per game", "game-10.txt"]
    marks.append("opening")
    assert sorted(marks, key=shown.index) == marks


def test_a_game_without_the_player_is_not_counted_and_says_so():
    missed_win(names=("Cy", "Di")).save("games/other.txt")
    asked, unasked = (review_many("games", nodes=QUICK, me=me) for me in ("ann", None))
    assert (len(asked.games), len(unasked.games)) == (3, 4)
    assert "other.txt" in str(asked.skipped[0]) and "other.txt" in unasked.summary.notes[0]
    assert asked.summary.loss == unasked.summary.loss


def test_a_record_and_its_review_count_once():
    review_many("games/game-1.txt", nodes=QUICK).games[0].save("games/game-1.json")
    found = review_many(["games", "games/game-2.txt"], nodes=QUICK)
    assert len(found.games) == 3 and "the same game" in str(found.skipped[0])


def test_dated_games_are_put_in_order():
    records = [missed_win(points) for points in (11, 12)]
    for record, date in zip(records, ["2030.02.01", "2030-01-09 20:15"], strict=True):
        record.tags["date"] = date
    dates = [game.date for game in review_many(records, nodes=QUICK).games]
    assert dates == ["2030-01-09", "2030-02-01"]


def test_cancelling_keeps_the_games_that_are_done():
    cancel = threading.Event()
    found = review_many(
        "games", nodes=QUICK, cancel=cancel, progress=lambda done, _: done >= 1 and cancel.set()
    )
    assert len(found.games) < 3 and not found.complete
    assert all(game.complete for game in found.games)


@pytest.mark.slow
def test_the_kinds_of_move_of_different_games_stay_apart():
    records = [self_play(game, 1, moves=12) for game in GAMES]
    found = review_many(records, nodes=QUICK, threads=5)
    assert {kind.split()[0] for kind in found.summary.kinds} == {*GAMES}
    assert found == review_many(records, nodes=QUICK)


def test_a_change_of_game_is_no_trend():
    records = [
        self_play(game, seed, moves=1) for game in ("splendor", "glass") for seed in range(4)
    ]
    games = []
    for record in records:
        game = review(record, nodes=QUICK)
        loss = 0.3 if game.final.game == "splendor" else 0.1
        games.append(replace(game, turns=(replace(game.turns[0], loss=loss, seat=1),)))
    found = review_many(games, me=1)
    assert (found.summary.games, found.summary.trend) == (8, None)
    apart = {name: (each.loss.value, each.trend) for name, each in found.summaries.items()}
    assert apart == {"splendor": (0.3, "unclear"), "glass": (0.1, "unclear")}
    assert [line.game for line in found.summaries["glass"].by_game] == [4, 5, 6, 7]
    assert found.to_dict()["summaries"]["glass"]["title"] == "City of Glass"


def test_mistakes_are_counted_by_cause_and_the_costliest_habit_is_named():
    game = review(missed_win(), nodes=NODES)
    (turn,) = game.turns
    turns = tuple(
        replace(turn, loss=loss, margin=0.01, facts=(replace(turn.cause, kind=kind),))
        for kind, loss in [("race", 0.3), ("bank", 0.2), ("unclear", 0.9), ("bank", 0.2)]
    )
    game = replace(game, turns=turns)
    summary = review_many(game, me="Bob").summary
    counts = [(cause.kind, cause.mistakes, cause.loss) for cause in summary.causes]
    assert counts == [("unclear", 1, 0.9), ("bank", 2, 0.4), ("race", 1, 0.3)]
    bank = summary.causes[1]
    assert {f.title: f.value for f in summary.findings}["Costliest habit"] == bank.title
    assert bank.practice in str(game.story.practice[1])


@pytest.mark.parametrize(
    ("losses", "trend"),
    [
        ([0.3, 0.31, 0.29, 0.1, 0.11, 0.09], "better"),
        ([0.1, 0.11, 0.09, 0.3, 0.31, 0.29], "worse"),
        ([0.1, 0.5, 0.3, 0.2, 0.1, 0.4], "unclear"),
        ([0.1, 0.12, 0.1, 0.5], "unclear"),
        ([0.5, 0.1], None),
    ],
)
def test_a_trend_is_called_only_beyond_the_noise(losses, trend):
    game = review(missed_win(), nodes=QUICK)
    games = [
        replace(game, turns=(replace(game.turns[0], loss=loss),) * 20, names=(f"Guest {n}", "Bob"))
        for n, loss in enumerate(losses)
    ]
    assert review_many(games, me="Bob").summary.trend == trend


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_a_stronger_player_is_given_a_higher_level(game):
    records = [self_play(game, seed, (1, 7), moves=40) for seed in range(3)]
    games = review_many(records, nodes=NODES).games
    weak, strong = (review_many(games, me=seat).summary.level for seat in (1, 2))
    assert weak.value < 3 and strong.value > 4
    assert weak.low <= weak.value <= weak.high


def test_the_interval_holds_the_mean_although_the_moves_of_a_game_hang_together():
    rng, held = random.Random(1), 0
    for _ in range(400):
        forms = [rng.gauss(0.5, 0.05) for _ in range(6)]
        found = average([[rng.gauss(form, 0.05) for _ in range(20)] for form in forms])
        held += found.low <= 0.5 <= found.high
    assert 0.92 <= held / 400 <= 0.98


@pytest.mark.parametrize(
    ("games", "me"),
    [
        ([("level5", "Ann"), ("level5", "level3")], "Ann"),
        ([("Bob", "Ann"), ("ann", "Cy")], "ann"),
        ([("", ""), ("", "")], 1),
    ],
)
def test_the_default_player_is_the_person_in_most_games(games, me):
    assert default_player(games).me == me

import json

import pytest
from splendor.tables import text
from terminal.games import self_play

import solver


@pytest.mark.parametrize("game", solver.GAMES)
@pytest.mark.parametrize("seed", range(3))
def test_the_parts_of_a_whole_game_add_up(game, seed):
    record = self_play(game, seed, (3, 3, 3))
    sheet = solver.score_sheet(record)
    assert sheet.leaders == record.position.winners
    assert [sum(score.parts.values()) for score in sheet.scores] == list(record.position.scores)
    assert all("before the record" not in score.parts for score in sheet.scores)
    assert json.loads(json.dumps(sheet.to_dict())) == sheet.to_dict()
    if game == "splendor":
        won = {name for score in sheet.scores for name in score.nobles}
        assert won == {
            n.name for n in set(record.start.board.nobles) - set(record.position.board.nobles)
        }
    if game == "glass":
        assert all(set(score.parts) <= {"nobles"} for score in sheet.scores)


@pytest.mark.parametrize(
    "line",
    [
        ("show", "-"),
        ("analyse", "-", "--nodes", 50),
        ("compare", "-", "take wug", "take wur", "--nodes", 50),
    ],
    ids=lambda line: line[0],
)
def test_a_board_shows_the_nobles_won(command, line):
    record = f"{text(p1='-/3w3u2g3r/0/-')}\nbuy 3r draw 4k\n"
    assert "p1 has won noble 3w3u3g." in command(*line, input=record).stdout


def test_the_end_gives_the_parts_and_the_tie_break(command):
    record = f"{text(p1='-/3w3u2g3r/12/-', p2='3w3k/4k/10/-')}\nbuy 3r draw 4k\nbuy 3w7k\n"
    shown = command("show", "-", input=record).stdout
    assert "p1: 15 points: 3 from noble 3w3u3g, 12 from before the record." in shown
    assert "Tie-break, the fewest cards: p1 12, p2 5." in shown


def test_points_that_were_set_by_hand_are_not_from_before_the_record():
    record = solver.loads(f"{text()}\ntake wug\n{text(p1='1w1u1g/3g/4/-', turn=2)}\n")
    assert solver.score_sheet(record).scores[0].parts == {"corrections": 4}


def test_a_finished_position_alone_has_only_its_points():
    sheet = solver.score_sheet(solver.loads(text(p1="-/5g/15/-", p2="-/4k/10/-")))
    assert sheet.lines(["Ann", "Bob"]) == ["Ann: 15 points.", "Bob: 10 points."]

"""A review reads as a story: grades, accuracy, the turning point, and the annotated record."""

from dataclasses import replace

import pytest
from coach.blunders import NODES, WIN, missed_win, planted
from splendor.tables import position

import solver
from solver import GAMES, Grade, InputError, review


@pytest.mark.parametrize(
    ("loss", "margin", "name"),
    [
        (0, 0, "best"),
        (0.01, 0.05, "best"),
        (0.03, 0.01, "good"),
        (0.045, 0.06, "good"),
        (0, 1, "good"),
        (0.045, 0.01, "inaccuracy"),
        (0.3, 0.4, "inaccuracy"),
        (0.08, 0.05, "mistake"),
        (0.2, 0.05, "blunder"),
    ],
)
def test_a_loss_has_its_grade(loss, margin, name):
    grade = Grade(*position().moves()[:2], loss, margin)
    assert grade.grade == grade.to_dict()["grade"] == name


@pytest.fixture(scope="module")
def game():
    return review(missed_win(), nodes=NODES)


def with_moves(game, *moves, winners=(1,)):
    """Each move is p1's win chance before it, its loss, and p1's luck. p1 moves first."""
    turns = tuple(
        replace(
            game.turns[0],
            number=number,
            seat=2 - number % 2,
            win=(win, 1 - win),
            loss=loss,
            margin=0.01,
            lucks=(luck, -luck),
        )
        for number, (win, loss, luck) in enumerate(moves, 1)
    )
    return replace(game, turns=turns, winners=winners)


def test_accuracy_halves_with_each_ten_points_and_ignores_a_decided_game(game):
    story = with_moves(game, (0.5, 0.1, 0), (0.4, 0, 0), (0.4, 0.2, 0), (0.99, 0, 0), (0.99, 0, 0))
    assert story.story.accuracies == (0.375, 1)
    assert story.story.accuracy.line == "Accuracy: Ann 38%, Bob 100%."


@pytest.mark.parametrize(
    ("moves", "words"),
    [
        # Bob's larger mistake at move 2 was given back.
        (
            [(0.3, 0, 0), (0.3, 0.6, 0), (0.9, 0.5, 0), (0.4, 0.3, 0), (0.7, 0, 0)],
            "Move 4 took Bob from 60% to 30% to win.",
        ),
        (
            [(0.3, 0, 0), (0.3, 0.1, 0), (0.4, 0, 0.5), (0.9, 0, 0)],
            "The draw after move 3 took Ann from 40% to 90% to win.",
        ),
        ([(0.6, 0, 0.02), (0.62, 0.05, 0)], "No one move or draw turned the game."),
    ],
)
def test_the_turning_point_is_where_the_winner_went_ahead_for_good(game, moves, words):
    assert str(with_moves(game, *moves).story.turning_point) == words


@pytest.mark.parametrize(
    ("names", "end", "words"),
    [
        (
            ("Ann", "Bob"),
            "take ugr",
            "The game is unfinished. The score is 13 for Ann and 10 for Bob.",
        ),
        (("Ann", "Bob"), WIN, "Bob beat Ann, 15 to 13."),
        (("level 4", "human"), WIN, "You beat level 4, 15 to 13."),
        (("level 4", "level 4"), WIN, "p2 beat p1, 15 to 13."),
    ],
)
def test_the_result_calls_people_by_their_names(names, end, words):
    record = solver.Record(missed_win().start, {"p1": names[0], "p2": names[1]})
    record.play(end)
    found = review(record, nodes=NODES)
    assert str(found.story.result) == found.to_dict()["story"]["result"]["text"] == words


def test_a_reason_calls_people_by_their_names(game):
    (turn,) = game.turns
    sentences = [*turn.reasons, *turn.details, *turn.outlook]
    assert {span.text for each in sentences for span in each.spans if span.seat} & {"Ann", "Bob"}
    assert not any("p1" in str(each) or "p2" in str(each) for each in sentences)


def test_the_only_defence_gets_credit_and_an_obvious_win_does_not():
    start = position(p1="-/5g/11/-", p2="3w3k/4k/10/-")
    (block,) = review(solver.loads(f"{start}\nreserve 3w7k draw 7k"), nodes=2000).turns
    (win,) = review(solver.loads(f"{missed_win().start}\n{WIN}"), nodes=2000).turns
    assert (block.grade, block.hard_find) == ("best", True)
    assert (win.grade, win.hard_find) == ("best", False)


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_a_mistake_has_its_cause_and_both_lines_and_they_go_into_the_record(name):
    record = planted(name)
    found = review(record, nodes=2000)
    (turn,) = found.turns
    assert turn.reason == str(turn.facts[0].sentence)
    assert [line.steps[0].move for line in (turn.better_line, turn.played_line)] == [
        turn.best,
        turn.move,
    ]
    annotated = solver.loads(str(found.annotated(record)))
    played, node = annotated.root.variations
    assert turn.reason in played.comment
    lines = [str(node)]
    while node.variations:
        lines.append(str(node := node.variations[0]))
    assert tuple(lines) == turn.better_line.playable_from(record.start).lines


def test_annotating_keeps_the_records_own_text_and_adds_nothing_twice():
    text = f"# Club night\n{missed_win().start}\nevent: Final\np2: Bob\ntake ugr\n# Too quick\n"
    record = solver.loads(f"{text}(\ntake rr  # Or this\n)\n")
    before, found = str(record), review(record, nodes=NODES)
    annotated = found.annotated(record)
    kept = iter(str(annotated).splitlines())
    assert all(line in kept for line in before.splitlines()), "every line, in its order"
    assert [str(node.move) for node in annotated.root.variations] == ["take ugr", "take rr", WIN]
    assert str(record) == before
    assert found.annotated(solver.loads(str(annotated))) == annotated


@pytest.mark.slow
def test_an_example_draw_is_never_a_card_that_a_rival_holds_unseen():
    start = position(p1="-/5g/9/h3", p2="3w3k/4k/8/-", turn=2)
    found = review(solver.loads(f"{start}\ntake ugr"), nodes=2000)
    step = next(step for step in found.turns[0].better_line.steps if step.draws)
    held = str(step.draws[0]).split()[1]
    record = solver.loads(f"{str(start).replace('/h3', f'/h{held}')}\ntake ugr")
    found = review(record, nodes=2000)
    assert step.line in found.turns[0].better_line.lines
    annotated = solver.loads(str(found.annotated(record)))
    better = annotated.root.variations[1]
    assert better.move == step.move and better.draws != step.draws and better.variations


def test_both_lines_know_the_hidden_card_that_the_mover_bought_later():
    start = position(p1="3w3k2u2r/4k/10/h3", p2="3g/3w4g/11/-", L3="7w,7u,7g,7r")
    record = solver.loads(f"{start}\nreserve L1 return u\ntake ugr\n{WIN}")
    turn = review(record, nodes=NODES).turns[0]
    assert turn.played_line.start == turn.better_line.start == turn.position.view(1)


def test_another_game_cannot_be_annotated(game):
    with pytest.raises(InputError, match="not the one that was reviewed"):
        game.annotated(missed_win(12))

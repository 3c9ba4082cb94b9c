"""Each finding has one wording, which the terminal and the page both show."""

from dataclasses import replace

import pytest
from coach.blunders import NODES, missed_win

import solver
from solver import Average, Grade

LOOK_FIRST = "Look first for a move that wins."


@pytest.mark.parametrize(
    ("loss", "margin", "words"),
    [
        (0.17, 0.05, "It gives up 17.0% +/- 5.0 of win chance."),
        (0.17, 0.2, "Too uncertain to call: it may give up 17.0% +/- 20.0 of win chance."),
        (0.02, 1, "Too uncertain to call: it may give up 2.0% +/- ? of win chance."),
        (0.03, 0.01, "It is about as good as the best, and gives up 3.0% +/- 1.0 of win chance."),
        (0, 0.012, "No better move was found, though one may be up to 1.2% ahead."),
        (0, 0, "No better move was found."),
    ],
)
def test_a_grade_words_its_verdict(loss, margin, words):
    move, other = solver.new(seed=1).moves()[:2]
    grade = Grade(move, other if loss else move, loss, margin)
    assert grade.verdict_words == grade.to_dict()["verdict_words"] == words


def test_a_summary_words_its_findings():
    review = solver.review(missed_win(), nodes=NODES)
    assert review.count_words(2) == "1 mistake in 1 move"
    summary = replace(
        solver.review_many([review], me=2).summary,
        loss=Average(0.021, 0.014, 0.028, 80),
        halves=(Average(0.03, 0.028, 0.032, 40), Average(0.01, 0.008, 0.012, 40)),
        level=Average(6.0, 5.2, 6.0, 80),
        top_level=6,
        causes=(solver.CauseCount("wins", "Missing a forced win", LOOK_FIRST, 1, 0.9),),
        luck=Average(0.05, -1, 1, 1),
    )
    assert summary.count_words == "1 game, 1 mistake in 80 moves"
    assert {finding.title: str(finding) for finding in summary.findings} == {
        "Loss per move": "2.1 (1.4 to 2.8)",
        "Trend": "improving (3.0 in the earlier games, 1.0 in the later)",
        "Plays like": "roughly level 6 or stronger (5.2 to 6.0)",
        "Luck per game": "+5.0",
        "Costliest habit": "Missing a forced win (1 mistake, which cost 90% of a win)",
        "To practise": LOOK_FIRST,
    }


def test_only_a_proven_move_is_shown_as_certain():
    move = solver.new(seed=1).moves()[0]
    ranked = solver.RankedMove(move, 1.0, 0.01, None, (move,), 100)
    assert (ranked.win_words, replace(ranked, proven="win").win_words) == ("99.9%", "100.0%")


def test_a_comparison_words_its_gap_and_its_rollouts():
    comparison = solver.compare(solver.new(seed=1), ["take wug", "take wur"], nodes=40, seed=1)
    first, second = comparison.moves
    comparison = replace(
        comparison,
        moves=(replace(first, win=0.5, margin=0.03), replace(second, win=0.6, margin=0.04)),
        rollout=solver.Rollout(100, (0.4, 0.6), -0.2, -0.3, -0.1),
    )
    assert comparison.gap_words == "-10.0% +/- 5.0 of win chance for take wug over take wur."
    assert comparison.rollout_words == (
        "-20.0 (95%: -30.0 to -10.0), which favours take wur. "
        "The moves won 40.0% and 60.0% of 100 games each, luck taken off."
    )

"""Where a review spends its searches, and how far its figures can be trusted."""

from contextlib import closing
from dataclasses import replace

import pytest
from coach.blunders import NODES, WIN, missed_win, planted
from splendor.tables import position
from terminal.games import self_play

import solver
from solver import GAMES, Grade, InputError, review
from solver._coach import passes
from solver._coach.grading import Matchup
from solver._coach.passes import ReviewPasses, SearchedDecision, budget_for
from solver._coach.records import decisions_of
from solver._coach.searches import SearchPool
from solver._jobs import finish


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_threads_change_nothing_and_every_loss_has_a_margin(game):
    record = self_play(game, 4, moves=14)
    one, three = (review(record, nodes=NODES, threads=n).to_dict() for n in (1, 3))
    assert one == three != review(record, nodes=NODES, seed=1).to_dict()
    assert any(turn["loss"] for turn in one["turns"])
    assert all(0 < turn["margin"] <= 1 for turn in one["turns"] if turn["loss"])


@pytest.mark.slow
def test_the_default_counts_nodes_and_never_looks_at_the_clock(monkeypatch):
    limits, analyse = [], solver.Engine.analyse

    def noted(engine, table, time=None, nodes=None, **options):
        limits.append((time, nodes))
        return analyse(engine, table, time, nodes, **options)

    monkeypatch.setattr(solver.Engine, "analyse", noted)
    monkeypatch.setattr(passes, "LONGEST_NODES", 5000)
    review(self_play("splendor", 4, moves=4))
    assert {time for time, _ in limits} == {None}
    assert max(nodes for _, nodes in limits) == 5000


@pytest.mark.parametrize(("moves", "most"), [(10, 2e6), (55, 4e6), (150, 5.5e6), (600, 5.5e6)])
def test_the_default_search_of_a_game_is_bounded(moves, most):
    budget = budget_for(moves, None, None, 1)
    first = budget.stages[0]
    assert budget.longest.nodes * (moves * (first.move_cost + first.luck) + budget.rechecks) < most


def test_a_review_is_deepened_with_four_times_the_search(monkeypatch, searched):
    monkeypatch.setattr(passes, "LONGEST_NODES", 400)
    record = missed_win()
    record.tags.update(result="Bob resigned", date="2030-01-02")
    first = replace(review(record), source="game.txt")
    assert max(nodes for _, nodes in searched) == 400
    deeper = review(first, depth=2)
    assert max(nodes for _, nodes in searched) == 1600
    assert (first.depth_words, deeper.depth_words) == ("depth 1", "depth 2")
    assert deeper == replace(review(record, depth=2), source="game.txt")
    searched.clear()
    assert solver.review_many(deeper, depth=1).games == (deeper,) and not searched
    assert solver.review_many(first, depth=2).games == (deeper,)


@pytest.mark.parametrize("options", [{"depth": 0}, {"depth": 5}, {"depth": 2, "nodes": 10}])
@pytest.mark.parametrize("call", [review, solver.review_many, solver.puzzles])
def test_a_bad_depth_is_named(call, options):
    with pytest.raises(InputError) as raised:
        call(missed_win(), **options)
    assert raised.value.field == "depth"


@pytest.mark.parametrize("game", GAMES)
def test_a_blunder_is_found_and_explained_in_every_game(game):
    (turn,) = review(planted(game), nodes=2000).turns
    assert turn.mistake and turn.loss > 0.25
    assert turn.reason == " ".join(map(str, turn.reasons)) and turn.outlook


def test_a_suspected_mistake_is_searched_again_and_a_sound_move_is_not(searched):
    start = missed_win().start
    for move, longest in (WIN, NODES // 2), ("take ugr", NODES):
        searched.clear()
        review(solver.loads(f"{start}\n{move}"), nodes=NODES)
        assert max(nodes for table, nodes in searched if table == start) == longest


def passes_with(lines, values):
    """Passes that hold these values: of each move played, and of its rival, for the mover."""
    record = solver.loads(f"{position()}\n{lines}")
    found = ReviewPasses(budget_for(2, None, NODES, 1), SearchPool(1, 0, None))
    for decision, (own, other) in zip(decisions_of(record)[1], values, strict=True):
        rival = decision.position.parse_move("take kk")
        ranked = [
            solver.RankedMove(move, win, 0.01, None, (move,), 100, 0.01)
            for move, win in ((decision.move, own), (rival, other))
        ]
        shares = (own, 1 - own) if decision.seat == 1 else (1 - own, own)
        found.searched.append(SearchedDecision(decision, Matchup(*ranked, shares), (0, 0), 0, ()))
    return found


def test_a_refutation_found_later_is_charged_to_the_move_that_allowed_it():
    found = passes_with("take wug\ntake wur", [(0.5, 0.48), (0.8, 0.6)])
    first, second = (verdict.matchup.grade for verdict in found.assessments((0.2, 0.8)))
    assert (first.loss, str(first.best), second.loss) == (0.28, "take kk", 0)
    assert first.uncertain, "until a recheck shows that the rival escapes it"


@pytest.mark.parametrize(("own_line", "line"), [(2, ["take wug", "take wur"]), (1, ["take wug"])])
def test_that_moves_line_shows_the_refutation_unless_chance_comes_first(own_line, line):
    found = passes_with("take wug\ntake wur", [(0.5, 0.48), (0.8, 0.6)])
    first, second = (searched.matchup for searched in found.searched)
    expected = (first.played.move, second.alternative.move)[:own_line]
    found.searched[0].matchup = first._replace(played=replace(first.played, line=expected))
    played = found.assessments((0.2, 0.8))[0].matchup.played
    assert (played.win, list(map(str, played.line))) == (pytest.approx(0.2), line)


def test_what_follows_a_draw_does_not_change_the_grade_of_the_move_before():
    found = passes_with("reserve 7w draw 7u\ntake wur", [(0.5, 0.48), (0.8, 0.6)])
    verdict = found.assessments((0.2, 0.8))[0]
    assert (verdict.matchup.grade.loss, verdict.jump) == (0, pytest.approx(0.3))


def test_a_jump_without_a_cause_sends_both_positions_and_the_draw_back(searched):
    found = passes_with("reserve 7w draw 7u\ntake wur", [(0.5, 0.48), (0.8, 0.6)])
    calm = passes_with("reserve 7w draw 7u\ntake wur", [(0.5, 0.48), (0.5, 0.48)])
    spent = []
    progress = spent.append
    with closing(found.pool), closing(calm.pool):
        finish(calm.recheck((0.5, 0.5), progress))
        assert not searched and not spent
        finish(found.recheck((0.2, 0.8), progress))
    assert [(one.stage, one.luck_stage) for one in found.searched] == [(1, 1), (1, 0)]
    assert len({table for table, _ in searched}) > 10  # the other cards too


@pytest.mark.parametrize(
    ("loss", "margin", "verdict"),
    [
        (0.17, 0.05, "mistake"),
        (0.17, 0.2, "uncertain"),
        (0, 1, "uncertain"),
        (0.03, 0.01, "sound"),
        (0.045, 0.06, "sound"),
    ],
)
def test_a_grade_has_one_verdict(loss, margin, verdict):
    grade = Grade(*position().moves()[:2], loss, margin).to_dict()
    assert [key for key in ("mistake", "uncertain", "sound") if grade[key]] == [verdict]


def test_a_large_uncertain_loss_is_said_to_be_so(command, tmp_path):
    found = review(missed_win(), nodes=NODES)
    turn = replace(found.turns[0], loss=0.17, margin=0.2, reasons=(), outlook=())
    replace(found, turns=(turn,)).save(tmp_path / "review.json")
    shown = command("review", tmp_path / "review.json", "--details").stdout
    assert "Too uncertain to call: move 1 (17.0% +/- 20.0)" in shown


def test_progress_rises_to_its_end():
    told = []
    review(self_play("splendor", 4, moves=8), nodes=50, progress=lambda *pair: told.append(pair))
    assert told == sorted(told) and told[0][0] == 0 and told[-1][0] == told[-1][1]


@pytest.mark.parametrize("limits", [{"time": 0}, {"nodes": 0}, {"threads": 0}, {"seed": "a"}])
@pytest.mark.parametrize("call", [review, solver.review_many, solver.puzzles])
def test_a_bad_limit_is_named(call, limits):
    with pytest.raises(InputError) as raised:
        call(missed_win(), **limits)
    assert [raised.value.field] == [*limits]

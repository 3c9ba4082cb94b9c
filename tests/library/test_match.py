"""Python functions as players."""

import threading

import pytest

import solver
from solver import GAMES, InputError


def first(view):
    return view.moves()[0]


def blind(view):
    assert view == view.view(view.turn)
    return max(map(str, view.moves()), key=lambda move: move.startswith("reserve L"))


@pytest.mark.parametrize("game", GAMES)
def test_a_function_may_return_a_move_or_its_text(game):
    scores = [
        solver.match(bot, "greedy", game=game, games=4, seed=1).to_dict()
        for bot in (first, lambda view: str(first(view)))
    ]
    assert [(one["forfeits"], one["games"]) for one in scores] == [(0, 4)] * 2
    assert scores[0]["score"] == scores[1]["score"]


def test_a_function_that_calls_the_engine_beats_random():
    engine = solver.Engine(seed=1)
    result = solver.match(lambda view: engine.choose(view, nodes=50), "random", games=4, seed=1)
    assert result.score.value == 1


def test_a_function_sees_only_its_own_view():
    assert solver.match(blind, blind, games=2, seed=1).forfeits == 0


@pytest.mark.parametrize("answer", ["buy 7w", None, "reserve L1 draw 3k"])
def test_a_bad_answer_forfeits(answer):
    heard = []
    result = solver.match(
        lambda _: answer, "random", games=2, progress=lambda _, o: heard.append(o)
    )
    assert (result.forfeits, result.score.value) == (2, 0)
    assert all(repr(answer) in outcome.forfeit[1] for outcome in heard)


def test_an_exception_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        solver.match(lambda view: 1 / 0, "random", games=2)


def test_other_processes_refuse_a_function_that_they_cannot_import():
    with pytest.raises(InputError, match="leave out jobs"):
        solver.match(lambda view: first(view), "random", jobs=1)


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [None, 1])
@pytest.mark.parametrize("after", [0, 5])
def test_a_cancelled_match_gives_its_whole_deals(jobs, after):
    cancel = threading.Event()
    if not after:
        cancel.set()

    def progress(result, outcome):
        if outcome.number + 1 == after:
            cancel.set()

    result = solver.match(
        "greedy", "random", games=1000, jobs=jobs, progress=progress, cancel=cancel
    )
    assert result.to_dict()["games"] == after // 2 * 2
    assert f"{result.games}: " in str(result)

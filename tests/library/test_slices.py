"""Without threads, long jobs run in slices of bounded work, and give the same results."""

import json
import random
import subprocess
import sys
import threading
from base64 import b64encode
from contextlib import closing
from functools import cache
from itertools import zip_longest
from threading import Event

import pytest
from coach.blunders import missed_win
from terminal.games import self_play
from web.games import shelve, splendor

import solver
from solver import _defaults
from solver._core.search.mcts import Tree
from solver._core.search.proof import Prover
from solver._engine import continuation, resources, search
from solver._jobs import resumable
from solver._web import reviews
from solver._web.routes import Routes

OPENING = splendor()


@cache
def ending(game="splendor"):
    """A position in which the prover needs several slices."""
    positions = [p for p in self_play(game, 3, (4, 4)).positions() if p.turn]
    return positions[-5]


def forbid_threads(monkeypatch):
    def start(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(_defaults, "HAS_THREADS", False)
    monkeypatch.setattr(threading.Thread, "start", start)
    continuation._cache_entry.cache_clear()


@pytest.fixture
def routes(monkeypatch, tmp_path):
    forbid_threads(monkeypatch)
    return Routes(tmp_path, [], random.Random(1))


def begin(routes, route, **fields):
    return routes.answer(route, json.dumps(fields).encode(), Event())


def result(answer):
    *earlier, last = filter(None, answer)
    assert last.last and last.status == 200, last.text
    assert not any(line.last for line in earlier)
    return json.loads(last.text)["result"]


def run_until_progress(answer):
    assert "progress" in json.loads(next(filter(None, answer)).text)


def figures(analysis):
    return analysis.win, analysis.moves, analysis.nodes


def puzzle_figures():
    return solver.puzzles([missed_win(), missed_win(12)], nodes=3000, threads=2).to_dict()


def pending_figures():
    session = solver.Session(solver.parse(splendor(p1="3w3u2g2r/-/0/-")), seed=1)
    return figures(solver.Engine(seed=1).analyse_pending(session.begin("reserve 7w"), nodes=20_000))


JOBS = {
    **{
        game: lambda game=game: figures(solver.analyse(ending(game), nodes=20_001, seed=1))
        for game in solver.GAMES
    },
    "pending": pending_figures,
    "bot": lambda: solver.Session.new(seed=1, seats=[8, 8]).bot_move(nodes=9000),
    "many": lambda: list(map(figures, solver.analyse_many([ending()] * 2, nodes=5000, seed=1))),
    "outlook": lambda: solver.outlook(solver.analyse(ending(), nodes=5000, seed=1)).to_dict(),
    "compare": lambda: solver.compare(
        solver.parse(OPENING), ["take wug", "take kk"], nodes=50_000, rollouts=5, seed=1
    ).to_dict(),
    "review": lambda: solver.review(self_play("glass", 1, moves=6), nodes=6000, threads=2),
    "puzzles": puzzle_figures,
}


@pytest.mark.parametrize("name", JOBS)
def test_a_seeded_result_is_the_same_without_threads(name, monkeypatch):
    with_threads = JOBS[name]()
    forbid_threads(monkeypatch)
    assert JOBS[name]() == with_threads


def test_without_threads_an_engine_neither_ponders_nor_asks_for_any(monkeypatch):
    alone = solver.analyse(ending(), nodes=5000, seed=1)
    forbid_threads(monkeypatch)
    engine = solver.Engine(threads=4, seed=1)
    assert engine.ponder(ending(), 1) == 0
    assert figures(engine.analyse(ending(), nodes=5000)) == figures(alone)


def test_a_review_that_is_cancelled_without_threads_keeps_the_moves_it_has_graded(monkeypatch):
    forbid_threads(monkeypatch)
    record, cancel = self_play("splendor", 1, moves=6), Event()
    found = solver.review(
        record, nodes=5000, progress=lambda done, _: done == 2 and cancel.set(), cancel=cancel
    )
    assert (len(found.turns), found.complete) == (2, False)


def test_two_searches_that_take_turns_on_one_engine_do_not_share_a_tree(monkeypatch):
    forbid_threads(monkeypatch)
    engine, positions, found = solver.Engine(seed=1), [solver.new(seed=1)] * 2, []
    positions[1] = positions[0].play("take wug")
    alone = [figures(engine.analyse(position, nodes=10_000)) for position in positions]

    async def analyse(position):
        found.append(figures(await resumable(engine.analyse)(position, nodes=10_000)))

    turns = list(zip_longest(*(analyse(position).__await__() for position in positions)))
    assert len(turns) > 4 and found == alone


@pytest.fixture
def work(monkeypatch):
    """The nodes of MCTS and of the prover so far."""
    nodes = {Tree: 0, Prover: 0}

    def counting(kind, counter):
        class Counting(kind):
            def run(self, *arguments):
                before = getattr(self, counter)
                found = super().run(*arguments)
                nodes[kind] += getattr(self, counter) - before
                return found

        return Counting

    monkeypatch.setattr(resources, "Tree", counting(Tree, "simulations"))
    for module in search, continuation:
        monkeypatch.setattr(module, "Prover", counting(Prover, "nodes"))
    monkeypatch.setattr(continuation, "_RESOURCES", resources.SearchResources())
    return nodes


@pytest.mark.parametrize("route", ["review", "progress", "puzzles"])
def test_no_slice_of_a_review_searches_long(route, routes, work, monkeypatch):
    monkeypatch.setattr(reviews, "LIMITS", {"normal": {"nodes": 40_000}})
    worst = solver.analyse(ending(), nodes=2000, seed=1).moves[-1].move
    data = b64encode(f"{ending()}\n{worst}".encode()).decode()
    name = result(begin(routes, "import_file", file="game.txt", data=data))["name"]
    fields = {"name": name, "names": [name], "me": ending().turn, "depth": "normal"}
    slices = []
    work.update(dict.fromkeys(work, 0))
    for line in begin(routes, route, **fields):
        slices.append(tuple(work.values()))
        work.update(dict.fromkeys(work, 0))
        assert line is None or line.status == 200
    simulations, proof_nodes = zip(*slices, strict=True)
    assert max(simulations) < 20_000 < 80_000 < sum(simulations)
    assert max(proof_nodes) < 100_000 < 300_000 < sum(proof_nodes)


TWO_MOVES = {"position": OPENING, "move": "take wug", "best": "take kk"}
LONG_SEARCHES = {
    "analyse": {"position": OPENING},
    "bot": {"name": "bots_turn"},
    "hint": {"name": "game", "position": OPENING},
    "compare": TWO_MOVES,
    "retry": TWO_MOVES,
    "rollouts": TWO_MOVES | {"games": 10_000, "gap": 0, "margin": 0},
}


@pytest.mark.parametrize("route", LONG_SEARCHES)
def test_a_move_is_entered_during_a_search_which_then_stops(route, routes, work, tmp_path):
    shelve(tmp_path, OPENING)
    shelve(tmp_path, OPENING, "take wug", name="bots_turn", level=8)
    answer = begin(routes, route, **LONG_SEARCHES[route], time=60, page="a", serial=1)
    for _ in range(20):
        line = next(answer)
        assert not (line and line.last)
    assert work[Tree] < 20 * 3000
    state = result(begin(routes, "move", name="game", position=OPENING, move="take wug"))
    assert [entry["move"] for entry in state["log"]] == ["take wug"]
    result(begin(routes, "stop", page="a", serial=2))
    result(answer)
    assert work[Tree] < 500_000 and len(routes.searches) == 0  # enough to explain what it has


def test_closing_an_answer_ends_its_search_and_frees_its_tree(routes, monkeypatch):
    made = []
    monkeypatch.setattr(resources, "Tree", lambda *given: made.append(given[1]) or Tree(*given))
    monkeypatch.setattr(_defaults, "IN_BROWSER", True)
    for _ in range(2):
        with closing(begin(routes, "analyse", position=OPENING, time=60)) as answer:
            run_until_progress(answer)
            assert len(routes.searches) == 1
        assert len(routes.searches) == 0
    assert [size for size in made if size > 20 << 20] == [_defaults.BROWSER_MEMORY << 20]


def test_two_imports_that_take_turns_save_each_game_once(routes, tmp_path):
    text = "\n".join(str(self_play("splendor", seed, moves=4)) for seed in range(3))
    fields = {"file": "games.txt", "data": b64encode(text.encode()).decode()}
    turns = list(zip_longest(*(begin(routes, "import_file", **fields) for _ in range(2))))
    assert len(turns) > 6 and len(list(tmp_path.glob("*.txt"))) == 3


def test_an_unknown_route_is_one_line(routes):
    ((status, text, last),) = begin(routes, "_call")
    assert (status, json.loads(text), last) == (404, {"error": "There is no such route."}, True)


PAGE_SESSION = """
import json, random, sys, threading
for name in "numpy", "starlette", "uvicorn", "ifaddr", "click", "rich":
    sys.modules[name] = None
from solver import _defaults
_defaults.HAS_THREADS, threading.Thread.start = False, None
from solver._web.routes import Routes
routes = Routes(None, [], random.Random(1))

def ask(route, **fields):
    *_, last = routes.answer(route, json.dumps(fields).encode(), threading.Event())
    return json.loads(last.text)["result"]

for game in ask("setup")["games"]:
    name = ask("start", game=game["name"], seat=2, level=8)
    position = ask("bot", name=name, time=0.01)["view"]["text"]
    ask("analyse", position=position, time=0.01)
    ask("resign", name=name)
    ask("puzzles", names=[name], me=2, depth="quick")
    print(len(ask("review", name=name, depth="quick")["turns"]))
"""


@pytest.mark.slow
def test_the_routes_need_no_package_that_the_browser_lacks():
    run = subprocess.run([sys.executable, "-c", PAGE_SESSION], capture_output=True, text=True)
    assert run.stdout.split() == ["1"] * len(solver.GAMES), run.stderr

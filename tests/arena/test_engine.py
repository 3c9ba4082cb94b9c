import io
import json
import sys

import pytest

from solver import GAMES
from solver._arena.programs import join_command
from solver._arena.protocol import MAX_REQUEST, answer_requests
from solver._model.position import new

OPENING = new("splendor", seed=1)
GOOD = {"id": "good", "position": str(OPENING), "nodes": 50, "seed": 1}


def replies(*requests):
    lines = [r if isinstance(r, bytes) else json.dumps(r).encode() for r in requests]
    out = io.BytesIO()
    answer_requests(io.BytesIO(b"\n".join(lines)), out)
    return [json.loads(line, parse_constant=pytest.fail) for line in out.getvalue().splitlines()]


@pytest.mark.parametrize("game", GAMES)
def test_a_reply_is_the_analysis_with_the_id(game):
    position = new(game, seed=1)
    (reply,) = replies({**GOOD, "position": str(position), "game": 4})
    assert (reply["id"], reply["position"]) == ("good", str(position))
    assert reply["best"] == reply["moves"][0]["move"]
    assert reply["best"] in map(str, position.moves())


@pytest.mark.parametrize("searcher", ["mcts", "expectimax"])
def test_legal_limits_the_choice_in_any_spelling(searcher):
    legal = ["reserve L1", "TAKE red, white, blue", "take wur"]
    (reply,) = replies({**GOOD, "searcher": searcher, "legal": legal})
    assert sorted(move["move"] for move in reply["moves"]) == ["reserve L1", "take wur"]


@pytest.mark.parametrize(
    ("request_", "field"),
    [
        (b"hello", "request"),
        (b"\xff\xfe\x00", "request"),
        (b"[1]", "request"),
        pytest.param(b"[" * 100_000, "request", id="deep"),
        pytest.param(b"x" * (2 * MAX_REQUEST + 5), "request", id="long"),
        (b'{"id": NaN}', "id"),
        ({"id": 1}, "position"),
        ({**GOOD, "position": "chess"}, "position"),
        ({**GOOD, "position": "\ud800"}, "position"),
        ({**GOOD, "time": -1}, "time"),
        ({**GOOD, "time": "1"}, "time"),
        ({**GOOD, "nodes": 1.5}, "nodes"),
        ({**GOOD, "nodes": 1e300}, "nodes"),
        ({**GOOD, "threads": 0}, "threads"),
        ({**GOOD, "seed": []}, "seed"),
        ({**GOOD, "searcher": {}}, "searcher"),
        ({**GOOD, "thorough": "yes"}, "thorough"),
        ({**GOOD, "legal": []}, "legal"),
        ({**GOOD, "legal": "take wug"}, "legal"),
        ({**GOOD, "legal": [""]}, "legal"),
        ({**GOOD, "legal": ["take wug", "take rrr"]}, "legal"),
    ],
)
def test_a_bad_line_gets_one_error_and_the_engine_goes_on(request_, field):
    bad, good = replies(request_, GOOD)
    assert bad["error"].startswith(f"{field}:")
    assert bad["id"] == (request_["id"] if isinstance(request_, dict) else None)
    assert good["best"]


def test_marks_blank_lines_nulls_and_whole_floats_are_read():
    odd = json.dumps({**GOOD, "nodes": 5e1, "time": None, "legal": None}).encode()
    plain, other = replies(GOOD, b"  \r", b"\xef\xbb\xbf" + odd + b"\r")
    assert plain["moves"] == other["moves"]


def test_the_search_is_thorough_only_on_request():
    request = {**GOOD, "nodes": 2000}
    plain, off, on = replies(request, {**request, "thorough": False}, {**request, "thorough": True})
    assert plain["moves"] == off["moves"] != on["moves"]


@pytest.mark.slow
def test_the_engine_plays_a_match_as_a_program(play):
    engine = "cmd:" + join_command([sys.executable, "-m", "solver", "engine"])
    result = play(engine, "random", nodes=100)
    assert result.forfeits == 0
    assert 0 < result.sides[0].effort.nodes_per_move <= 100


def test_a_clock_replaces_the_time_limit():
    request = {
        "position": str(OPENING),
        "clock": 0.1,
        "time": 1e6,
        "legal": ["take wur", "take ww"],
    }
    reply, refusal = replies(request, {**request, "clock": -1})
    assert [move["move"] for move in reply["moves"]] == [reply["best"]]
    assert reply["best"] in request["legal"]
    assert refusal["error"].startswith("clock: give a number")

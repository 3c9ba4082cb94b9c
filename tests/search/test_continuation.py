"""A ranked move's continuation: the line that goes on through example draws."""

import pickle
import random

import pytest
from splendor.tables import position
from terminal.games import self_play

import solver
from solver._engine import continuation

TABLES = [("splendor", 2), ("splendor", 3), ("lydia", 2), ("glass", 2), ("glass", 1)]


def played(start, lines):
    for line in lines:
        start = start.play(line)
    return start


def decisions(game, seats, seed=1):
    record = self_play(game, seed, (5,) * seats)
    return [each for each in record.positions() if each.turn]


@pytest.mark.parametrize(("game", "seats"), TABLES)
def test_a_line_follows_the_search_and_goes_on_with_the_score(game, seats):
    start = self_play(game, 1, (3,) * seats, moves=12).position
    for ranked in solver.analyse(start, nodes=300, seed=1).moves[:8]:
        line, now = ranked.continuation, start.view(start.turn)
        assert len(line.steps) >= 6
        assert tuple(step.move for step in line.steps[: len(ranked.line)]) == ranked.line
        for step in line.steps:
            now = now.play(step.line)
            assert (step.position, step.scores) == (now, now.scores)
            assert step.example == bool(step.draws)
        assert not now.chances()


@pytest.mark.slow
@pytest.mark.parametrize(("game", "seats"), TABLES)
def test_a_late_line_reaches_the_end_and_agrees_with_any_proof(game, seats):
    for start in decisions(game, seats)[-4:]:
        for entry in solver.analyse(start, nodes=300, seed=1).to_dict(continuations=True)["moves"]:
            winners = played(start, entry["continuation"]).winners
            assert winners is not None or len(entry["continuation"]) > 6
            if entry["proven"] == "win":
                assert winners == (start.turn,)
            if entry["proven"] == "loss":
                assert winners is not None and start.turn not in winners


def test_a_move_that_loses_by_force_is_shown_to_lose():
    start = position(p2="3w3k/4k/10/-")
    lost = [ranked for ranked in solver.analyse(start, nodes=300, seed=1).moves if ranked.proven]
    assert len(lost) > 10
    assert {str(ranked.continuation.result) for ranked in lost} == {"p2 wins."}


def test_nobody_takes_an_example_card_where_another_would_do():
    start = self_play("splendor", 1, (5, 5), moves=16).position
    lines = [continuation.continue_line(start, [move]) for move in start.moves()[::3]]
    drawn = [{draw.parts.card for step in line.steps for draw in step.draws} for line in lines]
    assert sum(map(len, drawn)) > len(lines)
    for line, cards in zip(lines, drawn, strict=True):
        taken = {step.move.parts.card for step in line.steps if step.move.parts.source == "market"}
        assert not cards & taken


def test_a_rivals_hidden_card_changes_no_line_and_the_json_still_plays_beside_it():
    view = position(p2="1y/-/0/h3")
    ranked = solver.analyse(view, nodes=200, seed=1, moves=["reserve 7w"]).moves[0]
    example = ranked.continuation.steps[0].draws[0].parts.card.name
    start = position(p2=f"1y/-/0/h{example}")
    analysis = solver.analyse(start, nodes=200, seed=1, moves=["reserve 7w"])
    assert analysis.moves[0].continuation == ranked.continuation
    lines = analysis.to_dict(continuations=True)["moves"][0]["continuation"]
    assert len(lines) >= 6 and played(start, lines).turn


def test_only_the_lines_own_seat_is_shown_its_blind_reserve():
    record = solver.Record(position())
    nodes = [record.play(move, random.Random(1)) for move in ("reserve L3", "reserve L2")]
    given = continuation.continue_line(record.start, [*nodes[0].moves, *nodes[1].moves])
    assert given.lines[:2] == (str(nodes[0]), "reserve L2")
    assert not given.steps[0].example
    assert continuation.continue_line(record.start, [nodes[0].move]).steps[0].example


def test_a_line_is_the_same_when_it_is_made_again():
    ranked = solver.analyse(solver.new("lydia", seed=1), nodes=200, seed=1).moves[0]
    first = ranked.continuation
    continuation._cache_entry.cache_clear()
    assert pickle.loads(pickle.dumps(ranked)).continuation == first


def test_no_line_is_made_unless_it_is_asked_for(command, monkeypatch):
    monkeypatch.delattr(continuation, "_cache_entry")
    assert "continuation" not in solver.analyse(position(), nodes=50).to_dict()["moves"][0]
    request = f'{{"position": "{position()}", "nodes": 50}}\n'
    assert '"best"' in command("engine", input=request).stdout

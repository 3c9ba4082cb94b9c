"""Positions with known moves, successors, winners and perft counts."""

import json
from pathlib import Path

import pytest

import solver
from solver._engine.perft import perft

CASES = [
    json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text().splitlines()
]


@pytest.mark.parametrize("case", CASES, ids=[case["about"] for case in CASES])
def test_case(case):
    position = solver.parse(case["position"])
    assert str(position) == case["position"]
    assert sorted(map(str, position.moves())) == sorted(case["moves"])
    assert position.winners == (tuple(case["winners"]) if "winners" in case else None)
    if "play" in case:
        move, after = case["play"]
        assert str(position.play(move)) == after
    for depth, count in enumerate(case.get("perft", ()), 1):
        assert perft(position, depth) == count

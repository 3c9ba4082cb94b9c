"""The reasons for mistakes from whole games, found and tested by search as a user gets them."""

import tomllib
from pathlib import Path

import pytest

import solver
from solver._coach.reasons import explain

FILES = [Path(__file__).with_name("mistakes") / f"{game}.toml" for game in solver.GAMES]
CASES = [case for file in FILES for case in tomllib.loads(file.read_text("utf-8"))["case"]]


def cause(case):
    start = solver.parse(case["position"])
    ranked = (
        solver.analyse(start, nodes=20_000, seed=1, threads=1, moves=[case[move]]).moves[0]
        for move in ("better", "played")
    )
    return explain(*ranked)[0]


def cases(key):
    return [pytest.param(case, id=case["name"]) for case in CASES if key in case]


@pytest.mark.parametrize("case", cases("says"))
def test_the_cause_is_named(case):
    found = cause(case)
    assert case["says"] in found.sentence.words
    assert found.kind == case["kind"]


@pytest.mark.parametrize("case", cases("avoids"))
def test_what_is_true_of_both_moves_is_not_told(case):
    assert case["avoids"] not in cause(case).sentence.words

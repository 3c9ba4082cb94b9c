import json
import pickle
import subprocess
import sys
from dataclasses import fields, is_dataclass
from pathlib import Path

import pytest
from boards.playouts import SAMPLES, every_seat_count, sample

import solver
from solver import glass, lydia, splendor

MODULES = {"splendor": splendor, "lydia": lydia, "glass": glass}
# Positions with their terminal boards.
DIAGRAMS = Path(__file__).with_name("diagrams.jsonl").read_text().splitlines()


def check_immutable(value):
    if is_dataclass(value):
        assert type(value).__dataclass_params__.frozen and not hasattr(value, "__dict__")
        value = tuple(getattr(value, field.name) for field in fields(value))
    if isinstance(value, tuple):
        for item in value:
            check_immutable(item)
    else:
        assert value is None or type(value) in (bool, int, str)


@pytest.mark.slow
@every_seat_count()
def test_boards_and_parts_are_immutable_values_with_plain_json(game, players):
    for _, move, position in sample(game, players):
        board, parts = position.board, move.parts
        assert type(board) is MODULES[game].Board
        assert type(parts) is MODULES[game].Parts
        check_immutable((board, parts))
        assert pickle.loads(pickle.dumps((board, parts))) in {(board, parts)}
        for data in position.to_dict(), move.to_dict():
            assert json.loads(json.dumps(data)) == data


def test_counts_name_every_colour():
    position = solver.new(seed=1).play("take rr")
    tokens = position.board.players[0].tokens
    assert (tokens.red, tokens["red"], tokens.white, tokens.total) == (2, 2, 0, 2)
    assert tokens and not tokens - splendor.Gems(red=3)
    assert "total" not in tokens
    none = dict.fromkeys(["white", "blue", "green", "red", "black", "gold"], 0)
    assert position.to_dict()["players"][0]["tokens"] == tokens == none | {"red": 2}
    custom = solver.new("glass", components=SAMPLES / "glass-set-1.toml")
    materials = custom.play("bid 1 2 3 roll aao take").board.players[0].materials
    assert materials == {"amber": 2, "jade": 0, "ore": 1}


def test_a_board_imports_no_other_game():
    code = "import solver, sys; solver.new().board; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "solver._games.splendor.board" in loaded
    assert not {"solver._games.lydia", "solver._games.glass", "msgspec"} & set(loaded)


@pytest.mark.parametrize("number", range(len(DIAGRAMS)))
def test_a_position_has_its_known_diagram(number):
    known = json.loads(DIAGRAMS[number])
    lines = solver.parse(known["position"]).diagram()
    assert ["".join(text for text, _ in line) for line in lines] == known["lines"]

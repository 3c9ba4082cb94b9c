"""The Python face: values, and checks at the boundary."""

import io
import pickle
import random
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest

import solver
from solver import perft
from solver._engine.perft import FirstChance
from solver._games.registry import notation_for
from solver._model.position import play_events

OPENING = solver.new(seed=1)


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, solver._cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "rich", "solver._core.rules"} & set(loaded)


def test_every_export_exists():
    assert all(getattr(solver, name) for name in solver.__all__)
    assert not hasattr(solver, "analyze_everything")


def test_a_repr_rebuilds_its_position():
    assert eval(repr(OPENING)) == OPENING


def test_playing_leaves_the_position_alone():
    before = str(OPENING)
    assert OPENING.play("take wug") != OPENING
    assert notation_for(OPENING._game).format(OPENING._state) == before
    with pytest.raises(AttributeError):
        OPENING.turn = 2


def test_a_move_from_another_position_is_checked():
    double = next(move for move in OPENING.moves() if str(move) == "take rr")
    with pytest.raises(solver.IllegalMoveError):
        OPENING.play(double).play(double)


def test_an_rng_settles_chance_and_repeats():
    first, second = (OPENING.play("reserve 1.1", rng=random.Random(3)) for _ in range(2))
    assert (first, first.turn) == (second, 2)


@pytest.mark.parametrize(
    ("call", "field"),
    [
        (lambda: solver.parse(None), "position"),
        (lambda: solver.parse(b"splendor"), "position"),
        (lambda: solver.parse(""), "position"),
        (lambda: solver.parse(str(OPENING), components=3), "components"),
        (lambda: solver.parse(str(OPENING), components="cards.toml"), "components"),
        (lambda: solver.new("chess"), "game"),
        (lambda: solver.new(players=5), "players"),
        (lambda: solver.new(players=2.0), "players"),
        (lambda: solver.new(seed="one"), "seed"),
        (lambda: solver.new(rules=None), "rules"),
        (lambda: solver.new(rules="more"), "rules"),
        (lambda: OPENING.play(7), "move"),
        (lambda: OPENING.play("take wug", rng=7), "rng"),
        (lambda: OPENING.view(0), "seat"),
        (lambda: OPENING.view(2**70), "seat"),
        (lambda: perft(OPENING, -1), "depth"),
    ],
)
def test_a_bad_argument_is_a_value_error_that_names_it(call, field):
    with pytest.raises(ValueError, match=f"^{field}: "):
        call()


def test_perft_gives_a_blind_reserve_its_card_before_later_draws():
    def slowly(position, depth):
        if depth == 1:
            return len(position.moves())
        after = (play_events(position, move, FirstChance())[0] for move in position.moves())
        return sum(slowly(child, depth - 1) for child in after)

    # The first unseen card, 2r1k, is one that p1 could buy.
    position = solver.parse(
        "L3=-,-,-,- L2=-,-,-,- L1=3k,3r,3w,3u nobles=- p1=2r1k/-/0/- p2=-/-/0/- turn=1"
    )
    assert perft(position, 3) == slowly(position, 3)


def test_a_pickle_carries_its_custom_set(tmp_path):
    stand_in = files("solver._games.lydia") / "stand-in.toml"
    path = tmp_path / "mine.toml"
    path.write_bytes(stand_in.read_bytes())
    position = solver.new("lydia", seed=1, components=path)
    saved = pickle.dumps(position)
    path.unlink()
    assert pickle.loads(pickle.dumps(pickle.loads(saved))) == position


def test_pickles_name_only_public_classes():
    class PublicUnpickler(pickle.Unpickler):
        def find_class(self, module, name):
            assert module in ("solver", "builtins"), f"{module}.{name} is not promised to stay"
            return super().find_class(module, name)

    record = solver.loads(f"# above\n{OPENING}\nreserve L1 draw 3w  # beside\n# below\n")
    node = record.end
    for value in record, node.position, node.moves, node.comment:
        assert PublicUnpickler(io.BytesIO(pickle.dumps(value))).load() == value


def test_stored_errors_load():
    sample = Path(__file__).parents[1] / "samples" / "errors-1.pickle"
    errors, messages = zip(*pickle.loads(sample.read_bytes()), strict=True)
    assert [str(error) for error in errors] == list(messages)
    kinds = solver.IllegalMoveError, solver.IllegalMoveError, solver.NotationError
    assert all(map(isinstance, errors, kinds)) and len(errors) == len(kinds)

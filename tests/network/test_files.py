import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import solver
from solver import GAMES
from solver._engine.networks import Metadata, Weights, load_weights, shipped_weights

SAMPLES = Path(__file__).parents[1] / "samples"
SAMPLE = SAMPLES / "train-1/best.npz"
SOLO = solver.new("glass", players=1, seed=1)


def refusal(path, position=SOLO):
    with pytest.raises(solver.InputError) as caught:
        solver.analyse(position, nodes=10, evaluator=path)
    assert str(path) in str(caught.value)
    return str(caught.value)


def rewritten(tmp_path, member, change):
    path = tmp_path / "changed.npz"
    with zipfile.ZipFile(SAMPLE) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))
    return path


def saved(array):
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("game", "seats"),
    [(name, seats) for name in GAMES for seats in solver.game_info(name).players],
)
def test_a_network_ships_for_every_game_and_seat_count(game, seats):
    position = solver.new(game, players=seats, seed=1)
    assert seats in shipped_weights(position._game).metadata.seats
    assert not any("network" in note for note in solver.analyse(position, nodes=50).notes)


def test_shipped_networks_are_under_four_megabytes():
    sizes = [path.stat().st_size for path in Path(solver.__file__).parent.rglob("*.npz")]
    assert 0 < max(sizes) < 4_000_000


def test_analysis_says_when_a_position_is_outside_training():
    notes = solver.analyse(solver.new(rules="target=21", seed=1), nodes=50).notes
    assert not any("not trained" in note for note in notes)
    notes = solver.analyse(solver.new(rules="target=30", seed=1), nodes=50).notes
    assert any("not trained" in note and "30" in note for note in notes)
    notes = solver.analyse(solver.new("glass", seed=1), nodes=50, evaluator=SAMPLE).notes
    assert any("not trained" in note and "2 players" in note for note in notes)


def test_format_1_opens_and_judges_as_it_did():
    weights = load_weights(SAMPLE)
    assert (weights.metadata.game, weights.metadata.seats, weights.metadata.games) == (
        "glass",
        (1,),
        4,
    )
    assert weights.evaluator(SOLO._game).shares(SOLO._state) == pytest.approx([0.525468], abs=1e-5)


def test_format_2_opens_with_its_constants():
    evaluator = load_weights(SAMPLES / "network-2.npz").evaluator(SOLO._game)
    assert evaluator.search_constants == {"cpuct": 0.2, "killer_prior": 0.3}
    assert evaluator.shares(SOLO._state) == pytest.approx([0.525468], abs=1e-5)


def test_format_3_opens_with_its_constants():
    evaluator = load_weights(SAMPLES / "network-3.npz").evaluator(SOLO._game)
    assert evaluator.search_constants == {"cpuct": 0.2, "root_policy_temperature": 1.25}
    assert evaluator.shares(SOLO._state) == pytest.approx([0.525468], abs=1e-5)


@pytest.mark.parametrize(("trust", "temperature"), [(0.5, 2), (8, 0.125), (0, float("inf"))])
def test_every_constant_of_format_2_is_renamed_and_saved_again(tmp_path, trust, temperature):
    old = "explore growth settled first_play widening narrowing discount softening killer secrecy"
    new = (
        "cpuct cpuct_growth cpuct_taper fpu_reduction widening_factor widening_reduction "
        "luck_discount policy_softening killer_prior secrecy_rounds"
    )
    stored, expected = (
        {name: index / 16 for index, name in enumerate(names.split())} for names in (old, new)
    )
    fields = {"format": 2, "constants": {"1": stored | {"trust": trust}}}
    path = rewritten(tmp_path, "about.json", lambda text: json.dumps(json.loads(text) | fields))
    weights = load_weights(path)
    assert weights.metadata.constants == {1: expected | {"root_policy_temperature": temperature}}
    assert Weights.from_bytes(weights.to_bytes(), "").metadata == weights.metadata
    assert solver.analyse(SOLO, nodes=100, evaluator=path).nodes == 100


@pytest.mark.parametrize(("seats", "same"), [(1, False), (2, True)])
def test_a_files_constants_steer_the_search_at_their_seat_count(seats, same):
    position = solver.new("glass", players=seats, seed=1)
    general, tuned = (
        [move.nodes for move in solver.analyse(position, nodes=2000, seed=1, evaluator=path).moves]
        for path in (SAMPLE, SAMPLES / "network-2.npz")
    )
    assert (general == tuned) == same


def test_a_released_splendor_network_keeps_the_constants_that_it_was_played_with(tmp_path):
    path, data = tmp_path / "old.npz", splendor_network_without_plans().to_bytes()
    with zipfile.ZipFile(io.BytesIO(data)) as new, zipfile.ZipFile(path, "w") as old:
        about = json.loads(new.read("about.json")) | {"format": 1}
        del about["constants"]
        for name in new.namelist():
            old.writestr(name, json.dumps(about) if name == "about.json" else new.read(name))
    two, three = (load_weights(path).evaluator(solver.new(players=n)._game) for n in (2, 3))
    assert (two.search_constants["cpuct"], three.search_constants) == (0.32, {})


def patterned(shape, most, dtype):
    """Arbitrary numbers within `most` of zero, the same in every NumPy."""
    places = np.arange(np.prod(shape), dtype=np.int64).reshape(shape)
    return (places * places % 10_007 % (2 * most + 1) - most).astype(dtype)


def splendor_network_without_plans():
    layers = {
        "rows": patterned((8524, 128), 20, np.int8),
        "gains": np.full(128, 8, np.int16),
        "offsets": np.full(128, 1000, np.int16),
        "weights": patterned((16, 64, 4), 60, np.int8),
        "scales": np.full(64, 3e-5, np.float32),
        "biases": np.full(64, 0.3, np.float32),
        "value": patterned((6, 32), 400, np.int16),
        "policy": patterned((2223, 32), 400, np.int16),
    }
    return Weights(Metadata("splendor", "596ca2b5ff5a", "", (2, 3), 1), layers, "old")


# The shares are those that the engine gave when its Splendor features ended before the plans.
@pytest.mark.parametrize("shares", [[0.139945, 0.860055], [0.070643, 0.787678, 0.141680]])
def test_a_network_from_before_the_plan_features_judges_as_it_did(tmp_path, shares):
    table, path = solver.new(players=len(shares), seed=1), tmp_path / "old.npz"
    path.write_bytes(splendor_network_without_plans().to_bytes())
    old = load_weights(path)
    assert old.evaluator(table._game).shares(table._state) == pytest.approx(shares, abs=1e-5)


def test_weights_survive_saving():
    weights = load_weights(SAMPLE)
    again = Weights.from_bytes(weights.to_bytes(), "copy")
    assert again.metadata == weights.metadata
    assert all(np.array_equal(again.layers[key], layer) for key, layer in weights.layers.items())


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"not a network",
        lambda data: data[: len(data) // 2],
        lambda data: data[:5000] + bytes([data[5000] ^ 1]) + data[5001:],
        lambda data: data.replace(b"\n", b"\r\n"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, damage):
    path = tmp_path / "damaged.npz"
    path.write_bytes(damage(SAMPLE.read_bytes()))
    assert "damaged" in refusal(path)


@pytest.mark.parametrize(
    ("member", "array", "cause"),
    [
        ("rows.npy", np.zeros((10, 128), np.int8), "wrong shapes"),
        ("rows.npy", np.zeros(128, np.int8), "damaged"),
        ("policy.npy", np.zeros((10, 32), np.int16), "wrong shapes"),
        ("value.npy", np.zeros((6, 32), np.float32), "wrong kind of number"),
        ("scales.npy", np.full(64, np.nan, np.float32), "wrong kind of number"),
        ("rows.npy", np.array([print], object), "wrong kind of number"),
    ],
)
def test_a_wrong_layer_is_refused(tmp_path, member, array, cause):
    assert cause in refusal(rewritten(tmp_path, member, lambda _: saved(array)))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"format": 4}, "version 4"),
        ({"format": 3, "constants": {"1": {"explore": 1}}}, "no constant 'explore'"),
        ({"format": 3, "constants": {"1": {"root_policy_temperature": 0}}}, "that may be 0"),
        ({"format": 2, "constants": {"1": {"haste": 1}}}, "no constant 'haste'"),
        ({"format": 2, "constants": {"1": {"explore": -1}}}, "'cpuct' that may be -1"),
        ({"format": 2, "constants": {"1": {"explore": "much"}}}, "damaged"),
        ({"format": 2, "constants": [1]}, "damaged"),
        ({"layout": "0123"}, "feature layout is 0123"),
        ({"components": "other"}, "another component set"),
        ({"game": "lydia"}, "for lydia, not for glass"),
        ({"seats": 3}, "damaged"),
        ({"games": "many"}, "damaged"),
    ],
)
def test_a_mismatch_is_named(tmp_path, fields, cause):
    path = rewritten(tmp_path, "about.json", lambda old: json.dumps(json.loads(old) | fields))
    assert cause in refusal(path)


def test_a_missing_file_is_named(tmp_path):
    assert "a file that exists" in refusal(tmp_path / "absent.npz")


def test_a_replaced_file_is_read_again(tmp_path):
    path, weights = tmp_path / "network.npz", load_weights(SAMPLE)
    for games in 1, 1000:
        path.write_bytes(
            Weights(replace(weights.metadata, games=games), weights.layers, "").to_bytes()
        )
        assert load_weights(path).metadata.games == games

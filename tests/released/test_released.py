"""Nothing that was released breaks. The samples and the answers come from the release itself.

A failure here is never mended by writing the samples again. New keys, flags and names are welcome.
"""

import json
import os
import pickle
import shutil
from pathlib import Path

import pytest
from released import probes
from released.probes import GAMES, output

import solver

SAMPLES = Path(__file__).with_name("0.1.0")
EXPECTED = json.loads((SAMPLES / "expected.json").read_text())
POSITIONS = json.loads((SAMPLES / "positions.json").read_text())
BRIEF = "--nodes", 20, "--threads", 1, "--seed", 1


def each(name, values):
    return pytest.mark.parametrize(name, values, ids=lambda value: getattr(value, "name", value))


def files(pattern):
    found = sorted(SAMPLES.glob(pattern))
    assert found, f"no sample is called {pattern}"
    return found


def homes(folder):
    data = dict.fromkeys(["XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"], str(folder / "data"))
    config = dict.fromkeys(["XDG_CONFIG_HOME", "WIN_PD_OVERRIDE_APPDATA"], str(folder / "config"))
    return data | config


def released_part(now, then):
    """Today's JSON, without the keys that were added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: released_part(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(released_part, now, then))
    return now


def lost(now, then):
    gone = {name: sorted(set(then[name]) - set(now[name])) for name in then}
    return {name: keys for name, keys in gone.items() if keys}


@pytest.fixture(autouse=True)
def private_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, value in homes(tmp_path).items():
        monkeypatch.setenv(name, value)


# Positions


def set_of(row):
    return SAMPLES / f"sets/{row['set']}.toml" if "set" in row else None


@each("game", GAMES)
def test_a_position_means_what_it_did(game):
    rows = [row for row in POSITIONS if row["text"].startswith(game)]
    assert rows
    for row in rows:
        facts = probes.object_facts(solver.parse(row["text"], components=set_of(row)))
        assert facts == {key: row[key] for key in facts}


def test_a_seed_deals_the_same_opening():
    rows = [row for row in POSITIONS if "new" in row]
    assert {row["new"]["game"] for row in rows} == set(GAMES)
    for row in rows:
        assert str(solver.new(**row["new"], components=set_of(row))) == row["text"]


@each("path", files("pickles/*.pickle"))
def test_a_pickle_loads_and_can_be_pickled_again(path):
    then = EXPECTED["pickles"][path.stem.partition("-")[0]]
    thing = pickle.loads(path.read_bytes())
    for loaded in thing, pickle.loads(pickle.dumps(thing)):
        assert released_part(probes.object_facts(loaded), then) == then


@each("game", GAMES)
def test_a_pickled_move_can_be_played_in_a_pickled_position(game):
    positions, moves, outcomes = (
        pickle.loads((SAMPLES / f"pickles/{name}-5.pickle").read_bytes())
        for name in ("positions", "moves", "outcomes")
    )
    at = GAMES.index(game)
    assert positions[at] == solver.new(game, seed=1)
    for position, move in zip(positions[at::3], (moves[at], outcomes[at]), strict=True):
        assert move in set(position.moves())
        assert position.play(move) == position.play(str(move))


# Records


@each("name", EXPECTED["records"])
@pytest.mark.slow
def test_a_record_reads_as_it_did(command, name):
    path = shutil.copy(SAMPLES / name, ".")
    read = probes.reading(command, path, *probes.set_flags(Path(name), SAMPLES))
    assert probes.in_brief(read) == EXPECTED["records"][name]


@each("path", files("encoded/*.txt"))
def test_every_encoding_reads_as_written(command, path):
    plain = SAMPLES / "typed/splendor.txt"
    assert output(command, "show", path) == output(command, "show", plain)
    assert output(command, "show", "-", input=path.read_bytes()) == output(command, "show", plain)
    original = plain if "cp1252" in path.name else SAMPLES / "encoded/utf-8.txt"
    assert solver.load(path) == solver.load(original)


UNFINISHED = [
    *(("play --resume", path) for path in files("play/*-open.txt") + files("play/*-custom.txt")),
    *(("play --resume", path) for path in files("page/*-1.txt")),
    *(("table", path) for path in files("table/*.txt")),
]


@pytest.mark.parametrize(("how", "sample"), UNFINISHED, ids=lambda v: getattr(v, "name", v))
@pytest.mark.slow
def test_an_unfinished_game_goes_on_in_its_file(command, how, sample):
    path, custom = shutil.copy(sample, "."), probes.set_flags(sample, SAMPLES)
    before = probes.reading(command, path, *custom)
    move = output(command, "moves", path, *custom).splitlines()[0]
    output(command, *how.split(), path, *custom, *BRIEF, input=f"{move}\n")
    after, known = probes.reading(command, path, *custom), len(before["moves"])
    assert after["moves"][: known - 1] == before["moves"][:-1]
    # A draw joins the move before it.
    assert " ".join(after["moves"][known - 1 :]).startswith(f"{before['moves'][-1]} {move}")


# Games that the page saved


@each("name", EXPECTED["page"])
def test_a_game_from_the_page_opens_as_it_did(tmp_path, name):
    session = solver.GameStore(shutil.copytree(SAMPLES / "page", tmp_path / "games")).open(name)
    then = EXPECTED["page"][name]
    assert probes.saved_game(session).items() <= then.items()
    assert session.over == bool(then["result"])


def test_games_in_the_settings_folder_are_listed_and_go_on(tmp_path):
    shutil.copytree(SAMPLES / "page", tmp_path / "config/solver/games")
    store = solver.GameStore()
    assert {game.name for game in store.games()} == set(EXPECTED["page"])
    for name in (path.stem for path in files("page/*-1.txt")):
        session = store.open(name)
        view, before = session.view(), [str(node) for node in session.record.mainline()]
        move = view.moves()[0]
        session.play(move)
        session = store.open(name)
        *earlier, last = session.record.mainline()
        assert (list(map(str, earlier)), last.move) == (before, move)
        session.undo()
        assert session.view() == view


# Matches, training and networks


def match_arguments(name):
    words = EXPECTED["matches"][name]["arguments"]
    return [word.replace(probes.SET_FOLDER, str(SAMPLES / "sets")) for word in words]


def assert_same_games(folder, name):
    """Tags may be added, and effort depends on the clock."""
    for sample in files(f"matches/{name}/game-*.txt"):
        now, then = (path.read_text().splitlines() for path in (folder / sample.name, sample))
        assert [line for line in now if ": " not in line] == [x for x in then if ": " not in x]
        assert {line for line in then if line.startswith(("match game:", "p1:", "p2:"))} <= set(now)


@each("game", GAMES)
@pytest.mark.slow
def test_a_seeded_match_plays_the_same_games(command, tmp_path, game):
    result = probes.match_result(command, match_arguments(game), tmp_path / "match")
    assert result == EXPECTED["matches"][game]["result"]
    assert_same_games(tmp_path / "match", game)


@each("name", EXPECTED["matches"])
@pytest.mark.slow
def test_a_half_played_match_resumes(command, tmp_path, name):
    if name == "forfeit" and os.name == "nt":
        pytest.skip("its bot is `false`, which Windows lacks")
    folder = shutil.copytree(SAMPLES / "matches" / name, tmp_path / "match")
    settings = folder / "match.json"
    sets = json.dumps(f"{SAMPLES / 'sets'}{os.sep}").strip('"')
    settings.write_text(settings.read_text().replace(f"{probes.SET_FOLDER}/", sets))
    games = sorted(folder.glob("game-*.txt"))
    kept = {path: path.read_bytes() for path in games[::2]}
    for path in games[1::2]:
        path.unlink()
    result = probes.match_result(command, match_arguments(name), folder)
    assert result == EXPECTED["matches"][name]["result"]
    assert {path: path.read_bytes() for path in kept} == kept
    assert_same_games(folder, name)


def test_a_network_file_judges_as_it_did():
    # A position that the release proved lost shows nothing of the network.
    judged = {text: then for text, then in EXPECTED["network"].items() if any(then.values())}
    assert len(judged) >= 5
    for text, then in judged.items():
        now = probes.network_opinion(solver.parse(text), SAMPLES / "network.npz")
        assert now == pytest.approx(then, abs=0.002)


@pytest.mark.slow
def test_a_training_folder_resumes(command, tmp_path):
    pytest.importorskip("torch", reason='it needs PyTorch: pip install -e ".[test,train]"')
    folder = tmp_path / "run"
    shutil.unpack_archive(SAMPLES / "training.zip", folder)
    shutil.copy(SAMPLES / "network.npz", folder / "best.npz")
    before = json.loads((folder / "run.json").read_text())
    output(command, "train", "glass", "--out", folder, "--games", 3, "--jobs", 1)
    after = json.loads((folder / "run.json").read_text())
    assert (after["games"], after["rounds"]) == (3, before["rounds"] + 1)
    assert after["plan"].items() >= (before["plan"] | {"games": 3}).items()
    earlier = after["trials"][: len(before["trials"])]
    assert released_part(earlier, before["trials"]) == before["trials"]


# What a program relies on


@each("name", EXPECTED["flags"])
def test_a_command_keeps_its_flags(command, name):
    assert probes.flags(command, name).items() >= EXPECTED["flags"][name].items()


def test_the_version_can_be_asked_for(command):
    assert output(command, "--version") == f"solver {solver.__version__}\n"


@pytest.mark.slow
def test_the_commands_keep_their_json_keys(command):
    assert lost(probes.command_json(command, SAMPLES), EXPECTED["command keys"]) == {}


def test_the_api_keeps_its_names_and_its_errors_their_bases():
    assert lost(probes.api_names(), EXPECTED["names"]) == {}
    assert all(hasattr(solver, name) for name in EXPECTED["names"]["solver"])
    assert issubclass(solver.InputError, ValueError)
    assert issubclass(solver.NotationError, solver.InputError)
    assert issubclass(solver.IllegalMoveError, solver.InputError)


@each("name", EXPECTED["signatures"])
def test_a_released_call_still_fits(name):
    now, then = probes.parameters(name), EXPECTED["signatures"][name]
    by_place = [row for row in then if row[1] != "KEYWORD_ONLY"]
    assert now[: len(by_place)] == by_place
    defaults, released = ({row[0]: row[2] for row in rows} for rows in (now, then))
    assert defaults.items() >= released.items()
    assert [key for key in defaults if key not in released and defaults[key] is None] == []

import json
import platform
import shutil
import subprocess
import sys
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import pytest
from arena.processes import eventually

import solver
from solver._errors import InputError
from solver._games.tuning import DEFAULT_LEVELS, Handicap

SAMPLE = Path(__file__).parents[1] / "samples" / "match-1"
SAMPLE_PLAYERS = {"a": "greedy", "b": "mcts:nodes=50,eval=heuristic"}


@pytest.fixture
def sample(tmp_path):
    return shutil.copytree(SAMPLE, tmp_path / "match")


def reopen(folder, **changes):
    def unasked(*_):
        raise AssertionError("nothing is left to play")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("solver._arena.match.play_game", unasked)
        return solver.match(**{**SAMPLE_PLAYERS, "games": 2, "out": folder, **changes})


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def test_the_first_format_opens(sample):
    result = reopen(sample)
    assert (result.games, result.to_dict()["settings"]["seed"], result.score.value) == (2, 1, 1)
    assert result.sides[1].effort.nodes_per_move > 0


def test_a_resumed_match_plays_only_what_is_missing_and_ends_the_same(play, tmp_path):
    whole = play("greedy", "greedy", games=12)
    play("greedy", "greedy", games=8, out=tmp_path)
    (tmp_path / "game-000003.txt").unlink()
    (tmp_path / ".game-000009.txt.0a.tmp").write_text("splendor L3")
    kept = {path: path.stat().st_ino for path in tmp_path.glob("game-*")}
    resumed = play("greedy", "greedy", games=12, out=tmp_path, seed=None)
    assert (resumed.games, resumed.score) == (12, whole.score)
    assert resumed.adjusted_score == pytest.approx(whole.adjusted_score)
    assert "7 read from the folder" in str(resumed)
    assert len(list(tmp_path.glob("game-*"))) == 12
    assert kept == {path: path.stat().st_ino for path in kept}


@pytest.mark.parametrize(
    "change", [{"a": "random"}, {"seed": 2}, {"rules": "cap"}, {"players": 3}, {"grace": 5}]
)
def test_other_settings_are_refused(sample, change):
    with pytest.raises(InputError, match=f"whose '{next(iter(change))}' is"):
        reopen(sample, **change)


def test_a_file_that_changes_is_noticed(tmp_path):
    network = tmp_path / "net.npz"
    network.write_bytes(b"old")
    config = solver.match("random", "random", games=2).config
    config = replace(config, digests={network: sha256(b"old").hexdigest()})
    config.check_files()
    network.write_bytes(b"newer")
    with pytest.raises(InputError, match="not the one the match began with"):
        config.check_files()
    network.unlink()
    with pytest.raises(InputError, match="every worker needs it"):
        config.check_files()


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("match.json", '"format": 1', '"format": 2', "reads format 1, not 2"),
        ("match.json", '"seed": 1', '"seed": "one"', "seed: give a whole number"),
        ("match.json", "}", "", "not valid JSON"),
        ("game-000002.txt", "game: 2", "game: 1", "expected '2 of seed 1'"),
        ("game-000002.txt", "A (greedy)", "A (level7)", r"p2: expected 'A \(greedy\)'"),
        ("game-000002.txt", "p1: B", "p1: A", "p1: expected 'B"),
        ("game-000002.txt", "effort a", "note", "effort a"),
        ("game-000002.txt", "take", "tkae", r"line \d+.*delete the file"),
    ],
)
def test_damage_is_named(sample, name, old, new, message):
    edit(sample / name, old, new)
    with pytest.raises(InputError, match=message):
        reopen(sample)


def test_a_record_cut_short_is_not_scored(sample):
    path = sample / "game-000001.txt"
    path.write_text("\n".join(path.read_text().splitlines()[:-4]))
    with pytest.raises(InputError, match="the moves stop before the game ends"):
        reopen(sample)


def test_games_without_their_settings_are_left_alone(sample):
    (sample / "match.json").unlink()
    with pytest.raises(InputError, match=r"no match\.json"):
        reopen(sample)


def test_a_folder_saved_on_windows_and_annotated_reads_the_same(sample):
    before = reopen(sample).to_dict()
    edit(sample / "game-000001.txt", "effort a", "# a close one\nEffort A")
    for path in sample.iterdir():
        path.write_text(path.read_text(), encoding="utf-16", newline="\r\n")
    assert reopen(sample).to_dict() == before


def test_a_second_match_is_kept_out_of_a_folder_in_use(play, tmp_path):
    def intrude(result, outcome):
        with pytest.raises(InputError, match="another program is writing"):
            play("random", "greedy", out=tmp_path)

    assert play("greedy", "random", out=tmp_path, progress=intrude).score.value == 1
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".json", ".txt", ".txt"]


@pytest.mark.slow
def test_of_two_matches_started_together_one_has_the_folder(scripted, tmp_path):
    out, players = tmp_path / "match", (scripted.player("hang-later"), "greedy")
    start = [sys.executable, "-m", "solver", "match", "--out", str(out), "--jobs", "1"]
    matches = {
        pair: subprocess.Popen([*start, *pair, "--grace", "600"], stderr=subprocess.PIPE, text=True)
        for pair in (players, players[::-1])
    }
    try:
        assert eventually(lambda: any(one.poll() is not None for one in matches.values()))
        assert eventually((out / "game-000002.txt").exists)
        ((a, b),) = (pair for pair, one in matches.items() if one.poll() is None)
    finally:
        for one in matches.values():
            one.kill()
        said = {pair: one.communicate()[1] for pair, one in matches.items()}
    assert (matches[b, a].returncode, "another program is writing" in said[b, a]) == (2, True)
    assert solver.match(a, b, out=out, games=2, grace=600).resumed == 2


@pytest.mark.parametrize(
    ("other", "message"), [({"b": "greedy"}, "p1: expected"), ({"rules": "cap"}, "does not start")]
)
def test_a_game_of_another_match_with_the_same_seed_is_refused(sample, tmp_path, other, message):
    solver.match(**{**SAMPLE_PLAYERS, **other}, games=2, seed=1, out=tmp_path / "other")
    shutil.copy(tmp_path / "other" / "game-000002.txt", sample)
    with pytest.raises(InputError, match=message):
        reopen(sample)


def test_the_report_and_the_folder_say_what_played(play, tmp_path):
    result = play("level1", "mcts:nodes=5", out=tmp_path)
    (origin,) = result.to_dict()["origins"]
    assert json.loads((tmp_path / "match.json").read_text())["origins"] == [origin]
    network = Path(solver.__file__).parent / "_games" / "splendor" / "networks" / "splendor-2.npz"
    named = {"name": "splendor-2", "sha256": sha256(network.read_bytes()).hexdigest()}
    assert origin["networks"] == {"a": None, "b": named}
    assert f"splendor-2 ({named['sha256'][:8]}) for B and luck" in str(result)
    assert f"solver {solver.__version__} on {origin['machine']}" in str(result)
    assert platform.machine() in origin["machine"]


def test_a_match_resumed_elsewhere_names_both_places(play, tmp_path, monkeypatch):
    here = play("greedy", "random", out=tmp_path).origins[0].machine
    monkeypatch.setattr("solver._arena.origins.machine_name", lambda: "a laptop")
    play("greedy", "random", out=tmp_path, games=4)
    origins = play("greedy", "random", out=tmp_path, games=4).to_dict()["origins"]
    assert [origin["machine"] for origin in origins] == [here, "a laptop"]


def test_old_games_are_not_credited_to_this_release(sample):
    origins = solver.match(**SAMPLE_PLAYERS, games=4, out=sample).to_dict()["origins"]
    assert [origin["version"] for origin in origins] == [None, solver.__version__]


def test_a_match_does_not_go_on_with_another_shipped_network(play, tmp_path):
    first = play("level5", "random", out=tmp_path).to_dict()["origins"][0]["networks"]["a"]
    edit(tmp_path / "match.json", first["sha256"], "0" * 64)
    with pytest.raises(InputError, match=r"A has played with the network splendor-2 \(0+\)"):
        play("level5", "random", out=tmp_path, games=4)
    assert len(list(tmp_path.glob("game-*"))) == 2


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("solver.__version__", "99", "played by solver .*, and this is 99"),
        (
            "solver._engine.fingerprint.DEFAULT_LEVELS",
            DEFAULT_LEVELS | {6: Handicap(101)},
            "other search constants",
        ),
        ("solver._engine.searchers.MIN_VARIANCE", 0.04, "other search constants"),
    ],
)
def test_a_match_does_not_go_on_with_another_engine(
    play, tmp_path, monkeypatch, name, value, message
):
    play("level5", "random", out=tmp_path)
    monkeypatch.setattr(name, value)
    with pytest.raises(InputError, match=message):
        play("level5", "random", out=tmp_path, games=4)
    assert len(list(tmp_path.glob("game-*"))) == 2
    assert play("level5", "random", out=tmp_path).resumed == 2


def test_a_match_that_another_build_goes_on_with_says_so(play, tmp_path, monkeypatch):
    assert not play("level5", "random", out=tmp_path).notes
    monkeypatch.setattr("solver._engine.fingerprint.code_digest", lambda *packages: "f" * 16)
    result = play("level5", "random", out=tmp_path, games=4)
    assert "more than one version or build" in result.notes[0]
    assert str(result).count("(build ") == 2 and "(build ffffffff)" in str(result)


def test_a_folder_with_origins_starts_and_a_forfeit_opens(tmp_path):
    folder = shutil.copytree(SAMPLE.with_name("match-2"), tmp_path / "match")
    result = reopen(folder, a="cmd:python bot.py", b="level5", start=folder / "starts.txt")
    assert result.forfeit_causes["illegal move"] == 1
    assert result.to_dict()["origins"][0]["version"] == "0.1.0"

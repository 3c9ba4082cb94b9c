"""`solver bench`: runs, saved results, the suite and the plot. No test depends on a timing."""

import copy
import json
import sys
import tomllib
from pathlib import Path
from statistics import fmean

import pytest

import solver
from solver import InputError
from solver._arena.programs import join_command
from solver._bench import measure, searchers
from solver._bench.references import read_suite, shipped_suite_file
from solver._engine import bench as core

SAMPLE = Path(__file__).parents[1] / "samples" / "bench-1.json"
QUICK = "--nodes", 100, "--repeat", 2


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    """test_bench.py covers the core's figures, which take most of a second."""
    figures = {"signature": "0123abcd", "kernel": "plain"}
    figures |= {"playout_turns_per_s": 1000, "env_steps_per_s": 100}
    monkeypatch.setattr(core, "core_figures", lambda game, full: figures)
    monkeypatch.setattr(measure, "PROBE_SECONDS", 0.001)


@pytest.fixture(scope="module")
def small_suite(tmp_path_factory):
    path = tmp_path_factory.mktemp("suite") / "suite.toml"
    solver.make_suite("glass", path, 3, nodes=300)
    return path


def program(tmp_path, reply):
    """A searcher that answers each `request` with this Python expression."""
    script = tmp_path / "bot, one.py"
    script.write_text(
        "import json, sys\n"
        "for request in map(json.loads, sys.stdin):\n"
        f"    print(json.dumps(dict({reply}, id=request['id'])), flush=True)\n"
    )
    return f"cmd:{join_command([sys.executable, '-S', str(script)])}"


def test_every_combination_is_run_once(command):
    lists = "--searcher mcts,expectimax --nodes 200,100 --nodes 100 --threads 1,2"
    result = command("bench", "glass", *lists.split(), "--repeat", 2, "--json")
    figures = json.loads(result.stdout)["glass"]
    assert [(run["searcher"], run["nodes"], run["threads"]) for run in figures["runs"]] == [
        (searcher, nodes, threads)
        for searcher in ("mcts", "expectimax")
        for nodes in (100, 200)
        for threads in (1, 2)
    ]
    assert all(run["low"] <= run["nodes_per_s"] <= run["high"] for run in figures["runs"])
    assert figures["version"] == solver.__version__
    assert figures["network"].startswith("glass-2 (") and " core" in figures["machine"]


def test_a_rate_is_the_geometric_mean_of_the_repeats(monkeypatch):
    seconds = iter([99, 1, 2, 4])  # the first search only warms up

    def search(player, resources, position, limit):
        return searchers.Answer(position.moves()[0], next(seconds), 1000, None)

    monkeypatch.setattr(searchers, "_search", search)
    [run] = solver.bench(searchers="mcts", nodes=1000, positions=solver.new(), repeat=3)["runs"]
    # Student's t for two degrees of freedom is 4.30, and the logarithms deviate by log(2).
    factor = 2 ** (4.30 / 3**0.5)
    assert run["nodes_per_s"] == 500
    assert (run["low"], run["high"]) == pytest.approx((500 / factor, 500 * factor), rel=0.08)


def test_one_repeat_gives_no_interval(command):
    assert "unknown" in command("bench", "glass", "--nodes", 100, "--repeat", 1).stdout


@pytest.mark.slow
@pytest.mark.parametrize(("share", "busy"), [(0.3, True), (0.99, False)])
def test_a_busy_machine_is_reported(command, monkeypatch, share, busy):
    monkeypatch.setattr(measure, "_processor_share", lambda: share)
    result = command("bench", "glass", *QUICK, "--json")
    assert json.loads(result.stdout)["glass"]["busy"] is busy
    assert ("too busy to trust" in result.stderr and "30%" in result.stderr) is busy


@pytest.mark.slow
def test_progress_ends_at_its_total(small_suite):
    calls = []
    solver.bench(
        "glass", nodes=100, repeat=2, suite=small_suite, progress=lambda *call: calls.append(call)
    )
    assert calls == [(done, 18) for done in range(1, 19)]


def test_a_file_of_positions_decides_the_game(command, tmp_path):
    starts = tmp_path / "starts.txt"
    starts.write_text("".join(f"{solver.new('glass', 3, seed)}\n" for seed in range(4)))
    [(game, figures)] = json.loads(
        command("bench", "--from", starts, *QUICK, "--json").stdout
    ).items()
    assert (game, figures["positions"]) == ("glass", 4)
    assert figures["network"].startswith("glass-3")
    assert "have game=glass" in command("bench", "lydia", "--from", starts).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--nodes 20,000", "commas only between them"),
        ("--nodes 0", "nodes: give a whole number from 1"),
        ("--threads 1,,2", "threads: give whole numbers"),
        ("--repeat 0", "repeat: give a whole number"),
        ("--searcher mcts,level3", "choose mcts, expectimax or cmd:COMMAND, not 'level3'"),
        ("--searcher mcts:nodes=5", "their own lists"),
        ("--searcher mcts:time=1", "their own lists"),
        ("--searcher mcts:memory=8,threads=2", "their own list"),
        ("--time 0.1", "only the suite is searched by time"),
        ("--suite --time nan", "time: give a number of seconds above 0"),
        ("--plot speed.txt", "ends in one of .png"),
        ("--save no/such/folder.json", "its folder does not exist"),
    ],
)
def test_bad_options_are_refused_before_measuring(command, arguments, cause):
    result = command("bench", "glass", *arguments.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


@pytest.mark.slow
def test_saved_results_are_compared_with_the_next_run(command, tmp_path):
    saved = tmp_path / "before.json"
    printed = json.loads(command("bench", "glass", *QUICK, "--save", saved, "--json").stdout)
    assert solver.load_bench(saved) == printed
    result = command("bench", "--against", saved, *QUICK, "--nodes", 50)
    comparison = result.stdout.partition("glass against the saved results: signature unchanged")[2]
    assert [line.split()[:3] for line in comparison.splitlines()[2:-1]] == [
        ["mcts", "100", "1"],
        ["expectimax", "100", "1"],
    ]
    assert "nothing to compare with for searcher=mcts, nodes=50, threads=1" in result.stderr
    assert "no results for lydia" in command("bench", "lydia", "--against", saved).stderr


def test_a_comparison_gives_ratios_and_paired_losses():
    before = solver.load_bench(SAMPLE)["glass"]
    now = copy.deepcopy(before) | {"signature": "changed"}
    before["runs"][0] |= {"nodes_per_s": 100, "low": 100 / 1.03, "high": 103}
    now["runs"][0] |= {"nodes_per_s": 200, "low": 200 / 1.04, "high": 208}
    now["env_steps_per_s"] *= 3
    row = now["suite"]["results"][0]
    row["losses"] = [loss + 0.01 for loss in row["losses"]]
    change = solver.compare_bench(now, before)
    assert change["signature_changed"] and change["signature"] == before["signature"]
    assert (change["playout_ratio"], change["env_ratio"]) == (1, 3)
    ratio = [change["runs"][0][key] for key in ("ratio", "low", "high")]
    assert ratio == pytest.approx([2, 2 / 1.087, 2 * 1.087], abs=0.002)
    assert [change["suite"][0][key] for key in ("loss_change", "low", "high")] == [0.01] * 3


def test_drift_between_two_commands_is_no_clear_change():
    before = solver.load_bench(SAMPLE)["glass"]
    now = copy.deepcopy(before)
    before["runs"][0] |= {"nodes_per_s": 100, "low": 99.9, "high": 100.1}
    now["runs"][0] |= {"nodes_per_s": 95, "low": 94.9, "high": 95.1}
    ratio = solver.compare_bench(now, before)["runs"][0]
    assert ratio["low"] < ratio["ratio"] == 0.95 and ratio["high"] > 1


def test_other_positions_or_another_suite_are_not_compared():
    before = solver.load_bench(SAMPLE)["glass"]
    now = before | {"positions_digest": "other", "suite": before["suite"] | {"digest": "other"}}
    change = solver.compare_bench(now, before)
    assert change["runs"] == change["suite"] == []
    assert "other positions" in change["notes"][-2] and "not of this suite" in change["notes"][-1]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:200], "not valid JSON"),
        (
            lambda text: json.dumps(json.loads(text)["games"]),
            "not a file from `solver bench --save`",
        ),
        (lambda text: text.replace('"bench_format": 1', '"bench_format": 2'), "it has format 2"),
        (
            lambda text: text.replace('"nodes_per_s": ', '"nodes_per_s": -'),
            r"runs\[0\].nodes_per_s",
        ),
        (lambda text: text.replace('"glass"', '"chess"'), "no game is called 'chess'"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(tmp_path, damage, cause):
    path = tmp_path / "before.json"
    path.write_text(damage(SAMPLE.read_text()))
    with pytest.raises(InputError, match=f"before.json: .*{cause}"):
        solver.load_bench(path)


@pytest.mark.slow
@pytest.mark.parametrize(("game", "size"), [("splendor", 200), ("lydia", 40), ("glass", 40)])
def test_a_shipped_suite_values_every_legal_move_in_all_phases(game, size):
    references = read_suite(shipped_suite_file(game), game).positions
    assert len({reference.position for reference in references}) == size
    leaders = [max(reference.view.scores) for reference in references]
    assert fmean(leaders[: size // 4]) < fmean(leaders) < fmean(leaders[-size // 4 :])


@pytest.mark.slow
def test_a_suite_is_made_the_same_again(small_suite, tmp_path):
    solver.make_suite("glass", tmp_path / "again.toml", 3, nodes=300)
    assert (tmp_path / "again.toml").read_text() == small_suite.read_text()
    with pytest.raises(InputError, match="position 1: it is of glass, not lydia"):
        solver.bench("lydia", suite=small_suite)


@pytest.mark.slow
def test_a_longer_search_loses_less_and_expectimax_goes_deeper():
    rows = solver.bench("glass", nodes=[10, 3000], repeat=1, suite=True)["suite"]["results"]
    short_mcts, long_mcts, short, long = rows
    assert long_mcts["loss"] < short_mcts["loss"] and long["loss"] < short["loss"]
    assert long["depth"] > short["depth"] and long_mcts["depth"] is None


def test_a_program_loses_what_the_references_say_of_its_moves(small_suite, tmp_path):
    bot = program(tmp_path, "best=min(request['legal']), depth=round(1000 * request['time'])")
    figures = solver.bench("glass", searchers=bot, suite=small_suite, times=0.007)
    wins = [
        {move: sum(both) / 2 for move, both in position["wins"].items()}
        for position in tomllib.loads(small_suite.read_text())["positions"]
    ]
    losses = [max(each.values()) - each[min(each)] for each in wins]
    [row] = figures["suite"]["results"]
    assert row["losses"] == pytest.approx(losses, abs=1e-5) and any(losses)
    assert (row["loss"], row["depth"]) == (pytest.approx(fmean(losses), abs=1e-5), 7)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("reply", "status", "words"),
    [
        ("best=request['legal'][0], nodes=request['nodes']", 0, ""),
        ("best=request['legal'][0]", 0, "does not report its nodes"),
        ("best='resign'", 2, "it played the illegal move 'resign'"),
        ("move=1", 2, "it named no move"),
        ("best=sys.exit(3)", 2, "it exited with status 3"),
    ],
)
def test_a_program_is_rated_or_its_fault_is_named(command, tmp_path, reply, status, words):
    bot = program(tmp_path, reply)
    result = command("bench", "glass", "--searcher", f"mcts,{bot}", *QUICK)
    assert result.exit_code == status and words in result.stderr
    assert (bot in result.stdout) == (not words)


@pytest.mark.slow
def test_the_plot_draws_speed_by_threads_and_quality_by_time(command, tmp_path):
    picture = tmp_path / "plot.svg"
    command("bench", "glass", *QUICK, "--threads", "1,2", "--suite", "--plot", picture)
    for words in "million nodes a second", "mcts, 100 nodes", "win chance lost", "mcts, 2 threads":
        assert words in picture.read_text("utf-8")


def test_a_plot_without_matplotlib_is_refused_before_measuring(command, monkeypatch, tmp_path):
    monkeypatch.setattr("solver._plots.find_spec", lambda name: None)
    result = command("bench", "--plot", tmp_path / "plot.png")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "pip install matplotlib" in result.stderr

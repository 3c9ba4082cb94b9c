import re
import sys
from pathlib import Path

import pytest
from arena.processes import all_gone

from solver import load, parse
from solver._arena import programs
from solver._arena.programs import join_command
from solver._errors import InputError

FAULTS = {
    "crash": ("exit", "RuntimeError: out of ideas"),
    "hang": ("timeout", "gave no answer"),
    "flood": ("bad reply", "flooded its output"),
    "chatter": ("bad reply", "not a JSON object"),
    "illegal": ("illegal move", "illegal move 'take rrr'"),
    "draw": ("illegal move", "without its draws"),
    "stale": ("bad reply", r"answered request (2 with id 1|1 with id 0)"),
    "mute": ("bad reply", "no idea"),
}


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_on_the_trial_position_stops_the_match(play, scripted, tmp_path, fault):
    out, seconds = tmp_path / "match", 1 if fault == "hang" else 60
    with pytest.raises(InputError, match=f"player B: .* trial position: .*{FAULTS[fault][1]}"):
        play("random", scripted.player(f"early-{fault}"), out=out, startup=seconds, grace=seconds)
    assert not list(out.glob("game-*"))
    assert play("random", "greedy", out=out).games == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "cause"), [("import absent", "No module named"), ("print('thinking')", "'thinking'")]
)
def test_the_command_rates_no_program_that_cannot_play(command, code, cause):
    bot = "cmd:" + join_command([sys.executable, "-S", "-c", f"input(); {code}"])
    done = command("match", bot, bot, "--jobs", 1, "--json")
    assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr.partition("trial position")[2]


def test_the_trial_gives_away_no_deal_and_keeps_its_process(play, scripted):
    play(scripted.player(), "greedy", games=4)
    trial, *others = scripted.requests()
    assert (trial["game"], len(scripted.pids())) == (0, 1)
    assert trial["position"] not in [request["position"] for request in others]


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_forfeits_one_game_and_the_bot_is_restarted(play, scripted, tmp_path, fault):
    cause, reason = FAULTS[fault]
    out, grace = tmp_path / "match", 2 if fault == "hang" else 60
    result = play(scripted.player(fault), "random", out=out, grace=grace)
    assert (result.games, [side.forfeits for side in result.sides]) == (2, [1, 0])
    recorded = load(out / "game-000001.txt").tags["result"]
    assert recorded.startswith("forfeit by A") and re.search(reason, recorded)
    assert len({note["pid"] for note in scripted.notes("pid")}) == 2
    for found in result, play(scripted.player(fault), "random", out=out, grace=grace):
        assert {key: n for key, n in found.forfeit_causes.items() if n} == {cause: 1}
        assert f"1 by A ({cause}: 1), 0 by B" in str(found)
    assert all_gone(scripted.pids())


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3])
def test_a_forfeit_gives_the_other_side_the_whole_win(play, scripted, players):
    quitter = scripted.player("always-crash")
    assert play(quitter, "random", players=players).score.value == 0
    assert play("random", quitter, players=players).score.value == 1


@pytest.mark.slow
def test_a_bot_sees_its_own_view_the_legal_moves_and_no_seed(play, scripted):
    play("greedy", scripted.player("blind"), players=3, nodes=5)
    requests = scripted.requests()
    assert {request["game"] for request in requests} == {0, 1, 2, 3}
    for request in requests:
        assert set(request) == {"id", "game", "position", "legal", "nodes"}
        position = parse(request["position"])
        assert position == position.view(position.turn)
        assert sorted(request["legal"]) == sorted(map(str, position.moves()))
    assert any("h3," in request["position"] for request in requests)


def test_each_copy_of_a_bot_is_one_process_for_the_whole_match(play, scripted):
    play("greedy", scripted.player(), players=3, games=6)
    seats = {}
    for note in scripted.notes("request"):
        request = note["request"]
        seats.setdefault((note["pid"], request["game"]), set()).add(parse(request["position"]).turn)
    assert len(scripted.pids()) == 2
    assert all(len(held) == 1 for held in seats.values())


def test_a_bot_has_its_own_limits_and_may_log_and_spell_freely(play, scripted):
    result = play(scripted.player("shout", "nodes=9:"), "greedy", time=5)
    assert result.forfeits == 0
    assert result.sides[0].effort.nodes_per_move == 7
    assert {(r.get("time"), r["nodes"]) for r in scripted.requests()} == {(None, 9)}


@pytest.mark.slow
def test_the_first_answer_has_its_own_allowance(play, scripted):
    bot = scripted.player("slow-start")
    patient = play(bot, "greedy", grace=1)
    assert patient.forfeits == 0
    assert patient.sides[0].effort.timed == len(scripted.requests()) - 1
    with pytest.raises(InputError, match=r"no answer in 0\.11 s \(--startup allows more"):
        play(bot, "greedy", time=0.01, grace=0.05, startup=0.1)


def test_a_bot_that_no_match_wants_is_stopped(play, scripted, monkeypatch):
    monkeypatch.setattr(programs, "IDLE_SECONDS", 0.05)
    monkeypatch.setattr("solver._arena.match.stop_idle_programs", lambda token: None)
    play(scripted.player(), "greedy")
    assert all_gone(scripted.pids())


def test_a_missing_program_is_an_error_and_not_a_lost_match(play):
    with pytest.raises(InputError, match="cannot run 'no-such-bot'"):
        play("cmd:no-such-bot", "random")


@pytest.mark.slow
def test_the_example_bot_beats_random(play):
    example = Path(__file__).parents[2] / "examples" / "bot.py"
    result = play(
        "cmd:" + join_command([sys.executable, str(example)]), "random", games=20, grace=60
    )
    assert result.forfeits == 0
    assert result.score.low > 0.5

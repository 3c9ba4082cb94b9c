import json
import random
import re
import subprocess
import sys
import threading
from statistics import fmean, stdev

import pytest
from lydia.tables import CUSTOM
from splendor.tables import position, text
from terminal.games import lines, self_play

import solver
from solver import Record, loads, review
from solver._engine.engine import InternalEngine
from solver._text import command_line

QUICK, CAREFUL = 20, 3000  # nodes


def reviewed(start, *moves, nodes=CAREFUL):
    return review(loads("\n".join([str(start), *moves])), nodes=nodes)


def lucks_in(record):
    draws = [draw for node in record.mainline() for draw in node.draws]
    with InternalEngine(seed=0) as engine:

        async def search_value(table, part):
            return engine.analyse(table, nodes=max(round(QUICK * part), 1), thorough=False).win

        return [engine.luck(draw, None, search_value)[0] for draw in draws]


def luck_of(start, line):
    return sum(lucks_in(loads(f"{start}\n{line}")))


def test_missing_a_win_is_a_mistake_with_its_reason():
    start = position(p1="-/5g/13/-", p2="3w3k/4k/10/-", turn=2)
    found = reviewed(start, "take ugr")
    (turn,) = found.costliest(2)
    assert (str(turn.move), str(turn.best)) == ("take ugr", "buy 3w7k")
    assert turn.loss > 0.5
    assert "the 5-point white card makes 10 + 5 = 15 points" in turn.reason
    assert turn.position == start
    assert found.costliest(1) == []


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_blunder_planted_in_an_engine_game_is_among_the_costliest(seed):
    """The game is cut where it is still open and a move throws a quarter of it away."""
    for game in range(10 * seed, 10 * seed + 10):
        record = self_play("splendor", game, (6, 6), moves=30)
        ranking = solver.analyse(record.position, nodes=6000, seed=99).moves
        if ranking[0].win - ranking[-1].win > 0.25:
            break
    record.play(ranking[-1].move)
    found = review(record, nodes=1500)
    assert 31 in [turn.number for turn in found.costliest(found.turns[-1].seat)]


@pytest.mark.slow
def test_few_moves_are_flagged_at_full_strength():
    turns = [
        turn
        for seed in range(2)
        for turn in review(self_play("splendor", seed, (8, 8), 40, nodes=4000), nodes=CAREFUL).turns
    ]
    assert sum(turn.mistake for turn in turns) <= len(turns) // 20
    assert all(turn.loss >= 0 and (turn.loss > 0) == (turn.best != turn.move) for turn in turns)


def test_a_search_too_short_to_state_its_error_flags_nothing():
    found = review(self_play("splendor", 1, moves=12), nodes=4)
    assert any(turn.loss for turn in found.turns)
    assert not any(turn.mistake for turn in found.turns)


@pytest.mark.parametrize("move", ["reserve 7w", "reserve L3"])
def test_luck_over_every_card_sums_to_zero(move):
    start = position(p1="3r3k/3r3k/4/-", p2="3u3g/3u3g/4/-")
    cards = [str(draw) for draw in start.play("reserve 7w").moves()]
    lucks = [luck_of(start, f"{move} {draw}") for draw in cards]
    assert sum(lucks) == pytest.approx(0, abs=1e-9)
    assert max(lucks) > 0.002


@pytest.mark.slow
def test_luck_counts_each_draw_of_a_line_and_weighs_the_dice():
    start = solver.parse(
        "glass nobles=1R2N,3C,1R2C contracts=3r2g,3s2g,2e1p,2r3g,1d2g,3r2d,3e2d,2r1s,2r3s "
        "p1=2r1s/2C/1/2e1p,1d2g,2r1s p2=1e/-/0/3r2g,3s2g,2r3g turn=1 dice=taken"
    )
    dealt = "complete 2r1s draw 2p1s"
    rolls = start.play(f"{dealt} stay").chances()
    lucks = [(luck_of(start, f"{dealt} stay {roll}"), odds) for roll, odds in rolls]
    assert len({round(luck, 6) for luck, _ in lucks}) > 3
    assert sum(luck * odds for luck, odds in lucks) == pytest.approx(luck_of(start, dealt))


@pytest.mark.slow
def test_luck_averages_zero_over_many_games():
    lucks = []
    for seed in range(30):
        record = self_play("lydia", seed, moves=60)
        lucks += lucks_in(record)
    assert stdev(lucks) > 0.001
    assert abs(fmean(lucks)) < 3.5 * stdev(lucks) / len(lucks) ** 0.5


def test_luck_is_zero_where_nothing_is_drawn_and_a_lone_draw_joins_its_move():
    apart = reviewed(text(), "take wug", "reserve L1", "reserve 3r", "draw 4k", nodes=QUICK)
    joined = reviewed(text(), "take wug", "reserve L1", "reserve 3r draw 4k", nodes=QUICK)
    assert [turn.luck for turn in apart.turns][:2] == [0, 0]
    assert apart.turns[2].luck == joined.turns[2].luck != 0


@pytest.mark.slow
@pytest.mark.parametrize(("game", "seats"), [("splendor", 3), ("lydia", 2), ("glass", 1)])
def test_the_ledger_adds_up(game, seats):
    found = review(self_play(game, 2, (1,) * seats, moves=24), nodes=QUICK)
    report = json.loads(json.dumps(found.to_dict()))
    for ledger in (report["ledger"], found.ledger.to_digits(3).to_dict()):
        rows = [ledger["start"], *ledger["errors"], ledger["luck"], ledger["residue"]]
        assert [sum(column) for column in zip(*rows, strict=True)] == pytest.approx(
            ledger["result"], abs=1e-12
        )
    for seat, errors in enumerate(report["ledger"]["errors"]):
        losses = sum(turn["loss"] for turn in report["turns"] if turn["seat"] == seat + 1)
        assert errors[seat] == pytest.approx(-losses)
        assert seats == 1 or sum(errors) == pytest.approx(0, abs=2e-4)


@pytest.mark.slow
def test_the_ledger_of_two_sums_their_luck_and_ends_at_the_result():
    record = self_play("lydia", 1)
    found = review(record, nodes=QUICK)
    luck = sum(turn.luck if turn.seat == 1 else -turn.luck for turn in found.turns)
    assert found.ledger.luck[0] == pytest.approx(luck, abs=1e-3)
    assert [seat for seat in (1, 2) if found.result[seat - 1]] == list(record.position.winners)


def test_a_card_learned_later_is_put_back_where_its_owner_knew_it():
    moves = ["reserve L1", "take wug", "take rr", "take wug", "buy 4r"]
    found = reviewed(text(p1="-/1r/0/-"), *moves, nodes=QUICK)
    assert ["/h4r" in str(turn.position) for turn in found.turns] == [False, *[True] * 4]
    assert found.turns[0].luck == 0


def test_a_line_of_several_decisions_is_graded_one_by_one():
    start = solver.new("glass", seed=1)
    found = reviewed(start, "bid 1 2 3 roll rrs take", nodes=QUICK)
    assert [turn.move.parts.action for turn in found.turns] == ["bid", "bid", "bid", "take"]
    assert [len(turn.draws) for turn in found.turns] == [0, 0, 1, 0]


def test_a_cancelled_review_covers_the_moves_graded():
    cancel, record = threading.Event(), self_play("splendor", 1, moves=8)
    found = review(
        record, nodes=QUICK, progress=lambda done, _: done == 3 and cancel.set(), cancel=cancel
    )
    assert (len(found.turns), found.complete) == (3, False)
    assert found.final == record.positions()[3]


@pytest.mark.slow
def test_the_command_to_retry_comes_through_this_systems_shell(command, folder):
    custom = folder / "Ann's set.toml"
    custom.write_bytes(CUSTOM.read_bytes())
    rng, record = random.Random(1), Record(solver.new("lydia", seed=1, components=custom))
    while record.position.turn and record.end.ply < 60:
        record.play(rng.choice(record.position.moves()), rng)
    record.save("game.txt")
    shown = command("review", "game.txt", "--components", custom, "--nodes", 500).stdout
    retry = re.search("Retry:  (solver .*)", shown)[1]
    line = f"{command_line([sys.executable, '-m'])} {retry}"
    done = subprocess.run(line, shell=True, input="quit\n", capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_position_alone_is_reviewed(command, folder):
    Record(position()).save("game.txt")
    shown = command("review", "game.txt", "--nodes", 9).stdout
    assert "0 mistakes in 0 moves" in shown and "The game is not played out" in shown


def test_windows_records_and_move_numbers_read_as_clean_ones(command, folder):
    record = self_play("splendor", 1, moves=6)
    record.save("clean.txt")
    typed = [str(record.start), *(f"{n}. {line}" for n, line in enumerate(lines(record), 1))]
    (folder / "typed.txt").write_bytes("\r\n".join(typed).encode("utf-16"))
    clean, other = (
        json.loads(command("review", name, "--nodes", 20, "--json").stdout)["turns"]
        for name in ("clean.txt", "typed.txt")
    )
    assert [turn | {"line": 0} for turn in clean] == [turn | {"line": 0} for turn in other]
    assert clean[0].keys() >= {"seat", "move", "best", "loss", "luck"}


def test_a_bad_record_names_the_line_and_the_cause(command, folder):
    (folder / "game.txt").write_text(f"{text()}\ntake wug\nbuy 7w\n")
    result = command("review", "game.txt")
    assert result.exit_code == 2
    assert "game.txt, line 3: buy: p2 cannot afford 7w" in result.stderr
    assert "absent.txt: No such file" in command("review", "absent.txt").stderr

"""Plans, threats and reasons."""

import json
import random
from dataclasses import replace

import pytest
from glass import tables as glass
from lydia import tables as lydia
from search.samples import VARIANTS
from splendor.tables import position, text
from terminal.games import self_play

import solver

NODES = 400
PAYING = {"p1": "3w3k2y/4k/7/6u,6g,6r", "p2": "1w1k/2w6k/4/-"}  # p1 must buy 3w7k, and has gold


def outlook(start, nodes=NODES, **options):
    return solver.outlook(solver.analyse(start, nodes=nodes, seed=1, **options))


def facts(start, better, other, nodes=2000):
    found = solver.compare(start, [better, other], nodes=nodes, seed=1)
    assert found.best == start.parse_move(better)
    return {fact.kind: fact for fact in reversed(found.outlook.facts)}


def names_in(data):
    """Of everything on a board, as JSON has it."""
    if isinstance(data, dict):
        return {data.get("name"), *names_in(list(data.values()))}
    return {name for one in data for name in names_in(one)} if isinstance(data, list) else set()


@pytest.mark.slow
@pytest.mark.parametrize(("game", "players"), VARIANTS)
def test_any_position_is_explained_by_what_is_on_its_board(game, players):
    positions = self_play(game, 3, [2] * players).positions()[:-1]
    for start in positions[0], *random.Random(1).sample(positions, 2), positions[-1]:
        found, shown = outlook(start, 60), names_in(start.view(start.turn).to_dict())
        assert json.loads(json.dumps(found.to_dict())) == found.to_dict()
        assert 1 <= found.plan.low <= found.plan.turns <= found.plan.high
        assert bool(found.reason) == bool(found.runner_up)
        for seat, own in enumerate(found.plan.prospects, 1):
            assert all(p.seat == seat and 0 < p.chance <= 1 and p.margin > 0 for p in own)
            assert {p.prize.face.name for p in own} <= shown
        for sentence in *found.sentences(), *(fact.sentence for fact in found.facts):
            assert {span.prize.face.name for span in sentence.spans if span.prize} <= shown
        if found.threat:
            assert found.threat.seat != start.turn


@pytest.mark.parametrize("game", solver.GAMES)
def test_an_opening_says_what_matters_and_the_plan_runs_to_the_end(game):
    found = outlook(solver.new(game, seed=1))
    assert found.key and all(one.seat is None for one in found.key)
    assert found.plan.turns > 5 and all(found.plan.prospects)
    assert any(line.startswith("Plan: ") for line in found.lines())
    assert found.lines()[-1].startswith("What matters on this board: the winner most often gets ")
    assert not outlook(self_play(game, 1, (4, 4)).positions()[-4], 60).key


def test_the_plan_goes_on_past_a_draw():
    start = position(p1="3k/3w3u2g/5/-", p2="2r2g/1w1k/3/-")
    found = outlook(start, moves=["buy 3k"])
    later = {one.prize.face.name: one for one in found.plan.prospects[0] if one.turn > 1}
    assert later["3w3u3g"].prize.kind == "noble"
    assert later["3w3u3g"].chance > 0.7
    assert "the white-blue-green noble" in str(found.plan.gains())


def test_a_win_in_one_is_the_threat():
    found = outlook(position(p1="-/4w4g/12/-", p2="3w3k/4k/10/-"), 2000)
    threat = found.threat
    assert (threat.seat, str(threat.move), threat.win) == (2, "buy 3w7k", 1)
    assert threat.gain > 0.3
    assert "p2 can reach 15 points by buying the 5-point white card." in str(threat.sentence)


def test_an_idle_turn_that_costs_nothing_much_is_no_threat():
    far_behind = position(p1="-/-/0/-", p2="3w3k/3w4u4g4r4k/9/-", nobles="-")
    assert outlook(far_behind, 2000).threat is None


def test_the_plan_names_the_way_to_win_and_not_the_cheap_cards():
    start = position(p1="3w3k/3r4k/10/-", p2="-/3u3r/6/-", nobles="3w3u3k,3w3u3g,4u4g")
    found = outlook(start, 2000, moves=["reserve 3w7k"])
    plan = "p1's way to win is the 5-point white card, which makes 15."
    assert str(found.plan.gains(1)).startswith(plan)


def test_the_threat_names_the_rival_who_would_win_and_not_the_next_one():
    seats = {"p1": "-/4w4g/12/-", "p2": "-/-/0/-", "p3": "3w3k/4k/10/-"}
    threat = outlook(position(**seats, nobles="4r4k,3w3u3k,3w3u3g,4g4r"), 1000).threat
    assert (threat.seat, str(threat.move), threat.aim.prize.face.name) == (3, "buy 3w7k", "3w7k")
    assert threat.win < 0.9  # p2 can still take the card away


def test_there_is_no_threat_where_no_rival_moves_again():
    assert outlook(glass.solo(), 60).threat is None
    last = outlook(position(p1="-/-/15/-", turn=2), 60)
    assert (last.threat, last.plan.high, str(last.clock)) == (None, 1, "This is the last round.")


def test_a_forced_result_is_the_reason():
    start = position(p1="-/5g/13/-", p2="3w3k/4k/10/-", turn=2)
    assert facts(start, "buy 3w7k", "take ugr")["wins"].values == (15, 10)
    start = position(p1="-/4w4g/12/-", p2="3w3k/4k/10/-")
    lost = facts(start, "reserve 3w7k", "take ugr")["loses"]
    assert (lost.seat, str(lost.move)) == (2, "buy 3w7k")


def test_a_hidden_card_changes_nothing_that_is_said():
    said = [outlook(position(p2=f"4g1y/1g/0/h{card}")).to_dict() for card in ("6g", "6r")]
    assert said[0] == said[1]


def test_the_ways_to_pay_for_a_card_are_one_choice():
    start = position(**PAYING)
    analysis = solver.analyse(start, nodes=2000, seed=1)
    ways = analysis.choices[0]
    assert len(ways) > 2 and {way.move.parts.card.name for way in ways} == {"3w7k"}
    assert sum(map(len, analysis.choices)) == len(analysis.moves)
    assert solver.outlook(analysis).runner_up == analysis.choices[1][0]


def test_a_runner_up_that_search_gave_up_on_is_not_too_close():
    found = outlook(position(**PAYING), 1000)
    assert (found.runner_up.error, found.too_close) == (None, False)


@pytest.mark.parametrize(("win", "close"), [(0.22, False), (0.9, True)])
def test_a_runner_up_without_an_error_is_judged_by_its_margin(win, close):
    analysis = solver.analyse(solver.new(seed=1), nodes=50, seed=1)
    first = replace(analysis.moves[0], win=0.95, error=0.01, margin=0.03)
    second = replace(analysis.moves[1], win=win, error=None, margin=0.1)
    assert replace(analysis, moves=(first, second)).too_close == close


def test_the_ways_to_pay_in_lydia_are_one_choice():
    start = lydia.table("draw r", "place fountain", p1="rbgy/2r2b3c/0/rrr")
    analysis = solver.analyse(start, nodes=100, seed=1)
    buys = [ways for ways in analysis.choices if ways[0].move.parts.action == "buy"]
    cards = [{way.move.parts.card.name for way in ways} for ways in buys]
    assert max(map(len, buys)) > 1
    assert len(set().union(*cards)) == sum(map(len, cards)) == len(buys)


def test_analyse_shows_one_row_for_a_card_and_says_why(command):
    arguments = "analyse", text(**PAYING), "--nodes", 1000, "--seed", 1
    shown = " ".join(command(*arguments, "--threads", 1).stdout.split())
    assert shown.count("Buy 3w7k") == 1 and "or buy 3w7k pay" in shown
    assert all(part in shown for part in ("Why it beats ", "Threat: ", "Plan: ", "ends in about"))
    data = json.loads(command(*arguments, "--threads", 1, "--json").stdout)
    assert data["runner_up"] == data["choices"][1][0]
    assert data["reason"] in shown and data["threat"]["text"] in shown


@pytest.mark.parametrize(("game", "path"), [("lydia", lydia.CUSTOM), ("glass", glass.SAMPLE_SET)])
def test_a_custom_set_is_explained_without_a_network(game, path):
    start = solver.new(game, seed=1, components=path)
    found = solver.compare(start, start.moves()[:2], nodes=100, rollouts=1, seed=1)
    assert found.outlook.reason and all(found.plans[0].prospects) and found.rollout.games == 1


def test_only_an_analysis_with_a_move_is_explained():
    with pytest.raises(solver.InputError, match="give an Analysis"):
        solver.outlook(position())
    with pytest.raises(solver.InputError, match="no seat is to move"):
        outlook(position().play("reserve 5g"))

import json
from threading import Event

import pytest
from splendor.tables import position, text

import solver

BLOCK = {"p1": "1u/3w2g2r/9/-", "p2": "3w3k/4k/6/-"}  # p2 can afford 3w7k


def compare(*moves, nodes=600, start=None, **options):
    return solver.compare(start or position(**BLOCK), moves, nodes=nodes, seed=1, **options)


@pytest.mark.parametrize("game", solver.GAMES)
def test_each_move_gets_the_same_search_however_bad(game):
    start = solver.new(game, seed=1)
    moves = start.moves()[:3]
    found = compare(*moves, start=start, rollouts=1)
    assert [ranked.move for ranked in found.moves] == moves
    assert {ranked.nodes for ranked in found.moves} == {200}
    assert found.gap == found.moves[0].win - found.moves[1].win
    assert found.margin > max(ranked.margin for ranked in found.moves[:2])
    assert len(found.plans) == len(found.rollout.wins) == 3
    assert json.loads(json.dumps(found.to_dict())) == found.to_dict()


@pytest.mark.slow
def test_search_and_rollouts_agree_on_a_blunder_in_either_order():
    good = compare("reserve 3w7k", "take ugr", rollouts=40)
    bad = compare("take ugr", "reserve 3w7k", rollouts=40)
    assert good.gap == -bad.gap > good.margin
    assert 0 < good.rollout.low < good.rollout.gap < good.rollout.high
    assert good.rollout.low == pytest.approx(-bad.rollout.high)
    assert (good.best, good.outlook) == (bad.best, bad.outlook)


def test_a_move_against_itself_has_no_gap():
    found = compare("take ugr", "take rgu", rollouts=4)
    assert (found.gap, found.margin, found.rollout.gap) == (0, 0, 0)
    assert found.outlook.runner_up is None


def test_threads_change_no_rollout():
    one, two = (compare("take ugr", "take gg", rollouts=10, threads=n).rollout for n in (1, 2))
    assert one == two


def test_a_hidden_card_changes_no_figure():
    found = [
        compare("take ugr", "take rr", start=position(p2=f"2g1y/3g/0/h{card}"), rollouts=2)
        for card in ("6g", "6r")
    ]
    first, second = (each.to_dict() | {"position": ""} for each in found)
    # The JSON's lines must be legal from its position, so they never draw the hidden card.
    for move in first["moves"] + second["moves"]:
        del move["continuation"]
    assert first == second
    first, second = ([move.continuation.lines for move in each.moves] for each in found)
    assert first == second


def test_a_cancel_keeps_the_moves_equal_and_the_deals_played():
    cancel = Event()
    cancel.set()
    found = compare("take ugr", "take gg", nodes=10**5, rollouts=1000, cancel=cancel)
    assert found.moves[0].nodes == found.moves[1].nodes < 1000
    assert found.rollout is None
    cancel.clear()

    def progress(done, total):
        if total - done < 1000:
            cancel.set()

    found = compare("take ugr", "take gg", rollouts=1000, progress=progress, cancel=cancel)
    assert 0 < found.rollout.games < 10


@pytest.mark.parametrize(
    ("moves", "options", "field", "words"),
    [
        (["take ugr"], {}, "moves", "two or more"),
        ("take ugr", {}, "moves", "two or more"),
        (["take ugr", "buy 7w"], {}, "moves", "7w"),
        (["take ugr", "take gg"], {"rollouts": -1}, "rollouts", "0"),
        (["take ugr", "take gg"], {"rollouts": 10**7}, "rollouts", "1,000,000"),
        (["take ugr", "take gg"], {"nodes": 0}, "nodes", "1"),
        (["take ugr", "take gg"], {"evaluator": 3}, "evaluator", "name"),
    ],
)
def test_bad_input_is_refused_by_name(moves, options, field, words):
    with pytest.raises(solver.InputError, match=words) as refusal:
        solver.compare(position(), moves, **options)
    assert refusal.value.field == field


def test_a_comparison_keeps_the_loss_the_reason_and_the_plan_of_a_review():
    start = position(**BLOCK)
    graded = solver.grade(start, "take ugr", nodes=3000, best="reserve 3w7k")
    found = compare("reserve 3w7k", "take ugr", "take gg", review=graded, nodes=60)
    assert graded.mistake and found.gap == pytest.approx(graded.loss)
    assert found.margin == pytest.approx(graded.margin)
    assert found.moves[0].win == graded.searched[0].win > found.moves[2].win
    found = compare("take ugr", "reserve 3w7k", review=graded, nodes=60)
    assert found.outlook.facts == graded.facts
    assert tuple(found.outlook.sentences()) == graded.outlook


def test_a_review_of_another_position_is_refused():
    graded = solver.grade(position(), "take ugr", nodes=50)
    with pytest.raises(solver.InputError, match="another position"):
        compare("take ugr", "take gg", review=graded)


@pytest.mark.parametrize(
    ("gap", "margin", "words"),
    [
        (0.02, 0.05, "reverse the search's order: trust them"),
        (0.2, 0.05, "disagree on the better move: trust the search"),
        (-0.6, 0.05, "disagree on the size of the gap: trust the search"),
        (-0.15, 0.05, None),
    ],
)
def test_one_sentence_says_which_to_trust_where_rollouts_and_search_disagree(gap, margin, words):
    said = solver.Rollout(100, (0.4, 0.6), -0.2, -0.3, -0.1).disagreement(gap, margin)
    assert words in said if words else said is None


def test_a_position_without_a_mover_is_refused():
    with pytest.raises(solver.InputError, match="chance acts next"):
        compare("take ugr", "take gg", start=position().play("reserve 5g"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "typed",
    [["reserve 3w7k", "take ugr"], ["reserve", "3w7k", "take", "ugr"], ["r 3.4", "ugr"]],
)
def test_the_command_reads_moves_as_they_are_typed(command, typed):
    flags = "--nodes", 600, "--seed", 1, "--threads", 1, "--rollouts", 4, "--json"
    data = json.loads(command("compare", *text(**BLOCK).split(), *typed, *flags).stdout)
    assert all(move["continuation"][0].startswith(move["move"]) for move in data["moves"])
    assert data == compare("reserve 3w7k", "take ugr", rollouts=4).to_dict()
    assert {"gap", "margin", "moves", "threat"} <= set(data)
    assert {"gap", "low", "high"} <= set(data["rollout"])


def test_the_command_gives_the_gap_and_why(command):
    moves = "take ugr", "reserve 3w7k"
    result = command(
        "compare", text(**BLOCK), *moves, "--nodes", 600, "--rollouts", 40, "--details"
    )
    shown = " ".join(result.stdout.split())
    marks = ["Best by search: reserve 3w7k.", "Why it beats", "Gap: -", "favours reserve 3w7k"]
    assert sorted([*marks, "Threat: p2"], key=shown.index) == [*marks, "Threat: p2"]


@pytest.mark.parametrize(
    ("typed", "blamed"),
    [("take ugr buy 7w take rr", "buy 7w"), ("wu rr", "wu"), ("rr reserve 9k gg", "reserve 9k")],
)
def test_the_command_names_the_move_that_it_cannot_read(command, typed, blamed):
    result = command("compare", text(), *typed.split())
    assert (result.exit_code, f"in '{blamed}'," in result.stderr) == (2, True)

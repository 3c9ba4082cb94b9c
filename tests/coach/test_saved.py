"""A review opens again without a search."""

import json
import shlex
from pathlib import Path

import pytest
from coach.blunders import NODES, WIN, missed_win, planted
from splendor.tables import position
from terminal.games import self_play

import solver
from solver import GAMES, InputError, load_review, review

SAMPLE = Path(__file__).parents[1] / "samples" / "review-1.json"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    missed_win().save("game.txt")


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_a_saved_review_comes_back_whole(game, searched):
    for record in planted(game), self_play(game, 1, (1, 1, 1), moves=12):
        found = review(record, nodes=NODES)
        found.save("review.json")
        searched.clear()
        assert load_review("review.json").to_dict() == found.to_dict()
        assert not searched


@pytest.mark.slow
def test_a_reason_keeps_a_card_that_a_player_owns():
    start = (
        "lydia gates=y,g,-,rbL fountain=rbgyyyLL side1=crew-y side2=bbr,mint-g,crew-g,land-y "
        "side3=lion-r,crew-b side4=yyr,golds p1=bggL/6r6b4y1c/6/bbb+,ggb,ggr,rgy,rry,renown+ "
        "p2=rrb/6r6b1g5y/6/ggg+,bbg,bgy,lion-g,lion-y,store-b,store-r turn=2 phase=bonus at=y "
        "bonuses=1 round=12"
    )
    found = review(solver.loads(f"{start}\ndevelop bbg"), nodes=10_000)
    assert found.turns[0].cause.prize.face in found.turns[0].position.board.players[1].cards
    found.save("review.json")
    assert load_review("review.json").to_dict() == found.to_dict()


def test_a_better_move_may_rest_on_a_card_that_came_out_later():
    start = position(p1="3w3k/4k/10/h3", p2="-/5g/9/-", L3="7w,7u,7g,7r")
    found = review(solver.loads(f"{start}\nreserve L1\ntake ugr\n{WIN}"), nodes=NODES)
    found.save("review.json")
    assert str(found.turns[0].best) == WIN
    assert load_review("review.json").to_dict() == found.to_dict()


def test_the_first_format_still_opens():
    found = load_review(SAMPLE)
    (turn,) = found.costliest(found.seat_of("Bob"))
    assert (str(turn.best), turn.reason[:16]) == (WIN, "It wins by force")


def holds(whole, part):
    """Whether the JSON has all that is in `part`."""
    if isinstance(part, dict):
        return all(holds(whole[key], part[key]) for key in part)
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@pytest.mark.parametrize("name", ["review-1-result.json", "review-2.json"])
def test_a_sample_of_each_format_opens_whole(name):
    saved = json.loads(SAMPLE.with_name(name).read_text())
    found = load_review(SAMPLE.with_name(name))
    found.save("again.json")
    assert load_review("again.json") == found
    assert holds(found.to_dict()["turns"], saved["turns"])
    assert holds(found.to_dict(), {key: saved[key] for key in ("ledger", "names", "notes")})
    assert str(found.story.result) == "Ann won at 13 to 10, as Bob did not play on."
    assert str(found.annotated().root.variations[1].move) == WIN
    assert len(solver.puzzles(found, nodes=NODES, me="Bob")[0].facts) >= 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_what_the_command_printed_shows_as_the_game_does(command, searched, encoding):
    shown = command("review", "game.txt", "--nodes", NODES).stdout
    printed = command("review", "game.txt", "--nodes", NODES, "--json").stdout
    Path("review.json").write_text(printed, encoding)
    searched.clear()
    assert command("review", "review.json").stdout == shown
    assert not searched


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_review_in_a_code_fence_opens(command, end):
    Path("review.json").write_text(f"```json\n{SAMPLE.read_text()}\n```\n", newline=end)
    assert load_review("review.json") == load_review(SAMPLE)
    assert command("review", "review.json").stdout == command("review", SAMPLE).stdout != ""


@pytest.mark.parametrize("many", [False, True])
def test_a_review_in_place_of_a_record_is_called_one(command, many):
    text = json.dumps(solver.review_many(SAMPLE).to_dict()) if many else SAMPLE.read_text()
    for name in "show", "review":
        done = command(name, "-", input=text)
        assert (done.exit_code, "this is a saved review" in done.stderr) == (2, True)


@pytest.mark.parametrize("name", ["review", "puzzles"])
@pytest.mark.parametrize("source", ["game.txt", "-"])
def test_the_notes_of_a_record_are_told_once(command, name, source):
    text = f"{solver.new(seed=1)}\n{solver.new(seed=2)}\n"
    Path("game.txt").write_text(text)
    done = command(name, source, "--nodes", NODES, input=text)
    assert (done.stdout + done.stderr).count("unrelated positions") == 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: data.update(format=3), "reviews of format 1 to 2"),
        (lambda data: data.pop("record"), "missing required field `record`"),
        (lambda data: data["names"].pop(), "not one for each seat"),
        (lambda data: data["turns"][0].update(loss=7), "turns[0].loss"),
        (lambda data: data["turns"][0].update(move="take wug"), "not the moves of its record"),
        (lambda data: data["turns"][0].update(best="buy 7w"), "cannot afford"),
    ],
)
def test_a_damaged_review_is_refused_with_the_cause(change, cause):
    data = json.loads(SAMPLE.read_text())
    change(data)
    Path("review.json").write_text(json.dumps(data))
    with pytest.raises(InputError, match=r"review\.json") as raised:
        load_review("review.json")
    assert cause in str(raised.value)


def test_a_file_cannot_steer_the_terminal(command):
    escape = r"\u001b[2J[bold]"
    text = SAMPLE.read_text().replace("Bob", escape).replace("by force", escape)
    Path("review.json").write_text(text)
    shown = command("review", "review.json").stdout
    assert "\x1b" not in shown and r"against \x1b[2J[bold]" in shown
    assert r"wins \x1b[2J[bold]" in shown


def test_the_cache_knows_a_game_by_its_moves_and_limits(searched):
    review(solver.load("game.txt"), nodes=NODES, cache=True)
    searched.clear()
    renamed = solver.loads("# again\n" + str(missed_win(names=("Cy", "Di"))))
    again = review(renamed, nodes=NODES, cache=True)
    assert not searched
    assert again.to_dict() == review(renamed, nodes=NODES).to_dict()
    for options in {"nodes": NODES + 1}, {"nodes": NODES, "seed": 1}:
        searched.clear()
        review(renamed, **options, cache=True)
        assert searched


def test_a_damaged_cache_only_costs_the_search(home):
    first = review(missed_win(), nodes=NODES, cache=True)
    (kept,) = home.rglob("*.json.gz")
    kept.write_text("{")
    assert review(missed_win(), nodes=NODES, cache=True) == first


def test_only_the_command_keeps_a_review_unasked(command, home):
    review(missed_win(), nodes=NODES)
    command("review", "game.txt", "--nodes", NODES, "--fresh")
    assert not [*home.rglob("*.json.gz")]
    command("review", "game.txt", "--nodes", NODES)
    assert [*home.rglob("*.json.gz")]


@pytest.mark.parametrize(("me", "last"), [("bob", "p2 (Bob)"), ("2", "p2"), ("p1", "p1 (Ann)")])
def test_me_ends_the_report(command, me, last):
    shown = command("review", "game.txt", "--nodes", NODES, "--me", me).stdout
    assert [line for line in shown.splitlines() if " mistake" in line and line[0] == "p"][
        -1
    ].startswith(last)


def test_a_stranger_is_refused_before_any_search(command, searched):
    result = command("review", "game.txt", "--me", "Eve")
    assert (result.exit_code, searched) == (2, [])
    assert "the players are p1 (Ann) and p2 (Bob)" in result.stderr


def test_the_retry_command_seats_the_one_who_erred(command):
    shown = command("review", "game.txt", "--nodes", NODES, "--me", "Bob").stdout
    retry = shlex.split(shown.partition("Retry:  solver ")[2].splitlines()[0])
    command(*retry, "--save", "retry.txt", input=f"{WIN}\n")
    assert solver.load("retry.txt").mainline()[0].seat == 2
    assert str(solver.load("retry.txt").mainline()[0].move) == WIN
    assert solver.Session.open("retry.txt").seats == (8, "human")


@pytest.mark.parametrize(("resigned", "won"), [(1, True), (2, False)])
def test_a_resignation_decides_who_won(resigned, won):
    record = missed_win()
    review(record, nodes=NODES, cache=True)
    record.tags["result"] = f"p{resigned} resigned"
    review(record, nodes=NODES, cache=True).save("review.json")
    summary = solver.review_many("review.json", me="Bob").to_dict()["summary"]
    assert [game["won"] for game in summary["by_game"]] == [won]

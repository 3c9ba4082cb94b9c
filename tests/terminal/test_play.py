import pytest
from splendor.tables import text
from terminal.games import lines, self_play

import solver
from solver import load
from solver._games.explainer import Explainer
from solver._games.prompter import Prompter
from solver._games.registry import notation_for, presentation_for

PEOPLE = ["--seats", "human,human"]
TEN_TOKENS = "2w2u2g2r2k/-/0/-"


def start(**fields):
    return ["play", "--from", text(**fields)]


def moves(record):
    return [str(node.move) for node in record.mainline()]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("wug", "take wug"),
        ("R G K", "take grk"),
        ("rr", "take rr"),
        ("2 rubies", "take rr"),
        ("t wug", "take wug"),
        ("1.1", "buy 3k"),
        ("b 1.1", "buy 3k"),
        ("3k", "buy 3k"),
        ("r.1", "buy 4k"),
        ("r 3.3", "reserve 7w"),
        ("r3.3", "reserve 7w"),
        ("r 7w", "reserve 7w"),
        ("L2", "reserve L2"),
    ],
)
def test_short_forms(sit, typed, meant):
    _, record = sit([*start(p1="-/4k/0/4k"), *PEOPLE], typed)
    assert moves(record) == [meant]


def test_a_return_is_asked_for_until_it_is_right(sit):
    shown, record = sit([*start(p1="3w3u3k/-/0/-"), *PEOPLE], "wgr", "k", "yy", "k k")
    assert "That makes 12 tokens (4w3u1g1r3k). Return 2:" in shown
    assert "so cannot return 2 gold" in shown
    assert moves(record) == ["take wgr return kk"]


@pytest.mark.parametrize(("answer", "meant"), [("", "buy 3k"), ("2k1y", "buy 3k pay 2k1y")])
def test_a_payment_is_asked_for(sit, answer, meant):
    _, record = sit([*start(p1="3k1y/-/0/-"), *PEOPLE], "1.1", answer)
    assert moves(record) == [meant]


def test_a_whole_move_from_a_script_is_never_questioned(sit):
    _, record = sit([*start(p1="3k1y/-/0/-"), *PEOPLE], "buy 3k", "take wug")
    assert moves(record) == ["buy 3k", "take wug"]


def test_a_noble_is_asked_for_and_back_leaves_the_question(sit):
    shown, record = sit([*start(p1="-/3w2u3g3k/0/-"), *PEOPLE], "1.1", "back", "1.1", "2")
    assert "Took back `buy 3k`" in shown
    assert moves(record) == ["buy 3k noble 3w3u3g"]


def test_the_new_card_is_shown_before_the_return_and_binds_the_player_after_a_restart(sit):
    shown, _ = sit([*start(p1=TEN_TOKENS), *PEOPLE], "r 7w", "hint", "moves")
    again, record = sit(
        ["play", "--resume", "game.txt"], "take wug", "r 5g return w", "w", save=None
    )
    (node,) = record.mainline()
    assert str(node.move) == "reserve 7w return w" and "pending" not in record.tags
    card = node.draws[0].parts.card.name
    assert shown.index(f":{card}") < shown.index("11/10") < shown.index("Return 1:")
    assert "[reserve 7w return" in shown and "return y reserve" in shown
    assert "`reserve 7w` is under way" in again


def test_a_whole_move_or_its_two_parts_fit_one_line(sit):
    _, record = sit([*start(p1=TEN_TOKENS, p2=TEN_TOKENS), *PEOPLE], "r 7w return w", "L2; y")
    assert moves(record) == ["reserve 7w return w", "reserve L2 return y"]


def test_a_return_and_a_noble_may_both_follow_the_card(sit):
    _, record = sit([*start(p1="2w2u2g2r2k/3w3u3g3k/0/-"), *PEOPLE], "r 7w", "k", "2")
    assert moves(record) == ["reserve 7w return k noble 3w3u3g"]


@pytest.mark.parametrize(
    ("flags", "typed", "line"),
    [
        ([], ["r 7w", "7w", "7k", "w"], "reserve 7w return w draw 7k"),
        ([], ["r 7w draw 7k", "back", "r 7w draw 7u", "w"], "reserve 7w return w draw 7u"),
        ([], ["r 7w return w", "7k"], "reserve 7w return w draw 7k"),
        ([], ["L3", "7k", "w"], "reserve L3 return w draw 7k"),
        ([], ["L3", "?", "w"], "reserve L3 return w"),
        (["--seat", 2], ["L3", "w"], "reserve L3 return w"),
    ],
)
def test_a_real_table_asks_for_the_card_before_the_return(sit, flags, typed, line):
    _, record = sit(["table", text(p1=TEN_TOKENS), *flags], *typed)
    assert list(map(str, record.mainline())) == [line]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("1.1", "`r 1.1` would reserve it"),
        ("wub", "could be blue or black"),
        ("hnit", "did you mean hint?"),
        ("reserve L2 draw 5r", "the game does the drawing"),
        ("undo", "no move of yours"),
        ("x" * 30_000, "the limit is 20,000"),
        ("save no/such/folder.txt", "No such file"),
        ("save a\0b", "null"),
        ("\x1b[A;;", "must begin with"),
    ],
    ids=range(9),
)
def test_bad_input_is_explained_and_changes_nothing(sit, typed, message):
    shown, record = sit(start(), typed)
    assert message in shown
    assert record.mainline() == []


def test_nothing_shown_tells_of_a_hidden_card(sit):
    typed = ["hint", "why", "moves", "position", "board", "buy 7r", "reserve 7r", "help", "rules"]
    screens = [
        sit(start(p2=f"1y/-/0/h{card}"), *typed, save=f"{card}.txt")[0].replace(f"{card}.txt", "")
        for card in ("7r", "7u")
    ]
    assert screens[0] == screens[1]
    assert "Best (" in screens[0]


def test_a_blind_reserve_is_told_to_a_person_but_never_for_a_bot(sit, monkeypatch):
    def blind(engine, view, *_, **__):
        return next(move for move in view.moves() if str(move) == "reserve L3")

    monkeypatch.setattr("solver.Engine.choose", blind)
    shown, record = sit(start(), "L2")
    own, hidden = (node.draws[0].words.removeprefix("draw") for node in record.mainline())
    assert own in shown
    assert "p2: reserve the top card of deck 3" in shown
    assert hidden not in shown
    assert f":{hidden.split()[0]} " not in shown


def test_undo_takes_back_the_reply_too_and_cannot_roll_again(sit):
    first = sit(["play", "glass"], "1 2 3", "t, p", save="once.txt")[1]
    again = sit(["play", "glass"], "1 2 3", "undo", "3", "t, p", "undo", "p")[1]
    assert lines(again) == lines(first)
    assert {node.seat for node in first.mainline()} == {1, 2}


def test_lydia_takes_last_words_and_whole_turns(sit):
    _, record = sit(["play", "lydia", *PEOPLE], "g r", "place fountain stop take b")
    assert moves(record) == ["place g", "take r", "place fountain", "stop", "take b"]


def test_lydia_takes_every_word_that_its_notation_does(sit):
    _, record = sit(["play", "lydia", *PEOPLE], "put at the green gate take r", "gate b")
    assert moves(record) == ["place g", "take r", "place b"]


@pytest.mark.parametrize("typed", ["t p", "t, p", "take, p", "t pass", "take pass"])
def test_glass_takes_initials_and_words_mixed(sit, typed):
    _, record = sit(["play", "glass", *PEOPLE], "1 2 3", typed)
    assert moves(record)[3:] == ["take", "pass"]


def test_a_game_stopped_at_the_round_limit_names_its_winner(sit, monkeypatch):
    monkeypatch.setattr("solver._session.session.ROUNDS", 1)
    shown, record = sit([*start(p2="-/-/3/-"), *PEOPLE], "wug", "wug", "wug", "no")
    assert record.tags["result"] == "round limit"
    assert "won by p2." in shown


def test_a_verb_alone_asks_which(sit):
    shown, record = sit(["play", "lydia", *PEOPLE], "place", "fountain")
    assert "at the blue gate for" in shown
    assert moves(record) == ["place fountain"]


@pytest.mark.parametrize("game", ["splendor", "lydia", "glass"])
def test_the_default_prompter_is_enough_to_play_and_follow(sit, monkeypatch, game):
    def default_prompter(variant):
        return Prompter(variant, notation_for(variant), presentation_for(variant))

    monkeypatch.setattr("solver._model.pending.prompter_for", default_prompter)
    for module in "solver._engine.playouts", "solver._model.explaining":
        monkeypatch.setattr(f"{module}.explainer_for", Explainer)
    record = self_play(game, 1, moves=8)
    assert (
        len(sit(["play", game, *PEOPLE], "moves", moves(record)[0], save="a.txt")[1].mainline())
        == 1
    )
    fields = [field.partition("=")[2] for field in str(solver.new(game, seed=0)).split()[1:]]
    assert sit(["table", game], "no", *fields, save="b.txt")[1].start == solver.new(game, seed=0)


@pytest.mark.slow
@pytest.mark.parametrize("game", ["splendor", "lydia", "glass"])
def test_bots_finish_a_game_and_narrate_every_open_draw(sit, game):
    shown, record = sit(["play", game, "--seats", "1,level1,1"], "no")
    assert record.position.winners
    events = [move for node in record.mainline() for move in node.moves]
    assert all(event.words[1:] in shown for event in events if event.secret_of is None)


def test_resigning_is_recorded_and_offers_the_review(sit):
    shown, record = sit(["play", "--seat", 2, "--level", 1], "resign", "yes")
    assert record.tags == {
        "p1": "level 1",
        "p2": "human",
        "result": "p2 resigned",
        "deal seed": "1",
    }
    assert "as you did not play on" in shown


def test_a_game_resumes_with_its_seats(sit):
    before = sit(["play", "--players", 3, "--seat", 2, "--level", 1], "L1")[1]
    after = sit(["play", "--resume", "game.txt"], "L2", save=None)[1]
    assert (len(before.mainline()), len(after.mainline())) == (4, 7)
    assert lines(after)[:4] == lines(before)
    assert after.tags == before.tags


def test_a_position_that_waits_for_a_card_gets_one(sit):
    _, record = sit(start(L1="3k,x,2u2g1k,3r"))
    assert record.position.turn == 1
    assert load("game.txt").position == record.position


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--seat", 3], "seat: give a whole number from 1 to 2"),
        (["--seats", "human,9"], "seats: give human, bot or a level"),
        (["--seats", "human,2", "--players", 3], "2 are named, and the game has 3"),
        (["--players", 5], "for 2 to 4 players"),
        (["--resume", "absent.txt"], "No such file"),
        (["--resume", "absent.txt", "--rules", "cap"], "cannot be given together"),
        (["--save", "no/game.txt"], "there is no folder"),
    ],
)
def test_bad_options_are_refused_before_any_file_is_made(command, folder, arguments, message):
    result = command("play", *arguments, input="")
    assert (result.exit_code, list(folder.iterdir())) == (2, [])
    assert message in result.stderr


@pytest.mark.parametrize(("game", "typed"), [("splendor", ["r 1.1"]), ("glass", ["1 2 3", "r"])])
def test_undo_and_redo_outlast_a_restart_with_another_seed(sit, command, game, typed):
    first = sit(["play", game], *typed)[1]
    again = ["play", "--resume", "game.txt", "--seed", 99]
    command(*again, input="undo\n")
    assert len(lines(load("game.txt"))) < len(lines(first))
    command(*again, input="redo\n")
    assert lines(load("game.txt")) == lines(first)
    command(*again, input=f"undo\n{typed[-1]}\n")
    assert lines(load("game.txt")) == lines(first)


@pytest.mark.parametrize(
    ("arguments", "seat"),
    [(["play", "--level", 8], 2), (["table", str(solver.new(seed=1)), "--seat", 2], 2)],
)
def test_pondering_is_for_the_seat_that_waits(command, monkeypatch, arguments, seat):
    seats, ponder = [], solver.Engine.ponder

    def noted(engine, position, seat, **options):
        seats.append(seat)
        return ponder(engine, position, seat, **options)

    monkeypatch.setattr(solver.Engine, "ponder", noted)
    flags = "--ponder", "--time", 0.02, "--save", "game.txt"
    assert command(*arguments, *flags, input="take wug\n").exit_code == 0
    assert seats == [seat, seat]
    refused = command(*arguments, "--ponder", "--nodes", 50)
    assert "--nodes: it cannot be given together with --ponder" in refused.stderr

"""A game in progress, and the folder of saved games."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from splendor.tables import position, text
from terminal.games import lines

import solver
from solver import GAMES, GameStore, InputError, Session


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.txt"


def draws(session):
    return [str(draw) for node in session.record.mainline() for draw in node.draws]


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_a_game_goes_the_same_way_with_undoing_and_restarts(game, path):
    straight = Session.new(game, seed=5, seats=["human", 1])
    troubled = Session.new(game, seed=5, seats=["human", 1], path=path)
    rng = random.Random(1)
    for _ in range(25):
        moves = straight.view().moves()
        troubled.play(str(rng.choice(moves)))
        troubled.play_bots()
        Session.open(path).undo()
        troubled, move = Session.open(path), rng.choice(moves)
        for session in straight, troubled:
            session.play(move)
            session.play_bots()
        assert lines(troubled.record) == lines(straight.record)
    assert straight.record.start == solver.new(game, seed=5)


def test_a_deck_has_one_order_whatever_is_played():
    first, second = Session(position(), seed=3), Session(position(), seed=3)
    for move in "reserve 3k", "reserve L1":
        first.play(move)
    for move in "take wug", "reserve L1", "take rr", "reserve 3r":
        second.play(move)
    assert draws(first) == draws(second)


def test_redo_outlasts_a_restart_and_another_move_ends_it(path):
    session = Session(position(), ["human", 1], path=path)
    for move in "reserve 3k", "reserve L2":
        session.play(move)
        session.play_bots()
    whole = lines(session.record)
    session.undo()
    session.undo()
    session = Session.open(path)
    assert (session.position, session.can_undo) == (position(), False)
    assert (len(session.redo()), len(session.redo()), session.can_redo) == (2, 2, False)
    assert lines(session.record) == whole
    session.undo()
    session.play("reserve L3")
    assert "undone" not in path.read_text()


@pytest.mark.parametrize("move", ["reserve 3k draw 4k", "draw 4k", "buy 7w", "", 7])
def test_a_refused_move_changes_nothing(move, path):
    session = Session(position(), path=path)
    before = path.read_text()
    with pytest.raises(InputError):
        session.play(move)
    assert (str(session.record), path.read_text()) == (before, before)


def test_a_line_of_decisions_is_played_whole_or_not_at_all():
    session = Session.new("glass", seed=1)
    with pytest.raises(InputError, match="a draw or a rival's turn comes before"):
        session.play("bid 1 2 3 take")
    session.play("bid 1 2 3")
    assert session.record.end.ply == 3


def test_the_view_and_the_errors_hide_a_bots_card():
    said = []
    for card in "7r", "7u":
        session = Session(position(p2=f"1y/-/0/h{card}"), ["human", 1])
        with pytest.raises(InputError) as caught:
            session.play("buy 7r")
        said.append((session.view(), str(caught.value)))
    assert said[0] == said[1]


@pytest.mark.slow
def test_the_round_limit_ends_a_game_and_undo_reopens_it(path):
    session = Session(position(p1="3g3k4y/-/1/-", p2="3w3u3r1y/-/0/-"), path=path)
    while not session.over:
        moves = session.view().moves()
        session.play(next(move for move in moves if move.parts.action == "take"))
    assert (session.record.end.ply, session.at_round_limit, session.winners) == (200, True, (1,))
    with pytest.raises(solver.IllegalMoveError, match="over"):
        session.play("pass")
    session = Session.open(path)
    session.undo()
    assert (session.over, session.record.end.ply) == (False, 199)


def test_resigning_is_saved_and_can_be_taken_back(path):
    session = Session.new(seats=[3, "Ann"], path=path)
    session.resign()
    session = Session.open(path)
    assert (session.seats, session.resigned, session.winners) == ((3, "Ann"), 2, (1,))
    assert session.undo() is None and not session.over


def test_a_real_table_stays_one_when_opened_again(path):
    Session(position(), ["human", "human"], dealt=False, path=path).play("reserve 7w")
    session = Session.open(path)
    assert (session.dealt, session.turn) == (False, None)
    session.play("draw 7k")
    assert lines(solver.load(path)) == ["reserve 7w draw 7k"]


def test_a_dealt_game_cannot_be_corrected():
    with pytest.raises(InputError, match="nothing to correct"):
        Session(position()).correct("7w", "7k")


def test_a_game_saved_without_its_deal_gets_one_for_good(path):
    path.write_text(f"{text()}\nformat: 1\np1: human\np2: level 1\n")
    card = Session.open(path).play("reserve 7w").draws
    for _ in range(5):
        Session.open(path).undo()
        assert Session.open(path).play("reserve 3w7k").draws == card


def test_the_second_of_two_writers_is_refused_or_moves_aside(path):
    first = Session(position(), path=path)
    second = Session.open(path)
    first.play("take wug")
    with pytest.raises(InputError, match="changed elsewhere"):
        second.play("take rr")
    second.save(renumber=True)
    assert (lines(solver.load(path)), second.path.name) == (["take wug"], "game-2.txt")
    assert lines(solver.load(second.path)) == ["take rr"]


@pytest.mark.slow
def test_of_many_writers_at_once_exactly_one_succeeds(path):
    def attempt(session, move):
        try:
            return str(session.play(move))
        except InputError:
            return None

    for _ in range(10):
        path.unlink(missing_ok=True)
        moves = Session(position(), path=path).position.moves()[-6:]
        with ThreadPoolExecutor(6) as pool:
            played = list(pool.map(attempt, [Session.open(path) for _ in moves], moves))
        assert list(filter(None, played)) == lines(solver.load(path))
    assert list(path.parent.iterdir()) == [path]


def test_a_file_that_exists_is_never_taken(path):
    path.write_text("precious")
    with pytest.raises(InputError, match="never overwritten"):
        Session(position(), path=path)
    with pytest.raises(InputError, match="never overwritten"):
        Session(position()).save(path)
    assert path.read_text() == "precious"


@pytest.mark.parametrize("name", ["../game", "", "absent"])
def test_the_store_opens_only_its_own_games(path, name):
    path.write_text(text())
    with pytest.raises(InputError, match="called"):
        GameStore(path.parent / "games").open(name)


@pytest.mark.parametrize("seats", ["human", ["human"], ["human", 9], ["human", None]])
def test_bad_seats_are_named(seats):
    with pytest.raises(InputError) as caught:
        Session(position(), seats)
    assert caught.value.field == "seats"

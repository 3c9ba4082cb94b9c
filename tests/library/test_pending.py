"""A return or a noble is chosen after the card has been drawn."""

import pytest
from splendor.tables import position

import solver
from solver import IllegalMoveError, InputError, Record, Session
from solver._games.splendor.cards import DECKS

ROW = ["3w5u3g3k", "7w", "3w7k", "7w3u"]
KEEPS = {"7g": "r", "7r": "g"}  # the card that comes, and the only return that still pays for it


def race():
    """Deck 3 holds 7g and 7r. p1 wins by buying either next turn, and p2 wins otherwise."""
    named = {*ROW, *KEEPS, "7k", "7u", "7u3g"}
    gone = [card.name for card in DECKS[2] if card.name not in named]
    return position(
        L3=",".join(ROW),
        L2="5w,5w3u,3w3g2k,6u",
        p1="4g4r2y/-/12/-",
        p2="3k/3k/11/7k,7u,7u3g",
        gone=",".join(gone),
    )


def dealing(card, seats=("Ann", "Bob"), **options):
    """A session of the race in which deck 3 gives that card first."""
    seed = next(
        seed
        for seed in range(50)
        if str(Session(race(), seed=seed).play("reserve 7w return y")).endswith(card)
    )
    return Session(race(), list(seats), seed=seed, **options)


def test_only_a_move_that_draws_leaves_its_choice_until_later():
    start = position(p1="2w2u2g2r2k/3w2u3g3k/0/-")
    actions = {str(move): move.before_draw for move in start.moves()}
    assert actions["reserve 7w return w"] == "reserve 7w"
    assert actions["reserve L2 return y"] == "reserve L2"
    assert actions["buy 3k noble 3w3u3g"] == "buy 3k"
    assert actions["take wug return wug"] is None
    assert not any(move.before_draw for move in position().moves())


def test_the_pending_board_has_the_card_and_the_tokens_but_no_noble():
    session = Session(position(p1="2w2u2g2r2k/3w3u3g/0/-"), seed=1)
    pending = session.begin("reserve 7w")
    board = pending.board
    assert board.market[2][2] == pending.draws[0].parts.card
    assert (board.turn, board.bank.gold, len(board.nobles)) == (1, 4, 3)
    assert (board.players[0].tokens.total, board.players[0].points) == (11, 0)
    assert session.play("reserve 7w return y").position == pending.after(pending.moves[-1])


def test_a_player_who_has_seen_the_card_is_bound_to_the_action(tmp_path):
    dealing("7g", path=tmp_path / "game.txt").begin("reserve L3")
    session = Session.open(tmp_path / "game.txt")
    assert str(session.pending) == "reserve L3 draw 7g"
    for other in (lambda: session.play("reserve 7w return r"), lambda: session.begin("reserve 7w")):
        with pytest.raises(IllegalMoveError, match="`reserve L3` is under way"):
            other()
    assert session.undo() is None and session.pending is None and not session.can_undo
    assert str(session.play("reserve 7w return r")) == "reserve 7w return r draw 7g"


def test_a_real_table_keeps_the_card_that_it_was_told(tmp_path):
    session = Session(race(), dealt=False, path=tmp_path / "game.txt")
    with pytest.raises(InputError, match="say what"):
        session.begin("reserve 7w")
    session.begin("reserve 7w draw 7r")
    node = Session.open(tmp_path / "game.txt").play("reserve 7w return g")
    assert str(node) == "reserve 7w return g draw 7r"


@pytest.mark.parametrize("text", ["", "take wug", "reserve 7w return r", "reserve 7w draw 7g"])
def test_begin_refuses_anything_but_an_action_with_a_choice_left(text):
    session = dealing("7g")
    with pytest.raises(InputError):
        session.begin(text)
    assert session.pending is None


def test_a_pending_move_tells_nothing_of_a_rivals_blind_card():
    def seen(hidden):
        start = position(p1="2w2u2g2r2k/-/0/-", p2=f"-/-/0/h{hidden}")
        pending = Session(start, seed=1).begin("reserve 7w")
        ranked = solver.Engine(seed=1).analyse_pending(pending, nodes=600).moves
        return pending.board, pending.draws[0].position, ranked

    assert seen("6g") == seen("6r")


@pytest.mark.parametrize("level", [6, 7, 8])
@pytest.mark.parametrize("action", ["reserve 7w", "reserve L3"])
@pytest.mark.parametrize("card", KEEPS)
def test_a_bot_chooses_its_action_without_the_card_and_its_return_with_it(level, action, card):
    class Reserving(solver.Engine):
        def choose(self, view, *_, **__):
            assert view == race()
            return view.parse_move(f"{action} return y")

    (node,) = dealing(card, (level, "Bob")).play_bots(nodes=5000, engine=Reserving())
    assert str(node) == f"{action} return {KEEPS[card]} draw {card}"


@pytest.mark.slow
@pytest.mark.parametrize("level", range(1, 8))
def test_a_level_completes_a_move_alike_whatever_it_searched_before(level):
    start = position(p1="2w2u2g2r2k/-/0/-")
    session = Session(start, [level, level], seed=5)
    session.begin("reserve 7w")
    used = solver.Engine()
    used.ponder(session.pending.after(session.pending.moves[0]), 1, 0.02)
    assert session.bot_move(engine=used) == session.bot_move() == session.bot_move()


@pytest.mark.parametrize("action", ["reserve 7w", "reserve L3"])
@pytest.mark.parametrize(("card", "wrong"), [("7g", "g"), ("7r", "r")])
def test_a_return_is_graded_with_the_card_known(action, card, wrong):
    right = f"{action} return {KEEPS[card]}"
    good, bad = (
        solver.grade(race(), f"{move} draw {card}", nodes=5000, best=right)
        for move in (right, f"{action} return {wrong}")
    )
    assert good.loss == 0
    assert bad.mistake and bad.loss > 0.8 and str(bad.best) == right
    assert bad.cause.prize.face.name == card


def test_an_action_is_credited_with_the_choice_that_it_keeps_open():
    move = "reserve 7w return r draw 7g"
    assert solver.grade(race(), move, nodes=5000, best="take wuk return rrr").sound


@pytest.mark.slow
@pytest.mark.parametrize(("card", "wrong"), [("7g", "g"), ("7r", "r")])
def test_a_review_charges_a_wrong_return_to_the_player_and_not_to_luck(card, wrong, tmp_path):
    def reviewed(returned):
        record = Record(race())
        record.play(f"reserve 7w return {returned} draw {card}")
        return solver.review(record, nodes=20_000)

    good, bad = reviewed(KEEPS[card]), reviewed(wrong)
    assert not good.turns[0].mistake
    assert bad.turns[0].mistake and str(bad.turns[0].best) == f"reserve 7w return {KEEPS[card]}"
    assert bad.turns[0].luck == good.turns[0].luck
    for review in (good, bad):
        assert review.ledger.residue == pytest.approx((0, 0), abs=0.15)
    bad.save(tmp_path / "review.json")
    assert solver.load_review(tmp_path / "review.json").turns == bad.turns


@pytest.mark.slow
@pytest.mark.parametrize(("card", "wrong"), [("7g", "g"), ("7r", "r")])
def test_a_puzzle_a_second_try_and_a_comparison_know_the_card_too(card, wrong, tmp_path):
    record = Record(race())
    record.play(f"reserve 7w return {wrong} draw {card}")
    solver.review(record, nodes=20_000).save(tmp_path / "review.json")
    review = solver.load_review(tmp_path / "review.json")
    (turn,), (puzzle,) = review.turns, solver.puzzles(review, nodes=5000)
    assert [str(draw) for draw in puzzle.seen_draws] == [f"draw {card}"]
    assert card in puzzle.draw_words

    right, gold = (f"reserve 7w return {token}" for token in (KEEPS[card], "y"))
    assert puzzle.explain(right, nodes=5000).sound
    retried = solver.grade(turn.position, gold, nodes=5000, review=turn)
    assert retried.loss > 0.8 and str(retried.best) == right

    found = solver.compare(turn.position, [right, gold], nodes=5000, review=turn)
    assert found.gap > 0.8 and found.outlook.facts[0].prize.face.name == card
    assert found.moves[1].continuation.lines[0] == f"{gold} draw {card}"

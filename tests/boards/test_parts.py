"""A move's parts must account for the change between the boards before and after it."""

from collections import Counter

import pytest
from boards.playouts import every_seat_count, playouts
from splendor.tables import position as table

import solver
from solver._model.position import make_move, play_events
from solver.splendor import Gems, Parts


def changes(game, players):
    """(board, parts, board after, the mover before, the mover after)."""
    for position, move, following in playouts(game, players):
        before, after = position.board, following.board
        assert (after.turn, after.winners) == (following.turn, following.winners)
        assert tuple(player.points for player in after.players) == following.scores
        assert move.parts.action == str(move).split()[0]
        seat = before.mover - 1
        yield before, move.parts, after, before.players[seat], after.players[seat]


@every_seat_count("splendor")
def test_splendor(game, players):
    for before, parts, after, was, now in changes(game, players):
        card, action = parts.card, parts.action
        assert now.tokens + parts.payment + parts.returned == was.tokens + parts.gems
        assert after.bank + parts.gems == before.bank + parts.payment + parts.returned
        assert set(before.nobles) - set(after.nobles) == {parts.noble} - {None}
        scoring = [card if action == "buy" else None, parts.noble]
        assert now.points - was.points == sum(piece.points for piece in scoring if piece)
        assert now.bonuses - was.bonuses == (Gems(**{card.bonus: 1}) if action == "buy" else Gems())
        assert (parts.source is None) == (action in ("take", "pass"))
        if action == "draw":
            assert before.waiting == (parts.level, parts.slot)
            assert after.market[parts.level - 1][parts.slot - 1] == card
        elif parts.source == "market":
            assert before.market[parts.level - 1][parts.slot - 1] == card
            assert after.market[parts.level - 1][parts.slot - 1] is None
        elif parts.source == "reserved":
            assert was.reserved[parts.slot - 1].card == card
        if action == "reserve":
            held = now.reserved[-1]
            assert (held.card, held.level) == (card, parts.level)
            assert held.hidden == (parts.source == "deck")


def test_a_buy_has_its_payment_and_its_noble_though_neither_is_spelled():
    parts = table(p1="1k1y/3w3u3g1k/0/-").parse_move("buy 3k").parts
    assert (parts.payment, parts.noble.name) == (Gems(black=1, gold=1), "3w3u3g")
    choice = table(p1="3k2y/-/0/-").parse_move("buy 3k pay 1k2y")
    assert choice.parts.payment == Gems(black=1, gold=2)


def test_a_pass_has_nothing_else():
    stuck = table(p1="2w2u2g2r2k/-/0/7k,7u,7g", p2="2w2u2g2r2k/-/0/-", L1="4g,4k,4r,4w")
    assert [move.parts for move in stuck.moves()] == [Parts("pass")]


def last_draw(position, line):
    return make_move(*play_events(position, line, None)[1].events[-1], listed=False).parts


def test_the_draws_that_are_no_step_of_the_core():
    blind = last_draw(table(), "reserve L2 draw 6g")
    assert (blind.action, blind.card.name, blind.level, blind.slot) == ("draw", "6g", 2, None)
    run_out = last_draw(table(p2="-/8w8u/0/-"), "reserve 7w draw -")
    assert run_out == Parts("draw", None, "deck", 3, 3)
    glass = solver.new("glass", 2, seed=1, rules="spend")
    cost = glass.board.contracts[1].name
    glass = solver.parse(str(glass.play("bid 1 2 3")).replace("p1=-/", f"p1={cost}/"))
    run_out = last_draw(glass, "roll rrr take complete 2 draw -")
    assert (run_out.action, run_out.row, run_out.slot) == ("draw", "contracts", 2)
    assert run_out.noble is run_out.contract is None


def crowd(board, place):
    gates = {gate.colour: gate.merchants for gate in board.gates}
    return Counter(gates.get(place, board.fountain))


@pytest.mark.slow
@every_seat_count("lydia")
def test_lydia(game, players):
    for before, parts, after, was, now in changes(game, players):
        for good, count in was.goods.items():
            assert now.goods[good] == count + parts.income[good] - parts.payment[good]
        assert now.influence - was.influence == (parts.action == "influence")
        match parts.action:
            case "draw":
                assert Counter(was.bag) - Counter(now.bag) == {parts.merchant: 1}
            case "keep" | "swap":
                assert after.drawn == parts.merchant
            case "place":
                assert before.drawn == parts.merchant
                copying = parts.merchant == "craftsman" and parts.place != "fountain"
                assert parts.copies in (crowd(before, parts.place) if copying else [None])
                assert after.gate in (None, parts.place)
                assert (after.phase == "shop") <= (parts.place == "fountain")
            case "accept" | "decline" | "convert":
                assert parts.place == before.gate
            case "king":
                assert [gate.colour for gate in after.gates if gate.king] == [parts.place]
            case "buy":
                assert set(now.cards) - set(was.cards) == {parts.card}
                assert parts.card in before.market[parts.side - 1]
            case "develop":
                assert set(was.cards) - set(now.cards) == {parts.card}
                assert parts.payment.total == parts.card.cost.total * (before.phase == "shop")
            case "take":
                assert Counter(now.bag) - Counter(was.bag) == {parts.merchant: 1}
                assert parts.merchant in crowd(before, parts.place)


@pytest.mark.slow
@every_seat_count("glass")
def test_glass(game, players):
    for before, parts, after, was, now in changes(game, players):
        action, card = parts.action, parts.contract or parts.noble
        kept = action == "take" or (action == "roll" and len(parts.dice) == 1)
        for name, count in was.materials.items():
            gained = parts.dice.count(name) * kept
            assert now.materials[name] == count + gained - parts.payment[name]
        assert now.points - was.points == (card.fame if action == "befriend" else 0)
        if parts.row:
            shown = getattr(after if action == "draw" else before, parts.row)
            assert shown[parts.slot - 1] == card is not None
        match action:
            case "bid" | "move":
                assert set(now.bids) - set(was.bids) == {parts.slot}
                assert set(was.bids) - set(now.bids) == {parts.from_slot} - {None}
            case "complete":
                assert Counter(now.experience) - Counter(was.experience) == +Counter(
                    card.experience
                )
                assert was.seat in before.bidders(parts.slot) and not after.bidders(parts.slot)
            case "bribe":
                assert after.owes == card.bribe
            case "roll":
                assert len(parts.dice) == before.dice_in_hand
                assert kept or after.dice == parts.dice
            case "reroll":
                assert parts.dice == before.dice
            case "stay" | "pass":
                assert not (parts.dice or card)

"""Whole turns of Lions of Lydia, which is how a player thinks, although a move is one decision.

This module follows a move to the end of its turn, and looks ahead to what a seat could earn or
score in its next one. Seats count from 1, as on a `Board`.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, islice, starmap
from typing import NamedTuple

from solver._core.games.lydia import rules as core
from solver._games.explainer import Option
from solver._games.lydia.board import COLOURS, Board, Card, Gate, Goods, Merchant, Player, mover_of
from solver._games.lydia.game import Lydia
from solver._games.lydia.parts import Parts


class Turn:
    """One of the mover's moves, and the rest of its turn as the line has it."""

    def __init__(self, game: Lydia, state: bytes, option: Option) -> None:
        self.game, self.option, self.start = game, option, game.board(state)
        self.seat, self.before = self.start.mover, mover_of(self.start)
        self.moves: list[Parts] = []
        self.filled: list[str] = []  # the colours that reach the limit, each for a bonus
        board = self.start
        for now, steps in option.line:
            before = mover_of(board).goods
            self.moves.append(game.parts(now, steps))
            self.state = game.rules.after(now, steps)
            board = game.board(self.state)
            after = board.players[self.seat - 1].goods
            if can_use_bonus(board, self.before):
                self.filled += [c for c in COLOURS if before[c] < after[c] == board.resource_limit]
            if board.turn != self.seat:
                break
        self.end, self.player = board, board.players[self.seat - 1]
        self.first = self.moves[0]
        self.card_moves = [move for move in self.moves if move.card]
        self.points = self.player.points - self.before.points  # that the turn adds
        self.rivals = rivals_to_move(self.end, self.seat)

    def move(self, action: str) -> Parts | None:
        return next((move for move in self.moves if move.action == action), None)

    @property
    def place(self) -> str | None:
        """Where the merchant goes, if it is still in hand at the start."""
        placement = self.move("place")
        return placement.place if placement else None

    @property
    def side(self) -> int | None:
        """Of the market, if the turn buys a card."""
        purchase = self.move("buy")
        return purchase.side if purchase else None

    @property
    def income(self) -> Goods:
        """What the gate and the king give."""
        return total(move.income for move in self.moves if move.action in ("place", "accept"))

    @property
    def ends_game(self) -> bool:
        return self.end.trigger != self.start.trigger

    @property
    def conversion(self) -> Goods:
        """The resources that become coins."""
        convert = self.move("convert")
        return convert.payment if convert else Goods()

    @property
    def converted(self) -> str | None:
        """The colour that becomes coins, if any does."""
        return next((colour for colour in COLOURS if self.conversion[colour]), None)

    @property
    def most_coins(self) -> int:
        """That the first move allows by the end of the turn, whatever the line goes on to do."""
        coins, convert = self.player.goods.coin, self.move("convert")
        if self.move("stop"):
            return self.before.goods.coin - self.first.payment.coin
        if convert and convert is not self.first:
            coins += self.player.goods[str(convert.place)]
        free = sum(not move.payment for move in self.moves[1:] if move.card)
        steps = self.start.track[self.player.influence + 1 :][:free]
        return min(coins + sum(step.coins for step in steps), self.start.coin_limit)

    @property
    def is_settled(self) -> bool:
        """Whether the first move alone decides the mover's goods and cards."""
        later = [move.action for move in self.moves[1:]]
        has_choice = later != ["stop", "take"] or len(self.game.rules.moves(self.option.after)) > 1
        choices = {"stop", "convert", "influence", "develop"}
        return not (has_choice and choices.intersection(later))

    def card_gain(self, card: Card) -> int:
        """How much more a card scores at the end of the turn than before it."""
        return card_points(self.player)[card.name] - card_points(self.before)[card.name]

    def makes(self, move: Parts) -> bool:
        """Whether this turn too buys or develops the card of another turn's move."""
        return any(same_gain(move, own) for own in self.card_moves)

    def allows(self, move: Parts) -> bool:
        """Whether the first move, made at the fountain, leaves another turn's move open."""
        after = self.option.after
        if self.start.phase != "shop" or self.game.board(after).phase != "shop":
            return False
        return any(same_gain(move, self.game.parts(after, s)) for s in self.game.rules.moves(after))

    def ends_game_within(self, count: int) -> bool:
        """Whether the mover triggers the end in so many of its next turns in the line."""
        return any(move.triggers_end for move in self._next_moves(count))

    def next_spending(self, count: int = 1) -> list[Parts]:
        """The purchases and paid developments of so many of the mover's next turns in the line."""
        return [move for move in self._next_moves(count) if move.card and move.payment]

    def _next_moves(self, count: int) -> Iterator[Parts]:
        later = self.option.line[len(self.moves) :]
        turns = groupby(later, lambda move: self.game.rules.to_decide(move[0]) + 1)
        own_turns = islice((moves for seat, moves in turns if seat == self.seat), count)
        return starmap(self.game.parts, (move for moves in own_turns for move in moves))

    def claim(self, card: Card, seat: int, *, developing: bool = False) -> tuple[int, int]:
        """The key of `Option.claims` for a seat's buying or developing a card."""
        return prize_number(self.game.box.numbers[card.name], developing), seat - 1


class GateOffer(NamedTuple):
    """What a merchant would earn at a gate, with the king's resource. The better one is greater."""

    bonuses: int
    goods: int  # less any that are lost at the limit
    gate: str
    merchant: Merchant
    filled: tuple[str, ...] = ()  # the colours that reach the limit


def prize_number(card: int, developed: bool) -> int:
    return card + core.CARD_LIMIT * developed


def same_gain(move: Parts, other: Parts) -> bool:
    """Whether both moves buy the same card, or both develop it, whatever they pay."""
    return (move.action, move.card) == (other.action, other.card)


def total(goods: Iterable[Goods]) -> Goods:
    return Goods(*map(sum, zip(*(each.as_tuple() for each in goods), strict=True)))


def card_points(player: Player) -> Counter[str]:
    """What each of the player's cards scores, by name."""
    names = (card.name for card in player.cards)
    return Counter(dict(zip(names, player.card_points, strict=True)))


def card_pay(player: Player, merchant: str | None) -> Goods:
    """The most that the player's cards pay for a merchant at any one gate."""
    by_gate = (total(card.pays for card in cards_paying(player, merchant, g)) for g in COLOURS)
    return max(by_gate, key=lambda goods: goods.total)


def gate_at(board: Board, colour: str) -> Gate:
    return board.gates[COLOURS.index(colour)]


def cards_paying(player: Player, merchant: str | None, gate: str) -> list[Card]:
    return [card for card in player.cards if merchant in card.merchants and gate in card.gates]


def lydian_gates(board: Board) -> list[str]:
    """The colours of the gates where a Lydian stands."""
    return [gate.colour for gate in board.gates if "lydian" in gate.merchants]


def is_at_card_limit(board: Board, player: Player) -> bool:
    return len(player.cards) == board.track[player.influence].limit


def can_use_bonus(board: Board, player: Player) -> bool:
    """A bonus lapses at the top of the influence track, if every card is developed."""
    return player.influence < len(board.track) - 1 or player.developed < len(player.cards)


def can_end_game(board: Board, player: Player) -> bool:
    """Whether the player could trigger the end by developing only the cards that it has."""
    return not board.trigger and board.target <= len(player.cards)


def is_about_to_end(board: Board, player: Player) -> bool:
    return can_end_game(board, player) and player.developed + 1 == board.target


def rivals_to_move(board: Board, seat: int) -> list[Player]:
    """Those that have a turn before the seat's next one or the end of the game, in order."""
    rivals = [*board.players[seat:], *board.players[: seat - 1]]
    seats = [rival.seat for rival in rivals]
    return rivals[: seats.index(board.trigger)] if board.trigger in seats else rivals


def gate_offers(game: Lydia, board: Board, seat: int, merchant: Merchant) -> list[GateOffer]:
    """The seat's choices if it were to place this merchant, on a board between two turns."""
    player, offers = board.players[seat - 1], []
    board = with_player(board, replace(player, bag=player.bag[1:]))
    state = game.pack(replace(board, mover=seat, phase="place", drawn=merchant))
    for steps in game.rules.moves(state)[:-1]:  # the last is the fountain
        after = game.rules.after(state, steps)
        moves = [game.parts(state, steps), game.parts(after, game.rules.moves(after)[0])]
        gains = [move for move in moves if move.action in ("place", "accept")]
        bonuses, goods = sum(m.bonuses for m in gains), sum(m.income.total for m in gains)
        held = total([player.goods, *(move.income for move in gains)])
        filled = tuple(c for c in COLOURS if player.goods[c] < board.resource_limit <= held[c])
        offers.append(GateOffer(bonuses, goods, str(moves[0].place), merchant, filled))
    return offers


def best_offer(game: Lydia, board: Board, seat: int, merchant: Merchant) -> GateOffer:
    """A craftsman has no offer if every gate is empty."""
    return max(gate_offers(game, board, seat, merchant), default=GateOffer(0, 0, "", merchant))


def card_score(game: Lydia, board: Board, seat: int, card: Card) -> int:
    """The points that the seat would add by having this side of a card; 0 if it has no room."""
    player = board.players[seat - 1]
    cards = (*_all_but(player.cards, card), card)
    if is_at_card_limit(board, player) and len(cards) > len(player.cards):
        return 0
    changed = with_player(without_card(board, card), replace(player, cards=cards))
    if changed.phase == "bonus":  # the core refuses a bonus with nothing left to spend it on
        changed = replace(changed, phase="take", bonuses=0)
    return game.scores(game.pack(changed))[seat - 1] - player.points


def with_player(board: Board, player: Player) -> Board:
    players = tuple(player if each.seat == player.seat else each for each in board.players)
    return replace(board, players=players)


def without_card(board: Board, card: Card) -> Board:
    """With the card gone from the market."""
    return replace(board, market=tuple(_all_but(side, card) for side in board.market))


def _all_but(cards: Iterable[Card], card: Card) -> tuple[Card, ...]:
    return tuple(each for each in cards if each.name != card.name)

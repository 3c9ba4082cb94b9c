"""Whole turns of Lions of Lydia, which is how a player thinks, although a move is one decision.

This module follows a move to the end of its turn, changes boards for counterfactuals, and looks
ahead to a seat's next turn. Seats count from 1, as on a `Board`.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from solver._core.games.lydia import rules as core
from solver._games.explainer import Option
from solver._games.game import Steps
from solver._games.lydia.board import COLOURS, Board, Card, Goods, Merchant, Player, mover_of
from solver._games.lydia.game import Lydia
from solver._games.lydia.parts import Parts


class Turn:
    """One of the mover's moves, and the rest of its turn as the search expects it."""

    def __init__(
        self, game: Lydia, state: bytes, option: Option, choose: Callable[[bytes], Steps]
    ) -> None:
        """`choose` gives the moves that the search's line is too short to hold."""
        self.game, self.option, self.start = game, option, game.board(state)
        self.moves: list[Parts] = []
        self.filled: list[str] = []  # the colours that reach the limit, each for a bonus
        expected, board = dict(option.line) | {state: option.steps}, self.start
        while board.turn == self.start.mover:
            steps, before = expected.get(state) or choose(state), mover_of(board).goods
            self.moves.append(game.parts(state, steps))
            state = game.rules.after(state, steps)
            board = game.board(state)
            after = board.players[self.start.mover - 1].goods
            self.filled += [c for c in COLOURS if before[c] < after[c] == board.resource_limit]
        self.end, self.player = board, board.players[self.start.mover - 1]
        self.first = self.moves[0]
        self.card_moves = [move for move in self.moves if move.card]
        self.points = self.player.points - mover_of(self.start).points  # that the turn adds
        score = game.scores(option.after)[self.start.mover - 1]
        self.first_points = score - mover_of(self.start).points  # that its first move adds

    def move(self, action: str) -> Parts | None:
        return next((move for move in self.moves if move.action == action), None)

    @property
    def place(self) -> str | None:
        """Where the merchant goes, if it is still in hand at the start."""
        placement = self.move("place")
        return placement.place if placement else None

    @property
    def income(self) -> Goods:
        """What the gate and the king give."""
        return total(move.income for move in self.moves if move.action in ("place", "accept"))

    @property
    def ends_game(self) -> bool:
        return self.end.trigger != self.start.trigger

    @property
    def is_settled(self) -> bool:
        """Whether the first move alone decides the mover's goods, cards and score."""
        later_gains = any(move.card or move.payment or move.income for move in self.moves[1:])
        return not later_gains and self.points == self.first_points

    @property
    def bonus_moves(self) -> list[Parts]:
        """The moves that spend a bonus. A turn at the fountain has none."""
        moves = [move for move in self.moves if move.action in ("influence", "develop")]
        return [] if self.move("stop") else moves

    def card_gain(self, card: Card) -> int:
        """How much more a card scores at the end of the turn than before it."""
        before, after = (card_points(player) for player in (mover_of(self.start), self.player))
        return after[card.name] - before[card.name]

    def makes(self, move: Parts) -> bool:
        """Whether this turn too buys or develops the card of another turn's move."""
        return any(same_gain(move, own) for own in self.card_moves)

    def can_make(self, action: str, card: Card) -> bool:
        return any((move.action, move.card) == (action, card) for move in self.possible_moves)

    @property
    def possible_moves(self) -> list[Parts]:
        """Every move that the turn could hold, whatever the search expects after its first."""
        return [self.first, *(move for _, move in self.later_choices)]

    @cached_property
    def later_choices(self) -> list[tuple[bytes, Parts]]:
        """Each move that could follow the first in this turn, with the state before it."""
        rules, seat = self.game.rules, self.start.mover - 1
        found, seen, waiting = [], set(), [self.option.after]
        while waiting:
            state = waiting.pop()
            if state not in seen and rules.to_act(state) == seat:
                seen.add(state)
                for steps in cheapest_moves(self.game, state):
                    move = self.game.parts(state, steps)
                    found.append((state, move))
                    if move.action not in ("stop", "take"):
                        waiting.append(rules.after(state, steps))
        return found

    @cached_property
    def most_goods(self) -> Goods:
        """The most of each good that the turn could end with, whatever the search expects."""
        ends = {state for state, move in self.later_choices if move.action in ("stop", "take")}
        players = [self.player, *(mover_of(self.game.board(state)) for state in ends)]
        return Goods(*map(max, zip(*(player.goods.as_tuple() for player in players), strict=True)))

    @cached_property
    def best_shopper(self) -> Player:
        """The mover after the purchases that score most, whatever the search expects."""
        ends = (state for state, move in self.later_choices if move.action == "stop")
        players = (mover_of(self.game.board(state)) for state in ends)
        return max([self.player, *players], key=lambda player: player.points)

    def without(self, moves: Sequence[Parts]) -> Board:
        """The board at the end of the turn, with these cards or steps of influence taken back."""
        board, player = self.end, self.player
        for move in reversed(moves):
            if not move.card:
                goods = replace(player.goods, coin=max(player.goods.coin - move.income.coin, 0))
                player = replace(player, influence=player.influence - 1, goods=goods)
                continue
            cards = _all_but(player.cards, move.card)
            if move.action == "develop":
                cards += (move.card,)
            else:
                sides = enumerate(board.market, 1)
                market = tuple(side + (move.card,) * (n == move.side) for n, side in sides)
                board = replace(board, market=market)
            player = replace(player, cards=cards, goods=total([player.goods, move.payment]))
        if player.developed < board.target:
            board = replace(board, trigger=self.start.trigger)
        return with_player(board, player)


class GateOffer(NamedTuple):
    """What a merchant would earn at a gate, with the king's resource. The better one is greater."""

    bonuses: int
    goods: int
    gate: str
    merchant: Merchant


def prize_number(card: int, developed: bool) -> int:
    return card + core.CARD_LIMIT * developed


def same_gain(move: Parts, other: Parts) -> bool:
    """Whether both moves buy the same card, or both develop it, whatever they pay."""
    return (move.action, move.card) == (other.action, other.card)


def cheapest_moves(game: Lydia, state: bytes) -> list[Steps]:
    """The legal moves, with only the payment of fewest coins, which leaves the most affordable."""
    moves: dict[object, Steps] = {}
    for steps in game.rules.moves(state):
        moves.setdefault(core.card_gained(steps[0]) or steps, steps)
    return list(moves.values())


def total(goods: Iterable[Goods]) -> Goods:
    return Goods(*map(sum, zip(*(each.as_tuple() for each in goods), strict=True)))


def card_points(player: Player) -> Counter[str]:
    """What each of the player's cards scores, by name."""
    names = (card.name for card in player.cards)
    return Counter(dict(zip(names, player.card_points, strict=True)))


def card_pay(player: Player, merchant: str | None) -> Goods:
    """The most that the player's cards pay for a merchant at any one gate."""
    cards = [card for card in player.cards if merchant in card.merchants]
    by_gate = (total(card.pays for card in cards if gate in card.gates) for gate in COLOURS)
    return max(by_gate, key=lambda goods: goods.total)


def is_at_card_limit(board: Board, player: Player) -> bool:
    return len(player.cards) == board.track[player.influence].limit


def is_about_to_end(board: Board, player: Player) -> bool:
    """Whether the player would trigger the end by developing one more of the cards that it has."""
    return not board.trigger and player.developed + 1 == board.target <= len(player.cards)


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
        offers.append(GateOffer(bonuses, goods, str(moves[0].place), merchant))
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

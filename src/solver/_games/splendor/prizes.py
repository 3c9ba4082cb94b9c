"""Splendor's cards and nobles as advice names them, and the count to the target with them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from solver._games.sentences import Prize
from solver._games.splendor.board import (
    Board,
    Card,
    Gems,
    Noble,
    Player,
    buyable_cards,
    face_up_cards,
    known_cards,
)
from solver._games.splendor.gems import COLOURS, in_words

GEM_COLOURS = COLOURS[:-1]  # all but gold
BONUS_WORTH = 0.7  # in points
# In turns. A longer way to the target depends more on what else happens, and is told only of the
# mover, who can choose to follow it.
NEAR_FINISH, FAR_FINISH = 2, 3
MIN_PILE_FOR_TWO = 4  # tokens that a pile must have for two to be taken from it


def cards_in_sight(board: Board) -> list[Card]:
    return face_up_cards(board) + [card for each in board.players for card in known_cards(each)]


def affordable_cards(board: Board, player: Player) -> list[Card]:
    return [card for card in buyable_cards(board, player) if not player.shortfall(card)]


def highest_scoring(cards: Iterable[Card]) -> Card | None:
    return max(cards, key=lambda card: card.points, default=None)


def card_prize(board: Board, card: Card) -> Prize:
    """Named by points and colour, and where the board has two such, by place, level or cost too."""
    face_up = face_up_cards(board)
    twins = [
        other
        for other in cards_in_sight(board)
        if other != card and (other.points, other.bonus) == (card.points, card.bonus)
    ]
    twins_in_same_place = [other for other in twins if (other in face_up) == (card in face_up)]
    place = "reserved " if card not in face_up else "face-up " if twins else ""
    words = f"the {place}{face_words(card)}"
    if twins_in_same_place:
        is_own_row = card in face_up and all(twin.level != card.level for twin in twins)
        mark = f"on level {card.level}" if is_own_row else f"costing {in_words(card.cost)}"
        words = f"the {place * (card not in face_up)}{face_words(card)} {mark}"
    worth = card.points + BONUS_WORTH
    return Prize("card", card, words, worth=worth, unit="token", points=card.points)


def face_words(card: Card) -> str:
    return f"{card.points}-point {card.bonus} card"


def noble_prize(board: Board, noble: Noble) -> Prize:
    def colours(each: Noble) -> str:
        return "-".join(colour for colour, count in each.needs.items() if count)

    words = f"the {colours(noble)} noble"
    if any(other != noble and colours(other) == colours(noble) for other in board.nobles):
        words = f"the noble who needs {in_words(noble.needs)}"
    return Prize("noble", noble, words, worth=noble.points, unit="card", points=noble.points)


def _bonus_of(card: Card) -> Gems:
    return Gems(**{card.bonus: 1})


def noble_with(nobles: Sequence[Noble], player: Player, card: Card) -> Noble | None:
    """The noble that would visit if the player bought the card."""
    bonuses = player.bonuses + _bonus_of(card)
    return next((noble for noble in nobles if not noble.needs - bonuses), None)


def points_with(nobles: Sequence[Noble], player: Player, card: Card) -> int:
    """The player's score if it bought the card, with the noble that would visit."""
    noble = noble_with(nobles, player, card)
    return player.points + card.points + (noble.points if noble else 0)


class Finish(NamedTuple):
    """A way to the target with the cards in sight, if nobody interferes."""

    collects: bool  # whether it has one turn of collecting tokens, besides the purchases
    cards: tuple[Card, ...]
    nobles: tuple[Noble, ...]
    points: int  # at the end

    @property
    def turns(self) -> int:
        return self.collects + len(self.cards)


def fastest_finishes(board: Board, player: Player, most_turns: int = NEAR_FINISH) -> list[Finish]:
    """All that take the fewest turns, the highest score first. Empty if there is none."""
    cards = buyable_cards(board, player)
    for turns in range(1, most_turns + 1):
        for collects in False, True:
            start = Finish(collects, (), (), 0)
            if finishes := list(_finishes(board, player, cards, start, turns - collects, collects)):
                return sorted(dict.fromkeys(finishes), key=lambda finish: -finish.points)
    return []


def _finishes(
    board: Board,
    player: Player,
    cards: Sequence[Card],
    so_far: Finish,
    purchases: int,
    may_collect: bool,
) -> Iterator[Finish]:
    """The ways in which so many more purchases reach the target."""
    nobles = [noble for noble in board.nobles if noble not in so_far.nobles]
    near = [n.points for n in nobles if cards_short(player, n) <= purchases]
    # An earlier purchase makes a card cheaper by one token at most.
    reach = purchases - 1 + board.take_limit * may_collect
    cards = [card for card in cards if player.shortfall(card) <= reach]
    most = sum(sorted(card.points for card in cards)[-purchases:]) + sum(near[:purchases])
    if not purchases or player.points + most < board.target:
        return
    for tokens in _collections(board) if may_collect else ():
        if not (tokens.gold and len(player.reserved) == board.hand_limit):
            richer = replace(player, tokens=player.tokens + tokens)
            for finish in _finishes(board, richer, cards, so_far, purchases, False):
                if _tokens_spent(richer, finish.cards[len(so_far.cards) :]) <= board.token_limit:
                    yield finish
    for card in cards:
        if player.shortfall(card):
            continue
        noble = noble_with(nobles, player, card)
        buyer = _after_buying(player, card, noble)
        visitors = (*so_far.nobles, noble) if noble else so_far.nobles
        finish = Finish(so_far.collects, (*so_far.cards, card), visitors, buyer.points)
        if purchases > 1:
            rest = [each for each in cards if each != card]
            yield from _finishes(board, buyer, rest, finish, purchases - 1, may_collect)
        elif buyer.points >= board.target:
            yield finish


def can_buy_in_a_row(player: Player, first: Card, second: Card) -> bool:
    return not player.shortfall(first) and not _after_buying(player, first).shortfall(second)


def is_one_take_away(board: Board, player: Player, card: Card) -> bool:
    """Whether one turn of collecting from the bank as it is would pay for the card."""
    return any(
        not replace(player, tokens=player.tokens + tokens).shortfall(card)
        for tokens in _collections(board)
        if not tokens.gold or len(player.reserved) < board.hand_limit
    )


def _after_buying(player: Player, card: Card, noble: Noble | None = None) -> Player:
    return replace(
        player,
        points=player.points + card.points + (noble.points if noble else 0),
        tokens=player.tokens - player.payment(card),
        bonuses=player.bonuses + _bonus_of(card),
    )


def _tokens_spent(player: Player, cards: Sequence[Card]) -> int:
    buyer = player
    for card in cards:
        buyer = _after_buying(buyer, card)
    return player.tokens.total - buyer.tokens.total


def _collections(board: Board) -> list[Gems]:
    """What one turn can bring from the bank: different colours, two of one, or a reserve's gold."""
    colours = [colour for colour in GEM_COLOURS if board.bank[colour]]
    different = combinations(colours, min(len(colours), board.take_limit))
    return [
        *(Gems(**dict.fromkeys(taken, 1)) for taken in different),
        *(Gems(**{colour: 2}) for colour in colours if board.bank[colour] >= MIN_PILE_FOR_TWO),
        *([Gems(gold=1)] if board.bank.gold else []),
    ]


def cards_short(player: Player, noble: Noble) -> int:
    return (noble.needs - player.bonuses).total

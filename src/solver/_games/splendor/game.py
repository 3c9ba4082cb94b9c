"""Splendor's `Game`: it turns the core's states and steps into `Board` and `Parts`.

It also draws the card of a blind reserve at once. Search leaves that card unknown until its
owner's next turn, when it first matters.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple, Self

from solver._core.frozen import fast_constructor
from solver._core.games.splendor import rules as core
from solver._core.rules import NO_ACTOR
from solver._errors import InputError, NotationError
from solver._games.board import CACHED_BOARDS
from solver._games.chance import Chance
from solver._games.game import ChanceOutcome, Event, Game, Played, Steps
from solver._games.splendor.board import (
    Board,
    Card,
    Noble,
    Player,
    gems_of,
    location_of,
    mover_of,
    unknown_cards,
)
from solver._games.splendor.cards import (
    CARD_NUMBERS,
    CARDS,
    LEVELS,
    NOBLES,
    RESERVED_BY_CODE,
    ROW_LENGTH,
    SLOTS_BY_CODE,
)
from solver._games.splendor.gems import COLOURS
from solver._games.splendor.parts import NO_GEMS, Parts, Source, WrittenMove
from solver._text import quote, suggestion, whole_number

TARGET, HIGHEST_TARGET = 15, 99
HOUSE_RULES = ("fewer", "cap")

_CORE_CARDS = [
    (card.level - 1, COLOURS.index(card.bonus), card.points, card.cost.counts()) for card in CARDS
]


class Variant(NamedTuple):
    """What stays the same through a game."""

    nobles: tuple[Noble, ...]  # the core knows a noble by its index here
    seats: int
    target: int
    fewer: bool
    cap: bool


class Splendor(Game):
    name = "splendor"
    title = "Splendor"
    seat_counts = range(2, 5)
    rules_class = core.SplendorRules  # an expansion's subclass would name its own

    rules: core.SplendorRules

    def __init__(self, variant: Variant) -> None:
        self.variant = variant
        self.house_rules = ("fewer",) * variant.fewer + ("cap",) * variant.cap
        self.options = ",".join(self.house_rules)
        needs = [noble.needs.counts() for noble in variant.nobles]
        self.rules = self.rules_class(_CORE_CARDS, needs, *variant[1:])

    @classmethod
    @lru_cache(maxsize=512)
    def of(cls, variant: Variant) -> Self:
        """Positions of one variant share a game, as its tables are slow to build."""
        return cls(variant)

    @classmethod
    def new(
        cls, players: int, options: str, components: Path | None, chance: Chance
    ) -> tuple[Self, bytes]:
        """`options` may hold `target=21` beside the house rules."""
        refuse_components(components)
        target, house_rules = TARGET, []
        for option in options.split(","):
            if option.startswith("target="):
                target = read_target(option.removeprefix("target="))
            else:
                house_rules.append(option)
        variant = Variant(NOBLES, players, target, *read_house_rules(",".join(house_rules)))
        dealt_nobles = []

        def choose(pile: int, left: Sequence[int]) -> int:
            if pile != core.NOBLE_PILE:
                return chance.top(f"L{pile + 1}", left)
            dealt_nobles.append(chance.top("nobles", left))
            return dealt_nobles[-1]

        dealer = cls.of(variant).rules
        market, _, seats, turn, passes, gone = dealer.unpack(dealer.opening_by(choose))
        # The new game knows only its own nobles, in the order dealt.
        game = cls.of(variant._replace(nobles=tuple(NOBLES[n] for n in dealt_nobles)))
        return game, game.rules.pack(market, range(len(dealt_nobles)), seats, turn, passes, gone)

    # Positions.

    def board(self, state: bytes) -> Board:
        return _build_board(self, state)

    def scores(self, state: bytes) -> Sequence[int]:
        return self.rules.scores(state)

    def last_round(self, state: bytes) -> bool:
        return self.rules.last_round(state)

    def waiting(self, state: bytes) -> tuple[int, int] | None:
        """The level and the slot that wait for a draw."""
        place = self.rules.waiting_slot(state)
        return None if place is None else _row_and_slot(place)

    def pending_board(self, state: bytes, steps: Steps, after: bytes) -> Board:
        return self.board(self.rules.before_last_choice(state, steps, after))

    # Moves.

    def parts(self, state: bytes, steps: Steps) -> Parts:
        move, place, _, _ = _decode(steps)
        card = move.card
        level, slot = card.level if card else move.deck, None
        if move.action == "draw":
            # The draw of a blind reserve fills no slot.
            return Parts("draw", card, "deck", *(self.waiting(state) or (level, None)))
        source: Source | None = "deck" if move.deck else None
        if place is not None:
            row, slot = _row_and_slot(place)
            source = "market" if row in LEVELS else "reserved"
        gained, paid, nobles = self.rules.effects(state, steps)
        return Parts(
            action=move.action,
            card=card,
            source=source,
            level=level,
            slot=slot,
            gems=gems_of(gained),
            payment=gems_of(paid),
            returned=move.returned or NO_GEMS,
            noble=self.variant.nobles[nobles[0]] if nobles else None,
        )

    def written(self, state: bytes, steps: Steps) -> WrittenMove:
        """The clauses that the notation of a legal move or draw has."""
        move, _, extra_gold, noble = _decode(steps)
        if extra_gold:
            move = move._replace(payment=gems_of(self.rules.effects(state, steps)[1]))
        return move if noble is None else move._replace(noble=self.variant.nobles[noble])

    def moves_with_action(self, state: bytes, move: WrittenMove) -> list[Steps]:
        """The legal moves with the same action, whatever they pay, return or choose."""
        text = move.action_text()
        return [steps for steps in self.rules.moves(state) if action_text(steps[0]) == text]

    def eligible_nobles(self, state: bytes, steps: Steps) -> list[Noble]:
        """The nobles that could visit after the action of a legal move."""
        return [self.variant.nobles[index] for index in self.rules.effects(state, steps[:1])[2]]

    # Draws.

    def draw(self, state: bytes, chance: Chance) -> int:
        waiting = self.waiting(state)
        assert waiting  # outside a search, chance only refills the market
        return core.draw_step(self._top_card(state, waiting[0], chance))

    def apply(self, state: bytes, steps: Steps, chance: Chance | None) -> Played:
        played = self.extend(Played(state, ()), steps)
        if chance is not None and (deck := action_of(steps[0]).deck):
            played = self.with_draw(played, CARDS[self._top_card(played.state, deck, chance)])
        return self.resolve_chance(played, chance)

    def with_draw(self, played: Played, card: Card | None) -> Played:
        """Adds the draw for the waiting slot or a blind reserve. None says the deck has run out."""
        number = CARD_NUMBERS[card.name] if card else core.EMPTY
        after = self.rules.after_draw(played.state, number)
        return self.extend(played, (core.draw_step(number),), after)

    def outcomes(self, state: bytes, steps: Steps) -> list[ChanceOutcome]:
        card = action_of(steps[0]).card
        if not (card and self.secret_of(state, steps)):
            return super().outcomes(state, steps)
        return [
            ChanceOutcome((core.draw_step(number),), 1, self.rules.after_draw(state, number))
            for number in self.rules.unseen(state, card.level - 1)
        ]

    def unseen_cards(self, state: bytes, level: int) -> list[Card]:
        """The cards that may be in a deck, or be someone's unknown card."""
        return [CARDS[number] for number in self.rules.unseen(state, level - 1)]

    def _top_card(self, state: bytes, level: int, chance: Chance) -> int:
        return chance.top(f"L{level}", self.rules.unseen(state, level - 1))

    # Hidden cards.

    def secret_of(self, state: bytes, steps: Steps) -> int | None:
        seat = self.rules.secret_drawer(state, steps[0])
        return None if seat is None else seat + 1

    def draw_secrets(self, state: bytes, first_step: int, chance: Chance) -> bytes:
        deck = action_of(first_step).deck
        return self.rules.after_draw(state, self._top_card(state, deck, chance)) if deck else state

    def reveal(self, state: bytes, player: Player, index: int, card: Card) -> bytes:
        """The state with one of the player's unknown cards named."""
        return self.rules.name_card(state, player.seat - 1, index, CARD_NUMBERS[card.name])

    def reveal_bought(self, state: bytes, card: Card) -> bytes:
        """Buying an unseen card shows that it is the mover's earliest unknown one of its level."""
        board = self.board(state)
        for index, level in unknown_cards(mover_of(board)):
            if level == card.level and not location_of(board, card):
                return self.reveal(state, mover_of(board), index, card)
        return state

    def unseen_moves(self, state: bytes) -> list[Event]:
        if self.rules.to_act(state) < 0:
            return []
        purchases = []
        for level in sorted({level for _, level in unknown_cards(mover_of(self.board(state)))}):
            for card in self.unseen_cards(state, level):
                revealed = self.reveal_bought(state, card)
                moves = self.moves_with_action(revealed, WrittenMove("buy", card=card))
                purchases += [Event(self, revealed, steps) for steps in moves]
        return purchases


_new_board, _new_player = fast_constructor(Board), fast_constructor(Player)


@lru_cache(maxsize=CACHED_BOARDS)
def _build_board(game: Splendor, state: bytes) -> Board:
    rules, waiting, winners = game.rules, game.waiting(state), None
    market, nobles, seats, turn, passes, gone = rules.unpack(state)
    bank, decks = rules.supply(state)
    if rules.to_act(state) == NO_ACTOR:
        winners = tuple(seat for seat, share in enumerate(rules.standing(state), 1) if share)
    slots = tuple([SLOTS_BY_CODE[code] for code in market])
    players, cards_bought = [], 0
    for seat, (tokens, bonuses, points, hand) in enumerate(seats, 1):
        reserved = tuple([RESERVED_BY_CODE[code] for code in hand])
        players.append(_new_player(seat, points, gems_of(tokens), gems_of(bonuses), reserved))
        cards_bought += sum(bonuses)
    return _new_board(
        market=(slots[:ROW_LENGTH], slots[ROW_LENGTH:-ROW_LENGTH], slots[-ROW_LENGTH:]),
        decks=decks,
        decks_exact=len(gone) >= cards_bought,
        waiting=waiting,
        nobles=tuple([game.variant.nobles[index] for index in nobles]),
        bank=gems_of(bank),
        players=tuple(players),
        gone=tuple([CARDS[number] for number in gone]),
        turn=None if winners or waiting else turn + 1,
        mover=turn + 1,
        winners=winners,
        last_round=rules.last_round(state),
        passes=passes,
        target=game.variant.target,
        token_limit=core.MAX_TOKENS,
        rules=game.house_rules,
    )


def _row_and_slot(place: int) -> tuple[int, int]:
    """Both count from 1. Rows 1 to 3 are the market's levels, and row 4 is the mover's hand."""
    row, column = divmod(place, ROW_LENGTH)
    return row + 1, column + 1


@lru_cache(maxsize=16384)
def _decode(steps: Steps) -> tuple[WrittenMove, int | None, bool, int | None]:
    """The clauses that read the same in any state, and what the other clauses are made from.

    Those are the card's place, whether extra gold is paid, and the index of the noble chosen.
    """
    action, taken, card, place, deck, extra_gold, returned, noble = core.decode(steps)
    move = WrittenMove(
        action,
        taken=gems_of(taken) or None,
        card=None if card is None else CARDS[card],
        deck=None if deck is None else deck + 1,
        returned=gems_of(returned) or None,
    )
    return move, place, extra_gold, noble


@cache
def action_of(first_step: int) -> WrittenMove:
    """A move's action, without its payment, return or noble."""
    return _decode((first_step,))[0]


@cache
def action_text(first_step: int) -> str:
    return action_of(first_step).action_text()


def read_target(text: str) -> int:
    return whole_number(text, "target", 1, HIGHEST_TARGET)


def read_house_rules(text: str) -> tuple[bool, bool]:
    """Whether `fewer` and `cap` are in force."""
    names = read_list(text)
    for name in names:
        if name not in HOUSE_RULES:
            cause = f"Splendor has no house rule {quote(name)}, only fewer and cap"
            raise NotationError("rules", cause + suggestion(name, HOUSE_RULES))
    return "fewer" in names, "cap" in names


def read_list(text: str) -> list[str]:
    return [] if text in ("", "-", "none") else text.removesuffix(",").split(",")


def refuse_components(components: Path | None) -> None:
    if components is not None:
        raise InputError("components", "Splendor has one set of cards, so it takes no custom set")

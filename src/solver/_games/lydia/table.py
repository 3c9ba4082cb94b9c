"""The packed state and its steps in Python's terms, and the variant that they belong to."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from solver._core.games.lydia.rules import LydiaRules
from solver._errors import NotationError
from solver._games.lydia.components import Card, Kind, LydiaComponents
from solver._games.lydia.looks import DESIGNS, TRACK_LOOKS, card_look, step_look
from solver._games.lydia.pieces import bits_of, members, one
from solver._text import listing, quote, suggestion

if TYPE_CHECKING:
    from solver._core.games.lydia.rules import _Card

MODULES = ("croesus", "courtyards", "guild")
OPTIONS = (*MODULES, "pairs-first")
_OPTION_SYNONYMS = {
    "king": "croesus",
    "courtyard": "courtyards",
    "craftsmen": "guild",
    "craftsman": "guild",
    "pairsfirst": "pairs-first",
    "pairs_first": "pairs-first",
}

Phase = IntEnum("Phase", "DRAW SWAP PLACE TRIBUTE KING BONUS CONVERT SHOP TAKE OVER", start=0)
Verb = IntEnum(
    "Verb",
    "DRAW KEEP SWAP PLACE ACCEPT DECLINE KING INFLUENCE DEVELOP_FREE CONVERT BUY DEVELOP STOP TAKE",
    start=0,
)
HOLDING = (Phase.SWAP, Phase.PLACE)  # the drawn merchant is in hand
AT_GATE = (Phase.TRIBUTE, Phase.KING, Phase.BONUS, Phase.CONVERT)


class Step(NamedTuple):
    """One decision or draw. lydia/moves.pxd says what each verb's subject and detail are."""

    verb: Verb
    subject: int = 0
    detail: int = 0

    @classmethod
    def of(cls, number: int) -> "Step":
        return cls(Verb(number >> 12), number & 63, number >> 6 & 63)

    @property
    def number(self) -> int:
        return self.verb << 12 | self.detail << 6 | self.subject


class Seat(NamedTuple):
    bag: int
    goods: int
    cards: int  # one bit a card
    developed: int = 0
    influence: int = 0
    courtyard: int = 0


class Table(NamedTuple):
    """The struct of the same name in lydia/state.pxd. Fields that are not in use are 0."""

    places: tuple[int, ...]
    sides: tuple[int, ...]
    seats: tuple[Seat, ...]
    phase: Phase = Phase.DRAW
    turn: int = 0
    round: int = 1
    trigger: int = 0
    drawn: int = 0
    gate: int = 0
    copied: int = 0
    bonuses: int = 0
    side: int = 0
    king: int = 0

    @property
    def mover(self) -> Seat:
        return self.seats[self.turn]


@dataclass(frozen=True)
class Variant:
    parts: LydiaComponents
    players: int
    options: tuple[str, ...]
    rules: LydiaRules

    @property
    def target(self) -> int:
        """The developed cards that trigger the end."""
        return 10 - self.players

    @cached_property
    def general_rules(self) -> LydiaRules:
        parts, sizes = self.parts, (DESIGNS, TRACK_LOOKS)
        cards = [card_look(card) for card in parts.cards]
        steps = [step_look(parts.track, step) for step in range(len(parts.track))]
        return _compile(parts, self.players, self.options, cards, steps, sizes)

    def unpack(self, state: bytes) -> Table:
        return _unpack(self.rules, state)

    def legal(self, state: bytes) -> list[Step]:
        moves = self.rules.moves(state) or self.rules.chances(state)
        return [Step.of(move[0]) for move in moves]


@lru_cache(maxsize=64)  # every move of a position is spelled from the same table
def _unpack(rules: LydiaRules, state: bytes) -> Table:
    places, sides, seats, phase, *rest = rules.unpack(state)
    return Table(tuple(places), tuple(sides), tuple(map(Seat._make, seats)), Phase(phase), *rest)


def read_options(text: str) -> tuple[str, ...]:
    chosen = set()
    for word in text.split(","):
        option = _OPTION_SYNONYMS.get(word, word)
        if option not in (*OPTIONS, "", "-", "none"):
            raise NotationError(
                "rules",
                f"{quote(word)} is no option of Lions of Lydia, which has {listing(OPTIONS)}"
                + suggestion(word, OPTIONS),
            )
        chosen.add(option)
    return tuple(option for option in OPTIONS if option in chosen)


@lru_cache(maxsize=64)
def variant_of(parts: LydiaComponents, players: int, options: tuple[str, ...]) -> Variant:
    designs = list(dict.fromkeys(card.design for card in parts.cards))
    cards = [(designs.index(card.design), card.colour or 0) for card in parts.cards]
    rules = _compile(parts, players, options, cards, range(len(parts.track)), None)
    return Variant(parts, players, options, rules)


def _compile(
    parts: LydiaComponents,
    players: int,
    options: tuple[str, ...],
    card_looks: Sequence[tuple[int, int]],
    step_looks: Sequence[int],
    general: tuple[int, int] | None,
) -> LydiaRules:
    cards: list[_Card] = [
        (
            card.kind,
            colour,
            design,
            card.payments,
            list(product(card.merchants, card.gates)),
            card.pays,
            card.points,
            (*_measure(parts, card), card.value, card.every),
        )
        for card, (design, colour) in zip(parts.cards, card_looks, strict=True)
    ]
    track = [
        (stage.limit, stage.coins, stage.lydian, stage.points, look)
        for stage, look in zip(parts.track, step_looks, strict=True)
    ]
    return LydiaRules(cards, track, players, [option in options for option in OPTIONS], general)


def _measure(parts: LydiaComponents, card: Card) -> tuple[int, int]:
    """What the card counts, as the core's Measure and its mask."""
    kinds = {
        "cards": (Kind.START, Kind.SILVER, Kind.GOLD),
        "silver": (Kind.START, Kind.SILVER),
        "gold": (Kind.GOLD,),
        "purple": (Kind.PURPLE,),
    }
    if card.counts in kinds:
        numbers = members(parts.of_kind(*kinds[card.counts]))
        return 1, bits_of(n for n in numbers if not card.of or parts.cards[n].colour in card.of)
    measure = {"": 0, "bag": 2, "goods": 3, "influence": 4, "developed": 5}[card.counts]
    return measure, sum(0xFF * one(index) for index in card.of)

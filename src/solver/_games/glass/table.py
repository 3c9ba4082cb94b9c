"""The packed state and its steps, unpacked. The numbers are those of glass/state.pxd."""

from enum import IntEnum
from typing import NamedTuple

from solver._core.games.glass.rules import EMPTY, WAITING, GlassRules
from solver._games.glass.sorts import Counts

WORKERS = 3
DICE = 3


class Phase(IntEnum):
    BIDDING = 0
    ROLLING = 1
    CHOOSING = 2
    ACTING = 3
    PAYING = 4
    ENDED = 5


class Verb(IntEnum):
    BID = 0  # a slot
    MOVE = 1  # from << 5 | to
    STAY = 2
    TAKE = 3
    REROLL = 4
    COMPLETE = 5  # a slot
    BEFRIEND = 6  # NOBLE_SLOT + a slot
    BRIBE = 7  # likewise
    PAY = 8  # a material
    PASS = 9
    ROLL = 10  # two bits a material
    DRAW = 11  # a face, for the first waiting contract slot, or else noble slot

    def step(self, detail: int = 0) -> int:
        return self << 12 | detail


RUN_OUT = Verb.DRAW.step(0xFFF)  # no step of the core, which counts its decks
VERB_WORDS = {verb.name.lower(): verb for verb in Verb} | {
    "place": Verb.BID,
    "leave": Verb.STAY,
    "keep": Verb.TAKE,
    "re-roll": Verb.REROLL,
    "finish": Verb.COMPLETE,
    "rolled": Verb.ROLL,
    "deal": Verb.DRAW,
}


def split_step(step: int) -> tuple[Verb, int]:
    return Verb(step >> 12), step & 0xFFF


def roll_step(dice: Counts) -> int:
    return Verb.ROLL.step(sum(count << 2 * material for material, count in enumerate(dice)))


def dice_of(detail: int, materials: int) -> Counts:
    return tuple(detail >> 2 * material & 3 for material in range(materials))


class Seat(NamedTuple):
    materials: Counts
    experience: Counts
    fame: int
    bids: list[int]  # slots


class Progress(NamedTuple):
    """How far the turn has come."""

    phase: int = Phase.BIDDING
    in_hand: int = 0  # dice
    dice: Counts = ()  # what they show
    owed: int = 0  # of a bribe


class Table(NamedTuple):
    nobles: list[int]  # faces, EMPTY or WAITING
    contracts: list[int]
    noble_deck: list[int]  # designs, once for each copy
    bribed: list[int]
    contract_deck: list[int]
    seats: list[Seat]
    turn: int
    round: int  # from 0; always 0 with several seats
    progress: Progress

    @classmethod
    def of(cls, rules: GlassRules, state: bytes) -> "Table":
        raw = cls._make(rules.unpack(state))
        return raw._replace(
            seats=list(map(Seat._make, raw.seats)), progress=Progress(*raw.progress)
        )

    @property
    def mover(self) -> Seat:
        return self.seats[self.turn]

    @property
    def drawing(self) -> bool:
        """Chance deals a card next."""
        dealing = self.progress.phase not in (Phase.PAYING, Phase.ENDED)
        return dealing and (WAITING in self.contracts or WAITING in self.nobles)

    def bidders(self, slot: int) -> list[int]:
        return [number for number, seat in enumerate(self.seats) if slot in seat.bids]


def shown(row: list[int]) -> list[int]:
    """The slots that hold a card."""
    return [slot for slot, face in enumerate(row) if face not in (EMPTY, WAITING)]

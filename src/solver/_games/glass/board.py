"""A City of Glass position as data: the public `Board` and the types that it is made of.

Seats and slots count from 1, and materials go by their names in the component set. Pickles name
these classes and list their fields in order.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, TypeAlias

from solver._core.frozen import fast_constructor
from solver._core.games.glass.rules import DICE
from solver._games.board import Counts, loads_older_pickles

Phase: TypeAlias = Literal["bidding", "rolling", "choosing", "acting", "paying", "ended", "drawing"]
RowName: TypeAlias = Literal["contracts", "nobles"]
_Pairs: TypeAlias = tuple[tuple[str, int], ...]
Colour: TypeAlias = Literal["white", "blue", "green", "red", "black", "yellow", "purple", "cyan"]


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Amounts(Counts):
    """Materials or experience, by name: `amounts["ruby"]`."""

    _pairs: _Pairs

    def counts(self) -> tuple[int, ...]:
        """In the order in which the component set lists the names."""
        return tuple([count for _, count in self._pairs])

    def beyond(self, other: "Amounts") -> "Amounts":
        """By how much each count exceeds the other's. `cost.beyond(held)` is what is lacking."""
        return _beyond(self._pairs, other._pairs)  # noqa: SLF001

    def as_dict(self) -> dict[str, int]:
        return dict(self._pairs)

    def __getitem__(self, name: str) -> int:
        for key, count in self._pairs:
            if key == name:
                return count
        raise KeyError(name)

    def __bool__(self) -> bool:
        return any(self.counts())

    def __iter__(self) -> Iterator[str]:
        return (name for name, _ in self._pairs)

    def __repr__(self) -> str:
        return f"Amounts({self._pairs})"


new_amounts = fast_constructor(Amounts)


@lru_cache(maxsize=8192)
def _beyond(pairs: _Pairs, others: _Pairs) -> Amounts:
    both = zip(pairs, others, strict=True)
    return new_amounts(
        tuple([(name, count - less if count > less else 0) for (name, count), (_, less) in both])
    )


@dataclass(frozen=True, slots=True)
class Kind:
    """A material, or a kind of experience."""

    letter: str
    name: str
    plural: str
    colour: Colour | Literal[""]  # empty if the set gives none


@dataclass(frozen=True, slots=True)
class Contract:
    name: str
    cost: Amounts
    experience: Amounts
    words: str


@dataclass(frozen=True, slots=True)
class Noble:
    name: str
    needs: Amounts
    fame: int
    bribe: int  # the materials that it costs to send the noble away
    words: str


Card: TypeAlias = Contract | Noble
Row: TypeAlias = Sequence[Card | None]


@dataclass(frozen=True, slots=True)
class Decks:
    """The number of cards in each pile."""

    nobles: int
    bribed: int
    contracts: int


@dataclass(frozen=True, slots=True)
class Player:
    seat: int
    points: int  # Fame
    materials: Amounts
    experience: Amounts
    bids: tuple[int, ...]  # the slots of the contracts that have one of the player's workers
    free_workers: int

    def lacks(self, card: Card) -> Amounts:
        """The materials still needed for a contract, or the experience for a noble."""
        if isinstance(card, Contract):
            return card.cost.beyond(self.materials)
        return card.needs.beyond(self.experience)


@loads_older_pickles
@dataclass(frozen=True, slots=True)
class Board:
    nobles: tuple[Noble | None, ...]
    contracts: tuple[Contract | None, ...]
    waiting_nobles: tuple[int, ...]  # the slots that wait for a draw
    waiting_contracts: tuple[int, ...]
    decks: Decks
    players: tuple[Player, ...]
    turn: int | None
    mover: int  # whose turn it is or comes next, even while chance acts
    winners: tuple[int, ...] | None
    round: int | None  # only a solo game counts them
    rounds: int | None
    phase: Phase
    task: str  # what happens next, in words
    dice: tuple[str, ...]  # the material that each rolled die shows
    dice_in_hand: int
    owes: int  # the materials of a bribe that are still to be paid
    target: int
    rules: tuple[str, ...]
    stand_in: bool
    materials: tuple[Kind, ...]
    experience: tuple[Kind, ...]
    die: tuple[str, ...]  # the material on each face
    # False if cards may have left that the position does not list. `decks` are then upper bounds.
    decks_exact: bool = field(default=False, compare=False)

    @property
    def dice_per_turn(self) -> int:
        return DICE

    @property
    def contested(self) -> tuple[int, ...]:
        """The slots of the contracts whose workers are locked, since several seats have bid."""
        bids = [slot for player in self.players for slot in player.bids]
        return tuple(sorted({slot for slot in bids if bids.count(slot) > 1}))

    @property
    def lacking_materials(self) -> tuple[Amounts | None, ...]:
        """What the mover lacks for the contract in each slot."""
        held = self.moving_player().materials
        return tuple([card.cost.beyond(held) if card else None for card in self.contracts])

    @property
    def lacking_experience(self) -> tuple[Amounts | None, ...]:
        """What the mover lacks for the noble in each slot."""
        held = self.moving_player().experience
        return tuple([card.needs.beyond(held) if card else None for card in self.nobles])

    def bidders(self, slot: int) -> tuple[int, ...]:
        """The seats that have a worker on a contract."""
        return tuple([player.seat for player in self.players if slot in player.bids])

    def moving_player(self) -> Player:
        return self.players[self.mover - 1]

    def row(self, name: RowName) -> Row:
        return self.contracts if name == "contracts" else self.nobles

    def waiting(self, name: RowName) -> tuple[int, ...]:
        return self.waiting_contracts if name == "contracts" else self.waiting_nobles


def cards_in(row: Row) -> dict[int, Card]:
    """The cards of a row by slot, without the slots that have none."""
    return {slot: card for slot, card in enumerate(row, 1) if card}

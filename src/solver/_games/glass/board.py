"""A position as data. Seats and slots count from 1, and materials go by their names in the set."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from solver._core.games.glass.rules import SOLO_TURNS, WAITING
from solver._games.board import Counts
from solver._games.glass.sorts import Sorts
from solver._games.glass.table import WORKERS, Seat, Table
from solver._games.glass.variant import Variant
from solver._games.glass.words import task

# In the order of their numbers in the core, which has none for the last.
Phase: TypeAlias = Literal["bidding", "rolling", "choosing", "acting", "paying", "ended", "drawing"]


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Amounts(Counts):
    """Materials or experience, by name: `amounts["ruby"]`."""

    _pairs: tuple[tuple[str, int], ...]

    def __getitem__(self, name: str) -> int:
        return dict(self._pairs)[name]

    def __iter__(self) -> Iterator[str]:
        return (name for name, _ in self._pairs)

    def __repr__(self) -> str:
        return f"Amounts({self._pairs})"


@dataclass(frozen=True, slots=True)
class Kind:
    """A material, or a kind of experience."""

    letter: str
    name: str
    plural: str
    colour: str  # empty if the set gives none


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
    bribe: int
    words: str


@dataclass(frozen=True, slots=True)
class Decks:
    nobles: int
    bribed: int
    contracts: int


@dataclass(frozen=True, slots=True)
class Player:
    seat: int
    points: int  # Fame
    materials: Amounts
    experience: Amounts
    bids: tuple[int, ...]  # slots
    free_workers: int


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
    task: str
    dice: tuple[str, ...]
    dice_in_hand: int
    owes: int  # of a bribe
    target: int
    rules: tuple[str, ...]
    stand_in: bool
    materials: tuple[Kind, ...]
    experience: tuple[Kind, ...]
    die: tuple[str, ...]

    def bidders(self, slot: int) -> tuple[int, ...]:
        """The seats that have a worker on a contract."""
        return tuple(player.seat for player in self.players if slot in player.bids)


def board_of(variant: Variant, table: Table) -> Board:
    parts, progress, solo = variant.parts, table.progress, len(table.seats) == 1
    phase: Phase = "drawing" if table.drawing else get_args(Phase)[progress.phase]
    players = tuple(_player(variant, number, seat) for number, seat in enumerate(table.seats, 1))
    winners = tuple(player.seat for player in players if player.points >= variant.target)
    return Board(
        nobles=tuple(noble_of(variant, face) for face in table.nobles),
        contracts=tuple(contract_of(variant, face) for face in table.contracts),
        waiting_nobles=_waiting(table.nobles),
        waiting_contracts=_waiting(table.contracts),
        decks=Decks(len(table.noble_deck), len(table.bribed), len(table.contract_deck)),
        players=players,
        turn=None if phase in ("drawing", "rolling", "ended") else table.turn + 1,
        mover=table.turn + 1,
        winners=winners if phase == "ended" else None,
        round=min(table.round + 1, SOLO_TURNS) if solo else None,
        rounds=SOLO_TURNS if solo else None,
        phase=phase,
        task=task(variant, table),
        dice=named_dice(parts.materials, progress.dice),
        dice_in_hand=progress.in_hand,
        owes=progress.owed,
        target=variant.target,
        rules=tuple(filter(None, variant.options.split(","))),
        stand_in=variant.set.stand_in,
        materials=tuple(Kind(*sort) for sort in parts.materials.each),
        experience=tuple(Kind(*sort) for sort in parts.kinds.each),
        die=tuple(parts.materials.each[material].name for material in parts.die),
    )


def amounts_of(sorts: Sorts, counts: tuple[int, ...]) -> Amounts:
    return Amounts(tuple(zip([sort.name for sort in sorts.each], counts, strict=True)))


def named_dice(materials: Sorts, counts: tuple[int, ...]) -> tuple[str, ...]:
    return tuple(materials.each[sort].name for sort, n in enumerate(counts) for _ in range(n))


def noble_of(variant: Variant, face: int) -> Noble | None:
    deck = variant.parts.nobles
    if face not in deck.faces:
        return None
    need, fame = deck.faces[face]
    return Noble(deck.names[face], amounts_of(deck.asks, need), fame, 2 * fame, deck.words(face))


def contract_of(variant: Variant, face: int) -> Contract | None:
    deck = variant.parts.contracts
    if face not in deck.faces:
        return None
    cost, gain = deck.faces[face]
    experience = amounts_of(variant.parts.kinds, gain)
    return Contract(deck.names[face], amounts_of(deck.asks, cost), experience, deck.words(face))


def _waiting(row: list[int]) -> tuple[int, ...]:
    return tuple(slot for slot, face in enumerate(row, 1) if face == WAITING)


def _player(variant: Variant, number: int, seat: Seat) -> Player:
    materials = amounts_of(variant.parts.materials, seat.materials)
    experience = amounts_of(variant.parts.kinds, seat.experience)
    bids = tuple(slot + 1 for slot in seat.bids)
    return Player(number, seat.fame, materials, experience, bids, WORKERS - len(bids))

"""A contract or a noble that was entered for another. Cards have copies, so it goes by its slot."""

from contextlib import suppress
from typing import NamedTuple

from solver._core.games.glass.rules import EMPTY, NOBLE_SLOT, WAITING
from solver._errors import InputError, NotationError
from solver._games.game import Event
from solver._games.glass.cards import Contracts, Nobles
from solver._games.glass.game import Glass
from solver._games.glass.table import Table, Verb, split_step
from solver._games.glass.words import drawn_deck
from solver._games.notation import normalised
from solver._text import quote

COUNTS = {"p": (0, 1)}  # materials and experience


class Card(NamedTuple):
    deck: Contracts | Nobles
    slot: int
    wrong: int
    right: int | None  # None leaves the slot empty

    @property
    def words(self) -> str:
        now = "empty" if self.right is None else self.deck.words(self.right)
        return f"{self.deck.names.get(self.wrong, 'The empty slot')} is now {now}"

    @property
    def name(self) -> str:
        return "-" if self.right is None else self.deck.names[self.right]

    def holds(self, game: Glass, state: bytes) -> bool:
        return _row(self.deck, game.variant.table(state))[self.slot] == self.wrong

    def fields(self, game: Glass, state: bytes) -> dict[str, str]:
        fields, key = normalised(game.fields(state)), f"{self.deck.noun}s"
        names = fields[key].split(",")
        names[self.slot] = self.name.lower()
        fields[key] = ",".join(names)
        # Bids are spelled by name, so they are given again by number.
        for number, seat in enumerate(game.variant.table(state).seats, 1):
            bids = ",".join(str(slot + 1) for slot in seat.bids) or "-"
            fields[f"p{number}"] = f"{fields[f'p{number}'].rpartition('/')[0]}/{bids}"
        return fields

    def spell(self, game: Glass, event: Event, first: bool) -> str:
        verb, detail = split_step(event.steps[0])
        table = game.variant.table(event.state)
        match verb:
            case Verb.BID | Verb.COMPLETE:
                return f"{verb.name.lower()} {detail + 1}"
            case Verb.MOVE:
                return f"move {detail // 32 + 1} to {detail % 32 + 1}"
            case Verb.BEFRIEND | Verb.BRIBE:
                return f"{verb.name.lower()} {detail - NOBLE_SLOT + 1}"
            case Verb.DRAW if first and drawn_deck(game.variant, table).noun == self.deck.noun:
                if _row(self.deck, table).index(WAITING) == self.slot:
                    return f"draw {self.name}"
        return game.spell(event.state, event.steps)


def find(game: Glass, state: bytes, old: str, new: str) -> Card | None:
    """A contract by its number or name, or a noble as `n2` or by its name."""
    table, parts, found = game.variant.table(state), game.variant.parts, []
    for deck, prefix in (parts.contracts, ""), (parts.nobles, "n"):
        faces: list[int] = []
        with suppress(InputError):
            faces = deck.find(old)
        row = enumerate(_row(deck, table))
        found += [(deck, n, face) for n, face in row if face in faces or old == f"{prefix}{n + 1}"]
    if not found:
        return None
    if len(found) > 1:
        raise NotationError(
            "slot", f"{quote(old)} fits several cards; give a contract's number, or a noble's as n2"
        )
    deck, slot, face = found[0]
    if face == WAITING or (face == EMPTY and new == "-"):
        raise NotationError("slot", f"there is no card at {old}")
    return Card(deck, slot, face, None if new == "-" else deck.one_of(deck.find(new), new)[0])


def _row(deck: Contracts | Nobles, table: Table) -> list[int]:
    return table.contracts if isinstance(deck, Contracts) else table.nobles

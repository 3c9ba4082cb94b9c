"""Reads a City of Glass component file."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from solver._core.games.glass import rules as core
from solver._errors import NotationError
from solver._games.components import Box, Entry
from solver._games.contract import Tint
from solver._games.glass.cards import Contract, Contracts, Noble, Nobles, face_order
from solver._games.glass.sorts import Counts, Sort, Sorts
from solver._games.glass.table import VERB_WORDS
from solver.text import quote

_COLOURS = ("white", "blue", "green", "red", "black", "yellow", "purple", "cyan")


@dataclass(frozen=True, eq=False)
class Parts:
    materials: Sorts
    kinds: Sorts
    die: tuple[int, ...]  # the material on each face
    contracts: Contracts
    nobles: Nobles


def _read(top: Entry) -> Parts:
    materials = _read_sorts(top, "materials", "material")
    kinds = _read_sorts(top, "experience", "kind of experience")
    die = []
    for face in top.texts("die", 1, core.MOST_DIE_FACES):
        try:
            die.append(_amount(materials, face.lower(), 1).index(1))
        except NotationError as error:
            raise top.error("die", str(error)) from None
    contracts = Contracts(materials, kinds, _read_contracts(top, materials, kinds))
    nobles = Nobles(kinds, _read_nobles(top, kinds))
    for key, copies in (("contracts", contracts.copies), ("nobles", nobles.copies)):
        if sum(copies) > core.MOST_CARDS:
            raise top.error(key, f"{sum(copies)} cards, and a deck holds {core.MOST_CARDS}")
    return Parts(materials, kinds, tuple(sorted(die)), contracts, nobles)


def _read_sorts(top: Entry, key: str, noun: str) -> Sorts:
    sorts: list[Sort] = []
    for entry in top.entries(key, 1, core.MOST_SORTS):
        letter, name = entry.text("letter").lower(), entry.text("name").lower()
        plural = entry.text("plural", f"{name}s").lower()
        if len(letter) != 1 or letter not in "abcdefghijklmnopqrstuvwyz":
            raise entry.error("letter", f"expected one of a to z but x, not {quote(letter)}")
        if any(letter == other.letter.lower() for other in sorts):
            raise entry.error("letter", f"{quote(letter)} is taken by an earlier entry")
        for field, word in (("name", name), ("plural", plural)):
            if not (word.isalpha() and 2 <= len(word) <= 20):
                raise entry.error(field, f"expected one word of 2 to 20 letters, not {quote(word)}")
            if word in VERB_WORDS or any(word in (other.name, other.plural) for other in sorts):
                raise entry.error(field, f"{quote(word)} is taken by a move or an earlier entry")
        colour = cast(Tint, entry.choice("colour", _COLOURS) if "colour" in entry else "")
        sorts.append(Sort(letter.upper() if key == "experience" else letter, name, plural, colour))
    return Sorts(noun, tuple(sorts))


def _amount(sorts: Sorts, text: str, most: int) -> Counts:
    counts = sorts.read(text)
    if not 1 <= sum(counts) <= most:
        wanted = "exactly 1" if most == 1 else f"1 to {most}"
        raise NotationError(f"{quote(text)} comes to {sum(counts)}; expected {wanted}")
    return counts


def _read_contracts(top: Entry, materials: Sorts, kinds: Sorts) -> Counter[tuple[Contract, ...]]:
    def read_face(text: str) -> Contract:
        cost, colon, gain = text.partition(":")
        if not colon:
            raise NotationError(f"{quote(text)} needs a cost, a colon, and the experience given")
        return Contract(
            _amount(materials, cost, core.MOST_COST), _amount(kinds, gain, core.MOST_GAIN)
        )

    cards: Counter[tuple[Contract, ...]] = Counter()
    for entry in top.entries("contracts", 1, core.MOST_CARDS):
        faces = {entry.parsed("front", read_face)}
        if "back" in entry:
            faces.add(entry.parsed("back", read_face))
        copies = entry.integer("copies", 1, core.MOST_CARDS, 1)
        cards[tuple(sorted(faces, key=face_order))] += copies
    return cards


def _read_nobles(top: Entry, kinds: Sorts) -> Counter[tuple[Noble, ...]]:
    cards: Counter[tuple[Noble, ...]] = Counter()
    for entry in top.entries("nobles", 1, core.MOST_CARDS):
        need = entry.parsed("needs", lambda text: _amount(kinds, text, core.MOST_NEED))
        noble = Noble(need, entry.integer("fame", 1, core.MOST_FAME))
        cards[(noble,)] += entry.integer("copies", 1, core.MOST_CARDS, 1)
    return cards


def _meaning(parts: Parts) -> object:
    return [
        [[sort.letter for sort in sorts.each] for sorts in (parts.materials, parts.kinds)],
        parts.die,
        [parts.contracts.designs, parts.contracts.copies],
        [parts.nobles.designs, parts.nobles.copies],
    ]


BOX = Box("glass", Path(__file__).with_name("stand-in.toml"), _read, _meaning)

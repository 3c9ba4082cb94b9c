"""City of Glass's materials, die and decks, and the format and reader of their file."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta

from solver._core.games.glass import rules as core
from solver._errors import InputError, NotationError
from solver._games.components import (
    ComponentFormat,
    StrictTable,
    TomlTable,
    in_entry,
    read_notation,
    validate,
)
from solver._games.glass.cards import Contract, Contracts, Noble, Nobles, face_order
from solver._games.glass.sorts import Counts, Sort, Sorts
from solver._games.glass.table import VERB_WORDS
from solver._text import quote

_Colour: TypeAlias = Literal["white", "blue", "green", "red", "black", "yellow", "purple", "cyan"]
_Copies: TypeAlias = Annotated[int, Meta(ge=1, le=core.MOST_CARDS)]


@dataclass(frozen=True, eq=False)
class GlassComponents:
    materials: Sorts
    kinds: Sorts  # of experience
    die: tuple[int, ...]  # the material on each face
    contracts: Contracts
    nobles: Nobles


class _SortEntry(StrictTable):
    letter: str
    name: str
    plural: str | None = None
    colour: _Colour | None = None


class _ContractEntry(StrictTable):
    front: str
    back: str | None = None
    copies: _Copies = 1


class _NobleEntry(StrictTable):
    needs: str
    fame: Annotated[int, Meta(ge=1, le=core.MOST_FAME)]
    copies: _Copies = 1


class _File(StrictTable):
    materials: Annotated[list[_SortEntry], Meta(min_length=1, max_length=core.MOST_SORTS)]
    experience: Annotated[list[_SortEntry], Meta(min_length=1, max_length=core.MOST_SORTS)]
    die: Annotated[list[str], Meta(min_length=1, max_length=core.MOST_DIE_FACES)]
    contracts: Annotated[list[_ContractEntry], Meta(min_length=1, max_length=core.MOST_CARDS)]
    nobles: Annotated[list[_NobleEntry], Meta(min_length=1, max_length=core.MOST_CARDS)]


def _read_components(table: TomlTable) -> GlassComponents:
    file = validate(table, _File)
    materials = _read_sorts(file.materials, "materials", "material")
    kinds = _read_sorts(file.experience, "experience", "kind of experience")
    try:
        die = sorted(_amount(materials, face, 1).index(1) for face in file.die)
    except NotationError as error:
        raise InputError("die", str(error)) from None
    contracts = Contracts(materials, kinds, _read_contracts(file.contracts, materials, kinds))
    nobles = Nobles(kinds, _read_nobles(file.nobles, kinds))
    for key, copies in (("contracts", contracts.copies), ("nobles", nobles.copies)):
        if sum(copies) > core.MOST_CARDS:
            raise InputError(key, f"{sum(copies)} cards, and a deck holds {core.MOST_CARDS}")
    return GlassComponents(materials, kinds, tuple(die), contracts, nobles)


def _read_sorts(entries: Sequence[_SortEntry], key: str, noun: str) -> Sorts:
    sorts: list[Sort] = []
    for index, entry in enumerate(entries):
        letter = entry.letter.upper() if key == "experience" else entry.letter
        plural = f"{entry.name}s" if entry.plural is None else entry.plural
        with in_entry(key, index, entry.name):
            _check_letter(entry.letter, sorts)
            _check_word("name", entry.name, sorts)
            _check_word("plural", plural, sorts)
        sorts.append(Sort(letter, entry.name, plural, entry.colour or ""))
    return Sorts(noun, tuple(sorts))


def _check_letter(letter: str, earlier: Sequence[Sort]) -> None:
    if len(letter) != 1 or letter not in "abcdefghijklmnopqrstuvwyz":
        raise InputError("letter", f"expected one of a to z but x, not {quote(letter)}")
    if any(letter == other.letter.lower() for other in earlier):
        raise InputError("letter", f"{quote(letter)} is taken by an earlier entry")


def _check_word(key: str, word: str, earlier: Sequence[Sort]) -> None:
    if not (word.isalpha() and 2 <= len(word) <= 20):
        raise InputError(key, f"expected one word of 2 to 20 letters, not {quote(word)}")
    if word in VERB_WORDS or any(word in (other.name, other.plural) for other in earlier):
        raise InputError(key, f"{quote(word)} is taken by a move or an earlier entry")


def _amount(sorts: Sorts, text: str, most: int) -> Counts:
    counts = sorts.read(text)
    if not 1 <= sum(counts) <= most:
        wanted = "exactly 1" if most == 1 else f"1 to {most}"
        raise NotationError(f"{quote(text)} comes to {sum(counts)}; expected {wanted}")
    return counts


def _read_contracts(
    entries: Sequence[_ContractEntry], materials: Sorts, kinds: Sorts
) -> Counter[tuple[Contract, ...]]:
    def read_face(text: str) -> Contract:
        cost, colon, gain = text.partition(":")
        if not colon:
            raise NotationError(f"{quote(text)} needs a cost, a colon, and the experience given")
        return Contract(
            _amount(materials, cost, core.MOST_COST), _amount(kinds, gain, core.MOST_GAIN)
        )

    cards: Counter[tuple[Contract, ...]] = Counter()
    for index, entry in enumerate(entries):
        with in_entry("contracts", index):
            faces = {read_notation("front", entry.front, read_face)}
            if entry.back is not None:
                faces.add(read_notation("back", entry.back, read_face))
        cards[tuple(sorted(faces, key=face_order))] += entry.copies
    return cards


def _read_nobles(entries: Sequence[_NobleEntry], kinds: Sorts) -> Counter[tuple[Noble, ...]]:
    cards: Counter[tuple[Noble, ...]] = Counter()
    for index, entry in enumerate(entries):
        with in_entry("nobles", index):
            need = read_notation(
                "needs", entry.needs, lambda text: _amount(kinds, text, core.MOST_NEED)
            )
        cards[(Noble(need, entry.fame),)] += entry.copies
    return cards


def _identity(components: GlassComponents) -> object:
    return [
        [
            [sort.letter for sort in sorts.each]
            for sorts in (components.materials, components.kinds)
        ],
        components.die,
        [components.contracts.designs, components.contracts.copies],
        [components.nobles.designs, components.nobles.copies],
    ]


COMPONENT_FORMAT = ComponentFormat(
    "glass", Path(__file__).with_name("stand-in.toml"), _read_components, _identity
)

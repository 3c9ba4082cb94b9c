"""City of Glass's materials, die and decks, and the format and reader of their file."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeAlias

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
from solver._games.glass.board import Colour, Kind
from solver._games.glass.cards import (
    ContractDeck,
    ContractFace,
    Counts,
    Kinds,
    NobleDeck,
    NobleFace,
    face_order,
)
from solver._games.glass.parts import VERBS
from solver._text import quote

_Copies: TypeAlias = Annotated[int, Meta(ge=1, le=core.MAX_CARDS)]


@dataclass(frozen=True, eq=False)
class GlassComponents:
    materials: Kinds
    experience: Kinds
    die: tuple[int, ...]  # the index of the material on each face
    contracts: ContractDeck
    nobles: NobleDeck


class _KindEntry(StrictTable):
    letter: str
    name: str
    plural: str | None = None
    colour: Colour | None = None


class _ContractEntry(StrictTable):
    front: str
    back: str | None = None
    copies: _Copies = 1


class _NobleEntry(StrictTable):
    needs: str
    fame: Annotated[int, Meta(ge=1, le=core.MAX_FAME)]
    copies: _Copies = 1


class _File(StrictTable):
    materials: Annotated[list[_KindEntry], Meta(min_length=1, max_length=core.MAX_KINDS)]
    experience: Annotated[list[_KindEntry], Meta(min_length=1, max_length=core.MAX_KINDS)]
    die: Annotated[list[str], Meta(min_length=1, max_length=core.MAX_DIE_FACES)]
    contracts: Annotated[list[_ContractEntry], Meta(min_length=1, max_length=core.MAX_CARDS)]
    nobles: Annotated[list[_NobleEntry], Meta(min_length=1, max_length=core.MAX_CARDS)]


def _read_components(table: TomlTable) -> GlassComponents:
    file = validate(table, _File)
    materials = _read_kinds(file.materials, "materials", "material")
    experience = _read_kinds(file.experience, "experience", "kind of experience")
    try:
        die = sorted(_read_counts(materials, face, 1).index(1) for face in file.die)
    except NotationError as error:
        raise InputError("die", str(error)) from None
    contracts = ContractDeck(
        materials, experience, _read_contracts(file.contracts, materials, experience)
    )
    nobles = NobleDeck(experience, _read_nobles(file.nobles, experience))
    for key, copies in (("contracts", contracts.copies), ("nobles", nobles.copies)):
        if sum(copies) > core.MAX_CARDS:
            raise InputError(key, f"{sum(copies)} cards, and a deck holds {core.MAX_CARDS}")
    return GlassComponents(materials, experience, tuple(die), contracts, nobles)


def _read_kinds(entries: Sequence[_KindEntry], key: str, noun: str) -> Kinds:
    kinds: list[Kind] = []
    for index, entry in enumerate(entries):
        letter = entry.letter.upper() if key == "experience" else entry.letter
        plural = f"{entry.name}s" if entry.plural is None else entry.plural
        with in_entry(key, index, entry.name):
            _check_letter(entry.letter, kinds)
            _check_word("name", entry.name, kinds)
            _check_word("plural", plural, kinds)
        kinds.append(Kind(letter, entry.name, plural, entry.colour or ""))
    return Kinds(noun, kinds)


def _check_letter(letter: str, earlier: Sequence[Kind]) -> None:
    if len(letter) != 1 or letter not in "abcdefghijklmnopqrstuvwyz":
        raise InputError("letter", f"expected one of a to z but x, not {quote(letter)}")
    if any(letter == other.letter.lower() for other in earlier):
        raise InputError("letter", f"{quote(letter)} is taken by an earlier entry")


def _check_word(key: str, word: str, earlier: Sequence[Kind]) -> None:
    if not (word.isalpha() and 2 <= len(word) <= 20):
        raise InputError(key, f"expected one word of 2 to 20 letters, not {quote(word)}")
    if word in VERBS or any(word in (other.name, other.plural) for other in earlier):
        raise InputError(key, f"{quote(word)} is taken by a move or an earlier entry")


def _read_counts(kinds: Kinds, text: str, most: int) -> Counts:
    counts = kinds.read(text).counts()
    if not 1 <= sum(counts) <= most:
        wanted = "exactly 1" if most == 1 else f"1 to {most}"
        raise NotationError(f"{quote(text)} comes to {sum(counts)}; expected {wanted}")
    return counts


def _read_contracts(
    entries: Sequence[_ContractEntry], materials: Kinds, experience: Kinds
) -> Counter[tuple[ContractFace, ...]]:
    def read_face(text: str) -> ContractFace:
        cost, colon, gain = text.partition(":")
        if not colon:
            raise NotationError(f"{quote(text)} needs a cost, a colon, and the experience given")
        return (
            _read_counts(materials, cost, core.MAX_COST),
            _read_counts(experience, gain, core.MAX_GAIN),
        )

    cards: Counter[tuple[ContractFace, ...]] = Counter()
    for index, entry in enumerate(entries):
        with in_entry("contracts", index):
            faces = {read_notation("front", entry.front, read_face)}
            if entry.back is not None:
                faces.add(read_notation("back", entry.back, read_face))
        cards[tuple(sorted(faces, key=face_order))] += entry.copies
    return cards


def _read_nobles(
    entries: Sequence[_NobleEntry], experience: Kinds
) -> Counter[tuple[NobleFace, ...]]:
    cards: Counter[tuple[NobleFace, ...]] = Counter()
    for index, entry in enumerate(entries):
        with in_entry("nobles", index):
            need = read_notation(
                "needs", entry.needs, lambda text: _read_counts(experience, text, core.MAX_NEED)
            )
        face = need, entry.fame
        cards[(face,)] += entry.copies
    return cards


def _identity(components: GlassComponents) -> object:
    """Names and colours are left out, since they affect neither play nor notation."""
    groups = components.materials, components.experience
    return [
        [[kind.letter for kind in group.kinds] for group in groups],
        components.die,
        [components.contracts.designs, components.contracts.copies],
        [components.nobles.designs, components.nobles.copies],
    ]


COMPONENT_FORMAT = ComponentFormat(
    "glass", Path(__file__).with_name("stand-in.toml"), _read_components, _identity
)

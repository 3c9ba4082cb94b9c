"""City of Glass's materials, die and decks, and the format and reader of their file."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from math import ceil
from pathlib import Path
from typing import Annotated, TypeAlias, TypeVar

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
from solver._games.glass.board import Colour, Contract, Kind, Noble
from solver._games.glass.cards import (
    AnyDeck,
    ContractDeck,
    ContractFace,
    Counts,
    Kinds,
    NobleDeck,
    NobleFace,
    face_order,
)
from solver._games.glass.parts import VERBS
from solver._games.presentation import Section
from solver._text import listing, plural, quote

# The cards that each deck of a partial set is assumed to hold at least, as in the stand-in. A
# set's id depends on these.
ASSUMED_CONTRACTS, ASSUMED_NOBLES = 60, 24

Face = TypeVar("Face", ContractFace, NobleFace)
_Copies: TypeAlias = Annotated[int, Meta(ge=1, le=core.MAX_CARDS)]


@dataclass(frozen=True)
class ListedContract:
    front: Contract
    back: Contract | None
    copies: int


@dataclass(frozen=True)
class ListedNoble:
    noble: Noble
    copies: int


@dataclass(frozen=True, eq=False)
class GlassComponents:
    materials: Kinds
    experience: Kinds
    die: tuple[int, ...]  # the index of the material on each face
    contracts: ContractDeck
    nobles: NobleDeck
    # As the file has them: in its order, and without the copies that a partial set assumes.
    listed_die: tuple[str, ...]
    listed_contracts: tuple[ListedContract, ...]
    listed_nobles: tuple[ListedNoble, ...]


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


class _Basics(StrictTable):
    materials: Annotated[list[_KindEntry], Meta(min_length=1, max_length=core.MAX_KINDS)]
    experience: Annotated[list[_KindEntry], Meta(min_length=1, max_length=core.MAX_KINDS)]
    die: Annotated[list[str], Meta(min_length=1, max_length=core.MAX_DIE_FACES)]


class _File(_Basics):
    contracts: Annotated[list[_ContractEntry], Meta(min_length=1, max_length=core.MAX_CARDS)]
    nobles: Annotated[list[_NobleEntry], Meta(min_length=1, max_length=core.MAX_CARDS)]


class _PartialFile(_Basics):
    contracts: Annotated[list[_ContractEntry], Meta(min_length=0, max_length=core.MAX_CARDS)]
    nobles: Annotated[list[_NobleEntry], Meta(min_length=0, max_length=core.MAX_CARDS)]


def _read_components(file: _File | _PartialFile) -> GlassComponents:
    materials = _read_kinds(file.materials, "materials", "material")
    experience = _read_kinds(file.experience, "experience", "kind of experience")
    try:
        die = [_read_counts(materials, face, 1).index(1) for face in file.die]
    except NotationError as error:
        raise InputError("die", str(error)) from None
    contract_entries = _read_contracts(file.contracts, materials, experience)
    noble_entries = _read_nobles(file.nobles, experience)
    partial = isinstance(file, _PartialFile)
    contracts = ContractDeck(
        materials, experience, _designs("contracts", contract_entries, ASSUMED_CONTRACTS * partial)
    )
    nobles = NobleDeck(experience, _designs("nobles", noble_entries, ASSUMED_NOBLES * partial))
    listed_contracts = []
    for faces, copies in contract_entries:
        front, *back = (contracts.card_of(_design(faces), face) for face in faces)
        listed_contracts.append(ListedContract(front, back[0] if back else None, copies))
    return GlassComponents(
        materials,
        experience,
        tuple(sorted(die)),
        contracts,
        nobles,
        tuple(materials.names[material] for material in die),
        tuple(listed_contracts),
        tuple(ListedNoble(nobles.card_of(faces, faces[0]), n) for faces, n in noble_entries),
    )


def _design(faces: Sequence[Face]) -> tuple[Face, ...]:
    """It does not matter which side of a card is called its front."""
    return tuple(sorted(set(faces), key=face_order))


def _designs(
    key: str, entries: Sequence[tuple[tuple[Face, ...], int]], assumed_size: int
) -> dict[tuple[Face, ...], int]:
    """The copies of each design. With `assumed_size`, those entered stand for the unseen rest.

    They are then at least doubled while the deck has room, so that a card is always left to draw.
    """
    designs: Counter[tuple[Face, ...]] = Counter()
    for faces, copies in entries:
        designs[_design(faces)] += copies
    if (total := designs.total()) > core.MAX_CARDS:
        raise InputError(key, f"{total} cards, and a deck holds {core.MAX_CARDS}")
    factor = 1
    if assumed_size and total:
        factor = min(max(ceil(assumed_size / total), 2), core.MAX_CARDS // total)
    return {design: factor * copies for design, copies in designs.items()}


def _read_kinds(entries: Sequence[_KindEntry], key: str, noun: str) -> Kinds:
    kinds: list[Kind] = []
    for index, entry in enumerate(entries):
        letter = entry.letter.upper() if key == "experience" else entry.letter
        several = f"{entry.name}s" if entry.plural is None else entry.plural
        with in_entry(key, index, entry.name):
            _check_letter(entry.letter, kinds)
            _check_word("name", entry.name, kinds)
            _check_word("plural", several, kinds)
        kinds.append(Kind(letter, entry.name, several, entry.colour or ""))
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
) -> list[tuple[tuple[ContractFace, ...], int]]:
    """Each entry's faces, the front first, and its copies."""

    def read_face(text: str) -> ContractFace:
        cost, colon, gain = text.partition(":")
        if not colon:
            raise NotationError(f"{quote(text)} needs a cost, a colon, and the experience given")
        return (
            _read_counts(materials, cost, core.MAX_COST),
            _read_counts(experience, gain, core.MAX_GAIN),
        )

    cards = []
    for index, entry in enumerate(entries):
        with in_entry("contracts", index):
            faces = [read_notation("front", entry.front, read_face)]
            if entry.back is not None:
                faces.append(read_notation("back", entry.back, read_face))
        cards.append((tuple(faces), entry.copies))
    return cards


def _read_nobles(
    entries: Sequence[_NobleEntry], experience: Kinds
) -> list[tuple[tuple[NobleFace, ...], int]]:
    cards: list[tuple[tuple[NobleFace, ...], int]] = []
    for index, entry in enumerate(entries):
        with in_entry("nobles", index):
            need = read_notation(
                "needs", entry.needs, lambda text: _read_counts(experience, text, core.MAX_NEED)
            )
        face = need, entry.fame
        cards.append(((face,), entry.copies))
    return cards


def _matching_faces(old: AnyDeck, new: AnyDeck) -> dict[str, str]:
    """A face that is gone is taken to have been corrected to the new face that is most like it."""
    added = [number for number, face in new.faces.items() if face not in old.faces.values()]
    names = {}
    for number, face in old.faces.items():
        design = old.designs[number // old.max_faces]
        candidates = [other for other in new.faces if new.faces[other] == face] or added
        ranked = (
            (
                _difference(face, new.faces[other]),
                new.designs[other // new.max_faces] != design,
                other,
            )
            for other in candidates
        )
        if best := min(ranked, default=None):
            names[old.names[number]] = new.names[best[-1]]
    return names


def _difference(one: ContractFace | NobleFace, other: ContractFace | NobleFace) -> int:
    """How many pieces, or points of Fame, one face differs by from the other."""
    numbers = (
        [part if isinstance(part, tuple) else (part,) for part in face] for face in (one, other)
    )
    return sum(
        abs(a - b)
        for parts in zip(*numbers, strict=True)
        for a, b in zip_longest(*parts, fillvalue=0)
    )


def _copies_words(copies: int) -> str:
    return f" ({copies} copies)" if copies > 1 else ""


def _listed_contract_words(entry: ListedContract) -> str:
    faces = (f"{face.name}: {face.words}" for face in (entry.front, entry.back) if face)
    return "; on the back, ".join(faces) + _copies_words(entry.copies)


def _entered(entries: Sequence[ListedContract | ListedNoble]) -> int:
    return sum(entry.copies for entry in entries)


class GlassFormat(ComponentFormat[GlassComponents]):
    game = "glass"
    stand_in = Path(__file__).with_name("stand-in.toml")
    card_lists = ("nobles", "contracts")
    card_fields = ("nobles", "contracts", "gone", "befriended", "bribed")
    card_verbs = ("bid", "move", "to", "complete", "befriend", "bribe", "draw")

    def read(self, table: TomlTable, *, partial: bool) -> GlassComponents:
        return _read_components(
            validate(table, _PartialFile) if partial else validate(table, _File)
        )

    def identity(self, contents: GlassComponents) -> object:
        """Names and colours are left out, since they affect neither play nor notation."""
        groups = contents.materials, contents.experience
        return [
            [[kind.letter for kind in group.kinds] for group in groups],
            contents.die,
            [contents.contracts.designs, contents.contracts.copies],
            [contents.nobles.designs, contents.nobles.copies],
        ]

    def as_written(self, table: TomlTable) -> TomlTable:
        """Experience gets its capitals back."""
        for kind in table["experience"]:
            kind["letter"] = kind["letter"].upper()
        for noble in table["nobles"]:
            noble["needs"] = noble["needs"].upper()
        for contract in table["contracts"]:
            for side in contract.keys() & {"front", "back"}:
                cost, _, gain = contract[side].partition(":")
                contract[side] = f"{cost}:{gain.upper()}"
        return table

    def pieces(self, contents: GlassComponents) -> dict[str, Sequence[object]]:
        return {
            "materials": contents.materials.kinds,
            "experience": contents.experience.kinds,
            "die": contents.listed_die,
            "nobles": contents.listed_nobles,
            "contracts": contents.listed_contracts,
        }

    def face_up(self, piece: ListedContract | ListedNoble) -> Contract | Noble:
        return piece.front if isinstance(piece, ListedContract) else piece.noble

    def describe(self, contents: GlassComponents) -> list[Section]:
        nobles, contracts = contents.listed_nobles, contents.listed_contracts
        noble_lines = (f"{n.noble.name}: {n.noble.words}{_copies_words(n.copies)}" for n in nobles)
        return [
            Section("Materials", (contents.materials.legend(),)),
            Section("Experience", (contents.experience.legend(),)),
            Section("The faces of a die", (listing(contents.listed_die),)),
            Section(plural(_entered(nobles), "noble"), tuple(noble_lines)),
            Section(
                plural(_entered(contracts), "contract"),
                tuple(map(_listed_contract_words, contracts)),
            ),
        ]

    def assumptions(self, contents: GlassComponents) -> list[str]:
        decks = (
            (contents.contracts, _entered(contents.listed_contracts)),
            (contents.nobles, _entered(contents.listed_nobles)),
        )
        sizes = [
            f"{sum(deck.copies)} {deck.row_name} from the {entered} entered"
            for deck, entered in decks
            if entered
        ]
        sentence = (
            "Only part of the box is entered. The engine assumes that the rest is like it, and "
            "repeats the cards to fill each deck"
        )
        return [f"{sentence}: {listing(sizes)}." if sizes else f"{sentence}."]

    def matching_cards(self, old: GlassComponents, new: GlassComponents) -> dict[str, str]:
        contracts = _matching_faces(old.contracts, new.contracts)
        return contracts | _matching_faces(old.nobles, new.nobles)


COMPONENT_FORMAT = GlassFormat()

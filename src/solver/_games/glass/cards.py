"""The materials, experience and cards of a component set, and how the notation names them.

An amount is written `2r1s`, for 2 rubies and 1 sapphire. Materials print in lower case, and kinds
of experience in upper case. A card is named by its cost: the amount that it asks for. A card on
show may also be named by its slot, or by both, as in `2r1s@4`.
"""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import ClassVar, Generic, TypeAlias, TypeVar

from solver._core.games.glass.rules import BRIBE_PER_FAME
from solver._errors import IllegalMoveError, NotationError
from solver._games.glass.board import (
    Amounts,
    Card,
    Contract,
    Kind,
    Noble,
    Row,
    RowName,
    cards_in,
    new_amounts,
)
from solver._text import listing, quote, whole_number

# The core's form of Amounts: a number for each kind, in the set's order.
Counts: TypeAlias = tuple[int, ...]
# What one side of a card gives: experience for a contract, and Fame for a noble.
Reward = TypeVar("Reward", Counts, int)
CardType = TypeVar("CardType", Contract, Noble)

_COUNT_AND_WORD = re.compile(r"([0-9]{1,3})? ?([^\W\d_]+)[ ,+]*")
# `a` or `an` before a word. Anywhere else, `a` may be the letter of a kind.
_ARTICLE = re.compile(r"(?<![^ ,])an? (?=\w\w)")


class Kinds:
    """All the materials of a set, or all its kinds of experience."""

    def __init__(self, noun: str, kinds: Iterable[Kind]) -> None:
        self.noun = noun
        self.kinds = tuple(kinds)
        self.names = tuple(kind.name for kind in self.kinds)
        self.words_for_kinds = {w: k.name for k in self.kinds for w in (k.name, k.plural)}
        # Boards repeat the same few amounts, so they share the objects.
        self.amounts = lru_cache(maxsize=2048)(self._amounts)
        self._spellings = lru_cache(maxsize=2048)(self._spell)

    def _amounts(self, counts: Counts) -> Amounts:
        return new_amounts(tuple(zip(self.names, counts, strict=True)))

    def tally(self, names: Sequence[str]) -> Amounts:
        return self.amounts(tuple(map(names.count, self.names)))

    def elements(self, counts: Counts) -> tuple[str, ...]:
        """The reverse of `tally`: each name, as many times as it is counted."""
        if not any(counts):
            return ()
        return tuple([name for name, n in zip(self.names, counts, strict=True) for _ in range(n)])

    def present(self, amounts: Amounts) -> list[tuple[int, Kind]]:
        """Each count above 0, with its kind."""
        return [(n, self.kinds[index]) for index, n in enumerate(amounts.counts()) if n]

    def spell(self, amounts: Amounts) -> str:
        return self._spellings(amounts.counts())

    def _spell(self, counts: Counts) -> str:
        pairs = zip(counts, self.kinds, strict=True)
        return "".join([f"{n}{kind.letter}" for n, kind in pairs if n]) or "-"

    def words(self, amounts: Amounts) -> str:
        items = (f"{n} {kind.name if n == 1 else kind.plural}" for n, kind in self.present(amounts))
        return listing(items) or "nothing"

    def plural(self, name: str) -> str:
        return self.kinds[self.names.index(name)].plural

    def legend(self) -> str:
        return ", ".join(f"{kind.letter} {kind.name}" for kind in self.kinds)

    def read(self, text: str) -> Amounts:
        """Reads `2r1s`, `srr`, `2 rubies and a sapphire`, or `-` for nothing."""
        if text in ("-", "0"):
            return self.tally(())
        names: list[str] = []
        rest = _ARTICLE.sub("", text.replace(" and ", " "))
        while item := _COUNT_AND_WORD.match(rest):
            first, *others = self._read_word(item[2], text)
            if item[1] and not int(item[1]):
                raise NotationError(f"{quote(text)} has a count of 0; leave that {self.noun} out")
            names += [first] * int(item[1] or 1) + others  # `2rs` is 2 rubies and 1 sapphire
            rest = rest[item.end() :]
        if rest or not names:
            raise NotationError(
                f"cannot read {quote(text)}: a count stands before its letter, as in "
                f"2{self.kinds[0].letter}; the letters are {self.legend()}"
            )
        return self.tally(names)

    def _read_word(self, word: str, text: str) -> list[str]:
        """The names of the kinds in a word, which is one name or a run of letters."""
        if word in self.words_for_kinds:
            return [self.words_for_kinds[word]]
        by_letter = {kind.letter.lower(): kind.name for kind in self.kinds}
        # `red` is more likely a colour than a ruby, an emerald and a diamond.
        if not set(word) <= by_letter.keys() or any(word == kind.colour for kind in self.kinds):
            place = "" if word == text else f" in {quote(text)}"
            raise NotationError(f"{quote(word)}{place} names no {self.noun}; use {self.legend()}")
        return [by_letter[letter] for letter in word]


class Deck(ABC, Generic[CardType, Reward]):
    """The distinct cards of a deck, called designs, and the number of copies of each.

    A design has one or two faces. A face is a pair of a cost and a reward, and the core knows it
    by the face number `max_faces * design + side`. Its name is its cost, such as `2a`. If that is
    ambiguous, the name adds the reward (`2a:1B`). If the same face is on several designs, a suffix
    tells them apart (`2a.1`, `2a.2`).

    `cost_kinds` is what the costs are counted in: materials for contracts, experience for nobles.
    """

    noun: ClassVar[str]
    row_name: ClassVar[RowName]
    max_faces: ClassVar[int]

    def __init__(
        self, cost_kinds: Kinds, copies: Mapping[tuple[tuple[Counts, Reward], ...], int]
    ) -> None:
        self.cost_kinds = cost_kinds
        self.designs: list[tuple[tuple[Counts, Reward], ...]] = sorted(
            copies, key=lambda faces: [face_order(face) for face in faces]
        )
        self.copies = [copies[faces] for faces in self.designs]
        self.faces: dict[int, tuple[Counts, Reward]] = {
            self.max_faces * design + side: face
            for design, faces in enumerate(self.designs)
            for side, face in enumerate(faces)
        }
        self.names = {number: self._name(number) for number in self.faces}
        self.cards: dict[int, CardType] = {
            number: self._make_card(self.names[number], cost_kinds.amounts(asked), reward)
            for number, (asked, reward) in self.faces.items()
        }
        self._numbers = {name.lower(): number for number, name in self.names.items()}

    @abstractmethod
    def _make_card(self, name: str, asked: Amounts, reward: Reward) -> CardType: ...

    @abstractmethod
    def _spell_reward(self, reward: Reward) -> str: ...

    @abstractmethod
    def _read_reward(self, text: str) -> Reward: ...

    def number_of(self, card: Card) -> int:
        return self._numbers[card.name.lower()]

    def card_of(
        self, design: tuple[tuple[Counts, Reward], ...], face: tuple[Counts, Reward]
    ) -> CardType:
        return self.cards[self.max_faces * self.designs.index(design) + design.index(face)]

    def design_name(self, design: int) -> str:
        """A card that is not on show goes by the name of its first face."""
        return self.names[self.max_faces * design]

    def full(self) -> Counter[int]:
        """The full deck, before any draw: the number of copies of each design."""
        return Counter(dict(enumerate(self.copies)))

    def find(self, text: str) -> list[int]:
        """The numbers of the faces that a name may mean. It is an error if there are none."""
        if text in self._numbers:
            return [self._numbers[text]]
        name, dot, suffix = text.partition(".")
        asked, colon, reward = (part.strip() for part in name.partition(":"))
        amounts = self.cost_kinds.read(asked)
        counts = amounts.counts()
        numbers = [number for number, face in self.faces.items() if face[0] == counts]
        if not numbers:
            raise NotationError(
                f"this set has no {self.noun} that asks for {self.cost_kinds.words(amounts)}; "
                f"the nearest is {self._nearest(counts)}"
            )
        if colon:
            given, actual = self._read_reward(reward), self.faces[numbers[0]][1]
            numbers = [number for number in numbers if self.faces[number][1] == given]
            if not numbers:
                raise NotationError(
                    f"the {self.noun} {self.cost_kinds.spell(amounts)} gives "
                    f"{self._spell_reward(actual)}, not {quote(reward)}"
                )
        if dot and len({self.faces[number] for number in numbers}) == 1:
            return [numbers[whole_number(suffix, quote(text), 1, len(numbers)) - 1]]
        return numbers

    def check_unambiguous(self, numbers: list[int], text: str) -> None:
        """Raises if `text` is ambiguous: the faces that it may mean differ in cost or reward."""
        if len(numbers) > 1 and len({self.faces[number] for number in numbers}) > 1:
            choices = " or ".join(self.names[number] for number in numbers)
            raise NotationError(f"{quote(text)} fits more than one {self.noun}; say {choices}")

    def read(self, text: str) -> CardType:
        """The card that a name means. An ambiguous name raises."""
        numbers = self.find(text)
        self.check_unambiguous(numbers, text)
        return self.cards[numbers[0]]

    def find_slots(self, row: Row, text: str) -> list[int]:
        """The slots that a name, a slot's number or `NAME@SLOT` may mean. Each holds a card."""
        name, at, slot_text = (part.strip() for part in text.partition("@"))
        if not at and name.isdigit():
            name, at, slot_text = "", "@", name
        shown = cards_in(row)
        slots = list(shown)
        if name or not at:  # `find` raises if there is neither a name nor a slot
            names = [self.names[number] for number in self.find(name)]
            slots = [slot for slot, card in shown.items() if card.name in names]
            if not slots:
                others = " ".join(card.name for card in shown.values()) or "none"
                raise IllegalMoveError(
                    f"the {self.noun} {names[0]} is not on show; those on show are {others}"
                )
        if not at:
            return slots
        slot = whole_number(slot_text, "slot", 1, len(row))
        if slot not in slots:
            held = shown[slot].name if slot in shown else f"no {self.noun}"
            raise IllegalMoveError(f"slot {slot} holds {held}")
        return [slot]

    def ambiguous_slots_error(self, row: Row, slots: Iterable[int], text: str) -> NotationError:
        """The error for a `text` that fits all these slots. Empty text names no card."""
        choices = " or ".join(slot_name(row, slot) for slot in slots)
        subject = f"{quote(text)} fits" if text else "there is"
        return NotationError(f"{subject} more than one {self.noun}; say {choices}")

    def _name(self, number: int) -> str:
        asked, reward = self.faces[number]
        same_cost = [other for other, face in self.faces.items() if face[0] == asked]
        equal = [other for other in same_cost if self.faces[other][1] == reward]
        name = self.cost_kinds.spell(self.cost_kinds.amounts(asked))
        if same_cost != equal:
            name += f":{self._spell_reward(reward)}"
        return name if len(equal) == 1 else f"{name}.{equal.index(number) + 1}"

    def _nearest(self, counts: Counts) -> str:
        def distance(number: int) -> int:
            return sum(abs(a - b) for a, b in zip(self.faces[number][0], counts, strict=True))

        return self.names[min(self.faces, key=distance)]


ContractFace: TypeAlias = tuple[Counts, Counts]
NobleFace: TypeAlias = tuple[Counts, int]


class ContractDeck(Deck[Contract, Counts]):
    noun = "contract"
    row_name = "contracts"
    max_faces = 2

    def __init__(
        self, materials: Kinds, experience: Kinds, copies: Mapping[tuple[ContractFace, ...], int]
    ) -> None:
        self._experience = experience
        super().__init__(materials, copies)

    def _make_card(self, name: str, asked: Amounts, reward: Counts) -> Contract:
        gain = self._experience.amounts(reward)
        words = f"the contract of {self.cost_kinds.words(asked)} for {self._experience.words(gain)}"
        return Contract(name, asked, gain, words)

    def _spell_reward(self, reward: Counts) -> str:
        return self._experience.spell(self._experience.amounts(reward))

    def _read_reward(self, text: str) -> Counts:
        return self._experience.read(text).counts()


class NobleDeck(Deck[Noble, int]):
    noun = "noble"
    row_name = "nobles"
    max_faces = 1

    def _make_card(self, name: str, asked: Amounts, reward: int) -> Noble:
        words = f"the {reward}-Fame noble who asks for {self.cost_kinds.words(asked)}"
        return Noble(name, asked, reward, BRIBE_PER_FAME * reward, words)

    def _spell_reward(self, reward: int) -> str:
        return str(reward)

    def _read_reward(self, text: str) -> int:
        return whole_number(text, "Fame", 0, 99)


AnyDeck: TypeAlias = ContractDeck | NobleDeck


def slot_name(row: Row, slot: int) -> str:
    """The name of the card in a slot, with `@SLOT` if the row has another of that name."""
    return slot_names(row, [slot])[0]


def slot_names(row: Row, slots: Sequence[int]) -> list[str]:
    names = [card.name if card else "" for card in row]
    return [
        name if names.count(name := names[slot - 1]) == 1 else f"{name}@{slot}" for slot in slots
    ]


def face_order(face: ContractFace | NobleFace) -> tuple[object, ...]:
    """Cheapest first. A set's id and its positions depend on this order, so it must not change."""
    asked, reward = face
    return sum(asked), [-count for count in asked], reward

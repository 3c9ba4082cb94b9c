"""Contracts and nobles, and the names by which the notation knows them."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping
from typing import Generic, NamedTuple, TypeVar

from solver._errors import NotationError
from solver._games.glass.sorts import Counts, Sorts
from solver._text import quote, whole_number


class Contract(NamedTuple):
    cost: Counts
    gain: Counts


class Noble(NamedTuple):
    need: Counts
    fame: int


Face = TypeVar("Face", Contract, Noble)


class Deck(ABC, Generic[Face]):
    """The distinct cards of a deck, called designs, and the number of copies of each.

    A design has one or two faces, numbered `stride * design + side`. A face's name is what it asks
    for, such as `2a`. If that is ambiguous, the name adds what the face gives (`2a:1B`). If the
    same face is on several designs, a number tells them apart (`2a.1`, `2a.2`).
    """

    noun: str
    stride: int  # the most faces that a card has

    def __init__(self, asks: Sorts, cards: Mapping[tuple[Face, ...], int]) -> None:
        self.asks = asks
        self.designs: list[tuple[Face, ...]] = sorted(
            cards, key=lambda faces: [face_order(face) for face in faces]
        )
        self.copies = [cards[faces] for faces in self.designs]
        self.faces: dict[int, Face] = {
            self.stride * design + side: face
            for design, faces in enumerate(self.designs)
            for side, face in enumerate(faces)
        }
        self.names = {number: self._name(number) for number in self.faces}
        self._numbers = {name.lower(): number for number, name in self.names.items()}

    @abstractmethod
    def reward(self, face: Face) -> str:
        """What the face gives, in notation."""

    @abstractmethod
    def read_reward(self, text: str) -> object: ...

    @abstractmethod
    def words(self, number: int) -> str: ...

    def whole(self) -> Counter[int]:
        """The full deck, as the number of copies of each design."""
        return Counter(dict(enumerate(self.copies)))

    def find(self, text: str) -> list[int]:
        """The numbers of the faces that a name may mean. It is an error if there are none."""
        if text in self._numbers:
            return [self._numbers[text]]
        name, dot, which = text.partition(".")
        asked, colon, reward = (part.strip() for part in name.partition(":"))
        counts = self.asks.read(asked)
        found = [number for number, face in self.faces.items() if face[0] == counts]
        if not found:
            raise NotationError(
                f"this set has no {self.noun} that asks for {self.asks.words(counts)}; "
                f"the nearest is {self._nearest(counts)}"
            )
        if colon:
            given, first = self.read_reward(reward), self.faces[found[0]]
            found = [number for number in found if self.faces[number][1] == given]
            if not found:
                raise NotationError(
                    f"the {self.noun} {self.asks.spell(counts)} gives {self.reward(first)}, "
                    f"not {quote(reward)}"
                )
        if dot and len({self.faces[number] for number in found}) == 1:
            return [found[whole_number(which, quote(text), 1, len(found)) - 1]]
        return found

    def one_of(self, numbers: list[int], text: str) -> list[int]:
        """Returns `numbers` if their faces are equal. Otherwise the name `text` is ambiguous."""
        if len({self.faces[number] for number in numbers}) > 1:
            choices = " or ".join(self.names[number] for number in numbers)
            raise NotationError(f"{quote(text)} fits more than one {self.noun}; say {choices}")
        return numbers

    def _name(self, number: int) -> str:
        face = self.faces[number]
        alike = [other for other in self.faces if self.faces[other][0] == face[0]]
        equal = [other for other in alike if self.faces[other] == face]
        name = self.asks.spell(face[0]) + (f":{self.reward(face)}" if alike != equal else "")
        return name if len(equal) == 1 else f"{name}.{equal.index(number) + 1}"

    def _nearest(self, counts: Counts) -> str:
        def distance(number: int) -> int:
            return sum(abs(a - b) for a, b in zip(self.faces[number][0], counts, strict=True))

        return self.names[min(self.faces, key=distance)]


class Contracts(Deck[Contract]):
    noun = "contract"
    stride = 2

    def __init__(
        self, materials: Sorts, kinds: Sorts, cards: Mapping[tuple[Contract, ...], int]
    ) -> None:
        self._kinds = kinds
        super().__init__(materials, cards)

    def reward(self, face: Contract) -> str:
        return self._kinds.spell(face.gain)

    def read_reward(self, text: str) -> Counts:
        return self._kinds.read(text)

    def words(self, number: int) -> str:
        cost, gain = self.faces[number]
        return f"the contract of {self.asks.words(cost)} for {self._kinds.words(gain)}"


class Nobles(Deck[Noble]):
    noun = "noble"
    stride = 1

    def reward(self, face: Noble) -> str:
        return str(face.fame)

    def read_reward(self, text: str) -> int:
        return whole_number(text, "Fame", 0, 99)

    def words(self, number: int) -> str:
        need, fame = self.faces[number]
        return f"the {fame}-Fame noble who asks for {self.asks.words(need)}"


def face_order(face: Contract | Noble) -> tuple[object, ...]:
    """Cheapest first. A set's id and its positions depend on this order, so it must not change."""
    return sum(face[0]), [-count for count in face[0]], face[1]

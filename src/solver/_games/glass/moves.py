"""Reads moves, and says which rule an illegal one breaks."""

import re
from collections.abc import Callable

from solver._core.games.glass import NOBLE_SLOT
from solver._errors import IllegalMoveError, NotationError
from solver._games.glass.cards import Contracts, Nobles
from solver._games.glass.components import Parts
from solver._games.glass.position import read_roll
from solver._games.glass.slots import ambiguous, find_slots, slot_name, within
from solver._games.glass.sorts import lacking
from solver._games.glass.table import VERB_WORDS, WORKERS, Phase, Table, Verb, roll_step, shown
from solver._games.glass.variant import Variant
from solver._games.glass.words import drawn_deck, task
from solver.text import listing, plural, quote, suggestion

RESHUFFLED = "if they have been shuffled in, correct the position to `bribed=-`"
_PHASE_VERBS: dict[int, tuple[Verb, ...]] = {
    Phase.BIDDING: (Verb.BID, Verb.MOVE, Verb.STAY),
    Phase.ROLLING: (Verb.ROLL,),
    Phase.CHOOSING: (Verb.TAKE, Verb.REROLL),
    Phase.ACTING: (Verb.COMPLETE, Verb.BEFRIEND, Verb.BRIBE, Verb.PASS),
    Phase.PAYING: (Verb.PAY,),
}


def split_line(parts: Parts, line: str) -> list[str]:
    """One piece a step: `bid 1 4 7` is three, and so is `bribe 3R pay 2r`."""
    line = re.sub(r" ?([:@]) ?", r"\1", re.sub(r"[,;]", " ", line))
    line = re.sub(r"-?>|\N{RIGHTWARDS ARROW}", " to ", line)
    clauses: list[list[str]] = []
    for word in line.split():
        if word in VERB_WORDS or not clauses:
            clauses.append([word])
        elif word not in ("and", "then", "on", "from"):
            clauses[-1].append(word)
    pieces = [piece for verb, *rest in clauses for piece in _expand(parts, verb, rest)]
    return pieces or [line]


def _expand(parts: Parts, word: str, rest: list[str]) -> list[str]:
    verb, text = VERB_WORDS.get(word), " ".join(rest)
    if rest and verb == Verb.PAY:
        with within("pay"):
            counts = parts.materials.read(text)
        pieces = zip(parts.materials.each, counts, strict=True)
        return [f"pay {sort.letter}" for sort, count in pieces for _ in range(count)] or ["pay -"]
    if rest and verb == Verb.REROLL:
        return ["reroll", f"roll {text}"]
    in_words = any(
        sorts.named(item.lstrip("0123456789")) is not None
        for sorts in (parts.materials, parts.kinds)
        for item in rest
    )
    if rest and verb in (Verb.BID, Verb.DRAW) and not in_words:
        return [f"{word} {item}" for item in rest]
    return [f"{word} {text}".rstrip()]


def read_step(variant: Variant, table: Table, piece: str) -> int:
    word, _, text = piece.partition(" ")
    if word not in VERB_WORDS:
        hint = suggestion(word, VERB_WORDS) or f"; {task(variant, table)}"
        raise NotationError("move", f"{quote(word)} is no move in City of Glass{hint}")
    verb = VERB_WORDS[word]
    with within(verb.name.lower()):
        if table.progress.phase == Phase.ENDED:
            raise IllegalMoveError(f"the game is over: {task(variant, table)}")
        if verb not in ((Verb.DRAW,) if table.drawing else _PHASE_VERBS[table.progress.phase]):
            raise IllegalMoveError(
                f"not now: {task(variant, table)}. A turn is workers, then dice, then one action"
            )
        return _Reader(variant, table).step(verb, text)


class _Reader:
    """Reads what follows a verb that suits the phase. Each `_against` names a broken rule."""

    def __init__(self, variant: Variant, table: Table) -> None:
        self._variant, self._parts, self._table = variant, variant.parts, table
        self._mover = table.mover

    def step(self, verb: Verb, text: str) -> int:
        if verb in _PHASE_VERBS[Phase.BIDDING]:
            self._check_workers(verb)
        match verb:
            case Verb.BID:
                return verb.step(self._contract(text, self._against_bid))
            case Verb.MOVE:
                return verb.step(self._move(text))
            case Verb.COMPLETE:
                return verb.step(self._contract(text, self._against_completing))
            case Verb.BEFRIEND:
                return verb.step(self._noble(text, self._against_befriending))
            case Verb.BRIBE:
                return verb.step(self._noble(text, self._against_bribing))
            case Verb.PAY:
                return verb.step(self._piece(text))
            case Verb.ROLL:
                return self._roll(text)
            case Verb.DRAW:
                return verb.step(self._draw(text))
            case Verb.TAKE if text:
                self._check_taken(text)
            case _ if text:
                raise NotationError(f"nothing follows it, but here is {quote(text)}")
        return verb.step()

    def _check_workers(self, verb: Verb) -> None:
        free = WORKERS - len(self._mover.bids)
        if free and verb != Verb.BID:
            raise IllegalMoveError(
                f"you have {plural(free, 'free worker')} to place with `bid`; "
                "only a turn that begins with none free may move one or stay"
            )
        if not free and verb == Verb.BID:
            raise IllegalMoveError("all your workers are placed; `move` one, or `stay`")

    def _pick(
        self, deck: Contracts | Nobles, row: list[int], text: str, against: Callable[[int], str]
    ) -> int:
        """The one legal slot that the text may mean. Twins with the same bidders are one."""
        slots = find_slots(deck, row, text) if text else shown(row)
        legal = [slot for slot in slots if not against(slot)]
        if not legal:
            slots.sort(key=lambda slot: slot not in self._mover.bids)
            raise IllegalMoveError(against(slots[0]) if text else f"no {deck.noun} allows it now")
        bids = isinstance(deck, Contracts)
        if len({(row[slot], *(self._table.bidders(slot) if bids else ())) for slot in legal}) > 1:
            raise ambiguous(deck, row, legal, text)
        return legal[0]

    def _contract(self, text: str, against: Callable[[int], str]) -> int:
        return self._pick(self._parts.contracts, self._table.contracts, text, against)

    def _noble(self, text: str, against: Callable[[int], str]) -> int:
        return NOBLE_SLOT + self._pick(self._parts.nobles, self._table.nobles, text, against)

    def _name(self, slot: int) -> str:
        return slot_name(self._parts.contracts, self._table.contracts, slot)

    def _move(self, text: str) -> int:
        ends = text.split(" to ") if " to " in text else text.split()
        if len(ends) != 2 or "to" in ends:
            raise NotationError("name two contracts: move FROM to TARGET")
        source = self._contract(ends[0], self._against_leaving)
        return source << 5 | self._contract(ends[1], self._against_bid)

    def _against_bid(self, slot: int) -> str:
        if slot in self._mover.bids:
            return f"you have a worker on {self._name(slot)} already, and may not add a second"
        return ""

    def _against_leaving(self, slot: int) -> str:
        if slot not in self._mover.bids:
            return f"you have no worker on {self._name(slot)}"
        if len(bidders := self._table.bidders(slot)) > 1:
            seats = listing(f"p{seat + 1}" for seat in bidders)
            return (
                f"{self._name(slot)} is contested by {seats}, "
                "whose workers are locked there until it is completed"
            )
        return ""

    def _against_completing(self, slot: int) -> str:
        if slot not in self._mover.bids:
            return f"you have no worker on {self._name(slot)}, and only a bidder may complete it"
        cost = self._parts.contracts.faces[self._table.contracts[slot]].cost
        if any(short := lacking(cost, self._mover.materials)):
            return f"you lack {self._parts.materials.words(short)} for {self._name(slot)}"
        return ""

    def _against_befriending(self, slot: int) -> str:
        nobles, noble = self._parts.nobles, self._table.nobles[slot]
        if any(short := lacking(nobles.faces[noble].need, self._mover.experience)):
            return f"your experience lacks {nobles.asks.words(short)} for {nobles.names[noble]}"
        return ""

    def _against_bribing(self, slot: int) -> str:
        nobles, noble = self._parts.nobles, self._table.nobles[slot]
        price, purse = 2 * nobles.faces[noble].fame, sum(self._mover.materials)
        if purse < price:
            return (
                f"a bribe costs twice the noble's Fame: {price} materials for "
                f"{nobles.names[noble]}, and you hold {purse}"
            )
        if not (self._table.noble_deck or self._table.bribed):
            return "no noble is left to replace it"
        return ""

    def _piece(self, text: str) -> int:
        materials = self._parts.materials
        paid = materials.read(text) if text else ()
        if sum(paid) != 1:
            raise NotationError(
                f"name a material; you hold {materials.spell(self._mover.materials)}"
            )
        if not self._mover.materials[material := paid.index(1)]:
            raise IllegalMoveError(f"you have no {materials.each[material].plural} left")
        return material

    def _check_taken(self, text: str) -> None:
        materials, dice = self._parts.materials, self._table.progress.dice
        if text != "all" and materials.read(text) != dice:
            raise IllegalMoveError(
                f"the dice show {materials.words(dice)}; take them all, or `reroll` with one fewer"
            )

    def _roll(self, text: str) -> int:
        wanted = plural(self._table.progress.in_hand, "material")
        if not text:
            raise NotationError(f"name the {wanted} rolled: {self._parts.materials.legend()}")
        dice = read_roll(self._variant, text)
        if sum(dice) != self._table.progress.in_hand:
            raise IllegalMoveError(f"this roll shows {wanted}, not {sum(dice)}")
        return roll_step(dice)

    def _draw(self, text: str) -> int:
        deck, table = drawn_deck(self._variant, self._table), self._table
        if not text:
            raise NotationError(f"name the {deck.noun} that was dealt")
        left = table.contract_deck if isinstance(deck, Contracts) else table.noble_deck
        faces = deck.find(text)
        possible = [face for face in faces if face // deck.stride in left]
        if not possible and isinstance(deck, Nobles) and faces[0] in table.bribed:
            name = deck.names[faces[0]]
            raise IllegalMoveError(f"{name} is among the bribed nobles; {RESHUFFLED}")
        if not possible:
            raise IllegalMoveError(f"no {deck.noun} {deck.names[faces[0]]} is left in the deck")
        return deck.one_of(possible, text)[0]

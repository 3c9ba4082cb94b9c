"""Reads what a typed move asks for, and finds it among the moves that the core lists."""

import re

from solver._core.games.glass.rules import NOBLE_SLOT
from solver._errors import IllegalMoveError, NotationError
from solver._games.glass.components import GlassComponents
from solver._games.glass.refusals import refusal, refuse_out_of_phase
from solver._games.glass.slots import ambiguous, find_slots
from solver._games.glass.sorts import Counts
from solver._games.glass.table import DICE, VERB_WORDS, Table, Verb, roll_step, split_step
from solver._games.glass.variant import Variant
from solver._games.glass.words import drawn_deck, task
from solver._games.notation import within
from solver._text import plural, quote, suggestion

_ON_CONTRACTS = (Verb.BID, Verb.COMPLETE)
_ON_NOBLES = (Verb.BEFRIEND, Verb.BRIBE)


def split_line(parts: GlassComponents, line: str) -> list[str]:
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


def _expand(parts: GlassComponents, word: str, rest: list[str]) -> list[str]:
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


def listed(variant: Variant, state: bytes, verb: Verb) -> list[int]:
    """The details of the core's steps with this verb."""
    steps = variant.rules.moves(state) or variant.rules.chances(state)
    return [detail for each, detail in (split_step(step[0]) for step in steps) if each == verb]


def read_step(variant: Variant, state: bytes, piece: str) -> int:
    table, (word, _, text) = variant.table(state), piece.partition(" ")
    if word not in VERB_WORDS:
        hint = suggestion(word, VERB_WORDS) or f"; {task(variant, table)}"
        raise NotationError("move", f"{quote(word)} is no move in City of Glass{hint}")
    verb = VERB_WORDS[word]
    with within(verb.name.lower()):
        if not (legal := listed(variant, state, verb)):
            refuse_out_of_phase(variant, table, verb)
        if text or verb not in (*_ON_CONTRACTS, *_ON_NOBLES):
            meant, dice = _read_details(variant, table, verb, text)
            if not (legal := [detail for detail in meant if detail in legal]):
                raise IllegalMoveError(refusal(variant, table, verb, meant, dice))
        elif not legal:
            noun = "noble" if verb in _ON_NOBLES else "contract"
            raise IllegalMoveError(f"no {noun} allows it now")
        _check_unambiguous(variant, table, verb, legal, text)
        return verb.step(legal[0])


def _read_details(
    variant: Variant, table: Table, verb: Verb, text: str
) -> tuple[list[int], Counts]:
    """The detail of each step that the text may mean, and any dice that it names."""
    parts, materials = variant.parts, variant.parts.materials
    if verb in _ON_CONTRACTS:
        return find_slots(parts.contracts, table.contracts, text), ()
    if verb in _ON_NOBLES:
        return [NOBLE_SLOT + slot for slot in find_slots(parts.nobles, table.nobles, text)], ()
    match verb:
        case Verb.MOVE:
            sources, targets = (
                find_slots(parts.contracts, table.contracts, end) for end in _ends(text)
            )
            return [source << 5 | target for source in sources for target in targets], ()
        case Verb.PAY if text and sum(paid := materials.read(text)) == 1:
            return [paid.index(1)], ()
        case Verb.PAY:
            purse = materials.spell(table.mover.materials)
            raise NotationError(f"name a material; you hold {purse}")
        case Verb.ROLL if text:
            dice = materials.read(text)  # more than DICE of a kind would not fit in a step
            return [split_step(roll_step(dice))[1]] if max(dice) <= DICE else [], dice
        case Verb.ROLL:
            wanted = plural(table.progress.in_hand, "material")
            raise NotationError(f"name the {wanted} rolled: {materials.legend()}")
        case Verb.DRAW if text:
            return drawn_deck(variant, table).find(text), ()
        case Verb.DRAW:
            raise NotationError(f"name the {drawn_deck(variant, table).noun} that was dealt")
        case Verb.TAKE if text:
            dice = table.progress.dice if text == "all" else materials.read(text)
            return [0] if dice == table.progress.dice else [], dice
    if text:
        raise NotationError(f"nothing follows it, but here is {quote(text)}")
    return [0], ()


def _ends(text: str) -> list[str]:
    ends = text.split(" to ") if " to " in text else text.split()
    if len(ends) != 2 or "to" in ends:
        raise NotationError("name two contracts: move FROM to TARGET")
    return ends


def _check_unambiguous(
    variant: Variant, table: Table, verb: Verb, details: list[int], text: str
) -> None:
    """Twins with the same bidders are one."""
    if verb == Verb.MOVE:
        for end, shift in zip(_ends(text), (5, 0), strict=True):
            slots = sorted({detail >> shift & 31 for detail in details})
            _check_unambiguous(variant, table, Verb.BID, slots, end)
    elif verb in _ON_CONTRACTS:
        if len({(table.contracts[slot], *table.bidders(slot)) for slot in details}) > 1:
            raise ambiguous(variant.parts.contracts, table.contracts, details, text)
    elif verb in _ON_NOBLES:
        slots = [detail - NOBLE_SLOT for detail in details]
        if len({table.nobles[slot] for slot in slots}) > 1:
            raise ambiguous(variant.parts.nobles, table.nobles, slots, text)
    elif verb == Verb.DRAW:
        drawn_deck(variant, table).one_of(details, text)

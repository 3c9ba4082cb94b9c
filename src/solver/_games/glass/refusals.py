"""Words the rule that a move breaks. It is asked only about those that the core does not list."""

from collections.abc import Iterator

from solver._core.games.glass.rules import NOBLE_SLOT
from solver._errors import IllegalMoveError
from solver._games.glass.cards import Nobles
from solver._games.glass.slots import slot_name
from solver._games.glass.sorts import Counts
from solver._games.glass.table import WORKERS, Phase, Table, Verb
from solver._games.glass.variant import Variant
from solver._games.glass.words import drawn_deck, task
from solver._games.notation import NO_REASON
from solver._text import listing, plural

RESHUFFLED = "if they have been shuffled in, correct the position to `bribed=-`"
_PHASE_VERBS: dict[int, tuple[Verb, ...]] = {
    Phase.BIDDING: (Verb.BID, Verb.MOVE, Verb.STAY),
    Phase.ROLLING: (Verb.ROLL,),
    Phase.CHOOSING: (Verb.TAKE, Verb.REROLL),
    Phase.ACTING: (Verb.COMPLETE, Verb.BEFRIEND, Verb.BRIBE, Verb.PASS),
    Phase.PAYING: (Verb.PAY,),
}


def refuse_out_of_phase(variant: Variant, table: Table, verb: Verb) -> None:
    if table.progress.phase == Phase.ENDED:
        raise IllegalMoveError(f"the game is over: {task(variant, table)}")
    if verb not in ((Verb.DRAW,) if table.drawing else _PHASE_VERBS[table.progress.phase]):
        raise IllegalMoveError(
            f"not now: {task(variant, table)}. A turn is workers, then dice, then one action"
        )
    free = WORKERS - len(table.mover.bids)
    if free and verb in (Verb.MOVE, Verb.STAY):
        raise IllegalMoveError(
            f"you have {plural(free, 'free worker')} to place with `bid`; "
            "only a turn that begins with none free may move one or stay"
        )
    if not free and verb == Verb.BID:
        raise IllegalMoveError("all your workers are placed; `move` one, or `stay`")


def refusal(variant: Variant, table: Table, verb: Verb, details: list[int], dice: Counts) -> str:
    """Of the steps that a text may mean, it speaks of the one that comes nearest to being legal."""
    if verb == Verb.MOVE:
        details = sorted(details, key=lambda move: any(_leaving(variant, table, move >> 5)))
    slots = [detail >> 5 if verb == Verb.MOVE else detail for detail in details]
    own = [n for n, slot in enumerate(slots) if slot in table.mover.bids and verb != Verb.DRAW]
    detail = details[min(own, default=0)] if details else 0
    return next(_reasons(variant, table, verb, detail, dice), NO_REASON)


def _reasons(
    variant: Variant, table: Table, verb: Verb, detail: int, dice: Counts
) -> Iterator[str]:
    materials, mover, progress = variant.parts.materials, table.mover, table.progress
    match verb:
        case Verb.BID | Verb.MOVE:
            if verb == Verb.MOVE:
                yield from _leaving(variant, table, detail >> 5)
            if detail & 31 in mover.bids:
                name = _name(variant, table, detail & 31)
                yield f"you have a worker on {name} already, and may not add a second"
        case Verb.COMPLETE:
            name = _name(variant, table, detail)
            if detail not in mover.bids:
                yield f"you have no worker on {name}, and only a bidder may complete it"
            if any(short := variant.short(table, mover, detail)):
                yield f"you lack {materials.words(short)} for {name}"
        case Verb.BEFRIEND if any(short := variant.unmet(table, mover, detail - NOBLE_SLOT)):
            name = variant.parts.nobles.names[table.nobles[detail - NOBLE_SLOT]]
            yield f"your experience lacks {variant.parts.kinds.words(short)} for {name}"
        case Verb.BRIBE:
            yield from _bribing(variant.parts.nobles, table, table.nobles[detail - NOBLE_SLOT])
        case Verb.PAY if not mover.materials[detail]:
            yield f"you have no {materials.each[detail].plural} left"
        case Verb.TAKE if dice and dice != progress.dice:
            shown = materials.words(progress.dice)
            yield f"the dice show {shown}; take them all, or `reroll` with one fewer"
        case Verb.ROLL:
            yield from missing_faces(variant, dice)
            if sum(dice) != progress.in_hand:
                yield f"this roll shows {plural(progress.in_hand, 'material')}, not {sum(dice)}"
        case Verb.DRAW:
            deck = drawn_deck(variant, table)
            nobles = isinstance(deck, Nobles)
            if detail // deck.stride in (table.noble_deck if nobles else table.contract_deck):
                return
            if nobles and detail in table.bribed:
                yield f"{deck.names[detail]} is among the bribed nobles; {RESHUFFLED}"
            yield f"no {deck.noun} {deck.names[detail]} is left in the deck"


def missing_faces(variant: Variant, dice: Counts) -> Iterator[str]:
    for material, sort in enumerate(variant.parts.materials.each):
        if dice[material] and material not in variant.parts.die:
            yield f"no face of a die shows {sort.plural}"


def _name(variant: Variant, table: Table, slot: int) -> str:
    return slot_name(variant.parts.contracts, table.contracts, slot)


def _leaving(variant: Variant, table: Table, slot: int) -> Iterator[str]:
    name = _name(variant, table, slot)
    if slot not in table.mover.bids:
        yield f"you have no worker on {name}"
    if len(bidders := table.bidders(slot)) > 1:
        seats = listing(f"p{seat + 1}" for seat in bidders)
        rule = "whose workers are locked there until it is completed"
        yield f"{name} is contested by {seats}, {rule}"


def _bribing(nobles: Nobles, table: Table, noble: int) -> Iterator[str]:
    price, purse = 2 * nobles.faces[noble].fame, sum(table.mover.materials)
    if purse < price:
        cost = f"{price} materials for {nobles.names[noble]}"
        yield f"a bribe costs twice the noble's Fame: {cost}, and you hold {purse}"
    if not (table.noble_deck or table.bribed):
        yield "no noble is left to replace it"

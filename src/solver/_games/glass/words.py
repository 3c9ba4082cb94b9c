"""Steps and the state of a turn, in notation and in plain words."""

from solver._core.games.glass.rules import NOBLE_SLOT, SOLO_TURNS, WAITING
from solver._games.glass.cards import Contracts, Nobles
from solver._games.glass.slots import slot_name
from solver._games.glass.table import RUN_OUT, WORKERS, Phase, Table, Verb, dice_of, split_step
from solver._games.glass.variant import Variant
from solver._text import listing, plural


def drawn_deck(variant: Variant, table: Table) -> Contracts | Nobles:
    return variant.parts.contracts if WAITING in table.contracts else variant.parts.nobles


def spell_step(variant: Variant, table: Table, step: int) -> str:
    parts = variant.parts
    verb, detail = split_step(step)
    match verb:
        case Verb.BID | Verb.COMPLETE:
            what = slot_name(parts.contracts, table.contracts, detail)
        case Verb.MOVE:
            ends = divmod(detail, 32)
            what = " to ".join(slot_name(parts.contracts, table.contracts, slot) for slot in ends)
        case Verb.BEFRIEND | Verb.BRIBE:
            what = slot_name(parts.nobles, table.nobles, detail - NOBLE_SLOT)
        case Verb.PAY:
            what = parts.materials.each[detail].letter
        case Verb.ROLL:
            what = parts.materials.spell(dice_of(detail, len(parts.materials)))
        case Verb.DRAW:
            what = "-" if step == RUN_OUT else drawn_deck(variant, table).names[detail]
        case _:
            what = ""
    return f"{verb.name.lower()} {what}".rstrip()


def describe_step(variant: Variant, table: Table, step: int) -> str:
    parts, progress = variant.parts, table.progress
    verb, detail = split_step(step)
    match verb:
        case Verb.BID:
            return f"place a worker on {_contract(variant, table, detail)}"
        case Verb.MOVE:
            source, target = (_contract(variant, table, slot) for slot in divmod(detail, 32))
            return f"move a worker from {source} to {target}"
        case Verb.STAY:
            return "leave the workers where they are"
        case Verb.TAKE:
            return f"take {parts.materials.words(progress.dice)}"
        case Verb.REROLL:
            return f"give up a die and roll {_dice(progress.in_hand - 1)} afresh"
        case Verb.COMPLETE:
            return f"complete {_contract(variant, table, detail)}"
        case Verb.BEFRIEND:
            return f"befriend {parts.nobles.words(table.nobles[detail - NOBLE_SLOT])}"
        case Verb.BRIBE:
            noble = table.nobles[detail - NOBLE_SLOT]
            price = 2 * parts.nobles.faces[noble].fame
            return f"spend {price} materials to bribe away {parts.nobles.words(noble)}"
        case Verb.PAY:
            return f"pay 1 {parts.materials.each[detail].name} of the bribe"
        case Verb.ROLL:
            return f"roll {parts.materials.words(dice_of(detail, len(parts.materials)))}"
        case Verb.DRAW if step == RUN_OUT:
            return "draw nothing, as the deck has run out"
        case Verb.DRAW:
            return f"deal {drawn_deck(variant, table).words(detail)}"
        case Verb.PASS:
            return "pass"


def _contract(variant: Variant, table: Table, slot: int) -> str:
    rivals = [f"p{seat + 1}" for seat in table.bidders(slot) if seat != table.turn]
    words = variant.parts.contracts.words(table.contracts[slot])
    return f"{words} (against {listing(rivals)})" if rivals else words


def _dice(count: int) -> str:
    return "1 die" if count == 1 else f"{count} dice"


def task(variant: Variant, table: Table) -> str:
    """What happens next, with the moves that do it."""
    progress, who = table.progress, f"p{table.turn + 1}"
    if progress.phase == Phase.ENDED:
        return _ending(variant, table)
    if table.drawing:
        return f"a {drawn_deck(variant, table).noun} is to be dealt (draw)"
    if progress.phase == Phase.ROLLING:
        return f"{who} is to roll {_dice(progress.in_hand)} (roll)"
    if progress.phase == Phase.CHOOSING:
        dice = variant.parts.materials.spell(progress.dice)
        return f"{who} is to take {dice} or give up a die (take, reroll)"
    if progress.phase == Phase.ACTING:
        return f"{who} is to take an action (complete, befriend, bribe, pass)"
    if progress.phase == Phase.PAYING:
        return f"{who} is to pay {plural(progress.owed, 'more material')} of a bribe (pay)"
    if free := WORKERS - len(table.mover.bids):
        return f"{who} is to place {plural(free, 'worker')} (bid)"
    return f"{who} is to move one worker or leave them (move, stay)"


def _ending(variant: Variant, table: Table) -> str:
    fame = table.mover.fame
    if fame < variant.target:
        return f"the {SOLO_TURNS} turns have run out at {fame} of {variant.target} Fame"
    clock = f" in {plural(table.round + 1, 'turn')}" if len(table.seats) == 1 else ""
    return f"p{table.turn + 1} has won with {fame} Fame{clock}"

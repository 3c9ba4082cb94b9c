"""Refuses positions that the rules cannot produce, naming the field at fault."""

from solver._core.games.lydia.rules import cards_on_side
from solver._core.rules import ROUNDS
from solver._errors import NotationError
from solver._games.lydia.components import Kind
from solver._games.lydia.pieces import (
    BAG_SIZE,
    COIN,
    COIN_CAP,
    COLOURS,
    CRAFTSMAN,
    FOUNTAIN,
    LYDIAN,
    MERCHANTS,
    ONE_OF_EACH,
    RESOURCE_CAP,
    count,
    members,
    merchant_words,
    one,
    place_words,
    spread,
    total,
)
from solver._games.lydia.table import AT_GATE, HOLDING, Phase, Table, Variant
from solver._games.notation import ClashError
from solver._text import plural


def check_cards(variant: Variant, table: Table) -> None:
    parts, players = variant.parts, variant.players
    sides = {f"side{n}": side for n, side in enumerate(table.sides, 1)}
    seen: dict[int, str] = {}
    for key, cards in (sides | {f"p{n}": s.cards for n, s in enumerate(table.seats, 1)}).items():
        for number in members(cards):
            if (first := seen.setdefault(number, key)) != key:
                raise ClashError([key, first], f"{parts.cards[number].name} is in {first} too")
    for kind in Kind:
        of_kind, noun = parts.of_kind(kind), f"{kind.word} card"
        for key, side in sides.items():
            if (found := (side & of_kind).bit_count()) > (most := cards_on_side(kind, players)):
                raise NotationError(
                    key,
                    f"{plural(found, noun)}, and with {players} players a side is dealt "
                    f"{most or 'none'}",
                )
        found = sum(of_kind >> number & 1 for number in seen)
        if kind is not Kind.START and found > kind.in_play(players):
            raise NotationError(
                "cards",
                f"the market and the players have {plural(found, noun)}, "
                f"and {players} players are dealt {kind.in_play(players)}",
            )
    for n, seat in enumerate(table.seats, 1):
        if (starts := (seat.cards & parts.of_kind(Kind.START)).bit_count()) != 1:
            raise NotationError(f"p{n}", f"{starts} start cards, and each player has one")
        if seat.cards.bit_count() > (limit := parts.track[seat.influence].limit):
            raise NotationError(
                f"p{n}",
                f"{seat.cards.bit_count()} cards, and influence {seat.influence} allows {limit}",
            )


def _tally(variant: Variant, table: Table) -> list[tuple[int, int]]:
    """For each type of merchant, how many the position has and how many are in play."""
    parts, courtyards = variant.parts, "courtyards" in variant.options
    found = [merchant for place in table.places for merchant in spread(place)]
    found += [table.drawn] * (table.phase in HOLDING)
    due = spread((variant.players + 2) * ONE_OF_EACH)
    for seat in table.seats:
        found += spread(seat.bag) + [seat.courtyard] * courtyards
        due += [parts.cards[members(seat.cards)[0]].colour or 0] * courtyards  # the start card
        due += [LYDIAN] * (seat.cards & parts.of_kind(Kind.GOLD)).bit_count()
        due += [LYDIAN for stage in parts.track[: seat.influence + 1] if stage.lydian]
        due += [CRAFTSMAN] * ("guild" in variant.options)
    return [(found.count(merchant), due.count(merchant)) for merchant in range(CRAFTSMAN + 1)]


def missing_merchants(variant: Variant, table: Table) -> int:
    tally = enumerate(_tally(variant, table))
    return sum(max(due - found, 0) * one(merchant) for merchant, (found, due) in tally)


def check_merchants(variant: Variant, table: Table) -> None:
    begun = table.phase not in (Phase.DRAW, Phase.OVER)
    for n, seat in enumerate(table.seats):
        drew = begun and n == table.turn
        if total(seat.bag) != BAG_SIZE - drew:
            size = f"{BAG_SIZE - 1} after the draw" if drew else BAG_SIZE
            held = plural(total(seat.bag), "merchant")
            raise NotationError(f"p{n + 1}", f"{held} in the bag, which holds {size}")
    reasons = {
        LYDIAN: "the gold cards bought and the influence gained have freed",
        CRAFTSMAN: "the game has" if "guild" in variant.options else "without rules=guild it has",
    }
    for merchant, (found, due) in enumerate(_tally(variant, table)):
        if found != due:
            raise NotationError(
                "merchants",
                f"the position has {found} of type {MERCHANTS.letters[merchant]} "
                f"({MERCHANTS.names[merchant]}), and {reasons.get(merchant, 'the game has')} {due}",
            )
    _check_pairs(variant, table)


def _check_pairs(variant: Variant, table: Table) -> None:
    """Only the merchant placed this turn can be in a pair that has yet to leave its gate."""
    waiting = table.phase is Phase.TAKE and table.places[FOUNTAIN] != 0
    allowed = table.phase in AT_GATE or (waiting and "pairs-first" not in variant.options)
    for gate, merchants in enumerate(table.places[:FOUNTAIN]):
        acting = [table.copied if each == CRAFTSMAN else each for each in spread(merchants)]
        if count(merchants, CRAFTSMAN) and (
            table.copied == CRAFTSMAN or not count(merchants, table.copied)
        ):
            raise NotationError(
                "copy", f"{place_words(gate)} has no {merchant_words(table.copied)} to copy"
            )
        if not (pairs := len(acting) - len(set(acting))):
            continue
        if pairs > 1 or not allowed or (table.phase in AT_GATE and gate != table.gate):
            raise NotationError(
                "gates", f"{place_words(gate)} holds a pair, which would have gone to the fountain"
            )
        allowed = False


def check_turn(variant: Variant, table: Table) -> None:
    phase, mover = table.phase, table.mover
    if table.round > ROUNDS and (
        table.turn >= table.trigger - (phase is not Phase.OVER)
        if table.trigger
        else phase is not Phase.OVER or table.turn
    ):
        raise NotationError("round", f"a game is scored after round {ROUNDS}")
    if phase is Phase.SWAP and "courtyards" not in variant.options:
        raise NotationError("phase", "swap needs rules=courtyards")
    if phase in (Phase.TRIBUTE, Phase.KING):
        if "croesus" not in variant.options:
            raise NotationError("phase", f"{phase.name.lower()} needs rules=croesus")
        if table.gate != table.king:
            raise ClashError(["at", "king"], f"the king is at {place_words(table.king)}")
    if phase in AT_GATE and not table.places[table.gate]:
        raise NotationError(
            "at", f"{place_words(table.gate)} is empty, so nothing was placed there"
        )
    if phase is Phase.SHOP and not table.places[FOUNTAIN]:
        raise NotationError("fountain", "it is empty, so nothing was placed there")
    if table.bonuses > sum(count(mover.goods, i) == RESOURCE_CAP for i in range(len(COLOURS))):
        raise NotationError(
            "bonuses", f"each needs a resource that has just reached {RESOURCE_CAP}"
        )
    at_top = mover.influence == len(variant.parts.track) - 1
    if phase is Phase.BONUS and at_top and mover.cards == mover.developed:
        raise NotationError("phase", "a bonus lapses with no step to climb and no card to develop")
    if phase is Phase.CONVERT and not (
        count(table.places[table.gate], LYDIAN)
        and count(mover.goods, table.gate)
        and count(mover.goods, COIN) < COIN_CAP
    ):
        raise NotationError(
            "phase", "convert needs a Lydian at the gate, some of its colour and room for a coin"
        )

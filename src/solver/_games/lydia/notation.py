"""Positions as text. checks.py refuses those that the rules cannot produce."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from solver._core.rules import ROUNDS
from solver._errors import NotationError
from solver._games.lydia.checks import check_cards, check_merchants, check_turn, missing_merchants
from solver._games.lydia.components import SIDES, LydiaComponents
from solver._games.lydia.pieces import (
    BAG_SIZE,
    COIN,
    COIN_CAP,
    COLOURS,
    CRAFTSMAN,
    FOUNTAIN,
    GATES,
    GOODS,
    MERCHANTS,
    RESOURCE_CAP,
    count,
    members,
    one,
    total,
)
from solver._games.lydia.table import (
    AT_GATE,
    HOLDING,
    Phase,
    Seat,
    Table,
    Variant,
    read_options,
    variant_of,
)
from solver._games.notation import ClashError, within
from solver._text import listing, quote, shorten, suggestion, whole_number

T = TypeVar("T")

_SIDE_FIELDS = tuple(f"side{n}" for n in range(1, SIDES + 1))
_SEAT_FIELDS = ("p1", "p2", "p3", "p4")
_FIELDS = (
    *("gates", "fountain", "king", *_SIDE_FIELDS, *_SEAT_FIELDS, "turn", "phase", "drawn", "at"),
    *("bonuses", "copy", "bought", "trigger", "round", "rules", "set"),
)
# The phases in which a field has a meaning.
_PHASES_OF = {
    "drawn": HOLDING,
    "at": AT_GATE,
    "bonuses": (Phase.TRIBUTE, Phase.KING, Phase.BONUS),
    "bought": (Phase.SHOP,),
}


def fields_of(variant: Variant, table: Table, set_field: str) -> dict[str, object]:
    parts, phase = variant.parts, table.phase
    gates = table.places[:FOUNTAIN]
    return {
        "gates": ",".join(map(MERCHANTS.repeated, gates)),
        "fountain": MERCHANTS.repeated(table.places[FOUNTAIN]),
        "king": "croesus" in variant.options and GATES.letters[table.king],
        **{
            key: _cards_text(parts, side, 0)
            for key, side in zip(_SIDE_FIELDS, table.sides, strict=True)
        },
        **{f"p{n}": _seat_text(variant, seat) for n, seat in enumerate(table.seats, 1)},
        "turn": table.turn + 1,
        "phase": phase.name.lower(),
        "drawn": phase in HOLDING and MERCHANTS.letters[table.drawn],
        "at": phase in AT_GATE and GATES.letters[table.gate],
        "bonuses": table.bonuses,
        "copy": any(count(gate, CRAFTSMAN) for gate in gates) and MERCHANTS.letters[table.copied],
        "bought": table.side,
        "trigger": table.trigger,
        "round": table.round > 1 and table.round,
        "rules": ",".join(variant.options),
        "set": set_field,
    }


def _cards_text(parts: LydiaComponents, cards: int, developed: int) -> str:
    return ",".join(parts.cards[n].name + "+" * (developed >> n & 1) for n in members(cards)) or "-"


def _seat_text(variant: Variant, seat: Seat) -> str:
    cards = _cards_text(variant.parts, seat.cards, seat.developed)
    text = f"{MERCHANTS.repeated(seat.bag)}/{GOODS.counted(seat.goods)}/{seat.influence}/{cards}"
    return (
        f"{text}/{MERCHANTS.letters[seat.courtyard]}" if "courtyards" in variant.options else text
    )


def parse_position(fields: Mapping[str, str], parts: LydiaComponents) -> tuple[Variant, bytes]:
    for key in fields:
        if key not in _FIELDS:
            hint = suggestion(key, _FIELDS) or f"; the fields are {listing(_FIELDS)}"
            raise NotationError(shorten(key), f"Lions of Lydia has no such field{hint}")
    players = max([2, *(n for n, key in enumerate(_SEAT_FIELDS, 1) if key in fields)])
    variant = variant_of(parts, players, read_options(fields.get("rules", "")))
    if "king" in fields and "croesus" not in variant.options:
        raise NotationError("king", "he is in play only with rules=croesus")
    table = Table(
        places=(
            *_field(fields, "gates", _read_gates),
            _field(fields, "fountain", MERCHANTS.read, 0),
        ),
        sides=tuple(_field(fields, key, lambda t: _read_side(parts, t)) for key in _SIDE_FIELDS),
        seats=tuple(
            _field(fields, key, lambda t: _read_seat(variant, t)) for key in _SEAT_FIELDS[:players]
        ),
        turn=whole_number(_field(fields, "turn", str).removeprefix("p"), "turn", 1, players) - 1,
        round=whole_number(fields.get("round", "1"), "round", 1, ROUNDS + 1),
        king=_field(fields, "king", GATES.read_one) if "croesus" in variant.options else 0,
    )
    check_cards(variant, table)
    table = _with_turn(variant, _with_trigger(variant, table, fields), fields)
    if "fountain" not in fields:
        table = table._replace(places=(*table.places[:FOUNTAIN], missing_merchants(variant, table)))
    check_merchants(variant, table)
    check_turn(variant, table)
    return variant, variant.rules.pack(table)


def _field(
    fields: Mapping[str, str], key: str, reader: Callable[[str], T], default: T | None = None
) -> T:
    if key not in fields:
        if default is None:
            raise NotationError(key, "the field is missing; `solver new lydia` prints an example")
        return default
    with within(key):
        return reader(fields[key])


def _read_gates(text: str) -> list[int]:
    items = text.replace("/", ",").split(",")
    if len(items) != len(COLOURS):
        raise NotationError(
            f"give the merchants at the {listing(COLOURS)} gates in that order, as in b,gL,-,r"
        )
    if ":" not in text:
        return [MERCHANTS.read(item) for item in items]
    labelled = {GATES.read_one(item.partition(":")[0]): item.partition(":")[2] for item in items}
    if len(labelled) != len(COLOURS) or not all(labelled.values()):
        raise NotationError("label each gate once, as in r:b,b:gL,g:-,y:r, or label none")
    return [MERCHANTS.read(labelled[gate]) for gate in range(len(COLOURS))]


def read_card(parts: LydiaComponents, text: str) -> int:
    """A card by its name, with or without hyphens, or by its cost if no other has the same."""
    if text in parts.numbers:
        return parts.numbers[text]
    bare = text.replace("-", "").replace(" ", "")
    found = [n for name, n in parts.numbers.items() if name.replace("-", "") == bare]
    try:
        found = found or [n for n, card in enumerate(parts.cards) if card.cost == GOODS.read(text)]
    except NotationError:
        found = []
    if len(found) > 1:
        names = listing((parts.cards[n].name for n in found), "or")
        raise NotationError(f"{quote(text)} could be {names}; give the card's name")
    if not found:
        raise NotationError(f"no card is called {quote(text)}{suggestion(text, parts.numbers)}")
    return found[0]


def _read_cards(parts: LydiaComponents, text: str) -> tuple[int, int]:
    cards = developed = 0
    for item in [] if text in ("-", "none") else text.removesuffix(",").split(","):
        number = read_card(parts, item.removesuffix("+"))
        if cards >> number & 1:
            raise NotationError(f"{parts.cards[number].name} is listed twice")
        cards |= 1 << number
        developed |= item.endswith("+") << number
    return cards, developed


def _read_side(parts: LydiaComponents, text: str) -> int:
    cards, developed = _read_cards(parts, text)
    if developed:
        raise NotationError("+ marks a developed card, and the market has none")
    return cards


def _read_seat(variant: Variant, text: str) -> Seat:
    items, courtyards = text.split("/"), "courtyards" in variant.options
    if len(items) != 4 + courtyards:
        raise NotationError(
            "give bag/goods/influence/cards/courtyard, as in rbgy/2r1c/0/rrr+,rrb/r"
            if courtyards
            else "give bag/goods/influence/cards, as in rbgy/2r1c/0/rrr+,rrb"
            + ("; a fifth part needs rules=courtyards" if len(items) == 5 else "")
        )
    bag, goods = MERCHANTS.read(items[0]), GOODS.read(items[1])
    for index, name in enumerate(GOODS.names):
        held, cap = count(goods, index), COIN_CAP if index == COIN else RESOURCE_CAP
        if held > cap:
            raise NotationError(f"{held} {name}{'s' * (index == COIN)}, and the most is {cap}")
    steps = "0" if items[2] == "-" else items[2]
    influence = whole_number(steps, "influence", 0, len(variant.parts.track) - 1)
    courtyard = MERCHANTS.read_one(items[4]) if courtyards else 0
    return Seat(bag, goods, *_read_cards(variant.parts, items[3]), influence, courtyard)


def _with_trigger(variant: Variant, table: Table, fields: Mapping[str, str]) -> Table:
    there = [n for n, s in enumerate(table.seats, 1) if s.developed.bit_count() >= variant.target]
    if "trigger" not in fields:
        if len(there) > 1:
            raise NotationError(
                "trigger", f"say which seat was the first to develop {variant.target} cards"
            )
        return table._replace(trigger=there[0] if there else 0)
    trigger = whole_number(fields["trigger"].removeprefix("p"), "trigger", 1, variant.players)
    if trigger not in there:
        seat = f"p{trigger}"
        raise ClashError(["trigger", seat], f"{seat} has not developed {variant.target} cards")
    return table._replace(trigger=trigger)


def _read_phase(text: str) -> Phase:
    if text.upper() not in Phase.__members__:
        names = listing((phase.name.lower() for phase in Phase), "or")
        raise NotationError(f"give {names}, not {quote(text)}")
    return Phase[text.upper()]


def _implied_phase(variant: Variant, table: Table, fields: Mapping[str, str]) -> Phase:
    if "drawn" in fields:
        return Phase.SWAP if "courtyards" in variant.options else Phase.PLACE
    if "bought" in fields:
        return Phase.SHOP
    if fields.keys() & {"at", "bonuses", "copy"} or total(table.mover.bag) == BAG_SIZE - 1:
        raise NotationError("phase", "the turn has begun, so give the merchant drawn or the phase")
    return Phase.DRAW


def _with_turn(variant: Variant, table: Table, fields: Mapping[str, str]) -> Table:
    """Adds how far the mover's turn has gone."""
    if "phase" in fields:
        phase = _field(fields, "phase", _read_phase)
    else:
        phase = _implied_phase(variant, table, fields)
    for key, phases in _PHASES_OF.items():
        if key in fields and phase not in phases:
            names = listing((each.name.lower() for each in phases), "or")
            raise ClashError(
                [key, "phase"], f"it belongs to phase={names}, not {phase.name.lower()}"
            )
    if phase in HOLDING:
        table = _with_drawn(table, _field(fields, "drawn", MERCHANTS.read_one))
        if phase is Phase.SWAP and "courtyards" in variant.options:
            phase = Phase.PLACE if table.drawn == table.mover.courtyard else phase
    if phase in AT_GATE:
        implied = table.king if phase in (Phase.TRIBUTE, Phase.KING) else None
        table = table._replace(gate=_field(fields, "at", GATES.read_one, implied))
    least = int(phase is Phase.BONUS)
    bonuses = whole_number(fields.get("bonuses", str(least)), "bonuses", least, len(COLOURS))
    side = whole_number(fields["bought"], "bought", 1, SIDES) if "bought" in fields else 0
    if any(count(gate, CRAFTSMAN) for gate in table.places[:FOUNTAIN]):
        if "copy" not in fields:
            raise NotationError("copy", "say which merchant the craftsman at a gate copies")
        table = table._replace(copied=_field(fields, "copy", MERCHANTS.read_one))
    elif "copy" in fields:
        raise NotationError("copy", "no craftsman is at a gate")
    ended = table.trigger == table.turn + 1 if table.trigger else table.round > ROUNDS
    if phase is Phase.OVER and not ended:
        raise NotationError("phase", "the game ends only when the turn comes back to its trigger")
    phase = Phase.OVER if ended and phase is Phase.DRAW else phase
    return table._replace(phase=phase, bonuses=bonuses, side=side)


def _with_drawn(table: Table, drawn: int) -> Table:
    """A bag written whole, with the drawn merchant still in it, means the same."""
    seats, mover = list(table.seats), table.mover
    if total(mover.bag) == BAG_SIZE and count(mover.bag, drawn):
        seats[table.turn] = mover._replace(bag=mover.bag - one(drawn))
    return table._replace(seats=tuple(seats), drawn=drawn)

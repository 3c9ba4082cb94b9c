"""The position notation."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from solver._core.games.glass.rules import EMPTY, MOST_HELD, SOLO_TURNS, WAITING
from solver._errors import IllegalMoveError, NotationError
from solver._games.glass.cards import Contracts, Nobles
from solver._games.glass.components import COMPONENT_FORMAT
from solver._games.glass.refusals import missing_faces
from solver._games.glass.slots import ambiguous, find_slots, slot_name
from solver._games.glass.sorts import Counts, Sorts
from solver._games.glass.table import DICE, WORKERS, Phase, Progress, Seat, Table, shown
from solver._games.glass.variant import Variant, variant_of
from solver._games.notation import ClashError, within
from solver._text import plural, quote, shorten, suggestion, whole_number

_SEATS = tuple(f"p{number}" for number in range(1, 7))
_FIELDS = (
    *("nobles", "contracts", *_SEATS, "turn", "round", "dice", "owes"),
    *("gone", "befriended", "bribed", "rules", "set"),
)
_BLANKS = {"-": EMPTY, "x": WAITING}


def completed(variant: Variant, table: Table) -> list[int]:
    """The designs of the contracts that have left the game."""
    return _missing(variant.parts.contracts, table.contracts, table.contract_deck)


def befriended(variant: Variant, table: Table) -> list[int]:
    return _missing(variant.parts.nobles, table.nobles, table.noble_deck + table.bribed)


def _missing(deck: Contracts | Nobles, row: list[int], piles: list[int]) -> list[int]:
    present = Counter(piles + [row[slot] // deck.stride for slot in shown(row)])
    return list((deck.whole() - present).elements())


def fields_of(variant: Variant, table: Table) -> dict[str, object]:
    parts = variant.parts
    return {
        "nobles": _spell_row(parts.nobles, table.nobles),
        "contracts": _spell_row(parts.contracts, table.contracts),
        **{_SEATS[n]: _spell_seat(variant, table, seat) for n, seat in enumerate(table.seats)},
        "turn": table.turn + 1,
        "round": table.round + 1 if len(table.seats) == 1 else "",
        "dice": _spell_dice(parts.materials, table.progress),
        "owes": table.progress.owed,
        "gone": _spell_row(parts.contracts, [2 * design for design in completed(variant, table)]),
        "befriended": _spell_row(parts.nobles, befriended(variant, table)),
        "bribed": _spell_row(parts.nobles, table.bribed),
        "rules": variant.options,
        "set": variant.set.field,
    }


def _spell_row(deck: Contracts | Nobles, row: list[int]) -> str:
    return ",".join(deck.names.get(face) or ("-" if face == EMPTY else "x") for face in row)


def _spell_seat(variant: Variant, table: Table, seat: Seat) -> str:
    parts = variant.parts
    bids = ",".join(slot_name(parts.contracts, table.contracts, slot) for slot in seat.bids)
    materials, experience = (
        parts.materials.spell(seat.materials),
        parts.kinds.spell(seat.experience),
    )
    return f"{materials}/{experience}/{seat.fame}/{bids or '-'}"


def _spell_dice(materials: Sorts, progress: Progress) -> str:
    if progress.phase == Phase.CHOOSING:
        return materials.spell(progress.dice)
    return "taken" if progress.phase == Phase.ACTING else "x" * progress.in_hand


def parse_position(fields: Mapping[str, str], components: Path | None) -> tuple[Variant, bytes]:
    try:
        variant, table = _read_table(fields, components)
    except IllegalMoveError as error:
        raise NotationError(error.fields, error.cause) from None
    return variant, variant.rules.pack(table)


def _read_table(fields: Mapping[str, str], components: Path | None) -> tuple[Variant, Table]:
    players = _check_fields(fields)
    chosen = COMPONENT_FORMAT.open_for(fields.get("set"), components)
    variant = variant_of(chosen, players, fields.get("rules", ""))
    noble_pile = _Pile(variant.parts.nobles, fields)
    contract_pile = _Pile(variant.parts.contracts, fields)
    nobles = noble_pile.row("nobles", players + 1)
    contracts = contract_pile.row("contracts", 3 * (players + 1))
    contract_pile.designs("gone")
    noble_pile.designs("befriended")
    bribed = noble_pile.designs("bribed")
    if bribed and EMPTY in nobles:
        raise ClashError(
            ["nobles", "bribed"], "a slot stays empty only when no bribed noble can be dealt"
        )
    seats = [_read_seat(variant, contracts, key, fields[key]) for key in _SEATS[:players]]
    turn = whole_number(fields.get("turn", "1"), "turn", 1, players) - 1
    round_ = whole_number(fields.get("round", "1"), "round", 1, SOLO_TURNS + 1) - 1
    decks = noble_pile.rest(nobles), bribed, contract_pile.rest(contracts)
    table = Table(nobles, contracts, *decks, seats, turn, round_, Progress())
    return variant, _with_progress(variant, table, fields)


def _check_fields(fields: Mapping[str, str]) -> int:
    """Returns the number of players."""
    for key in fields:
        if key not in _FIELDS:
            hint = suggestion(key, _FIELDS) or f"; its fields are {', '.join(_FIELDS)}"
            raise NotationError(shorten(key), f"City of Glass has no such field{hint}")
    players = max((n for n, key in enumerate(_SEATS, 1) if key in fields), default=1)
    for key in ("nobles", "contracts", *_SEATS[:players], "turn" if players > 1 else "round"):
        if key not in fields:
            raise NotationError(key, "the field is missing")
    if players > 1 and "round" in fields:
        raise NotationError("round", "only a solo game has a clock")
    return players


class _Pile:
    """A whole deck, from which the fields take their cards."""

    def __init__(self, deck: Contracts | Nobles, fields: Mapping[str, str]) -> None:
        self._deck, self._fields, self._left = deck, fields, deck.whole()
        self._takers: list[tuple[int, str]] = []  # each card taken, with its field

    def row(self, key: str, length: int) -> list[int]:
        items = _items(self._fields[key])
        if len(items) != length:
            cause = f"{plural(len(items), 'slot')}, and this many players have {length}"
            raise NotationError(key, f"{cause}; - is an empty slot and x waits for a draw")
        return [_BLANKS[item] if item in _BLANKS else self._take(key, item) for item in items]

    def designs(self, key: str) -> list[int]:
        items = _items(self._fields.get(key, ""))
        return [self._take(key, item) // self._deck.stride for item in items if item != "-"]

    def rest(self, row: list[int]) -> list[int]:
        """The cards still to be dealt. An empty slot shows that there are none."""
        deck = [] if EMPTY in row else list(self._left.elements())
        if row.count(WAITING) > len(deck):
            cause = "x waits for a draw, but no card is left for it; write -"
            raise NotationError(f"{self._deck.noun}s", cause)
        return deck

    def _take(self, key: str, name: str) -> int:
        deck = self._deck
        with within(key):
            faces = deck.one_of(deck.find(name), name)
        designs = [face // deck.stride for face in faces]
        for face, design in zip(faces, designs, strict=True):
            if self._left[design]:
                self._left[design] -= 1
                self._takers.append((design, key))
                return face
        copies = sum(deck.copies[design] for design in designs)
        keys = [field for design, field in self._takers if design in designs]
        raise ClashError(
            list(dict.fromkeys([key, *keys])),
            f"one {deck.names[faces[0]]} too many: the set has {plural(copies, 'such card')}"
            + (", counting either face" if isinstance(deck, Contracts) else ""),
        )


def _items(text: str) -> list[str]:
    return [item for item in text.split(",") if item]


def _read_seat(variant: Variant, contracts: list[int], key: str, text: str) -> Seat:
    parts, pieces = variant.parts, text.split("/")
    with within(key):
        if len(pieces) != 4:
            raise NotationError(
                f"give materials/experience/Fame/bids, with - for nothing, not {quote(text)}"
            )
        materials, experience, fame, bids = (piece or "-" for piece in pieces)
        most = variant.target - 1 + max(noble.fame for noble in parts.nobles.faces.values())
        return Seat(
            _read_holding(parts.materials, materials),
            _read_holding(parts.kinds, experience),
            whole_number("0" if fame == "-" else fame, "Fame", 0, most),
            _read_bids(parts.contracts, contracts, [] if bids == "-" else _items(bids)),
        )


def _read_holding(sorts: Sorts, text: str) -> Counts:
    counts = sorts.read(text)
    if max(counts) > MOST_HELD:
        raise NotationError(f"{max(counts)} of one {sorts.noun}, and the limit is {MOST_HELD}")
    return counts


def _read_bids(deck: Contracts, row: list[int], names: list[str]) -> list[int]:
    if len(names) > WORKERS:
        raise NotationError(f"{len(names)} bids, and a player has {WORKERS} workers")
    bids: list[int] = []
    for name in names:
        slots = find_slots(deck, row, name)
        if len(slots) > names.count(name):
            raise ambiguous(deck, row, slots, name)
        if not (open_slots := [slot for slot in slots if slot not in bids]):
            raise NotationError(f"two workers on {quote(name)}; a player may put one on a contract")
        bids.append(open_slots[0])
    return bids


def _with_progress(variant: Variant, table: Table, fields: Mapping[str, str]) -> Table:
    winners = [n for n, seat in enumerate(table.seats) if seat.fame >= variant.target]
    late = table.round == SOLO_TURNS
    if len(winners) > 1:
        first, second = (_SEATS[n] for n in winners[:2])
        cause = f"{first} has {variant.target} Fame too, but the first to reach it wins at once"
        raise ClashError([second, first], cause)
    if winners and late:
        raise NotationError("round", f"a solo game is won by round {SOLO_TURNS}, or not at all")
    given = [key for key in ("dice", "owes") if fields.get(key, "") not in ("", "-", "0")]
    if given and (winners or late):
        raise NotationError(given[0], "the game is over, so no turn is under way")
    if "owes" in given:
        return table._replace(progress=_read_debt(variant, table, fields))
    if given:
        with within("dice"):
            return table._replace(progress=_read_dice(variant, fields["dice"]))
    return table._replace(turn=winners[0]) if winners else table


def _read_debt(variant: Variant, table: Table, fields: Mapping[str, str]) -> Progress:
    dearest = 2 * max(noble.fame for noble in variant.parts.nobles.faces.values())
    owed = whole_number(fields["owes"], "owes", 1, dearest)
    if fields.get("dice", "") not in ("", "-", "taken"):
        raise ClashError(
            ["owes", "dice"], "a bribe comes after the dice are taken; leave `dice` out"
        )
    if WAITING not in table.nobles:
        raise ClashError(
            ["owes", "nobles"], "write x in the slot of the noble that is being bribed"
        )
    if owed > (purse := sum(table.mover.materials)):
        seat = _SEATS[table.turn]
        raise ClashError(["owes", seat], f"{seat} holds only {plural(purse, 'material')}")
    return Progress(Phase.PAYING, owed=owed)


def _read_dice(variant: Variant, text: str) -> Progress:
    if text == "taken":
        return Progress(Phase.ACTING)
    if text in ("x", "xx", "xxx"):
        return Progress(Phase.ROLLING, len(text))
    dice = variant.parts.materials.read(text)
    if fault := next(missing_faces(variant, dice), None):
        raise NotationError(fault)
    if not 2 <= sum(dice) <= DICE:
        raise NotationError(
            "give the 2 or 3 materials rolled, an x for each die still to roll, or `taken` "
            f"before the main action, not {quote(text)}"
        )
    return Progress(Phase.CHOOSING, sum(dice), dice)

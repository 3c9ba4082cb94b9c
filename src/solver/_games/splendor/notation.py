"""Reads and writes positions, and refuses those that no table could hold."""

from collections.abc import Mapping

from solver._core.games.splendor.rules import EMPTY, HIDDEN, WAITING
from solver._errors import NotationError
from solver._games.notation import ClashError, within
from solver._games.splendor.cards import (
    BY_NAME,
    CARDS,
    CARDS_OF_A_COLOUR,
    DECKS,
    NAMES,
    card_words,
    read_card,
    read_noble,
)
from solver._games.splendor.gems import COLOURS, GOLD, Gems, counted, counts, read_gems, total
from solver._games.splendor.table import (
    HAND_LIMIT,
    HOUSE_RULES,
    SUPPLY,
    TARGET,
    TOKEN_LIMIT,
    UNKNOWN_CARD,
    Seat,
    Table,
    Variant,
)
from solver._text import quote, shorten, suggestion, whole_number

MOST_POINTS = 119  # what the core holds
BEST_TURN = 8  # a 5-point card and a noble
HIGHEST_TARGET = 99

_ROWS = ("L1", "L2", "L3")
_SEATS = ("p1", "p2", "p3", "p4")
_REQUIRED = ("L3", "L2", "L1", "nobles", "p1", "p2", "turn")
_FIELDS = ("L3", "L2", "L1", "nobles", *_SEATS, "turn", "gone", "passes", "target", "rules")
_KEYS = frozenset(name.lower() for name in _FIELDS)
_REQUIRED_KEYS = frozenset(name.lower() for name in _REQUIRED)

# What a slot or a place in a hand may hold, by its one spelling.
_SLOTS = [{"-": EMPTY, "x": WAITING} | {NAMES[card]: card for card in deck} for deck in DECKS]
_HELD = (
    BY_NAME
    | {f"h{name}": HIDDEN + card for name, card in BY_NAME.items()}
    | {f"h{level + 1}": UNKNOWN_CARD + level for level in range(3)}
)
SPELLING = {code: name for name, code in _HELD.items()} | {EMPTY: "-", WAITING: "x"}


def fields_of(variant: Variant, table: Table) -> dict[str, object]:
    name = SPELLING.__getitem__
    fields: dict[str, object] = {_ROWS[n]: ",".join(map(name, table.row(n))) for n in (2, 1, 0)}
    fields["nobles"] = ",".join([counted(variant.nobles[n]) for n in table.nobles]) or "-"
    for field, (tokens, bonuses, points, reserved) in zip(_SEATS, table.seats, strict=False):
        hand = ",".join(map(name, reserved)) or "-"
        fields[field] = f"{counted(tokens)}/{counted(bonuses)}/{points}/{hand}"
    fields.update(turn=table.turn + 1, gone=",".join(map(name, table.gone)), passes=table.passes)
    return fields | {
        "target": variant.target != TARGET and variant.target,
        "rules": variant.options,
    }


def read_table(fields: Mapping[str, str]) -> tuple[Variant, Table]:
    _check_names(fields)
    market = [card for level in range(3) for card in read_row(fields[f"l{level + 1}"], level)]
    seats = [read_seat(fields[field], field) for field in _SEATS if field in fields]
    nobles = _read_nobles(fields["nobles"], len(seats))
    turn = whole_number(fields["turn"].removeprefix("p"), "turn", 1, len(seats)) - 1
    passes = whole_number(fields.get("passes", "0"), "passes", 0, len(seats))
    gone = [
        BY_NAME[name] if name in BY_NAME else read_card(name, "gone")
        for name in _items(fields.get("gone", "-"))
    ]
    table = Table(market, range(len(nobles)), seats, turn, passes, gone)
    _check_supply(table)
    _check_cards(table)
    target = read_target(fields["target"]) if "target" in fields else TARGET
    return Variant(nobles, len(seats), target, *read_house_rules(fields.get("rules", ""))), table


def read_target(text: str) -> int:
    return whole_number(text, "target", 1, HIGHEST_TARGET)


def read_house_rules(text: str) -> tuple[bool, bool]:
    """Whether `fewer` and `cap` are in force."""
    names = _items(text)
    for name in names:
        if name not in HOUSE_RULES:
            raise NotationError(
                "rules",
                f"Splendor has no house rule {quote(name)}, only fewer and cap"
                + suggestion(name, HOUSE_RULES),
            )
    return "fewer" in names, "cap" in names


def _items(text: str) -> list[str]:
    return [] if text in ("", "-", "none") else text.removesuffix(",").split(",")


def _check_names(fields: Mapping[str, str]) -> None:
    if not _KEYS.issuperset(fields):
        key = next(key for key in fields if key not in _KEYS)
        if key[0] == "p" and key[1:].isdigit():
            raise NotationError(shorten(key), "Splendor seats 2 to 4 players, p1 to p4")
        hint = suggestion(key, _FIELDS) or f"; it has {', '.join(_FIELDS)}"
        raise NotationError(shorten(key), f"a Splendor position has no such field{hint}")
    if not _REQUIRED_KEYS.issubset(fields):
        missing = [name for name in _REQUIRED if name.lower() not in fields]
        raise NotationError(missing, f"missing; a position needs {', '.join(_REQUIRED)}")
    if "p4" in fields and "p3" not in fields:
        raise NotationError("p3", "missing, though p4 is given; seats are numbered without gaps")


def read_row(text: str, level: int) -> list[int]:
    field, names, known = _ROWS[level], text.removesuffix(",").split(","), _SLOTS[level]
    if len(names) != 4:
        raise NotationError(
            field,
            f"a row has 4 slots, not {len(names)}; put commas between cards, "
            "and - for an empty slot",
        )
    return [known[name] if name in known else _read_slot(name, level) for name in names]


def _read_slot(text: str, level: int) -> int:
    card = read_card(text, _ROWS[level], DECKS[level])
    if (own := CARDS[card].level) != level:
        cause = f"{card_words(card)} is a level-{own + 1} card, so it belongs in {_ROWS[own]}"
        raise NotationError(_ROWS[level], cause)
    return card


def _read_nobles(text: str, seats: int) -> tuple[Gems, ...]:
    nobles = tuple([read_noble(name, "nobles") for name in _items(text)])
    if len(nobles) > seats + 1:
        raise NotationError(
            "nobles", f"{len(nobles)} nobles, and a game for {seats} starts with {seats + 1}"
        )
    if len(set(nobles)) < len(nobles):
        raise NotationError("nobles", f"{counted(max(nobles, key=nobles.count))} is listed twice")
    return nobles


def read_seat(text: str, field: str) -> Seat:
    parts = text.split("/")
    if len(parts) != 4:
        raise NotationError(
            field,
            f"a seat is tokens/bonuses/points/reserved, such as 2w1y/1u/0/-, not {quote(text)}",
        )
    tokens, bonuses = read_gems(parts[0], field), read_gems(parts[1], field)
    if total(tokens) > TOKEN_LIMIT:
        raise NotationError(field, f"{total(tokens)} tokens, and a hand holds {TOKEN_LIMIT}")
    if bonuses >> 8 * GOLD:
        raise NotationError(field, "no card gives a gold bonus; gold goes with the tokens")
    if (most := max(counts(bonuses))) > CARDS_OF_A_COLOUR:
        raise NotationError(
            field,
            f"{most} {COLOURS[counts(bonuses).index(most)]} bonuses, "
            f"and the box has only {CARDS_OF_A_COLOUR} such cards",
        )
    with within(field):
        points = 0 if parts[2] == "-" else whole_number(parts[2], "points", 0, MOST_POINTS)
    return Seat(tokens, bonuses, points, read_hand(_items(parts[3]), field))


def read_hand(names: list[str], field: str) -> list[int]:
    hand = [_HELD[name] if name in _HELD else _read_held(name, field) for name in names]
    if len(hand) > HAND_LIMIT:
        raise NotationError(field, f"{len(hand)} reserved cards, and a hand holds {HAND_LIMIT}")
    return hand


def _read_held(text: str, field: str) -> int:
    if not text.startswith("h"):
        return read_card(text, field)
    if text == "h" or text[1:].isdigit():
        raise NotationError(
            field, f"an unknown card is h1, h2 or h3, by its level, not {quote(text)}"
        )
    return HIDDEN + read_card(text[1:], field)


def _check_supply(table: Table) -> None:
    """No more tokens or points than there can be."""
    seats = table.seats
    tokens = counts(sum([seat.tokens for seat in seats]))
    for colour, supply in enumerate(counts(SUPPLY[len(seats)])):
        if tokens[colour] > supply:
            holders = [_SEATS[n] for n, seat in enumerate(seats) if counts(seat.tokens)[colour]]
            held = f"{tokens[colour]} {COLOURS[colour]} tokens"
            raise NotationError(holders, f"{held}, and a game for {len(seats)} has only {supply}")
    for number in range(table.turn or len(seats), len(seats)):
        if (points := seats[number].points) > MOST_POINTS - BEST_TURN:
            raise NotationError(_SEATS[number], f"with {points} points the game would have ended")


def _check_cards(table: Table) -> None:
    """Each card is in one place, and every unknown or awaited card could exist."""
    held = [card for seat in table.seats for card in seat.known]
    named = [*table.face_up, *held, *table.gone]
    if len(set(named)) < len(named):
        raise _in_two_places(table, max(named, key=named.count))
    if table.market.count(WAITING) > 1:
        rows = [_ROWS[level] for level in (2, 1, 0) if WAITING in table.row(level)]
        raise NotationError(rows, "only one slot can wait for a draw (x)")
    if WAITING in table.market and table.stock(level := table.market.index(WAITING) // 4) <= 0:
        cause = "x waits for a draw, but this deck is empty; write - instead"
        raise NotationError(_ROWS[level], cause)
    for field, seat in zip(_SEATS, table.seats, strict=False):
        for level in {code - UNKNOWN_CARD for code in seat.reserved if code >= UNKNOWN_CARD}:
            if table.unknown(level) > len(table.unseen(level)):
                unknown = f"an unknown level-{level + 1} card"
                raise NotationError(field, f"{unknown}, but too few of that level are unseen")


def _in_two_places(table: Table, card: int) -> NotationError:
    places = [_ROWS[CARDS[card].level]] * table.market.count(card)
    for field, seat in zip(_SEATS, table.seats, strict=False):
        places += [field] * seat.known.count(card)
    places += ["gone"] * table.gone.count(card)
    where = "twice" if places[0] == places[1] else f"in {places[0]} too"
    cause = f"{card_words(card)} is listed {where}, and the box has one"
    return ClashError(list(dict.fromkeys([places[1], *places])), cause)

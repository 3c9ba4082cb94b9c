"""Positions of Lions of Lydia as text. checks.py refuses those that are impossible."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from solver._core.games.lydia import rules as core
from solver._core.rules import ROUNDS
from solver._errors import ClashError, NotationError
from solver._games.game import Steps
from solver._games.lydia.board import (
    COLOURS,
    PHASES,
    Board,
    Card,
    Colour,
    Gate,
    Merchant,
    Phase,
    Player,
    king_of,
)
from solver._games.lydia.checks import check_board, check_cards, missing_merchants
from solver._games.lydia.components import COMPONENT_FORMAT
from solver._games.lydia.game import Lydia
from solver._games.lydia.moves import read_move, spell_move
from solver._games.lydia.pieces import (
    GATE_ALPHABET,
    LETTERS,
    MERCHANT_ALPHABET,
    read_goods,
    spell_card,
    spell_goods,
)
from solver._games.notation import Notation, within
from solver._text import listing, quote, shorten, suggestion, whole_number

T = TypeVar("T")

SIDE_FIELDS = tuple(f"side{number}" for number in range(1, core.MARKET_SIDES + 1))
_SEAT_FIELDS = ("p1", "p2", "p3", "p4")
_FIELDS = (
    *("gates", "fountain", "king", *SIDE_FIELDS, *_SEAT_FIELDS, "turn", "phase", "drawn", "at"),
    *("bonuses", "copy", "bought", "trigger", "round", "rules", "set"),
)
# The phases in which a field has a meaning.
_PHASES_OF = {
    "drawn": ("swap", "place"),
    "at": ("tribute", "king", "bonus", "convert"),
    "bonuses": ("tribute", "king", "bonus"),
    "bought": ("shop",),
}
_BEFORE_DRAW = re.compile(r"(?<!\S)(?=(?:draw|drew)(?!\S))")


class LydiaNotation(Notation[Lydia]):
    @classmethod
    def parse(cls, fields: Mapping[str, str], components: Path | None) -> tuple[Lydia, bytes]:
        component_set = COMPONENT_FORMAT.open_for(fields.get("set"), components)
        for key in fields:
            if key not in _FIELDS:
                hint = suggestion(key, _FIELDS) or f"; the fields are {listing(_FIELDS)}"
                raise NotationError(shorten(key), f"Lions of Lydia has no such field{hint}")
        players = max([2, *(seat for seat, key in enumerate(_SEAT_FIELDS, 1) if key in fields)])
        game = Lydia(component_set, players, fields.get("rules", ""))
        board = _read_board(game, fields)
        check_cards(board)
        if "fountain" not in fields:
            board = replace(board, fountain=missing_merchants(game, board))
        check_board(game, board)
        return game, game.pack(board)

    def fields(self, state: bytes) -> Mapping[str, object]:
        board = self.game.board(state)
        king = king_of(board)
        return {
            "gates": ",".join([MERCHANT_ALPHABET.spell(gate.merchants) for gate in board.gates]),
            "fountain": MERCHANT_ALPHABET.spell(board.fountain),
            "king": king and LETTERS[king],
            **dict(zip(SIDE_FIELDS, map(spell_cards, board.market), strict=True)),
            **{f"p{player.seat}": _spell_player(player) for player in board.players},
            "turn": board.mover,
            "phase": board.phase,
            "drawn": board.drawn and LETTERS[board.drawn],
            "at": board.gate and LETTERS[board.gate],
            "bonuses": board.bonuses,
            "copy": board.copies and LETTERS[board.copies],
            "bought": board.side,
            "trigger": board.trigger,
            "round": board.round > 1 and board.round,
            "rules": self.game.options,
            "set": self.game.component_set.field,
        }

    def spell(self, state: bytes, steps: Steps) -> str:
        return spell_move(self.game.parts(state, steps))

    def split(self, line: str) -> list[str]:
        return [text for piece in _BEFORE_DRAW.split(line) if (text := piece.strip(" ,;."))] or [
            line
        ]

    def read(self, state: bytes, text: str) -> Steps:
        return read_move(self.game, state, text)


def spell_cards(cards: Iterable[Card]) -> str:
    return ",".join(map(spell_card, cards)) or "-"


def _spell_player(player: Player) -> str:
    bag, goods = MERCHANT_ALPHABET.spell(player.bag), spell_goods(player.goods)
    text = f"{bag}/{goods}/{player.influence}/{spell_cards(player.cards)}"
    return f"{text}/{LETTERS[player.courtyard]}" if player.courtyard else text


def _read_board(game: Lydia, fields: Mapping[str, str]) -> Board:
    """The board as it is written, unchecked. Points, winners and the task are left blank."""
    king = None
    if "croesus" in game.option_names:
        king = _field(fields, "king", GATE_ALPHABET.read_one)
    elif "king" in fields:
        raise NotationError("king", "he is in play only with rules=croesus")
    at_gates = _field(fields, "gates", _read_gates)
    fountain = _field(fields, "fountain", MERCHANT_ALPHABET.read) if "fountain" in fields else ()
    market = tuple(_field(fields, key, partial(_read_side, game)) for key in SIDE_FIELDS)
    players = [
        _field(fields, key, partial(_read_player, game, seat))
        for seat, key in enumerate(_SEAT_FIELDS[: game.rules.seats], 1)
    ]
    seat = whole_number(_field(fields, "turn", str).removeprefix("p"), "turn", 1, len(players))
    round_number = whole_number(fields.get("round", "1"), "round", 1, ROUNDS + 1)
    trigger = _read_trigger(fields, players, game.rules.target)
    ended = trigger == seat if trigger else round_number > ROUNDS
    turn = _read_turn(fields, players[seat - 1], king, ended)
    bag = list(players[seat - 1].bag)
    if len(bag) == core.BAG_LIMIT and turn.drawn in bag:  # written as it was before the draw
        bag.remove(turn.drawn)
        players[seat - 1] = replace(players[seat - 1], bag=tuple(bag))
    return Board(
        gates=tuple(Gate(colour, at_gates[colour], colour == king) for colour in COLOURS),
        fountain=fountain,
        market=market,
        track=game.box.track,
        players=tuple(players),
        turn=None if turn.phase in ("draw", "over") else seat,
        mover=seat,
        winners=None,
        round=round_number,
        task="",
        trigger=trigger,
        target=game.rules.target,
        resource_limit=core.RESOURCE_LIMIT,
        coin_limit=core.COIN_LIMIT,
        rules=game.option_names,
        stand_in=game.component_set.stand_in,
        copies=_read_copy(fields, at_gates.values()),
        **turn._asdict(),
    )


def _field(fields: Mapping[str, str], key: str, read: Callable[[str], T]) -> T:
    if key not in fields:
        raise NotationError(key, "the field is missing; `solver new lydia` prints an example")
    with within(key):
        return read(fields[key])


def _read_gates(text: str) -> dict[Colour, tuple[Merchant, ...]]:
    items = text.replace("/", ",").split(",")
    if len(items) != len(COLOURS):
        raise NotationError(
            f"give the merchants at the {listing(COLOURS)} gates in that order, as in b,gL,-,r"
        )
    by_gate = dict(zip(COLOURS, items, strict=True))
    if ":" in text:
        labelled = (item.partition(":") for item in items)
        by_gate = {GATE_ALPHABET.read_one(label): merchants for label, _, merchants in labelled}
        if len(by_gate) != len(COLOURS) or not all(by_gate.values()):
            raise NotationError("label each gate once, as in r:b,b:gL,g:-,y:r, or label none")
    return {colour: MERCHANT_ALPHABET.read(merchants) for colour, merchants in by_gate.items()}


def _read_cards(game: Lydia, text: str) -> tuple[Card, ...]:
    cards: dict[str, Card] = {}
    for item in [] if text in ("-", "none") else text.removesuffix(",").split(","):
        card = game.box.read_face(item)
        if card.name in cards:
            raise NotationError(f"{card.name} is listed twice")
        cards[card.name] = card
    return tuple(cards.values())


def _read_side(game: Lydia, text: str) -> tuple[Card, ...]:
    cards = _read_cards(game, text)
    if "+" in text and any(card.developed for card in cards):
        raise NotationError("+ marks a developed card, and the market has none")
    return cards


def _read_player(game: Lydia, seat: int, text: str) -> Player:
    items, courtyards = text.split("/"), "courtyards" in game.option_names
    if courtyards and len(items) != 5:
        raise NotationError(
            "give bag/goods/influence/cards/courtyard, as in rbgy/2r1c/0/rrr+,rrb/r"
        )
    if not courtyards and len(items) != 4:
        hint = "; a fifth part needs rules=courtyards" * (len(items) == 5)
        raise NotationError(f"give bag/goods/influence/cards, as in rbgy/2r1c/0/rrr+,rrb{hint}")
    bag, goods = MERCHANT_ALPHABET.read(items[0]), read_goods(items[1])
    for colour in COLOURS:
        if goods[colour] > core.RESOURCE_LIMIT:
            raise NotationError(f"{goods[colour]} {colour}, and the most is {core.RESOURCE_LIMIT}")
    if goods.coin > core.COIN_LIMIT:
        raise NotationError(f"{goods.coin} coins, and the most is {core.COIN_LIMIT}")
    steps = "0" if items[2] == "-" else items[2]
    influence = whole_number(steps, "influence", 0, len(game.box.track) - 1)
    courtyard = MERCHANT_ALPHABET.read_one(items[4]) if courtyards else None
    cards = _read_cards(game, items[3])
    colours = [card.colour for card in cards if card.kind == "start" and card.colour]
    if len(colours) != 1:
        raise NotationError(f"{len(colours)} start cards, and each player has one")
    return Player(seat, colours[0], 0, goods, bag, courtyard, influence, cards, ())


def _read_trigger(fields: Mapping[str, str], players: Sequence[Player], target: int) -> int | None:
    at_target = [player.seat for player in players if player.developed >= target]
    if "trigger" not in fields:
        if len(at_target) > 1:
            raise NotationError(
                "trigger", f"say which seat was the first to develop {target} cards"
            )
        return at_target[0] if at_target else None
    seat = whole_number(fields["trigger"].removeprefix("p"), "trigger", 1, len(players))
    if seat not in at_target:
        raise ClashError(["trigger", f"p{seat}"], f"p{seat} has not developed {target} cards")
    return seat


def _read_copy(
    fields: Mapping[str, str], at_gates: Iterable[tuple[Merchant, ...]]
) -> Merchant | None:
    if not any("craftsman" in merchants for merchants in at_gates):
        if "copy" in fields:
            raise NotationError("copy", "no craftsman is at a gate")
        return None
    if "copy" not in fields:
        raise NotationError("copy", "say which merchant the craftsman at a gate copies")
    return _field(fields, "copy", MERCHANT_ALPHABET.read_one)


class _Turn(NamedTuple):
    """The fields of a `Board` that say how far the mover's turn has gone."""

    phase: Phase
    drawn: Merchant | None
    gate: Colour | None
    bonuses: int
    side: int | None


def _read_turn(fields: Mapping[str, str], mover: Player, king: Colour | None, ended: bool) -> _Turn:
    """`ended` is whether the game is over if this turn has not begun."""
    phase = _read_phase(fields, mover)
    for key, phases in _PHASES_OF.items():
        if key in fields and phase not in phases:
            cause = f"it belongs to phase={listing(phases, 'or')}, not {phase}"
            raise ClashError([key, "phase"], cause)
    drawn = gate = side = None
    if phase in _PHASES_OF["drawn"]:
        drawn = _field(fields, "drawn", MERCHANT_ALPHABET.read_one)
        if drawn == mover.courtyard:  # there is nothing to swap
            phase = "place"
    elif phase in ("tribute", "king") and "at" not in fields:
        gate = king
    elif phase in _PHASES_OF["at"]:
        gate = _field(fields, "at", GATE_ALPHABET.read_one)
    fewest = int(phase == "bonus")
    bonuses = whole_number(fields.get("bonuses", str(fewest)), "bonuses", fewest, len(COLOURS))
    if "bought" in fields:
        side = whole_number(fields["bought"], "bought", 1, core.MARKET_SIDES)
    if phase == "over" and not ended:
        raise NotationError("phase", "the game ends only when the turn comes back to its trigger")
    return _Turn("over" if ended and phase == "draw" else phase, drawn, gate, bonuses, side)


def _read_phase(fields: Mapping[str, str], mover: Player) -> Phase:
    """The phase that is given, or else the one that the other fields imply."""
    if (text := fields.get("phase")) is not None:
        if text not in PHASES:
            raise NotationError("phase", f"give {listing(PHASES, 'or')}, not {quote(text)}")
        return PHASES[PHASES.index(text)]
    if "drawn" in fields:
        return "swap" if mover.courtyard else "place"
    if "bought" in fields:
        return "shop"
    if fields.keys() & {"at", "bonuses", "copy"} or len(mover.bag) == core.BAG_LIMIT - 1:
        raise NotationError("phase", "the turn has begun, so give the merchant drawn or the phase")
    return "draw"

"""City of Glass's notation. Positions are written and read here, and moves in moves.py.

For example: glass nobles=3R,3R2N contracts=2r1s,2s1e,2e1d,2d1p,x,- p1=2r/1R/0/2r1s turn=1 round=3
A seat is materials/experience/Fame/bids. In a row, `x` waits for a draw and `-` stays empty.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from solver._core.games.glass import rules as core
from solver._core.rules import NO_ACTOR
from solver._errors import ClashError, IllegalMoveError, NotationError
from solver._games.chance import Chance
from solver._games.game import Played, Steps
from solver._games.glass.board import Board, Player, Row, RowName
from solver._games.glass.cards import AnyDeck, Counts, Kinds, slot_names
from solver._games.glass.components import COMPONENT_FORMAT
from solver._games.glass.game import Glass, variant_of
from solver._games.glass.moves import MoveReader, impossible_dice, spell_move, split_line
from solver._games.notation import Notation, within
from solver._text import plural, quote, shorten, suggestion, whole_number

_SEATS = tuple(f"p{seat}" for seat in Glass.seat_counts)
_FIELDS = (
    *("nobles", "contracts", *_SEATS, "turn", "round", "dice", "owes"),
    *("gone", "befriended", "bribed", "rules", "set"),
)
_BLANKS = {"-": core.EMPTY, "x": core.WAITING}


class GlassNotation(Notation[Glass]):
    @classmethod
    def parse(cls, fields: Mapping[str, str], components: Path | None) -> tuple[Glass, bytes]:
        players = _count_players(fields)
        component_set = COMPONENT_FORMAT.open_for(fields.get("set"), components)
        game = variant_of(component_set, players, fields.get("rules", ""))
        try:
            return game, _read_state(game, fields)
        except IllegalMoveError as error:  # such as a bid on a contract that is not on show
            raise NotationError(error.fields, error.cause) from None

    def fields(self, state: bytes) -> dict[str, object]:
        game, board = self.game, self.game.board(state)
        gone, befriended, bribed = game.rules.discards(state)
        # The board shows neither the phase that follows a draw, nor the round after the last.
        phase, _, round_, *_ = game.rules.progress(state)
        dice = "taken" if phase == "acting" else "x" * board.dice_in_hand
        return {
            "nobles": _spell_row(board, "nobles"),
            "contracts": _spell_row(board, "contracts"),
            **{f"p{player.seat}": self._spell_seat(board, player) for player in board.players},
            "turn": board.mover,
            "round": board.round and round_,
            "dice": game.materials.spell(game.materials.tally(board.dice)) if board.dice else dice,
            "owes": board.owes,
            "gone": ",".join(map(game.contracts.design_name, gone)),
            "befriended": ",".join(map(game.nobles.design_name, befriended)),
            "bribed": ",".join(map(game.nobles.design_name, bribed)),
            "rules": game.options,
            "set": game.component_set.field,
        }

    def _spell_seat(self, board: Board, player: Player) -> str:
        materials = self.game.materials.spell(player.materials)
        experience = self.game.experience.spell(player.experience)
        bids = ",".join(slot_names(board.contracts, player.bids))
        return f"{materials}/{experience}/{player.points}/{bids or '-'}"

    def spell(self, state: bytes, steps: Steps) -> str:
        return spell_move(self.game, state, self.game.parts(state, steps))

    def split(self, line: str) -> list[str]:
        return split_line(self.game, line)

    def read(self, state: bytes, text: str) -> Steps:
        return (MoveReader(self.game, state).read(text),)

    def play(self, state: bytes, line: str, chance: Chance | None) -> Played:
        """A finished game waits for no draw, so one that follows the last move is dropped."""
        played = Played(state, ())
        for text in self.split(line):
            just_ended = played.events and self.game.rules.to_act(played.state) == NO_ACTOR
            if not (just_ended and text.startswith("draw ")):
                played = self.game.extend(played, self.read(played.state, text))
        return self.game.resolve_chance(played, chance)


def _spell_row(board: Board, row_name: RowName) -> str:
    waiting, slots = board.waiting(row_name), enumerate(board.row(row_name), 1)
    return ",".join([card.name if card else "x" if n in waiting else "-" for n, card in slots])


def _count_players(fields: Mapping[str, str]) -> int:
    """Also checks that no field is unknown or missing."""
    for key in fields:
        if key not in _FIELDS:
            hint = suggestion(key, _FIELDS) or f"; its fields are {', '.join(_FIELDS)}"
            raise NotationError(shorten(key), f"City of Glass has no such field{hint}")
    players = max((seat for seat, key in enumerate(_SEATS, 1) if key in fields), default=1)
    for key in ("nobles", "contracts", *_SEATS[:players], "turn" if players > 1 else "round"):
        if key not in fields:
            raise NotationError(key, "the field is missing")
    if players > 1 and "round" in fields:
        raise NotationError("round", "only a solo game has a clock")
    return players


def _read_state(game: Glass, fields: Mapping[str, str]) -> bytes:
    noble_cards = _CardReader(game.nobles, fields)
    contract_cards = _CardReader(game.contracts, fields)
    nobles = noble_cards.read_row(game.row_lengths["nobles"])
    contracts = contract_cards.read_row(game.row_lengths["contracts"])
    contract_cards.read_pile("gone")
    noble_cards.read_pile("befriended")
    bribed = noble_cards.read_pile("bribed")
    if bribed and core.EMPTY in nobles:
        cause = "a slot stays empty only when no bribed noble can be dealt"
        raise ClashError(["nobles", "bribed"], cause)

    row = [game.contracts.cards.get(face) for face in contracts]
    seats = [_read_seat(game, row, key, fields[key]) for key in _SEATS[: game.rules.seats]]
    mover = whole_number(fields.get("turn", "1"), "turn", 1, len(seats))
    round_ = whole_number(fields.get("round", "1"), "round", 1, core.SOLO_TURNS + 1)
    noble_deck, contract_deck = noble_cards.deck_left(nobles), contract_cards.deck_left(contracts)

    out_of_turns = round_ > core.SOLO_TURNS
    winner = _find_winner(game, [fame for _, _, fame, _ in seats], out_of_turns)
    mid_turn = [key for key in ("dice", "owes") if fields.get(key, "") not in ("", "-", "0")]
    if mid_turn and (winner or out_of_turns):
        raise NotationError(mid_turn[0], "the game is over, so no turn is under way")
    progress: dict[str, Any] = {}
    if "owes" in mid_turn:
        materials, *_ = seats[mover - 1]
        owes = _read_debt(game, fields, nobles, _SEATS[mover - 1], sum(materials))
        progress = {"phase": "paying", "owes": owes}
    elif mid_turn:
        with within("dice"):
            progress = _read_dice(game, fields["dice"])
    return game.rules.pack(
        nobles=nobles,
        contracts=contracts,
        noble_deck=noble_deck,
        bribed=bribed,
        contract_deck=contract_deck,
        seats=seats,
        mover=winner or mover,
        round=round_,
        **progress,
    )


class _CardReader:
    """Reads the fields that list cards of one deck, and checks that the set has enough of each."""

    def __init__(self, deck: AnyDeck, fields: Mapping[str, str]) -> None:
        self._deck, self._fields = deck, fields
        self._copies_left = deck.full()
        self._taken: list[tuple[int, str]] = []  # each design read so far, with its field

    def read_row(self, length: int) -> list[int]:
        """The face in each slot."""
        key = self._deck.row_name
        names = _items(self._fields[key])
        if len(names) != length:
            cause = f"{plural(len(names), 'slot')}, and this many players have {length}"
            raise NotationError(key, f"{cause}; - is an empty slot and x waits for a draw")
        return [_BLANKS[name] if name in _BLANKS else self._take(key, name) for name in names]

    def read_pile(self, key: str) -> list[int]:
        """The design of each card."""
        names = _items(self._fields.get(key, ""))
        return [self._take(key, name) // self._deck.max_faces for name in names if name != "-"]

    def deck_left(self, row: list[int]) -> list[int]:
        """The designs that no field lists. An empty slot shows that the deck has run out."""
        designs = [] if core.EMPTY in row else list(self._copies_left.elements())
        if row.count(core.WAITING) > len(designs):
            cause = "x waits for a draw, but no card is left for it; write -"
            raise NotationError(self._deck.row_name, cause)
        return designs

    def _take(self, key: str, name: str) -> int:
        deck = self._deck
        with within(key):
            faces = deck.find(name)
            deck.check_unambiguous(faces, name)
        designs = [face // deck.max_faces for face in faces]
        for face, design in zip(faces, designs, strict=True):
            if self._copies_left[design]:
                self._copies_left[design] -= 1
                self._taken.append((design, key))
                return face
        copies = sum(deck.copies[design] for design in designs)
        other_keys = [field for design, field in self._taken if design in designs]
        raise ClashError(
            list(dict.fromkeys([key, *other_keys])),
            f"one {deck.names[faces[0]]} too many: the set has {plural(copies, 'such card')}"
            + (", counting either face" if deck.max_faces > 1 else ""),
        )


def _items(text: str) -> list[str]:
    return [item for item in text.split(",") if item]


def _read_seat(
    game: Glass, contracts: Row, key: str, text: str
) -> tuple[Counts, Counts, int, list[int]]:
    with within(key):
        if text.count("/") != 3:
            raise NotationError(
                f"give materials/experience/Fame/bids, with - for nothing, not {quote(text)}"
            )
        materials, experience, fame, bids = (part or "-" for part in text.split("/"))
        max_fame = game.target - 1 + max(noble.fame for noble in game.nobles.cards.values())
        return (
            _read_holding(game.materials, materials),
            _read_holding(game.experience, experience),
            whole_number("0" if fame == "-" else fame, "Fame", 0, max_fame),
            _read_bids(game, contracts, [] if bids == "-" else _items(bids)),
        )


def _read_holding(kinds: Kinds, text: str) -> Counts:
    counts = kinds.read(text).counts()
    if max(counts) > core.MAX_HELD:
        raise NotationError(f"{max(counts)} of one {kinds.noun}, and the limit is {core.MAX_HELD}")
    return counts


def _read_bids(game: Glass, contracts: Row, names: list[str]) -> list[int]:
    if len(names) > core.WORKERS:
        raise NotationError(f"{len(names)} bids, and a player has {core.WORKERS} workers")
    bids: list[int] = []
    for name in names:
        slots = game.contracts.find_slots(contracts, name)
        if len(slots) > names.count(name):
            raise game.contracts.ambiguous_slots_error(contracts, slots, name)
        if not (open_slots := [slot for slot in slots if slot not in bids]):
            raise NotationError(f"two workers on {quote(name)}; a player may put one on a contract")
        bids.append(open_slots[0])
    return bids


def _find_winner(game: Glass, fames: Sequence[int], out_of_turns: bool) -> int | None:
    winners = [seat for seat, fame in enumerate(fames, 1) if fame >= game.target]
    if len(winners) > 1:
        first, second = (f"p{seat}" for seat in winners[:2])
        cause = f"{first} has {game.target} Fame too, but the first to reach it wins at once"
        raise ClashError([second, first], cause)
    if winners and out_of_turns:
        cause = f"a solo game is won by round {core.SOLO_TURNS}, or not at all"
        raise NotationError("round", cause)
    return winners[0] if winners else None


def _read_debt(
    game: Glass, fields: Mapping[str, str], nobles: list[int], seat_key: str, held: int
) -> int:
    """The `owes` field. `held` is the number of materials that the mover has."""
    max_bribe = max(noble.bribe for noble in game.nobles.cards.values())
    owes = whole_number(fields["owes"], "owes", 1, max_bribe)
    if fields.get("dice", "") not in ("", "-", "taken"):
        cause = "a bribe comes after the dice are taken; leave `dice` out"
        raise ClashError(["owes", "dice"], cause)
    if core.WAITING not in nobles:
        cause = "write x in the slot of the noble that is being bribed"
        raise ClashError(["owes", "nobles"], cause)
    if owes > held:
        raise ClashError(["owes", seat_key], f"{seat_key} holds only {plural(held, 'material')}")
    return owes


def _read_dice(game: Glass, text: str) -> dict[str, Any]:
    """The `dice` field, as arguments for `GlassRules.pack`."""
    if text == "taken":
        return {"phase": "acting"}
    if text in ("x", "xx", "xxx"):
        return {"phase": "rolling", "dice_in_hand": len(text)}
    dice = game.materials.read(text).counts()
    if fault := next(impossible_dice(game, game.materials.elements(dice)), None):
        raise NotationError(fault)
    if not 2 <= sum(dice) <= core.DICE:
        raise NotationError(
            "give the 2 or 3 materials rolled, an x for each die still to roll, or `taken` "
            f"before the main action, not {quote(text)}"
        )
    return {"phase": "choosing", "dice": dice}

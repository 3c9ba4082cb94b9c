"""Reads a Board Game Arena replay's log, `g_gamelogs`, into a record.

The log's events are first grouped into turns. Each turn is then played by our rules, and checked
against the tokens and the score that the site gives.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, TypeAlias

import msgspec
from msgspec import Struct

from solver._errors import InputError
from solver._formats.imports.bga_table import (
    COLOURS,
    FIELD,
    GAME_END,
    PASS,
    TURN_END,
    TURN_START,
    Coins,
    GameState,
    Piece,
    SiteTable,
    check_score,
    coin_counts,
    expansion_error,
)
from solver._formats.imports.conversion import board_of, convert, data_error, gems_text, level_of
from solver._model.position import Position
from solver._model.record import Record
from solver._text import listing, plural

_EXPANSION_STATES = (55, 61, 62, 64, 67, 68)
_ACTIONS = ("coins", "buyCard", "reserveCard", "claimNoble", "updateScore")
# A page does not name its house rules. These are tried in order, until every move is legal.
_HOUSE_RULES = ("", "fewer", "cap", "fewer,cap")
_EARLIEST_TIME, _LATEST_TIME = 1e9, 1e10  # seconds since 1970; any other time is not a real date

Flag: TypeAlias = bool | int


class Event(Struct):
    type: str
    args: Any = msgspec.field(default_factory=dict)


class Packet(Struct):
    data: tuple[Event, ...] = ()
    channel: str = ""  # `/player/pACCOUNT` if only that player was sent it
    time: float = 0


class Packets(Struct):
    data: tuple[Packet, ...] = ()


class GameLogs(Struct):
    data: Packets


class Action(Struct):
    """The arguments of any event that a player causes."""

    player_id: int = 0
    card: Piece | None = None
    gap: Coins = msgspec.field(default_factory=dict)  # the change in the player's tokens
    score: int | None = None
    drawpile: Flag = False  # for a blind reserve: the deck's level, or just true
    rank: str | int = ""  # a card's level, written as that many circles


class PlayerResult(Struct):
    player: int = 0  # the account number is in either `player` or `id`
    id: int = 0
    score: int | None = None
    concede: Flag = False
    zombie: Flag = False  # the player left, or was removed for taking too long


class TableResult(Struct):
    concede: Flag = False
    neutralized: Flag = False  # the site cancelled the game's result


class Ending(Struct):
    """The arguments of the state GAME_END."""

    result: tuple[PlayerResult, ...] = ()
    table: TableResult = msgspec.field(default_factory=TableResult)


@dataclass(slots=True)
class Turn:
    """What the log says that one player did. Its `str` is the move in our notation."""

    seat: int
    verb: str = ""  # `buy` or `reserve`; empty for a take, which shows only in `gained`
    card: str = ""  # empty for a blind reserve whose card the page does not show
    deck: int = 0  # the level of a blind reserve, and otherwise 0
    from_hand: bool = False  # the bought card was a reserved one
    draw: str = ""
    noble: str = ""
    gained: list[int] = field(default_factory=lambda: [0] * len(COLOURS))
    lost: list[int] = field(default_factory=lambda: [0] * len(COLOURS))
    score: int | None = None  # the site's score for the player after the turn
    ended: bool = False

    @property
    def idle(self) -> bool:
        """Whether the player did nothing: a pass, or a turn that was never played."""
        return not self.verb and not any(self.gained)

    def __str__(self) -> str:
        if self.verb:
            action = f"{self.verb} {f'L{self.deck}' if self.deck else self.card}"
        else:
            action = "pass" if self.idle else f"take {gems_text(self.gained)}"
        clauses = {
            "pay" if self.verb == "buy" else "return": gems_text(self.lost),
            "noble": self.noble,
            "draw": self.card if self.deck else self.draw,
        }
        return " ".join([action, *(f"{word} {rest}" for word, rest in clauses.items() if rest)])


class TurnLog:
    """A log's events, grouped into turns without any check of the rules."""

    def __init__(self, table: SiteTable, packets: Iterable[Packet]) -> None:
        self.table = table
        self.turns = [Turn(1)]
        self.ending: Ending | None = None
        self.conceded: list[int] = []  # seats
        self.absent: list[int] = []  # the seats that left, or whose turn the site skipped
        for packet in packets:
            for event in packet.data:
                self._read_event(event.type, event.args, packet.channel)
        self._infer_blind_cards()

    def _read_event(self, kind: str, args: object, channel: str) -> None:
        if kind == "gameStateChange":
            self._change_state(convert(args, GameState, FIELD))
        elif kind in _ACTIONS:
            action = convert(args, Action, FIELD)
            self._read_action(kind, action, self._latest_turn(action.player_id, channel))
        elif kind == "revealCard":
            # Recent pages give a buy's draw after the end of its turn.
            acted = next((turn for turn in reversed(self.turns) if turn.verb), None)
            if card := convert(args, Action, FIELD).card:
                if not acted or acted.draw or acted.deck:
                    raise data_error(FIELD, "a card is drawn where none has left")
                acted.draw = self.table.card(card)
        elif kind == "undoRestorePoint" and not self.turns[-1].ended:
            self.turns[-1] = Turn(self.turns[-1].seat)
        elif kind in ("playerConcedeGame", "skipTurnOfPlayer") and (
            account := convert(args, Action, FIELD).player_id
        ):
            seats = self.conceded if kind == "playerConcedeGame" else self.absent
            seats.append(self.table.seat(account))

    def _change_state(self, state: GameState) -> None:
        if state.id in _EXPANSION_STATES:
            raise expansion_error("its moves")
        if state.id in (TURN_START, PASS):
            seat = self.table.seat(state.active_player)
            if not self.turns[-1].ended and self.turns[-1].seat == seat:
                self.turns.pop()  # the site restarted this turn
            self.turns.append(Turn(seat))
        elif state.id == TURN_END:
            self.turns[-1].ended = True
        elif state.id == GAME_END:
            self.ending = convert(state.args or {}, Ending, FIELD)
            for one in self.ending.result:
                seat = self.table.seat(one.player or one.id)
                self.conceded += [seat] if one.concede else []
                self.absent += [seat] if one.zombie else []

    def _latest_turn(self, account: int, channel: str) -> Turn:
        """The player's last turn so far. A private packet may arrive after the next turn began."""
        named = (one for one in self.table.accounts if channel == f"/player/p{one}")
        account = account or next(named, 0)
        for turn in reversed(self.turns):
            if not account or turn.seat == self.table.seat(account):
                return turn
        raise data_error(FIELD, "a player acts before their first turn")

    def _read_action(self, kind: str, action: Action, turn: Turn) -> None:
        piece = action.card if action.card and action.card.type else None
        place = action.card.location if action.card else ""
        if kind == "coins":
            for colour, change in enumerate(coin_counts(action.gap)):
                (turn.gained if change > 0 else turn.lost)[colour] += abs(change)
        elif kind == "updateScore":
            turn.score = action.score
        elif kind == "reserveCard" and (action.drawpile or place.startswith("draw")):
            # A blind reserve may be logged twice: for everyone, and with its card for its owner.
            turn.verb, turn.card = "reserve", self.table.card(piece) if piece else turn.card
            turn.deck = level_of(turn.card) if turn.card else _deck_level(action)
        elif not piece or (turn.verb and kind != "claimNoble"):
            raise data_error(FIELD, f"a turn of p{turn.seat} has no card, or two")
        elif kind == "claimNoble":
            turn.noble = self.table.noble(piece)
        else:
            turn.verb, turn.card = kind.removesuffix("Card"), self.table.card(piece)
            turn.from_hand = place == "hand"

    def _infer_blind_cards(self) -> None:
        """Names a blind reserve's card once it is bought, if only one reserve could be it."""
        known: set[str] = set()
        # For each seat and level, the turns that reserved the unknown cards still in hand.
        # After one of several is bought, we cannot tell which remain, so those become None.
        unknown: dict[tuple[int, int], list[Turn | None]] = defaultdict(list)
        for turn in self.turns:
            if turn.verb == "reserve" and turn.card:
                known.add(turn.card)
            elif turn.verb == "reserve":
                unknown[turn.seat, turn.deck].append(turn)
            elif turn.from_hand and turn.card not in known:
                held = unknown[turn.seat, level_of(turn.card)]
                if len(held) == 1 and held[0]:
                    held[0].card = turn.card
                held[:] = [None] * (len(held) - 1)


def _deck_level(action: Action) -> int:
    circles = str(action.rank).count("\u25ef")
    level = circles if action.drawpile is True else action.drawpile or circles
    if level not in (1, 2, 3):
        raise data_error(FIELD, "a blind reserve names no deck")
    return level


def read_replay(gamedatas: dict[str, Any], gamelogs: object) -> Record:
    """The whole game, from a page's opening and its log as decoded JSON."""
    table, packets = SiteTable(gamedatas), convert(gamelogs, GameLogs, FIELD).data.data
    log = TurnLog(table, packets)
    record = _play_with_fewest_house_rules(table, log)
    if rules := record.start.rules:
        record.notes.append(f"The site allowed a move that needs the house rule rules={rules}.")
    if packets and _EARLIEST_TIME < packets[0].time < _LATEST_TIME:
        record.tags["date"] = datetime.fromtimestamp(packets[0].time, UTC).date().isoformat()
    played = log.turns[: record.end.ply]
    if blind := sorted({f"p{turn.seat}" for turn in played if turn.deck and not turn.card}):
        record.notes.append(
            f"The page does not show every card that {listing(blind)} reserved from a deck, "
            "so advice on their moves averages over what it may be."
        )
    _add_result(record, log)
    return record


def _play_with_fewest_house_rules(table: SiteTable, log: TurnLog) -> Record:
    """If no house rules fit, the error is that of the attempt that got furthest."""
    faults = []
    for rules in _HOUSE_RULES:
        record = table.new_record(rules)
        try:
            _play_turns(record, log)
        except InputError as error:
            faults.append((record.end.ply, error))
        else:
            return record
    raise max(faults, key=lambda fault: fault[0])[1]


def _play_turns(record: Record, log: TurnLog) -> None:
    for number, turn in enumerate(log.turns, 1):
        unfinished = number == len(log.turns) and not turn.ended and not record.over
        if turn.idle and (unfinished or record.over):
            return
        try:
            _check_turn(record.position, turn, number)
        except InputError:
            # Our rules cannot skip a turn or part of one, so the record stops here.
            if unfinished or _is_absent(record.position.turn, log, number):
                return
            raise
        record.play(str(turn))


def _is_absent(seat: int | None, log: TurnLog, number: int) -> bool:
    """Whether the site marks the seat as absent, and it skips this turn or never moves again."""
    turn, *later = log.turns[number - 1 :]
    skipped = turn.idle or turn.seat != seat
    return seat in log.absent and (skipped or all(one.idle for one in later if one.seat == seat))


def _check_turn(before: Position, turn: Turn, number: int) -> None:
    if before.turn not in (None, turn.seat):
        raise data_error(FIELD, f"turn {number} is p{before.turn}'s, and p{turn.seat} plays it")
    try:
        after = before.play(str(turn))
    except InputError as error:
        raise data_error(FIELD, f"turn {number}, `{turn}`: {error}") from None
    old, ours = (board_of(one).players[turn.seat - 1].tokens.values() for one in (before, after))
    theirs = [n + gain - loss for n, gain, loss in zip(old, turn.gained, turn.lost, strict=True)]
    if theirs != list(ours):
        raise data_error(
            FIELD,
            f"after turn {number} the site gives p{turn.seat} the tokens "
            f"{gems_text(theirs) or '-'}, and our rules give {gems_text(ours) or '-'}",
        )
    check_score(after, turn.seat, turn.score, f"after turn {number}")


def _add_result(record: Record, log: TurnLog) -> None:
    """Checks the final scores, and adds a `result` tag if the game ended early."""
    ending, mover = log.ending, record.position.turn
    if left_out := sum(not turn.idle for turn in log.turns[record.end.ply :]):
        record.notes.append(
            f"The record stops at a turn that p{mover} did not finish, "
            f"and leaves out {plural(left_out, 'move')} from there on."
        )
    if ending is None:
        if not record.over:
            record.notes.append("The page's log stops before the end of the game.")
        return
    # The site may replace the scores of a game that ends early.
    early = log.conceded or log.absent or ending.table.concede or ending.table.neutralized
    scored = any(one.score for one in ending.result)
    if record.over or (scored and not early):
        for one in ending.result:
            seat = log.table.seat(one.player or one.id)
            if seat not in log.absent:
                check_score(record.position, seat, one.score, "at the end")
    if record.over:
        return
    if log.absent and (not log.conceded or left_out):
        seat = mover if mover in log.absent else log.absent[0]
        record.tags["result"] = f"p{seat} left or ran out of time"
    elif len(set(log.conceded)) == 1:
        record.tags["result"] = f"p{log.conceded[0]} resigned"
    else:
        record.tags["result"] = "conceded" if log.conceded or ending.table.concede else "abandoned"

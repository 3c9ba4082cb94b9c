"""Gathers a replay's events into turns. It knows nothing of the rules."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from solver._formats.imports.bga.shapes import (
    COLOURS,
    FIELD,
    GAME_END,
    PASS,
    TURN,
    TURN_END,
    Action,
    Ending,
    Packet,
    State,
    amounts,
)
from solver._formats.imports.bga.table import Table, expansion_error
from solver._formats.imports.documents import damaged, shaped
from solver._formats.imports.positions import counted, level_of

_EXPANSION_STATES = (55, 61, 62, 64, 67, 68)
_ACTIONS = ("coins", "buyCard", "reserveCard", "claimNoble", "updateScore")


@dataclass(slots=True)
class Turn:
    seat: int
    verb: str = ""  # `buy` or `reserve`; a take shows only in the coins
    card: str = ""  # unknown for most blind reserves
    deck: int = 0  # of a blind reserve
    from_hand: bool = False
    draw: str = ""
    noble: str = ""
    gained: list[int] = field(default_factory=lambda: [0] * len(COLOURS))
    lost: list[int] = field(default_factory=lambda: [0] * len(COLOURS))
    score: int | None = None  # the site's, after the turn
    ended: bool = False

    @property
    def idle(self) -> bool:
        return not self.verb and not any(self.gained)

    def __str__(self) -> str:
        if self.verb:
            action = f"{self.verb} {f'L{self.deck}' if self.deck else self.card}"
        else:
            action = "pass" if self.idle else f"take {counted(self.gained)}"
        clauses = {
            "pay" if self.verb == "buy" else "return": counted(self.lost),
            "noble": self.noble,
            "draw": self.card if self.deck else self.draw,
        }
        return " ".join([action, *(f"{word} {rest}" for word, rest in clauses.items() if rest)])


class Log:
    def __init__(self, table: Table, packets: Iterable[Packet]) -> None:
        self.table = table
        self.turns = [Turn(1)]
        self.ending: Ending | None = None
        self.conceded: list[int] = []  # seats
        self.absent: list[int] = []  # the seats that left, or whose turn the site skipped
        for packet in packets:
            for event in packet.data:
                self._read(event.type, event.args, packet.channel)
        self._name_blind_cards()

    def _read(self, kind: str, args: object, channel: str) -> None:
        if kind == "gameStateChange":
            self._change_state(shaped(args, State, FIELD))
        elif kind in _ACTIONS:
            action = shaped(args, Action, FIELD)
            self._act(kind, action, self._turn_of(action.player_id, channel))
        elif kind == "revealCard":
            # Recent pages give a buy's draw after the end of its turn.
            acted = next((turn for turn in reversed(self.turns) if turn.verb), None)
            if card := shaped(args, Action, FIELD).card:
                if not acted or acted.draw or acted.deck:
                    raise damaged(FIELD, "a card is drawn where none has left")
                acted.draw = self.table.card(card)
        elif kind == "undoRestorePoint" and not self.turns[-1].ended:
            self.turns[-1] = Turn(self.turns[-1].seat)
        elif kind in ("playerConcedeGame", "skipTurnOfPlayer") and (
            account := shaped(args, Action, FIELD).player_id
        ):
            seats = self.conceded if kind == "playerConcedeGame" else self.absent
            seats.append(self.table.seat(account))

    def _change_state(self, state: State) -> None:
        if state.id in _EXPANSION_STATES:
            raise expansion_error("its moves")
        if state.id in (TURN, PASS):
            seat = self.table.seat(state.active_player)
            if not self.turns[-1].ended and self.turns[-1].seat == seat:
                self.turns.pop()  # the turn starts again
            self.turns.append(Turn(seat))
        elif state.id == TURN_END:
            self.turns[-1].ended = True
        elif state.id == GAME_END:
            self.ending = shaped(state.args or {}, Ending, FIELD)
            for one in self.ending.result:
                seat = self.table.seat(one.player or one.id)
                self.conceded += [seat] if one.concede else []
                self.absent += [seat] if one.zombie else []

    def _turn_of(self, account: int, channel: str) -> Turn:
        """The player's latest, since a private packet may follow the start of the next turn."""
        named = (one for one in self.table.accounts if channel == f"/player/p{one}")
        account = account or next(named, 0)
        for turn in reversed(self.turns):
            if not account or turn.seat == self.table.seat(account):
                return turn
        raise damaged(FIELD, "a player acts before their first turn")

    def _act(self, kind: str, action: Action, turn: Turn) -> None:
        piece = action.card if action.card and action.card.type else None
        place = action.card.location if action.card else ""
        if kind == "coins":
            for colour, change in enumerate(amounts(action.gap)):
                (turn.gained if change > 0 else turn.lost)[colour] += abs(change)
        elif kind == "updateScore":
            turn.score = action.score
        elif kind == "reserveCard" and (action.drawpile or place.startswith("draw")):
            # It may be told twice: to everyone, and with the card to its owner.
            turn.verb, turn.card = "reserve", self.table.card(piece) if piece else turn.card
            turn.deck = level_of(turn.card) if turn.card else _deck_of(action)
        elif not piece or (turn.verb and kind != "claimNoble"):
            raise damaged(FIELD, f"a turn of p{turn.seat} has no card, or two")
        elif kind == "claimNoble":
            turn.noble = self.table.noble(piece)
        else:
            turn.verb, turn.card = kind.removesuffix("Card"), self.table.card(piece)
            turn.from_hand = place == "hand"

    def _name_blind_cards(self) -> None:
        """Buying an unknown card shows what its owner knew, if only one reserve fits."""
        known: set[str] = set()
        # For each seat and level, the unknown reserves in hand; None once it is unclear which.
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


def _deck_of(action: Action) -> int:
    circles = str(action.rank).count("\u25ef")
    level = circles if action.drawpile is True else action.drawpile or circles
    if level not in (1, 2, 3):
        raise damaged(FIELD, "a blind reserve names no deck")
    return level

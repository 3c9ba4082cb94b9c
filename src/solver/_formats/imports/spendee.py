"""Reads the position in a Spendee document. It lists the decks in order, which is never read."""

from collections.abc import Sequence
from typing import Annotated, Any

from msgspec import Meta, Struct, field

from solver._errors import InputError
from solver._formats.imports.conversion import (
    Holdings,
    build_position,
    convert,
    data_error,
    level_of,
    name_tags,
)
from solver._model.record import Record

FIELD = "document"
BETWEEN_TURNS = "SPENDEE_REGULAR"
FINISHED = "FINISHED"
DEFAULT_TARGET = 15

# Our names, in the order of the site's numbers. Each line holds one level's cards of one colour.
_CARD_NAMES = """
    3u 2r1k 1u1g1r1k 2u2k 4g 1u2g1r1k 2u2g1k 3w1u1k
    1w2k 3k 1w1g1r1k 2g2k 4r 1w1g2r1k 1w2g2r 1u3g1r
    2w1u 3r 1w1u1r1k 2u2r 4k 1w1u1r2k 1u2r2k 1w3u1g
    2u1g 3w 1w1u1g1k 2w2r 4w 2w1u1g1k 2w1g2k 1w1r3k
    2g1r 3g 1w1u1g1r 2w2g 4u 1w2u1g1r 2w2u1r 1g3r1k
    5r 6w 3g2r2k 1g4r2k 2w3u3r 5r3k
    5u 6u 2u2g3r 2w1r4k 2u3g3k 5w3u
    5g 6g 2w3u2k 3w2g3r 4w2u1k 5u3g
    5k 6r 2w2r3k 1w4u2g 3u2r3k 3w5k
    5w 6k 3w2u2g 1u4g2r 3w3g2k 5g3r
    7k 3w7k 3w3r6k 3u3g5r3k
    7w 7w3u 6w3u3k 3w3g3r5k
    7u 7u3g 3w6u3g 5w3u3r3k
    7g 7g3r 3u6g3r 3w5u3g3k
    7r 7r3k 3g6r3k 3w3u5g3r
"""
_NOBLE_NAMES = "3w3u3k 3w3u3g 3u3g3r 3g3r3k 3w3r3k 4w4k 4w4u 4u4g 4g4r 4r4k"
CARDS, NOBLES = _CARD_NAMES.split(), _NOBLE_NAMES.split()

_Card = Annotated[int, Meta(ge=0, lt=len(CARDS))]
_Noble = Annotated[int, Meta(ge=0, lt=len(NOBLES))]
_Count = Annotated[int, Meta(ge=0, le=10)]


class _Pieces(Struct, rename="camel", kw_only=True):
    """The fields that the bank and a player share."""

    chips: tuple[_Count, _Count, _Count, _Count, _Count]
    gold_chips: _Count = 0
    nobles: tuple[_Noble | None, ...] = ()

    @property
    def tokens(self) -> tuple[int, ...]:
        return (*self.chips, self.gold_chips)


class _Bank(_Pieces):
    showed_cards: Annotated[list[list[_Card | None]], Meta(min_length=3, max_length=3)]


class _Player(_Pieces):
    purchased_cards: tuple[_Card, ...] = ()
    reserved_cards: tuple[_Card, ...] = ()


class _State(Struct, rename="camel"):
    current_player_index: int | None = None  # a finished game may have none
    current_job: str = BETWEEN_TURNS


class _Data(Struct, rename="camel"):
    bank: _Bank
    players: Annotated[list[_Player], Meta(min_length=2, max_length=4)]
    state: _State = field(default_factory=_State)
    target_score: int | None = None


class _Settings(Struct, rename="camel"):
    target_score: int | None = None
    next_card_visible: Any = False


class _Account(Struct):
    name: str | int = ""


class _Action(Struct, rename="camel"):
    type: str = ""
    player_index: int | None = None
    card_index: int | None = None  # the site's number for a card that was reserved face up
    level: int | None = None  # of a blind reserve, from 0


class _ActionItem(Struct):
    action: _Action = field(default_factory=_Action)


class _Game(Struct, rename="camel"):
    data: _Data
    status: str = ""
    settings: _Settings = field(default_factory=_Settings)
    players: tuple[_Account, ...] = ()
    action_items: tuple[_ActionItem, ...] = ()  # the moves, which lack the draws


def read_games(documents: Sequence[object]) -> Record:
    """The position of the first game, from decoded JSON."""
    game = convert(documents[0], _Game, FIELD)
    bank, given_target = game.data.bank, game.settings.target_score or game.data.target_score
    if game.data.target_score not in (None, given_target):
        raise data_error(FIELD, f"the target is both {given_target} and {game.data.target_score}")
    target = given_target or DEFAULT_TARGET
    players, unexplained_reserves = [], False
    for index, player in enumerate(game.data.players):
        reserved = [CARDS[card] for card in player.reserved_cards]
        face_up, blind = _sort_reserves(game, index)
        unexplained_reserves |= not {*reserved} <= face_up | blind
        bought = [CARDS[card] for card in player.purchased_cards]
        nobles = sum(noble is not None for noble in player.nobles)
        players.append(Holdings(player.tokens, bought, nobles, reserved, blind))
    target_reached = any(player.points >= target for player in players)
    position = build_position(
        FIELD,
        [[None if card is None else CARDS[card] for card in row] for row in bank.showed_cards],
        [NOBLES[noble] for noble in bank.nobles if noble is not None],
        players,
        bank.tokens,
        turn=_seat_to_move(game, target_reached),
        target=target,
    )
    names = [str(account.name) for account in game.players[: len(players)]]
    record = Record(position, name_tags(names))
    if game.status == FINISHED and not target_reached:
        record.tags["result"] = "ended early"
    notes = {
        "A Spendee document gives one position and no moves. The decks' order is left out.": True,
        "It does not always say which reserves were blind; those count as seen by everyone.": (
            unexplained_reserves
        ),
        f"It does not give the target, so {target} points is assumed.": not given_target,
        "This game shows each deck's next card, which our rules do not.": (
            game.settings.next_card_visible in (True, "true", "1")
        ),
        f"It holds {len(documents)} games, and only the first is read.": len(documents) > 1,
    }
    record.notes += [note for note, applies in notes.items() if applies]
    return record


def _seat_to_move(game: _Game, target_reached: bool) -> int:
    """In our notation a game is over when the target is reached and seat 1 is to move."""
    index = game.data.state.current_player_index
    mover = index + 1 if index is not None and 0 <= index < len(game.data.players) else None
    # The document's `data` alone has no status, but only a finished game lacks a mover.
    if target_reached and (game.status == FINISHED or index is None):
        return 1
    if game.status == FINISHED:
        return mover or 1
    if game.data.state.current_job != BETWEEN_TURNS:
        cause = "this Spendee game is not between two turns; copy it again when a turn begins"
        raise InputError(FIELD, cause)
    if mover is None:
        raise data_error(FIELD, "no player is to move")
    return mover


def _sort_reserves(game: _Game, index: int) -> tuple[set[str], set[str]]:
    """A player's reserved cards that the moves show to be face up, and those shown to be blind.

    A blind reserve's move names only the level. So a card is blind if the player drew blind from
    its level, and no move reserved it face up.
    """
    actions = [item.action for item in game.action_items if item.action.player_index == index]
    shown = {action.card_index for action in actions if action.type == "reserveShowedCard"}
    blind_levels = {action.level for action in actions if action.type == "reserveHiddenCard"}
    reserved = game.data.players[index].reserved_cards
    face_up = {CARDS[card] for card in reserved if card in shown}
    others = {CARDS[card] for card in reserved} - face_up
    return face_up, {card for card in others if blind_levels & {level_of(card) - 1, None}}

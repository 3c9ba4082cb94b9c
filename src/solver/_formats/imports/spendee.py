"""Reads the position in a Spendee document. The decks, which it lists in order, are never read."""

from typing import Annotated, Any

from msgspec import Meta, Struct, field

from solver._errors import InputError
from solver._formats.imports.documents import damaged, shaped, value_at
from solver._formats.imports.names import name_tags
from solver._formats.imports.positions import Seat, position_from
from solver._model.record import Record

FIELD = "document"
BETWEEN_TURNS = "SPENDEE_REGULAR"

# By the site's numbers. A line is one level's cards of one colour.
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


class _Holder(Struct, rename="camel", kw_only=True):
    chips: tuple[_Count, _Count, _Count, _Count, _Count]
    gold_chips: _Count = 0
    nobles: tuple[_Noble | None, ...] = ()

    @property
    def tokens(self) -> tuple[int, ...]:
        return (*self.chips, self.gold_chips)


class _Bank(_Holder):
    showed_cards: Annotated[list[list[_Card | None]], Meta(min_length=3, max_length=3)]


class _Player(_Holder):
    purchased_cards: tuple[_Card, ...] = ()
    reserved_cards: tuple[_Card, ...] = ()


class _State(Struct, rename="camel"):
    current_player_index: int
    current_job: str = BETWEEN_TURNS


class _Data(Struct):
    bank: _Bank
    players: Annotated[list[_Player], Meta(min_length=2, max_length=4)]
    state: _State


class _Settings(Struct, rename="camel"):
    target_score: int | None = None
    next_card_visible: Any = False


class _Account(Struct):
    name: str | int = ""


class _Game(Struct):
    data: _Data
    settings: _Settings = field(default_factory=_Settings)
    players: tuple[_Account, ...] = ()


def read_document(text: str) -> Record:
    games = _games_in(text)
    game = shaped(games[0], _Game, FIELD)
    bank, players, state = game.data.bank, game.data.players, game.data.state
    if state.current_job != BETWEEN_TURNS:
        cause = "this Spendee game is not between two turns; copy it again when a turn begins"
        raise InputError(FIELD, cause)
    if state.current_player_index not in range(len(players)):
        raise damaged(FIELD, "no player is to move")
    seats = [
        Seat(
            player.tokens,
            [CARDS[card] for card in player.purchased_cards],
            len(player.nobles),
            [CARDS[card] for card in player.reserved_cards],
        )
        for player in players
    ]
    position = position_from(
        FIELD,
        [[None if card is None else CARDS[card] for card in row] for row in bank.showed_cards],
        [NOBLES[noble] for noble in bank.nobles if noble is not None],
        seats,
        bank.tokens,
        turn=state.current_player_index + 1,
        target=game.settings.target_score or 15,
    )
    names = [str(account.name) for account in game.players[: len(players)]]
    record = Record(position, name_tags(names))
    notes = {
        "A Spendee document gives one position and no moves. The decks' order is left out.": True,
        "It does not say which reserves were blind, so all count as seen by everyone.": any(
            seat.reserved for seat in seats
        ),
        "It does not give the target, so 15 points is assumed.": not game.settings.target_score,
        "This game shows each deck's next card, which our rules do not.": (
            game.settings.next_card_visible in (True, "true", "1")
        ),
        f"It holds {len(games)} games, and only the first is read.": len(games) > 1,
    }
    record.notes += [note for note, applies in notes.items() if applies]
    return record


def _games_in(text: str) -> list[Any]:
    """A browser's console may give the document in quotes, with or without escapes."""
    if text.startswith(('"{\\', '"[{\\')):
        text = value_at(text, 0, FIELD)
    found = value_at(text.lstrip("\"'`"), 0, FIELD)
    match found:
        case {"games": [_, *_] as games} | ([{"data": {"bank": _}}, *_] as games):
            return list(games)
        case {"data": {"bank": _}}:
            return [found]
        case {"bank": _, "state": _}:
            return [{"data": found}]
    raise InputError(
        FIELD,
        "this is JSON, but not a Spendee game; give a record, a saved Board Game Arena page, "
        "or what JSON.stringify(Games.findOne()) prints with a Spendee game open",
    )

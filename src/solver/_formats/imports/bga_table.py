"""Reads Board Game Arena's `gamedatas`: the players, cards and position when a page loaded.

On a replay that position is the opening. The structs list every field that is read, so nothing
else in a page, such as a login value, can reach a record.
"""

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct, field

from solver._errors import InputError
from solver._formats.imports.conversion import (
    Holdings,
    board_of,
    build_position,
    convert,
    data_error,
    gems_text,
    level_of,
    name_tags,
)
from solver._games.splendor.cards import CARDS_BY_NAME
from solver._games.splendor.gems import COLOURS as COLOUR_NAMES
from solver._model.position import Position
from solver._model.record import Record
from solver._text import listing

FIELD = "page"
COLOURS = "CSEROG"  # the site's letters for white, blue, green, red, black and gold
TURN_START, PASS, TURN_END, GAME_END = 25, 42, 75, 99  # the ids of the site's game states
FIRST_EXPANSION_CARD = 201

_EXPANSIONS = {
    "expansion_cities": "Cities",
    "expansion_tradings_post": "Trading Posts",
    "expansion_orient": "Orient",
    "expansion_strongholds": "Strongholds",
}
_EXPANSION_OFF = "2", "0", "False"

Coins: TypeAlias = dict[Literal["C", "S", "E", "R", "O", "G"], Annotated[int, Meta(ge=-20, le=20)]]


class Definition(Struct):
    """A row of `carddb` or `nobledb`."""

    cost: Annotated[str, Meta(pattern="^[CSERO]{1,20}$")]
    lvl: int = 0
    type: int = 0  # the bonus, from 0 for white
    points: int = 0


class Piece(Struct):
    """A card or a noble in play."""

    type: int = 0  # its key in `carddb` or `nobledb`
    location: str = ""
    location_arg: int = 0  # for a reserved card, its owner's account number, sometimes negated


Pieces: TypeAlias = dict[str, Piece] | tuple[Piece, ...]


class Row(Struct):
    cards: Pieces = ()
    count: int | None = None  # the cards left in the deck


class Market(Struct):
    row_1: Row
    row_2: Row
    row_3: Row
    nobles: Pieces = ()
    pool: Coins | None = None  # the bank


class Player(Struct):
    name: str | int = ""
    score: int = 0
    coins: Coins = field(default_factory=dict)
    cards_played: Pieces = ()
    nobles_played: Pieces = ()
    # The number of reserved cards of each level, including those taken face up.
    nb_cards_hidden: dict[int, Annotated[int, Meta(ge=0, le=3)]] = field(default_factory=dict)


class GameState(Struct):
    id: int = 0
    active_player: int = 0
    args: Any = None


class GameData(Struct):
    players: Annotated[dict[int, Player], Meta(min_length=2, max_length=4)]  # by account number
    playerorder: list[int]  # it starts at the viewer, not at the first player
    first_player: int
    market: Market
    gamestate: GameState
    # Rows are checked only when used, since an expansion's may be listed while it is off.
    carddb: dict[int, Any]
    nobledb: dict[int, Any]
    cards_hidden: Pieces = ()  # the viewer's own reserved cards


class SiteTable:
    """Translates one table's account numbers to seats, and its pieces to our names."""

    def __init__(self, gamedatas: dict[str, Any]) -> None:
        if expansions := [
            name
            for key, name in _EXPANSIONS.items()
            if key in gamedatas and str(gamedatas[key]) not in _EXPANSION_OFF
        ]:
            raise expansion_error(listing(expansions))
        self.data = data = convert(gamedatas, GameData, FIELD)
        order = data.playerorder
        if sorted(order) != sorted(data.players) or data.first_player not in order:
            raise data_error(FIELD, "the order of play does not match the players")
        first = order.index(data.first_player)
        self.accounts = order[first:] + order[:first]  # by seat
        self.rows = data.market.row_1, data.market.row_2, data.market.row_3

    def seat(self, account: int) -> int:
        if account not in self.accounts:
            raise data_error(FIELD, "it names a player who is not at the table")
        return self.accounts.index(account) + 1

    def card(self, piece: Piece) -> str:
        if piece.type >= FIRST_EXPANSION_CARD:
            raise expansion_error("its cards")
        definition = convert(self.data.carddb.get(piece.type), Definition, FIELD)
        name = _name_by_cost(definition)
        ours = CARDS_BY_NAME.get(name)
        theirs = definition.lvl, definition.type, definition.points
        if not ours or (ours.level, COLOUR_NAMES.index(ours.bonus), ours.points) != theirs:
            raise data_error(FIELD, f"its card {name} is not one of the base game's")
        return name

    def noble(self, piece: Piece) -> str:
        if piece.type >= FIRST_EXPANSION_CARD:
            raise expansion_error("its nobles")
        return _name_by_cost(convert(self.data.nobledb.get(piece.type), Definition, FIELD))

    def new_record(self, rules: str = "") -> Record:
        """A record of the table's position and the players' names, without moves."""
        market, state = self.data.market, self.data.gamestate
        position = build_position(
            FIELD,
            [self._cards(row.cards) for row in self.rows],
            [self.noble(piece) for piece in _as_list(market.nobles)],
            [self._holdings(account) for account in self.accounts],
            coin_counts(market.pool) if market.pool else None,
            turn=1 if state.id == GAME_END else self.seat(state.active_player or self.accounts[0]),
            rules=rules,
        )
        players = [self.data.players[account] for account in self.accounts]
        for seat, player in enumerate(players, 1):
            check_score(position, seat, player.score, "on the table")
        return Record(position, name_tags(str(player.name) for player in players))

    def _cards(self, pieces: Pieces) -> list[str]:
        return [self.card(piece) for piece in _as_list(pieces)]

    def _holdings(self, account: int) -> Holdings:
        player, visible = self.data.players[account], _as_list(self.data.cards_hidden)
        reserved = [self.card(piece) for piece in visible if abs(piece.location_arg) == account]
        levels = [level_of(card) for card in reserved]
        for level in 1, 2, 3:
            reserved += [f"h{level}"] * (player.nb_cards_hidden.get(level, 0) - levels.count(level))
        bought = self._cards(player.cards_played)
        return Holdings(coin_counts(player.coins), bought, len(player.nobles_played), reserved)


def read_live_page(gamedatas: dict[str, Any]) -> Record:
    """The position on a table's own page, which has no moves."""
    return _read_position(gamedatas, "This is a live page, not a replay")


def read_gamedatas(gamedatas: dict[str, Any]) -> Record:
    """The position in a `gamedatas` block that another tool saved as JSON."""
    if not {"market", "carddb"} & gamedatas.keys():
        raise InputError(
            FIELD, "this is Board Game Arena's gamedatas, but it holds no Splendor table"
        )
    return _read_position(gamedatas, "This is the gamedatas of a Board Game Arena page")


def _read_position(gamedatas: dict[str, Any], description: str) -> Record:
    table = SiteTable(gamedatas)
    state = table.data.gamestate.id
    if state not in (TURN_START, PASS, GAME_END):
        raise InputError(
            FIELD,
            "the page was loaded in the middle of a turn, so it holds no whole position; "
            "reload it between turns, or save the replay once the game is over",
        )
    record = table.new_record()
    board = board_of(record.start)
    for level, (row, ours) in enumerate(zip(table.rows, board.decks, strict=True), 1):
        if row.count not in (None, ours):
            raise data_error(FIELD, f"deck {level} holds {row.count}, and the cards leave {ours}")
    if state == GAME_END and not record.over:
        record.tags["result"] = "ended early"
    record.notes.append(
        f"{description}: it has no moves, and shows the board as it was when the page loaded, "
        "which may be the opening. For the whole game, save its replay."
    )
    if rivals := [f"p{p.seat}" for p in board.players if any(not r.card for r in p.reserved)]:
        record.notes.append(
            f"The page hides the reserved cards of {listing(rivals)}, even those taken face up, "
            "so only their levels are known."
        )
    if any(reserved.card for player in board.players for reserved in player.reserved):
        record.notes.append(
            "It does not say which of your reserves were blind, so they count as seen by everyone."
        )
    return record


def coin_counts(coins: Coins) -> list[int]:
    """The counts from white to gold."""
    return [sum(n for key, n in coins.items() if key == colour) for colour in COLOURS]


def check_score(position: Position, seat: int, score: int | None, when: str) -> None:
    """Raises an error if the site gives a score, and it is not the position's."""
    if score not in (None, ours := position.scores[seat - 1]):
        fault = f"{when} the site gives p{seat} a score of {score}, and our rules give {ours}"
        raise data_error(FIELD, fault)


def expansion_error(evidence: str) -> InputError:
    return InputError(
        FIELD,
        f"this game uses an expansion ({evidence}), and solver plays only the base game; "
        "give a game that was played with every expansion off",
    )


def _as_list(pieces: Pieces) -> list[Piece]:
    return list(pieces.values() if isinstance(pieces, dict) else pieces)


def _name_by_cost(definition: Definition) -> str:
    """The site repeats a letter for each gem, so `CCS` is our `2w1u`."""
    return gems_text(map(definition.cost.count, COLOURS))

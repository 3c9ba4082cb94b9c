"""The parts of the page's JSON that are read. Nothing else can reach a record."""

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct, field

FIELD = "page"
COLOURS = "CSEROG"  # white to gold
TURN, PASS, TURN_END, GAME_END = 25, 42, 75, 99  # the site's states

Coins: TypeAlias = dict[Literal["C", "S", "E", "R", "O", "G"], Annotated[int, Meta(ge=-20, le=20)]]
Flag: TypeAlias = bool | int


def amounts(coins: Coins) -> list[int]:
    return [sum(n for key, n in coins.items() if key == colour) for colour in COLOURS]


class Face(Struct):
    """A row of `carddb` or `nobledb`."""

    cost: Annotated[str, Meta(pattern="^[CSERO]{1,20}$")]
    lvl: int = 0
    type: int = 0
    points: int = 0


class Piece(Struct):
    """A card or a noble. Its `type` is its key in the page's table."""

    type: int = 0
    location: str = ""
    location_arg: int = 0


Pieces: TypeAlias = dict[str, Piece] | tuple[Piece, ...]


def listed(pieces: Pieces) -> list[Piece]:
    return list(pieces.values() if isinstance(pieces, dict) else pieces)


class Row(Struct):
    cards: Pieces = ()
    count: int | None = None  # in the deck


class Market(Struct):
    row_1: Row
    row_2: Row
    row_3: Row
    nobles: Pieces = ()
    pool: Coins | None = None


class Player(Struct):
    name: str | int = ""
    score: int = 0
    coins: Coins = field(default_factory=dict)
    cards_played: Pieces = ()
    nobles_played: Pieces = ()
    nb_cards_hidden: dict[int, Annotated[int, Meta(ge=0, le=3)]] = field(default_factory=dict)


class State(Struct):
    id: int = 0
    active_player: int = 0
    args: Any = None


class Setup(Struct):
    """The table when the page loaded. On a replay that is the opening."""

    players: Annotated[dict[int, Player], Meta(min_length=2, max_length=4)]
    playerorder: list[int]
    first_player: int
    market: Market
    gamestate: State
    # A row is checked when it is used, since an expansion's may be listed while it is off.
    carddb: dict[int, Any]
    nobledb: dict[int, Any]
    cards_hidden: Pieces = ()


class Event(Struct):
    type: str
    args: Any = field(default_factory=dict)


class Packet(Struct):
    data: tuple[Event, ...] = ()
    channel: str = ""
    time: float = 0


class Packets(Struct):
    data: tuple[Packet, ...] = ()


class Logs(Struct):
    data: Packets


class Action(Struct):
    """The arguments of any event that a player causes."""

    player_id: int = 0
    card: Piece | None = None
    gap: Coins = field(default_factory=dict)
    score: int | None = None
    drawpile: Flag = False
    rank: str | int = ""  # a card's level, as that many circles


class Standing(Struct):
    player: int = 0
    id: int = 0
    score: int | None = None
    concede: Flag = False
    zombie: Flag = False  # left, or was put out for taking too long


class Outcome(Struct):
    concede: Flag = False
    neutralized: Flag = False


class Ending(Struct):
    result: tuple[Standing, ...] = ()
    table: Outcome = field(default_factory=Outcome)

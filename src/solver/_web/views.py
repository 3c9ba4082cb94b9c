"""Positions and moves as the page receives them. Nothing here names a game.

.ci/page_types.py turns these TypedDicts into the page's TypeScript types.
"""

from functools import cache
from pathlib import Path
from typing import Any, Generic, NotRequired, TypeAlias, TypedDict, TypeVar, cast

from solver import Average, InputError, Move, Node, PendingMove, Position, Record, score_sheet

Json: TypeAlias = dict[str, Any]
B = TypeVar("B")  # the JSON of a game's Board
P = TypeVar("P")  # the JSON of a game's Parts

STATIC = Path(__file__).with_name("static")
EMPTY_DECK_DRAW = "draw -"


class MoveView(TypedDict, Generic[P]):
    """A move or a chance outcome."""

    move: str  # its notation
    words: str
    parts: P
    before_draw: NotRequired[str]  # the action alone, if its last choice waits for its draw
    chance: NotRequired[float]  # an outcome's probability
    mover: NotRequired[int]  # for a draw that was made, the seat whose turn it was


class LogEntry(MoveView[Any]):
    """A move that was made, with its draws."""

    seat: int | None
    drawn: list[MoveView[Any]]


class OptionView(TypedDict):
    name: str
    title: str
    words: str
    players: tuple[int, ...]
    excludes: tuple[str, ...]


class CustomSet(TypedDict):
    id: str
    label: str


class ScoreView(TypedDict):
    points: int
    parts: dict[str, int]
    nobles: list[Any]  # each as the `noble` of the Parts of the move that won it


class TieBreakView(TypedDict):
    rule: str
    seats: list[int]
    counts: list[int]


class ScoreSheetView(TypedDict):
    scores: list[ScoreView]
    tie_breaks: list[TieBreakView]
    leaders: list[int]


class View(TypedDict, Generic[B, P]):
    """All that the page needs to draw a position and to take a move in it."""

    game: str
    text: str  # the position's notation
    board: B
    diagram: list[list[tuple[str, str]]] | None  # lines of (text, tint), if the game has no folder
    turn: int | None
    winners: list[int] | None
    scores: list[int]
    sheet: ScoreSheetView
    last_round: bool
    last_move: MoveView[P] | None  # the move or outcome that led here, if every seat saw it
    notes: list[str]
    plain_notes: list[str]  # for a reader who knows no notation
    options: list[OptionView]  # those in force
    custom_set: CustomSet | None
    moves: list[MoveView[P]]
    unseen: list[MoveView[P]]  # moves with a hidden card, one for each card that it may be
    chances: list[MoveView[P]]
    run_out: str | None  # the draw that says that a deck is empty, if that is possible
    drawn: NotRequired[list[MoveView[P]]]  # what a pending move has drawn


class EstimateView(TypedDict):
    """A figure with its interval, as a share of the win and in words."""

    value: float
    low: float
    high: float
    count: int
    value_words: str
    interval_words: str


@cache
def has_folder(game: str) -> bool:
    """Whether the page has scripts that draw this game."""
    return (STATIC / "games" / game / "game.js").is_file()


def view_of(
    position: Position, node: Node | None = None, *, with_moves: bool = True
) -> View[Any, Any]:
    """The whole position reaches the page, so the caller first removes what must stay hidden.

    `node` is the move that led to the position. It supplies what a position does not record: the
    last move, and where the points came from. Nothing hidden is read from it.
    """
    rulebook, chances = position.rulebook, position.chances()
    with_moves = with_moves and position.turn is not None
    last_move = node.moves[-1] if node and node.moves else None
    custom_set: CustomSet | None = None
    if own_set := position.component_set:
        custom_set = {"id": own_set.id, "label": own_set.label}
    return {
        "game": position.game,
        "text": str(position),
        "board": position.to_dict(),
        "diagram": _diagram(position.game, position),
        "turn": position.turn,
        "winners": None if position.winners is None else list(position.winners),
        "scores": list(position.scores),
        "sheet": _score_sheet(node or Record(position).root),
        "last_round": position.last_round,
        "last_move": view_of_move(last_move) if last_move and not last_move.secret_of else None,
        "notes": list(position.notes),
        "plain_notes": list(position.plain_notes),
        "options": rulebook.to_dict()["options"],
        "custom_set": custom_set,
        "moves": [_legal_move(move) for move in position.moves()] if with_moves else [],
        "unseen": [view_of_move(move) for move in position.unseen_moves()] if with_moves else [],
        "chances": [{**view_of_move(move), "chance": chance} for move, chance in chances],
        "run_out": EMPTY_DECK_DRAW if chances and _is_legal(position, EMPTY_DECK_DRAW) else None,
    }


def view_of_pending(pending: PendingMove, node: Node) -> View[Any, Any]:
    """The board after the action and its draws. `text` is still the position before them."""
    board = pending.board
    return {
        **view_of(pending.position, node, with_moves=False),
        "board": pending.to_dict(),
        "diagram": _diagram(pending.position.game, pending),
        "scores": [player.points for player in board.players],
        "moves": list(map(view_of_move, pending.moves)),
        "drawn": list(map(view_of_draw, pending.draws)),
    }


def view_of_move(move: Move) -> MoveView[Any]:
    return cast(MoveView[Any], move.to_dict())


def view_of_draw(draw: Move) -> MoveView[Any]:
    """With the mover, since the roll or the draw that starts a turn follows another seat's move."""
    return {**view_of_move(draw), "mover": draw.position.board.mover}


def log_entry(move: Move, *draws: Move) -> LogEntry:
    return {**view_of_move(move), "seat": move.seat, "drawn": list(map(view_of_draw, draws))}


def view_of_estimate(
    value: float, low: float, high: float, count: int, *, signed: bool = False
) -> EstimateView:
    value_words, interval_words = Average(value, low, high, count).value_and_interval(signed=signed)
    return {
        "value": value,
        "low": low,
        "high": high,
        "count": count,
        "value_words": value_words,
        "interval_words": interval_words,
    }


def _diagram(game: str, source: Position | PendingMove) -> list[Any] | None:
    return None if has_folder(game) else source.diagram()


def _legal_move(move: Move) -> MoveView[Any]:
    view = view_of_move(move)
    if action := move.before_draw:
        view["before_draw"] = action
    return view


def _is_legal(position: Position, move: str) -> bool:
    try:
        position.play(move)
    except InputError:
        return False
    return True


def _score_sheet(node: Node) -> ScoreSheetView:
    """The library's score sheet, with each noble's data in place of its name."""
    sheet, nobles = score_sheet(node).to_dict(), {}
    while parent := node.parent:
        scored = node.position.scores != parent.position.scores
        if scored and node.move and (noble := node.move.to_dict()["parts"].get("noble")):
            nobles[noble["name"]] = noble
        node = parent
    for score in sheet["scores"]:
        score["nobles"] = [nobles[name] for name in score["nobles"]]
    return cast(ScoreSheetView, sheet)

"""City of Glass's drawing: the nobles, the contracts, the dice and the players."""

from collections.abc import Sequence

from solver._games.drawing import (
    COLOURS,
    WIDTH,
    Shape,
    box,
    chip,
    column,
    flow,
    label,
    paragraph,
    player_panel,
    row,
    text,
)
from solver._games.glass.board import Amounts, Board, Contract, Kind, Noble, Player
from solver._games.glass.parts import Parts


def layout(board: Board, mark: Parts | None) -> tuple[str | Shape, ...]:
    """The title, then the shapes from the top down."""
    clock = f", turn {board.round} of {board.rounds}" if board.round else ""
    decks, kinds = board.decks, {kind.name: kind for kind in board.materials}
    dice = [chip(kinds[name].letter, kinds[name].colour) for name in board.dice]
    tray = row(text("Dice", bold=True), *dice, gap=6)
    key = [
        row(chip(kind.letter, kind.colour), label(kind.name))
        for kind in board.materials + board.experience
    ]
    return (
        f"City of Glass to {board.target} Fame{clock}: {board.task}",
        label(f"Nobles: {decks.nobles} in the deck, {decks.bribed} bribed"),
        _slots(board, "nobles", board.nobles, board.waiting_nobles, mark),
        label(f"Contracts: {decks.contracts} in the deck"),
        _slots(board, "contracts", board.contracts, board.waiting_contracts, mark),
        *([box(tray, marked=bool(mark and mark.dice))] if dice else []),
        flow((_player(board, player, mark) for player in board.players), gap=8, top=True),
        flow(key + [label("The cards are a stand-in set.")] * board.stand_in, gap=10),
    )


def _chips(
    amounts: Amounts, kinds: Sequence[Kind], zeros: bool = False, marked: Amounts | None = None
) -> list[Shape]:
    return [
        chip(f"{n}{kind.letter}", kind.colour, not n, bool(marked and marked[kind.name]))
        for kind in kinds
        if (n := amounts[kind.name]) or zeros
    ]


def _slots(
    board: Board,
    name: str,
    cards: Sequence[Contract | Noble | None],
    waiting: Sequence[int],
    mark: Parts | None,
) -> Shape:
    across = max(len(board.nobles), 3)
    width = (WIDTH + 8) // across - 8

    def face(slot: int, card: Contract | Noble | None) -> Shape:
        if isinstance(card, Noble):
            note, fill = f"{card.fame} Fame", COLOURS["purple"][2]
            chips = _chips(card.needs, board.experience)
        elif card:
            note, fill = " ".join(f"p{seat}" for seat in board.bidders(slot)), COLOURS["white"][2]
            gain = row(label("→"), flow(_chips(card.experience, board.experience), width - 30))
            chips = [*_chips(card.cost, board.materials), gain]
        else:
            note, fill, chips = "", "none", [label("to draw" if slot in waiting else "empty")]
        head = row(label(f"#{slot}"), paragraph(note, width - 40, bold=True), width=width - 14)
        marked = mark is not None and mark.row == name and slot in (mark.slot, mark.from_slot)
        return box(column(head, flow(chips, width - 14, 3)), fill, width, 56, marked=marked)

    return flow((face(slot, card) for slot, card in enumerate(cards, 1)), gap=8, top=True)


def _player(board: Board, player: Player, mark: Parts | None) -> Shape:
    workers = ", ".join([f"#{slot}" for slot in player.bids] + ["free"] * player.free_workers)
    paid = mark.payment if mark and player.seat == board.mover else None
    materials = flow(_chips(player.materials, board.materials, True, paid), 234)
    earned = flow(_chips(player.experience, board.experience, True), 234)
    rows = materials, earned, label(f"workers: {workers}")
    return player_panel(board, player.seat, f"{player.points} Fame", 248, *rows)

"""Splendor's drawing: the market and the bank, with the players at their right."""

from solver._games.drawing import COLOURS, Shape, box, chip, column, flow, label, row, text
from solver._games.drawing import player_panel as panel
from solver._games.splendor import gems
from solver._games.splendor.board import Board, Card, Gems, Player
from solver._games.splendor.parts import Parts
from solver._games.splendor.terminal import TINTS, status
from solver.text import plural

_LETTERS = dict(zip(gems.COLOURS, gems.LETTERS, strict=True))
_TINTS = dict(zip(gems.COLOURS, TINTS, strict=True))
_WIDTH, _HEIGHT, _MARKET, _PANEL = 88, 96, 444, 304


def layout(board: Board, mark: Parts | None) -> tuple[str | Shape, ...]:
    """The title, then the shapes from the top down."""
    mark = mark or Parts("pass")
    nobles = [
        box(
            column(label(f"Noble, {noble.points} pts"), flow(_chips(noble.needs), 68)),
            COLOURS["purple"][2],
            82,
            80,
            marked=noble == mark.noble,
        )
        for noble in board.nobles
    ]
    market = column(
        flow(nobles, _MARKET, 8, top=True),
        *(_level(board, level, mark) for level in (3, 2, 1)),
        row(text("Bank", bold=True), *_chips(board.bank, True, mark.gems), gap=8),
        label(gems.KEY),
        gap=8,
    )
    players = column(*(_player(board, player, mark) for player in board.players), gap=8)
    rules = f", rules {','.join(board.rules)}" if board.rules else ""
    title = f"Splendor to {plural(board.target, 'point')}{rules}: {status(board)}"
    return title, row(market, players, gap=12, top=True)


def _chips(counts: Gems, zeros: bool = False, marked: Gems | None = None) -> list[Shape]:
    return [
        chip(f"{n}{_LETTERS[colour]}", _TINTS[colour], not n, bool(marked and marked[colour]))
        for colour, n in counts.items()
        if n or zeros
    ]


def _level(board: Board, level: int, mark: Parts) -> Shape:
    left = label(f"{'' if board.decks_exact else '≤ '}{board.decks[level - 1]} left")
    drawn = (mark.source, mark.level) == ("deck", level)
    deck = box(
        column(text(f"L{level}", 18, bold=True), left), COLOURS[""][0], 60, _HEIGHT, 7, drawn
    )
    cards = [
        _card(card, mark)
        if card
        else _gap("to draw" if board.waiting == (level, slot) else "empty")
        for slot, card in enumerate(board.market[level - 1], 1)
    ]
    return row(deck, *cards, gap=8)


def _gap(words: str) -> Shape:
    return box(label(words), "none", _WIDTH, _HEIGHT)


def _card(card: Card, mark: Parts, hidden: bool = False) -> Shape:
    points = text(card.points or "", 17, bold=True)
    head = row(points, text(card.bonus, 13, bold=True), width=_WIDTH - 14)
    face = column(head, flow(_chips(card.cost), _WIDTH - 14), *[label("hidden")] * hidden, gap=6)
    return box(face, COLOURS[card.bonus][2], _WIDTH, _HEIGHT, marked=card == mark.card)


def _player(board: Board, player: Player, mark: Parts) -> Shape:
    spent = mark.payment + mark.returned if player.seat == board.mover else None
    tokens = _chips(player.tokens, True, spent)
    rows = [
        row(*_chips(player.bonuses, True)[: gems.GOLD], label("cards")),
        row(*tokens, label(f"tokens, {player.tokens.total}/{board.token_limit}")),
    ]
    hand = [
        _card(held.card, mark, held.hidden) if held.card else _gap(f"unseen L{held.level}")
        for held in player.reserved
    ]
    rows += [row(*hand, gap=8, top=True)] if hand else []
    return panel(board, player.seat, plural(player.points, "point"), _PANEL, *rows)

"""Draws a Splendor board for a terminal or a notebook. Two players need at most 18 rows."""

from collections.abc import Iterable, Sequence

from solver._games.presentation import Line, Tint
from solver._games.splendor.board import Board, Card, Gems, Player, mover_of
from solver._games.splendor.cards import card_face
from solver._games.splendor.gems import COLOURS, LETTER_KEY, LETTERS
from solver._games.splendor.parts import NO_GEMS, Parts
from solver._text import listing, plural

WIDTH, MARGIN, NAME_WIDTH, CARD_WIDTH, NOBLE_WIDTH = 80, 8, 16, 18, 14
_TINTS: tuple[Tint, ...] = ("white", "blue", "green", "red", "black", "yellow")
_LEGEND = "w5:3w7k is a white bonus, 5 points, cost 3w7k. * affordable, h hidden"


def draw_board(board: Board, move: Parts | None) -> list[Line]:
    """Marks what the move touches: its card or deck, the tokens taken or given, and its noble."""
    move = move or Parts("pass")
    buyer = None if board.winners else mover_of(board)  # whose needs are shown
    lines = [_heading(board), *_noble_lines(board, buyer, move)]
    for level in (3, 2, 1):
        lines += _market_lines(board, level, buyer, move)
    bank = _gem_columns(board.bank.counts(), move.gems)
    lines.append([*_padded([("Bank", "bold")], NAME_WIDTH), *bank, (f"{'':10}bonuses", "dim")])
    for player in board.players:
        given = move.payment + move.returned if player is buyer else NO_GEMS
        lines.append(_player_line(player, player is buyer, board.token_limit, given))
        if player.reserved:
            lines += _hand_lines(board, player, buyer if player is buyer else None, move)
    return [*lines, [(_LEGEND, "dim")], [(LETTER_KEY, "dim")]]


def _heading(board: Board) -> Line:
    if board.winners:
        names = listing(f"p{seat}" for seat in board.winners)
        status = f"{names} {'wins' if len(board.winners) == 1 else 'share the win'}"
    else:
        first = "a draw, then " if board.waiting else ""
        status = f"{first}p{board.mover} to move{', last round' * board.last_round}"
    rules = f", rules {','.join(board.rules)}" if board.rules else ""
    return [(f"Splendor to {plural(board.target, 'point')}{rules}: ", ""), (status, "bold")]


def _noble_lines(board: Board, buyer: Player | None, move: Parts) -> list[Line]:
    if not board.nobles:
        return [_row([("Nobles", "bold")], [[("none left", "dim")]], NOBLE_WIDTH)]
    width = max(NOBLE_WIDTH, *(len(noble.name) + 1 for noble in board.nobles))
    per_line = (WIDTH - MARGIN) // width
    faces = [_marked(_gems(noble.needs), noble == move.noble) for noble in board.nobles]
    needs = [_gems(missing) or [("nothing", "good")] for missing in board.missing_bonuses]
    lines = []
    for start in range(0, len(faces), per_line):
        lines.append(_row([("Nobles", "bold")], faces[start : start + per_line], width))
        if buyer:
            lines.append(_row([("  needs", "dim")], needs[start : start + per_line], width))
    return lines


def _market_lines(board: Board, level: int, buyer: Player | None, move: Parts) -> list[Line]:
    cards, left = board.market[level - 1], board.decks[level - 1]
    touched = move.level == level and move.source != "reserved"
    cells: list[Line] = []
    for slot, card in enumerate(cards, 1):
        waiting = board.waiting == (level, slot)
        gap: Line = [("x (to draw)", "bold") if waiting else ("- (empty)", "dim")]
        face = _marked(_card(card, buyer) if card else gap, touched and move.slot == slot)
        cells.append([(f"{level}.{slot} ", "dim"), *face])
    size = f" ({'' if board.decks_exact or not left else '~'}{left})"
    deck = _marked([(f"L{level}", "bold"), (size, "dim")], touched and move.source == "deck")
    return _card_lines(deck, cells, cards, buyer)


def _hand_lines(board: Board, player: Player, buyer: Player | None, move: Parts) -> list[Line]:
    cells: list[Line] = []
    for slot, held in enumerate(player.reserved, 1):
        face: Line = _card(held.card, buyer) if held.card else [(f"{held.level} (unknown)", "")]
        label = f"r.{slot} " if player.seat == board.mover else "    "
        bought = buyer is not None and (move.source, move.slot) == ("reserved", slot)
        cells.append([(label, "dim"), ("h" * held.hidden, ""), *_marked(face, bought)])
    return _card_lines([("  holds", "dim")], cells, [held.card for held in player.reserved], buyer)


def _card_lines(
    margin: Line, cells: list[Line], cards: Sequence[Card | None], buyer: Player | None
) -> list[Line]:
    """A row of cards, and under it what the buyer needs for each."""
    lines = [_row(margin, cells, CARD_WIDTH)]
    if buyer and any(cards):
        needs = (_needs(card, buyer) if card else [] for card in cards)
        lines.append(_row([("  needs", "dim")], needs, CARD_WIDTH))
    return lines


def _card(card: Card, buyer: Player | None) -> Line:
    star = "*" if buyer and not buyer.shortfall(card) else ""
    tint = _TINTS[COLOURS.index(card.bonus)]
    return [(card_face(card), tint), (":", "dim"), *_gems(card.cost), (star, "good")]


def _needs(card: Card, buyer: Player) -> Line:
    """With gold in hand, `3 of 2w2k` says that any three of those will do."""
    if not (short := buyer.shortfall(card)):
        return [("    can buy", "good")]
    missing = _gems(buyer.missing(card))
    if buyer.tokens.gold:
        missing.insert(0, (f"{short} of ", ""))
    return [(" " * min(4, CARD_WIDTH - 1 - _width(missing)), ""), *missing]


def _player_line(player: Player, moving: bool, token_limit: int, given: Gems) -> Line:
    name = f"{'>' if moving else ' '}p{player.seat} {plural(player.points, 'point')}"
    return [
        *_padded([(name, "bold" if moving else "")], NAME_WIDTH),
        *_gem_columns(player.tokens.counts(), given),
        (f"{player.tokens.total:4}/{token_limit} ", ""),
        *_gem_columns(player.bonuses.counts()[:-1], NO_GEMS),
        (f"  {plural(player.bonuses.total, 'card')}", "dim"),
    ]


def _gems(gems: Gems) -> Line:
    return [(f"{n}{LETTERS[i]}", _TINTS[i]) for i, n in enumerate(gems.counts()) if n]


def _gem_columns(counts: Sequence[int], marked: Gems) -> Line:
    """A column for each colour."""
    line: Line = []
    for count, letter, tint, touched in zip(counts, LETTERS, _TINTS, marked.counts(), strict=False):
        text = f"{count}{letter}" if count else "."
        cell = _marked([(text, tint if count else "dim")], touched > 0)
        line += [(" " * (4 - len(text)), ""), *cell]
    return line


def _marked(line: Line, touched: bool) -> Line:
    return [("".join(text for text, _ in line), "marked")] if touched else line


def _width(line: Line) -> int:
    return sum(len(text) for text, _ in line)


def _padded(line: Line, width: int) -> Line:
    return [*line, (" " * (width - _width(line)), "")]


def _row(margin: Line, cells: Iterable[Line], width: int) -> Line:
    return [*_padded(margin, MARGIN), *(part for cell in cells for part in _padded(cell, width))]

"""The terminal board. Two players need at most 18 rows."""

from collections.abc import Iterable, Sequence

from solver._games.presentation import Line, Tint
from solver._games.splendor.board import Board, Card, Gems, Noble, Player
from solver._games.splendor.gems import COLOURS, GOLD, KEY, LETTERS
from solver._text import listing, plural

WIDTH, MARGIN, CARD_WIDTH, NOBLE_WIDTH = 80, 8, 18, 14
TINTS: tuple[Tint, ...] = ("white", "blue", "green", "red", "black", "yellow")


def lines(board: Board) -> list[Line]:
    mover = None if board.winners else board.players[board.mover - 1]
    rows = [_heading(board), *_nobles(board.nobles, mover)]
    for level in (3, 2, 1):
        cards, left = board.market[level - 1], board.decks[level - 1]
        faces: list[Line] = []
        for slot, card in enumerate(cards, 1):
            waiting = board.waiting == (level, slot)
            gap: Line = [("x (to draw)", "bold") if waiting else ("- (empty)", "dim")]
            faces.append([(f"{level}.{slot} ", "dim"), *(_face(card, mover) if card else gap)])
        deck = f" ({'' if board.decks_exact or not left else '~'}{left})"
        rows += _cards([(f"L{level}", "bold"), (deck, "dim")], faces, cards, mover)
    rows.append([*_cell([("Bank", "bold")], 16), *_grid(board.bank), (f"{'':10}bonuses", "dim")])
    for player in board.players:
        rows.append(_player(player, player is mover, board.token_limit))
        if player.reserved:
            rows += _hand(player, player.seat == board.mover, mover if player is mover else None)
    rows.append([("w5:3w7k is a white bonus, 5 points, cost 3w7k. * affordable, h hidden", "dim")])
    rows.append([(KEY, "dim")])
    return rows


def status(board: Board) -> str:
    if board.winners:
        names = listing(f"p{seat}" for seat in board.winners)
        return f"{names} {'wins' if len(board.winners) == 1 else 'share the win'}"
    first = "a draw, then " if board.waiting else ""
    return f"{first}p{board.mover} to move{', last round' * board.last_round}"


def _heading(board: Board) -> Line:
    rules = f", rules {','.join(board.rules)}" if board.rules else ""
    return [(f"Splendor to {plural(board.target, 'point')}{rules}: ", ""), (status(board), "bold")]


def _width(parts: Line) -> int:
    return sum(len(text) for text, _ in parts)


def _cell(parts: Line, width: int) -> Line:
    return [*parts, (" " * (width - _width(parts)), "")]


def _row(margin: Line, cells: Iterable[Line], width: int) -> Line:
    return [*_cell(margin, MARGIN), *(part for cell in cells for part in _cell(cell, width))]


def _gems(gems: Gems) -> Line:
    return [(f"{n}{LETTERS[colour]}", TINTS[colour]) for colour, n in enumerate(gems.values()) if n]


def _grid(gems: Gems, colours: int = GOLD + 1) -> Line:
    """A column for each colour."""
    line: Line = []
    for colour, count in zip(range(colours), gems.values(), strict=False):
        text = f"{count}{LETTERS[colour]}" if count else "."
        line += [(" " * (4 - len(text)), ""), (text, TINTS[colour] if count else "dim")]
    return line


def _nobles(nobles: Sequence[Noble], mover: Player | None) -> list[Line]:
    if not nobles:
        return [_row([("Nobles", "bold")], [[("none left", "dim")]], NOBLE_WIDTH)]
    width = max(NOBLE_WIDTH, *(len(noble.name) + 1 for noble in nobles))
    across = (WIDTH - MARGIN) // width
    rows = []
    for start in range(0, len(nobles), across):
        some = nobles[start : start + across]
        rows.append(_row([("Nobles", "bold")], (_gems(noble.needs) for noble in some), width))
        if mover:
            needs = (_gems(noble.needs - mover.bonuses) or [("nothing", "good")] for noble in some)
            rows.append(_row([("  needs", "dim")], needs, width))
    return rows


def _hand(player: Player, labelled: bool, buyer: Player | None) -> list[Line]:
    faces: list[Line] = []
    for slot, held in enumerate(player.reserved, 1):
        face: Line = _face(held.card, buyer) if held.card else [(f"{held.level} (unknown)", "")]
        label = f"r.{slot} " if labelled else "    "
        faces.append([(label, "dim"), ("h" * held.hidden, ""), *face])
    return _cards([("  holds", "dim")], faces, [held.card for held in player.reserved], buyer)


def _cards(
    margin: Line, faces: list[Line], cards: Sequence[Card | None], buyer: Player | None
) -> list[Line]:
    rows = [_row(margin, faces, CARD_WIDTH)]
    if buyer and any(cards):
        needs = (_needs(card, buyer) if card else [] for card in cards)
        rows.append(_row([("  needs", "dim")], needs, CARD_WIDTH))
    return rows


def _face(card: Card, buyer: Player | None) -> Line:
    bonus = COLOURS.index(card.bonus)
    star = "*" if buyer and not buyer.shortfall(card) else ""
    gives = f"{LETTERS[bonus]}{card.points}"
    return [(gives, TINTS[bonus]), (":", "dim"), *_gems(card.cost), (star, "good")]


def _needs(card: Card, buyer: Player) -> Line:
    """With gold in hand, `3 of 2w2k` says that any three of those will do."""
    if not (short := buyer.shortfall(card)):
        return [("    can buy", "good")]
    missing = _gems(buyer.missing(card))
    if buyer.tokens.gold:
        missing.insert(0, (f"{short} of ", ""))
    return [(" " * min(4, CARD_WIDTH - 1 - _width(missing)), ""), *missing]


def _player(player: Player, moving: bool, limit: int) -> Line:
    name = f"{'>' if moving else ' '}p{player.seat} {plural(player.points, 'point')}"
    return [
        *_cell([(name, "bold" if moving else "")], 16),
        *_grid(player.tokens),
        (f"{player.tokens.total:4}/{limit} ", ""),
        *_grid(player.bonuses, GOLD),
        (f"  {plural(player.bonuses.total, 'card')}", "dim"),
    ]

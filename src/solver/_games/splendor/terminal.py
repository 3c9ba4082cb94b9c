"""The terminal board, drawn from the scene. Two players need at most 18 rows."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from solver._games.contract import Line, Tint
from solver._games.splendor.gems import GOLD, KEY, LETTERS
from solver.text import listing, plural

Part: TypeAlias = Mapping[str, Any]  # of a scene

WIDTH, MARGIN, CARD_WIDTH, NOBLE_WIDTH = 80, 8, 18, 14
TINTS: dict[str, Tint] = {
    "w": "white",
    "u": "blue",
    "g": "green",
    "r": "red",
    "k": "black",
    "y": "yellow",
}


def lines(scene: Part) -> list[Line]:
    playing = scene["winners"] is None
    board = [_heading(scene), *_nobles(scene["nobles"], playing)]
    for row in scene["rows"]:
        deck = f"{'' if scene['decks_exact'] or not row['deck'] else '~'}{row['deck']}"
        board += _cards(
            [(f"L{row['level']}", "bold"), (f" ({deck})", "dim")], row["cards"], playing
        )
    board.append([*_cell([("Bank", "bold")], 16), *_grid(scene["bank"], LETTERS)])
    board[-1].append((f"{'':10}bonuses", "dim"))
    for seat in scene["seats"]:
        moving = playing and seat["seat"] == scene["turn"]
        board.append(_seat(seat, moving, scene["token_limit"]))
        if seat["reserved"]:
            board += _cards([("  holds", "dim")], seat["reserved"], moving)
    board.append([("w5:3w7k is a white bonus, 5 points, cost 3w7k. * affordable, h hidden", "dim")])
    board.append([(KEY, "dim")])
    return board


def _heading(scene: Part) -> Line:
    winners = scene["winners"]
    if winners:
        names = listing(f"p{seat}" for seat in winners)
        status = f"{names} {'wins' if len(winners) == 1 else 'share the win'}"
    else:
        status = f"{'a draw, then ' * scene['waiting']}p{scene['turn']} to move"
        status += ", last round" * scene["last_round"]
    rules = f", rules {scene['rules']}" if scene["rules"] else ""
    return [(f"Splendor to {plural(scene['target'], 'point')}{rules}: ", ""), (status, "bold")]


def _width(parts: Line) -> int:
    return sum(len(text) for text, _ in parts)


def _cell(parts: Line, width: int) -> Line:
    return [*parts, (" " * (width - _width(parts)), "")]


def _row(margin: Line, cells: Iterable[Line], width: int) -> Line:
    return [*_cell(margin, MARGIN), *(part for cell in cells for part in _cell(cell, width))]


def _gems(gems: Mapping[str, int]) -> Line:
    return [(f"{count}{letter}", TINTS[letter]) for letter, count in gems.items()]


def _grid(gems: Mapping[str, int], letters: str) -> Line:
    """A column for each colour."""
    line: Line = []
    for letter in letters:
        text = f"{gems[letter]}{letter}" if letter in gems else "."
        line += [(" " * (4 - len(text)), ""), (text, TINTS[letter] if letter in gems else "dim")]
    return line


def _nobles(nobles: list[Part], with_needs: bool) -> list[Line]:
    if not nobles:
        return [_row([("Nobles", "bold")], [[("none left", "dim")]], NOBLE_WIDTH)]
    width = max(NOBLE_WIDTH, *(len(noble["name"]) + 1 for noble in nobles))
    across = (WIDTH - MARGIN) // width
    rows = []
    for start in range(0, len(nobles), across):
        some = nobles[start : start + across]
        rows.append(_row([("Nobles", "bold")], (_gems(noble["cost"]) for noble in some), width))
        if with_needs:
            needs = (_gems(noble["missing"]) or [("nothing", "good")] for noble in some)
            rows.append(_row([("  needs", "dim")], needs, width))
    return rows


def _cards(margin: Line, cards: list[Part], with_needs: bool) -> list[Line]:
    rows = [_row(margin, (_face(card, with_needs) for card in cards), CARD_WIDTH)]
    if with_needs and any(card["name"] for card in cards):
        rows.append(_row([("  needs", "dim")], map(_needs, cards), CARD_WIDTH))
    return rows


def _face(card: Part, marked: bool) -> Line:
    label: Line = [(f"{card['label'] or '':3} ", "dim")]
    if card["name"] is None and "level" in card:
        return [*label, (f"h{card['level']} (unknown)", "")]
    if card["name"] is None:
        return [*label, ("x (to draw)", "bold") if card["waiting"] else ("- (empty)", "dim")]
    return [
        *label,
        ("h" * card.get("hidden", False), ""),
        (f"{card['bonus']}{card['points']}", TINTS[card["bonus"]]),
        (":", "dim"),
        *_gems(card["cost"]),
        ("*" * (marked and card["affordable"]), "good"),
    ]


def _needs(card: Part) -> Line:
    """With gold in hand, `3 of 2w2k` says that any three of those will do."""
    if card["name"] is None:
        return []
    if card["affordable"]:
        return [("    can buy", "good")]
    missing = _gems(card["missing"])
    if card["short"] < sum(card["missing"].values()):
        missing.insert(0, (f"{card['short']} of ", ""))
    return [(" " * min(4, CARD_WIDTH - 1 - _width(missing)), ""), *missing]


def _seat(seat: Part, moving: bool, limit: int) -> Line:
    name = f"{'>' if moving else ' '}p{seat['seat']} {plural(seat['points'], 'point')}"
    return [
        *_cell([(name, "bold" if moving else "")], 16),
        *_grid(seat["tokens"], LETTERS),
        (f"{seat['token_count']:4}/{limit} ", ""),
        *_grid(seat["bonuses"], LETTERS[:GOLD]),
        (f"  {plural(seat['card_count'], 'card')}", "dim"),
    ]

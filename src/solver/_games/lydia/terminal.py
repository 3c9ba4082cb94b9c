"""The terminal board."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from textwrap import wrap

from solver._games.lydia.components import NO_LIMIT, Card, Kind
from solver._games.lydia.pieces import (
    COIN,
    COLOURS,
    FOUNTAIN,
    GOODS,
    MERCHANTS,
    count,
    members,
    one,
    spread,
)
from solver._games.lydia.table import Phase, Table, Variant
from solver._games.lydia.words import card_shorthand, task_words
from solver._games.presentation import Line, Tint
from solver._text import plural

WIDTH = 80
_COLUMN = 39  # two cards to a row, after the side's number
_TINTS: tuple[Tint, ...] = ("red", "blue", "green", "yellow", "cyan", "white")
_KIND_TINTS: tuple[Tint, ...] = ("white", "white", "yellow", "purple")


def draw_board(variant: Variant, state: bytes) -> list[Line]:
    table = variant.unpack(state)
    task = "Game over" if table.phase is Phase.OVER else task_words(table)
    title: list[Line] = [[(f"Lions of Lydia, round {table.round}.", "bold")]]
    if table.trigger and table.phase is not Phase.OVER:
        title.append([("Last turns.", "bold")])
    lines = [*_flow([*title, [(f"{task}.", "")]], 1)]
    lines += _flow(_places(variant, table), 3)
    for number, side in enumerate(table.sides, 1):
        cells = [_market_cell(variant.parts.cards[card]) for card in members(side)]
        lines += _flow(cells or [[("sold out", "dim")]], 0, f"{number} ")
    for seat, score in enumerate(variant.rules.scores(state)):
        lines += _flow(_holdings(variant, table, seat, score), 2)
        lines += _flow(_owned(variant, table, seat), 2, "     ")
    return lines


def _width(line: Line) -> int:
    return sum(len(text) for text, _ in line)


def _flow(cells: Iterable[Line], gap: int, label: str = "") -> Iterator[Line]:
    """Fills lines with whole cells. Without a gap, they stand in two columns."""
    line: Line = []
    margin = " " * len(label)
    for cell in cells:
        space = gap or max(len(label) + _COLUMN - _width(line), 1)
        if line and _width(line) + space + _width(cell) <= WIDTH:
            line += [(" " * space, ""), *cell]
            continue
        if line:
            yield line
        line = [(label, "bold"), *cell] if label else list(cell)
        if _width(line) > WIDTH:  # a custom card can be wordy
            *rows, last = wrap("".join(text for text, _ in line), WIDTH, subsequent_indent=margin)
            for row in rows:
                yield [(row, "")]
            line = [(last, "")]
        label = margin
    yield line


def _merchants(merchants: int) -> Line:
    return [(MERCHANTS.letters[each], _TINTS[each]) for each in spread(merchants)] or [("-", "dim")]


def _places(variant: Variant, table: Table) -> Iterator[Line]:
    for gate, colour in enumerate(COLOURS):
        king = " +king" * ("croesus" in variant.options and table.king == gate)
        heading = f"{'Gates: ' * (gate == 0)}{colour} "
        yield [(heading, "dim"), *_merchants(table.places[gate]), (king, "bold")]
    yield [("Fountain: ", "dim"), *_merchants(table.places[FOUNTAIN])]


def _market_cell(card: Card) -> Line:
    lydian = " +L" * (card.kind is Kind.GOLD)
    face = f" {GOODS.counted(card.cost):<6} {card_shorthand(card, 1)}{lydian}"
    return [(f"{card.name:<8}", _KIND_TINTS[card.kind]), (face, "")]


def _holdings(variant: Variant, table: Table, index: int, score: int) -> Iterator[Line]:
    seat = table.seats[index]
    moving = index == table.turn and table.phase is not Phase.OVER
    yield [(f"{'>' if moving else ' '} p{index + 1} {plural(score, 'pt')}", "bold")]
    goods: Line = [
        (f"{' ' * (good > 0)}{count(seat.goods, good)}{GOODS.letters[good]}", _TINTS[good])
        for good in range(COIN + 1)
    ]
    yield goods
    yard = [("/", "dim"), *_merchants(one(seat.courtyard))] * ("courtyards" in variant.options)
    yield [("bag/yard " if yard else "bag ", "dim"), *_merchants(seat.bag), *yard]
    limit = variant.parts.track[seat.influence].limit
    yield [("influence ", "dim"), (str(seat.influence), "")]
    yield [("cards ", "dim"), (f"{seat.cards.bit_count()}{f'/{limit}' * (limit < NO_LIMIT)}", "")]
    yield [("dev ", "dim"), (f"{seat.developed.bit_count()}/{variant.target}", "")]
    if table.trigger == index + 1:
        yield [("fountain bonus", "good")]


def _owned(variant: Variant, table: Table, index: int) -> Iterator[Line]:
    seat = table.seats[index]
    for number in members(seat.cards):
        card, developed = variant.parts.cards[number], seat.developed >> number & 1
        name = card.name + "+" * developed
        face = card_shorthand(replace(card, points=0), 1 + developed)  # the score has the points
        yield [(name, _KIND_TINTS[card.kind]), (f" ({face})" if face else "", "dim")]

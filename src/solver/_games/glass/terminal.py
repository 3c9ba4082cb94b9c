"""The terminal board."""

from solver._core.games.glass.rules import EMPTY, SOLO_TURNS
from solver._games.glass.sorts import Sorts, lacking
from solver._games.glass.table import WORKERS, Phase, Table
from solver._games.glass.variant import Variant
from solver._games.glass.words import task
from solver._games.presentation import Line

_WIDTH = 80
_GAP = 2


def draw_board(variant: Variant, table: Table) -> list[Line]:
    parts, doing = variant.parts, task(variant, table)
    nobles = [_noble(variant, table, slot) for slot in range(len(table.nobles))]
    contracts = [_contract(variant, table, slot) for slot in range(len(table.contracts))]
    return [
        _heading(variant, table),
        [("Nobles", "bold"), (f"  {len(table.noble_deck)} in the deck{_bribed(table)}", "dim")],
        *_grid(nobles, 4),
        [
            ("Contracts", "bold"),
            (f"  {len(table.contract_deck)} in the deck; cost > experience [bidders]", "dim"),
        ],
        *_grid(contracts, 3),
        *_seats(variant, table),
        *_legend(parts.materials),
        *_legend(parts.kinds),
        [(doing if doing[1].isdigit() else doing[0].upper() + doing[1:], "bold")],
    ]


def _heading(variant: Variant, table: Table) -> Line:
    facts = [f"{variant.target} Fame wins"]
    if len(table.seats) == 1:
        facts.append(f"turn {min(table.round + 1, SOLO_TURNS)} of {SOLO_TURNS}")
    if variant.spend:
        facts.append("nobles use up experience")
    return [("City of Glass", "bold"), (f"  {', '.join(facts)}", "")]


def _bribed(table: Table) -> str:
    return f", {len(table.bribed)} bribed" if table.bribed else ""


def _blank(slot: int, face: int) -> Line:
    return [(f"{slot + 1:>3} {'(empty)' if face == EMPTY else '(to be dealt)'}", "dim")]


def _noble(variant: Variant, table: Table, slot: int) -> Line:
    noble = variant.parts.nobles.faces.get(table.nobles[slot])
    if noble is None:
        return _blank(slot, table.nobles[slot])
    near = not any(lacking(noble.need, table.mover.experience))
    return [
        (f"{slot + 1:>3} ", "dim"),
        *variant.parts.kinds.tinted(noble.need),
        (f" {noble.fame} Fame", "good" if near else "bold"),
    ]


def _contract(variant: Variant, table: Table, slot: int) -> Line:
    parts = variant.parts
    contract = parts.contracts.faces.get(table.contracts[slot])
    if contract is None:
        return _blank(slot, table.contracts[slot])
    bidders = "".join(str(seat + 1) for seat in table.bidders(slot))
    ready = slot in table.mover.bids and not any(lacking(contract.cost, table.mover.materials))
    return [
        (f"{slot + 1:>3} ", "dim"),
        *parts.materials.tinted(contract.cost),
        (" > ", "dim"),
        *parts.kinds.tinted(contract.gain),
        (f" [{bidders}]" if bidders else "", "good" if ready else "bold"),
    ]


def _seats(variant: Variant, table: Table) -> list[Line]:
    rows: list[list[Line]] = [
        [[(title, "dim")] for title in ("", "Fame", "Materials", "Experience", "Workers")]
    ]
    for number, seat in enumerate(table.seats):
        moving = number == table.turn and table.progress.phase != Phase.ENDED
        workers = [str(slot + 1) for slot in seat.bids] + ["free"] * (WORKERS - len(seat.bids))
        rows.append(
            [
                [(f"{'>' if moving else ' '} p{number + 1}", "bold" if moving else "")],
                [(str(seat.fame), "bold")],
                variant.parts.materials.tinted(seat.materials),
                variant.parts.kinds.tinted(seat.experience),
                [(" ".join(workers), "")],
            ]
        )
    widths = [max(map(_length, column)) + _GAP for column in zip(*rows, strict=True)]
    return [_joined(row, widths) for row in rows]


def _legend(sorts: Sorts) -> list[Line]:
    cells: list[Line] = [
        [(sort.letter, sort.colour), (f" {sort.name}", "dim")] for sort in sorts.each
    ]
    return _grid(cells, len(cells), least=0)


def _grid(cells: list[Line], most: int, least: int = 20) -> list[Line]:
    width = max(least, *(_length(cell) + _GAP for cell in cells))
    columns = max(1, min(most, (_WIDTH + _GAP) // width))
    starts = range(0, len(cells), columns)
    return [_joined(cells[start : start + columns], [width] * columns) for start in starts]


def _joined(cells: list[Line], widths: list[int]) -> Line:
    line: Line = []
    for cell, width in zip(cells, widths, strict=False):
        line += [*cell, (" " * (width - _length(cell)), "")]
    return [span for span in line[:-1] if span[0]]


def _length(line: Line) -> int:
    return sum(len(text) for text, _ in line)

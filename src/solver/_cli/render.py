"""Boards and analyses for the terminal. Colour only decorates."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from solver import Position
from solver.text import listing, percent

if TYPE_CHECKING:
    from solver import Analysis, RankedMove

DEFAULT_TOP = 5
LINE_MOVES = 4  # shown after the move itself

# White and black bring their own background, and the rest are mid-tones, so that all of them
# show on light and dark terminals.
STYLES = {
    "": "",
    "bold": "bold",
    "dim": "dim",
    "good": "bold green",
    "white": "grey0 on grey89",
    "blue": "dodger_blue1",
    "green": "green",
    "red": "red",
    "black": "grey100 on grey27",
    "yellow": "dark_goldenrod",
    "purple": "medium_orchid",
    "cyan": "dark_cyan",
}


def console(*, stderr: bool = False) -> Console:
    """A console that prints text as it is given."""
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def board(position: Position) -> Text:
    """The position exactly as given: pass a view to keep secrets."""
    lines = position.diagram()
    rows = [Text.assemble(*((text, STYLES[tint]) for text, tint in line)) for line in lines]
    for row in rows:
        row.rstrip()
    return Text("\n").join(rows)


def notes(warnings: Iterable[str]) -> list[Text]:
    return [Text(f"Note: {note}") for note in warnings]


def outcome(winners: tuple[int, ...]) -> str:
    if not winners:
        return "The game is over, and lost."
    names = listing(f"p{seat}" for seat in winners)
    return f"The game is over: {names} {'wins' if len(winners) == 1 else 'share the win'}."


def analysis(report: "Analysis", top: int | None = DEFAULT_TOP) -> Group:
    """The best moves with win chance, uncertainty and line, then the verdict."""
    parts: list[RenderableType] = []
    winners = report.position.winners
    if winners is not None:
        return Group(Text(outcome(winners), "bold"))
    if report.moves:
        parts += [_ranking(report.moves[:top]), Text(), Text(_verdict(report), "bold")]
    else:
        example = report.position.moves()[0]
        parts.append(Text(f"Chance acts next. Play its outcome, such as `{example}`, for advice."))
    shares = ", ".join(f"p{seat} {percent(share)}" for seat, share in enumerate(report.win, 1))
    parts.append(Text(f"Win chances: {shares}"))
    if report.moves:
        shown = len(report.moves[:top])
        effort = f"{report.nodes:,} nodes in {report.seconds:.2f} s"
        parts.append(Text(f"{shown} of {len(report.moves)} moves shown; {effort}", "dim"))
    return Group(*parts, *notes(report.notes))


def _ranking(moves: Iterable["RankedMove"]) -> Table:
    table = Table(box=None, pad_edge=False, padding=(0, 1), header_style="dim")
    for heading in ("", "win", "+/-"):
        table.add_column(heading, justify="right", no_wrap=True)
    table.add_column("move, then the line expected")
    for rank, ranked in enumerate(moves, 1):
        if ranked.proven:
            win, error = str(ranked.proven), "proven"
        else:
            win = percent(min(max(ranked.win, 0.001), 0.999))
            error = f"{100 * ranked.margin:.1f}"
        line = " > ".join(str(move) for move in ranked.line[: 1 + LINE_MOVES] or [ranked.move])
        words = ranked.move.words
        text = Text.assemble((words[:1].upper() + words[1:], "bold" if rank == 1 else ""), "\n")
        text.append(line, "dim")
        table.add_row(f"{rank}.", win, error, text)
    return table


def _verdict(report: "Analysis") -> str:
    first = report.moves[0]
    if first.proven == "win":
        return f"Best: {first.move}. It wins by force."
    if first.proven == "loss":
        return f"Best: {first.move}. It loses against best play."
    if len(report.moves) == 1:
        return f"Best: {first.move}. It is the only move."
    if report.too_close:
        return f"Best: {first.move}, but too close to call against {report.moves[1].move}."
    return f"Best: {first.move}."

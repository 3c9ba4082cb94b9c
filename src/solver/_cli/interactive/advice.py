"""A search's advice in a few lines, to fit under the board."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from rich.console import Console
from rich.text import Text

import solver
from solver import Analysis, Outlook, Position, RankedMove
from solver._cli import render
from solver._cli.interactive.terminal import Terminal
from solver._text import percent

GAINS = 4  # named in the plan, for all seats together


class Room(NamedTuple):
    """What a screen has left between the board and the prompt."""

    console: Console
    rows: int

    def holds(self, lines: list[Text]) -> bool:
        return sum(len(line.wrap(self.console, self.console.width)) for line in lines) <= self.rows


def room(terminal: Terminal, view: Position) -> Room | None:
    """None for a pipe, which has no height."""
    rows = terminal.console.height - len(view.diagram()) - 1
    return Room(terminal.console, rows) if terminal.interactive else None


def lines(report: Analysis, room: Room | None = None) -> list[Text]:
    """The best move, the runner-up and the outlook, less what the room cannot hold."""
    outlook = solver.outlook(report)
    choice = list(_choice(report.moves[0], outlook))
    why = render.why(outlook, named=False)
    rest = render.ahead(outlook, max(GAINS // report.position.players, 1))
    if room is None or room.holds(choice + why + rest):
        return choice + why + rest
    # The threat leads the outlook, and always stays. A mere difference is the first to go.
    kept, more = rest[:1], Text("`hint` says more.", "dim")
    for line in rest[1:] + why if outlook.too_close else why + rest[1:]:
        if room.holds([*choice, *kept, line, more]):
            kept.append(line)
    shown = choice + [line for line in why + rest if line in kept]
    # With no row to spare, the pointer goes at the end of a line that has room for it.
    tails = ([*shown[:n], shown[n] + " " + more, *shown[n + 1 :]] for n in range(len(shown)))
    return next(filter(room.holds, [[*shown, more], *reversed(list(tails))]), shown)


def completion_lines(report: Analysis) -> list[Text]:
    """For the choice after a draw. It has no outlook, whose games would not know the draw."""
    first, second = report.moves[:2]
    return [_best(first), _runner_up(second, report.too_close)]


def _best(first: RankedMove) -> Text:
    best = f"Best ({_chances(first)}): "
    return Text.assemble((best, "bold"), first.move.words, (f" [{first.move}]", "dim"))


def _runner_up(second: RankedMove, too_close: bool) -> Text:
    close = ", too close to call" if too_close else ""
    return Text(f"Runner-up ({_chances(second)}{close}): {second.move.words}")


def _choice(first: RankedMove, outlook: Outlook) -> Iterator[Text]:
    """The best move in words, the rest of its turn, and the runner-up."""
    yield _best(first)
    rest = list(takewhile(lambda move: move.seat == first.move.seat, first.line[1:]))
    if rest:
        yield Text(f"Then: {', '.join(map(str, rest))}")
    if second := outlook.runner_up:
        yield _runner_up(second, outlook.too_close)


def _chances(ranked: RankedMove) -> str:
    if ranked.proven:
        return "wins by force" if ranked.proven == "win" else "loses by force"
    win = percent(min(max(ranked.win, 0.001), 0.999))
    return f"{win} +/- {max(100 * ranked.margin, 1):.0f} to win"

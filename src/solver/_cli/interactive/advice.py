"""A search's advice in a few lines, to fit under the board."""

from collections.abc import Iterator
from itertools import takewhile

from rich.text import Text

import solver
from solver import Analysis, RankedMove
from solver.text import percent


def choice(report: Analysis) -> Iterator[Text]:
    """The best move in words, the rest of its turn, and the runner-up."""
    first, *others = report.moves
    best = f"Best ({_chances(first)}): "
    yield Text.assemble((best, "bold"), first.move.words, (f" [{first.move}]", "dim"))
    rest = list(takewhile(lambda move: move.seat == first.move.seat, first.line[1:]))
    if rest:
        yield Text(f"Then: {', '.join(map(str, rest))}")
    if others:
        close = ", too close to call" if report.too_close else ""
        yield Text(f"Runner-up ({_chances(others[0])}{close}): {others[0].move.words}")


def outlook(report: Analysis) -> Iterator[Text]:
    """What each rival threatens, and whether the game is about to end."""
    threats, reply, clock = solver.outlook(report)
    if threats:
        yield Text(f"Threat: {'; '.join(f'p{seat} {threats[seat]}' for seat in threats)}.")
    elif reply:
        yield Text(f"Threat: the reply may be to {reply.words}.")
    yield Text(clock)


def _chances(ranked: RankedMove) -> str:
    if ranked.proven:
        return "wins by force" if ranked.proven == "win" else "loses by force"
    return f"{percent(min(max(ranked.win, 0.001), 0.999))} to win"

"""A search's advice in a few lines, to fit under the board."""

from collections.abc import Iterator
from itertools import takewhile

from rich.text import Text

from solver._cli.render import percent
from solver._engine.report import Analysis, RankedMove
from solver._games.guide import guide_to


def choice(report: Analysis) -> Iterator[Text]:
    """The best move in words, the rest of its turn, and the runner-up."""
    first, *others = report.moves
    best = f"Best ({_chances(first)}): "
    yield Text.assemble((best, "bold"), first.move.words, (f" [{first.move}]", "dim"))
    mover, rules = report.position.turn or 0, report.position._game.rules
    rest = list(takewhile(lambda move: rules.to_act(move._state) == mover - 1, first.line[1:]))
    if rest:
        yield Text(f"Then: {', '.join(map(str, rest))}")
    if others:
        close = ", too close to call" if report.too_close else ""
        yield Text(f"Runner-up ({_chances(others[0])}{close}): {others[0].move.words}")


def outlook(report: Analysis) -> Iterator[Text]:
    """What each rival threatens, and whether the game is about to end."""
    position, best = report.position, report.moves[0]
    game, state, mover = position._game, position._state, position.turn or 0
    rivals = [(mover + step) % position.players for step in range(position.players - 1)]
    threats = [(seat, guide_to(game).threat(state, seat)) for seat in rivals]
    words = "; ".join(f"p{seat + 1} {threat}" for seat, threat in threats if threat)
    replies = [move for move in best.line if game.rules.to_act(move._state) in rivals]
    if words or replies:
        yield Text(f"Threat: {words or f'the reply may be to {replies[0].words}'}.")
    yield Text(guide_to(game).clock(state, best.move._steps))


def _chances(ranked: RankedMove) -> str:
    if ranked.proven:
        return "wins by force" if ranked.proven == "win" else "loses by force"
    return f"{percent(min(max(ranked.win, 0.001), 0.999))} to win"

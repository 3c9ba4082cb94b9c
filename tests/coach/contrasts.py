"""The differences between two moves as the coach lists them, before a search tests any."""

from dataclasses import replace

import solver
from solver._coach.differences import Contrast
from solver._coach.reason_text import reason
from solver._engine.engine import InternalEngine
from solver._engine.playouts import PlayedOut
from solver._jobs import finish

GAME_DECISIONS = 100  # for the fewest quick games


def accounts(position, better, played):
    """Both moves' options and accounts. A move may go on with its line, as in `a; b; c`."""
    view = position.view(position.turn)
    playouts, options = InternalEngine(seed=1, memory=16).playouts(view, 0), []
    for text, win in (better, 0.6), (played, 0.4):
        line, now = [], view
        for move in str(text).split("; "):
            line.append(now.parse_move(move))
            now = now.play(line[-1])
        ranked = solver.RankedMove(line[0], win, 0.01, None, tuple(line), 1)
        games = finish(playouts.play(replace(ranked, line=ranked.line[:1]), GAME_DECISIONS))
        options.append(finish(playouts.option(PlayedOut(ranked, games))))
    return options, [finish(playouts.account(*pair)) for pair in (options, options[::-1])]


def reasons(position, better, played):
    """By topic, the weightiest first: the reason if that difference proved to be the cause."""
    contrast = Contrast(position.turn - 1, *accounts(position, better, played))
    found = {}
    for cause in contrast.differences:
        others = [each for each in contrast.differences if each is not cause]
        found[cause.effect.topic] = str(reason(contrast, [cause], others))
    return found


def first_reason(position, better, played):
    return next(iter(reasons(position, better, played).values()))

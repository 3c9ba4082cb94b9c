"""What a player should know besides the best move: why, the plan, the threat and the clock."""

import os
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from solver._coach.plans import Plan, Prospect, key_prospects, key_words, plan_of
from solver._coach.playouts import Future, Futures
from solver._coach.reasons import Contrast
from solver._coach.threats import Threat, threat_of
from solver._engine.report import Analysis, RankedMove
from solver._engine.settings import Settings
from solver._errors import InputError
from solver._games.explainer import explainer_for
from solver._model.position import Move, event_of

DECISIONS = 5000  # of the games played out after each of the two leading moves
FULL_EFFORT = 2000  # nodes; a shorter search gets a shorter outlook, down to the least share
LEAST_EFFORT = 0.2


@dataclass(frozen=True, slots=True)
class Outlook:
    runner_up: RankedMove | None  # the best move that is another choice
    too_close: bool  # whether another run might well prefer it
    reason: str  # why the best move beats it; empty without one
    plan: Plan
    threat: Threat | None
    key: tuple[Prospect, ...]  # on an opening, what the winner most often gets
    clock: str  # whether this is the last round, and when the game ends

    def lines(self, most: int = 3) -> list[str]:
        """All but the reason, in sentences. The plan names up to `most` gains for each seat."""
        threat, key = str(self.threat or ""), key_words(self.key) if self.key else ""
        return [line for line in (threat, self.plan.gains(most), self.clock, key) if line]

    def to_dict(self) -> dict[str, Any]:
        return {
            "runner_up": self.runner_up and str(self.runner_up.move),
            "too_close": self.too_close,
            "reason": self.reason,
            "plan": self.plan.to_dict(),
            "threat": self.threat and self.threat.to_dict(),
            "key": [one.to_dict() for one in self.key],
            "clock": self.clock,
        }


def outlook(
    analysis: Analysis, *, seed: int = 0, evaluator: str | os.PathLike[str] | None = None
) -> Outlook:
    """Explains an analysis, from what its mover can know. The same arguments give the same one."""
    leaders = [ways[0] for ways in choices(analysis)[:2]]
    if not leaders:
        raise InputError("analysis", "no seat is to move in its position")
    if not isinstance(evaluator, str | os.PathLike | None):
        raise InputError("evaluator", f"give a name or a file's path, not {evaluator!r:.60}")
    checked = Settings(seed=seed, evaluator=evaluator and os.fspath(evaluator))
    futures = Futures(*event_of(leaders[0].move)[:2], checked.seed or 0, checked.evaluator)
    effort = effort_for(analysis)
    games = [futures.after(ranked, int(DECISIONS * effort)) for ranked in leaders]
    duel = replace(analysis, moves=tuple(leaders))
    return outlook_of(duel, futures, games, duel.too_close)


def outlook_of(
    duel: Analysis, futures: Futures, games: Sequence[Sequence[Future]], too_close: bool
) -> Outlook:
    """For an analysis cut down to its one or two leaders, and the games after each."""
    (best, *others), explainer = duel.moves, futures.explainer
    contrast = Contrast(futures, best, others[0], games[0], games[1]) if others else None
    both = [game for after in games for game in after]
    game, steps = futures.game, event_of(best.move).steps
    plan, clock = (
        plan_of(games[0], futures.prizes, futures.seat),
        explainer.clock(futures.view, steps),
    )
    settled = game.last_round(futures.view) or game.last_round(_result(best.move))
    if plan.high > 1 or not (settled or game.rules.seats == 1):
        clock += f" {plan.length()}"
    return Outlook(
        runner_up=others[0] if others else None,
        too_close=too_close,
        reason=contrast.words(too_close) if contrast else "",
        plan=plan,
        threat=threat_of(futures, best, duel.win, effort_for(duel)),
        key=key_prospects(both, futures.prizes) if explainer.is_opening(futures.view) else (),
        clock=clock,
    )


def effort_for(analysis: Analysis) -> float:
    return min(max(analysis.nodes / FULL_EFFORT, LEAST_EFFORT), 1)


def choices(analysis: Analysis) -> list[tuple[RankedMove, ...]]:
    """The ranked moves, with those together that are one choice to a player, each best first.

    Those are the ways to pay or to give tokens back, and moves that lead to the same position.
    """
    if not isinstance(analysis, Analysis):
        raise InputError("analysis", f"give an Analysis, as from analyse(), not {analysis!r:.60}")
    if not analysis.moves:
        return []
    choice_of = explainer_for(event_of(analysis.moves[0].move).game).choice
    found: list[list[RankedMove]] = []
    rows: dict[Hashable, list[RankedMove]] = {}
    for ranked in analysis.moves:
        keys = choice_of(event_of(ranked.move).steps), _result(ranked.move)
        row = rows.get(keys[0]) or rows.get(keys[1]) or []
        if not row:
            found.append(row)
            rows[keys[0]] = row
        rows.setdefault(keys[1], row)
        row.append(ranked)
    return list(map(tuple, found))


def _result(move: Move) -> bytes:
    game, state, steps = event_of(move)
    return game.rules.after(state, steps)

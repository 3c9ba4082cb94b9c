"""What a player should know besides the best move: why, the plan, the threat and the clock."""

import os
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from math import hypot
from typing import Any

from solver._coach.plans import Plan, Prospect, key_prospects, key_sentence, plan_of
from solver._coach.playouts import Future, Futures, effort_for
from solver._coach.reasons import Fact, facts_of, text_of
from solver._coach.sentences import Sentence, say
from solver._coach.threats import Threat, threat_of
from solver._engine.report import Analysis, RankedMove
from solver._engine.settings import Settings
from solver._errors import InputError
from solver._model.position import event_of

DECISIONS = 5000  # of the games played out after each of the two leading moves


@dataclass(frozen=True, slots=True)
class Outlook:
    runner_up: RankedMove | None  # the best move that is another choice
    too_close: bool  # whether the two cannot be told apart
    facts: tuple[Fact, ...]  # why the best move beats it, or if too close how it differs
    plan: Plan
    threat: Threat | None
    key: tuple[Prospect, ...]  # on an opening, what the winner most often gets
    clock: Sentence  # whether this is the last round, and when the game ends

    @property
    def reason(self) -> str:
        """The facts as one text."""
        return text_of(self.facts)

    def sentences(self, most: int = 3) -> list[Sentence]:
        """All but the reason. The plan names up to `most` gains for each seat."""
        threat = self.threat and self.threat.sentence
        key = key_sentence(self.key) if self.key else None
        return [one for one in (threat, self.plan.gains(most), self.clock, key) if one]

    def lines(self, most: int = 3) -> list[str]:
        return [sentence.line for sentence in self.sentences(most)]

    def to_dict(self) -> dict[str, Any]:
        return {
            "runner_up": self.runner_up and str(self.runner_up.move),
            "too_close": self.too_close,
            "reason": self.reason,
            "facts": [fact.to_dict() for fact in self.facts],
            "plan": self.plan.to_dict(),
            "threat": self.threat and self.threat.to_dict(),
            "key": [one.to_dict() for one in self.key],
            "clock": str(self.clock),
            "sentences": [sentence.to_dict() for sentence in self.sentences()],
        }


def outlook(
    analysis: Analysis, *, seed: int = 0, evaluator: str | os.PathLike[str] | None = None
) -> Outlook:
    """Explains an analysis, from what its mover can know. The same arguments give the same one."""
    if not isinstance(analysis, Analysis):
        raise InputError("analysis", f"give an Analysis, as from analyse(), not {analysis!r:.60}")
    leaders = tuple(ways[0] for ways in analysis.choices[:2])
    if not leaders:
        raise InputError("analysis", "no seat is to move in its position")
    checked = Settings(seed=seed, evaluator=evaluator_name(evaluator))
    game, view, _ = event_of(leaders[0].move)
    futures = Futures(game, view, checked.seed or 0, effort_for(analysis.nodes), checked.evaluator)
    with closing(futures):
        games = [futures.after(ranked, DECISIONS) for ranked in leaders]
        duel = replace(analysis, moves=leaders)
        return outlook_of(duel, futures, games, duel.too_close)


def margin_between(first: RankedMove, second: RankedMove) -> float:
    return 0.0 if first.move == second.move else min(hypot(first.margin, second.margin), 1.0)


def within_margin(leaders: Sequence[RankedMove]) -> bool:
    if len(leaders) < 2 or any(ranked.proven for ranked in leaders):
        return False
    return leaders[0].win - leaders[1].win <= margin_between(*leaders)


def evaluator_name(evaluator: str | os.PathLike[str] | None) -> str | None:
    if not isinstance(evaluator, str | os.PathLike | None):
        raise InputError("evaluator", f"give a name or a file's path, not {evaluator!r:.60}")
    return None if evaluator is None else os.fspath(evaluator)


def outlook_of(
    duel: Analysis, futures: Futures, games: Sequence[Sequence[Future]], too_close: bool
) -> Outlook:
    """For an analysis cut down to its one or two leaders, and the games after each."""
    best, runner_up, *_ = *duel.moves, None
    plan = plan_of(games[0], futures.prizes, futures.seat)
    opening = futures.explainer.is_opening(futures.view)
    return Outlook(
        runner_up=runner_up,
        too_close=too_close,
        facts=facts_of(futures, best, runner_up, games, too_close) if runner_up else (),
        plan=plan,
        threat=threat_of(futures, best, duel.win),
        key=key_prospects([one for own in games for one in own], futures.prizes) if opening else (),
        clock=_clock(futures, best, plan),
    )


def _clock(futures: Futures, best: RankedMove, plan: Plan) -> Sentence:
    game, view, steps = event_of(best.move)
    clock, solo = futures.explainer.last_round_sentence(view, steps), game.rules.seats == 1
    settled = solo or game.last_round(view) or game.last_round(game.rules.after(view, steps))
    if settled and plan.high == 1:
        return say("{}", clock)
    return say("{} {}", clock, plan.length().spans)

"""What a player should know besides the best move: why, the plan, the threat, and the end."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from solver._coach.plans import Plan, Prospect, key_prospects, key_sentence, plan_of
from solver._coach.reasons import Fact, facts_from_games
from solver._coach.sentences import Sentence, say
from solver._coach.threats import Threat, threat_of
from solver._engine.engine import Engine, InternalEngine
from solver._engine.playouts import PlayoutResult, Playouts
from solver._engine.report import Analysis, RankedMove
from solver._errors import InputError
from solver._model.explaining import is_opening, last_round_sentence
from solver._model.position import Move

DECISIONS = 5000  # in the games played out after each of the two leading moves


@dataclass(frozen=True, slots=True)
class Outlook:
    """The explanation of a position's best move."""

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
        return " ".join(str(fact.sentence) for fact in self.facts)

    def sentences(self, most: int = 3) -> list[Sentence]:
        """All but the reason. The plan names up to `most` gains for each seat."""
        threat = self.threat.sentence if self.threat else None
        key = key_sentence(self.key) if self.key else None
        return list(filter(None, [threat, self.plan.gains(most), self.clock, key]))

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
            "key": [prospect.to_dict() for prospect in self.key],
            "clock": str(self.clock),
            "sentences": [sentence.to_dict() for sentence in self.sentences()],
        }


def outlook(
    analysis: Analysis, *, seed: int = 0, evaluator: str | os.PathLike[str] | None = None
) -> Outlook:
    """Explains an analysis, from what its mover can know. The same arguments give the same one."""
    if not isinstance(analysis, Analysis):
        raise InputError("analysis", f"give an Analysis, as from analyse(), not {analysis!r:.60}")
    leaders = replace(analysis, moves=tuple(group[0] for group in analysis.choices[:2]))
    if leaders.best is None:
        raise InputError("analysis", "no seat is to move in its position")
    with InternalEngine(seed=0 if seed is None else seed, evaluator=evaluator) as engine:
        playouts = engine.playouts(leaders.best.position, analysis.nodes)
        games = [playouts.play(ranked, DECISIONS) for ranked in leaders.moves]
        return outlook_from_games(engine, playouts, leaders, games, leaders.too_close)


def outlook_from_games(
    engine: Engine,
    playouts: Playouts,
    leaders: Analysis,
    games: Sequence[Sequence[PlayoutResult]],
    too_close: bool,
) -> Outlook:
    """`leaders` is an analysis cut down to its one or two best moves, and `games` follow each."""
    best, runner_up, *_ = *leaders.moves, None
    plan = plan_of(games[0], playouts.prizes, playouts.seat)
    all_games = [game for after_move in games for game in after_move]
    return Outlook(
        runner_up=runner_up,
        too_close=too_close,
        facts=facts_from_games(playouts, best, runner_up, games, too_close) if runner_up else (),
        plan=plan,
        threat=threat_of(engine, playouts, best, leaders.win),
        key=key_prospects(all_games, playouts.prizes) if is_opening(playouts.view) else (),
        clock=_game_end_sentence(best.move, plan),
    )


def _game_end_sentence(best: Move, plan: Plan) -> Sentence:
    view = best.position
    end_is_fixed = view.players == 1 or view.last_round or view.play(best).last_round
    if end_is_fixed and plan.high == 1:
        return say("{}", last_round_sentence(best))
    return say("{} {}", last_round_sentence(best), plan.length().spans)

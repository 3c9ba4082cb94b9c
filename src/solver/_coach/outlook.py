"""What a player should know besides the best move: why, the plan, the threat, and the end."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from solver._coach.plans import Plan, Prospect, key_prospects, key_sentence, plan_of
from solver._coach.reasons import DECISIONS, CauseFinder, Fact, Reason
from solver._coach.threats import Threat, threat_of
from solver._engine.engine import Engine, InternalEngine
from solver._engine.playouts import PlayedOut, Playouts
from solver._engine.report import Analysis, RankedMove
from solver._errors import InputError
from solver._jobs import blocking
from solver._model.explaining import Sentence, is_opening, last_round_sentence, say
from solver._model.position import Move

TEST_NODES = 1200  # for each search that tests a cause; fewer than for a mistake, to answer at once
RUNNER_UP_DECISIONS = 2000  # fewer than after the best move, whose games also give the plan


@dataclass(frozen=True, slots=True)
class Outlook:
    """The explanation of a position's best move."""

    runner_up: RankedMove | None  # the best move that is another choice
    too_close: bool  # whether the two cannot be told apart
    facts: tuple[Fact, ...]  # the cause and its details, or if too close how the moves differ
    plan: Plan
    threat: Threat | None
    key: tuple[Prospect, ...]  # on an opening, what the winner most often gets
    clock: Sentence  # whether this is the last round, and when the game ends
    hint: Sentence  # what the best move is for, in one sentence for a beginner

    @property
    def reason(self) -> str:
        """The cause, in a sentence or two. It is empty if there is no other move."""
        return str(self.facts[0].sentence) if self.facts else ""

    def sentences(self, most: int = 3) -> list[Sentence]:
        """All but the reason. The plan names up to `most` prizes for each seat."""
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
            "hint": self.hint.to_dict(),
            "sentences": [sentence.to_dict() for sentence in self.sentences()],
        }


@blocking
async def outlook(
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
        efforts = zip(leaders.moves, (DECISIONS, RUNNER_UP_DECISIONS), strict=False)
        moves = [PlayedOut(ranked, await playouts.play(ranked, work)) for ranked, work in efforts]
        reason = await reason_for_best(playouts, moves, leaders.too_close, TEST_NODES)
        return await outlook_of(engine, playouts, moves, leaders.win, leaders.too_close, reason)


async def reason_for_best(
    playouts: Playouts, leaders: Sequence[PlayedOut], too_close: bool, test_nodes: int
) -> Reason:
    """`leaders` are the best move and the runner-up, if there is one."""
    if len(leaders) == 1:
        return Reason(())
    finder = CauseFinder(playouts, leaders[0], leaders[1], test_nodes)
    return await (finder.difference() if too_close else finder.reason())


async def outlook_of(
    engine: Engine,
    playouts: Playouts,
    leaders: Sequence[PlayedOut],
    shares: Sequence[float],
    too_close: bool,
    reason: Reason,
) -> Outlook:
    """The plan comes from the same games as the reason, and the threat from the same `shares`."""
    best = leaders[0]
    plan = plan_of(playouts, best)
    all_games = [game for leader in leaders for game in leader.games]
    return Outlook(
        runner_up=leaders[1].ranked if len(leaders) > 1 else None,
        too_close=too_close,
        facts=reason.facts,
        plan=plan,
        threat=await threat_of(engine, playouts, best.ranked, shares),
        key=key_prospects(all_games, playouts.prizes) if is_opening(playouts.view) else (),
        clock=_game_end_sentence(best.ranked.move, plan),
        hint=reason.hint or await _hint(playouts, best),
    )


async def _hint(playouts: Playouts, best: PlayedOut) -> Sentence:
    if best.ranked.proven == "win":
        return say("It wins by force.")
    if best.ranked.proven == "loss":
        return say("Even this move loses against the best play.")
    return await playouts.purpose(best) or say("It keeps the best chance to win.")


def _game_end_sentence(best: Move, plan: Plan) -> Sentence:
    view = best.position
    end_is_fixed = view.players == 1 or view.last_round or view.play(best).last_round
    if end_is_fixed and plan.high == 1:
        return say("{}", last_round_sentence(best))
    return say("{} {}", last_round_sentence(best), plan.length().spans)

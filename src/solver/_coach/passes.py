"""Spends a review's searches: a first pass, then deeper looks where something is in doubt."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from solver._coach.duel import Duel, duel_with_draws
from solver._coach.luck import luck_of
from solver._coach.mainline import Decision
from solver._coach.report import Shares, totals
from solver._coach.searches import Limit, Searches
from solver._coach.strength import first_losses
from solver._model.position import Move, Position, event_of, position_of, unpacked


class Depth(NamedTuple):
    """Lengths of search, as parts of the longest."""

    scan: float  # of all moves
    each: float  # of the move played, and of its rival
    luck: float  # of all the outcomes of one draw together


class Effort(NamedTuple):
    longest: Limit
    depths: tuple[Depth, ...]
    spare: float  # for the deeper looks, in longest searches

    @property
    def deeper_steps(self) -> int:
        """How long the deeper looks take, in moves of the first pass."""
        scan, each, luck = self.depths[0]
        return round(self.spare / (scan + 2 * each + luck))


LONGEST_NODES = 300_000
FULL_MOVES = 60  # a longer game has a lighter first pass
SPARE, SPARE_A_MOVE = 32, 2
DOUBT = 0.025  # a loss or a jump below this gets no deeper look
SETTLED = 2.5  # each look makes a doubt this many times less urgent
ROUND = 8  # looks between two reckonings; a constant, so that threads change nothing
HEAD_START = 8  # a search one move later is worth this many times its nodes


def effort_for(moves: int, time: float | None, nodes: int | None, threads: int) -> Effort:
    if time is None and nodes is None:
        first = 0.08 * min(1, FULL_MOVES / max(moves, 1))
        depths = Depth(first, first / 2, first / 4), Depth(0.2, 0.2, 0.2), Depth(0.5, 1, 1)
        return Effort(Limit(None, LONGEST_NODES), depths, min(SPARE, SPARE_A_MOVE * moves))
    # The first pass takes about one search a move, and the deeper looks another on each thread.
    spare = max(moves, 12) if time is None else 0.9 * moves * threads
    return Effort(Limit(time, nodes), (Depth(0.5, 0.25, 0.25), Depth(1, 1, 1)), spare)


@dataclass(slots=True)
class Study:
    """What the searches so far say of one decision."""

    decision: Decision
    duel: Duel
    luck: Shares
    first_loss: float
    level_losses: tuple[float, ...]
    depth: int = 0
    luck_depth: int = 0


class Verdict(NamedTuple):
    duel: Duel  # as later positions have corrected it
    win: Shares  # before the move, with best play
    jump: float  # from the move's own search to the next position, beyond the luck


class Look(NamedTuple):
    urgency: float
    cost: float
    task: Callable[[], None]


class Passes:
    def __init__(self, effort: Effort, searches: Searches) -> None:
        self.effort, self.searches = effort, searches
        self.studies: list[Study] = []

    def first(self, decisions: Sequence[Decision]) -> Iterator[int]:
        """Yields the moves done."""
        for study in self.searches.run(partial(self._study, one) for one in decisions):
            self.studies.append(study)
            yield len(self.studies)

    def deeper(self, result: Shares) -> Iterator[float]:
        """Yields the part of the spare searches that is spent."""
        left = self.effort.spare
        while True:
            chosen: list[Look] = []
            for look in sorted(self._looks(result), key=lambda look: -look.urgency):
                if len(chosen) < ROUND and look.cost <= left:
                    chosen.append(look)
                    left -= look.cost
            if not chosen:
                return
            chosen.sort(key=lambda look: -look.cost)  # so that no thread ends long after the rest
            for done, _ in enumerate(self.searches.run(look.task for look in chosen), 1):
                yield 1 - (left + sum(look.cost for look in chosen[done:])) / self.effort.spare

    def verdicts(self, result: Shares) -> list[Verdict]:
        """From the last move back, so that a correction can pass through several."""
        found: list[Verdict] = []
        after, backing = result, 0.0
        later: Decision | None = None
        for study in reversed(self.studies):
            decision, own = study.decision, study.duel
            changes = [study.luck, *([own.completion.effect] if own.completion else [])]
            expected = map(sum, zip(own.shares, *changes, strict=True))
            jump = max(abs(a - b) for a, b in zip(after, expected, strict=True))
            nodes = self.effort.depths[study.depth].each
            known = later and _foreseen(decision, later) and HEAD_START * backing >= nodes
            if known and not own.played.proven:
                own = own.revised(after)
            after = own.win
            backing = 1 if own.leader.proven else max(nodes, backing if known else 0)
            found.append(Verdict(own, after, jump))
            later = decision
        return found[::-1]

    def luck(
        self, draws: Sequence[Move], seats: int, depth: int = 0, move: Move | None = None
    ) -> Shares:
        limit = self.effort.longest.times(self.effort.depths[depth].luck / max(len(draws), 1))
        return totals(list(luck_of(draws, limit, self.searches, move)), seats)

    def value(self, position: Position) -> Shares:
        return self.searches.analyse(
            position, self.effort.longest.times(self.effort.depths[0].scan)
        ).win

    def _looks(self, result: Shares) -> Iterator[Look]:
        depths, before = self.effort.depths, 0.0
        for study, (own, _, jump) in zip(self.studies, self.verdicts(result), strict=True):
            # A jump may be the fault of the position on either side of it.
            doubt = max(own.grade.loss, jump, before)
            exact = own.played.proven and own.leader.proven and not own.completion
            if doubt > DOUBT and study.depth + 1 < len(depths) and not exact:
                scan, each, _ = depths[study.depth + 1]
                task = partial(self._look_again, study)
                # Every suspected mistake has its second look before any has a third.
                unchecked = study.depth == 0 and not own.grade.sound
                yield Look(unchecked + doubt / SETTLED**study.depth, scan + 2 * each, task)
            seen = any(draw.secret_of is None for draw in study.decision.draws)
            if jump > DOUBT and study.luck_depth + 1 < len(depths) and seen:
                task = partial(self._draw_again, study)
                yield Look(
                    jump / SETTLED**study.luck_depth, depths[study.luck_depth + 1].luck, task
                )
            before = 0.0 if own.revision else jump

    def _study(self, decision: Decision) -> Study:
        luck = self.luck(decision.draws, decision.position.players, move=decision.move)
        limit, each, _ = map(self.effort.longest.times, self.effort.depths[0])
        scan = self.searches.analyse(decision.position, limit)
        losses = first_losses(scan, decision.move, limit, self.searches)
        duel = duel_with_draws(scan, decision.move, decision.draws, self.searches, each)
        return Study(decision, duel, luck, *losses)

    def _look_again(self, study: Study) -> None:
        decision, rival = study.decision, study.duel.rival
        limit, each, _ = map(self.effort.longest.times, self.effort.depths[study.depth + 1])
        scan = self.searches.analyse(decision.position, limit)
        study.duel = duel_with_draws(
            scan, decision.move, decision.draws, self.searches, each, rival.move if rival else None
        )
        study.depth += 1

    def _draw_again(self, study: Study) -> None:
        decision, depth = study.decision, study.luck_depth + 1
        study.luck = self.luck(decision.draws, len(study.luck), depth, decision.move)
        study.luck_depth = depth


def _foreseen(decision: Decision, later: Decision) -> bool:
    """Whether the next position was searched knowing just what this mover knew."""
    game, view = unpacked(decision.position.view(decision.seat))
    after = game.rules.after(view, event_of(decision.move).steps)
    drew = decision.draws or decision.move.before_draw
    return not drew and position_of(game, after) == later.position.view(later.seat)

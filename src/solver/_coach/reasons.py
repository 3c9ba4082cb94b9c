"""Why one move is better than another: one cause that a search has tested, and then the details.

The game lists the visible differences between the two moves. Each is taken away in turn, and both
positions are searched again. The cause is the difference without which most of the gap is gone.
The details come from quick games after each move, in pairs that share their decks. Seats count
from 0 here, except in a `Fact`.
"""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from math import log
from statistics import fmean
from typing import Any, NamedTuple

from solver._coach.sentences import Sentence, give_or_take, joined, say, seat_name, whole_percent
from solver._engine.engine import InternalEngine
from solver._engine.playouts import PlayedOut, Playouts
from solver._engine.report import RankedMove
from solver._jobs import blocking
from solver._model.explaining import (
    MAX_WORDS,
    Cause,
    Prize,
    Spot,
    action_phrase,
    prizes_won,
    score_unit,
    shortfall,
)
from solver._model.position import Move
from solver._stats import Z_90, standard_error

DECISIONS = 5000  # in the games played out after each move
TEST_NODES = 8000  # for each search of a counterfactual
MAX_CAUSES = 12  # that are tested
# If those searches see less than this part of the gap, they are made RETRY_FACTOR times as long.
MIN_GAP_SEEN, RETRY_FACTOR = 0.4, 2
MIN_GAP = 0.01  # a smaller gap is too slight to be shared out among causes
MIN_SHARE = 0.5  # of the gap, for a difference to be the cause
MIN_SHARE_MENTIONED = 0.2  # for a difference to be named as a part of the reason
SIMILAR_SHARE = 0.25  # among causes this close to the largest, the game's order decides
ODDS_PADDING = 0.05  # added to both sides of the odds, so that a proven result has finite odds
MIN_ERRORS = 3.0  # standard errors, for a statistic to be told; the largest of many is picked
MIN_CHANCE, MIN_LEAD = 0.15, 0.1  # the smallest differences that are told


@dataclass(frozen=True, slots=True)
class Fact:
    """The cause of a gap between two moves, or one of its details. docs/advice.md has the kinds."""

    kind: str
    sentence: Sentence
    seat: int | None = None
    prize: Prize | None = None
    move: Move | None = None
    values: tuple[float, float] | None = None  # after the better move, and after the other
    margin: float = 0.0  # of their difference; 0 for what can be counted on the board
    colour: str | None = None  # of the pile, for the kind "bank"
    spots: tuple[Spot, ...] = ()  # what to light up on the board

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "seat": self.seat,
            "prize": self.prize and self.prize.to_dict(),
            "move": self.move and self.move.to_dict(),
            "values": self.values and [round(value, 3) for value in self.values],
            "margin": round(self.margin, 3),
            "colour": self.colour,
            "spots": [spot._asdict() for spot in self.spots],
            "sentence": self.sentence.to_dict(),
        }


class Reason(NamedTuple):
    facts: tuple[Fact, ...]  # the cause, and then the details
    hint: Sentence | None = None  # the cause for a beginner, if it has such a form


class TestedCause(NamedTuple):
    cause: Cause
    share: float  # the part of the gap that is gone without it, at most 1
    wins: tuple[float, float] | None  # in its counterfactual; None if it needed no search


class PairedMeans(NamedTuple):
    """A figure's mean after the better move and after the other, and the difference's error."""

    better: float
    other: float
    error: float

    @classmethod
    def of(cls, pairs: Iterable[tuple[float, float]]) -> "PairedMeans":
        better, other = zip(*pairs, strict=True)
        gaps = [a - b for a, b in zip(better, other, strict=True)]
        return cls(fmean(better), fmean(other), standard_error(gaps, prior_squares=1))

    @property
    def gap(self) -> float:
        return self.better - self.other

    @property
    def margin(self) -> float:
        return Z_90 * self.error

    def exceeds(self, least: float) -> bool:
        return abs(self.gap) >= max(least, MIN_ERRORS * self.error)


@blocking
async def explain(
    better: RankedMove,
    played: RankedMove,
    *,
    seed: int = 0,
    evaluator: str | os.PathLike[str] | None = None,
) -> tuple[Fact, ...]:
    """Why `better` beats `played`. The first fact is the cause, and the others are details."""
    with InternalEngine(seed=seed, evaluator=evaluator) as engine:
        playouts = engine.playouts(better.move.position, better.nodes + played.nodes)
        moves = [
            PlayedOut(ranked, await playouts.play(ranked, DECISIONS)) for ranked in (better, played)
        ]
        return (await CauseFinder(playouts, moves[0], moves[1], TEST_NODES).reason()).facts


class CauseFinder:
    """Finds and words the reason why one move beats another."""

    def __init__(
        self, playouts: Playouts, better: PlayedOut, played: PlayedOut, test_nodes: int
    ) -> None:
        self.playouts, self.better, self.played = playouts, better, played
        self.seat, self.nodes = playouts.seat, max(round(test_nodes * playouts.effort), 1)
        self.moves = better.ranked.move, played.ranked.move
        self.positions = [playouts.view.play(move) for move in self.moves]
        self.game_pairs = list(zip(better.games, played.games, strict=False))

    async def reason(self) -> Reason:
        if same := self._same_result():
            return Reason((same,))
        tested = await self._tested_causes()
        statistics = (*self._prize_statistic(), *self._lead_statistic())
        forced = self._forced_result()
        if main := _main_cause(tested):
            proof = [forced] if forced else []
            facts = _fact(main.cause), *proof, *await self._test_result(main), *statistics
            return Reason(facts, main.cause.hint)
        return Reason((forced or _no_single_cause(tested), *statistics))

    def difference(self) -> Reason:
        """For moves that are too close to call, where there is no gap to find a cause for."""
        if same := self._same_result():
            return Reason((same,))
        sentence = self.playouts.purpose(self.better)
        if sentence is None or self._also_true_of_played(sentence):
            sentence = say("No clear difference between them was found.")
        return Reason((Fact("unclear", sentence, spots=_spots(sentence)), *self._prize_statistic()))

    def _also_true_of_played(self, purpose: Sentence) -> bool:
        """Whether the other move has that purpose, or leaves the mover as near to its prizes."""
        named = {span.prize for span in purpose.spans}
        equally_near = [
            len({shortfall(position, self.seat + 1, number) for position in self.positions}) == 1
            for number, prize in self.playouts.prizes.items()
            if prize in named
        ]
        return any(equally_near) or purpose == self.playouts.purpose(self.played)

    def _same_result(self) -> Fact | None:
        proven = self.better.ranked.proven
        if self.positions[0] == self.positions[1]:
            return Fact("same", say("Both moves lead to the same position."))
        if proven and proven == self.played.ranked.proven:
            return Fact(
                "same", say("Both moves {} by force.", "win" if proven == "win" else "lose")
            )
        return None

    async def _tested_causes(self) -> list[TestedCause]:
        candidates = await self.playouts.causes(self.better, self.played)
        short = (cause for cause in candidates if _word_count(cause.sentence) <= MAX_WORDS)
        causes = list(short)
        concrete = islice((cause for cause in causes if not cause.broad), MAX_CAUSES)
        tested = await self._test(concrete)
        if not _main_cause(tested):
            tested += await self._test(cause for cause in causes if cause.broad)
        return tested

    async def _test(self, causes: Iterable[Cause]) -> list[TestedCause]:
        """Stops at a cause that closes so much of the gap that no later one could replace it."""
        results = []
        for cause in causes:
            tested = TestedCause(cause, 1.0, None)
            if cause.better or cause.played:
                nodes, actual = await self._actual_wins()
                if actual[0] - actual[1] < MIN_GAP:
                    continue
                wins = await self.playouts.win_chances(*self.moves, nodes, without=cause)
                share = 1 - _log_odds_gap(wins) / _log_odds_gap(actual)
                tested = TestedCause(cause, min(share, 1.0), wins)
            results.append(tested)
            if tested.share >= 1 - SIMILAR_SHARE:
                break
        return results

    async def _actual_wins(self) -> tuple[int, tuple[float, float]]:
        """The nodes for each test, and what searches of that length make of the real positions."""
        gap, nodes = self.better.ranked.win - self.played.ranked.win, self.nodes
        wins = await self.playouts.win_chances(*self.moves, nodes)
        if wins[0] - wins[1] < MIN_GAP_SEEN * gap:
            nodes *= RETRY_FACTOR
        return nodes, await self.playouts.win_chances(*self.moves, nodes)

    async def _test_result(self, tested: TestedCause) -> list[Fact]:
        if tested.wins:
            _, actual_wins = await self._actual_wins()
            actual, without = (
                f"{whole_percent(first)} and {whole_percent(second)}"
                for first, second in (actual_wins, tested.wins)
            )
            template = "A short search gives the two moves {}. Without that difference it gives {}."
            return [Fact("test", say(template, actual, without), values=tested.wins)]
        return []

    def _forced_result(self) -> Fact | None:
        better, played, mover = self.better.ranked, self.played.ranked, self.seat + 1
        if better.proven == "win":
            scores = self.positions[0].scores[self.seat], self.positions[1].scores[self.seat]
            own_moves = (move for move in better.line if move.seat == mover)
            actions = [action for move in own_moves if (action := action_phrase(move))][:2]
            sentence = say("It wins by force.")
            if actions:
                steps = joined(actions, last=", then ")
                sentence = say("It wins by force: {} can {}.", seat_name(mover), steps)
            return Fact("wins", sentence, mover, values=scores, spots=_spots(sentence))
        if played.proven != "loss":
            return None
        reply = next((move for move in played.line if move.seat != mover), None)
        if reply and reply.seat and self._prevents(reply) and (action := action_phrase(reply)):
            sentence = say(
                "The other move loses by force: {} can {}.", seat_name(reply.seat), action
            )
            return Fact("loses", sentence, reply.seat, move=reply, spots=_spots(sentence))
        return Fact("loses", say("The other move loses by force, and this one leaves a chance."))

    def _prevents(self, reply: Move) -> bool:
        """Whether the better move rules out a reply. If not, it does not tell the moves apart."""
        after, seat = self.positions[0], reply.seat
        if seat is None or after.turn == seat:
            return reply not in after.moves()
        return any(shortfall(after, seat, prize) is None for prize in prizes_won(reply))

    def _prize_statistic(self) -> Iterator[Fact]:
        """The prize whose owner changes most in the mover's favour."""
        prizes, gains = self.playouts.prizes, []
        for key in sorted({key for pair in self.game_pairs for g in pair for key in g.claims}):
            number, seat = key
            means = PairedMeans.of((key in a.claims, key in b.claims) for a, b in self.game_pairs)
            gain = prizes[number].worth * (means.gap if seat == self.seat else -means.gap)
            # A seat that can pay for a prize may have no need of it. The figure would mislead.
            misleading = any(
                chance < 0.5 and shortfall(position, seat + 1, number) == 0
                for position, chance in zip(self.positions, means, strict=False)
            )
            if gain > 0 and means.exceeds(MIN_CHANCE) and not misleading:
                gains.append((gain, number, seat + 1, means))
        if gains:
            _, number, seat, means = max(gains)
            how = f"{means.better:.0%} of games, not {means.other:.0%}"
            template = "Played out, {} gets {} in {} ({})."
            prize = prizes[number]
            sentence = say(template, seat_name(seat), prize, how, give_or_take(means.margin))
            yield Fact("chance", sentence, seat, prize, None, means[:2], means.margin)

    def _lead_statistic(self) -> Iterator[Fact]:
        def lead(scores: Iterable[int]) -> int:
            rivals = list(scores)
            return rivals.pop(self.seat) - max(rivals, default=0)

        means = PairedMeans.of((lead(a.scores), lead(b.scores)) for a, b in self.game_pairs)
        if means.gap > 0 and means.exceeds(MIN_LEAD):
            unit, mover = score_unit(self.playouts.view), self.seat + 1
            gain = f"{means.gap:.1f} {unit} better off (+/- {max(means.margin, 0.1):.1f})"
            sentence = say("By the end {} is {}.", seat_name(mover), gain)
            yield Fact("lead", sentence, mover, values=means[:2], margin=means.margin)


def _main_cause(tested: list[TestedCause]) -> TestedCause | None:
    largest = max((each.share for each in tested), default=0)
    needed = max(largest - SIMILAR_SHARE, MIN_SHARE)
    return next((each for each in tested if each.share >= needed), None)


def _no_single_cause(tested: list[TestedCause]) -> Fact:
    for each in sorted(tested, key=lambda each: -each.share):
        sentence = say("{} That explains only part of the gap.", each.cause.sentence.spans)
        if each.share >= MIN_SHARE_MENTIONED and _word_count(sentence) <= MAX_WORDS:
            return Fact("unclear", sentence, spots=_fact(each.cause).spots)
    return Fact("unclear", say("No single cause was found."))


def _fact(cause: Cause) -> Fact:
    return Fact(
        cause.kind,
        cause.sentence,
        cause.seat,
        cause.prize,
        values=cause.values,
        colour=cause.colour,
        spots=tuple(dict.fromkeys(cause.spots + _spots(cause.sentence))),
    )


def _spots(sentence: Sentence) -> tuple[Spot, ...]:
    return tuple(Spot("piece", span.prize.face.name) for span in sentence.spans if span.prize)


def _word_count(sentence: Sentence) -> int:
    return len(str(sentence).split())


def _log_odds_gap(wins: tuple[float, float]) -> float:
    """In win chance, any change that decided the game on both sides would seem to close the gap."""
    first, second = (log((win + ODDS_PADDING) / (1 - win + ODDS_PADDING)) for win in wins)
    return first - second

"""Why one move is better than another: one cause that a search has tested, and then the details.

differences.py lists what only one of the moves does. Each difference is taken away from both
positions, which are then searched again. The cause is the first without which most of the gap is
gone, and reason_text.py words it. The details come from quick games after each move, in pairs that
share their decks. Seats count from 0 here, except in a `Fact`.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import log
from statistics import fmean
from typing import Any, NamedTuple

from solver._coach import reason_text
from solver._coach.differences import Contrast, Difference
from solver._engine.engine import InternalEngine
from solver._engine.playouts import PlayedOut, Playouts
from solver._engine.report import RankedMove
from solver._jobs import blocking
from solver._model.explaining import (
    Prize,
    Sentence,
    Spot,
    action_phrase,
    joined,
    prizes_won,
    say,
    score_unit,
    seat_name,
    shortfall,
)
from solver._model.position import Move
from solver._stats import Z_90, standard_error
from solver._text import give_or_take, whole_percent

DECISIONS = 5000  # in the games played out after each move
TEST_NODES = 8000  # for each search of a counterfactual
MAX_TESTED = 6  # differences
# If those searches see less than this part of the gap, they are made RETRY_FACTOR times as long.
MIN_GAP_SEEN, RETRY_FACTOR = 0.4, 2
MIN_GAP = 0.01  # a smaller gap is too slight to be shared out among causes
MIN_SHARE = 0.5  # of the gap, for a difference to be the cause
# The factors for the weight of a difference that passes its test, and of one that explains less
# than SLIGHT_SHARE. Short searches are noisy, so a test does not overrule a far greater weight.
PASSED_WEIGHT, FAILED_WEIGHT, SLIGHT_SHARE = 1.2, 0.65, 0.1
MIN_CAUSE_PART = 0.6  # of the greatest weight, for a cause to be told without that difference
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


class Test(NamedTuple):
    """A search of both positions with some differences taken away."""

    differences: tuple[Difference, ...]
    share: float  # the part of the gap that is gone without them
    wins: tuple[float, float] | None = None  # None if no search was needed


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
        options = [await self.playouts.option(move) for move in (self.better, self.played)]
        accounts = [await self.playouts.account(*pair) for pair in (options, options[::-1])]
        contrast = Contrast(self.seat, options, accounts)
        states = [account.state for account in accounts]
        ranked, passed = await self._tested(contrast.differences, states)
        statistics = (*self._prize_statistic(), *self._lead_statistic())
        forced = self._forced_result()
        for causes in _causes_to_tell(ranked, passed):
            others = [each for each in ranked if each not in causes]
            if sentence := reason_text.reason(contrast, causes, others):
                details = [forced, *await self._test_result(passed, states), *statistics]
                facts = self._fact(causes[0], sentence), *filter(None, details)
                return Reason(facts, reason_text.hint(contrast, causes[0]))
        return Reason((_untested_cause(contrast, ranked, forced), *statistics))

    async def difference(self) -> Reason:
        """For moves that are too close to call, where there is no gap to find a cause for."""
        if same := self._same_result():
            return Reason((same,))
        sentence = await self.playouts.purpose(self.better)
        if sentence is None or await self._also_true_of_played(sentence):
            sentence = say("No clear difference between them was found.")
        return Reason((Fact("unclear", sentence, spots=_spots(sentence)), *self._prize_statistic()))

    async def _also_true_of_played(self, purpose: Sentence) -> bool:
        """Whether the other move has that purpose, or leaves the mover as near to its prizes."""
        named = {span.prize for span in purpose.spans}
        equally_near = [
            len({shortfall(position, self.seat + 1, number) for position in self.positions}) == 1
            for number, prize in self.playouts.prizes.items()
            if prize in named
        ]
        return any(equally_near) or purpose == await self.playouts.purpose(self.played)

    def _same_result(self) -> Fact | None:
        proven = self.better.ranked.proven
        if self.positions[0] == self.positions[1]:
            return Fact("same", say("Both moves lead to the same position."))
        if proven and proven == self.played.ranked.proven:
            return Fact(
                "same", say("Both moves {} by force.", "win" if proven == "win" else "lose")
            )
        return None

    async def _tested(
        self, differences: Sequence[Difference], states: Sequence[bytes]
    ) -> tuple[list[Difference], Test | None]:
        """The differences, weighed again by their tests, and the first test that passes.

        If none passes alone, the weightiest two are tested together.
        """
        ranked, passed = list(differences), None
        for index, difference in enumerate(differences[:MAX_TESTED]):
            test = await self._test((difference,), states)
            if test.share >= MIN_SHARE:
                ranked[index] = difference._replace(weight=PASSED_WEIGHT * difference.weight)
                passed = test._replace(differences=(ranked[index],))
                break
            if test.share < SLIGHT_SHARE:
                ranked[index] = difference._replace(weight=FAILED_WEIGHT * difference.weight)
        ranked.sort(key=lambda each: each.rank, reverse=True)
        if not passed and len(ranked) > 1:
            test = await self._test(tuple(ranked[:2]), states)
            passed = test if test.share >= MIN_SHARE else None
        return ranked, passed

    async def _test(self, differences: tuple[Difference, ...], states: Sequence[bytes]) -> Test:
        if differences[0].effect.decisive:
            return Test(differences, 1)
        nodes, actual = await self._actual_wins(states)
        if actual[0] - actual[1] < MIN_GAP:
            return Test(differences, 0)
        for change in filter(None, (difference.effect.without for difference in differences)):
            states = [change(state) for state in states]
        wins = await self._wins(states, nodes)
        return Test(differences, 1 - _log_odds_gap(wins) / _log_odds_gap(actual), wins)

    async def _wins(self, states: Sequence[bytes], nodes: int) -> tuple[float, float]:
        better, played = [await self.playouts.win_chance(state, nodes) for state in states]
        return better, played

    async def _actual_wins(self, states: Sequence[bytes]) -> tuple[int, tuple[float, float]]:
        """The nodes for each test, and what searches of that length make of the real positions."""
        gap, nodes = self.better.ranked.win - self.played.ranked.win, self.nodes
        wins = await self._wins(states, nodes)
        if wins[0] - wins[1] < MIN_GAP_SEEN * gap:
            nodes *= RETRY_FACTOR
        return nodes, await self._wins(states, nodes)

    async def _test_result(self, test: Test | None, states: Sequence[bytes]) -> list[Fact]:
        if not test or not test.wins:
            return []
        _, actual_wins = await self._actual_wins(states)
        actual, without = (" and ".join(map(whole_percent, w)) for w in (actual_wins, test.wins))
        template = "A short search gives the two moves {}. Without that difference it gives {}."
        return [Fact("test", say(template, actual, without), values=test.wins)]

    def _fact(self, cause: Difference, sentence: Sentence) -> Fact:
        effect, told = cause.effect, (cause.merit or cause.fault)[-1]
        counts = [e.count for e in (cause.better, cause.played) if e and e.count is not None]
        prizes = (span.prize for span in (*told, *sentence.spans) if span.prize)
        return Fact(
            effect.kind,
            sentence,
            effect.rival or self.seat + 1,
            next(prizes, None),
            values=(counts[0], counts[1]) if len(counts) == 2 else None,
            colour=effect.colour,
            spots=tuple(dict.fromkeys(effect.spots + _spots(sentence))),
        )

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


def _causes_to_tell(
    ranked: Sequence[Difference], passed: Test | None
) -> Iterator[Sequence[Difference]]:
    """The differences that a reason must tell, and then fewer in case those do not fit.

    The weightiest is told even if another passed the test. It is often what that one is good for,
    as a card is for the tokens that pay for it.
    """
    if passed:
        yield [ranked[0], *(each for each in passed.differences if each is not ranked[0])]
        if passed.differences[0].weight >= MIN_CAUSE_PART * ranked[0].weight:
            yield passed.differences


def _untested_cause(contrast: Contrast, ranked: Sequence[Difference], forced: Fact | None) -> Fact:
    """The weightiest difference, which no test bears out. A proven result comes first."""
    if forced and forced.kind == "loses":
        return forced
    opening = "It wins by force." if forced else "The likeliest cause:"
    sentence = reason_text.reason(contrast, ranked[:1], ranked[1:], opening) if ranked else None
    fact = forced or Fact("unclear", say("No single cause was found."))
    return replace(fact, sentence=sentence, spots=_spots(sentence)) if sentence else fact


def _spots(sentence: Sentence) -> tuple[Spot, ...]:
    return tuple(Spot("piece", span.prize.face.name) for span in sentence.spans if span.prize)


def _log_odds_gap(wins: tuple[float, float]) -> float:
    """In win chance, any change that decided the game on both sides would seem to close the gap."""
    first, second = (log((win + ODDS_PADDING) / (1 - win + ODDS_PADDING)) for win in wins)
    return first - second

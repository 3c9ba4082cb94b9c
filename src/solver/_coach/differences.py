"""Compares what two moves do, and weighs the differences.

A game gives an account of each move as a list of effects; _games/explainer.py describes them. Only
a topic on which one move is ahead is a difference. Seats count from 0 here.
"""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from solver._model.explaining import LIKELY_CHANCE, Account, Effect, Option, Phrase

MIN_WEIGHT = 0.03  # a smaller difference is never told
# The quick games bear out that a seat gains a prize if it gets it so much more often, or sooner.
MIN_CHANCE_GAIN, MIN_TURNS_SOONER = 0.1, 0.5
# The factor for a prize that neither line gets, and what is added to it if the seat has reserved
# the prize, and again if the quick games bear out the claim.
UNSHOWN_WEIGHT, EVIDENCE_WEIGHT = 0.2, 0.15


class Difference(NamedTuple):
    """A topic on which the better move is ahead."""

    better: Effect | None
    played: Effect | None
    weight: float

    @property
    def merit(self) -> Sequence[Phrase]:
        return self.better.merit if self.better else ()

    @property
    def second_merit(self) -> Phrase:
        """The merit as it is told after another one."""
        if not self.better or not self.merit:
            return ()
        return self.better.also or self.merit[-1]

    @property
    def fault(self) -> Sequence[Phrase]:
        return self.played.fault if self.played else ()

    @property
    def contrast(self) -> Phrase:
        return self.played.contrast if self.played else ()

    @property
    def effect(self) -> Effect:
        """The one that is told: the better move's merit, or else the other move's fault."""
        effect = self.better if self.merit or not self.played else self.played
        assert effect
        return effect

    @property
    def rank(self) -> tuple[bool, float]:
        """A difference that decides the game comes before any other."""
        return self.effect.decisive, self.weight


class Contrast:
    """The differences between a better move and another, the weightiest first."""

    def __init__(self, seat: int, options: Sequence[Option], accounts: Sequence[Account]) -> None:
        self._seat, self._options = seat, options
        self.better, self.played = accounts
        ours, theirs = ({effect.topic: effect for effect in each.effects} for each in accounts)
        differences, concessions = [], []
        for topic in ours | theirs:
            better, played = ours.get(topic), theirs.get(topic)
            lead = (better.worth if better else 0) - (played.worth if played else 0)
            difference = Difference(better, played, lead)
            if lead > 0 and _is_shared_contest(difference):
                continue
            if lead > 0 and (difference.merit or difference.fault):
                weight = lead * self._support(difference.effect)
                if weight >= MIN_WEIGHT:
                    differences.append(difference._replace(weight=weight))
            elif lead <= -MIN_WEIGHT and played and played.concession:
                concessions.append((bool(played.can_wait), -lead, played))
        self.differences = sorted(differences, key=lambda each: each.rank, reverse=True)
        # The other move's main gain, which is why a player would choose it.
        self.conceded = max(concessions, key=lambda each: each[:2])[2] if concessions else None

    def _support(self, effect: Effect) -> float:
        """How far the two lines bear out who gets the effect's prize, from 0 to 1."""
        if not (claim := effect.claim):
            return 1
        # A claim for the mover suits the better move, and one for a rival suits the other.
        gains, loses = self._options if claim[1] == self._seat else self._options[::-1]
        turn, other_turn = (each.won_in_line.get(claim, inf) for each in (gains, loses))
        is_usual = _is_usual(claim, gains, loses)
        if turn < other_turn:
            return 1
        if other_turn < inf:  # one line's draws may make up for what usually tells
            return EVIDENCE_WEIGHT * is_usual
        return UNSHOWN_WEIGHT + EVIDENCE_WEIGHT * (effect.in_hand + is_usual)


def _is_shared_contest(difference: Difference) -> bool:
    """Whether each move takes a prize from a rival, and the two prizes are much alike in worth."""
    better, played = difference.better, difference.played
    if not (better and played and better.merit and played.merit and not played.contrast):
        return False
    return better.kind == played.kind == "race" and 2 * played.worth > better.worth


def _is_usual(claim: tuple[int, int], gains: Option, loses: Option) -> bool:
    """Whether the quick games after one move give the seat the prize more often, or sooner."""
    usual, otherwise = gains.claims.get(claim), loses.claims.get(claim)
    if not usual or usual.chance < LIKELY_CHANCE:
        return False
    more_often = usual.chance - loses.chance(*claim) >= MIN_CHANCE_GAIN
    return more_often or (otherwise is not None and otherwise.turn - usual.turn >= MIN_TURNS_SOONER)

"""What games came to, and the report that is made of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from solver._arena.config import SIDES, MatchConfig
from solver._arena.forfeits import CAUSES, Cause, Forfeit
from solver._arena.luck import luck_in
from solver._arena.origins import Network, Origin, shipped_network
from solver._arena.ratings import BOUND, AdjustedTally, Estimate, Tally, elo_estimate, verdict
from solver._model.position import standing
from solver._model.record import Record


@dataclass(slots=True)
class Effort:
    """What a side spent. Not every move is timed, and not every player counts nodes."""

    timed: int = 0
    seconds: float = 0.0
    counted: int = 0
    nodes: int = 0

    def note(self, seconds: float | None, nodes: int | None) -> None:
        self.timed += seconds is not None
        self.seconds += seconds or 0
        self.counted += nodes is not None
        self.nodes += nodes or 0

    def add(self, other: "Effort") -> None:
        self.timed += other.timed
        self.seconds += other.seconds
        self.counted += other.counted
        self.nodes += other.nodes

    @property
    def seconds_per_move(self) -> float | None:
        return self.seconds / self.timed if self.timed else None

    @property
    def nodes_per_move(self) -> float | None:
        return self.nodes / self.counted if self.counted else None


class Outcome(NamedTuple):
    """One game."""

    number: int  # from 0
    share: float  # of the win: A's, or in a solo game that of whoever played
    efforts: tuple[Effort, Effort]
    forfeit: tuple[int, str] | None = None  # the side, and what it did
    round_limit: bool = False
    cause: Cause | None = None  # of the forfeit
    luck: float = 0.0  # what the draws added to the share

    @classmethod
    def scored(
        cls, config: MatchConfig, number: int, efforts: tuple[Effort, Effort], record: Record
    ) -> "Outcome":
        seat, last = number % config.players, record.position
        share, luck = standing(last)[seat], luck_in(record, seat)
        return cls(number, share, efforts, round_limit=last.winners is None, luck=luck)

    @classmethod
    def forfeited(
        cls,
        config: MatchConfig,
        number: int,
        efforts: tuple[Effort, Effort],
        record: Record,
        side: int,
        forfeit: Forfeit,
    ) -> "Outcome":
        """The other side takes the whole win, however many seats there are."""
        share = float(side == 1 and config.players > 1)
        # Leaving its luck out would bias the sum, as a program may fail more when it is losing.
        luck = luck_in(record, number % config.players)
        return cls(number, share, efforts, (side, forfeit.reason), cause=forfeit.cause, luck=luck)


@dataclass(slots=True)
class Side:
    effort: Effort = field(default_factory=Effort)
    causes: Counter[Cause] = field(default_factory=Counter)  # of its forfeits
    solo: Tally = field(default_factory=Tally)

    @property
    def forfeits(self) -> int:
        return self.causes.total()


class MatchResult:
    """The whole deals of a match so far."""

    def __init__(self, config: MatchConfig) -> None:
        self.config = config
        self.sides = Side(), Side()
        self.round_limits = 0
        self.resumed = 0  # games that were read from the folder
        self.origins: list[Origin] = []
        self.notes: list[str] = []  # from reading the file of given positions
        self._luck = AdjustedTally()
        self._tally = self._luck.scores

    def add_deal(self, outcomes: Sequence[Outcome]) -> None:
        shares, lucks = [one.share for one in outcomes], [one.luck for one in outcomes]
        if self.config.players == 1:
            for side, share in zip(self.sides, shares, strict=True):
                side.solo.add(share)
            shares[1], lucks[1] = 1 - shares[1], -lucks[1]
        self._luck.add(sum(shares) / len(shares), sum(lucks) / len(lucks))
        for outcome in outcomes:
            self.round_limits += outcome.round_limit
            if outcome.forfeit and outcome.cause:
                self.sides[outcome.forfeit[0]].causes[outcome.cause] += 1
            for side, effort in zip(self.sides, outcome.efforts, strict=True):
                side.effort.add(effort)

    @property
    def planned(self) -> int:
        """The games that it will have, unless it stops early."""
        return self.config.games

    @property
    def deals(self) -> int:
        return self._tally.deals

    @property
    def games(self) -> int:
        return self.deals * self.config.rotation

    @property
    def forfeits(self) -> int:
        return sum(side.forfeits for side in self.sides)

    @property
    def forfeit_causes(self) -> dict[str, int]:
        return {cause: sum(side.causes[cause] for side in self.sides) for cause in CAUSES}

    @property
    def decided_by_forfeits(self) -> bool:
        """Whether the rating would say something else, had a side won the games it forfeited.

        Either the score would leave its interval, or the leader's lead would no longer be clear.
        """
        if not self.forfeits:
            return False
        (score, low, high), even = self.score, 1 / self.config.rotation
        up, down = (side.forfeits / self.games for side in self.sides)
        moved = score + up > high or score - down < low
        return moved or low > even >= low - down or high < even <= high + up

    @property
    def score(self) -> Estimate:
        """A's share of the wins. Solo, a deal scores 1 if only A wins it and 0 if only B does."""
        return self._tally.estimate() if self.deals else Estimate(1 / self.config.rotation, 0, 1)

    @property
    def elo(self) -> Estimate:
        return elo_estimate(self.score, self.config.rivals, self.games)

    @property
    def adjusted_score(self) -> Estimate:
        """The same quantity as the score, measured with the luck of the draws taken off."""
        return self._luck.adjusted.estimate() if self.deals else self.score

    @property
    def adjusted_elo(self) -> Estimate:
        return elo_estimate(self.adjusted_score, self.config.rivals, self.games)

    @property
    def luck_network(self) -> Network:
        """What judges the draws."""
        return shipped_network(self.config.start(0))

    @property
    def llr(self) -> float | None:
        """The log-likelihood ratio of a sequential test, if the match is one."""
        sprt = self.config.sprt
        if sprt is None:
            return None
        return sprt.llr(self._tally, self.config.rivals) if self.deals else 0.0

    @property
    def finished(self) -> bool:
        return self.games >= self.config.games or verdict(self.llr or 0) is not None

    def __str__(self) -> str:
        from solver._arena.summary import summary

        return summary(self)

    __repr__ = __str__

    def to_dict(self) -> dict[str, Any]:
        report = {
            **_rating(self.score, self.elo),
            "even": round(1 / self.config.rotation, 6),
            "adjusted": {
                **_rating(self.adjusted_score, self.adjusted_elo),
                "network": asdict(self.luck_network),
            },
            "games": self.games,
            "deals": self.deals,
            "forfeits": self.forfeits,
            "forfeit_causes": self.forfeit_causes,
            "decided_by_forfeits": self.decided_by_forfeits,
            "round_limits": self.round_limits,
            **{name.lower(): _side(side) for name, side in zip(SIDES, self.sides, strict=True)},
            "settings": self.config.to_dict(),
            "origins": list(map(asdict, self.origins)),
        }
        if (llr := self.llr) is not None:
            test = {"llr": round(llr, 3), "bound": round(BOUND, 3), "accepted": verdict(llr)}
            return {**report, "sprt": test}
        return report


def _rating(score: Estimate, elo: Estimate) -> dict[str, float]:
    return {
        **_rounded(score, ("score", "low", "high"), 6),
        **_rounded(elo, ("elo", "elo_low", "elo_high"), 1),
    }


def _rounded(estimate: Estimate, keys: Sequence[str], digits: int) -> dict[str, float]:
    return {key: round(value, digits) for key, value in zip(keys, estimate, strict=True)}


def _side(side: Side) -> dict[str, Any]:
    solo = side.solo
    return {
        "seconds_per_move": side.effort.seconds_per_move,
        "nodes_per_move": side.effort.nodes_per_move,
        "forfeits": side.forfeits,
        "forfeit_causes": {cause: side.causes[cause] for cause in CAUSES},
        **(_rounded(solo.estimate(), ("win", "low", "high"), 6) if solo.deals else {}),
    }

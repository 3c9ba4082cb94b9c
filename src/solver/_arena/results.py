"""The outcomes of a match's games, and its report as JSON and as text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from solver._arena.config import SIDES, MatchConfig
from solver._arena.origins import Network, Origin, shipped_network
from solver._arena.programs import CAUSES, Cause, Forfeit
from solver._arena.ratings import LLR_BOUND, AdjustedTally, elo_estimate, verdict
from solver._engine.engine import InternalEngine
from solver._model.position import standing
from solver._model.record import Record
from solver._stats import Estimate, Tally
from solver._text import listing, plural


@dataclass(slots=True)
class Effort:
    """A side's time and nodes. Not every move is timed, and not every player counts nodes."""

    timed: int = 0
    seconds: float = 0.0
    counted: int = 0
    nodes: int = 0

    def add_move(self, seconds: float | None, nodes: int | None) -> None:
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
    """How one game of a match ended."""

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


def luck_in(record: Record, seat: int) -> float:
    """What all the draws of a game gave one seat, from 0, by the evaluator without a search."""
    with InternalEngine() as engine:
        return sum((engine.luck(draw)[seat] for n in record.mainline() for draw in n.draws), 0.0)


@dataclass(slots=True)
class SideTotals:
    effort: Effort = field(default_factory=Effort)
    causes: Counter[Cause] = field(default_factory=Counter)  # of its forfeits
    solo: Tally = field(default_factory=Tally)

    @property
    def forfeits(self) -> int:
        return self.causes.total()


class MatchResult:
    """The result of a match so far. It counts a deal only when all its games are played."""

    def __init__(self, config: MatchConfig) -> None:
        self.config = config
        self.sides = SideTotals(), SideTotals()
        self.round_limits = 0
        self.resumed = 0  # games that were read from the folder
        self.origins: list[Origin] = []
        self.notes: list[str] = []  # from reading the given positions, or resuming
        self.deal_scores: list[float] = []  # A's, in the order of the deals
        self._luck = AdjustedTally()
        self._tally = self._luck.scores

    def add_deal(self, outcomes: Sequence[Outcome]) -> None:
        shares, lucks = [one.share for one in outcomes], [one.luck for one in outcomes]
        if self.config.players == 1:
            for side, share in zip(self.sides, shares, strict=True):
                side.solo.add(share)
            shares[1], lucks[1] = 1 - shares[1], -lucks[1]
        self.deal_scores.append(sum(shares) / len(shares))
        self._luck.add(self.deal_scores[-1], sum(lucks) / len(lucks))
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
        return self._tally.count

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
        """Whether the conclusion would change if a side had won the games that it forfeited.

        It would if the score left its interval, or if a significant lead ceased to be one.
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
    def luck_network(self) -> Network | None:
        """The network that measures the luck of the draws; None for a game without one."""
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

        return _report_text(self)

    __repr__ = __str__

    def to_dict(self) -> dict[str, Any]:
        report = {
            **_rating_dict(self.score, self.elo),
            "even": round(1 / self.config.rotation, 6),
            "adjusted": {
                **_rating_dict(self.adjusted_score, self.adjusted_elo),
                "network": self.luck_network and asdict(self.luck_network),
            },
            "games": self.games,
            "deals": self.deals,
            "forfeits": self.forfeits,
            "forfeit_causes": self.forfeit_causes,
            "decided_by_forfeits": self.decided_by_forfeits,
            "round_limits": self.round_limits,
            **{
                name.lower(): _side_dict(side) for name, side in zip(SIDES, self.sides, strict=True)
            },
            "settings": self.config.to_dict(),
            "origins": list(map(asdict, self.origins)),
        }
        if (llr := self.llr) is not None:
            test = {"llr": round(llr, 3), "bound": round(LLR_BOUND, 3), "accepted": verdict(llr)}
            return {**report, "sprt": test}
        return report


def _rating_dict(score: Estimate, elo: Estimate) -> dict[str, float]:
    return {
        **_rounded(score, ("score", "low", "high"), 6),
        **_rounded(elo, ("elo", "elo_low", "elo_high"), 1),
    }


def _rounded(estimate: Estimate, keys: Sequence[str], digits: int) -> dict[str, float]:
    return {key: round(value, digits) for key, value in zip(keys, estimate, strict=True)}


def _side_dict(side: SideTotals) -> dict[str, Any]:
    solo = side.solo
    return {
        "seconds_per_move": side.effort.seconds_per_move,
        "nodes_per_move": side.effort.nodes_per_move,
        "forfeits": side.forfeits,
        "forfeit_causes": {cause: side.causes[cause] for cause in CAUSES},
        **(_rounded(solo.estimate(), ("win", "low", "high"), 6) if solo.count else {}),
    }


def _report_text(result: MatchResult) -> str:
    config = result.config
    rows = [(name, str(player)) for name, player in zip(SIDES, config.sides, strict=True)]
    rows += [("Game", game_text(result)), ("Games", _games_text(result))]
    score = f"{percent_text(result.score)} for A"
    if config.players == 1 and result.deals:
        for name, side in zip(SIDES, result.sides, strict=True):
            rows.append((f"{name} wins", percent_text(side.solo.estimate())))
        score += ", paired by deal"
    elif config.players > 2:
        score += f" against {config.rivals} copies of B; an equal share is {1 / config.players:.1%}"
    rows.append(("Score", score))
    caveat = ", decided by forfeits" * result.decided_by_forfeits
    rows.append(("Elo", _elo(result.elo) + caveat))
    adjusted = f"{percent_text(result.adjusted_score)}, Elo {_elo(result.adjusted_elo)}"
    rows.append(("Less luck", adjusted))
    if config.sprt and (llr := result.llr) is not None:
        accepted = {"H0": "accepts H0", "H1": "accepts H1", None: "undecided"}[verdict(llr)]
        hypotheses = f"H0 is {config.sprt.elo0:+g} Elo, H1 is {config.sprt.elo1:+g}"
        bounds = f"LLR {llr:+.2f}, decided at +/-{LLR_BOUND:.2f}"
        rows.append(("SPRT", f"{accepted} ({hypotheses}; {bounds}){caveat}"))
    for name, side in zip(SIDES, result.sides, strict=True):
        rows.append((f"{name} used", _effort_text(side)))
    rows.append(("Forfeits", _forfeits_text(result)))
    rows.append(("Networks", _networks_text(result)))
    several = len({origin.engine for origin in result.origins}) > 1
    rows += [("Played by", origin_text(origin, several)) for origin in result.origins]
    return "\n".join(f"{label:<9} {text}" for label, text in rows)


def percent_text(estimate: Estimate) -> str:
    return "{:.1%} (95%: {:.1%} to {:.1%})".format(*estimate)


def _elo(estimate: Estimate) -> str:
    return "{:+} (95%: {:+} to {:+})".format(*map(round, estimate))


def _forfeits_text(result: MatchResult) -> str:
    counts = []
    for name, side in zip(SIDES, result.sides, strict=True):
        causes = ", ".join(f"{cause}: {count:,}" for cause, count in side.causes.most_common())
        counts.append(f"{side.forfeits:,} by {name}{causes and f' ({causes})'}")
    return ", ".join(counts) if result.forfeits else "none"


def _networks_text(result: MatchResult) -> str:
    known = next((origin.networks for origin in result.origins if origin.networks), {})
    uses = {side.upper(): network for side, network in known.items() if network}
    users: dict[str, list[str]] = {}
    for user, network in {**uses, "luck": result.luck_network}.items():
        users.setdefault(str(network), []).append(user)
    return "; ".join(f"{network} for {listing(names)}" for network, names in users.items())


def origin_text(origin: Origin, with_build: bool) -> str:
    if origin.version is None:
        return "an earlier release, which kept no note of its networks or machine"
    build = f" (build {origin.engine.code[:8]})" if with_build and origin.engine else ""
    return f"solver {origin.version} on {origin.machine}{build}"


def game_text(result: MatchResult) -> str:
    config = result.config
    rules = f"rules={config.rules}" if config.rules else "standard rules"
    components = f", components from {config.components}" if config.components else ""
    return f"{config.game}, {plural(config.players, 'player')}, {rules}{components}"


def _games_text(result: MatchResult) -> str:
    how = "by both" if result.config.players == 1 else "from every seat"
    text = (
        f"{result.games:,}: {plural(result.deals, 'deal')} played {how}, seed {result.config.seed}"
    )
    if given := len(result.config.starts):
        some = f"the first {result.deals:,} of " if result.deals < given else ""
        text += f"; from {some}{plural(given, 'given position')}"
    if result.resumed:
        text += f"; {result.resumed:,} read from the folder"
    if result.round_limits:
        text += f"; {result.round_limits:,} scored at the round limit"
    return text


def _effort_text(side: SideTotals) -> str:
    seconds, nodes = side.effort.seconds_per_move, side.effort.nodes_per_move
    if seconds is None:
        return "no timed moves"
    return f"{seconds * 1000:,.3f} ms{'' if nodes is None else f' and {nodes:,.0f} nodes'} a move"

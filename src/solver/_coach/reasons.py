"""Why one move is better than another: facts of the board, and of games played out after each.

The games come in pairs that share their decks. The reason names the prize whose owner or timing
changes most within the pairs. Seats count from 0 here, except in a `Fact`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple

from solver._coach.sentences import Sentence, give_or_take, joined, phrase, say, seat_name
from solver._engine.engine import InternalEngine
from solver._engine.playouts import PlayoutResult, Playouts
from solver._engine.report import RankedMove
from solver._model.explaining import (
    Prize,
    action_phrase,
    holding_differences,
    score_unit,
    shortfall,
)
from solver._model.position import Move
from solver._stats import Z_90, standard_error
from solver._text import plural

DECISIONS = 12_000  # in the games played out after each move
# If those games show no gain, more are played, and a longer ending is searched.
RETRY_DECISIONS, RETRY_ENDING = 30_000, 30
MIN_ERRORS = 2.5  # standard errors, for a difference to be told
MIN_PRIZE_ERRORS = 3.0  # more for a prize, since the largest of many differences is picked
MIN_CHANCE, MIN_TURNS, MIN_LEAD = 0.15, 0.6, 0.1  # the smallest differences that are told
TURN_WORTH = 0.2  # the part of a prize's worth that having it a turn sooner is worth
MAX_SHORTFALL = 3  # the largest that a player plans around
PLANNED_CHANCE, PLANNED_WORTH = 0.6, 2  # the least of a prize that a seat is said to play for
MIN_GAP_SHOWN = 0.5  # the part of the search's gap that the games must show, to be convincing
MIN_VISIBLE_WEIGHT = 0.25  # a gain that the board shows is told first, down to this part of the top


@dataclass(frozen=True, slots=True)
class Fact:
    """One sentence of a reason. docs/advice.md lists the kinds."""

    kind: str
    sentence: Sentence
    seat: int | None = None
    prize: Prize | None = None
    move: Move | None = None
    values: tuple[float, float] | None = None  # after the better move, and after the other
    margin: float = 0.0  # of their difference; 0 for what can be counted on the board

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "seat": self.seat,
            "prize": self.prize and self.prize.to_dict(),
            "move": self.move and self.move.to_dict(),
            "values": self.values and [round(value, 3) for value in self.values],
            "margin": round(self.margin, 3),
            "sentence": self.sentence.to_dict(),
        }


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

    def exceeds(self, least: float, errors: float = MIN_ERRORS) -> bool:
        return abs(self.gap) >= max(least, errors * self.error)


class PrizeChange(NamedTuple):
    """A prize that the better move wins, denies or gets sooner. Changes sort by their weight."""

    weight: float  # negative if the other move does better by it
    prize: int
    seat: int
    means: PairedMeans  # in the chance that the seat gets it, or else in the turn
    timing: bool = False


class PairedGames:
    """The games after the better move and after the other, paired by their decks."""

    def __init__(
        self, better: Sequence[PlayoutResult], other: Sequence[PlayoutResult], seat: int
    ) -> None:
        self.games, self.seat = list(zip(better, other, strict=False)), seat
        self.wins = self.means(lambda game: game.shares[seat])

    def means(self, figure: Callable[[PlayoutResult], float]) -> PairedMeans:
        return PairedMeans.of((figure(better), figure(other)) for better, other in self.games)

    def lead(self, game: PlayoutResult) -> int:
        rivals = (score for seat, score in enumerate(game.scores) if seat != self.seat)
        return game.scores[self.seat] - max(rivals, default=0)

    def turns(self, prize: int, seat: int) -> list[tuple[int, int]]:
        """When the seat got the prize in each pair of games; 0 if it never did."""
        key = prize, seat
        return [
            (better.claims.get(key, 0), other.claims.get(key, 0)) for better, other in self.games
        ]

    def prize_changes(self, prizes: dict[int, Prize]) -> Iterator[PrizeChange]:
        rivals = len(self.games[0][0].shares) - 1
        for prize, seat in {key for pair in self.games for game in pair for key in game.claims}:
            turns = self.turns(prize, seat)
            worth = prizes[prize].worth * (1 if seat == self.seat else -1 / rivals)
            chance = PairedMeans.of((a > 0, b > 0) for a, b in turns)
            if chance.exceeds(MIN_CHANCE, MIN_PRIZE_ERRORS):
                yield PrizeChange(worth * chance.gap, prize, seat, chance)
            elif 2 * len(both := [pair for pair in turns if all(pair)]) >= len(turns):
                when = PairedMeans.of(both)
                if when.exceeds(MIN_TURNS, MIN_PRIZE_ERRORS):
                    weight = -worth * TURN_WORTH * max(-2, min(when.gap, 2))
                    yield PrizeChange(weight, prize, seat, when, timing=True)


def facts(better: RankedMove, played: RankedMove, *, seed: int = 0) -> tuple[Fact, ...]:
    """Why `better` beats `played`."""
    with InternalEngine(seed=seed) as engine:
        playouts = engine.playouts(better.move.position, better.nodes + played.nodes)
        games = [playouts.play(ranked, DECISIONS) for ranked in (better, played)]
        return facts_from_games(playouts, better, played, games)


def facts_from_games(
    playouts: Playouts,
    better: RankedMove,
    played: RankedMove,
    games: Sequence[Sequence[PlayoutResult]],
    too_close: bool = False,
) -> tuple[Fact, ...]:
    """Between moves that are too close to call, the facts tell only how the two differ."""
    writer = ReasonWriter(playouts, better, played, games)
    if proven := writer.proven_reason():
        return tuple(proven)
    if not (too_close or writer.convincing):
        games = [playouts.play(r, RETRY_DECISIONS, ending=RETRY_ENDING) for r in (better, played)]
        writer = ReasonWriter(playouts, better, played, games)
    return tuple(writer.difference() if too_close else writer.reason())


class ReasonWriter:
    """Words the facts about two moves, from the games played out after each."""

    def __init__(
        self,
        playouts: Playouts,
        better: RankedMove,
        played: RankedMove,
        games: Sequence[Sequence[PlayoutResult]],
    ) -> None:
        self.playouts, self.better, self.played = playouts, better, played
        self.seat, self.score_unit = playouts.seat, score_unit(playouts.view)
        self.pairs = PairedGames(games[0], games[1], self.seat)
        self.positions = [playouts.view.play(ranked.move) for ranked in (better, played)]
        self.prize_changes = sorted(self.pairs.prize_changes(playouts.prizes), reverse=True)
        self.gains = [c for c in self.prize_changes if c.weight > 0]

    @property
    def convincing(self) -> bool:
        """Whether the games show a gain, and much of the gap that the search found."""
        wins, gap = self.pairs.wins, self.better.win - self.played.win
        return bool(self.gains) and wins.gap > max(wins.margin, MIN_GAP_SHOWN * gap)

    def proven_reason(self) -> list[Fact]:
        """The whole reason, where the rules or a proof give it."""
        if self.positions[0] == self.positions[1]:
            return [Fact("same", say("Both moves lead to the same position."))]
        if self.better.proven and self.better.proven == self.played.proven:
            result = "win" if self.better.proven == "win" else "lose"
            return [Fact("same", say("Both moves {} by force.", result))]
        return self._forced_win() if self.better.proven == "win" else []

    def difference(self) -> Iterator[Fact]:
        if self.gains:
            yield from self._gain(self.gains)
        else:
            yield from self._holdings()
            yield Fact("unclear", say("Played out, it shows no clear gain in cards or turns."))

    def reason(self) -> Iterator[Fact]:
        wins, gains = self.pairs.wins, self.gains
        if lost := self.played.proven == "loss":
            yield self._forced_loss()
            gains = [c for c in gains if c.seat != self.seat] or gains
        # Games that go worse after the better move cannot say why it is better.
        if wins.gap < -wins.error:
            gains = []
        totals = list(self._totals()) if wins.gap >= 0 and not lost else []
        if gains:
            yield from self._gain(gains, "This one" if lost else "It")
        elif not lost:
            yield from self._planned("It") or list(self._expected_reply()) or self._holdings()
        yield from totals
        if lost or totals or self.convincing:
            return
        if gains and wins.gap >= 0:
            yield Fact("unclear", say("The search may have deeper grounds."))
        elif gains:
            yield Fact("unclear", say("Those games show no more wins for it, unlike the search."))
        else:
            yield Fact("unclear", say("Played out, no one card or turn accounts for the gap."))

    def _forced_win(self) -> list[Fact]:
        score, other_score = (position.scores[self.seat] for position in self.positions)
        own_moves = [move for move in self.better.line[1:] if move.seat == self.seat + 1]
        more = []
        if score > other_score:
            gain = plural(score - other_score, f"more {self.score_unit}")
            template = "It wins by force; it scores {} at once, which makes {}."
            sentence = say(template, gain, str(score))
        elif actions := [action for move in own_moves if (action := action_phrase(move))]:
            later = joined(actions[:3], ", then ", ", then ")
            sentence = say("It wins by force: {} can go on to {}.", seat_name(self.seat + 1), later)
        else:
            sentence, more = say("It wins by force."), self._planned("It")
        return [Fact("wins", sentence, self.seat + 1, values=(score, other_score)), *more]

    def _forced_loss(self) -> Fact:
        reply = self._rival_reply(self.played)
        if reply and reply.seat and (action := action_phrase(reply)):
            template = "The other move loses by force: {} can {}."
            sentence = say(template, seat_name(reply.seat), action)
            return Fact("loses", sentence, reply.seat, move=reply)
        return Fact("loses", say("The other move loses by force."))

    def _expected_reply(self) -> Iterator[Fact]:
        """A card that the search expects a rival to take only after the worse move."""
        reply = self._rival_reply(self.played)
        if not (reply and reply.seat) or reply == self._rival_reply(self.better):
            return
        if any(isinstance(piece, Prize) for piece in action_phrase(reply)):
            template = "After the other move, the search expects {} to {}."
            sentence = say(template, seat_name(reply.seat), action_phrase(reply))
            yield Fact("reply", sentence, reply.seat, move=reply)

    def _rival_reply(self, ranked: RankedMove) -> Move | None:
        return next((move for move in ranked.line if move.seat != self.seat + 1), None)

    def _holdings(self) -> list[Fact]:
        phrases = holding_differences(self.better.move, self.played.move)[:1]
        return [Fact("holdings", say("It {}.", words), self.seat + 1) for words in phrases]

    def _gain(self, gains: Sequence[PrizeChange], subject: str = "It") -> Iterator[Fact]:
        """The cause of one gain on the board, its effect, and the largest other change."""
        weighty = (c for c in gains if c.weight >= MIN_VISIBLE_WEIGHT * gains[0].weight)
        change = next((c for c in weighty if self._cause(c.prize, c.seat)), gains[0])
        cause = self._cause(change.prize, change.seat, subject)
        yield from [cause] if cause else self._planned(subject)
        yield self._effect(change, "Played out, ", named=bool(cause))
        others = [c for c in self.prize_changes if c.prize != change.prize and not c.timing]
        others.sort(key=lambda c: -abs(c.weight))
        if others and abs(others[0].weight) >= change.weight / 2:
            yield self._effect(others[0], "Also, " if others[0].weight > 0 else "Against that, ")

    def _planned(self, subject: str) -> list[Fact]:
        """How the move nears the most valuable prize that the mover goes on to get."""
        prizes = self.playouts.prizes
        for number in sorted(prizes, key=lambda number: -prizes[number].worth):
            chance = fmean(better > 0 for better, _ in self.pairs.turns(number, self.seat))
            planned = chance >= PLANNED_CHANCE and prizes[number].worth >= PLANNED_WORTH
            if planned and (cause := self._cause(number, self.seat, subject)):
                return [cause]
        return []

    def _cause(self, number: int, owner: int, subject: str = "It") -> Fact | None:
        """How the better move puts a prize out of a rival's reach, or nearer to the mover."""
        prize, seat = self.playouts.prizes[number], owner + 1
        now, otherwise = (shortfall(position, seat, number) for position in self.positions)
        if otherwise is None:
            return None
        short = plural(otherwise, prize.unit)
        if owner != self.seat and now is None:
            reach = f"is {short} short of" if otherwise else "can afford"
            near = phrase(", which {} {}", seat_name(seat), reach) * (otherwise <= MAX_SHORTFALL)
            return Fact("denies", say("{} takes away {}{}.", subject, prize, near), seat, prize)
        if owner != self.seat or now is None or now >= min(otherwise, MAX_SHORTFALL + 1):
            return None
        if now == 0:
            sentence = say("{} affords {}, instead of being {} short.", subject, prize, short)
        else:
            left = phrase("{} {}", seat_name(seat), plural(now, prize.unit))
            template = "{} leaves {} short of {}, not {}."
            sentence = say(template, subject, left, prize, str(otherwise))
        return Fact("nears", sentence, seat, prize, values=(now, otherwise))

    def _effect(self, change: PrizeChange, start: str, named: bool = False) -> Fact:
        prize, seat, means = self.playouts.prizes[change.prize], change.seat + 1, change.means
        gets = phrase("{}{} gets {}", start, seat_name(seat), "it" if named else prize)
        if change.timing:
            sentence = say("{} {}.", gets, _timing(means))
            return Fact("timing", sentence, seat, prize, None, means[:2], means.margin)
        how = f"in {means.better:.0%} of games, not {means.other:.0%}"
        turns_after_better = {turn for turn, _ in self.pairs.turns(change.prize, change.seat)}
        if change.seat == self.seat and turns_after_better == {1}:
            how = f"this turn, and after the other move in {means.other:.0%} of games"
        elif named and means.better == 0:
            how = f"in {means.other:.0%} of games after the other move"
        sentence = say("{} {} ({}).", gets, how, give_or_take(means.margin))
        return Fact("chance", sentence, seat, prize, None, means[:2], means.margin)

    def _totals(self) -> Iterator[Fact]:
        """The changes in the final lead and in the length of the game."""
        lead, seat = self.pairs.means(self.pairs.lead), self.seat + 1
        if lead.gap > 0 and lead.exceeds(MIN_LEAD):
            gain = f"{lead.gap:.1f} {self.score_unit}s better off ({_tenths(lead)})"
            sentence = say("By the end {} is {}.", seat_name(seat), gain)
            yield Fact("lead", sentence, seat, values=lead[:2], margin=lead.margin)
        length = self.pairs.means(lambda game: game.turns)
        if length.gap < 0 and length.exceeds(MIN_TURNS) and self.pairs.wins.exceeds(0):
            sentence = say("The game ends {}.", _timing(length))
            yield Fact("length", sentence, values=length[:2], margin=length.margin)


def _timing(turn: PairedMeans) -> str:
    return f"{abs(turn.gap):.1f} turns {'sooner' if turn.gap < 0 else 'later'} ({_tenths(turn)})"


def _tenths(means: PairedMeans) -> str:
    return f"+/- {max(means.margin, 0.1):.1f}"

"""Why one move is better than another: facts of the board, and of games played out after each."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import takewhile
from statistics import fmean
from typing import Any

from solver._coach.playouts import Future, Futures, effort_for
from solver._coach.sentences import Sentence, give_or_take, joined, phrase, say, who
from solver._coach.swings import LEAST_TURNS, Pairs, Shift, Swing
from solver._engine.report import RankedMove
from solver._games.explainer import Prize
from solver._model.position import Move, event_of
from solver._text import plural

DECISIONS = 12_000  # for each move
NEAR = 3  # the largest shortfall that a player plans around
LEAST_LEAD = 0.1
PLANNED, PLANNED_WORTH = 0.6, 2  # the least chance and worth of a prize that a seat plays for
LEAST_SHOWN = 0.5  # of the search's gap, for games to count as showing it
LEAST_CAUSE = 0.25  # of the weightiest gain, for one that the board shows to be told first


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


def reason(better: RankedMove, played: RankedMove, *, seed: int = 0) -> str:
    return text_of(facts(better, played, seed=seed))


def text_of(found: Iterable[Fact]) -> str:
    return " ".join(str(fact.sentence) for fact in found)


def facts(better: RankedMove, played: RankedMove, *, seed: int = 0) -> tuple[Fact, ...]:
    game, view, _ = event_of(better.move)
    with closing(Futures(game, view, seed, effort_for(better.nodes + played.nodes))) as futures:
        games = [futures.after(ranked, DECISIONS) for ranked in (better, played)]
        return facts_of(futures, better, played, games)


def facts_of(
    futures: Futures,
    better: RankedMove,
    played: RankedMove,
    games: Sequence[Sequence[Future]],
    too_close: bool = False,
) -> tuple[Fact, ...]:
    """Between moves that are too close to call, they tell only how the two differ."""
    contrast = Contrast(futures, better, played, games)
    if settled := contrast.settled():
        return tuple(settled)
    if not (too_close or contrast.convincing):
        contrast = Contrast(futures, better, played, futures.closer(better, played))
    return tuple(contrast.difference() if too_close else contrast.case())


class Contrast:
    """Two moves, and the games played out after each."""

    def __init__(
        self,
        futures: Futures,
        better: RankedMove,
        played: RankedMove,
        games: Sequence[Sequence[Future]],
    ) -> None:
        self.futures, self.better, self.played = futures, better, played
        self.seat, self.explainer = futures.seat, futures.explainer
        self.pairs = Pairs(games[0], games[1], self.seat)
        self.steps = [event_of(ranked.move).steps for ranked in (better, played)]
        self.states = [futures.game.rules.after(futures.view, steps) for steps in self.steps]
        self.swings = sorted(self.pairs.swings(futures.prizes), reverse=True)
        self.gains = [one for one in self.swings if one.weight > 0]

    @property
    def convincing(self) -> bool:
        """Whether the games show a gain, and much of the gap that the search found."""
        wins, gap = self.pairs.wins, self.better.win - self.played.win
        return bool(self.gains) and wins.gap > max(wins.margin, LEAST_SHOWN * gap)

    def settled(self) -> list[Fact]:
        """The whole reason, where the rules or a proof give it."""
        if self.states[0] == self.states[1]:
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

    def case(self) -> Iterator[Fact]:
        wins, gains = self.pairs.wins, self.gains
        if lost := self.played.proven == "loss":
            yield self._forced_loss()
            gains = [one for one in gains if one.seat != self.seat] or gains
        # Games that go worse after the better move cannot say why it is better.
        if wins.gap < -wins.error:
            gains = []
        totals = list(self._totals()) if wins.gap >= 0 and not lost else []
        if gains:
            yield from self._gain(gains, "This one" if lost else "It")
        elif not lost:
            yield from self._planned("It") or list(self._reply()) or self._holdings()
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
        ours, theirs = (self.futures.game.scores(state)[self.seat] for state in self.states)
        own = [move for move in self.better.line[1:] if move.seat == self.seat + 1]
        more = []
        if ours > theirs:
            gain = plural(ours - theirs, f"more {self.explainer.score_unit}")
            sentence = say(
                "It wins by force; it scores {} at once, which makes {}.", gain, f"{ours}"
            )
        elif deeds := [deed for move in own if (deed := self._deed(move))]:
            later = joined(deeds[:3], ", then ", ", then ")
            sentence = say("It wins by force: {} can go on to {}.", who(self.seat + 1), later)
        else:
            sentence, more = say("It wins by force."), self._planned("It")
        return [Fact("wins", sentence, self.seat + 1, values=(ours, theirs)), *more]

    def _forced_loss(self) -> Fact:
        reply = self._answer(self.played)
        if reply and reply.seat and (deed := self._deed(reply)):
            sentence = say("The other move loses by force: {} can {}.", who(reply.seat), deed)
            return Fact("loses", sentence, reply.seat, move=reply)
        return Fact("loses", say("The other move loses by force."))

    def _reply(self) -> Iterator[Fact]:
        """A card that the search expects a rival to take only after the worse move."""
        reply = self._answer(self.played)
        if not (reply and reply.seat) or reply == self._answer(self.better):
            return
        if any(isinstance(piece, Prize) for piece in self._deed(reply)):
            template = "After the other move, the search expects {} to {}."
            sentence = say(template, who(reply.seat), self._deed(reply))
            yield Fact("reply", sentence, reply.seat, move=reply)

    def _answer(self, ranked: RankedMove) -> Move | None:
        return next((move for move in ranked.line if move.seat != self.seat + 1), None)

    def _deed(self, move: Move) -> Sequence[str | Prize]:
        return self.explainer.action_phrase(*event_of(move)[1:])

    def _holdings(self) -> list[Fact]:
        found = self.explainer.holding_differences(self.futures.view, *self.steps)[:1]
        return [Fact("holdings", say("It {}.", words), self.seat + 1) for words in found]

    def _gain(self, gains: Sequence[Swing], subject: str = "It") -> Iterator[Fact]:
        """What the board shows of one, what comes of it, and the weightiest other change."""
        weighty = (one for one in gains if one.weight >= LEAST_CAUSE * gains[0].weight)
        swing = next((one for one in weighty if self._cause(one.prize, one.seat)), gains[0])
        cause = self._cause(swing.prize, swing.seat, subject)
        yield from [cause] if cause else self._planned(subject)
        yield self._effect(swing, "Played out, ", named=bool(cause))
        others = [one for one in self.swings if one.prize != swing.prize and not one.timing]
        others.sort(key=lambda one: -abs(one.weight))
        for other in takewhile(lambda one: abs(one.weight) >= swing.weight / 2, others[:1]):
            yield self._effect(other, "Also, " if other.weight > 0 else "Against that, ")

    def _planned(self, subject: str) -> list[Fact]:
        """What the board shows of the weightiest prize that the mover goes on to get."""
        prizes = self.futures.prizes
        for number in sorted(prizes, key=lambda number: -prizes[number].worth):
            chance = fmean(ours > 0 for ours, _ in self.pairs.turns(number, self.seat))
            planned = chance >= PLANNED and prizes[number].worth >= PLANNED_WORTH
            if planned and (cause := self._cause(number, self.seat, subject)):
                return [cause]
        return []

    def _cause(self, number: int, owner: int, subject: str = "It") -> Fact | None:
        """How the better move puts a prize out of a rival's reach, or nearer to the mover."""
        prize, seat = self.futures.prizes[number], owner + 1
        now, otherwise = (self.explainer.shortfall(state, owner, number) for state in self.states)
        if otherwise is None:
            return None
        short = plural(otherwise, prize.unit)
        if owner != self.seat and now is None:
            reach = f"is {short} short of" if otherwise else "can afford"
            near = phrase(", which {} {}", who(seat), reach) * (otherwise <= NEAR)
            return Fact("denies", say("{} takes away {}{}.", subject, prize, near), seat, prize)
        if owner != self.seat or now is None or now >= min(otherwise, NEAR + 1):
            return None
        if now == 0:
            sentence = say("{} affords {}, instead of being {} short.", subject, prize, short)
        else:
            left = phrase("{} {}", who(seat), plural(now, prize.unit))
            sentence = say(
                "{} leaves {} short of {}, not {}.", subject, left, prize, f"{otherwise}"
            )
        return Fact("nears", sentence, seat, prize, values=(now, otherwise))

    def _effect(self, swing: Swing, start: str, named: bool = False) -> Fact:
        prize, seat, shift = self.futures.prizes[swing.prize], swing.seat + 1, swing.shift
        gets = phrase("{}{} gets {}", start, who(seat), "it" if named else prize)
        if swing.timing:
            sentence = say("{} {}.", gets, _timing(shift))
            return Fact("timing", sentence, seat, prize, None, shift[:2], shift.margin)
        how = f"in {shift.ours:.0%} of games, not {shift.theirs:.0%}"
        if swing.seat == self.seat and {a for a, _ in self.pairs.turns(*swing[1:3])} == {1}:
            how = f"this turn, and after the other move in {shift.theirs:.0%} of games"
        elif named and shift.ours == 0:
            how = f"in {shift.theirs:.0%} of games after the other move"
        sentence = say("{} {} ({}).", gets, how, give_or_take(shift.margin))
        return Fact("chance", sentence, seat, prize, None, shift[:2], shift.margin)

    def _totals(self) -> Iterator[Fact]:
        """What it all comes to by the end."""
        lead, seat = self.pairs.shift(self.pairs.lead), self.seat + 1
        if lead.gap > 0 and lead.exceeds(LEAST_LEAD):
            gain = f"{lead.gap:.1f} {self.explainer.score_unit}s better off ({_tenths(lead)})"
            sentence = say("By the end {} is {}.", who(seat), gain)
            yield Fact("lead", sentence, seat, values=lead[:2], margin=lead.margin)
        length = self.pairs.shift(lambda game: game.turns)
        if length.gap < 0 and length.exceeds(LEAST_TURNS) and self.pairs.wins.exceeds(0):
            sentence = say("The game ends {}.", _timing(length))
            yield Fact("length", sentence, values=length[:2], margin=length.margin)


def _timing(turn: Shift) -> str:
    return f"{abs(turn.gap):.1f} turns {'sooner' if turn.gap < 0 else 'later'} ({_tenths(turn)})"


def _tenths(shift: Shift) -> str:
    return f"+/- {max(shift.margin, 0.1):.1f}"

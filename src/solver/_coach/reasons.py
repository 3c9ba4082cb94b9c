"""Why one move is better than another: what changes in games played out after each."""

from collections.abc import Iterable, Iterator, Sequence
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from solver._coach.plans import NINE_IN_TEN
from solver._coach.playouts import Future, Futures
from solver._engine.report import RankedMove
from solver._model.position import event_of
from solver.text import listing, plural

DECISIONS = 12_000  # for each move
CLEAR = 2.5  # standard errors
CLEAREST = 3.0  # for a prize, since the best of many differences is picked
LEAST_SWING, LEAST_TURNS = 0.15, 0.6
TURN_WORTH = 0.2  # of a prize, for having it a turn sooner
NEAR = 3  # the largest shortfall that a player plans around


class Shift(NamedTuple):
    """The mean of paired differences."""

    mean: float
    error: float

    @classmethod
    def of(cls, differences: Iterable[float]) -> "Shift":
        values = list(differences)
        mean = fmean(values)
        # One more unit of spread, since a few games may agree by chance.
        return cls(mean, sqrt(1 + sum((value - mean) ** 2 for value in values)) / len(values))


class Swing(NamedTuple):
    """A prize that the better move wins, denies or speeds. The weightier compares greater."""

    weight: float  # negative if the other move does better by it
    prize: int
    seat: int
    chances: tuple[float, float]  # that the seat gets it, after each move
    shift: Shift  # in that chance, or else in how many turns sooner
    timing: bool = False


def reason(better: RankedMove, played: RankedMove, *, seed: int = 0) -> str:
    game, view, _ = event_of(better.move)
    futures = Futures(game, view, seed)
    games = [futures.after(ranked, DECISIONS) for ranked in (better, played)]
    return Contrast(futures, better, played, *games).words()


class Contrast:
    """Two moves, and the games played out after each on the same decks."""

    def __init__(
        self,
        futures: Futures,
        better: RankedMove,
        played: RankedMove,
        ours: Sequence[Future],
        theirs: Sequence[Future],
    ) -> None:
        self.futures, self.better, self.played = futures, better, played
        self.pairs, self.seat = list(zip(ours, theirs, strict=False)), futures.seat
        self.steps = [event_of(ranked.move).steps for ranked in (better, played)]
        self.states = [futures.game.rules.after(futures.view, steps) for steps in self.steps]

    def words(self, too_close: bool = False) -> str:
        """Between moves that are too close to call, it tells only how they differ."""
        if self.states[0] == self.states[1]:
            return "Both moves lead to the same position."
        if self.better.proven and self.better.proven == self.played.proven:
            return f"Both moves {'win' if self.better.proven == 'win' else 'lose'} by force."
        if self.better.proven == "win":
            return self._forced_win()
        seat, lost = self.seat, self.played.proven == "loss"
        wins = Shift.of(ours.shares[seat] - theirs.shares[seat] for ours, theirs in self.pairs)
        swings = sorted(self._swings(), reverse=True)
        if lost and any(one.weight > 0 and one.seat != seat for one in swings):
            swings = [one for one in swings if one.seat != seat]
        # Games that go worse after the better move cannot say why it is better.
        if not swings or swings[0].weight <= 0 or (wins.mean < -wins.error and not too_close):
            swings = []
        cause = self._cause(swings[0]) if swings else ""
        totals = list(self._totals()) if wins.mean >= 0 and not too_close else []
        effects = [self._effect(swings, named=bool(cause))] + totals if swings else totals
        said = ["the other move loses by force"] * lost
        if cause:
            said.append(f"{'this one' if lost else 'it'} {cause}")
        if effects:
            sure = lost or too_close or totals or wins.mean > NINE_IN_TEN * wins.error
            start = "played out," if sure else "played out, the clearest change is that"
            said.append(f"{start} {'; '.join(effects)}")
        elif too_close:
            said += [*self._contrast(), "both lead to much the same cards"]
        else:
            said += self._reply() or ([] if lost else self._contrast())
            said += ["games played out show no one card or turn that accounts for it"] * (not lost)
        return " ".join(f"{part[0].upper()}{part[1:]}." for part in said)

    def _contrast(self) -> list[str]:
        return self.futures.explainer.contrasts(self.futures.view, *self.steps)[:1]

    def _reply(self) -> list[str]:
        """The answer that the search expects to the worse move, and not to the better."""
        ours, theirs = (
            next((move for move in ranked.line if move.seat != self.seat + 1), None)
            for ranked in (self.better, self.played)
        )
        if theirs is None or theirs == ours:
            return []
        deed = self.futures.explainer.deed(*event_of(theirs)[1:])
        return [f"after the other move, the search expects p{theirs.seat} to {deed}"] * bool(deed)

    def _forced_win(self) -> str:
        ours, theirs = (self.futures.game.scores(state)[self.seat] for state in self.states)
        if ours > theirs:
            gain = plural(ours - theirs, f"more {self.futures.explainer.score_unit}")
            return f"It wins by force; it scores {gain} at once, which makes {ours}."
        later = [str(move) for move in self.better.line[1:] if move.seat == self.seat + 1]
        return f"It wins by force{f', going on with {listing(later[:3])}' * bool(later)}."

    def _lead(self, game: Future) -> int:
        rivals = (score for seat, score in enumerate(game.scores) if seat != self.seat)
        return game.scores[self.seat] - max(rivals, default=0)

    def _turns(self, prize: int, seat: int) -> list[tuple[int, int]]:
        """When the seat got the prize in each pair of games; 0 if it never did."""

        def turn(game: Future) -> int:
            owner, when = game.claims.get(prize, (None, 0))
            return when * (owner == seat)

        return [(turn(ours), turn(theirs)) for ours, theirs in self.pairs]

    def _swings(self) -> Iterator[Swing]:
        seen = {(n, got[0]) for pair in self.pairs for g in pair for n, got in g.claims.items()}
        for prize, seat in seen:
            turns = self._turns(prize, seat)
            worth = self.futures.prizes[prize].worth * (1 if seat == self.seat else -1)
            worth /= 1 if seat == self.seat else len(self.pairs[0][0].shares) - 1
            chances = fmean(a > 0 for a, _ in turns), fmean(b > 0 for _, b in turns)
            more = Shift.of((a > 0) - (b > 0) for a, b in turns)
            if abs(more.mean) >= max(LEAST_SWING, CLEAREST * more.error):
                yield Swing(worth * more.mean, prize, seat, chances, more)
            elif 2 * len(both := [b - a for a, b in turns if a and b]) >= len(turns):
                sooner = Shift.of(both)
                if abs(sooner.mean) >= max(LEAST_TURNS, CLEAREST * sooner.error):
                    weight = worth * TURN_WORTH * max(-2, min(sooner.mean, 2))
                    yield Swing(weight, prize, seat, chances, sooner, timing=True)

    def _cause(self, swing: Swing) -> str:
        """What can be seen on the board of why the prize goes as it does."""
        prize, who = self.futures.prizes[swing.prize], f"p{swing.seat + 1}"
        now, otherwise = (
            self.futures.explainer.shortfall(state, swing.seat, swing.prize)
            for state in self.states
        )
        if otherwise is None:
            return ""
        if swing.seat != self.seat and now is None:
            short = f"is {plural(otherwise, prize.unit)} short of"
            near = f", which {who} {short if otherwise else 'can afford'}" * (otherwise <= NEAR)
            return f"takes away {prize}{near}"
        if swing.seat != self.seat or now is None or now >= min(otherwise, NEAR + 1):
            return ""
        if now == 0:
            return f"affords {prize}, instead of being {plural(otherwise, prize.unit)} short"
        return f"leaves {who} {plural(now, prize.unit)} short of {prize}, not {otherwise}"

    def _effect(self, swings: Sequence[Swing], named: bool) -> str:
        first, prizes = swings[0], self.futures.prizes
        gets = f"p{first.seat + 1} gets {'it' if named else prizes[first.prize]}"
        if first.timing:
            return f"{gets} {_timing(first.shift)}"
        ours, theirs = (f"{chance:.0%}" for chance in first.chances)
        words = f"{gets} in {ours} of games, not {theirs}"
        if first.seat == self.seat and all(a == 1 for a, _ in self._turns(first.prize, self.seat)):
            words = f"{gets} this turn, and otherwise in {theirs} of games"
        elif first.chances[0] == 0 and named:
            words = f"{gets} in {theirs} of games otherwise"
        words += f" (+/- {max(100 * NINE_IN_TEN * first.shift.error, 1):.0f})"
        # Who loses it, or what is given up for it.
        for other in sorted(swings[1:], key=lambda one: (one.prize != first.prize, one.weight)):
            if other.timing or abs(other.weight) < first.weight / 2:
                continue
            if other.prize == first.prize and other.weight > 0 and first.seat == self.seat:
                return f"{words}, at p{other.seat + 1}'s expense"
            if other.seat == first.seat == self.seat and other.weight < 0:
                return f"{words}, but gets {prizes[other.prize].label} less often"
        return words

    def _totals(self) -> Iterator[str]:
        """What it all comes to by the end."""
        lead = Shift.of(self._lead(ours) - self._lead(theirs) for ours, theirs in self.pairs)
        if lead.mean > max(CLEAR * lead.error, 0.1):
            unit, margin = self.futures.explainer.score_unit, max(NINE_IN_TEN * lead.error, 0.1)
            yield f"p{self.seat + 1} ends {lead.mean:.1f} {unit}s better off (+/- {margin:.1f})"
        sooner = Shift.of(theirs.turns - ours.turns for ours, theirs in self.pairs)
        if abs(sooner.mean) >= max(LEAST_TURNS, CLEAR * sooner.error):
            yield f"the game ends {_timing(sooner)}"


def _timing(sooner: Shift) -> str:
    way, margin = "sooner" if sooner.mean > 0 else "later", max(NINE_IN_TEN * sooner.error, 0.1)
    return f"{abs(sooner.mean):.1f} turns {way} (+/- {margin:.1f})"

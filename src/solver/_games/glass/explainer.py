"""Facts about a position of City of Glass."""

from solver._core.games.glass import SOLO_TURNS
from solver._games.contract import Steps
from solver._games.explainer import Explainer
from solver._games.glass.game import Glass
from solver._games.glass.sorts import lacking
from solver._games.glass.table import Seat, Table, shown
from solver.text import listing, plural


class GlassExplainer(Explainer):
    def __init__(self, game: Glass) -> None:
        self.game, self.variant = game, game.variant

    def _ready(self, table: Table, seat: Seat) -> list[str]:
        """What the seat could do with its action as things stand, the best first."""
        nobles, contracts = self.variant.parts.nobles, self.variant.parts.contracts
        short, unmet = self.variant.short, self.variant.unmet
        friends = [table.nobles[n] for n in shown(table.nobles) if not any(unmet(table, seat, n))]
        friends.sort(key=lambda noble: -nobles.faces[noble].fame)
        ready = [
            f"befriend {nobles.names[noble]} for {nobles.faces[noble].fame} Fame"
            + " and win" * (seat.fame + nobles.faces[noble].fame >= self.variant.target)
            for noble in friends
        ]
        done = [table.contracts[n] for n in seat.bids if not any(short(table, seat, n))]
        return ready + [f"complete {contracts.names[contract]}" for contract in done]

    def _nearest(self, table: Table, seat: Seat) -> tuple[int, str]:
        """The bid that lacks the fewest materials."""
        names, short = self.variant.parts.contracts.names, self.variant.short
        gaps = [(sum(short(table, seat, n)), names[table.contracts[n]]) for n in seat.bids]
        return min(gaps, default=(99, ""))

    def threat(self, state: bytes, seat: int) -> str:
        table = self.variant.table(state)
        if ready := self._ready(table, table.seats[seat]):
            return f"can {ready[0]}"
        gap, name = self._nearest(table, table.seats[seat])
        return f"is {plural(gap, 'material')} short of {name}" if name else "has no bid"

    def clock(self, state: bytes, best: Steps) -> str:
        if self.game.rules.seats > 1:
            return f"There is no last round: {self.variant.target} Fame wins at once."
        left = SOLO_TURNS - 1 - self.variant.table(state).round
        return f"{plural(left, 'turn')} to go after this." if left else "This is the last round."

    def reasons(self, state: bytes, better: Steps, played: Steps) -> list[str]:
        rules, seat = self.game.rules, self.variant.table(state).turn
        ours, theirs = (self.variant.table(rules.after(state, m)) for m in (better, played))
        mine, other = ours.seats[seat], theirs.seats[seat]
        facts = [f"it gains {mine.fame - other.fame} more Fame"] * (mine.fame > other.fame)
        for number, (rival, freer) in enumerate(zip(ours.seats, theirs.seats, strict=True)):
            if number != seat:
                denied = [
                    a for a in self._ready(theirs, freer) if a not in self._ready(ours, rival)
                ]
                facts += [f"p{number + 1} can then no longer {act}" for act in denied[:1]]
        gained = [act for act in self._ready(ours, mine) if act not in self._ready(theirs, other)]
        facts += [f"it allows p{seat + 1} to {listing(gained[:2], 'or')}"] * bool(gained)
        if any(more := lacking(mine.experience, other.experience)):
            facts.append(f"it gains {self.variant.parts.kinds.words(more)} of experience")
        (gap, name), (wider, _) = self._nearest(ours, mine), self._nearest(theirs, other)
        if 0 < gap < wider:
            facts.append(f"it leaves {name} only {plural(gap, 'material')} short")
        if (kept := sum(mine.materials) - sum(other.materials)) > 0:
            facts.append(f"it ends with {plural(kept, 'more material')}")
        return facts

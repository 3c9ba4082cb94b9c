"""The prizes of City of Glass, and facts about a position."""

from collections.abc import Iterator, Sequence

from solver._core.games.glass import NOBLE_SLOT, SOLO_TURNS
from solver._games.contract import Steps
from solver._games.explainer import Decision, Explainer, Prize
from solver._games.glass.game import Glass
from solver._games.glass.sorts import lacking
from solver._games.glass.table import Progress, Verb, shown
from solver.text import plural

FAME_WORTH = 3  # in pieces of experience
_EMPTYING = {verb.value for verb in (Verb.COMPLETE, Verb.BEFRIEND, Verb.BRIBE)}


class GlassExplainer(Explainer):
    """A prize has the number of its slot, since two cards on show may be alike."""

    personal = range(Verb.ROLL.step(), Verb.DRAW.step())
    score_unit = "Fame point"

    def __init__(self, game: Glass) -> None:
        self.game, self.variant = game, game.variant

    def prizes(self, state: bytes) -> dict[int, Prize]:
        table, found = self.variant.table(state), {}
        nobles, contracts = self.variant.parts.nobles, self.variant.parts.contracts
        for slot in shown(table.contracts):
            face = contracts.faces[table.contracts[slot]]
            name = _name(contracts.names[table.contracts[slot]], table.contracts, slot)
            gives = f"for {contracts.reward(face)}"
            found[slot] = Prize("contract", name, name, gives, sum(face.gain), "material")
        for slot in shown(table.nobles):
            fame = nobles.faces[table.nobles[slot]].fame
            name = _name(nobles.names[table.nobles[slot]], table.nobles, slot)
            found[NOBLE_SLOT + slot] = Prize(
                "noble",
                name,
                f"noble {name}",
                f"{fame} Fame",
                FAME_WORTH * fame,
                "experience point",
            )
        return found

    def claims(self, decisions: Sequence[Decision], end: bytes) -> Iterator[tuple[int, Decision]]:
        refilled = set()
        for decision in decisions:
            verb, slot = divmod(decision[2], 1 << 12)
            if verb in _EMPTYING and slot not in refilled:
                refilled.add(slot)
                if verb != Verb.BRIBE:
                    yield slot, decision

    def shortfall(self, state: bytes, seat: int, prize: int) -> int | None:
        table = self.variant.table(state)
        player = table.seats[seat]
        if prize - NOBLE_SLOT in shown(table.nobles):
            return sum(self.variant.unmet(table, player, prize - NOBLE_SLOT))
        on_show = prize in shown(table.contracts)
        return sum(self.variant.short(table, player, prize)) if on_show else None

    def turn_of(self, first: Decision, decision: Decision) -> int:
        if self.game.rules.seats > 1:
            return super().turn_of(first, decision)
        return 1 + self.variant.table(decision[3]).round - self.variant.table(first[3]).round

    def is_opening(self, state: bytes) -> bool:
        return not any(s.fame or any(s.experience) for s in self.variant.table(state).seats)

    def passed(self, state: bytes) -> bytes | None:
        table, seats = self.variant.table(state), self.game.rules.seats
        later = table._replace(turn=(table.turn + 1) % seats, progress=Progress())
        return self.variant.rules.pack(later) if seats > 1 else None

    def clock(self, state: bytes, best: Steps) -> str:
        if self.game.rules.seats > 1:
            return f"{self.variant.target} Fame wins at once."
        left = SOLO_TURNS - 1 - self.variant.table(state).round
        return f"{plural(left, 'turn')} to go after this." if left else "This is the last round."

    def contrasts(self, state: bytes, better: Steps, played: Steps) -> list[str]:
        rules, seat = self.game.rules, self.variant.table(state).turn
        ours, theirs = (self.variant.table(rules.after(state, m)) for m in (better, played))
        mine, other, facts = ours.seats[seat], theirs.seats[seat], []
        if any(more := lacking(mine.experience, other.experience)):
            facts.append(f"it gains {self.variant.parts.kinds.words(more)} of experience")
        # After a re-roll, the dice have yet to give their materials.
        rolling = ours.progress.in_hand or theirs.progress.in_hand
        if not rolling and (kept := sum(mine.materials) - sum(other.materials)) > 0:
            facts.append(f"it leaves {plural(kept, 'more material')}")
        return facts


def _name(name: str, row: list[int], slot: int) -> str:
    return f"{name}@{slot + 1}" if row.count(row[slot]) > 1 else name

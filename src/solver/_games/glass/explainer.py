"""The prizes of City of Glass, and facts about a position."""

from collections.abc import Iterator, Sequence

from solver._core.games.glass.rules import NOBLE_SLOT, SOLO_TURNS
from solver._games.explainer import Decision, Explainer, Prize
from solver._games.game import Steps
from solver._games.glass.board import contract_of, noble_of
from solver._games.glass.game import Glass
from solver._games.glass.sorts import lacking
from solver._games.glass.table import Progress, Table, Verb, shown
from solver._text import plural

FAME_WORTH = 3  # in pieces of experience
FIRST_NOBLE = 1 << 12  # among prizes, the nobles follow the contracts
_EMPTYING = {verb.value for verb in (Verb.COMPLETE, Verb.BEFRIEND, Verb.BRIBE)}


class GlassExplainer(Explainer):
    """A prize has the number of its face, so that two alike on show are one prize."""

    own_outcomes = range(Verb.ROLL.step(), Verb.DRAW.step())
    score_unit = "Fame point"

    def __init__(self, game: Glass) -> None:
        self.game, self.variant = game, game.variant

    def prizes(self, state: bytes) -> dict[int, Prize]:
        found, contracts = {}, self.variant.parts.contracts
        for number in _on_show(self.variant.table(state)).values():
            if number >= FIRST_NOBLE and (noble := noble_of(self.variant, number - FIRST_NOBLE)):
                named = noble.words, f"noble {noble.name}", f"{noble.fame} Fame"
                worth = FAME_WORTH * noble.fame
                found[number] = Prize("noble", noble, *named, worth, "experience point")
            elif one := contract_of(self.variant, number):
                named = one.words, one.name, f"for {contracts.reward(contracts.faces[number])}"
                found[number] = Prize("contract", one, *named, one.experience.total, "material")
        return found

    def claims(self, decisions: Sequence[Decision], end: bytes) -> Iterator[tuple[int, Decision]]:
        left = _on_show(self.variant.table(decisions[0][3]))
        for decision in decisions:
            verb, slot = divmod(decision[2], 1 << 12)
            if verb in _EMPTYING and slot in left:
                number = left.pop(slot)
                if verb != Verb.BRIBE:
                    yield number, decision

    def shortfall(self, state: bytes, seat: int, prize: int) -> int | None:
        table = self.variant.table(state)
        slot = next((slot for slot, number in _on_show(table).items() if number == prize), None)
        if slot is None:
            return None
        if prize >= FIRST_NOBLE:
            return sum(self.variant.unmet(table, table.seats[seat], slot - NOBLE_SLOT))
        return sum(self.variant.short(table, table.seats[seat], slot))

    def turn_number(self, first: Decision, decision: Decision) -> int:
        if self.game.rules.seats > 1:
            return super().turn_number(first, decision)
        return 1 + self.variant.table(decision[3]).round - self.variant.table(first[3]).round

    def is_opening(self, state: bytes) -> bool:
        return not any(s.fame or any(s.experience) for s in self.variant.table(state).seats)

    def after_null_move(self, state: bytes) -> bytes | None:
        table, seats = self.variant.table(state), self.game.rules.seats
        later = table._replace(turn=(table.turn + 1) % seats, progress=Progress())
        return self.variant.rules.pack(later) if seats > 1 else None

    def last_round_sentence(self, state: bytes, best: Steps) -> str:
        if self.game.rules.seats > 1:
            return f"{self.variant.target} Fame wins at once."
        left = SOLO_TURNS - 1 - self.variant.table(state).round
        return f"{plural(left, 'turn')} to go after this." if left else "This is the last round."

    def holding_differences(self, state: bytes, better: Steps, played: Steps) -> list[str]:
        rules, seat = self.game.rules, self.variant.table(state).turn
        ours, theirs = (self.variant.table(rules.after(state, m)) for m in (better, played))
        mine, other, facts = ours.seats[seat], theirs.seats[seat], []
        if any(more := lacking(mine.experience, other.experience)):
            facts.append(f"gains {self.variant.parts.kinds.words(more)} of experience")
        # After a re-roll, the dice have yet to give their materials.
        rolling = ours.progress.in_hand or theirs.progress.in_hand
        if not rolling and (kept := sum(mine.materials) - sum(other.materials)) > 0:
            facts.append(f"leaves {plural(kept, 'more material')}")
        return facts


def _on_show(table: Table) -> dict[int, int]:
    """The prizes' numbers, by the slots that steps name."""
    nobles = {NOBLE_SLOT + slot: FIRST_NOBLE + table.nobles[slot] for slot in shown(table.nobles)}
    return {slot: table.contracts[slot] for slot in shown(table.contracts)} | nobles

"""What the experience of a City of Glass contract does for the nobles on show."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf

from solver._games.explainer import Effect, Phrase
from solver._games.glass.board import Contract, Noble
from solver._games.glass.effects.move import DescribedMove
from solver._games.glass.wording import NEAR_EXPERIENCE
from solver._games.sentences import phrase, seat_name
from solver._text import plural


class Reward:
    """The experience of the contract that a move completes or bids on.

    `other` is the other move's contract, if it has one. `verb` is "gives" or "can earn".
    """

    def __init__(
        self, move: DescribedMove, card: Contract, other: Contract | None, verb: str
    ) -> None:
        self.move, self.card, self.other, self.verb = move, card, other, verb
        self.mover, self.gained = move.mover, card.experience
        self.gives = phrase("{} {}", verb, move.words(self.gained))
        self.met, self.other_met = move.nobles_met(card), move.nobles_met(other) if other else []
        goal = move.goal(self.mover, card)
        self.is_goal_shared = bool(other and goal and goal == move.goal(self.mover, other))
        self.helped = self._nobles_helped()

    def effects(self) -> Iterator[Effect]:
        yield (nobles := self._nobles())
        if self.other and self.met and not self.other_met:
            # Qualifying for a noble now counts even where the other contract nears a greater one.
            merit = [phrase("{}, {}", self.gives, each) for each in self._one_noble(self.met[0])]
            yield replace(nobles, topic=("nobles", "now"), worth=2, merit=merit, concession=())
        yield self._amount()
        if self.other:
            yield from self._demand(self.other)

    def _nobles_helped(self) -> list[Noble]:
        """The near nobles towards which this contract does more than the other, the best first."""
        gains = self.move.noble_gains(self.mover, self.card)
        other_gains = self.move.noble_gains(self.mover, self.other) if self.other else {}
        helped = [noble for noble, gain in gains.items() if gain > other_gains.get(noble, 0)]
        is_matched = self.is_goal_shared and len(self.met) <= len(self.other_met)
        if is_matched and not self._more_contested(self.other_met, self.met):
            helped = [noble for noble in helped if noble not in self.met]
        most = NEAR_EXPERIENCE if self.other else 1  # a far noble decides only between contracts
        return [n for n in helped if self.mover.lacks(n).beyond(self.gained).total <= most]

    def _more_contested(self, nobles: Sequence[Noble], others: Sequence[Noble]) -> list[Noble]:
        """Those that a rival is after, and is nearer to than to the safest of the `others`."""

        def lack(noble: Noble) -> float:
            return min((r.lacks(noble).total for r in self.move.rivals_near(noble)), default=inf)

        safest = max(map(lack, others), default=inf)
        return [noble for noble in nobles if noble not in others and lack(noble) < safest]

    def _amount(self) -> Effect:
        total, other = self.gained.total, self.other
        if other:
            merit = [phrase(f"{self.verb} {total} experience")] * (total > other.experience.total)
        else:
            merit = [self.gives] * (not self.helped)  # or else `_nobles` tells what it gives
        return Effect(
            "experience",
            total / 2,
            merit=merit,
            also=phrase("gives more experience in all") * bool(other),
            contrast=phrase(f"{self.verb} only {total} experience"),
            concession=phrase("{} more experience", self.verb) if other else self.gives,
            without=self.move.dull(self.card),
        )

    def _nobles(self) -> Effect:
        move, met = self.move, self.met
        only_here = [noble for noble in self.helped if noble in met]
        results = []
        if len(only_here) > 1 or (only_here and len(met) > max(len(self.other_met), 1)):
            results = [self._several_nobles()]
        elif self.helped:
            results = self._one_noble((only_here or self.helped)[0])
        # Mere progress says little against another kind of action.
        weight = 1.5 if self.other or met else 0.7
        leads_to = [] if self.is_goal_shared else move.leads_to(self.mover, self.card)
        return Effect(
            "nobles",
            weight * (move.contract_worth(self.mover, self.card) - self.gained.total / 2),
            "nears",
            [phrase("{}, {}", self.gives, result) for result in results],
            contrast=self._contrast(),
            concession=leads_to if self.other else self.gives,
            without=move.all_dull((only_here or self.helped)[:2]),
        )

    def _several_nobles(self) -> Phrase:
        count, winning = len(self.met), self.move.count_winning(self.met)
        result = phrase("which qualifies {} for {} nobles", self.move.who, str(count))
        which = "each" if winning == count else str(winning)
        return phrase("{}, {} of them enough to win", result, which) if winning else result

    def _one_noble(self, noble: Noble) -> list[Phrase]:
        """What the experience does towards a noble, with and without what is at stake."""
        move, name = self.move, self.move.prize(noble)
        result = phrase("which qualifies {} for {}", move.who, name)
        if left := self.mover.lacks(noble).beyond(self.gained):
            result = phrase("bringing {} within {} of {}", move.who, move.words(left), name)
        if move.wins_with(self.mover, noble):
            return [phrase(f"{{}}, whose {noble.fame} Fame would win", result), result]
        if not left and (rivals := move.rivals_near(noble)) and (lack := rivals[0].lacks(noble)):
            race = "which qualifies {} for a {}-Fame noble ahead of {}, who lacks only {}"
            rival = seat_name(rivals[0].seat)
            return [phrase(race, move.who, str(noble.fame), rival, move.words(lack)), result]
        return [phrase(f"{{}}, worth {noble.fame} Fame", result), result]

    def _contrast(self) -> Phrase:
        """With what the contract gives, unless that is more and so is conceded first."""
        if self.other and self.gained.total <= self.other.experience.total:
            return phrase("{}, which {}", self.gives, self._shortcoming())
        return self._shortcoming()

    def _shortcoming(self) -> Phrase:
        """How the contract does less for the nobles than the other."""
        move, met, other_met = self.move, self.met, self.other_met
        if self.other and len(met) < len(other_met) and (met or move.goal(self.mover, self.other)):
            if met and len(set(other_met) - set(met)) == 1 and move.count_winning(other_met) < 2:
                return phrase("is not enough for that noble")
            count = f"only {plural(len(met), 'noble')}" if met else "no new noble"
            return phrase("qualifies {} for {}", move.who, count)
        if at_risk := self._more_contested(met, other_met):
            rival = move.rivals_near(at_risk[0])[0]
            aim = "is after too" if rival.lacks(at_risk[0]) else "can befriend first"
            return phrase(
                "qualifies {} for a noble that {} {}", move.who, seat_name(rival.seat), aim
            )
        return phrase("does less toward that")

    def _demand(self, other: Contract) -> Iterator[Effect]:
        """Only this contract gives a kind of experience that more nobles on show still ask for."""
        move = self.move
        lacks = [self.mover.lacks(noble) for noble in move.nobles.values()]
        demand = {kind: sum(bool(lack[kind]) for lack in lacks) for kind in self.gained}
        ours = [kind for kind in demand if self.gained[kind] and not other.experience[kind]]
        theirs = [kind for kind in demand if other.experience[kind] and not self.gained[kind]]
        if not ours:
            return
        kind = max(ours, key=demand.__getitem__)
        count = demand[kind]
        lead = count - max((demand[each] for each in theirs), default=1)
        if lead > 0 and count > 1:
            which = str(count) if count < len(lacks) else "both" if count == 2 else f"all {count}"
            parts = self.gives, move.who, move.game.experience.plural(kind), which
            merit = [phrase("{}, and {} lacks {} for {} nobles on show", *parts)]
            worth, without = 0.45 * lead, move.dull(self.card)  # for each noble more
            yield Effect(("nobles", "demand"), worth, "nears", merit, without=without)

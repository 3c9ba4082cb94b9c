"""What bribing away a noble does in City of Glass."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from solver._games.explainer import Effect, Phrase
from solver._games.glass.board import Noble
from solver._games.glass.counterfactuals import Counterfactual
from solver._games.glass.effects.nobles import NobleAction
from solver._games.glass.effects.worth import MATERIAL_WORTH, noble_nearness
from solver._games.glass.wording import NEAR_EXPERIENCE
from solver._games.sentences import phrase, seat_name

PRICE_WORTH = 2 * MATERIAL_WORTH  # for each material of a bribe, which earns nothing in return
IDLE_TURN_WORTH = 0.7


class Bribe(NobleAction):
    other_name = "The other bribe"

    def names(self) -> Sequence[Phrase]:
        short = [phrase("The bribe")] * (self.other.action != "bribe")
        return [phrase("Bribing away {}", self.prize(self.noble)), *short]

    def own_effects(self) -> Iterator[Effect]:
        denied = self.rival_denied()
        effect = self.denial(denied) if denied else Effect("noble denied", 0, "denies")
        yield replace(effect, fault=self._wrong_noble())
        other = self.other.noble
        if denied and other and denied.lacks(other) and not denied.lacks(self.noble):
            # A noble that the rival is ready for counts even where the other has more Fame.
            yield replace(effect, topic=("noble denied", "ready"), worth=self.noble.fame)
        yield from self.new_noble()
        yield self._price()
        if self.other.action == "pass":
            yield from self._idle_turn()
        if self._is_own_aim():
            yield self._own_noble()
        if self.other.contract:
            for topic in "nobles", "experience":
                yield Effect(topic, 0, contrast=self._no_experience())

    def _idle_turn(self) -> Iterator[Effect]:
        """Instead of passing, the mover replaces the noble that it is furthest from."""
        furthest = max(self.mover.lacks(noble).total for noble in self.nobles.values())
        if self.mover.lacks(self.noble).total == furthest:
            template = "uses an idle turn to replace the noble that {} is furthest from"
            merit, without = [phrase(template, self.who)], self.dull(self.noble)
            yield Effect(("new noble", "idle"), IDLE_TURN_WORTH, "gamble", merit, without=without)

    def _cost(self) -> Phrase:
        """Empty if the other move spends as much."""
        price, held, other = self.noble.bribe, self.mover.materials.total, self.other.contract
        if price <= (other.cost.total if other else self.after_other.board.owes):
            return []
        if 2 * price < held:
            return phrase(f"spends {price} materials")
        part = f"{price} of the" if price < held else "all"
        return phrase(f"spends {part} {held} materials in hand")

    def _no_experience(self) -> Phrase:
        """For a bribe that is compared with a contract, which may be meant for the same noble."""
        noble, lack = self.noble, self.otherwise.lacks(self.noble).total
        nearest = min(self.otherwise.lacks(each).total for each in self.nobles.values())
        is_near = lack <= 1 or lack == nearest <= NEAR_EXPERIENCE
        is_lost = self.board.nobles.count(noble) == 1 and all(r.lacks(noble) for r in self.rivals)
        if is_near and is_lost and lack < self.mover.lacks(noble).total:
            return phrase("earns no experience, and removes a noble that {} is after", self.who)
        return phrase("earns no experience")

    def _wrong_noble(self) -> list[Phrase]:
        """The other move removes a noble that the most dangerous rival is nearer to."""
        if not (other := self.other.noble) or not self.rivals:
            return []
        rival = min(self.rivals, key=lambda each: each.lacks(other).total)
        lack = rival.lacks(self.noble)
        if min(each.lacks(self.noble).total for each in self.rivals) <= rival.lacks(other).total:
            return []
        far = phrase("a noble for which {} still lacks {}", seat_name(rival.seat), self.words(lack))
        dearer = [phrase("spends {} materials on {}", str(self.noble.bribe), far)]
        return [*dearer * bool(self._cost()), phrase("removes {}", far)]

    def _price(self) -> Effect:
        return Effect(
            "bribe",
            -PRICE_WORTH * self.noble.bribe,
            "waste",
            [phrase(f"costs only {self.noble.bribe} materials")] * (self.other.action == "bribe"),
            fault=[] if self._is_own_aim() else self._wasted(),  # `_own_noble` tells the price too
            without=self.changing(Counterfactual.waive_bribe),
            count=self.noble.bribe,
        )

    def _wasted(self) -> list[Phrase]:
        """What the bribe costs beyond the other move, and why it does not pay."""
        noble, cost = self.noble, self._cost()
        if self.other.action == "bribe":
            return [*self._wrong_noble()[:1], cost] * bool(cost)
        spends = f"spends {noble.bribe} materials"
        cost = cost or phrase(spends)
        plain = phrase("{} and earns no experience", cost) if self.other.contract else cost
        if not self.rivals:
            return [plain]
        rival = min(self.rivals, key=lambda each: each.lacks(noble).total)
        name, lack = seat_name(rival.seat), rival.lacks(noble)
        others = [n for s, n in self.nobles.items() if s != self.slot and n.fame >= noble.fame]
        if spare := next((n for n in others if not rival.lacks(n)), None):
            still = phrase("{}, and {} can still befriend", cost, name)
            return [phrase("{} {}", still, self.prize(spare)), phrase("{} another", still)]
        if not lack:
            return [plain] * bool(self._cost())
        if self.wins_with(self.mover, noble) and self.otherwise.lacks(noble).total <= 1:
            return [phrase("{} and removes a noble that would win for {}", cost, self.who), plain]
        if self.contract_for(self.mover, noble):
            return [phrase("{} and removes a noble that {} is after", cost, self.who), plain]
        early = phrase("too early: {} still lacks {} for that noble", name, self.words(lack))
        return [
            phrase("{} {}", cost, early),
            phrase("{} {}", spends, early),
            phrase(f"{spends} too early"),
        ]

    def _is_own_aim(self) -> bool:
        """Whether the mover is near the noble, and ahead of every rival.

        As near is enough if the noble would win, or if the mover has a near contract for it.
        """
        noble, other = self.noble, self.other.noble
        lack, *rival_lacks = (each.lacks(noble).total for each in (self.mover, *self.rivals))
        wins_ties = self.wins_with(self.mover, noble) or self.contract_for(self.mover, noble)
        is_ahead = all(lack < each or (lack == each and wins_ties) for each in rival_lacks)
        if self.other.action == "bribe" and other and self.mover.lacks(other).total <= lack:
            return False  # it is as true of the other bribe
        return lack <= NEAR_EXPERIENCE and is_ahead and noble != other

    def _own_noble(self) -> Effect:
        noble, lack, cost = self.noble, self.mover.lacks(self.noble), self._cost()
        near = f"is only {self.words(lack)} short of" if lack else "could befriend"
        removes = phrase("removes a noble that {} {}", self.who, near)
        with_cost = [phrase("{} and {}", cost, removes)] * bool(cost)
        worth = self.noble_worth(self.mover, noble) * noble_nearness(lack)
        dull, waive = self.dull(noble), self.changing(Counterfactual.waive_bribe)
        return Effect(
            "own noble",
            -worth - PRICE_WORTH * noble.bribe,
            "waste",
            fault=[*self._win_removed(noble), *with_cost, removes],
            without=lambda state: dull(waive(state)),
        )

    def _win_removed(self, noble: Noble) -> list[Phrase]:
        """If a near contract would qualify the mover for a win that needs the bribed noble."""
        if not (slot := self.contract_for(self.mover, noble)):
            return []
        card = self.contracts[slot]
        qualified = replace(self.mover, experience=self.experience_with(card))
        if not self.turns_to_win(qualified) or self.after.turns_to_win(qualified):
            return []
        removes = phrase("removes a noble with which {} could win", self.who)
        near = phrase("{} {}", self.standing(self.mover, card), self.contract_in(slot))
        return [phrase("{}. {}, which would qualify {} for that noble", removes, near, self.who)]

"""What completing a contract does in City of Glass."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from solver._games.explainer import Choice, Effect, Phrase
from solver._games.glass.board import Contract, Player
from solver._games.glass.counterfactuals import Counterfactual
from solver._games.glass.effects.actions import Action
from solver._games.glass.effects.experience import Reward
from solver._games.glass.effects.move import MIN_CHANCE
from solver._games.glass.effects.worth import FAME_WORTH, MATERIAL_WORTH, contract_nearness
from solver._games.glass.game import Glass
from solver._games.sentences import phrase, seat_name


class Completion(Action):
    other_name = "The other contract"

    def __init__(self, game: Glass, choice: Choice) -> None:
        super().__init__(game, choice)
        assert self.move.slot and self.move.contract
        self.slot, self.card = self.move.slot, self.move.contract

    def names(self) -> Sequence[Phrase]:
        short = [phrase("Completing a contract")] * (not self.other.contract)
        return [phrase("Completing {}", self.contract_in(self.slot)), *short]

    def own_effects(self) -> Iterator[Effect]:
        without, can_wait = self.mover_with(self.otherwise.experience), self.can_wait()
        for effect in Reward(self, self.card, self.other.contract, "gives").effects():
            yield replace(effect, can_wait=can_wait, without=without)
        yield self._nobles_to_come(self.card)
        if other := self.other.contract:
            yield from self._lower_price(other)
        yield Effect("fame", 0, contrast=phrase("earns no Fame this turn"))
        yield self._race()
        yield from self._workers_freed(self.slot)

    def _nobles_to_come(self, card: Contract) -> Effect:
        """What the experience does for the nobles in the deck, since those on show get replaced."""
        deck, other = Counterfactual(self.game, self.choice.state).nobles_in_deck(), self.otherwise
        ready = [noble for noble in deck if not self.player.lacks(noble)]
        fewer, size = sum(not other.lacks(noble) for noble in deck), max(len(deck), 1)
        if self.other.contract:  # a part of their mean worth, since they may never be dealt
            worth = 0.4 * sum(self.noble_worth(self.player, n) for n in ready) / size
        else:
            worth = FAME_WORTH * (len(ready) - fewer) / size + card.experience.total / 2
        counts = f"{len(ready)} of the {len(deck)} nobles in the deck rather than {fewer or 'none'}"
        qualifies = phrase("qualifies {} for {}", self.who, counts)
        is_told = self.board.decks_exact and len(ready) - fewer >= MIN_CHANCE * size
        merit = [phrase("gives {}, which {}", self.words(card.experience), qualifies)] * is_told
        without = self.mover_with(other.experience)
        return Effect("nobles to come", worth, "nears", merit, also=qualifies, without=without)

    def _lower_price(self, other: Contract) -> Iterator[Effect]:
        """The other contract costs more, which tells most if it brings no noble any nearer."""
        cost, other_cost = self.card.cost.total, other.cost.total
        lacks = ((self.player.lacks(n), self.otherwise.lacks(n)) for n in self.nobles.values())
        if cost < other_cost:
            is_as_good = not any(ours.beyond(theirs) for ours, theirs in lacks)
            template = "costs {} materials rather than {}"
            template += ", and does as much toward the nobles" * is_as_good
            yield Effect(
                "price",
                (2 if is_as_good else 0.6) * MATERIAL_WORTH * (other_cost - cost),
                "value",
                [phrase(template, str(cost), str(other_cost))],
                without=self.mover_with(self.otherwise.materials),
            )

    def _race(self) -> Effect:
        """A rival could complete the contract on its next turn, and has no other as good."""
        card, rival = self.card, self.rival_for(self.slot)
        if not rival or (self.has_substitute(rival, self.slot) and not self._hands_over(rival)):
            return Effect("race", 0, contrast=self.no_hurry())
        lack, near = rival.lacks(card), self.nearness_words(rival, card)
        if self.other.contract and rival.lacks(self.other.contract).total <= lack.total:
            return Effect("race", 0)  # the other move takes one from that rival too
        worth = self.contract_worth(rival, card) + self.contract_worth(self.mover, card)
        return Effect(
            "race",
            worth * contract_nearness(lack) * 0.65,  # the rival may choose another action
            "race",
            self.with_stakes(phrase("gets it before {}", near), rival, self.slot),
            also=phrase("gets the contract before {}", near),
            without=self.without_materials(rival, card),
            rival=rival.seat,
        )

    def _hands_over(self, rival: Player) -> bool:
        """Whether the rival bids on this contract, and on none that the other move completes."""
        completed = self.other.slot if self.other.contract else None
        return self.slot in rival.bids and completed not in rival.bids

    def _workers_freed(self, slot: int) -> Iterator[Effect]:
        if not (rivals := self.rivals_on(slot)):
            return
        rival = min(rivals, key=lambda each: not self.is_locked(each))
        recall = self.without_workers(rivals, slot)
        name, is_stuck = seat_name(rival.seat), self.is_locked(rival)
        fault = phrase("frees the worker that {} has locked there", name)
        if is_stuck:
            fault = phrase("frees one of {}'s workers, which are all locked", name)
        worth = -1.5 if is_stuck else -0.12  # a rival with no worker to move loses whole turns
        yield Effect("rival freed", worth, "gives", fault=[fault], without=recall, rival=rival.seat)
        if self.is_locked(self.mover):
            merit = [phrase("frees a worker for {} to place, where none can move now", self.who)]
            yield Effect("worker freed", 1.6, "full", merit, without=recall)

"""What completing a contract does in City of Glass."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from solver._games.explainer import Choice, Effect, Phrase
from solver._games.glass.board import Contract
from solver._games.glass.counterfactuals import Counterfactual
from solver._games.glass.effects.actions import Action
from solver._games.glass.effects.move import (
    CONTRACT_NEARNESS,
    MATERIAL_WORTH,
    MIN_CHANCE,
    nearness_on,
)
from solver._games.glass.game import Glass
from solver._games.sentences import phrase, seat_name


class Completion(Action):
    def __init__(self, game: Glass, choice: Choice) -> None:
        super().__init__(game, choice)
        assert self.move.slot and self.move.contract
        self.slot, self.card = self.move.slot, self.move.contract

    def names(self) -> Sequence[Phrase]:
        short = "The other contract" if self.other.contract else "Completing a contract"
        return [phrase("Completing {}", self.contract_in(self.slot)), phrase(short)]

    def own_effects(self) -> Iterator[Effect]:
        without, can_wait = self.mover_with(self.otherwise.experience), self.can_wait()
        for effect in self.experience(self.card, self.other.contract, "gives"):
            yield replace(effect, can_wait=can_wait, without=without)
        if other := self.other.contract:
            yield self._nobles_to_come(self.card)
            yield from self._lower_price(other)
        yield Effect("fame", 0, contrast=phrase("earns no Fame this turn"))
        yield self._race()
        yield from self._workers_freed(self.slot)

    def _nobles_to_come(self, card: Contract) -> Effect:
        """Two contracts compared by the nobles in the deck, where a noble on show may soon go."""
        deck, other = Counterfactual(self.game, self.choice.state).nobles_in_deck(), self.otherwise
        ready = [noble for noble in deck if not self.player.lacks(noble)]
        fewer = sum(not other.lacks(noble) for noble in deck)
        turns_over = any(
            not p.lacks(n) for p in self.after.board.players for n in self.nobles.values()
        )
        is_told = (
            turns_over and self.board.decks_exact and len(ready) - fewer >= MIN_CHANCE * len(deck)
        )
        merit = phrase(
            "gives {}, which qualifies {} for {} of the {} nobles in the deck rather than {}",
            *(self.words(card.experience), self.who, str(len(ready)), str(len(deck)), str(fewer)),
        )
        return Effect(
            "nobles to come",
            sum(self.noble_worth(self.player, noble) for noble in ready) / max(len(deck), 1),
            "nears",
            [merit] * (is_told and bool(deck)),
            without=self.mover_with(other.experience),
        )

    def _lower_price(self, other: Contract) -> Iterator[Effect]:
        """The other contract costs more, and brings no noble on show any nearer than this one."""
        cost, other_cost = self.card.cost.total, other.cost.total
        lacks = ((self.player.lacks(n), self.otherwise.lacks(n)) for n in self.nobles.values())
        if cost < other_cost and not any(ours.beyond(theirs) for ours, theirs in lacks):
            template = "costs {} materials rather than {}, and does as much toward the nobles"
            yield Effect(
                "price",
                2 * MATERIAL_WORTH * (other_cost - cost),
                "value",
                [phrase(template, str(cost), str(other_cost))],
                without=self.mover_with(self.otherwise.materials),
            )

    def _race(self) -> Effect:
        """A rival could complete the contract on its next turn, and has no other as good."""
        card, rival = self.card, self.rival_for(self.slot)
        if not rival or self.has_substitute(rival, self.slot):
            return Effect("race", 0, contrast=self.no_hurry())
        lack, name = rival.lacks(card), seat_name(rival.seat)
        state = f"lacks only {self.words(lack)}" if lack else "holds the materials"
        worth = self.contract_worth(rival, card) + self.contract_worth(self.mover, card)
        return Effect(
            "race",
            worth * nearness_on(CONTRACT_NEARNESS, lack) * 0.6,
            "race",
            self.with_stakes(phrase("takes it from {}, who {}", name, state), rival, self.slot),
            also=phrase("takes the contract from {}, who {}", name, state),
            without=self.without_materials(rival, card),
            rival=rival.seat,
        )

    def _workers_freed(self, slot: int) -> Iterator[Effect]:
        if not (rivals := self.rivals_on(slot)):
            return
        seats = [rival.seat for rival in rivals]
        rival = min(rivals, key=lambda each: not self.is_locked(each))
        recall = self.changing(lambda table: table.recall_workers(seats, slot))
        name, is_stuck = seat_name(rival.seat), self.is_locked(rival)
        fault = phrase("frees the worker that {} has locked there", name)
        if is_stuck:
            fault = phrase("frees one of {}'s workers, which are all locked", name)
        worth = -1.5 if is_stuck else -0.25
        yield Effect("rival freed", worth, "gives", fault=[fault], without=recall, rival=rival.seat)
        if self.is_locked(self.mover):
            merit = [phrase("frees a worker for {} to place, where none can move now", self.who)]
            yield Effect("worker freed", 1, "full", merit, without=recall)

"""What the actions of a City of Glass turn share, and what a pass or a payment does."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from solver._games.explainer import Effect, Phrase, Spot
from solver._games.glass.board import Contract, Player
from solver._games.glass.effects.move import DescribedMove
from solver._games.glass.effects.worth import contract_nearness
from solver._games.glass.wording import FAR, NEAR_MATERIALS
from solver._games.sentences import phrase, seat_name
from solver._text import listing


class Spending(DescribedMove):
    """A move that may spend materials, or is compared with one that does."""

    def contracts_in_reach(self) -> Iterator[Effect]:
        """How near the move leaves the mover to each contract that neither move completes.

        Only the greatest loss is told, and its test takes away the next greatest too.
        """
        if self.after.board.owes != self.after_other.board.owes:
            return  # the payment of a bribe is still to be chosen
        # Of two copies of a contract, the one with the mover's worker is kept.
        slot_of = {self.contracts[slot]: slot for slot in (*self.contracts, *self.mover.bids)}
        completed = self.move.contract, self.other.contract
        slots = [slot for card, slot in slot_of.items() if card not in completed]
        lost = [slot for slot in slots if self._is_set_back(slot, self.player, self.otherwise)]
        kept = [slot for slot in slots if self._is_set_back(slot, self.otherwise, self.player)]
        for group, describe in (lost, self._used_up), (kept, self._kept):
            if tested := sorted(group, key=self._at_stake, reverse=True)[:2]:
                yield describe(tested[0], tested)

    def _is_set_back(self, slot: int, player: Player, otherwise: Player) -> bool:
        """Whether a contract that matters is further off for `player` than for `otherwise`."""
        card = self.contracts[slot]
        if player.lacks(card).total <= otherwise.lacks(card).total:
            return False
        gain = player.experience.beyond(self.mover.experience)
        if player.experience != otherwise.experience and not card.experience.beyond(gain):
            return False  # the move has earned all that the contract would
        most = FAR if self.move.action == "pay" else NEAR_MATERIALS * (slot in self.mover.bids)
        return otherwise.lacks(card).total <= most

    def _at_stake(self, slot: int) -> float:
        """By how much the mover's prospect of a contract differs between the two moves."""
        card = self.contracts[slot]
        ours, theirs = (contract_nearness(p.lacks(card)) for p in (self.player, self.otherwise))
        likelihood = 0.6 if slot in self.mover.bids else 0.4  # that the mover goes for it
        return likelihood * self.contract_worth(self.mover, card) * abs(ours - theirs)

    def _materials_effect(self, slot: int, tested: Sequence[int], worth: float) -> Effect:
        card = self.contracts[slot]
        return Effect(
            ("contract", card),
            worth,
            "holdings",
            without=self.all_dull([self.contracts[each] for each in tested]),
            count=self.player.lacks(card).total,
            spots=(Spot("hand", "", self.seat),),
        )

    def _used_up(self, slot: int, tested: Sequence[int]) -> Effect:
        card = self.contracts[slot]
        lack, other_lack = self.player.lacks(card), self.otherwise.lacks(card)
        contract = self.contract_in(slot)
        if names := [name for name in lack if lack[name] and not other_lack[name]]:
            spent = listing(map(self.game.materials.plural, names))
            start = phrase("uses up {} that {} needs for {}", spent, self.who, contract)
        else:  # both moves leave the same materials short
            further = self.words(lack.beyond(other_lack))
            start = phrase("leaves {} {} further from {}", self.who, further, contract)
        fault = self.with_use(start, self.mover, card)
        return replace(self._materials_effect(slot, tested, 0), fault=fault)

    def _kept(self, slot: int, tested: Sequence[int]) -> Effect:
        card, name = self.contracts[slot], self.contract_in(slot)
        kept = phrase("keeps the materials for {}", name)
        if lack := self.player.lacks(card):
            kept = phrase("keeps {} within {} of {}", self.who, self.words(lack), name)
        effect = self._materials_effect(slot, tested, sum(map(self._at_stake, tested)))
        merit = self.with_use(kept, self.mover, card) if self.move.payment else []
        return replace(effect, merit=merit)


class Payment(Spending):
    def names(self) -> Sequence[Phrase]:
        return [phrase("Paying {}", self.words(self.move.payment))]

    def effects(self) -> Iterator[Effect]:
        return self.contracts_in_reach()


class Action(Spending):
    """The move completes a contract, befriends or bribes a noble, or passes."""

    def effects(self) -> Iterator[Effect]:
        if self.move.noble and self.player.points >= self.board.target:
            merit = phrase("makes {} Fame, and wins at once", str(self.player.points))
            yield Effect("win", 100, "count", [merit], decisive=True)
        if not (self.after.board.winners or self.after_other.board.winners):
            yield from self.own_effects()
            yield from self.contracts_in_reach()

    def own_effects(self) -> Iterator[Effect]:
        """Those that only this kind of action has, if the game goes on after both moves."""
        raise NotImplementedError

    def can_wait(self) -> Phrase:
        """Why the move's card will still be there after the other move; empty if it may not."""
        card = self.move.contract or self.move.noble
        if not card or card == self.other.noble or self.otherwise.lacks(card):
            return []
        if isinstance(card, Contract):
            return self._contract_can_wait(card)
        if not all(rival.lacks(card) for rival in self.rivals):
            return []
        if len(self.rivals) == 1:
            return phrase("{} cannot befriend that noble yet", seat_name(self.rivals[0].seat))
        why = "nobody else can befriend that noble now" if self.rivals else "that noble will stay"
        return phrase(why)

    def no_hurry(self) -> Phrase:
        """`can_wait` as an answer to the other move's race."""
        return phrase("can wait: {}", why) if (why := self.can_wait()) else []

    def _contract_can_wait(self, card: Contract) -> Phrase:
        spare = self.mover.materials.total - card.cost.total
        lacks = [rival.lacks(card) for rival in self.rivals]
        if spare < self.after_other.board.owes or any(lack.total <= 1 for lack in lacks):
            return []
        if len(self.rivals) == 1 and self.move.slot in self.rivals[0].bids:
            name = seat_name(self.rivals[0].seat)
            return phrase("{} still lacks {} for it", name, self.words(lacks[0]))
        return phrase("{} can keep the materials for it", self.who)


class Pass(Action):
    def names(self) -> Sequence[Phrase]:
        return [phrase("Passing")]

    def own_effects(self) -> Iterator[Effect]:
        for topic in "nobles", "experience", "fame":
            yield Effect(topic, 0, contrast=phrase("earns nothing"))

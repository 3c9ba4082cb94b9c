"""What placing or moving a worker does in City of Glass."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from solver._core.games.glass import rules as core
from solver._games.explainer import Choice, Effect, Phrase, Spot
from solver._games.glass.board import Amounts, Contract
from solver._games.glass.effects.experience import Reward
from solver._games.glass.effects.move import DescribedMove
from solver._games.glass.effects.worth import MATERIAL_WORTH, contract_nearness
from solver._games.glass.game import Glass
from solver._games.glass.wording import FAR, NEAR_MATERIALS
from solver._games.sentences import phrase, seat_name
from solver._text import listing


class WorkerMove(DescribedMove):
    """It is judged by a contract that has a worker only after this move, against the other's."""

    def __init__(self, game: Glass, choice: Choice) -> None:
        super().__init__(game, choice)
        ours, theirs = set(self.player.bids), set(self.otherwise.bids)
        self.slot = self._telling_slot(ours - theirs, theirs - ours, self.move.slot)
        self.other_slot = self._telling_slot(theirs - ours, ours - theirs, self.other.slot)
        self.bids, self.shared = ours, ours & theirs
        self.other_name = "" if self.slot in self.mover.bids else "The other bid"

    def _telling_slot(self, slots: set[int], others: set[int], target: int | None) -> int:
        """One whose reward none of the `others` gives, and for choice the move's target; or 0."""
        rewards = [self.contracts[slot].experience for slot in others]
        return min(
            slots,
            key=lambda slot: (self.contracts[slot].experience in rewards, slot != target, slot),
            default=0,
        )

    def names(self) -> Sequence[Phrase]:
        if not self.slot:
            return [phrase("This placement")]
        name = self.contract_in(self.slot)
        if self.slot in self.mover.bids:
            if self.move.slot:
                return [phrase("Keeping a worker on {}", name)]
            return [phrase("Staying on {}", name), phrase("Staying")]
        return [phrase("Bidding on {}", name)]

    def effects(self) -> Iterator[Effect]:
        if not self.slot:
            return
        card, other = self.contracts[self.slot], self.contracts.get(self.other_slot)
        likelihood = 0.6 if self.mover.lacks(card).total <= FAR else 0.2  # of completing it
        is_shared = any(self.contracts[slot] == card for slot in self.shared)
        is_matched = self.other.contract and self.other.contract.experience == card.experience
        for effect in Reward(self, card, other, "can earn").effects():
            concession = () if is_shared else effect.concession
            merit = () if is_matched else effect.merit  # the other move's bid earns the same
            yield replace(
                effect, worth=likelihood * effect.worth, merit=merit, concession=concession
            )
        yield self._readiness(card, other)
        yield from self._faces()
        yield from self._sure_contract()
        yield from self._redundant_bid(card, other)
        yield from self._race(card)
        yield from self._locks(card)
        yield from self._shared_materials(card, other)

    def _readiness(self, card: Contract, other: Contract | None) -> Effect:
        lack = self.mover.lacks(card)
        words, chance = self.words(lack), self.roll_chance(core.DICE, [lack])
        merit = phrase("leaves {} only {} short of it", self.who, words)
        if not lack:
            merit = phrase("pays off at once: {} already holds the materials", self.who)
        elif other and self.mover.lacks(other).total == lack.total:
            harder = self.words(self.mover.lacks(other))
            merit = phrase("leaves {} to roll {}, which is easier than {}", self.who, words, harder)
        merits = [merit]
        leads_to, goal = self.leads_to(self.mover, card), self.goal(self.mover, card)
        if leads_to and (not other or self.leads_further(card, other)):
            merits.insert(0, phrase("{}. Completing it {}", merit, leads_to))
        elif other and goal and goal == self.goal(self.mover, other):
            merits.insert(0, phrase("{}. That is the quicker way to {}", merit, goal))
        worth = max(self.contract_worth(self.mover, c) for c in (card, other) if c)
        is_further = not other or self.mover.lacks(other).total < lack.total
        return Effect(
            "readiness",
            0.75 * worth * (chance + contract_nearness(lack)),  # a turn saved is part of its worth
            "nears",
            merits,
            fault=[phrase("needs {} that {} lacks", words, self.who)] * is_further,
            also=phrase("needs only {} more", words) * bool(lack),
            concession=phrase("needs only {}", words) if lack else phrase("is affordable now"),
            without=self.dull(card),
            count=lack.total,
            spots=(Spot("hand", "", self.seat),),
        )

    def _redundant_bid(self, card: Contract, other: Contract | None) -> Iterator[Effect]:
        """Another of the mover's bids gives the same experience, and is as near."""

        def is_covered(wanted: Contract) -> bool:
            bids = (self.contracts[slot] for slot in self.shared)
            lack = self.mover.lacks(wanted).total
            as_near = (bid for bid in bids if self.mover.lacks(bid).total <= lack)
            return any(not wanted.experience.beyond(bid.experience) for bid in as_near)

        if is_covered(card) and not (other and is_covered(other)):
            template = "adds little, as another of {}'s workers already bids for {}"
            fault = [phrase(template, self.who, self.words(card.experience))]
            without = self.dull(other or card)
            yield Effect("redundant bid", -0.7, "waste", fault=fault, without=without)

    def _sure_contract(self) -> Iterator[Effect]:
        """Only this move keeps a worker on a contract that is already paid for."""
        paid = [slot for slot in self.mover.bids if not self.mover.lacks(self.contracts[slot])]
        kept = [slot for slot in paid if slot in self.player.bids]
        is_lost_otherwise = all(self.mover.lacks(self.contracts[n]) for n in self.otherwise.bids)
        if kept and kept[0] != self.slot and is_lost_otherwise:  # `_readiness` tells of self.slot
            card = self.contracts[kept[0]]
            template = "keeps a worker on {}, which {} can complete now"
            merit = [phrase(template, self.contract_in(kept[0]), self.who)]
            worth = self.contract_worth(self.mover, card)
            yield Effect("sure contract", worth, "waste", merit, without=self.dull(card))

    def _faces(self) -> Iterator[Effect]:
        """Where the moves differ in several bids, the die faces that would complete a contract."""
        lacks = dict.fromkeys(self.mover.lacks(self.contracts[slot]) for slot in sorted(self.bids))
        faces = [self.words(lack) for lack in lacks if lack.total == 1]
        own = [self.contracts[slot] for slot in sorted(self.bids - self.shared)]
        if len(own) > 1 and faces and all(lacks):
            either = listing(faces, "or")
            merit = [phrase("leaves the workers where {} completes a contract", either)]
            contrast = phrase("leaves them waiting for {}", either)
            without = self.all_dull(own)
            yield Effect("faces", len(faces), "nears", merit, contrast=contrast, without=without)

    def _race(self, card: Contract) -> Iterator[Effect]:
        """The mover and a rival each lack at most one material for the contract."""
        lack, slot = self.mover.lacks(card), self.slot
        close = (r for r in self.rivals if r.lacks(card).total <= 1 and self.can_bid(r, slot))
        rival = next((each for each in close if not self.has_substitute(each, slot)), None)
        if not rival or lack.total > 1:
            return
        verb, near = "may get" if lack else "gets", self.nearness_words(rival, card)
        merit = self.with_stakes(phrase("{} it before {}", verb, near), rival, slot)
        if stake := self.stake(rival, slot):
            name = seat_name(rival.seat)
            merit.insert(1, phrase("{} it before {}, who needs it for {}", verb, name, stake))
        worth = self.contract_worth(rival, card) * contract_nearness(rival.lacks(card))
        worth *= contract_nearness(lack)
        also = phrase("{} the contract before {}", verb, near)
        change = self.without_materials(rival, card)
        yield Effect("race", worth, "race", merit, also=also, without=change, rival=rival.seat)

    def _locks(self, card: Contract) -> Iterator[Effect]:
        """Workers of several players on one contract cannot move until somebody completes it."""
        lack, rivals = self.mover.lacks(card), self.rivals_on(self.slot)
        if not rivals or not lack:
            return
        rival, recall = rivals[0], self.without_workers(rivals, self.slot)
        name, is_last = seat_name(rival.seat), self.after.is_locked(self.player)
        template = "locks the worker in with {}'s, while {} lacks {}"
        fault = phrase(template, name, self.who, self.words(lack))
        faults = [phrase("{}, leaving no worker that can move", fault)] * is_last + [fault]
        worth = -0.3 * lack.total - is_last  # the more is lacking, the longer the lock lasts
        yield Effect("locked", worth, "full", fault=faults, without=recall)
        if len(rivals) == 1 and (their_lack := rival.lacks(card)):
            is_last = self.after.is_locked(rival)
            which = "last movable worker" if is_last else "worker"
            merit = [phrase("locks {}'s {} there", name, which)]
            worth = 0.1 * their_lack.total + is_last  # less, since it only delays one rival
            yield Effect("rival locked", worth, "denies", merit, without=recall, rival=rival.seat)

    def _shared_materials(self, card: Contract, other: Contract | None) -> Iterator[Effect]:
        """Completing this contract spends more of what the mover's other bids need."""
        bids = [slot for slot in self.contracts_by_nearness(self.mover) if slot in self.shared]
        ours = {slot: self._needed_by_both(card, slot) for slot in bids}
        theirs = {slot: self._needed_by_both(other, slot).total if other else 0 for slot in bids}
        slot = next((slot for slot in bids if ours[slot] and not theirs[slot]), None)
        excess = sum(each.total for each in ours.values()) - sum(theirs.values())
        if slot and excess > 0 and self.mover.lacks(self.contracts[slot]).total <= NEAR_MATERIALS:
            shared, name = ours[slot], self.contract_in(slot)
            template = "would use up {} that {} holds for {}"
            fault = phrase(template, self.words(shared), self.who, name)
            worth = -1.5 * MATERIAL_WORTH * min(excess, shared.total)  # they must be rolled again
            change = self.changing(lambda table: table.add(self.seat, shared))
            yield Effect("shared", worth, "chain", fault=[fault], without=change)

    def _needed_by_both(self, card: Contract, slot: int) -> Amounts:
        """The materials in hand that two contracts cannot both have."""
        left = self.mover.materials.beyond(self.contracts[slot].cost)
        return card.cost.beyond(left).beyond(self.mover.lacks(card))

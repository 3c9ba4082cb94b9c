"""What taking a roll, or giving up a die, does in City of Glass."""

from collections.abc import Iterator, Sequence
from functools import reduce

from solver._games.explainer import Effect, Phrase
from solver._games.glass.board import Amounts, Player
from solver._games.glass.counterfactuals import Counterfactual
from solver._games.glass.effects.move import (
    CONTRACT_NEARNESS,
    MATERIAL_WORTH,
    MIN_CHANCE,
    DescribedMove,
    nearness_on,
)
from solver._games.glass.wording import FAR
from solver._games.sentences import phrase, seat_name
from solver._text import listing


class DiceMove(DescribedMove):
    """One move takes the roll, and the other gives up a die."""

    def names(self) -> Sequence[Phrase]:
        return [phrase("Taking the roll" if self.move.action == "take" else "Rerolling")]

    def effects(self) -> Iterator[Effect]:
        is_take, dice = self.move.action == "take", self.board.dice_in_hand
        taker = self.player if is_take else self.otherwise
        for slot in self.contracts_by_nearness(self.mover, FAR + dice):
            card = self.contracts[slot]
            if self.mover.lacks(card) and self.contracts.get(slot) == card:
                worth = self.contract_worth(self.mover, card)
                worth *= 1 if slot in self.mover.bids else 0.4
                describe = self._roll_taken if is_take else self._roll_given_up
                yield describe(slot, worth, taker.lacks(card))
        yield from self._bribe_paid(taker) if is_take else self._either_contract(taker)
        lacks = [self.mover.lacks(self.contracts[slot]) for slot in self.mover.bids]
        enough = phrase(", and {} can already complete a contract without a reroll", self.who)
        enough, odds = enough * (not all(lacks)), ""
        roll = self.game.materials.tally(self.board.dice)
        uses = {
            n: roll.beyond(roll.beyond(lack)).total
            for n, lack in zip(self.mover.bids, lacks, strict=True)
        }
        if max(uses.values(), default=0) > 1:
            slot = max(uses, key=uses.__getitem__)
            part = "all" if uses[slot] == dice else f"{uses[slot]} of them"
            enough = phrase(", {} needed for {}", part, self.contract_in(slot))
        if all(lacks):
            is_used = (any(lack[name] >= roll[name] for lack in lacks) for name in self.board.dice)
            if not enough and all(is_used):
                enough = phrase(", all needed for contracts that {} has a worker on", self.who)
            chance = self.reroll_chance(lacks)
            odds = f", and completes a contract only {max(chance, 0.01):.0%} of the time"
            odds *= 0 < chance < 0.5
        yield Effect(
            "dice",
            2 * MATERIAL_WORTH * is_take,
            "waste",
            [phrase("gives {} materials{}", str(dice), enough)],
            contrast=phrase("gives at most {}{}", str(dice - 1), odds),
            concession=phrase("gives one more material"),
            without=self._without_one_die,
        )

    def _without_one_die(self, state: bytes) -> bytes:
        """Takes one material from a mover who has taken the roll."""
        gained = self.mover_in(state).materials.beyond(self.mover.materials)
        one_die = self.game.materials.tally([name for name in gained if gained[name]][:1])
        return Counterfactual(self.game, state).remove(self.seat, one_die).state()

    def _with_race(self, start: Phrase, slot: int) -> list[Phrase]:
        """For a phrase that ends with a contract's name, where a rival is after it too."""
        card, rival = self.contracts[slot], self.rival_for(slot)
        if not rival or slot not in self.mover.bids or self.goal(self.mover, card):
            return []
        name, goal = seat_name(rival.seat), self.goal(rival, card)
        near = phrase("{}. {} it", start, self.standing(rival, card))
        if not goal:
            return [near, phrase("{}. {} can get it next", start, name)]
        wants = phrase("{}. {} wants it too, for {}", start, name, goal)
        return [phrase("{}, and would qualify for {}", near, goal), wants]

    def _roll_taken(self, slot: int, worth: float, left: Amounts) -> Effect:
        card, name = self.contracts[slot], self.contract_in(slot)
        useful = self.mover.lacks(card).beyond(left)
        if not left:
            aim = "to complete {} this turn" if slot in self.mover.bids else "for {}"
            start = phrase(
                f"gives the {{}} that {{}} needs {aim}", self.words(useful), self.who, name
            )
            merit: list[Phrase] = [start]
            if leads_to := self.leads_to(self.mover, card):
                merit.insert(0, phrase("{}, which {}", start, leads_to))
            merit = [*self._with_race(start, slot), *merit]
        else:
            template = "gives {} for {}, leaving only {} to find"
            merit = [phrase(template, self.words(useful), name, self.words(left))] * bool(useful)
        return Effect(
            ("contract", slot),
            worth * nearness_on(CONTRACT_NEARNESS, left) ** 1.5,
            "nears" if left else "gamble",
            merit,
            contrast=phrase("leaves {} {} short", self.who, self.words(left)) * bool(left),
            without=self.dull(card),
        )

    def _roll_given_up(self, slot: int, worth: float, left_if_taken: Amounts) -> Effect:
        card, name = self.contracts[slot], self.contract_in(slot)
        lack = self.mover.lacks(card)
        chance = self.reroll_chance([lack])
        pieces = [self.game.materials.tally([each]) for each in lack if lack[each]]
        one_piece = self.reroll_chance(pieces)
        nearness = [n**1.5 for n in (*CONTRACT_NEARNESS, 0, 0, 0)[max(lack.total - 1, 0) :]]
        expected = chance + (one_piece - chance) * nearness[0] + (1 - one_piece) * nearness[1]
        twice = ", rolling twice if need be," * (self.board.dice_in_hand > 2 and lack.total == 1)
        odds, words = f"{max(chance, 0.01):.0%}", self.words(lack)
        start = phrase(
            f"has a {odds} chance{twice} of the {words} that {{}} needs for {{}}", self.who, name
        )
        if chance < MIN_CHANCE:
            twice = ", rolling twice if need be," * (self.board.dice_in_hand > 2)
            either = listing(map(self.words, pieces), "or")
            start = phrase(f"has a {one_piece:.0%} chance{twice} of {either} toward {{}}", name)
            expected *= 0.6  # a contract that one roll may complete is the plainer aim
        contrast = phrase(
            f"gets {words} only {odds} of the time" if chance else f"cannot get {words}"
        )
        return Effect(
            ("contract", slot),
            worth * expected,
            "gamble",
            [*self._with_race(start, slot), *self.with_use(start, self.mover, card)]
            * (left_if_taken == lack or chance >= MIN_CHANCE),
            contrast=phrase("throws the roll away, and gives up a die")
            if left_if_taken
            else contrast,
            without=self.dull(card),
        )

    def _either_contract(self, taker: Player) -> Iterator[Effect]:
        """Several of the mover's contracts lead to a noble, and each lacks another material."""
        cards = [self.contracts[slot] for slot in self.mover.bids]
        cards = [c for c in cards if taker.lacks(c).total == self.mover.lacks(c).total == 1]
        cards = [card for card in cards if self.goal(self.mover, card)]
        lacks = list(dict.fromkeys(map(self.mover.lacks, cards)))
        if len(lacks) < 2:
            return
        chance, changes = self.reroll_chance(lacks), [self.dull(card) for card in cards]
        twice = ", rolling twice if need be," * (self.board.dice_in_hand > 2)
        start = f"has a {chance:.0%} chance{twice} of {listing(map(self.words, lacks), 'or')}"
        use = "{}. Each completes a contract that would qualify {} for a noble"
        yield Effect(
            "either contract",
            chance * max(self.contract_worth(self.mover, card) for card in cards),
            "gamble",
            [phrase(use, start, self.who)],
            without=lambda state: reduce(lambda changed, change: change(changed), changes, state),
        )

    def _bribe_paid(self, taker: Player) -> Iterator[Effect]:
        for noble in self.nobles.values():
            if noble.bribe == taker.materials.total and (rivals := self.rivals_near(noble)):
                template = "makes the {} materials to bribe away {}, and {} it"
                parts = str(noble.bribe), self.prize(noble), self.standing(rivals[0], noble)
                worth, seat = self.noble_worth(rivals[0], noble) / 2, rivals[0].seat
                merit = [phrase(template, *parts)]
                yield Effect(
                    ("bribe", noble), worth, "denies", merit, without=self.dull(noble), rival=seat
                )

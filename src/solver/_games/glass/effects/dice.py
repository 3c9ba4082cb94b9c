"""What taking a roll, or giving up a die, does in City of Glass."""

from collections.abc import Iterator, Sequence

from solver._games.explainer import Effect, Phrase
from solver._games.glass.board import Amounts, Contract, Player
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
                worth *= 1 if slot in self.mover.bids else 0.3
                describe = self._roll_taken if is_take else self._roll_given_up
                yield describe(slot, worth, taker.lacks(card))
        if is_take:
            yield from self._bribe_paid(taker)
        else:
            yield from self._only_chance(taker)
        yield Effect(
            "dice",
            (1.4 * MATERIAL_WORTH + self._has_action_already()) * is_take,
            "waste",
            [phrase("gives {} materials{}", str(dice), self._use_of_roll())],
            contrast=phrase(f"gives at most {dice - 1}"),
            also=phrase("gives one more material than a reroll") * (not self._has_action_already()),
            concession=phrase("gives one more material"),
            without=self._without_one_die,
        )

    def _only_chance(self, taker: Player) -> Iterator[Effect]:
        """The roll completes no contract, and a reroll may, however unlikely that is."""
        chance = self.reroll_chance(self._lacks_for_bids(self.mover))
        if chance and all(self._lacks_for_bids(taker)):
            odds = f"{max(chance, 0.01):.0%}"
            cards = [self.contracts[slot] for slot in self.mover.bids]
            cards = [card for card in cards if self.reroll_chance([self.mover.lacks(card)])]
            goals = {self.goal(self.mover, card) for card in cards}
            stake = f" that leads to {goals.pop()}" if len(goals) == 1 and all(goals) else ""
            template = "completes a contract{} {} of the time, and this roll completes none"
            worth = chance * min(self.contract_worth(self.mover, card) for card in cards)
            merit = [phrase(template, stake, odds)]
            yield Effect(
                ("roll", "any"), 0.8 * worth, "gamble", merit, without=self.all_dull(cards)
            )

    def _lacks_for_bids(self, player: Player) -> list[Amounts]:
        return [player.lacks(self.contracts[slot]) for slot in player.bids]

    def _one_die_away(self, slot: int) -> list[Contract]:
        """If the slot is one of them, the bids that one die completes and this roll does not.

        If its contract leads to a noble, only those that do as much are counted.
        """
        taker = self.player if self.move.action == "take" else self.otherwise
        bids = {n: self.contracts[n] for n in self.mover.bids}
        near = [n for n, c in bids.items() if self.mover.lacks(c).total == 1 and taker.lacks(c)]
        goal = self.goal(self.mover, self.contracts[slot])
        as_good = [bids[n] for n in near if not goal or self.goal(self.mover, bids[n]) == goal]
        return as_good * (slot in near)

    def _noble_action(self) -> Phrase:
        """What the line after taking the roll does with a noble, if it could without the roll."""
        line = (self.choice.move if self.move.action == "take" else self.choice.other).line
        if len(line) < 2 or not (noble := (move := self.game.parts(*line[1])).noble):
            return []
        if move.action == "befriend":
            return phrase("befriend {}", self.prize(noble))
        is_forced = any(self.turns_to_win(rival) == 1 for rival in self.rivals)
        is_affordable = noble.bribe <= self.mover.materials.total
        return phrase("bribe away {}", self.prize(noble)) * (is_forced and is_affordable)

    def _has_action_already(self) -> bool:
        """Whether the turn's action needs no roll, so that a reroll has little to gain."""
        return bool(self._noble_action()) or not all(self._lacks_for_bids(self.mover))

    def _use_of_roll(self) -> Phrase:
        """A clause on what the roll does for the mover's bids, with its comma; or empty."""
        if action := self._noble_action():
            return phrase(", and {} needs this turn's action to {} anyway", self.who, action)
        roll, lacks = self.game.materials.tally(self.board.dice), self._lacks_for_bids(self.mover)
        useful = [roll.beyond(roll.beyond(lack)) for lack in lacks]
        most = max(useful, key=lambda each: each.total, default=None)
        if not all(lacks) and not (most and most.total > 1):
            return phrase(", and {} can already complete a contract without a reroll", self.who)
        if not most:
            return []
        name = self.contract_in(self.mover.bids[useful.index(most)])
        if most == roll:
            return phrase(", all needed for {}", name)
        if all(any(each[material] == roll[material] for each in useful) for material in roll):
            return phrase(", all needed for contracts that {} has a worker on", self.who)
        return phrase(", including {} toward {}", self.words(most), name)

    def _without_one_die(self, state: bytes) -> bytes:
        """Takes one material from a mover who has taken the roll."""
        gained = self.mover_in(state).materials.beyond(self.mover.materials)
        one_die = self.game.materials.tally([name for name in gained if gained[name]][:1])
        return Counterfactual(self.game, state).remove(self.seat, one_die).state()

    def _contender(self, slot: int) -> Player | None:
        """A rival who is after one of the mover's bids; None if the bid leads to a noble."""
        is_told = slot in self.mover.bids and not self.goal(self.mover, self.contracts[slot])
        return self.rival_for(slot) if is_told else None

    def _with_race(self, start: Phrase, slot: int) -> list[Phrase]:
        """For a phrase that ends with a contract's name, where a rival is after it too."""
        card, rival = self.contracts[slot], self._contender(slot)
        if not rival:
            return []
        name, goal = seat_name(rival.seat), self.goal(rival, card)
        near = phrase("{}. {} that contract", start, self.standing(rival, card))
        if not goal:
            return [near, phrase("{}. {} is after that contract", start, name)]
        wants = phrase("{}. {} wants that contract, for {}", start, name, goal)
        return [phrase("{}, and would qualify for {}", near, goal), wants]

    def _roll_taken(self, slot: int, worth: float, left: Amounts) -> Effect:
        card, name = self.contracts[slot], self.contract_in(slot)
        useful = self.mover.lacks(card).beyond(left)
        if not left:
            is_now = slot in self.mover.bids and not self._noble_action()
            aim = "to complete {} this turn" if is_now else "for {}"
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
        # That the roll falls short only mirrors the reroll's merit, whose stake needs the words.
        has_stake = self.goal(self.mover, card) or self._contender(slot)
        is_one_of_several = len(set(map(self.mover.lacks, self._one_die_away(slot)))) > 1
        completes_none = all(self._lacks_for_bids(self.player))
        is_short = bool(left) and completes_none and not (has_stake or is_one_of_several)
        completes = phrase("completes a contract for {}", self.words(card.experience))
        return Effect(
            ("roll", slot),
            worth * nearness_on(CONTRACT_NEARNESS, left) ** 1.5,
            "nears" if left else "gamble",
            merit,
            contrast=phrase("leaves {} {} short", self.who, self.words(left)) * is_short,
            concession=completes * (not left and slot in self.mover.bids),
            without=self.dull(card),
        )

    def _roll_given_up(self, slot: int, worth: float, left_if_taken: Amounts) -> Effect:
        card, name = self.contracts[slot], self.contract_in(slot)
        lack = self.mover.lacks(card)
        cards = self._one_die_away(slot) or [card]
        lacks = list(dict.fromkeys(map(self.mover.lacks, cards)))
        chance = self.reroll_chance(lacks)
        pieces = [self.game.materials.tally([m]) for each in lacks for m in each if each[m]]
        one_piece = self.reroll_chance(pieces)
        nearness = [n**1.5 for n in (*CONTRACT_NEARNESS, 0, 0, 0)[max(lack.total - 1, 0) :]]
        expected = chance + (one_piece - chance) * nearness[0] + (1 - one_piece) * nearness[1]
        twice = ", rolling twice if need be," * (self.board.dice_in_hand > 2 and lack.total == 1)
        odds, words = f"{max(chance, 0.01):.0%}", listing(map(self.words, lacks), "or")
        aim = f"the {words} needed for"
        if len(lacks) > 1:
            aim = f"{words}, each completing a contract, such as"
        if slot not in self.mover.bids:
            aim = f"the {words} needed for a later bid on"
        start = phrase(f"has a {odds} chance{twice} of {aim} {{}}", name)
        if chance < MIN_CHANCE:
            twice = ", rolling twice if need be," * (self.board.dice_in_hand > 2)
            either = listing(map(self.words, pieces), "or")
            start = phrase(f"has a {one_piece:.0%} chance{twice} of {either} toward {{}}", name)
            expected *= 0.4  # a contract that one roll may complete is the plainer aim
        merit = [*self._with_race(start, slot), *self.with_use(start, self.mover, card)]
        completed = (
            self.contracts[n]
            for n in self.mover.bids
            if not self.otherwise.lacks(self.contracts[n])
        )
        if chance < MIN_CHANCE or any(self.goal(self.mover, each) for each in completed):
            # A noble is then no nearer than after taking the roll.
            merit = [phrase("{}, which gives {}", start, self.words(card.experience)), start]
        if any(self.turns_to_win(rival) == 1 for rival in self.rivals) and self._noble_action():
            merit = [phrase("{}, for a later turn. This one must stop a rival's win", start), start]
        return Effect(
            ("roll", slot),
            worth * expected,
            "gamble",
            merit * (left_if_taken == lack or chance >= MIN_CHANCE),
            contrast=phrase("throws the roll away, and gives up a die")
            if left_if_taken
            else self._risk(slot),
            without=self.all_dull(cards if len(lacks) > 1 else [card]),
        )

    def _risk(self, slot: int) -> Phrase:
        """What a reroll risks, where the roll on the table is enough for a contract."""
        card = self.contracts[slot]
        lack = self.mover.lacks(card)
        chance = self.reroll_chance([lack])
        words, odds = self.words(lack), f"{max(chance, 0.01):.0%}"
        return phrase(f"gets {words} only {odds} of the time" if chance else f"cannot get {words}")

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

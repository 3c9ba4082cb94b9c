"""What taking a roll, or giving up a die, does in City of Glass."""

from collections.abc import Iterator, Sequence

from solver._games.explainer import Choice, Effect, Phrase
from solver._games.glass.board import Amounts, Contract, Player
from solver._games.glass.counterfactuals import Counterfactual
from solver._games.glass.effects.move import MIN_CHANCE, DescribedMove
from solver._games.glass.effects.worth import CONTRACT_NEARNESS, MATERIAL_WORTH
from solver._games.glass.game import Glass
from solver._games.glass.wording import FAR
from solver._games.sentences import phrase, seat_name
from solver._text import listing


def _nearness(lacking: int) -> float:
    """Steeper than CONTRACT_NEARNESS, since what a roll leaves lacking costs a whole turn."""
    return float(CONTRACT_NEARNESS[lacking] ** 1.5) if lacking < len(CONTRACT_NEARNESS) else 0


def _odds(chance: float) -> str:
    return f"{max(chance, 0.01):.0%}"


class DiceMove(DescribedMove):
    """One move takes the roll, and the other gives up a die."""

    def __init__(self, game: Glass, choice: Choice) -> None:
        super().__init__(game, choice)
        self.is_take = self.move.action == "take"
        self.taker = self.player if self.is_take else self.otherwise  # the mover, with the roll
        self.bid_cards = [self.contracts[slot] for slot in self.mover.bids]

    def names(self) -> Sequence[Phrase]:
        return [phrase("Taking the roll" if self.is_take else "Rerolling")]

    def effects(self) -> Iterator[Effect]:
        describe = self._roll_taken if self.is_take else self._roll_given_up
        for slot in self.contracts_by_nearness(self.mover, FAR + self.board.dice_in_hand):
            card = self.contracts[slot]
            if self.mover.lacks(card):
                weight = 1 if slot in self.mover.bids else 0.3  # it would need a bid first
                yield describe(slot, weight * self.contract_worth(self.mover, card))
        yield from self._bribe_paid() if self.is_take else self._only_chance()
        yield self._extra_die()

    def _extra_die(self) -> Effect:
        dice, has_action = self.board.dice_in_hand, self._has_action_already()
        return Effect(
            "dice",
            1.4 * MATERIAL_WORTH + has_action if self.is_take else 0,  # for the die that is kept
            "waste",
            [phrase("gives {} materials{}", str(dice), self._use_of_roll())],
            contrast=phrase(f"gives at most {dice - 1}"),
            also=phrase("gives one more material than a reroll") * (not has_action),
            concession=phrase("gives one more material"),
            without=self._without_one_die,
        )

    def _only_chance(self) -> Iterator[Effect]:
        """The roll completes no contract, and a reroll may, however unlikely that is."""
        lacks = self._lacks_for_bids(self.mover)
        chance = self.reroll_chance(lacks)
        if not chance or not all(self._lacks_for_bids(self.taker)):
            return
        if any(lack.total == 1 for lack in lacks):
            return  # that contract's own odds say more
        cards = [card for card in self.bid_cards if self.reroll_chance([self.mover.lacks(card)])]
        goals = {self.goal(self.mover, card) for card in cards}
        stake = f" that leads to {goals.pop()}" if len(goals) == 1 and all(goals) else ""
        template = "completes a contract{} {} of the time, and this roll completes none"
        merit = [phrase(template, stake, _odds(chance))]
        least = min(self.contract_worth(self.mover, card) for card in cards)
        yield Effect(("roll", "any"), chance * least, "gamble", merit, without=self.all_dull(cards))

    def _lacks_for_bids(self, player: Player) -> list[Amounts]:
        return [player.lacks(card) for card in self.bid_cards]

    def _one_die_away(self, slot: int) -> list[Contract]:
        """If the slot is one of them, the bids that one die completes and this roll does not.

        If its contract leads to a noble, only those that do as much are counted.
        """
        bids = {n: self.contracts[n] for n in self.mover.bids}
        near = [
            n for n, c in bids.items() if self.mover.lacks(c).total == 1 and self.taker.lacks(c)
        ]
        goal = self.goal(self.mover, self.contracts[slot])
        as_good = [bids[n] for n in near if not goal or self.goal(self.mover, bids[n]) == goal]
        return as_good * (slot in near)

    def _noble_action(self) -> Phrase:
        """What the line after taking the roll does with a noble, if it could without the roll.

        A bribe counts only if a rival is about to win.
        """
        line = (self.choice.move if self.is_take else self.choice.other).line
        if len(line) < 2 or not (noble := (move := self.game.parts(*line[1])).noble):
            return []
        if move.action == "befriend":
            return phrase("befriend {}", self.prize(noble))
        is_affordable = noble.bribe <= self.mover.materials.total
        return phrase("bribe away {}", self.prize(noble)) * (self._must_defend() and is_affordable)

    def _must_defend(self) -> bool:
        return any(self.turns_to_win(rival) == 1 for rival in self.rivals)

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

    def _roll_taken(self, slot: int, worth: float) -> Effect:
        card = self.contracts[slot]
        left = self.taker.lacks(card)
        # That the roll falls short only mirrors the reroll's merit, whose stake needs the words.
        has_stake = self.goal(self.mover, card) or self._contender(slot)
        is_one_of_several = len(set(map(self.mover.lacks, self._one_die_away(slot)))) > 1
        completes_none = all(self._lacks_for_bids(self.player))
        is_short = bool(left) and completes_none and not (has_stake or is_one_of_several)
        completes = phrase("completes a contract for {}", self.words(card.experience))
        return Effect(
            ("roll", slot),
            worth * _nearness(left.total),
            "nears" if left else "gamble",
            self._roll_merit(slot),
            contrast=phrase("leaves {} {} short", self.who, self.words(left)) * is_short,
            concession=completes * (not left and slot in self.mover.bids),
            without=self.dull(card),
        )

    def _roll_merit(self, slot: int) -> list[Phrase]:
        card, name = self.contracts[slot], self.contract_in(slot)
        left = self.taker.lacks(card)
        useful = self.mover.lacks(card).beyond(left)
        if left:
            template = "gives {} for {}, leaving only {} to find"
            return [phrase(template, self.words(useful), name, self.words(left))] if useful else []
        is_now = slot in self.mover.bids and not self._noble_action()
        aim = phrase("to complete {} this turn" if is_now else "for {}", name)
        start = phrase("gives the {} that {} needs {}", self.words(useful), self.who, aim)
        leads_to = self.leads_to(self.mover, card)
        with_goal = [phrase("{}, which {}", start, leads_to)] * bool(leads_to)
        return [*self._with_race(start, slot), *with_goal, start]

    def _roll_given_up(self, slot: int, worth: float) -> Effect:
        card = self.contracts[slot]
        lack, left_if_taken = self.mover.lacks(card), self.taker.lacks(card)
        cards = self._one_die_away(slot) or [card]
        lacks = list(dict.fromkeys(map(self.mover.lacks, cards)))
        pieces = [self.game.materials.tally([m]) for each in lacks for m in each if each[m]]
        chance, piece_chance = self.reroll_chance(lacks), self.reroll_chance(pieces)
        # The reroll gives all that is lacking, or one piece of it, or nothing.
        expected = chance + (piece_chance - chance) * _nearness(lack.total - 1)
        expected += (1 - piece_chance) * _nearness(lack.total)
        is_long_shot = chance < MIN_CHANCE
        if is_long_shot:
            start = self._chance_of(slot, pieces, "{} toward", may_retry=True)
            expected *= 0.4  # a contract that one roll may complete is the plainer aim
        else:
            aim = "the {} needed for"
            if slot not in self.mover.bids:
                aim += " a later bid on"
            elif len(lacks) > 1:
                which = "a" if all(self._lacks_for_bids(self.taker)) else "another"
                aim = f"{{}}, each completing {which} contract, such as"
            start = self._chance_of(slot, lacks, aim, may_retry=lack.total == 1)
        is_told = left_if_taken == lack or not is_long_shot
        thrown_away = phrase("throws the roll away, and gives up a die")
        return Effect(
            ("roll", slot),
            worth * expected,
            "gamble",
            self._reroll_merit(start, slot, is_long_shot=is_long_shot) if is_told else [],
            contrast=thrown_away if left_if_taken else self._risk(slot),
            without=self.all_dull(cards if len(lacks) > 1 else [card]),
        )

    def _chance_of(self, slot: int, wanted: list[Amounts], aim: str, *, may_retry: bool) -> Phrase:
        """That a reroll gives any of the `wanted`. `aim` joins them to the contract's name."""
        odds = _odds(self.reroll_chance(wanted))
        twice = ", rolling twice if need be," * (may_retry and self.board.dice_in_hand > 2)
        either = aim.format(listing(map(self.words, wanted), "or"))
        return phrase(f"has a {odds} chance{twice} of {either} {{}}", self.contract_in(slot))

    def _reroll_merit(self, start: Phrase, slot: int, *, is_long_shot: bool) -> list[Phrase]:
        """The odds in `start`, with what the contract is good for."""
        card = self.contracts[slot]
        if self._must_defend() and self._noble_action():
            return [phrase("{}, for a later turn. This one must stop a rival's win", start), start]
        completed = (each for each in self.bid_cards if not self.taker.lacks(each))
        if is_long_shot or any(self.goal(self.mover, each) for each in completed):
            # A noble is then no nearer than after taking the roll.
            return [phrase("{}, which gives {}", start, self.words(card.experience)), start]
        return [*self._with_race(start, slot), *self.with_use(start, self.mover, card)]

    def _risk(self, slot: int) -> Phrase:
        """What a reroll risks, where the roll on the table is enough for a contract."""
        card = self.contracts[slot]
        lack = self.mover.lacks(card)
        chance, goal = self.reroll_chance([lack]), self.goal(self.mover, card)
        as_good = [each for each in self.bid_cards if goal and self.goal(self.mover, each) == goal]
        lacks = [self.mover.lacks(each) for each in as_good]
        if all(lacks) and (any_chance := self.reroll_chance(lacks)) > chance:
            return phrase(f"fails to complete such a contract {_odds(1 - any_chance)} of the time")
        words, odds = self.words(lack), _odds(chance)
        return phrase(f"gets {words} only {odds} of the time" if chance else f"cannot get {words}")

    def _bribe_paid(self) -> Iterator[Effect]:
        """With the roll, the mover has just enough to bribe away a noble that a rival is after."""
        for noble in self.nobles.values():
            if noble.bribe == self.taker.materials.total and (rivals := self.rivals_near(noble)):
                template = "makes the {} materials to bribe away {}, and {} it"
                parts = str(noble.bribe), self.prize(noble), self.standing(rivals[0], noble)
                worth, seat = self.noble_worth(rivals[0], noble) / 2, rivals[0].seat
                merit, without = [phrase(template, *parts)], self.dull(noble)
                yield Effect(("bribe", noble), worth, "denies", merit, without=without, rival=seat)

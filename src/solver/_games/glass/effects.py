"""What a City of Glass move does. Each step of a turn has a class: workers, dice and the action.

A class describes its own move. It looks at the other only to choose its words, and never knows
which is better. _games/explainer.py says how the coach compares the two. Seats and slots count
from 1.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import islice

from solver._core.games.glass import rules as core
from solver._games.explainer import Account, Change, Choice, Effect, Option, Phrase, Spot
from solver._games.glass.board import Amounts, Card, Contract, Noble, Player, RowName, cards_in
from solver._games.glass.counterfactuals import Counterfactual
from solver._games.glass.game import Glass
from solver._games.glass.wording import FAR, NEAR_EXPERIENCE, BoardWording
from solver._games.sentences import phrase, seat_name
from solver._text import listing, plural

# The part of a card's worth that a player has, by the experience or materials that it still lacks.
NOBLE_NEARNESS = 1, 0.45, 0.2, 0.08
CONTRACT_NEARNESS = 1, 0.6, 0.3, 0.15, 0.05
FAME_WORTH, WIN_WORTH, MATERIAL_WORTH = 2, 8, 0.25  # in points; one experience is worth one
MIN_CHANCE = 0.15  # a less likely draw or roll is not worth telling


def account(game: Glass, choice: Choice) -> Account:
    steps = {"bidding": _WorkerMove, "choosing": _DiceMove, "paying": _Payment}
    move = steps.get(game.board(choice.state).phase, _Action)(game, choice)
    names = move.names()
    return Account(names[0], names, choice.move.after, move.effects())


def _nearness(scale: tuple[float, ...], lacking: Amounts) -> float:
    return scale[lacking.total] if lacking.total < len(scale) else 0


class _Move(BoardWording):
    """The board before a move, and what the steps of a turn share."""

    def __init__(self, game: Glass, choice: Choice) -> None:
        super().__init__(game, choice.state)
        self.choice, self.seat, self.who = choice, self.mover.seat, seat_name(self.mover.seat)
        options = choice.move, choice.other
        self.move, self.other = (game.parts(choice.state, each.steps) for each in options)
        self.after, self.after_other = (BoardWording(game, each.after) for each in options)
        self.player, self.otherwise = (self.mover_in(each.after) for each in options)

    def names(self) -> Sequence[Phrase]:
        raise NotImplementedError

    def effects(self) -> Iterator[Effect]:
        raise NotImplementedError

    def mover_in(self, state: bytes) -> Player:
        return self.game.board(state).players[self.seat - 1]

    # Changes that take a difference away.

    def changing(self, change: Callable[[Counterfactual], Counterfactual]) -> Change:
        return lambda state: change(Counterfactual(self.game, state)).state()

    def dull(self, card: Card) -> Change:
        """Replaces each copy of a card on show by one that nobody is near."""
        row: RowName = "contracts" if isinstance(card, Contract) else "nobles"

        def change(state: bytes) -> bytes:
            cards = cards_in(self.game.board(state).row(row))
            slots = [slot for slot, each in cards.items() if each == card]
            return Counterfactual(self.game, state).make_dull(row, slots, self.board).state()

        return change

    def without_materials(self, rival: Player, card: Contract) -> Change:
        return self.changing(lambda table: table.remove(rival.seat, card.cost))

    def mover_with(self, amounts: Amounts) -> Change:
        return self.changing(lambda table: table.set_amounts(self.seat, amounts))

    # What cards are worth to a player.

    def noble_worth(self, player: Player, noble: Noble) -> float:
        return WIN_WORTH if self.wins_with(player, noble) else FAME_WORTH * noble.fame

    def nobles_gain(self, player: Player, gained: Amounts) -> list[tuple[float, Noble]]:
        """What more experience is worth towards each noble, the greatest first."""
        gains = []
        for noble in dict.fromkeys(self.nobles.values()):
            lack = player.lacks(noble)
            nearer = _nearness(NOBLE_NEARNESS, lack.beyond(gained)) - _nearness(
                NOBLE_NEARNESS, lack
            )
            # A rival who is ready for the noble gets it first, unless it has another to choose.
            ready = [p for p in self.board.players if p.seat != player.seat and not p.lacks(noble)]
            if len(ready) >= self.board.nobles.count(noble):
                choices = (sum(not p.lacks(each) for each in self.nobles.values()) for p in ready)
                nearer *= 0.5 * (min(choices) > 1)
            if nearer:
                gains.append((nearer * self.noble_worth(player, noble), noble))
        return sorted(gains, key=lambda gain: -gain[0])

    def contract_worth(self, player: Player, card: Contract) -> float:
        gains = self.nobles_gain(player, card.experience)
        return card.experience.total + sum(gain / n for n, (gain, _) in enumerate(gains, 1))

    def goal(self, player: Player, card: Contract) -> str:
        """Such as "a winning noble", for which the contract would qualify the player; or empty."""
        gains = self.nobles_gain(player, card.experience)
        met = [n for _, n in gains if not player.lacks(n).beyond(card.experience)]
        if not met:
            return ""
        if (winning := sum(self.wins_with(player, noble) for noble in met)) > 1:
            return f"{winning} winning nobles"
        return "a winning noble" if winning else f"a {met[0].fame}-Fame noble"

    def leads_to(self, player: Player, card: Contract) -> Phrase:
        """Such as "would qualify p1 for a winning noble".

        It is empty if no noble is met, or if another contract that either move names does as much.
        """
        goal = self.goal(player, card)
        named = {self.move.contract, self.other.contract} - {card} if player is self.mover else ()
        if not goal or any(each and self.goal(player, each) == goal for each in named):
            return []
        return phrase("would qualify {} for {}", seat_name(player.seat), goal)

    def rival_for(self, slot: int) -> Player | None:
        """The nearest rival that could complete a contract on its next turn."""
        card = self.contracts[slot]
        near = (r for r in self.rivals if self.can_bid(r, slot) and r.lacks(card).total <= 1)
        return min(near, key=lambda rival: rival.lacks(card).total, default=None)

    def with_stakes(self, race: Phrase, rival: Player, card: Contract) -> list[Phrase]:
        """A race for a contract, and what it leads to. The mover's own win comes first."""
        met = self._nobles_met(card.experience)
        players = [rival, self.mover]
        if any(self.wins_with(self.mover, noble) for noble in met):
            players.reverse()
        stakes = filter(None, (self.leads_to(player, card) for player in players))
        return [*(phrase("{}. That contract {}", race, each) for each in islice(stakes, 1)), race]

    def with_use(self, start: Phrase, player: Player, card: Contract) -> list[Phrase]:
        """For a phrase that ends with a contract's name."""
        leads_to = self.leads_to(player, card)
        gain = phrase("{}, which gives {}", start, self.words(card.experience))
        return [phrase("{}, which {}", start, leads_to) if leads_to else gain, start]

    def experience(self, card: Contract, other: Contract | None, verb: str) -> list[Effect]:
        """How much a contract gives, and what that does towards the nobles."""
        mover, gained, gives = (
            self.mover,
            card.experience,
            phrase("{} {}", verb, self.words(card.experience)),
        )
        others = {n: gain for gain, n in self.nobles_gain(mover, other.experience)} if other else {}
        helped = [n for gain, n in self.nobles_gain(mover, gained) if gain > others.get(n, 0)]
        met, goal = self._nobles_met(gained), self.goal(mover, card)
        other_met = self._nobles_met(other.experience) if other else []
        is_goal_shared = bool(other and goal and goal == self.goal(mover, other))
        contested = [n for n in other_met if n not in met and self.rivals_near(n)]
        if is_goal_shared and len(met) <= len(other_met) and not contested:
            helped = [noble for noble in helped if noble not in met]
        helped = [n for n in helped if mover.lacks(n).beyond(gained).total <= NEAR_EXPERIENCE]
        more = phrase(f"{verb} {gained.total} experience")
        amount = Effect(
            "experience",
            gained.total / 2,
            # Where it helps with a noble, the other effect tells what it gives.
            merit=[more] * (gained.total > other.experience.total)
            if other
            else [gives] * (not helped),
            also=phrase(f"{verb} more experience in all") * bool(other),
            contrast=phrase(f"{verb} only {gained.total} experience"),
            concession=phrase("{} more experience", verb) if other else gives,
            without=self.dull(card),
        )
        contrast = phrase("does less toward that")
        if len(met) < len(other_met):
            count = f"only {plural(len(met), 'noble')}" if met else "no new noble"
            contrast = phrase("qualifies {} for {}", self.who, count)
            if met and len(set(other_met) - set(met)) == 1:
                contrast = phrase("is not enough for that noble")
        elif met and (rivals := self.rivals_near(met[0])) and met[0] not in other_met:
            name = seat_name(rivals[0].seat)
            contrast = phrase("qualifies {} for a noble that {} is after too", self.who, name)
        if other and gained.total <= other.experience.total:  # or else that is conceded first
            contrast = phrase("{}, which {}", gives, contrast)
        only_here = [noble for noble in helped if noble in met]
        changes = [self.dull(noble) for noble in (only_here or helped)[:2]]
        told = met if len(only_here) > 1 else only_here or helped[:1]
        leads_to = [] if is_goal_shared else self.leads_to(mover, card)
        nobles = Effect(
            "nobles",
            self.contract_worth(mover, card) - gained.total / 2,
            "nears",
            [phrase("{}, {}", gives, each) for each in self._nobles_words(told, gained)],
            contrast=contrast,
            concession=leads_to if other else gives,
            without=lambda state: reduce(lambda changed, change: change(changed), changes, state),
        )
        return [nobles, amount]

    def _nobles_met(self, gained: Amounts) -> list[Noble]:
        """Those for which more experience gives all that the mover lacks."""
        lacks = ((noble, self.mover.lacks(noble)) for noble in self.nobles.values())
        return [noble for noble, lack in lacks if lack and not lack.beyond(gained)]

    def _nobles_words(self, nobles: Sequence[Noble], gained: Amounts) -> list[Phrase]:
        """What more experience does towards these nobles, with and without their worth."""
        if not nobles:
            return []
        if len(nobles) > 1:
            result = phrase("which qualifies {} for {} nobles", self.who, str(len(nobles)))
            winning = sum(self.wins_with(self.mover, noble) for noble in nobles)
            which = "each" if winning == len(nobles) else str(winning)
            return [phrase("{}, {} of them enough to win", result, which) if winning else result]
        noble, name = nobles[0], self.prize(nobles[0])
        result = phrase("which qualifies {} for {}", self.who, name)
        if left := self.mover.lacks(noble).beyond(gained):
            result = phrase("leaving {} {} short of {}", self.who, self.words(left), name)
        wins = self.wins_with(self.mover, noble)
        worth = f"whose {noble.fame} Fame would win" if wins else f"worth {noble.fame} Fame"
        return [phrase("{}, {}", result, worth), result]

    def contracts_in_reach(self) -> Iterator[Effect]:
        """How near the move leaves the mover to each contract that neither move completes."""
        if self.after.board.owes != self.after_other.board.owes:
            return  # the payment of a bribe is still to be chosen
        for slot, card in self.contracts.items():
            if card in (self.move.contract, self.other.contract):
                continue
            lack, other_lack = self.player.lacks(card), self.otherwise.lacks(card)
            name, spent = self.contract_in(slot), lack.beyond(other_lack)
            kept = phrase("leaves {} only {} short of {}", self.who, self.words(lack), name)
            if not lack:
                kept = phrase("keeps the materials for {}", name)
            uses = phrase("uses up {} that {} needs for {}", self.words(spent), self.who, name)
            is_on_it = 0.6 if slot in self.mover.bids else 0.4
            yield Effect(
                ("contract", card),
                is_on_it
                * self.contract_worth(self.mover, card)
                * _nearness(CONTRACT_NEARNESS, lack),
                "holdings",
                self.with_use(kept, self.mover, card) * bool(self.move.payment and not spent),
                fault=self.with_use(uses, self.mover, card) * bool(spent),
                contrast=phrase("uses up {} needed for it", self.words(spent)) * bool(spent),
                without=self.dull(card),
                count=lack.total,
                spots=(Spot("hand", "", self.seat),),
            )


class _WorkerMove(_Move):
    """It is judged by a contract that has a worker only after this move, against the other's."""

    def __init__(self, game: Glass, choice: Choice) -> None:
        super().__init__(game, choice)
        ours, theirs = self._final_bids(choice.move), self._final_bids(choice.other)
        if not (ours - theirs and theirs - ours):
            ours, theirs = set(self.player.bids), set(self.otherwise.bids)
        self.slot = min(ours - theirs, key=lambda n: (n != self.move.slot, n), default=0)
        self.other_slot = min(theirs - ours, key=lambda n: (n != self.other.slot, n), default=0)
        self.shared = ours & theirs

    def _final_bids(self, option: Option) -> set[int]:
        """With several workers to place, either move may be followed by the other."""
        state, steps = option.line[: max(self.mover.free_workers, 1)][-1]
        return set(self.mover_in(self.game.rules.after(state, steps)).bids)

    def names(self) -> Sequence[Phrase]:
        if not self.slot:
            return [phrase("This placement")]
        verb = "Bidding on" if self.slot == self.move.slot else "Saving a worker for"
        verb = "Staying on" if self.slot in self.mover.bids else verb
        short = "Staying" if self.slot in self.mover.bids else "The other bid"
        return [phrase("{} {}", verb, self.contract_in(self.slot)), phrase(short)]

    def effects(self) -> Iterator[Effect]:
        if not self.slot:
            return
        card, other = self.contracts[self.slot], self.contracts.get(self.other_slot)
        lack = self.mover.lacks(card)
        likelihood = 0.6 if lack.total <= FAR else 0.2
        for effect in self.experience(card, other, "can earn"):
            is_shared = any(self.contracts[slot] == card for slot in self.shared)
            concession = () if is_shared else effect.concession
            yield replace(effect, worth=likelihood * effect.worth, concession=concession)
        yield self._readiness(card, other)
        yield from self._rivals(card)
        yield from self._shared_materials(card)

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
        leads_to = self.leads_to(self.mover, card)
        if leads_to and not (other and self.goal(self.mover, card) == self.goal(self.mover, other)):
            merits.insert(0, phrase("{}. Completing it {}", merit, leads_to))
        worth = max(self.contract_worth(self.mover, c) for c in (card, other) if c)
        return Effect(
            "readiness",
            worth * (chance + _nearness(CONTRACT_NEARNESS, lack)) / 2,
            "nears",
            merits,
            fault=[phrase("needs {} that {} lacks", words, self.who)],
            concession=phrase("needs only {}", words) if lack else phrase("is affordable now"),
            without=self.dull(card),
            count=lack.total,
            spots=(Spot("hand", "", self.seat),),
        )

    def _rivals(self, card: Contract) -> Iterator[Effect]:
        lack = self.mover.lacks(card)
        for rival in self.rivals:
            name, their_lack = seat_name(rival.seat), rival.lacks(card)
            if lack.total <= 1 and their_lack.total <= 1 and self.can_bid(rival, self.slot):
                verb = "may get" if lack else "gets"
                first = phrase("{} it before {}", verb, name)
                near = (
                    f"lacks only {self.words(their_lack)}" if their_lack else "holds the materials"
                )
                merit = self.with_stakes(phrase("{}, who {}", first, near), rival, card)
                worth = self.contract_worth(rival, card) * _nearness(CONTRACT_NEARNESS, their_lack)
                worth *= _nearness(CONTRACT_NEARNESS, lack)
                change = self.without_materials(rival, card)
                also = phrase("{} the contract before {}, who {}", verb, name, near)
                yield Effect(
                    "race", worth, "race", merit, also=also, without=change, rival=rival.seat
                )
                break
        if not (rivals := self.rivals_on(self.slot)) or not lack:
            return
        rival, slot = rivals[0], self.slot
        name, seats = seat_name(rival.seat), [each.seat for each in rivals]
        recall = self.changing(lambda table: table.recall_workers(seats, slot))
        is_last = self.after.is_locked(self.player)
        fault = phrase(
            "locks the worker in with {}'s, while {} lacks {}", name, self.who, self.words(lack)
        )
        faults = [phrase("{}, leaving no worker that can move", fault)] * is_last + [fault]
        yield Effect("locked", -0.3 * lack.total - is_last, "full", fault=faults, without=recall)
        if len(rivals) == 1 and (their_lack := rival.lacks(card)):
            is_last = self.after.is_locked(rival)
            which = "last movable worker" if is_last else "worker"
            template = "locks {}'s {} there, and {} still lacks {}"
            merit = [phrase(template, name, which, name, self.words(their_lack))]
            worth = 0.3 * their_lack.total + is_last
            yield Effect("rival locked", worth, "denies", merit, without=recall, rival=rival.seat)

    def _shared_materials(self, card: Contract) -> Iterator[Effect]:
        """Completing another of the mover's contracts spends what this one needs."""
        near = (n for n in self.contracts_by_nearness(self.mover, 1) if n in self.shared)
        if slot := next(near, None):
            left = self.mover.materials.beyond(self.contracts[slot].cost)
            shared = card.cost.beyond(left).beyond(self.mover.lacks(card))
            parts = self.words(shared), self.who, self.contract_in(slot)
            fault = phrase("needs the same {} as {}'s bid on {}", *parts)
            change = self.changing(lambda table: table.add(self.seat, shared))
            yield Effect("shared", -0.5 * shared.total, "chain", fault=[fault], without=change)


class _DiceMove(_Move):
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
            worth * _nearness(CONTRACT_NEARNESS, left) ** 1.5,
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


class _Payment(_Move):
    def names(self) -> Sequence[Phrase]:
        return [phrase("Paying {}", self.words(self.move.payment))]

    def effects(self) -> Iterator[Effect]:
        return self.contracts_in_reach()


class _Action(_Move):
    """The move completes a contract, befriends or bribes a noble, or passes."""

    def names(self) -> Sequence[Phrase]:
        move = self.move
        verbs = {"complete": "Completing", "befriend": "Befriending", "bribe": "Bribing away"}
        if not (move.slot and (move.contract or move.noble)):
            return [phrase("Passing")]
        card = self.prize(move.noble) if move.noble else self.contract_in(move.slot)
        name = phrase("{} {}", verbs[move.action], card)
        short = {
            "complete": "Completing a contract",
            "befriend": "Befriending",
            "bribe": "The bribe",
        }
        if move.action == self.other.action:
            return [name] + [phrase("The other contract")] * (move.action == "complete")
        return [name, phrase(short[move.action])]

    def effects(self) -> Iterator[Effect]:
        move = self.move
        if move.noble and self.player.points >= self.board.target:
            merit = phrase("makes {} Fame, and wins at once", str(self.player.points))
            yield Effect("win", 100, "count", [merit], decisive=True)
        if self.after.board.winners or self.after_other.board.winners:
            return
        if move.contract and move.slot:
            without, can_wait = self.mover_with(self.otherwise.experience), self._can_wait()
            for effect in self.experience(move.contract, self.other.contract, "gives"):
                yield replace(effect, can_wait=can_wait, without=without)
            if self.other.contract:
                yield self._nobles_to_come(move.contract)
            yield from self._contest(move.contract, move.slot)
        if move.noble and move.action == "befriend":
            yield self._fame(move.noble)
            yield from self._experience_spent()
        if move.noble and move.slot:
            yield from self._noble_denied(move.noble)
            yield from self._new_noble(move.noble, move.slot)
        if move.noble and move.slot and move.action == "bribe":
            yield from self._bribe(move.noble, move.slot)
        if move.action == "pass":
            nothing = phrase("earns nothing")
            yield from (Effect(t, 0, contrast=nothing) for t in ("nobles", "experience", "fame"))
        yield from self.contracts_in_reach()

    def _can_wait(self) -> Phrase:
        """Why the move's card will still be there after the other move; empty if it may not."""
        card = self.move.contract or self.move.noble
        if not card or card == self.other.noble or self.otherwise.lacks(card):
            return []
        owed = self.after_other.board.owes
        if isinstance(card, Contract) and self.mover.materials.total - card.cost.total < owed:
            return []
        if not all(rival.lacks(card) for rival in self.rivals):
            return []
        if isinstance(card, Contract):
            is_far = all(rival.lacks(card).total > 1 for rival in self.rivals)
            return phrase("{} can keep the materials for it", self.who) * is_far
        if len(self.rivals) == 1:
            return phrase("{} cannot befriend that noble yet", seat_name(self.rivals[0].seat))
        return phrase("nobody else can befriend that noble now")

    def _fame(self, noble: Noble) -> Effect:
        fame, after, player = self.player.points, self.after, self.player
        start = phrase(f"brings {{}} to {fame} of the {self.board.target} Fame needed", self.who)
        merit, worth = [start], FAME_WORTH * noble.fame / 2
        nobles = [n for n in after.nobles.values() if self.wins_with(player, n)]
        nobles = [n for n in nobles if not after.can_befriend_every_copy(self.rivals, n)]
        if self.after_other.turns_to_win(self.otherwise) != 1:
            if ready := next((n for n in nobles if not player.lacks(n)), None):
                merit.insert(
                    0, phrase("{}, and {} can then win with {}", start, self.who, self.prize(ready))
                )
                worth += WIN_WORTH / 2
            elif any(after.contract_for(player, n) for n in nobles) and not self._is_near_win():
                merit.insert(
                    0, phrase("{}, leaving {} one contract from a winning noble", start, self.who)
                )
        return Effect(
            "fame",
            worth,
            merit=merit,
            contrast=phrase("makes only {} Fame", str(fame)),
            concession=phrase("gains {} Fame", str(noble.fame)),
            can_wait=self._can_wait(),
            without=self.changing(lambda table: table.set_fame(self.seat, self.otherwise.points)),
            count=fame,
        )

    def _is_near_win(self) -> bool:
        """Whether the other move too leaves the mover one contract from a winning noble."""
        after, player = self.after_other, self.otherwise
        winning = (noble for noble in after.nobles.values() if self.wins_with(player, noble))
        return any(after.contract_for(player, noble) for noble in winning)

    def _experience_spent(self) -> Iterator[Effect]:
        """Only with the option `spend` does a noble use up experience."""
        for noble in dict.fromkeys(self.after.nobles.values()):
            lack, other_lack = self.player.lacks(noble), self.otherwise.lacks(noble)
            if noble != self.other.noble and (spent := lack.beyond(self.mover.lacks(noble))):
                lost = _nearness(NOBLE_NEARNESS, other_lack) - _nearness(NOBLE_NEARNESS, lack)
                parts = self.words(spent), self.who, self.noble_for(self.mover, noble)
                fault = [phrase("uses up {} that {} needs for {}", *parts)]
                worth = -max(lost, 0) * self.noble_worth(self.mover, noble)
                yield Effect(
                    ("spent", noble), worth, "holdings", fault=fault, without=self.dull(noble)
                )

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

    def _contest(self, card: Contract, slot: int) -> Iterator[Effect]:
        """A rival has a worker on the contract too, or could put one there and complete it."""
        rivals = self.rivals_on(slot)
        if self.board.contracts.count(card) == 1 and (rival := self.rival_for(slot)):
            lack, name = rival.lacks(card), seat_name(rival.seat)
            state = f"lacks only {self.words(lack)}" if lack else "holds the materials"
            merit = self.with_stakes(phrase("takes it from {}, who {}", name, state), rival, card)
            worth = self.contract_worth(rival, card) + self.contract_worth(self.mover, card)
            worth *= _nearness(CONTRACT_NEARNESS, lack) * 0.6
            change = self.without_materials(rival, card)
            also = phrase("takes the contract from {}, who {}", name, state)
            yield Effect("race", worth, "race", merit, also=also, without=change, rival=rival.seat)
        if rivals:
            seats = [rival.seat for rival in rivals]
            rival = min(rivals, key=lambda each: not self.is_locked(each))
            recall = self.changing(lambda table: table.recall_workers(seats, slot))
            name, is_stuck = seat_name(rival.seat), self.is_locked(rival)
            fault = phrase("frees the worker that {} has locked there", name)
            if is_stuck:
                fault = phrase("frees one of {}'s workers, which are all locked", name)
            worth = -1.5 if is_stuck else -0.25
            yield Effect(
                "rival freed", worth, "gives", fault=[fault], without=recall, rival=rival.seat
            )
            if self.is_locked(self.mover):
                merit = [phrase("frees one of {}'s workers, which are all locked", self.who)]
                yield Effect("worker freed", 1, "full", merit, without=recall)

    def _noble_denied(self, noble: Noble) -> Iterator[Effect]:
        if self.board.nobles.count(noble) > 1 or noble == self.other.noble:
            return
        lacking = self.mover.lacks(noble).total
        nearer = [r for r in self.rivals if r.lacks(noble).total <= min(lacking - 1, FAR)]
        for rival in self.rivals_near(noble) or nearer:
            turns = self.turns_to_win(rival)
            if turns and turns == self.after.turns_to_win(rival):
                continue  # it wins as soon with the nobles that are left
            lack, name, wins = (
                rival.lacks(noble),
                seat_name(rival.seat),
                self.wins_with(rival, noble),
            )
            state = f"lacks only {self.words(lack)} for it" if lack else "can befriend it next turn"
            start = phrase("keeps its {} Fame from {}, who {}", str(noble.fame), name, state)
            merit = [phrase("{} and would win", start) if wins else start]
            source = self.contract_for(rival, noble)
            if source:
                near = phrase("{} is close to a contract that gives that", name)
                merit.insert(0, phrase("{}. {}", merit[0], near))
            worth = self.noble_worth(rival, noble) * (
                0.5 if source else _nearness(NOBLE_NEARNESS, lack)
            )
            change = self.dull(noble)
            if self.move.action == "befriend":  # a dull noble would cost the mover its Fame too
                worth += FAME_WORTH * noble.fame * (not lack)
                change = self._set_back(rival, noble)
            other = self.other.noble
            contrast: Phrase = []
            if other and other.fame > noble.fame:
                contrast = phrase("keeps only {} Fame from {}", str(noble.fame), name)
            elif other and lack.total > rival.lacks(other).total:
                contrast = phrase("removes a noble for which {} lacks {}", name, self.words(lack))
            yield Effect(
                "noble denied",
                worth,
                "count" if wins else "denies" if self.move.action == "bribe" else "race",
                merit,
                also=phrase(
                    "takes a noble that {} {}", name, "is close to" if lack else "can befriend"
                ),
                contrast=contrast,
                without=change,
                rival=rival.seat,
            )
            return

    def _set_back(self, rival: Player, noble: Noble) -> Change:
        """Takes from a rival the experience that it has most of towards a noble."""
        name = max(noble.needs, key=lambda kind: min(noble.needs[kind], rival.experience[kind]))
        kept = max(noble.needs[name] - NEAR_EXPERIENCE, 0)
        lost = self.game.experience.tally([name] * (rival.experience[name] - kept))
        return self.changing(lambda table: table.remove(rival.seat, lost))

    def _bribe(self, noble: Noble, slot: int) -> Iterator[Effect]:
        """Its price, why it is not needed yet, and whether the mover wants that noble itself."""
        held = self.mover.materials.total
        cost = phrase("spends {} materials", str(noble.bribe))
        if 2 * noble.bribe >= held:
            part = f"{noble.bribe} of the" if noble.bribe < held else "all"
            cost = phrase(f"spends {part} {held} materials in hand")
        faults, own_lack = [cost], self.mover.lacks(noble)
        merit = [phrase("costs only {} materials", str(noble.bribe))]
        own, *theirs = (
            (player.lacks(noble).total, not self.contract_for(player, noble))
            for player in (self.mover, *self.rivals)
        )
        is_nearest = all(own <= each for each in theirs)
        is_own = own_lack.total <= NEAR_EXPERIENCE and is_nearest and noble != self.other.noble
        if self.other.action == "bribe" and self.other.noble:  # or it is as true of that bribe
            is_own &= own_lack.total < self.mover.lacks(self.other.noble).total
        if self.rivals and not is_own:
            rival = min(self.rivals, key=lambda each: each.lacks(noble).total)
            name, lack = seat_name(rival.seat), rival.lacks(noble)
            others = [n for s, n in self.nobles.items() if s != slot and n.fame >= noble.fame]
            alternative = self.other.noble if self.other.action == "bribe" else None
            is_nearer = alternative and lack.total < rival.lacks(alternative).total
            if is_nearer and lack.total <= 1 and self.board.nobles.count(noble) == 1:
                near = f"lacks only {self.words(lack)}" if lack else "can befriend it next turn"
                merit = [phrase("keeps it from {}, who {}, and {}", name, near, merit[0])]
            spare = next((n for n in others if not rival.lacks(n)), None)
            if spare and not alternative:
                faults.insert(
                    0, phrase("{}, and {} can still befriend {}", cost, name, self.prize(spare))
                )
            elif lack and not (alternative and rival.lacks(alternative).total >= lack.total):
                early = phrase(
                    "too early: {} still lacks {} for the bribed noble", name, self.words(lack)
                )
                faults[:0] = phrase("{} {}", cost, early), phrase("comes {}", early)
                if self._bids_lead_to(noble):
                    own_way = phrase(
                        "the contracts that {} has workers on give the experience for it", self.who
                    )
                    template = "{} and removes a noble that {} is after: {}"
                    faults[0] = phrase(template, cost, self.who, own_way)
                else:
                    faults.insert(0, phrase("{}, so there is time to bribe later", faults[0]))
        yield Effect(
            "bribe",
            -2 * MATERIAL_WORTH * noble.bribe,
            "waste",
            merit * (self.other.action == "bribe"),
            fault=faults * (not is_own),  # or else the next effect tells the price too
            without=self.changing(Counterfactual.waive_bribe),
            count=noble.bribe,
        )
        if is_own:
            near = f"is only {self.words(own_lack)} short of" if own_lack else "could befriend"
            removes = phrase("removes a noble that {} {}", self.who, near)
            worth = self.noble_worth(self.mover, noble) * _nearness(NOBLE_NEARNESS, own_lack)
            is_dearer = self.other.action != "bribe" or self.after_other.board.owes < noble.bribe
            with_cost = [phrase("{} and {}", cost, removes)] * is_dearer
            dull, waive = self.dull(noble), self.changing(Counterfactual.waive_bribe)
            yield Effect(
                "own noble",
                -worth - 2 * MATERIAL_WORTH * noble.bribe,
                "waste",
                fault=[*self._win_removed(noble), *with_cost, removes],
                without=lambda state: dull(waive(state)),
            )

    def _bids_lead_to(self, noble: Noble) -> bool:
        """Whether the near contracts that the mover has workers on give all that it lacks."""
        near = (n for n in self.contracts_by_nearness(self.mover, 2) if n in self.mover.bids)
        gains = (self.contracts[slot].experience for slot in near)
        return not reduce(Amounts.beyond, gains, self.mover.lacks(noble))

    def _win_removed(self, noble: Noble) -> list[Phrase]:
        """If a near contract would qualify the mover for a win that needs the bribed noble."""
        if not (slot := self.contract_for(self.mover, noble)):
            return []
        card = self.contracts[slot]
        qualified = replace(self.mover, experience=self.experience_with(card))
        if not self.turns_to_win(qualified) or self.after.turns_to_win(qualified):
            return []
        template = (
            "removes a noble that {} needs for a win. {} {}, which would qualify {} for that noble"
        )
        near = self.standing(self.mover, card), self.contract_in(slot)
        return [phrase(template, self.who, *near, self.who)]

    def _new_noble(self, noble: Noble, slot: int) -> Iterator[Effect]:
        """Who already has the experience for the noble that is dealt next."""
        if self.other.noble or not (self.board.decks_exact and self.after.board.waiting_nobles):
            return
        deck = [
            self.game.nobles.cards[n]
            for n in self.game.rules.drawable_faces(self.choice.move.after)
        ]
        change = self.changing(lambda table: table.deal_dull_nobles(self.board))
        for player in self.after.board.players:
            ready = [each for each in deck if not player.lacks(each)]
            if (share := len(ready) / len(deck)) < MIN_CHANCE:
                continue
            worth = sum(self.noble_worth(player, each) for each in ready) / len(deck)
            template = (
                f"brings out a new noble, and {{}} qualifies for {share:.0%} of those in the deck"
            )
            words = [phrase(template, seat_name(player.seat))]
            if player.seat == self.seat:
                yield Effect("new noble", worth / 2, "gamble", words, without=change)
            else:
                topic, seat = ("rival's new noble", player.seat), player.seat
                yield Effect(topic, -worth, "gives", fault=words, without=change, rival=seat)

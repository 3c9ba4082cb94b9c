"""What may make one City of Glass move better than another, for the coach to test.

The two moves belong to the same step of a turn, so each step has a class: placing a worker, keeping
or rolling the dice, the main action, and paying a bribe. Seats and slots count from 1.
"""

from collections.abc import Callable, Iterable, Iterator

from solver._core.games.glass import rules as core
from solver._games.explainer import MAX_WORDS, Cause, CauseKind, Choice, Option, Spot
from solver._games.glass.board import Amounts, Card, Contract, Noble, Player, RowName, cards_in
from solver._games.glass.counterfactuals import Counterfactual
from solver._games.glass.game import Glass
from solver._games.glass.parts import Parts
from solver._games.glass.wording import FAR, NEAR_EXPERIENCE, NEAR_MATERIALS, BoardWording
from solver._games.sentences import Span, phrase, say, seat_name
from solver._text import listing, plural

_EASIER_ROLL = 1.5  # one roll is called easier than another if it is this many times as likely
_MIN_CHANCE = 0.15  # a less likely draw or roll is not worth telling
_REROLL_NODES = 6000  # for each result of a reroll that is searched
_LAST_TURNS = 2  # with no more turns left in a solo game, a cause mentions the clock

_Change = Callable[[Counterfactual], Counterfactual]


class _Causes(BoardWording):
    """The board before the two moves, and the tools that each step's causes share."""

    def __init__(self, game: Glass, choice: Choice) -> None:
        super().__init__(game, choice.state)
        self.choice, self.seat, self.name = choice, self.mover.seat, seat_name(self.mover.seat)
        options = choice.better, choice.played
        self.better, self.played = (game.parts(choice.state, each.steps) for each in options)
        self.if_better, self.if_played = (self.mover_in(each.after) for each in options)
        self.after_better = BoardWording(game, choice.better.after)

    def __iter__(self) -> Iterator[Cause]:
        raise NotImplementedError

    def mover_in(self, state: bytes) -> Player:
        return self.game.board(state).players[self.seat - 1]

    def cause(
        self,
        kind: CauseKind,
        text: list[Span],
        *extras: list[Span],
        better: _Change | None = None,
        played: _Change | None = None,
        both: _Change | None = None,
        rival: Player | None = None,
        broad: bool = False,
    ) -> Cause:
        """Each of the `extras` is a sentence that follows the text if there is room for it."""
        sentence = say("{}", text)
        names_rival = any(s.seat not in (None, self.seat) for part in (text, *extras) for s in part)
        race = [] if names_rival else self._rival_near_win()
        for extra in filter(None, (*extras, race, self._clock())):
            longer = say("{} {}", sentence.spans, extra)
            sentence = longer if _fits(longer.spans) else sentence
        seat = rival.seat if rival else self.seat
        return Cause(
            kind,
            sentence,
            self._changed(self.choice.better, better or both),
            self._changed(self.choice.played, played or both),
            broad,
            seat,
            next((span.prize for span in sentence.spans if span.prize), None),
            spots=(Spot("hand", "", seat),),
        )

    def _changed(self, option: Option, change: _Change | None) -> bytes | None:
        return change(Counterfactual(self.game, option.after)).state() if change else None

    def _clock(self) -> list[Span]:
        if not self.board.round or (left := core.SOLO_TURNS - self.board.round) > _LAST_TURNS:
            return []
        turns = "1 turn follows" if left == 1 else f"{left} turns follow"
        return phrase("Only {} this one.", turns) if left else phrase("This is the last turn.")

    def _rival_near_win(self) -> list[Span]:
        """A sentence on a rival whom even the better move leaves close to winning."""
        after = self.after_better
        if self.if_better.points >= self.board.target:
            return []
        for rival in (player for player in after.board.players if player.seat != self.seat):
            if turns := after.turns_to_win(rival):
                template = "{} already has the experience to win in {}."
                return phrase(template, seat_name(rival.seat), plural(turns, "turn"))
            winning = (noble for noble in after.nobles.values() if after.wins_with(rival, noble))
            if any(after.contract_for(rival, noble) for noble in winning):
                return phrase("{} is one contract from a winning noble.", seat_name(rival.seat))
        return []

    def rival_completes(self, slot: int, name: str = "that contract") -> list[Span]:
        """A sentence on a rival who holds the materials for a contract, and can bid on it."""
        card = self.contracts[slot]
        for rival in self.rivals:
            if not rival.lacks(card) and self.can_bid(rival, slot):
                lacks = (rival.lacks(noble) for noble in self.nobles.values())
                earns = any(lack and not lack.beyond(card.experience) for lack in lacks)
                template = "{} could complete {} next turn{}."
                result = ", and qualify for a noble" * earns
                return phrase(template, seat_name(rival.seat), name, result)
        return []

    def dull(self, card: Card) -> _Change:
        """Replaces each copy of a card on show by one that nobody is near."""
        row: RowName = "contracts" if isinstance(card, Contract) else "nobles"
        slots = [slot for slot, each in cards_in(self.board.row(row)).items() if each == card]
        return lambda table: table.make_dull(row, slots, self.board)

    def give(self, amounts: Amounts) -> _Change:
        return lambda table: table.add(self.seat, amounts)

    def take_away(self, amounts: Amounts) -> _Change:
        return lambda table: table.remove(self.seat, amounts)

    def set_back(self, card: Card, *players: Player) -> _Change:
        """Takes from each player what it has most of towards the card, until it is far from it."""
        if isinstance(card, Contract):
            kinds, asked, distance = self.game.materials, card.cost, FAR
        else:
            kinds, asked, distance = self.game.experience, card.needs, NEAR_EXPERIENCE

        def change(table: Counterfactual) -> Counterfactual:
            for player in players:
                held = player.materials if isinstance(card, Contract) else player.experience
                _, name = max((min(asked[name], held[name]), name) for name in asked)
                kept = max(asked[name] - distance, 0)
                table.remove(player.seat, kinds.tally([name] * (held[name] - kept)))
            return table

        return change

    def leads_to(self, contract: Contract) -> list[Span]:
        """A sentence on the noble for which the contract gives all that the mover lacks, if any."""
        nobles = self.nobles_helped(self.experience_with(contract), self.mover.experience, 0)
        if not nobles:
            return []
        wins = self.wins_with(self.mover, nobles[0])
        goal = "the winning noble" if wins else self.prize(nobles[0])
        return phrase("That contract would earn {}.", goal)

    def helps_as_much(self, noble: Noble, more: Amounts, less: Amounts) -> bool:
        """Whether `less` brings another noble as near as `more` brings this one, and as good."""
        others = self.nobles_helped(less, more, noble.needs.beyond(more).total)
        return any(each.fame >= noble.fame or self.wins_with(self.mover, each) for each in others)

    def lesser_help(self, noble: Noble, good: Contract, poor: Contract) -> str:
        """What the poor contract gives towards the noble, such as "no ring"."""
        if useful := self.help_towards(noble, poor):
            return f"only {self.words(useful)} towards it"
        wanted = self.game.experience.present(self.help_towards(noble, good))
        return f"no {listing((kind.name for _, kind in wanted), last='or')}"

    def materials_spent(self, subject: list[Span], otherwise: str) -> Iterator[Cause]:
        """For each contract that the move played leaves further off than the better move does."""
        paid_for = self.played.contract
        for slot in self.contracts_by_nearness(self.if_better)[:4]:
            card = self.contracts[slot]
            lack, lack_if_played = self.if_better.lacks(card), self.if_played.lacks(card)
            if lack.total >= lack_if_played.total or card in (self.better.contract, paid_for):
                continue
            spent, gain = lack_if_played.beyond(lack), self.words(card.experience)
            is_richer = paid_for and card.experience.total > paid_for.experience.total
            if paid_for and is_richer:
                gain = f"{card.experience.total} experience, not {paid_for.experience.total}"
            template = "{} uses up {} that {} needs for {}, which gives {}."
            text = phrase(template, subject, self.words(spent), self.name, self.prize(card), gain)
            is_paid_up = not self.after_better.board.owes
            standing = (
                phrase("{} {} it.", otherwise, self.standing(self.if_better, card)) * is_paid_up
            )
            yield self.cause("holdings", text, standing, both=self.dull(card))
            # The materials may be wanted for several such contracts. Fame is the plainer cause.
            if is_richer and self.better.action != "befriend":
                yield self.cause("holdings", text, standing, played=self.give(spent), broad=True)


class _WorkerCauses(_Causes):
    """Compares a contract that only the better move has a worker on with one of the other's."""

    def __iter__(self) -> Iterator[Cause]:
        better, played = self._final_bids(self.choice.better), self._final_bids(self.choice.played)
        if not (better - played and played - better):
            better, played = set(self.if_better.bids), set(self.if_played.bids)
        # New places are paired with each other, and so are the places that the workers leave.
        good_slots = sorted(better - played, key=lambda slot: slot != self.better.slot)
        poor_slots = sorted(played - better, key=lambda slot: slot != self.played.slot)
        for good, poor in zip(good_slots, poor_slots, strict=False):
            yield from self._experience(good, poor, at_once=True)
            yield from self._materials(good, poor)
            yield from self._locked_in(good, poor)
            yield from self._joins_rival(good, poor)
            yield from self._experience(good, poor, at_once=False)
            yield from self._same_materials(good, poor, better & played)
            yield from self._richer(good, poor)

    def _final_bids(self, option: Option) -> set[int]:
        """With several workers to place, either move may be followed by the other."""
        mover = self.mover_in(option.after)
        for state, steps in option.line[: mover.free_workers]:
            mover = self.mover_in(self.game.rules.after(state, steps))
        return set(mover.bids)

    def _advice(self, slot: int) -> list[Span]:
        if slot in self.mover.bids:
            verb = "Keep the worker on"
        elif slot != self.better.slot:
            verb = "Save a worker for"
        else:
            verb = "Move the worker to" if self.better.from_slot else "Put the worker on"
        return phrase("{} {}", verb, self.contract_in(slot))

    def _materials(self, good: int, poor: int) -> Iterator[Cause]:
        card, other = self.contracts[good], self.contracts[poor]
        lack, other_lack = self.mover.lacks(card), self.mover.lacks(other)
        parts = self._advice(good), self.name
        contrast = self.words(other_lack), self.contract_in(poor)
        if other_lack and not lack:
            template = "{}: {} already holds the materials. For {}, {} still lacks {}."
            text = phrase(template, *parts, contrast[1], self.name, contrast[0])
        elif lack.total < other_lack.total and lack.total <= FAR:
            template = "{}: {} lacks only {} for it, against {} for {}."
            text = phrase(template, *parts, self.words(lack), *contrast)
        elif lack.total == other_lack.total and self._is_easier_roll(lack, other_lack):
            template = "{}: {} lacks {} for it, an easier roll than the {} for {}."
            text = phrase(template, *parts, self.words(lack), *contrast)
        else:
            return
        gains = card.experience.total, other.experience.total
        richer = phrase("The first contract also gives more experience.") * (gains[0] > gains[1])
        race = self.rival_completes(good, "the first contract") * (not self.rival_completes(poor))
        yield self.cause("nears", text, race, richer, both=self.set_back(card, self.mover))

    def _is_easier_roll(self, lack: Amounts, other_lack: Amounts) -> bool:
        chance, other = (self.roll_chance(core.DICE, [each]) for each in (lack, other_lack))
        return chance > _EASIER_ROLL * other

    def _experience(self, good: int, poor: int, *, at_once: bool) -> Iterator[Cause]:
        """`at_once` picks the case in which the contract gives all that a noble still needs."""
        card, other = self.contracts[good], self.contracts[poor]
        more, less = self.experience_with(card), self.experience_with(other)
        helped = self.nobles_helped(more, less, FAR)
        noble = next((each for each in helped if at_once != bool(each.needs.beyond(more))), None)
        if not noble or self.mover.lacks(card).total > FAR or self.helps_as_much(noble, more, less):
            return
        useful, goal = self.words(self.help_towards(noble, card)), self.prize(noble)
        template = "{}: it gives {} that {} needs for {}. {}"
        if at_once:
            template = "{}: it gives the {} that {} still needs for {}. {}"
        contrast = self._gives_less(good, poor, self.lesser_help(noble, card, other))
        text = phrase(template, self._advice(good), useful, self.name, goal, contrast)
        worth = phrase("That noble is worth {} Fame.", str(noble.fame))
        earned_anyway = (each for each in self.nobles.values() if not each.needs.beyond(less))
        wins_anyway = any(self.wins_with(self.mover, each) for each in earned_anyway)
        if at_once and self.wins_with(self.mover, noble) and not wins_anyway:
            worth = phrase("That noble wins the game.")
        extras = worth, self._nearness(card)
        yield self.cause("nears", text, *extras, both=self.dull(noble))
        # The experience may be wanted for several nobles.
        if card.experience.total > other.experience.total:
            yield self.cause("nears", text, *extras, both=self.dull(card), broad=True)

    def _gives_less(self, good: int, poor: int, gain: str) -> list[Span]:
        """A sentence on the poor contract, which admits it if only that one is affordable."""
        lack, other_lack = (self.mover.lacks(self.contracts[slot]) for slot in (good, poor))
        admission = "is affordable now, but " * bool(lack and not other_lack)
        return phrase("{} {}gives {}.", self.contract_in(poor), admission, gain)

    def _nearness(self, card: Contract) -> list[Span]:
        """A sentence that follows one which names this contract and then another."""
        is_near = self.mover.lacks(card).total <= NEAR_MATERIALS
        return phrase("{} the first contract.", self.standing(self.mover, card)) * is_near

    def _same_materials(self, good: int, poor: int, other_bids: set[int]) -> Iterator[Cause]:
        """Completing another of the mover's contracts spends what the poor one needs."""
        card, other = self.contracts[good], self.contracts[poor]
        for slot in self.contracts_by_nearness(self.mover, NEAR_MATERIALS):
            first = self.contracts[slot]
            left = self.mover.materials.beyond(first.cost)
            shared = other.cost.beyond(left).beyond(self.mover.lacks(other))
            also_shared = card.cost.beyond(left).beyond(self.mover.lacks(card))
            if slot in other_bids and shared.total > also_shared.total:
                template = "{}. {} has a worker on {}, which would use up {} that {} needs."
                parts = (
                    self.name,
                    self.contract_in(slot),
                    self.words(shared),
                    self.contract_in(poor),
                )
                text = phrase(template, self._advice(good), *parts)
                less = phrase(
                    "It takes only {} that the first contract needs.", self.words(also_shared)
                )
                yield self.cause("chain", text, less * bool(also_shared), both=self.give(shared))

    def _richer(self, good: int, poor: int) -> Iterator[Cause]:
        card, other = self.contracts[good], self.contracts[poor]
        if card.experience.total > other.experience.total:
            gain, less = f"{card.experience.total} experience", f"only {other.experience.total}"
            contrast = self._gives_less(good, poor, less)
            text = phrase("{}: it gives {}. {}", self._advice(good), gain, contrast)
            yield self.cause("value", text, self._nearness(card), both=self.dull(card), broad=True)

    def _locked_in(self, good: int, poor: int) -> Iterator[Cause]:
        rivals, card = self.rivals_on(poor), self.contracts[poor]
        if not rivals or self.rivals_on(good):
            return
        lack = self.mover.lacks(card)
        template = "A worker on {} is locked in with {}'s until someone completes it{}."
        short = phrase(", and {} lacks {}", self.name, self.words(lack)) if lack else []
        text = phrase(template, self.contract_in(poor), seat_name(rivals[0].seat), short)
        free = phrase("On {} it stays free to move.", self.contract_in(good))
        if BoardWording(self.game, self.choice.played.after).is_locked(self.if_played):
            free = phrase("All three of {}'s workers would then be locked.", self.name)
        yield self.cause("full", text, free, both=_recall(rivals, poor))

    def _joins_rival(self, good: int, poor: int) -> Iterator[Cause]:
        rivals, card = self.rivals_on(good), self.contracts[good]
        if not rivals:
            return
        rival, name = rivals[0], seat_name(rivals[0].seat)
        lack, rivals_lack = self.mover.lacks(card).total, rival.lacks(card).total
        if max(lack, rivals_lack) <= NEAR_MATERIALS:
            template = "{}, to try to complete it before {} can. {} it, and {} it."
            standings = self.standing(self.mover, card), self.standing(rival, card)
            text = phrase(template, self._advice(good), name, *standings)
            yield self.cause("race", text, both=self.set_back(card, rival), rival=rival)
        if len(rivals) == 1 and rivals_lack and not self.rivals_on(poor):
            template = "{}: that locks {}'s worker there, and {} still lacks {} to complete it."
            text = phrase(template, self._advice(good), name, name, self.words(rival.lacks(card)))
            is_last = self.after_better.is_locked(rival)
            last = phrase("{} then has no worker free to move.", name) * is_last
            yield self.cause("denies", text, last, both=_recall(rivals, good), rival=rival)


class _DiceCauses(_Causes):
    """One move takes the roll, and the other gives up a die."""

    def __iter__(self) -> Iterator[Cause]:
        if self.better.action == "take":
            yield from self._roll_completes()
            yield from self._roll_pays_bribe()
            yield from self._roll_helps()
            yield from self._die_lost()
        else:
            yield from self._reroll_may_complete()
            yield from self._roll_misses()

    def _odds(self, lacks: list[Amounts], outcome: str = "gets that") -> list[Span]:
        """A sentence such as "A reroll gets that 31% of the time"."""
        chance = self.reroll_chance(lacks)
        if not chance:
            return phrase("A reroll never {}.", outcome)
        uses_last_die = self.board.dice_in_hand > 2 and self.roll_chance(1, lacks)
        subject = "Rerolling, twice if need be," if uses_last_die else "A reroll"
        only = "only " * (self.better.action == "take" and chance < 0.5)
        return phrase(f"{{}} {{}} {only}{max(chance, 0.01):.0%} of the time.", subject, outcome)

    def _dull_dice(self, count: int, useful: Amounts) -> Amounts:
        """Dice that show the material which the near contracts need least."""
        taker = self.if_better if self.better.action == "take" else self.if_played
        costs = [self.contracts[slot].cost for slot in self.contracts_by_nearness(taker)]
        faces = [name for name in self.game.die if not useful[name]] or self.game.die
        dull = min(faces, key=lambda name: sum(cost[name] for cost in costs))
        return self.game.materials.tally([dull] * count)

    def _without_dice(self, useful: Amounts) -> _Change:
        instead = self._dull_dice(useful.total, useful)
        return lambda table: table.remove(self.seat, useful).add(self.seat, instead)

    def _worth_of_reroll(self, wanted: Amounts) -> float:
        """How much more the mover wins if the reroll shows `wanted` than if it shows nothing."""
        dice, roll = self.board.dice_in_hand - 1, self.game.materials.tally(self.board.dice)

        def win_chance(*shown: Amounts) -> float:
            table = Counterfactual(self.game, self.choice.played.after).remove(self.seat, roll)
            for amounts in shown:
                table.add(self.seat, amounts)
            return self.choice.win_chance(table.state(), _REROLL_NODES)

        hit = win_chance(wanted, self._dull_dice(dice - wanted.total, wanted))
        return hit - win_chance(self._dull_dice(dice, wanted))

    def _useful_dice(self, card: Contract) -> Amounts:
        return self.mover.lacks(card).beyond(self.if_better.lacks(card))

    def _roll_completes(self) -> Iterator[Cause]:
        for slot in self.contracts_by_nearness(self.if_better, 0):
            card = self.contracts[slot]
            if lack := self.mover.lacks(card):
                aim = "to complete {} this turn" if slot in self.mover.bids else "for {}"
                template = f"The roll has the {{}} that {{}} needs {aim}."
                text = phrase(template, self.words(lack), self.name, self.contract_in(slot))
                race = self.rival_completes(slot) * (slot in self.mover.bids)
                extras = self._odds([lack]), self.leads_to(card), race
                yield self.cause("gamble", text, *extras, better=self._without_dice(lack))

    def _roll_pays_bribe(self) -> Iterator[Cause]:
        held = self.if_better.materials.total
        for noble in self.nobles.values():
            if noble.bribe == held and (rivals := self.rivals_near(noble)):
                template = (
                    "{} {}. The roll makes the {} materials to bribe it away; a reroll cannot."
                )
                standing = self.standing(rivals[0], noble)
                text = phrase(template, standing, self.prize(noble), str(held))
                yield self.cause("denies", text, both=self.dull(noble), rival=rivals[0])

    def _roll_helps(self) -> Iterator[Cause]:
        """A contract without a worker counts only if the mover is about to have one to place."""
        taker, slots = self.if_better, self.contracts_by_nearness(self.if_better)
        if not taker.free_workers and all(taker.lacks(self.contracts[n]) for n in taker.bids):
            slots = [slot for slot in slots if slot in taker.bids]
        for slot in sorted(slots, key=lambda n: -self._useful_dice(self.contracts[n]).total)[:3]:
            card = self.contracts[slot]
            useful, left = self._useful_dice(card), self.if_better.lacks(card)
            if useful and left:
                template = "The roll has {} that {} needs for {}, leaving only {} to find."
                parts = self.words(useful), self.name, self.contract_in(slot), self.words(left)
                risk = phrase("A reroll throws that away, and gives up a die.")
                later = phrase("A worker can go there later.") * (slot not in taker.bids)
                change = self._without_dice(useful)
                yield self.cause("nears", phrase(template, *parts), later, risk, better=change)

    def _die_lost(self) -> Iterator[Cause]:
        dice = self.board.dice_in_hand
        template = "Taking the roll gives {} materials, and a reroll at most {}."
        text = phrase(template, str(dice), str(dice - 1))
        lacks = [self.mover.lacks(self.contracts[slot]) for slot in self.mover.bids]
        if not all(lacks):
            extra = phrase("{} can already complete a contract, whatever the dice show.", self.name)
        elif not all(self.if_better.lacks(self.contracts[slot]) for slot in self.mover.bids):
            extra = phrase("This roll already completes a contract.")
        else:
            extra = self._odds(lacks, "completes a contract this turn")
        one_die = self.game.materials.tally(self.board.dice[:1])
        yield self.cause("waste", text, extra, better=self.take_away(one_die), broad=True)

    def _reroll_may_complete(self) -> Iterator[Cause]:
        """Tested here, by searching a reroll that hits and one that misses.

        A search that starts with the dice in the air is spread too thinly to compare with others.
        """
        slots: dict[Amounts, int] = {}  # by what is lacking
        for slot in self.contracts_by_nearness(self.mover):
            lack = self.mover.lacks(self.contracts[slot])
            is_missed = slot in self.mover.bids and self.if_played.lacks(self.contracts[slot])
            if is_missed and self.reroll_chance([lack]) >= _MIN_CHANCE:
                slots.setdefault(lack, slot)
        gains = {lack: self.reroll_chance([lack]) * self._worth_of_reroll(lack) for lack in slots}
        lacks = sorted(gains, key=lambda lack: -gains[lack])
        # A second contract is named if it adds at least half as much as the first.
        lacks = [lack for lack in lacks[:2] if gains[lack] >= gains[lacks[0]] / 2]
        gap = self.choice.better.win - self.choice.played.win
        if not lacks or sum(gains[lack] for lack in lacks) < gap / 2:
            return
        needs = [phrase("{} for {}", self.words(n), self.contract_in(slots[n])) for n in lacks]
        if len(lacks) == 1:
            template, slot = "{} needs just {} to complete {}, and the roll {}.", slots[lacks[0]]
            miss = "has none" if lacks[0].total == 1 else "falls short"
            text = phrase(template, self.name, self.words(lacks[0]), self.contract_in(slot), miss)
            noble = self.leads_to(self.contracts[slot])
            yield self.cause("gamble", text, self._odds(lacks), self.rival_completes(slot), noble)
        else:
            text = phrase("{} needs just {} or {}, and the roll has neither.", self.name, *needs)
            yield self.cause("gamble", text, self._odds(lacks, "gets one"))

    def _roll_misses(self) -> Iterator[Cause]:
        for slot in self.contracts_by_nearness(self.mover):
            card, lack = self.contracts[slot], self.mover.lacks(self.contracts[slot])
            is_wanted = slot in self.mover.bids or lack.total <= NEAR_MATERIALS
            left, noble = self.if_played.lacks(card), self.leads_to(card)
            if left and is_wanted and (left == lack or noble):
                template = "{} needs {} for {}, and the roll has none."
                if left != lack:
                    template = "Even with this roll, {} lacks {} for {}."
                text = phrase(template, self.name, self.words(left), self.contract_in(slot))
                pieces = [self.game.materials.tally([name]) for name in left if left[name]]
                odds = self._odds(pieces, "gets at least one" if left.total > 1 else "gets that")
                yield self.cause("nears", text, odds, noble, both=self.dull(card))


class _PaymentCauses(_Causes):
    def __iter__(self) -> Iterator[Cause]:
        return self.materials_spent(
            phrase("Paying {}", self.words(self.played.payment)),
            f"By paying {self.words(self.better.payment)} instead,",
        )


class _ActionCauses(_Causes):
    """Each move completes a contract, befriends or bribes a noble, or passes."""

    def __iter__(self) -> Iterator[Cause]:
        better, played = self.better, self.played
        if better.noble and self.if_better.points >= self.board.target:
            template = "{} has the experience for {}. That makes {} Fame, and wins at once."
            parts = self.name, self.prize(better.noble), str(self.if_better.points)
            yield self.cause("count", phrase(template, *parts))
            return
        if self.if_played.points >= self.board.target:
            return
        if better.noble and better.slot and better.noble != played.noble:
            yield from self._noble_denied(better.noble, better.slot)
        if played.noble and played.action == "befriend":
            yield from self._experience_spent(played.noble)
        if better.contract:
            yield from self._experience_gained(better.contract)
        if played.noble and played.slot and played.action == "bribe":
            yield from self._own_noble_bribed(played.noble, played.slot)
        if better.contract and better.slot:
            yield from self._contract_race(better.slot)
        if played.contract and played.slot:
            if better.action != "bribe":  # its payment is still to be chosen
                otherwise = "After the other contract," if better.contract else "Otherwise"
                yield from self.materials_spent(self._doing(played), otherwise)
            yield from self._rival_freed(played.slot)
        if played.noble and played.slot:
            yield from self._new_noble_for_rival(played.slot)
        if better.noble and better.slot and better.action == "bribe":
            yield from self._new_noble_for_mover(better.slot)
        if played.noble and played.action == "bribe":
            yield from self._bribe_wasted(played.noble)
        if better.contract and better.slot:
            yield from self._worker_freed(better.slot)
        yield from self._gain()

    def _doing(self, move: Parts) -> list[Span]:
        if move.contract and move.slot:
            return phrase("Completing {}", self.contract_in(move.slot))
        if move.noble:
            verb = "Befriending" if move.action == "befriend" else "Bribing away"
            return phrase("{} {}", verb, self.prize(move.noble))
        return phrase("Passing")

    def _can_wait(self) -> list[Span]:
        """A sentence on why the card of the move played is safe for a turn, if it is."""
        card = self.played.contract or self.played.noble
        if not card or "bribe" in (self.better.action, self.played.action):
            return []
        if self.if_better.lacks(card) or not all(rival.lacks(card) for rival in self.rivals):
            return []
        if isinstance(card, Contract):
            return phrase("{} still holds the materials for {}.", self.name, self.prize(card))
        template = "No rival has the experience for {} yet." if self.rivals else "{} can wait."
        return phrase(template, self.prize(card))

    def _noble_denied(self, noble: Noble, slot: int) -> Iterator[Cause]:
        if self.board.nobles.count(noble) > 1:
            return
        is_bribe = self.better.action == "bribe"
        advice = "Bribe that noble away now." if is_bribe else "Befriend that noble first."
        for rival in self._rivals_denied(noble)[:2]:
            # If the other move takes a noble that the rival is as near to, only its worth differs.
            other, contrast = self.played.noble, self._can_wait()
            if other and rival.lacks(other).total <= rival.lacks(noble).total:
                if other.fame >= noble.fame:
                    continue
                contrast = self._worth_only(other)
            elif other and is_bribe and self.played.action == "bribe" and other.bribe > noble.bribe:
                template = "It costs {} materials, and the other bribe costs {}."
                contrast = phrase(template, str(noble.bribe), str(other.bribe))
            danger = self.standing(rival, noble), self.noble_for(rival, noble)
            text = phrase("{} {}. {}", *danger, advice)
            if source := self.contract_for(rival, noble):
                template = "{} {}, and may get that from {}. {}"
                longer = phrase(template, *danger, self.contract_in(source), advice)
                text = longer if _fits(longer) else text
            kind: CauseKind = "denies" if is_bribe else "race"
            kind = "count" if self.wins_with(rival, noble) else kind
            if is_bribe:
                yield self.cause(kind, text, contrast, played=self.dull(noble), rival=rival)
                # If the mover wants the noble too, a dull one in its place hides part of the gap.
                change = self._put_back(slot)
                yield self.cause(kind, text, contrast, better=change, rival=rival, broad=True)
            else:
                change = self.set_back(noble, *self.rivals_near(noble))
                yield self.cause(kind, text, self._win_next(), contrast, both=change, rival=rival)

    def _rivals_denied(self, noble: Noble) -> list[Player]:
        """Those near the noble, except any that wins just as soon with the nobles that are left."""
        turns, turns_after = self.turns_to_win, self.after_better.turns_to_win
        return [r for r in self.rivals_near(noble) if not turns(r) or turns(r) != turns_after(r)]

    def _win_next(self) -> list[Span]:
        """A sentence on a noble that wins the game only thanks to the Fame of the better move."""
        after, mover, fame = self.after_better, self.if_better, str(self.if_better.points)
        nobles = [
            noble
            for noble in after.nobles.values()
            if self.wins_with(mover, noble) and not self.wins_with(self.if_played, noble)
        ]
        if ready := next((noble for noble in nobles if not mover.lacks(noble)), None):
            template = "With {} Fame, {} can then win by befriending {}."
            return phrase(template, fame, self.name, self.prize(ready))
        if any(after.contract_for(mover, noble) for noble in nobles):
            template = "With {} Fame, {} is then one contract from a winning noble."
            return phrase(template, fame, self.name)
        return []

    def _worth_only(self, noble: Noble) -> list[Span]:
        return phrase("{} is worth only {} Fame.", self.prize(noble), str(noble.fame))

    def _put_back(self, slot: int) -> _Change:
        return lambda table: table.put_back(slot, self.nobles[slot])

    def _own_noble_bribed(self, noble: Noble, slot: int) -> Iterator[Cause]:
        lack = self.mover.lacks(noble).total
        is_nearest = all(lack <= rival.lacks(noble).total for rival in self.rivals)
        if lack <= NEAR_EXPERIENCE and is_nearest and self.better.noble != noble:
            template, result = (
                "{} {}. The bribe spends {} materials to send {}.",
                "that very noble away",
            )
            as_good = sum(
                self.mover.lacks(each).total <= lack
                and (each.fame >= noble.fame or self.wins_with(self.mover, each))
                for each in self.nobles.values()
            )
            if as_good > 1:
                result = (
                    f"it away, leaving {plural(as_good - 1, 'such noble')} instead of {as_good}"
                )
            standing, goal = self.standing(self.mover, noble), self.noble_for(self.mover, noble)
            yield self.cause(
                "waste",
                phrase(template, standing, goal, str(noble.bribe), result),
                played=lambda table: table.waive_bribe().put_back(slot, noble),
            )

    def _experience_spent(self, befriended: Noble) -> Iterator[Cause]:
        """Only with the option `spend` does a noble use up experience."""
        less = self.if_played.experience
        helped = self.nobles_helped(self.if_better.experience, less, FAR)
        others = [noble for noble in helped if noble not in (befriended, self.better.noble)]
        for noble in sorted(others, key=lambda each: each.fame <= befriended.fame)[:2]:
            if spent := self.if_played.lacks(noble).beyond(self.mover.lacks(noble)):
                if self.better.action == "befriend":
                    spent = self.if_played.lacks(noble).beyond(self.if_better.lacks(noble))
                template = "{} gains {} Fame, but uses up {} that {} needs for {}."
                parts = self.words(spent), self.name, self.noble_for(self.if_better, noble)
                text = phrase(template, self._doing(self.played), str(befriended.fame), *parts)
                yield self.cause("holdings", text, both=self.dull(noble))
                yield self.cause("holdings", text, played=self.give(spent), broad=True)

    def _experience_gained(self, contract: Contract) -> Iterator[Cause]:
        played, more = self.played, self.if_better.experience
        less = self.if_played.experience if played.contract else self.mover.experience
        for noble in self.nobles_helped(more, less)[:1]:
            if played.contract and self.helps_as_much(noble, more, less):
                return
            lack, useful = self.if_better.lacks(noble), self.help_towards(noble, contract)
            template = "{} gives the {} that {} still needs for {}."
            if lack:
                template = "{} gives {} that {} needs for {}."
            parts = self.words(useful), self.name, self.noble_for(self.mover, noble)
            text = phrase(template, self._doing(self.better), *parts)
            left = phrase("That leaves {} to find.", self.words(lack)) if lack else []
            if played.contract:
                lesser = self.lesser_help(noble, contract, played.contract)
                if played.contract.experience.total < contract.experience.total:
                    lesser += ", and less experience in all"
                other = phrase("The other contract gives {}.", lesser)
            elif played.noble == noble:
                other = phrase("The bribe sends that very noble away.")
            elif played.noble and played.action == "befriend" and played.noble.fame < noble.fame:
                other = self._worth_only(played.noble)
            else:
                other = self._can_wait() if played.action == "befriend" else self._gains(played)
            yield self.cause("nears", text, left, other, better=self.take_away(more.beyond(less)))

    def _contract_race(self, slot: int) -> Iterator[Cause]:
        card = self.contracts[slot]
        other = self.played.contract
        rivals_on_other = self.rivals_on(self.played.slot or 0) if other else []
        for rival in self.rivals_on(slot)[:1]:
            lack = rival.lacks(card).total
            is_as_urgent = other and any(r.lacks(other).total <= lack for r in rivals_on_other)
            if lack <= NEAR_MATERIALS and not is_as_urgent:
                template = "Complete {} now: {}'s worker is on it too, and {} it."
                parts = self.contract_in(slot), seat_name(rival.seat), self.standing(rival, card)
                change = self.set_back(card, rival)
                text = phrase(template, *parts)
                yield self.cause("race", text, self._can_wait(), both=change, rival=rival)

    def _rival_freed(self, slot: int) -> Iterator[Cause]:
        freed_anyway = self.rivals_on(self.better.slot or 0) if self.better.contract else []
        rivals = [rival for rival in self.rivals_on(slot) if rival not in freed_anyway]
        if rivals:
            rival = min(rivals, key=lambda each: not self.is_locked(each))
            template = "{} frees {}'s worker, which is locked there."
            text = phrase(template, self._doing(self.played), seat_name(rival.seat))
            next_bid, change = self._next_bid(rival), _recall(rivals, slot)
            yield self.cause("gives", text, next_bid, better=change, rival=rival)

    def _next_bid(self, player: Player) -> list[Span]:
        """A sentence on what a player with no other worker to move may do with a freed one."""
        if not self.is_locked(player):
            return []
        name = seat_name(player.seat)
        for slot in self.contracts_by_nearness(player, 1):
            if slot not in player.bids:
                template = "With all three locked, {} cannot bid on {}."
                return phrase(template, name, self.contract_in(slot))
        return phrase("Until then, {} has no worker free to move.", name)

    def _worker_freed(self, slot: int) -> Iterator[Cause]:
        played_frees = self.played.contract and self.played.slot in self.board.contested
        if slot in self.board.contested and not played_frees:
            template = "{} gains {}, and frees {}'s worker, which is locked there."
            gain = self.words(self.contracts[slot].experience)
            text = phrase(template, self._doing(self.better), gain, self.name)
            change = _recall([self.mover], slot)
            yield self.cause("full", text, self._next_bid(self.mover), played=change)

    def _share_of_deck(self, option: Option, player: Player) -> float:
        """How often the player has the experience for the noble that is dealt after a move."""
        if not (self.board.decks_exact and self.game.board(option.after).waiting_nobles):
            return 0
        nobles = [self.game.nobles.cards[n] for n in self.game.rules.drawable_faces(option.after)]
        return sum(not player.lacks(noble) for noble in nobles) / len(nobles)

    def _new_noble_for_rival(self, slot: int) -> Iterator[Cause]:
        if self.better.noble or not self.rivals:
            return
        rival = max(self.rivals, key=lambda each: self._share_of_deck(self.choice.played, each))
        if (share := self._share_of_deck(self.choice.played, rival)) >= _MIN_CHANCE:
            template = "{} brings out a new noble, and {}."
            text = phrase(template, self._doing(self.played), _deck_words(rival, share))
            yield self.cause(
                "gives",
                text,
                self._spare_noble(),
                played=lambda table: table.make_dull("nobles", [slot], self.board),
                rival=rival,
            )

    def _new_noble_for_mover(self, slot: int) -> Iterator[Cause]:
        noble, share = self.nobles[slot], self._share_of_deck(self.choice.better, self.mover)
        if (lack := self.mover.lacks(noble)) and not (self.played.noble or self.rivals_near(noble)):
            odds = phrase("which may be easier")
            if share >= _MIN_CHANCE:
                odds = phrase("and {}", _deck_words(self.mover, share))
            template = "{} still lacks {} for {}. Bribing it away brings out a new noble, {}."
            text = phrase(template, self.name, self.words(lack), self.prize(noble), odds)
            yield self.cause("gamble", text, better=self._put_back(slot))

    def _bribe_wasted(self, noble: Noble) -> Iterator[Cause]:
        if self.better.action == "bribe":
            return
        text, instead = self._gains(self.played), self._gains(self.better)
        if self.rivals and all(rival.lacks(noble) for rival in self.rivals):
            rival = min(self.rivals, key=lambda each: each.lacks(noble).total)
            template = (
                "The bribe spends {} materials on a noble that no rival can befriend yet: "
                "{} still lacks {}."
            )
            lack = self.words(rival.lacks(noble))
            text = phrase(template, str(noble.bribe), seat_name(rival.seat), lack)
        extras = self._spare_noble(), instead or self._left_after_bribe(noble)
        yield self.cause("waste", text, *extras, played=Counterfactual.waive_bribe)

    def _left_after_bribe(self, noble: Noble) -> list[Span]:
        """A sentence that holds whichever materials the mover chooses to pay."""
        held = self.mover.materials
        costs = [self.contracts[slot].cost for slot in self.mover.bids]
        spare = sum(min((held.beyond(cost)[n] for cost in costs), default=held[n]) for n in held)
        left = plural(held.total - noble.bribe, "material")
        if spare >= noble.bribe:
            return phrase("Paying leaves {} with {}.", self.name, left)
        return phrase("Paying leaves {}, and takes some that {}'s contracts need.", left, self.name)

    def _spare_noble(self) -> list[Span]:
        """A sentence on a rival whom the bribe played does not stop, as it has another noble."""
        bribed = self.played.noble
        if not bribed or self.played.action != "bribe":
            return []
        for rival in (rival for rival in self.rivals if not rival.lacks(bribed)):
            for slot, noble in self.nobles.items():
                if (
                    slot != self.played.slot
                    and noble.fame >= bribed.fame
                    and not rival.lacks(noble)
                ):
                    template = "Despite the bribe, {} can befriend {}."
                    return phrase(template, seat_name(rival.seat), self.prize(noble))
        return []

    def _gains(self, move: Parts) -> list[Span]:
        """A sentence on what a move earns at once."""
        if move.contract:
            return phrase("{} gains {}.", self._doing(move), self.words(move.contract.experience))
        if move.noble and move.action == "befriend":
            return phrase("{} gains {} Fame.", self._doing(move), str(move.noble.fame))
        if move.noble:
            return phrase("The bribe costs {} materials and earns nothing.", str(move.noble.bribe))
        return phrase("Passing earns nothing.") * (move == self.played)

    def _rival_ready(self, noble: Noble) -> list[Span]:
        """A sentence on a rival who is near the noble, if only the other move leaves it."""
        near = self._rivals_denied(noble)
        if not near or self.played.noble or self.board.nobles.count(noble) > 1:
            return []
        ending = "" if near[0].lacks(noble) else " too"
        ending += ", and would win with it" * self.wins_with(near[0], noble)
        return phrase("{} that noble{}.", self.standing(near[0], noble), ending)

    def _gain(self) -> Iterator[Cause]:
        better, played, fame = self.better, self.played, self.if_better.points
        kind: CauseKind = "waste" if played.action in ("pass", "bribe") else "value"
        experience = self.if_better.experience.beyond(self.if_played.experience)
        if better.noble and (extra := fame - self.if_played.points) > 0:
            count = f"{better.noble.fame} Fame, making {fame} of the {self.board.target} needed"
            other = [] if played.contract else self._gains(played)
            if played.noble and played.action == "befriend":
                other = self._worth_only(played.noble)
            yield self.cause(
                kind,
                phrase("{} gains {}.", self._doing(better), count),
                self._win_next(),
                other,
                self._rival_ready(better.noble),
                self._can_wait(),
                better=lambda table: table.remove_fame(self.seat, extra),
                broad=True,
            )
        elif better.contract and experience:
            other = self._can_wait() if played.action == "befriend" else self._gains(played)
            if other:
                text = phrase("{} {}", self._gains(better), other)
                yield self.cause(kind, text, better=self.take_away(experience), broad=True)


def _recall(players: Iterable[Player], slot: int) -> _Change:
    seats = [player.seat for player in players]
    return lambda table: table.recall_workers(seats, slot)


def _deck_words(player: Player, share: float) -> list[Span]:
    template = "{} already has the experience for {} of those in the deck"
    return phrase(template, seat_name(player.seat), f"{share:.0%}")


def _fits(spans: Iterable[Span]) -> bool:
    return len("".join(span.text for span in spans).split()) <= MAX_WORDS


def causes(game: Glass, choice: Choice) -> Iterable[Cause]:
    steps = {"bidding": _WorkerCauses, "choosing": _DiceCauses, "paying": _PaymentCauses}
    return steps.get(game.board(choice.state).phase, _ActionCauses)(game, choice)

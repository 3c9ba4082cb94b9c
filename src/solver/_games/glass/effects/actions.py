"""What a turn's action does in City of Glass: a contract, a noble, a bribe or a pass."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce

from solver._games.explainer import Change, Effect, Phrase
from solver._games.glass.board import Amounts, Contract, Noble, Player
from solver._games.glass.counterfactuals import Counterfactual
from solver._games.glass.effects.move import (
    CONTRACT_NEARNESS,
    FAME_WORTH,
    MATERIAL_WORTH,
    MIN_CHANCE,
    NOBLE_NEARNESS,
    WIN_WORTH,
    DescribedMove,
    nearness_on,
)
from solver._games.glass.wording import FAR, NEAR_EXPERIENCE
from solver._games.sentences import phrase, seat_name


class Payment(DescribedMove):
    def names(self) -> Sequence[Phrase]:
        return [phrase("Paying {}", self.words(self.move.payment))]

    def effects(self) -> Iterator[Effect]:
        return self.contracts_in_reach()


class Action(DescribedMove):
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
                lost = nearness_on(NOBLE_NEARNESS, other_lack) - nearness_on(NOBLE_NEARNESS, lack)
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
            worth *= nearness_on(CONTRACT_NEARNESS, lack) * 0.6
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
                0.5 if source else nearness_on(NOBLE_NEARNESS, lack)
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
            worth = self.noble_worth(self.mover, noble) * nearness_on(NOBLE_NEARNESS, own_lack)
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

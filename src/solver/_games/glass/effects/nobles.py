"""What befriending a noble does in City of Glass, and what it shares with a bribe."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from math import inf

from solver._core.games.glass import rules as core
from solver._games.explainer import Change, Choice, Effect, Phrase
from solver._games.glass.board import Noble, Player
from solver._games.glass.effects.actions import Action
from solver._games.glass.effects.move import (
    FAME_WORTH,
    MIN_CHANCE,
    NOBLE_NEARNESS,
    WIN_WORTH,
    nearness_on,
)
from solver._games.glass.game import Glass
from solver._games.glass.wording import FAR, NEAR_EXPERIENCE, NEAR_MATERIALS
from solver._games.sentences import phrase, seat_name
from solver._text import plural

# The part of a noble's worth that a player has, by the materials that it lacks for a contract that
# would qualify it.
QUALIFYING = 0.65, 0.55, 0.45


class NobleAction(Action):
    """The move takes a noble out of the row."""

    def __init__(self, game: Glass, choice: Choice) -> None:
        super().__init__(game, choice)
        assert self.move.slot and self.move.noble
        self.slot, self.noble = self.move.slot, self.move.noble

    def rival_denied(self) -> Player | None:
        """The most dangerous rival that is after the noble, and is slowed by losing it."""
        noble = self.noble
        if self.board.nobles.count(noble) > 1 or noble == self.other.noble:
            return None
        lacking = self.mover.lacks(noble).total
        most = FAR if self.other.action == "pass" else min(lacking - 1, FAR)
        nearer = [rival for rival in self.rivals if rival.lacks(noble).total <= most]
        for rival in self.rivals_near(noble) or nearer:
            turns = self.turns_to_win(rival)
            if not turns or turns != self.after.turns_to_win(rival):
                return rival
        return None

    def denial(self, rival: Player) -> Effect:
        noble, name, other = self.noble, seat_name(rival.seat), self.other.noble
        lack, wins = rival.lacks(noble), self.wins_with(rival, noble)
        short = self._materials_short(rival, noble)
        keeps = phrase("keeps its {} Fame from {}", str(noble.fame), name)
        if wins:
            keeps = phrase("keeps a winning noble from {}", name)
        state = f"lacks {self.words(lack)} for it" if lack else "can befriend it next turn"
        if short == 0:
            state = "holds the materials to qualify for it"
        merit = [phrase("{}, who {}", keeps, state)]
        if short:
            near = f"is {plural(short, 'material')} from earning that"
            merit.insert(0, phrase("{}, who lacks only {} and {}", keeps, self.words(lack), near))
        if self.move.action == "bribe" and self._is_one_of_two(rival):
            template = "cannot wait: one contract would qualify {} for two nobles, and {} can bribe away only one a turn"
            merit = [phrase(template, name, self.who)]
        contrast: Phrase = []
        if other and other.fame > noble.fame:
            contrast = phrase("keeps only {} Fame from {}", str(noble.fame), name)
        elif other and short and self._materials_short(rival, other) == 0:
            contrast = phrase("removes a noble for which {} still needs a good roll", name)
        nearness = nearness_on(NOBLE_NEARNESS, lack) if short is None else QUALIFYING[short]
        return Effect(
            "noble denied",
            1.4 * self.noble_worth(rival, noble) * nearness,
            "count" if wins else "denies" if self.move.action == "bribe" else "race",
            merit,
            also=phrase(
                "takes a noble that {} {}", name, "is close to" if lack else "can befriend"
            ),
            contrast=contrast,
            concession=phrase("keeps {} Fame from {}", str(noble.fame), name) * (not lack),
            without=self.dull(noble),
            rival=rival.seat,
        )

    def _is_one_of_two(self, rival: Player) -> bool:
        """Whether the contract that would qualify a rival for the noble does so for another too."""
        if self.other.noble or not (slot := self.contract_for(rival, self.noble)):
            return False
        lacks = (rival.lacks(n) for n in self.nobles.values() if n.fame >= min(self.noble.fame, 2))
        reward = self.contracts[slot].experience
        return sum(bool(lack and not lack.beyond(reward)) for lack in lacks) == 2

    def _materials_short(self, rival: Player, noble: Noble) -> int | None:
        """The fewest that a rival lacks for a near contract that would qualify it for a noble."""
        lack, near = rival.lacks(noble), self.contracts_by_nearness(rival, NEAR_MATERIALS)
        cards = (self.contracts[slot] for slot in near if lack and self.can_bid(rival, slot))
        shorts = (rival.lacks(card).total for card in cards if not lack.beyond(card.experience))
        return min(shorts, default=None)

    def replacements(self) -> list[Noble]:
        """The nobles that may be dealt next; empty if unknown, or if both moves deal one."""
        if self.other.noble or not (self.board.decks_exact and self.after.board.waiting_nobles):
            return []
        faces = self.game.rules.drawable_faces(self.choice.move.after)
        return [self.game.nobles.cards[face] for face in faces]

    def new_noble(self) -> Iterator[Effect]:
        """Who already has the experience for the noble that is dealt next."""
        if not (deck := self.replacements()):
            return
        change = self.changing(lambda table: table.deal_dull_nobles(self.board))
        shares = {}
        for player in self.after.board.players:
            ready = [each for each in deck if not player.lacks(each)]
            worth = sum(self.noble_worth(player, each) for each in ready) / len(deck)
            shares[player.seat] = len(ready) / len(deck), worth
        for seat, (share, worth) in shares.items():
            template = f"deals a new noble, and {{}} qualifies for {share:.0%} of the deck"
            words = [phrase(template, seat_name(seat))] * (share >= MIN_CHANCE)
            if seat != self.seat:
                topic = "rival's new noble", seat
                yield Effect(topic, -1.3 * worth, "gives", fault=words, without=change, rival=seat)
            elif self.move.action == "bribe" and all(
                share >= 1.5 * s for n, (s, _) in shares.items() if n != seat
            ):
                yield Effect("new noble", worth, "gamble", words, without=change)


class Befriending(NobleAction):
    other_name = "The other noble"

    def names(self) -> Sequence[Phrase]:
        short = [phrase("Befriending")] * (self.other.action != "befriend")
        return [phrase("Befriending {}", self.prize(self.noble)), *short]

    def own_effects(self) -> Iterator[Effect]:
        yield self._fame(self.noble)
        yield from self._experience_spent()
        yield self._race()
        yield from self.new_noble()

    def _race(self) -> Effect:
        """A rival that lacks any experience cannot befriend before the mover's next turn.

        So it matters only for the choice between two nobles.
        """
        ready = (rival for rival in self.rivals if not rival.lacks(self.noble))
        is_last_copy = self.board.nobles.count(self.noble) == 1 and self.noble != self.other.noble
        rival = self.rival_denied() or (next(ready, None) if is_last_copy else None)
        if not rival or (rival.lacks(self.noble) and not self._is_nearer(rival)):
            return Effect("noble denied", 0, contrast=self.no_hurry())
        effect = self.denial(rival)
        worth = effect.worth + FAME_WORTH * self.noble.fame
        spare = (noble for noble in self.after.nobles.values() if not rival.lacks(noble))
        is_slowed = self.turns_to_win(rival) != self.after.turns_to_win(rival)
        if not is_slowed and any(noble.fame >= self.noble.fame for noble in spare):
            worth /= 4  # the rival's next turn is just as good
        # A dull noble would cost the mover its Fame too.
        return replace(effect, worth=worth, without=self._set_back(rival, self.noble))

    def _is_nearer(self, rival: Player) -> bool:
        """Whether a rival is nearer to this noble than to one as great that the other move takes."""
        other = self.other.noble
        if self.other.action != "befriend" or not other or other.fame != self.noble.fame:
            return False
        shorts = (self._materials_short(rival, noble) for noble in (self.noble, other))
        ours, theirs = (inf if short is None else short for short in shorts)
        return ours < theirs

    def _set_back(self, rival: Player, noble: Noble) -> Change:
        """Takes from a rival the experience that it has most of towards a noble."""
        name = max(noble.needs, key=lambda kind: min(noble.needs[kind], rival.experience[kind]))
        kept = max(noble.needs[name] - NEAR_EXPERIENCE, 0)
        lost = self.game.experience.tally([name] * (rival.experience[name] - kept))
        return self.changing(lambda table: table.remove(rival.seat, lost))

    def _fame(self, noble: Noble) -> Effect:
        fame, after, player = self.player.points, self.after, self.player
        start = phrase(f"brings {{}} to {fame} of the {self.board.target} Fame needed", self.who)
        merit, worth = [start], 0.7 * FAME_WORTH * noble.fame
        nobles = [n for n in after.nobles.values() if self.wins_with(player, n)]
        nobles = [n for n in nobles if not after.can_befriend_every_copy(self.rivals, n)]
        if self.after_other.turns_to_win(self.otherwise) != 1:
            if ready := next((n for n in nobles if not player.lacks(n)), None):
                merit.insert(0, phrase("{}, and threatens a win with {}", start, self.prize(ready)))
                worth += WIN_WORTH / 2
            elif after.turns_to_win(player) == 1:
                merit.insert(0, phrase("{}, and threatens to win next turn", start))
            elif any(after.contract_for(player, n) for n in nobles) and not self._is_near_win():
                merit.insert(
                    0, phrase("{}, leaving {} one contract from a winning noble", start, self.who)
                )
        if self.other.action == "befriend" and fame + 1 == self.board.target:
            merit.insert(0, phrase("{}, so that any further noble wins", start))
        if after.turns_to_win(player) != 1 and (urgency := self._urgency()):
            merit = [phrase("{}, {}", start, urgency), *merit]
        return Effect(
            "fame",
            worth,
            merit=merit,
            also=merit[0] * (after.turns_to_win(player) == 1),
            contrast=phrase("makes only {} Fame", str(fame)),
            concession=phrase("gains {} Fame", str(noble.fame)),
            can_wait=self.can_wait(),
            without=self.changing(lambda table: table.set_fame(self.seat, self.otherwise.points)),
            count=fame,
        )

    def _urgency(self) -> Phrase:
        """A clause on why Fame is worth more now than a turn later; or empty."""
        if self.other.action == "befriend":
            return []
        deck, player = self.replacements(), self.player
        winning = [n for n in deck if self.wins_with(player, n) and not player.lacks(n)]
        safe = [n for n in winning if all(rival.lacks(n) for rival in self.rivals)]
        if 2 * len(safe) > len(winning) >= 2 * MIN_CHANCE * len(deck):  # a rival chooses first
            share = f"{len(winning) / len(deck):.0%}"
            return phrase(
                "and {} could win with {} of the nobles that may replace it", self.who, share
            )
        for rival, noble in product(self.rivals, self.after.nobles.values()):
            if (
                noble != self.other.noble
                and self.wins_with(rival, noble)
                and (lack := rival.lacks(noble)).total == 1
            ):
                template = "in a race with {}, who lacks only {} for a winning noble"
                return phrase(template, seat_name(rival.seat), self.words(lack))
        for rival in self.rivals:
            if rival.materials.total + core.DICE >= self.noble.bribe and rival.lacks(self.noble):
                return phrase("before {} can bribe that noble away", seat_name(rival.seat))
        return []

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

"""What befriending a noble does in City of Glass, and what it shares with a bribe."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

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
        nearer = [r for r in self.rivals if r.lacks(noble).total <= min(lacking - 1, FAR)]
        for rival in self.rivals_near(noble) or nearer:
            turns = self.turns_to_win(rival)
            if not turns or turns != self.after.turns_to_win(rival):
                return rival
        return None

    def denial(self, rival: Player) -> Effect:
        noble, name, other = self.noble, seat_name(rival.seat), self.other.noble
        lack, wins = rival.lacks(noble), self.wins_with(rival, noble)
        short = self._materials_short(rival, noble)
        state = f"lacks only {self.words(lack)} for it" if lack else "can befriend it next turn"
        if short == 0:
            state = "holds the materials to qualify for it"
        start = phrase("keeps its {} Fame from {}, who {}", str(noble.fame), name, state)
        merit = [phrase("{} and would win", start) if wins else start]
        if short:
            merit.insert(0, phrase("{}. {} is close to a contract that gives that", merit[0], name))
        contrast: Phrase = []
        if other and other.fame > noble.fame:
            contrast = phrase("keeps only {} Fame from {}", str(noble.fame), name)
        elif other and short and self._materials_short(rival, other) == 0:
            contrast = phrase("removes a noble for which {} still needs a good roll", name)
        nearness = nearness_on(NOBLE_NEARNESS, lack) if short is None else QUALIFYING[short]
        return Effect(
            "noble denied",
            self.noble_worth(rival, noble) * nearness,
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


class Befriending(NobleAction):
    def names(self) -> Sequence[Phrase]:
        short = "The other noble" if self.other.action == "befriend" else "Befriending"
        return [phrase("Befriending {}", self.prize(self.noble)), phrase(short)]

    def own_effects(self) -> Iterator[Effect]:
        yield self._fame(self.noble)
        yield from self._experience_spent()
        yield self._race()
        yield from self.new_noble()

    def _race(self) -> Effect:
        """A rival that lacks any experience cannot befriend before the mover's next turn."""
        rival = self.rival_denied()
        if not rival or rival.lacks(self.noble):
            return Effect("noble denied", 0, contrast=self.no_hurry())
        effect, fame = self.denial(rival), self.player.points
        spare = [n for n in self.after.nobles.values() if not rival.lacks(n)]
        is_lead = self.other.action != "befriend" and rival.points < fame
        if is_lead and effect.kind == "race" and any(n.fame >= self.noble.fame for n in spare):
            template = "brings {} to {} Fame a turn ahead of {}, who qualifies for it and another"
            merit = phrase(f"{template} noble", self.who, str(fame), seat_name(rival.seat))
            effect = replace(effect, merit=[merit])
        worth = effect.worth + FAME_WORTH * self.noble.fame
        # A dull noble would cost the mover its Fame too.
        return replace(effect, worth=worth, without=self._set_back(rival, self.noble))

    def _set_back(self, rival: Player, noble: Noble) -> Change:
        """Takes from a rival the experience that it has most of towards a noble."""
        name = max(noble.needs, key=lambda kind: min(noble.needs[kind], rival.experience[kind]))
        kept = max(noble.needs[name] - NEAR_EXPERIENCE, 0)
        lost = self.game.experience.tally([name] * (rival.experience[name] - kept))
        return self.changing(lambda table: table.remove(rival.seat, lost))

    def _fame(self, noble: Noble) -> Effect:
        fame, after, player = self.player.points, self.after, self.player
        start = phrase(f"brings {{}} to {fame} of the {self.board.target} Fame needed", self.who)
        merit, worth = [start], FAME_WORTH * noble.fame / 2
        nobles = [n for n in after.nobles.values() if self.wins_with(player, n)]
        nobles = [n for n in nobles if not after.can_befriend_every_copy(self.rivals, n)]
        if self.after_other.turns_to_win(self.otherwise) != 1:
            if ready := next((n for n in nobles if not player.lacks(n)), None):
                merit.insert(0, phrase("{}, and threatens a win with {}", start, self.prize(ready)))
                worth += WIN_WORTH / 2
            elif any(after.contract_for(player, n) for n in nobles) and not self._is_near_win():
                merit.insert(
                    0, phrase("{}, leaving {} one contract from a winning noble", start, self.who)
                )
        if len(merit) == 1 and (urgency := self._urgency()):
            merit.insert(0, phrase("{}, {}", start, urgency))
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
        if 2 * len(safe) > len(winning) >= MIN_CHANCE * len(deck):  # a rival chooses first
            share = f"{len(winning) / len(deck):.0%}"
            return phrase(
                "and {} could win with {} of the nobles that may replace it", self.who, share
            )
        for rival, noble in product(self.rivals, self.after.nobles.values()):
            if self.wins_with(rival, noble) and (lack := rival.lacks(noble)).total == 1:
                template = "in a race with {}, who lacks only {} for a winning noble"
                return phrase(template, seat_name(rival.seat), self.words(lack))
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

"""What befriending a noble does in City of Glass."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from solver._core.games.glass import rules as core
from solver._games.explainer import Change, Effect, Phrase
from solver._games.glass.board import Noble, Player
from solver._games.glass.effects.move import MIN_CHANCE
from solver._games.glass.effects.nobles import NobleAction
from solver._games.glass.effects.worth import FAME_WORTH, WIN_WORTH, noble_nearness
from solver._games.glass.wording import NEAR_EXPERIENCE
from solver._games.sentences import phrase, seat_name


class Befriending(NobleAction):
    other_name = "The other noble"

    def names(self) -> Sequence[Phrase]:
        short = [phrase("Befriending")] * (self.other.action != "befriend")
        return [phrase("Befriending {}", self.prize(self.noble)), *short]

    def own_effects(self) -> Iterator[Effect]:
        yield self._fame()
        yield from self._experience_spent()
        yield self._race()
        yield from self.new_noble()

    def _race(self) -> Effect:
        """A rival that still lacks experience matters only for the choice between two nobles."""
        rival = self.rival_denied()
        if not rival or (rival.lacks(self.noble) and not self._is_nearer(rival)):
            return Effect("noble denied", 0, contrast=self.no_hurry())
        effect = self.denial(rival)
        worth = effect.worth + FAME_WORTH * self.noble.fame
        spare = (noble for noble in self.after.nobles.values() if not rival.lacks(noble))
        is_slowed = self.turns_to_win(rival) != self.after.turns_to_win(rival)
        if not is_slowed and any(noble.fame >= self.noble.fame for noble in spare):
            worth /= 4  # the rival's next turn is just as good
        # What a bribe keeps from the rival does not undo that this noble is lost to it.
        topic = ("noble denied", "first") if self.other.action == "bribe" else effect.topic
        # A dull noble would cost the mover its Fame too.
        return replace(effect, topic=topic, worth=worth, without=self._set_back(rival, self.noble))

    def _is_nearer(self, rival: Player) -> bool:
        """Whether a rival is nearer to this noble than to the other move's, of the same Fame."""
        other = self.other.noble
        if self.other.action != "befriend" or not other or other.fame != self.noble.fame:
            return False
        ours, theirs = (self.materials_short(rival, noble) for noble in (self.noble, other))
        return bool(rival.lacks(other)) and ours is not None and (theirs is None or ours < theirs)

    def _set_back(self, rival: Player, noble: Noble) -> Change:
        """Takes from a rival the experience that it has most of towards a noble."""
        name = max(noble.needs, key=lambda kind: min(noble.needs[kind], rival.experience[kind]))
        kept = max(noble.needs[name] - NEAR_EXPERIENCE, 0)
        lost = self.game.experience.tally([name] * (rival.experience[name] - kept))
        return self.changing(lambda table: table.remove(rival.seat, lost))

    def _fame(self) -> Effect:
        fame, gained = self.player.points, self.noble.fame
        start = phrase(f"brings {{}} to {fame} of the {self.board.target} Fame needed", self.who)
        can_win_next = self.after.turns_to_win(self.player) == 1
        is_any_enough = self.other.action == "befriend" and fame + 1 == self.board.target
        any_wins = phrase("so that any further noble wins") * is_any_enough
        is_threat, win_in_sight = self._win_in_sight()
        clauses = [] if can_win_next else self._urgency(), any_wins, win_in_sight
        merit = [*(phrase("{}, {}", start, clause) for clause in clauses if clause), start]
        return Effect(
            "fame",
            0.7 * FAME_WORTH * gained + is_threat * WIN_WORTH / 2,  # the noble can often wait
            merit=merit,
            also=merit[0] * can_win_next,
            contrast=phrase("makes only {} Fame", str(fame)),
            concession=phrase("gains {} Fame", str(gained)),
            can_wait=self.can_wait(),
            without=self.changing(lambda table: table.set_fame(self.seat, self.otherwise.points)),
            count=fame,
        )

    def _win_in_sight(self) -> tuple[bool, Phrase]:
        """Whether only this move readies a win that no rival can take, and a clause on the win."""
        if self.after_other.turns_to_win(self.otherwise) == 1:
            return False, []
        after, player = self.after, self.player
        winning = [noble for noble in after.nobles.values() if self.wins_with(player, noble)]
        safe = [noble for noble in winning if not after.can_befriend_every_copy(self.rivals, noble)]
        ready = [noble for noble in winning if not player.lacks(noble)]
        if threat := next((noble for noble in ready if noble in safe), None):
            return True, phrase("and threatens a win with {}", self.prize(threat))
        if len(ready) > sum(not all(map(rival.lacks, ready)) for rival in self.rivals):
            return False, phrase("and threatens to win next turn")  # each rival takes only one
        if any(after.contract_for(player, noble) for noble in safe) and not self._is_near_win():
            return False, phrase("leaving {} one contract from a winning noble", self.who)
        return False, []

    def _urgency(self) -> Phrase:
        """A clause on why Fame is worth more now than a turn later; or empty."""
        if self.other.action == "befriend":
            return []
        deck, player = self.replacements(), self.player
        winning = [n for n in deck if self.wins_with(player, n) and not player.lacks(n)]
        safe = [n for n in winning if all(rival.lacks(n) for rival in self.rivals)]
        if 2 * len(safe) > len(winning) >= 2 * MIN_CHANCE * len(deck):  # a rival chooses first
            share = f"{len(winning) / len(deck):.0%}"
            template = "and {} could win with {} of the nobles that may replace it"
            return phrase(template, self.who, share)
        for rival, noble in product(self.rivals, self.after.nobles.values()):
            lack = rival.lacks(noble)
            if lack.total == 1 and noble != self.other.noble and self.wins_with(rival, noble):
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
                lost = noble_nearness(other_lack) - noble_nearness(lack)
                parts = self.words(spent), self.who, self.noble_for(self.mover, noble)
                fault = [phrase("uses up {} that {} needs for {}", *parts)]
                worth = -max(lost, 0) * self.noble_worth(self.mover, noble)
                without = self.dull(noble)
                yield Effect(("spent", noble), worth, "holdings", fault=fault, without=without)

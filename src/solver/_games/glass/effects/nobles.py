"""What befriending and bribing share in City of Glass: a noble leaves, and another is dealt."""

from collections.abc import Iterator

from solver._games.explainer import CauseKind, Choice, Effect, Phrase
from solver._games.glass.board import Noble, Player
from solver._games.glass.effects.actions import Action
from solver._games.glass.effects.move import MIN_CHANCE
from solver._games.glass.effects.worth import noble_nearness
from solver._games.glass.game import Glass
from solver._games.glass.wording import FAR, NEAR_MATERIALS
from solver._games.sentences import phrase, seat_name
from solver._text import plural

# The part of a noble's worth that a player has, by the materials that it lacks for a contract that
# would qualify it.
QUALIFYING = 0.65, 0.55, 0.45
# For a noble that a rival loses, and for one that may be dealt to it. The mover's own count once.
DENIAL_WEIGHT, GIFT_WEIGHT = 1.4, 1.3
MIN_DECK_LEAD = 1.5  # a bribe is a gamble for a mover who qualifies for so many times more nobles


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
        noble, name = self.noble, seat_name(rival.seat)
        lack, short = rival.lacks(noble), self.materials_short(rival, noble)
        nearness = noble_nearness(lack) if short is None else QUALIFYING[short]
        kind: CauseKind = "denies" if self.move.action == "bribe" else "race"
        state = f"is {self.words(lack)} short of" if lack else "can befriend"
        return Effect(
            "noble denied",
            DENIAL_WEIGHT * self.noble_worth(rival, noble) * nearness,
            "count" if self.wins_with(rival, noble) else kind,
            self._denial_merit(rival),
            also=phrase("takes a noble that {} {}", name, state),
            contrast=self._denial_contrast(rival),
            concession=phrase("keeps {} Fame from {}", str(noble.fame), name) * (not lack),
            without=self.dull(noble),
            rival=rival.seat,
        )

    def _denial_merit(self, rival: Player) -> list[Phrase]:
        noble, name = self.noble, seat_name(rival.seat)
        if self.move.action == "bribe" and self._is_one_of_two(rival):
            two = phrase("one contract would qualify {} for two nobles", name)
            return [phrase("cannot wait: {}, and {} can bribe away only one a turn", two, self.who)]
        lack, short = rival.lacks(noble), self.materials_short(rival, noble)
        prize = "a winning noble" if self.wins_with(rival, noble) else f"its {noble.fame} Fame"
        keeps = phrase("keeps {} from {}, who", prize, name)
        if not lack:
            return [phrase("{} can befriend it next turn", keeps)]
        if short == 0:
            return [phrase("{} holds the materials to qualify for it", keeps)]
        plain = phrase("{} lacks {} for it", keeps, self.words(lack))
        if short is None:
            return [plain]
        near = f"is {plural(short, 'material')} from earning that"
        return [phrase("{} lacks only {} and {}", keeps, self.words(lack), near), plain]

    def _denial_contrast(self, rival: Player) -> Phrase:
        """How the other move's noble is the greater loss to the rival; or empty."""
        noble, name, other = self.noble, seat_name(rival.seat), self.other.noble
        if other and other.fame > noble.fame:
            return phrase("keeps only {} Fame from {}", str(noble.fame), name)
        if other and self.materials_short(rival, noble) and self.materials_short(rival, other) == 0:
            return phrase("removes a noble for which {} still needs a good roll", name)
        return []

    def _is_one_of_two(self, rival: Player) -> bool:
        """Whether the contract that would qualify a rival for the noble does so for another too."""
        if self.other.noble or not (slot := self.contract_for(rival, self.noble)):
            return False
        lacks = (rival.lacks(n) for n in self.nobles.values() if n.fame >= min(self.noble.fame, 2))
        reward = self.contracts[slot].experience
        return sum(bool(lack and not lack.beyond(reward)) for lack in lacks) == 2

    def materials_short(self, rival: Player, noble: Noble) -> int | None:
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
        players = self.after.board.players
        ready = {p.seat: [noble for noble in deck if not p.lacks(noble)] for p in players}
        shares = {seat: len(nobles) / len(deck) for seat, nobles in ready.items()}
        rival_share = max((shares[rival.seat] for rival in self.rivals), default=0)
        for player in players:
            seat, share = player.seat, shares[player.seat]
            worth = sum(self.noble_worth(player, noble) for noble in ready[seat]) / len(deck)
            template = f"deals a new noble, and {{}} qualifies for {share:.0%} of the deck"
            words = [phrase(template, seat_name(seat))] * (share >= MIN_CHANCE)
            if seat != self.seat:
                topic, loss = ("rival's new noble", seat), -GIFT_WEIGHT * worth
                yield Effect(topic, loss, "gives", fault=words, without=change, rival=seat)
            elif self.move.action == "bribe" and share >= MIN_DECK_LEAD * rival_share:
                yield Effect("new noble", worth, "gamble", words, without=change)

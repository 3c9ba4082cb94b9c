"""What the cards on show in City of Glass are worth to each player, roughly in points.

Like the factors beside each effect, the figures are estimates that only put the effects in order.
"""

from solver._games.glass.board import Amounts, Contract, Noble, Player
from solver._games.glass.wording import BoardWording

# The part of a card's worth that a player has, by the experience or materials that it still lacks.
NOBLE_NEARNESS = 1, 0.45, 0.2, 0.08
CONTRACT_NEARNESS = 1, 0.6, 0.3, 0.15, 0.05
FAME_WORTH, WIN_WORTH, MATERIAL_WORTH = 2, 8, 0.25  # one experience is worth one


def noble_nearness(lack: Amounts) -> float:
    return NOBLE_NEARNESS[lack.total] if lack.total < len(NOBLE_NEARNESS) else 0


def contract_nearness(lack: Amounts) -> float:
    return CONTRACT_NEARNESS[lack.total] if lack.total < len(CONTRACT_NEARNESS) else 0


class Valuation(BoardWording):
    def noble_worth(self, player: Player, noble: Noble) -> float:
        return WIN_WORTH if self.wins_with(player, noble) else FAME_WORTH * noble.fame

    def noble_gains(self, player: Player, card: Contract) -> dict[Noble, float]:
        """What a contract's experience is worth towards each noble, the greatest first."""
        gains = {}
        for noble in self.nobles.values():
            lack = player.lacks(noble)
            nearer = noble_nearness(lack.beyond(card.experience)) - noble_nearness(lack)
            if nearer := nearer * self._chance_to_stay(player, noble):
                gains[noble] = nearer * self.noble_worth(player, noble)
        return dict(sorted(gains.items(), key=lambda item: -item[1]))

    def _chance_to_stay(self, player: Player, noble: Noble) -> float:
        """A rival who is ready for the noble gets it first, unless it has another to choose."""
        ready = [p for p in self.board.players if p.seat != player.seat and not p.lacks(noble)]
        if len(ready) < self.board.nobles.count(noble):
            return 1
        choices = (sum(not p.lacks(each) for each in self.nobles.values()) for p in ready)
        return 0.5 if min(choices) > 1 else 0

    def contract_worth(self, player: Player, card: Contract) -> float:
        """Its experience, and its gains towards nobles: the second counts half, and so on."""
        gains = self.noble_gains(player, card).values()
        return card.experience.total + sum(gain / n for n, gain in enumerate(gains, 1))

    def goal(self, player: Player, card: Contract) -> str:
        """Such as "a winning noble", for which the contract would qualify the player; or empty."""
        helped = self.noble_gains(player, card)
        met = [noble for noble in helped if not player.lacks(noble).beyond(card.experience)]
        if not met:
            return ""
        if (winning := sum(self.wins_with(player, noble) for noble in met)) > 1:
            return "more than one winning noble"
        return "a winning noble" if winning else f"a {met[0].fame}-Fame noble"

    def nobles_met(self, card: Contract) -> list[Noble]:
        """Those for which a contract gives all that the mover lacks."""
        lacks = ((noble, self.mover.lacks(noble)) for noble in self.nobles.values())
        return [noble for noble, lack in lacks if lack and not lack.beyond(card.experience)]

    def count_winning(self, nobles: list[Noble]) -> int:
        return sum(self.wins_with(self.mover, noble) for noble in nobles)

    def leads_further(self, card: Contract, other: Contract) -> bool:
        """Whether a contract would qualify the mover for a better noble than the other would."""

        def best(each: Contract) -> float:
            return max((self.noble_worth(self.mover, n) for n in self.nobles_met(each)), default=0)

        return best(card) > best(other)

    def rival_for(self, slot: int) -> Player | None:
        """The nearest rival that could complete a contract on its next turn."""
        card = self.contracts[slot]
        near = (r for r in self.rivals if self.can_bid(r, slot) and r.lacks(card).total <= 1)
        return min(near, key=lambda rival: rival.lacks(card).total, default=None)

    def alternatives(self, rival: Player, slot: int) -> list[Contract]:
        """The other contracts that a rival could complete as easily as this one."""
        most = rival.lacks(self.contracts[slot]).total
        near = self.contracts_by_nearness(rival, most)
        return [self.contracts[n] for n in near if n != slot and self.can_bid(rival, n)]

    def has_substitute(self, rival: Player, slot: int) -> bool:
        """Whether a rival loses nothing with a contract, since another gives all that it does."""
        reward = self.contracts[slot].experience
        return any(not reward.beyond(each.experience) for each in self.alternatives(rival, slot))

    def stake(self, rival: Player, slot: int) -> str:
        """The rival's `goal` for a contract; empty if another contract would do as much."""
        goal = self.goal(rival, self.contracts[slot])
        return goal * all(self.goal(rival, each) != goal for each in self.alternatives(rival, slot))

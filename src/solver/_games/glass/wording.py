"""How advice speaks of one City of Glass board: the cards' names, and who is how near to them."""

from collections.abc import Sequence
from itertools import accumulate, product

from solver._games.glass.board import Amounts, Card, Contract, Noble, Player
from solver._games.glass.cards import Kinds
from solver._games.glass.game import Glass
from solver._games.sentences import Prize, Span, phrase, seat_name

# On the coach's scale of points. Contracts are worth so little that a plan names only nobles.
_FAME_WORTH, _EXPERIENCE_WORTH = 2, 0.25
NEAR_MATERIALS = 2  # a player who lacks no more for a contract may complete it with one roll
FAR = 3  # a contract for which a player lacks more materials is not worth telling
NEAR_EXPERIENCE = 2  # a player who lacks no more for a noble may need only one contract


class BoardWording:
    """Seats and slots count from 1, as on a `Board`."""

    def __init__(self, game: Glass, state: bytes) -> None:
        self.game, self.board = game, game.board(state)
        board = self.board
        self.contracts = {slot: card for slot, card in enumerate(board.contracts, 1) if card}
        self.nobles = {slot: card for slot, card in enumerate(board.nobles, 1) if card}
        self.mover = board.moving_player()
        self.rivals = [*board.players[board.mover :], *board.players[: board.mover - 1]]

    def prize(self, card: Card) -> Prize:
        """Named by what it asks for, and by its reward too if another card asks for the same."""
        has_twin = ":" in card.name
        if isinstance(card, Contract):
            words = f"the {_adjectives(self.game.materials, card.cost)} contract"
            words += f" for {self.words(card.experience)}" * has_twin
            return Prize("contract", card, words, worth=_EXPERIENCE_WORTH * card.experience.total)
        fame = f"{card.fame}-Fame, " * has_twin
        words = f"the {fame}{_adjectives(self.game.experience, card.needs)} noble"
        return Prize("noble", card, words, worth=_FAME_WORTH * card.fame, points=card.fame)

    def contract_in(self, slot: int) -> list[Span]:
        """With its slot if an equal contract is on show, since each has its own workers."""
        card = self.contracts[slot]
        has_copy = self.board.contracts.count(card) > 1
        return phrase("{}{}", self.prize(card), f" in slot {slot}" * has_copy)

    def noble_for(self, player: Player, noble: Noble) -> list[Span]:
        """The noble, and what it is worth to the player. A comma or a full stop must follow."""
        wins = self.wins_with(player, noble)
        worth = (
            f"whose {noble.fame} Fame would win the game" if wins else f"worth {noble.fame} Fame"
        )
        return phrase("{}, {}", self.prize(noble), worth)

    def wins_with(self, player: Player, noble: Noble) -> bool:
        return player.points + noble.fame >= self.board.target

    def turns_to_win(self, player: Player) -> int | None:
        """By befriending nobles on show, with the experience that the player already has."""
        ready = (noble.fame for noble in self.nobles.values() if not player.lacks(noble))
        fames = sorted(ready, reverse=True)[: 1 if "spend" in self.board.rules else None]
        totals = enumerate(accumulate(fames), 1)
        return next((n for n, fame in totals if player.points + fame >= self.board.target), None)

    def words(self, amounts: Amounts) -> str:
        """Materials or experience, such as "2 rubies and 1 pearl"."""
        is_materials = tuple(amounts) == self.game.materials.names
        return (self.game.materials if is_materials else self.game.experience).words(amounts)

    def standing(self, player: Player, card: Card) -> list[Span]:
        """A clause that the card's name may follow, such as "p2 lacks only 1 ring for"."""
        lack, name = player.lacks(card), seat_name(player.seat)
        is_contract = isinstance(card, Contract)
        if not lack:
            held = "holds the materials" if is_contract else "has the experience"
            return phrase("{} already {} for", name, held)
        is_near = lack.total <= (NEAR_MATERIALS if is_contract else NEAR_EXPERIENCE)
        return phrase("{} lacks {}{} for", name, "only " * is_near, self.words(lack))

    def rivals_on(self, slot: int) -> list[Player]:
        """The rivals with a worker on a contract, the nearest to completing it first."""
        bidders = (rival for rival in self.rivals if slot in rival.bids)
        return sorted(bidders, key=lambda rival: rival.lacks(self.contracts[slot]).total)

    def rivals_near(self, noble: Noble) -> list[Player]:
        """The rivals who may soon befriend a noble, the most dangerous first."""
        near = (r for r in self.rivals if r.lacks(noble).total <= 1 or self.contract_for(r, noble))
        return sorted(near, key=lambda r: (r.lacks(noble).total, not self.wins_with(r, noble)))

    def can_befriend_every_copy(self, players: Sequence[Player], noble: Noble) -> bool:
        """Whether one turn of each of these players could leave none of that noble on show."""
        return sum(not player.lacks(noble) for player in players) >= self.board.nobles.count(noble)

    def contract_for(self, player: Player, noble: Noble) -> int | None:
        """The slot of a near contract that gives all that the player lacks for a noble."""
        lack = player.lacks(noble)
        for slot in self.contracts_by_nearness(player, NEAR_MATERIALS) if lack else ():
            if self.can_bid(player, slot) and not lack.beyond(self.contracts[slot].experience):
                return slot
        return None

    def can_bid(self, player: Player, slot: int) -> bool:
        """Whether the player has a worker on a contract, or one that is free to go there."""
        return slot in player.bids or not self.is_locked(player)

    def is_locked(self, player: Player) -> bool:
        """Whether none of the player's workers can be placed or moved."""
        return not player.free_workers and set(player.bids) <= set(self.board.contested)

    def contracts_by_nearness(self, player: Player, most: int = FAR) -> list[int]:
        """The slots of those for which the player lacks at most so much, the best one first."""

        def order(slot: int) -> tuple[int, int]:
            card = self.contracts[slot]
            steps = player.lacks(card).total + (slot not in player.bids)
            return steps - card.experience.total, steps

        near = (slot for slot, card in self.contracts.items() if player.lacks(card).total <= most)
        return sorted(near, key=order)

    def nobles_helped(
        self, more: Amounts, less: Amounts, most: int = NEAR_EXPERIENCE
    ) -> list[Noble]:
        """Those that are nearer with `more` experience, and then lack at most so much.

        The nearest is first, and of two as near the one with more Fame. A noble that a rival can
        befriend first is left out.
        """
        lacks = {
            noble: noble.needs.beyond(more).total
            for noble in self.nobles.values()
            if not self.can_befriend_every_copy(self.rivals, noble)
        }
        helped = (
            n for n, lack in lacks.items() if lack < min(n.needs.beyond(less).total, most + 1)
        )
        return sorted(helped, key=lambda noble: (lacks[noble], -noble.fame))

    def experience_with(self, contract: Contract) -> Amounts:
        """The mover's, once it has completed the contract."""
        pairs = zip(self.mover.experience.counts(), contract.experience.counts(), strict=True)
        return self.game.experience.amounts(tuple(map(sum, pairs)))

    def help_towards(self, noble: Noble, contract: Contract) -> Amounts:
        """The part of a contract's experience that the mover needs for a noble."""
        return self.mover.lacks(noble).beyond(noble.needs.beyond(self.experience_with(contract)))

    def roll_chance(self, dice: int, lacks: Sequence[Amounts]) -> float:
        """That one roll of so many dice supplies all of at least one of the `lacks`."""
        rolls = [self.game.materials.tally(roll) for roll in product(self.game.die, repeat=dice)]
        return sum(any(not lack.beyond(roll) for lack in lacks) for roll in rolls) / len(rolls)

    def reroll_chance(self, lacks: Sequence[Amounts]) -> float:
        """As `roll_chance`, for a mover who gives up one die after another until it succeeds."""
        chance = 0.0
        for dice in range(self.board.dice_in_hand - 1, 0, -1):
            chance += (1 - chance) * self.roll_chance(dice, lacks)
        return chance


def _adjectives(kinds: Kinds, amounts: Amounts) -> str:
    return ", ".join(f"{count}-{kind.name}" for count, kind in kinds.present(amounts))

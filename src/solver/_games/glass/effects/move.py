"""What the descriptions of all City of Glass moves share."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce

from solver._games.explainer import Change, Choice, Effect, Phrase
from solver._games.glass.board import Amounts, Card, Contract, Player, RowName, cards_in
from solver._games.glass.counterfactuals import Counterfactual
from solver._games.glass.effects.worth import Valuation
from solver._games.glass.game import Glass
from solver._games.glass.wording import BoardWording
from solver._games.sentences import phrase, seat_name

MIN_CHANCE = 0.15  # a less likely draw or roll is not worth telling


class DescribedMove(Valuation):
    """The board before a move.

    `after` is the board after the move, and `player` is the mover there. `after_other` and
    `otherwise` are the same for the other move.
    """

    other_name = ""  # for after a move of the same kind has been named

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

    def all_dull(self, cards: Sequence[Card]) -> Change:
        return lambda state: reduce(lambda changed, card: self.dull(card)(changed), cards, state)

    def without_materials(self, rival: Player, card: Contract) -> Change:
        return self.changing(lambda table: table.remove(rival.seat, card.cost))

    def without_workers(self, rivals: Sequence[Player], slot: int) -> Change:
        return self.changing(lambda table: table.recall_workers([r.seat for r in rivals], slot))

    def mover_with(self, amounts: Amounts) -> Change:
        return self.changing(lambda table: table.set_amounts(self.seat, amounts))

    # What a contract leads to, in words.

    def leads_to(self, player: Player, card: Contract) -> Phrase:
        """Such as "would qualify p1 for a winning noble".

        It is empty if no noble is met, or if another contract that either move names does as much.
        """
        goal = self.goal(player, card)
        named = {self.move.contract, self.other.contract} - {card} if player is self.mover else ()
        if not goal or any(each and not self.leads_further(card, each) for each in named):
            return []
        return phrase("would qualify {} for {}", seat_name(player.seat), goal)

    def with_stakes(self, race: Phrase, rival: Player, slot: int) -> list[Phrase]:
        """A race for a contract, and what it leads to. The mover's own win comes first."""
        card, stake = self.contracts[slot], self.stake(rival, slot)
        own = self.leads_to(self.mover, card)
        theirs = self.leads_to(rival, card) if stake else []
        if stake and stake == self.goal(self.mover, card):
            told: Phrase = phrase("would qualify either player for {}", stake)
        elif self.count_winning(self.nobles_met(card)):
            told = own or theirs
        else:
            told = theirs or own
        return [phrase("{}. That contract {}", race, told), race] if told else [race]

    def nearness_words(self, rival: Player, card: Contract) -> Phrase:
        """Such as "p2, who holds the materials"."""
        lack = rival.lacks(card)
        state = f"lacks only {self.words(lack)}" if lack else "holds the materials"
        return phrase("{}, who {}", seat_name(rival.seat), state)

    def with_use(self, start: Phrase, player: Player, card: Contract) -> list[Phrase]:
        """For a phrase that ends with a contract's name."""
        leads_to = self.leads_to(player, card)
        gain = phrase("{}, which gives {}", start, self.words(card.experience))
        return [phrase("{}, which {}", start, leads_to) if leads_to else gain, start]

"""What a Splendor move does at any stage of the game: to the mover's cards, and to the rivals'.

Each function describes `this` move. It looks at the `other` only to choose its words, and never
knows which is better. _games/explainer.py says how the coach compares the two.
"""

from collections.abc import Iterator

from solver._games.explainer import Account, Choice, Effect
from solver._games.sentences import phrase
from solver._games.splendor.effects.costs import (
    gold_saved_effects,
    hand_effects,
    token_effects,
    token_limit_effects,
)
from solver._games.splendor.effects.endgame import endgame_effects
from solver._games.splendor.effects.gains import (
    blind_reserve_effects,
    bonus_demand_effects,
    both_cards_effects,
    noble_effects,
    purchase_effects,
    reach_effects,
)
from solver._games.splendor.effects.piles import pile_effects
from solver._games.splendor.effects.rivals import (
    bonus_secured_effects,
    card_taken_effects,
    new_card_effects,
)
from solver._games.splendor.game import Splendor
from solver._games.splendor.outcome import Outcome

_BEFORE_THE_END = (
    purchase_effects,
    reach_effects,
    both_cards_effects,
    noble_effects,
    bonus_demand_effects,
    blind_reserve_effects,
    card_taken_effects,
    bonus_secured_effects,
    new_card_effects,
    pile_effects,
    token_effects,
    gold_saved_effects,
    token_limit_effects,
    hand_effects,
)


def account(game: Splendor, choice: Choice) -> Account:
    this, other = (Outcome(game, choice.state, each) for each in (choice.move, choice.other))

    def effects() -> Iterator[Effect]:
        yield from endgame_effects(this, other, choice.win_chance)
        if not (this.board.winners or other.board.winners):
            for kind in _BEFORE_THE_END:
                yield from kind(this, other)

    names = this.names(other)
    return Account(
        names[0],
        names,
        choice.move.after,
        effects(),
        this.short_name(other),
        phrase("The other move"),
    )

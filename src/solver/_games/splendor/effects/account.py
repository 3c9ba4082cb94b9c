"""What a Splendor move does at any stage of the game: to the mover's cards, and to the rivals'.

Each function describes `this` move. It looks at the `other` only to choose its words, and never
knows which is better. _games/explainer.py says how the coach compares the two.
"""

from collections.abc import Iterator

from solver._games.explainer import Account, Choice, Effect
from solver._games.sentences import phrase
from solver._games.splendor.effects import costs, draws, gains, piles, reach, rivals
from solver._games.splendor.effects.endgame import endgame_effects
from solver._games.splendor.game import Splendor
from solver._games.splendor.outcome import Outcome

# Of two differences with the same weight, the one that comes first here is told first.
_BEFORE_THE_END = (
    gains.purchase_effects,
    reach.reach_effects,
    gains.both_cards_effects,
    gains.noble_effects,
    gains.bonus_demand_effects,
    draws.blind_reserve_effects,
    rivals.card_taken_effects,
    gains.bonus_secured_effects,
    draws.new_card_effects,
    piles.pile_effects,
    reach.holdings_effects,
    reach.gold_saved_effects,
    costs.token_limit_effects,
    costs.hand_effects,
)


def account(game: Splendor, choice: Choice) -> Account:
    this, other = (Outcome(game, choice.state, each) for each in (choice.move, choice.other))

    def effects() -> Iterator[Effect]:
        yield from endgame_effects(this, other, choice.win_chance)
        if not (this.board.winners or other.board.winners):
            for kind in _BEFORE_THE_END:
                yield from kind(this, other)

    names, short_name = this.names(other), this.short_name(other)
    other_name = phrase("The other move")
    return Account(names[0], names, choice.move.after, effects(), short_name, other_name)

"""What a move of Lions of Lydia does, by the end of its turn as the line has it.

Each function describes `this` turn. It looks at the `other` only to choose its words, and never
knows which is better. _games/explainer.py says how the coach compares the two. What rests on later
choices in the turn is worded as "lets p1 ...". Seats count from 1, as on a `Board`.
"""

from solver._games.explainer import Account, Choice
from solver._games.lydia.effects.bonuses import (
    bonus_effects,
    bonus_saved_effects,
    free_development_effects,
    influence_effects,
    stuck_effects,
)
from solver._games.lydia.effects.cards import (
    bag_fit_effects,
    card_income_effects,
    card_teamwork_effects,
    idle_card_effects,
    purple_card_effects,
)
from solver._games.lydia.effects.cards_denied import cards_denied_effects
from solver._games.lydia.effects.coins import coin_effects, coins_spent_effects
from solver._games.lydia.effects.gates import gate_effects
from solver._games.lydia.effects.lydians import own_lydian_effects, rivals_coins_effects
from solver._games.lydia.effects.merchants import merchant_denied_effects, merchant_effects
from solver._games.lydia.effects.next_turn import (
    near_limit_effects,
    next_bonus_effects,
    refill_effects,
)
from solver._games.lydia.effects.resources import (
    empty_visit_effects,
    goods_spent_effects,
    income_effects,
    scoring_goods_effects,
    spread_effects,
)
from solver._games.lydia.effects.score import ending_effects, near_end_effects, point_effects
from solver._games.lydia.game import Lydia
from solver._games.lydia.turns import Turn, can_use_bonus
from solver._games.lydia.wording import move_name, turn_names
from solver._games.sentences import phrase

_ALWAYS = ending_effects, cards_denied_effects, rivals_coins_effects, gate_effects
_LATER_BONUSES = (
    stuck_effects,
    bonus_saved_effects,
    near_limit_effects,
    next_bonus_effects,
    refill_effects,
)
_BEFORE_THE_END = (
    near_end_effects,
    point_effects,
    bonus_effects,
    influence_effects,
    free_development_effects,
    coin_effects,
    coins_spent_effects,
    goods_spent_effects,
    idle_card_effects,
    empty_visit_effects,
    income_effects,
    scoring_goods_effects,
    spread_effects,
    bag_fit_effects,
    card_income_effects,
    card_teamwork_effects,
    purple_card_effects,
    merchant_effects,
    merchant_denied_effects,
    own_lydian_effects,
)


def account(game: Lydia, choice: Choice) -> Account:
    this, other = (Turn(game, choice.state, each) for each in (choice.move, choice.other))
    # Once the end is triggered, the mover has no later turn, and only its score counts.
    kinds = [*_ALWAYS] if this.end.trigger else [*_ALWAYS, *_BEFORE_THE_END]
    if not this.end.trigger and any(can_use_bonus(t.end, t.player) for t in (this, other)):
        kinds += _LATER_BONUSES
    effects = (effect for kind in kinds for effect in kind(this, other))
    name, names_if_worse = move_name(this, other), turn_names(this, other)
    return Account(name, names_if_worse, this.state, effects, other_name=phrase("The other move"))

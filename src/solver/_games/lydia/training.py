"""What training and the environment need from Lions of Lydia.

That is the names of the actions, how a network for any set sees components, and random sets.
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, product
from random import Random
from typing import get_args

from solver._core.games.lydia import rules as core
from solver._games.components import TomlTable
from solver._games.lydia.board import COLOURS, Card, Stage
from solver._games.lydia.components import COMPONENT_FORMAT, EARNERS, Countable, LydiaComponents
from solver._games.lydia.game import OPTIONS, Lydia
from solver._games.lydia.pieces import GATE_ALPHABET, GOODS_ALPHABET, MERCHANT_ALPHABET
from solver._games.training import ANY_SET, ColourRotation, EnvLayout, Training

_COLOUR_LETTERS = GATE_ALPHABET.spell(COLOURS)


class LydiaTraining(Training[Lydia]):
    # Seventeen entries, so that they do not fall into step with the three seat counts.
    self_play_options = (
        *("", "croesus", "", "courtyards", "pairs-first", "guild", "", "croesus,courtyards"),
        *("", "croesus,guild", "", "courtyards,guild", "pairs-first", "croesus,courtyards,guild"),
        *("", "croesus,courtyards,guild,pairs-first", ""),
    )

    def colour_rotation(self) -> ColourRotation:
        # The stand-in treats the colours alike, and a random set stays valid when rotated.
        if not (self.game.component_set.stand_in or self.game.component_id == ANY_SET):
            return {}
        colours = (1, 2, 3, 0)
        merchants, places = (*colours, 4, 5), (*colours, 4)
        return {
            **{block: {0: colours} for block in ("king", "offer", "at gate", "holding")},
            **{block: {2: colours} for block in ("market", "cards", "card")},
            **{block: {0: merchants} for block in ("drawn", "fountain", "taken")},
            **{block: {1: merchants} for block in ("bag", "courtyard")},
            "resources": {1: colours},
            "gates": {0: colours, 1: merchants},
            "placed": {1: merchants, 2: places},
        }

    def rules_for_any_set(self) -> core.LydiaRules:
        return _rules_for_any_set(self.game.box, self.game.rules.seats, self.game.option_names)

    def with_random_set(self, rng: Random) -> Lydia:
        invented = COMPONENT_FORMAT.invented(lambda: _random_set(rng))
        return Lydia(invented, self.game.rules.seats, self.game.options)

    def env_layout(self) -> EnvLayout:
        from solver._core.games.lydia.encoder import LydiaEncoder  # its base class imports NumPy

        game = self.game
        cards = dict.fromkeys(("market", "cards"), tuple(game.box.numbers))
        return EnvLayout(LydiaEncoder, game, game.options, _action_names(game.box), cards)


@lru_cache(maxsize=16)
def _action_names(box: LydiaComponents) -> tuple[str, ...]:
    """In the order of core/games/lydia/encoder.pyx."""
    at_gates = list(product(_COLOUR_LETTERS, MERCHANT_ALPHABET.spell(EARNERS)))
    return (
        *("keep", "swap", "accept", "decline", "influence", "stop"),
        *(f"place {place}" for place in (*_COLOUR_LETTERS, "fountain")),
        *(f"place {gate} copy {merchant}" for gate, merchant in at_gates),
        *(f"king {gate}" for gate in _COLOUR_LETTERS),
        *(f"convert {amount}" for amount in range(core.RESOURCE_LIMIT + 1)),
        *(f"take {merchant} from {gate}" for gate, merchant in at_gates),
        *(f"take {merchant}" for merchant in MERCHANT_ALPHABET.letters.values()),
        *(f"develop {card.name} free" for card in box.cards),
        *(
            f"pay {GOODS_ALPHABET.spell_counts(payment)} for {card.name}"
            for card in box.cards
            for payment in core.payments(card.cost.as_tuple())
        ),
    )


# A network for any set sees a card, or a step of the track, as one of a few designs that say what
# it does. Trained networks depend on these numbers, so their meaning must not change.

_COUNTABLE: tuple[str, ...] = get_args(Countable)
# Goods paid, summed over every pair of a merchant and a gate that makes the card pay.
_INCOME_BANDS = (1, 2, 4, 8)
# The designs of paying cards come first, then that of a card with points only, then purple ones.
_POINTS_ONLY = 4 * (len(_INCOME_BANDS) + 1)
_CARD_DESIGNS = _POINTS_ONLY + 1 + 2 * len(_COUNTABLE)
_POINTS_AHEAD_BANDS = (0, 2, 5, 8)  # gained over the next three steps of the track
_TOP_OF_TRACK = 8 * (len(_POINTS_AHEAD_BANDS) + 1)  # the last design of a step


@lru_cache(maxsize=64)
def _rules_for_any_set(
    box: LydiaComponents, players: int, options: tuple[str, ...]
) -> core.LydiaRules:
    return core.LydiaRules(
        *box.for_core,
        players,
        [option in options for option in OPTIONS],
        [(_card_design(card), _main_colour(card)) for card in box.cards],
        [_stage_design(box.track, step) for step in range(len(box.track))],
        (_CARD_DESIGNS, _TOP_OF_TRACK + 1),
    )


def _card_design(card: Card) -> int:
    if card.scoring:
        high_value = card.scoring.value >= 2 * card.scoring.every
        return _POINTS_ONLY + 1 + 2 * _COUNTABLE.index(card.scoring.counts) + high_value
    if not card.pays:
        return _POINTS_ONLY
    income = card.pays.total * len(card.merchants) * len(card.gates)
    pays_coins, expensive = card.pays.coin > 0, card.kind in ("gold", "purple")
    return 4 * bisect_left(_INCOME_BANDS, income) + 2 * pays_coins + expensive


def _main_colour(card: Card) -> int:
    """The single colour that the card counts or pays for, or else its own colour."""
    groups = [card.scoring.of] if card.scoring else [card.merchants, card.gates]
    single = (names[0] for names in groups if len(names) == 1 and names[0] in COLOURS)
    return COLOURS.index(next(single, card.colour or "red"))


def _stage_design(track: Sequence[Stage], step: int) -> int:
    """What the next step of the track brings, and the points of the next three."""
    here, *ahead = track[step : step + 4]
    if not ahead:
        return _TOP_OF_TRACK
    band = bisect_left(_POINTS_AHEAD_BANDS, ahead[-1].points - here.points)
    more_cards, more_points = ahead[0].limit != here.limit, ahead[0].points > here.points
    return 8 * band + 4 * more_cards + 2 * (ahead[0].coins > 0) + more_points


# Random sets stay within what published reviews tell of the real cards.


def _random_set(rng: Random) -> TomlTable:
    """A set in the form that `parse_toml` gives a component file, without the header."""
    # Each set has a typical cost and typical points, and its cards stay close to them.
    cost, points = rng.choice((2, 3, 3, 3, 4)), rng.choice((0, 1, 1, 1, 2))
    coins_for_gold, coins_for_purple = rng.random() < 0.7, rng.random() < 0.7

    def silver(colour: str) -> TomlTable:
        price = _random_resources(rng, cost + rng.choice((-1, 0, 0, 0, 1)))
        return _random_paying_card(rng, colour, price, points + (rng.random() < 0.2), gold=False)

    def gold(colour: str) -> TomlTable:
        price = _random_price(rng, cost + rng.choice((0, 0, 1)), coins_for_gold)
        return _random_paying_card(rng, colour, price, points + rng.choice((0, 1, 1, 2)), gold=True)

    def purple(colour: str) -> TomlTable:
        price = _random_price(rng, cost + rng.choice((0, 1, 1, 2)), coins_for_purple)
        return {"colour": colour, "cost": price, **_random_scoring(rng, colour)}

    def start(colour: str) -> TomlTable:
        pays = {"merchant": colour, "gates": colour, "pays": f"1{colour}"}
        return {"colour": colour, "cost": f"{cost}{colour}", "points": points, **pays}

    counts = {start: 4, silver: rng.randint(12, 22), gold: rng.randint(4, 10)}
    decks = {
        make.__name__: [
            {"name": f"{make.__name__}{n}", **make(_COLOUR_LETTERS[n % 4])} for n in range(cards)
        ]
        for make, cards in (counts | {purple: rng.randint(8, 18)}).items()
    }
    return {**decks, "track": _random_track(rng)}


def _random_resources(rng: Random, size: int) -> str:
    colours = rng.sample(_COLOUR_LETTERS, rng.choice((1, 2, 2, 3)))
    return "".join(rng.choices(colours, k=size))


def _random_price(rng: Random, size: int, coins: bool) -> str:
    if coins:
        return f"{size}c"
    return _random_resources(rng, min(size, 4)) + "c" * rng.choice((0, 1, 2))


def _random_paying_card(
    rng: Random, colour: str, cost: str, points: int, *, gold: bool
) -> TomlTable:
    merchant = rng.choice((colour, colour, "l", "any")) if gold else colour
    gates = rng.choice((1, 2, 4) if gold and merchant != "any" else (1, 1, 2))
    good = rng.choice(
        (colour, rng.choice(_COLOUR_LETTERS), "c" if gold or rng.random() < 0.2 else colour)
    )
    more = rng.choice(("", good, rng.choice(_COLOUR_LETTERS))) if gates == 1 else ""
    return {
        "colour": colour,
        "cost": cost,
        "points": points,
        "merchant": merchant,
        "gates": "".join(rng.sample(_COLOUR_LETTERS, gates)),
        "pays": good + more,
    }


def _random_scoring(rng: Random, colour: str) -> TomlTable:
    colours = rng.choice((colour, colour, colour, colour + rng.choice(_COLOUR_LETTERS)))
    choices: list[TomlTable] = [
        *[{"counts": "cards", "of": colours, "value": rng.choice((1, 2, 2, 3))}] * 3,
        *[{"counts": "bag", "of": rng.choice((colours, colours, "l")), "value": rng.randint(1, 3)}]
        * 3,
        *[{"counts": "goods", "of": colour, "value": 1, "every": rng.choice((1, 1, 2))}] * 2,
        {"counts": "goods", "of": "c", "value": 1, "every": rng.randint(1, 3)},
        {"counts": "silver", "value": 1},
        {"counts": "gold", "value": rng.randint(1, 3)},
        {"counts": "purple", "value": rng.randint(1, 2)},
        {"counts": "influence", "value": 1, "every": rng.choice((1, 1, 2))},
        {"counts": "developed", "value": 1, "every": rng.randint(1, 2)},
        {"points": rng.randint(2, 6)},
    ]
    return rng.choice(choices)


def _random_track(rng: Random) -> list[TomlTable]:
    """Only the early steps limit a player's cards, so a game can always end. Points rise later."""
    limits = rng.choice(((3, 5, 8), (3, 5, 8), (3, 4, 6, 8), (4, 6), (3, 3, 5, 5, 8), (2, 4, 7)))
    steps = len(limits) + rng.randint(2, 8)
    first_scoring, pace = rng.randint(2, steps - 1), rng.randint(1, 3)
    gains = [(step >= first_scoring) * (pace + rng.choice((0, 0, 1))) for step in range(steps)]
    track: list[TomlTable] = [{"points": points} for points in accumulate(gains)]
    for stage, limit in zip(track, limits, strict=False):
        stage["limit"] = limit
    for stage in track[1:]:
        stage["coins"] = rng.choice((0, 0, 0, 1, 2))
    track[rng.choice((1, 1, 2))]["lydian"] = True
    return track

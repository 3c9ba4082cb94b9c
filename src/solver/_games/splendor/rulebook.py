"""Splendor's rules and options in words."""

from solver._core.rules import ROUNDS
from solver._games.presentation import Option, Rulebook, in_force, section
from solver._games.splendor.cards import NOBLE_POINTS
from solver._games.splendor.gems import GOLD, counts
from solver._games.splendor.table import HAND_LIMIT, SUPPLY, TARGET, TOKEN_LIMIT, Variant
from solver._text import plural


def _target(points: int) -> Option:
    words = f"The last round comes at {plural(points, 'point')} instead of {TARGET}."
    return Option(f"target={points}", f"Play to {points}", words)


OPTIONS = (
    Option("fewer", "Take fewer", "You may choose to take only one or two different gems."),
    Option(
        "cap",
        "No returns",
        f"You may not take gems that would bring you above {TOKEN_LIMIT} tokens, "
        "so none ever go back.",
    ),
    _target(21),
)


def rulebook(title: str, variant: Variant) -> Rulebook:
    supply = counts(SUPPLY[variant.seats])
    if variant.fewer:
        take = "Take one, two or three gems of different colours."
    else:
        take = (
            "Take three gems of different colours. If the bank has fewer colours left, "
            "take one of each."
        )
    if variant.cap:
        limit = (
            f"You may hold {TOKEN_LIMIT} tokens, gold included, and may not take gems that would "
            f"bring you above that. Reserving with {TOKEN_LIMIT} in hand gives no gold."
        )
    else:
        limit = (
            f"If you now hold more than {TOKEN_LIMIT} tokens, gold included, return any that you "
            f"like until you have {TOKEN_LIMIT}."
        )
    sections = (
        section(
            "The aim",
            "Collect gems and spend them on cards, which score points and make later cards "
            f"cheaper. The race is to {plural(variant.target, 'point')}.",
        ),
        section(
            "The table",
            f"With {variant.seats} players the bank starts with {supply[0]} gems of each colour "
            f"and {supply[GOLD]} gold, and there are {variant.seats + 1} nobles.",
            "Each of the three decks shows four cards, and replaces one that leaves while it can. "
            "A card has its points and its own colour at the top, and its cost below.",
        ),
        section(
            "On your turn, do one thing",
            take,
            "Or take two gems of one colour, if the bank has at least four of it.",
            "Or reserve a card: a face-up one, or the top of a deck, which only you see. Take one "
            f"gold with it, if any is left. You may hold {HAND_LIMIT} reserved cards, and the only "
            "way to be rid of one is to buy it.",
            "Or buy a card, face up or reserved by you. Each card that you own takes one gem of "
            "its colour off the price, and gold stands for any gem.",
            "You may pass only if you can do none of these.",
        ),
        section(
            "Then",
            "First see the card that replaces yours, or the one that you reserved from a deck.",
            limit,
            f"If you own the cards that a noble shows, the noble visits you, for {NOBLE_POINTS} "
            "points. Tokens do not count towards this. Only one comes in a turn, of your choice.",
        ),
        section(
            "The end",
            f"Once someone has {plural(variant.target, 'point')}, finish the round, so that all "
            "have had as many turns. The most points win. A tie goes to whoever bought the fewest "
            "cards, and after that the win is shared.",
            "The game is also scored if everyone passes in a row, or if a game against bots has "
            f"lasted {ROUNDS} rounds.",
        ),
    )
    target = (_target(variant.target),) * (variant.target != TARGET)
    return Rulebook(title, in_force(OPTIONS, variant.options.split(",")) + target, None, sections)

"""The words that advice has for the cards and moves of Lions of Lydia."""

from collections import Counter

from solver._games.explainer import Phrase
from solver._games.lydia.board import COLOURS, Card, Scoring
from solver._games.lydia.game import Lydia
from solver._games.lydia.pieces import goods_words, merchant_words, place_words
from solver._games.lydia.turns import Turn, same_gain
from solver._games.sentences import Prize, joined, phrase
from solver._text import listing


def card_prize(game: Lydia, card: Card) -> Prize:
    """The stand-in's names are notation, so its cards go by their cost or by what they are for."""
    card = game.box.card(card.name)
    if not game.component_set.stand_in:
        words = f"the {card.kind} card {card.name}"
    elif card.kind == "start":
        words = f"the {card.colour} start card"
    elif card.kind == "silver":
        cost = Counter(card.cost).most_common()
        words = f"the {'-'.join(colour for colour, count in cost for _ in range(count))} card"
    elif card.scoring:
        words = f"the purple card for {counted_words(card.scoring)}"
    elif len(card.gates) == 1:
        words = f"the gold card for {place_words(card.gates[0])}"
    else:
        words = f"the gold card for {merchant_words(card.merchants[0])}s"
    return Prize("card", card, words, unit="good")


def counted_words(scoring: Scoring) -> str:
    """What a purple card scores for."""
    colour = listing(scoring.of)
    nouns = {
        "cards": f"{colour} cards",
        "bag": f"{colour} merchants",
        "goods": f"{colour} resources",
        "influence": "influence",
    }
    return nouns.get(scoring.counts, f"{scoring.counts} cards")


def merchant_name(merchant: str | None) -> str:
    return "Lydian" if merchant == "lydian" else merchant_words(merchant)


def bonus_words(count: int) -> str:
    return "a bonus" if count == 1 else f"{count} bonuses"


def is_choice_of_side(turn: Turn, other: Turn) -> bool:
    """Whether the turns buy several cards, from different sides of the market."""
    sides = {turn.side, other.side}
    is_several = len(turn.card_moves) > 1 or len(other.card_moves) > 1
    return turn.start.phase == "shop" and len(sides - {None}) == 2 and is_several


def move_name(turn: Turn, other: Turn) -> tuple[str, Phrase]:
    """The verb and the rest of a turn's first move, with what tells it from the other's."""
    move, merchant, place = turn.first, merchant_name(turn.first.merchant), place_words(turn.place)
    if is_choice_of_side(turn, other):
        side = f"on side {turn.side}"
        return (
            ("shopping", phrase(side))
            if move.side
            else ("developing", phrase(f"first, then shopping {side},"))
        )
    if move.card and same_gain(move, other.first):
        return "paying", phrase(goods_words(move.payment))
    if move.card and not other.makes(move):
        return f"{move.action}ing", phrase("{}", card_prize(turn.game, move.card))
    # Both turns get this card, so they differ in the other's first card, or else in their order.
    if move.card and other.first.card and not turn.makes(other.first):
        return f"not {other.first.action}ing", phrase("{}", card_prize(turn.game, other.first.card))
    if move.card:
        return "starting", phrase("with {}", card_prize(turn.game, move.card))
    if move.copies and move.place == other.first.place:
        return "copying", phrase("the {}", merchant_name(move.copies))
    source = f" from {place_words(move.place)}" * (move.place in COLOURS)
    verb, rest = {
        "keep": ("keeping", f"the {merchant} for {place}"),
        "swap": ("swapping", f"in the {merchant} for {place}"),
        "place": ("going", f"to {place}"),
        "accept": ("accepting", f"the king's {move.place}"),
        "decline": ("declining", f"the king's {move.place}"),
        "king": ("moving", f"the king to {place_words(move.place)}"),
        "influence": ("taking", "influence" + " first" * bool(other.move("influence"))),
        "convert": ("converting", goods_words(move.payment)),
        "stop": ("stopping", "now"),
        "take": ("taking", f"the {merchant}{source}"),
    }[move.action]
    return verb, phrase(rest)


def turn_names(turn: Turn, other: Turn) -> list[Phrase]:
    """The first move with the turn's later choices, on which its faults may rest. Fullest first."""
    verb, rest = move_name(turn, other)
    name, first = phrase("{} {}", verb.capitalize(), rest), turn.first
    if first.place == "fountain" and turn.card_moves:
        visit: list[Phrase] = [phrase("Shopping at the fountain"), phrase("The fountain visit")]
        only = turn.card_moves[0]
        if len(turn.card_moves) > 1 or not only.card or turn.card_gain(only.card) != turn.points:
            return visit
        verb, card = f"{only.action}ing".capitalize(), card_prize(turn.game, only.card)
        return [phrase("{} {} at the fountain", verb, card), *visit]
    if turn.start.phase == "shop":
        more = any(not other.makes(move) for move in turn.card_moves[1:])
        if more and not is_choice_of_side(turn, other):
            return [phrase("{}, with the rest of that turn,", name)]
        return [name]
    later: list[Phrase] = []
    if turn.start.phase == "bonus":  # at a gate, a bonus is told without what it is spent on
        later += [
            phrase("developing {}", card_prize(turn.game, move.card))
            for move in turn.moves[1:]
            if move.card and not other.makes(move)
        ]
    convert, otherwise = turn.move("convert"), other.move("convert")
    if convert and convert is not first and convert.payment and turn.start.phase != "bonus":
        is_shared = otherwise and otherwise.payment == convert.payment
        later += [phrase("converting {}", goods_words(convert.payment))] * (not is_shared)
    return [joined([name, *later])]

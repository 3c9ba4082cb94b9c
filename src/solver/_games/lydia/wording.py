"""The words that advice has for the cards and moves of Lions of Lydia."""

from collections import Counter

from solver._games.explainer import Phrase
from solver._games.lydia.board import COLOURS, Card, Scoring
from solver._games.lydia.game import Lydia
from solver._games.lydia.pieces import goods_words, merchant_words, place_words
from solver._games.lydia.turns import Turn, same_gain
from solver._games.sentences import Prize, joined, phrase
from solver._text import listing, plural

MAX_CARDS_NAMED = 2  # in the name of one turn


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
    if move.card:
        verb = "buying" if move.action == "buy" else "developing"
        return verb, phrase("{}", card_prize(turn.game, move.card))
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
        "influence": ("taking", "influence"),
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
        # Two cards' names would make the subject too long to read.
        names = _spending_names(turn)[len(turn.card_moves) > 1 :]
        visits = (phrase("{} at the fountain", each) for each in names)
        return [*visits, phrase("The fountain visit")]
    if turn.start.phase == "shop" and len(turn.card_moves) > 1:
        names = _spending_names(turn)
        return [*names[:-1], name] if is_choice_of_side(turn, other) and first.side else names
    later: list[Phrase] = []
    if turn.start.phase == "bonus":  # at a gate, a bonus is told without what it is spent on
        later += [
            phrase("developing {}", card_prize(turn.game, move.card))
            for move in turn.moves[1:]
            if move.card and not other.makes(move)
        ]
    convert, otherwise = turn.move("convert"), other.move("convert")
    if convert and convert is not first and convert.payment:
        is_shared = otherwise and otherwise.payment == convert.payment
        later += [phrase("converting {}", goods_words(convert.payment))] * (not is_shared)
    return [joined([name, *later])]


def _spending_names(turn: Turn) -> list[Phrase]:
    """All the purchases and developments of a turn as one subject, the fullest first."""
    game = turn.game
    cards = [*dict.fromkeys(card_prize(game, move.card) for move in turn.card_moves if move.card)]
    verbs = listing(sorted({f"{move.action}ing" for move in turn.card_moves})).capitalize()
    if len(cards) == 1:
        return [phrase("{} {}", verbs, each) for each in (cards[0], "a card")]
    rest = f"{len(cards) - 1} other cards"
    named = joined(cards if len(cards) <= MAX_CARDS_NAMED else [cards[0], rest])
    verb = "Spending on" if " " in verbs else verbs
    return [phrase("{} {}", verb, each) for each in (named, plural(len(cards), "card"))]

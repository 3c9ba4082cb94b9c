"""The words that advice has for the cards and moves of Lions of Lydia."""

from collections import Counter
from collections.abc import Iterable

from solver._games.explainer import Phrase
from solver._games.lydia.board import COLOURS, Card, Scoring
from solver._games.lydia.game import Lydia
from solver._games.lydia.pieces import goods_words, merchant_words, place_words
from solver._games.lydia.turns import GateOffer, Turn, same_gain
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


def trigger_words(card: Card) -> str:
    """The merchants that a card pays for."""
    return listing(map(merchant_name, card.merchants), "or")


def amount_words(turn: Turn, colours: Iterable[str]) -> str:
    """Such as "red at 4 and blue at 5"."""
    return listing(f"{colour} at {turn.player.goods[colour]}" for colour in colours)


def offer_words(offer: GateOffer) -> str:
    return f"a {merchant_name(offer.merchant)} at {place_words(offer.gate)}"


def is_choice_of_side(turn: Turn, other: Turn) -> bool:
    """Whether the turns buy several cards, from different sides of the market."""
    sides = {turn.side, other.side}
    is_several = len(turn.card_moves) > 1 or len(other.card_moves) > 1
    return turn.start.phase == "shop" and len(sides - {None}) == 2 and is_several


def move_name(turn: Turn, other: Turn) -> Phrase:
    """A turn's first move as the subject of a sentence, with what tells it from the other's."""
    move, merchant, place = turn.first, merchant_name(turn.first.merchant), place_words(turn.place)
    if is_choice_of_side(turn, other):
        side = f"on side {turn.side}"
        return phrase(
            f"Shopping {side}" if move.side else f"Developing first, then shopping {side},"
        )
    if move.card:
        return _card_move_name(turn, other, card_prize(turn.game, move.card))
    if move.copies and move.place == other.first.place:
        return phrase("Copying the {}", merchant_name(move.copies))
    source = f" from {place_words(move.place)}" * (move.place in COLOURS)
    names = {
        "keep": f"Keeping the {merchant} for {place}",
        "swap": f"Swapping in the {merchant} for {place}",
        "place": f"Going to {place}",
        "accept": f"Accepting the king's {move.place}",
        "decline": f"Declining the king's {move.place}",
        "king": f"Moving the king to {place_words(move.place)}",
        "influence": "Taking influence" + " first" * bool(other.move("influence")),
        "convert": f"Converting {goods_words(move.payment)}",
        "stop": "Stopping now",
        "take": f"Taking the {merchant}{source}",
    }
    return phrase(names[move.action])


def _card_move_name(turn: Turn, other: Turn, card: Prize) -> Phrase:
    move, theirs = turn.first, other.first
    if same_gain(move, theirs):
        return phrase("Paying {}", goods_words(move.payment))
    if not other.makes(move):
        return phrase("{}ing {}", move.action.capitalize(), card)
    # Both turns get this card, so they differ in the other's first card, or else in their order.
    if theirs.card and not turn.makes(theirs):
        return phrase("Not {}ing {}", theirs.action, card_prize(turn.game, theirs.card))
    return phrase("Starting with {}", card)


def turn_names(turn: Turn, other: Turn) -> list[Phrase]:
    """The first move with the turn's later choices, on which its faults may rest. Fullest first."""
    if turn.first.place == "fountain" and turn.card_moves:
        return _visit_names(turn)
    name = move_name(turn, other)
    if turn.start.phase == "shop":
        more = any(not other.makes(move) for move in turn.card_moves[1:])
        if more and not is_choice_of_side(turn, other):
            return [phrase("{}, with the rest of that turn,", name)]
        return [name]
    if turn.start.phase == "bonus":  # at a gate, a bonus is told without what it is spent on
        cards = (move.card for move in turn.moves[1:] if move.card and not other.makes(move))
        return [joined([name, *(phrase("developing {}", card_prize(turn.game, c)) for c in cards)])]
    if turn.first.action != "convert" and turn.conversion and turn.conversion != other.conversion:
        return [phrase("{} and converting {}", name, goods_words(turn.conversion))]
    return [name]


def _visit_names(turn: Turn) -> list[Phrase]:
    """A visit to the fountain goes by its only card, if that makes all of its points."""
    visit: list[Phrase] = [phrase("Shopping at the fountain"), phrase("The fountain visit")]
    only = turn.card_moves[0]
    if len(turn.card_moves) > 1 or not only.card or turn.card_gain(only.card) != turn.points:
        return visit
    card = card_prize(turn.game, only.card)
    return [phrase("{}ing {} at the fountain", only.action.capitalize(), card), *visit]

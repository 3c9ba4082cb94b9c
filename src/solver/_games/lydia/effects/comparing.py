"""What the effects of a Lydia turn share: their scale, and what tells one turn from the other."""

from collections.abc import Iterable, Sequence

from solver._games.explainer import Phrase, Spot
from solver._games.lydia.board import Board, Card, Player
from solver._games.lydia.parts import Parts
from solver._games.lydia.pieces import goods_words
from solver._games.lydia.turns import Turn, is_about_to_end
from solver._games.lydia.wording import card_prize, is_choice_of_side, trigger_words
from solver._games.sentences import Prize, Span, phrase, seat_name
from solver._text import listing, plural

NOTABLE_POINTS = 3  # a card that scores less is not worth a race, or saving up for
NOTABLE_GOODS = 3  # the cost of most cards
NEAR_LIMIT = 2  # a gate often gives this many of one colour
BONUS_WORTH, COIN_WORTH, GOOD_WORTH = 2.0, 0.4, 0.25  # in points
NEAR_END = 3  # developments from the end of the game
NEAR_TURNS = 2  # what a line shows after more of a seat's turns rests on its example draws


def prize_of(turn: Turn, card: Card) -> Prize:
    return card_prize(turn.game, card)


def lets(turn: Turn, action: Phrase | str) -> list[Span]:
    return phrase("lets {} {}", seat_name(turn.seat), action)


def goods_spots(turn: Turn, names: Iterable[str]) -> tuple[Spot, ...]:
    return tuple(Spot("hand", name, turn.seat) for name in names)


def only_here(this: Turn, other: Turn) -> list[tuple[Parts, Card]]:
    """The purchases and developments that the other turn does not make, and could not make next.

    A free development is left out if the other turn has a bonus too, and so could make it.
    """
    moves = [move for move in this.card_moves if move.payment or not other.filled]
    chosen = None if is_choice_of_side(this, other) else this.first
    moves = [m for m in moves if not other.makes(m) and (m is chosen or not other.allows(m))]
    return [(move, move.card) for move in moves if move.card]


def bought_only_here(this: Turn, other: Turn) -> list[Card]:
    return [card for move, card in only_here(this, other) if move.action == "buy"]


def is_up_to_conversion(this: Turn, other: Turn) -> bool:
    """Whether the resources differ by a later conversion that either first move leaves open."""
    return this.start.phase == "bonus" and this.conversion != other.conversion


def leaves_other_gates(this: Turn, other: Turn) -> bool:
    """Whether a rival moves after either turn, and finds different merchants at the gates."""
    return this.end.gates != other.end.gates and bool(this.rivals and other.rivals)


def triggers_in_bag(player: Player, card: Card) -> int:
    """How many of the player's merchants the card pays for."""
    return sum(map(player.bag.count, card.merchants))


def gaining(this: Turn, other: Turn, move: Parts, card: Card) -> list[Span]:
    """Such as "lets p1 buy the red-red-blue card"; empty if the move's name has said that."""
    is_own = bool(this.first.card) and not other.makes(this.first)
    names_card = is_own and not is_choice_of_side(this, other)
    if move is this.first and names_card:
        return []
    also = "also " * names_card
    return lets(this, phrase("{}{} {}", also, move.action, prize_of(this, card)))


def shared_conversion(this: Turn, other: Turn) -> str | None:
    """The colour that this turn converts, if the other move leaves the same choice or a better one.

    What comes of that conversion is then no merit of this turn's first move.
    """
    ours, theirs = this.move("convert"), other.move("convert")
    if not ours or not theirs or ours is this.first or ours.place != theirs.place:
        return None
    colour, extra = str(ours.place), ours.payment.total - theirs.payment.total
    goods, held = this.player.goods, other.player.goods
    is_open = held[colour] - extra >= goods[colour] and held.coin + extra >= goods.coin
    return colour if is_open else None


def is_near_limit(turn: Turn, colour: str) -> bool:
    return 0 < turn.start.resource_limit - turn.player.goods[colour] <= NEAR_LIMIT


def tells_bonus_with_coins(this: Turn, other: Turn) -> bool:
    """A gate that also brings many coins has both told in one phrase, under the topic of coins."""
    if not this.converted or shared_conversion(this, other):
        return False
    return this.player.goods.coin - max(other.most_coins, this.before.goods.coin) >= NOTABLE_GOODS


def new_card_words(turn: Turn, merchant: str, gate: str, colours: Sequence[str]) -> str:
    """A clause for an income that the board does not show yet, since a new card pays a part."""
    for move in turn.card_moves:
        card = move.card
        is_triggered = card and merchant in card.merchants and gate in card.gates
        if card and is_triggered and any(card.pays[colour] for colour in colours):
            return f", helped by the newly {'bought' if move.side else 'developed'} card"
    return ""


def cards_on_sale(board: Board) -> list[Card]:
    return [card for side in board.market for card in side]


def payout_words(turn: Turn, card: Card) -> str:
    """Of the side that is up at the end of the turn."""
    face = next(each for each in turn.player.cards if each.name == card.name)
    return f"pay {goods_words(face.pays)} for a {trigger_words(card)}"


def growth_of(turn: Turn, card: Card) -> tuple[float, str]:
    """Roughly how many more points a purple card can come to score, and how."""
    assert card.scoring
    scoring, player, top = card.scoring, turn.player, len(turn.start.track) - 1
    if scoring.counts == "influence" and player.influence < top:
        most = top // scoring.every * scoring.value + card.points
        return 1 + (top - player.influence) / 2, f"up to {most} as influence rises"
    if scoring.counts == "developed":
        return 2, "more as cards are developed"
    limit = turn.start.resource_limit
    if scoring.counts == "goods" and all(player.goods[colour] < limit for colour in scoring.of):
        return 1.5, f"more as {listing(scoring.of, 'or')} rises"
    if scoring.counts == "cards" and not turn.card_gain(card):
        return 1, f"more with each {listing(scoring.of, 'or')} card"
    return 1, "double that once developed"


def counting_card(cards: Iterable[Card], counts: str, name: str | None) -> Card | None:
    """A purple card that scores for a merchant in the "bag", or for a colour of "goods"."""
    for card in cards:
        if card.scoring and card.scoring.counts == counts and name in card.scoring.of:
            return card
    return None


def leads_with_coins(turn: Turn) -> bool:
    """Whether the mover is ahead if its coins score, as they do for whoever ends the game."""
    return all(turn.player.points + turn.player.goods.coin > each.points for each in turn.rivals)


def is_closing_in(turn: Turn) -> bool:
    """Whether the mover is near to ending the game, and leads or soon ends it in the line."""
    player = turn.player
    is_near = turn.end.target - player.developed <= NEAR_END
    ends_soon = is_about_to_end(turn.end, player) or (is_near and turn.ends_game_within(NEAR_TURNS))
    return not turn.end.trigger and (ends_soon or (is_near and leads_with_coins(turn)))


def coins_at_the_end(turn: Turn) -> Phrase:
    """A clause that follows "coins"."""
    left = plural(turn.end.target - turn.player.developed, "development")
    return phrase("which score if {} ends the game, now {} away", seat_name(turn.seat), left)

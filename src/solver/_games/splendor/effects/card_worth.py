"""What a Splendor card is worth to a player, as a number and in words."""

from solver._games.explainer import Phrase
from solver._games.sentences import phrase, seat_name
from solver._games.splendor.board import Board, Card, Noble, Player, buyable_cards, known_cards
from solver._games.splendor.outcome import Outcome
from solver._games.splendor.prizes import (
    BONUS_WORTH,
    affordable_cards,
    can_buy_in_a_row,
    cards_short,
    highest_scoring,
    noble_with,
    points_with,
)
from solver._text import plural

# The part of a prize's worth that a player has, by the tokens or the cards that it still lacks.
CARD_NEARNESS = 1, 0.55, 0.45, 0.3, 0.2, 0.12, 0.06, 0.02
NOBLE_NEARNESS = 1, 0.65, 0.35, 0.15, 0.05
# For `reach_worth`, by the tokens that are lacking and by the card's points. They are fitted to the
# cards that model readers named as the cause of a mistake; see docs/advice.md.
REACH_NEARNESS, SIZE_FACTORS = (0.55, 0.27, 0.12, 0.045), (0.4, 0.55, 1, 1.3, 1.8)
NEAR_TOKENS, NEAR_CARDS = 3, 3  # a prize that is further off is not said to be within reach
NOTABLE_POINTS = 3  # a card that scores so much is not said to make another one cheaper
NOTABLE_PRICE = 3  # in tokens
TOKEN_WORTH, GOLD_WORTH = 0.17, 0.38  # in points


def nearness_on(scale: tuple[float, ...], lacking: int) -> float:
    return scale[lacking] if lacking < len(scale) else 0


def reach_worth(board: Board, player: Player, card: Card, short: int) -> float:
    """Of being left so many tokens short of a card, and nearer than after another move."""
    has_noble = noble_with(board.nobles, player, card)
    factor = 1 if has_noble else SIZE_FACTORS[min(card.points, len(SIZE_FACTORS) - 1)]
    return factor * card_worth(board, player, card) * nearness_on(REACH_NEARNESS, short)


def nobles_helped(board: Board, player: Player, colour: str) -> list[Noble]:
    """Those within reach for which the player lacks that bonus, the nearest first."""
    nobles = [n for n in board.nobles if (n.needs - player.bonuses)[colour]]
    near = (noble for noble in nobles if cards_short(player, noble) <= NEAR_CARDS + 1)
    return sorted(near, key=lambda noble: cards_short(player, noble))


def noble_progress(board: Board, player: Player, colour: str) -> float:
    """What one more bonus of a colour is worth towards the nobles."""
    near = ((n.points, cards_short(player, n)) for n in nobles_helped(board, player, colour))
    return sum(pts * (NOBLE_NEARNESS[short - 1] - NOBLE_NEARNESS[short]) for pts, short in near)


def card_worth(board: Board, player: Player, card: Card) -> float:
    """In points: its own, its bonus, and half of a bigger card that its bonus pays for."""
    noble = noble_with(board.nobles, player, card)
    towards_nobles = noble.points if noble else noble_progress(board, player, card.bonus)
    following = _card_paid_for(board, player, card)
    return card.points + BONUS_WORTH + towards_nobles + (following.points / 2 if following else 0)


def _card_paid_for(board: Board, player: Player, card: Card) -> Card | None:
    """The best card that the player can afford only once it has this card's bonus."""
    cards = [c for c in buyable_cards(board, player) if c.points > card.points]
    paid = [c for c in cards if player.shortfall(c) and can_buy_in_a_row(player, card, c)]
    return highest_scoring(paid)


def can_finish_next_turn(outcome: Outcome) -> bool:
    """Whether the mover can afford a card whose points reach the target."""
    needed = outcome.board.target - outcome.mover.points
    return any(card.points >= needed for card in affordable_cards(outcome.board, outcome.mover))


def use_sentences(this: Outcome, other: Outcome, player: Player, card: Card) -> list[Phrase]:
    """A sentence on what a card would bring its buyer besides its points, if there is anything."""
    name, is_mover = seat_name(player.seat), player.seat == this.mover.seat
    board = this.board if player is this.mover else this.start  # the move may have won a noble
    points = points_with(board.nobles, player, card)
    if noble := noble_with(board.nobles, player, card):
        if is_mover and noble == other.move.noble and points < board.target:
            return []  # the other move gets that noble at once
        template = "With it {} would get {} and reach {}"
        return [phrase(template, name, this.noble(noble), str(points))]
    if points >= board.target:
        if is_mover and can_finish_next_turn(other):
            return [phrase("No rival can take that card away")] * (card in known_cards(player))
        return [phrase("With it {} would reach {}", name, str(points))]
    held = (c for c in known_cards(player) if c != card and player.shortfall(c) <= NEAR_TOKENS)
    last, otherwise = highest_scoring(held), player.points + other.gain * is_mover
    if last and points + last.points >= board.target > otherwise + last.points:
        total = str(points + last.points)
        return [phrase("With it and {}, {} would reach {}", this.card(last), name, total)]
    following = _card_paid_for(board, player, card)
    if following and is_mover and not other.mover.shortfall(following):
        following = None  # the other move pays for it too
    if following and not other.noble_through(card, player):
        return [phrase("With its bonus {} could then buy {}", name, this.card(following))]
    return _noble_step_sentences(this, other, board, player, card)


def _noble_step_sentences(
    this: Outcome, other: Outcome, board: Board, player: Player, card: Card
) -> list[Phrase]:
    """A sentence on the noble that the card's bonus is a step to, if one is near."""
    if noble := contested_noble(this, player, card):
        return [phrase("Both players need {} for {}", card.bonus, this.noble(noble))]
    name, is_mover = seat_name(player.seat), player.seat == this.mover.seat
    most = NEAR_CARDS if is_mover else NEAR_CARDS - 1
    # The mover's step to a noble is no difference if the other move's card is a step to it too.
    other_card = other.move.card if is_mover else None
    for noble in nobles_helped(board, player, card.bonus):
        is_shared = other_card and (noble.needs - player.bonuses)[other_card.bonus]
        if cards_short(player, noble) <= most and not is_shared:
            scarce = ", the only one on offer," * is_only_bonus(board, player, card)
            left, goal = plural(cards_short(player, noble) - 1, "card"), this.noble(noble)
            template = "{} {} bonus{} would leave {} {} from {}"
            return [phrase(template, _whose(this, card), card.bonus, scarce, name, left, goal)]
    return []


def contested_noble(this: Outcome, rival: Player, card: Card) -> Noble | None:
    """One that the mover and a rival are both near to, and for which both lack the card's bonus."""
    if rival.seat == this.mover.seat:
        return None
    ours = nobles_helped(this.start, this.before, card.bonus)
    shared = (noble for noble in nobles_helped(this.start, rival, card.bonus) if noble in ours)
    return next(shared, None)


def discount_sentences(this: Outcome, other: Outcome, player: Player, card: Card) -> list[Phrase]:
    """A lesser use: the bonus counts towards a card that the player holds, or buys in a line."""
    name, is_mover = seat_name(player.seat), player.seat == this.mover.seat
    aims = [
        aim
        for aim in buyable_cards(this.start, player)
        if aim.points > card.points + 1 and player.missing(aim)[card.bonus]
        if not (is_mover and other.bought and player.missing(aim)[other.bought.bonus])
        if aim != this.move.card and card.points < NOTABLE_POINTS and player.shortfall(aim)
        if aim in known_cards(player) or this.buys(aim, player) or other.buys(aim, player)
    ]
    if aim := highest_scoring(aims):
        template = "{} bonus would make {} cheaper for {}"
        return [phrase(template, _whose(this, card), this.card(aim), name)]
    return []


def _whose(this: Outcome, card: Card) -> str:
    """After a purchase, a plain "its" would be read as the purchased card's."""
    return "That card's" if this.bought and this.bought != card else "Its"


def demand_clause(board: Board, player: Player, card: Card) -> str:
    """Such as "2 nobles need green", for a card whose bonus is worth more than its points."""
    colour = card.bonus
    if card.points > 1 or player.bonuses[colour] >= NOTABLE_PRICE:
        return ""
    nobles = sum(bool(noble.needs[colour]) for noble in board.nobles)
    scoring = (each for each in buyable_cards(board, player) if each.points and each != card)
    cards = sum(each.cost[colour] >= NOTABLE_PRICE for each in scoring)
    if cards > max(nobles + 1, 2):
        return f"{cards} scoring cards cost {NOTABLE_PRICE} or more {colour}"
    return f"{nobles} nobles need {colour}" * (nobles > 1)


def gains_gold(this: Outcome, other: Outcome) -> bool:
    """Whether only this move brings a gold, and keeps it."""
    is_kept = this.mover.tokens.gold > this.before.tokens.gold
    return is_kept and not other.move.gems.gold


def is_only_bonus(board: Board, player: Player, card: Card) -> bool:
    return [each.bonus for each in buyable_cards(board, player)].count(card.bonus) == 1


def followed_by(start: Phrase, sentences: list[Phrase]) -> list[Phrase]:
    """The wordings of `start` with each of the sentences after it, and then alone."""
    return [*(phrase("{}. {}", start, sentence) for sentence in sentences), start]

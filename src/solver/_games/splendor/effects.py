"""What a Splendor move does at any stage of the game: to the mover's cards, and to the rivals'.

Each function describes `this` move. It looks at the `other` only to choose its words, and never
knows which is better. _games/explainer.py says how the coach compares the two.
"""

from collections.abc import Iterator
from dataclasses import replace

from solver._games.explainer import LIKELY_CHANCE, Account, Choice, Effect, Phrase, Spot
from solver._games.sentences import joined, phrase, seat_name
from solver._games.splendor.board import (
    Board,
    Card,
    Gems,
    Noble,
    Player,
    buyable_cards,
    face_up_cards,
    known_cards,
)
from solver._games.splendor.endgame import endgame_effects
from solver._games.splendor.game import Splendor
from solver._games.splendor.gems import COLOURS, in_words
from solver._games.splendor.outcome import Outcome, claim_of
from solver._games.splendor.prizes import (
    BONUS_WORTH,
    MIN_PILE_FOR_TWO,
    buying_in_a_row,
    cards_short,
    face_words,
    fastest_finishes,
    is_faster,
    is_one_take_away,
    noble_with,
)
from solver._text import plural

# The part of a prize's worth that a player has, by the tokens or the cards that it still lacks.
CARD_NEARNESS = 1, 0.55, 0.45, 0.3, 0.2, 0.12, 0.06, 0.02
NOBLE_NEARNESS = 1, 0.65, 0.35, 0.15, 0.05
NEAR_TOKENS, NEAR_CARDS = 3, 3  # a prize that is further off is not said to be within reach
BLIND_SHORTFALL = 6  # what an unseen card is taken to lack
BIG_POINTS = 4  # a card that scores so much needs no other use
NOTABLE_POINTS = 3  # a card that scores so much is not said to make another one cheaper
TOP_LEVEL, MOST_POINTS = 3, 5  # the deck with the biggest cards, and their score
NOTABLE_PRICE = 3  # in tokens
MIN_RISK = 0.1  # the least chance of a bad draw that is told
WINNING_CARD_WORTH = 3  # in points, besides its own
TOKEN_WORTH, GOLD_WORTH, EMPTY_PILE_WORTH = 0.2, 0.45, 1.5  # in points


def account(game: Splendor, choice: Choice) -> Account:
    this, other = (Outcome(game, choice.state, each) for each in (choice.move, choice.other))

    def effects() -> Iterator[Effect]:
        yield from endgame_effects(this, other, choice.win_chance)
        if not (this.board.winners or other.board.winners):
            gains = _purchase, _reach, _both_cards, _nobles, _bonus_demand
            for kind in *gains, _card_taken, _new_card, _piles, _tokens, _token_limit, _hand:
                yield from kind(this, other)

    names = this.names(other)
    return Account(names[0], names, choice.move.after, effects())


# What a card is worth to a player.


def _nearness(scale: tuple[float, ...], lacking: int) -> float:
    return scale[lacking] if lacking < len(scale) else 0


def _nobles_helped(board: Board, player: Player, colour: str) -> list[Noble]:
    """Those within reach for which the player lacks that bonus, the nearest first."""
    nobles = [n for n in board.nobles if (n.needs - player.bonuses)[colour]]
    near = (noble for noble in nobles if cards_short(player, noble) <= NEAR_CARDS + 1)
    return sorted(near, key=lambda noble: cards_short(player, noble))


def _noble_progress(board: Board, player: Player, colour: str) -> float:
    """What one more bonus of a colour is worth towards the nobles."""
    return sum(
        noble.points * (NOBLE_NEARNESS[short - 1] - NOBLE_NEARNESS[short])
        for noble in _nobles_helped(board, player, colour)
        for short in [cards_short(player, noble)]
    )


def _worth(board: Board, player: Player, card: Card) -> float:
    noble = noble_with(board.nobles, player, card)
    towards_nobles = noble.points if noble else _noble_progress(board, player, card.bonus)
    following = _card_paid_for(board, player, card)
    return card.points + BONUS_WORTH + towards_nobles + (following.points / 2 if following else 0)


def _card_paid_for(board: Board, player: Player, card: Card) -> Card | None:
    """The best card that the player can afford only once it has this card's bonus."""
    cards = [c for c in buyable_cards(board, player) if c.points > card.points]
    paid = [c for c in cards if player.shortfall(c) and buying_in_a_row(board, player, (card, c))]
    return max(paid, key=lambda each: each.points, default=None)


def _uses(this: Outcome, other: Outcome, player: Player, card: Card) -> list[Phrase]:
    """A sentence on what a card would bring its buyer besides its points, if there is anything."""
    board, name = this.start, seat_name(player.seat)
    if noble := noble_with(board.nobles, player, card):
        total = str(player.points + card.points + noble.points)
        return [phrase("With it {} would get {} and reach {}", name, this.noble(noble), total)]
    if (points := player.points + card.points) >= board.target:
        return [phrase("With it {} would reach {}", name, str(points))]
    if following := _card_paid_for(board, player, card):
        return [phrase("With its bonus {} could then buy {}", name, this.card(following))]
    # The mover's step to a noble is no difference if the other move's card is a step to it too.
    rival_card = other.move.card if player.seat == this.mover.seat else None
    for noble in _nobles_helped(board, player, card.bonus):
        is_shared = rival_card and (noble.needs - player.bonuses)[rival_card.bonus]
        if cards_short(player, noble) <= NEAR_CARDS and not is_shared:
            scarce = ", the only one on offer," * _is_only_bonus(board, player, card)
            left, goal = plural(cards_short(player, noble) - 1, "card"), this.noble(noble)
            template = "{} {} bonus{} would leave {} {} from {}"
            return [phrase(template, _whose(this, card), card.bonus, scarce, name, left, goal)]
    return []


def _discounts(this: Outcome, other: Outcome, player: Player, card: Card) -> list[Phrase]:
    """A lesser use: the bonus counts towards a card that the player holds, or buys in a line."""
    name = seat_name(player.seat)
    if player.seat == this.mover.seat and other.bought and other.bought.bonus == card.bonus:
        return []
    aims = [
        aim
        for aim in buyable_cards(this.start, player)
        if aim.points > card.points + 1 and player.missing(aim)[card.bonus]
        if aim != this.move.card and card.points < NOTABLE_POINTS
        if aim in known_cards(player) or this.buys(aim, player) or other.buys(aim, player)
    ]
    if aim := max(aims, key=lambda each: each.points, default=None):
        template = "{} bonus would make {} cheaper for {}"
        return [phrase(template, _whose(this, card), this.card(aim), name)]
    return []


def _whose(this: Outcome, card: Card) -> str:
    """After a purchase, a plain "its" would be read as the purchased card's."""
    return "That card's" if this.bought and this.bought != card else "Its"


def _demand(board: Board, player: Player, card: Card) -> str:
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


def _is_only_bonus(board: Board, player: Player, card: Card) -> bool:
    return [each.bonus for each in buyable_cards(board, player)].count(card.bonus) == 1


def _followed_by(start: Phrase, sentences: list[Phrase]) -> list[Phrase]:
    return [*(phrase("{}. {}", start, sentence) for sentence in sentences), start]


def _distance(player: Player, card: Card) -> str:
    short = player.shortfall(card)
    return f"is {plural(short, 'token')} short of" if short else "can afford"


# The mover's own gains.


def _purchase(this: Outcome, other: Outcome) -> Iterator[Effect]:
    if not (card := this.bought):
        return
    price = this.move.payment.total
    cost = f"for {plural(price, 'token')}" if price else "for free"
    gain = f"scores {plural(this.gain, 'point')}" if this.gain else f"adds a {card.bonus} bonus"
    merit = [
        phrase("{} {}", gain if this.gain else f"makes {card.bonus} cheaper from now on,", cost)
    ]
    if not this.gain and (demand := _demand(this.start, this.before, card)):
        merit.insert(0, phrase(f"{gain} {cost}, and {demand}"))
    if noble := this.move.noble:
        merit = [phrase("brings {}, and {} in all", this.noble(noble), gain)]
    can_wait: Phrase = []
    if card in known_cards(other.mover) and card in known_cards(this.before):
        can_wait = phrase("that card is safe in hand")
    elif other.bought != card and other.buys(card, this.mover):
        can_wait = phrase("{} still gets that card later", this.who)
    yield Effect(
        "purchase",
        0.5 * (this.gain + BONUS_WORTH),
        merit=merit * (this.gain > other.gain or not other.bought),
        contrast=phrase("scores {}", f"only {this.gain}" if this.gain else "none")
        * bool(other.gain),
        concession=phrase(f"{gain}{' with a noble' * bool(this.move.noble)}"),
        can_wait=can_wait,
        without=this.changes.mover_with(points=other.mover.points, bonuses=other.mover.bonuses),
        count=this.gain,
    )


def _reach(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """How near the mover is to each card that neither move buys."""
    mover, others = this.mover, buyable_cards(other.board, other.mover)
    for card in buyable_cards(this.board, mover):
        if card not in others:
            continue
        short = mover.shortfall(card)
        name = phrase("it") if card == this.move.card else phrase("{}", this.card(card))
        start = phrase("leaves {} {} short of {}", this.who, plural(short, "token"), name)
        if not short:
            start = phrase("lets {} buy {} next turn", this.who, name)
        if not short and not this.before.shortfall(card):
            start = phrase("still leaves {} enough for {}", this.who, name)
        means, is_nearer = "", short < this.before.shortfall(card)
        if is_nearer and this.move.gems.gold > other.move.gems.gold:
            means = "brings a gold, which "
        elif is_nearer and this.bought:
            means = f"adds a {this.bought.bonus} bonus, which "
        elif last := [c for c in _piles_emptied(this, other) if this.before.missing(card)[c]]:
            means = f"gets the last {last[0]}, which " * is_nearer
        # One take pays for the card either way, so a smaller shortfall gains no time.
        as_soon = short and is_one_take_away(other.board, other.mover, card)
        uses = _uses(this, other, mover, card) or _discounts(this, other, mover, card)
        uses *= card.points < BIG_POINTS or mover.points + card.points >= this.board.target
        blocker = None if short else _blocker(this, other, card)
        if blocker:
            uses = [phrase("{} must spend a turn to reserve it", seat_name(blocker.seat))]
        merit = _followed_by(phrase("{}{}", means, start), uses) + [start] * bool(means)
        yield Effect(
            ("reach", card),
            _worth(this.start, this.before, card) * _nearness(CARD_NEARNESS, short),
            "chain" if this.bought and not short else "nears",
            () if as_soon or short > NEAR_TOKENS + this.buys(card, mover) else merit,
            contrast=phrase("leaves {} {} short", this.who, plural(short, "token")),
            without=this.changes.dull(card),
            claim=None if blocker else claim_of(card, mover),
            in_hand=card in known_cards(mover),
            count=short,
        )


def _piles_emptied(this: Outcome, other: Outcome) -> list[str]:
    taken = (c for c in COLOURS[:-1] if this.move.gems[c] and not other.move.gems[c])
    return [colour for colour in taken if not this.board.bank[colour]]


def _blocker(this: Outcome, other: Outcome, card: Card) -> Player | None:
    """The rival who reserves a big card only in this line, where the mover could buy it."""
    rival, action = this.rival_taking(card) or (None, "")
    is_forced = action == "reserve" and not other.rival_taking(card)
    return rival if is_forced and card.points >= NOTABLE_POINTS else None


def _both_cards(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """Each move buys a card. Whether the other card can follow, and at what price."""
    first, second = this.bought, other.bought
    if not first or not second or first == second:
        return
    if any(finish.turns == 1 for finish in fastest_finishes(this.board, this.mover)):
        return  # the count to the target says it better
    changes, name = this.changes, this.card(second)
    if short := this.mover.shortfall(second):
        lack = phrase("leaves {} {} short of the other", this.who, plural(short, "token"))
        yield Effect("both cards", 0, contrast=phrase("first {}", lack))
        return
    spent = this.move.payment.total + this.mover.payment(second).total
    merit = phrase("still leaves enough for {} next turn", name)
    if not other.mover.shortfall(first):
        merit = phrase(
            "first makes {} cheaper, so the two cost {} in all", name, plural(spent, "token")
        )
    yield Effect(
        "both cards",
        first.points + second.points + 6 - spent / 2,
        "chain",
        [merit] * other.buys(first, this.mover) or [merit] * this.buys(second, this.mover),
        contrast=phrase("first makes them cost {}", str(spent)),
        without=changes.mover_with(tokens=this.mover.tokens),
    )


def _nobles(this: Outcome, other: Outcome) -> Iterator[Effect]:
    if not (card := this.bought) or this.move.noble:
        return
    helped, mover = _nobles_helped(this.start, this.before, card.bonus), this.mover
    nearer = [n for n in helped if cards_short(mover, n) < cards_short(other.mover, n)]
    merit: list[Phrase] = []
    contested = False
    if nearer:
        noble, short = nearer[0], cards_short(mover, nearer[0])
        bonus = f"a {card.bonus} bonus"
        if _is_only_bonus(this.start, this.before, card):
            bonus = f"the only {card.bonus} bonus on offer"
        left = phrase("{} {} from {}", this.who, plural(short, "card"), this.noble(noble))
        merit = [phrase("adds {}, leaving {}", bonus, left)]
        rival = min(this.rivals, key=lambda each: cards_short(each, noble))
        if contested := 0 < cards_short(rival, noble) <= short + 1:
            race = seat_name(rival.seat), str(cards_short(rival, noble))
            merit.insert(0, phrase("{}. {} is {} from it", merit[0], *race))
        elif len(nearer) > 1:
            merit.insert(0, phrase("{}, and nearer to a second noble", merit[0]))
    yield Effect(
        "nobles",
        1.5 * _noble_progress(this.start, this.before, card.bonus),
        "race" if contested else "nears",
        merit,
        without=this.changes.without_nobles(nearer),
    )


def _bonus_demand(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """Each move buys a card. How many of the scoring cards in sight its bonus makes cheaper."""
    if not this.bought or not other.bought:
        return
    colour, bought = this.bought.bonus, (this.bought, other.bought)
    cards = (c for c in buyable_cards(this.start, this.before) if c.points and c not in bought)
    count = sum(
        card.cost[colour] >= max(NOTABLE_PRICE, this.mover.bonuses[colour]) for card in cards
    )
    costing = f"costing {NOTABLE_PRICE} or more {colour}"
    helps = f"adds a {colour} bonus, which helps with"
    few = f"only {count}" if count else "none"
    yield Effect(
        "bonus demand",
        0.1 * count,
        merit=[phrase(f"{helps} {plural(count, 'scoring card')} {costing}")] * (count > 1),
        contrast=phrase(f"{helps} {few} {costing}"),
        without=this.changes.mover_with(bonuses=other.mover.bonuses),
    )


# What the move does to rivals.


def _card_taken(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """The move takes a face-up card, which a rival would otherwise get, or the mover wants."""
    card, left = this.move.card, other.move.card
    contrast: Phrase = []
    taking = this.rival_taking(left) if left and left != card else None
    if left and taking and this.move.action != "take":
        what = f"the {face_words(left)}" if card else "it"
        contrast = phrase("lets {} {} {}", seat_name(taking[0].seat), taking[1], what)
    gained = this.mover.tokens.total - this.before.tokens.total
    if this.move.action == "take" and other.move.gems.gold and 0 < gained < this.board.take_limit:
        contrast = phrase("gains only {}, and no gold", plural(gained, "token"))
    yield Effect(("card taken", left), 0, contrast=contrast)
    if not card or card not in face_up_cards(other.board):
        return
    taker, verb = other.rival_taking(card) or (None, "")
    rival = taker or max(this.rivals, key=lambda each: other.chance(card, each))
    name, short = seat_name(rival.seat), rival.shortfall(card)
    denied = _worth(other.board, rival, card) * _nearness(CARD_NEARNESS, short)
    wanted = _worth(this.start, this.before, card)
    own: list[Phrase] = []
    if not this.bought:
        own_short = this.mover.shortfall(card)
        wanted *= _nearness(CARD_NEARNESS, own_short)
        reach = f"is then {plural(own_short, 'token')} short of" if own_short else "can then afford"
        if own_short >= other.mover.shortfall(card):  # a count would be as true of the other move
            reach = "is close to affording" if own_short else "is ready to buy"
        is_counted = own_short < other.mover.shortfall(card)
        own = [phrase("{} {} it", this.who, reach)] * (own_short < NEAR_TOKENS + is_counted)
    own_uses = _uses(this, other, this.before, card)
    own_discounts = _discounts(this, other, this.before, card)
    if demand := _demand(this.start, this.before, card):
        own_discounts = own_discounts or [phrase(f"Its bonus matters, as {demand}")]
    in_bank = (rival.missing(card) - other.board.bank).total <= rival.tokens.gold
    is_threat = short <= NEAR_TOKENS and (in_bank or bool(taker))
    would_win = short < NEAR_TOKENS and rival.points + card.points >= this.board.target
    is_threat &= would_win or bool(taker) or other.chance(card, rival) >= LIKELY_CHANCE
    change = this.changes.secured(card) if wanted > denied / 2 else this.changes.dull(card)
    effect = Effect(("card taken", card), 0, without=change, spots=(Spot("piece", card.name),))
    if is_threat and (denied >= wanted or verb == "buy" or not taker):
        start = phrase("keeps it from {}, who {} it", name, _distance(rival, card))
        uses = _uses(this, other, rival, card) or own_uses or _discounts(this, other, rival, card)
        uses = uses or own_discounts or own * (wanted > denied / 2)
        merit = _followed_by(start, uses)
        if _denies_as_much(this, other, rival):
            merit = _followed_by(phrase("makes sure of it"), own_uses or own_discounts or own)[:-1]
            yield replace(effect, worth=wanted / 3, kind="nears", merit=merit)
            return
        worth = denied + wanted / 2 if taker or would_win else denied / 3
        also = phrase("takes a card that {} {}", name, _distance(rival, card))
        yield replace(effect, worth=worth, kind="denies", merit=merit, also=also, rival=rival.seat)
    elif taker and not (left and taking and left.points >= card.points):  # or it takes either card
        start = phrase("gets that card before {} can {} it", name, verb)
        uses = own_uses or own_discounts
        merit = _followed_by(start, (uses or own) if card.points <= 1 else (own or uses))
        also = phrase("takes a card that {} would {}", name, verb)
        yield replace(effect, worth=wanted + denied / 2, kind="race", merit=merit, also=also)
    elif own:
        merit = _followed_by(phrase("makes sure of it"), own)[:1]
        change = this.changes.dull(card)
        wanted *= 1 if this.buys(card, this.mover) else 0.5
        also = phrase("secures a card that {} {}", this.who, _distance(this.mover, card))
        yield replace(
            effect, worth=wanted / 3, kind="nears", merit=merit, also=also, without=change
        )
    elif other.move.source == "deck" and wanted:
        away = plural(this.mover.shortfall(card), "token")
        merit = [phrase("secures a known card, which is {} away", away)] * (not this.bought)
        yield replace(effect, worth=wanted / 3, kind="nears", merit=merit)


def _denies_as_much(this: Outcome, other: Outcome, rival: Player) -> bool:
    """Whether the other move takes a card that is as near to the rival, and scores as much."""
    card, twin = this.move.card, other.move.card
    if not card or not twin or twin not in face_up_cards(this.board):
        return False
    own_noble, twin_noble = (noble_with(this.start.nobles, rival, c) for c in (card, twin))
    is_as_near = rival.shortfall(twin) <= rival.shortfall(card)
    return is_as_near and twin.points >= card.points and bool(twin_noble or not own_noble)


def _new_card(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """The card that refills the market may be a big one that the next player can pay for."""
    card, rival = this.move.card, this.rivals[0]
    if card not in face_up_cards(this.start) or not card or not this.start.decks[card.level - 1]:
        return
    unseen = this.game.unseen_cards(this.option.after, card.level)
    best_on_show = max(
        (c.points for c in buyable_cards(this.board, rival) if not rival.shortfall(c)), default=0
    )
    least = max(NOTABLE_POINTS, best_on_show + 1)
    risky = [each for each in unseen if each.points >= least and rival.shortfall(each) <= 1]
    if len(risky) < MIN_RISK * len(unseen) or not risky:
        return
    fault = phrase(
        f"turns up a new card. {len(risky)} of the {len(unseen)} unseen ones score {least} or more "
        "and are within 1 token of {}'s reach",
        seat_name(rival.seat),
    )
    if all(rival.points + each.points >= this.board.target for each in risky):
        fault = phrase("{}, enough to make {}", fault, str(this.board.target))
    yield Effect(
        "new card",
        -sum(each.points for each in risky) / len(unseen),
        "gives",
        fault=[fault],
        without=this.changes.dull_draw,
        rival=rival.seat,
    )


def _piles(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """For each pile that the moves leave different, the best card for which a rival needs it."""
    for colour in COLOURS[:-1]:
        left = this.board.bank[colour]
        fuller, emptier = (this, other) if left > other.board.bank[colour] else (other, this)
        needs = [
            (_worth(fuller.board, rival, card) * _nearness(CARD_NEARNESS, short - 1), rival, card)
            for rival in this.rivals
            for card in buyable_cards(emptier.board, rival)
            if card in buyable_cards(fuller.board, rival) and (short := rival.shortfall(card))
            if _is_hindered(rival, card, colour, emptier.board, fuller.board)
            if fuller.buys(card, rival) or (card in known_cards(rival) and short <= NEAR_TOKENS)
        ]
        if needs:
            worth, rival, card = max(needs, key=lambda need: need[0])
            worth += EMPTY_PILE_WORTH * (not emptier.board.bank[colour])
            yield _pile(this, other, colour, rival, card, worth * (this is emptier))


def _is_hindered(rival: Player, card: Card, colour: str, low: Board, high: Board) -> bool:
    """Whether the lower pile is short of what the rival needs, or too small to take two from."""
    lacking = rival.missing(card)[colour] - rival.tokens.gold
    fewer, more = low.bank[colour], high.bank[colour]
    too_few = fewer < min(lacking, more, MIN_PILE_FOR_TWO - 1)
    return too_few or 2 <= lacking <= fewer < MIN_PILE_FOR_TWO <= more


def _pile(
    this: Outcome, other: Outcome, colour: str, rival: Player, card: Card, worth: float
) -> Effect:
    before, left = this.start.bank[colour], this.board.bank[colour]
    name, lacking = seat_name(rival.seat), rival.missing(card)[colour]
    missing, gold = rival.missing(card), rival.tokens.gold
    amount = (
        in_words(missing) if lacking < missing.total <= NEAR_TOKENS else f"{lacking} more {colour}"
    )
    amount += f", of which gold covers {gold}," * bool(gold)
    need = phrase("{} needs {} for {}", name, amount, this.card(card))
    brief = phrase("{} needs {} for {}", name, colour, this.card(card))
    finishes = fastest_finishes(other.board, rival)
    if is_faster(finishes, fastest_finishes(this.board, rival)) and card in finishes[0].cards:
        worth *= 2
    noble = noble_with(this.board.nobles, rival, card)
    if (points := rival.points + card.points + (noble.points if noble else 0)) >= this.board.target:
        worth += WINNING_CARD_WORTH * (this.board.bank[colour] < other.board.bank[colour])
        need, brief = (phrase("{}, which makes {} points", n, str(points)) for n in (need, brief))
    doing = f"leaves {f'only {left}' if left else 'no'} {colour} in the bank"
    if left == 0 < before and this.move.gems != other.move.gems:
        doing = f"gets the last {colour}"
    elif 2 <= left < MIN_PILE_FOR_TWO <= other.board.bank[colour] and lacking >= 2:
        doing += ", too few to take two"
    contrast = f"leaves {left} {colour} in the bank"
    if left > before:
        pile = "the bank" if before else "the empty pile"
        contrast = f"puts {left - before} {colour} back in {pile}"
        if (also_paid := other.board.bank[colour] - before) > 0:
            contrast += f" rather than {also_paid}"
    # Each pile that the card needs is made as low after both moves, since any one can block it.
    banks = this.board.bank, other.board.bank
    piles = {c: (min if rival.missing(card)[c] else max)(b[c] for b in banks) for c in COLOURS}
    return Effect(
        ("pile", colour),
        worth,
        "bank",
        # A move that takes none from the pile does nothing to it: the other move's payment does.
        merit=[phrase("{}, and {}", doing, each) for each in (need, brief)] * (left < before),
        fault=[phrase("{}, and {}", contrast, each) for each in (need, brief)] * (left > before),
        contrast=phrase(contrast),
        without=this.changes.bank_at_most(Gems(**piles)),
        claim=claim_of(card, rival),
        in_hand=card in known_cards(rival),
        count=left,
        rival=rival.seat,
        colour=colour,
        spots=(Spot("bank", colour),),
    )


# What the move costs.


def _tokens(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """The tokens in hand after the move."""
    move, tokens, price = this.move, this.mover.tokens, this.move.payment.total
    gained, merit = tokens.total - this.before.tokens.total, phrase("")
    if this.bought and other.move.payment.total - price >= NOTABLE_PRICE:
        merit = phrase(f"spends only {plural(price, 'token')}" if price else "is free")
    elif other.bought and other.bought != move.card:
        pass  # the other move's price is the plainer way to say it
    elif move.gems.gold > other.move.gems.gold and tokens.gold > other.mover.tokens.gold:
        merit = phrase("brings a gold")
        if other.bought:
            merit = phrase("keeps the card for later and brings a gold")
    elif move.action == "take" and tokens.total > other.mover.tokens.total:
        merit = phrase("gains {}", plural(gained, "token"))
    merits, fault = [merit] * bool(merit), _price_words(this, other)
    also = merit
    if card := _card_within_reach(this, other):
        short = this.mover.shortfall(card)
        near = f"{plural(short, 'token')} short of" if short else "able to afford"
        verb = "leaves" if short < this.before.shortfall(card) else "keeps"
        leaves = phrase("{} {} {}", verb, this.who, near)
        use = phrase("{} {}", leaves, "it" if card == move.card else this.card(card))
        if short and other.mover.shortfall(card) > short + 1:
            use = phrase("{} rather than {}", use, str(other.mover.shortfall(card)))
        merits.insert(0, phrase("{}, which {}", merit, use) if merit else use)
        also = merit or phrase("{} {}", leaves, this.card(card))
    yield Effect(
        "tokens",
        TOKEN_WORTH * tokens.total + (GOLD_WORTH - TOKEN_WORTH) * tokens.gold,
        "waste" if fault or this.bought else "holdings",
        merits,
        also=also,
        fault=fault,
        contrast=phrase("gains only {}", str(gained)) * (0 < gained < other.move.gems.total),
        without=this.changes.mover_with(tokens=other.mover.tokens),
        count=tokens.total,
        spots=(Spot("hand", "", this.mover.seat),),
    )


def _card_within_reach(this: Outcome, other: Outcome) -> Card | None:
    """The scoring card that the mover's extra tokens are for: a likely purchase, if any is."""
    mover, others = this.mover, buyable_cards(other.board, other.mover)

    def promise(card: Card) -> float:
        gain = this.chance(card, mover) - other.chance(card, mover) / 2 + this.buys(card, mover)
        return card.points * gain * (other.mover.shortfall(card) - mover.shortfall(card))

    cards = [
        card
        for card in buyable_cards(this.board, mover)
        if card.points > 1 and card in others and not this.rival_taking(card)
        if mover.shortfall(card) < min(other.mover.shortfall(card), NEAR_TOKENS + 1)
    ]
    likely = [c for c in cards if this.buys(c, mover) or this.chance(c, mover) >= LIKELY_CHANCE]
    cards = likely or [card for card in cards if not mover.shortfall(card)]
    if not cards or fastest_finishes(this.board, mover):  # the count to the target says it better
        return None
    return max(cards, key=lambda card: (card == this.move.card, promise(card)))


def _price_words(this: Outcome, other: Outcome) -> list[Phrase]:
    """What the move pays or gives up beyond what the other does."""
    payment, held = this.move.payment, this.before.tokens.total
    if this.move.returned.gold > other.move.returned.gold:
        return [phrase("gives up a gold, which can stand for any colour")]
    empty = [c for c in COLOURS[:-1] if payment[c] and not other.board.bank[c] + this.start.bank[c]]
    spends = f"spends {plural(payment.total, 'token')}"
    gained = other.mover.tokens - this.before.tokens
    net = other.mover.tokens.total - held  # less what goes back at the limit
    forgone = "a gold" if gained.gold else plural(net, "token") * (net > 0)
    if payment.gold > other.move.payment.gold:
        is_all_gold = payment.gold == payment.total
        spends = (
            f"spends {payment.gold} gold"
            if is_all_gold
            else f"{spends}, including {payment.gold} gold"
        )
    elif this.bought and not payment and forgone:
        turn = phrase("uses a turn that could bring {}", forgone)
        can_wait = other.buys(this.bought, this.mover) or this.bought in known_cards(this.before)
        return [phrase("{}, and the free card can wait", turn), turn] if can_wait else [turn]
    elif payment.total <= other.move.payment.total:
        return []
    elif 2 * payment.total > held > payment.total and not empty:
        spends = f"spends {payment.total} of the {held} tokens in hand"
    elif payment.total < NOTABLE_PRICE and forgone:
        spends += f" instead of gaining {forgone if gained.gold else net}"
    elif other.bought and not empty:
        spends += f" rather than {other.move.payment.total or 'none'}"
    if not empty:
        return [phrase(spends)]
    piles = phrase("the empty {} pile{}", joined(empty), "s" * (len(empty) > 1))
    rival = seat_name(this.rivals[0].seat)
    return [
        phrase("{}{} and refills {} for {}", spends, "," * (len(spends.split()) > 3), piles, rival),
        phrase("refills {} for {}", piles, rival),
    ]


def _token_limit(this: Outcome, other: Outcome) -> Iterator[Effect]:
    if (count := this.move.returned.total) > other.move.returned.total:
        limit = this.board.token_limit
        yield Effect(
            "token limit",
            -2 * TOKEN_WORTH * (count - other.move.returned.total),
            "full",
            fault=[phrase(f"goes over the limit of {limit} tokens, so {count} must go back")],
            without=this.changes.mover_with(tokens=other.mover.tokens),
            spots=(Spot("hand", "", this.mover.seat),),
        )


def _hand(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """A reserve uses a place in the hand, which is a loss if the card is far off or unknown."""
    held, limit = len(this.before.reserved), this.board.hand_limit
    if len(this.mover.reserved) < len(other.mover.reserved) == held == limit:
        merit = [phrase("frees a place in {}'s full hand, for a block or a gold", this.who)]
        yield Effect("place freed", 0.9, "full", merit, without=this.changes.with_full_hand)
    if this.move.action != "reserve" or this.move.card == other.move.card is not None:
        return
    card, is_full = this.move.card, len(this.mover.reserved) == this.board.hand_limit
    short = this.mover.shortfall(card) if card else BLIND_SHORTFALL
    needed = this.board.target - this.mover.points
    if not card and this.move.level == TOP_LEVEL != other.move.level and 0 < needed <= MOST_POINTS:
        count = plural(needed, "more point")
        merit = [phrase("looks for a big card, as {} needs {}", this.who, count)]
        yield Effect("big card", 1, "gamble", merit, without=this.changes.without_new_reserve())
    place = "the last place" if is_full else "a place"
    what = f"a card that is still {plural(short, 'token')} away" if card else "an unknown card"
    fault = [phrase("fills {} in {}'s hand with {}", place, this.who, what)]
    if short <= NEAR_TOKENS - 1:
        last = phrase("fills {}'s hand, leaving no reserve for a block or a gold", this.who)
        fault = [last] * (is_full and other.move.action != "reserve")
    yield Effect(
        "hand",
        -0.15 * short - 0.4 * is_full,
        "full" if is_full else "waste" if card else "gamble",
        fault=fault,
        without=this.changes.without_new_reserve(),
        spots=(Spot("hand", "", this.mover.seat),),
    )

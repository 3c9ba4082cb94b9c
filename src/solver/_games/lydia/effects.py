"""What a move of Lions of Lydia does, by the end of its turn as the line has it.

Each function describes `this` turn. It looks at the `other` only to choose its words, and never
knows which is better. _games/explainer.py says how the coach compares the two. What rests on later
choices in the turn is worded as "lets p1 ...". Seats count from 1, as on a `Board`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from math import inf, sqrt
from statistics import fmean
from typing import Any

from solver._games.explainer import LIKELY_CHANCE, Account, Change, Choice, Effect, Phrase, Spot
from solver._games.lydia.board import COLOURS, Board, Card, Merchant, Player
from solver._games.lydia.game import Lydia
from solver._games.lydia.parts import Parts
from solver._games.lydia.pieces import goods_words, place_words
from solver._games.lydia.turns import (
    GateOffer,
    Turn,
    best_offer,
    card_pay,
    card_score,
    gate_offers,
    is_about_to_end,
    is_at_card_limit,
    same_gain,
    with_player,
    without_card,
)
from solver._games.lydia.wording import (
    MAX_CARDS_NAMED,
    bonus_words,
    card_prize,
    is_choice_of_side,
    merchant_name,
    move_name,
    turn_names,
)
from solver._games.sentences import Prize, Span, joined, phrase, seat_name
from solver._text import listing, plural

NOTABLE_POINTS = 3  # a card that scores less is not worth a race, or saving up for
NOTABLE_GOODS = 3  # the cost of most cards
NEAR_LIMIT = 2  # a gate often gives this many of one colour
BONUS_WORTH, STUCK_WORTH, COIN_WORTH, GOOD_WORTH = 2.0, 1.2, 0.5, 0.25  # in points
NEXT_BONUS_WORTH = 1.8  # for a bonus that the next turn would earn
SECOND_CARD_WORTH = 2  # for keeping more than one card from a rival
NEAR_END = 3  # developments
NEAR_TURNS = 2  # what a line shows after more of a seat's turns rests on its example draws


def account(game: Lydia, choice: Choice) -> Account:
    this, other = (Turn(game, choice.state, each) for each in (choice.move, choice.other))
    verb, rest = move_name(this, other)
    name = phrase("{} {}", verb.capitalize(), rest)
    kinds: list[Callable[[Turn, Turn], Iterator[Effect]]] = [_ending, _cards_denied, _rivals_gates]
    if not this.end.trigger:  # or else the mover has no later turn, and only its score counts
        kinds += (
            _near_end,
            _points,
            _bonuses,
            _influence,
            _stuck,
            _bonus_saved,
            _near_limit,
            _next_bonus,
        )
        kinds += (
            _coins,
            _goods_spent,
            _income,
            _card_income,
            _purple_card,
            _merchant,
            _merchant_denied,
        )
    effects = (effect for kind in kinds for effect in kind(this, other))
    return Account(name, turn_names(this, other), this.state, effects)


# Changes that take a difference away.


def _changing(turn: Turn, change: Callable[[Board], Board]) -> Change:
    return lambda state: turn.game.pack(change(turn.game.board(state)))


def _mover_with(turn: Turn, **holdings: Any) -> Change:
    """Sets fields of the mover's `Player`."""
    return _changing(turn, lambda b: with_player(b, replace(b.players[turn.seat - 1], **holdings)))


def _goods_as_in(turn: Turn, names: Iterable[str]) -> Change:
    amounts = {name: turn.player.goods[name] for name in names}

    def change(board: Board) -> Board:
        player = board.players[turn.seat - 1]
        return with_player(board, replace(player, goods=replace(player.goods, **amounts)))

    return _changing(turn, change)


def _gains_as_in(turn: Turn) -> Change:
    """The cards and influence, and so the score."""

    def change(board: Board) -> Board:
        player = board.players[turn.seat - 1]
        player = replace(player, cards=turn.player.cards, influence=turn.player.influence)
        return with_player(replace(board, market=turn.end.market, trigger=turn.end.trigger), player)

    return _changing(turn, change)


def _card_as_in(turn: Turn, card: Card) -> Change:
    """Nobody can buy the card, and the mover has it only as it does after that turn."""

    def change(board: Board) -> Board:
        player = board.players[turn.seat - 1]
        cards = [each for each in player.cards if each.name != card.name]
        cards += [each for each in turn.player.cards if each.name == card.name]
        return with_player(without_card(board, card), replace(player, cards=tuple(cards)))

    return _changing(turn, change)


# Words.


def _name(turn: Turn, card: Card) -> Prize:
    return card_prize(turn.game, card)


def _lets(turn: Turn, action: Phrase | str) -> list[Span]:
    return phrase("lets {} {}", seat_name(turn.seat), action)


def _goods_spots(turn: Turn, names: Iterable[str]) -> tuple[Spot, ...]:
    return tuple(Spot("hand", name, turn.seat) for name in names)


def _only_here(this: Turn, other: Turn) -> list[tuple[Parts, Card]]:
    """The purchases and developments that the other turn does not make."""
    return [(move, move.card) for move in this.card_moves if move.card and not other.makes(move)]


def _gaining(this: Turn, other: Turn, move: Parts, card: Card) -> list[Span]:
    """Such as "lets p1 buy the red-red-blue card"; empty if the move's name has said that."""
    names_card = bool(this.first.card) and not is_choice_of_side(this, other)
    if move is this.first and names_card:
        return []
    also = "also " * names_card
    return _lets(this, phrase("{}{} {}", also, move.action, _name(this, card)))


def _shared_conversion(this: Turn, other: Turn) -> str | None:
    """The colour that this turn converts, if the other move leaves the same choice or a better one.

    What comes of that conversion is then no merit of this turn's first move.
    """
    ours, theirs = this.move("convert"), other.move("convert")
    if not ours or not theirs or ours is this.first or ours.place != theirs.place:
        return None
    colour, extra = str(ours.place), ours.payment.total - theirs.payment.total
    goods, other_goods = this.player.goods, other.player.goods
    is_open = (
        other_goods[colour] - extra >= goods[colour] and other_goods.coin + extra >= goods.coin
    )
    return colour if is_open else None


# The score.


def _ending(this: Turn, other: Turn) -> Iterator[Effect]:
    """The turn triggers the end of the game, or is the mover's last."""
    points = this.player.points
    if not this.end.trigger:
        yield Effect("ending", 0, contrast=phrase("lets the game go on"))
        return
    leader = max((p for p in this.end.players if p is not this.player), key=lambda p: p.points)
    name = seat_name(leader.seat)
    standing = phrase("with {} to {}'s {}", plural(points, "point"), name, str(leader.points))
    so_far = (
        phrase("{} before {}'s last turn", standing, name) if leader in this.rivals else standing
    )
    if other.end.trigger:  # the rules show that a higher score is better
        merit = [_lets(this, phrase("finish {}", so_far))]
        if gains := _only_here(this, other):
            card = max((card for _, card in gains), key=this.card_gain)
            merit.insert(0, phrase("{}, thanks to {}", merit[0], _name(this, card)))
        contrast = phrase("reaches only {}", str(points))
        if reply := _overtaking(this, leader):
            contrast = phrase("{}, and {}'s last turn can {}", contrast, name, reply)
        elif leader in this.rivals and leader.points <= points and not this.option.proven:
            contrast = phrase("{}, which {}'s last turn may overtake", contrast, name)
        yield Effect("ending", points, "count", merit, contrast=contrast, decisive=True)
        return
    # Whether ending is good depends on the rivals' last turns, which only the search can tell.
    left = phrase("{} still has a turn", name) if leader in this.rivals else []
    if reply := _overtaking(this, leader):
        left = phrase("{}, which can {}", left, reply)
    too_soon = "ends the game too soon,"
    yield Effect(
        "ending",
        20 if this.option.win > other.option.win else -20,
        "count",
        [_lets(this, phrase("end the game this turn, {}", so_far))],
        fault=[phrase("{} {}, and {}", too_soon, standing, left)] * bool(left)
        + [phrase("{} {}", too_soon, so_far)] * (not reply),
        without=_gains_as_in(other),
    )


def _overtaking(this: Turn, leader: Player) -> str:
    """Such as "make 47", if the leader trails now and wins with its last turn in the line."""
    last = this.game.board(this.game.rules.after(*this.option.line[-1]))
    points, final = this.player.points, last.players[leader.seat - 1].points
    is_passed = points < final or last.winners == (leader.seat,)
    if leader not in this.rivals or leader.points > points or not is_passed:
        return ""
    return f"make {final}{' and win the tie' * (final == points)}"


def _near_end(this: Turn, other: Turn) -> Iterator[Effect]:
    """Whoever ends the game scores its coins, and a leader gains by ending it soon."""
    player, left = this.player, this.end.target - this.player.developed
    leads = all(player.points + player.goods.coin > rival.points for rival in this.rivals)
    ahead, who = player.developed - other.player.developed, seat_name(this.seat)
    if left > NEAR_END or ahead <= 0 or other.end.trigger:
        return
    if not leads or len(player.cards) < this.end.target or left == NEAR_END:
        count = f"{player.developed} of the {this.end.target} developed cards that end the game"
        merit = [_lets(this, f"reach {count}")]
        yield Effect("near end", 1.5 * ahead, merit=merit, without=_gains_as_in(other), count=left)
    else:
        count = plural(left, "development")
        start = phrase("leaves {} {} from ending the game", who, count)
        yield Effect(
            "near end",
            NEAR_END - left + 1,
            "count",
            [phrase("{}, when {}'s coins would score too", start, who), start],
            without=_gains_as_in(other),
            count=left,
        )


def _points(this: Turn, other: Turn) -> Iterator[Effect]:
    gains, points = _only_here(this, other), plural(this.points, "point")
    contrast = phrase("scores nothing") * (this.points <= 0)
    effect = Effect("points", this.points / 2, contrast=contrast, count=this.points)
    if this.points <= 0 or this.filled:  # a bonus is the plainer cause
        yield replace(effect, worth=min(effect.worth, 0))
        return
    conceded = phrase("scores {}", points)
    if other.points > 0 and not other.filled:
        conceded = phrase("scores {} more this turn", plural(this.points - other.points, "point"))
    points += f" rather than {other.points}" * (other.points > 0)
    merit = [phrase("scores {}", points) if this.is_settled else _lets(this, f"score {points}")]
    if gains:
        move, card = max(gains, key=lambda gain: this.card_gain(gain[1]))
        if (worth := this.card_gain(card)) >= NOTABLE_POINTS and move is not this.first:
            share = f"{worth} of them " * (worth < this.points)
            merit.insert(0, phrase("{}, {}with {}", merit[0], share, _name(this, card)))
    owned = (card for card in this.before.cards if card.scoring and card in this.player.cards)
    if counter := next((c for c in owned if this.card_gain(c) > other.card_gain(c) >= 0), None):
        merit.insert(0, phrase("{}, helped by {}", merit[-1], _name(this, counter)))
    yield replace(
        effect,
        merit=merit * (this.points > other.points and bool(gains)),
        concession=conceded,
        can_wait=_why_cards_can_wait(this, other),
        without=_gains_as_in(other),
    )


def _why_cards_can_wait(this: Turn, other: Turn) -> Phrase:
    """If no rival can buy, on its next turn, the cards that only this turn gets."""
    gains = _only_here(this, other)
    bought = [card for move, card in gains if move.action == "buy"]
    if not gains or (other.card_moves and bought) or other.end.trigger:
        return []
    if not bought:
        return phrase("nobody else can develop {}'s cards", seat_name(this.seat))
    if not all(rival.shortfall(card) for rival in other.rivals for card in bought):
        return []
    who = seat_name(other.rivals[0].seat)
    nobody = phrase("{} cannot", who) if len(other.rivals) == 1 else phrase("no rival can")
    cards = "those cards" if len(bought) > 1 else "that card"
    return phrase("{} afford {}", nobody, cards)


# Bonuses.


def _is_near_limit(turn: Turn, colour: str) -> bool:
    return 0 < turn.start.resource_limit - turn.player.goods[colour] <= NEAR_LIMIT


def _tells_bonus_with_coins(this: Turn, other: Turn) -> bool:
    """A gate that also brings many coins has both told in one phrase, under the topic of coins."""
    convert, coins = this.move("convert"), max(other.player.goods.coin, this.before.goods.coin)
    if not convert or not convert.payment or _shared_conversion(this, other):
        return False
    return this.player.goods.coin - coins >= NOTABLE_GOODS


def _bonuses(this: Turn, other: Turn) -> Iterator[Effect]:
    count, limit = len(this.filled), this.start.resource_limit
    if not count:
        yield Effect("bonuses", 0, contrast=phrase("earns no bonus"), count=0)
        return
    filling = phrase(f"brings {listing(this.filled)} to {limit}, earning {bonus_words(count)}")
    worth = phrase("{} worth {}", filling, plural(this.points, "point"))
    waiting = [colour for colour in this.filled if colour not in other.filled]
    can_wait: Phrase = []
    if waiting and all(_is_near_limit(other, colour) for colour in waiting):
        can_wait = phrase(f"{listing(waiting)} can still reach {limit} later")
    yield Effect(
        "bonuses",
        BONUS_WORTH * count,
        merit=[worth] * (this.points >= 2 * count) + [filling]
        if not _tells_bonus_with_coins(this, other)
        else (),
        contrast=phrase("earns only {}", bonus_words(count) if count > 1 else "1 bonus"),
        concession=phrase("earns {}", "more bonuses" if other.filled else bonus_words(count)),
        can_wait=can_wait,
        without=_gains_as_in(other),
        count=count,
        spots=_goods_spots(this, this.filled),
    )


def _influence(this: Turn, other: Turn) -> Iterator[Effect]:
    """How the same bonuses are spent. A development saves its price, and influence has none."""
    if len(this.filled) != len(other.filled) or this.move("stop") or other.move("stop"):
        return
    step, track = this.player.influence, this.start.track
    if step > other.player.influence:
        below, stage = track[other.player.influence], track[step]
        points = stage.points - below.points
        gifts = [f"scores {plural(points, 'point')}"] * (points > 0)
        gifts += [f"allows {stage.limit or 'any number of'} cards"] * (stage.limit != below.limit)
        gifts += [f"pays {plural(stage.coins, 'coin')}"] * bool(stage.coins)
        gifts += ["frees a Lydian"] * stage.lydian
        reach = phrase(f"reaches step {step}") if this.first.action == "influence" else []
        reach = reach or _lets(this, f"reach influence {step}")
        yield Effect(
            "influence",
            2,
            merit=[phrase("{}, which {}", reach, listing(gifts))] * bool(gifts) + [reach],
            without=_mover_with(this, influence=other.player.influence),
            spots=(Spot("influence", "", this.seat),),
        )
    for move, card in _only_here(this, other)[:1]:
        price, subject = goods_words(card.cost), _gaining(this, other, move, card)
        saves = phrase("saves the {} that it would cost at the fountain", price)
        cheap = phrase("spends a bonus on what {} would buy at the fountain", price)
        counted = (each.scoring for each in this.before.cards if each.scoring)
        scored = sum(card.cost[c] for s in counted if s.counts == "goods" for c in s.of)
        saves = phrase("{}{}", saves, ". Such resources score while they are held" * bool(scored))
        is_cheap = not scored and not card.cost.coin and other.player.influence > step
        yield Effect(
            "free development",
            -1 if is_cheap else GOOD_WORTH * (card.cost.coin + scored),
            "waste" if is_cheap else "value",
            [saves] * (not subject),
            fault=[cheap] * is_cheap,
            without=_gains_as_in(other),
        )


def _stuck_words(turn: Turn, colours: Sequence[str]) -> str:
    limit, more = turn.start.resource_limit, colours[0] if len(colours) == 1 else "of them"
    return f"leaves {listing(colours)} at the cap of {limit}, so more {more} is wasted"


def _stuck(this: Turn, other: Turn) -> Iterator[Effect]:
    """A resource that stays at the limit earns no further bonus, and any more of it is lost."""
    limit, goods, theirs = this.start.resource_limit, this.player.goods, other.player.goods
    # A colour that only one turn fills is that turn's bonus, and no fault.
    colours = [c for c in COLOURS if (c in this.filled) == (c in other.filled)]
    stuck = [c for c in colours if goods[c] == limit > theirs[c]]
    freed = [c for c in colours if goods[c] < limit == theirs[c]]
    merit: list[Phrase] = []
    if freed and _shared_conversion(this, other) not in freed:
        again = f"so that {'they' if len(freed) > 1 else 'it'} can earn another bonus"
        taking = f"{listing(freed)} below the cap of {limit}, {again}"
        merit = [phrase(f"takes {taking}") if this.is_settled else _lets(this, f"get {taking}")]
    yield Effect(
        "stuck",
        -STUCK_WORTH * len(stuck),
        "full",
        merit,
        fault=[phrase(_stuck_words(this, stuck))] if stuck else (),
        without=_goods_as_in(other if freed else this, freed or stuck),
        spots=_goods_spots(this, freed or stuck),
    )


def _bonus_saved(this: Turn, other: Turn) -> Iterator[Effect]:
    """Only the other turn fills a colour, which then stays at the limit and wastes its income."""
    limit = this.start.resource_limit
    full = [c for c in other.filled if other.player.goods[c] == limit and _is_near_limit(this, c)]
    if full and not any(c not in other.filled for c in this.filled):
        keeping = f"keeps {_amounts(this, full)}, so that a bonus can still come later"
        change = _goods_as_in(other, full)
        yield Effect("bonus saved", 0.6 * len(full), "full", [phrase(keeping)], without=change)
    full = [c for c in this.filled if this.player.goods[c] == limit and _is_near_limit(other, c)]
    if full and not any(c not in this.filled for c in other.filled):
        yield Effect("bonus saved", 0, contrast=phrase(_stuck_words(this, full)))


def _amounts(turn: Turn, colours: Sequence[str]) -> str:
    return listing(f"{colour} at {turn.player.goods[colour]}" for colour in colours)


def _near_limit(this: Turn, other: Turn) -> Iterator[Effect]:
    """Resources just below the limit. Those that either turn fills are left to other topics."""
    limit = this.start.resource_limit

    def nearer(one: Turn, two: Turn) -> list[str]:
        ours, theirs = one.player.goods, two.player.goods
        colours = (c for c in COLOURS if (c in one.filled) == (c in two.filled))
        return [c for c in colours if _is_near_limit(one, c) and theirs[c] < ours[c]]

    near, far = nearer(this, other), nearer(other, this)
    if this.start.phase == "take" or not (near or far):
        return
    is_converting = this.start.phase == "convert"
    goal = "a bonus" if len(near) == 1 else "bonuses"
    keeping = f"{_amounts(this, near)}, close to {goal} at {limit}" if near else ""
    merit = phrase(f"leaves {keeping}") if this.is_settled else _lets(this, f"end with {keeping}")
    yield Effect(
        "near limit",
        0.4 * len(near),
        "nears",
        [merit] * (bool(near) and _shared_conversion(this, other) not in near),
        contrast=phrase(f"leaves {_amounts(this, far)}") if far else [],
        concession=phrase(f"keeps {_amounts(this, near)}") if near and is_converting else [],
        without=_goods_as_in(other, near),
        spots=_goods_spots(this, near),
    )


def _next_bonus(this: Turn, other: Turn) -> Iterator[Effect]:
    """What the merchants in the mover's bag would earn next turn, from the gates and its cards."""
    # After several purchases, what is left depends more on those than on the first move.
    is_open = this.start.phase == "shop" and min(len(t.card_moves) for t in (this, other)) > 1
    if this.start.phase == "take" or other.end.trigger or is_open:
        return
    bag, who = this.before.bag, seat_name(this.seat)
    pairs = [[best_offer(t.game, t.end, t.seat, m) for t in (this, other)] for m in bag]
    effect = Effect("next bonus", NEXT_BONUS_WORTH * fmean(ours.bonuses for ours, _ in pairs))

    def lead(one: GateOffer, two: GateOffer) -> tuple[int, int]:
        return one.bonuses - two.bonuses, bag.count(one.merchant)

    ours, theirs = max(pairs, key=lambda pair: lead(*pair))
    # A bonus that the other turn collects at once is not won by putting it off.
    collected = sum(c in other.filled and c not in this.filled for c in ours.filled)
    if ours.bonuses - collected > theirs.bonuses:
        count, limit = bonus_words(ours.bonuses), this.start.resource_limit
        start, convert = phrase(f"sets up {count}"), this.move("convert")
        if convert and convert.payment and convert is not this.first:
            payment = goods_words(convert.payment)
            if not _shared_conversion(this, other) or convert.place in ours.filled:
                start = _lets(this, f"convert {payment} now and set up {count}")
        elif len(this.filled) > len(other.filled):
            start = phrase(f"earns {bonus_words(len(this.filled))} and sets up {ours.bonuses} more")
        elif freed := [
            c for c in ours.filled if other.player.goods[c] == this.before.goods[c] == limit
        ]:
            start = _lets(this, f"spend {listing(freed)} below {limit} and set up {count}")
        merchant, gate = f"a {merchant_name(ours.merchant)}", place_words(ours.gate)
        held = phrase("({} in {}'s bag)", str(bag.count(ours.merchant)), who)
        filling = f"at {gate} could bring {listing(ours.filled)} to {limit} next turn"
        merit = [
            phrase("{}: {} {} {}", start, merchant, held, filling),
            phrase("{} next turn, with {} at {}", start, merchant, gate),
        ]
        player = this.player
        if (
            0 < this.end.target - player.developed <= ours.bonuses
            and len(player.cards) >= this.end.target
        ):
            merit.insert(0, phrase("{}, enough to end the game", merit[-1]))
        differing = [c for c in ours.filled if this.player.goods[c] != other.player.goods[c]]
        effect = replace(
            effect,
            kind="nears",
            merit=merit,
            also=phrase("sets up {} next turn, with {} at {}", count, merchant, gate),
            without=_goods_as_in(other, differing) if differing else _gains_as_in(other),
            spots=(Spot("gate", ours.gate), *_goods_spots(this, ours.filled)),
        )
    ours, theirs = max(pairs, key=lambda pair: lead(*pair[::-1]))
    fewer = {0: "no bonus", 1: "at most 1 bonus"}.get(
        ours.bonuses, f"at most {ours.bonuses} bonuses"
    )
    goods, other_goods = this.player.goods, other.player.goods
    if why := [c for c in theirs.filled if c not in ours.filled and goods[c] != other_goods[c]]:
        fewer = f"{_amounts(this, why)}, so that merchant earns {fewer}"
    fewer += " for that merchant" * (not why) + " at any gate" * bool(ours.bonuses)
    convert = this.move("convert")
    if convert and convert is not this.first and convert.payment and convert.place in theirs.filled:
        fewer += f", once {goods_words(convert.payment)} is converted"
    yield replace(effect, contrast=phrase(f"leaves {fewer}"))


# Goods.


def _coin_use(this: Turn, other: Turn) -> tuple[float, Phrase]:
    """The best card that only this turn's coins pay for: its worth, and "enough to buy ..."."""
    player, board, fewer = this.player, this.end, other.player.goods.coin
    if player.goods.coin > this.before.goods.coin:  # what the mover could afford already is no gain
        fewer = max(fewer, this.before.goods.coin)
    who = seat_name(this.seat)
    if is_about_to_end(board, player) or this.ends_game_next_turn:
        return 2, phrase("which would score if {} ends the game", who)
    owned = [card for card in player.cards if not card.developed]
    on_sale = [] if is_at_card_limit(board, player) else _on_sale(board)
    uses = []
    for card in (card for card in (*owned, *on_sale) if card.cost.coin):
        claim = this.claim(card, this.seat, developing=card in owned)
        is_lost = any(this.claim(card, r.seat) in this.option.won_in_line for r in this.rivals)
        is_likely = this.option.chance(*claim) >= LIKELY_CHANCE
        if turn := this.option.won_in_line.get(claim):
            is_likely = this.pays_for(card) and turn < other.option.won_in_line.get(claim, inf)
        if is_lost or not is_likely or any(move.card == card for move in other.card_moves):
            continue
        price = card.cost.coin
        verbs = ["develop"] if card in owned else ["buy"] if fewer < price else ["buy", "develop"]
        if fewer < price * len(verbs) <= player.goods.coin:
            face = this.game.box.card(card.name, developed="develop" in verbs)
            # The merchant that is taken later in the turn is not counted.
            counts_bag = card.scoring and card.scoring.counts == "bag"
            boards = [board, this.start] if counts_bag else [board]
            points = min(card_score(this.game, each, this.seat, face) for each in boards)
            worth = f"{points} points"
            if points > max(
                NOTABLE_POINTS * len(verbs), other.points * (other.place == "fountain") - 1
            ):
                use = phrase("enough to {} {}, worth {}", listing(verbs), _name(this, card), worth)
                uses.append((claim in this.option.won_in_line, points, use))
    is_shown, points, use = max(uses, key=lambda each: each[:2], default=(False, 0, []))
    spending = sorted(this.next_spending(), key=lambda move: -move.payment.coin)
    if not is_shown and fewer < sum(move.payment.coin for move in spending) <= player.goods.coin:
        dearest = [move for move in spending if move.payment.coin][:MAX_CARDS_NAMED]
        cards = [*dict.fromkeys(_name(this, move.card) for move in dearest if move.card)]
        if sum(move.payment.coin for move in dearest) <= fewer:
            return 1, phrase(f"to spend on {len(spending)} purchases or developments in one visit")
        return max(points / 3, 1), phrase("to spend on {}", joined(cards))
    if use:
        return points / 3, use
    left = board.target - player.developed
    leads = all(player.points > rival.points for rival in this.rivals)
    if left <= NEAR_END and leads and player.developed >= other.player.developed:
        return 1, phrase(
            "and {}, who leads, can end the game with {}", who, plural(left, "more development")
        )
    later, made = this.next_spending(NEAR_TURNS), other.next_spending(NEAR_TURNS)
    paid = [m for m in later if m.payment.coin and m.action == "buy"]
    paid = [m for m in paid if not any(same_gain(m, each) for each in made)]
    move = max(paid, key=lambda each: each.payment.coin, default=None)
    if move and move.card and not other.makes(move) and fewer < sum(m.payment.coin for m in later):
        return 0, phrase("which later help to buy {}", _name(this, move.card))
    scores = {
        card: min(card_score(this.game, each, this.seat, card) for each in (board, this.start))
        for card in on_sale
        if fewer < card.cost.coin <= player.goods.coin and card in _on_sale(other.end)
        if not any(this.claim(card, r.seat) in this.option.won_in_line for r in this.rivals)
    }
    if max(scores.values(), default=0) <= 0:
        return 0, []
    card = max(scores, key=scores.__getitem__)
    return 0, phrase("enough to buy {}, worth {}", _name(this, card), plural(scores[card], "point"))


def _on_sale(board: Board) -> list[Card]:
    return [card for side in board.market for card in side]


def _coins(this: Turn, other: Turn) -> Iterator[Effect]:
    coins, convert = this.player.goods.coin, this.move("convert")
    worth, use = _coin_use(this, other) if coins > other.player.goods.coin else (0, [])
    count, names = plural(coins, "coin"), ["coin"]
    start = phrase("brings {} to {}", seat_name(this.seat), count)
    if coins <= this.before.goods.coin:
        start = phrase(f"keeps {count}")
    elif not (this.is_settled or convert is this.first):
        start = _lets(this, f"end with {count}")
    if this.filled and not (convert and convert.payment) and _coins_from_influence(this):
        earned = bonus_words(len(this.filled))
        start = phrase(
            "earns {}, and influence then brings {} to {}", earned, seat_name(this.seat), count
        )
    refills: list[str] = []
    if convert and convert.payment:
        names.append(colour := str(convert.place))
        if convert is not this.first:
            start = _lets(this, f"convert {goods_words(convert.payment)} to reach {count}")
            if len(this.filled) > len(other.filled) and _tells_bonus_with_coins(this, other):
                reach = _lets(this, f"reach {count}") if use else start
                start = phrase("earns {} and {}", bonus_words(len(this.filled)), reach)
        elif not _is_near_limit(this, colour) and (how := _refill_words(this, colour)):
            refills = [how, f"One turn can still refill {colour}"]
    merit = [phrase("{}, {}", start, use)] * bool(use) + [start] * (coins > this.before.goods.coin)
    # In one visit, the other move's coins may go on a later purchase, which it could do without.
    is_optional = this.start.phase == "shop" and this.card_moves and not other.first.payment.coin
    if _shared_conversion(this, other) or is_optional:
        merit = []
    spent = sum(move.payment.coin for move in this.card_moves)
    # Coins that were spent on cards count in full against new coins, but not against saved ones.
    spent_worth = spent if other.player.goods.coin > this.before.goods.coin else spent / 2
    contrast = f"leaves only {count}" if coins else "leaves no coins"
    if spent:
        contrast = f"spends {plural(spent, 'coin')}, leaving {coins or 'none'}"
    yield Effect(
        "coins",
        COIN_WORTH * (coins + spent_worth) + worth,
        "nears" if any(span.prize for span in use) else "holdings",
        [phrase("{}. {}", first, refill) for first in merit[:1] for refill in refills] + merit,
        contrast=phrase(contrast),
        concession=phrase(f"ends with {count}") * (coins > this.before.goods.coin),
        without=_goods_as_in(other, names),
        count=coins,
        spots=_goods_spots(this, ["coin"]),
    )


def _coins_from_influence(turn: Turn) -> int:
    steps = turn.start.track[turn.before.influence + 1 : turn.player.influence + 1]
    return sum(step.coins for step in steps)


def _refill_words(turn: Turn, colour: str) -> str:
    """A sentence on how the next turn can bring a colour back to the limit; empty if it cannot."""
    for merchant in dict.fromkeys(turn.player.bag):
        for offer in gate_offers(turn.game, turn.end, turn.seat, merchant):
            if colour in offer.filled:
                where = f"A {merchant_name(merchant)} at {place_words(offer.gate)}"
                return f"{where} can still refill {colour} for a bonus"
    return ""


def _goods_spent(this: Turn, other: Turn) -> Iterator[Effect]:
    """The turn spends resources that the other keeps, by stopping or by paying another way."""
    goods, kept = this.player.goods, other.player.goods
    spent = [
        colour for colour in COLOURS if goods[colour] < kept[colour] < this.start.resource_limit
    ]
    is_same_purchase = this.first.card and same_gain(this.first, other.first)
    if this.start.phase == "shop" and spent and (other.first.action == "stop" or is_same_purchase):
        drops = listing(
            f"{colour} at {goods[colour]} rather than {kept[colour]}" for colour in spent
        )
        yield Effect(
            "goods spent",
            -GOOD_WORTH * sum(kept[colour] - goods[colour] for colour in spent),
            "waste",
            fault=[phrase(f"leaves {drops}, further from a bonus at {this.start.resource_limit}")],
            without=_goods_as_in(other, spent),
            spots=_goods_spots(this, spent),
        )


def _income(this: Turn, other: Turn) -> Iterator[Effect]:
    income, words = this.income, goods_words(this.income)
    if this.place == "fountain" and not this.card_moves and this.first.action == "place":
        cards = _on_sale(this.start)
        cards += [card for card in this.before.cards if not card.developed]
        if len(this.game.rules.moves(this.option.after)) == 1:
            is_poor = all(this.before.shortfall(card) for card in cards)
            obstacle = "has nothing to spend there" if is_poor else "can take no more cards"
            fault = phrase("earns nothing, as {} {}", seat_name(this.seat), obstacle)
            spots = (Spot("fountain", ""),)
            change = _mover_with(this, goods=this.player.goods)
            yield Effect("empty visit", -10, "waste", fault=[fault], without=change, spots=spots)
    if this.place:
        king = this.move("accept")
        with_king = ", counting the king's" * bool(king and king.income and king is not this.first)
        names = [name for name, count in income.items() if count > other.income[name]]
        yield Effect(
            "income",
            GOOD_WORTH * income.total,
            merit=[phrase(f"gives {words}{with_king}")] * bool(income),
            contrast=phrase(f"gives only {words}" if income else "gives no goods"),
            concession=phrase("gives {}", words) * bool(income and not this.move("convert")),
            without=_goods_as_in(other, names),
            count=income.total,
            spots=(Spot("gate", this.place),) * (this.place in COLOURS),
        )


def _payout(turn: Turn, card: Card) -> str:
    """Of the side that is up at the end of the turn."""
    face = next(each for each in turn.player.cards if each.name == card.name)
    merchants = listing(map(merchant_name, card.merchants), "or")
    return f"pay {goods_words(face.pays)} for a {merchants}"


def _card_income(this: Turn, other: Turn) -> Iterator[Effect]:
    """What the cards that only this turn gets will pay."""
    bag, who = this.before.bag, seat_name(this.seat)

    def held(card: Card) -> int:
        return sum(map(bag.count, card.merchants))

    def worth(card: Card) -> float:
        return 0.3 * card.pays.total * (0.5 + held(card)) * sqrt(len(card.gates))

    if not (paying := [(move, card) for move, card in _only_here(this, other) if card.pays]):
        return
    move, card = max(paying, key=lambda gain: worth(gain[1]))
    merchants = listing(map(merchant_name, card.merchants), "or")
    payout = _payout(this, card)
    if subject := _gaining(this, other, move, card):
        start = phrase("{}, which will {}", subject, payout)
    else:
        start = phrase("{} {}", "adds a card that will" if move.side else "makes that card", payout)
    such = plural(held(card), "such merchant")
    merit = [phrase("{}, and {}'s bag holds {}", start, who, such)] * bool(held(card))
    bought, otherwise = _income_cards(this), _income_cards(other)
    if bought > max(otherwise, 1) and not (this.start.phase == "shop" and other.card_moves):
        start = _lets(this, f"add {bought} income cards this turn")
        merit = [phrase("{}, such as {}", start, _name(this, card))] * bool(subject and move.side)
    contrast = phrase("adds only {}", str(bought)) * (0 < bought < otherwise)
    if not held(card) and move.side and len(this.card_moves) == 1:
        contrast = phrase("gets a card that needs a {}, and {} has none", merchants, who)
    yield Effect(
        "card income",
        sum(worth(card) for _, card in paying),
        merit=[*merit, start],
        contrast=contrast,
        without=_gains_as_in(other) if len(paying) > 1 else _card_as_in(other, card),
    )


def _purple_card(this: Turn, other: Turn) -> Iterator[Effect]:
    """What a scoring card that only this turn buys may grow to."""
    gains = _only_here(this, other)
    purple = [(*_growth(this, c), m, c) for m, c in gains if m.action == "buy" and c.scoring]
    # A card that is developed in the same turn has its growth counted in the score.
    if purple := [each for each in purple if each[3] in this.player.cards]:
        room, growth, move, card = max(purple, key=lambda each: each[0])
        now, subject = this.card_gain(card), _gaining(this, other, move, card)
        worth = f"{plural(now, 'point')} now, and {growth}"
        merit = [phrase("{}, worth {}", subject, worth) if subject else phrase(f"scores {worth}")]
        if not subject and other.card_moves and now <= other.points:  # its score is then no merit
            merit = [phrase(f"adds a card that scores {growth}")] * (room > 1)
        contrast = phrase("gets {} instead", _name(this, card)) * bool(subject)
        change = _card_as_in(other, card)
        yield Effect("purple card", room + now / 4, merit=merit, contrast=contrast, without=change)
    elif this.side and not any(move.card and move.card.scoring for move in this.card_moves):
        yield Effect("purple card", 0, contrast=phrase("gets no purple card"))


def _income_cards(turn: Turn) -> int:
    return sum(bool(m.card and m.card.pays) for m in turn.card_moves if m.action == "buy")


def _growth(turn: Turn, card: Card) -> tuple[float, str]:
    """Roughly how many more points a purple card can come to score, and how."""
    assert card.scoring
    counted, player = card.scoring.counts, turn.player
    if counted == "influence" and (steps := len(turn.start.track) - 1 - player.influence):
        most = (len(turn.start.track) - 1) // card.scoring.every * card.scoring.value + card.points
        return 1 + steps / 2, f"up to {most} as influence rises"
    if counted == "developed":
        return 2, "more as cards are developed"
    if counted == "goods" and all(
        player.goods[c] < turn.start.resource_limit for c in card.scoring.of
    ):
        return 1.5, f"more as {listing(card.scoring.of, 'or')} rises"
    if counted == "cards" and not turn.card_gain(card):
        return 1, f"more with each {listing(card.scoring.of, 'or')} card"
    return 1, "double that once developed"


# Merchants.


def _counting_card(cards: Iterable[Card], merchant: str | None) -> Card | None:
    """A purple card that scores for this merchant in the bag."""
    for card in cards:
        if card.scoring and card.scoring.counts == "bag" and merchant in card.scoring.of:
            return card
    return None


def _merchant(this: Turn, other: Turn) -> Iterator[Effect]:
    """What the merchant that is taken will do from the mover's bag."""
    merchant, player = this.first.merchant, this.player
    if this.start.phase != "take" or not merchant or merchant == other.first.merchant:
        return
    who, spots = seat_name(this.seat), (Spot("fountain", merchant),)

    def effect(topic: str, worth: float, merit: Phrase, contrast: Phrase = ()) -> Effect:
        change = _mover_with(this, bag=other.player.bag)
        return Effect(
            topic,
            worth,
            "holdings",
            [merit] * bool(merit),
            contrast=contrast,
            without=change,
            spots=spots,
        )

    if card := _counting_card(player.cards, merchant):
        points = plural(this.points, "point")
        yield effect(
            "bag score", this.points, phrase("scores {} with {}", points, _name(this, card))
        )
    elif card := _counting_card((m.card for m in this.next_spending() if m.card), merchant):
        later = phrase("will score with {}, which {} can buy next turn", _name(this, card), who)
        yield effect("bag score", NOTABLE_POINTS, later)
    offer = best_offer(this.game, this.end, this.seat, merchant)
    gain = bonus_words(offer.bonuses) if offer.bonuses else plural(offer.goods, "good")
    other_offer = best_offer(other.game, other.end, other.seat, other.first.merchant or merchant)
    if offer.bonuses == other_offer.bonuses > 0:
        gain += f" and {plural(offer.goods, 'good')}"
    gate = place_words(offer.gate)
    yield effect(
        "merchant's offer",
        offer.bonuses + GOOD_WORTH * offer.goods,
        phrase("would earn {} at {}, as the gates stand", gain, gate),
        phrase("would earn only {}", gain) if offer.goods else phrase("would earn nothing"),
    )
    pay = card_pay(player, merchant)
    full = [c for c in COLOURS if pay[c] and player.goods[c] == this.start.resource_limit]
    is_lost = bool(full) and sum(pay[colour] for colour in full) == pay.total
    less = f"gets only {goods_words(pay)} from them" if pay else "gets nothing from them"
    yield effect(
        "merchant's pay",
        0 if is_lost else 0.4 * pay.total,
        phrase("suits {}'s cards, which pay up to {} for it", who, goods_words(pay)),
        phrase(
            f"makes them pay only {listing(full)}, of which no more can be held"
            if is_lost
            else less
        ),
    )
    if merchant == "lydian":
        most = max(player.goods[colour] for colour in COLOURS)
        piles = listing([f"{most} {c}" for c in COLOURS if player.goods[c] == most], "or")
        coins = player.goods.coin
        has = f"only {plural(coins, 'coin')}" if coins else "no coins"
        others = this.before.bag.count("lydian")
        way = "more chance" if others else "a way"
        merit = phrase("gives {} {} to turn {} into coins", who, way, piles)
        if coins < NOTABLE_GOODS:
            merit = phrase("{}, and {} has {}", merit, who, has)
        yield effect("lydian", 0.4 * most / (1 + others), merit)
    else:
        no_coins = phrase("brings coins only where a Lydian already stands")
        yield effect("lydian", 0, [], no_coins * (not pay.coin and merchant != "craftsman"))
    if merchant == "craftsman":
        yield effect("craftsman", 1, phrase("lets {} copy the best merchant at a gate", who))


def _merchant_denied(this: Turn, other: Turn) -> Iterator[Effect]:
    taken = this.first.merchant
    if this.start.phase != "take" or taken in this.end.fountain or taken not in other.end.fountain:
        return
    uses: list[tuple[float, int, list[Span]]] = []
    for rival in this.rivals:
        pay = card_pay(rival, taken)
        if card := _counting_card(rival.cards, taken):
            uses.append((2, rival.seat, phrase("who scores for it with {}", _name(this, card))))
        elif pay.total > 1 and rival.bag.count(taken) < 2:
            use = phrase("whose cards pay {} for it", goods_words(pay))
            uses.append((0.3 * pay.total, rival.seat, use))
        elif taken == "lydian" and "lydian" not in rival.bag:
            uses.append((1, rival.seat, phrase("who has no Lydian to make coins with")))
    if uses:
        worth, seat, use = max(uses, key=lambda each: each[0])
        yield Effect(
            "merchant denied",
            worth,
            "denies",
            [phrase("keeps the last one from {}, {}", seat_name(seat), use)],
            without=_changing(this, lambda board: replace(board, fountain=this.end.fountain)),
            rival=seat,
            spots=(Spot("fountain", str(taken)),),
        )


# What the turn leaves to rivals.


def _cards_denied(this: Turn, other: Turn) -> Iterator[Effect]:
    """The best card that only this turn buys, and that a rival would otherwise get."""
    denials = [
        (card_score(this.game, other.end, rival.seat, card), move, card, rival)
        for move, card in _only_here(this, other)
        for rival in other.rivals
        if move.action == "buy" and (card.scoring or not rival.shortfall(card))
        if other.option.won_in_line.get(this.claim(card, rival.seat), inf) <= NEAR_TURNS
    ]
    if denials:
        points, move, card, rival = max(denials, key=lambda denial: denial[0])
        name, subject = seat_name(rival.seat), _gaining(this, other, move, card)
        start = phrase("{} before {} can", subject or "gets it", name)
        score = phrase("{}. {} would score {} with it", start, name, plural(points, "point"))
        merit = [score] * (points >= NOTABLE_POINTS) + [start]
        worth = 0.6 * points + this.card_gain(card) / 3
        if card.scoring:
            room, growth = _growth(this, card)
            worth, now = worth + room, plural(this.card_gain(card), "point")
            if card in this.player.cards:
                merit.insert(-1, phrase("{}. It scores {} now, and {}", start, now, growth))
        elif card.pays:
            worth /= 2  # most income cards have a near twin on sale
            merit.insert(-1, phrase("{}. It will {}", start, _payout(this, card)))
        if len(cards := [each for _, _, each, taker in denials if taker is rival]) > 1:
            worth += SECOND_CARD_WORTH
            both = joined(_name(this, each) for each in cards[:MAX_CARDS_NAMED])
            merit.insert(0, _lets(this, phrase("buy {} before {} can", both, name)))
        yield Effect(
            "card denied",
            worth,
            "race",
            merit,
            also=phrase("takes a card that {} would buy", name) * (not subject),
            without=_card_as_in(other, card),
            rival=rival.seat,
        )


def _convertible(board: Board, player: Player) -> tuple[int, str]:
    """The most that the player holds of a colour whose gate has a Lydian, and that colour."""
    gates = [gate.colour for gate in board.gates if "lydian" in gate.merchants]
    return max(((player.goods[colour], colour) for colour in gates), default=(0, ""))


def _rivals_gates(this: Turn, other: Turn) -> Iterator[Effect]:
    """What the next player can get from the merchants that this turn leaves at the gates."""
    if this.end.gates == other.end.gates or not this.rivals or not other.rivals:
        return
    rival = this.rivals[0]
    name = seat_name(rival.seat)
    change = _changing(this, lambda board: replace(board, gates=other.end.gates))
    held, colour = _convertible(this.end, rival)
    otherwise, other_colour = _convertible(other.end, rival)
    where = "there" if this.place == colour else f"at the {colour} gate"
    leaves, turning = f"leaves a Lydian {where}", f"turn {held} {colour} into coins"
    turning += f" rather than {otherwise} {other_colour}" * bool(otherwise)
    fault = phrase("{}, where {} can {}", leaves, name, turning)
    clears = f"clears the Lydian from the {other_colour} gate"
    merit = phrase("{}, where {} could convert {}", clears, name, f"{otherwise} {other_colour}")
    merits = [merit] * (this.place == other_colour and otherwise - held >= NOTABLE_GOODS)
    had_lydian = any(g.colour == this.place and "lydian" in g.merchants for g in this.start.gates)
    if had_lydian and other_colour and not colour:
        template = "clears the only Lydian from the gates, so {} cannot convert without placing one"
        merits.insert(0, phrase(template, name))
    yield Effect(
        "rival's coins",
        -0.3 * held - bool(colour),
        "gives",
        merits,
        fault=[fault] * (held >= NOTABLE_GOODS and held - otherwise > 1),
        without=change,
        rival=rival.seat,
        spots=(Spot("gate", colour or other_colour),),
    )
    draws: list[Merchant] = list(rival.bag)
    offers = [[best_offer(t.game, t.end, rival.seat, m) for m in draws] for t in (this, other)]
    more, less = max(zip(*offers, strict=True), key=lambda pair: pair[0].bonuses - pair[1].bonuses)
    gates = (board.gates[COLOURS.index(more.gate)] for board in (this.end, other.end))
    faults = []
    if more.bonuses > less.bonuses and len(set(gates)) > 1:
        template = "lets {} earn {} at {} with a {}, instead of {}"
        parts = bonus_words(more.bonuses), place_words(more.gate), merchant_name(more.merchant)
        faults = [phrase(template, name, *parts, str(less.bonuses or "none"))]
    yield Effect(
        "rival's bonuses",
        -BONUS_WORTH * fmean(offer.bonuses for offer in offers[0]),
        "gives",
        fault=faults,
        without=change,
        rival=rival.seat,
        spots=(Spot("gate", more.gate),),
    )
    more, less = max(zip(*offers, strict=True), key=lambda pair: pair[0].goods - pair[1].goods)
    template = "lets {} collect {} at {} with a {}, instead of at most {}"
    parts = plural(more.goods, "good"), place_words(more.gate), merchant_name(more.merchant)
    is_richer = more.goods > less.goods and more.bonuses == less.bonuses
    yield Effect(
        "rival's income",
        -GOOD_WORTH * fmean(offer.goods for offer in offers[0]),
        "gives",
        fault=[phrase(template, name, *parts, str(less.goods))] * is_richer,
        without=change,
        rival=rival.seat,
        spots=(Spot("gate", more.gate),),
    )

"""What may make one move of Lions of Lydia better than another.

Both moves are followed to the end of the turn, and the two boards are compared. A counterfactual is
one of those boards with one difference taken away. Seats count from 1, as on a `Board`.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from solver._games.explainer import LIKELY_CHANCE, Cause, CauseKind, Spot
from solver._games.lydia.board import COLOURS, Board, Card, Goods, Merchant, Player, mover_of
from solver._games.lydia.card_causes import card_denied, cards_gained, poor_purchase
from solver._games.lydia.comparison import (
    NOTABLE_POINTS,
    TurnPair,
    bonus_words,
    merchant_name,
)
from solver._games.lydia.pieces import goods_words, place_words
from solver._games.lydia.turns import (
    GateOffer,
    Turn,
    best_offer,
    card_pay,
    card_points,
    card_score,
    gate_offers,
    is_about_to_end,
    is_at_card_limit,
    prize_number,
    rivals_to_move,
    with_player,
)
from solver._games.sentences import Span, Wording, joined, phrase, seat_name
from solver._text import listing, plural

NEAR_LIMIT = 2  # a gate often gives this many of one colour
NOTABLE_GOODS = 3  # the cost of most cards


def causes(pair: TurnPair) -> Iterator[Cause]:
    """The most telling come first."""
    if pair.better.end.trigger:  # the mover has no later turn, so only its score and rivals count
        finders = [_game_ended, card_denied, _final_score, _merchant_denied, _gates_left]
    elif pair.start.phase == "bonus":  # either move allows the same conversion afterwards
        finders = [_ended_too_soon, _influence, cards_gained]
    elif pair.start.phase == "king":
        finders = [_king_moved]
    elif pair.played.place == "fountain" and pair.better.place in COLOURS:
        finders = [_ended_too_soon, _empty_fountain_visit, _gates_left, _shopping_can_wait]
    else:
        gains = [_coins, cards_gained] if pair.better.place in COLOURS else [cards_gained, _coins]
        finders = [
            _ended_too_soon, _empty_fountain_visit, _bonuses, _merchant_denied, _merchant_taken,
            card_denied, *gains, _gates_left, _resources_kept, _income, _bonus_saved, poor_purchase,
        ]  # fmt: skip
    for finder in finders:
        yield from finder(pair)


# The end of the game.


def _standing(turn: Turn) -> list[Span]:
    rivals = (player for player in turn.end.players if player is not turn.player)
    leader, points = max(rivals, key=lambda rival: rival.points), turn.player.points
    name = seat_name(leader.seat)
    return phrase("with {} to {}'s {}", plural(points, "point"), name, str(leader.points))


def _ended_too_soon(pair: TurnPair) -> Iterator[Cause]:
    played = pair.played
    if played.ends_game:
        subject = pair.played_name if played.first.triggers_end else pair.played_line
        rival, *others = rivals_to_move(played.end, pair.seat)
        who = "each rival" if others else seat_name(rival.seat)
        is_ahead = all(each.points < played.player.points for each in (rival, *others))
        yield pair.cause(
            "count",
            phrase("{} ends the game too soon, {}", subject, _standing(played)),
            phrase("{} keeps the game going", pair.better_name),
            more=phrase(", and {} still has a turn{}", who, " to overtake" * is_ahead),
            played=played.without([move for move in played.moves if move.triggers_end]),
        )


def _game_ended(pair: TurnPair) -> Iterator[Cause]:
    better, played = pair.better, pair.played
    if better.ends_game and not played.ends_game:
        contrast = phrase("after {}, {} cannot end it yet", pair.played_name, pair.mover)
        if any(move.triggers_end for move in played.possible_moves):
            contrast = phrase("the best line after {} does not end it", pair.played_name)
        ending, coins = "{} lets {} end the game this turn, {}", better.player.goods.coin
        yield pair.cause(
            "count",
            phrase(ending, pair.better_name, pair.mover, _standing(better)),
            contrast,
            more=f", as {coins} coins then score" * (coins > 1),
            better=better.without([move for move in better.moves if move.triggers_end]),
        )


def _final_score(pair: TurnPair) -> Iterator[Cause]:
    """On the mover's last turn, the rules show that a higher score is better."""
    better, played = pair.better, pair.played
    if not played.end.trigger or better.points <= played.points:
        return
    ours, theirs = (_score_sources(pair, turn) for turn in (better, played))
    source = max(ours, key=lambda each: ours[each] - theirs.get(each, 0))
    more = phrase(", thanks to {}", source if isinstance(source, str) else pair.name(source))
    finish = "on {}'s last turn, {} can finish {}"
    yield pair.cause(
        "count",
        phrase(finish, pair.mover, pair.better_name, _standing(better)),
        phrase("{} reaches only {}", pair.played_line, str(played.player.points)),
        more="" if source == better.first.card else more,
    )


def _score_sources(pair: TurnPair, turn: Turn) -> dict[Card | str, int]:
    player = turn.player
    cards, influence = card_points(player), turn.end.track[player.influence].points
    others: dict[Card | str, int] = {"influence": influence}
    others["coins"] = player.points - cards.total() - influence
    return others | {pair.game.box.card(name): points for name, points in cards.items()}


# Bonuses.


def _empty_fountain_visit(pair: TurnPair) -> Iterator[Cause]:
    better, played, player = pair.better, pair.played, mover_of(pair.start)
    if played.first.place != "fountain" or played.first.action != "place" or not better.income:
        return
    if not any(move.card for move in played.possible_moves):
        obstacle = "can afford nothing"
        if any(not player.shortfall(card) for side in pair.start.market for card in side):
            obstacle = "is at the card limit and can develop nothing"
        yield pair.cause(
            "waste",
            phrase("{} {}, so a turn at the fountain earns nothing", pair.mover, obstacle),
            phrase("{} gives {}", pair.better_name, _income_words(better)),
            better=with_player(better.end, replace(played.player, bag=better.player.bag)),
            spots=[Spot("fountain", "")],
        )


def _shopping_can_wait(pair: TurnPair) -> Iterator[Cause]:
    """Weighs all that the gate gives against the purchases, as the fountain gives none of it."""
    better, before = pair.better, mover_of(pair.start)
    gains: list[Wording] = [f"earns {bonus_words(len(better.filled))}"] * bool(better.filled)
    purpose: Wording = ""
    use, points = "", pair.played.best_shopper.points - before.points
    near = [c for c in COLOURS if better.income[c] and _is_near_limit(pair, better.player.goods[c])]
    if (convert := better.move("convert")) and convert.payment:
        colour, coins = str(convert.place), plural(better.player.goods.coin, "coin")
        gains.append(phrase("lets {} convert {} to reach {}", pair.mover, colour, coins))
        # A card that is worth less than the purchases would not explain putting them off.
        purpose = _coins_purpose(pair, max(points + 1, NOTABLE_POINTS))
        use = _coins_use(pair)
    elif better.income:
        gains.insert(0, f"gives {_income_words(better)}")
        if near and not better.filled:
            use = f", bringing {listing(near)} close to a bonus at {pair.limit}"
    if gains:
        yield pair.cause(
            "value",
            phrase("{} {}", pair.better_name, joined(gains, last=", and ")),
            _shopping_words(pair, near),
            more=purpose or use,
            shorter=use,
            better=with_player(
                better.without(better.bonus_moves), replace(before, bag=better.player.bag)
            ),
            goods=better.filled,
        )


def _shopping_words(pair: TurnPair, near_bonus: Sequence[str]) -> Wording:
    """What the fountain could score, and why that is no reason to go now."""
    played, before, shopper = pair.played, mover_of(pair.start), pair.played.best_shopper
    if not played.card_moves:
        return phrase("{} buys nothing", pair.played_line)
    gain, owned = shopper.points - before.points, card_points(before)
    adds = f"could add {plural(gain, 'point')} now" if gain > 0 else "adds no points"
    bought = [pair.game.box.card(card.name) for card in shopper.cards if card.name not in owned]
    if not bought:
        return f"developing at the fountain {adds}, but can wait"
    rivals = rivals_to_move(pair.better.end, pair.seat)
    if all(rival.shortfall(card) for rival in rivals for card in bought):
        cards = "those cards" if len(bought) > 1 else "the card"
        return f"shopping {adds}, but can wait: no rival can afford {cards}"
    if spent := [colour for colour in near_bonus if shopper.goods[colour] < before.goods[colour]]:
        return f"shopping {adds}, but sets back the bonus for {listing(spent)}"
    return f"shopping {adds}, but waiting leaves more to spend"


def _bonuses(pair: TurnPair) -> Iterator[Cause]:
    better, played = pair.better, pair.played
    spent, fewer = better.bonus_moves, len(played.filled)
    extra = len(spent) - len(played.bonus_moves)
    if extra <= 0 or len(better.filled) <= fewer:
        return
    cards = [pair.name(move.card) for move in spent if move.card]
    uses: list[Wording] = [f"reach influence {better.player.influence}"] * (len(cards) < len(spent))
    uses += [phrase("develop {} free", joined(cards))] if cards else []
    filling = f"{listing(better.filled)} to {pair.limit}, for {bonus_words(len(better.filled))}"
    subject, earned = pair.played_name, f"only {fewer}" if fewer else "no bonus"
    if played.move("decline") and played.first.action != "decline":
        subject = phrase("the best line after {}", subject)
    yield pair.cause(
        "value",
        phrase("{} brings {}", pair.better_name, filling),
        phrase("{} earns {}", subject, earned),
        more=phrase(", so {} can {}", pair.mover, joined(uses)),
        better=better.without(spent[-extra:]),
        goods=better.filled,
    )


def _influence(pair: TurnPair) -> Iterator[Cause]:
    better, played, card = pair.better, pair.played, pair.played.first.card
    if (
        better.first.action == "influence"
        and card
        and better.player.influence > played.player.influence
    ):
        step = mover_of(pair.start).influence + 1
        below, stage = pair.start.track[step - 1 : step + 1]
        gifts = [f"adds {plural(stage.points - below.points, 'point')}"] * (
            stage.points > below.points
        )
        gifts += [f"allows {stage.limit or 'any number of'} cards"] * (stage.limit != below.limit)
        gifts += [f"pays {plural(stage.coins, 'coin')}"] * bool(stage.coins)
        gifts += ["frees a Lydian"] * stage.lydian
        instead = "{} can be developed at the fountain instead, for {}"
        yield pair.cause(
            "value",
            "only a bonus can raise influence",
            phrase(instead, pair.name(card), goods_words(card.cost)),
            more=f", and step {step} of the track {listing(gifts)}" if gifts else "",
            better=better.without([better.first]),
            spots=[Spot("influence", "", pair.seat)],
        )


def _waiting_colours(pair: TurnPair) -> list[str]:
    """Those that the played turn takes to the limit, and the better one leaves just below it."""
    ours = pair.better.player.goods
    colours = (colour for colour in pair.played.filled if colour not in pair.better.filled)
    return [colour for colour in colours if _is_near_limit(pair, ours[colour])]


def _is_near_limit(pair: TurnPair, amount: int) -> bool:
    return 0 < pair.limit - amount <= NEAR_LIMIT


def _bonus_saved(pair: TurnPair) -> Iterator[Cause]:
    played = pair.played
    full = [
        colour for colour in _waiting_colours(pair) if played.player.goods[colour] == pair.limit
    ]
    if full:
        result = "when not every bonus can be used"
        if len(played.bonus_moves) >= len(played.filled):
            result = "where it sticks and any more is lost"
        waiting = f"{_amounts(pair.better.player.goods, full)}, so the bonus can still come later"
        yield pair.cause(
            "full",
            phrase("{} {} {} with {}", pair.better_name, pair.can("leave"), pair.mover, waiting),
            phrase(
                "{} takes {} to {} now, {}",
                pair.played_name,
                listing(full),
                str(pair.limit),
                result,
            ),
            better=pair.without_goods(full),
            goods=full,
        )


# Goods.


def _coins(pair: TurnPair) -> Iterator[Cause]:
    better, played = pair.better, pair.played
    ours, theirs = better.player.goods.coin, pair.goods_otherwise("coin")
    if ours <= theirs:
        return
    convert, names, purpose = better.move("convert"), ["coin"], _coins_purpose(pair)
    coins = plural(ours, "coin")
    statement = phrase("{} {} {} with {}", pair.better_name, pair.can("leave"), pair.mover, coins)
    colour = str(convert.place) if convert else ""
    if convert and convert.payment:
        if convert is better.first:
            names.append(colour)
        else:
            into = "coins" if convert.payment.total > 1 else "a coin"
            turning = f"turn {goods_words(convert.payment)} into {into}"
            turning += f", making {ours}" * (ours > convert.payment.total)
            statement = phrase("{} lets {} {}", pair.better_name, pair.mover, turning)
        if colour in pair.stuck_colours and not purpose:
            purpose = phrase(f", and frees {colour} to earn another bonus")
    if not purpose and ours - theirs < 2 and not _coins_enough_for(pair):
        return
    left = f"only {plural(theirs, 'coin')}" if theirs else "no coins"
    contrast = phrase("{} leaves {}", pair.played_line, left)
    if theirs > played.player.goods.coin:
        contrast = phrase("{} allows at most {}", pair.played_name, plural(theirs, "coin"))
    if convert is better.first and (draws := _refilling_draws(pair, colour)):
        draw = f" with a {listing(map(merchant_name, draws), 'or')}"
        draw *= set(draws) != set(better.player.bag)
        contrast = phrase(
            "{}. Either way, a {} bonus is in reach next turn{}", contrast, colour, draw
        )
    use = _coins_use(pair)
    yield pair.cause(
        "nears" if any(span.prize for span in purpose) else "holdings",
        statement,
        contrast,
        more=purpose or use,
        shorter=use,
        better=pair.without_goods(names),
        goods=["coin"],
    )


def _refilling_draws(pair: TurnPair, colour: str) -> list[Merchant]:
    """The merchants with which a colour converted near the limit still earns a bonus next turn."""
    player = pair.better.player
    if not _is_near_limit(pair, pair.played.player.goods[colour]):
        return []
    # The other colours are made full, so that they earn no bonus.
    goods = Goods(**dict.fromkeys(COLOURS, pair.limit) | {colour: player.goods[colour]})
    board = with_player(pair.better.end, replace(player, goods=goods))
    bag = dict.fromkeys(player.bag)
    return [drawn for drawn in bag if best_offer(pair.game, board, pair.seat, drawn).bonuses]


def _coin_cards(board: Board, player: Player) -> list[Card]:
    """Those that cost only coins, and that the player might yet buy or develop."""
    on_sale = [] if is_at_card_limit(board, player) else [c for side in board.market for c in side]
    cards = on_sale + [card for card in player.cards if not card.developed]
    return [card for card in cards if card.cost.coin == card.cost.total > 0]


def _coins_enough_for(pair: TurnPair) -> str:
    """What only the better turn's coins pay for, as "a purple card"; empty if nothing."""
    player = pair.better.player
    cards = _coin_cards(pair.better.end, player)
    for card in sorted(cards, key=lambda card: -card.cost.coin):
        alike = sum((each.kind, each.cost) == (card.kind, card.cost) for each in cards)
        count = min(player.goods.coin // card.cost.coin, alike)
        if count > pair.goods_otherwise("coin") // card.cost.coin:
            return f"{count} {card.kind} cards" if count > 1 else f"a {card.kind} card"
    return ""


def _coins_use(pair: TurnPair) -> str:
    """What the better turn's coins are good for, without naming a card."""
    if paid_for := _coins_enough_for(pair):
        return f", enough for {paid_for}"
    player = pair.better.player
    cards = _coin_cards(pair.better.end, player)
    kinds = sorted({card.kind for card in cards if card.cost.coin <= player.goods.coin})
    return f", to spend on {listing(kinds, 'or')} cards" if kinds else ", to spend as any colour"


def _coins_purpose(pair: TurnPair, least_points: int = NOTABLE_POINTS) -> list[Span]:
    """The end of the game, or the best likely card that only the better turn's coins pay for."""
    better, played, game = pair.better, pair.played, pair.game
    player, uses = better.player, []
    if is_about_to_end(better.end, player):
        return phrase(", which score if {} ends the game with one more development", pair.mover)
    rivals = rivals_to_move(better.end, pair.seat)
    for card in _coin_cards(better.end, player):
        is_owned = card in player.cards
        number = prize_number(game.box.numbers[card.name], is_owned)
        is_contested = not is_owned and any(
            card_score(game, better.end, rival.seat, card) >= NOTABLE_POINTS
            for rival in rivals
            if not rival.shortfall(card)
        )
        if is_contested or better.option.chance(number, pair.seat - 1) < LIKELY_CHANCE:
            continue
        for verbs in [["develop"]] if is_owned else [["buy"], ["buy", "develop"]]:
            if pair.goods_otherwise("coin") < card.cost.coin * len(verbs) <= player.goods.coin:
                face = game.box.card(card.name, developed="develop" in verbs)
                # What later choices in the turn would add to the card is not counted.
                boards = game.board(better.option.after), better.end
                points = min(card_score(game, board, pair.seat, face) for board in boards)
                # Paying twice for one card is a poor use unless each coin makes a point.
                least = max(least_points, 2 * card.cost.coin if len(verbs) > 1 else 0)
                if points >= least and not played.can_make(verbs[-1], card):
                    uses.append((points, listing(verbs), pair.name(card)))
    if not uses:
        return []
    points, verb, name = max(uses, key=lambda use: use[0])
    return phrase(", enough to {} {}, worth {} points", verb, name, str(points))


def _amounts(goods: Goods, colours: Iterable[str]) -> str:
    return listing(f"{goods[colour] or 'no'} {colour}" for colour in colours)


def _resources_kept(pair: TurnPair) -> Iterator[Cause]:
    better, player = pair.better, pair.better.player

    def keeping(colours: Sequence[str], purpose: Wording, kind: CauseKind) -> Cause:
        ours, theirs = (_amounts(turn.player.goods, colours) for turn in (better, pair.played))
        template = "{} {} {} with {}, {}"
        return pair.cause(
            kind,
            phrase(template, pair.better_name, pair.can("leave"), pair.mover, ours, purpose),
            phrase("{} leaves {}", pair.played_line, theirs),
            better=pair.without_goods(colours),
            goods=colours,
        )

    def next_bonuses(board: Board) -> int:
        return sum(best_offer(pair.game, board, pair.seat, drawn).bonuses for drawn in player.bag)

    more = [colour for colour in COLOURS if player.goods[colour] > pair.goods_otherwise(colour)]
    for card, points in zip(player.cards, player.card_points, strict=True):
        counted = card.scoring.of if card.scoring and card.scoring.counts == "goods" else ()
        if colours := [colour for colour in more if colour in counted]:
            scoring = phrase("so {} scores {}", pair.name(card), plural(points, "point"))
            yield keeping(colours, scoring, "holdings")
    near = [colour for colour in more if _is_near_limit(pair, player.goods[colour])]
    near = [colour for colour in near if colour not in pair.played.filled]
    if near and next_bonuses(better.end) > next_bonuses(pair.without_goods(near)):
        yield keeping(near, f"close to a bonus at {pair.limit}", "nears")
    if freed := pair.stuck_colours:
        freeing = f"{listing(freed)} below {pair.limit}, ready to earn another bonus"
        convert = better.move("convert")
        means = ", by turning it into coins" * bool(convert and freed == [convert.place])
        yield pair.cause(
            "full",
            phrase("{} {} {}", pair.better_name, pair.can("bring"), freeing),
            pair.stuck_words,
            more=means,
            better=pair.without_goods(freed),
            goods=freed,
        )


def _income_words(turn: Turn) -> str:
    king = turn.move("accept")
    with_king = king and king.income and king is not turn.first
    return goods_words(turn.income) + ", counting the king's" * bool(with_king)


def _income(pair: TurnPair) -> Iterator[Cause]:
    better, played = pair.better, pair.played
    if better.income.total <= played.income.total:
        return
    contrast = phrase(
        "{} gives {}{}", pair.played_name, "only " * bool(played.income), _income_words(played)
    )
    more = ""
    if waiting := _waiting_colours(pair):
        more = f", and the bonus for {listing(waiting)} can still come later"
    names = [
        name for name, held in better.player.goods.items() if held > pair.goods_otherwise(name)
    ]
    if names:
        yield pair.cause(
            "value",
            phrase("{} gives {}", pair.better_name, _income_words(better)),
            contrast,
            more=more,
            better=pair.without_goods(names),
        )


# Merchants.


def _counting_card(player: Player, merchant: str | None) -> Card | None:
    """A purple card of the player's that scores for this merchant in the bag."""
    for card in player.cards:
        if card.scoring and card.scoring.counts == "bag" and merchant in card.scoring.of:
            return card
    return None


def _merchant_denied(pair: TurnPair) -> Iterator[Cause]:
    better, played, taken = pair.better, pair.played, pair.better.first.merchant
    if (
        pair.start.phase != "take"
        or taken in better.end.fountain
        or taken not in played.end.fountain
    ):
        return
    uses = []
    for rival in rivals_to_move(played.end, pair.seat):
        card, pay = _counting_card(rival, taken), card_pay(rival, taken)
        if card:
            uses.append(
                (
                    NOTABLE_GOODS,
                    rival.seat,
                    phrase("who would score for it with {}", pair.name(card)),
                )
            )
        elif pay.total > 1 and rival.bag.count(taken) < 2 and not played.end.trigger:
            uses.append(
                (
                    pay.total,
                    rival.seat,
                    phrase("whose cards can give {} with it", goods_words(pay)),
                )
            )
        elif taken == "lydian" and "lydian" not in rival.bag and not played.end.trigger:
            uses.append((0, rival.seat, phrase("who could use it to turn resources into coins")))
    if uses:
        _, seat, use = max(uses, key=lambda each: each[0])
        yield pair.cause(
            "denies",
            phrase(
                "taking the last {} keeps it from {}, {}",
                merchant_name(taken),
                seat_name(seat),
                use,
            ),
            phrase("{} leaves the {} at the fountain", pair.played_name, merchant_name(taken)),
            played=replace(played.end, fountain=better.end.fountain),
            spots=[Spot("fountain", str(taken))],
            rival=seat,
        )


def _merchant_taken(pair: TurnPair) -> Iterator[Cause]:
    """Every merit of a merchant has the same counterfactual, so only the first is named."""
    better, played = pair.better, pair.played
    if pair.start.phase == "take" and (merit := next(_merchant_merits(pair), None)):
        yield pair.cause(
            "holdings",
            *merit,
            better=with_player(better.end, replace(better.player, bag=played.player.bag)),
            spots=[Spot("fountain", str(better.first.merchant))],
        )


def _merchant_merits(pair: TurnPair) -> Iterator[tuple[Wording, Wording]]:
    """What the better merchant does in the mover's bag, and what the other does."""
    better, played, player, mover = pair.better, pair.played, pair.better.player, pair.mover
    ours, theirs = better.first.merchant, played.first.merchant
    if not ours or not theirs or ours == theirs:
        return
    name, other = (f"a {merchant_name(merchant)}" for merchant in (ours, theirs))
    if (card := _counting_card(player, ours)) and better.points > played.points:
        scores = phrase("scores {} with {}", plural(better.points, "point"), pair.name(card))
        yield phrase("{} in the bag {}", name, scores), f"{other} scores {played.points or 'none'}"
    offer, other_offer = (
        best_offer(pair.game, turn.end, pair.seat, merchant)
        for turn, merchant in ((better, ours), (played, theirs))
    )
    earns = "as the gates stand, {} would earn {} at {}"
    if offer.bonuses > other_offer.bonuses:
        fewer = f"only {other_offer.bonuses}" if other_offer.bonuses else "none at any gate"
        bonuses = bonus_words(offer.bonuses)
        yield phrase(earns, name, bonuses, place_words(offer.gate)), f"{other} would earn {fewer}"
    pay, other_pay = card_pay(player, ours), card_pay(player, theirs)
    if pay.total > other_pay.total:
        less = "at most " * bool(other_pay) + goods_words(other_pay)
        gives = "{}'s cards can give {} when {} is placed"
        yield phrase(gives, mover, goods_words(pay), name), f"with {other} they give {less}"
    if ours == "lydian":
        converts = phrase("a Lydian lets {} turn resources into coins at any gate", mover)
        yield converts, f"{other} can do that only where a Lydian already stands"
    if ours == "craftsman":
        copies = phrase("a craftsman can copy whichever merchant at a gate pays {} best", mover)
        yield copies, f"{other} has no such choice"
    if offer.goods > other_offer.goods and offer.bonuses == other_offer.bonuses:
        goods, less = plural(offer.goods, "good"), f"{other} would earn only {other_offer.goods}"
        yield phrase(earns, name, goods, place_words(offer.gate)), less
    if ours in COLOURS and player.goods[ours] < pair.limit:
        brings = f"{name} brings {ours} at any gate"
        if theirs == "lydian":
            yield brings, "a Lydian brings no resource of its own"
        elif theirs in COLOURS and player.goods[theirs] == pair.limit:
            yield brings, f"{other} brings {theirs}, which is already full at {pair.limit}"


def _king_moved(pair: TurnPair) -> Iterator[Cause]:
    better, played, gate = pair.better, pair.played, str(pair.played.first.place)
    for rival in rivals_to_move(played.end, pair.seat):
        if gain := _rival_gain(pair, rival, gate, "king"):
            offer = "{} offers an extra {}, so {} could {}"
            yield pair.cause(
                "gives",
                phrase(offer, pair.played_name, gate, seat_name(rival.seat), gain),
                phrase("{} keeps him away from it", pair.better_name),
                played=replace(played.end, gates=better.end.gates),
                spots=[Spot("gate", gate)],
                rival=rival.seat,
            )


def _gates_left(pair: TurnPair) -> Iterator[Cause]:
    """A merchant that stays at a gate only after the played move, and helps a rival there."""
    better, played = pair.better, pair.played
    for gate, other_gate in zip(better.end.gates, played.end.gates, strict=True):
        extra = [merchant for merchant in other_gate.merchants if merchant not in gate.merchants]
        if not extra or gate.colour not in (better.place, played.place):
            continue
        merchant = merchant_name(extra[0])
        for rival in rivals_to_move(played.end, pair.seat):
            if not (gain := _rival_gain(pair, rival, gate.colour, extra[0])):
                continue
            use = phrase("{} could {}", seat_name(rival.seat), gain)
            statement = phrase("{} pairs off the {} that stands there", pair.better_name, merchant)
            contrast = phrase("if that merchant stays, {}", use)
            if gate.colour == played.place:
                statement = phrase("{} leaves the {} standing there", pair.played_name, merchant)
                contrast = phrase("thanks to it, {}", use)
            yield pair.cause(
                "gives",
                statement,
                contrast,
                played=replace(played.end, gates=better.end.gates),
                spots=[Spot("gate", gate.colour)],
                rival=rival.seat,
            )
            break


def _rival_gain(pair: TurnPair, rival: Player, gate: str, figure: str) -> str:
    """What the rival can do at the gate thanks to a merchant or the king; empty if no more."""
    if figure == "lydian":
        held = rival.goods[gate]
        open_anyway = (each.colour for each in pair.better.end.gates if figure in each.merchants)
        extra = held - max((rival.goods[colour] for colour in open_anyway), default=0)
        return f"turn {held} {gate} into coins there" if extra >= NOTABLE_GOODS else ""

    def offer(turn: Turn, drawn: Merchant) -> GateOffer | None:
        offers = gate_offers(pair.game, turn.end, rival.seat, drawn)
        return max((offer for offer in offers if offer.gate == gate), default=None)

    offers = ((offer(pair.played, drawn), offer(pair.better, drawn)) for drawn in rival.bag)
    # An offer is no gain if the better move leaves one as good at another gate.
    gains = [
        (a.bonuses > b.bonuses, a, b)
        for a, b in offers
        if a and b and a[:2] > best_offer(pair.game, pair.better.end, rival.seat, a.merchant)[:2]
    ]
    if not gains:
        return ""
    is_bonus, more, less = max(gains)
    gain, otherwise = f"{more.goods} goods", less.goods
    if is_bonus:
        gain, otherwise = bonus_words(more.bonuses), less.bonuses
    return (
        f"earn {gain} there with a {merchant_name(more.merchant)}, instead of {otherwise or 'none'}"
    )

"""The causes of a mistake in Lions of Lydia that lie in the cards bought and developed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeAlias

from solver._games.explainer import LIKELY_CHANCE, Cause, CauseKind
from solver._games.lydia.board import COLOURS, Card, mover_of
from solver._games.lydia.comparison import NOTABLE_POINTS, TurnPair, merchant_name, points_added
from solver._games.lydia.parts import Parts
from solver._games.lydia.pieces import goods_words, place_words
from solver._games.lydia.turns import (
    Turn,
    card_pay,
    card_points,
    card_score,
    is_about_to_end,
    prize_number,
    rivals_to_move,
    with_player,
    without_card,
)
from solver._games.sentences import Span, phrase, seat_name
from solver._text import listing, plural

NEAR_END = 3  # developed cards to go
# Roughly in points: a resource that can earn a bonus again, a good that cards pay for one of the
# merchants in the bag, a Lydian in the bag, and what a purple card may still gain.
COLOUR_WORTH, INCOME_WORTH, LYDIAN_WORTH, GROWTH_WORTH = 1.5, 0.7, 3, 2

Rated: TypeAlias = tuple[float, Cause]


def card_denied(pair: TurnPair) -> Iterator[Cause]:
    better, played = pair.better, pair.played
    for move in better.card_moves:
        card = move.card
        if not card or move.action != "buy" or played.can_make("buy", card):
            continue
        number = prize_number(pair.game.box.numbers[card.name], developed=False)
        for rival in rivals_to_move(played.end, pair.seat):
            points = card_score(pair.game, played.end, rival.seat, card)
            is_likely = played.option.chance(number, rival.seat - 1) >= LIKELY_CHANCE
            # The better turn may leave the rival a card that is as good.
            other = played.first.card
            leaves_as_good = (
                other
                and any(other in side for side in better.end.market)
                and rival.shortfall(other) <= rival.shortfall(card)
                and card_score(pair.game, better.end, rival.seat, other) >= points
            )
            if is_likely and points >= NOTABLE_POINTS and not leaves_as_good:
                buying = phrase("buy {}", pair.name(card))
                if move is not better.first:
                    buying = phrase("{} lets {} {}", pair.better_name, pair.mover, buying)
                danger = "can afford it and " * (not rival.shortfall(card))
                danger += f"would score {points} points with it"
                yield pair.cause(
                    "race",
                    phrase("{} before {}, who {}", buying, seat_name(rival.seat), danger),
                    phrase("{} leaves it in the market", pair.played_name),
                    played=without_card(played.end, card),
                    rival=rival.seat,
                )


def cards_gained(pair: TurnPair) -> Iterator[Cause]:
    gains = _CardGains(pair)
    if gains.moves:
        yield from gains.counted_by_purple_card()
        rated = [*gains.points(), *gains.income(), *gains.count_to_end(), *gains.colours_freed()]
        rated += *gains.lydian_freed(), *gains.number_of_cards()
        # Taking a card back closes the gap whichever merit mattered, so the worthiest goes first.
        yield from (cause for _, cause in sorted(rated, key=lambda each: -each[0]))


def poor_purchase(pair: TurnPair) -> Iterator[Cause]:
    """The played move spends on little what the better one keeps."""
    better, played, move = pair.better, pair.played, pair.played.first
    ours, theirs = better.player.goods, played.most_goods
    kept = [name for name in ours if move.payment[name] and ours[name] > theirs[name]]
    if (
        move.card
        and kept
        and not better.makes(move)
        and (move.card.cost.coin or not better.first.card)
    ):
        points = played.first_points
        result = f"adds only {plural(points, 'point')}" if points > 0 else "adds no points"
        saves = "saves coins for a better card"
        if "coin" not in kept:
            saves = f"keeps {listing(kept)} nearer to a bonus at {pair.limit}"
        if points <= move.payment.total and (
            "coin" in kept or max(ours[name] for name in kept) < pair.limit
        ):
            yield pair.cause(
                "waste",
                phrase("{} costs {}, and {}", pair.played_name, goods_words(move.payment), result),
                phrase("{} {}", pair.better_name, saves),
                better=pair.without_goods(kept),
                goods=kept,
            )


class _CardGains:
    """The merits of the purchases and developments that only the better turn makes."""

    def __init__(self, pair: TurnPair) -> None:
        self.pair, self.better, self.played = pair, pair.better, pair.played
        self.moves = [move for move in pair.better.card_moves if not pair.played.makes(move)]
        self.cards = list(dict.fromkeys(move.card for move in self.moves if move.card))
        self.kind: CauseKind = "waste" if pair.played.first.action == "stop" else "value"

    def _moves_on(self, *cards: Card) -> list[Parts]:
        return [move for move in self.moves if move.card in cards]

    def _subject(self, card: Card) -> list[Span]:
        """The better move itself, or how it leads to the card, ending in "which"."""
        pair, first = self.pair, self.better.first
        verbs = listing(move.action for move in self._moves_on(card) if move is not first)
        if not verbs:
            return pair.better_name
        other = self.played.first.card
        if card == first.card and other and self.played.can_make("develop", other):
            return phrase("buying and developing {}", pair.name(card))
        name = "it" if card == first.card else pair.name(card)
        if first.action == "develop" and verbs.startswith("buy"):
            template = "{} leaves {} free to {} {}, which"
            return phrase(template, pair.better_name, pair.mover, verbs, name)
        also = "also " * bool(first.card)
        return phrase("{} lets {} {}{} {}, which", pair.better_name, pair.mover, also, verbs, name)

    def counted_by_purple_card(self) -> Iterator[Cause]:
        """Of two purchases, the better scores more because a card that the mover owns counts it."""
        pair, better, played, card = self.pair, self.better, self.played, self.better.first.card
        if not (card in self.cards and card and played.first.card):
            return
        if better.first_points <= played.first_points or played.points > better.points:
            return
        owner = mover_of(pair.start)
        ours, theirs = (
            card_points(mover_of(pair.game.board(turn.option.after))) - card_points(owner)
            for turn in (better, played)
        )
        for purple in owner.cards:
            if purple.scoring and purple != card and ours[purple.name] > theirs[purple.name]:
                adds = "{} adds {}, as {} counts it"
                points = plural(better.first_points, "point")
                less = f"only {played.first_points}" if played.first_points > 0 else "none"
                yield pair.cause(
                    "value",
                    phrase(adds, pair.better_name, points, pair.name(purple)),
                    phrase("{} adds {}", pair.played_name, less),
                    better=better.without(self._moves_on(card)),
                )
                return

    def points(self) -> Iterator[Rated]:
        pair, better, played = self.pair, self.better, self.played
        card = max(self.cards, key=better.card_gain)
        points, lead = better.card_gain(card), better.points - played.points
        growth, obstacle = self._growth(card), self._obstacle(card)
        least = 2 if played.card_moves else 1
        if points < least or not (lead > 0 or (growth and obstacle)):
            return
        is_first = self._moves_on(card) == [better.first]
        contrast = phrase("{} {}", pair.played_line, points_added(played))
        if obstacle and (lead <= 0 or not is_first):
            contrast = obstacle
        may_change = card.scoring and card.scoring.counts in ("bag", "goods")
        is_certain = points == better.first_points if is_first else not may_change
        verb = "adds" if is_certain else "can add"
        rivals = rivals_to_move(played.end, pair.seat)
        rival = next((rival for rival in rivals if is_about_to_end(played.end, rival)), None)
        if rival and not played.first.card:
            ending = "{}, and {} is one developed card from ending the game"
            contrast, growth = phrase(ending, contrast, seat_name(rival.seat)), ""
        more = growth
        if lead > 0 and better.points > points and not (growth and contrast is obstacle):
            more = f", for {better.points} in all this turn"
        cause = pair.cause(
            self.kind,
            phrase("{} {} {}", self._subject(card), verb, plural(points, "point")),
            contrast,
            more=more,
            better=better.without(self._moves_on(card)),
        )
        yield max(lead, 0) + GROWTH_WORTH * bool(growth), cause

    def _growth(self, card: Card) -> str:
        """What makes a purple card score more later. Influence and cards are never lost."""
        scoring, top = card.scoring, len(self.pair.start.track) - 1
        if not scoring or scoring.counts in ("bag", "goods"):
            return ""
        if scoring.counts == "influence":
            most = scoring.value * (top // scoring.every) * len(self._moves_on(card))
            return f" now, and up to {most} as influence rises" * (
                most > self.better.card_gain(card)
            )
        if scoring.counts == "developed":
            return " now, and more as cards are developed"
        game, end, seat = self.pair.game, self.better.end, self.pair.seat
        grows = any(
            card_score(game, end, seat, other) > other.points
            for side in end.market
            for other in side
            if not other.scoring
        )
        return " now, and more with each such card bought" * grows

    def _obstacle(self, card: Card) -> list[Span]:
        """How the played purchase puts the card out of reach; empty if it does not."""
        pair, played = self.pair, self.played
        if not played.first.payment or played.can_make(self._moves_on(card)[-1].action, card):
            return []
        reasons = {
            "limit": "uses the last card slot",
            "side": "rules that out, as a turn's purchases come from one side",
        }
        obstacle = pair.game.board(played.option.after).obstacles.get(card.name, "")
        return phrase(
            "{} {}", pair.played_name, reasons.get(obstacle, "leaves too little for that")
        )

    def income(self) -> Iterator[Rated]:
        """Cards that pay, above all for the merchants that the mover is about to draw."""
        pair, better, played = self.pair, self.better, self.played
        before, faces = mover_of(pair.start), {card.name: card for card in better.player.cards}
        ours, theirs = (
            sum(card_pay(t.player, m).total - card_pay(before, m).total for m in t.player.bag)
            for t in (better, played)
        )
        paying = [card for card in self.cards if card.pays]
        other_pays = any(m.card and m.card.pays and not better.makes(m) for m in played.moves)
        if not paying or (other_pays and ours <= theirs):
            return

        def in_bag(card: Card, bag: tuple[str, ...] = better.player.bag) -> int:
            return sum(merchant in card.merchants for merchant in bag)

        card = max(paying, key=lambda card: in_bag(card) * faces[card.name].pays.total)
        placing = f"a {listing(map(merchant_name, card.merchants), 'or')}"
        placing += f" at {place_words(listing(card.gates, 'or'))}" * (card.gates != COLOURS)
        subject = self._subject(card)
        if self._moves_on(card) == [better.first]:
            once = "once developed, " * (better.first.action == "develop")
            subject = phrase("{}{}", once, pair.name(card))
        goods = goods_words(faces[card.name].pays)
        statement = phrase("{} gives {} when {} places {}", subject, goods, pair.mover, placing)
        held = in_bag(card, before.bag)
        supply = {0: "can take one this turn", 1: "has one"}.get(held, f"has {held} of them")
        if other_pays:
            amount = "less" if theirs else "no"
            contrast = phrase("{} adds {} income for the bag's merchants", pair.played_line, amount)
        else:
            contrast = phrase("{} adds no such income", pair.played_line)
        cause = pair.cause(
            self.kind,
            statement,
            contrast,
            more=phrase(", and {} {}", pair.mover, supply) if in_bag(card) else "",
            better=better.without(self._moves_on(*paying)),
        )
        yield max(ours - theirs, 0) * INCOME_WORTH, cause

    def count_to_end(self) -> Iterator[Rated]:
        pair, better = self.pair, self.better
        ours, theirs, target = (
            better.player.developed,
            self.played.player.developed,
            pair.start.target,
        )
        if ours > theirs and target - ours <= NEAR_END:
            at_once = mover_of(pair.start).developed + (better.first.action == "develop")
            count = f"{ours} of the {target} developed cards that end the game"
            statement = phrase("{} brings {} to {}", pair.better_name, pair.mover, count)
            if ours > at_once:
                if better.first.action == "develop":
                    template = "{} and then {} more makes {}"
                    statement = phrase(template, pair.better_name, str(ours - at_once), count)
                else:
                    later = plural(ours - at_once, "card")
                    template = "{} lets {} develop {}, making {}"
                    statement = phrase(template, pair.better_name, pair.mover, later, count)
            rivals = rivals_to_move(better.end, pair.seat)
            is_ahead = all(rival.points < better.player.points for rival in rivals)
            cause = pair.cause(
                "count",
                statement,
                phrase("{} stops at {}", pair.played_line, str(theirs)),
                more=phrase(", while {} leads", pair.mover) if is_ahead else "",
                better=better.without([move for move in self.moves if move.action == "develop"]),
            )
            yield (NEAR_END + 1 - target + ours) * (ours - theirs), cause

    def colours_freed(self) -> Iterator[Rated]:
        pair, colours = self.pair, self.pair.stuck_colours
        cards = [m.card for m in self.moves if m.card and any(m.payment[c] for c in colours)]
        if cards:
            spend = f"spend {listing(colours)}, which can then reach {pair.limit} again for a bonus"
            cause = pair.cause(
                "full",
                phrase("{} lets {} {}", pair.better_name, pair.mover, spend),
                pair.stuck_words,
                better=self.better.without(self._moves_on(*cards)),
                goods=colours,
            )
            yield COLOUR_WORTH * len(colours), cause

    def lydian_freed(self) -> Iterator[Rated]:
        pair, better, played = self.pair, self.better, self.played
        gold = [
            m.card for m in self.moves if m.card and m.card.kind == "gold" and m.action == "buy"
        ]
        frees_too = any(
            m.card and m.card.kind == "gold" and m.action == "buy" for m in played.moves
        )
        is_only_one = not frees_too and "lydian" not in (*pair.start.fountain, pair.start.drawn)
        if gold and is_only_one and better.moves[-1].merchant == "lydian":
            frees = "{} frees a Lydian that {} can take, to turn resources into coins"
            cause = pair.cause(
                self.kind,
                phrase(frees, self._subject(gold[0]), pair.mover),
                phrase("{} frees none", pair.played_line),
                better=with_player(better.end, replace(better.player, bag=played.player.bag)),
            )
            yield LYDIAN_WORTH, cause

    def number_of_cards(self) -> Iterator[Rated]:
        pair, better, played = self.pair, self.better, self.played
        if len(better.card_moves) > max(len(played.card_moves), 1):
            other = f"only {_card_counts(played, 's')}" if played.card_moves else "gets none"
            ours, theirs = (
                len({move.card for move in turn.card_moves if move.card and move.card.pays})
                for turn in (better, played)
            )
            if ours <= theirs and better.points < played.points:
                return
            cause = pair.cause(
                "chain",
                phrase(
                    "{} lets {} {} this turn", pair.better_name, pair.mover, _card_counts(better)
                ),
                phrase("{} {}", pair.played_line, other),
                more=f", and {ours} of them give goods on later turns" * (ours > max(theirs, 1)),
                better=better.without(self.moves),
            )
            yield max(ours - theirs, 0) * INCOME_WORTH, cause


def _card_counts(turn: Turn, ending: str = "") -> str:
    """As "buy 2 cards and develop 1". `ending` follows each verb."""
    (verb, count), *others = sorted(Counter(move.action for move in turn.card_moves).items())
    rest = (f"{verb}{ending} {count}" for verb, count in others)
    return listing([f"{verb}{ending} {plural(count, 'card')}", *rest])

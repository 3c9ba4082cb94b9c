"""The prizes of Lions of Lydia, and facts about a position."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from solver._games.explainer import Decision, Explainer, Prize
from solver._games.game import Steps
from solver._games.lydia.board import card_of
from solver._games.lydia.components import Card, Kind
from solver._games.lydia.game import Lydia
from solver._games.lydia.pieces import (
    COIN,
    FOUNTAIN,
    count,
    goods_words,
    members,
    merchant_words,
    spread,
)
from solver._games.lydia.table import Phase, Step, Verb
from solver._text import listing, plural

DEVELOPED = 64  # added to a card's number, for its development as a prize
_CLAIMS = {Verb.BUY: 0, Verb.DEVELOP: DEVELOPED, Verb.DEVELOP_FREE: DEVELOPED}
_OFFSETS = {verb.value: offset for verb, offset in _CLAIMS.items()}
_WORTH = {Kind.START: 1.0, Kind.SILVER: 1.5, Kind.GOLD: 3.0, Kind.PURPLE: 4.0}


class LydiaExplainer(Explainer):
    game: Lydia

    own_outcomes = range(Step(Verb.DRAW).number, Step(Verb.KEEP).number)

    def choice_key(self, steps: Steps) -> Hashable:
        step = Step.of(steps[0])
        return step._replace(detail=0) if step.verb in _CLAIMS else step

    def prizes(self, state: bytes) -> dict[int, Prize]:
        """Only a card that is owned already counts for its development too."""
        table, cards = self.game.variant.unpack(state), self.game.variant.parts.cards
        owned = members(sum(seat.cards & ~seat.developed for seat in table.seats))
        found = {number: _prize(cards[number], False) for number in members(sum(table.sides))}
        return found | {DEVELOPED + number: _prize(cards[number], True) for number in owned}

    def claims(self, decisions: Sequence[Decision], end: bytes) -> Iterator[tuple[int, Decision]]:
        for decision in decisions:
            if (offset := _OFFSETS.get(decision[2] >> 12)) is not None:
                yield offset + (decision[2] & 63), decision

    def shortfall(self, state: bytes, seat: int, prize: int) -> int | None:
        table, (developing, number) = self.game.variant.unpack(state), divmod(prize, DEVELOPED)
        player, cost = table.seats[seat], self.game.variant.parts.cards[number].cost
        if not (player.cards & ~player.developed if developing else sum(table.sides)) >> number & 1:
            return None
        gaps = [count(cost, good) - count(player.goods, good) for good in range(COIN + 1)]
        return max(sum(max(gap, 0) for gap in gaps[:COIN]) + gaps[COIN], 0)

    def is_opening(self, state: bytes) -> bool:
        seats = self.game.variant.unpack(state).seats
        return not any(seat.cards.bit_count() > 1 or seat.developed for seat in seats)

    def after_null_move(self, state: bytes) -> bytes:
        """A turn cannot be dropped halfway, since the bag must be refilled. It is spent idly."""
        variant, rules = self.game.variant, self.game.rules
        start = table = variant.unpack(state)
        idle = [
            *map(Step, (Verb.KEEP, Verb.DECLINE, Verb.CONVERT, Verb.STOP)),
            Step(Verb.PLACE, FOUNTAIN),
            Step(Verb.TAKE, FOUNTAIN, start.drawn),
        ]
        while table.turn == start.turn and table.phase is not Phase.OVER:
            steps = [(step.number,) for step in variant.legal(state) if step in idle]
            state = rules.after(state, steps[0] if steps else rules.greedy_move(state, 0))
            table = variant.unpack(state)
        return state

    def holding_differences(self, state: bytes, better: Steps, played: Steps) -> list[str]:
        unpack, seat = self.game.variant.unpack, self.game.rules.to_act(state)
        ours, theirs = (unpack(self.game.rules.after(state, m)) for m in (better, played))
        mine, other, facts = ours.seats[seat], theirs.seats[seat], []
        if ours.trigger != theirs.trigger:
            facts.append("triggers the end" if ours.trigger else "does not end the game yet")
        if Step.of(better[0]).verb in (Verb.PLACE, Verb.ACCEPT) and ours.bonuses > theirs.bonuses:
            facts.append("brings a resource to 6, for a bonus")
        if mine.influence > other.influence:
            facts.append(f"reaches influence {mine.influence}")
        if mine.bag != other.bag:
            facts.append(f"makes the bag {_bag(mine.bag)}, not {_bag(other.bag)}")
        if mine.goods != other.goods:
            held, otherwise = goods_words(mine.goods), goods_words(other.goods)
            facts.append(f"leaves {held} in hand, not {otherwise}")
        return facts


def _prize(card: Card, developed: bool) -> Prize:
    face = card_of(card, developed)
    words = f"the {face.kind} card that costs {goods_words(card.cost)} ({face.words})"
    if not developed:
        return Prize("card", face, words, card.name, "", _WORTH[card.kind], "good")
    words, label = f"the developed side of {words}", f"{card.name} developed"
    return Prize("development", face, words, label, "", _WORTH[card.kind], "good")


def _bag(bag: int) -> str:
    return listing(plural(n, merchant_words(one)) for one, n in Counter(spread(bag)).items())

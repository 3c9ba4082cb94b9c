"""The prizes of Lions of Lydia, and facts about a position."""

from collections.abc import Hashable, Iterator, Sequence

from solver._games.contract import Steps
from solver._games.explainer import Decision, Explainer, Prize
from solver._games.lydia.cards import Kind
from solver._games.lydia.game import Lydia
from solver._games.lydia.pieces import COIN, FOUNTAIN, GOODS, MERCHANTS, count, members
from solver._games.lydia.table import Phase, Step, Verb

DEVELOPED = 64  # added to a card's number, for its development as a prize
_CLAIMS = {Verb.BUY: 0, Verb.DEVELOP: DEVELOPED, Verb.DEVELOP_FREE: DEVELOPED}
_OFFSETS = {verb.value: offset for verb, offset in _CLAIMS.items()}
_WORTH = {Kind.START: 1.0, Kind.SILVER: 1.5, Kind.GOLD: 3.0, Kind.PURPLE: 4.0}


class LydiaExplainer(Explainer):
    game: Lydia

    personal = range(Step(Verb.DRAW).number, Step(Verb.KEEP).number)

    def choice(self, steps: Steps) -> Hashable:
        step = Step.of(steps[0])
        return step._replace(detail=0) if step.verb in _CLAIMS else step

    def prizes(self, state: bytes) -> dict[int, Prize]:
        """Only a card that is owned already counts for its development too."""
        table, cards, found = self.game.variant.unpack(state), self.game.variant.parts.cards, {}
        for number in members(sum(table.sides)):
            name, kind = cards[number].name, cards[number].kind
            found[number] = Prize("card", name, name, "", _WORTH[kind], "good")
        for number in members(sum(seat.cards & ~seat.developed for seat in table.seats)):
            name, worth = cards[number].name, _WORTH[cards[number].kind]
            prize = Prize("development", name, f"{name} developed", "", worth, "good")
            found[DEVELOPED + number] = prize
        return found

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

    def passed(self, state: bytes) -> bytes:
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

    def contrasts(self, state: bytes, better: Steps, played: Steps) -> list[str]:
        unpack, seat = self.game.variant.unpack, self.game.rules.to_act(state)
        ours, theirs = (unpack(self.game.rules.after(state, m)) for m in (better, played))
        mine, other, facts = ours.seats[seat], theirs.seats[seat], []
        if ours.trigger != theirs.trigger:
            facts.append("it triggers the end" if ours.trigger else "it does not end the game yet")
        if Step.of(better[0]).verb in (Verb.PLACE, Verb.ACCEPT) and ours.bonuses > theirs.bonuses:
            facts.append("it brings a resource to 6, for a bonus")
        if mine.influence > other.influence:
            facts.append(f"it reaches influence {mine.influence}")
        if mine.bag != other.bag:
            bags = MERCHANTS.repeated(mine.bag), MERCHANTS.repeated(other.bag)
            facts.append(f"it makes the bag {bags[0]}, not {bags[1]}")
        if mine.goods != other.goods:
            goods = [GOODS.counted(one.goods) if one.goods else "nothing" for one in (mine, other)]
            facts.append(f"it leaves {goods[0]} in hand, not {goods[1]}")
        return facts

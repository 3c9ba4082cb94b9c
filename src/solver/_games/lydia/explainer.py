"""Facts about a position of Lions of Lydia."""

from solver._games.contract import Steps
from solver._games.explainer import Explainer
from solver._games.lydia.game import Lydia
from solver._games.lydia.pieces import GOODS, MERCHANTS, covers, members
from solver._games.lydia.table import Phase, Seat, Step, Table, Verb
from solver.text import listing, plural


class LydiaExplainer(Explainer):
    game: Lydia

    def threat(self, state: bytes, seat: int) -> str:
        table = self.game.variant.unpack(state)
        rival = table.seats[seat]
        left = self.game.variant.target - rival.developed.bit_count()
        names = self._within_means(table, rival)
        more = [plural(len(names) - 2, "other card")] if len(names) > 3 else names[2:]
        means = f"can afford {listing(names[:2] + more)}" if names else "can afford no card"
        if table.trigger:
            return means
        return f"{means}, and ends the game by developing {left} more"

    def _within_means(self, table: Table, seat: Seat) -> list[str]:
        """The cards that the seat could pay to buy or develop, dearest first."""
        parts = self.game.variant.parts
        room = seat.cards.bit_count() < parts.track[seat.influence].limit
        open_cards = members((sum(table.sides) if room else 0) | seat.cards & ~seat.developed)
        cards = [
            parts.cards[number]
            for number in open_cards
            if any(covers(seat.goods, paid) for paid in parts.cards[number].payments)
        ]
        return [card.name for card in sorted(cards, key=lambda card: -card.kind)]

    def reasons(self, state: bytes, better: Steps, played: Steps) -> list[str]:
        unpack, seat = self.game.variant.unpack, self.game.rules.to_act(state)
        ours, theirs = (unpack(self.game.rules.after(state, m)) for m in (better, played))
        mine, other = ours.seats[seat], theirs.seats[seat]
        facts = super().reasons(state, better, played)
        if ours.trigger != theirs.trigger:
            facts.append("it triggers the end" if ours.trigger else "it does not end the game yet")
        if Step.of(better[0]).verb in (Verb.PLACE, Verb.ACCEPT) and ours.bonuses > theirs.bonuses:
            facts.append("it brings a resource to 6, for a bonus")
        if ours.phase is Phase.SHOP and theirs.phase is not Phase.SHOP:
            facts += [f"it allows buying or developing {n}" for n in self._within_means(ours, mine)]
        if mine.developed.bit_count() > other.developed.bit_count():
            facts.append(f"it makes {plural(mine.developed.bit_count(), 'developed card')}")
        if mine.influence > other.influence:
            facts.append(f"it reaches influence {mine.influence}")
        lost = self._within_means(theirs, other)
        facts += [f"it affords {n}" for n in self._within_means(ours, mine) if n not in lost][:1]
        if mine.bag != other.bag:
            bags = MERCHANTS.repeated(mine.bag), MERCHANTS.repeated(other.bag)
            facts.append(f"it makes the bag {bags[0]}, not {bags[1]}")
        if mine.goods != other.goods:
            facts.append(f"it leaves {GOODS.counted(mine.goods)}, not {GOODS.counted(other.goods)}")
        return facts

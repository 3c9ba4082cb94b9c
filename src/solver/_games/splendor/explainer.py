"""Splendor's prizes, and facts that a player can check by counting gems."""

from bisect import bisect_left
from collections.abc import Hashable, Iterator, Sequence

from solver._core.games import splendor as core
from solver._games.contract import Played, Steps
from solver._games.explainer import Decision, Explainer, Prize
from solver._games.splendor.cards import CARDS, NAMES, NOBLE_POINTS, card_words
from solver._games.splendor.game import Splendor
from solver._games.splendor.gems import COLOURS, GOLD, counted, counts, lacking, total
from solver._games.splendor.table import UNKNOWN_CARD
from solver.text import plural

FIRST_NOBLE = len(CARDS)  # among prizes, the nobles follow the cards
BONUS_WORTH = 0.7  # in points


class SplendorExplainer(Explainer):
    game: Splendor

    def choice(self, steps: Steps) -> Hashable:
        return steps[0]

    def prizes(self, state: bytes) -> dict[int, Prize]:
        table, found = self.game.table(state), {}
        for card in (*table.face_up, *(card for seat in table.seats for card in seat.known)):
            name, points = NAMES[card], CARDS[card].points
            detail = f"{COLOURS[CARDS[card].bonus]}, {plural(points, 'point')}"
            found[card] = Prize("card", name, name, detail, points + BONUS_WORTH, "token")
        for place in table.nobles:
            name = counted(self.game.variant.nobles[place])
            prize = Prize("noble", name, f"noble {name}", "", NOBLE_POINTS, "card")
            found[FIRST_NOBLE + place] = prize
        return found

    def claims(self, decisions: Sequence[Decision], end: bytes) -> Iterator[tuple[int, Decision]]:
        for decision in decisions:
            if decision[2] >> 12 == core.BUY:
                yield decision[2] & 127, decision
        # A noble comes without a step of its own, so look for the first state that lacks it.
        for place in self._nobles(decisions[0][3]) - self._nobles(end):
            gone = bisect_left(decisions, True, key=lambda one: place not in self._nobles(one[3]))
            yield FIRST_NOBLE + place, decisions[gone - 1]

    def _nobles(self, state: bytes) -> set[int]:
        return set(self.game.rules.unpack(state)[1])

    def shortfall(self, state: bytes, seat: int, prize: int) -> int | None:
        table = self.game.table(state)
        player = table.seats[seat]
        if (place := prize - FIRST_NOBLE) in table.nobles:
            return total(lacking(self.game.variant.nobles[place], player.bonuses))
        return player.short(prize) if prize in (*table.face_up, *player.known) else None

    def is_opening(self, state: bytes) -> bool:
        return not any(seat.bonuses or seat.points for seat in self.game.table(state).seats)

    def passed(self, state: bytes) -> bytes:
        table = self.game.table(state)
        return self.game.pack(table._replace(turn=(table.turn + 1) % len(table.seats), passes=0))

    def deed(self, state: bytes, steps: Steps) -> str:
        game, seat, parts = self.game, self.game.table(state).turn, self.game.parts(state, steps)
        if parts.action not in ("buy", "reserve") or parts.card is None:
            return game.describe(state, steps) * (parts.action != "pass")
        card = card_words(steps[0] & 127)
        card += f" with noble {parts.noble.name}" if parts.noble else ""
        points = game.scores(game.rules.after(state, steps))[seat]
        if parts.action == "buy" and points >= game.variant.target:
            return f"reach {points} points by buying {card}"
        return f"{parts.action} {card}"

    def contrasts(self, state: bytes, better: Steps, played: Steps) -> list[str]:
        game, seat = self.game, self.game.table(state).turn
        mine, other = (game.table(game.rules.after(state, m)).seats[seat] for m in (better, played))
        gold = counts(mine.tokens)[GOLD] - counts(other.tokens)[GOLD]
        tokens = total(mine.tokens) - total(other.tokens)
        facts = {
            "it adds a lasting bonus": total(mine.bonuses) > total(other.bonuses),
            f"it keeps {gold} more gold": gold > 0,
            f"it leaves {plural(tokens, 'more token')}": tokens > 0,
            "it keeps a place in hand free": len(mine.reserved) < len(other.reserved),
        }
        return [fact for fact, holds in facts.items() if holds]

    def recall(self, before: bytes, played: Played | None, later: bytes) -> bytes:
        first = played.events[0].steps[0] if played else 0
        bought = first & 127 if first >> 12 == core.BUY else None
        table = self.game.table(before)
        table = table if bought is None else table.showing(bought)
        for seat, then in enumerate(self.game.table(later).seats):
            hand = table.seats[seat].reserved
            kept = [
                place
                for place, held in enumerate(hand)
                if held >= UNKNOWN_CARD or held % core.HIDDEN != bought
            ]
            for place, held in zip(kept, then.reserved, strict=False):
                card = held % core.HIDDEN
                named = core.HIDDEN <= held < UNKNOWN_CARD and not table.place_of(card)
                if named and hand[place] == UNKNOWN_CARD + CARDS[card].level:
                    table = table.revealed(seat, place, card)
        return self.game.rules.pack(table)

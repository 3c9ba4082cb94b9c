"""Splendor's prizes, and facts that a player can check by counting gems."""

import re
from bisect import bisect_left
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from solver._core.games.splendor import rules as core
from solver._games.explainer import Decision, Explainer, Prize
from solver._games.game import Played, Steps
from solver._games.presentation import Line
from solver._games.splendor import terminal
from solver._games.splendor.board import Board, card_of, noble_of
from solver._games.splendor.cards import CARDS
from solver._games.splendor.game import Splendor
from solver._games.splendor.gems import GOLD, counts, in_words, lacking, total
from solver._games.splendor.moves import action_of
from solver._games.splendor.table import UNKNOWN_CARD
from solver._text import plural

if TYPE_CHECKING:
    from solver._games import board as boards

_END_OF_TURN = re.compile(" (?:return|noble) ")  # in a move's notation
FIRST_NOBLE = len(CARDS)  # among prizes, the nobles follow the cards
BONUS_WORTH = 0.7  # in points


class SplendorExplainer(Explainer):
    game: Splendor

    def choice_key(self, steps: Steps) -> Hashable:
        return steps[0]

    def before_draw(self, state: bytes, steps: Steps) -> str | None:
        """A card is replaced at once. Tokens go back, and a noble visits, as the turn ends."""
        game = self.game
        action, *choices = _END_OF_TURN.split(game.spell(state, steps))
        if not choices or action.startswith("take"):
            return None
        replaced = game.rules.chances(game.rules.after(state, steps))
        return action if replaced or game.parts(state, steps).source == "deck" else None

    def pending_board(self, state: bytes, steps: Steps, after: bytes) -> Board:
        before, board = self.game.board(state), self.game.board(after)
        parts, players, seat = self.game.parts(state, steps), list(board.players), before.mover
        mover = players[seat - 1]
        points = mover.points - (parts.noble.points if parts.noble else 0)
        players[seat - 1] = replace(mover, tokens=mover.tokens + parts.returned, points=points)
        return replace(
            before,
            market=board.market,
            decks=board.decks,
            gone=board.gone,
            bank=board.bank - parts.returned,
            players=tuple(players),
        )

    def board_lines(self, board: "boards.Board") -> list[Line]:
        assert isinstance(board, Board)
        return terminal.lines(board)

    def prizes(self, state: bytes) -> dict[int, Prize]:
        table, nobles = self.game.table(state), self.game.variant.nobles
        cards = (*table.face_up, *(card for seat in table.seats for card in seat.known))
        found = {card: _card(card) for card in cards}
        return found | {FIRST_NOBLE + place: _noble(nobles[place]) for place in table.nobles}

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

    def after_null_move(self, state: bytes) -> bytes:
        table = self.game.table(state)
        return self.game.pack(table._replace(turn=(table.turn + 1) % len(table.seats), passes=0))

    def action_phrase(self, state: bytes, steps: Steps) -> list[str | Prize]:
        game, table, turn = self.game, self.game.table(state), action_of(steps[0])
        if turn.deck is not None:
            return [f"reserve the top card of deck {turn.deck + 1}"]
        if turn.card is None:
            return [f"take {in_words(turn.taken)}"] if turn.taken else []
        after, verb = game.rules.after(state, steps), f"{turn.verb} "
        if turn.verb == "buy" and (points := game.scores(after)[table.turn]) >= game.variant.target:
            verb = f"reach {points} points by buying "
        deed: list[str | Prize] = [verb, _card(turn.card)]
        for place in self._nobles(state) - self._nobles(after):
            deed += " with ", _noble(game.variant.nobles[place])
        return deed

    def holding_differences(self, state: bytes, better: Steps, played: Steps) -> list[str]:
        game, seat = self.game, self.game.table(state).turn
        mine, other = (game.table(game.rules.after(state, m)).seats[seat] for m in (better, played))
        gold = counts(mine.tokens)[GOLD] - counts(other.tokens)[GOLD]
        tokens = total(mine.tokens) - total(other.tokens)
        facts = {
            "adds a lasting bonus": total(mine.bonuses) > total(other.bonuses),
            f"keeps {gold} more gold": gold > 0,
            f"leaves {plural(tokens, 'more token')}": tokens > 0,
            "keeps a place in hand free": len(mine.reserved) < len(other.reserved),
        }
        return [fact for fact, holds in facts.items() if holds]

    def with_later_secrets(self, before: bytes, played: Played | None, later: bytes) -> bytes:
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


def _card(card: int) -> Prize:
    face = card_of(card)
    sort = f"{face.points}-point {face.bonus}" if face.points else face.bonus
    words = f"the {sort} card that costs {in_words(CARDS[card].cost)}"
    detail = f"{face.bonus}, {plural(face.points, 'point')}"
    return Prize("card", face, words, face.name, detail, face.points + BONUS_WORTH, "token")


def _noble(needs: int) -> Prize:
    face, words = noble_of(needs), f"the noble who needs {in_words(needs)}"
    return Prize("noble", face, words, f"noble {face.name}", "", face.points, "card")

"""What advice and reviews need to know of City of Glass: its prizes, and facts about a position."""

from collections.abc import Iterator, Sequence

from solver._core.games.glass import rules as core
from solver._games.explainer import Decision, Explainer, Prize
from solver._games.game import Steps
from solver._games.glass.board import Board, Card, Contract, cards_in
from solver._games.glass.game import Glass
from solver._text import plural

_FAME_WORTH = 3  # a point of Fame is worth about this many points of experience
_FIRST_NOBLE_PRIZE = 2 * core.MAX_CARDS  # above the number of any contract's face


class GlassExplainer(Explainer):
    """A prize is numbered by its face, so that two copies of a card on show are one prize."""

    game: Glass

    own_outcomes = core.ROLL_STEPS
    score_unit = "Fame point"

    def prizes(self, state: bytes) -> dict[int, Prize]:
        cards = self._cards_on_show(self.game.board(state))
        return {number: self._prize(card) for number, card in cards.items()}

    def _cards_on_show(self, board: Board) -> dict[int, Card]:
        cards = cards_in((*board.contracts, *board.nobles)).values()
        return {self._prize_number(card): card for card in cards}

    def _prize_number(self, card: Card) -> int:
        if isinstance(card, Contract):
            return self.game.contracts.number_of(card)
        return _FIRST_NOBLE_PRIZE + self.game.nobles.number_of(card)

    def _prize(self, card: Card) -> Prize:
        if isinstance(card, Contract):
            gain = card.experience
            detail = f"for {self.game.experience.spell(gain)}"
            return Prize("contract", card, card.words, card.name, detail, gain.total, "material")
        label, detail, worth = f"noble {card.name}", f"{card.fame} Fame", _FAME_WORTH * card.fame
        return Prize("noble", card, card.words, label, detail, worth, "experience point")

    def claims(self, decisions: Sequence[Decision], end: bytes) -> Iterator[tuple[int, Decision]]:
        """Only the cards on show at the first decision count, and not those that replace them."""
        board = self.game.board(decisions[0][3])
        unclaimed = {"contracts": cards_in(board.contracts), "nobles": cards_in(board.nobles)}
        for decision in decisions:
            _, _, step, state = decision
            if core.action_of(step) in ("complete", "befriend", "bribe"):
                move = self.game.parts(state, (step,))
                assert move.row and move.slot
                card = unclaimed[move.row].pop(move.slot, None)
                if card and move.action != "bribe":
                    yield self._prize_number(card), decision

    def shortfall(self, state: bytes, seat: int, prize: int) -> int | None:
        board = self.game.board(state)
        card = self._cards_on_show(board).get(prize)
        return sum(board.players[seat].lacks(card).counts()) if card else None

    def turn_number(self, first: Decision, decision: Decision) -> int:
        """In a solo game the mover never changes, so the turns are counted by the round."""
        if self.game.rules.seats > 1:
            return super().turn_number(first, decision)
        return 1 + self._round(decision[3]) - self._round(first[3])

    def _round(self, state: bytes) -> int:
        _, _, round_, *_ = self.game.rules.progress(state)
        return round_

    def is_opening(self, state: bytes) -> bool:
        players = self.game.board(state).players
        return not any(player.points or player.experience for player in players)

    def after_null_move(self, state: bytes) -> bytes | None:
        return self.game.rules.after_null_move(state) if self.game.rules.seats > 1 else None

    def last_round_sentence(self, state: bytes, best: Steps) -> str:
        if self.game.rules.seats > 1:
            return f"{self.game.target} Fame wins at once."
        left = core.SOLO_TURNS - self._round(state)
        return f"{plural(left, 'turn')} to go after this." if left else "This is the last round."

    def holding_differences(self, state: bytes, better: Steps, played: Steps) -> list[str]:
        game, facts = self.game, []
        boards = [game.board(game.rules.after(state, steps)) for steps in (better, played)]
        if_better, if_played = (board.players[game.rules.to_decide(state)] for board in boards)
        if extra := if_better.experience.beyond(if_played.experience):
            facts.append(f"gains {game.experience.words(extra)} of experience")
        # Materials cannot be compared while dice are still to be rolled or taken.
        kept = if_better.materials.total - if_played.materials.total
        if kept > 0 and not any(board.dice_in_hand for board in boards):
            facts.append(f"leaves {plural(kept, 'more material')}")
        return facts

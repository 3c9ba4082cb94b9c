"""A City of Glass state with one thing changed, for the coach to test whether that thing matters.

Seats and slots count from 1.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from solver._core.games.glass import rules as core
from solver._games.glass.board import Amounts, Board, Contract, Noble, RowName
from solver._games.glass.game import Glass

_MATERIALS, _EXPERIENCE, _FAME, _BIDS = range(4)  # the entries of a seat in `GlassRules.pack`
_DECKS: dict[RowName, str] = {"contracts": "contract_deck", "nobles": "noble_deck"}


class Counterfactual:
    """A state that is being changed. Each method returns the object, and `state` ends the chain."""

    def __init__(self, game: Glass, state: bytes) -> None:
        self._game, rules = game, game.rules
        nobles, contracts = rules.rows(state)
        completed, befriended, bribed = rules.discards(state)
        phase, mover, round_, dice_in_hand, dice, owes = rules.progress(state)
        self._fields: dict[str, Any] = {  # the arguments of `GlassRules.pack`
            "nobles": nobles,
            "contracts": contracts,
            "noble_deck": self._deck_left("nobles", nobles, befriended + bribed),
            "contract_deck": self._deck_left("contracts", contracts, completed),
            "bribed": bribed,
            "seats": [list(seat) for seat in rules.holdings(state)],
            "mover": mover,
            "round": round_,
            "phase": phase,
            "dice_in_hand": dice_in_hand,
            "dice": dice,
            "owes": owes,
        }

    def _deck_left(self, row: RowName, faces: Sequence[int], gone: Sequence[int]) -> list[int]:
        deck = self._game.deck(row)
        copies = deck.full()
        copies.subtract([*gone, *(face // deck.max_faces for face in faces if face in deck.cards)])
        return list(copies.elements())

    def nobles_in_deck(self) -> list[Noble]:
        return [self._game.nobles.cards[design] for design in self._fields["noble_deck"]]

    def state(self) -> bytes:
        return self._game.rules.pack(**self._fields)

    def add(self, seat: int, amounts: Amounts, sign: int = 1) -> "Counterfactual":
        """Materials or experience."""
        entry, holdings = self._entry(amounts), self._fields["seats"][seat - 1]
        pairs = zip(holdings[entry], amounts.counts(), strict=True)
        holdings[entry] = tuple(max(held + sign * count, 0) for held, count in pairs)
        return self

    def remove(self, seat: int, amounts: Amounts) -> "Counterfactual":
        return self.add(seat, amounts, -1)

    def set_amounts(self, seat: int, amounts: Amounts) -> "Counterfactual":
        """All the seat's materials, or all its experience."""
        self._fields["seats"][seat - 1][self._entry(amounts)] = amounts.counts()
        return self

    def _entry(self, amounts: Amounts) -> int:
        return _MATERIALS if tuple(amounts) == self._game.materials.names else _EXPERIENCE

    def set_fame(self, seat: int, fame: int) -> "Counterfactual":
        self._fields["seats"][seat - 1][_FAME] = fame
        return self

    def recall_workers(self, seats: Iterable[int], slot: int) -> "Counterfactual":
        for seat in seats:
            holdings = self._fields["seats"][seat - 1]
            holdings[_BIDS] = [bid for bid in holdings[_BIDS] if bid != slot]
        return self

    def waive_bribe(self) -> "Counterfactual":
        """If a bribe is owed, the turn ends with nothing paid."""
        if not self._fields["owes"]:
            return self
        self._fields["phase"], self._fields["owes"] = "acting", 0
        return Counterfactual(self._game, self._game.rules.after_null_move(self.state()))

    def deal_dull_nobles(self, board: Board) -> "Counterfactual":
        """To each slot that waits for a draw."""
        faces = enumerate(self._fields["nobles"], 1)
        return self.make_dull("nobles", [n for n, face in faces if face == core.WAITING], board)

    def make_dull(self, row: RowName, slots: Iterable[int], board: Board) -> "Counterfactual":
        """Puts in each slot the deck's card that the players of `board` are furthest from."""
        deck, faces, designs = self._game.deck(row), self._fields[row], self._fields[_DECKS[row]]

        def dullness(face: int) -> tuple[int, int]:
            card = deck.cards[face]
            reward = card.experience.total if isinstance(card, Contract) else card.fame
            return min(player.lacks(card).total for player in board.players), -reward

        for slot in slots:
            faces[slot - 1] = core.EMPTY
            if len(designs) > faces.count(core.WAITING):
                in_deck = (face for face in deck.cards if face // deck.max_faces in designs)
                faces[slot - 1] = max(in_deck, key=dullness)
                designs.remove(faces[slot - 1] // deck.max_faces)
            elif row == "contracts":
                self.recall_workers(range(1, len(board.players) + 1), slot)
        return self

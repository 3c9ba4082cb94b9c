"""The seats, cards and position that a page's setup describes."""

from solver._errors import InputError
from solver._formats.imports.bga.shapes import (
    COLOURS,
    FIELD,
    GAME_END,
    Face,
    Piece,
    Pieces,
    Setup,
    amounts,
    listed,
)
from solver._formats.imports.documents import damaged, shaped
from solver._formats.imports.names import name_tags
from solver._formats.imports.positions import Seat, counted, level_of, position_from
from solver._games.splendor.cards import BY_NAME, CARDS
from solver._model.position import Position
from solver._model.record import Record

FIRST_EXPANSION_CARD = 201


class Table:
    def __init__(self, setup: Setup) -> None:
        self.setup, order = setup, setup.playerorder
        if sorted(order) != sorted(setup.players) or setup.first_player not in order:
            raise damaged(FIELD, "the order of play does not match the players")
        first = order.index(setup.first_player)  # the site's order starts at the viewer
        self.accounts = order[first:] + order[:first]
        self.players = [setup.players[account] for account in self.accounts]
        self.rows = setup.market.row_1, setup.market.row_2, setup.market.row_3

    def seat(self, account: int) -> int:
        if account not in self.accounts:
            raise damaged(FIELD, "it names a player who is not at the table")
        return self.accounts.index(account) + 1

    def card(self, piece: Piece) -> str:
        if piece.type >= FIRST_EXPANSION_CARD:
            raise expansion_error("its cards")
        face = shaped(self.setup.carddb.get(piece.type), Face, FIELD)
        name = _name(face)
        ours = CARDS[BY_NAME[name]] if name in BY_NAME else None
        theirs = face.lvl - 1, face.type, face.points
        if not ours or (ours.level, ours.bonus, ours.points) != theirs:
            raise damaged(FIELD, f"its card {name} is not one of the base game's")
        return name

    def noble(self, piece: Piece) -> str:
        if piece.type >= FIRST_EXPANSION_CARD:
            raise expansion_error("its nobles")
        return _name(shaped(self.setup.nobledb.get(piece.type), Face, FIELD))

    def record(self, rules: str = "") -> Record:
        """Without moves."""
        market, state = self.setup.market, self.setup.gamestate
        position = position_from(
            FIELD,
            [self._cards(row.cards) for row in self.rows],
            [self.noble(piece) for piece in listed(market.nobles)],
            [self._seat(account) for account in self.accounts],
            amounts(market.pool) if market.pool else None,
            turn=1 if state.id == GAME_END else self.seat(state.active_player or self.accounts[0]),
            rules=rules,
        )
        for seat, player in enumerate(self.players, 1):
            check_score(position, seat, player.score, "on the table")
        return Record(position, name_tags(str(one.name) for one in self.players))

    def _cards(self, pieces: Pieces) -> list[str]:
        return [self.card(piece) for piece in listed(pieces)]

    def _seat(self, account: int) -> Seat:
        player, shown = self.setup.players[account], listed(self.setup.cards_hidden)
        hand = [self.card(piece) for piece in shown if abs(piece.location_arg) == account]
        levels = [level_of(card) for card in hand]
        for level in 1, 2, 3:
            hand += [f"h{level}"] * (player.nb_cards_hidden.get(level, 0) - levels.count(level))
        nobles = len(player.nobles_played)
        return Seat(amounts(player.coins), self._cards(player.cards_played), nobles, hand)


def _name(face: Face) -> str:
    return counted(map(face.cost.count, COLOURS))


def check_score(position: Position, seat: int, score: int | None, when: str) -> None:
    if score not in (None, ours := position.scores[seat - 1]):
        fault = f"{when} the site gives p{seat} a score of {score}, and our rules give {ours}"
        raise damaged(FIELD, fault)


def expansion_error(sign: str) -> InputError:
    return InputError(
        FIELD,
        f"this game uses an expansion ({sign}), and solver plays only the base game; "
        "give a game that was played with every expansion off",
    )

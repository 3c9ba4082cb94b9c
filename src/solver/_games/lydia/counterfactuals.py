"""Changes of one thing in a Lydia position, for testing whether that thing is a cause."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from solver._games.explainer import Change
from solver._games.lydia.board import Board, Card, Player
from solver._games.lydia.turns import Turn, with_player, without_card


def board_change(turn: Turn, change: Callable[[Board], Board]) -> Change:
    return lambda state: turn.game.pack(change(turn.game.board(state)))


def _mover_change(turn: Turn, change: Callable[[Player], Player]) -> Change:
    return board_change(turn, lambda b: with_player(b, change(b.players[turn.seat - 1])))


def mover_with(turn: Turn, **holdings: Any) -> Change:
    """Sets fields of the mover's `Player`."""
    return _mover_change(turn, lambda player: replace(player, **holdings))


def goods_as_in(turn: Turn, names: Iterable[str]) -> Change:
    amounts = {name: turn.player.goods[name] for name in names}
    return _mover_change(turn, lambda p: replace(p, goods=replace(p.goods, **amounts)))


def coins_at_most(turn: Turn, count: int) -> Change:
    def change(player: Player) -> Player:
        return replace(player, goods=replace(player.goods, coin=min(player.goods.coin, count)))

    return _mover_change(turn, change)


def gains_as_in(turn: Turn) -> Change:
    """The cards and influence, and so the score."""

    def change(board: Board) -> Board:
        player = board.players[turn.seat - 1]
        player = replace(player, cards=turn.player.cards, influence=turn.player.influence)
        return with_player(replace(board, market=turn.end.market, trigger=turn.end.trigger), player)

    return board_change(turn, change)


def gates_as_in(turn: Turn) -> Change:
    return board_change(turn, lambda board: replace(board, gates=turn.end.gates))


def without_bonuses(turn: Turn, other: Turn) -> Change:
    """What only this turn's bonuses gain is undone. The other turn keeps its purchases."""
    free = {m.card.name: m.card for m in turn.card_moves if m.card and not other.makes(m)}

    def change(player: Player) -> Player:
        cards = tuple(free.get(card.name, card) for card in player.cards)
        return replace(player, cards=cards, influence=other.player.influence)

    return _mover_change(turn, change)


def card_as_in(turn: Turn, card: Card) -> Change:
    """Nobody can buy the card, and the mover has it only as it does after that turn."""

    def change(board: Board) -> Board:
        player = board.players[turn.seat - 1]
        cards = [each for each in player.cards if each.name != card.name]
        cards += [each for each in turn.player.cards if each.name == card.name]
        return with_player(without_card(board, card), replace(player, cards=tuple(cards)))

    return board_change(turn, change)

"""Lions of Lydia's drawing: the gates and the fountain, the market, and the players."""

from collections.abc import Sequence

from solver._games.drawing import (
    COLOURS,
    WIDTH,
    Shape,
    box,
    chip,
    column,
    flow,
    label,
    paragraph,
    player_panel,
    row,
    text,
)
from solver._games.lydia.board import MERCHANTS, Board, Card, Goods, Merchant, Player
from solver._games.lydia.parts import Parts
from solver.text import plural

_LETTERS = dict(zip((*MERCHANTS, "coin"), "rbgyLCc", strict=True))
_TINTS = {"lydian": "cyan", "craftsman": "white", "coin": "white"}
_KINDS = {"start": "white", "silver": "black", "gold": "yellow", "purple": "purple"}
_CARD = 118
_KEY = "r red, b blue, g green, y yellow, c coin, L Lydian, C craftsman; + is a developed card"


def layout(board: Board, mark: Parts | None) -> tuple[str | Shape, ...]:
    """The title, then the shapes from the top down."""
    mark = mark or Parts("stop")

    def place(name: str, title: str, merchants: Sequence[Merchant], width: int) -> Shape:
        here = mark.place == name
        taken = mark.merchant if here and mark.action == "take" else None
        inside = column(text(title, bold=True), flow(_merchants(merchants, taken), width - 14))
        return box(inside, COLOURS.get(name, COLOURS["cyan"])[2], width, 56, marked=here)

    gates = [
        place(gate.colour, f"{gate.colour} gate{', king' * gate.king}", gate.merchants, _CARD)
        for gate in board.gates
    ]
    sides = [
        row(text(side, 14, bold=True), _cards(cards, mark, for_sale=True), gap=8)
        for side, cards in enumerate(board.market, 1)
    ]
    return (
        f"Lions of Lydia, round {board.round}: {board.task}",
        row(*gates, place("fountain", "fountain", board.fountain, 256), gap=8, top=True),
        column(*sides, gap=6),
        *(_player(board, player, mark) for player in board.players),
        label(_KEY + ". The cards are a stand-in set." * board.stand_in),
    )


def _merchants(merchants: Sequence[Merchant], marked: Merchant | None = None) -> list[Shape]:
    return [chip(_LETTERS[m], _TINTS.get(m, m), marked=m == marked) for m in merchants]


def _goods(goods: Goods, zeros: bool = False) -> list[Shape]:
    held = [(good, n) for good, n in goods.items() if n or zeros]
    return [chip(f"{n}{_LETTERS[good]}", _TINTS.get(good, good), not n) for good, n in held]


def _cards(cards: Sequence[Card], mark: Parts, for_sale: bool = False) -> Shape:
    def face(card: Card) -> Shape:
        kind = label(card.kind + " +L" * (card.kind == "gold" and for_sale))
        head = row(text(card.name + "+" * card.developed, bold=True), kind, width=_CARD - 12)
        cost = label("developed") if card.developed else flow(_goods(card.cost), _CARD - 12, 3)
        inside = column(head, paragraph(card.shorthand, _CARD - 6), cost, gap=3)
        return box(inside, COLOURS[_KINDS[card.kind]][2], _CARD, 71, 6, card == mark.card)

    return flow(map(face, cards), WIDTH - 14, 6, top=True) if cards else label("sold out")


def _player(board: Board, player: Player, mark: Parts) -> Shape:
    moving, limit = player.seat == board.mover, board.track[player.influence].limit
    bag = _merchants(player.bag, mark.merchant if moving and mark.action == "draw" else None)
    holdings = [row(*_goods(player.goods, True)), row(label("bag"), *bag)]
    for name, merchant in ("courtyard", player.courtyard), ("drawn", moving and board.drawn):
        holdings += [row(label(name), *_merchants([merchant]))] if merchant else []
    advancing = moving and mark.action == "influence"
    holdings += [
        row(label("influence"), chip(player.influence, "", marked=advancing)),
        label(f"cards {len(player.cards)}{f'/{limit}' if limit else ''}"),
        label(f"developed {sum(card.developed for card in player.cards)}/{board.target}"),
    ]
    score = plural(player.points, "point") + ", coins score" * (board.trigger == player.seat)
    rows = flow(holdings, WIDTH - 14, 12), _cards(player.cards, mark)
    return player_panel(board, player.seat, score, WIDTH, *rows)

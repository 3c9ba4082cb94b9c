"""All that a drawn board shows. Seats and sides count from 1, and pieces go by their names."""

from typing import Any

from solver._games.lydia.cards import NO_LIMIT, Card, Kind
from solver._games.lydia.moves import spell_step
from solver._games.lydia.pieces import (
    COIN,
    COIN_CAP,
    COLOURS,
    FOUNTAIN,
    GOODS,
    MERCHANTS,
    RESOURCE_CAP,
    count,
    members,
    spread,
)
from solver._games.lydia.table import AT_GATE, HOLDING, Phase, Step, Table, Variant, Verb
from solver._games.lydia.words import card_shorthand, card_words, task_words

_MERCHANTS = tuple(name.lower() for name in MERCHANTS.names)
_PLACES = (*COLOURS, "fountain")
Board = dict[str, Any]


def board_of(variant: Variant, state: bytes, stand_in: bool) -> dict[str, Any]:
    table = variant.unpack(state)
    scores = variant.rules.scores(state)
    king = table.king if "croesus" in variant.options else None
    return {
        "stand_in": stand_in,
        "rules": list(variant.options),
        "round": table.round,
        "turn": None if table.phase is Phase.OVER else table.turn + 1,
        "phase": table.phase.name.lower(),
        "task": task_words(table),
        "drawn": _MERCHANTS[table.drawn] if table.phase in HOLDING else None,
        "at": COLOURS[table.gate] if table.phase in AT_GATE else None,
        "bonuses": table.bonuses,
        "bought": table.side or None,
        "trigger": table.trigger or None,
        "target": variant.target,
        "caps": {"resource": RESOURCE_CAP, "coin": COIN_CAP},
        "gates": [
            {"colour": colour, "merchants": _merchants(table.places[gate]), "king": gate == king}
            for gate, colour in enumerate(COLOURS)
        ],
        "fountain": _merchants(table.places[FOUNTAIN]),
        "sides": [[_card(variant.parts.cards[n]) for n in members(side)] for side in table.sides],
        "track": [
            {**vars(stage), "limit": stage.limit if stage.limit < NO_LIMIT else None}
            for stage in variant.parts.track
        ],
        "seats": [_seat(variant, state, table, index, score) for index, score in enumerate(scores)],
        "choices": [_choice(variant, table, step) for step in variant.legal(state)],
    }


def _merchants(merchants: int) -> list[str]:
    return [_MERCHANTS[merchant] for merchant in spread(merchants)]


def _goods(goods: int) -> dict[str, int]:
    return {name: n for name, n in GOODS.named(goods).items() if n}


def _card(card: Card, times: int = 1, points: int | None = None) -> dict[str, Any]:
    """The side that is face up. An owned card's points are what it scores as things stand."""
    return {
        "name": card.name,
        "kind": card.kind.word,
        "colour": None if card.colour is None else COLOURS[card.colour],
        "cost": _goods(card.cost),
        "merchants": [_MERCHANTS[merchant] for merchant in card.merchants],
        "gates": [COLOURS[gate] for gate in card.gates],
        "pays": _goods(times * card.pays),
        "points": card.points if points is None else points,
        "developed": times == 2,
        "lydian": points is None and card.kind is Kind.GOLD,
        "short": card_shorthand(card, times),
        "words": card_words(card, times),
    }


def _seat(variant: Variant, state: bytes, table: Table, index: int, score: int) -> dict[str, Any]:
    seat = table.seats[index]
    cards = []
    for number in members(seat.cards):
        times = 1 + (seat.developed >> number & 1)
        points = times * variant.rules.card_points(state, index, number)
        cards.append(_card(variant.parts.cards[number], times, points))
    stage = variant.parts.track[seat.influence]
    return {
        "colour": cards[0]["colour"],  # the start card comes first
        "score": score,
        "points": {
            "cards": sum(card["points"] for card in cards),
            "influence": stage.points,
            "coins": count(seat.goods, COIN) if table.trigger == index + 1 else 0,
        },
        "bag": _merchants(seat.bag),
        "courtyard": _MERCHANTS[seat.courtyard] if "courtyards" in variant.options else None,
        "goods": GOODS.named(seat.goods),
        "influence": seat.influence,
        "limit": stage.limit if stage.limit < NO_LIMIT else None,
        "developed": seat.developed.bit_count(),
        "cards": cards,
    }


def _choice(variant: Variant, table: Table, step: Step) -> dict[str, Any]:
    """A legal move or draw, with the things on the board that it names."""
    verb, subject, detail = step
    move = spell_step(variant, table, step)
    choice: dict[str, Any] = {"move": move, "verb": move.split()[0]}
    if verb in (Verb.PLACE, Verb.TAKE, Verb.KING):
        choice["place"] = _PLACES[subject]
    if verb in (Verb.PLACE, Verb.TAKE, Verb.DRAW):
        choice["merchant"] = _MERCHANTS[subject if verb is Verb.DRAW else detail]
    if verb in (Verb.BUY, Verb.DEVELOP, Verb.DEVELOP_FREE):
        card = variant.parts.cards[subject]
        choice["card"] = card.name
        choice["pay"] = {} if verb is Verb.DEVELOP_FREE else _goods(card.payments[detail])
    if verb is Verb.CONVERT:
        choice["amount"] = subject
    return choice

"""Boards in the forms that the games' scripts drew before they read `view.board`."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from solver import Node, Position, lydia, splendor
from solver._text import plural

Json: TypeAlias = dict[str, Any]

_GEMS = dict(zip(splendor.Gems(), "wugrky", strict=True))


def scene_of(position: Position, board: object, node: Node | None) -> Json:
    if isinstance(board, splendor.Board):
        return _splendor(board)
    if isinstance(board, lydia.Board):
        return _lydia(position, board)
    if position.game == "glass":
        return _glass(position.to_dict()) | {"taken": _dice_taken(node)}
    return {}


def _dice_taken(node: Node | None) -> list[str]:
    """A last single die is taken as it is rolled, so no position ever shows it."""
    parts = node.moves[-1].to_dict()["parts"] if node and node.moves else {}
    taken = parts.get("action") == "take" or len(parts.get("dice", ())) == 1
    return parts["dice"] if taken else []


def _held(counts: Mapping[str, int], letters: Mapping[str, str] | None = None) -> dict[str, int]:
    """Without zeros, and by letter if there are letters."""
    return {letters[name] if letters else name: n for name, n in counts.items() if n}


def _only(data: Json, keys: str) -> Json:
    return {key: data[key] for key in keys.split()}


def _splendor(board: splendor.Board) -> Json:
    mover = board.players[board.mover - 1]
    waiting = None if board.winners else board.waiting

    def noble(tile: splendor.Noble) -> Json:
        missing = tile.needs - mover.bonuses
        face = {"name": tile.name, "points": tile.points, "cost": _held(tile.needs, _GEMS)}
        return face | {"missing": _held(missing, _GEMS), "short": missing.total}

    def row(level: int) -> Json:
        cards = [
            {"label": f"{level}.{slot}", "waiting": waiting == (level, slot)} | _priced(card, mover)
            for slot, card in enumerate(board.market[level - 1], 1)
        ]
        return {"level": level, "deck": board.decks[level - 1], "cards": cards}

    def seat(player: splendor.Player) -> Json:
        return {
            "seat": player.seat,
            "points": player.points,
            "tokens": _held(player.tokens, _GEMS),
            "token_count": player.tokens.total,
            "bonuses": _held(player.bonuses, _GEMS),
            "card_count": player.bonuses.total,
            "reserved": [
                {"label": f"r.{slot}" if player is mover else None}
                | {"hidden": held.hidden, "level": held.level, **_priced(held.card, player)}
                for slot, held in enumerate(player.reserved, 1)
            ],
        }

    return {
        "game": "splendor",
        "turn": board.mover,
        "waiting": bool(waiting),
        "winners": board.winners,
        "last_round": board.last_round,
        "target": board.target,
        "rules": ",".join(board.rules),
        "token_limit": board.token_limit,
        "bank": _held(board.bank, _GEMS),
        "nobles": [noble(tile) for tile in board.nobles],
        "decks_exact": board.decks_exact,
        "rows": [row(level) for level in (3, 2, 1)],
        "seats": [seat(player) for player in board.players],
        "gone": [card.name for card in board.gone],
    }


def _priced(card: splendor.Card | None, buyer: splendor.Player) -> Json:
    if card is None:
        return {"name": None}
    return {
        "name": card.name,
        "words": f"{card.name} ({card.bonus}, {plural(card.points, 'point')})",
        "level": card.level,
        "bonus": _GEMS[card.bonus],
        "points": card.points,
        "cost": _held(card.cost, _GEMS),
        "price": _held(buyer.price(card), _GEMS),
        "missing": _held(buyer.missing(card), _GEMS),
        "short": buyer.shortfall(card),
        "payment": _held(buyer.payment(card), _GEMS),
        "affordable": not buyer.shortfall(card),
    }


def _lydia(position: Position, typed: lydia.Board) -> Json:
    board, mover = position.to_dict(), typed.players[typed.mover - 1]
    within_reach = (*mover.cards, *(card for side in typed.market for card in side))
    shortfalls = {card.name: mover.shortfall(card) for card in within_reach}

    def card(face: Json, points: int | None = None) -> Json:
        return _only(face, "name kind colour merchants gates scoring developed words") | {
            "shortfall": shortfalls.get(face["name"]),
            "cost": _held(face["cost"]),
            "pays": _held(face["pays"]),
            "points": face["points"] if points is None else points,
            "lydian": points is None and face["kind"] == "gold",
            "short": face["shorthand"],
        }

    def seat(player: Json) -> Json:
        stage, cards = board["track"][player["influence"]], sum(player["card_points"])
        coins = player["points"] - cards - stage["points"]
        return _only(player, "colour bag courtyard goods influence") | {
            "score": player["points"],
            "points": {"cards": cards, "influence": stage["points"], "coins": coins},
            "limit": stage["limit"],
            "developed": sum(face["developed"] for face in player["cards"]),
            "cards": list(map(card, player["cards"], player["card_points"])),
        }

    def choice(move: str, parts: Json) -> Json:
        found = {"move": move, "verb": (verb := parts["action"])}
        if verb in ("place", "take", "king"):
            found["place"] = parts["place"]
        if verb in ("place", "take", "draw"):
            found["merchant"] = parts["copies"] or parts["merchant"]
        if verb == "convert":
            found["amount"] = parts["income"]["coin"]
        if parts["card"]:
            found |= {"card": parts["card"]["name"], "pay": _held(parts["payment"])}
        return found

    same = "stand_in rules round phase task drawn bonuses trigger target gates fountain track"
    return _only(board, same) | {
        "turn": None if board["winners"] else board["mover"],
        "at": board["gate"],
        "bought": board["side"],
        "caps": {"resource": board["resource_limit"], "coin": board["coin_limit"]},
        "sides": [[card(face) for face in side] for side in board["market"]],
        "seats": [seat(player) for player in board["players"]],
        "choices": [choice(str(move), move.to_dict()["parts"]) for move in position.moves()],
    }


def _glass(board: Json) -> Json:
    materials, kinds = (
        {kind["name"]: kind["letter"] for kind in board[key]} for key in ("materials", "experience")
    )

    def slot(row: str, number: int, card: Json | None) -> Json:
        if card is None:
            waiting = number in board[f"waiting_{row}"] and board["winners"] is None
            return {"slot": number, "state": "waiting" if waiting else "empty"}
        name = card["name"] + f"@{number}" * (board[row].count(card) > 1)
        shown = {"slot": number, "state": "shown", "name": name, "face": card["name"]}
        if row == "nobles":
            return shown | _only(card, "words fame bribe") | {"need": _held(card["needs"], kinds)}
        return shown | {
            "words": card["words"],
            "cost": _held(card["cost"], materials),
            "gain": _held(card["experience"], kinds),
            "bidders": [player["seat"] for player in board["players"] if number in player["bids"]],
        }

    def seat(player: Json) -> Json:
        return _only(player, "bids free_workers") | {
            "materials": _held(player["materials"], materials),
            "experience": _held(player["experience"], kinds),
            "fame": player["points"],
        }

    return _only(board, "materials target round rounds phase task dice_in_hand owes decks") | {
        **{key: [materials[name] for name in board[key]] for key in ("die", "dice")},
        **{
            row: [slot(row, number, card) for number, card in enumerate(board[row], 1)]
            for row in ("nobles", "contracts")
        },
        "kinds": board["experience"],
        "spend": "spend" in board["rules"],
        "turn": board["mover"],
        "seats": [seat(player) for player in board["players"]],
    }

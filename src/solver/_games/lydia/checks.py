"""Refuses boards that the rules cannot produce, naming the field of the position at fault."""

from solver._core.games.lydia import rules as core
from solver._core.rules import ROUNDS
from solver._errors import ClashError, NotationError
from solver._games.lydia.board import (
    KINDS,
    MERCHANTS,
    Board,
    Merchant,
    king_of,
    merchants_at,
    mover_of,
)
from solver._games.lydia.game import Lydia
from solver._games.lydia.pieces import (
    MERCHANT_ALPHABET,
    in_prose,
    merchant_words,
    place_words,
)
from solver._text import plural


def check_board(game: Lydia, board: Board) -> None:
    """The cards have been checked already; see `check_cards`."""
    _check_bags(board)
    _check_merchants(game, board)
    _check_pairs(board)
    _check_round(board)
    _check_phase(board)


def check_cards(board: Board) -> None:
    """Comes before `missing_merchants`, since the cards decide how many Lydians are in play."""
    players = len(board.players)
    sides = {f"side{number}": side for number, side in enumerate(board.market, 1)}
    groups = sides | {f"p{player.seat}": player.cards for player in board.players}
    field_of: dict[str, str] = {}
    for key, cards in groups.items():
        for card in cards:
            if (first := field_of.setdefault(card.name, key)) != key:
                raise ClashError([key, first], f"{card.name} is in {first} too")
    kinds = {key: [card.kind for card in cards] for key, cards in groups.items()}
    for number, kind in enumerate(KINDS):
        counts = {key: listed.count(kind) for key, listed in kinds.items()}
        for key in sides:
            if counts[key] > (most := core.cards_on_side(number, players)):
                rule = f"with {players} players a side is dealt {most or 'none'}"
                raise NotationError(key, f"{plural(counts[key], f'{kind} card')}, and {rule}")
        if (total := sum(counts.values())) > (most := core.cards_dealt(number, players)):
            raise NotationError(
                "cards",
                f"the market and the players have {plural(total, f'{kind} card')}, "
                f"and {players} players are dealt {most}",
            )
    for player in board.players:
        if (limit := board.track[player.influence].limit) and len(player.cards) > limit:
            cause = f"{len(player.cards)} cards, and influence {player.influence} allows {limit}"
            raise NotationError(f"p{player.seat}", cause)


def missing_merchants(game: Lydia, board: Board) -> tuple[Merchant, ...]:
    """Those that are in play but nowhere on the board."""
    return MERCHANT_ALPHABET.repeat(max(due - shown, 0) for shown, due in _tally(game, board))


def _tally(game: Lydia, board: Board) -> list[tuple[int, int]]:
    """For each type of merchant, how many the board shows and how many are in play."""
    shown = [board.drawn, *board.fountain]
    for gate in board.gates:
        shown += gate.merchants
    for player in board.players:
        shown += *player.bag, player.courtyard
    owned = game.numbers([card for player in board.players for card in player.cards])
    due = game.rules.merchants_in_play(owned, [player.influence for player in board.players])
    return list(zip(map(shown.count, MERCHANTS), due, strict=True))


def _check_bags(board: Board) -> None:
    for player in board.players:
        has_drawn = player.seat == board.turn
        if len(player.bag) != core.BAG_LIMIT - has_drawn:
            size = f"{core.BAG_LIMIT - 1} after the draw" if has_drawn else core.BAG_LIMIT
            held = plural(len(player.bag), "merchant")
            raise NotationError(f"p{player.seat}", f"{held} in the bag, which holds {size}")


def _check_merchants(game: Lydia, board: Board) -> None:
    for merchant, (shown, due) in zip(MERCHANTS, _tally(game, board), strict=True):
        if shown == due:
            continue
        source = "the game has"
        if merchant == "lydian":
            source = "the gold cards bought and the influence gained have freed"
        elif merchant == "craftsman" and "guild" not in board.rules:
            source = "without rules=guild it has"
        raise NotationError(
            "merchants",
            f"the position has {plural(shown, f'{in_prose(merchant)} merchant')}, "
            f"and {source} {due}",
        )


def _check_pairs(board: Board) -> None:
    """Only the merchant placed this turn can be in a pair that has yet to leave its gate."""
    leaves_after_take = (
        board.phase == "take" and board.fountain and "pairs-first" not in board.rules
    )
    pair_allowed = bool(board.gate or leaves_after_take)
    for gate in board.gates:
        place, copied = place_words(gate.colour), board.copies
        if "craftsman" in gate.merchants and copied not in set(gate.merchants) - {"craftsman"}:
            raise NotationError("copy", f"{place} has no {merchant_words(copied)} to copy")
        acting = {copied if merchant == "craftsman" else merchant for merchant in gate.merchants}
        if pairs := len(gate.merchants) - len(acting):
            if pairs > 1 or not pair_allowed or board.gate not in (None, gate.colour):
                cause = f"{place} holds a pair, which would have gone to the fountain"
                raise NotationError("gates", cause)
            pair_allowed = False


def _check_round(board: Board) -> None:
    """A round beyond the limit holds only the last turns that follow a trigger."""
    is_over = board.phase == "over"
    if board.trigger:
        possible = board.mover < board.trigger or (is_over and board.mover == board.trigger)
    else:
        possible = is_over and board.mover == 1
    if board.round > ROUNDS and not possible:
        raise NotationError("round", f"a game is scored after round {ROUNDS}")


def _check_phase(board: Board) -> None:
    phase, mover, gate = board.phase, mover_of(board), board.gate
    if phase == "swap" and "courtyards" not in board.rules:
        raise NotationError("phase", "swap needs rules=courtyards")
    if phase in ("tribute", "king"):
        if "croesus" not in board.rules:
            raise NotationError("phase", f"{phase} needs rules=croesus")
        if gate != king_of(board):
            raise ClashError(["at", "king"], f"the king is at {place_words(king_of(board))}")
    if gate and not merchants_at(board, gate):
        raise NotationError("at", f"{place_words(gate)} is empty, so nothing was placed there")
    if phase == "shop" and not board.fountain:
        raise NotationError("fountain", "it is empty, so nothing was placed there")
    *resources, coins = mover.goods.as_tuple()
    if board.bonuses > resources.count(board.resource_limit):
        cause = f"each needs a resource that has just reached {board.resource_limit}"
        raise NotationError("bonuses", cause)
    at_top = mover.influence == len(board.track) - 1
    if phase == "bonus" and at_top and mover.developed == len(mover.cards):
        raise NotationError("phase", "a bonus lapses with no step to climb and no card to develop")
    has_lydian = gate and "lydian" in merchants_at(board, gate)
    if phase == "convert" and not (
        has_lydian and mover.goods[str(gate)] and coins < board.coin_limit
    ):
        raise NotationError(
            "phase", "convert needs a Lydian at the gate, some of its colour and room for a coin"
        )

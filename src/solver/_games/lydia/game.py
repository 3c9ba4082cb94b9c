"""The rules interface of Lions of Lydia: from the core's numbers to `Board` and `Parts`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Self, TypeVar

from solver._core.frozen import fast_constructor
from solver._core.games.lydia import rules as core
from solver._core.rules import ROUNDS
from solver._errors import InputError, NotationError
from solver._games.board import CACHED_BOARDS
from solver._games.chance import Chance
from solver._games.components import ComponentSet
from solver._games.game import Game, Steps
from solver._games.lydia.board import (
    COLOURS,
    KINDS,
    MERCHANTS,
    PHASES,
    Board,
    Card,
    Gate,
    Goods,
    Merchant,
    Player,
    king_of,
)
from solver._games.lydia.components import COMPONENT_FORMAT, LydiaComponents
from solver._games.lydia.parts import PLACES, Action, Parts
from solver._games.lydia.pieces import MERCHANT_ALPHABET, merchant_words
from solver._text import listing, plural, quote, suggestion

T = TypeVar("T")

OPTIONS = ("croesus", "courtyards", "guild", "pairs-first")  # in the core's order
_OPTION_SYNONYMS = {
    "king": "croesus",
    "courtyard": "courtyards",
    "craftsmen": "guild",
    "craftsman": "guild",
    "pairsfirst": "pairs-first",
    "pairs_first": "pairs-first",
}
_PILES = (*KINDS, "gates", "king")  # that an opening is dealt from, in the core's order


class Lydia(Game):
    name = "lydia"
    title = "Lions of Lydia"
    seat_counts = range(2, 5)
    set_format = COMPONENT_FORMAT
    rules: core.LydiaRules
    component_set: ComponentSet[LydiaComponents]

    def __init__(
        self, component_set: ComponentSet[LydiaComponents], players: int, options: str
    ) -> None:
        self.component_set = component_set
        self.box = component_set.contents  # the cards and the track
        self.option_names = _read_options(options)
        self.options = ",".join(self.option_names)
        _check_enough_cards(component_set, players)
        self.rules = _rules(self.box, players, self.option_names)
        self.components = None if component_set.stand_in else component_set.path
        self.component_id = component_set.id

    @classmethod
    def new(
        cls, players: int, options: str, components: Path | None, chance: Chance
    ) -> tuple[Self, bytes]:
        def choose(pile: int, left: Sequence[int]) -> int:
            if _PILES[pile] in KINDS:
                return chance.top(_PILES[pile], left)
            return chance.roll(_PILES[pile], [1] * len(left))

        game = cls(COMPONENT_FORMAT.open_to_play(components), players, options)
        return game, game.rules.opening_by(choose)

    def draw(self, state: bytes, chance: Chance) -> int:
        steps, weights = zip(*self.rules.chances(state), strict=True)
        step: int = steps[chance.roll(f"bag {self.rules.to_decide(state) + 1}", weights)]
        return step

    def scores(self, state: bytes) -> Sequence[int]:
        return self.rules.scores(state)

    def last_round(self, state: bytes) -> bool:
        data = self.rules.unpack(state)
        return data["trigger"] is not None and PHASES[data["phase"]] != "over"

    def parts(self, state: bytes, steps: Steps) -> Parts:
        return _parts(self.box, *self.rules.step_parts(state, steps[0]))

    def board(self, state: bytes) -> Board:
        return _cached_board(self, state)

    def build_board(self, state: bytes) -> Board:
        """As `board`, without the cache."""
        data, cards = self.rules.unpack(state), self.box.cards
        phase, mover = PHASES[data["phase"]], data["turn"] + 1
        drawn, gate = _named(MERCHANTS, data["drawn"]), _named(COLOURS, data["gate"])
        *gates, fountain = data["places"]
        winners = None
        if phase == "over":
            shares = enumerate(self.rules.standing(state), 1)
            winners = tuple(seat for seat, share in shares if share)
        return _new_board(
            gates=tuple([_gate(n, there, n == data["king"]) for n, there in enumerate(gates)]),
            fountain=_merchants(fountain),
            market=tuple([tuple([cards[number] for number in side]) for side in data["sides"]]),
            track=self.box.track,
            players=tuple([self._player(*each) for each in enumerate(data["players"], 1)]),
            turn=None if phase in ("draw", "over") else mover,
            mover=mover,
            winners=winners,
            round=data["round"],
            phase=phase,
            task=_task(data),
            drawn=drawn,
            gate=gate,
            bonuses=data["bonuses"],
            side=data["side"],
            trigger=data["trigger"],
            target=self.rules.target,
            resource_limit=core.RESOURCE_LIMIT,
            coin_limit=core.COIN_LIMIT,
            rules=self.option_names,
            stand_in=self.component_set.stand_in,
            copies=_named(MERCHANTS, data["copied"]),
        )

    def _player(self, seat: int, data: "core._Player") -> Player:
        cards = [
            (self.box.developed_cards if developed else self.box.cards)[number]
            for number, developed in data["cards"]
        ]
        return _new_player(
            seat=seat,
            colour=cards[0].colour or COLOURS[0],  # the start card comes first, and has a colour
            points=data["points"],
            goods=_goods(data["goods"]),
            bag=_merchants(data["bag"]),
            courtyard=_named(MERCHANTS, data["courtyard"]),
            influence=data["influence"],
            cards=tuple(cards),
            card_points=tuple(data["card_points"]),
        )

    def pack(self, board: Board) -> bytes:
        """The state of a board. What the core works out, such as points and winners, is ignored."""
        places = (*(gate.merchants for gate in board.gates), board.fountain)
        return self.rules.pack(
            places=[map(merchants.count, MERCHANTS) for merchants in places],
            sides=map(self.numbers, board.market),
            players=[
                (
                    map(player.bag.count, MERCHANTS),
                    player.goods.as_tuple(),
                    self.numbers(player.cards),
                    self.numbers([card for card in player.cards if card.developed]),
                    player.influence,
                    _numbered(MERCHANTS, player.courtyard),
                )
                for player in board.players
            ],
            phase=PHASES.index(board.phase),
            turn=board.mover - 1,
            round=board.round,
            trigger=board.trigger,
            drawn=_numbered(MERCHANTS, board.drawn),
            gate=_numbered(COLOURS, board.gate),
            copied=_numbered(MERCHANTS, board.copies),
            bonuses=board.bonuses,
            side=board.side,
            king=_numbered(COLOURS, king_of(board)),
        )

    def numbers(self, cards: Sequence[Card]) -> list[int]:
        """The core's number for each card."""
        return [self.box.numbers[card.name] for card in cards]


def _check_enough_cards(component_set: ComponentSet[LydiaComponents], players: int) -> None:
    if not component_set.partial:
        return  # a whole set is large enough for four
    kinds = Counter(card.kind for card in component_set.contents.cards)
    lacking = [
        plural(missing, f"more {kind} card")
        for number, kind in enumerate(KINDS)
        if (missing := core.cards_dealt(number, players) - kinds[kind]) > 0
    ]
    if lacking:
        cause = f"a game for {players} needs {listing(lacking)} than this set has so far"
        raise InputError("players", cause)


def _read_options(text: str) -> tuple[str, ...]:
    chosen = set()
    for word in text.split(","):
        option = _OPTION_SYNONYMS.get(word, word)
        if option not in (*OPTIONS, "", "-", "none"):
            raise NotationError(
                "rules",
                f"{quote(word)} is no option of Lions of Lydia, which has {listing(OPTIONS)}"
                + suggestion(word, OPTIONS),
            )
        chosen.add(option)
    return tuple(option for option in OPTIONS if option in chosen)


@lru_cache(maxsize=64)
def _rules(box: LydiaComponents, players: int, options: tuple[str, ...]) -> core.LydiaRules:
    """Rules for a network trained on this one set, which knows each design by its number."""
    patterns = list(map(_colourless, box.cards))
    distinct = list(dict.fromkeys(patterns))
    card_designs = [
        (distinct.index(pattern), COLOURS.index(card.colour or "red"))
        for card, pattern in zip(box.cards, patterns, strict=True)
    ]
    chosen = [option in options for option in OPTIONS]
    return core.LydiaRules(*box.for_core, players, chosen, card_designs, range(len(box.track)))


def _colourless(card: Card) -> tuple[object, ...]:
    """Equal for cards that become the same when the colours are rotated to make them red."""
    start = COLOURS.index(card.colour or "red")
    rotation: dict[str, str] = dict(zip(COLOURS[start:] + COLOURS[:start], COLOURS, strict=True))
    coloured = [Counter(card.cost).elements(), card.merchants, card.gates]
    coloured += [Counter(card.pays).elements(), card.scoring.of if card.scoring else ()]
    rotated = (tuple(sorted(rotation.get(name, name) for name in names)) for names in coloured)
    return card.kind, card.points, card.scoring and replace(card.scoring, of=()), *rotated


_new_board, _new_player = fast_constructor(Board), fast_constructor(Player)
_cached_board = lru_cache(maxsize=CACHED_BOARDS)(Lydia.build_board)


def _task(data: "core._State") -> str:
    """What the game is waiting for, as "p1 is to move the king"."""
    phase, bonuses, side = PHASES[data["phase"]], data["bonuses"], data["side"]
    if phase == "over":
        return "the game is over" + f" after {ROUNDS} rounds" * (not data["trigger"])
    drawn, colour = merchant_words(_named(MERCHANTS, data["drawn"])), _named(COLOURS, data["gate"])
    tasks = {
        "draw": "draw a merchant",
        "swap": f"keep the {drawn} or swap it",
        "place": f"place a {drawn}",
        "tribute": f"accept or decline the king's 1 {colour}",
        "king": "move the king",
        "bonus": "choose a bonus" if bonuses == 1 else f"choose {bonuses} bonuses",
        "convert": f"choose how much {colour} becomes coins",
        "shop": f"buy from side {side}, develop or stop" if side else "buy, develop or stop",
        "take": f"take a merchant from {'the fountain' if any(data['places'][-1]) else 'a gate'}",
    }
    return f"p{data['turn'] + 1} is to {tasks[phase]}"


def _named(names: Sequence[T], number: int | None) -> T | None:
    return None if number is None else names[number]


def _numbered(names: Sequence[str], name: str | None) -> int | None:
    return None if name is None else names.index(name)


# The same few values come up again and again, and frozen dataclasses are slow to make.


@lru_cache(maxsize=4096)
def _goods(counts: bytes) -> Goods:
    return Goods(*counts)


@lru_cache(maxsize=4096)
def _merchants(counts: bytes) -> tuple[Merchant, ...]:
    return MERCHANT_ALPHABET.repeat(counts)


@lru_cache(maxsize=1024)
def _gate(number: int, counts: bytes, king: bool) -> Gate:
    return Gate(COLOURS[number], _merchants(counts), king)


@lru_cache(maxsize=4096)
def _parts(
    box: LydiaComponents,
    action: Action,
    merchant: int | None,
    place: int | None,
    copies: int | None,
    card: int | None,
    side: int | None,
    payment: bytes,
    extra_coins: int,
    income: bytes,
    bonuses: int,
    triggers_end: bool,
) -> Parts:
    """Decodes the result of `LydiaRules.step_parts`."""
    return Parts(
        action,
        _named(MERCHANTS, merchant),
        _named(PLACES, place),
        _named(MERCHANTS, copies),
        _named(box.cards, card),
        side,
        _goods(payment),
        _goods(income),
        extra_coins,
        bonuses,
        triggers_end,
    )

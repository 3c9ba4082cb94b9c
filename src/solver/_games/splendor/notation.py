"""Splendor's notation: it reads and writes positions, and plays a line of a record.

Positions go to and from the core as plain data, with the card codes of cards.py, because
building a `Board` on the way would take longer than all the rest.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, NoReturn

from solver._core.games.splendor import rules as core
from solver._core.rules import CHANCE_ACTOR, NO_ACTOR
from solver._errors import ClashError, IllegalMoveError, NotationError
from solver._games.chance import Chance
from solver._games.game import Played, Steps
from solver._games.notation import Notation, within
from solver._games.splendor import moves
from solver._games.splendor.board import Noble
from solver._games.splendor.cards import (
    CARD_NUMBERS,
    CARDS,
    CARDS_OF_A_COLOUR,
    DECKS,
    LEVELS,
    RESERVED_BY_CODE,
    ROW_LENGTH,
    card_words,
    read_card,
    read_noble,
)
from solver._games.splendor.game import (
    TARGET,
    Splendor,
    Variant,
    action_of,
    read_house_rules,
    read_list,
    read_target,
    refuse_components,
)
from solver._games.splendor.gems import COLOURS, read_gems, spell_counts
from solver._text import quote, shorten, suggestion, whole_number

BEST_TURN = 8  # points, from a 5-point card and a noble

SEAT_FIELDS = ("p1", "p2", "p3", "p4")
_REQUIRED_FIELDS = ("L3", "L2", "L1", "nobles", "p1", "p2", "turn")
_FIELDS = ("L3", "L2", "L1", "nobles", *SEAT_FIELDS, "turn", "gone", "passes", "target", "rules")
_KEYS = frozenset(name.lower() for name in _FIELDS)
_REQUIRED_KEYS = frozenset(name.lower() for name in _REQUIRED_FIELDS)

# The core's code for each thing that a hand, or a slot of each level, may hold, by its spelling.
_HAND_CODES = {
    "h" * held.hidden + (held.card.name if held.card else str(held.level)): code
    for code, held in RESERVED_BY_CODE.items()
}
_GAP_CODES = {"-": core.EMPTY, "x": core.WAITING}
_SLOT_CODES = [_GAP_CODES | {card.name: CARD_NUMBERS[card.name] for card in deck} for deck in DECKS]
_SPELLINGS = {code: text for text, code in (_HAND_CODES | _GAP_CODES).items()}

_MOVE_SPELLINGS: dict[Steps, str] = {}  # of the moves that read the same in any position


class _Seat(NamedTuple):
    """A player as `SplendorRules.pack` takes one."""

    tokens: tuple[int, ...]
    bonuses: tuple[int, ...]
    points: int
    hand: Sequence[int]


class SplendorNotation(Notation[Splendor]):
    game_class = Splendor

    @classmethod
    def parse(cls, fields: Mapping[str, str], components: Path | None) -> tuple[Splendor, bytes]:
        refuse_components(components)
        _check_field_names(fields)
        market = [code for level in LEVELS for code in read_row(fields[f"l{level}"], level)]
        seats = [_read_seat(fields[field], field) for field in SEAT_FIELDS if field in fields]
        nobles = _read_nobles(fields["nobles"], len(seats))
        turn = whole_number(fields["turn"].removeprefix("p"), "turn", 1, len(seats)) - 1
        passes = whole_number(fields.get("passes", "0"), "passes", 0, len(seats))
        gone = [
            CARD_NUMBERS[name if name in CARD_NUMBERS else read_card(name, "gone").name]
            for name in read_list(fields.get("gone", "-"))
        ]
        target = read_target(fields["target"]) if "target" in fields else TARGET
        house_rules = read_house_rules(fields.get("rules", ""))
        game = cls.game_class.of(Variant(nobles, len(seats), target, *house_rules))
        _check_room_to_score(seats, turn)
        try:
            return game, game.rules.pack(market, range(len(nobles)), seats, turn, passes, gone)
        except ValueError as error:
            _explain_impossible(market, seats, gone, str(error))

    def fields(self, state: bytes) -> Mapping[str, object]:
        variant = self.game.variant
        market, nobles, seats, turn, passes, gone = self.game.rules.unpack(state)
        fields: dict[str, object] = {
            "L3": spell_codes(market[-ROW_LENGTH:]),
            "L2": spell_codes(market[ROW_LENGTH:-ROW_LENGTH]),
            "L1": spell_codes(market[:ROW_LENGTH]),
        }
        fields["nobles"] = ",".join([variant.nobles[index].name for index in nobles]) or "-"
        for field, (tokens, bonuses, points, hand) in zip(SEAT_FIELDS, seats, strict=False):
            gems = f"{spell_counts(tokens)}/{spell_counts(bonuses)}"
            fields[field] = f"{gems}/{points}/{spell_codes(hand) or '-'}"
        fields.update(turn=turn + 1, gone=spell_codes(gone), passes=passes)
        fields.update(target=variant.target != TARGET and variant.target, rules=self.game.options)
        return fields

    def spell(self, state: bytes, steps: Steps) -> str:
        if (text := _MOVE_SPELLINGS.get(steps)) is None:
            move = self.game.written(state, steps)
            text = str(move)
            if move.payment is None and move.noble is None:
                _MOVE_SPELLINGS[steps] = text
        return text

    def split(self, line: str) -> list[str]:
        return moves.split_line(line)

    def read(self, state: bytes, text: str) -> Steps:
        actor = self.game.rules.to_act(state)
        if actor == NO_ACTOR:
            raise IllegalMoveError("move", "the game is over")
        if actor != CHANCE_ACTOR and not text.startswith("draw "):
            return moves.find_move(self.game, state, moves.read_move(self.game, state, text))
        if (card := moves.read_draw(self.game, state, text)) is None:
            raise IllegalMoveError("draw", "name a card")
        return (core.draw_step(CARD_NUMBERS[card.name]),)

    def play(self, state: bytes, line: str, chance: Chance | None) -> Played:
        """Also takes a blind reserve's card, a draw after the last move, and `draw -`."""
        game, draws, played = self.game, self.split(line), Played(state, ())
        if not draws[0].startswith("draw "):
            move = draws.pop(0)
            state = moves.reveal_if_bought(game, state, move)
            steps = self.read(state, move)
            if not draws:
                return game.apply(state, steps, chance)
            played = game.extend(Played(state, ()), steps)
            if deck := action_of(steps[0]).deck:
                card = moves.read_draw(game, played.state, draws.pop(0), blind_level=deck)
                played = game.with_draw(played, card)
            elif draws == ["draw -"] and not game.waiting(played.state):
                # Saying that a deck has run out is no error if the position knew that already.
                draws = [] if game.parts(state, steps).source == "market" else draws
        for draw in draws:
            played = game.with_draw(played, moves.read_draw(game, played.state, draw))
        return game.resolve_chance(played, chance)

    def before_draw(self, state: bytes, steps: Steps) -> str | None:
        """A card is replaced at once. Tokens go back, and a noble visits, as the turn ends."""
        rules, move = self.game.rules, self.game.written(state, steps)
        if not (move.returned or move.noble):
            return None
        draws = move.deck or rules.to_act(rules.after(state, steps)) == CHANCE_ACTOR
        return str(move._replace(returned=None, noble=None)) if draws else None


def spell_codes(codes: Sequence[int]) -> str:
    """The notation of a row, a hand or a list of cards."""
    return ",".join([_SPELLINGS[code] for code in codes])


def _row(market: Sequence[int], level: int) -> Sequence[int]:
    return market[ROW_LENGTH * (level - 1) : ROW_LENGTH * level]


def _check_field_names(fields: Mapping[str, str]) -> None:
    if not _KEYS.issuperset(fields):
        key = next(key for key in fields if key not in _KEYS)
        if key[0] == "p" and key[1:].isdigit():
            raise NotationError(shorten(key), "Splendor seats 2 to 4 players, p1 to p4")
        hint = suggestion(key, _FIELDS) or f"; it has {', '.join(_FIELDS)}"
        raise NotationError(shorten(key), f"a Splendor position has no such field{hint}")
    if not _REQUIRED_KEYS.issubset(fields):
        missing = [name for name in _REQUIRED_FIELDS if name.lower() not in fields]
        raise NotationError(missing, f"missing; a position needs {', '.join(_REQUIRED_FIELDS)}")
    if "p4" in fields and "p3" not in fields:
        raise NotationError("p3", "missing, though p4 is given; seats are numbered without gaps")


def read_row(text: str, level: int) -> list[int]:
    names, codes = text.removesuffix(",").split(","), _SLOT_CODES[level - 1]
    if len(names) != ROW_LENGTH:
        advice = "put commas between cards, and - for an empty slot"
        raise NotationError(f"L{level}", f"a row has 4 slots, not {len(names)}; {advice}")
    return [codes[name] if name in codes else _read_slot(name, level) for name in names]


def _read_slot(text: str, level: int) -> int:
    card = read_card(text, f"L{level}", DECKS[level - 1])
    if card.level != level:
        cause = f"{card_words(card)} is a level-{card.level} card, so it belongs in L{card.level}"
        raise NotationError(f"L{level}", cause)
    return CARD_NUMBERS[card.name]


def _read_nobles(text: str, seats: int) -> tuple[Noble, ...]:
    nobles = tuple([read_noble(name, "nobles") for name in read_list(text)])
    if len(nobles) > seats + 1:
        cause = f"{len(nobles)} nobles, and a game for {seats} starts with {seats + 1}"
        raise NotationError("nobles", cause)
    if len({noble.name for noble in nobles}) < len(nobles):
        raise NotationError("nobles", f"{max(nobles, key=nobles.count).name} is listed twice")
    return nobles


def _read_seat(text: str, field: str) -> _Seat:
    parts = text.split("/")
    if len(parts) != 4:
        cause = f"a seat is tokens/bonuses/points/reserved, such as 2w1y/1u/0/-, not {quote(text)}"
        raise NotationError(field, cause)
    tokens, bonuses = read_gems(parts[0], field).counts(), read_gems(parts[1], field).counts()
    if sum(tokens) > core.MAX_TOKENS:
        raise NotationError(field, f"{sum(tokens)} tokens, and a hand holds {core.MAX_TOKENS}")
    if bonuses[-1]:
        raise NotationError(field, "no card gives a gold bonus; gold goes with the tokens")
    if (most := max(bonuses)) > CARDS_OF_A_COLOUR:
        limit = f"the box has only {CARDS_OF_A_COLOUR} such cards"
        raise NotationError(field, f"{most} {COLOURS[bonuses.index(most)]} bonuses, and {limit}")
    with within(field):
        points = 0 if parts[2] == "-" else whole_number(parts[2], "points", 0, core.MAX_POINTS)
    return _Seat(tokens, bonuses, points, read_hand(read_list(parts[3]), field))


def read_hand(names: list[str], field: str) -> list[int]:
    hand = [_HAND_CODES[n] if n in _HAND_CODES else _read_reserved(n, field) for n in names]
    if len(hand) > core.MAX_RESERVED:
        cause = f"{len(hand)} reserved cards, and a hand holds {core.MAX_RESERVED}"
        raise NotationError(field, cause)
    return hand


def _read_reserved(text: str, field: str) -> int:
    hidden = text.startswith("h")
    if text == "h" or (hidden and text[1:].isdigit()):
        cause = f"an unknown card is h1, h2 or h3, by its level, not {quote(text)}"
        raise NotationError(field, cause)
    return _HAND_CODES["h" * hidden + read_card(text.removeprefix("h"), field).name]


def _check_room_to_score(seats: list[_Seat], turn: int) -> None:
    """A seat that has yet to move in the last round must not overflow the core's points."""
    for index in range(turn or len(seats), len(seats)):
        if (points := seats[index].points) > core.MAX_POINTS - BEST_TURN:
            cause = f"with {points} points the game would have ended"
            raise NotationError(SEAT_FIELDS[index], cause)


def _explain_impossible(
    market: list[int], seats: list[_Seat], gone: list[int], core_reason: str
) -> NoReturn:
    """Raises an error that names the fields for which the core refused a position."""
    players = dict(zip(SEAT_FIELDS, seats, strict=False))
    for colour, supply in enumerate(core.starting_bank(len(seats))):
        if (held := sum(seat.tokens[colour] for seat in seats)) > supply:
            holders = [field for field, seat in players.items() if seat.tokens[colour]]
            limit = f"a game for {len(seats)} has only {supply}"
            raise NotationError(holders, f"{held} {COLOURS[colour]} tokens, and {limit}") from None

    hands = [(field, RESERVED_BY_CODE[code]) for field in players for code in players[field].hand]
    listed = [(f"L{CARDS[code].level}", CARDS[code]) for code in market if code < len(CARDS)]
    listed += [(field, held.card) for field, held in hands if held.card]
    listed += [("gone", CARDS[number]) for number in gone]
    for card, count in Counter(card for _, card in listed).most_common(1):
        if count > 1:
            fields = [field for field, other in listed if other == card]
            where = "twice" if fields[0] == fields[1] else f"in {fields[0]} too"
            cause = f"{card_words(card)} is listed {where}, and the box has one"
            raise ClashError(list(dict.fromkeys([fields[1], *fields])), cause) from None

    waiting = [f"L{level}" for level in (3, 2, 1) if core.WAITING in _row(market, level)]
    if market.count(core.WAITING) > 1:
        raise NotationError(waiting, "only one slot can wait for a draw (x)") from None
    for level, deck in zip(LEVELS, DECKS, strict=True):
        unseen = len(deck) - sum(card.level == level for _, card in listed)
        holders = [field for field, held in hands if not held.card and held.level == level]
        if len(holders) > unseen:
            cause = f"an unknown level-{level} card, but too few of that level are unseen"
            raise NotationError(holders[0], cause) from None
    if waiting:
        cause = "x waits for a draw, but this deck is empty; write - instead"
        raise NotationError(waiting, cause) from None
    raise NotationError("position", core_reason) from None

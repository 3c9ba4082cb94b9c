"""One variant of City of Glass: its compiled rules, and their states and steps as data."""

from functools import lru_cache
from pathlib import Path
from typing import final

from solver._core.frozen import fast_constructor
from solver._core.games.glass import rules as core
from solver._errors import InputError, NotationError
from solver._games.board import CACHED_BOARDS
from solver._games.chance import Chance
from solver._games.components import ComponentSet
from solver._games.game import Game, Played, Steps
from solver._games.glass.board import Board, Decks, Phase, Player, Row, RowName
from solver._games.glass.cards import AnyDeck
from solver._games.glass.components import COMPONENT_FORMAT, GlassComponents
from solver._games.glass.parts import Parts
from solver._text import plural, quote, suggestion

_OPTIONS = ("spend", *core.SOLO_FAME)  # in the order in which they print


@final
class Glass(Game):
    name = "glass"
    title = "City of Glass"
    seat_counts = range(1, 7)
    set_format = COMPONENT_FORMAT

    rules: core.GlassRules
    component_set: ComponentSet[GlassComponents]

    def __init__(
        self, component_set: ComponentSet[GlassComponents], seats: int, options: str
    ) -> None:
        self.component_set, contents = component_set, component_set.contents
        self.components, self.component_id = component_set.path, component_set.id
        self.materials, self.experience = contents.materials, contents.experience
        self.contracts, self.nobles = contents.contracts, contents.nobles
        self.die = tuple(self.materials.names[material] for material in contents.die)
        self._die_weights = self.materials.tally(self.die).counts()

        self.option_names, difficulty = _read_options(options, seats)
        self.options = ",".join(self.option_names)
        self.target = core.fame_to_win(seats, difficulty)
        self.row_lengths = core.row_lengths(seats)
        if not (self.nobles.copies and self.contracts.copies):  # a partial set, just begun
            raise InputError("players", "a game needs at least one noble and one contract")
        for row_name, length in self.row_lengths.items():
            if (cards := sum(self.deck(row_name).copies)) < length:
                cause = f"a game for {seats} lays out {length} {row_name}, and this set has {cards}"
                raise InputError("players", cause)
        self.rules = self.compile_rules(seats)

    @classmethod
    def new(
        cls, players: int, options: str, components: Path | None, chance: Chance
    ) -> tuple["Glass", bytes]:
        game = variant_of(COMPONENT_FORMAT.open_to_play(components), players, options)
        return game, game.resolve_chance(Played(game.rules.undealt(), ()), chance).state

    def compile_rules(self, seats: int, *, any_set: bool = False) -> core.GlassRules:
        contracts, nobles = self.contracts, self.nobles
        return core.GlassRules(
            len(self.materials.kinds),
            len(self.experience.kinds),
            self.component_set.contents.die,
            list(zip(contracts.copies, contracts.designs, strict=True)),
            [(nobles.copies[design], fame, need) for design, (need, fame) in nobles.faces.items()],
            seats,
            self.target,
            "spend" in self.option_names,
            any_set,
        )

    def deck(self, row_name: RowName) -> AnyDeck:
        return self.contracts if row_name == "contracts" else self.nobles

    def deck_to_draw(self, board: Board) -> AnyDeck:
        """Contract slots are refilled before noble slots."""
        return self.contracts if board.waiting_contracts else self.nobles

    def board(self, state: bytes) -> Board:
        return _board(self, state)

    def row(self, state: bytes, row_name: RowName) -> Row:
        """The same as `board(state).row(row_name)`, without the cost of the whole board."""
        nobles, contracts = self.rules.rows(state)
        faces = contracts if row_name == "contracts" else nobles
        return list(map(self.deck(row_name).cards.get, faces))

    def parts(self, state: bytes, steps: Steps) -> Parts:
        action, row, slot, from_slot, face, payment, dice = self.rules.decode(state, steps[0])
        return Parts(
            action,
            self.materials.amounts(payment),
            self.contracts.cards.get(face) if row == "contracts" else None,
            self.nobles.cards.get(face) if row == "nobles" else None,
            row,
            slot,
            from_slot,
            self.materials.elements(dice),
        )

    def scores(self, state: bytes) -> list[int]:
        return [fame for _, _, fame, _ in self.rules.holdings(state)]

    def draw(self, state: bytes, chance: Chance) -> int:
        """The names of the series and the order of the choices fix every seeded deal."""
        if not self.rules.is_drawing(state):
            _, mover, _, dice_in_hand, *_ = self.rules.progress(state)
            weights, series = self._die_weights, f"dice of p{mover}"
            dice = [chance.roll(series, weights) for _ in range(dice_in_hand)]
            return core.roll_step([dice.count(material) for material in range(len(weights))])
        deck, faces = self.deck_to_draw(self.board(state)), self.rules.drawable_faces(state)
        # The state cannot tell copies apart, so each depth of the deck has a shuffle of its own.
        # Cards leave only from the top, so a seed still fixes their order and their faces.
        top = chance.top(f"{len(faces) // deck.max_faces} {deck.row_name}", range(len(faces)))
        return core.make_step("draw", faces[top])


# Positions of one variant share a Glass, and with it the compiled rules and the cached boards.
variant_of = lru_cache(maxsize=64)(Glass)


def _read_options(text: str, seats: int) -> tuple[tuple[str, ...], str]:
    """The options as they print, and the solo difficulty."""
    given = [word for word in text.split(",") if word not in ("", "-")]
    for word in given:
        if word not in _OPTIONS:
            raise NotationError(
                "rules",
                f"City of Glass has no option {quote(word)}; it has spend, and for solo "
                f"play easy, normal or hard (3, 4 or 5 Fame){suggestion(word, _OPTIONS)}",
            )
    levels = [level for level in core.SOLO_FAME if level in given]
    if levels and seats > 1:
        race = f"{seats} players race to {core.fame_to_win(seats, levels[0])} Fame"
        raise NotationError("rules", f"{levels[0]} is for solo play; {race}")
    if len(levels) > 1:
        raise NotationError("rules", f"choose one difficulty, not {' and '.join(levels)}")
    printed = tuple(option for option in _OPTIONS if option in given and option != "normal")
    return printed, levels[0] if levels else "normal"


_new_board, _new_player = fast_constructor(Board), fast_constructor(Player)
_new_decks = fast_constructor(Decks)


@lru_cache(maxsize=CACHED_BOARDS)
def _board(game: Glass, state: bytes) -> Board:
    rules, solo = game.rules, game.rules.seats == 1
    nobles, contracts = rules.rows(state)
    next_phase, mover, round_, dice_in_hand, dice, owes = rules.progress(state)
    phase: Phase = "drawing" if rules.is_drawing(state) else next_phase
    players = tuple(
        _new_player(
            seat,
            fame,
            game.materials.amounts(materials),
            game.experience.amounts(experience),
            bids,
            core.WORKERS - len(bids),
        )
        for seat, (materials, experience, fame, bids) in enumerate(rules.holdings(state), 1)
    )
    player, winners = players[mover - 1], None
    match phase:
        case "ended":
            winners = tuple(seat for seat, share in enumerate(rules.standing(state), 1) if share)
            task = _ending(game, player, round_)
        case "drawing":
            task = f"a {'contract' if core.WAITING in contracts else 'noble'} is to be dealt (draw)"
        case "rolling":
            task = f"p{mover} is to roll {dice_words(dice_in_hand)} (roll)"
        case "choosing":
            rolled = game.materials.spell(game.materials.amounts(dice))
            task = f"p{mover} is to take {rolled} or give up a die (take, reroll)"
        case "acting":
            task = f"p{mover} is to take an action (complete, befriend, bribe, pass)"
        case "paying":
            task = f"p{mover} is to pay {plural(owes, 'more material')} of a bribe (pay)"
        case "bidding" if player.free_workers:
            task = f"p{mover} is to place {plural(player.free_workers, 'worker')} (bid)"
        case "bidding":
            task = f"p{mover} is to move one worker or leave them (move, stay)"
    return _new_board(
        nobles=tuple(map(game.nobles.cards.get, nobles)),
        contracts=tuple(map(game.contracts.cards.get, contracts)),
        waiting_nobles=_waiting_slots(nobles),
        waiting_contracts=_waiting_slots(contracts),
        decks=_new_decks(*rules.pile_sizes(state)),
        players=players,
        turn=None if phase in ("drawing", "rolling", "ended") else mover,
        mover=mover,
        winners=winners,
        round=min(round_, core.SOLO_TURNS) if solo else None,
        rounds=core.SOLO_TURNS if solo else None,
        phase=phase,
        task=task,
        dice=game.materials.elements(dice),
        dice_in_hand=dice_in_hand,
        owes=owes,
        target=game.target,
        rules=game.option_names,
        stand_in=game.component_set.stand_in,
        materials=game.materials.kinds,
        experience=game.experience.kinds,
        die=game.die,
        decks_exact=rules.has_exact_decks(state),
    )


def _waiting_slots(faces: list[int]) -> tuple[int, ...]:
    return tuple([slot for slot, face in enumerate(faces, 1) if face == core.WAITING])


def _ending(game: Glass, player: Player, round_: int) -> str:
    if player.points < game.target:
        return f"the {core.SOLO_TURNS} turns have run out at {player.points} of {game.target} Fame"
    turns = f" in {plural(round_, 'turn')}" if game.rules.seats == 1 else ""
    return f"p{player.seat} has won with {player.points} Fame{turns}"


def dice_words(count: int) -> str:
    return "1 die" if count == 1 else f"{count} dice"

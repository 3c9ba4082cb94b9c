"""Positions and moves: the checked, immutable interface to every game.

Each wraps a `Game` and the core's packed state. The engine converts between the two forms with
`unpack_position`, `make_position`, `unpack_move` and `make_move`, at the end of this module.
"""

import random
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from solver._core.rules import CHANCE_ACTOR, NO_ACTOR
from solver._defaults import GAME as DEFAULT_GAME
from solver._errors import InputError, NotationError, is_whole
from solver._games.board import Board, Parts, as_json
from solver._games.chance import Chance, Deal, RandomChance
from solver._games.game import Event, Game, Played, Steps
from solver._games.notation import normalised
from solver._games.presentation import Line, Rulebook
from solver._games.registry import find_definition, game_names, notation_for, presentation_for
from solver._model.sets import Components, file_for_new_game, files_to_try, temporary_set_file
from solver._text import check_text, quote, shorten, suggestion, tidy

if TYPE_CHECKING:
    from solver._games.components import ComponentSet

# What typing and pasting do to a position's fields.
_SPACED_SIGN = re.compile(r" ?([=,/:]) ?")  # `turn = 2`
_SIGN_BETWEEN_FIELDS = re.compile(r"[,;](?=[a-z]\w*=)")  # `turn=2,target=15`
_BREAK_IN_VALUE = re.compile(r"(?<=\w)\r?\n(?=[^\s=]*\d[^\s=]*(?!\S)(?!\s*=))")  # a wrapped line


class Move:
    """A move or a chance outcome. `str(move)` is its notation, by which moves compare."""

    __module__ = "solver"  # pickles name the class, and only the public name is sure to stay
    __slots__ = ("_game", "_listed", "_state", "_steps", "_text")
    _game: Game
    _state: bytes
    _steps: Steps
    _text: str | None
    _listed: bool  # known to be among the core's legal moves, as a secret draw in a record is not

    def __init__(self) -> None:
        raise TypeError("moves come from Position.moves(); Position.play() also takes text")

    @property
    def position(self) -> "Position":
        """The position in which it is made."""
        return make_position(self._game, self._state)

    @property
    def seat(self) -> int | None:
        """Who makes it, from 1; None for chance."""
        return unpack_move(self).seat

    @property
    def secret_of(self) -> int | None:
        """For a draw that only one seat sees, that seat."""
        return unpack_move(self).secret_of

    @property
    def parts(self) -> Parts:
        """Its action, and the card, gems, payment or noble that go with it."""
        return self._game.parts(self._state, self._steps)

    @property
    def words(self) -> str:
        """The move in plain words."""
        return presentation_for(self._game).describe(self._game.board(self._state), self.parts)

    @property
    def before_draw(self) -> str | None:
        """If the move's last choice is made after its draw, the notation of what comes first.

        For `reserve 7k return w` that is `reserve 7k`. For most moves it is None.
        """
        return notation_for(self._game).before_draw(self._state, self._steps)

    def to_dict(self) -> dict[str, Any]:
        return {"move": str(self), "words": self.words, "parts": as_json(self.parts)}

    def __str__(self) -> str:
        if self._text is None:
            self._text = notation_for(self._game).spell(self._state, self._steps)
        return self._text

    def __repr__(self) -> str:
        return f"<Move {self}>"

    def __eq__(self, other: object) -> bool:
        return str(self) == str(other) if isinstance(other, Move) else NotImplemented

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return Move._from_pickle, (self.position, str(self) if self._listed else self._steps)

    @classmethod
    def _from_pickle(cls, position: "Position", move: str | Steps) -> "Move":
        """Pickles hold this name, so it must stay. An unlisted draw is stored as its steps."""
        game, state = unpack_position(position)
        if isinstance(move, str):
            return make_move(game, state, notation_for(game).read(state, tidy(move)))
        return make_move(game, state, move, listed=False)


class Position:
    """A moment of a game. `str(position)` is its notation, by which positions compare."""

    __module__ = "solver"  # as for Move
    __slots__ = ("_game", "_state", "_text")
    _game: Game
    _state: bytes
    _text: str | None

    def __init__(self) -> None:
        raise TypeError("positions come from solver.new() and solver.parse()")

    @property
    def game(self) -> str:
        """The game's name, as the notation spells it."""
        return self._game.name

    @property
    def players(self) -> int:
        return self._game.rules.seats

    @property
    def rules(self) -> str:
        """The house rules, modules or options in force, with commas."""
        return self._game.options

    @property
    def components(self) -> Path | None:
        """The file of its custom set, if it has one."""
        return self._game.components

    @property
    def component_set(self) -> "ComponentSet[Any] | None":
        """Its custom set, if it has one."""
        found = self._game.component_set
        return None if found is None or found.stand_in else found

    @property
    def turn(self) -> int | None:
        """The seat to move, from 1; None when chance moves or the game is over."""
        actor = self._game.rules.to_act(self._state)
        return actor + 1 if actor >= 0 else None

    @property
    def winners(self) -> tuple[int, ...] | None:
        """None until the end, then the seats that won: none at all in a lost solo game."""
        return leaders(self) if self._game.rules.to_act(self._state) == NO_ACTOR else None

    @property
    def scores(self) -> tuple[int, ...]:
        """Each seat's points as they stand."""
        return tuple(self._game.scores(self._state))

    @property
    def last_round(self) -> bool:
        """Whether the end of the game has been triggered."""
        return self._game.last_round(self._state)

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader of this position should be warned of."""
        return (*self._assumptions(), *presentation_for(self._game).notes(self.board))

    @property
    def plain_notes(self) -> tuple[str, ...]:
        """The notes on the table itself, for a reader who knows no notation."""
        return (*self._assumptions(), *presentation_for(self._game).notes(self.board, plain=True))

    def _assumptions(self) -> list[str]:
        return self.component_set.assumptions if self.component_set else []

    @property
    def rulebook(self) -> Rulebook:
        """The rules of this game in words, with its seat count, options and components."""
        return presentation_for(self._game).rulebook(self.board)

    @property
    def board(self) -> Board:
        """All that is on the table, as immutable data."""
        return self._game.board(self._state)

    def to_dict(self) -> dict[str, Any]:
        """The board as JSON, with the notation."""
        return {"game": self.game, "position": str(self), **as_json(self.board)}

    def catalogue(self) -> dict[str, Any]:
        """As JSON, all the pieces of its component set; empty if the game lists none."""
        return presentation_for(self._game).catalogue()

    def diagram(self, move: Move | None = None) -> list[Line]:
        """The board for a terminal: lines of (text, tint) pairs, at most 80 columns wide.

        Whatever `move` touches has the tint "marked".
        """
        return presentation_for(self._game).diagram(self.board, move and move.parts)

    def _repr_svg_(self) -> str:
        return position_svg(self)

    def moves(self) -> list[Move]:
        """Every legal move, or every chance outcome."""
        game, state = self._game, self._state
        return [make_move(game, state, steps) for steps in game.moves_or_outcomes(state)]

    def unseen_moves(self) -> list[Move]:
        """The purchases of a reserved card that the position does not know, for each it may be."""
        return [make_move(*event) for event in self._game.unseen_moves(self._state)]

    def chances(self) -> list[tuple[Move, float]]:
        """Each chance outcome with its probability; empty unless chance moves."""
        game, state = self._game, self._state
        outcomes = game.rules.chances(state)
        total = sum(weight for _, weight in outcomes)
        return [(make_move(game, state, (step,)), weight / total) for step, weight in outcomes]

    def parse_move(self, move: Move | str) -> Move:
        """One legal move in any accepted spelling, without the draws that follow it."""
        game, state = self._game, self._state
        if isinstance(move, Move) and self._has_listed(move):
            return make_move(game, state, move._steps)
        pieces = notation_for(game).split(_tidy_line(move))
        if len(pieces) != 1:
            raise NotationError("move", "give one move, without its draws")
        return make_move(game, state, notation_for(game).read(state, pieces[0]))

    def play(self, move: Move | str, rng: random.Random | None = None) -> "Position":
        """The position after a move. With `rng`, all chance that follows is settled too."""
        game = self._game
        if rng is None and isinstance(move, Move) and self._has_listed(move):
            return make_position(game, game.rules.after(self._state, move._steps))
        return play_events(self, move, chance_of(rng))[0]

    def _has_listed(self, move: Move) -> bool:
        """Whether the move is known to be legal: it was listed here, or in the mover's view."""
        rules, state = self._game.rules, self._state
        if not move._listed or move._game.rules is not rules:
            return False
        if move._state == state:
            return True
        actor = rules.to_act(state)
        return actor >= 0 and move._state == rules.seen_by(state, actor)

    def view(self, seat: int) -> "Position":
        """The position without what that seat cannot know."""
        if not is_whole(seat) or not 1 <= seat <= self.players:
            raise InputError("seat", f"give a number from 1 to {self.players}, not {seat!r}")
        return make_position(self._game, self._game.rules.seen_by(self._state, int(seat) - 1))

    def __str__(self) -> str:
        if self._text is None:
            self._text = notation_for(self._game).format(self._state)
        return self._text

    def __repr__(self) -> str:
        suffix = "" if self.components is None else f", components={str(self.components)!r}"
        return f"solver.parse({str(self)!r}{suffix})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        return str(self) == str(other) and self._game.component_id == other._game.component_id

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[Any, ...]:
        # A custom set's text is stored too, as its file may be gone or changed on loading.
        custom_set = self._game.component_set if self.components else None
        return Position._from_pickle, (str(self), custom_set and custom_set.text)

    @classmethod
    def _from_pickle(cls, text: str, custom_set: str | None = None) -> "Position":
        """Pickles hold this name, so it must stay."""
        return read_position(text, custom_set and temporary_set_file(custom_set))


# Making positions.


def new(
    game: str = DEFAULT_GAME,
    players: int = 2,
    seed: int | None = None,
    *,
    rules: str = "",
    components: Components = None,
) -> Position:
    """An opening position, with someone ready to move. A seed gives the same one each time."""
    if seed is not None and not is_whole(seed):
        raise InputError("seed", f"give a whole number, not {seed!r}")
    chance = RandomChance(random.Random()) if seed is None else Deal(int(seed))
    return deal(game, players, rules, components, chance)


def deal(game: str, players: int, rules: str, components: Components, chance: Chance) -> Position:
    """As `new`, with the cards and rolls taken from `chance`."""
    game_class = find_definition(game).game
    counts = game_class.seat_counts
    if not is_whole(players) or players not in counts:
        cause = f"{game_class.title} is for {counts[0]} to {counts[-1]} players, not {players!r}"
        raise InputError("players", cause)
    options = ",".join(tidy(rules, "rules").replace(" = ", "=").replace(",", " ").split())
    set_file = file_for_new_game(game_class.name, components)
    variant, state = game_class.new(int(players), options, set_file, chance)
    return make_position(variant, variant.resolve_chance(Played(state, ()), chance).state)


def read_position(text: str, components: Components = None) -> Position:
    """The position that the text spells. Of several set files, the first that fits is used."""
    game, fields = read_fields(text)
    notation = find_definition(game).notation
    *other_files, last_file = files_to_try(game, components, custom="set" in fields)
    for file in other_files:
        with suppress(InputError):
            return make_position(*notation.parse(fields, file))
    return make_position(*notation.parse(fields, last_file))


def read_fields(text: str) -> tuple[str, dict[str, str]]:
    """The game that a position's text names, and its fields in lower case and without spaces."""
    check_text(text, "position")
    if "\n" in text:  # a backslash before a line break is a shell's continuation mark
        text = _BREAK_IN_VALUE.sub("", text.replace("\\\n", "\n").replace("\\\r\n", "\n"))
    line = tidy(text, "position")
    words = line.split()
    names_game = bool(words) and words[0] in game_names()
    if line.count("=") != len(words) - names_game or ", " in line or "; " in line or " =" in line:
        line = _SPACED_SIGN.sub(r"\1", line.replace("; ", " "))
        words = _SIGN_BETWEEN_FIELDS.sub(" ", line).split()
    game, last_key = None, ""
    fields: dict[str, str] = {}
    for word in words:
        key, sign, value = word.partition("=")
        if not sign and game is None and word in game_names():
            game = word
        elif not sign or not key:
            raise _stray_word_error(word, last_key)
        elif key in fields:
            raise NotationError(shorten(key), "the field is given twice")
        elif "=" in value:
            raise NotationError(shorten(key), "give one value, then a space; - is for nothing")
        else:
            fields[key], last_key = value, key
    if not fields:
        raise NotationError("position", "it has no fields; `solver new` prints one to start from")
    return game or DEFAULT_GAME, fields


def _stray_word_error(word: str, last_key: str) -> NotationError:
    if last_key:
        return NotationError(
            shorten(last_key),
            f"{quote(word)} stands loose after this field; "
            "a field is name=value, with commas between its items",
        )
    return NotationError(
        "position",
        f"{quote(word)} is neither a game ({', '.join(game_names())}) nor a name=value field"
        + suggestion(word, game_names()),
    )


def fields_of(position: Position) -> dict[str, str]:
    """The position's fields, in the form that `read_fields` gives."""
    return normalised(notation_for(position._game).fields(position._state))


def with_fields(position: Position, changes: Mapping[str, object]) -> Position:
    """The position with some fields changed, and checked again. An empty value removes a field."""
    fields = normalised(fields_of(position) | {key.lower(): changes[key] for key in changes})
    return make_position(*notation_for(position._game).parse(fields, position.components))


def game_title(game: str) -> str:
    """Such as "City of Glass", for "glass"."""
    return find_definition(game).game.title


def position_svg(position: Position, move: Move | None = None, caption: Sequence[str] = ()) -> str:
    """The board for a notebook, with the move marked and the caption's lines below."""
    from solver._games.svg import diagram_svg  # Rich is slow to import

    return diagram_svg(position.diagram(move), caption)


def win_chances_svg(
    title: str, names: Sequence[str], win: Sequence[Sequence[float]], caption: Sequence[str]
) -> str:
    """A game's chart for a notebook. `win` has a row of the seats' chances for each moment."""
    from solver._games.svg import chart_svg

    return chart_svg(title, names, win, caption)


def check_position(field: str, value: object) -> None:
    if not isinstance(value, Position):
        raise InputError(field, f"give a Position, as from parse(), not {value!r:.60}")


# Playing and scoring.


def chance_of(rng: random.Random | Chance | None) -> Chance | None:
    """The source of draws for a user's `rng` argument."""
    if isinstance(rng, random.Random):
        return RandomChance(rng)
    if not isinstance(rng, Deal | None):
        raise InputError("rng", f"give a random.Random, not {type(rng).__name__}")
    return rng


def play_events(
    position: Position, move: Move | str, chance: Chance | None
) -> tuple[Position, Played]:
    """Plays a move and any draws given with it. With `chance`, draws the rest."""
    game, state = unpack_position(position)
    if isinstance(move, Move) and position._has_listed(move):
        played = game.apply(state, move._steps, chance)
    else:
        played = notation_for(game).play(state, _tidy_line(move), chance)
    return make_position(game, played.state), played


def play_line(
    position: Position, move: Move | str, chance: Chance | None = None
) -> tuple[Position, list[Move]]:
    """As `play_events`, but it gives each decision and each draw as a Move."""
    after, played = play_events(position, move, chance)
    return after, [make_move(*event, listed=False) for event in played.events]


def draw_outcome(position: Position, chance: Chance) -> Move | None:
    """Takes the next outcome from `chance`, if chance is to act in the position."""
    game, state = unpack_position(position)
    if game.rules.to_act(state) != CHANCE_ACTOR:
        return None
    return make_move(game, state, (game.draw(state, chance),))


def standing(position: Position) -> Sequence[float]:
    """Each seat's share of the win, if the game were scored now."""
    return position._game.rules.standing(position._state)


def leaders(position: Position) -> tuple[int, ...]:
    """The seats that would win if the game were scored now."""
    return tuple(seat for seat, share in enumerate(standing(position), 1) if share)


def _tidy_line(move: Move | str) -> str:
    line = tidy(str(move) if isinstance(move, Move) else move)
    if not line:
        raise NotationError("move", "it is empty")
    return line


# To and from packed states. Nothing here checks that the state or the steps are legal.


def make_position(game: Game, state: bytes) -> Position:
    position = object.__new__(Position)
    position._game, position._state, position._text = game, state, None
    return position


def unpack_position(position: Position) -> tuple[Game, bytes]:
    return position._game, position._state


def make_move(game: Game, state: bytes, steps: Steps, listed: bool = True) -> Move:
    move = object.__new__(Move)
    move._game, move._state, move._steps = game, state, steps
    move._text, move._listed = None, listed
    return move


def unpack_move(move: Move) -> Event:
    return Event(move._game, move._state, move._steps)


def event_text(event: Event) -> str:
    """The notation of a move or a draw."""
    return notation_for(event.game).spell(event.state, event.steps)

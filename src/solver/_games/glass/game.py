"""City of Glass on the game contract."""

from collections.abc import Mapping
from pathlib import Path
from random import Random
from typing import Self

from solver._core.games.glass.rules import EMPTY, WAITING
from solver._core.rules import NO_ACTOR, Rules
from solver._errors import IllegalMoveError
from solver._games.chance import Chance
from solver._games.game import Game, Played, Steps
from solver._games.glass.board import Board, board_of
from solver._games.glass.cards import Contracts
from solver._games.glass.components import COMPONENT_FORMAT
from solver._games.glass.parts import Parts as MoveParts
from solver._games.glass.parts import parts_of
from solver._games.glass.position import befriended, completed, fields_of, parse_position
from solver._games.glass.random_set import random_set
from solver._games.glass.referee import read_step, split_line
from solver._games.glass.refusals import RESHUFFLED
from solver._games.glass.rulebook import OPTIONS, rulebook
from solver._games.glass.table import RUN_OUT, Table, Verb, roll_step
from solver._games.glass.terminal import draw_board
from solver._games.glass.variant import Variant, variant_of
from solver._games.glass.words import describe_step, drawn_deck, spell_step
from solver._games.presentation import Line, Rulebook

_SUMMARY = """\
Complete contracts for experience, and befriend nobles with it for Fame. The
first to one Fame more than there are players wins. Alone, reach 4 Fame in 12
turns (3 with rules=easy, 5 with rules=hard). A turn has three parts.

1. Workers. Place every free one, or with none free move one or stay. Workers
   that share a contract with a rival are locked there until it is completed.
     bid 2r1s      bid 1 4 7      move 2r1s to 3e2d      stay
2. Dice. Roll three. Take all they show, or give up a die and roll again.
     take          reroll
3. One action. Complete a contract that your worker is on, befriend a noble
   whose experience you have, pay twice a noble's Fame to send it away, or pass.
     complete 2r1s      befriend 2R1N      bribe 3C pay 1r1g      pass

Name a card by what it asks for, or by the number of its slot. At a real table,
say what chance did: roll 2r1g, draw 2p1s."""


class Glass(Game):
    name = "glass"
    title = "City of Glass"
    seat_counts = range(1, 7)
    summary = _SUMMARY
    offered = OPTIONS
    # The difficulties are refused, and so skipped, when there are several seats.
    training_rules = ("", "easy", "", "hard", "spend", "", "spend,easy", "", "spend,hard")

    def __init__(self, variant: Variant) -> None:
        self.variant = variant
        self.rules = variant.rules
        self.options = variant.options
        self.components = variant.set.path
        self.component_id = variant.set.id

    @classmethod
    def new(
        cls, players: int, options: str, components: Path | None, chance: Chance
    ) -> tuple[Self, bytes]:
        game = cls(variant_of(COMPONENT_FORMAT.open(components), players, options))
        return game, game.resolve_chance(Played(game.variant.rules.undealt(), ()), chance).state

    @classmethod
    def parse(cls, fields: Mapping[str, str], components: Path | None) -> tuple[Self, bytes]:
        variant, state = parse_position(fields, components)
        return cls(variant), state

    def fields(self, state: bytes) -> Mapping[str, object]:
        return fields_of(self.variant, self.variant.table(state))

    def spell(self, state: bytes, steps: Steps) -> str:
        return spell_step(self.variant, self.variant.table(state), steps[0])

    def describe(self, state: bytes, steps: Steps) -> str:
        return describe_step(self.variant, self.variant.table(state), steps[0])

    def split(self, line: str) -> list[str]:
        return split_line(self.variant.parts, line)

    def read(self, state: bytes, text: str) -> Steps:
        return (read_step(self.variant, state, text),)

    def play(self, state: bytes, line: str, chance: Chance | None) -> Played:
        """A finished game waits for no draw, so one given with the last move is dropped."""
        played = Played(state, ())
        for piece in self.split(line):
            ended = bool(played.events) and self.rules.to_act(played.state) == NO_ACTOR
            if ended and piece.startswith("draw "):
                continue
            if piece == "draw -" and self.variant.table(played.state).drawing:
                played = self._run_out(played)
            else:
                played = self.extend(played, self.read(played.state, piece))
        return self.resolve_chance(played, chance)

    def _run_out(self, played: Played) -> Played:
        """A real deck has run out, which a position that leaves cards unlisted cannot know."""
        table = self.variant.table(played.state)
        deck = drawn_deck(self.variant, table)
        # Spent experience leaves no trace of the contracts that gave it.
        if not (self.variant.spend or self._has_unlisted_cards(table)):
            raise IllegalMoveError(
                "draw", f"every card is accounted for, and a {deck.noun} is left"
            )
        if isinstance(deck, Contracts):
            table = table._replace(contracts=_closed(table.contracts), contract_deck=[])
        elif table.bribed:
            raise IllegalMoveError("draw", f"bribed nobles refill an empty deck; {RESHUFFLED}")
        else:
            table = table._replace(nobles=_closed(table.nobles), noble_deck=[])
        return self.extend(played, (RUN_OUT,), self.variant.rules.pack(table))

    def draw(self, state: bytes, chance: Chance) -> int:
        table, parts = self.variant.table(state), self.variant.parts
        if not table.drawing:
            odds = parts.materials.tally(parts.die)
            dice = range(table.progress.in_hand)
            stream = f"dice of p{table.turn + 1}"
            return roll_step(parts.materials.tally(chance.roll(stream, odds) for _ in dice))
        deck = drawn_deck(self.variant, table)
        pile = table.contract_deck if isinstance(deck, Contracts) else table.noble_deck
        faces = [
            deck.stride * design + side % len(deck.designs[design])
            for design in pile
            for side in range(deck.stride)
        ]
        # The state cannot tell copies apart, so each depth of the deck has a shuffle of its own.
        # Cards leave only from the top, so a seed still fixes their order and their faces.
        return Verb.DRAW.step(faces[chance.top(f"{len(pile)} {deck.noun}s", range(len(faces)))])

    def lines(self, state: bytes) -> list[Line]:
        return draw_board(self.variant, self.variant.table(state))

    def parts(self, state: bytes, steps: Steps) -> MoveParts:
        return parts_of(self.variant, self.variant.table(state), steps[0])

    def board(self, state: bytes) -> Board:
        return board_of(self.variant, self.variant.table(state))

    def rulebook(self, state: bytes) -> Rulebook:
        return rulebook(self.title, self.board(state), self.variant.set.field or None)

    def scores(self, state: bytes) -> list[int]:
        return [seat.fame for seat in self.variant.table(state).seats]

    def noble_won(self, state: bytes, steps: Steps) -> tuple[str, int] | None:
        parts = self.parts(state, steps)
        noble = parts.noble if parts.action == "befriend" else None
        return (noble.name, noble.fame) if noble else None

    def general_rules(self) -> Rules:
        return self.variant.general_rules

    @classmethod
    def with_random_set(cls, players: int, options: str, rng: Random) -> Self:
        return cls(variant_of(COMPONENT_FORMAT.invented(lambda: random_set(rng)), players, options))

    def notes(self, state: bytes) -> list[str]:
        return self._notes(state, "`gone` or `befriended` is incomplete")

    def plain_notes(self, state: bytes) -> list[str]:
        return self._notes(state, "some of the cards that have left are not known")

    def _notes(self, state: bytes, why_approximate: str) -> list[str]:
        notes = []
        if self.variant.set.stand_in:
            notes.append("The stand-in set is in use: these are not the published cards or dice.")
        if self._has_unlisted_cards(self.variant.table(state)):
            notes.append(f"Deck odds are approximate: {why_approximate}.")
        return notes

    def _has_unlisted_cards(self, table: Table) -> bool:
        variant, parts = self.variant, self.variant.parts
        experience = sum(
            max(sum(face.gain) for face in parts.contracts.designs[design])
            for design in completed(variant, table)
        )
        fame = sum(parts.nobles.faces[design].fame for design in befriended(variant, table))
        return experience < sum(sum(seat.experience) for seat in table.seats) or fame < sum(
            seat.fame for seat in table.seats
        )


def _closed(row: list[int]) -> list[int]:
    return [EMPTY if face == WAITING else face for face in row]

"""A game's `Review` and its `Ledger`, with their JSON and wording."""

import json
import os
from dataclasses import dataclass
from typing import Any

from solver._coach.annotation import annotate
from solver._coach.grades import DIGITS, Turn, rounded, totals
from solver._coach.records import main_line_text, player_names, seat_of
from solver._coach.story import Ending, Story, story_of
from solver._engine.engine import Shares
from solver._errors import InputError
from solver._files import write_atomically
from solver._formats.loading import loads
from solver._model.position import Position, game_title, win_chances_svg
from solver._model.record import Record
from solver._text import listing, percent, plural

FORMAT = 2  # of a saved review
COSTLIEST_MISTAKES = 3  # listed for each seat


@dataclass(frozen=True, slots=True)
class Ledger:
    """For each seat, start + everyone's errors + luck + residue = result."""

    start: Shares
    errors: tuple[Shares, ...]  # errors[a][b] is what seat a's losses did to seat b
    luck: Shares
    result: Shares
    digits: int = DIGITS

    @property
    def residue(self) -> Shares:
        """What errors and luck leave unexplained: what the engine saw late, and corrections."""
        explained = totals([self.start, *self.errors, self.luck], len(self.start))
        return rounded((a - b for a, b in zip(self.result, explained, strict=True)), self.digits)

    def to_digits(self, digits: int) -> "Ledger":
        """A coarser ledger that still adds up."""
        start, luck, result = (rounded(row, digits) for row in (self.start, self.luck, self.result))
        errors = tuple(rounded(row, digits) for row in self.errors)
        return Ledger(start, errors, luck, result, digits)

    def to_dict(self) -> dict[str, Any]:
        return {
            "start": list(self.start),
            "errors": [list(row) for row in self.errors],
            "luck": list(self.luck),
            "residue": list(self.residue),
            "result": list(self.result),
        }


def mistakes_in_moves(mistakes: int, moves: int) -> str:
    return f"{plural(mistakes, 'mistake')} in {plural(moves, 'move')}"


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class Review:
    """The graded moves of one game."""

    turns: tuple[Turn, ...]
    start: Shares
    opening_luck: Shares  # of draws before the first decision
    final: Position
    result: Shares  # the win shares where the review ends; an estimate if the game goes on
    complete: bool  # false if the review was cancelled
    notes: tuple[str, ...]
    names: tuple[str, ...]  # by seat; empty where the record gives none
    main_line: str  # as a record, from which a saved review gets its moves back
    source: str | None = None  # the file, if review_many read one
    line: int | None = None  # where the game begins, if that file holds several
    date: str | None = None  # as 2030-12-31, if the record has one that can be read
    date_tag: str | None = None  # as the record spells it
    resigned: int | None = None  # the seat that resigned, left, forfeited or ran out of time
    winners: tuple[int, ...] | None = None  # by the rules or the record's result, if either tells
    # How long it searched: a `depth`, or else the limits of each search. Format 1 has neither.
    depth: int | None = None
    time: float | None = None
    nodes: int | None = None

    @property
    def story(self) -> Story:
        ending = Ending(self.final, self.winners or self.final.winners, self.resigned)
        return story_of(self.turns, ending, self.names)

    @property
    def title(self) -> str:
        """Such as "Splendor: Ann against Bob, 2030-12-31"."""
        first, *rivals = player_names(self.names)
        players = f"{first} against {listing(rivals)}" if rivals else first
        game = game_title(self.final.game)
        return ", ".join(filter(None, [f"{game}: {players}", self.date]))

    @property
    def depth_words(self) -> str:
        """Such as "depth 1" or "2,000 nodes a search"; empty if it is not known."""
        limits = [self.time and f"{self.time:g} s", self.nodes and f"{self.nodes:,} nodes"]
        if given := [limit for limit in limits if limit]:
            return f"{listing(given, 'or')} a search"
        return f"depth {self.depth}" if self.depth else ""

    @property
    def record(self) -> Record:
        """The main line, with tags for the players and the date."""
        record = loads(self.main_line, components=self.final.components)
        tags = {f"p{seat}": name for seat, name in enumerate(self.names, 1)}
        tags["date"] = self.date_tag or self.date or ""
        if self.resigned:
            tags["result"] = f"p{self.resigned} resigned"
        elif self.winners and self.final.winners is None:
            tags["result"] = ", ".join(f"p{seat} won" for seat in self.winners)
        record.tags |= {key: value for key, value in tags.items() if value}
        return record

    def annotated(self, record: Record | None = None) -> Record:
        """A copy of the game's record, with the story, comments and each better line added."""
        record = self.record if record is None else record
        if not isinstance(record, Record):
            raise InputError("record", f"give a Record, as from load(), not {record!r:.60}")
        if main_line_text(record) != main_line_text(self.record):
            raise InputError("record", "its main line is not the one that was reviewed")
        story, names = self.story, player_names(self.names)
        opening = [told.line for told in (story.result, story.accuracy, story.turning_point)]
        for seat, (name, practice) in enumerate(zip(names, story.practice, strict=True), 1):
            if self.costliest(seat):
                opening.append(f"{practice.heading}, for {name}: {practice}")
        return annotate(record, self.turns, opening)

    @property
    def win_chances(self) -> list[Shares]:
        """A row of the seats' chances before each move, then one for the end: ready to plot."""
        return [*(turn.win for turn in self.turns), self.result]

    def __repr__(self) -> str:
        mistakes = sum(turn.mistake for turn in self.turns)
        return f"<Review: {mistakes_in_moves(mistakes, len(self.turns))}>"

    def _repr_svg_(self) -> str:
        story, names = self.story, player_names(self.names)
        caption = [told.line for told in (story.result, story.accuracy, story.turning_point)]
        for seat, name in enumerate(names, 1):
            caption.append(f"{name}: {self.count_words(seat)}")
            caption += [
                f"  {turn.number}. {turn.move} lost {percent(turn.loss)}; {turn.best} was better"
                for turn in self.costliest(seat)
            ]
        return win_chances_svg(self.title, names, self.win_chances, [*caption, *self.notes])

    def seat_of(self, me: str | int) -> int:
        """The seat of a player who is given by name or by seat."""
        return seat_of(self.names, me)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Replaces the file whole or not at all. `load_review` opens it."""
        write_atomically(path, json.dumps(self.to_dict()) + "\n")

    def count_words(self, seat: int) -> str:
        """Such as "2 mistakes in 27 moves"."""
        turns = [turn for turn in self.turns if turn.seat == seat]
        return mistakes_in_moves(sum(turn.mistake for turn in turns), len(turns))

    def costliest(self, seat: int) -> list[Turn]:
        mistakes = [turn for turn in self.turns if turn.seat == seat and turn.mistake]
        return sorted(mistakes, key=lambda turn: -turn.loss)[:COSTLIEST_MISTAKES]

    @property
    def ledger(self) -> Ledger:
        seats = self.final.players
        errors = tuple(
            totals([turn.effect for turn in self.turns if turn.seat == seat], seats)
            for seat in range(1, seats + 1)
        )
        luck = totals([self.opening_luck, *(turn.lucks for turn in self.turns)], seats)
        return Ledger(self.start, errors, luck, self.result)

    def to_dict(self) -> dict[str, Any]:
        winners = self.final.winners
        return {
            "format": FORMAT,
            "source": self.source,
            "line": self.line,
            "date": self.date,
            "date_tag": self.date_tag,
            "names": list(self.names),
            "title": self.title,
            "depth": self.depth,
            "time": self.time,
            "nodes": self.nodes,
            "depth_words": self.depth_words,
            "turns": [turn.to_dict() for turn in self.turns],
            "story": self.story.to_dict(),
            "costliest": [
                [turn.number for turn in self.costliest(seat)]
                for seat in range(1, self.final.players + 1)
            ],
            "ledger": self.ledger.to_dict(),
            "final": str(self.final),
            "winners": None if winners is None else list(winners),
            "resigned": self.resigned,
            "won_by": None if self.winners is None else list(self.winners),
            "complete": self.complete,
            "notes": list(self.notes),
            "opening_luck": list(self.opening_luck),
            "record": self.main_line,
        }

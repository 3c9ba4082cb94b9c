"""The results of grading: `Grade`, `Turn`, `Ledger` and `Review`, with their JSON and wording."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any

from solver._coach.records import seat_of
from solver._coach.sentences import Sentence
from solver._engine.engine import Shares
from solver._files import write_atomically
from solver._model.position import Move, Position
from solver._text import plural

FORMAT = 1  # of a saved review
DIGITS = 4  # every figure is rounded before it is summed, so that the sums can be checked
COSTLIEST_MISTAKES = 3  # listed for each seat
MIN_MISTAKE = 0.04  # however sure a smaller loss is, it is not worth a player's time
LARGE_LOSS = 0.05  # from here on, a loss within its margin is called uncertain, and not sound


def rounded(shares: Iterable[float], digits: int = DIGITS) -> Shares:
    return tuple(round(share, digits) + 0.0 for share in shares)  # + 0.0 clears a minus zero


def effect_of(loss: float, seat: int, win: Shares) -> Shares:
    """What a seat's loss does to each seat. Rivals share it in proportion to their chances."""
    stakes = [0.0 if other == seat else share + 1e-9 for other, share in enumerate(win, 1)]
    return tuple(loss * stake / sum(stakes) if stake else -loss for stake in stakes)


@dataclass(frozen=True, slots=True)
class Grade:
    """A move weighed against the best. If no better move was found, `best` is the move itself."""

    move: Move
    best: Move
    loss: float  # of the mover's win chance
    margin: float  # how far the loss may be off; 1 where too little was searched to say
    reasons: tuple[Sentence, ...] = ()  # for a mistake: what favours the best move
    outlook: tuple[Sentence, ...] = ()  # for a mistake: the threat, and the best move's plan

    @property
    def noise(self) -> float:
        """The largest loss that is no mistake."""
        return max(self.margin, MIN_MISTAKE)

    @property
    def mistake(self) -> bool:
        return self.loss > self.noise

    @property
    def uncertain(self) -> bool:
        """A large loss that is within its margin, or a move that was hardly searched."""
        return (self.loss >= LARGE_LOSS or self.margin >= 1) and not self.mistake

    @property
    def sound(self) -> bool:
        """About as good as the best."""
        return not (self.mistake or self.uncertain)

    @property
    def reason(self) -> str | None:
        """The reasons as one text. Only a mistake has them, as a smaller loss may be noise."""
        return " ".join(map(str, self.reasons)) or None

    @property
    def loss_words(self) -> str:
        """Such as "17.0% +/- 5.2". The margin is "?" where too little was searched to know it."""
        margin = f"{100 * self.margin:.1f}" if self.margin < 1 else "?"
        return f"{self.loss:.1%} +/- {margin}"

    @property
    def verdict_words(self) -> str:
        """One sentence that judges the move."""
        loss = f"{self.loss_words} of win chance"
        if self.mistake:
            return f"It gives up {loss}."
        if self.uncertain:
            return f"Too uncertain to call: it may give up {loss}."
        if self.best != self.move:
            return f"It is about as good as the best, and gives up {loss}."
        if self.margin:
            return f"No better move was found, though one may be up to {self.margin:.1%} ahead."
        return "No better move was found."

    def to_dict(self) -> dict[str, Any]:
        return {
            "move": str(self.move),
            "words": self.move.words,
            "best": str(self.best),
            "best_words": self.best.words,
            "loss": self.loss,
            "margin": self.margin,
            "loss_words": self.loss_words,
            "verdict_words": self.verdict_words,
            "mistake": self.mistake,
            "uncertain": self.uncertain,
            "sound": self.sound,
            "reason": self.reason,
            "reasons": [sentence.to_dict() for sentence in self.reasons],
            "outlook": [sentence.to_dict() for sentence in self.outlook],
        }


def grade_fields(grade: Grade) -> dict[str, Any]:
    """The fields of a grade, as arguments for a Turn or a Puzzle."""
    return {field.name: getattr(grade, field.name) for field in fields(Grade)}


@dataclass(frozen=True, slots=True, kw_only=True)
class Turn(Grade):
    """One decision, and the draws that followed it."""

    number: int  # from 1
    line: int  # in the record
    position: Position  # before the move
    seat: int
    draws: tuple[Move, ...]
    win: Shares  # before the move, with best play
    lucks: Shares  # what the draws gave each seat
    first_loss: float = 0.0  # by the first search alone
    level_losses: tuple[float, ...] = ()  # what levels 1, 2, ... would lose by that search

    @property
    def luck(self) -> float:
        return self.lucks[self.seat - 1]

    @property
    def effect(self) -> Shares:
        return effect_of(self.loss, self.seat, self.win)

    def to_dict(self) -> dict[str, Any]:
        return {
            "number": self.number,
            "line": self.line,
            "position": str(self.position),
            "seat": self.seat,
            **Grade.to_dict(self),
            "draws": [str(draw) for draw in self.draws],
            "win": list(self.win),
            "luck": self.luck,
            "lucks": list(self.lucks),
            "first_loss": self.first_loss,
            "level_losses": list(self.level_losses),
        }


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


def totals(rows: Sequence[Shares], seats: int) -> Shares:
    """The sum of the rows, seat by seat."""
    return rounded(sum(row[seat] for row in rows) for seat in range(seats))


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

    @property
    def win_chances(self) -> list[Shares]:
        """A row of the seats' chances before each move, then one for the end: ready to plot."""
        return [*(turn.win for turn in self.turns), self.result]

    def __repr__(self) -> str:
        mistakes = sum(turn.mistake for turn in self.turns)
        return f"<Review: {mistakes_in_moves(mistakes, len(self.turns))}>"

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
            "turns": [turn.to_dict() for turn in self.turns],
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

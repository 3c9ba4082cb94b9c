"""What is said of one move: its `Grade`, and in a review its `Turn`, with JSON and wording."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, Self, TypeAlias

from solver._coach.reasons import Fact
from solver._engine.continuation import Continuation
from solver._engine.engine import Shares
from solver._engine.report import RankedMove
from solver._model.explaining import Sentence
from solver._model.position import Move, Position
from solver._text import listing

GradeName: TypeAlias = Literal["best", "good", "inaccuracy", "mistake", "blunder"]

DIGITS = 4  # every figure is rounded before it is summed, so that the sums can be checked
MAX_BEST = 0.01  # a move that loses no more than this is as good as the best
MIN_MISTAKE = 0.04  # however sure a smaller loss is, it is not worth a player's time
LARGE_LOSS = 0.05  # from here on, a loss within its margin is called uncertain, and not sound
CLEAR_LOSS = 0.08  # from here on, a mistake is more than an inaccuracy, and makes a puzzle
BLUNDER_LOSS = 0.2


def rounded(shares: Iterable[float], digits: int = DIGITS) -> Shares:
    return tuple(round(share, digits) + 0.0 for share in shares)  # + 0.0 clears a minus zero


def totals(rows: Sequence[Shares], seats: int) -> Shares:
    """The sum of the rows, seat by seat."""
    return rounded(sum(row[seat] for row in rows) for seat in range(seats))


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
    # Only a mistake has the next six, as a smaller loss may be noise.
    reasons: tuple[Sentence, ...] = ()  # the short reason
    outlook: tuple[Sentence, ...] = ()  # the threat, and the best move's plan
    facts: tuple[Fact, ...] = ()  # the cause, then the details; a review of format 1 has none
    searched: tuple[RankedMove, ...] = ()  # the best move and the move played, as `facts` saw them
    better_line: Continuation | None = None
    played_line: Continuation | None = None
    hard_find: bool = False  # the only good move, in a position where the bots often go wrong

    @property
    def grade(self) -> GradeName:
        return self._grade_name()

    def _grade_name(self) -> GradeName:
        """A loss that is within its margin is at worst an inaccuracy, however large it is."""
        if self.mistake and self.loss >= CLEAR_LOSS:
            return "blunder" if self.loss >= BLUNDER_LOSS else "mistake"
        if self.mistake or self.loss >= LARGE_LOSS:
            return "inaccuracy"
        return "best" if self.sound and self.loss <= MAX_BEST else "good"

    @property
    def grade_words(self) -> str:
        """The grade as a label, such as "Blunder"."""
        if self.uncertain:
            return "Too uncertain to call"
        return "Best, and hard to find" if self.hard_find else self._grade_name().capitalize()

    @property
    def cause(self) -> Fact | None:
        return self.facts[0] if self.facts else None

    @property
    def seen_draws(self) -> tuple[Move, ...]:
        """For a mistake in a choice that followed the move's draws, those draws; else empty."""
        if not (self.played_line and self.move.before_draw):
            return ()
        first = self.played_line.steps[0]
        return (
            () if first.example or self.best.before_draw != self.move.before_draw else first.draws
        )

    @property
    def draw_words(self) -> str | None:
        """What a second try must be told, to know as much as the player did."""
        if not self.seen_draws:
            return None
        drawn = listing(draw.words for draw in self.seen_draws)
        return f"Choose how to finish this move: {self.move.before_draw}, then {drawn}."

    @property
    def details(self) -> tuple[Sentence, ...]:
        """The statistics behind the reason."""
        return tuple(fact.sentence for fact in self.facts[1:])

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

    def with_names(self, names: Sequence[str]) -> Self:
        """With a name for each seat in its sentences, as for `Sentence.with_names`."""
        return replace(
            self,
            reasons=tuple(sentence.with_names(names) for sentence in self.reasons),
            outlook=tuple(sentence.with_names(names) for sentence in self.outlook),
            facts=tuple(replace(f, sentence=f.sentence.with_names(names)) for f in self.facts),
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "move": str(self.move),
            "words": self.move.words,
            "best": str(self.best),
            "best_words": self.best.words,
            "grade": self._grade_name(),
            "grade_words": self.grade_words,
            "hard_find": self.hard_find,
            "loss": self.loss,
            "margin": self.margin,
            "loss_words": self.loss_words,
            "verdict_words": self.verdict_words,
            "mistake": self.mistake,
            "uncertain": self.uncertain,
            "sound": self.sound,
            "draw_words": self.draw_words,
            "reason": self.reason,
            "reasons": [sentence.to_dict() for sentence in self.reasons],
            "facts": [fact.to_dict() for fact in self.facts],
            "details": [sentence.to_dict() for sentence in self.details],
            "outlook": [sentence.to_dict() for sentence in self.outlook],
            "searched": [ranked.to_dict() for ranked in self.searched] or None,
            "better_line": self.better_line and self.better_line.to_dict(),
            "played_line": self.played_line and self.played_line.to_dict(),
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

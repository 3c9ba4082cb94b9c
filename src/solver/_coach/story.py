"""How a review opens: the result, each player's accuracy, the turning point, what to practise."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any, NamedTuple

from solver._coach.grades import CLEAR_LOSS, DIGITS, Turn
from solver._coach.records import Names, player_names
from solver._model.explaining import Sentence, joined, phrase, say, seat_name
from solver._model.position import Position
from solver._text import plural, whole_percent

HALF_ACCURACY_LOSS = 0.1  # each loss of this much halves a move's accuracy
DECIDED = 0.95  # from this win chance on, or below its complement, a sound move shows no skill


class Habit(NamedTuple):
    """A kind of mistake, as a player would think of it."""

    title: str
    practice: str  # one thing to practise


# By the `kind` of a reason's first fact.
CAUSE_HABITS = {
    "count": Habit(
        "Miscounting the finish",
        "Near the end, count how many turns each player needs to finish before you move.",
    ),
    "wins": Habit("Missing a forced win", "Near the end, look first for a move that wins."),
    "loses": Habit(
        "Allowing a forced loss", "Near the end, check whether a rival can finish after your move."
    ),
    "gamble": Habit(
        "Misjudging a gamble", "Take a chance when safe play loses, and avoid one when it wins."
    ),
    "denies": Habit(
        "Leaving a rival's card",
        "Before each move, look at what your rivals can afford, and ask whether to take it away.",
    ),
    "bank": Habit(
        "Feeding a rival from the supply",
        "Before you take or pay, look at which colour your rivals are waiting for.",
    ),
    "gives": Habit("Opening the way for a rival", "Ask what your move lets the next player do."),
    "race": Habit(
        "Losing a race", "When a rival wants the same card or noble, go for that one first."
    ),
    "nears": Habit(
        "Collecting without an aim", "Choose the card you want next, and collect what it costs."
    ),
    "chain": Habit(
        "Missing two gains in a row", "Plan two turns together, so that one pays for the next."
    ),
    "full": Habit("Running out of room", "Check your limits before you take or reserve more."),
    "waste": Habit("Wasting a turn or a payment", "Ask what each move earns, and what it costs."),
    "value": Habit(
        "Settling for less", "List everything that you can afford before you choose one."
    ),
    "holdings": Habit(
        "Keeping the wrong things", "Compare what each move leaves you with the cards on show."
    ),
    "unclear": Habit("No single cause", "Step through the better line, and compare it with yours."),
}


@dataclass(frozen=True, slots=True)
class CauseCount:
    """A player's mistakes that have one kind of cause."""

    kind: str  # as in `Fact`
    title: str
    practice: str  # one thing to practise
    mistakes: int
    loss: float  # of all those mistakes together

    @property
    def cost_words(self) -> str:
        """Such as "2 mistakes, which cost 40% of a win"."""
        cost = f"{self.loss:.0%} of a win" if self.loss < 1 else f"{self.loss:.1f} wins"
        return f"{plural(self.mistakes, 'mistake')}, which cost {cost}"

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"cost_words": self.cost_words}


def causes_of(turns: Iterable[Turn]) -> tuple[CauseCount, ...]:
    """The costliest first. Kinds of fact that have the same title count as one cause."""
    by_habit: dict[tuple[str, str], list[tuple[float, str]]] = defaultdict(list)
    for turn in turns:
        if turn.mistake and turn.cause and turn.cause.kind in CAUSE_HABITS:
            by_habit[CAUSE_HABITS[turn.cause.kind]].append((turn.loss, turn.cause.kind))
    causes = (
        CauseCount(
            max(losses)[1], *habit, len(losses), round(sum(loss for loss, _ in losses), DIGITS)
        )
        for habit, losses in by_habit.items()
    )
    return tuple(sorted(causes, key=lambda cause: -cause.loss))


def costliest_habit(causes: Sequence[CauseCount]) -> CauseCount | None:
    """Mistakes without one cause are no habit, whatever they cost."""
    return next((cause for cause in causes if cause.kind != "unclear"), None)


def accuracy_of(turns: Iterable[Turn]) -> float | None:
    """From 0 to 1. None if every move was forced, or was sound in a game already decided."""
    scores = [
        0.5 ** (turn.loss / HALF_ACCURACY_LOSS)
        for turn in turns
        if not turn.sound
        or (1 - DECIDED < turn.win[turn.seat - 1] < DECIDED and len(turn.position.moves()) > 1)
    ]
    return round(fmean(scores), DIGITS) if scores else None


@dataclass(frozen=True, slots=True)
class Story:
    """Each sentence has a heading, and calls the players by their names."""

    result: Sentence
    accuracies: tuple[float | None, ...]  # by seat
    accuracy: Sentence
    turning_move: int | None  # its number; None if no one move or draw turned the game
    turning_point: Sentence
    practice: tuple[Sentence, ...]  # by seat

    def sentences(self, seat: int) -> list[Sentence]:
        """The story as it is told to one player."""
        return [self.result, self.accuracy, self.turning_point, self.practice[seat - 1]]

    def to_dict(self) -> dict[str, Any]:
        return {
            "result": self.result.to_dict(),
            "accuracies": list(self.accuracies),
            "accuracy": self.accuracy.to_dict(),
            "turning_move": self.turning_move,
            "turning_point": self.turning_point.to_dict(),
            "practice": [sentence.to_dict() for sentence in self.practice],
        }


class Ending(NamedTuple):
    """Where a review ends."""

    position: Position
    winners: tuple[int, ...] | None  # None if the game goes on
    resigned: int | None


def story_of(turns: Sequence[Turn], ending: Ending, names: Names) -> Story:
    seats = range(1, ending.position.players + 1)
    own_turns = [[turn for turn in turns if turn.seat == seat] for seat in seats]
    accuracies = tuple(map(accuracy_of, own_turns))
    turning_move, turning_point = _turning_point(turns, ending)

    def named(heading: str, sentence: Sentence) -> Sentence:
        return Sentence(heading, sentence.spans).with_names(player_names(names))

    return Story(
        result=named("Result", _result(ending)),
        accuracies=accuracies,
        accuracy=named("Accuracy", _accuracy(accuracies)),
        turning_move=turning_move,
        turning_point=named("Turning point", turning_point),
        practice=tuple(named("To practise", _practice(own)) for own in own_turns),
    )


def _result(ending: Ending) -> Sentence:
    """In the past tense, whose verbs suit a name and "you" alike."""
    scores, winners = ending.position.scores, ending.winners
    seats = sorted(
        range(1, len(scores) + 1), key=lambda seat: (seat not in (winners or ()), -scores[seat - 1])
    )
    score = " to ".join(str(scores[seat - 1]) for seat in seats)
    if winners is None:
        standing = joined(phrase("{} for {}", str(scores[s - 1]), seat_name(s)) for s in seats)
        return say("The game is unfinished. The score is {}.", standing)
    if len(seats) == 1:
        return say("{} {} with a score of {}.", seat_name(1), "won" if winners else "lost", score)
    if not winners:
        return say("Nobody won. The score was {}.", score)
    who = joined(map(seat_name, winners))
    if ending.resigned:
        return say("{} won at {}, as {} did not play on.", who, score, seat_name(ending.resigned))
    if len(winners) > 1:
        return say("{} shared the win, {}.", who, score)
    rivals = joined(map(seat_name, seats[1:]))
    tied = ending.position.winners and scores[seats[0] - 1] == scores[seats[1] - 1]
    return say("{} beat {}, {}{}.", who, rivals, score, ", on the tie-break" if tied else "")


def _accuracy(accuracies: Sequence[float | None]) -> Sentence:
    known = [
        phrase("{} {}", seat_name(seat), f"{accuracy:.0%}")
        for seat, accuracy in enumerate(accuracies, 1)
        if accuracy is not None
    ]
    return say("{}.", joined(known, last=", ")) if known else say("No move had much at stake.")


class _Shift(NamedTuple):
    """A mistake or a draw that moved the game towards its result."""

    size: float
    turn: Turn
    by_luck: bool


def _turning_point(turns: Sequence[Turn], ending: Ending) -> tuple[int | None, Sentence]:
    """The largest shift since the winner was last behind, or else the largest of the game."""
    if ending.winners and len(ending.winners) == 1:
        winner = ending.winners[0] - 1
        shifts = [_Shift(turn.effect[winner], turn, False) for turn in turns if turn.mistake]
        shifts += [_Shift(turn.lucks[winner], turn, True) for turn in turns]
        last_behind = max((t.number for t in turns if t.win[winner] < max(t.win)), default=0)
    else:
        shifts = [_Shift(turn.loss, turn, False) for turn in turns if turn.mistake]
        winner = last_behind = 0
    shifts = [shift for shift in shifts if shift.size >= CLEAR_LOSS]
    if not shifts:
        return None, say("No one move or draw turned the game.")
    _, turn, by_luck = max(shifts, key=lambda shift: (shift.turn.number >= last_behind, shift.size))
    if by_luck:
        seat, before = winner + 1, turn.win[winner] + turn.effect[winner]
        after, event = (
            before + turn.lucks[winner],
            phrase("The draw after move {}", str(turn.number)),
        )
    else:
        seat, before = turn.seat, turn.win[turn.seat - 1]
        after, event = before - turn.loss, phrase("Move {}", str(turn.number))
    change = " to ".join(map(whole_percent, (before, after)))
    return turn.number, say("{} took {} from {} to win.", event, seat_name(seat), change)


def _practice(turns: Sequence[Turn]) -> Sentence:
    if cause := costliest_habit(causes_of(turns)):
        return say("{} ({}). {}", cause.title, cause.cost_words, cause.practice)
    if mistakes := [turn for turn in turns if turn.mistake]:
        worst = max(mistakes, key=lambda turn: turn.loss)
        return say(
            "Step through the better line at move {}, the costliest mistake.", str(worst.number)
        )
    return say("Nothing stands out: no mistake was found.")

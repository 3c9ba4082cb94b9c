"""The wording that the coach's modules share: sentences, chances, and the habit behind a cause."""

from typing import NamedTuple

from solver._model.explaining import Sentence as Sentence
from solver._model.explaining import Span as Span
from solver._model.explaining import joined as joined
from solver._model.explaining import phrase as phrase
from solver._model.explaining import say as say
from solver._model.explaining import seat_name as seat_name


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


def give_or_take(margin: float) -> str:
    """The margin of a chance in percentage points, such as "+/- 6"."""
    return f"+/- {max(100 * margin, 1):.0f}"


def whole_percent(chance: float) -> str:
    """Such as "62%". An estimate never shows as certain."""
    return f"{min(max(chance, 0.01), 0.99):.0%}"

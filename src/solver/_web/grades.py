"""The coach's sentences, lines and grades as the page receives them, all in the library's words."""

from collections import OrderedDict
from collections.abc import Iterable, Sequence
from hashlib import sha256
from threading import Lock
from typing import Any, Literal, NotRequired, TypedDict, cast

from solver import Grade, InputError, Sentence
from solver._web.views import Json, MoveView

MAX_GRADES = 10_000  # that are remembered; a review has one for each move


class SpanView(TypedDict):
    """Part of a sentence: plain text, or the name of a seat, a card or the like."""

    text: str
    seat: NotRequired[int]
    prize: NotRequired[Any]


class SentenceView(TypedDict):
    heading: str
    spans: list[SpanView]


class SpotView(TypedDict):
    """Something on the board that a reason is about; see `solver.Spot`."""

    kind: str
    name: str
    seat: int | None


class StepView(TypedDict):
    example: bool  # whether its draw was made up


class ContinuationView(TypedDict):
    start: str  # a position
    lines: list[str]
    steps: list[StepView]


class GradeView(MoveView[Any]):
    id: str  # by which the page asks for a comparison that starts from this grade
    best: str
    best_words: str
    best_parts: Any
    grade: Literal["best", "good", "inaccuracy", "mistake", "blunder"]
    grade_words: str
    hard_find: bool
    mistake: bool
    uncertain: bool
    sound: bool
    loss: float
    verdict_words: str
    draw_words: str | None
    reasons: list[SentenceView]
    spots: list[SpotView]
    details: list[SentenceView]
    outlook: list[SentenceView]
    better_line: ContinuationView | None
    played_line: ContinuationView | None


class SentGrades:
    """The grades that pages were last sent, so that a comparison can agree with the one on show."""

    def __init__(self) -> None:
        self._by_id: OrderedDict[str, Grade] = OrderedDict()
        self._lock = Lock()

    def view(self, grade: Grade) -> Json:
        """Remembers the grade. Its view adds what the page draws: the moves' parts, and spots."""
        parts, best_parts = (move.to_dict()["parts"] for move in (grade.move, grade.best))
        spots = grade.cause.to_dict()["spots"] if grade.cause else []
        view = grade.to_dict() | {"parts": parts, "best_parts": best_parts, "spots": spots}
        key = sha256(ascii((str(grade.move.position), view)).encode()).hexdigest()[:16]
        with self._lock:
            self._by_id[key] = grade
            self._by_id.move_to_end(key)
            if len(self._by_id) > MAX_GRADES:
                self._by_id.popitem(last=False)
        return view | {"id": key}

    def get(self, key: str) -> Grade:
        if (grade := self._by_id.get(key)) is None:
            raise InputError("request", "the server no longer has this review; reload the page")
        return grade


def named_sentences(sentences: Iterable[Sentence], names: Sequence[str]) -> list[SentenceView]:
    """A sentence from a review has its names already, and keeps them."""

    def named(sentence: Sentence) -> Sentence:
        has_names = any(span.seat and span.text != f"p{span.seat}" for span in sentence.spans)
        return sentence if has_names else sentence.with_names(names)

    return [cast(SentenceView, named(sentence).to_dict()) for sentence in sentences]

"""Words the differences between two moves as a reason, which always has this shape:

    <better move> <merit>. It also <second merit>. <other move> <its gain>, but <drawback>.

Any of the sentences may be missing, and the other move comes first if its drawback is the whole
cause. Each sentence has several wordings, and each wording has a value. The reason is the most
valuable combination that fits.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from math import sqrt
from typing import NamedTuple

from solver._coach.differences import Contrast, Difference
from solver._model.explaining import Phrase, Prize, Sentence, joined, phrase, say

MAX_WORDS, MAX_SENTENCES = 40, 3
SHORT_CLAUSE = 4  # words; so short a fault can share a sentence with another
MIN_PART = 0.15  # of the cause's weight; a lesser difference is not told

# The values of what is told. A difference that is no cause has up to 1, by its weight.
CAUSE_VALUE = 10  # so that nothing else is told at the price of a cause
BOTH_MOVES_VALUE = 0.4  # for saying something of each move
ANSWER_VALUE = 0.1  # for how the other move falls short of a merit
RESTATED_VALUE = 0.35  # for the fault of a difference whose merit is told too
CONCESSION_VALUE = 0.15  # for what the other move gains
CAN_WAIT_VALUE = 0.35  # for why that gain can still be had later
MIN_OPENING_VALUE = 0.6  # a lesser merit is told after the other move's fault

# What a wording loses.
WORD_LEFT_OUT = 0.04
STAKE_LEFT_OUT = 0.3  # besides its words, for a prize or a whole sentence
NAME_SHORTENED, NAME_LEFT_OUT = 0.05, 0.7
SECOND_CLAUSE = 0.2  # a second merit or fault makes a reason harder to read
OUT_OF_ORDER = 0.3  # for telling the second merit first

_REFERS_TO_NAME = re.compile(r"\b([Ii]ts?|first|free|that card|that contract)\b")


class _Wording(NamedTuple):
    """One way to say a part of a reason."""

    words: Phrase
    value: float
    is_answer: bool = False  # it makes sense only right after the merit that it answers
    can_be_answered: bool = False  # it ends on that merit, and on no other prize


_NOTHING = _Wording((), 0)


def hint(contrast: Contrast, cause: Difference) -> Sentence | None:
    """The cause in one sentence, if it can be told without the other move."""
    if not cause.merit or _sentence_count(cause.merit[-1]) > 1:
        return None
    return say("{} {}.", contrast.better.name, cause.merit[-1])


def reason(
    contrast: Contrast,
    causes: Sequence[Difference],
    others: Sequence[Difference],
    opening: str = "",
) -> Sentence | None:
    """Tells the `causes`, and the weightiest `others` that fit. None if a cause does not fit."""
    room = MAX_WORDS - len(opening.split())
    fitting = (each for each in _Writer(contrast, causes, others).drafts() if _fits(each, room))
    best = max(fitting, key=_value, default=[])
    causes_told = round(_value(best) / CAUSE_VALUE)
    if causes_told < len(causes):
        return None
    return say("{}", joined(filter(None, [opening, *(part.words for part in best)]), " ", " "))


class _Writer:
    """Makes every draft of one reason. A draft is a list of wordings, in the order of reading."""

    def __init__(
        self, contrast: Contrast, causes: Sequence[Difference], others: Sequence[Difference]
    ) -> None:
        self._contrast, self._cause = contrast, causes[0]
        is_decisive = self._cause.effect.decisive  # then nothing else is worth telling
        self._conceded = None if is_decisive else contrast.conceded
        parts = [(each, each.weight / self._cause.weight) for each in others if not is_decisive]
        self._values: list[tuple[Difference, float]] = [(each, CAUSE_VALUE) for each in causes]
        self._values += [(each, sqrt(min(part, 1))) for each, part in parts if part >= MIN_PART]

    def drafts(self) -> Iterator[list[_Wording]]:
        yield from ([each] for each in self._about_played(None, opens=True))
        merits = [(each, value) for each, value in self._values if each.merit]
        # What a move spends or keeps may be told after what that is good for.
        is_general = merits and merits[0][0].effect.kind in ("waste", "holdings")
        for order, (merit, value) in enumerate(merits[: 2 if is_general else 1]):
            opens = bool(self._cause.merit) or value >= MIN_OPENING_VALUE
            about_played = [_NOTHING] * opens + list(self._about_played(merit, opens=not opens))
            about_better = self._about_better(merit, value - OUT_OF_ORDER * order)
            for better, played in product(about_better, about_played):
                if not played.is_answer:
                    yield [better, played] if opens else [played, better]
                elif opens and better.can_be_answered:
                    yield [better, played]

    def _about_better(self, merit: Difference, value: float) -> Iterator[_Wording]:
        """Each wording of one merit, alone and with each second merit."""
        others = [(d, v) for d, v in self._values if d.merit and d is not merit]
        for words, loss in _with_losses(merit.merit):
            # A merit may hold another, as "brings a gold, which ..." does.
            held = sum(v for d, v in others if _text(d.merit[-1]) in _text(words))
            names = [(self._contrast.better.name, 0.0)]
            if short_name := self._contrast.better.short_name:
                names.append((short_name, 2 * NAME_SHORTENED))
            if not _REFERS_TO_NAME.search(_text(words)):
                names.append((phrase("The better move"), NAME_LEFT_OUT))
            for name, name_loss in names:
                first, total = phrase("{} {}.", name, words), value + held - loss - name_loss
                yield _Wording(first, total, can_be_answered=not _ends_on_other_prize(words))
                for other, extra in others if _sentence_count(words) == 1 else ():
                    is_new = other.effect.subject != merit.effect.subject
                    is_new &= _sentence_count(other.second_merit) == 1
                    if is_new and not _repeats(other.second_merit, words):
                        both = phrase("{} {}.", first, _also(other.second_merit))
                        yield _Wording(both, total + extra - SECOND_CLAUSE)

    def _about_played(self, merit: Difference | None, *, opens: bool) -> Iterator[_Wording]:
        played = self._contrast.played
        names = [*played.names_if_worse]
        if played.other_name and not opens:
            names.append(played.other_name)
        shortened = NAME_LEFT_OUT / 2 if opens else NAME_SHORTENED
        for (brevity, name), predicate in product(enumerate(names), self._predicates(merit)):
            words = phrase("{} {}.", name, predicate.words)
            yield predicate._replace(words=words, value=predicate.value - shortened * brevity)

    def _predicates(self, merit: Difference | None) -> Iterator[_Wording]:
        """Each drawback of the other move, alone and after what that move gains."""
        conceded = self._conceded
        for drawback in self._drawbacks(merit):
            yield drawback
            if conceded:
                words = phrase("{}, but {}", conceded.concession, drawback.words)
                yield drawback._replace(words=words, value=drawback.value + CONCESSION_VALUE)
        if conceded and conceded.can_wait:
            words = phrase("{}, but can wait: {}", conceded.concession, conceded.can_wait)
            yield _Wording(words, CONCESSION_VALUE + CAN_WAIT_VALUE)

    def _drawbacks(self, merit: Difference | None) -> Iterator[_Wording]:
        """The other move's faults, and its answer to the better move's merit."""
        if merit and merit.contrast:
            yield _Wording(merit.contrast, ANSWER_VALUE, is_answer=True)
        named = _prizes(merit.merit[0]) if merit else set()
        faults = list(self._faults(merit))
        for index, (difference, value) in enumerate(faults):
            wordings = [words for words in difference.fault if not _prizes(words) & named]
            if not wordings and value == CAUSE_VALUE:
                wordings = list(difference.fault)
            for fault, loss in _with_losses(wordings):
                yield _Wording(fault, value - loss)
                for second, extra in faults[index + 1 : index + 2]:
                    yield from _two_faults(fault, second.fault[-1], value - loss + extra)

    def _faults(self, merit: Difference | None) -> Iterator[tuple[Difference, float]]:
        """A difference's value counts only once, though both its merit and its fault are told."""
        for difference, value in self._values:
            is_told = merit and difference.merit and (difference is merit or value == CAUSE_VALUE)
            if difference.fault:
                yield difference, RESTATED_VALUE if is_told else value


def _two_faults(first: Phrase, second: Phrase, value: float) -> Iterator[_Wording]:
    """In two sentences, and in one if either is short and neither has a comma."""
    if _sentence_count(first) > 1 or _repeats(second, first):
        return
    yield _Wording(phrase("{}. {}", first, _also(second)), value - SECOND_CLAUSE)
    short, long = sorted((second, first), key=_word_count)
    if _word_count(short) <= SHORT_CLAUSE and ", " not in _text([*first, *second]):
        yield _Wording(phrase("{} and {}", short, long), value - SECOND_CLAUSE + WORD_LEFT_OUT)


def _also(predicate: Phrase) -> Phrase:
    """Such as "It also scores", or "It can also earn"."""
    verb, _, rest = predicate[0].text.partition(" ")
    if verb in ("can", "may", "must", "would"):
        return phrase("It {} also {}{}", verb, rest, predicate[1:])
    return phrase("It also {}", predicate)


def _with_losses(wordings: Sequence[Phrase]) -> Iterator[tuple[Phrase, float]]:
    """Each wording, with the value of what it leaves out of the first."""
    for words in wordings:
        fullest = wordings[0]
        drops_sentence = _sentence_count(words) < _sentence_count(fullest)
        drops_stake = drops_sentence or bool(_prizes(fullest) - _prizes(words))
        dropped = abs(_word_count(fullest) - _word_count(words))
        yield words, WORD_LEFT_OUT * dropped + STAKE_LEFT_OUT * drops_stake


def _value(draft: Sequence[_Wording]) -> float:
    tells_both_moves = sum(bool(part.words) for part in draft) > 1
    return sum(part.value for part in draft) + BOTH_MOVES_VALUE * tells_both_moves


def _fits(draft: Sequence[_Wording], room: int) -> bool:
    """Whether it is short enough, and has one percentage at most."""
    text = " ".join(_text(part.words) for part in draft if part.words)
    return len(text.split()) <= room and text.count("%") <= 1 and text.count(". ") < MAX_SENTENCES


def _repeats(words: Phrase, earlier: Phrase) -> bool:
    """Whether it names the same prize again, or either's first words are in the other."""
    texts = _text(words), _text(earlier)
    openings = (" ".join(text.split()[:3]).rstrip(",") for text in texts)
    is_said = any(opening in text for opening, text in zip(openings, texts[::-1], strict=True))
    return is_said or bool(_prizes(words) & _prizes(earlier))


def _ends_on_other_prize(words: Phrase) -> bool:
    """Whether a second sentence names a prize, which an answer would then seem to be about."""
    ends = [index for index, span in enumerate(words) if ". " in span.text]
    return bool(ends and _prizes(words[ends[0] :]))


def _prizes(words: Phrase) -> set[Prize]:
    return {span.prize for span in words if span.prize}


def _word_count(words: Phrase) -> int:
    return len(_text(words).split())


def _sentence_count(words: Phrase) -> int:
    return _text(words).count(". ") + 1


def _text(words: Phrase) -> str:
    return "".join(span.text for span in words)

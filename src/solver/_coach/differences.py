"""Compares what two moves do, and words the differences as a reason.

A game gives an account of each move as a list of effects; _games/explainer.py describes them. Only
a topic on which one move is ahead is ever told. Every reason has the same shape:

    <better move> <merit>. <other move> <what it gains>, but <why that is not enough>.

The first prize on which the two lines part guides the choice of the cause. If it changes hands,
the reason says so too. Seats count from 0 here.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import dropwhile, product
from math import inf
from typing import NamedTuple

from solver._model.explaining import (
    LIKELY_CHANCE,
    Account,
    Effect,
    Option,
    Phrase,
    Prize,
    Sentence,
    joined,
    phrase,
    say,
    seat_name,
)

MAX_WORDS = 40
SHORT_CLAUSE = 6  # words; a longer clause is too much as the third of a sentence
MIN_WEIGHT = 0.05  # a smaller difference is never told
# A difference is told besides the cause if it has this weight, or this part of the cause's.
MIN_EXTRA_WEIGHT, MIN_EXTRA_PART = 0.7, 0.3
# The quick games bear out that a seat gains a prize if it gets it so much more often, or sooner.
MIN_CHANCE_GAIN, MIN_TURNS_SOONER = 0.1, 0.5
# The factors for a prize in hand that neither line gets, if those games bear it out and if not.
UNSHOWN_WEIGHT, UNLIKELY_WEIGHT = 0.5, 0.3
MAX_LINE_TURNS = 4  # of each seat; what a line shows later rests mostly on its example draws
MIN_TOLD_WORTH = 0.6  # in points; who gets a lesser prize turns mostly on the example draws
PARTING_WEIGHT = 3  # the factor for a difference about the prize on which the lines part
# A reason takes the wording that fits, and loses least by what it leaves out.
MOVE_LEFT_OUT, DETAIL_LEFT_OUT, NAME_SHORTENED = 3.4, 1, 0.3
PRIZE_LEFT_OUT, PARTING_LEFT_OUT, OTHER_SIDE_LEFT_OUT, NAME_LEFT_OUT = 2.5, 2.4, 3, 1.6
CONTESTS = "denies", "race"  # the kinds that already say who else is after a prize


class Difference(NamedTuple):
    """A topic on which the better move is ahead."""

    better: Effect | None
    played: Effect | None
    weight: float

    @property
    def merit(self) -> Sequence[Phrase]:
        return self.better.merit if self.better else ()

    @property
    def second_merit(self) -> Sequence[Phrase]:
        return (
            [self.better.also]
            if self.merit and self.better and self.better.also
            else self.merit[-1:]
        )

    @property
    def fault(self) -> Sequence[Phrase]:
        return self.played.fault if self.played else ()

    @property
    def contrast(self) -> Phrase:
        return self.played.contrast if self.played else ()

    @property
    def effect(self) -> Effect:
        """The one that is told: the better move's merit, or else the other move's fault."""
        effect = self.better if self.merit or not self.played else self.played
        assert effect
        return effect


class Parting(NamedTuple):
    """A prize with which the mover fares better in the better move's line."""

    prize: Prize
    words: Phrase  # a sentence on who gets it in each line; empty unless it changes hands
    taker: Phrase  # the rival who gets it in the other line instead of the mover; or empty


class Contrast:
    """The differences between a better move and another."""

    def __init__(
        self,
        seat: int,
        prizes: Mapping[int, Prize],
        options: Sequence[Option],
        accounts: Sequence[Account],
    ) -> None:
        self._seat, self._options = seat, options
        self.parting = self._first_parting(prizes)
        self._better, self._played = accounts
        ours, theirs = ({effect.topic: effect for effect in each.effects} for each in accounts)
        differences, concessions = [], []
        for topic in ours | theirs:
            better, played = ours.get(topic), theirs.get(topic)
            lead = (better.worth if better else 0) - (played.worth if played else 0)
            difference = Difference(better, played, lead)
            if lead > 0 and (difference.merit or difference.fault):
                weight = lead * self._support(difference.effect)
                if weight >= MIN_WEIGHT:
                    differences.append(difference._replace(weight=weight))
            elif lead <= -MIN_WEIGHT and played and played.concession:
                concessions.append((bool(played.can_wait), -lead, played))
        self.differences = sorted(differences, key=self._priority, reverse=True)
        self._conceded = max(concessions, key=lambda each: each[:2])[2] if concessions else None

    def _priority(self, difference: Difference) -> tuple[bool, bool, float]:
        """Near the end of a game, the count to the target comes before any other gain."""
        effect, named = difference.effect, _prizes(difference.merit or difference.fault)
        if effect.kind in CONTESTS:
            named |= _prizes([self._better.name])
        is_tied = self.parting is not None and self.parting.prize in named
        weight = difference.weight * (PARTING_WEIGHT if is_tied else 1)
        return effect.decisive, effect.kind == "count", weight

    def _lines_for(self, claim: tuple[int, int]) -> Sequence[Option]:
        """Both options, led by the one in which the claim would suit the better move."""
        return self._options if claim[1] == self._seat else self._options[::-1]

    def _is_usual(self, claim: tuple[int, int]) -> bool:
        """Whether the quick games bear out the claim, so that it rests on no one draw."""
        gains, loses = self._lines_for(claim)
        if not (usual := gains.claims.get(claim)) or usual.chance < LIKELY_CHANCE:
            return False
        otherwise = loses.claims.get(claim)
        more_often = usual.chance - loses.chance(*claim) >= MIN_CHANCE_GAIN
        sooner = otherwise is not None and otherwise.turn - usual.turn >= MIN_TURNS_SOONER
        return more_often or sooner

    def _first_parting(self, prizes: Mapping[int, Prize]) -> Parting | None:
        """The earliest among those that are worth at least half as much as the greatest."""
        better, played = (option.won_in_line for option in self._options)
        found: list[tuple[tuple[int, bool], Parting]] = []
        for claim in sorted({*better, *played}):
            number, seat = claim
            turn, later = (each.won_in_line.get(claim, inf) for each in self._lines_for(claim))
            if turn >= later or turn > MAX_LINE_TURNS or not self._is_usual(claim):
                continue
            is_own = seat == self._seat
            takers = [s for (n, s), t in played.items() if n == number and t <= MAX_LINE_TURNS]
            rival = [seat_name(takers[0] + 1)] if is_own and later == inf and takers else []
            words: Phrase = []
            if rival and prizes[number].worth >= MIN_TOLD_WORTH:
                template = "{} gets {} in the better line, and {} does in the other."
                words = phrase(template, seat_name(seat + 1), prizes[number], rival)
            elif is_own and turn == 1:
                continue  # the move's own effects tell what it gets at once
            found.append(((int(turn), not is_own), Parting(prizes[number], words, rival)))
        most = max((parting.prize.worth for _, parting in found), default=0)
        notable = [each for each in found if 2 * each[1].prize.worth >= most]
        notable.sort(key=lambda each: (each[0], -each[1].prize.worth))
        return notable[0][1] if notable else None

    def _support(self, effect: Effect) -> float:
        """1 if the two lines bear out who gets the effect's prize, and 0 if they do not."""
        if not (claim := effect.claim):
            return 1
        turn, other_turn = (each.won_in_line.get(claim, inf) for each in self._lines_for(claim))
        if turn < other_turn:
            return 1
        if other_turn < inf:
            # A scarce pile is a fact of the board, though one line's draws may make up for it.
            return UNLIKELY_WEIGHT / 2 * (effect.kind == "bank" and self._is_usual(claim))
        if not effect.in_hand:
            return 0
        return UNSHOWN_WEIGHT if self._is_usual(claim) else UNLIKELY_WEIGHT

    def hint(self, cause: Difference) -> Sentence | None:
        """The cause in one sentence, if it can be told without the other move."""
        if not cause.merit or ". " in _text(cause.merit[-1]):
            return None
        return say("{}", _sentence(self._better.name, cause.merit[-1]))

    def reason(
        self, causes: Sequence[Difference], others: Sequence[Difference], ending: str = ""
    ) -> Sentence | None:
        """The fullest wording that fits, if any does.

        It tells the one or two `causes`, and some of the `others` if there is room.
        """
        cause, partner = causes[0], causes[1] if len(causes) > 1 else None
        if partner and _repeats(cause, partner) and not _repeats(partner, cause):
            cause, partner = partner, cause
        if cause.effect.decisive:
            others = []
        lead = self._led_by_merit if cause.merit else self._led_by_fault
        room = MAX_WORDS - len(ending.split())
        fitting = [
            parts
            for parts in product(*lead(cause, partner, others), self._about_lines(causes))
            if _reads_well(parts) and sum(len(_text(part.words).split()) for part in parts) <= room
        ]
        if not fitting:
            return None
        best = min(fitting, key=lambda parts: sum(part.loss for part in parts))
        return say("{}", joined(filter(None, [*(part.words for part in best), ending]), " ", " "))

    def _about_lines(self, causes: Sequence[Difference]) -> list["_Choice"]:
        """The choices for a last sentence, on where the lines part, if the causes do not say."""
        parting = self.parting
        named = _prizes(words for cause in causes for words in cause.merit or cause.fault)
        if any(each.effect.kind in CONTESTS for each in self.differences):
            named |= _prizes([self._better.name])
        if parting is None or causes[0].effect.decisive or parting.prize in named:
            return [_Choice([], 0)]
        return [_Choice(parting.words, 0), _Choice([], PARTING_LEFT_OUT)]

    def _led_by_merit(
        self, cause: Difference, partner: Difference | None, others: Sequence[Difference]
    ) -> list[list["_Choice"]]:
        """The choices for each sentence: the cause, a second merit, and the other move."""
        least = min(MIN_EXTRA_WEIGHT, MIN_EXTRA_PART * cause.weight)
        extras = [each for each in others if each.weight >= least]
        if partner and not partner.fault:
            also = _choices(phrase("It also"), partner.second_merit)
        else:
            also = self._second_merits(cause, extras)
        if partner and partner.fault:
            about_played = self._drawbacks(cause, [partner.fault])
        else:
            answer = [cause.contrast] if cause.contrast else cause.fault
            faults = [each.fault for each in extras]
            # That a rival would otherwise get a prize goes without saying.
            is_obvious = cause.effect.kind in CONTESTS
            about_played = self._drawbacks(
                cause, [*faults, answer] if is_obvious else [answer, *faults]
            )
            about_played += [*self._concessions(cause), _Choice([], MOVE_LEFT_OUT)]
        return [self._about_better(self._with_taker(cause)), also, about_played]

    def _second_merits(self, cause: Difference, extras: Sequence[Difference]) -> list["_Choice"]:
        """A move that both helps the mover and hinders a rival is not explained by one of those."""
        merits = [each for each in extras if not each.fault and not _repeats(cause, each)]
        other_side = [
            each
            for each in merits
            if _is_about_rival(each) != _is_about_rival(cause)
            if each.weight >= max(MIN_EXTRA_WEIGHT, MIN_EXTRA_PART * cause.weight)
        ]
        if cause.effect.kind == "count":  # the mover's other gains may not fit with that plan
            merits = other_side
        merit = (other_side or merits)[0].second_merit if merits else ()
        loss = OTHER_SIDE_LEFT_OUT if other_side else DETAIL_LEFT_OUT / 3
        return [*_choices(phrase("It also"), merit), _Choice([], loss)]

    def _about_better(
        self, merits: Sequence[Phrase], also: Sequence[Phrase] = ()
    ) -> list["_Choice"]:
        """Sentences on the better move. Without its name, an "it" has nothing to refer to."""
        unnamed = [
            choice._replace(loss=choice.loss + NAME_LEFT_OUT)
            for choice in _choices(phrase("The better move"), [*merits, *also])
            if not re.search(r"\b(it|first|that card|that contract)\b", _text(choice.words))
        ]
        return _choices(self._better.name, merits) + unnamed

    def _with_taker(self, cause: Difference) -> Sequence[Phrase]:
        """The merit, led by a wording that says which rival gets its prize in the other line."""
        parting, fullest = self.parting, cause.merit[0]
        if not parting or not parting.taker or cause.effect.kind in CONTESTS:
            return cause.merit
        if _prizes([fullest]) != {parting.prize}:
            return cause.merit
        parts = fullest, parting.taker, parting.prize.kind
        return [phrase("{}. Otherwise {} may get that {}", *parts), *cause.merit]

    def _led_by_fault(
        self, cause: Difference, partner: Difference | None, others: Sequence[Difference]
    ) -> list[list["_Choice"]]:
        """The choices for each sentence: the other move, and then the better move."""
        if partner and not partner.merit:
            about_better = _choices(phrase("It also"), partner.fault)
        elif partner:
            about_better = self._about_better(partner.merit, partner.second_merit)
        else:
            gain = next((each for each in others if each.merit), None)
            is_told = ". " in _text(cause.fault[0])  # by a second sentence of the fault's own
            about_better = [_Choice([], MOVE_LEFT_OUT)]
            if gain and not is_told:
                about_better[:0] = self._about_better(gain.merit, gain.second_merit)
        # "The other bid" cannot open a reason well, since no move has been named yet.
        about_played = [
            each._replace(
                loss=each.loss + MOVE_LEFT_OUT * _text(each.words).startswith("The other")
            )
            for each in self._drawbacks(cause, [cause.fault])
        ]
        return [about_played, about_better]

    def _drawbacks(
        self, cause: Difference, wordings: Iterable[Sequence[Phrase]]
    ) -> list["_Choice"]:
        """Sentences that each tell one drawback of the other move, after what that move gains."""
        conceded = None if cause.effect.decisive else self._conceded
        choices = []
        for rank, drawbacks in enumerate(filter(None, wordings)):
            for brevity, drawback in enumerate(drawbacks):
                predicates = [drawback]
                if conceded:
                    predicates.insert(0, phrase("{}, but {}", conceded.concession, drawback))
                if conceded and conceded.can_wait and len(_text(drawback).split()) <= SHORT_CLAUSE:
                    template = "{} but can wait, and it {}"
                    predicates.insert(0, phrase(template, conceded.concession, drawback))
                for omitted, predicate in enumerate(predicates):
                    loss = DETAIL_LEFT_OUT * (rank + brevity + omitted / 2)
                    choices += self._about_played(predicate, loss, drawback is cause.contrast)
        return choices

    def _concessions(self, cause: Difference) -> list["_Choice"]:
        """Sentences that only tell what the other move gains, and why that is not enough."""
        if not (conceded := self._conceded) or cause.effect.decisive:
            return []
        less = phrase("{}, but that matters less", conceded.concession)
        choices = self._about_played(less, 2.5 * DETAIL_LEFT_OUT)
        if conceded.can_wait:
            waits = phrase("{}, but can wait: {}", conceded.concession, conceded.can_wait)
            # Against a plain gain, why the other gain can wait is what decides.
            loss = -DETAIL_LEFT_OUT if cause.effect.kind == "value" else 0.75 * DETAIL_LEFT_OUT
            choices += self._about_played(waits, loss)
        return choices

    def _about_played(
        self, predicate: Phrase, loss: float, is_answer: bool = False
    ) -> list["_Choice"]:
        return [
            _Choice(_sentence(name, predicate), loss + NAME_SHORTENED * brevity, is_answer)
            for brevity, name in enumerate(self._played.names_if_worse)
        ]


class _Choice(NamedTuple):
    """One wording of a part of a reason."""

    words: Phrase
    loss: float  # for what it leaves out
    is_answer: bool = False  # it makes sense only right after the cause


def _choices(subject: Phrase, predicates: Sequence[Phrase]) -> list[_Choice]:
    fullest = _prizes(predicates[:1])
    return [
        _Choice(
            _sentence(subject, each),
            DETAIL_LEFT_OUT * brevity + PRIZE_LEFT_OUT * bool(fullest - _prizes([each])),
        )
        for brevity, each in enumerate(predicates)
    ]


def _repeats(first: Difference, second: Difference) -> bool:
    """Whether the second merit, told after the first, would name the same prize again."""
    return bool(_prizes(first.merit) & _prizes(second.second_merit))


def _is_about_rival(difference: Difference) -> bool:
    return difference.effect.rival is not None or difference.effect.kind in CONTESTS


def _reads_well(parts: Sequence[_Choice]) -> bool:
    """It has one percentage at most, and a second merit follows the name and precedes no answer."""
    if sum(_text(part.words).count("%") for part in parts) > 1:
        return False
    if len(parts) == 4 and parts[2].is_answer and _ends_on_other_prize(parts[0].words):
        return False
    if len(parts) < 4 or not parts[1].words:
        return True
    return not parts[2].is_answer and ". " not in _text(parts[0].words)


def _ends_on_other_prize(words: Phrase) -> bool:
    """Whether a second sentence names a prize, which an answer would then seem to be about."""
    return bool(_prizes([list(dropwhile(lambda span: ". " not in span.text, words))]))


def _prizes(wordings: Iterable[Phrase]) -> set[Prize]:
    return {span.prize for words in wordings for span in words if span.prize}


def _text(words: Phrase) -> str:
    return "".join(span.text for span in words)


def _sentence(subject: Phrase, predicate: Phrase) -> Phrase:
    return phrase("{} {}.", subject, predicate)

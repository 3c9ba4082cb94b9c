"""Grades one move, by searching it and the best other move equally and on the same draws.

Some moves leave a choice until after their draw, such as which token to return. The action and
that choice are then graded apart, the choice with the draw known, and their losses are added.
"""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from math import hypot
from threading import Event
from typing import NamedTuple, TypeAlias

from solver._coach.grades import CLEAR_LOSS, DIGITS, Grade, effect_of, rounded
from solver._coach.outlook import outlook
from solver._coach.reasons import Fact, explain
from solver._coach.searches import Limit, SearchPool
from solver._engine.continuation import Continuation, continue_line
from solver._engine.engine import Engine, Shares
from solver._engine.report import Analysis, RankedMove
from solver._engine.settings import check_options
from solver._errors import InputError
from solver._jobs import blocking, resumable
from solver._model.explaining import (
    Spot,
    move_and_draws,
    prizes_in_sight,
    say,
    seat_name,
    shortfall,
)
from solver._model.pending import PendingMove, completions, pending_move
from solver._model.position import Move, Position, check_position
from solver._text import percent, plural
from solver.defaults import SECONDS

MAX_LINE_MOVES = 10  # of a line that is joined from the searches of later positions

# Ranks a pending move's completions. The number is the part of a search's limit that it may use.
PendingSearch: TypeAlias = Callable[[PendingMove, float], Awaitable[Analysis]]


class ChoiceAfterDraw(NamedTuple):
    """The choice that a move made after its draw, against the best other. Both know the draw."""

    pending: PendingMove
    matchup: "Matchup"

    @property
    def effect(self) -> Shares:
        """What its loss did to each seat."""
        return effect_of(self.matchup.grade.loss, self.pending.seat, self.matchup.shares_after)

    def facts(self) -> tuple[Fact, Fact]:
        """The two choices differ only in what the mover keeps, so that needs no test."""
        best, played, seat = self.matchup.best, self.matchup.played, self.pending.seat
        after = [self.pending.after(ranked.move) for ranked in (best, played)]
        nearer = []
        for number, prize in prizes_in_sight(after[0]).items():
            short, otherwise = (shortfall(position, seat, number) for position in after)
            if short is not None and otherwise is not None and short < otherwise:
                nearer.append((prize.worth / (1 + short), number, prize, short))
        sentence = say("The mistake is in what {} kept after seeing the draw.", seat_name(seat))
        cause = Fact("holdings", sentence, seat)
        if nearer:
            *_, prize, short = max(nearer)
            reach = f"is only {plural(short, prize.unit)} short of" if short else "has enough for"
            template = "{} With the better choice, {} {} {}."
            sentence = say(template, sentence.spans, seat_name(seat), reach, prize)
            cause = Fact("holdings", sentence, seat, prize, spots=(Spot("piece", prize.face.name),))
        template = "With the draw known, the better choice has {} to win, and the one made has {}."
        detail = say(template, percent(best.win), percent(played.win))
        return cause, Fact("test", detail, values=(best.win, played.win))

    async def line(self, ranked: RankedMove) -> Continuation:
        """What follows one of the choices, with the draws that it was made for."""
        moves = ranked.move, *self.pending.draws
        return await resumable(continue_line)(self.pending.position, moves)


class Matchup(NamedTuple):
    """The move played against the best alternative, as searched. A `Grade` is made from it."""

    played: RankedMove  # if a choice follows the draw, this has the value of the action alone
    alternative: RankedMove | None  # None if there was no other move
    shares_after: Shares  # after the move played, and before its draws
    correction: float = 0.0  # what the searches of later positions added to `played.win`
    later_choice: ChoiceAfterDraw | None = None

    @property
    def seat(self) -> int:
        assert self.played.move.seat
        return self.played.move.seat

    @property
    def gap(self) -> float:
        """The alternative's lead, which is negative if the move played is better."""
        return round(self.alternative.win - self.played.win, DIGITS) if self.alternative else 0.0

    @property
    def best(self) -> RankedMove:
        return self.alternative if self.alternative and self.gap > 0 else self.played

    @property
    def is_only_good_move(self) -> bool:
        """Whether the move played clearly beats every other choice."""
        return -self.gap >= CLEAR_LOSS and self.grade.margin == 0 == self.grade.loss

    @property
    def shares_before(self) -> Shares:
        """Before the move, with best play."""
        return self._shares_without_loss(max(0.0, self.gap))

    @property
    def margin(self) -> float:
        """How far the loss may be off. If the move played leads, its lead is subtracted."""
        if self.alternative is None:
            return 0.0
        if self.played.error is None or self.alternative.error is None:
            return 1.0
        # A fault that later positions showed in the move played may be the alternative's too.
        shared_fault = 0.0 if self.alternative.proven else min(self.correction, 0.0)
        margin = hypot(shared_fault, self.played.margin, self.alternative.margin)
        return round(min(max(margin + min(self.gap, 0.0), 0.0), 1.0), DIGITS)

    @property
    def grade(self) -> Grade:
        """The grade without its sentences, which take time."""
        action = Grade(self.played.move, self.best.move, max(0.0, self.gap), self.margin)
        if self.later_choice is None:
            return action
        parts = action, self.later_choice.matchup.grade
        worse = max(parts, key=lambda part: part.loss)
        # A part that lost nothing must not hide a clear loss in the other behind its margin.
        margin = hypot(*(part.margin for part in parts if part.loss or part is worse))
        loss, margin = rounded([min(sum(part.loss for part in parts), 1.0), min(margin, 1.0)])
        return Grade(action.move, worse.best, loss, margin)

    async def explained_grade(self) -> Grade:
        """The grade, and for a mistake also its cause, both lines, the threat and the plan."""
        grade = self.grade
        if not grade.mistake:
            return grade
        facts: tuple[Fact, ...]
        if (choice := self.later_choice) and grade.best in choice.pending.moves:
            best, played = map(_as_saved, (choice.matchup.best, choice.matchup.played))
            facts, lines = choice.facts(), [await choice.line(best), await choice.line(played)]
        else:
            best, played = map(_as_saved, (self.best, self.played))
            facts = await resumable(explain)(best, played)
            lines = [await resumable(ranked.find_continuation)() for ranked in (best, played)]
            nodes = max(best.nodes, 1)
            analysis = Analysis(best.move.position, self.shares_before, (best,), nodes, 0)
            ahead = await resumable(outlook)(analysis)
            grade = replace(grade, outlook=tuple(ahead.sentences()))
        return replace(
            grade,
            reasons=(facts[0].sentence,),
            facts=tuple(map(_fact_as_saved, facts)),
            searched=(best, played),
            better_line=lines[0],
            played_line=lines[1],
        )

    def corrected(self, following: "Matchup") -> "Matchup":
        """With the played move's value and line taken from the decision which it led to."""
        shares, move = following.shares_before, self.played.move
        win = shares[self.seat - 1]
        # A line must stop at a chance event, such as a secret draw or the unknown card of the next
        # mover. If the move's own line goes no further, one may come first.
        line = (move, *following.best.line) if len(self.played.line) > 1 else (move,)
        played = replace(self.played, win=win, line=line[:MAX_LINE_MOVES])
        return Matchup(played, self.alternative, shares, win - self.played.win)

    async def with_later_choice(
        self, move: Move, pending: PendingMove | None, search: PendingSearch
    ) -> "Matchup":
        """Turns the matchup of an action into that of the whole move which was played."""
        # A record's move is made in the record's position, and not in the view that was searched.
        played = replace(self.played, move=self.played.move.position.parse_move(move))
        if pending is None:
            return self._replace(played=played)
        # The tree chooses before it draws, so it undervalues an action whose choice can follow
        # the card. That must not make the action a mistake.
        credit = 0.0
        if self.gap > 0:
            credit = min(self.gap, await _value_of_seeing_draw(pending, search))
        return self._replace(
            played=replace(played, win=played.win + credit),
            shares_after=self._shares_without_loss(credit),
            later_choice=choice_after_draw(pending, await search(pending, 1), move),
        )

    def _shares_without_loss(self, loss: float) -> Shares:
        effect = effect_of(loss, self.seat, self.shares_after)
        return tuple(share - part for share, part in zip(self.shares_after, effect, strict=True))


@blocking
async def grade(
    position: Position,
    move: Move | str,
    time: float | None = None,
    nodes: int | None = None,
    *,
    best: Move | str | None = None,
    review: Grade | None = None,
    threads: int = 1,
    seed: int | None = None,
    cancel: Event | None = None,
) -> Grade:
    """Grades a move against `best`, or else against what a first search finds.

    Each of the two moves then gets `nodes`, and half of `time`. The move's draws may follow it, as
    in a record. A choice that the rules leave until after them is then judged with them known.
    `review` makes it a second try at a graded move, which supplies `best` and any such draws.
    """
    check_position("position", position)
    check_options(time=time, nodes=nodes, threads=threads, seed=seed)
    if position.turn is None:
        raise InputError("position", "no seat is to move")
    played, draws = move_and_draws(position, move)
    check_review(review, position.view(position.turn))
    if review and review.seen_draws and played.before_draw == review.move.before_draw:
        best, draws = review.best, list(map(str, review.seen_draws))
    elif review and not review.seen_draws:  # or else its best move is best only for those draws
        best = review.best
    pending = pending_move(position, played, draws)
    seconds = time or (None if nodes else SECONDS)
    limit = Limit(seconds and seconds / 2, nodes)
    with Engine(threads=threads, seed=seed or 0) as engine:
        analyse, analyse_pending = resumable(engine.analyse), resumable(engine.analyse_pending)

        async def search(only: Move) -> Analysis:
            """An action is worth what its best completion is before the draws."""
            moves = pending.moves if pending and only == played else [only]
            next_seed = ((seed or 0) + 1) % 2**63
            return await analyse(position, *limit, moves=moves, seed=next_seed, cancel=cancel)

        async def search_after_draw(choice: PendingMove, part: float) -> Analysis:
            return await analyse_pending(choice, *limit.scaled(part), cancel=cancel)

        if best is None:
            best = (await analyse(position, time, nodes, cancel=cancel)).moves[0].move
        alternative = position.parse_move(best)
        if pending is None and alternative == played:
            return Grade(played, played, 0.0, 0.0)
        same_action = pending is not None and alternative in pending.moves
        action = await search_matchup(played, [] if same_action else [alternative], search)
        matchup = await action.with_later_choice(played, pending, search_after_draw)
    return await matchup.explained_grade()


def check_review(review: Grade | None, view: Position) -> None:
    if not isinstance(review, Grade | None):
        raise InputError("review", f"give a Grade, such as a review's Turn, not {review!r:.60}")
    if review and not (review.best.seat and review.best.position.view(review.best.seat) == view):
        raise InputError("review", "it grades a move of another position")


def choice_after_draw(
    pending: PendingMove, analysis: Analysis, move: Move, best: Move | None = None
) -> ChoiceAfterDraw:
    """`analysis` ranks the pending move's completions. By default `best` is the best other one."""
    chosen = next(ranked for ranked in analysis.moves if ranked.move == move)
    others = (ranked for ranked in analysis.moves if ranked.move != move)
    other = next(ranked for ranked in others if best in (None, ranked.move))
    return ChoiceAfterDraw(pending, Matchup(chosen, other, analysis.win))


async def _matchup_of(
    scan: Analysis, move: Move, pool: SearchPool, limit: Limit, candidate: Move | None = None
) -> Matchup:
    """`scan` is a search of all moves. It, or an earlier `candidate`, gives the alternative.

    Unless the move played leads the scan, each of the two is then searched alone for `limit`. The
    scan's own gap is biased: it spends little on a weak move, and noise helps to pick its leader.
    """
    leader = scan.moves[0]
    if move not in [ranked.move for ranked in scan.moves]:  # it needs a card that was never shown
        return Matchup(replace(leader, move=move), None, scan.win)
    # Another way to pay is no alternative: it would share any fault that is later found.
    others = [group[0] for group in scan.choices[1:]] or scan.moves[1:]
    alternative = next(iter(others), None) if leader.move == move else leader
    if alternative is None or (leader.move == move and candidate is None):
        return Matchup(leader, alternative, scan.win)
    others_to_search = [other for other in (alternative.move, candidate) if other and other != move]
    search = partial(pool.analyse, scan.position, limit)
    return await search_matchup(move, others_to_search, search)


async def matchup_with_draws(
    scan: Analysis,
    move: Move,
    draws: Sequence[Move],
    pool: SearchPool,
    limit: Limit,
    candidate: Move | None = None,
) -> Matchup:
    """As `_matchup_of`, but a choice that followed the draws is weighed apart, with them known.

    The action is worth what its best completion is before the draws. If the record does not say
    what the mover drew, only the action can be judged.
    """
    same_action = completions(move)
    if not same_action:
        return await _matchup_of(scan, move, pool, limit, candidate)
    best = next(ranked.move for ranked in scan.moves if ranked.move in same_action)
    actions = tuple(r for r in scan.moves if r.move == best or r.move not in same_action)
    action = await _matchup_of(replace(scan, moves=actions), best, pool, limit, candidate)

    async def search_after_draw(choice: PendingMove, part: float) -> Analysis:
        return await pool.analyse_pending(choice, limit.scaled(2 * part))

    pending = pending_move(scan.position, move, draws)
    return await action.with_later_choice(move, pending, search_after_draw)


async def search_matchup(
    move: Move, alternatives: Iterable[Move], search: Callable[[Move], Awaitable[Analysis]]
) -> Matchup:
    """The searches must share a seed, so that all the moves meet the same draws."""
    played = await search(move)
    others = [(await search(other)).moves[0] for other in dict.fromkeys(alternatives)]
    best_other = max(others, key=lambda ranked: ranked.win, default=None)
    return Matchup(played.moves[0], best_other, played.win)


def _as_saved(ranked: RankedMove) -> RankedMove:
    """Rounded as its JSON is, so that a saved review explains and compares as a new one does."""
    figures = ranked.to_dict()
    return replace(ranked, **{key: figures[key] for key in ("win", "error", "margin")})


def _fact_as_saved(fact: Fact) -> Fact:
    figures = fact.to_dict()
    values = figures["values"] and tuple(figures["values"])
    return replace(fact, values=values, margin=figures["margin"])


async def _value_of_seeing_draw(pending: PendingMove, search: PendingSearch) -> float:
    """The best choice for each draw, averaged, less the one choice that is best on average."""
    informed, blind = 0.0, dict.fromkeys(pending.moves, 0.0)
    for other_draw, chance in pending.alternatives():
        choices = (await search(other_draw, chance)).moves
        informed += chance * choices[0].win
        for choice in choices:
            blind[choice.move] += chance * choice.win
    return max(informed - max(blind.values()), 0.0)

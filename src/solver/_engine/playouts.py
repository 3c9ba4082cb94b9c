"""The quick games and short searches from which the coach gets its plans, causes and rollouts.

The nth game after any move has the same decks and dice, so games can be compared in pairs. Work is
counted in decisions and not in time, so that a seed gives the same games on any machine. Seats
count from 0 here.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby, takewhile
from math import inf
from statistics import fmean
from threading import Event
from typing import NamedTuple

from solver._core.eval.evaluator import Evaluator
from solver._core.rules import NO_ACTOR, ROUNDS
from solver._core.search.budget import Budget
from solver._core.search.playout import Playout
from solver._engine.report import RankedMove
from solver._engine.resources import SearchResources, grow_tree
from solver._engine.searchers import RootStats, tree_bytes
from solver._games.explainer import Account, Choice, Claim, Decision, Option
from solver._games.game import Event as GameEvent
from solver._games.registry import explainer_for
from solver._games.sentences import Sentence
from solver._jobs import blocking, finish, pause, resumable
from solver._model.position import Move, Position, unpack_move, unpack_position

MIN_GAMES, MAX_GAMES = 24, 240
GAME_COST = 8  # in decisions, for reading who got what in one game
# After a search with fewer nodes than this, the games get less work too, down to MIN_EFFORT of it.
FULL_EFFORT_NODES, MIN_EFFORT = 2000, 0.2
# The policy alone misses the blocking moves that decide an ending. So if at most ENDING_DECISIONS
# are left, each decision is searched with ENDING_NODES, which costs as much as ENDING_COST of them.
ENDING_DECISIONS, ENDING_NODES, ENDING_COST = 12, 6, 10
LINE_MOVES = 3  # further on, a search's line rests on few visits
ROLLOUT_NODES = 16  # for each decision
ROLLOUT_BATCH = 4  # deals for each thread, between two reports of progress


class PlayoutResult(NamedTuple):
    """One game played out."""

    claims: dict[tuple[int, int], int]  # (prize, seat): on which of its turns the seat got it
    turns: int  # how many the mover had, counting the current one
    scores: Sequence[int]
    shares: Sequence[float]  # of the win


class RolloutResult(NamedTuple):
    """The mover's share of the win in one game, and how much of it the draws gave."""

    share: float
    luck: float


class PlayedOut(NamedTuple):
    """A move, and the games that were played out after it."""

    ranked: RankedMove
    games: Sequence[PlayoutResult]


class Playouts:
    """The games that follow one position, which must be the mover's view."""

    def __init__(
        self,
        view: Position,
        evaluator: Evaluator,
        resources: SearchResources,
        seed: int,
        search_nodes: int,
    ) -> None:
        self.view = view
        self._game, self._state = unpack_position(view)
        self._evaluator, self._resources, self._seed = evaluator, resources, seed
        self._explainer = explainer_for(self._game)
        self.seat = self._game.rules.to_decide(self._state)
        self.prizes = self._explainer.prizes(self._state)
        self.effort = min(max(search_nodes / FULL_EFFORT_NODES, MIN_EFFORT), 1)
        self._any_move = self._game.rules.moves(self._state)[:1]
        self._win_chances: dict[tuple[bytes, int], float] = {}
        player = self._player(0)
        self._decisions_left = sum(len(player.trail(self._state, (), n)[0]) for n in range(3)) / 3

    async def play(
        self,
        first: RankedMove | None,
        decisions: int,
        *,
        start: Position | None = None,
        rounds: int = ROUNDS,
        ending: int = ENDING_DECISIONS,
    ) -> list[PlayoutResult]:
        """Games of about so many decisions in all, which begin with the line expected of `first`.

        They start from the view unless `start` is given, and stop after `rounds` at the latest.
        """
        state = self._state if start is None else unpack_position(start)[1]
        line = tuple(step for move in _trusted_line(first) for step in unpack_move(move).steps)
        nodes, cost = (ENDING_NODES, ENDING_COST) if self._decisions_left <= ending else (0, 1)
        player, work_left = self._player(nodes), decisions * self.effort
        games: list[PlayoutResult] = []
        while len(games) < (MAX_GAMES if work_left > 0 else MIN_GAMES):
            played, end = player.trail(state, line, self._game_seed(len(games)), rounds)
            games.append(self._result(played, end))
            work_left -= GAME_COST + cost * len(played)
            await pause()
        return games

    @blocking
    async def rollouts(
        self,
        moves: Sequence[Move],
        deals: int,
        threads: int = 1,
        progress: Callable[[int], object] | None = None,
        cancel: Event | None = None,
    ) -> list[list[RolloutResult]]:
        """For each deal, a result for each move. The number of threads changes none of them."""
        lines = [unpack_move(move).steps for move in moves]
        players = [self._player(ROLLOUT_NODES) for _ in range(min(threads, deals))]
        results: dict[int, list[RolloutResult]] = {}

        async def play_deals(player: Playout, numbers: range) -> None:
            for number in numbers:
                # Other seeds than play() uses, as its games chose what is said of the moves.
                seed = self._game_seed(~number)
                scores = {line: player.score(self._state, line, seed) for line in set(lines)}
                results[number] = [
                    RolloutResult(shares[self.seat], lucks[self.seat])
                    for shares, lucks in map(scores.__getitem__, lines)
                ]
                await pause()

        while len(results) < deals and not (cancel and cancel.is_set()):
            batch = range(len(results), min(len(results) + ROLLOUT_BATCH * threads, deals))
            tasks = [partial(play_deals, p, batch[n::threads]) for n, p in enumerate(players)]
            await self._resources.run(tasks, Budget(inf))
            if progress:
                progress(len(results))
            await pause()
        return [results[number] for number in range(len(results))]

    async def account(self, move: Option, other: Option) -> Account:
        """The game's account of what one move does, for comparison with the other."""

        def probe(state: bytes, nodes: int) -> float:
            """An explainer's searches are so short that a pause after each effect is enough."""
            return finish(self.win_chance(state, nodes))

        account = self._explainer.account(Choice(self._state, self.seat, move, other, probe))
        effects = []
        for effect in account.effects:
            effects.append(effect)
            await pause()
        return account._replace(effects=effects)

    async def purpose(self, move: PlayedOut) -> Sentence | None:
        return self._explainer.purpose(self._state, await self.option(move))

    async def win_chance(self, state: bytes, nodes: int) -> float:
        """Searches for the mover, whoever is to act. Every search meets the same draws."""
        rules = self._game.rules
        if rules.to_act(state) == NO_ACTOR:
            return rules.standing(state)[self.seat]
        if (state, nodes) not in self._win_chances:
            allocation = self._resources.take_tree(self._evaluator, tree_bytes(nodes, 1), 1)
            tree, seed = allocation.tree, self._game_seed(0)
            # Without a new root, `ponder` would go on from the last tree.
            tree.set_root(self._state, self._any_move, seed, False)
            tree.ponder(state, self.seat, seed)
            await grow_tree(tree, Budget(inf), nodes)
            self._win_chances[state, nodes] = RootStats(*tree.root_stats()[0]).shares[self.seat]
            self._resources.keep_tree(allocation)
        return self._win_chances[state, nodes]

    async def option(self, move: PlayedOut) -> Option:
        """The move as a game's explainer takes it, with the line that a reader is shown."""
        ranked, turns = move.ranked, defaultdict(list)
        for game in move.games:
            for prize_and_seat, turn in game.claims.items():
                turns[prize_and_seat].append(turn)
        shown = (await resumable(ranked.find_continuation)()).steps
        events = [unpack_move(step.move) for step in shown]
        end = unpack_position(shown[-1].position)[1]
        return Option(
            steps=events[0].steps,
            after=self._game.rules.after(self._state, events[0].steps),
            win=ranked.win,
            proven=ranked.proven,
            line=[(event.state, event.steps) for event in events],
            won_in_line=self._result(list(self._decisions(events)), end).claims,
            claims={key: Claim(len(t) / len(move.games), fmean(t)) for key, t in turns.items()},
        )

    def _decisions(self, moves: Sequence[GameEvent]) -> Iterator[Decision]:
        """The steps of some moves, in the form of a playout's."""
        rules, turns = self._game.rules, Counter[int]()
        for seat, turn in groupby(moves, lambda move: rules.to_decide(move.state)):
            turns[seat] += 1
            for _, state, steps in turn:
                for count, step in enumerate(steps):
                    yield seat, turns[seat], step, rules.after(state, steps[:count])

    def _player(self, nodes: int) -> Playout:
        return Playout(self._evaluator, nodes, self._explainer.own_outcomes)

    def _game_seed(self, number: int) -> int:
        """The multiplier keeps the games of one seed apart from those of the next seed."""
        return (self._seed * 0x9E3779B97F4A7C15 + number) % 2**64

    def _result(self, decisions: Sequence[Decision], end: bytes) -> PlayoutResult:
        explainer = self._explainer
        claims: dict[tuple[int, int], int] = {}
        for prize, decision in explainer.claims(decisions, end):
            if prize in self.prizes:
                turn = explainer.turn_number(decisions[0], decision)
                claims.setdefault((prize, decision[0]), turn)
        movers_last = next((d for d in reversed(decisions) if d[0] == self.seat), None)
        turns = explainer.turn_number(decisions[0], movers_last) if movers_last else 0
        return PlayoutResult(claims, turns, self._game.scores(end), self._game.rules.standing(end))


def _trusted_line(ranked: RankedMove | None) -> Sequence[Move]:
    if ranked is None:
        return []
    line = list(takewhile(lambda move: move.seat, ranked.line))  # a game makes its own draws
    return (line if ranked.proven else line[:LINE_MOVES]) or [ranked.move]

"""One position's search: its limits, the proofs, the searcher for unproven moves, and the report.

This module starts no threads. run.py runs a Job's searcher on them.
"""

import random
from collections.abc import Iterable, Sequence
from functools import cached_property
from math import inf
from time import perf_counter
from typing import Literal, NamedTuple

from solver import defaults
from solver._core.rules import Rules
from solver._core.search.budget import Budget
from solver._core.search.proof import Prover
from solver._engine.margin import margin_of, sharpness_of
from solver._engine.report import Analysis, RankedMove
from solver._engine.searchers import Expectimax, Mcts, MoveResult, Searcher
from solver._engine.settings import MAX_NODES, Settings
from solver._engine.workspace import Workspace
from solver._games.game import Steps
from solver._games.registry import tuning_for
from solver._model.position import Move, Position, event_of, move_of, position_of, unpacked

SEARCHERS: dict[str, type[Searcher]] = {"mcts": Mcts, "expectimax": Expectimax}
THREADS_PER_MEGABYTE = 2  # each thread needs a minimum of memory, so a small limit caps the threads
# The prover's share of the time, keyed by Settings.thorough.
PROOF_TIME = {False: 0.1, True: 0.3}
PROOF_NODES_PER_NODE = 5
# An analysis gives the prover more nodes, within these limits. The lower finds the simplest wins.
# The upper finds any three-move win: the hardest in tests/search/forced_wins.jsonl takes 44,000.
ANALYSIS_PROOF_NODES_PER_NODE = 100
ANALYSIS_PROOF_NODES = 3_000, 300_000
MAX_PROOF_SECONDS = 0.5  # seconds; the prover reports no progress and cannot be cancelled
MAX_PROOF_NODES = 10_000_000


class Proof(NamedTuple):
    """A result that no draw, hidden card or reply of the losing side can change."""

    outcome: Literal["win", "loss"]  # the mover wins alone, or gets no share
    moves: int  # the most moves until the end, counting every seat's, including the root move
    slack: float  # for a loss, the share of the rival's replies that would spoil its win
    line: Steps  # the steps expected after the move, up to the first chance event


def prove(
    rules: Rules, state: bytes, moves: Sequence[Steps], budget: Budget, nodes: int
) -> list[Proof | None]:
    """A proof or None for each move, from the mover's view. Only the quickest wins are proven."""
    proofs: list[Proof | None] = [None] * len(moves)
    for index, won, distance, slack, line in Prover(rules, state, moves).run(budget, nodes):
        proofs[index] = Proof("win" if won else "loss", distance, slack, line)
    return proofs


class Job:
    """Call start(), run the searcher that it returns, read report(), and then close().

    `only` restricts the root moves. `overhead` is the time reserved for each root move, for the
    work that follows the search.
    """

    def __init__(
        self,
        position: Position,
        settings: Settings,
        workspace: Workspace,
        only: Iterable[Move] | None,
        overhead: float,
    ) -> None:
        self.position, self.settings, self.workspace = position, settings, workspace
        self.game, state = unpacked(position)
        rules = self.game.rules
        self.seat = rules.to_decide(state)
        self.state = rules.seen_by(state, self.seat)
        self.evaluator = workspace.evaluator(self.game, settings.evaluator)
        # After loading the network, which does not count as search time.
        self.began = perf_counter()
        self.seed = seed_of(settings)
        self.moves = self.legal = rules.moves(self.state)
        if only is not None and self.moves:
            allowed = {event_of(move).steps for move in only}
            self.moves = [steps for steps in self.moves if steps in allowed]
        self.threads = threads_of(settings)
        self.nodes = int(settings.nodes or MAX_NODES * self.threads)
        self.seconds = float(settings.time or (inf if settings.nodes else defaults.SECONDS))
        reserved = min(overhead * len(self.moves), self.seconds * 0.8)
        self.budget = Budget(self.seconds - reserved - (perf_counter() - self.began))
        self.proofs: dict[Steps, Proof] = {}
        self.unproven: list[Steps] = []
        self.searcher: Searcher | None = None

    def start(self) -> Searcher | None:
        """Proves what it can, and returns the searcher for the other moves, if any are left."""
        settings, thorough = self.settings, self.settings.thorough
        seconds = min(self.seconds * PROOF_TIME[thorough], MAX_PROOF_SECONDS)
        low, high = ANALYSIS_PROOF_NODES
        least = thorough * min(max(ANALYSIS_PROOF_NODES_PER_NODE * self.nodes, low), high)
        nodes = min(max(PROOF_NODES_PER_NODE * self.nodes, least), MAX_PROOF_NODES)
        budget = Budget(inf if self.seconds == inf else seconds)
        proofs = prove(self.game.rules, self.state, self.moves, budget, nodes)
        self.proofs = {steps: p for steps, p in zip(self.moves, proofs, strict=True) if p}
        self.unproven = [steps for steps in self.moves if steps not in self.proofs]
        won = any(proof.outcome == "win" for proof in self.proofs.values())
        if not thorough and (won or len(self.moves) == 1):
            self.nodes = min(self.nodes, 2 * len(self.moves))
        self.threads = min(self.threads, self.nodes)
        if self.unproven:
            self.searcher = SEARCHERS[settings.searcher](
                self.evaluator,
                self.state,
                self.unproven,
                threads=self.threads,
                seed=self.seed,
                memory=int(settings.memory) << 20,
                thorough=thorough,
                workspace=self.workspace,
                reuse=settings.nodes is None,  # a search with a node limit must be reproducible
            )
        return self.searcher

    def close(self) -> None:
        if self.searcher:
            self.searcher.close()

    @property
    def searched(self) -> int:
        return self.searcher.nodes if self.searcher else 0

    @cached_property
    def sharpness(self) -> float:
        return sharpness_of(self.evaluator, self.state, self.legal)

    def proven_ranks(self) -> dict[Steps, tuple[float, ...]]:
        """Sort keys for proven moves. An unproven move's starts with 0, between wins and losses."""
        return {
            steps: (1, -proof.moves) if proof.outcome == "win" else (-1, proof.slack, proof.moves)
            for steps, proof in self.proofs.items()
        }

    def report(self) -> Analysis:
        findings = self.searcher.findings() if self.searcher else []
        entries: list[tuple[tuple[float, ...], Steps, MoveResult]] = [
            ((0, finding.score), steps, finding)
            for steps, finding in zip(self.unproven, findings, strict=True)
        ]
        for steps, rank in self.proven_ranks().items():
            proof = self.proofs[steps]
            finding = MoveResult(0, self._proven_shares(steps, proof), 0.0, 0, proof.line)
            entries.append((rank, steps, finding))
        entries.sort(key=lambda entry: entry[0], reverse=True)
        moves = tuple(self._ranked(steps, finding) for _, steps, finding in entries)
        return self._analysis(entries[0][2].shares, moves, self.searched)

    def without_moves(self) -> Analysis:
        """The analysis of a finished game, or of a chance event, whose outcomes are averaged."""
        rules = self.game.rules
        outcomes = rules.chances(self.state)
        if not outcomes:
            return self._analysis(rules.standing(self.state), (), 0)
        whole, shares = sum(weight for _, weight in outcomes), [0.0] * rules.seats
        for step, weight in outcomes:
            after = self.evaluator.shares(rules.after(self.state, (step,)), self.seed + step >> 1)
            shares = [
                sum_ + share * weight / whole for sum_, share in zip(shares, after, strict=True)
            ]
        return self._analysis(shares, (), len(outcomes))

    def _analysis(
        self, shares: Sequence[float], moves: tuple[RankedMove, ...], nodes: int
    ) -> Analysis:
        warnings = self.workspace.warnings(self.game, self.settings.evaluator)
        if self.settings.thorough and moves and moves[0].error is None:
            warnings.append("The search was too short to judge even its best move.")
        notes = (*position_of(self.game, self.state).notes, *warnings)
        seconds = perf_counter() - self.began
        return Analysis(self.position, tuple(shares), moves, nodes, seconds, notes)

    def _proven_shares(self, steps: Steps, proof: Proof) -> list[float]:
        seats = self.game.rules.seats
        if proof.outcome == "win":
            return [float(seat == self.seat) for seat in range(seats)]
        shares = self.evaluator.shares(self.game.rules.after(self.state, steps), self.seed)
        shares = [0.0 if seat == self.seat else share + 1e-12 for seat, share in enumerate(shares)]
        return [share and share / sum(shares) for share in shares]

    def _ranked(self, steps: Steps, finding: MoveResult) -> RankedMove:
        game, proof = self.game, self.proofs.get(steps)
        pieces = [(self.state, steps)]
        if finding.line:
            pieces = game.rules.cut(self.state, steps + finding.line)
        line = tuple([move_of(game, *piece) for piece in pieces])
        proven = proof.outcome if proof else None
        win, searcher = finding.shares[self.seat], self.settings.searcher
        error = finding.error and finding.error * tuning_for(game).margins[searcher].error_scale
        fit = tuning_for(game).margins[searcher]
        margin = 0.0 if proof else margin_of(fit, win, error, finding.nodes, self.sharpness)
        return RankedMove(line[0], win, error, proven, line, finding.nodes, margin)


def threads_of(settings: Settings) -> int:
    return min(int(settings.threads), THREADS_PER_MEGABYTE * int(settings.memory))


def seed_of(settings: Settings) -> int:
    return _SEEDS.getrandbits(64) if settings.seed is None else int(settings.seed) % 2**64


_SEEDS = random.SystemRandom()  # does not disturb the caller's global generator

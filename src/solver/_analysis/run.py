"""One search from start to report: proofs first, then a searcher on the moves left open."""

import os
import random
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from math import inf
from threading import Event
from time import perf_counter

from solver._analysis.evaluators import choose_evaluator
from solver._analysis.expectimax import Expectimax
from solver._analysis.mcts import Mcts
from solver._analysis.proof import Proof, prove
from solver._analysis.report import Analysis, RankedMove
from solver._analysis.searcher import Finding, Searcher
from solver._analysis.settings import DEFAULT_MEMORY, DEFAULT_SECONDS, MAX_NODES, Settings
from solver._core.search.budget import Budget
from solver._errors import InputError
from solver._games.contract import Steps
from solver._position import Move, Position

SEARCHERS: dict[str, type[Searcher]] = {"mcts": Mcts, "expectimax": Expectimax}
PROGRESS_SECONDS = 0.2
POLL_SECONDS = 0.02
# The calling thread is deaf to Ctrl-C while it searches, so it runs only a search this brief.
BRIEF_SECONDS = 0.25
BRIEF_NODES = 20_000
THREADS_A_MEGABYTE = 2  # each needs some memory, however little it is allowed
REPORT_SECONDS = 6e-6  # for each move, kept back from the time limit
# What the prover may spend, when playing and when analysing.
PROOF_TIME = {False: 0.1, True: 0.3}
PROOF_NODES = {False: 0, True: 300_000}
PROOF_NODES_A_NODE = 5
LONGEST_PROOF = 0.5  # seconds; it reports no progress and cannot be cancelled
MOST_PROOF_NODES = 10_000_000


def analyse(
    position: Position,
    time: float | None = None,
    nodes: int | None = None,
    *,
    searcher: str = "mcts",
    threads: int = 1,
    seed: int | None = None,
    memory: int = DEFAULT_MEMORY,
    evaluator: str | os.PathLike[str] | None = None,
) -> Analysis:
    """Ranks the moves, from what the mover can know.

    The search stops at `time` seconds or at `nodes`, and after one second if given neither.
    `memory` is in megabytes. `evaluator` is "network", "heuristic", "rollout" or a network file.
    """
    if not isinstance(position, Position):
        raise InputError(f"position: give a Position, as from parse(), not {position!r:.60}")
    if not isinstance(evaluator, str | os.PathLike | None):
        raise InputError(f"evaluator: give a name or a file's path, not {evaluator!r:.60}")
    settings = Settings(
        time=time,
        nodes=nodes,
        searcher=searcher,
        threads=threads,
        seed=seed,
        memory=memory,
        evaluator=None if evaluator is None else os.fspath(evaluator),
    )
    return search(position, settings)


def glance(position: Position, settings: Settings) -> tuple[float, ...]:
    """Each seat's win share by the evaluator alone, in the view of whoever decides next."""
    game = position._game
    state = game.rules.seen_by(position._state, game.rules.to_decide(position._state))
    evaluator, _ = choose_evaluator(game, state, settings.evaluator)
    return tuple(evaluator.shares(state, _seed(settings)))


def search(
    position: Position,
    settings: Settings,
    *,
    only: Iterable[Move] | None = None,
    progress: Callable[[Analysis], None] | None = None,
    cancel: Event | None = None,
) -> Analysis:
    """`only` limits the choice of moves. Once `cancel` is set, the best so far is returned."""
    job = _Job(position, settings, only)
    if not job.moves:
        return job.without_moves()
    searcher = job.start()
    if searcher is None:
        return job.report()
    threads = job.threads
    brief = job.seconds <= BRIEF_SECONDS or job.nodes <= BRIEF_NODES
    if threads == 1 and brief and progress is None and cancel is None:
        searcher.run(0, job.budget, job.nodes)
        return job.report()
    with ThreadPoolExecutor(threads) as pool:
        try:
            runs = [
                pool.submit(searcher.run, thread, job.budget, (job.nodes + thread) // threads)
                for thread in range(threads)
            ]
            reported = perf_counter()
            while wait(runs, POLL_SECONDS).not_done and not (cancel and cancel.is_set()):
                due = perf_counter() - reported >= PROGRESS_SECONDS
                if progress and due and job.budget.seconds_left > PROGRESS_SECONDS / 2:
                    reported = perf_counter()
                    progress(job.report())
        finally:
            job.budget.stop()
    for run in runs:
        run.result()
    return job.report()


class _Job:
    def __init__(self, position: Position, settings: Settings, only: Iterable[Move] | None) -> None:
        self.position, self.settings, self.game = position, settings, position._game
        rules = self.game.rules
        self.seat = rules.to_decide(position._state)
        self.state = rules.seen_by(position._state, self.seat)
        self.evaluator, warnings = choose_evaluator(self.game, self.state, settings.evaluator)
        self.began = perf_counter()  # a network is read once, and not on the clock
        self.notes = (*self.game.notes(self.state), *warnings)
        self.seed = _seed(settings)
        self.moves = rules.moves(self.state)
        if only is not None and self.moves:
            allowed = {move._steps for move in only}
            self.moves = [steps for steps in self.moves if steps in allowed]
            if not self.moves:
                raise InputError("legal: it holds no move that is legal here")
        self.threads = min(int(settings.threads), THREADS_A_MEGABYTE * int(settings.memory))
        self.nodes = int(settings.nodes or MAX_NODES * self.threads)
        self.seconds = float(settings.time or (inf if settings.nodes else DEFAULT_SECONDS))
        kept_back = min(REPORT_SECONDS * len(self.moves), self.seconds * 0.8)
        self.budget = Budget(self.seconds - kept_back - (perf_counter() - self.began))
        self.proofs: dict[Steps, Proof] = {}
        self.open: list[Steps] = []
        self.searcher: Searcher | None = None

    def start(self) -> Searcher | None:
        """Proves what it can, and returns the searcher for the other moves, if any are left."""
        settings, thorough = self.settings, self.settings.thorough
        seconds = min(self.seconds * PROOF_TIME[thorough], LONGEST_PROOF)
        nodes = min(max(PROOF_NODES_A_NODE * self.nodes, PROOF_NODES[thorough]), MOST_PROOF_NODES)
        budget = Budget(inf if self.seconds == inf else seconds)
        proofs = prove(self.game.rules, self.state, self.moves, budget, nodes)
        self.proofs = {steps: p for steps, p in zip(self.moves, proofs, strict=True) if p}
        self.open = [steps for steps in self.moves if steps not in self.proofs]
        won = any(proof.outcome == "win" for proof in self.proofs.values())
        if not thorough and (won or len(self.moves) == 1):
            self.nodes = min(self.nodes, 2 * len(self.moves))
        self.threads = min(self.threads, self.nodes)
        if self.open:
            self.searcher = SEARCHERS[settings.searcher](
                self.evaluator,
                self.state,
                self.open,
                threads=self.threads,
                seed=self.seed,
                memory=int(settings.memory) << 20,
                thorough=thorough,
            )
        return self.searcher

    def report(self) -> Analysis:
        findings = self.searcher.findings() if self.searcher else []
        entries: list[tuple[tuple[float, ...], Steps, Finding]] = [
            ((0, finding.merit), steps, finding)
            for steps, finding in zip(self.open, findings, strict=True)
        ]
        for steps, proof in self.proofs.items():
            rank = (1, -proof.moves) if proof.outcome == "win" else (-1, proof.slack, proof.moves)
            finding = Finding(0, self._proven_shares(steps, proof), 0.0, 0, proof.line)
            entries.append((rank, steps, finding))
        entries.sort(key=lambda entry: entry[0], reverse=True)
        moves = tuple(self._ranked(steps, finding) for _, steps, finding in entries)
        nodes = self.searcher.nodes if self.searcher else 0
        return self._analysis(entries[0][2].shares, moves, nodes)

    def without_moves(self) -> Analysis:
        """A finished game has its result. Before a draw, the outcomes are averaged."""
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
        seconds = perf_counter() - self.began
        return Analysis(self.position, tuple(shares), moves, nodes, seconds, self.notes)

    def _proven_shares(self, steps: Steps, proof: Proof) -> list[float]:
        seats = self.game.rules.seats
        if proof.outcome == "win":
            return [float(seat == self.seat) for seat in range(seats)]
        shares = self.evaluator.shares(self.game.rules.after(self.state, steps), self.seed)
        shares = [0.0 if seat == self.seat else share + 1e-12 for seat, share in enumerate(shares)]
        return [share and share / sum(shares) for share in shares]

    def _ranked(self, steps: Steps, finding: Finding) -> RankedMove:
        game, proof = self.game, self.proofs.get(steps)
        pieces = [(self.state, steps)]
        if finding.line:
            pieces = game.rules.cut(self.state, steps + finding.line)
        line = tuple([Move._of(game, *piece) for piece in pieces])
        proven = proof.outcome if proof else None
        win = finding.shares[self.seat]
        return RankedMove(line[0], win, finding.error, proven, line, finding.nodes)


def _seed(settings: Settings) -> int:
    return _SEEDS.getrandbits(64) if settings.seed is None else int(settings.seed) % 2**64


_SEEDS = random.SystemRandom()  # leaves the caller's global generator alone

"""The training loop: self-play, fitting, and now and then a match against the best so far."""

from collections.abc import Iterator
from concurrent.futures import Executor, Future
from dataclasses import replace
from pathlib import Path
from time import monotonic

import numpy as np

from solver._arena.config import MatchConfig
from solver._arena.executors import result_of
from solver._arena.match import run_match
from solver._arena.players import Player
from solver._engine.networks import Metadata, Weights, load_weights
from solver._errors import InputError
from solver._files import remove, write_atomically
from solver._games.registry import training_for
from solver._model.position import new
from solver._train.model import LONG_MEMORY, SHORT_MEMORY, Fitter
from solver._train.plan import play_games
from solver._train.progress import Folder, Run, Trial
from solver._train.samples import ReplayBuffer, Samples

TASK_GAMES = 125
REUSE = 3  # times that a sample is trained on, on average
QUICK_REUSE = 1  # quick games are cheap, and a second pass over one overfits it
MAX_SAMPLES = 8_000_000  # some 1.5 GB
TRIAL_EVERY = 20  # rounds
TRIAL_GAMES = 0.4  # as a share of a round's games


class Trainer:
    def __init__(self, folder: Folder, run: Run, executor: Executor) -> None:
        self.folder, self.run, self.executor = folder, run, executor
        variants = run.plan.variants()
        self.game = variants[0]
        self.weights = self._resume(folder.latest) if run.rounds or run.inherited else None
        if self.weights:
            variants = list(map(self.weights.game_variant, variants))
            self.game = variants[0]
        if folder.best.exists():  # or the fault would show only at the next trial
            load_weights(folder.best).evaluator(self.game)
        self.origin = f"{run.plan.game} for {','.join(map(str, run.plan.players))}"
        rules = [training_for(variant).self_play_rules() for variant in variants]
        self.buffer = ReplayBuffer(rules)
        for number in folder.saved_rounds():
            if number < run.rounds:
                self.buffer.add(number, Samples.load(folder.round_file(number), self.origin, rules))
        memory = LONG_MEMORY if run.inherited else SHORT_MEMORY
        self.fitter = Fitter(self.game, run.plan.width, self.weights, run.plan.seed, memory)

    def _resume(self, path: Path) -> Weights:
        if not path.exists():
            raise InputError(f"missing; copy {self.folder.best.name} there to go on", source=path)
        weights = load_weights(path)
        weights.evaluator(self.game)
        if (width := len(weights.layers["gains"])) != self.run.plan.width:
            raise InputError(
                f"it is {width} wide, and the run's is {self.run.plan.width}", source=path
            )
        return weights

    def rounds(self) -> Iterator[None]:
        """Trains to the end, and yields after each round is saved."""
        run, plan = self.run, self.run.plan
        began = monotonic() - run.seconds
        games, tasks = self._start_round(run.games)
        while tasks:
            samples = Samples.join([result_of(task) for task in tasks])
            # Once there is a network, the next round is played while this one is being fitted.
            ahead = self._start_round(games) if self.weights else None
            samples.save(self.folder.round_file(run.rounds), self.origin)
            self._fit(samples, games)
            run.rounds, run.games = run.rounds + 1, games
            if run.rounds % TRIAL_EVERY == 0 or run.rounds in (2, 8) or games >= plan.games:
                self._play_trial(monotonic() - began)
            run.seconds = monotonic() - began
            self.folder.save(run)
            self._forget_old_rounds()
            yield
            games, tasks = ahead or self._start_round(games)

    def _start_round(self, played: int) -> tuple[int, list[Future[Samples]]]:
        """Submits a round. Returns the total of games once it is done, and its tasks."""
        plan = self.run.plan
        end = min(played + plan.round, plan.games)
        network = self.weights.to_bytes(compressed=False) if self.weights else None
        return end, [
            self.executor.submit(play_games, plan, network, range(at, min(at + TASK_GAMES, end)))
            for at in range(played, end, TASK_GAMES)
        ]

    def _fit(self, samples: Samples, games: int) -> None:
        run, plan = self.run, self.run.plan
        self.buffer.add(run.rounds, samples)
        reuse = QUICK_REUSE if plan.quick else REUSE
        if run.inherited:  # a trained network would overfit the few rounds that the pool holds
            reuse = min(reuse, 1 + run.rounds // 3)
        rng = np.random.default_rng([plan.seed, run.rounds])
        rate = plan.rate_after(run.games)
        run.losses = self.fitter.fit(
            self.buffer, reuse * len(samples.kinds), rate, rng, plan.full_share
        )
        metadata = Metadata.of(self.game, plan.players, run.inherited + games)
        if self.weights:
            metadata = replace(metadata, constants=self.weights.metadata.constants)
        self.weights = Weights(metadata, self.fitter.layers(), str(self.folder.latest))
        write_atomically(self.folder.latest, self.weights.to_bytes(compressed=False))

    def _forget_old_rounds(self) -> None:
        """Keeps the newest half of all the games played, within MAX_SAMPLES."""
        wanted = max((self.run.rounds + self.run.inherited // self.run.plan.round) // 2, 3)
        while len(self.buffer.rounds) > 1 and (
            len(self.buffer.rounds) > wanted or len(self.buffer) > MAX_SAMPLES
        ):
            oldest = min(self.buffer.rounds)
            del self.buffer.rounds[oldest]
            remove(self.folder.round_file(oldest))

    def _play_trial(self, seconds: float) -> None:
        run, plan, folder = self.run, self.run.plan, self.folder
        seats = min(plan.players, key=lambda count: (count == 1, count))
        rival = folder.best if folder.best.exists() else "heuristic"
        a, b = (
            Player("mcts", nodes=plan.nodes, evaluator=str(name)) for name in (folder.latest, rival)
        )
        games = max(round(TRIAL_GAMES * plan.round), 20)
        seed = (plan.seed + 1_000_003 * run.rounds) % 2**63
        opening = new(plan.game, seats, 0, components=plan.component_file)
        config = MatchConfig.of((a, b), opening, plan.component_file, games, seed)
        result = run_match(config, self.executor)
        score, gain = result.score.value, result.elo.value
        # The match uses the stand-in set, which says too little about a network for any set.
        kept = gain > 0 or bool(plan.sets) or not folder.best.exists()
        run.trials.append(Trial(run.games, seconds, score, run.elo + gain, kept))
        if kept:
            write_atomically(folder.best, load_weights(folder.latest).to_bytes())
